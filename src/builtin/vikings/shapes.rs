//! Where the islands and the three markers go.

use super::{Map, textbook};
use crate::builtin::Shape;
use crate::engine::Dice;
use crate::grid::edits::{Puzzle, Symmetry};
use crate::grid::terrain::{THIN_WALLS, Terrain, notable_cell, random_cell, scatter};
use crate::grid::{Cell, Grid, NEVER};

pub const ALL: &[Shape<Map>] = &[
    ("long-voyage", |map, dice| {
        dice.pick(&[Terrain::Snake, Terrain::Spiral]).paint_cleanly(&mut map.sea, THIN_WALLS, dice);
        voyage(map, (0, 0), dice);
        strand_ship(map, dice);
    }),
    ("long-race", |map, dice| {
        dice.pick(&[Terrain::Snake, Terrain::Spiral, Terrain::Maze]).paint_cleanly(
            &mut map.sea,
            THIN_WALLS,
            dice,
        );
        race(map, dice);
    }),
    ("wide-front", |map, dice| {
        Terrain::Fractal.paint_cleanly(&mut map.sea, THIN_WALLS, dice);
        voyage(map, find(&map.sea, &[], dice, |cell| map.sea[cell]), dice);
        strand_ship(map, dice);
    }),
    ("near-tie", |map, dice| {
        scatter(&mut map.sea, THIN_WALLS, dice.between(10, 45), dice);
        race(map, dice);
    }),
    ("narrow-escape", |map, dice| {
        scatter(&mut map.sea, THIN_WALLS, dice.between(15, 45), dice);
        narrow_escape(map, dice);
    }),
    ("two-seas", |map, dice| {
        scatter(&mut map.sea, THIN_WALLS, dice.pick(&[0, 0, 10, 25]), dice);
        divide(map, dice);
    }),
];

pub fn on_terrain(map: &mut Map, terrain: Terrain, dice: &mut Dice) {
    terrain.paint(&mut map.sea, THIN_WALLS, dice);
    match dice.below(5) {
        0 => anywhere(map, dice),
        1 => race(map, dice),
        2 => narrow_escape(map, dice),
        kind => {
            voyage(map, notable_cell(&map.sea, dice), dice);
            if kind == 3 {
                strand_ship(map, dice);
            }
        }
    }
}

/// A cell that is not `taken`, and that is `wanted` if any is.
fn find(sea: &Grid<bool>, taken: &[Cell], dice: &mut Dice, wanted: impl Fn(Cell) -> bool) -> Cell {
    let start = dice.below(sea.area());
    let free = || {
        (start..sea.area())
            .chain(0..start)
            .map(|index| sea.cell_at(index))
            .filter(|cell| !taken.contains(cell))
    };
    free().find(|&cell| wanted(cell)).or_else(|| free().next()).expect("a map has three cells")
}

fn place(map: &mut Map, you: Cell, treasure: Cell, ship: Cell, dice: &mut Dice) {
    let mut unless_taken = |cell: Cell, taken: &[Cell]| match taken.contains(&cell) {
        true => find(&map.sea, taken, dice, |cell| map.sea[cell]),
        false => cell,
    };
    let treasure = unless_taken(treasure, &[you]);
    map.markers = [you, unless_taken(ship, &[you, treasure]), treasure];
    map.repair();
}

fn anywhere(map: &mut Map, dice: &mut Dice) {
    let [you, treasure, ship] = [(); 3].map(|()| notable_cell(&map.sea, dice));
    place(map, you, treasure, ship, dice);
}

fn sail_from(map: &Map, starts: impl IntoIterator<Item = Cell>) -> Grid<u32> {
    map.sea.steps_from(starts, |cell, _| map.sea[cell])
}

/// The treasure is as far from you as the sea allows.
fn voyage(map: &mut Map, you: Cell, dice: &mut Dice) {
    let treasure = sail_from(map, [you]).farthest();
    place(map, you, treasure, notable_cell(&map.sea, dice), dice);
}

/// Walls the ship in, off your route if there is an island to put it on.
fn strand_ship(map: &mut Map, dice: &mut Dice) {
    let taken = [map.you(), map.treasure()];
    let apart = |cell: Cell| map.sea.neighbours(cell).all(|next| !map.sea[next]);
    let mut ship = find(&map.sea, &taken, dice, apart);
    if !apart(ship) {
        // Give up the far end of the voyage, and shut the ship in there.
        let steps = sail_from(map, [map.you()]);
        let nearer = steps[map.treasure()].wrapping_sub(3);
        if (1..NEVER / 2).contains(&nearer) {
            ship = map.treasure();
            map.markers[2] = find(&map.sea, &[map.you(), ship], dice, |cell| steps[cell] == nearer);
        }
    }
    let previous = std::mem::replace(&mut map.markers[1], ship);
    map.sea[previous] = map.sea.neighbours(previous).filter(|&next| map.sea[next]).count() > 1;
    for next in map.sea.neighbours(ship).collect::<Vec<_>>() {
        map.sea[next] = false;
    }
    map.repair();
}

/// The ship can first see the treasure within a round of your earliest arrival.
fn race(map: &mut Map, dice: &mut Dice) {
    let you = find(&map.sea, &[], dice, |cell| map.sea[cell]);
    let yours = sail_from(map, [you]);
    let distance = dice.between(1, yours[yours.farthest()] as usize / 2) as u32;
    let treasure = find(&map.sea, &[you], dice, |cell| yours[cell] == distance);
    map.sea[treasure] = true;
    let mut only_treasure = map.sea.like(NEVER);
    only_treasure[treasure] = 0;
    let in_sight = textbook::watched_from(map, &only_treasure);
    let to_sight = sail_from(map, map.sea.positions().filter(|&cell| in_sight[cell] == 0));
    let lead = distance + dice.pick(&[0, 1, 1, 2]);
    let ship = find(&map.sea, &[you, treasure], dice, |cell| {
        to_sight[cell] == lead && yours[cell] > distance
    });
    place(map, you, treasure, ship, dice);
}

/// The treasure is on the last cell that you can reach alive, or just beyond.
fn narrow_escape(map: &mut Map, dice: &mut Dice) {
    let [you, ship] = [(); 2].map(|()| random_cell(&map.sea, dice));
    place(map, you, you, ship, dice);
    let watched = textbook::watched_from(map, &textbook::ship_arrivals(map));
    let alive = textbook::your_arrivals(map, |cell, round| round < watched[cell]);
    let treasure = match dice.below(3) {
        0 => find(&map.sea, &map.markers[..2], dice, |cell| {
            map.sea[cell]
                && alive[cell] == NEVER
                && map.sea.neighbours(cell).any(|next| alive[next] != NEVER)
        }),
        _ => alive.farthest(),
    };
    place(map, you, treasure, map.ship(), dice);
}

/// A wall, perhaps with a gap, parts you and the treasure from the ship.
fn divide(map: &mut Map, dice: &mut Dice) {
    let (rows, columns) = (map.sea.rows, map.sea.columns);
    let wall = dice.between(columns / 2, columns.saturating_sub(2)).min(columns - 1);
    map.sea.fill_rectangle(0..rows, wall..wall + 1, false);
    map.sea[(dice.below(rows), wall)] = dice.one_in(3);
    let mirror = Symmetry(dice.below(4));
    map.sea = mirror.grid(&map.sea);
    let cells = [(0, 0), (rows - 1, wall.saturating_sub(1)), (dice.below(rows), columns - 1)];
    let [you, treasure, ship] = cells.map(|cell| mirror.cell(&map.sea, cell));
    place(map, you, treasure, ship, dice);
}
