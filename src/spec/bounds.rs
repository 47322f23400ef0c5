//! What the rules leave open for a value that is not chosen yet, by interval arithmetic forwards
//! through an expression and then backwards to its leaves.

use super::interval::Interval;
use super::rule::{Comparison, Rule};
use crate::document::{
    ABSENT, AxisId, AxisKind, Context, Evaluator, Expr, Fold, Int, Kind, Layout, Op, VarId,
};

/// Enough for limits to travel along any real chain of rules.
pub const SETTLING_ROUNDS: usize = 16;

#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub layout: &'a Layout,
    pub domains: &'a [Interval],
    pub known: Option<Known<'a>>,
    /// What `i` and `j` can be where they are not known.
    pub positions: Interval,
    /// Its bits choose among alternatives. Without it, narrowing leaves room for all of them.
    pub choice: Option<usize>,
}

/// The part of a document that exists already.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub evaluator: Evaluator<'a>,
    pub context: &'a Context,
    /// For each axis, whether its values are final in the case at hand.
    pub finished: &'a [bool],
}

impl<'a> Bounds<'a> {
    pub fn new(layout: &'a Layout, domains: &'a [Interval]) -> Self {
        Self { layout, domains, known: None, positions: Interval::new(1, Int::MAX), choice: None }
    }

    /// `None` if the expression has no value here, so that a rule about it does not apply.
    pub fn of(&self, expr: &Expr) -> Option<Interval> {
        let exactly =
            |known: Known<'_>| known.evaluator.value(expr, known.context).ok().map(Interval::point);
        match expr {
            Expr::Const(number) => Some(Interval::point(*number)),
            Expr::Free(_) => self.known.map_or(Some(self.positions), exactly),
            Expr::Var(var) => self.value_or_domain(
                *var,
                self.known
                    .and_then(|known| known.evaluator.document.value(*var, known.context.place)),
            ),
            Expr::At(var, indices) => {
                let Some(Known { evaluator, context, .. }) = self.known else {
                    return self.value_or_domain(*var, None);
                };
                let place = evaluator.locate(*var, indices, context).ok()?;
                self.value_or_domain(
                    *var,
                    evaluator.document.columns[*var].get(place.instance).copied(),
                )
            }
            Expr::Binary(op, pair) => Some(self.of(&pair[0])?.apply(*op, self.of(&pair[1])?)),
            Expr::Abs(inner) => Some(self.of(inner)?.abs()),
            Expr::Order(_) => self.known.and_then(exactly).or(Some(Interval::new(-1, 1))),
            Expr::Fold(fold) | Expr::Count(fold, _) => {
                let fold = &self.layout.folds[*fold];
                match self.known.filter(|known| {
                    known.finished[fold.over]
                        && expr.operands().iter().all(|wanted| self.is_decided(wanted))
                }) {
                    Some(known) => exactly(known),
                    None if matches!(expr, Expr::Count(..)) => {
                        Some(Interval::new(0, self.in_general().of(&fold.size)?.high))
                    }
                    None if fold.op == Op::Add => Some(
                        self.in_general().of(&fold.size)?.apply(Op::Multiply, self.term(fold)?),
                    ),
                    None if fold.op == Op::Gcd => {
                        Some(Interval::new(0, self.term(fold)?.abs().high))
                    }
                    None => self.term(fold),
                }
            }
        }
    }

    fn is_decided(&self, expr: &Expr) -> bool {
        self.of(expr).is_none_or(|values| values.only_value().is_some())
    }

    /// Over all rows, and not just the one at hand.
    fn in_general(&self) -> Self {
        Self { known: None, ..*self }
    }

    /// What one instance adds to a fold. A row of another branch adds nothing.
    pub fn term(&self, fold: &Fold) -> Option<Interval> {
        let may_be_absent = fold.op == Op::Add
            && fold.body.all_vars().iter().any(|&var| self.layout.vars[var].branches.is_some());
        self.in_general()
            .of(&fold.body)
            .map(|term| if may_be_absent { term.or(Interval::point(0)) } else { term })
    }

    fn value_or_domain(&self, var: VarId, value: Option<Int>) -> Option<Interval> {
        let is_elsewhere = || {
            let (branches, known) = (self.layout.vars[var].branches.as_ref()?, self.known?);
            Some(
                !branches
                    .among
                    .contains(&known.evaluator.document.value(branches.tag, known.context.place)?),
            )
        };
        match value {
            Some(ABSENT) => None,
            Some(value) => Some(Interval::point(value)),
            None => Some(self.domains[var])
                .filter(|domain| !domain.is_empty() && is_elsewhere() != Some(true)),
        }
    }

