//! The contest solution: when the ship can arrive, when each cell is watched, then your route. `O(NM)`.

use super::Map;
use crate::grid::{Cell, Grid, NEVER, Offset, SIDES};

pub fn can_win(map: &Map) -> bool {
    escapes(map, &watched_from(map, &ship_arrivals(map)))
}

/// The first round in which the ship can be on each cell.
pub fn ship_arrivals(map: &Map) -> Grid<u32> {
    map.sea.steps_from([map.ship()], |cell, _| map.sea[cell])
}

/// The first round in which the ship can see each cell.
pub fn watched_from(map: &Map, arrivals: &Grid<u32>) -> Grid<u32> {
    watched_along(&map.sea, arrivals, &SIDES)
}

/// Carries the earliest arrival along each direction, until an island stops it.
pub fn watched_along(clear: &Grid<bool>, arrivals: &Grid<u32>, directions: &[Offset]) -> Grid<u32> {
    let mut watched = arrivals.clone();
    let mut seen = clear.like(NEVER);
    for &(down, right) in directions {
        let mut carry = |cell: Cell| {
            if clear[cell] {
                let from_behind =
                    clear.shifted(cell, (-down, -right)).map_or(NEVER, |behind| seen[behind]);
                seen[cell] = arrivals[cell].min(from_behind);
                watched[cell] = watched[cell].min(seen[cell]);
            }
        };
        if down + right > 0 {
            clear.positions().for_each(&mut carry);
        } else {
            clear.positions().rev().for_each(&mut carry);
        }
    }
    watched
}

pub fn escapes(map: &Map, watched: &Grid<u32>) -> bool {
    reaches_treasure(map, |cell, round| round < watched[cell])
}

pub fn reaches_treasure(map: &Map, is_safe: impl Fn(Cell, u32) -> bool) -> bool {
    your_arrivals(map, is_safe)[map.treasure()] != NEVER
}

/// The first round in which you can be alive on each cell. Coming later never helps.
pub fn your_arrivals(map: &Map, is_safe: impl Fn(Cell, u32) -> bool) -> Grid<u32> {
    map.sea.steps_from([map.you()], |cell, round| map.sea[cell] && is_safe(cell, round))
}
