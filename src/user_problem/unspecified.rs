//! Cases that no spec describes, whose layout is inferred from a generator's output or from samples.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::{UserCase, UserProblem};
use crate::corpus::StoredCase;
use crate::document::read::exactly as parse;
use crate::document::text::{self, Text};
use crate::document::{Document, Layout, edits};
use crate::engine::{Case, Class, Dice, Dictionary, Draw, Extent, Pass, Problem, Size};
use crate::events::Events;
use crate::helpers::NoInputs;
use crate::infer::{Guess, Stock};
use crate::input::{self, NOT_UTF8, with_text};
use crate::interrupt;
use crate::spec::SpecProblem;

/// The structure is inferred from this many outputs, or from fewer if they are this long in all.
const INFERENCE_SAMPLES: u64 = 48;
const INFERENCE_BYTES: usize = 2 << 20;

const LONGEST_SEED: u64 = 2_000;
const MOST_CHANGES: usize = 4;
const GUESSES: usize = 3;

const NO_LAYOUT: &str = "the samples show no layout by which to vary them";

/// The inputs from which cases are made where there is no spec.
pub enum Seeds<'a> {
    /// They are used only if there is no generator.
    Samples(&'a [StoredCase]),
    /// A package's, the shortest first. Its generators were written for other arguments, and mostly for large tests.
    Tests(&'a [StoredCase]),
    /// No input can be made, for this reason.
    Unusable(&'static str),
}

#[derive(Default)]
pub(super) struct Inference {
    pub is_of_package: bool,
    /// Why no input can be made, if none can.
    obstacle: Option<&'static str>,
    seeds: Vec<Vec<u8>>,
    /// Inferred when the first failure is shrunk.
    layout: OnceLock<Option<Arc<Layout>>>,
    stock: OnceLock<Option<Stock>>,
}

impl UserProblem {
    pub(super) fn inference_from(&self, seeds: Seeds<'_>) -> Inference {
        let mut inference = Inference::default();
        match seeds {
            Seeds::Samples(samples) if self.generators.is_empty() => {
                // One that cannot be read is reported when it is run.
                let read = |sample: &StoredCase| {
                    Some(self.read_text(&sample.input().ok()?, &Events::ignored()).ok()?.text())
                };
                inference.seeds = samples.iter().filter_map(read).collect();
            }
            Seeds::Samples(_) => {}
            Seeds::Tests(tests) => {
                let short = tests.partition_point(|test| test.length() <= LONGEST_SEED);
                let first = tests.iter().take(short.clamp(1, INFERENCE_SAMPLES as usize));
                inference.seeds =
                    first.filter_map(|test| Some(Text::new(&test.input().ok()?).text())).collect();
                inference.is_of_package = true;
                inference.obstacle = self
                    .validator
                    .is_none()
                    .then_some("the package has no input validator that can run");
            }
            Seeds::Unusable(why) => {
                (inference.is_of_package, inference.obstacle) = (true, Some(why))
            }
        }
        inference
    }

    /// Whether cases come from the seeds. An error if they can come from nowhere.
    pub(super) fn is_seeded(&self) -> Result<bool> {
        match self.inference.obstacle {
            Some(why) => Err(NoInputs(why).into()),
            None => Ok(!self.inference.seeds.is_empty() && self.validator.is_some()),
        }
    }

    /// A package's generators add the larger cases.
    pub(super) fn grow_from_seeds(&self, draw: &mut Draw) -> Result<UserCase> {
        if !self.generators.is_empty() && (draw.class > Class::Small || self.stock().is_none()) {
            let printed = self.generators.run(draw).map(|(_, printed)| Text::new(&printed));
            interrupt::check()?;
            if let Ok(case) = printed
                && self.is_valid_text(&case)?
            {
                return Ok(case.into());
            }
        }
        self.vary_a_sample(draw)
    }

    pub(super) fn smaller_text(
        &self,
        draw: &mut Draw,
        than: &UserCase,
    ) -> Result<Option<UserCase>> {
        let case = match self.inference.seeds.is_empty() {
            true => Text::new(&self.generators.run(draw)?.1).into(),
            false => self.vary_a_sample(draw)?,
        };
        Ok((case.rank() < than.rank() && self.is_valid(&case)?).then_some(case))
    }

    fn examples(&self) -> Vec<Vec<u8>> {
        let (mut examples, mut bytes) = (self.inference.seeds.clone(), 0);
        if self.inference.is_of_package && !examples.is_empty() {
            return examples;
        }
        for index in 0..INFERENCE_SAMPLES {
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
        self.inference.stock.get_or_init(gather).as_ref()
    }

    /// The guessed spec, once a large case has made it worth finding the validator's limits.
    pub(super) fn widest_guess(&self) -> Option<&SpecProblem> {
        self.inference.stock.get()?.as_ref()?.mutator.at_the_limits()
    }

    /// A validator that breaks on a strange input has not accepted it.
    fn accepts(&self, case: &Text) -> Result<bool> {
        self.is_valid_text(case).or_else(|_| interrupt::check().map(|()| false))
    }

    fn accepts_document(&self, document: &Document) -> bool {
        self.accepts(&Text::new(&document.text())).unwrap_or(false)
    }

    /// A lucky guess, which is the more varied; or else a stocked input after some changes.
    fn vary_a_sample(&self, draw: &mut Draw) -> Result<UserCase> {
        let Stock { mutator, inputs, can_guess } = self.stock().ok_or(NoInputs(NO_LAYOUT))?;
        let guesses = match draw.class {
            _ if !can_guess || draw.dice.one_in(4) => 0,
            Class::Small => GUESSES,
            _ => 1,
        };
        for _ in 0..guesses {
            match mutator.guess(draw, &|document| self.accepts_document(document)) {
                Some(case) if self.accepts(&case)? => return Ok(case.into()),
                _ => {}
            }
        }
        let stocked = inputs[draw.dice.below(inputs.len())].clone();
        let changes = draw.dice.any_magnitude(1, MOST_CHANGES);
        self.vary(stocked.into(), changes, draw)
    }

    /// Tries the text as it is, and then tidier and tidier, until the validator accepts it.
    fn accepted_form(&self, as_saved: &[u8], text: &str, events: &Events) -> Result<Text> {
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

    pub(super) fn read_text(&self, bytes: &[u8], events: &Events) -> Result<Text> {
        let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
        ensure!(is_marked || !bytes.contains(&0), NOT_UTF8);
        with_text(bytes, |text| {
            self.accepted_form(if is_marked { text.as_bytes() } else { bytes }, text, events)
        })
    }

    pub(super) fn is_valid_text(&self, case: &Text) -> Result<bool> {
        self.validator
            .as_ref()
            .map_or(Ok(true), |validator| Ok(validator.objection(case.bytes())?.is_none()))
    }

    pub(super) fn text_passes<'a>(&'a self, case: &'a Text) -> Vec<Pass<'a, Text>> {
        let layout = self.inference.layout.get_or_init(|| self.infer_layout(case));
        // The passes borrow the document, so it lives with the case.
        let document =
            case.structure.get_or_init(|| parse(layout.as_ref()?, case.bytes()).map(Box::new));
        let structured = document.iter().flat_map(|document| edits::passes(document));
        structured
            .map(|pass| pass.map(|edited| Some(Text::new(&edited.text()))))
            .chain(text::passes(case))
            .collect()
    }

    pub(super) fn mutate_text(
        &self,
        case: &Text,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
    ) -> Result<Option<Text>> {
        let Some(stock) = self.stock() else { return Ok(None) };
        stock.mutator.mutate(case, class, dictionary, dice, |case: &Text| self.accepts(case))
    }

    pub(super) fn text_extent(&self, case: &Text, asked: Class) -> Extent {
        let by_spec = |spec: &SpecProblem| {
            Some(spec.extent(&spec.read_trusted(case.bytes(), &Events::ignored()).ok()?, asked))
        };
        let class = asked.min(Class::by_elements(case.elements()));
        self.widest_guess().and_then(by_spec).unwrap_or(Extent::of_class(class))
    }
}
