//! Graphs on the vertices from 0.

use rustc_hash::FxHashSet;

use super::shortest_paths::TRAPS;
use super::trees::tree;
use crate::engine::Dice;

type Edge = (usize, usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphKind {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    /// A path leads from every vertex to every other.
    pub strong: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// Shapes are built with parents before children; the labels may hide that.
pub fn labels(count: usize, is_rooted: bool, dice: &mut Dice) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..count).collect();
    match dice.below(if is_rooted { 3 } else { 7 }) {
        0 | 1 => {}
        2 if count > 0 => dice.shuffle(&mut labels[1..]),
        3 => labels.reverse(),
        _ => dice.shuffle(&mut labels),
    }
    labels
}

/// What is wanted of a graph.
pub struct GraphOrder {
    pub kind: GraphKind,
    pub vertices: usize,
    pub edges: usize,
    /// A rule fixes every edge's direction.
    pub is_ordered: bool,
    pub may_loop: bool,
    /// A path must lead from vertex 0 to every other.
    pub is_outward: bool,
    /// By how much a weight may exceed the least; 0 if there are no weights.
    pub heaviest: i128,
    pub turn: Option<u64>,
}

pub struct Graph {
    pub name: String,
    /// With each one's weight beyond the least, if the shape depends on those.
    pub edges: Vec<(Edge, Option<i128>)>,
    /// Vertex 0 must stay the first.
    pub is_rooted: bool,
}

/// A cycle, and then paths that leave it and come back: every strongly connected graph is built so.
fn ears(vertices: usize, most_edges: usize, dice: &mut Dice) -> Vec<Edge> {
    let inner = vertices.saturating_sub(1);
    let ears = dice.any_magnitude(1, most_edges.saturating_sub(inner).clamp(1, inner.max(1)));
    let mut starts: Vec<usize> = (2..vertices).collect();
    dice.shuffle(&mut starts);
    starts.truncate(ears - 1);
    starts.extend([1, vertices]);
    starts.sort_unstable();
    let mut edges = Vec::new();
    for ear in starts.windows(2).filter(|ear| ear[0] > 0 && ear[0] < ear[1]) {
        let (first, last) = (ear[0], ear[1] - 1);
        edges.push((dice.below(first), first));
        edges.extend((first..last).map(|vertex| (vertex, vertex + 1)));
        edges.push((last, dice.below(first)));
    }
    edges
}

impl GraphOrder {
    fn has_both_ways(&self) -> bool {
        self.kind.directed && !self.kind.acyclic && !self.is_ordered
    }

    /// How many edges a simple graph has room for.
    fn pairs(&self) -> usize {
        self.vertices * self.vertices.saturating_sub(1) / if self.has_both_ways() { 1 } else { 2 }
    }
}

/// Until there are as many as ordered. `shape` says how an edge's second end follows from its first.
fn add_further_edges(
    order: &GraphOrder,
    edges: &mut Vec<Edge>,
    shape: usize,
    loops: bool,
    dice: &mut Dice,
) {
    let &GraphOrder { kind, vertices, edges: count, .. } = order;
    let (both_ways, pairs) = (order.has_both_ways(), order.pairs());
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
    let span = dice.any_magnitude(2, vertices.max(2));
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
        if is_new {
            edges.push(edge);
        }
    }
}

/// `None` if there is no such graph.
pub fn graph(order: &GraphOrder, dice: &mut Dice) -> Option<Graph> {
    let &GraphOrder { kind, vertices, edges: count, may_loop, is_outward, heaviest, turn, .. } =
        order;
    let (listing, shape) = (dice.below(4), dice.below(8));
    let (both_ways, pairs) = (order.has_both_ways(), order.pairs());
    let loops = !kind.simple && !kind.acyclic && may_loop && (vertices == 1 || dice.one_in(2));
    if count > 0 && (vertices == 0 || pairs == 0 && !loops) || kind.simple && count > pairs {
        return None;
    }
    let has_room = !kind.tree && !kind.strong && vertices > 2 && count >= vertices - 1;
    let is_trap = has_room && turn.map_or_else(|| dice.one_in(6), |turn| turn % 2 == 0);
    let (mut weights, turn) =
        (Vec::new(), turn.map(|turn| if kind.tree { turn } else { turn / 2 }));
    let (name, mut edges) = if is_trap {
        let (name, make) = super::in_turn(&TRAPS, turn, dice);
        let weighted = make(vertices, count, heaviest, dice);
        weights = weighted.iter().map(|edge| edge.2.min(heaviest)).collect();
        (name, weighted.iter().map(|&(from, to, _)| (from, to)).collect())
    } else if kind.strong {
        ("ears", ears(vertices, count, dice))
    } else if kind.connected || is_outward || turn.is_some() || dice.one_in(3) {
        tree(vertices, turn, dice)
    } else {
        ("random edges", Vec::new())
    };
    edges.truncate(count);
    let more = if edges.len() < count && !edges.is_empty() { " and further edges" } else { "" };
    match dice.below(4) {
        _ if is_trap || !both_ways || kind.strong => {}
        0 if !is_outward => {
            edges.iter_mut().filter(|_| dice.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0))
        }
        // Back to the root, which makes a path one long cycle.
        1 if (2..count).contains(&edges.len()) => edges.push((edges.len(), 0)),
        _ => {}
    }
    add_further_edges(order, &mut edges, shape, loops, dice);
    // Further edges are too heavy to spoil a trap.
    let weight = |at: usize| is_trap.then(|| weights.get(at).copied().unwrap_or(heaviest));
    let mut edges: Vec<_> =
        edges.into_iter().enumerate().map(|(at, edge)| (edge, weight(at))).collect();
    let listing = match listing {
        0 => "",
        1 if turn.is_some() => "",
        2 => {
            edges.reverse();
            ", listed backwards"
        }
        _ => {
            dice.shuffle(&mut edges);
            ", listed in random order"
        }
    };
    Some(Graph {
        name: format!("{name}{more}{listing}"),
        edges,
        is_rooted: is_trap || turn.is_some_and(|_| dice.percent(70)),
    })
}
