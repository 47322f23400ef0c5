//! Named patterns of open and blocked cells. Each draws its parameters afresh.

use super::{Cell, Grid, SIDES};
use crate::engine::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Open,
    Solid,
    Scatter,
    Maze,
    Snake,
    Spiral,
    Rooms,
    Bands,
    Blocks,
    Lattice,
    Trail,
    Comb,
    Fractal,
}

/// The two values that a terrain is made of, and how thick its walls are.
#[derive(Clone, Copy)]
pub struct Brush<T> {
    pub open: T,
    pub wall: T,
    pub thickness: usize,
}

pub const THIN_WALLS: Brush<bool> = Brush { open: true, wall: false, thickness: 1 };

impl Terrain {
    pub const ALL: [(&str, Self); 13] = [
        ("open", Self::Open),
        ("solid", Self::Solid),
        ("scatter", Self::Scatter),
        ("maze", Self::Maze),
        ("snake", Self::Snake),
        ("spiral", Self::Spiral),
        ("rooms", Self::Rooms),
        ("bands", Self::Bands),
        ("blocks", Self::Blocks),
        ("lattice", Self::Lattice),
        ("trail", Self::Trail),
        ("comb", Self::Comb),
        ("fractal", Self::Fractal),
    ];

    /// The pattern, half of the time with a few cells flipped.
    pub fn paint<T: Copy + Eq>(self, grid: &mut Grid<T>, brush: Brush<T>, dice: &mut Dice) {
        self.paint_cleanly(grid, brush, dice);
        if dice.one_in(2) {
            for _ in 0..dice.any_magnitude(1, 2 + grid.area() / 16) {
                let cell = random_cell(grid, dice);
                grid[cell] = if grid[cell] == brush.wall { brush.open } else { brush.wall };
            }
        }
    }

    pub fn paint_cleanly<T: Copy + Eq>(self, grid: &mut Grid<T>, brush: Brush<T>, dice: &mut Dice) {
        let Brush { open, wall, thickness } = brush;
        let upright = dice.one_in(2);
        let length = if upright { grid.rows } else { grid.columns };
        // `is_wall` gets the line, and the position along it.
        let mut pattern = |is_wall: &dyn Fn(usize, usize) -> bool| {
            for (row, cells) in grid.cells.chunks_exact_mut(grid.columns).enumerate() {
                for (column, cell) in cells.iter_mut().enumerate() {
                    let blocked = if upright { is_wall(column, row) } else { is_wall(row, column) };
                    *cell = if blocked { wall } else { open };
                }
            }
        };
        let period = thickness + 1;
        match self {
            Self::Open => grid.cells.fill(open),
            Self::Solid => grid.cells.fill(wall),
            Self::Scatter => scatter(grid, brush, dice.between(2, 98), dice),
            Self::Maze => maze(grid, brush, dice),
            Self::Snake => pattern(&|line, along| {
                let gap = if line / period % 2 == 0 { length - 1 } else { 0 };
                line % period != 0 && along != gap
            }),
            Self::Spiral => spiral(grid, brush),
            Self::Fractal => fractal(grid, brush),
            Self::Rooms => {
                let (high, wide) = (dice.any_magnitude(1, length), dice.any_magnitude(1, length));
                pattern(&|line, along| {
                    line % (high + thickness) >= high || along % (wide + thickness) >= wide
                });
            }
            Self::Bands => {
                let (gap, slant) = (dice.between(1, 3), dice.below(3));
                pattern(&|line, along| {
                    (line + [0, along, length - along][slant]) % (gap + thickness) >= gap
                });
            }
            Self::Blocks => blocks(grid, brush, dice),
            Self::Lattice => {
                let (kind, shift) = (dice.below(3), dice.below(2));
                pattern(&|line, along| match kind {
                    0 => (line / thickness + along / thickness) % 2 == shift,
                    1 => (line + shift) % period != 0 && (along + shift) % period != 0,
                    _ => line % period != 0 || along % period != 0,
                });
            }
            Self::Trail => {
                scatter(grid, brush, dice.pick(&[55, 80, 100]), dice);
                carve_trail(grid, (0, 0), grid.last_cell(), open, dice);
            }
            Self::Comb => {
                let spine = dice.pick(&[0, length / 2, length - 1]);
                pattern(&|line, along| line % period != 0 && along != spine);
            }
        }
    }
}

pub fn random_cell<T>(grid: &Grid<T>, dice: &mut Dice) -> Cell {
    (dice.below(grid.rows), dice.below(grid.columns))
}

/// A random cell, on an edge or in a corner more often than chance would have it.
pub fn notable_cell<T>(grid: &Grid<T>, dice: &mut Dice) -> Cell {
    let mut coordinate = |length: usize| match dice.below(6) {
        0 => 0,
        1 => length - 1,
        _ => dice.below(length),
    };
    (coordinate(grid.rows), coordinate(grid.columns))
}

