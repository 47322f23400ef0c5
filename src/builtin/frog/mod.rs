//! Frog: each cell says how far the frog jumps from it, but once it may jump any distance.

mod explain;
mod fast;
mod mistakes;
#[path = "../../../naive/frog.rs"]
mod naive;
mod read;
mod shapes;
mod textbook;

use super::{Builtin, Facts, Mistake, Shape};
use crate::engine::{Case, Complexity, Dice, Output, Pass};
use crate::grid::edits::{Cut, Puzzle};
use crate::grid::picture::Picture;
use crate::grid::terrain::Terrain;
use crate::grid::{Cell, Grid};
use crate::input::{InputError, Scanner};
use crate::text::push_line;

const LONGEST_JUMP: u16 = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pond {
    lengths: Grid<u16>,
    /// The frog and its home.
    markers: [Cell; 2],
}

impl Pond {
    fn frog(&self) -> Cell {
        self.markers[0]
    }

    fn home(&self) -> Cell {
        self.markers[1]
    }

    /// The shortest length with which no jump stays on the grid.
    fn dead_end(&self) -> u16 {
        self.lengths.rows.max(self.lengths.columns) as u16
    }

    fn header(&self) -> [usize; 4] {
        [self.frog().0, self.frog().1, self.home().0, self.home().1].map(|index| index + 1)
    }

    fn with_lengths(&self, change: impl FnMut(u16) -> u16) -> Self {
        Self { lengths: self.lengths.map(change), ..*self }
    }
}

fn answer(jumps: Option<u32>) -> Output {
    Output::Number(jumps.map_or(-1, i64::from))
}

impl Case for Pond {
    fn write(&self, text: &mut Vec<u8>) {
        text.reserve(3 * self.lengths.area() + 32);
        push_line(text, [self.lengths.rows, self.lengths.columns]);
        push_line(text, self.header());
        for row in self.lengths.cells.chunks_exact(self.lengths.columns) {
            push_line(text, row.iter().copied());
        }
    }

    fn elements(&self) -> u64 {
        self.lengths.area() as u64
    }

    fn complexity(&self) -> Complexity {
        let header =
            [self.lengths.rows].into_iter().chain(self.header()).map(|number| number as u128);
        header.chain(self.lengths.cells.iter().map(|&length| u128::from(length))).collect()
    }

    fn size_label(&self) -> String {
        self.lengths.label()
    }
}

impl Puzzle for Pond {
    type Tile = u16;
    const PLAIN_TILE: u16 = 1;
    const MARKERS: usize = 2;
    const OTHER_TILES: usize = 8;

    fn grid(&self) -> &Grid<u16> {
        &self.lengths
    }

    fn parts(&mut self) -> (&mut Grid<u16>, &mut [Cell]) {
        (&mut self.lengths, &mut self.markers)
    }

    fn is_valid(&self) -> bool {
        self.markers.iter().all(|&marker| self.lengths.contains(marker))
            && self.lengths.cells.iter().all(|length| (1..=LONGEST_JUMP).contains(length))
    }

    fn other_tile(&self, length: u16, choice: usize) -> Option<u16> {
        // Keeping the low byte keeps a failure that comes from a narrow integer.
        let choices =
            [1, 2, 3, self.dead_end(), length % 256, length % 256 + 256, length / 2, length - 1];
        Some(choices[choice]).filter(|&other| other != length && other > 0)
    }

    /// Jumps over the cut get shorter, so that they land where they did.
    fn shorten_across(&mut self, cut: &Cut) -> bool {
        let lines = cut.line_of((self.lengths.rows, self.lengths.columns));
        for cell in self.lengths.positions() {
            let (line, length) = (cut.line_of(cell), usize::from(self.lengths[cell]));
            let forward =
                line < cut.lines.start && (cut.lines.end..lines).contains(&(line + length));
            let backward = line >= cut.lines.end
                && line.checked_sub(length).is_some_and(|to| to < cut.lines.start);
            if forward || backward {
                self.lengths[cell] -= cut.lines.len() as u16;
            }
        }
        true
    }

    fn own_passes(&self) -> Vec<Pass<'_, Self>> {
        let capped =
            Pass::new(1, |_| Some(self.with_lengths(|length| length.min(self.dead_end()))));
        vec![capped.named("cap the jumps")]
    }
}

impl Builtin for Pond {
    const FACTS: Facts = Facts {
        name: "frog",
        aliases: &["25189"],
        title: "BOJ 25189, the cynical frog",
        milliseconds: 1_500,
        megabytes: 1_024,
        longest_side: 1_000,
        fewest_cells: 1,
    };
    const MISTAKES: &[Mistake<Self>] = mistakes::ALL;
    const SHAPES: &[Shape<Self>] = shapes::ALL;

    fn read(scanner: &mut Scanner<'_>) -> Result<Self, InputError> {
        read::pond(scanner)
    }

    fn naive(&self) -> Output {
        answer(naive::fewest_jumps(
            self.lengths.columns,
            &self.lengths.cells,
            self.frog(),
            self.home(),
        ))
    }

    fn textbook(&self) -> Output {
        answer(textbook::fewest_jumps(self))
    }

    fn fast(&self) -> Output {
        answer(fast::fewest_jumps(self))
    }

    fn naive_cost(&self) -> u64 {
        2 * self.elements() * (self.lengths.rows + self.lengths.columns) as u64
    }

    fn explain(&self) -> Picture {
        explain::picture(self)
    }

    fn fill_with(&mut self, terrain: Terrain, dice: &mut Dice) {
        shapes::on_terrain(self, terrain, dice);
    }

    fn all_of_size(rows: usize, columns: usize) -> Option<Pass<'static, Self>> {
        let (area, longest) = (rows * columns, rows.max(columns));
        let count = longest.checked_pow(area as u32)?.checked_mul(area * area)?;
        Some(Pass::new(count, move |mut number| {
            let mut digit = |base: usize| {
                let digit = number % base;
                number /= base;
                digit
            };
            let places = [digit(area), digit(area)];
            let lengths = Grid::from_fn(rows, columns, |_| digit(longest) as u16 + 1);
            Some(Self { markers: places.map(|index| lengths.cell_at(index)), lengths })
        }))
    }

    fn enumeration_cap(&self) -> Option<(&'static str, bool)> {
        let within = self.lengths.cells.iter().all(|&length| length <= self.dead_end());
        Some(("jumps up to the grid's longer side", within))
    }
}
