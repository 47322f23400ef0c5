//! The text of a grid of characters.

use super::{Cell, Grid};
use crate::input::{InputError, Scanner};

/// The characters of a grid whose cells are open or blocked, and may hold a marker.
pub struct Alphabet {
    pub open: u8,
    pub blocked: u8,
    /// Each stands on an open cell.
    pub markers: &'static str,
}

/// Calls `read_row` for each of `rows` lines, and insists that it takes the whole line.
pub fn read_lines(
    scanner: &mut Scanner<'_>,
    rows: usize,
    columns: usize,
    mut read_row: impl FnMut(&mut Scanner<'_>, usize) -> Result<(), InputError>,
) -> Result<(), InputError> {
    for row in 0..rows {
        scanner.begin_line(format_args!("row {} of N = {rows}", row + 1))?;
        read_row(scanner, row)?;
        scanner.end_line(format_args!("M = {columns} cells"))?;
    }
    Ok(())
}

impl Alphabet {
    /// Returns which cells are open. `special` sees every marker, and the first and last cell.
    pub fn read(
        &self,
        scanner: &mut Scanner<'_>,
        rows: usize,
        columns: usize,
        mut special: impl FnMut(u8, Cell) -> Result<(), String>,
    ) -> Result<Grid<bool>, InputError> {
        let (open, blocked) = (self.open, self.blocked);
        let listed = format!("{}{}{}", char::from(open), char::from(blocked), self.markers);
        let mut cells = Vec::with_capacity(rows * columns);
        read_lines(scanner, rows, columns, |scanner, row| {
            let line = scanner.rest_of_line();
            // Folding instead of stopping early lets the compiler check many bytes at once.
            let plain =
                line.iter().fold(true, |plain, &byte| plain & ((byte == open) | (byte == blocked)));
            if plain && line.len() == columns && row > 0 && row + 1 < rows {
                cells.extend(line.iter().map(|&byte| byte == open));
                scanner.skip_rest_of_line();
                return Ok(());
            }
            for column in 0..columns {
                let name = format_args!("cell {} of M = {columns}", column + 1);
                let symbol =
                    scanner.symbol(name, &listed, |byte| listed.as_bytes().contains(&byte))?;
                let is_end = (row, column) == (0, 0) || (row + 1, column + 1) == (rows, columns);
                if is_end || symbol != open && symbol != blocked {
                    special(symbol, (row, column)).map_err(|rule| scanner.error(rule))?;
                }
                cells.push(symbol != blocked);
            }
            Ok(())
        })?;
        Ok(Grid { rows, columns, cells })
    }

    /// `markers` are in the order of [`Self::markers`].
    pub fn write(&self, grid: &Grid<bool>, markers: &[Cell], text: &mut Vec<u8>) {
        let start = text.len();
        for row in grid.cells.chunks_exact(grid.columns) {
            text.extend(row.iter().map(|&open| if open { self.open } else { self.blocked }));
            text.push(b'\n');
        }
        for (&(row, column), symbol) in markers.iter().zip(self.markers.bytes()) {
            text[start + row * (grid.columns + 1) + column] = symbol;
        }
    }
}
