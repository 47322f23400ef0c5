//! Trees on the vertices from 0, in which every parent comes before its children.

use crate::engine::Dice;

/// The parent of a vertex, given the number of vertices and a small number that the dice chose.
type Parent = fn(usize, usize, usize, &mut Dice) -> usize;

const RANDOM: (&str, Parent) = ("a random tree", |vertex, _, _, dice| dice.below(vertex));
const TREES: [(&str, Parent); 12] = [
    ("a path", |vertex, _, _, _| vertex - 1),
    ("a star", |_, _, _, _| 0),
    ("a broom", |vertex, all, _, _| (vertex - 1).min(all / 2)),
    (
        "a caterpillar",
        |vertex, all, _, _| if vertex > all / 2 { vertex - all / 2 - 1 } else { vertex - 1 },
    ),
    ("a balanced tree", |vertex, _, arity, _| (vertex - 1) / arity),
    ("a deep random tree", |vertex, _, reach, dice| vertex - 1 - dice.below(vertex.min(reach))),
    ("a spider", |vertex, _, legs, _| vertex.saturating_sub(legs)),
    ("paths of every length from one vertex", |vertex, _, _, _| {
        if vertex.isqrt().pow(2) == vertex { 0 } else { vertex - 1 }
    }),
    ("a binomial tree", |vertex, _, _, _| vertex & (vertex - 1)),
    ("a path with leaves here and there", |vertex, all, _, dice| {
        if vertex > all / 2 { dice.below(all / 2 + 1) } else { vertex - 1 }
    }),
    RANDOM,
    RANDOM,
];

/// Its name, and its edges from parent to child.
pub fn tree(
    vertices: usize,
    turn: Option<u64>,
    dice: &mut Dice,
) -> (&'static str, Vec<(usize, usize)>) {
    let ((name, parent), small) = (super::in_turn(&TREES, turn, dice), dice.between(2, 4));
    (name, (1..vertices).map(|vertex| (parent(vertex, vertices, small, dice), vertex)).collect())
}
