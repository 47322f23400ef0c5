//! Known-wrong solvers: the textbook one with a step swapped.

use super::textbook::{clamped, fewest_blasts, rim_and_axes, search, search_with};
use super::{Site, answer};
use crate::builtin::Mistake;
use crate::engine::Output;
use crate::grid::{CORNERS, Offset, SIDES};

pub const ALL: &[Mistake<Site>] = &[
    ("unclamped-rim", "teleports that leave the grid are dropped, not clamped", |site| {
        answer(search(site, &SIDES, &rim_and_axes(site.blast), |site, cell, offset| {
            site.free.shifted(cell, offset)
        }))
    }),
    ("corners-included", "a blast also reaches the corners of its square", |site| {
        let corners =
            CORNERS.map(|(down, right)| (down * site.blast as isize, right * site.blast as isize));
        with_teleports(site, rim_and_axes(site.blast).into_iter().chain(corners))
    }),
    ("blasts-down-right", "teleports only go down and right", |site| {
        with_teleports(
            site,
            rim_and_axes(site.blast).into_iter().filter(|&(down, right)| down >= 0 && right >= 0),
        )
    }),
    ("shared-visited", "one visited array is shared by all blast fronts", shared_visited),
    ("axes-only", "teleports only go along a row or column", |site| {
        with_teleports(
            site,
            rim_and_axes(site.blast).into_iter().filter(|&(down, right)| down * right == 0),
        )
    }),
    ("own-cell-in-blast", "a blast must cover the cell that you stand on", |site| {
        with_teleports(site, rim_and_axes(site.blast.max(2) - 1))
    }),
    ("walks-down-right", "steps only go down and right", |site| with_steps(site, &SIDES[..2])),
    ("walks-diagonally", "steps may cut corners", |site| {
        with_steps(site, &[SIDES, CORNERS].concat())
    }),
    ("byte-blasts", "the number of blasts is kept in 8 bits", |site| {
        answer(fewest_blasts(site) % 256)
    }),
    ("small-infinity", "\"unreached\" is 501 blasts, more than a side", |site| {
        answer(fewest_blasts(site).min(501))
    }),
    (
        "short-offset-table",
        "the table of teleports has room for 8D, not 12D, at the largest D",
        |site| {
            let (teleports, mut table) = (rim_and_axes(site.blast), [(0, 0); 800]);
            table[..teleports.len()].copy_from_slice(&teleports);
            with_teleports(site, table.into_iter().take(teleports.len()))
        },
    ),
];

fn with_teleports(site: &Site, teleports: impl IntoIterator<Item = Offset>) -> Output {
    answer(search(site, &SIDES, &teleports.into_iter().collect::<Vec<_>>(), clamped))
}

fn with_steps(site: &Site, steps: &[Offset]) -> Output {
    answer(search(site, steps, &rim_and_axes(site.blast), clamped))
}

/// Each front spreads by itself, and stops at cells that an earlier front took with less to spare.
fn shared_visited(site: &Site) -> Output {
    let king = [SIDES, CORNERS].concat();
    answer(search_with(site, &SIDES, |from, reached, layer| {
        let mut front = vec![from];
        for step in 0..site.blast {
            let offsets = if step == 0 { &king[..4] } else { &king };
            let around = front.iter().flat_map(|&cell| {
                offsets.iter().filter_map(move |&offset| site.free.shifted(cell, offset))
            });
            front = around.filter(|&cell| !std::mem::replace(&mut reached[cell], true)).collect();
            layer.extend(&front);
        }
    }))
}
