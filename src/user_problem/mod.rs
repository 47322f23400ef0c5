//! A user's problem, for the engine: whatever it has of a spec, generators, a validator and samples.

mod case;
mod unspecified;

use std::ops::Range;

use anyhow::{Context, Result};
pub use unspecified::Seeds;

use self::case::{Form, UserCase};
use self::unspecified::Inference;
use crate::document::Document;
use crate::document::text::Text;
use crate::engine::{
    Case, Class, Climb, Dice, Dictionary, Draw, Enumeration, Extent, Habit, Pass, Problem,
    Schedule, Size, SizeLimit, tokens,
};
use crate::events::Events;
use crate::helpers::{Generators, Validator};
use crate::spec::{Spec, SpecProblem};
use crate::text::excerpt;

/// An incomplete draft is tried on this many of a generator's cases.
const TRIAL_CASES: u64 = 12;

pub struct UserProblem {
    spec: Option<SpecProblem>,
    generators: Generators,
    validator: Option<Validator>,
    /// The spec makes cases beside the generators', which are seldom large.
    does_spec_add_cases: bool,
    /// What stands in for a spec.
    inference: Inference,
}

/// A case, with the rules by which it is handled.
enum Ruled<'a> {
    BySpec(&'a SpecProblem, &'a Document),
    ByInference(&'a Text),
}

impl UserProblem {
    /// Without a spec, cases come from the generators, or else from the seeds.
    pub fn new(generators: Generators, validator: Option<Validator>, seeds: Seeds<'_>) -> Self {
        let inference = Inference::default();
        let mut problem =
            Self { spec: None, generators, validator, does_spec_add_cases: false, inference };
        problem.inference = problem.inference_from(seeds);
        problem
    }

    pub fn with_spec(self, spec: Spec, does_spec_add_cases: bool, events: &Events) -> Self {
        let spec = Some(SpecProblem::new(spec, self.validator.clone(), events));
        Self { spec, does_spec_add_cases, ..self }
    }

    /// The sentences that its spec leaves unread.
    pub fn unread(&self) -> &[String] {
        self.spec.as_ref().map_or(&[], SpecProblem::unread)
    }

    /// Drops a spec that refuses the generators' first cases, and returns the rule that one breaks.
    pub fn drop_spec_if_refuted(&mut self) -> Option<String> {
        let spec = self.spec.as_ref()?;
        let printed = |index| self.generators.run(&Draw::new(0, Size::Small, index)).ok();
        let rule =
            (0..TRIAL_CASES).map_while(printed).find_map(|(_, text)| spec.broken_rule(&text))?;
        self.spec = None;
        Some(rule)
    }

    /// The spec, if it makes cases of this class.
    fn spec_for(&self, class: Class) -> Option<&SpecProblem> {
        let is_wanted =
            self.generators.is_empty() || self.does_spec_add_cases && class > Class::Small;
        if is_wanted { self.spec.as_ref() } else { None }
    }

    /// The spec, if it makes the smallest cases. A generator may keep a promise that is unread.
    fn spec_for_smallest(&self) -> Option<&SpecProblem> {
        self.spec_for(if self.unread().is_empty() { Class::Max } else { Class::Small })
    }

    fn ruled<'a>(&'a self, case: &'a UserCase) -> Ruled<'a> {
        match &case.form {
            Form::Typed(document) => {
                Ruled::BySpec(self.spec.as_ref().expect("only a spec types a case"), document)
            }
            Form::Plain(text) => Ruled::ByInference(text),
        }
    }

    /// The spec that says how large cases can be, be it a guess.
    fn limiting_spec(&self) -> Option<&SpecProblem> {
        self.spec.as_ref().or_else(|| self.widest_guess())
    }

