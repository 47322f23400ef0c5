//! What follows from a spec's rules: limits that keep the generator out of dead ends, and hints
//! for the shrinker. A simple graph on n vertices, say, has at most n(n−1)/2 edges.

use super::Compiler;
use super::resolve::Resolver;
use crate::document::{Ending, Expr, Field, Item, Kind, ROOT, VarId};
use crate::spec::error::Span;
use crate::spec::interval::Interval;
use crate::spec::rule::{Comparison, Quota, limits, readings};
use crate::spec::syntax::Relation;

pub fn add(compiler: &mut Compiler) {
    adopt(compiler, of_layout(&compiler.resolver));
    // Quotas come last, since their room depends on the limits that other rules imply.
    for of_quotas in [false, true] {
        let (Compiler { resolver, rules, .. }, mut found) = (&mut *compiler, Vec::new());
        for rule in rules.iter().filter(|rule| rule.as_kind::<Quota>().is_some() == of_quotas) {
            let facts = rule.constraint.implies(&mut resolver.layout, rules, rule.axis);
            found.extend(facts.into_iter().map(|fact| (fact, rule.span.clone())));
        }
        adopt(compiler, found);
    }
}

fn adopt(compiler: &mut Compiler, found: Vec<(Comparison, Span)>) {
    for (comparison, span) in found {
        if let Some(axis) = compiler.layout().axis_of(&comparison.sides) {
            compiler.imply(comparison, axis, &span);
        }
    }
}

/// No count is negative, and no row looks like the closing line.
fn of_layout(Resolver { layout, spans, .. }: &Resolver) -> Vec<(Comparison, Span)> {
    let mut found = Vec::new();
    let mut add = |expr: Expr, relation| {
        let span = expr.all_vars().first().map_or(0..1, |&var| spans[var].clone());
        found.push((Comparison::new(expr, relation, Expr::Const(0)), span));
    };
    for axis in layout.axes.iter().filter(|axis| axis.branches.is_none()) {
        add(axis.count.clone(), Relation::AtLeast);
    }
    let mut pending: Vec<&Item> = layout.body.iter().collect();
    while let Some(item) = pending.pop() {
        let Item::Repeat { body, ending, .. } = item else { continue };
        pending.extend(body);
        let (Ending::Sentinel(line), Some(Item::Line(fields))) = (ending, body.first()) else {
            continue;
        };
        let pair = |(field, word): (&Field, &str)| match *field {
            Field::Scalar(var) if layout.vars[var].kind == Kind::Integer => {
                Some([Expr::Var(var), Expr::Const(word.parse().ok()?)])
            }
            _ => None,
        };
        let pairs: Option<Vec<_>> = fields.iter().zip(line.split(' ')).map(pair).collect();
        if let Some(pairs) = pairs.filter(|_| fields.len() == line.split(' ').count()) {
            add(Expr::Order(pairs), Relation::Unequal);
        }
    }
    found
}

pub fn give_hints(compiler: &mut Compiler, domains: &[Interval]) {
    for (var, domain) in domains.iter().enumerate() {
        let index_into = indexed_count(compiler, var).map(|count| (count, domain.low.clamp(0, 1)));
        let hints = &mut compiler.resolver.layout.vars[var].hints;
        (hints.floor, hints.ceiling, hints.index_into) =
            (0.clamp(domain.low, domain.high), domain.high, index_into);
    }
}

/// The count that bounds `var`, as in `1 <= l <= n` or `p[i] <= i`.
fn indexed_count(compiler: &Compiler, var: VarId) -> Option<VarId> {
    let layout = &compiler.resolver.layout;
    let variable = &layout.vars[var];
    if layout.is_count(var) || !variable.hints.symbols.is_empty() {
        return None;
    }
    let is_size = |&count: &VarId| {
        layout.is_count(count)
            || compiler.rules.iter().any(|rule| rule.constraint.is_sized_by(count))
    };
    let own_count = layout.axes[variable.axis]
        .count
        .var_offset()
        .map(|(count, _)| count)
        .filter(|_| variable.axis != ROOT);
    let by_position = |(one, relation, other): (&Expr, Relation, &Expr)| {
        one.var() == Some(var)
            && matches!(relation, Relation::Less | Relation::AtMost)
            && matches!(other.offset().0, Expr::Free(_))
    };
    let is_bounded_by_position = readings(&compiler.rules).any(by_position);
    let bounding = limits(layout, &compiler.rules, var, variable.axis, true)
        .into_iter()
        .filter_map(|limit| Some(limit.offset().0.var_offset()?.0));
    bounding.into_iter().find(is_size).or(own_count.filter(|_| is_bounded_by_position))
}
