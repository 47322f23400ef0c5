//! Makes new inputs where only examples and a validator describe them.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Result;

use super::limits::{self, LONGEST, Limits};
use super::{layout, parse};
use crate::document::text::Text;
use crate::document::{ABSENT, Document, Int, Kind, Layout, grown, mutated};
use crate::engine::{Case, Class, Dice, Dictionary, Draw, Problem};
use crate::events::Events;
use crate::spec::{Spec, SpecProblem};

pub struct Mutator {
    layout: Arc<Layout>,
    limits: Vec<Limits>,
    /// The layout within its likely limits. It knows none of the problem's other promises.
    guess: Option<SpecProblem>,
}

fn with_limits(mut spec: String, layout: &Layout, limits: &[Limits]) -> Option<SpecProblem> {
    for (var, &Limits { allowed, likely: (low, high), index_into }) in
        layout.vars.iter().zip(limits)
    {
        if matches!(var.kind, Kind::Integer | Kind::Length) && var.hints.symbols.is_empty() {
            let (name, count) = (&var.name, index_into.map(|count| &layout.vars[count].name));
            _ = match count {
                Some(count) => {
                    writeln!(spec, "{low} <= {name} <= {}; {name} <= {count}", allowed.1)
                }
                None => writeln!(spec, "{low} <= {name} <= {high}"),
            };
        }
    }
    log::debug!("the examples and the validator suggest this spec:\n{spec}");
    Some(SpecProblem::new(Spec::new("", &spec, &[]).ok()?, Vec::new(), None, &Events::ignored()))
}

impl Mutator {
    pub fn new(examples: &[Vec<u8>], is_valid: &dyn Fn(&Document) -> bool) -> Option<Self> {
        let (mut layout, spec) = layout::with_spec(Some(examples).filter(|all| !all.is_empty())?)?;
        let counts: Vec<bool> = (0..layout.vars.len()).map(|var| layout.is_count(var)).collect();
        for (var, _) in Arc::get_mut(&mut layout)?.vars.iter_mut().zip(&counts).filter(|it| *it.1) {
            var.hints.ceiling = LONGEST;
        }
        let documents: Vec<_> = examples.iter().filter_map(|text| parse(&layout, text)).collect();
        let limits = limits::learn(&documents, is_valid)?;
        drop(documents);
        for (var, limits) in Arc::get_mut(&mut layout)?.vars.iter_mut().zip(&limits) {
            var.hints.ceiling = var.hints.ceiling.max(limits.likely.1);
        }
        Some(Self { guess: with_limits(spec, &layout, &limits), layout, limits })
    }

    /// An input that owes only its layout to the examples. It may well be invalid.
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