    fn print_case(&self, draw: &Draw) -> Result<UserCase> {
        let (name, printed) = self.generators.run(draw)?;
        let case = match (&self.spec, &self.validator) {
            (Some(spec), _) => {
                spec.read(&printed, &Events::ignored()).map(UserCase::from).with_context(|| {
                    format!(
                        "the generator {name} printed an invalid input:\n{}\nwhich was refused",
                        excerpt(&printed)
                    )
                })?
            }
            (None, validator) => {
                let text = Text::new(&printed);
                validator
                    .iter()
                    .try_for_each(|validator| validator.require(text.bytes()))
                    .with_context(|| {
                        format!(
                            "the generator or the validator is broken: {name} printed\n{}\nbut",
                            excerpt(&printed)
                        )
                    })?;
                text.into()
            }
        };
        Ok(UserCase { is_printed: true, ..case })
    }
}

fn as_cases<'a, T: Into<UserCase> + 'a>(pass: Pass<'a, T>) -> Pass<'a, UserCase> {
    pass.map(|case| Some(case.into()))
}

impl Problem for UserProblem {
    type Case = UserCase;

    const SCHEDULE: Schedule = SpecProblem::SCHEDULE;

    fn generate(&self, draw: &mut Draw, _: Option<UserCase>) -> Result<UserCase> {
        match self.spec_for(draw.class) {
            Some(spec) => Ok(spec.generate(draw, None)?.into()),
            None if self.spec.is_none() && self.is_seeded()? => self.grow_from_seeds(draw),
            None => self.print_case(draw),
        }
    }

    fn generate_smaller(&self, draw: &mut Draw, than: &UserCase) -> Result<Option<UserCase>> {
        match self.ruled(than) {
            Ruled::BySpec(spec, than) => Ok(spec.generate_smaller(draw, than)?.map(UserCase::from)),
            Ruled::ByInference(_) => self.smaller_text(draw, than),
        }
    }

    fn read(&self, bytes: &[u8], events: &Events) -> Result<UserCase> {
        Ok(match &self.spec {
            Some(spec) => spec.read(bytes, events)?.into(),
            None => self.read_text(bytes, events)?.into(),
        })
    }

    fn read_trusted(&self, bytes: &[u8], events: &Events) -> Result<UserCase> {
        Ok(match &self.spec {
            Some(spec) => spec.read_trusted(bytes, events)?.into(),
            None => Text::new(bytes).into(),
        })
    }

    fn as_written(&self, case: UserCase, text: &[u8]) -> UserCase {
        let (text, printed) = (Text::new(text), case.text());
        let is_another_form =
            text.bytes() != printed && tokens(text.bytes()).count() == tokens(&printed).count();
        UserCase { written: is_another_form.then(|| text.bytes().into()), ..case }
    }

    fn broken_rule(&self, bytes: &[u8]) -> Option<String> {
        self.spec.as_ref()?.broken_rule(bytes)
    }

    fn habits(&self, samples: &[UserCase]) -> Vec<Habit<UserCase>> {
        let documents = Vec::from_iter(samples.iter().filter_map(UserCase::document).cloned());
        let of_case = |habit: Habit<Document>| {
            Box::new(move |case: &UserCase| case.document().is_none_or(&habit)) as _
        };
        self.spec.iter().flat_map(|spec| spec.habits(&documents)).map(of_case).collect()
    }

    fn validate(&self, bytes: &[u8]) -> Result<()> {
        if let Some(spec) = &self.spec {
            return spec.validate(bytes);
        }
        let validator = self.validator.as_ref();
        validator
            .context("this problem has neither a spec nor a validator; give --validator")?
            .require(bytes)
    }

    fn is_valid(&self, case: &UserCase) -> Result<bool> {
        match self.ruled(case) {
            Ruled::BySpec(spec, document) => spec.is_valid(document),
            Ruled::ByInference(text) => self.is_valid_text(text),
        }
    }

    fn passes<'a>(&'a self, case: &'a UserCase) -> Vec<Pass<'a, UserCase>> {
        match self.ruled(case) {
            Ruled::BySpec(spec, document) => {
                spec.passes(document).into_iter().map(as_cases).collect()
            }
            Ruled::ByInference(text) => self.text_passes(text).into_iter().map(as_cases).collect(),
        }
    }

    fn smaller_inputs(&self, case: &UserCase, most: u64) -> Enumeration<'_, UserCase> {
        let Some((spec, document)) = self.spec.as_ref().zip(case.document()) else {
            return Enumeration::impossible();
        };
        let Enumeration { inputs, complete, cap } = spec.smaller_inputs(document, most);
        Enumeration { inputs: as_cases(inputs), complete, cap }
    }

    fn all_inputs(&self, most: usize) -> Option<Vec<UserCase>> {
        Some(self.spec_for_smallest()?.all_inputs(most)?.into_iter().map(UserCase::from).collect())
    }

    fn sweep(&self, most: u64) -> Option<Pass<'_, UserCase>> {
        self.spec_for_smallest()?.sweep(most).map(as_cases)
    }

    fn climb(&self, seed: u64) -> Climb<'_, UserCase> {
        let Some(spec) = self.spec_for_smallest() else { return Climb::default() };
        let Climb { rungs, low_rungs } = spec.climb(seed);
        Climb { rungs: as_cases(rungs), low_rungs }
    }

    fn test_cases(&self, case: &UserCase) -> Option<usize> {
        self.spec.as_ref()?.test_cases(case.document()?)
    }

    fn with_test_cases(&self, case: &UserCase, kept: Range<usize>) -> Option<UserCase> {
        self.spec.as_ref()?.with_test_cases(case.document()?, kept).map(UserCase::from)
    }

    fn can_pack(&self) -> bool {
        self.spec_for_smallest().is_some_and(SpecProblem::can_pack)
    }

    fn packed(&self, draw: &mut Draw) -> Result<Option<UserCase>> {
        let Some(spec) = &self.spec else { return Ok(None) };
        Ok(spec.packed(draw)?.map(UserCase::from))
    }

    fn can_mutate(&self) -> bool {
        self.spec.is_some() || self.validator.is_some()
    }

    fn mutate(
        &self,
        case: &UserCase,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
    ) -> Result<Option<UserCase>> {
        Ok(match self.ruled(case) {
            Ruled::BySpec(spec, document) => {
                spec.mutate(document, class, dictionary, dice)?.map(UserCase::from)
            }
            Ruled::ByInference(text) => {
                self.mutate_text(text, class, dictionary, dice)?.map(UserCase::from)
            }
        })
    }

    fn family(&self, draw: &mut Draw, fraction: f64) -> Option<(UserCase, String)> {
        let (document, shape) = self.spec_for(draw.class)?.family(draw, fraction)?;
        Some((document.into(), shape))
    }

    fn why_unshrinkable(&self) -> Option<&'static str> {
        (!self.can_mutate()).then_some("An edit might make it invalid: to allow shrinking, give --validator or a .spec file, and run again with --fresh.")
    }

    fn has_size_classes(&self) -> bool {
        !self.has_generator() || self.spec_for(Class::Max).is_some()
    }

    fn has_generator(&self) -> bool {
        !self.generators.is_empty() && !self.inference.is_of_package
    }

    fn is_from_generator(&self, case: &UserCase) -> bool {
        case.is_printed && self.has_generator()
    }

    fn extent(&self, case: &UserCase, asked: Class) -> Extent {
        match self.ruled(case) {
            Ruled::BySpec(spec, document) => spec.extent(document, asked),
            Ruled::ByInference(text) => self.text_extent(text, asked),
        }
    }

    fn size_limits(&self) -> &[SizeLimit] {
        self.limiting_spec().map_or(&[], SpecProblem::size_limits)
    }

    fn landmarks(&self) -> Vec<String> {
        self.limiting_spec().map_or(Vec::new(), SpecProblem::landmarks)
    }

    fn is_repeatable(&self) -> Result<bool> {
        if self.has_generator() { self.generators.are_repeatable() } else { Ok(true) }
    }

    fn cost(&self, elements: u64) -> u64 {
        match (&self.spec, &self.validator) {
            (Some(spec), _) => spec.cost(elements),
            (None, Some(validator)) => 10 * elements + validator.cost(elements),
            (None, None) => 10 * elements + self.generators.cost(elements),
        }
    }
}
