//! A problem without a spec: a generator and perhaps a validator, or samples and a validator.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use self::text::Text;
use super::stock::Stock;
use super::{Guess, parse};
use crate::corpus::StoredCase;
use crate::document::{Document, Layout, edits, text};
use crate::engine::{
    Case, Class, Dice, Dictionary, Draw, Enumeration, Extent, Pass, Problem, Schedule, Size,
    SizeLimit,
};
use crate::events::Events;
use crate::helpers::{Generators, NoInputs, Validator};
use crate::input::{self, NOT_UTF8, with_text};
use crate::interrupt;
use crate::program::Program;
use crate::spec::SpecProblem;
use crate::text::excerpt;

/// The structure is inferred from this many outputs, or from fewer if they are this long in all.
const INFERENCE_SAMPLES: u64 = 48;
const INFERENCE_BYTES: usize = 2 << 20;

const LONGEST_SEED: u64 = 2_000;
const MOST_CHANGES: usize = 4;
const GUESSES: usize = 3;

const NO_LAYOUT: &str = "the samples show no layout by which to vary them";

pub struct GeneratorProblem {
    generators: Generators,
    validator: Option<Validator>,
    /// Inferred when the first failure is shrunk.
    layout: OnceLock<Option<Arc<Layout>>>,
    /// The samples' inputs, from which cases are made where there is no generator.
    samples: Vec<Vec<u8>>,
    stock: OnceLock<Option<Stock>>,
    /// The generators are a package's, which were written for other arguments and mostly for large tests.
    is_of_package: bool,
    /// Why no input can be made, if none can.
    obstacle: Option<&'static str>,
}

impl GeneratorProblem {
    pub fn new(
        generators: Vec<Program>,
        validator: Option<Validator>,
        samples: &[StoredCase],
        events: &Events,
    ) -> Self {
        let (generators, layout, stock) =
            (Generators::new(generators, events), OnceLock::new(), OnceLock::new());
        let mut problem = Self {
            generators,
            validator,
            layout,
            samples: Vec::new(),
            stock,
            is_of_package: false,
            obstacle: None,
        };
        // One that cannot be read is reported when it is run.
        let read = |sample: &StoredCase| {
            Some(problem.read(&sample.input().ok()?, &Events::ignored()).ok()?.text())
        };
        problem.samples =
            samples.iter().filter(|_| problem.generators.is_empty()).filter_map(read).collect();
        problem
    }

    /// Cases are mutations of the first tests, which are the shortest, and at larger sizes the generators' too.
    pub fn of_package(
        generators: Vec<Program>,
        validator: Option<Validator>,
        tests: &[StoredCase],
        events: &Events,
    ) -> Self {
        let short = tests.partition_point(|test| test.length() <= LONGEST_SEED);
        let seeds = tests.iter().take(short.clamp(1, INFERENCE_SAMPLES as usize));
        let samples =
            seeds.filter_map(|test| Some(Text::new(&test.input().ok()?).text())).collect();
        let obstacle =
            validator.is_none().then_some("the package has no input validator that can run");
        Self {
            samples,
            is_of_package: true,
            obstacle,
            ..Self::new(generators, validator, &[], events)
        }
    }

    /// A problem whose only inputs are its tests.
    pub fn fixed(why: &'static str, events: &Events) -> Self {
        Self {
            obstacle: Some(why),
            is_of_package: true,
            ..Self::new(Vec::new(), None, &[], events)
        }
    }

    fn examples(&self) -> Vec<Vec<u8>> {
        let (mut examples, mut bytes) = (self.samples.clone(), 0);
        for index in
            (0..INFERENCE_SAMPLES).filter(|_| !self.is_of_package || self.samples.is_empty())
        {
            let Ok((_, printed)) = self.generators.run(&Draw::new(0, Size::Small, index)) else {
                break;
            };
            bytes += printed.len();
            examples.push(Text::new(&printed).text());
            if bytes > INFERENCE_BYTES {
                break;
            }
        }
        examples
    }

