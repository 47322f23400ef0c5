//! How jump lengths are laid out. Uniform ones almost never give an answer above three.

use super::{LONGEST_JUMP, Pond};
use crate::builtin::Shape;
use crate::engine::Dice;
use crate::grid::edits::Symmetry;
use crate::grid::terrain::{Brush, Terrain, notable_cell};
use crate::grid::{Cell, Grid, SIDES};

pub const ALL: &[Shape<Pond>] = &[
    ("short-hops", |pond, dice| {
        uniform(pond, dice.between(1, 3), dice);
        far_apart(pond, dice);
    }),
    ("any-lengths", |pond, dice| {
        let longest = if dice.one_in(4) {
            LONGEST_JUMP.into()
        } else {
            dice.between(1, pond.dead_end().into())
        };
        uniform(pond, longest, dice);
        place(pond, dice);
    }),
    ("dead-ends", |pond, dice| {
        uniform(pond, dice.any_magnitude(1, pond.dead_end().into()), dice);
        sprinkle(pond, dead_end(pond, dice), dice.between(20, 80), dice);
        place(pond, dice);
    }),
    ("planted-route", planted_route),
    ("chambers", chambers),
    ("to-the-edge", to_the_edge),
    ("powers-of-two", |pond, dice| {
        uniform(pond, 2, dice);
        for _ in 0..3 {
            let power = dice.pick(&[16, 32, 64, 128, 256, 256, 512]);
            sprinkle(pond, power + dice.below(4) as u16 - 1, dice.between(10, 50), dice);
        }
        place(pond, dice);
    }),
    ("unreachable-home", |pond, dice| {
        // The search must visit nearly everything, in both layers, before it can say -1.
        uniform(pond, dice.between(1, 2), dice);
        let ((rows, columns), dead) =
            ((pond.lengths.rows, pond.lengths.columns), dead_end(pond, dice));
        pond.lengths.fill_rectangle(rows.saturating_sub(3)..rows, 0..columns, dead);
        pond.lengths.fill_rectangle(0..rows, columns.saturating_sub(3)..columns, dead);
        pond.markers = [(0, 0), pond.lengths.last_cell()];
        mirror(pond, dice);
    }),
];

pub fn on_terrain(pond: &mut Pond, terrain: Terrain, dice: &mut Dice) {
    let brush = Brush { open: dice.pick(&[1, 1, 1, 2]), wall: dead_end(pond, dice), thickness: 1 };
    terrain.paint(&mut pond.lengths, brush, dice);
    if dice.one_in(3) {
        sprinkle(pond, dice.between(2, 4) as u16, dice.between(5, 40), dice);
    }
    place(pond, dice);
}

/// Some length with which every jump leaves the grid.
fn dead_end(pond: &Pond, dice: &mut Dice) -> u16 {
    let any = dice.between(pond.dead_end().into(), LONGEST_JUMP.into()) as u16;
    dice.pick(&[pond.dead_end(), pond.dead_end(), LONGEST_JUMP, any])
}

fn uniform(pond: &mut Pond, longest: usize, dice: &mut Dice) {
    dice.fill(&mut pond.lengths.cells, |cell, bits| {
        *cell = ((usize::from(bits) * longest) >> 16) as u16 + 1
    });
}

fn sprinkle(pond: &mut Pond, length: u16, percent: usize, dice: &mut Dice) {
    let threshold = (percent * 655) as u16;
    dice.fill(&mut pond.lengths.cells, |cell, bits| {
        *cell = if bits < threshold { length } else { *cell }
    });
}

/// Usually in different rows and columns, since otherwise one free jump settles it.
fn place(pond: &mut Pond, dice: &mut Dice) {
    if dice.one_in(3) || pond.lengths.area() > 100_000 {
        return far_apart(pond, dice);
    }
    for _ in 0..2 {
        pond.markers = [(); 2].map(|()| notable_cell(&pond.lengths, dice));
        if pond.frog().0 != pond.home().0 && pond.frog().1 != pond.home().1 {
            break;
        }
    }
}

