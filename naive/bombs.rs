//! Bombs, with a blast as a teleport to anywhere in a square. `O(NMD²)`.
//!
//! A blast that touches your cell's side lets you reach any cell within `D` rows and `D` columns,
//! except the four that are `D` away in both.

use std::collections::VecDeque;

/// `free` holds the cells row by row.
pub fn fewest_blasts(columns: usize, free: &[bool], side: usize) -> u32 {
    let rows = free.len() / columns;
    let mut best = vec![u32::MAX; free.len()];
    let mut queue = VecDeque::from([(0usize, 0usize, 0)]);
    best[0] = 0;
    while let Some((row, column, blasts)) = queue.pop_front() {
        if blasts > best[row * columns + column] {
            continue;
        }
        for to_row in row.saturating_sub(side)..rows.min(row + side + 1) {
            for to_column in column.saturating_sub(side)..columns.min(column + side + 1) {
                let (down, across) = (to_row.abs_diff(row), to_column.abs_diff(column));
                let to = to_row * columns + to_column;
                if down + across == 1 && free[to] && blasts < best[to] {
                    best[to] = blasts;
                    queue.push_front((to_row, to_column, blasts));
                }
                if (down, across) != (side, side) && blasts + 1 < best[to] {
                    best[to] = blasts + 1;
                    queue.push_back((to_row, to_column, blasts + 1));
                }
            }
        }
    }
    best[free.len() - 1]
}
