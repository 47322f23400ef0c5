//! The contest solution: a breadth-first search over (cell, free jump spent), in which each row and
//! column is opened for the free jump only once. `O(NM)`.

use std::collections::VecDeque;

use super::Pond;
use crate::grid::{Cell, SIDES};

#[derive(Clone, Copy)]
pub struct State {
    pub cell: Cell,
    pub spent: bool,
    pub jumps: u32,
}

/// The steps of the search. Each has the right behaviour unless it is replaced.
pub trait Steps {
    /// Which of a cell's two visited marks a state uses.
    fn layer(&self, state: State) -> usize {
        usize::from(state.spent)
    }

    fn length(&self, pond: &Pond, cell: Cell) -> usize {
        usize::from(pond.lengths[cell])
    }

    fn landing(&self, pond: &Pond, cell: Cell, down: isize, right: isize) -> Option<Cell> {
        pond.lengths.shifted(cell, (down, right))
    }

    fn may_jump_freely(&self, state: State) -> bool {
        !state.spent
    }

    /// Where it is noted that this cell's row, and its column, have been opened.
    fn line_marks(&self, pond: &Pond, (row, column): Cell) -> (usize, usize) {
        (row, pond.lengths.rows + column)
    }

    fn row_length(&self, pond: &Pond) -> usize {
        pond.lengths.columns
    }

    /// The answer, if the search may end at this state.
    fn finish(&self, pond: &Pond, state: State) -> Option<u32> {
        (state.cell == pond.home()).then_some(state.jumps)
    }

    fn on_queued(&mut self, _from: State, _to: State) {}
}

struct Correct;

impl Steps for Correct {}

pub fn fewest_jumps(pond: &Pond) -> Option<u32> {
    search(pond, &mut Correct)
}

pub fn search(pond: &Pond, steps: &mut impl Steps) -> Option<u32> {
    let mut visited = pond.lengths.like([false; 2]);
    let mut opened = vec![false; pond.lengths.rows + pond.lengths.columns];
    let mut queue = VecDeque::from([State { cell: pond.frog(), spent: false, jumps: 0 }]);
    let mut moves = Vec::new();
    visited[pond.frog()][0] = true;
    while let Some(state) = queue.pop_front() {
        if let Some(jumps) = steps.finish(pond, state) {
            return Some(jumps);
        }
        normal_jumps(pond, steps, state, &mut moves);
        if steps.may_jump_freely(state) {
            free_jumps(pond, steps, state.cell, &mut opened, &mut moves);
        }
        for (cell, spent) in moves.drain(..) {
            let next = State { cell, spent, jumps: state.jumps + 1 };
            if !std::mem::replace(&mut visited[cell][steps.layer(next)], true) {
                queue.push_back(next);
                steps.on_queued(state, next);
            }
        }
    }
    None
}

fn normal_jumps(pond: &Pond, steps: &impl Steps, state: State, moves: &mut Vec<(Cell, bool)>) {
    let length = steps.length(pond, state.cell) as isize;
    for (down, right) in SIDES {
        moves.extend(
            steps
                .landing(pond, state.cell, down * length, right * length)
                .map(|cell| (cell, state.spent)),
        );
    }
}

/// The first state to reach a line is the earliest, so later ones gain nothing from it.
fn free_jumps(
    pond: &Pond,
    steps: &impl Steps,
    from: Cell,
    opened: &mut [bool],
    moves: &mut Vec<(Cell, bool)>,
) {
    let (row_mark, column_mark) = steps.line_marks(pond, from);
    if !std::mem::replace(&mut opened[row_mark], true) {
        moves.extend((0..steps.row_length(pond)).map(|column| ((from.0, column), true)));
    }
    if !std::mem::replace(&mut opened[column_mark], true) {
        moves.extend((0..pond.lengths.rows).map(|row| ((row, from.1), true)));
    }
}
