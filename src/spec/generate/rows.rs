//! Fills the variables of one axis, row by row, each value within what its rules still allow.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::columns::Column;
use super::picker::Picker;
use super::strategy::Local;
use super::{Sampled, Sampler};
use crate::document::{ABSENT, AxisId, Branches, Context, Expr, Int, Op, Place, Promise, VarId};
use crate::shapes;
use crate::spec::bounds::Bounds;
use crate::spec::interval::Interval;
use crate::spec::rule::{Comparison, Draft, Quota, Rule};
use crate::spec::syntax::Relation;

const TRIES_PER_VALUE: usize = 8;
const TRIES_PER_ROW: usize = 400;
/// How many multiples away a value with the wanted divisor is looked for.
const LONGEST_DETOUR: Int = 32;
/// Filling every slot of a `distinct` by chance takes about ln n tries a row, and far more for the last.
const COLLISIONS_PER_ROW: usize = 40;

/// The keys of a `distinct` that are used up.
struct UsedKeys<'a> {
    rule: &'a Rule,
    keys: &'a [Expr],
    most: Int,
    /// The first and last column that its keys use.
    columns: (usize, usize),
    owner: Option<Place>,
    used: FxHashMap<u64, Int>,
    pending: Option<u64>,
}

impl<'a> Sampler<'a> {
    /// `vars` are all on `axis`, whose instances under `case` exist already.
    pub(super) fn fill(&mut self, vars: &[VarId], case: Place, axis: AxisId) -> Sampled<'a> {
        let rows = self.document.under(case, axis);
        if rows.is_empty() {
            return Ok(());
        }
        let mut columns: Vec<Column> =
            vars.iter().map(|&var| self.column(var, rows.len())).collect();
        if self.enumerator.is_none() && axis != case.axis {
            self.propose(&mut columns, case)?;
        }
        for column in columns.iter().filter(|column| !self.strategy.vars[column.var].is_size) {
            if self.shapes.as_ref().is_some_and(|shapes| shapes[column.var].is_empty())
                && column.proposed.is_empty()
                && axis != case.axis
            {
                self.describe(column.var, &column.pickers[0].name());
            }
        }
        let mut quotas = self.quotas(vars, axis);
        let mut collisions_left = TRIES_PER_ROW + COLLISIONS_PER_ROW * rows.len();
        for instance in rows.clone() {
            let row = Place { axis, instance };
            self.fill_row(&columns, &mut quotas, row, &rows, &mut collisions_left)?;
        }
        if self.enumerator.is_none() && axis != case.axis {
            self.fit(&columns, case, axis);
        }
        Ok(())
    }

    fn quotas(&self, vars: &[VarId], axis: AxisId) -> Vec<UsedKeys<'a>> {
        let quota = |rule: &'a Rule| {
            let Quota { keys, over, most } = rule.as_kind()?;
            let uses = |var: &VarId| keys.iter().any(|key| key.mentions(*var));
            let columns = (vars.iter().position(uses)?, vars.iter().rposition(uses)?);
            (*over == axis).then(|| UsedKeys {
                rule,
                keys,
                most: *most,
                columns,
                owner: None,
                used: FxHashMap::default(),
                pending: None,
            })
        };
        self.spec.rules.iter().filter_map(quota).collect()
    }

    fn fill_row(
        &mut self,
        columns: &[Column],
        quotas: &mut [UsedKeys<'a>],
        row: Place,
        rows: &Range<usize>,
        collisions_left: &mut usize,
    ) -> Sampled<'a> {
        let (mut at, mut tries, mut setbacks, mut misses) = (0, 0, 0, 0);
        while let Some(column) = columns.get(at) {
            self.work += 1 + self.strategy.vars[column.var].locals.len() as u64;
            let (rule, back_to) = match self.try_value(column, row, rows, tries + setbacks) {
                Err(rule) => {
                    misses += 1;
                    (rule, if tries + 1 < TRIES_PER_VALUE { at } else { 0 })
                }
                Ok(()) => match quotas
                    .iter_mut()
                    .filter(|quota| quota.columns.1 == at)
                    .find_map(|quota| self.collision(quota, row))
                {
                    Some((rule, first_column)) => {
                        *collisions_left = collisions_left.checked_sub(1).ok_or(Some(rule))?;
                        (Some(rule), first_column)
                    }
                    None => {
                        (at, tries) = (at + 1, 0);
                        continue;
                    }
                },
            };
            // Misses that come between collisions are part of the search for a free key.
            if self.enumerator.is_some()
                || misses
                    > TRIES_PER_ROW
                        + if quotas.is_empty() { 0 } else { 4 * setbacks.min(*collisions_left) }
            {
                return Err(rule);
            }
            columns[back_to..]
                .iter()
                .for_each(|column| self.document.columns[column.var].truncate(row.instance));
            (tries, setbacks) = if back_to == at && tries + 1 < TRIES_PER_VALUE {
                (tries + 1, setbacks)
            } else {
                (0, setbacks + 1)
            };
            at = back_to;
        }
        for quota in quotas {
            if let Some(key) = quota.pending.take() {
                *quota.used.entry(key).or_insert(0) += 1;
            }
        }
        Ok(())
    }

    fn collision(&self, quota: &mut UsedKeys<'a>, row: Place) -> Option<(&'a Rule, usize)> {
        let owner = self.document.above(row, quota.rule.axis);
        if std::mem::replace(&mut quota.owner, owner) != owner {
            quota.used = FxHashMap::default();
        }
        let mix = |hash: u64, key: &Expr| {
            Some(FxBuildHasher.hash_one((hash, self.evaluator().value(key, &row.into()).ok()?)))
        };
        quota.pending = quota.keys.iter().try_fold(1, mix);
        (quota.used.get(&quota.pending?).copied().unwrap_or(0) >= quota.most)
            .then_some((quota.rule, quota.columns.0))
    }

    /// Appends a value to the column. It stays there even if it breaks a rule.
    fn try_value(
        &mut self,
        column: &Column,
        row: Place,
        rows: &Range<usize>,
        tries: usize,
    ) -> Sampled<'a> {
        let var = column.var;
        if !self.document.is_in(&self.layout.vars[var].branches, row) {
            self.document.columns[var].push(ABSENT);
            return Ok(());
        }
        let locals = self.locals_at(var, row);
        let mut allowed = self.domains[var];
        for (rule, comparison, mention, context) in &locals {
            // One alternative in earnest, as `x = 0` would never come up among a billion values.
            let has_choice =
                self.enumerator.is_none() && matches!(comparison.sides[0], Expr::Binary(Op::Or, _));
            let choice = has_choice.then(|| self.dice.below(1 << 16));
            Bounds { choice, ..self.bounds(context) }.narrow(comparison, &mut |leaf, limit| {
                allowed = if leaf == *mention { allowed.and(limit) } else { allowed }
            });
            if allowed.is_empty() {
                return Err(Some(rule));
            }
        }
        let chosen = match &mut self.enumerator {
            _ if allowed.is_empty() => None,
            Some(enumerator) => {
                enumerator.choose(self.spec, self.strategy, &self.document, var, allowed)
            }
            None => self.choose(column, allowed, row, rows, tries, &locals),
        };
        let mentions =
            |comparison: &Comparison| comparison.sides.iter().any(|side| side.mentions(var));
        let is_limiting = |rule: &&Rule| !rule.implied && rule.comparison().is_some_and(mentions);
        let limiting = || self.spec.rules.iter().rfind(is_limiting);
        let is_prime = self.layout.vars[var].hints.promise == Some(Promise::Prime);
        let value = match chosen {
            Some(value) if is_prime && self.enumerator.is_none() => {
                shapes::prime_near(value, (allowed.low, allowed.high))
            }
            chosen => chosen,
        };
        let value = value.ok_or_else(limiting)?;
        self.document.columns[var].push(value);
        self.broken_local(&locals).map_or(Ok(()), |rule| Err(Some(rule)))
    }

    /// The comparisons that bear on the value at `row`, each with its indices bound to that place.
    pub(super) fn locals_at(&self, var: VarId, row: Place) -> Vec<Bound<'a>> {
        let (spec, locals) = (self.spec, &self.strategy.vars[var].locals);
        let has_indices = locals.iter().any(|local| matches!(local.mention, Expr::At(..)));
        let coordinates = if has_indices { self.document.coordinates(row) } else { Vec::new() };
        let bind = |local: &'a Local| {
            let rule = &spec.rules[local.rule];
            let mut context = Context::from(self.document.above(row, rule.axis)?);
            for (index, &coordinate) in local.mention.operands().iter().zip(&coordinates) {
                if let (&Expr::Free(free), offset) = index.offset() {
                    context.frees[free].get_or_insert(
                        coordinate.checked_sub(offset).filter(|&position| position >= 1)?,
                    );
                }
                if self.evaluator().value(index, &context) != Ok(coordinate) {
                    return None;
                }
            }
            Some((rule, rule.comparison()?, &local.mention, context))
        };
        locals.iter().filter_map(bind).collect()
    }

    pub(super) fn broken_local(&self, locals: &[Bound<'a>]) -> Option<&'a Rule> {
        locals
            .iter()
            .find(|(_, comparison, _, context)| !self.bounds(context).allows(comparison))
            .map(|&(rule, ..)| rule)
    }

    /// Later tries leave the style behind.
    fn choose(
        &mut self,
        column: &Column,
        mut allowed: Interval,
        row: Place,
        rows: &Range<usize>,
        tries: usize,
        locals: &[Bound<'a>],
    ) -> Option<Int> {
        let (position, length) = (row.instance - rows.start, rows.len());
        let kind =
            self.layout.vars[column.var].branches.as_ref().and_then(|Branches { tag, among }| {
                let taken = self.document.value(*tag, row)?;
                among.iter().position(|&branch| branch == taken)
            });
        let picker = column.pickers.get(kind.unwrap_or(0)).unwrap_or(&column.pickers[0]);
        let neighbour = column
            .neighbour
            .and_then(|before| self.document.value(before, row))
            .filter(|&value| value != ABSENT);
        let values = &self.document.columns[column.var];
        let suggested =
            match tries {
                0 => column.proposed.get(position).copied().or_else(|| {
                    picker.repeat(&values[values.len() - position..], length, self.dice)
                }),
                _ if tries % 3 == 2 => self.value_that_occurs(locals),
                _ => None,
            };
        if let Some(value) =
            suggested.filter(|&value| allowed.contains(value) && column.creeps_upward.is_none())
        {
            return Some(value);
        }
        // A count that a rule refuses moves away from its preferred size only gradually.
        let slack =
            if self.strategy.vars[column.var].is_size && tries >= 2 { tries as Int } else { 0 };
        let within = |value: Int| value.clamp(allowed.low, allowed.high);
        allowed = Interval::new(
            within(column.preferred.low - slack),
            within(column.preferred.high + slack),
        );
        let step = (allowed.high - allowed.low) / (2 * (length - position)) as Int + tries as Int;
        let near = match column.creeps_upward {
            Some(true) => allowed.and(Interval::new(allowed.low, allowed.low + step)),
            Some(false) => allowed.and(Interval::new(allowed.high - step, allowed.high)),
            None => allowed,
        };
        let picker = if tries < 2 { picker } else { &Picker::UNIFORM };
        let alphabet = &self.strategy.vars[column.var].alphabet;
        if !alphabet.is_empty() {
            let usable = &alphabet[alphabet.partition_point(|&symbol| symbol < near.low)
                ..alphabet.partition_point(|&symbol| symbol <= near.high)];
            // A rule may insist on a marker or a border symbol, which are not in the alphabet.
            let Some(last) = usable.len().checked_sub(1) else { return allowed.only_value() };
            return Some(
                usable[picker.fresh(Interval::new(0, last as Int), None, self.dice) as usize],
            );
        }
        let value = if tries % TRIES_PER_VALUE == 5 {
            near.low
        } else {
            picker.fresh(near, neighbour, self.dice)
        };
        locals.iter().find_map(|local| self.with_remainder(local, value, allowed)).or(Some(value))
    }

    /// For a rule such as `x % 4 = 1` or `gcd(x, y) = 6`, the nearest value that keeps it.
    fn with_remainder(
        &self,
        (_, comparison, mention, context): &Bound<'a>,
        value: Int,
        allowed: Interval,
    ) -> Option<Int> {
        let known = |expr: &Expr| self.evaluator().value(expr, context).ok();
        comparison.readings().into_iter().find_map(|reading| {
            let (Expr::Binary(op, pair), Relation::Equal, wanted) = reading else { return None };
            let own = pair.iter().position(|operand| operand == *mention)?;
            let (wanted, other) = (known(wanted)?, known(&pair[1 - own]));
            let (modulus, remainder) = match op {
                Op::Remainder if own == 0 => (other?.checked_abs()?, wanted),
                Op::Gcd => (wanted, 0),
                _ => return None,
            };
            let below = value - Op::Remainder.apply(value.checked_sub(remainder)?, modulus)?;
            let steps = (0..LONGEST_DETOUR).flat_map(|step| [-step, step + 1]);
            steps.filter_map(|step| below.checked_add(step.checked_mul(modulus)?)).find(|&value| {
                allowed.contains(value)
                    && other.is_none_or(|other| op.apply(value, other) == Some(wanted))
            })
        })
    }

    /// For a rule such as `count(a, x) >= 1`, one of the values that are counted.
    fn value_that_occurs(&mut self, locals: &[Bound<'a>]) -> Option<Int> {
        let (fold, context) = locals.iter().find_map(|(_, comparison, _, context)| {
            Some((comparison.sides.iter().find_map(Expr::fold)?, context))
        })?;
        let fold = &self.layout.folds[fold];
        let span = self.document.under(self.document.above(context.place, fold.within)?, fold.over);
        let instance = span.start + self.dice.below(span.len());
        self.document.columns[fold.body.var()?]
            .get(instance)
            .copied()
            .filter(|&value| value != ABSENT)
    }
}

/// A comparison, how it mentions the value at hand, and where it is evaluated.
pub(super) type Bound<'a> = (&'a Rule, &'a Comparison, &'a Expr, Context);