pub fn scatter<T: Copy>(grid: &mut Grid<T>, brush: Brush<T>, wall_percent: usize, dice: &mut Dice) {
    let threshold = wall_percent * 65_536 / 100;
    dice.fill(&mut grid.cells, |cell, bits| {
        *cell = if usize::from(bits) < threshold { brush.wall } else { brush.open };
    });
}

/// Opens a wandering route of side steps between two cells.
pub fn carve_trail<T: Copy>(grid: &mut Grid<T>, from: Cell, to: Cell, open: T, dice: &mut Dice) {
    let wander = dice.pick(&[0, 20, 50]);
    let mut cell = from;
    grid[cell] = open;
    while cell != to {
        let (down, right) = (to.0 as isize - cell.0 as isize, to.1 as isize - cell.1 as isize);
        let side = if dice.percent(wander) {
            dice.pick(&SIDES)
        } else if dice.below(down.unsigned_abs() + right.unsigned_abs()) < down.unsigned_abs() {
            (down.signum(), 0)
        } else {
            (0, right.signum())
        };
        cell = grid.shifted(cell, side).unwrap_or(cell);
        grid[cell] = open;
    }
}

/// A depth-first maze, whose corridors are long.
fn maze<T: Copy + Eq>(grid: &mut Grid<T>, brush: Brush<T>, dice: &mut Dice) {
    let period = brush.thickness as isize + 1;
    grid.cells.fill(brush.wall);
    grid.cells[0] = brush.open;
    let mut path = vec![(0, 0)];
    while let Some(&cell) = path.last() {
        let first = dice.below(4);
        let unvisited = (first..first + 4).find_map(|turn| {
            let (down, right) = SIDES[turn % 4];
            grid.shifted(cell, (down * period, right * period))
                .filter(|&next| grid[next] == brush.wall)
        });
        match unvisited {
            None => _ = path.pop(),
            Some(next) => {
                let span = |from: usize, to: usize| from.min(to)..from.max(to) + 1;
                grid.fill_rectangle(span(cell.0, next.0), span(cell.1, next.1), brush.open);
                path.push(next);
            }
        }
    }
}

fn spiral<T: Copy + Eq>(grid: &mut Grid<T>, brush: Brush<T>) {
    let period = brush.thickness as isize + 1;
    grid.cells.fill(brush.wall);
    grid.cells[0] = brush.open;
    let mut cell = (0, 0);
    for (leg, &(down, right)) in SIDES.iter().cycle().enumerate() {
        let mut length = 0;
        while let Some(next) = grid.shifted(cell, (down, right))
            && grid[next] == brush.wall
            && grid
                .shifted(cell, (down * period, right * period))
                .is_none_or(|far| grid[far] == brush.wall)
        {
            grid[next] = brush.open;
            (cell, length) = (next, length + 1);
        }
        if length < period && leg > 0 {
            break;
        }
    }
}

/// An H-tree. Its many leaves are equally far away, so a search's queue grows far beyond N + M.
fn fractal<T: Copy>(grid: &mut Grid<T>, brush: Brush<T>) {
    grid.cells.fill(brush.wall);
    let shortest = brush.thickness + 1;
    let fitting = grid.rows.min(grid.columns).saturating_sub(1) / 4 / shortest;
    let mut centres = vec![(grid.rows / 2, grid.columns / 2)];
    grid[centres[0]] = brush.open;
    for level in (0..fitting.checked_ilog2().map_or(0, |log| log + 1)).rev() {
        for (down, right) in [(0, shortest << level), (shortest << level, 0)] {
            let branch = |&(row, column): &Cell| {
                grid.fill_rectangle(
                    row - down..row + down + 1,
                    column - right..column + right + 1,
                    brush.open,
                );
                [(row - down, column - right), (row + down, column + right)]
            };
            centres = centres.iter().flat_map(branch).collect();
        }
    }
}

/// Rectangles of wall on open ground, or the other way round.
fn blocks<T: Copy>(grid: &mut Grid<T>, brush: Brush<T>, dice: &mut Dice) {
    let (ground, block) =
        if dice.one_in(2) { (brush.open, brush.wall) } else { (brush.wall, brush.open) };
    grid.cells.fill(ground);
    let reach = dice.any_magnitude(1, grid.rows.max(grid.columns).div_ceil(2));
    let typical_area = reach.min(grid.rows) * reach.min(grid.columns);
    for _ in 0..dice.between(1, 1 + 2 * grid.area() / (typical_area + 4)) {
        let (row, column) = random_cell(grid, dice);
        grid.fill_rectangle(
            row..row + dice.between(1, reach),
            column..column + dice.between(1, reach),
            block,
        );
    }
}
