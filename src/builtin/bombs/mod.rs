//! Bombs: the fewest D×D blasts that open a way from the top left to the bottom right.

mod explain;
mod fast;
mod mistakes;
#[path = "../../../naive/bombs.rs"]
mod naive;
mod shapes;
mod textbook;

use super::{Builtin, Facts, Mistake, Shape};
use crate::engine::{Case, Complexity, Dice, Output, Pass};
use crate::grid::edits::{Cut, Puzzle};
use crate::grid::picture::Picture;
use crate::grid::rows::Alphabet;
use crate::grid::terrain::Terrain;
use crate::grid::{Cell, Grid};
use crate::input::{InputError, Scanner};
use crate::text::push_line;

const ALPHABET: Alphabet = Alphabet { open: b'.', blocked: b'#', markers: "" };
const LARGEST_BLAST: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    free: Grid<bool>,
    /// D, the side of a blast.
    blast: usize,
}

impl Site {
    fn largest_blast(&self) -> usize {
        LARGEST_BLAST.min(self.free.rows).min(self.free.columns)
    }

    fn goal(&self) -> Cell {
        self.free.last_cell()
    }
}

fn answer(blasts: u32) -> Output {
    Output::Number(blasts.into())
}

impl Case for Site {
    fn write(&self, text: &mut Vec<u8>) {
        push_line(text, [self.free.rows, self.free.columns, self.blast]);
        ALPHABET.write(&self.free, &[], text);
    }

    fn elements(&self) -> u64 {
        self.free.area() as u64
    }

    fn complexity(&self) -> Complexity {
        let header = ((self.blast * 512 + self.free.rows) * self.free.area()) as u128;
        [header].into_iter().chain(self.free.cells.iter().map(|&free| u128::from(!free))).collect()
    }

    fn size_label(&self) -> String {
        self.free.label()
    }
}

impl Puzzle for Site {
    type Tile = bool;
    const PLAIN_TILE: bool = true;
    const MARKERS: usize = 0;
    const OTHER_TILES: usize = 1;

    fn grid(&self) -> &Grid<bool> {
        &self.free
    }

    fn parts(&mut self) -> (&mut Grid<bool>, &mut [Cell]) {
        (&mut self.free, &mut [])
    }

    fn is_valid(&self) -> bool {
        (1..=self.largest_blast()).contains(&self.blast)
            && self.free[(0, 0)]
            && self.free[self.goal()]
    }

    fn other_tile(&self, free: bool, _: usize) -> Option<bool> {
        Some(!free)
    }

    /// A wall that needed a blast of D needs one less for each line that it loses.
    fn shorten_across(&mut self, cut: &Cut) -> bool {
        let before = self.blast;
        self.blast = before.saturating_sub(cut.lines.len()).max(before.div_ceil(2));
        self.blast < before
    }

    fn repair(&mut self) {
        self.blast = self.blast.min(self.largest_blast());
        for corner in [(0, 0), self.goal()] {
            self.free[corner] = true;
        }
    }

    fn own_passes(&self) -> Vec<Pass<'_, Self>> {
        let smaller_blast =
            Pass::new(self.blast - 1, |number| Some(Self { blast: number + 1, ..self.clone() }));
        // The whole picture at a smaller scale, blast included.
        let scaled = Pass::new(3, |number| {
            let (kept, of) = (number + 1, number + 2);
            let scale = |length: usize| (length * kept).div_ceil(of);
            let (rows, columns) = (scale(self.free.rows), scale(self.free.columns));
            let free = Grid::from_fn(rows, columns, |(row, column)| {
                self.free[(row * of / kept, column * of / kept)]
            });
            Some(Self { free, blast: scale(self.blast) })
        });
        vec![scaled.named("scale down"), smaller_blast.named("lower the blast")]
    }
}

impl Builtin for Site {
    const FACTS: Facts = Facts {
        name: "bombs",
        aliases: &["15944", "success"],
        title: "BOJ 15944, UCPC 2018 final \"Success\"",
        milliseconds: 2_000,
        megabytes: 512,
        longest_side: 500,
        fewest_cells: 1,
    };
    const MISTAKES: &[Mistake<Self>] = mistakes::ALL;
    const SHAPES: &[Shape<Self>] = shapes::ALL;

    fn read(scanner: &mut Scanner<'_>) -> Result<Self, InputError> {
        scanner.begin_line("N, M and D")?;
        let rows = scanner.number("N", 1..=Self::FACTS.longest_side)?;
        let columns = scanner.number("M", 1..=Self::FACTS.longest_side)?;
        let blast = scanner.number("D", 1..=LARGEST_BLAST)?;
        if blast > rows.min(columns) {
            return Err(scanner
                .error(format!("D is {blast}, but must be at most N = {rows} and M = {columns}")));
        }
        scanner.end_line("N, M and D")?;
        let free =
            ALPHABET.read(scanner, rows, columns, |symbol, _| match symbol == ALPHABET.open {
                true => Ok(()),
                false => Err("the top-left and bottom-right cells must be free".to_owned()),
            })?;
        Ok(Self { free, blast })
    }

    fn naive(&self) -> Output {
        answer(naive::fewest_blasts(self.free.columns, &self.free.cells, self.blast))
    }

    fn textbook(&self) -> Output {
        answer(textbook::fewest_blasts(self))
    }

    fn fast(&self) -> Output {
        answer(fast::fewest_blasts(self))
    }

    fn naive_cost(&self) -> u64 {
        self.elements() * (2 * self.blast as u64 + 1).pow(2)
    }

    fn explain(&self) -> Picture {
        explain::picture(self)
    }

    fn fill_with(&mut self, terrain: Terrain, dice: &mut Dice) {
        shapes::on_terrain(self, terrain, dice);
    }

    fn all_of_size(rows: usize, columns: usize) -> Option<Pass<'static, Self>> {
        let (area, blasts) = (rows * columns, rows.min(columns));
        Some(Pass::new(blasts << area.saturating_sub(2), move |number| {
            // The first cell's bit and the last one's are always zero.
            let walls = (number / blasts) << 1;
            let free = Grid::from_fn(rows, columns, |(row, column)| {
                walls >> (row * columns + column) & 1 == 0
            });
            Some(Self { free, blast: number % blasts + 1 })
        }))
    }
}
