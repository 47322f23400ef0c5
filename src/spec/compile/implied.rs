//! What follows from a spec's rules: limits that keep the generator out of dead ends, and hints
//! for the shrinker. A simple graph on n vertices, say, has at most n(n−1)/2 edges.

use super::Compiler;
use crate::document::Int;
use crate::document::expr::{Expr, Op};
use crate::document::layout::{AxisId, Ending, Field, Item, Kind, ROOT, VarId};
use crate::spec::error::Span;
use crate::spec::interval::Interval;
use crate::spec::rule::{Comparison, Rule, Test};
use crate::spec::syntax::{GraphKind, Relation};

/// Of the many ways to combine the limits of a tuple's parts, this many are used.
const MOST_CAPACITIES: usize = 8;

pub fn add(compiler: &mut Compiler) {
    let mut found = Found { compiler, comparisons: Vec::new(), quotas: Vec::new() };
    found.of_layout();
    found.of_structures();
    found.adopt();
    found.of_quotas();
    found.adopt();
}

struct Found<'a> {
    compiler: &'a mut Compiler,
    comparisons: Vec<(Comparison, Span)>,
    quotas: Vec<Rule>,
}

impl Found<'_> {
    fn adopt(&mut self) {
        let Compiler { resolver, rules } = self.compiler;
        for (comparison, span) in self.comparisons.drain(..) {
            if let Some(axis) = resolver.axis_of(&comparison.sides) {
                rules.push(Rule {
                    implied: true,
                    ..resolver.rule(Test::Compare(comparison), axis, &span)
                });
            }
        }
        rules.append(&mut self.quotas);
    }

    fn of_layout(&mut self) {
        let resolver = &self.compiler.resolver;
        for axis in resolver.layout.axes.iter().filter(|axis| axis.branches.is_none()) {
            let span =
                axis.count.all_vars().first().map_or(0..1, |&var| resolver.spans[var].clone());
            self.comparisons.push((
                Comparison::new(axis.count.clone(), Relation::AtLeast, Expr::Const(0)),
                span,
            ));
        }
        let mut pending: Vec<&Item> = resolver.layout.body.iter().collect();
        while let Some(item) = pending.pop() {
            let Item::Repeat { body, ending, .. } = item else { continue };
            pending.extend(body);
            let (Ending::Sentinel(line), Some(Item::Line(fields))) = (ending, body.first()) else {
                continue;
            };
            let pair = |(field, word): (&Field, &str)| match *field {
                Field::Scalar(var) if resolver.layout.vars[var].kind == Kind::Integer => {
                    Some([Expr::Var(var), Expr::Const(word.parse().ok()?)])
                }
                _ => None,
            };
            let pairs: Option<Vec<_>> = fields.iter().zip(line.split(' ')).map(pair).collect();
            if let Some(pairs) = pairs.filter(|_| fields.len() == line.split(' ').count()) {
                let span = resolver.spans[pairs[0][0].var().unwrap_or(0)].clone();
                self.comparisons.push((
                    Comparison::new(Expr::Order(pairs), Relation::Unequal, Expr::Const(0)),
                    span,
                ));
            }
        }
    }

    /// The number of values of `var` under one instance of `within`, if one expression gives it.
    fn even_size(compiler: &Compiler, var: VarId, within: AxisId) -> Option<Expr> {
        let (resolver, variable) = (&compiler.resolver, &compiler.resolver.layout.vars[var]);
        let size = resolver.size(within, variable.axis);
        (variable.branches.is_none()
            && resolver.layout.is_under(within, resolver.axis_of([&size])?))
        .then_some(size)
    }

    fn of_structures(&mut self) {
        for at in 0..self.compiler.rules.len() {
            let Rule { ref test, axis, scope, ref span, .. } = self.compiler.rules[at];
            let span = span.clone();
            let facts = match *test {
                Test::Once { var, ref symbols } => {
                    let size = Self::even_size(self.compiler, var, axis);
                    size.map(|size| (size, Relation::AtLeast, Expr::Const(symbols.len() as Int)))
                        .into_iter()
                        .collect()
                }
                Test::Graph { kind, ends, ref vertices } => {
                    graph_facts(kind, ends, vertices, Self::even_size(self.compiler, ends[0], axis))
                }
                Test::Permutation { var } => {
                    let over = self.compiler.resolver.layout.vars[var].axis;
                    let size = Self::even_size(self.compiler, var, axis);
                    let size = size.unwrap_or_else(|| {
                        Expr::Fold(self.compiler.resolver.fold(Op::Add, Expr::Const(1), over, axis))
                    });
                    let test = Test::Quota { keys: vec![Expr::Var(var)], over, most: 1 };
                    self.quotas.push(Rule { test, axis, scope, span: span.clone(), implied: true });
                    vec![
                        (Expr::Var(var), Relation::AtLeast, Expr::Const(1)),
                        (Expr::Var(var), Relation::AtMost, size),
                    ]
                }
                _ => Vec::new(),
            };
            self.comparisons.extend(facts.into_iter().map(|(left, relation, right)| {
                (Comparison::new(left, relation, right), span.clone())
            }));
        }
    }

    /// There cannot be more distinct keys than there are values for them.
    fn of_quotas(&mut self) {
        let compiler = &*self.compiler;
        for rule in &compiler.rules {
            let Test::Quota { keys, most, .. } = &rule.test else { continue };
            let vars: Option<Vec<VarId>> =
                keys.iter().map(|key| key.var_offset().map(|(var, _)| var)).collect();
            let Some(vars) = vars else { continue };
            let deepest = vars
                .iter()
                .copied()
                .max_by_key(|&var| compiler.resolver.layout.vars[var].axis)
                .unwrap_or(0);
            let Some(size) = Self::even_size(compiler, deepest, rule.axis) else { continue };
            let mut capacities = vec![Expr::Const(*most)];
            for var in vars {
                let widths = widths(compiler, var, rule.axis);
                let products = capacities.iter().flat_map(|so_far| {
                    widths
                        .iter()
                        .map(|width| Expr::binary(Op::Multiply, so_far.clone(), width.clone()))
                });
                capacities = products.take(MOST_CAPACITIES).collect();
            }
            self.comparisons.extend(capacities.into_iter().map(|capacity| {
                (Comparison::new(size.clone(), Relation::AtMost, capacity), rule.span.clone())
            }));
        }
    }
}

