//! `border [#]`, a clause of `in`: what the edge of a grid is made of.

use crate::document::{Int, Place, VarId};
use crate::grid::{Cell, Grid};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Constraint, Draft, Rule, Stage, all_of_kind};

pub struct Border {
    pub var: VarId,
    pub symbols: Vec<Int>,
    /// What the other cells may be.
    pub inside: Vec<Int>,
}

impl Border {
    pub fn of(var: VarId, rules: &[Rule]) -> Option<&Self> {
        all_of_kind::<Self>(rules).find(|border| border.var == var)
    }
}

pub fn is_on_border<T>(grid: &Grid<T>, (row, column): Cell) -> bool {
    row == 0 || column == 0 || row + 1 == grid.rows || column + 1 == grid.columns
}

impl Constraint for Border {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let Some(grid) = inspector.evaluator.document.grid(self.var, place) else { return Ok(()) };
        let allowed = |cell| if is_on_border(&grid, cell) { &self.symbols } else { &self.inside };
        let mut cells = grid.positions().zip(inspector.values(self.var, place));
        let stray = cells.find(|(cell, (_, value))| !allowed(*cell).contains(value));
        stray.map_or(Ok(()), |(_, (at, _))| inspector.blame_value(self.var, at, ""))
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Outline(self.var))
    }

    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let (document, mut plain) = (draft.document(), self.symbols.clone());
        let grid = document.grid(self.var, owner).unwrap_or_default();
        plain.retain(|symbol| !document.layout.vars[self.var].hints.markers.contains(symbol));
        for (cell, instance) in grid.positions().zip(document.span(self.var, owner)) {
            if is_on_border(&grid, cell) && !self.symbols.contains(&grid[cell]) && !plain.is_empty()
            {
                draft.column_mut(self.var)[instance] = draft.dice().pick(&plain);
            }
        }
    }

    fn admits(&self, var: VarId, symbol: Int) -> bool {
        var != self.var || self.inside.contains(&symbol)
    }

    fn walls(&self, grid: VarId) -> Option<&[Int]> {
        (grid == self.var).then_some(&self.symbols)
    }
}
