//! What all examples obey. A validator, where there is one, widens the limits and tests the other guesses.

use std::sync::Arc;

use super::arrangements::Arrangements;
use super::limits::{self, IsValid, LONGEST, Limits, span};
use super::outline::Outline;
use super::{Clues, structures};
use crate::document::text::character_weight;
use crate::document::{ABSENT, AxisKind, Document, Hints, Int, Kind, Layout, TOP, VarId};
use crate::engine::{Draw, Problem, Size};
use crate::events::Events;
use crate::spec::{Sketch, Spec, SpecProblem, character_set};

/// How many inputs are drawn to try a spec, and how many of those a validator is asked about.
const DRAWS: u64 = 24;
const QUESTIONS: usize = 4;
/// An input with a greater count is put to a validator only once.
const CHEAP_COUNT: Int = 2_000;

pub struct Guess {
    pub outline: Outline,
    /// The rules that give names their types.
    pub types: Vec<String>,
    /// With hints for the shrinker.
    pub layout: Arc<Layout>,
    pub(super) examples: Vec<Document>,
}

#[derive(Clone)]
pub struct GuessedRules {
    /// For each variable.
    pub limits: Vec<Limits>,
    /// Each guess is a list of rules, the boldest first.
    structures: Vec<Vec<String>>,
}

pub fn problem_of(spec: &str) -> Option<SpecProblem> {
    Some(SpecProblem::new(Spec::new("", spec, &[]).ok()?, None, &Events::ignored()))
}

/// `None` if the rules are too rare together for the generator.
fn small_inputs(spec: &str) -> Option<Vec<Document>> {
    let problem = problem_of(spec)?;
    (0..DRAWS)
        .map(|index| problem.generate(&mut Draw::new(1, Size::Small, index), None).ok())
        .collect()
}

impl Guess {
    /// `None` if no arrangement explains the examples. The values get the `stated` names, in order.
    pub fn new(examples: &[Vec<u8>], stated: &[String]) -> Option<Self> {
        Arrangements::new(examples, stated).next()
    }

    pub(super) fn of_outline(
        outline: Outline,
        types: Vec<String>,
        texts: &[Vec<u8>],
    ) -> Option<Self> {
        let bare = Sketch::new(&outline.spec(&types))?;
        let examples: Vec<Document> =
            texts.iter().map(|text| bare.read(text)).collect::<Option<_>>()?;
        let layout = Arc::new(with_hints(&examples));
        let examples = with_layout(&examples, &layout);
        Some(Self { outline, types, layout, examples })
    }

    pub(super) fn layout_up_to(&self, ceiling: impl Fn(VarId) -> Int) -> Arc<Layout> {
        let mut layout = Layout::clone(&self.layout);
        for (var, variable) in layout.vars.iter_mut().enumerate() {
            let least = if self.layout.is_count(var) { LONGEST } else { ceiling(var) };
            variable.hints.ceiling = variable.hints.ceiling.max(least);
        }
        Arc::new(layout)
    }

    pub fn rules(&self, validator: Option<IsValid<'_>>) -> GuessedRules {
        let stretchable = || with_layout(&self.examples, &self.layout_up_to(|_| 0));
        let learnt = validator.and_then(|is_valid| limits::learn(&stretchable(), is_valid));
        let vars = 0..self.layout.vars.len();
        let limits: Vec<Limits> =
            learnt.unwrap_or_else(|| vars.map(|var| limits::seen(&self.examples, var)).collect());
        let mut structures = structures::candidates(self, &limits);
        for guess in &mut structures {
            guess.retain(|rule| self.keep(rule, &self.examples).all(|is_kept| is_kept));
        }
        let mut rules = GuessedRules { limits, structures };
        if let Some(is_valid) = validator {
            self.refute(&mut rules, is_valid);
        }
        rules.structures.retain(|guess| !guess.is_empty());
        while !rules.structures.is_empty() && small_inputs(&self.spec(&rules)).is_none() {
            rules.structures.pop();
        }
        if let Some(is_valid) = validator {
            self.find_least_counts(&mut rules, is_valid);
        }
        rules
    }

    pub fn spec(&self, rules: &GuessedRules) -> String {
        let ranges =
            rules.limits.iter().enumerate().filter_map(|(var, limits)| self.range(var, limits));
        let boldest = rules.structures.iter().filter_map(|guess| guess.first().cloned());
        self.outline.spec(&Vec::from_iter(self.types.iter().cloned().chain(ranges).chain(boldest)))
    }

