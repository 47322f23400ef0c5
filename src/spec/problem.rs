//! What a spec alone can do for a problem: draw, read, check and edit its inputs.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::Spec;
use super::generate::{Generator, Scale};
use super::interval::Interval;
use super::reach::Reach;
use crate::document::{
    ABSENT, Document, Ending, Int, TOP, VarId, edits, grown, habits, mutated, read,
};
use crate::engine::{
    Case, Class, Climb, Dice, Dictionary, Draw, Enumeration, Extent, Habit, Pass, Problem,
    Schedule, SizeLimit,
};
use crate::events::Events;
use crate::helpers::Validator;
use crate::input::{self, InputError, MAX_INPUT_BYTES};
use crate::warning::WarningKind;

pub struct SpecProblem {
    pub(super) spec: Spec,
    pub(super) generator: Generator,
    /// Small valid inputs, found when the validator first refuses every draw for a case.
    pub(super) seeds: OnceLock<Result<Vec<Document>, String>>,
    reach: Reach,
    /// For promises that the spec cannot state.
    validator: Option<Validator>,
}

impl SpecProblem {
    pub fn new(spec: Spec, validator: Option<Validator>, events: &Events) -> Self {
        for doubt in &spec.doubts {
            events.warn(WarningKind::AmbiguousSpec, doubt.render(&spec.name, &spec.source));
        }
        Self {
            generator: Generator::new(&spec, events),
            reach: Reach::new(&spec),
            seeds: OnceLock::new(),
            spec,
            validator,
        }
    }

    pub fn unread(&self) -> &[String] {
        &self.spec.unread
    }

    fn parse(
        &self,
        bytes: &[u8],
        events: &Events,
        stop_at: Option<(VarId, usize)>,
    ) -> Result<Document> {
        input::parse(bytes, events, |scanner| read::read(&self.spec.layout, scanner, stop_at))
    }

    fn read_by_spec(&self, bytes: &[u8], events: &Events) -> Result<Document> {
        let document = self.parse(bytes, events, None)?;
        let Err((rule, violation)) = self.spec.check(&document, TOP, |_| true) else {
            return Ok(document);
        };
        let rule = format!("the rule {} is broken: {}", self.spec.quote(rule), violation.values);
        // Reading again up to the value finds its place, without a position stored for every value.
        let place = violation.culprit.and_then(|culprit| {
            self.parse(bytes, &Events::ignored(), Some(culprit))
                .err()?
                .downcast::<InputError>()
                .ok()
        });
        Err(match place {
            Some(place) => InputError { rule, ..place }.into(),
            None => anyhow!(rule),
        })
    }

    /// Why a document that keeps the rules is still no valid input.
    pub(super) fn objection(&self, document: &Document) -> Result<Option<String>> {
        // A row that looks like the closing line would end the input early.
        if self.spec.layout.has_ending(|ending| matches!(ending, Ending::Sentinel(_)))
            && !self
                .parse(&document.text(), &Events::ignored(), None)
                .is_ok_and(|again| again.columns == document.columns)
        {
            return Ok(Some("a row is the same as the closing line".to_owned()));
        }
        self.validator.as_ref().map_or(Ok(None), |validator| validator.objection(&document.text()))
    }
}

impl Problem for SpecProblem {
    type Case = Document;

    const SCHEDULE: Schedule = Schedule::EARLY;

    fn generate(&self, draw: &mut Draw, _: Option<Document>) -> Result<Document> {
        self.draw_valid(draw)
    }

    fn generate_smaller(&self, draw: &mut Draw, than: &Document) -> Result<Option<Document>> {
        let scale = Scale::below(than.elements(), &mut draw.dice);
        let (document, _) = self.generator.generate(&self.spec, draw, scale)?;
        Ok(self.objection(&document)?.is_none().then_some(document))
    }

    fn all_inputs(&self, most: usize) -> Option<Vec<Document>> {
        self.generator.list_all(&self.spec, most)
    }