fn far_apart(pond: &mut Pond, dice: &mut Dice) {
    let corners = Symmetry(dice.pick(&[0, 0, 1, 2, 3]));
    pond.markers = [(0, 0), pond.lengths.last_cell()].map(|cell| corners.cell(&pond.lengths, cell));
}

/// Turns the pond by half a circle, or leaves it.
fn mirror(pond: &mut Pond, dice: &mut Dice) {
    if dice.one_in(2) {
        pond.lengths.cells.reverse();
        pond.markers = pond.markers.map(|cell| Symmetry(3).cell(&pond.lengths, cell));
    }
}

/// One route through dead ends, which turns at every jump and may need the free jump on the way.
fn planted_route(pond: &mut Pond, dice: &mut Dice) {
    let dead = dead_end(pond, dice);
    pond.lengths.cells.fill(dead);
    let (rows, columns) = (pond.lengths.rows, pond.lengths.columns);
    let staircase = dice.one_in(2);
    let longest =
        if staircase { dice.between(1, 2) } else { dice.any_magnitude(1, rows.max(columns)) };
    let start = if staircase { (0, 0) } else { notable_cell(&pond.lengths, dice) };
    let free_jump = dice.below(2 * (rows + columns));
    let mut cell = start;
    for jump in 0..rows + columns {
        let (down, right) = SIDES[jump % 2 + if staircase { 0 } else { 2 * dice.below(2) }];
        let length = dice.between(1, longest) as isize;
        if let Some(next) = pond.lengths.shifted(cell, (down * length, right * length))
            && pond.lengths[next] == dead
        {
            pond.lengths[cell] = if jump == free_jump { dead } else { length as u16 };
            cell = next;
        }
    }
    pond.markers = [start, cell];
    mirror(pond, dice);
}

/// Winding corridors in blocks along the diagonal. They share no row or column, so the free jump
/// cuts at most two of them short, and the answer can be far above N + M.
fn chambers(pond: &mut Pond, dice: &mut Dice) {
    let dead = dead_end(pond, dice);
    let count = dice.between(3, 4);
    let lengths: &mut Grid<u16> = &mut pond.lengths;
    lengths.cells.fill(dead);
    // With 4k + 1 rows a snake ends in the bottom right corner.
    let height = (lengths.rows / count).saturating_sub(1) / 4 * 4 + 1;
    let width = (lengths.columns / count).max(1);
    let mut end: Cell = (0, 0);
    for (top, left) in (0..count).map(|block| (block * height, block * width)) {
        for row in 0..height {
            let turn = if row % 4 == 1 { left + width - 1 } else { left };
            let columns = if row % 2 == 0 { left..left + width } else { turn..turn + 1 };
            lengths.fill_rectangle(top + row..top + row + 1, columns, 1);
        }
        lengths.fill_rectangle(top + height - 1..top + height, left + width..left + width + 1, 1);
        end = ((top + height).min(lengths.rows) - 1, (left + width).min(lengths.columns) - 1);
    }
    pond.markers = [(0, 0), end];
    mirror(pond, dice);
}

/// Every jump lands on an edge, one cell short of it, or one beyond.
fn to_the_edge(pond: &mut Pond, dice: &mut Dice) {
    let (last_row, last_column) = pond.lengths.last_cell();
    for (row, cells) in pond.lengths.cells.chunks_exact_mut(last_column + 1).enumerate() {
        let mut column = 0;
        dice.fill(cells, |cell, bits| {
            let to_edge =
                [row, column, last_row - row, last_column - column][usize::from(bits % 4)];
            *cell = (to_edge as u16 + bits / 4 % 3).saturating_sub(1).clamp(1, LONGEST_JUMP);
            column += 1;
        });
    }
    place(pond, dice);
}
