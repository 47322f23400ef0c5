//! The two layers advance a jump at a time. A cell's length and how well it has been reached share
//! one word, so landing on a cell also fetches its next jump. A cell reached with the free jump in
//! hand is never entered again without it. `O(NM)`.

use std::cell::RefCell;
use std::mem::{replace, swap};

use super::Pond;
use crate::builtin::Builtin;
use crate::grid::frontier::Frontier;

/// How well a cell has been reached, above its length; the better includes the other.
const SPENT: u16 = 1 << 14;
const UNSPENT: u16 = 3 << 14;
/// A frontier entry is `index << COLUMN_BITS | column`, which spares a division.
const COLUMN_BITS: usize = 10;

thread_local! {
    static BUFFERS: RefCell<(Vec<u16>, Vec<bool>, [Frontier; 3])> = RefCell::default();
}

fn pack(index: usize, column: usize) -> usize {
    index << COLUMN_BITS | column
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
    BUFFERS.with_borrow_mut(|(cells, opened, [unspent, spent, next])| {
        cells.clone_from(&pond.lengths.cells);
        opened.clear();
        opened.resize(rows + columns, false);
        cells[frog.0 * columns + frog.1] |= UNSPENT;
        unspent.start_at(pack(frog.0 * columns + frog.1, frog.1));
        spent.clear();
        let (mut unspent, mut spent, mut next) = (unspent, spent, next);
        // Multiplying by this divides a row's first index by the number of columns, exactly.
        let (mut jumps, reciprocal) = (0, (1_u64 << 32).div_ceil(columns as u64));
        while !(unspent.is_empty() && spent.is_empty()) {
            jumps += 1;
            jump::<SPENT>(cells, pond, spent, next);
            swap(&mut spent, &mut next);
            for (index, column) in unspent.cells().iter().copied().map(unpack) {
                let row = (((index - column) as u64 * reciprocal) >> 32) as usize;
                if row == home.0 || column == home.1 {
                    return Some(jumps);
                }
                // Short jumps have often covered the whole row already, which is quick to see.
                if !replace(&mut opened[row], true)
                    && cells[index - column..][..columns].iter().fold(SPENT, |all, cell| all & cell)
                        == 0
                {
                    open(cells, (0..columns).map(|to| (index - column + to, to)), spent);
                }
                if !replace(&mut opened[rows + column], true) {
                    let closed = (0..rows).filter(|&to| !opened[to]);
                    open(cells, closed.map(|to| (to * columns + column, column)), spent);
                }
            }
            if cells[home.0 * columns + home.1] >= SPENT {
                return Some(jumps);
            }
            jump::<UNSPENT>(cells, pond, unspent, next);
            swap(&mut unspent, &mut next);
        }
        None
    })
}

fn open(cells: &mut [u16], line: impl Iterator<Item = (usize, usize)>, onto: &mut Frontier) {
    let mut onto = onto.with_room(Pond::FACTS.longest_side);
    for (index, column) in line {
        onto.push_if(cells[index] < SPENT, pack(index, column));
        cells[index] |= SPENT;
    }
}

/// It has no branch for random lengths to mispredict: a jump off the grid becomes a jump in place.
#[inline]
fn jump<const LEVEL: u16>(cells: &mut [u16], pond: &Pond, from: &Frontier, onto: &mut Frontier) {
    use std::hint::select_unpredictable as select;
    let (area, columns) = (cells.len(), pond.lengths.columns);
    // A cell below this is new. Without the free jump, nothing leads on from a dead end either.
    let worth_entering = if LEVEL == UNSPENT { UNSPENT } else { pond.dead_end() };
    onto.clear();
    for entries in from.cells().chunks(1024) {
        let mut onto = onto.with_room(4 * entries.len());
        for &entry in entries {
            let (index, column) = unpack(entry);
            let length = usize::from(cells[index] & !UNSPENT);
            let (here, across, down) = (entry as usize, pack(length, 0) + length, length * columns);
            let landings = [
                select(column + length < columns, here + across, here),
                select(length <= column, here.wrapping_sub(across), here),
                select(index + down < area, here + pack(down, 0), here),
                select(down <= index, here.wrapping_sub(pack(down, 0)), here),
            ];
            for landing in landings {
                let cell = &mut cells[landing >> COLUMN_BITS];
                onto.push_if(*cell < worth_entering, landing);
                *cell |= LEVEL;
            }
        }
    }
}
