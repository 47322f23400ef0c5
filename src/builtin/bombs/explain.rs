//! The blasts' squares, and a route through what they clear.

use super::Site;
use super::textbook::{clamped, rim_and_axes, search_with};
use crate::grid::picture::{Paint, Picture};
use crate::grid::{Cell, NEVER, SIDES};
use crate::text::counted;

const LEGEND: [(Paint, char, &str); 3] = [
    (Paint::Open, '.', "free"),
    (Paint::Wall, '#', "wall"),
    (Paint::Cleared, 'x', "a wall that is blasted away"),
];

/// The teleports of a best route, each as where it starts and where it lands.
fn teleports(site: &Site) -> Vec<(Cell, Cell)> {
    let offsets = rim_and_axes(site.blast);
    let mut came_from = site.free.like(None);
    // Cells in the order in which the search blasted from them, which is by their number of blasts.
    let mut order = site.free.like(NEVER);
    let mut count = 0;
    search_with(site, &SIDES, |from, reached, layer| {
        (order[from], count) = (count, count + 1);
        for cell in offsets.iter().filter_map(|&offset| clamped(site, from, offset)) {
            if !std::mem::replace(&mut reached[cell], true) {
                came_from[cell] = Some(from);
                layer.push(cell);
            }
        }
    });
    let mut found = Vec::new();
    let mut seen = site.free.like(false);
    let mut pending = vec![site.goal()];
    // Walk backwards from the goal. Of the landings that a walk can start at, the earliest is best.
    loop {
        let mut best: Option<(Cell, Cell)> = None;
        while let Some(cell) = pending.pop() {
            if cell == (0, 0) {
                found.reverse();
                return found;
            }
            let landings = best.into_iter().chain(came_from[cell].map(|from| (from, cell)));
            best = landings.min_by_key(|&(from, _)| order[from]);
            for before in site.free.neighbours(cell).filter(|_| site.free[cell]) {
                if !std::mem::replace(&mut seen[before], true) {
                    pending.push(before);
                }
            }
        }
        let (from, to) = best.expect("the search reached the goal from the start");
        found.push((from, to));
        pending.push(from);
    }
}

/// The top left cell of a square that holds `to`, and `from` or a cell that shares a side with it.
fn square(site: &Site, from: Cell, to: Cell) -> Cell {
    let start = |from: usize, to: usize, length: usize| {
        let nearest = if to >= from { from.max((to + 1).saturating_sub(site.blast)) } else { to };
        nearest.min(length - site.blast)
    };
    (start(from.0, to.0, site.free.rows), start(from.1, to.1, site.free.columns))
}

pub fn picture(site: &Site) -> Picture {
    let blasts: Vec<(Cell, usize)> = teleports(site)
        .into_iter()
        .map(|(from, to)| (square(site, from, to), site.blast))
        .collect();
    let mut cleared = site.free.clone();
    for &((row, column), side) in &blasts {
        cleared.fill_rectangle(row..row + side, column..column + side, true);
    }
    let headline = match blasts.len() {
        0 => "0: there is a way through without any blast.".to_owned(),
        count => format!(
            "{count}: a way through takes {} of {1}×{1}, and no fewer will do.",
            counted(count as u64, "blast"),
            site.blast
        ),
    };
    let picture =
        Picture::new(headline, (site.free.rows, site.free.columns), &LEGEND, |cell| {
            match (site.free[cell], cleared[cell]) {
                (true, _) => (Paint::Open, None),
                (_, true) => (Paint::Cleared, None),
                _ => (Paint::Wall, None),
            }
        });
    Picture {
        markers: vec![((0, 0), 'S', "the start"), (site.goal(), 'G', "the goal")],
        route: cleared.steps_from([(0, 0)], |cell, _| cleared[cell]).route_to(site.goal()),
        blasts,
        ..picture
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::Builtin;
    use crate::builtin::tests::cases;
    use crate::engine::Output;

    #[test]
    fn the_blasts_are_as_few_as_the_answer_and_open_the_route() {
        for site in cases::<Site>(4_000) {
            let Picture { route, blasts, .. } = picture(&site);
            assert_eq!(site.naive(), Output::Number(blasts.len() as i64), "{site:?}");
            assert_eq!((route[0], route[route.len() - 1]), ((0, 0), site.goal()), "{site:?}");
            assert!(
                route
                    .windows(2)
                    .all(|step| site.free.neighbours(step[0]).any(|cell| cell == step[1]))
            );
            let covers = |(top, left): Cell, (row, column): Cell| {
                (top..top + site.blast).contains(&row)
                    && (left..left + site.blast).contains(&column)
            };
            assert!(
                route.iter().all(|&cell| site.free[cell]
                    || blasts.iter().any(|&(corner, _)| covers(corner, cell)))
            );
            assert!(blasts.iter().all(|&((row, column), side)| side == site.blast
                && site.free.contains((row + side - 1, column + side - 1))));
        }
    }
}
