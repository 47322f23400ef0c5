//! Makes new inputs where only examples and a validator describe them.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::guess::{Guess, GuessedRules, problem_of, with_layout};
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
    pub fn new(guess: Guess, is_valid: IsValid<'_>) -> Self {
        let rules = guess.rules(Some(is_valid));
        let spec = guess.spec(&rules);
        log::debug!("the examples and the validator suggest this spec:\n{spec}");
        let layout = guess.layout_up_to(|var| rules.limits[var].likely.1);
        Self { modest: problem_of(&spec), widest: OnceLock::new(), guess, rules, layout }
    }

    pub fn examples(&self) -> Vec<Document> {
        with_layout(&self.guess.examples, &self.layout)
    }

    pub fn parse(&self, case: &Text) -> Option<Document> {
        parse(&self.layout, case.bytes())
    }

    fn is_within_limits(&self, document: &Document) -> bool {
        let is_within = |(column, &Limits { allowed: (least, most), .. }): (&Vec<Int>, &Limits)| {
            column.iter().all(|&value| value == ABSENT || (least..=most).contains(&value))
        };
        document.columns.iter().zip(&self.rules.limits).all(is_within)
    }

    /// After one small change, which the validator has yet to see.
    pub fn changed(
        &self,
        document: &Document,
        dictionary: &Dictionary,
        dice: &mut Dice,
    ) -> Option<Document> {
        mutated(document, dictionary, dice).filter(|edited| self.is_within_limits(edited))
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
        let Some(document) = self.parse(case) else { return Ok(None) };
        let is_valid = |edited: &Document| {
            Ok(self.is_within_limits(edited) && is_valid(&Text::new(&edited.text()))?)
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
