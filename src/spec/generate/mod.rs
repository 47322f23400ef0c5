//! Builds inputs that satisfy a spec. Values are chosen one at a time within what the rules still
//! allow, structures are built whole, and a case that ends up breaking a rule is built again.

mod climb;
mod columns;
mod draft;
mod enumerate;
mod fit;

mod grids;
mod picker;
mod rows;
mod sizes;
mod strategy;
mod sweep;

use std::iter::zip;
use std::sync::Once;

use anyhow::{Result, anyhow, bail};
use log::debug;
pub use sizes::{BYTES_WHEN_UNLIMITED, Rung, Scale, most_bytes};

use self::enumerate::Enumerator;
use self::picker::ValueStyle;
use self::strategy::Strategy;
use super::Spec;
use super::bounds::{self, Bounds, Known, least_bytes};
use super::error::error;
use super::interval::Interval;
use super::rule::{Comparison, Draft, Rule};
use super::syntax::Relation;
use crate::document::{
    AxisId, AxisKind, Context, Document, Expr, Int, Layout, Memo, Op, Place, TOP,
};
use crate::engine::{Class, Dice, Draw};
use crate::events::Events;
use crate::input::MAX_INPUT_BYTES;

/// Work is counted in values tried and rules evaluated. This much may go into failed attempts,
/// besides a few times the first attempt's.
const WASTE_ALLOWED: u64 = 5_000_000;
const MOST_WORK: u64 = 400_000_000;
const ATTEMPTS_PER_CASE: usize = 300;
/// A rung that no input fits is left out, and is not worth more tries than this.
const ATTEMPTS_PER_RUNG: usize = 8;
const PROPAGATION_ROUNDS: usize = 3;

pub struct Generator {
    strategy: Strategy,
    events: Events,
    noted_size_limit: Once,
}

/// An attempt has failed, on this rule if it is known.
type Sampled<'a, T = ()> = std::result::Result<T, Option<&'a Rule>>;

impl Generator {
    pub fn new(spec: &Spec, events: &Events) -> Self {
        Self {
            strategy: Strategy::new(spec),
            events: events.clone(),
            noted_size_limit: Once::new(),
        }
    }

    /// With the shape of each variable in words, if the scale asks for one of a family.
    pub fn generate(
        &self,
        spec: &Spec,
        draw: &mut Draw,
        scale: Scale,
    ) -> Result<(Document, Vec<String>)> {
        let mut sampler = Sampler::new(spec, &self.strategy, &mut draw.dice, scale, None);
        sampler.shapes = scale.fraction.map(|_| vec![String::new(); spec.layout.vars.len()]);
        if let Some(Rung::Values(ceiling)) = scale.rung {
            sampler.keep_values_within(ceiling);
        }
        let attempts = if scale.rung.is_some() { ATTEMPTS_PER_RUNG } else { usize::MAX };
        let built = sampler.case_with_retries(TOP, attempts);
        draw.refused.by_rule += sampler.blame.iter().copied().map(u64::from).sum::<u64>();
        if sampler.hit_size_limit {
            let note = "the spec's limits allow inputs above 64 MiB, so the largest cases stay \
                        below the limits; is a total missing?";
            self.noted_size_limit.call_once(|| self.events.note(note));
        }
        if built.is_ok() {
            return Ok((sampler.document, sampler.shapes.unwrap_or_default()));
        }
        let blamed = zip(&spec.rules, sampler.blame).filter(|&(_, count)| count > 0);
        let Some((rule, _)) = blamed.max_by_key(|&(_, count)| count) else {
            bail!("{}: no input within 64 MiB could be generated; check the counts", spec.name)
        };
        let message = "no input could be generated, mostly because of this rule";
        let hint = "it may be unsatisfiable, or too rarely true by chance; restate it, or make the \
                    cases with --generator";
        error(&rule.span, message, hint)
            .map_err(|error| anyhow!(error.render(&spec.name, &spec.source)))
    }
}

/// One input in the making.
struct Sampler<'a> {
    spec: &'a Spec,
    layout: &'a Layout,
    strategy: &'a Strategy,
    dice: &'a mut Dice,
    /// Makes the choices in place of the dice, when all inputs are listed.
    enumerator: Option<&'a mut Enumerator>,
    document: Document,
    memo: Memo,
    /// What each variable can still be in the case at hand.
    domains: Vec<Interval>,
    finished: Vec<bool>,
    /// This case's share of each total.
    shares: Vec<Rule>,
    scale: Scale,
    bytes_allowed: Int,
    style: ValueStyle,
    /// Seeds every choice of a shape, apart from the dice, so that sizes do not disturb those.
    recipe: u64,
    shapes: Option<Vec<String>>,
    /// How many attempts at the case at hand have failed.
    failures: usize,
    work: u64,
    waste_left: Option<u64>,
    blame: Vec<u32>,
    hit_size_limit: bool,
}