    fn infer_layout(&self, failing: &Text) -> Option<Arc<Layout>> {
        let examples = [vec![failing.text()], self.examples()].concat();
        let guess = Guess::new(&examples, &[]).or_else(|| Guess::new(&examples[..1], &[]))?;
        Some(guess.layout)
    }

    fn stock(&self) -> Option<&Stock> {
        self.validator.as_ref()?;
        let gather =
            || Stock::gather(&self.examples(), &|document| self.accepts_document(document));
        self.stock.get_or_init(gather).as_ref()
    }

    /// The guessed spec, once a large case has made it worth finding the validator's limits.
    fn widest_spec(&self) -> Option<&SpecProblem> {
        self.stock.get()?.as_ref()?.mutator.at_the_limits()
    }

    /// A validator that breaks on a strange input has not accepted it.
    fn accepts(&self, case: &Text) -> Result<bool> {
        self.is_valid(case).or_else(|_| interrupt::check().map(|()| false))
    }

    fn accepts_document(&self, document: &Document) -> bool {
        self.accepts(&Text::new(&document.text())).unwrap_or(false)
    }

    /// A lucky guess, which is the more varied; or else a stocked input after some changes.
    fn vary_a_sample(&self, draw: &mut Draw) -> Result<Text> {
        let Stock { mutator, inputs, can_guess } = self.stock().ok_or(NoInputs(NO_LAYOUT))?;
        let guesses = match draw.class {
            _ if !can_guess || draw.dice.one_in(4) => 0,
            Class::Small => GUESSES,
            _ => 1,
        };
        for _ in 0..guesses {
            match mutator.guess(draw, &|document| self.accepts_document(document)) {
                Some(case) if self.accepts(&case)? => return Ok(case),
                _ => {}
            }
        }
        let stocked = inputs[draw.dice.below(inputs.len())].clone();
        let changes = draw.dice.any_magnitude(1, MOST_CHANGES);
        self.vary(stocked, changes, draw)
    }

    /// Tries the text as it is, and then tidier and tidier, until the validator accepts it.
    fn read_text(&self, as_saved: &[u8], text: &str, events: &Events) -> Result<Text> {
        let as_saved = Text::new(as_saved);
        let Some(validator) = &self.validator else { return Ok(as_saved) };
        let Err(objection) = validator.require(as_saved.bytes()) else { return Ok(as_saved) };
        for (tidied, title) in input::tidied(text) {
            let case = Text::new(tidied.as_bytes());
            if validator.objection(case.bytes())?.is_none() {
                title.inspect(|title| input::note_title(title, events));
                return Ok(case);
            }
        }
        Err(objection)
    }
}

impl Problem for GeneratorProblem {
    type Case = Text;

    const SCHEDULE: Schedule = Schedule::EARLY;

    fn generate(&self, draw: &mut Draw, _: Option<Text>) -> Result<Text> {
        if let Some(why) = self.obstacle {
            return Err(NoInputs(why).into());
        }
        let has_seeds = self.is_of_package && !self.samples.is_empty() && self.validator.is_some();
        if has_seeds && !self.generators.is_empty() {
            let printed = (draw.class > Class::Small || self.stock().is_none())
                .then(|| self.generators.run(draw).ok())
                .flatten();
            interrupt::check()?;
            return match printed.map(|(_, printed)| Text::new(&printed)) {
                Some(case) if self.is_valid(&case)? => Ok(case),
                _ => self.vary_a_sample(draw),
            };
        }
        if !self.samples.is_empty() && self.validator.is_some() {
            return self.vary_a_sample(draw);
        }
        let (name, printed) = self.generators.run(draw)?;
        let case = Text::new(&printed);
        if let Some(validator) = &self.validator {
            let blame = || {
                format!(
                    "the generator or the validator is broken: {name} printed\n{}\nbut",
                    excerpt(&printed)
                )
            };
            validator.require(case.bytes()).with_context(blame)?;
        }
        Ok(case)
    }

