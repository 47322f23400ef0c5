//! Makes new inputs where only examples and a validator describe them.

use std::sync::Arc;

use anyhow::Result;

use super::guess::{Guess, problem_of};
use super::limits::{IsValid, Limits};
use super::parse;
use crate::document::text::Text;
use crate::document::{ABSENT, Document, Int, Layout, grown, mutated};
use crate::engine::{Case, Class, Dice, Dictionary, Draw, Problem};
use crate::spec::SpecProblem;

pub struct Mutator {
    layout: Arc<Layout>,
    limits: Vec<Limits>,
    /// The guessed spec, which may lack some of the problem's promises.
    guess: Option<SpecProblem>,
}

impl Mutator {
    pub fn new(examples: &[Vec<u8>], is_valid: IsValid<'_>) -> Option<Self> {
        let guess = Guess::new(examples, &[])?;
        let (spec, limits) = guess.spec(Some(is_valid));
        log::debug!("the examples and the validator suggest this spec:\n{spec}");
        let layout = guess.layout_up_to(|var| limits[var].likely.1);
        Some(Self { guess: problem_of(&spec), layout, limits })
    }

    /// An input that owes only its layout and rules to the examples. It may well be invalid.
    pub fn guess(&self, draw: &mut Draw) -> Option<Text> {
        let dice = Dice::new(draw.dice.seed(), 0);
        let draw = &mut Draw { dice, ..*draw };
        Some(Text::new(&self.guess.as_ref()?.generate(draw, None).ok()?.text()))
    }

    pub fn mutate(
        &self,
        case: &Text,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
        is_valid: impl Fn(&Text) -> Result<bool>,
    ) -> Result<Option<Text>> {
        let Some(document) = parse(&self.layout, case.bytes()) else { return Ok(None) };
        let is_within = |(column, &Limits { allowed: (least, most), .. }): (&Vec<Int>, &Limits)| {
            column.iter().all(|&it| it == ABSENT || (least..=most).contains(&it))
        };
        let is_valid = |it: &Document| {
            Ok(it.columns.iter().zip(&self.limits).all(is_within)
                && is_valid(&Text::new(&it.text()))?)
        };
        let edited = match class {
            Class::Small => match mutated(&document, dictionary, dice) {
                Some(edited) if is_valid(&edited)? => Some(edited),
                _ => None,
            },
            _ => grown(&document, class.elements(dice), dice, is_valid)?,
        };
        Ok(edited.map(|edited| Text::new(&edited.text())))
    }
}