impl<'a> Sampler<'a> {
    fn new(
        spec: &'a Spec,
        strategy: &'a Strategy,
        dice: &'a mut Dice,
        scale: Scale,
        enumerator: Option<&'a mut Enumerator>,
    ) -> Self {
        let domains = if enumerator.is_some() { &spec.domains } else { &spec.capped };
        Self {
            spec,
            layout: &spec.layout,
            strategy,
            bytes_allowed: scale.bytes(strategy, dice),
            style: ValueStyle::draw(scale, dice),
            recipe: dice.seed(),
            shapes: None,
            dice,
            enumerator,
            document: Document::empty(&spec.layout),
            memo: Memo::default(),
            domains: domains.clone(),
            finished: vec![false; spec.layout.axes.len()],
            shares: Vec::new(),
            scale,
            failures: 0,
            work: 0,
            waste_left: None,
            blame: vec![0; spec.rules.len()],
            hit_size_limit: false,
        }
    }

    /// Moves on to other shapes, for the next of several cases or structures.
    fn vary_recipe(&mut self) {
        self.recipe = self.recipe.wrapping_add(1);
    }

    fn bounds<'b>(&'b self, context: &'b Context) -> Bounds<'b> {
        let known = Known { evaluator: self.evaluator(), context, finished: &self.finished };
        Bounds { known: Some(known), ..Bounds::new(self.layout, &self.domains) }
    }

    /// Within a case the domains are that case's own, so rules that span cases must stay out of it.
    fn rules_within(&self, case: AxisId) -> impl Iterator<Item = &'a Rule> + Clone + use<'a> {
        let layout = self.layout;
        self.spec.rules.iter().filter(move |rule| layout.is_under(rule.scope, case))
    }

