//! Vikings, by playing the rounds. `O(N²M²)`.

/// `sea` holds the cells row by row, and positions are `(row, column)` from 0.
pub fn can_win(
    columns: usize,
    sea: &[bool],
    you: (usize, usize),
    ship: (usize, usize),
    treasure: (usize, usize),
) -> bool {
    let index = |(row, column): (usize, usize)| row * columns + column;
    let only = |position| (0..sea.len()).map(|cell| cell == index(position)).collect::<Vec<_>>();
    let mut ship_may_be = only(ship);
    let mut you_may_be = only(you);
    let mut you_a_round_ago = Vec::new();
    loop {
        let mut you_next = after_a_step(columns, sea, &you_may_be);
        let mut ship_next = after_a_step(columns, sea, &ship_may_be);
        for cell in 0..sea.len() {
            ship_next[cell] |= ship_may_be[cell];
        }
        for row in 0..sea.len() / columns {
            kill_along(row * columns..(row + 1) * columns, sea, &ship_next, &mut you_next);
        }
        for column in 0..columns {
            kill_along((column..sea.len()).step_by(columns), sea, &ship_next, &mut you_next);
        }
        if you_next[index(treasure)] {
            return true;
        }
        // Once the game is where it was two rounds ago, it can only repeat itself.
        let repeats = ship_next == ship_may_be && you_next == you_a_round_ago;
        if repeats || !you_next.contains(&true) {
            return false;
        }
        ship_may_be = ship_next;
        you_a_round_ago = std::mem::replace(&mut you_may_be, you_next);
    }
}

/// The sea cells that share a side with one of `from`.
fn after_a_step(columns: usize, sea: &[bool], from: &[bool]) -> Vec<bool> {
    let rows = sea.len() / columns;
    let mut to = vec![false; sea.len()];
    for row in 0..rows {
        for column in 0..columns {
            let cell = row * columns + column;
            to[cell] = sea[cell]
                && (row > 0 && from[cell - columns]
                    || row + 1 < rows && from[cell + columns]
                    || column > 0 && from[cell - 1]
                    || column + 1 < columns && from[cell + 1]);
        }
    }
    to
}

/// You die wherever the ship may be in the same line with only sea between you.
fn kill_along(line: impl Iterator<Item = usize>, sea: &[bool], ship: &[bool], you: &mut [bool]) {
    let line: Vec<usize> = line.collect();
    for stretch in line.split(|&cell| !sea[cell]) {
        if stretch.iter().any(|&cell| ship[cell]) {
            for &cell in stretch {
                you[cell] = false;
            }
        }
    }
}
