//! Trees and graphs on the vertices from 0.

use rustc_hash::FxHashSet;

use crate::engine::Dice;

type Edge = (usize, usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphKind {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// Shapes are built with parents before children; the labels may hide that.
pub fn labels(count: usize, dice: &mut Dice) -> Vec<usize> {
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
pub fn graph(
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