    fn propagate(&mut self, case: AxisId) -> Sampled<'a> {
        self.work += self.strategy.weight;
        if let Err(share) = bounds::propagate(self.layout, &self.shares, &mut self.domains, 1) {
            return Err(self.spec.rules.iter().find(|rule| rule.span == share.span));
        }
        let rules = self.rules_within(case);
        bounds::propagate(self.layout, rules, &mut self.domains, PROPAGATION_ROUNDS).map_err(Some)
    }

    fn case_with_retries(&mut self, case: Place, most_attempts: usize) -> Sampled<'a> {
        let columns: Vec<usize> = self.document.columns.iter().map(Vec::len).collect();
        let runs: Vec<usize> = self.document.ends.iter().map(Vec::len).collect();
        let (domains, finished, inherited) =
            (self.domains.clone(), self.finished.clone(), self.failures);
        for attempt in 0.. {
            let before = self.work;
            self.failures = inherited + attempt;
            let result = self.case(case);
            (self.failures, self.work) = (inherited, self.work + 20 + self.memo.work.take());
            self.domains.clone_from(&domains);
            self.finished.clone_from(&finished);
            let Err(rule) = result else { break };
            let position =
                |rule: &Rule| self.spec.rules.iter().position(|known| std::ptr::eq(known, rule));
            if let Some(at) = rule.filter(|_| self.enumerator.is_none()).and_then(position) {
                debug!("a draw is given up, because of {}", self.spec.quote(&self.spec.rules[at]));
                self.blame[at] += 1;
            }
            let wasted = self.work - before;
            let left = self.waste_left.unwrap_or(WASTE_ALLOWED);
            // Failures at a large size are paid for by getting smaller, and many cases may each fail a little.
            let is_free = attempt < sizes::SHRINKING_ATTEMPTS
                && (case != TOP || self.scale.class >= Class::Large);
            self.waste_left = Some(if is_free { left } else { left.saturating_sub(wasted) });
            if self.waste_left == Some(0)
                || attempt == most_attempts
                || self.work > MOST_WORK
                || self.enumerator.is_some()
            {
                return Err(None);
            }
            zip(&mut self.document.columns, &columns).for_each(|(all, &kept)| all.truncate(kept));
            zip(&mut self.document.ends, &runs).for_each(|(all, &kept)| all.truncate(kept));
            self.memo.forget();
            self.recipe = self.dice.seed();
            if attempt > 0 {
                let turn = self.dice.seed() / 2;
                self.style = ValueStyle::draw(Scale { turn, ..self.scale }, self.dice);
            }
        }
        Ok(())
    }

    /// The case's own numbers, then what repeats in it, then the numbers that depend on that.
    fn case(&mut self, case: Place) -> Sampled<'a> {
        let (strategy, layout) = (self.strategy, self.layout);
        if case != TOP {
            self.propagate(case.axis)?;
        }
        for late in [false, true] {
            for var in layout.vars_on(case.axis).filter(|&var| strategy.vars[var].is_late == late) {
                self.fill(&[var], case, case.axis)?;
                self.domains[var] = Interval::point(self.document.columns[var][case.instance]);
                self.propagate(case.axis)?;
            }
            for &axis in strategy.axes_in[case.axis].iter().filter(|_| !late) {
                self.repeat(axis, case)?;
            }
        }
        self.work += self.strategy.weight;
        self.spec
            .check(&self.document, case, |rule| rule.scope == case.axis)
            .map_err(|(rule, _)| Some(rule))
    }

    fn length(&mut self, axis: AxisId, parent: Place) -> Sampled<'a, usize> {
        let most = self
            .enumerator
            .as_ref()
            .map_or(MAX_INPUT_BYTES as Int / 2, |enumerator| enumerator.most_elements as Int);
        let length =
            self.evaluator().length(axis, parent).ok().filter(|&length| length >= 0).ok_or(None)?;
        let is_allowed = length <= most - self.document.instances(axis) as Int
            && self.work < MOST_WORK
            && (self.enumerator.is_none() || self.least_elements(axis, length) <= most);
        let is_partial = !is_allowed && self.may_stay_empty(axis, length, most);
        if let Some(enumerator) = &mut self.enumerator {
            enumerator.is_partial |= is_partial;
            enumerator.is_cut |= !is_allowed;
        }
        self.work += 1 + if is_allowed { length as u64 } else { 0 };
        is_allowed.then_some(length as usize).ok_or(None)
    }

    fn repeat(&mut self, axis: AxisId, case: Place) -> Sampled<'a> {
        let is_cases = self.layout.axes[axis].role == AxisKind::Cases;
        for parent in self.document.places(case, self.layout.axes[axis].parent) {
            let length = self.length(axis, parent)?;
            self.document.open(axis, if is_cases { 0 } else { length });
            if is_cases {
                self.cases(axis, parent, length)?;
            }
        }
        if !is_cases {
            self.fill(&self.layout.vars_on(axis).collect::<Vec<_>>(), case, axis)?;
        }
        for (inner, finished) in self.finished.iter_mut().enumerate() {
            *finished |= inner == axis || is_cases && self.layout.is_under(inner, axis);
        }
        Ok(())
    }

    /// Shares the totals and the bytes out: evenly, or first come, first served.
    fn cases(&mut self, axis: AxisId, parent: Place, count: usize) -> Sampled<'a> {
        let layout = self.layout;
        let is_total = |&fold: &usize| {
            (layout.folds[fold].op, layout.folds[fold].over, layout.folds[fold].within)
                == (Op::Add, axis, parent.axis)
        };
        let mut totals: Vec<_> = (0..layout.folds.len())
            .filter(is_total)
            .filter_map(|fold| Some((fold, self.target(&Expr::Fold(fold), parent)?)))
            .collect();
        let mut dice = self.recipe(3 * layout.vars.len()).0;
        let is_even = self.scale.test_cases.is_some()
            || self.scale.class >= Class::Large && self.enumerator.is_none() && !dice.one_in(4);
        // A worst case hurts most when every case is one.
        let are_alike = self.scale.class >= Class::Large && dice.one_in(2);
        let (outer_shares, all_bytes) = (self.shares.len(), self.bytes_allowed);
        let least = least_bytes(layout, &self.domains, axis);
        let mut result = Ok(());
        for later in (0..count as Int).rev() {
            for (fold, (left, rule)) in &totals {
                let bounds = Bounds::new(layout, &self.domains);
                let Some(term) = bounds.term(&layout.folds[*fold]) else { continue };
                let mut share =
                    left.apply(Op::Subtract, term.apply(Op::Multiply, Interval::point(later)));
                if is_even && left.high < Interval::HUGE {
                    share.high =
                        share.high.min((left.high / (later + 1)).max(share.low).max(term.low));
                }
                for (relation, limit) in
                    [(Relation::AtLeast, share.low), (Relation::AtMost, share.high)]
                {
                    let body = layout.folds[*fold].body.clone();
                    let constraint = Box::new(Comparison::new(body, relation, Expr::Const(limit)));
                    let span = rule.span.clone();
                    self.shares.push(Rule { constraint, axis, scope: axis, span, implied: true });
                }
            }
            // Where a total already bounds the cases, it decides their sizes.
            let fair = if totals.is_empty() || self.scale.class < Class::Max {
                all_bytes / count as Int
            } else {
                all_bytes
            };
            self.bytes_allowed = fair.max(least);
            let case = self.document.grow(axis);
            result = self.case_with_retries(case, ATTEMPTS_PER_CASE);
            self.shares.truncate(outer_shares);
            if !are_alike {
                self.vary_recipe();
            }
            if self.scale.test_cases.is_some() {
                self.style = ValueStyle::draw(self.scale, self.dice);
            }
            if result.is_err() {
                break;
            }
            for (fold, (left, _)) in &mut totals {
                let used =
                    self.evaluator().value(&layout.folds[*fold].body, &case.into()).unwrap_or(0);
                *left = left.apply(Op::Subtract, Interval::point(used));
            }
        }
        self.bytes_allowed = all_bytes;
        result
    }
}