fn graph_facts(
    kind: GraphKind,
    ends: [VarId; 2],
    [first, last]: &[Expr; 2],
    edges: Option<Expr>,
) -> Vec<(Expr, Relation, Expr)> {
    let in_range = |end: VarId| {
        [
            (Expr::Var(end), Relation::AtLeast, first.clone()),
            (Expr::Var(end), Relation::AtMost, last.clone()),
        ]
    };
    let mut facts = ends.map(in_range).concat();
    let Some(edges) = edges else { return facts };
    let others = Expr::binary(Op::Subtract, last.clone(), first.clone());
    if kind.connected {
        facts.push((
            edges.clone(),
            if kind.tree { Relation::Equal } else { Relation::AtLeast },
            others.clone(),
        ));
    }
    if kind.simple && !kind.tree {
        let ordered_pairs = Expr::binary(Op::Multiply, others.clone().plus(1), others);
        let per_pair = Expr::Const(if kind.directed && !kind.acyclic { 1 } else { 2 });
        facts.push((edges, Relation::AtMost, Expr::binary(Op::Divide, ordered_pairs, per_pair)));
    }
    facts
}

/// The inclusive limits on one side of `var` that are single numbers under `within`.
fn limits(compiler: &Compiler, var: VarId, within: AxisId, upper: bool) -> Vec<Expr> {
    let resolver = &compiler.resolver;
    let limit = |(one, relation, other): (&Expr, Relation, &Expr)| {
        let strictness = match (relation, upper) {
            (Relation::Less, true) => -1,
            (Relation::Greater, false) => 1,
            (Relation::AtMost, true) | (Relation::AtLeast, false) => 0,
            _ => return None,
        };
        let is_single =
            other.nodes().iter().all(|node| !matches!(node, Expr::Free(_) | Expr::At(..)));
        (*one == Expr::Var(var)
            && is_single
            && resolver.layout.is_under(within, resolver.axis_of([other])?))
        .then(|| other.clone().plus(strictness))
    };
    compiler
        .rules
        .iter()
        .filter_map(Rule::comparison)
        .flat_map(Comparison::readings)
        .filter_map(limit)
        .collect()
}

/// Upper limits on how many different values `var` can take. Those that vary come first.
fn widths(compiler: &Compiler, var: VarId, within: AxisId) -> Vec<Expr> {
    let symbols = compiler.resolver.layout.vars[var].hints.symbols.len();
    let lows = limits(compiler, var, within, false);
    let width = |high: &Expr, low: &Expr| {
        Expr::binary(
            Op::Max,
            Expr::binary(Op::Subtract, high.clone(), low.clone()).plus(1),
            Expr::Const(0),
        )
    };
    let mut widths: Vec<Expr> = limits(compiler, var, within, true)
        .iter()
        .flat_map(|high| lows.iter().map(|low| width(high, low)))
        .collect();
    widths.extend((symbols > 0).then_some(Expr::Const(symbols as Int)));
    widths.sort_by_key(|width| if let Expr::Const(number) = width { *number } else { -1 });
    widths.dedup();
    widths.truncate(2);
    widths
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
    let is_vertex_count = |count: VarId| {
        compiler.rules.iter().any(|rule| matches!(&rule.test, Test::Graph { vertices, .. } if vertices[1].mentions(count)))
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
    let is_bounded_by_position = compiler
        .rules
        .iter()
        .filter_map(Rule::comparison)
        .flat_map(Comparison::readings)
        .any(by_position);
    let bounding = limits(compiler, var, variable.axis, true)
        .into_iter()
        .filter_map(|limit| Some(limit.offset().0.var_offset()?.0));
    bounding
        .into_iter()
        .find(|&count| layout.is_count(count) || is_vertex_count(count))
        .or(own_count.filter(|_| is_bounded_by_position))
}
