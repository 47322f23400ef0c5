//! Makes new inputs where only examples and a validator describe them.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::guess::{Guess, GuessedRules, problem_of};
use super::limits::{IsValid, Limits};
use super::parse;
use crate::document::text::Text;
use crate::document::{ABSENT, Document, Int, Layout, grown, mutated};
use crate::engine::{Case, Class, Dice, Dictionary, Draw, Problem};
use crate::spec::SpecProblem;

pub struct Mutator {
    guess: Guess,
    rules: GuessedRules,
    layout: Arc<Layout>,
    /// The guessed spec, which may lack some of the problem's promises.
    modest: Option<SpecProblem>,
    /// The same with the validator's limits on its counts, which are dear to find and so wait for a large case.
    widest: OnceLock<Option<SpecProblem>>,
}

impl Mutator {
    pub fn new(examples: &[Vec<u8>], is_valid: IsValid<'_>) -> Option<Self> {
        let guess = Guess::new(examples, &[])?;
        let rules = guess.rules(Some(is_valid));
        let spec = guess.spec(&rules);
        log::debug!("the examples and the validator suggest this spec:\n{spec}");
        let layout = guess.layout_up_to(|var| rules.limits[var].likely.1);
        Some(Self { modest: problem_of(&spec), widest: OnceLock::new(), guess, rules, layout })
    }

    /// An input that owes only its layout and rules to the examples. It may well be invalid.
    pub fn guess(&self, draw: &mut Draw, is_valid: IsValid<'_>) -> Option<Text> {
        let widen = || {
            let spec = self.guess.spec(&self.guess.at_the_limits(&self.rules, is_valid)?);
            log::debug!("the validator's limits are those of this spec:\n{spec}");
            problem_of(&spec)
        };
        let widest =
            if draw.class >= Class::Large { self.widest.get_or_init(widen) } else { &None };
        let dice = Dice::new(draw.dice.seed(), 0);
        let draw = &mut Draw { dice, ..*draw };
        Some(Text::new(
            &widest.as_ref().or(self.modest.as_ref())?.generate(draw, None).ok()?.text(),
        ))
    }

    /// `None` until the validator's limits have been found.
    pub fn at_the_limits(&self) -> Option<&SpecProblem> {
        self.widest.get()?.as_ref()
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
            column.iter().all(|&value| value == ABSENT || (least..=most).contains(&value))
        };
        let is_valid = |edited: &Document| {
            Ok(edited.columns.iter().zip(&self.rules.limits).all(is_within)
                && is_valid(&Text::new(&edited.text()))?)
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
