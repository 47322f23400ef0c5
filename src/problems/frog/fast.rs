//! The two layers advance a jump at a time, on one byte a cell. A cell reached with the free jump
//! in hand is never entered again without it. `O(NM)`.

use std::cell::RefCell;
use std::mem::{replace, swap};

use super::Pond;
use crate::grid::frontier::Frontier;

/// How well a cell has been reached; more is better.
const SPENT: u8 = 1;
const UNSPENT: u8 = 2;
/// A frontier entry is `row << COLUMN_BITS | column`, which spares a division.
const COLUMN_BITS: usize = 16;

thread_local! {
    static BUFFERS: RefCell<(Vec<u8>, Vec<bool>, [Frontier; 3])> = RefCell::default();
}

fn pack(row: usize, column: usize) -> usize {
    row << COLUMN_BITS | column
}

fn unpack(entry: u32) -> (usize, usize) {
    (entry as usize >> COLUMN_BITS, entry as usize & ((1 << COLUMN_BITS) - 1))
}

pub fn fewest_jumps(pond: &Pond) -> Option<u32> {
    let (rows, columns, frog, home) =
        (pond.lengths.rows, pond.lengths.columns, pond.frog(), pond.home());
    if frog == home {
        return Some(0);
    }
    BUFFERS.with_borrow_mut(|(reached, opened, [unspent, spent, next])| {
        reached.clear();
        reached.resize(rows * columns, 0);
        opened.clear();
        opened.resize(rows + columns, false);
        reached[frog.0 * columns + frog.1] = UNSPENT;
        unspent.start_at(pack(frog.0, frog.1));
        spent.clear();
        let (mut unspent, mut spent, mut next) = (unspent, spent, next);
        let mut jumps = 0;
        while !(unspent.is_empty() && spent.is_empty()) {
            jumps += 1;
            jump(pond, spent, next, reached, SPENT);
            swap(&mut spent, &mut next);
            for (row, column) in unspent.cells().iter().copied().map(unpack) {
                if row == home.0 || column == home.1 {
                    return Some(jumps);
                }
                if !replace(&mut opened[row], true) {
                    spent.reserve(columns);
                    (0..columns).for_each(|to| {
                        land(reached, row * columns + to, SPENT, spent, pack(row, to))
                    });
                }
                if !replace(&mut opened[rows + column], true) {
                    spent.reserve(rows);
                    (0..rows).for_each(|to| {
                        land(reached, to * columns + column, SPENT, spent, pack(to, column))
                    });
                }
            }
            if reached[home.0 * columns + home.1] != 0 {
                return Some(jumps);
            }
            jump(pond, unspent, next, reached, UNSPENT);
            swap(&mut unspent, &mut next);
        }
        None
    })
}

#[inline]
fn land(reached: &mut [u8], index: usize, level: u8, onto: &mut Frontier, entry: usize) {
    onto.push_if(reached[index] < level, entry);
    reached[index] = reached[index].max(level);
}

/// A jump off the grid becomes a jump in place, so that random lengths cost no mispredicted branch.
#[inline]
fn jump(pond: &Pond, from: &Frontier, onto: &mut Frontier, reached: &mut [u8], level: u8) {
    let (rows, columns) = (pond.lengths.rows, pond.lengths.columns);
    onto.clear();
    for entries in from.cells().chunks(1024) {
        onto.reserve(4 * entries.len());
        for (row, column) in entries.iter().copied().map(unpack) {
            let length = usize::from(pond.lengths.cells[row * columns + column]);
            for to in [column + length, column.wrapping_sub(length)] {
                let to = std::hint::select_unpredictable(to < columns, to, column);
                land(reached, row * columns + to, level, onto, pack(row, to));
            }
            for to in [row + length, row.wrapping_sub(length)] {
                let to = std::hint::select_unpredictable(to < rows, to, row);
                land(reached, to * columns + column, level, onto, pack(to, column));
            }
        }
    }
}
