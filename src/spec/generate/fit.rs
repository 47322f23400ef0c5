//! Adjusts columns that are already filled to the rules about all of their values: order, sums and counts.

use super::Sampler;
use super::columns::Column;
use crate::document::{ABSENT, AxisId, Context, Expr, Fold, FoldId, Int, Op, Place, VarId};
use crate::engine::Class;
use crate::spec::interval::Interval;
use crate::spec::rule::{Comparison, Draft, Quota, Rule, Stage, all_of_kind};

impl<'a> Sampler<'a> {
    pub(super) fn fit(&mut self, columns: &[Column], case: Place, axis: AxisId) {
        let (spec, layout) = (self.spec, self.layout);
        let rows = self.document.under(case, axis);
        for column in columns {
            let is_free = self.strategy.vars[column.var].locals.is_empty()
                && column.proposed.is_empty()
                && layout.vars[column.var].branches.is_none();
            let is_in_a_tuple = all_of_kind::<Quota>(&spec.rules).any(|Quota { keys, .. }| {
                keys.len() > 1 && keys.iter().any(|key| key.mentions(column.var))
            });
            let is_a_tag = layout.vars.iter().any(|var| {
                var.branches.as_ref().is_some_and(|branches| branches.tag == column.var)
            });
            if let Some(descending) =
                column.pickers[0].order().filter(|_| is_free && !is_in_a_tuple && !is_a_tag)
            {
                self.document.columns[column.var][rows.clone()]
                    .sort_unstable_by_key(|&value| if descending { -value } else { value });
            }
            for stage in [Stage::Outline, Stage::Markers, Stage::Connect] {
                self.repair(stage(column.var), case);
            }
        }
        let nodes = all_of_kind(&spec.rules).flat_map(Comparison::nodes);
        let shared = all_of_kind::<Comparison>(&self.shares).map(|share| &share.sides[0]);
        let of_totals: Vec<Expr> = shared.filter_map(Expr::fold).map(Expr::Fold).collect();
        let mut folds: Vec<_> =
            nodes.chain(&of_totals).filter_map(|node| Some((node, node.fold()?))).collect();
        folds.dedup();
        for (expr, fold) in folds.into_iter().map(|(expr, fold)| (expr, &layout.folds[fold])) {
            if fold.over == axis && layout.is_under(fold.within, case.axis) {
                let owners = self.document.places(case, fold.within);
                owners.for_each(|owner| _ = self.fit_fold(expr, fold, owner));
            }
        }
        self.balance(case, axis);
        self.repair(Stage::Order(axis), case);
        self.repair(Stage::Spelling(axis), case);
        self.memo.forget();
    }

    /// Sums that share one rule, as in `sum(a) + sum(b) = n`, each look free until all are known.
    /// Then they take up the difference one after another.
    fn balance(&mut self, case: Place, axis: AxisId) {
        let layout = self.layout;
        for rule in self.spec.rules.iter().filter(|rule| rule.axis == case.axis) {
            let Some(Comparison { sides, relation }) = rule.comparison() else { continue };
            let mut sums = Vec::new();
            sides.iter().zip([1, -1]).for_each(|(side, sign)| signed_sums(side, sign, &mut sums));
            if sums.len() < 2 || sums.iter().any(|&(fold, _)| layout.folds[fold].over > axis) {
                continue;
            }
            self.dice.shuffle(&mut sums);
            for (id, sign) in sums {
                self.memo.forget();
                let value = |expr: &Expr| self.evaluator().value(expr, &case.into()).ok();
                let (
                    &Fold { op: Op::Add, body: Expr::Var(var), .. },
                    [Some(left), Some(right), Some(sum)],
                ) = (&layout.folds[id], [&sides[0], &sides[1], &Expr::Fold(id)].map(value))
                else {
                    continue;
                };
                let wanted = Interval::ALL.satisfying(*relation, Interval::point(right));
                let goal = sum + sign * (left.clamp(wanted.low, wanted.high) - left);
                let mut rows: Vec<usize> = self.document.span(var, case).collect();
                rows.retain(|&row| self.document.columns[var][row] != ABSENT);
                self.fit_sum(var, &rows, sum, goal, self.domains[var]);
            }
        }
    }