    fn sweep(&self, most: u64) -> Option<Pass<'_, Document>> {
        self.generator.sweep(&self.spec, most)
    }

    fn climb(&self, seed: u64) -> Climb<'_, Document> {
        let steps = self.generator.climb(&self.spec);
        let low_rungs = steps.iter().take_while(|step| step.is_low()).count() as u64;
        let rungs = Pass::new(steps.len(), move |number| {
            self.generator.take_step(&self.spec, &steps[number], seed, number as u64)
        });
        Climb { rungs, low_rungs }
    }

    fn habits(&self, samples: &[Document]) -> Vec<Habit<Document>> {
        let as_test =
            |habit: habits::Habit| Box::new(move |input: &Document| habit.is_kept_by(input)) as _;
        habits::habits_of(samples).into_iter().map(as_test).collect()
    }

    fn test_cases(&self, document: &Document) -> Option<usize> {
        self.spec.layout.test_cases().map(|(axis, _)| document.instances(axis))
    }

    fn with_test_cases(&self, document: &Document, kept: Range<usize>) -> Option<Document> {
        document.with_test_cases(kept).filter(|part| self.is_valid(part).unwrap_or(false))
    }

    fn can_pack(&self) -> bool {
        self.spec.layout.test_cases().is_some()
    }

    fn packed(&self, draw: &mut Draw) -> Result<Option<Document>> {
        let scale = Scale::packed(draw);
        // Numbered cases are the ones to say that a spec cannot be satisfied.
        let Ok((document, _)) = self.generator.generate(&self.spec, draw, scale) else {
            return Ok(None);
        };
        Ok(self.objection(&document)?.is_none().then_some(document))
    }

    fn can_mutate(&self) -> bool {
        true
    }

    fn mutate(
        &self,
        document: &Document,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
    ) -> Result<Option<Document>> {
        let is_within = |(column, cap): (&Vec<Int>, &Interval)| {
            column.iter().all(|&value| value == ABSENT || cap.contains(value))
        };
        let is_valid = |edited: &Document| {
            Ok(edited.columns.iter().zip(&self.spec.capped).all(is_within)
                && self.is_valid(edited)?)
        };
        if class > Class::Small {
            return grown(document, class.elements(dice), dice, is_valid);
        }
        Ok(match mutated(document, dictionary, dice) {
            Some(edited) if is_valid(&edited)? => Some(edited),
            _ => None,
        })
    }

    fn family(&self, draw: &mut Draw, fraction: f64) -> Option<(Document, String)> {
        let scale = Scale { fraction: Some(fraction), ..Scale::of(draw) };
        let (document, shapes) = self.generator.generate(&self.spec, draw, scale).ok()?;
        let named = self.spec.layout.vars.iter().zip(shapes).filter(|(_, shape)| !shape.is_empty());
        let words: Vec<String> =
            named.map(|(var, shape)| format!("{}: {shape}", var.name)).collect();
        self.objection(&document).ok()?.is_none().then(|| (document, words.join("; ")))
    }

    fn read(&self, bytes: &[u8], events: &Events) -> Result<Document> {
        let document = self.read_by_spec(bytes, events)?;
        self.validator.as_ref().map(|validator| validator.require(&document.text())).transpose()?;
        Ok(document)
    }

    fn read_trusted(&self, bytes: &[u8], events: &Events) -> Result<Document> {
        self.parse(bytes, events, None)
    }

    fn broken_rule(&self, bytes: &[u8]) -> Option<String> {
        self.read_by_spec(bytes, &Events::ignored()).err().map(|error| format!("{error:#}"))
    }

    fn validate(&self, bytes: &[u8]) -> Result<()> {
        Ok(input::require_canonical(bytes, &self.read(bytes, &Events::ignored())?.text())?)
    }

    fn is_valid(&self, document: &Document) -> Result<bool> {
        let fits = document.elements() < MAX_INPUT_BYTES / 40
            || document.text().len() as u64 <= MAX_INPUT_BYTES;
        Ok(fits
            && self.spec.check(document, TOP, |_| true).is_ok()
            && self.objection(document)?.is_none())
    }

    fn passes<'a>(&'a self, document: &'a Document) -> Vec<Pass<'a, Document>> {
        edits::passes(document)
    }

    fn smaller_inputs(&self, document: &Document, most: u64) -> Enumeration<'_, Document> {
        self.generator.enumerate(&self.spec, document, most as usize)
    }

    fn extent(&self, document: &Document, asked: Class) -> Extent {
        let class = self.reach.class(&self.spec, document, asked);
        Extent {
            class,
            sizes: self.reach.sizes(document),
            landmarks: self.reach.landmarks(document),
        }
    }

    fn landmarks(&self) -> Vec<String> {
        self.reach.landmarks.iter().map(|&var| self.spec.layout.vars[var].name.clone()).collect()
    }

    fn size_limits(&self) -> &[SizeLimit] {
        &self.reach.limits
    }

    fn cost(&self, elements: u64) -> u64 {
        500 + 15 * elements
            + self.validator.as_ref().map_or(0, |validator| validator.cost(elements))
    }
}
