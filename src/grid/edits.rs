//! Ways to make a grid smaller or plainer while its markers and numbers follow along.

use std::ops::Range;

use super::{Cell, Grid};
use crate::engine::{Case, Pass};

/// Edits that try every pair of changes are only affordable up to this many cells.
const PAIRED_EDITS_UP_TO: usize = 100;

/// Whole rows or whole columns.
#[derive(Clone)]
pub struct Cut {
    pub of_rows: bool,
    pub lines: Range<usize>,
}

impl Cut {
    pub fn line_of(&self, (row, column): Cell) -> usize {
        if self.of_rows { row } else { column }
    }

    fn apply<T: Copy>(&self, grid: &mut Grid<T>) {
        let Range { start, end } = self.lines;
        if self.of_rows {
            grid.cells.drain(start * grid.columns..end * grid.columns);
            grid.rows -= end - start;
        } else {
            let rows = grid.cells.chunks_exact(grid.columns);
            grid.cells =
                rows.flat_map(|row| [&row[..start], &row[end..]]).collect::<Vec<_>>().concat();
            grid.columns -= end - start;
        }
    }

    /// Where a marker ends up among `remaining` lines. One on the cut goes to a line beside it.
    fn follow(&self, cell: Cell, remaining: usize, backward: bool) -> Cell {
        let line = match self.line_of(cell) {
            line if line < self.lines.start => line,
            line if line >= self.lines.end => line - self.lines.len(),
            _ => self.lines.start.saturating_sub(usize::from(backward)).min(remaining - 1),
        };
        if self.of_rows { (line, cell.1) } else { (cell.0, line) }
    }
}

/// A mirror image or the transpose.
#[derive(Clone, Copy)]
pub struct Symmetry(pub usize);

impl Symmetry {
    /// Not counting the identity, which is number 0.
    pub const COUNT: usize = 7;

    fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn cell<T>(self, grid: &Grid<T>, (row, column): Cell) -> Cell {
        let row = if self.0 & 1 == 0 { row } else { grid.rows - 1 - row };
        let column = if self.0 & 2 == 0 { column } else { grid.columns - 1 - column };
        if self.transposes() { (column, row) } else { (row, column) }
    }

    pub fn grid<T: Copy>(self, grid: &Grid<T>) -> Grid<T> {
        let mut image = grid.clone();
        if self.transposes() {
            (image.rows, image.columns) = (grid.columns, grid.rows);
        }
        grid.positions().for_each(|cell| image[self.cell(grid, cell)] = grid[cell]);
        image
    }
}

/// A case that is a grid with markers on it.
pub trait Puzzle: Case {
    type Tile: Copy + Eq + Send + Sync;
    const PLAIN_TILE: Self::Tile;
    const MARKERS: usize;
    /// How many values [`Self::other_tile`] may offer.
    const OTHER_TILES: usize;

    fn grid(&self) -> &Grid<Self::Tile>;
    fn parts(&mut self) -> (&mut Grid<Self::Tile>, &mut [Cell]);
    fn is_valid(&self) -> bool;

    /// The `choice`-th replacement worth trying for a tile.
    fn other_tile(&self, tile: Self::Tile, choice: usize) -> Option<Self::Tile>;

    /// Changes whatever measures distances, so that the case means the same after `cut`.
    /// Returns whether there is such a thing.
    fn shorten_across(&mut self, _cut: &Cut) -> bool {
        false
    }

    /// Restores the rules that an edit may have broken, where there is an obvious way.
    fn repair(&mut self) {}

    fn own_passes(&self) -> Vec<Pass<'_, Self>> {
        Vec::new()
    }
}

const CUT_VARIANTS: usize = 4;

/// Variants say whether distances are shortened, and which way displaced markers go.
fn without<P: Puzzle>(case: &P, cut: &Cut, variant: usize) -> Option<P> {
    let lines = cut.line_of((case.grid().rows, case.grid().columns));
    let remaining = lines.checked_sub(cut.lines.len()).filter(|&remaining| remaining > 0)?;
    let (shorten, backward) = (variant & 1 == 1, variant & 2 == 2);
    let mut edited = case.clone();
    let displaces = edited.parts().1.iter().any(|&marker| cut.lines.contains(&cut.line_of(marker)));
    if backward && !displaces || shorten && !edited.shorten_across(cut) {
        return None;
    }
    let (grid, markers) = edited.parts();
    cut.apply(grid);
    markers.iter_mut().for_each(|marker| *marker = cut.follow(*marker, remaining, backward));
    Some(edited)
}

