//! A problem that is only a generator program, and perhaps a validator.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use self::text::Text;
use super::{layout, parse};
use crate::document::{Layout, edits, text};
use crate::engine::{Case, Draw, Enumeration, Pass, Problem, Size};
use crate::events::Events;
use crate::helpers::{Generators, Validator};
use crate::input::{
    NOT_UTF8, with_text, {self},
};
use crate::program::Program;
use crate::text::excerpt;

/// The structure is inferred from this many outputs, or from fewer if they are this long in all.
const INFERENCE_SAMPLES: u64 = 48;
const INFERENCE_BYTES: usize = 2 << 20;

pub struct GeneratorProblem {
    generators: Generators,
    validator: Option<Validator>,
    /// Inferred when the first failure is shrunk.
    layout: OnceLock<Option<Arc<Layout>>>,
}

impl GeneratorProblem {
    pub fn new(generators: Vec<Program>, validator: Option<Validator>, events: &Events) -> Self {
        Self { generators: Generators::new(generators, events), validator, layout: OnceLock::new() }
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

    fn infer_layout(&self, failing: &Text) -> Option<Arc<Layout>> {
        let (mut samples, mut bytes) = (vec![failing.text()], 0);
        for index in 0..INFERENCE_SAMPLES {
            let Ok((_, printed)) = self.generators.run(&Draw::new(0, Size::Small, index)) else {
                break;
            };
            bytes += printed.len();
            samples.push(Text::new(&printed).text());
            if bytes > INFERENCE_BYTES {
                break;
            }
        }
        layout::infer(&samples).or_else(|| layout::infer(&samples[..1]))
    }
}

impl Problem for GeneratorProblem {
    type Case = Text;

    fn generate(&self, draw: &mut Draw, _: Option<Text>) -> Result<Text> {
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
        let case = Text::new(&self.generators.run(draw)?.1);
        Ok((case.rank() < than.rank() && self.is_valid(&case)?).then_some(case))
    }

    fn read(&self, bytes: &[u8], events: &Events) -> Result<Text> {
        let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
        ensure!(is_marked || !bytes.contains(&0), NOT_UTF8);
        with_text(bytes, |text| {
            self.read_text(if is_marked { text.as_bytes() } else { bytes }, text, events)
        })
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

    fn is_repeatable(&self) -> Result<bool> {
        self.generators.are_repeatable()
    }

    fn has_size_classes(&self) -> bool {
        false
    }

    fn cost(&self, elements: u64) -> u64 {
        let validating = self.validator.as_ref().map(|validator| validator.program.cost(elements));
        10 * elements + validating.unwrap_or_else(|| self.generators.cost(elements))
    }
}
