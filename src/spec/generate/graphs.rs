//! Trees, graphs and permutations, each in one of several shapes, as proposals for their columns.

use rustc_hash::FxHashSet;

use super::rows::Column;
use super::{Sampled, Sampler};
use crate::document::expr::Expr;
use crate::document::layout::VarId;
use crate::document::{Int, Place};
use crate::engine::dice::Dice;
use crate::spec::rule::{Comparison, Rule, Test};
use crate::spec::syntax::{GraphKind, Relation};

type Edge = (usize, usize);

impl<'a> Sampler<'a> {
    pub(super) fn propose_graphs(&mut self, columns: &mut [Column], case: Place) -> Sampled<'a> {
        let position =
            |columns: &[Column], var: VarId| columns.iter().position(|column| column.var == var);
        for rule in &self.spec.rules {
            let (&Test::Permutation { var } | &Test::Graph { ends: [var, _], .. }) = &rule.test
            else {
                continue;
            };
            let Some(first) = position(columns, var).filter(|&at| columns[at].proposed.is_empty())
            else {
                continue;
            };
            for owner in self.document.places(case, rule.axis) {
                let rows = self.document.under(owner, self.layout.vars[var].axis).len();
                let Test::Graph { kind, ends, vertices } = &rule.test else {
                    columns[first].proposed.extend(
                        permutation(rows, self.dice).into_iter().map(|value| value as Int + 1),
                    );
                    continue;
                };
                let [Ok(lowest), Ok(highest)] =
                    vertices.each_ref().map(|limit| self.evaluator().value(limit, &owner.into()))
                else {
                    return Err(Some(rule));
                };
                let count = highest.saturating_sub(lowest).saturating_add(1);
                // Edges can touch only so many vertices, however many there are.
                let used = count.clamp(0, 2 * rows as Int + 2) as usize;
                let labels = labels(used, self.dice);
                let stride = if self.dice.one_in(2) { count / used.max(1) as Int } else { 1 };
                let (order, may_loop) =
                    (self.required_order(*ends), self.strategy.vars[ends[1]].locals.is_empty());
                let second = position(columns, ends[1]).ok_or(Some(rule))?;
                let flips = !kind.directed && self.dice.percent(70);
                for (from, to) in graph(*kind, used, rows, order.is_some(), may_loop, self.dice)
                    .ok_or(Some(rule))?
                {
                    let (from, to) = (labels[from], labels[to]);
                    let swaps = order.map_or_else(
                        || flips && self.dice.one_in(2),
                        |ascending| (from < to) != ascending,
                    );
                    for (column, vertex) in [
                        (first, if swaps { to } else { from }),
                        (second, if swaps { from } else { to }),
                    ] {
                        columns[column].proposed.push(lowest + vertex as Int * stride);
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a rule such as `u < v` orders the ends, and if so whether the first is lower.
    fn required_order(&self, [from, to]: [VarId; 2]) -> Option<bool> {
        let mut readings =
            self.spec.rules.iter().filter_map(Rule::comparison).flat_map(Comparison::readings);
        readings.find_map(|(one, relation, other)| {
            let is_an_order = !matches!(relation, Relation::Equal | Relation::Unequal);
            (is_an_order && (one, other) == (&Expr::Var(from), &Expr::Var(to)))
                .then_some(matches!(relation, Relation::Less | Relation::AtMost))
        })
    }
}

/// Shapes are built with parents before children; the labels may hide that.
fn labels(count: usize, dice: &mut Dice) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..count).collect();
    match dice.below(6) {
        0 => {}
        1 => labels.reverse(),
        // The first vertex stays the root.
        2 if count > 0 => dice.shuffle(&mut labels[1..]),
        _ => dice.shuffle(&mut labels),
    }
    labels
}

fn permutation(length: usize, dice: &mut Dice) -> Vec<usize> {
    let mut values: Vec<usize> = (0..length).collect();
    match dice.below(10) {
        _ if length < 2 => {}
        0 => {}
        1 => values.reverse(),
        2 => values.rotate_left(dice.below(length)),
        3 => (0..dice.any_magnitude(1, length / 2))
            .for_each(|_| values.swap(dice.below(length), dice.below(length))),
        // One long cycle.
        4 => (1..length).rev().for_each(|at| values.swap(at, dice.below(at))),
        5 => values.chunks_mut(dice.any_magnitude(2, length)).for_each(<[usize]>::reverse),
        _ => dice.shuffle(&mut values),
    }
    values
}

/// Each edge leads from a vertex to a later one.
fn tree(vertices: usize, dice: &mut Dice) -> Vec<Edge> {
    let (shape, knee, arity) =
        (dice.below(10), dice.between(1, vertices.max(2) - 1), dice.between(2, 4));
    let parent = |vertex: usize, dice: &mut Dice| match shape {
        0 => vertex - 1,
        1 => 0,
        2 => (vertex - 1) / arity,
        // A caterpillar, a broom, and a spider.
        3 if vertex > knee => dice.below(knee + 1),
        4 if vertex > knee => knee,
        3 | 4 => vertex - 1,
        5 => vertex.saturating_sub(arity + 1),
        6 => vertex - 1 - dice.below(vertex.min(arity)),
        _ => dice.below(vertex),
    };
    (1..vertices).map(|vertex| (parent(vertex, dice), vertex)).collect()
}

/// `None` if there is no such graph. `is_ordered` says that a rule fixes every edge's direction.
fn graph(
    kind: GraphKind,
    vertices: usize,
    count: usize,
    is_ordered: bool,
    may_loop: bool,
    dice: &mut Dice,
) -> Option<Vec<Edge>> {
    let both_ways = kind.directed && !kind.acyclic && !is_ordered;
    let loops = !kind.simple && !kind.acyclic && may_loop && (vertices == 1 || dice.one_in(2));
    let pairs = vertices * vertices.saturating_sub(1) / if both_ways { 1 } else { 2 };
    if count > 0 && (vertices == 0 || pairs == 0 && !loops) || kind.simple && count > pairs {
        return None;
    }
    let mut edges =
        if kind.connected || dice.one_in(3) { tree(vertices, dice) } else { Vec::new() };
    edges.truncate(count);
    if both_ways && dice.one_in(2) {
        edges
            .iter_mut()
            .for_each(|edge| *edge = if dice.one_in(2) { *edge } else { (edge.1, edge.0) });
    }
    let mut taken: FxHashSet<Edge> = edges.iter().copied().filter(|_| kind.simple).collect();
    if kind.simple && count > pairs / 2 {
        let all = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
        let mut unused: Vec<Edge> = all
            .filter(|&(from, to)| {
                (from < to || both_ways && from > to) && !taken.contains(&(from, to))
            })
            .collect();
        dice.shuffle(&mut unused);
        edges.extend(&unused[..count - edges.len()]);
    }
    let (shape, span) = (dice.below(8), dice.any_magnitude(2, vertices.max(2)));
    let mut misses = 0;
    while edges.len() < count {
        let from = dice.below(vertices);
        // A shape that has run out of edges gives way to uniform ones.
        let to = match shape {
            _ if misses > 8 => dice.below(vertices),
            0 => (from + dice.between(1, span)) % vertices,
            1 => dice.below(span.min(3)),
            2 => from / span * span + dice.below(span),
            3 => (dice.below(vertices) & !1) | (!from & 1),
            _ => dice.below(vertices),
        };
        let to = to.min(vertices - 1);
        let edge = if both_ways { (from, to) } else { (from.min(to), from.max(to)) };
        let is_new = (from != to || loops) && (!kind.simple || taken.insert(edge));
        misses = if is_new { 0 } else { misses + 1 };
        edges.extend(is_new.then_some(edge));
    }
    match dice.below(5) {
        0 => {}
        1 => edges.reverse(),
        _ => dice.shuffle(&mut edges),
    }
    Some(edges)
}