    fn generate_smaller(&self, draw: &mut Draw, than: &Text) -> Result<Option<Text>> {
        let case = if self.samples.is_empty() {
            Text::new(&self.generators.run(draw)?.1)
        } else {
            self.vary_a_sample(draw)?
        };
        Ok((case.rank() < than.rank() && self.is_valid(&case)?).then_some(case))
    }

    fn read(&self, bytes: &[u8], events: &Events) -> Result<Text> {
        let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
        ensure!(is_marked || !bytes.contains(&0), NOT_UTF8);
        with_text(bytes, |text| {
            self.read_text(if is_marked { text.as_bytes() } else { bytes }, text, events)
        })
    }

    fn read_trusted(&self, bytes: &[u8], _: &Events) -> Result<Text> {
        Ok(Text::new(bytes))
    }

    fn validate(&self, bytes: &[u8]) -> Result<()> {
        self.validator
            .as_ref()
            .context("this problem has neither a spec nor a validator; give --validator")?
            .require(bytes)
    }

    fn is_valid(&self, case: &Text) -> Result<bool> {
        self.validator
            .as_ref()
            .map_or(Ok(true), |validator| Ok(validator.objection(case.bytes())?.is_none()))
    }

    fn passes<'a>(&'a self, case: &'a Text) -> Vec<Pass<'a, Text>> {
        let layout = self.layout.get_or_init(|| self.infer_layout(case));
        // The passes borrow the document, so it lives with the case.
        let document =
            case.structure.get_or_init(|| parse(layout.as_ref()?, case.bytes()).map(Box::new));
        let structured = document.iter().flat_map(|document| edits::passes(document));
        structured
            .map(|pass| pass.map(|edited| Some(Text::new(&edited.text()))))
            .chain(text::passes(case))
            .collect()
    }

    fn smaller_inputs(&self, _: &Text, _: u64) -> Enumeration<'_, Text> {
        Enumeration::impossible()
    }

    fn why_unshrinkable(&self) -> Option<&'static str> {
        self.validator.is_none().then_some("An edit might make it invalid: to allow shrinking, give --validator or a .spec file, and run again with --fresh.")
    }

    fn can_mutate(&self) -> bool {
        self.validator.is_some()
    }

    fn mutate(
        &self,
        case: &Text,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
    ) -> Result<Option<Text>> {
        let is_valid = |case: &Text| self.accepts(case);
        let Some(stock) = self.stock() else { return Ok(None) };
        stock.mutator.mutate(case, class, dictionary, dice, is_valid)
    }

    fn is_repeatable(&self) -> Result<bool> {
        if self.is_of_package { Ok(true) } else { self.generators.are_repeatable() }
    }

    fn has_generator(&self) -> bool {
        !self.generators.is_empty() && !self.is_of_package
    }

    fn has_size_classes(&self) -> bool {
        !self.has_generator()
    }

    fn extent(&self, case: &Text, asked: Class) -> Extent {
        let by_spec = |spec: &SpecProblem| {
            Some(spec.extent(&spec.read_trusted(case.bytes(), &Events::ignored()).ok()?, asked))
        };
        let class = asked.min(Class::by_elements(case.elements()));
        self.widest_spec().and_then(by_spec).unwrap_or(Extent::of_class(class))
    }

    fn landmarks(&self) -> Vec<String> {
        self.widest_spec().map_or(Vec::new(), SpecProblem::landmarks)
    }

    fn size_limits(&self) -> &[SizeLimit] {
        self.widest_spec().map_or(&[], SpecProblem::size_limits)
    }

    fn cost(&self, elements: u64) -> u64 {
        let validating = self.validator.as_ref().map(|validator| validator.cost(elements));
        10 * elements + validating.unwrap_or_else(|| self.generators.cost(elements))
    }
}