    /// With no validator to ask, limits and alphabets reach as far as the clues.
    pub fn wide_spec(mut self, clues: &Clues) -> String {
        let mut rules = self.rules(None);
        for (var, variable) in self.layout.vars.iter().enumerate() {
            if variable.kind == Kind::Character {
                let seen =
                    Vec::from_iter(variable.hints.symbols.iter().map(|&symbol| symbol as u8));
                let start = format!("{} in ", variable.name);
                let own = self.types.iter_mut().filter(|rule| rule.starts_with(&start));
                own.for_each(|rule| {
                    *rule = format!("{start}{}", character_set(&clues.alphabet(&seen)))
                });
            } else if rules.limits[var].index_into.is_none() && span(&self.examples, var) != (0, 1)
            {
                let wide = clues.range(span(&self.examples, var), self.layout.is_count(var));
                (rules.limits[var].likely, rules.limits[var].allowed) = (wide, wide);
            }
        }
        self.spec(&rules)
    }

    /// Drops each guess that the validator lets an input break.
    fn refute(&self, rules: &mut GuessedRules, is_valid: IsValid<'_>) {
        for at in 0..rules.structures.len() {
            let mut guess = std::mem::take(&mut rules.structures[at]);
            if guess.is_empty() {
                continue;
            }
            let others = small_inputs(&self.spec(rules)).unwrap_or_default();
            guess.retain(|rule| {
                let breaking =
                    others.iter().zip(self.keep(rule, &others)).filter(|(_, is_kept)| !is_kept);
                !breaking.take(QUESTIONS).any(|(input, _)| is_valid(input))
            });
            rules.structures[at] = guess;
        }
    }

    /// Those on which the validator is seen to put a limit.
    fn limited_counts(&self, rules: &GuessedRules) -> Vec<VarId> {
        let is_limited =
            |&var: &VarId| self.layout.is_count(var) && rules.limits[var].allowed.1 == LONGEST;
        (0..rules.limits.len()).filter(is_limited).collect()
    }

    /// Whether an input is accepted that has this count, and whatever others that takes.
    fn accepts_count(
        &self,
        rules: &GuessedRules,
        var: VarId,
        count: Int,
        is_valid: IsValid<'_>,
    ) -> bool {
        let mut pinned = rules.clone();
        for other in self.limited_counts(rules) {
            pinned.limits[other].likely.1 = LONGEST;
        }
        pinned.limits[var].likely = (count, count);
        let Some(problem) = problem_of(&self.spec(&pinned)) else { return false };
        let draw = |index| problem.generate(&mut Draw::new(1, Size::Small, index), None).ok();
        let tries = if count <= CHEAP_COUNT { QUESTIONS as u64 } else { 1 };
        (0..tries).map_while(draw).any(|input| is_valid(&input))
    }

    fn find_least_counts(&self, rules: &mut GuessedRules, is_valid: IsValid<'_>) {
        for var in self.limited_counts(rules) {
            if rules.limits[var].likely.0 == 1 && self.accepts_count(rules, var, 0, is_valid) {
                (rules.limits[var].likely.0, rules.limits[var].allowed.0) = (0, 0);
            }
        }
    }

    /// With each count up to the validator's own limit. `None` if it shows none.
    pub fn at_the_limits(
        &self,
        rules: &GuessedRules,
        is_valid: IsValid<'_>,
    ) -> Option<GuessedRules> {
        let (counts, mut widest) = (self.limited_counts(rules), rules.clone());
        for &var in &counts {
            let seen = span(&self.examples, var).1;
            let accepts = |count| self.accepts_count(rules, var, count, is_valid);
            widest.limits[var].likely.1 = limits::greatest_count(seen, accepts);
        }
        (!counts.is_empty()).then_some(widest)
    }

    /// For each of the inputs, whether it keeps the rule.
    fn keep(&self, rule: &str, inputs: &[Document]) -> impl Iterator<Item = bool> {
        let sketch =
            Sketch::new(&self.outline.spec(&[&self.types[..], &[rule.to_owned()]].concat()));
        inputs.iter().map(move |input| sketch.as_ref().is_some_and(|sketch| sketch.holds_in(input)))
    }