    /// What the rules allow a sum or count to be at `owner`, and one of the rules that say so.
    pub(super) fn target(&self, expr: &Expr, owner: Place) -> Option<(Interval, &'a Rule)> {
        let (mut target, mut source) = (Interval::ALL, None);
        for rule in self.spec.rules.iter().chain(&self.shares) {
            let Some((comparison, place)) =
                rule.comparison().zip(self.document.above(owner, rule.axis))
            else {
                continue;
            };
            self.bounds(&Context::from(place)).narrow(comparison, &mut |leaf, allowed| {
                if leaf == expr {
                    (target, source) = (target.and(allowed), Some(&rule.span));
                }
            });
        }
        Some((target, self.spec.rules.iter().find(|rule| Some(&rule.span) == source)?))
    }

    fn fit_fold(&mut self, expr: &Expr, fold: &Fold, owner: Place) -> Option<()> {
        let Expr::Var(var) = fold.body else { return None };
        self.memo.forget();
        self.work += self.strategy.weight;
        let (target, _) = self.target(expr, owner).filter(|(target, _)| !target.is_empty())?;
        let current = self.evaluator().value(expr, &owner.into()).ok();
        let current = current.filter(|&current| !target.contains(current))?;
        let nearest = current.clamp(target.low, target.high);
        let is_narrow = target.high - target.low < 20 && self.scale.class < Class::Max;
        let goal = if is_narrow && self.dice.one_in(2) {
            self.dice.wide(target.low, target.high)
        } else {
            nearest
        };
        let mut rows: Vec<usize> = self.document.under(owner, fold.over).collect();
        rows.retain(|&row| self.document.columns[var][row] != ABSENT);
        self.dice.shuffle(&mut rows);
        match (expr, fold.op) {
            (Expr::Count(_, wanted), _) => {
                let wanted = self.evaluator().value(wanted, &owner.into()).ok()?;
                self.fit_count(var, &rows, wanted, goal - current);
            }
            (_, Op::Add) => self.fit_sum(var, &rows, current, goal, self.domains[var]),
            (_, Op::Gcd) => {
                for (at, &row) in rows.iter().enumerate() {
                    let multiple = self.document.columns[var][row] / goal.max(1) * goal;
                    // Neighbouring multiples share nothing more.
                    let near = if at == 1 { self.document.columns[var][rows[0]] } else { multiple };
                    let mut steps = [0, 1, -1].into_iter().skip(usize::from(at == 1));
                    steps.any(|step| self.try_set(var, row, near + step * goal));
                }
            }
            (_, op) => {
                for &row in &rows {
                    let value = self.document.columns[var][row];
                    let within = if op == Op::Min { value.max(goal) } else { value.min(goal) };
                    self.try_set(var, row, within);
                }
                rows.iter().any(|&row| self.try_set(var, row, goal));
            }
        }
        Some(())
    }

    /// Moves every value the same fraction of the way to its limit, and then settles the remainder.
    fn fit_sum(&mut self, var: VarId, rows: &[usize], current: Int, goal: Int, domain: Interval) {
        let limit = if goal < current { domain.low } else { domain.high };
        let room = (limit as f64 * rows.len() as f64 - current as f64).abs().max(1.0);
        let (mut missing, fraction) = (goal - current, ((goal - current) as f64).abs() / room);
        for share in [fraction.min(1.0), 0.0, 1.0] {
            for &row in rows {
                let value = self.document.columns[var][row];
                let room = (limit - value).abs();
                let step = ((room as f64 * share) as Int)
                    .max(Int::from(share == 0.0))
                    .min(room)
                    .min(missing.abs())
                    * missing.signum();
                missing -= if step != 0 && self.try_set(var, row, value + step) { step } else { 0 };
            }
        }
    }

    fn fit_count(&mut self, var: VarId, rows: &[usize], wanted: Int, mut missing: Int) {
        let markers = &self.layout.vars[var].hints.markers;
        for &row in rows {
            let value = self.document.columns[var][row];
            if missing == 0 || (value == wanted) == (missing > 0) || markers.contains(&value) {
                continue;
            }
            let replacement =
                if missing > 0 { Some(wanted) } else { self.any_value_except(var, &[wanted]) };
            if replacement.is_some_and(|replacement| self.try_set(var, row, replacement)) {
                missing -= missing.signum();
            }
        }
    }
}

/// The folds that are added or subtracted, with 1 or -1.
fn signed_sums(expr: &Expr, sign: Int, found: &mut Vec<(FoldId, Int)>) {
    match expr {
        &Expr::Fold(fold) => found.push((fold, sign)),
        Expr::Binary(op @ (Op::Add | Op::Subtract), pair) => {
            signed_sums(&pair[0], sign, found);
            signed_sums(&pair[1], if *op == Op::Add { sign } else { -sign }, found);
        }
        _ => {}
    }
}
