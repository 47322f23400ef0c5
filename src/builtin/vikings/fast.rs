//! Both searches advance a round at a time over one byte a cell, and stop as soon as the game is
//! decided. Each stretch of a row or column is lit once. `O(NM)`.

use std::cell::RefCell;
use std::mem::swap;

use super::Map;
use crate::grid::frontier::Frontier;

const ISLAND: u8 = 1;
const SHIP_WAS_HERE: u8 = 2;
const YOU_WERE_HERE: u8 = 4;
const ROW_LIT: u8 = 8;
const COLUMN_LIT: u8 = 16;
const LIT: u8 = ROW_LIT | COLUMN_LIT;

thread_local! {
    static BUFFERS: RefCell<(Vec<u8>, [Frontier; 3])> = RefCell::default();
}

pub fn can_win(map: &Map) -> bool {
    BUFFERS.with_borrow_mut(|(flags, [ship, you, next])| {
        map.sea.pad_into(flags, ISLAND, |sea| u8::from(!sea) * ISLAND);
        let flags = flags.as_mut_slice();
        let width = map.sea.columns + 2;
        let sides = [1, -1, width as isize, -(width as isize)];
        let [your_start, ship_start, treasure] = map.markers.map(|cell| map.sea.padded_index(cell));
        flags[your_start] |= YOU_WERE_HERE;
        flags[ship_start] |= SHIP_WAS_HERE;
        you.start_at(your_start);
        ship.start_at(ship_start);
        light(flags, ship_start, width);
        // Swapping the references is cheaper than swapping what they point to.
        let (mut ship, mut you, mut next) = (ship, you, next);
        loop {
            next.spread(ship.cells(), sides, flags, ISLAND | SHIP_WAS_HERE, SHIP_WAS_HERE);
            swap(&mut ship, &mut next);
            for &cell in ship.cells() {
                light(flags, cell as usize, width);
            }
            next.spread(you.cells(), sides, flags, ISLAND | YOU_WERE_HERE | LIT, YOU_WERE_HERE);
            swap(&mut you, &mut next);
            if flags[treasure] & (YOU_WERE_HERE | LIT) != 0 || you.is_empty() {
                return flags[treasure] & YOU_WERE_HERE != 0;
            }
        }
    })
}

#[inline]
fn light(flags: &mut [u8], cell: usize, width: usize) {
    for (bit, stride) in [(ROW_LIT, 1), (COLUMN_LIT, width)] {
        if flags[cell] & bit != 0 {
            continue;
        }
        let (mut forward, mut backward) = (cell, cell - stride);
        while flags[forward] & ISLAND == 0 {
            flags[forward] |= bit;
            forward += stride;
        }
        while flags[backward] & ISLAND == 0 {
            flags[backward] |= bit;
            backward -= stride;
        }
    }
}
