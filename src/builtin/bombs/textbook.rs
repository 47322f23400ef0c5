//! The contest solution: a blast is a teleport, and only the rim and axes of its square need trying,
//! clamped into the grid. `O(NMD)`.

use super::Site;
use crate::grid::{Cell, Grid, NEVER, Offset, SIDES};

pub fn fewest_blasts(site: &Site) -> u32 {
    search(site, &SIDES, &rim_and_axes(site.blast), clamped)
}

pub fn rim_and_axes(blast: usize) -> Vec<Offset> {
    let reach = blast as isize;
    let rim = (1 - reach..reach)
        .flat_map(|along| [(along, reach), (along, -reach), (reach, along), (-reach, along)]);
    let axes =
        (1..reach).flat_map(|length| SIDES.map(|(down, right)| (down * length, right * length)));
    rim.chain(axes).collect()
}

pub fn clamped(site: &Site, (row, column): Cell, (down, right): Offset) -> Option<Cell> {
    let (last_row, last_column) = site.goal();
    Some((
        row.saturating_add_signed(down).min(last_row),
        column.saturating_add_signed(right).min(last_column),
    ))
}

/// Walks as far as it can, teleports from every new cell, and so on until it is at the goal.
pub fn search(
    site: &Site,
    steps: &[Offset],
    teleports: &[Offset],
    landing: impl Fn(&Site, Cell, Offset) -> Option<Cell>,
) -> u32 {
    search_with(site, steps, |from, reached, layer| {
        for cell in teleports.iter().filter_map(|&offset| landing(site, from, offset)) {
            if !reached[cell] {
                reached[cell] = true;
                layer.push(cell);
            }
        }
    })
}

/// `blast` marks, and adds to the next layer, the cells that one blast from a cell reaches.
pub fn search_with(
    site: &Site,
    steps: &[Offset],
    mut blast: impl FnMut(Cell, &mut Grid<bool>, &mut Vec<Cell>),
) -> u32 {
    let mut reached = site.free.like(false);
    let mut layer = vec![(0, 0)];
    reached[(0, 0)] = true;
    let mut blasts = 0;
    while !layer.is_empty() {
        walk(site, steps, &mut reached, &mut layer);
        if reached[site.goal()] {
            return blasts;
        }
        for cell in std::mem::take(&mut layer) {
            blast(cell, &mut reached, &mut layer);
        }
        blasts += 1;
    }
    NEVER
}

/// Adds every free cell that steps lead to.
fn walk(site: &Site, steps: &[Offset], reached: &mut Grid<bool>, layer: &mut Vec<Cell>) {
    let mut done = 0;
    while let Some(&cell) = layer.get(done) {
        for next in steps.iter().filter_map(|&step| site.free.shifted(cell, step)) {
            if site.free[next] && !std::mem::replace(&mut reached[next], true) {
                layer.push(next);
            }
        }
        done += 1;
    }
}