/// Single rows, then single columns.
fn nth_line<T>(grid: &Grid<T>, number: usize) -> Cut {
    let line = number.checked_sub(grid.rows).unwrap_or(number);
    Cut { of_rows: number < grid.rows, lines: line..line + 1 }
}

fn with_marker_moved<P: Puzzle>(mut case: P, number: usize) -> Option<P> {
    let (grid, markers) = case.parts();
    let target = Some(grid.cell_at(number / P::MARKERS)).filter(|&cell| grid.contains(cell))?;
    let other = markers.iter().position(|&marker| marker == target);
    let origin = std::mem::replace(&mut markers[number % P::MARKERS], target);
    // Where markers may not share a cell, the two change places.
    if let Some(other) = other.filter(|_| !case.is_valid()) {
        case.parts().1[other] = origin;
    }
    Some(case)
}

fn with_tile_changed<P: Puzzle>(mut case: P, number: usize) -> Option<P> {
    let index = number / P::OTHER_TILES;
    let tile = case.other_tile(*case.grid().cells.get(index)?, number % P::OTHER_TILES)?;
    case.parts().0.cells[index] = tile;
    Some(case)
}

pub fn passes<P: Puzzle>(case: &P) -> Vec<Pass<'_, P>> {
    let grid = case.grid();
    let cuts = |of_rows: bool, length: usize| {
        Pass::over_blocks(length, CUT_VARIANTS, move |lines, variant| {
            without(case, &Cut { of_rows, lines }, variant)
        })
    };
    let paired = |count: usize| if grid.area() <= PAIRED_EDITS_UP_TO { count } else { 0 };
    // A line that only holds a marker apart, or a wall in place, can go if that moves with it.
    let cut_and = |count: usize, then: fn(P, usize) -> Option<P>| {
        Pass::new(paired((grid.rows + grid.columns) * 2 * count), move |number| {
            let (cut, rest) = (number / count, number % count);
            then(without(case, &nth_line(grid, cut / 2), cut % 2)?, rest)
        })
    };
    // A row and a column together: diagonal routes and square blasts keep their shape.
    let crossing = Pass::new(grid.area().min(900) * CUT_VARIANTS, move |number| {
        let ((row, column), variant) = (grid.cell_at(number / CUT_VARIANTS), number % CUT_VARIANTS);
        let shorter = without(case, &nth_line(grid, row), variant & 1)?;
        without(&shorter, &Cut { of_rows: false, lines: column..column + 1 }, variant >> 1)
    });
    let clearing = Pass::over_blocks(grid.area(), 1, move |block, _| {
        grid.cells[block.clone()].iter().find(|&&tile| tile != P::PLAIN_TILE)?;
        let mut edited = case.clone();
        edited.parts().0.cells[block].fill(P::PLAIN_TILE);
        Some(edited)
    });
    let symmetries = Pass::new(Symmetry::COUNT, move |number| {
        let (symmetry, mut edited) = (Symmetry(number + 1), case.clone());
        let (image, markers) = edited.parts();
        *image = symmetry.grid(grid);
        markers.iter_mut().for_each(|marker| *marker = symmetry.cell(grid, *marker));
        Some(edited)
    });
    let (moves, changes) = (grid.area() * P::MARKERS, grid.area() * P::OTHER_TILES);
    let mut passes = vec![
        cuts(true, grid.rows).named("cut rows"),
        cuts(false, grid.columns).named("cut columns"),
    ];
    passes.extend(case.own_passes());
    passes.extend([
        crossing.named("cut a row and a column"),
        cut_and(moves, with_marker_moved).named("cut and move a marker"),
        cut_and(changes, with_tile_changed).named("cut and change a tile"),
        clearing.named("clear tiles"),
        Pass::new(changes, |at| with_tile_changed(case.clone(), at)).named("change a tile"),
        Pass::new(paired(moves), |at| with_marker_moved(case.clone(), at)).named("move a marker"),
        symmetries.named("mirror"),
    ]);
    let repaired = |mut edited: P| {
        edited.repair();
        Some(edited)
    };
    passes.into_iter().map(|pass| pass.map(repaired)).collect()
}
