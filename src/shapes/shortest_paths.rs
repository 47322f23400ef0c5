//! Weighted graphs that defeat the shortcuts people take with shortest paths from vertex 0.
//! Each edge leads to a later vertex, and every vertex can be reached.

use crate::engine::Dice;

/// Its ends, and how much it weighs beyond the least weight.
pub type Weighted = (usize, usize, i128);

/// Made from the number of vertices, the most edges, and the most extra weight.
type Trap = (&'static str, fn(usize, usize, i128, &mut Dice) -> Vec<Weighted>);

pub const TRAPS: [Trap; 4] = [
    ("many ever shorter routes into one vertex of high degree", funnel),
    ("a light path with heavy shortcuts from its start", shortcuts),
    ("a long thin grid with light rungs", thin_grid),
    ("a ladder with exponentially many shortest paths", ladder),
];

/// Dijkstra's algorithm scans the hub once for each route, unless it skips stale entries.
fn funnel(vertices: usize, most: usize, _: i128, _: &mut Dice) -> Vec<Weighted> {
    let hub = (vertices / 2).min(most + 2 - vertices).max(1);
    let routes = (1..hub).flat_map(|at| [(0, at, at as i128), (at, hub, 2 * (hub - at) as i128)]);
    let direct = (hub == 1).then_some((0, 1, 0));
    routes.chain(direct).chain((hub + 1..vertices).map(|at| (hub, at, 0))).collect()
}

/// A queue of vertices to relax meets the far ones first, and improves each once a round.
fn shortcuts(vertices: usize, most: usize, heaviest: i128, _: &mut Dice) -> Vec<Weighted> {
    let step = (heaviest / vertices as i128).max(1);
    let heavy = (2..vertices.min(most + 3 - vertices)).rev().map(|at| (0, at, step * at as i128));
    heavy.chain((1..vertices).map(|at| (at - 1, at, 0))).collect()
}

/// The same happens here in any order of the edges.
fn thin_grid(vertices: usize, most: usize, heaviest: i128, dice: &mut Dice) -> Vec<Weighted> {
    let rows = dice.pick(&[4, 10]);
    let rungs = (1..vertices).filter(|at| at % rows != 0).map(|at| (at - 1, at, 0));
    let mut rails: Vec<usize> = (rows..vertices).collect();
    // The first row's rails connect the graph, so they come before any that may be cut.
    rails.sort_by_key(|at| at % rows != 0);
    rungs
        .chain(rails.into_iter().map(|at| (at - rows, at, dice.wide(0, heaviest))))
        .take(most)
        .collect()
}

fn ladder(vertices: usize, most: usize, _: i128, _: &mut Dice) -> Vec<Weighted> {
    let straight = (1..vertices).map(|at| (at.saturating_sub(2), at, 0));
    straight.chain((3..vertices).map(|at| (at + at % 2 * 2 - 3, at, 0))).take(most).collect()
}
