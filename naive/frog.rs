//! Frog, by trying every destination from every state. `O(NM(N+M))`.

use std::collections::VecDeque;

/// `lengths` holds the cells row by row, and positions are `(row, column)` from 0.
pub fn fewest_jumps(
    columns: usize,
    lengths: &[u16],
    frog: (usize, usize),
    home: (usize, usize),
) -> Option<u32> {
    let rows = lengths.len() / columns;
    // For each cell: whether it was reached with the free jump unspent, and with it spent.
    let mut reached = vec![[false; 2]; lengths.len()];
    let mut queue = VecDeque::with_capacity(lengths.len().min(64));
    reached[frog.0 * columns + frog.1][0] = true;
    queue.push_back((frog, false, 0));
    while let Some(((row, column), spent, jumps)) = queue.pop_front() {
        if (row, column) == home {
            return Some(jumps);
        }
        let length = usize::from(lengths[row * columns + column]);
        let mut consider = |to: (usize, usize), distance: usize| {
            let mut land = |spent: bool| {
                let reached = &mut reached[to.0 * columns + to.1][usize::from(spent)];
                if !*reached {
                    *reached = true;
                    queue.push_back((to, spent, jumps + 1));
                }
            };
            if distance == length {
                land(spent);
            }
            if distance > 0 && !spent {
                land(true);
            }
        };
        for other in 0..rows {
            consider((other, column), other.abs_diff(row));
        }
        for other in 0..columns {
            consider((row, other), other.abs_diff(column));
        }
    }
    None
}