    fn range(&self, var: VarId, limits: &Limits) -> Option<String> {
        let variable = &self.layout.vars[var];
        if matches!(variable.kind, Kind::Character | Kind::Word(_)) {
            return None;
        }
        let (name, [low, high]) =
            (&variable.name, <[Int; 2]>::from(limits.likely).map(|end| variable.show(end)));
        let Some(count) = limits.index_into else {
            return Some(format!("{low} <= {name} <= {high}"));
        };
        let rule = format!("{low} <= {name} <= {}", self.layout.vars[count].name);
        let is_far_below = span(&self.examples, count).1 > 2 * limits.allowed.1;
        let strict = format!("0 <= {name} < {}", self.layout.vars[count].name);
        Some(if is_far_below {
            format!("{rule}; {name} <= {high}")
        } else if limits.likely.0 == 0 && self.keep(&strict, &self.examples).all(|is_kept| is_kept)
        {
            strict
        } else {
            rule
        })
    }
}

pub fn with_layout(documents: &[Document], layout: &Arc<Layout>) -> Vec<Document> {
    documents
        .iter()
        .map(|document| Document { layout: Arc::clone(layout), ..document.clone() })
        .collect()
}

fn with_hints(examples: &[Document]) -> Layout {
    let mut layout = Layout::clone(&examples[0].layout);
    for (var, variable) in layout.vars.iter_mut().enumerate() {
        match variable.kind {
            Kind::Integer | Kind::Decimal(_) => variable.hints = numeric(examples, var),
            Kind::Character => {
                let Hints { symbols, markers, .. } = &mut variable.hints;
                markers
                    .extend(symbols.iter().filter(|&&symbol| occurs_once(examples, var, symbol)));
                symbols.sort_by_key(|symbol| {
                    (markers.contains(symbol), character_weight(*symbol as u8))
                });
            }
            _ => {}
        }
    }
    let is_an_edge = |&(from, to): &(VarId, VarId)| {
        let [from, to] = [from, to].map(|end| &layout.vars[end]);
        from.hints.index_into.is_some()
            && from.hints.index_into.map(|(count, _)| count)
                == to.hints.index_into.map(|(count, _)| count)
            && (from.axis, &from.branches) == (to.axis, &to.branches)
            && layout.axes[from.axis].role != AxisKind::Cases
    };
    layout.edges =
        (1..layout.vars.len()).map(|to| (to - 1, to)).filter(is_an_edge).take(1).collect();
    layout
}

fn numeric(examples: &[Document], var: VarId) -> Hints {
    let (least, greatest) = span(examples, var);
    let floor = Int::from(least > 0);
    // Limits are usually powers of ten. The validator decides whether this one is.
    let ceiling = 10i128.saturating_pow((greatest.max(-least) - 1).max(1).ilog10() + 1);
    let layout = &examples[0].layout;
    let may_index = least >= 0 && layout.vars[var].kind == Kind::Integer && !layout.is_count(var);
    let count = if may_index { indexed_count(examples, var, floor) } else { None };
    Hints { floor, ceiling, index_into: count.map(|count| (count, floor)), ..Hints::default() }
}

/// The earlier number that the values never exceed, and come closest to.
fn indexed_count(examples: &[Document], var: VarId, first: Int) -> Option<VarId> {
    let layout = &examples[0].layout;
    let closeness = |count: VarId| {
        let mut closeness = 0.0;
        for document in examples {
            let places = document.places(TOP, layout.vars[var].axis);
            for (place, &value) in
                places.zip(&document.columns[var]).filter(|(_, value)| **value != ABSENT)
            {
                let limit = document.value(count, place).filter(|&limit| value <= limit)?;
                closeness += (value + 1 - first) as f64 / limit.max(1) as f64;
            }
        }
        Some((count, closeness))
    };
    let is_single = |var: VarId| layout.axes[layout.vars[var].axis].role == AxisKind::Cases;
    let counts_cases = |count: VarId| {
        layout.axes.iter().any(|axis| axis.role == AxisKind::Cases && axis.count.mentions(count))
    };
    let may_bound = |&count: &VarId| {
        let comes_near =
            !is_single(var) && 2 * span(examples, var).1 + 1 >= span(examples, count).1;
        layout.vars[count].kind == Kind::Integer
            && is_single(count)
            && !counts_cases(count)
            && (layout.is_count(count) || comes_near)
    };
    let candidates = (0..var).filter(may_bound).filter_map(closeness);
    candidates.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(count, _)| count)
}

fn occurs_once(examples: &[Document], var: VarId, symbol: Int) -> bool {
    let Some(owner) = examples[0].layout.grid_owner(var) else { return false };
    examples.iter().all(|document| {
        document.places(TOP, owner).all(|owner| {
            let cells = &document.columns[var][document.span(var, owner)];
            cells.iter().filter(|&&cell| cell == symbol).count() == 1
        })
    })
}
