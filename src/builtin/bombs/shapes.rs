//! Walls and blast sizes. Most faults need walls about as thick as the blast.

use super::Site;
use crate::builtin::Shape;
use crate::engine::Dice;
use crate::grid::SIDES;
use crate::grid::edits::Puzzle;
use crate::grid::terrain::{Brush, THIN_WALLS, Terrain, scatter};

pub const ALL: &[Shape<Site>] = &[
    ("largest-blast", |site, dice| {
        site.blast = site.largest_blast();
        rubble(site, dice.pick(&[60, 80, 100]), dice);
    }),
    ("smallest-blast", |site, dice| {
        site.blast = 1;
        rubble(site, dice.pick(&[90, 100]), dice);
    }),
    ("pockets", |site, dice| {
        site.blast = any_blast(site, dice);
        rubble(site, dice.between(60, 95), dice);
    }),
    ("stepping-stones", stepping_stones),
    ("last-blast", |site, dice| {
        // The open ground ends just within or just beyond one blast of the goal.
        site.blast = dice.between(1, site.largest_blast());
        let (row, column) = site.goal();
        let mut gap = || site.blast + dice.pick(&[0, 1, 1, 1, 2]) - 1;
        let corner = (row.saturating_sub(gap()), column.saturating_sub(gap()));
        site.free.cells.fill(false);
        site.free.fill_rectangle(0..corner.0 + 1, 0..corner.1 + 1, true);
        site.repair();
    }),
    ("detour", |site, dice| {
        // A winding corridor with walls too thick to be worth blasting, broken here and there.
        site.blast = any_blast(site, dice).min(1 + site.largest_blast() / 4);
        let brush = Brush { thickness: site.blast * dice.between(1, 2) + 1, ..THIN_WALLS };
        dice.pick(&[Terrain::Snake, Terrain::Maze]).paint_cleanly(&mut site.free, brush, dice);
        let threshold = dice.any_magnitude(500, 12_000) as u16;
        dice.fill(&mut site.free.cells, |free, bits| *free &= bits >= threshold);
        site.repair();
    }),
];

pub fn on_terrain(site: &mut Site, terrain: Terrain, dice: &mut Dice) {
    site.blast = any_blast(site, dice);
    let thickness =
        dice.pick(&[1, site.blast - 1, site.blast, site.blast + 1, 2 * site.blast]).max(1);
    terrain.paint(&mut site.free, Brush { thickness, ..THIN_WALLS }, dice);
    site.repair();
}

/// Mostly small against the grid, so that the answer is above one.
fn any_blast(site: &Site, dice: &mut Dice) -> usize {
    let largest = site.largest_blast();
    match dice.below(6) {
        0 => dice.between(1, largest),
        1 => dice.near_power_of_two(1, largest),
        2 => dice.between(2, 3).min(largest),
        _ => dice.any_magnitude(1, largest.div_ceil(2)),
    }
}

fn rubble(site: &mut Site, wall_percent: usize, dice: &mut Dice) {
    scatter(&mut site.free, THIN_WALLS, wall_percent, dice);
    site.repair();
}

/// Short corridors in solid rock, each just within or just beyond a blast of the one before.
fn stepping_stones(site: &mut Site, dice: &mut Dice) {
    site.blast = any_blast(site, dice);
    site.free.cells.fill(false);
    let (blast, longest) = (site.blast as isize, site.free.rows.max(site.free.columns));
    let mut cell = (0, 0);
    for _ in 0..2 * (site.free.rows + site.free.columns) / (site.blast + 1) {
        let side = SIDES[dice.pick(&[0, 0, 1, 1, 2, 3])];
        for _ in 0..dice.any_magnitude(1, longest.min(8 * site.blast)) {
            site.free[cell] = true;
            cell = site.free.shifted(cell, side).unwrap_or(cell);
        }
        let mut hop = || dice.pick(&[0, blast - 1, blast, blast + 1]) * dice.pick(&[1, 1, -1]);
        cell = site.free.shifted(cell, (hop(), hop())).unwrap_or(cell);
    }
    site.repair();
}
