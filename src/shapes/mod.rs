//! Permutations, trees and graphs, in the shapes that break programs.

mod graphs;

pub use graphs::{GraphKind, graph, labels};

use crate::engine::Dice;

pub fn permutation(length: usize, dice: &mut Dice) -> Vec<usize> {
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
