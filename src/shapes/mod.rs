//! Numbers, sequences, trees and graphs, in the shapes that break contest programs.

mod collisions;
mod graphs;
mod numbers;
mod polygons;
mod sequences;
mod shortest_paths;
mod trees;

pub use graphs::{GraphKind, GraphOrder, graph, labels};
pub use numbers::{Notable, prime_near};
pub use polygons::polygon;
pub use sequences::{SEQUENCES, THUE_MORSE, permutation, workload};
pub use trees::tree;

use crate::engine::Dice;

/// Values from the first to the second, both included.
pub type Range = (i128, i128);

/// The shape whose `turn` it is, or any.
pub fn in_turn<T: Copy>(shapes: &[T], turn: Option<u64>, dice: &mut Dice) -> T {
    turn.map_or_else(|| dice.pick(shapes), |turn| shapes[(turn % shapes.len() as u64) as usize])
}