    /// What each side may be for the comparison to hold. An empty interval means that it cannot.
    pub fn sides(&self, comparison: &Comparison) -> Option<[Interval; 2]> {
        let (left, right) = (self.of(&comparison.sides[0])?, self.of(&comparison.sides[1])?);
        Some([
            left.satisfying(comparison.relation, right),
            right.satisfying(comparison.relation.mirrored(), left),
        ])
    }

    pub fn allows(&self, comparison: &Comparison) -> bool {
        self.sides(comparison).is_none_or(|[left, _]| !left.is_empty())
    }

    /// Tells `limit` what each variable, element and fold in the comparison may be.
    pub fn narrow(&self, comparison: &Comparison, limit: &mut dyn FnMut(&Expr, Interval)) {
        for (side, allowed) in
            comparison.sides.iter().zip(self.sides(comparison).into_iter().flatten())
        {
            self.narrow_to(side, allowed, limit);
        }
    }

    /// A leaf is limited only as far as every alternative that can still hold limits it.
    fn narrow_either(&self, pair: &[Expr; 2], limit: &mut dyn FnMut(&Expr, Interval)) {
        let inner = Self { choice: self.choice.map(|choice| choice / 2), ..*self };
        let limits = |margin: &Expr| {
            let holds = self.of(margin)?.and(Interval::new(0, Int::MAX));
            let mut found: Vec<(Expr, Interval)> = Vec::new();
            inner.narrow_to(margin, holds, &mut |leaf, allowed| match found
                .iter_mut()
                .find(|(known, _)| known == leaf)
            {
                Some((_, so_far)) => *so_far = so_far.and(allowed),
                None => found.push((leaf.clone(), allowed)),
            });
            (!holds.is_empty() && found.iter().all(|(_, it)| !it.is_empty())).then_some(found)
        };
        let mut open: Vec<_> = pair.iter().filter_map(limits).collect();
        if let (Some(choice), 2) = (self.choice, open.len()) {
            open.swap_remove(choice % 2);
        }
        for (leaf, allowed) in open.first().into_iter().flatten() {
            if let Some((_, other)) = open[open.len() - 1].iter().find(|(known, _)| known == leaf) {
                limit(leaf, allowed.or(*other));
            }
        }
    }

    fn narrow_to(
        &self,
        expr: &Expr,
        allowed: Interval,
        limit: &mut dyn FnMut(&Expr, Interval),
    ) -> Option<()> {
        match expr {
            Expr::Binary(..) | Expr::Abs(_) if allowed.is_empty() => {
                expr.operands()
                    .iter()
                    .for_each(|operand| _ = self.narrow_to(operand, allowed, limit));
            }
            Expr::Binary(Op::Or, pair) => self.narrow_either(pair, limit),
            Expr::Binary(op, pair) => {
                let (left, right) = (self.of(&pair[0])?, self.of(&pair[1])?);
                self.narrow_to(&pair[0], left.and(allowed.operand(*op, true, right)), limit);
                self.narrow_to(&pair[1], right.and(allowed.operand(*op, false, left)), limit);
            }
            Expr::Abs(inner) => {
                return self.narrow_to(
                    inner,
                    self.of(inner)?.and(Interval::new(-allowed.high, allowed.high)),
                    limit,
                );
            }
            _ => limit(expr, allowed),
        }
        // A limit on a sum or a count also limits how many values there are.
        let fold = &self.layout.folds
            [expr.fold().filter(|_| self.known.is_none() && !allowed.is_empty())?];
        let sizes = match expr {
            Expr::Count(..) => Interval::new(allowed.low, Int::MAX),
            _ if fold.op == Op::Add => allowed.operand(Op::Multiply, true, self.term(fold)?),
            _ => return None,
        };
        self.narrow_to(&fold.size, self.of(&fold.size)?.and(sizes), limit)
    }

    /// Whether every instance of `ancestor` is sure to have an instance of `axis` under it.
    fn is_filled(&self, ancestor: AxisId, axis: AxisId) -> bool {
        let mut between = self
            .layout
            .lineage(axis)
            .take_while(|&axis| axis != ancestor)
            .map(|axis| &self.layout.axes[axis]);
        self.layout.is_under(axis, ancestor)
            && between.all(|axis| {
                axis.branches.is_none() && self.of(&axis.count).is_some_and(|count| count.low >= 1)
            })
    }
}

