//! Known-wrong solvers: the textbook one with a step swapped.

use super::textbook::{State, Steps, fewest_jumps, search};
use super::{Pond, answer};
use crate::builtin::Mistake;
use crate::engine::Output;
use crate::grid::Cell;

pub const ALL: &[Mistake<Pond>] = &[
    ("shared-visited", "one visited array serves both layers", |pond| with(pond, SharedVisited)),
    ("shared-lines", "one array marks both rows and columns as opened", |pond| {
        with(pond, SharedLines)
    }),
    ("n-for-m", "the free jump along a row stops after N cells", |pond| with(pond, RowsForColumns)),
    ("free-jump-first", "the free jump can only be the first move", |pond| {
        with(pond, FreeJumpFirst)
    }),
    (
        "early-exit",
        "it stops when a normal jump reaches home, though a shorter route is queued",
        |pond| with(pond, EarlyExit),
    ),
    ("index-before-bounds", "a jump's target is read before it is checked", |pond| {
        with(pond, IndexBeforeBounds)
    }),
    ("no-backward-jumps", "normal jumps only go down and right", |pond| with(pond, ForwardOnly)),
    ("already-home", "starting at home counts as one jump", |pond| {
        answer(fewest_jumps(pond).map(|jumps| jumps.max(1)))
    }),
    ("byte-lengths", "the cells are kept in 8 bits", |pond| with(pond, ByteLengths)),
    ("byte-jumps", "the number of jumps is kept in 8 bits", |pond| {
        answer(fewest_jumps(pond).map(|jumps| jumps % 256))
    }),
    ("small-infinity", "\"unreachable\" is 2,001 jumps, more than N + M", |pond| {
        answer(fewest_jumps(pond).filter(|&jumps| jumps < 2_001))
    }),
    ("short-queue", "the queue has room for one layer of the largest pond, not two", |pond| {
        with(pond, ShortQueue { room: 1_000_000 })
    }),
];

fn with(pond: &Pond, mut steps: impl Steps) -> Output {
    answer(search(pond, &mut steps))
}

struct SharedVisited;

impl Steps for SharedVisited {
    fn layer(&self, _: State) -> usize {
        0
    }
}

struct SharedLines;

impl Steps for SharedLines {
    fn line_marks(&self, _: &Pond, cell: Cell) -> (usize, usize) {
        cell
    }
}

struct RowsForColumns;

impl Steps for RowsForColumns {
    fn row_length(&self, pond: &Pond) -> usize {
        pond.lengths.rows.min(pond.lengths.columns)
    }
}

struct FreeJumpFirst;

impl Steps for FreeJumpFirst {
    fn may_jump_freely(&self, state: State) -> bool {
        state.jumps == 0
    }
}

struct EarlyExit;

impl Steps for EarlyExit {
    fn finish(&self, pond: &Pond, state: State) -> Option<u32> {
        let (cell, home) = (state.cell, pond.home());
        let distance = cell.0.abs_diff(home.0) + cell.1.abs_diff(home.1);
        let in_line = cell.0 == home.0 || cell.1 == home.1;
        let one_jump_away = in_line && distance == self.length(pond, cell);
        (cell == home || one_jump_away).then_some(state.jumps + u32::from(one_jump_away))
    }
}

struct IndexBeforeBounds;

impl Steps for IndexBeforeBounds {
    fn landing(&self, pond: &Pond, cell: Cell, down: isize, right: isize) -> Option<Cell> {
        let target = (cell.0.wrapping_add_signed(down), cell.1.wrapping_add_signed(right));
        let row = pond
            .lengths
            .cells
            .chunks(pond.lengths.columns)
            .nth(target.0)
            .expect("row out of range");
        (row[target.1] > 0 && pond.lengths.contains(target)).then_some(target)
    }
}

struct ForwardOnly;

impl Steps for ForwardOnly {
    fn landing(&self, pond: &Pond, cell: Cell, down: isize, right: isize) -> Option<Cell> {
        pond.lengths.shifted(cell, (down.abs(), right.abs()))
    }
}

struct ByteLengths;

impl Steps for ByteLengths {
    fn length(&self, pond: &Pond, cell: Cell) -> usize {
        usize::from(pond.lengths[cell] as u8)
    }
}

struct ShortQueue {
    room: usize,
}

impl Steps for ShortQueue {
    fn on_queued(&mut self, _: State, _: State) {
        self.room = self.room.checked_sub(1).expect("the queue is full");
    }
}
