//! Reads a pond. Its million numbers take longer than the search, so clean rows get a fast path.

use super::{LONGEST_JUMP, Pond};
use crate::builtin::Builtin;
use crate::grid::Grid;
use crate::grid::rows::read_lines;
use crate::input::{InputError, Scanner};

pub fn pond(scanner: &mut Scanner<'_>) -> Result<Pond, InputError> {
    scanner.begin_line("N and M")?;
    let rows = scanner.number("N", 1..=Pond::FACTS.longest_side)?;
    let columns = scanner.number("M", 1..=Pond::FACTS.longest_side)?;
    scanner.end_line("N and M")?;
    scanner.begin_line("the frog's cell and its home")?;
    let frog = (
        scanner.number("the frog's row", 1..=rows)? - 1,
        scanner.number("the frog's column", 1..=columns)? - 1,
    );
    let home = (
        scanner.number("the home's row", 1..=rows)? - 1,
        scanner.number("the home's column", 1..=columns)? - 1,
    );
    scanner.end_line("the frog's cell and its home")?;
    let mut lengths = Grid::filled(rows, columns, 0);
    let mut padded = Vec::new();
    read_lines(scanner, rows, columns, |scanner, row| {
        let cells = &mut lengths.cells[row * columns..][..columns];
        if clean_row(scanner.rest_of_line(), &mut padded, cells).is_some() {
            scanner.skip_rest_of_line();
            return Ok(());
        }
        for (column, cell) in cells.iter_mut().enumerate() {
            let name = format_args!("cell {} of M = {columns}", column + 1);
            *cell = scanner.number(name, 1..=usize::from(LONGEST_JUMP))? as u16;
        }
        Ok(())
    })?;
    Ok(Pond { lengths, markers: [frog, home] })
}

/// Parses numbers in range that single spaces separate, a machine word at a time.
fn clean_row(line: &[u8], padded: &mut Vec<u8>, cells: &mut [u16]) -> Option<()> {
    if !line.iter().fold(true, |clean, byte| clean & (byte.is_ascii_digit() | (*byte == b' '))) {
        return None;
    }
    if let (pairs, &[last]) = line.as_chunks::<2>()
        && pairs.len() + 1 == cells.len()
    {
        // Single digits are evenly spaced, so that many can be parsed at once.
        let digit =
            |pair: [u8; 2]| u16::from_le_bytes(pair).wrapping_sub(u16::from_le_bytes(*b"0 "));
        cells.iter_mut().zip(pairs).for_each(|(cell, &pair)| *cell = digit(pair));
        cells[pairs.len()] = digit([last, b' ']);
        return cells.iter().fold(true, |clean, cell| clean & (1..=9).contains(cell)).then_some(());
    }
    padded.clear();
    padded.extend_from_slice(line);
    padded.extend_from_slice(b"        ");
    let mut at = 0;
    for cell in cells {
        let word = u64::from_le_bytes(*padded.get(at..)?.first_chunk()?);
        // Digits have bit 4 set, and a space does not.
        let digits = (!word & 0x1010_1010_1010_1010).trailing_zeros() / 8;
        if !(1..=4).contains(&digits) {
            return None;
        }
        // With the last digit in the top byte, two multiplications add up pairs and then halves.
        let aligned = ((word as u32) << (32 - 8 * digits)) & 0x0f0f_0f0f;
        let pairs = (aligned * 10 + (aligned >> 8)) & 0x00ff_00ff;
        *cell = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) as u16;
        if !(1..=LONGEST_JUMP).contains(cell) {
            return None;
        }
        at += digits as usize + 1;
    }
    (at == line.len() + 1).then_some(())
}