/// Narrows each variable's domain to what the rules allow for all of its instances.
/// Fails with a rule that can no longer hold.
pub fn propagate<'a>(
    layout: &Layout,
    rules: impl IntoIterator<Item = &'a Rule> + Clone,
    domains: &mut [Interval],
    rounds: usize,
) -> Result<(), &'a Rule> {
    let mut changes = Vec::new();
    for _ in 0..rounds {
        let mut changed = false;
        for rule in rules.clone() {
            let Some(comparison) = rule.comparison() else { continue };
            if !tighten(layout, rule, comparison, domains, &mut changes) {
                return Err(rule);
            }
            changed |= !changes.is_empty();
            changes.drain(..).for_each(|(var, domain)| domains[var] = domains[var].and(domain));
        }
        if !changed {
            break;
        }
    }
    Ok(())
}

/// Lists the domains that one rule narrows. Returns false if the rule must apply and cannot hold.
fn tighten(
    layout: &Layout,
    rule: &Rule,
    comparison: &Comparison,
    domains: &[Interval],
    changes: &mut Vec<(VarId, Interval)>,
) -> bool {
    let mut bounds = Bounds::new(layout, domains);
    let (mut elements, mut element, mut conditions) = (0, None, Vec::new());
    for side in &comparison.sides {
        side.visit(&mut |node| {
            conditions.extend(node.var().and_then(|var| layout.vars[var].branches.as_ref()));
            if let Expr::At(var, indices) = node {
                let covers_all = indices.iter().enumerate().all(|(at, index)| {
                    matches!(index, Expr::Free(_)) && !indices[..at].contains(index)
                });
                (elements, element) = (elements + 1, covers_all.then_some(*var));
            }
        });
    }
    // A rule with indices speaks of a whole array only if it is like `p[i] <= i`.
    if elements > 1 || elements == 1 && element.is_none() {
        return true;
    }
    if let Some(var) = element {
        let lengths = layout
            .dimensions(var)
            .into_iter()
            .filter_map(|axis| bounds.of(&layout.axes[axis].count));
        bounds.positions.high = lengths.map(|length| length.high).max().unwrap_or(1).max(1);
    }
    let always_applies = |var: VarId| {
        let variable = &layout.vars[var];
        let is_in_branch = conditions.iter().all(|there| {
            variable.branches.as_ref().is_some_and(|own| {
                own.tag == there.tag && own.among.iter().all(|branch| there.among.contains(branch))
            })
        });
        is_in_branch
            && element.map_or_else(
                || bounds.is_filled(variable.axis, rule.axis),
                |element| element == var && layout.is_under(variable.axis, rule.axis),
            )
    };
    bounds.narrow(comparison, &mut |leaf, allowed| {
        let narrowed = leaf
            .var()
            .filter(|&var| domains[var].and(allowed) != domains[var] && always_applies(var));
        changes.extend(narrowed.map(|var| (var, allowed)));
    });
    let is_unavoidable =
        || element.is_none() && conditions.is_empty() && bounds.is_filled(rule.scope, rule.axis);
    bounds.allows(comparison) || !is_unavoidable()
}

/// The text under one instance of `axis`, with every count at its least and every value at its widest.
pub fn least_bytes(layout: &Layout, domains: &[Interval], axis: AxisId) -> Int {
    let own = layout.vars_on(axis).map(|var| width(layout, domains, var)).sum::<Int>()
        + Int::from(layout.axes[axis].role != AxisKind::Array);
    layout.children(axis).fold(own, |total, child| {
        let count =
            Bounds::new(layout, domains).of(&layout.axes[child].count).map_or(0, |count| count.low);
        total.saturating_add(count.max(0).saturating_mul(least_bytes(layout, domains, child)))
    })
}

/// The most bytes that one value takes, with its separator.
pub fn width(layout: &Layout, domains: &[Interval], var: VarId) -> Int {
    match &layout.vars[var].kind {
        Kind::Length => 0,
        Kind::Character => 1,
        Kind::Word(words) => 1 + words.iter().map(String::len).max().unwrap_or(0) as Int,
        &Kind::Decimal(places) => {
            3 + Int::from(domains[var].low < 0)
                + Int::from(domains[var].abs().high.max(1).ilog10().max(places))
        }
        Kind::Integer => {
            2 + Int::from(domains[var].low < 0) + Int::from(domains[var].abs().high.max(1).ilog10())
        }
    }
}

/// The largest value of a count that keeps an instance of `axis` within `bytes`, if other counts are least.
pub fn affordable(
    layout: &Layout,
    domains: &mut [Interval],
    var: VarId,
    axis: AxisId,
    bytes: Int,
) -> Int {
    let own @ Interval { mut low, mut high } = domains[var];
    let mut fits = |value: Int| {
        domains[var] = Interval::point(value);
        least_bytes(layout, domains, axis) <= bytes
    };
    if fits(high) {
        low = high;
    }
    while low < high {
        let middle = low + (high - low + 1) / 2;
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    domains[var] = own;
    low
}
