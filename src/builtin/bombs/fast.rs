//! Each blast grows the reached region by one side step and then D − 1 king steps. Only the
//! region's edge is ever looked at, so every cell is handled once. `O(NM)`.

use std::cell::RefCell;
use std::mem::swap;

use super::Site;
use crate::grid::frontier::Frontier;

const WALL: u8 = 1;
const REACHED: u8 = 2;

thread_local! {
    static BUFFERS: RefCell<(Vec<u8>, Vec<u32>, [Frontier; 2])> = RefCell::default();
}

pub fn fewest_blasts(site: &Site) -> u32 {
    BUFFERS.with_borrow_mut(|(flags, walls_met, [edge, next])| {
        site.free.pad_into(flags, REACHED, |free| u8::from(!free) * WALL);
        let flags = flags.as_mut_slice();
        let width = site.free.columns as isize + 2;
        let sides = [1, -1, width, -width];
        let king = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
        let (start, goal) = (site.free.padded_index((0, 0)), site.free.padded_index(site.goal()));
        flags[start] |= REACHED;
        edge.start_at(start);
        let (mut edge, mut next) = (edge, next);
        let mut blasts = 0;
        loop {
            // Walking runs into the very walls that the next blast's side step takes.
            walls_met.clear();
            while !edge.is_empty() && flags[goal] & REACHED == 0 {
                next.spread(edge.cells(), sides, flags, REACHED, REACHED);
                edge.clear();
                let mut walked = edge.with_room(next.cells().len());
                for &cell in next.cells() {
                    let is_free = flags[cell as usize] & WALL == 0;
                    walked.push_if(is_free, cell as usize);
                    if !is_free {
                        walls_met.push(cell);
                    }
                }
            }
            if flags[goal] & REACHED != 0 {
                return blasts;
            }
            blasts += 1;
            edge.clear();
            let mut blasted = edge.with_room(walls_met.len());
            walls_met.iter().for_each(|&cell| blasted.push_if(true, cell as usize));
            drop(blasted);
            for _ in 1..site.blast {
                next.spread(edge.cells(), king, flags, REACHED, REACHED);
                swap(&mut edge, &mut next);
            }
        }
    })
}
