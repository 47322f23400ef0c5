//! What grid problems share: the grid itself, its text, terrains, sizes and edits.

pub mod edits;
pub mod frontier;
pub mod picture;
pub mod rows;
pub mod sizes;
pub mod terrain;

use std::collections::VecDeque;
use std::ops::{Index, IndexMut, Range};

/// Row and column, from 0.
pub type Cell = (usize, usize);
pub type Offset = (isize, isize);

pub const SIDES: [Offset; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub const CORNERS: [Offset; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];
/// The distance of a cell that cannot be reached.
pub const NEVER: u32 = u32::MAX;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub cells: Vec<T>,
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, (row, column): Cell) -> &T {
        &self.cells[row * self.columns + column]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, (row, column): Cell) -> &mut T {
        &mut self.cells[row * self.columns + column]
    }
}

impl<T: Copy> Grid<T> {
    pub fn filled(rows: usize, columns: usize, value: T) -> Self {
        Self { rows, columns, cells: vec![value; rows * columns] }
    }

    pub fn from_fn(rows: usize, columns: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self { rows, columns, cells: positions(rows, columns).map(value).collect() }
    }

    /// [`Self::filled`] in the buffer that is already there.
    pub fn reset(&mut self, rows: usize, columns: usize, value: T) {
        (self.rows, self.columns) = (rows, columns);
        self.cells.clear();
        self.cells.resize(rows * columns, value);
    }

    /// A grid of the same size.
    pub fn like<U: Copy>(&self, value: U) -> Grid<U> {
        Grid::filled(self.rows, self.columns, value)
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Grid<U> {
        Grid {
            rows: self.rows,
            columns: self.columns,
            cells: self.cells.iter().copied().map(convert).collect(),
        }
    }

    pub fn area(&self) -> usize {
        self.cells.len()
    }

    pub fn label(&self) -> String {
        format!("{}×{}", self.rows, self.columns)
    }

    pub fn cell_at(&self, index: usize) -> Cell {
        (index / self.columns, index % self.columns)
    }

    pub fn last_cell(&self) -> Cell {
        (self.rows - 1, self.columns - 1)
    }

    pub fn positions(&self) -> impl DoubleEndedIterator<Item = Cell> + use<T> {
        positions(self.rows, self.columns)
    }

    pub fn contains(&self, (row, column): Cell) -> bool {
        row < self.rows && column < self.columns
    }

    pub fn shifted(&self, (row, column): Cell, (down, right): Offset) -> Option<Cell> {
        Some((row.wrapping_add_signed(down), column.wrapping_add_signed(right)))
            .filter(|&cell| self.contains(cell))
    }

    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        SIDES.into_iter().filter_map(move |side| self.shifted(cell, side))
    }

    pub fn fill_rectangle(&mut self, rows: Range<usize>, columns: Range<usize>, value: T) {
        let columns = columns.start.min(self.columns)..columns.end.min(self.columns);
        for row in rows.start..rows.end.min(self.rows) {
            self.cells[row * self.columns..][columns.clone()].fill(value);
        }
    }

    /// Breadth-first distances by side steps. `may_enter` gets a cell and the number of the step.
    pub fn steps_from(
        &self,
        starts: impl IntoIterator<Item = Cell>,
        mut may_enter: impl FnMut(Cell, u32) -> bool,
    ) -> Grid<u32> {
        let mut steps = self.like(NEVER);
        let mut queue: VecDeque<Cell> = starts.into_iter().collect();
        queue.iter().for_each(|&start| steps[start] = 0);
        while let Some(cell) = queue.pop_front() {
            let step = steps[cell] + 1;
            for next in self.neighbours(cell) {
                if steps[next] == NEVER && may_enter(next, step) {
                    steps[next] = step;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    /// A copy inside a one-cell frame of `frame`, so that neighbours need no bounds check.
    pub fn pad_into<U: Copy>(&self, padded: &mut Vec<U>, frame: U, convert: impl Fn(T) -> U) {
        padded.clear();
        padded.reserve((self.rows + 2) * (self.columns + 2));
        padded.resize(self.columns + 3, frame);
        for row in self.cells.chunks_exact(self.columns) {
            padded.extend(row.iter().map(|&value| convert(value)));
            padded.extend([frame; 2]);
        }
        padded.resize((self.rows + 2) * (self.columns + 2), frame);
    }

    /// Where [`Self::pad_into`] puts a cell.
    pub fn padded_index(&self, (row, column): Cell) -> usize {
        (row + 1) * (self.columns + 2) + column + 1
    }
}

impl Grid<u32> {
    /// In a grid of distances, a reached cell with the greatest.
    pub fn farthest(&self) -> Cell {
        let reached = self.cells.iter().enumerate().filter(|&(_, &steps)| steps != NEVER);
        self.cell_at(reached.max_by_key(|&(_, &steps)| steps).map_or(0, |(index, _)| index))
    }
}

fn positions(rows: usize, columns: usize) -> impl DoubleEndedIterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}
