//! Known-wrong solvers: the textbook one with a step swapped.

use super::textbook::{
    can_win, escapes, reaches_treasure, ship_arrivals, watched_along, watched_from,
};
use super::{Map, answer};
use crate::builtin::Mistake;
use crate::engine::Output;
use crate::grid::{Grid, NEVER, SIDES};

pub const ALL: &[Mistake<Map>] = &[
    ("unreachable-sea-watched", "sea that the ship cannot reach counts as watched", |map| {
        with_arrivals(map, |round| if round == NEVER { 0 } else { round })
    }),
    ("dies-before-round-one", "being in sight at the start is fatal", |map| {
        answer(watched(map)[map.you()] > 0 && can_win(map))
    }),
    ("treasure-unchecked", "being seen on the treasure is harmless", |map| {
        let watched = watched(map);
        answer(reaches_treasure(map, |cell, round| cell == map.treasure() || round < watched[cell]))
    }),
    ("tie-survives", "arriving in the round in which a cell is first watched is safe", |map| {
        let watched = watched(map);
        answer(reaches_treasure(map, |cell, round| round <= watched[cell]))
    }),
    ("missing-sweep", "the ship never looks up", |map| {
        answer(escapes(map, &watched_along(&map.sea, &ship_arrivals(map), &SIDES[..3])))
    }),
    ("ray-stops-at-lit", "a ray ends at a cell that another has lit", |map| {
        answer(escapes(map, &rays_until_lit(map)))
    }),
    ("sees-through-islands", "islands do not block the view", |map| {
        answer(escapes(map, &watched_along(&map.sea.like(true), &ship_arrivals(map), &SIDES)))
    }),
    ("ship-sails-over-islands", "the ship's arrival is its Manhattan distance", |map| {
        answer(escapes(map, &watched_from(map, &map.sea.steps_from([map.ship()], |_, _| true))))
    }),
    ("byte-rounds", "the ship's arrivals are kept in 8 bits", |map| {
        with_arrivals(map, |round| if round == NEVER { NEVER } else { round % 256 })
    }),
    ("small-infinity", "\"never\" is round 9,999", |map| {
        with_arrivals(map, |round| if round == NEVER { 9_999 } else { round })
    }),
    ("no-room-for-border", "a table of 700 rows is indexed from 1", |map| {
        let mut has_sea = [false; 700];
        for cell in map.sea.positions() {
            has_sea[cell.0 + 1] |= map.sea[cell];
        }
        answer(has_sea[map.treasure().0 + 1] && can_win(map))
    }),
];

fn watched(map: &Map) -> Grid<u32> {
    watched_from(map, &ship_arrivals(map))
}

fn with_arrivals(map: &Map, distort: fn(u32) -> u32) -> Output {
    answer(escapes(map, &watched_from(map, &ship_arrivals(map).map(distort))))
}

fn rays_until_lit(map: &Map) -> Grid<u32> {
    let arrivals = ship_arrivals(map);
    let mut ships: Vec<_> = map.sea.positions().filter(|&cell| arrivals[cell] != NEVER).collect();
    ships.sort_by_key(|&cell| arrivals[cell]);
    let mut watched = map.sea.like(NEVER);
    for ship in ships {
        watched[ship] = watched[ship].min(arrivals[ship]);
        for side in SIDES {
            let mut cell = ship;
            while let Some(next) = map.sea.shifted(cell, side)
                && map.sea[next]
                && watched[next] == NEVER
            {
                watched[next] = arrivals[ship];
                cell = next;
            }
        }
    }
    watched
}
