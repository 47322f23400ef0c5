//! Vikings: reach the treasure without ever being in the ship's line of sight after a round.

mod explain;
mod fast;
mod mistakes;
#[path = "../../../naive/vikings.rs"]
mod naive;
mod shapes;
mod textbook;

use super::{Builtin, Facts, Mistake, Shape};
use crate::engine::{Case, Complexity, Dice, Output, Pass};
use crate::grid::edits::Puzzle;
use crate::grid::picture::Picture;
use crate::grid::rows::Alphabet;
use crate::grid::terrain::Terrain;
use crate::grid::{Cell, Grid};
use crate::input::{InputError, Scanner};
use crate::text::push_line;

const ALPHABET: Alphabet = Alphabet { open: b'.', blocked: b'I', markers: "YVT" };

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map {
    sea: Grid<bool>,
    /// You, the ship and the treasure.
    markers: [Cell; 3],
}

impl Map {
    fn you(&self) -> Cell {
        self.markers[0]
    }

    fn ship(&self) -> Cell {
        self.markers[1]
    }

    fn treasure(&self) -> Cell {
        self.markers[2]
    }
}

fn answer(wins: bool) -> Output {
    Output::Word(if wins { "YES" } else { "NO" })
}

impl Case for Map {
    fn write(&self, text: &mut Vec<u8>) {
        push_line(text, [self.sea.rows, self.sea.columns]);
        ALPHABET.write(&self.sea, &self.markers, text);
    }

    fn elements(&self) -> u64 {
        self.sea.area() as u64
    }

    /// Wide grids before tall ones, then few islands, then markers early in the text.
    fn complexity(&self) -> Complexity {
        let area = self.sea.area() as u128;
        let order = |(row, column): Cell| (row * self.sea.columns + column) as u128;
        let markers = 3 * order(self.you()) + 2 * order(self.treasure()) + order(self.ship());
        let islands = self.sea.cells.iter().map(|&sea| if sea { 0 } else { 6 * area });
        [self.sea.rows as u128 * 6 * area * area + markers].into_iter().chain(islands).collect()
    }

    fn size_label(&self) -> String {
        self.sea.label()
    }
}

impl Puzzle for Map {
    type Tile = bool;
    const PLAIN_TILE: bool = true;
    const MARKERS: usize = 3;
    const OTHER_TILES: usize = 1;

    fn grid(&self) -> &Grid<bool> {
        &self.sea
    }

    fn parts(&mut self) -> (&mut Grid<bool>, &mut [Cell]) {
        (&mut self.sea, &mut self.markers)
    }

    fn is_valid(&self) -> bool {
        let [you, ship, treasure] = self.markers;
        let on_sea =
            self.markers.iter().all(|&marker| self.sea.contains(marker) && self.sea[marker]);
        on_sea && you != ship && you != treasure && ship != treasure
    }

    fn other_tile(&self, sea: bool, _: usize) -> Option<bool> {
        Some(!sea)
    }

    fn repair(&mut self) {
        self.markers.iter().for_each(|&marker| self.sea[marker] = true);
    }
}

impl Builtin for Map {
    const FACTS: Facts = Facts {
        name: "vikings",
        aliases: &["2424", "pirates"],
        title: "BOJ 2424, BOI 2011 \"Treasures and Vikings\"",
        milliseconds: 1_000,
        megabytes: 128,
        longest_side: 700,
        fewest_cells: 3,
    };
    const MISTAKES: &[Mistake<Self>] = mistakes::ALL;
    const SHAPES: &[Shape<Self>] = shapes::ALL;

    fn read(scanner: &mut Scanner<'_>) -> Result<Self, InputError> {
        scanner.begin_line("N and M")?;
        let rows = scanner.number("N", 1..=Self::FACTS.longest_side)?;
        let columns = scanner.number("M", 1..=Self::FACTS.longest_side)?;
        scanner.end_line("N and M")?;
        let mut found = [None; 3];
        let sea = ALPHABET.read(scanner, rows, columns, |symbol, cell| {
            let symbol = char::from(symbol);
            match ALPHABET.markers.find(symbol).and_then(|which| found[which].replace(cell)) {
                Some(_) => {
                    Err(format!("there must be exactly one {symbol}, and this is the second"))
                }
                None => Ok(()),
            }
        })?;
        let mut markers = [(0, 0); 3];
        for (which, symbol) in ALPHABET.markers.chars().enumerate() {
            let absent = || format!("there must be exactly one {symbol}, and the grid has none");
            markers[which] = found[which].ok_or_else(|| scanner.error(absent()))?;
        }
        Ok(Self { sea, markers })
    }

    fn naive(&self) -> Output {
        answer(naive::can_win(
            self.sea.columns,
            &self.sea.cells,
            self.you(),
            self.ship(),
            self.treasure(),
        ))
    }

    fn textbook(&self) -> Output {
        answer(textbook::can_win(self))
    }

    fn fast(&self) -> Output {
        answer(fast::can_win(self))
    }

    /// There can be as many rounds as there are sea cells, though there seldom are.
    fn naive_cost(&self) -> u64 {
        self.elements() * self.sea.cells.iter().filter(|&&sea| sea).count() as u64
    }

    fn explain(&self) -> Picture {
        explain::picture(self)
    }

    fn fill_with(&mut self, terrain: Terrain, dice: &mut Dice) {
        shapes::on_terrain(self, terrain, dice);
    }

    fn all_of_size(rows: usize, columns: usize) -> Option<Pass<'static, Self>> {
        let area = rows * columns;
        let placements = area.pow(3);
        Some(Pass::new(placements.checked_mul(1 << (area - 3))?, move |number| {
            let mut sea = Grid::filled(rows, columns, true);
            let places = [number / area / area, number, number / area].map(|digit| digit % area);
            let others = (0..area).filter(|index| !places.contains(index));
            for (bit, index) in others.enumerate() {
                sea.cells[index] = (number / placements) >> bit & 1 == 0;
            }
            Some(Self { markers: places.map(|index| sea.cell_at(index)), sea })
        }))
    }
}
