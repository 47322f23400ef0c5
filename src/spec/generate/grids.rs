//! Grids: the built-in terrains as proposals, and then borders, markers and paths.

use super::Sampler;
use super::rows::Column;
use crate::document::layout::VarId;
use crate::document::{ABSENT, Int, Place};
use crate::grid::Grid;
use crate::grid::terrain::{THIN_WALLS, Terrain, carve_trail};
use crate::spec::rule::{Test, Waypoint};
use crate::spec::structures::{are_joined, is_on_border};

impl Sampler<'_> {
    fn avoided(&self, var: VarId) -> Vec<Int> {
        let avoided = self.spec.rules.iter().find_map(|rule| match &rule.test {
            Test::Path { var: grid, avoiding, .. }
            | Test::Border { var: grid, symbols: avoiding, .. }
                if *grid == var =>
            {
                Some(avoiding.clone())
            }
            _ => None,
        });
        avoided.unwrap_or_default()
    }

    pub(super) fn propose_terrain(&mut self, column: &mut Column, case: Place) {
        let (var, domain) = (column.var, self.domains[column.var]);
        let Some(owner) = self
            .layout
            .grid_owner(var)
            .filter(|&owner| self.layout.is_under(owner, case.axis) && column.proposed.is_empty())
        else {
            return;
        };
        let is_like_a_map =
            !self.strategy.vars[var].alphabet.is_empty() || domain.high - domain.low < 10;
        if domain.is_empty()
            || self.strategy.vars[var].is_size
            || !self.dice.percent(if is_like_a_map { 65 } else { 15 })
        {
            return;
        }
        let (axis, avoided) = (self.layout.vars[var].axis, self.avoided(var));
        let Some(open) = self.any_value_except(var, &avoided) else { return };
        let wall = avoided
            .iter()
            .copied()
            .find(|wall| self.strategy.vars[var].alphabet.contains(wall))
            .or_else(|| self.any_value_except(var, &[open]));
        let wall = wall.unwrap_or(open);
        // With more than two symbols, the others sometimes stand in for the open ground or the walls.
        let varied = self.dice.pick(&[None, None, Some((open, wall)), Some((wall, open))]);
        for owner in self.document.places(case, owner) {
            let (rows, cells) = (
                self.document.under(owner, self.layout.axes[axis].parent).len(),
                self.document.under(owner, axis).len(),
            );
            if cells == 0 {
                continue;
            }
            let mut ground = Grid::filled(rows, cells / rows, true);
            self.dice.pick(&Terrain::ALL).1.paint(&mut ground, THIN_WALLS, self.dice);
            for value in ground.cells.into_iter().map(|is_open| if is_open { open } else { wall }) {
                let other = varied
                    .filter(|&(replaced, _)| replaced == value)
                    .and_then(|(_, kept)| self.any_value_except(var, &[kept]));
                column.proposed.push(other.unwrap_or(value));
            }
        }
    }

    /// Borders first, then markers inside them, then a path between those.
    pub(super) fn furnish(&mut self, var: VarId, case: Place) {
        for stage in 0..3 {
            for rule in
                self.spec.rules.iter().filter(|rule| self.layout.is_under(rule.axis, case.axis))
            {
                let owners = || self.document.places(case, rule.axis);
                match (&rule.test, stage) {
                    (Test::Border { var: grid, symbols, .. }, 0) if *grid == var => {
                        owners().for_each(|owner| self.draw_border(var, symbols, owner))
                    }
                    (Test::Once { var: grid, symbols }, 1) if *grid == var => {
                        owners().for_each(|owner| self.plant(var, symbols, owner))
                    }
                    (Test::Path { var: grid, ends, avoiding }, 2) if *grid == var => {
                        owners().for_each(|owner| _ = self.clear_path(var, ends, avoiding, owner))
                    }
                    _ => {}
                }
            }
        }
    }

    fn draw_border(&mut self, var: VarId, symbols: &[Int], owner: Place) {
        let grid = self.document.grid(var, owner).unwrap_or_default();
        let plain: Vec<Int> = symbols
            .iter()
            .copied()
            .filter(|symbol| !self.layout.vars[var].hints.markers.contains(symbol))
            .collect();
        for (cell, instance) in
            grid.positions().zip(self.document.under(owner, self.layout.vars[var].axis))
        {
            if is_on_border(&grid, cell) && !symbols.contains(&grid[cell]) && !plain.is_empty() {
                self.document.columns[var][instance] = self.dice.pick(&plain);
            }
        }
    }

    /// The symbols that a border rule allows on the border, if there is such a rule.
    fn border_symbols(&self, var: VarId) -> Option<&[Int]> {
        self.spec.rules.iter().find_map(|rule| match &rule.test {
            Test::Border { var: grid, symbols, .. } if *grid == var => Some(symbols.as_slice()),
            _ => None,
        })
    }

    fn plant(&mut self, var: VarId, markers: &[Int], owner: Place) {
        let span = self.document.under(owner, self.layout.vars[var].axis);
        let walled =
            self.border_symbols(var).map(<[Int]>::to_vec).zip(self.document.grid(var, owner));
        for &marker in markers {
            if self.document.columns[var][span.clone()].contains(&marker) {
                continue;
            }
            let start = match self.dice.below(8) {
                0 => 0,
                1 => span.len().saturating_sub(1),
                _ => self.dice.below(span.len()),
            };
            (start..span.len()).chain(0..start).any(|offset| {
                let value = self.document.columns[var][span.start + offset];
                let is_barred = walled.as_ref().is_some_and(|(border, grid)| {
                    is_on_border(grid, grid.cell_at(offset)) && !border.contains(&marker)
                });
                value != ABSENT
                    && !markers.contains(&value)
                    && !is_barred
                    && self.try_set(var, span.start + offset, marker)
            });
        }
    }

    fn clear_path(
        &mut self,
        var: VarId,
        ends: &[Waypoint; 2],
        avoiding: &[Int],
        owner: Place,
    ) -> Option<()> {
        let grid = self.document.grid(var, owner)?;
        let ends = [
            ends[0].cell(self.evaluator(), &grid, owner)?,
            ends[1].cell(self.evaluator(), &grid, owner)?,
        ];
        if are_joined(&grid, ends, avoiding) {
            return None;
        }
        // Inside a border, the trail is carved in the inner grid, so that it cannot wander onto it.
        let margin = usize::from(
            self.border_symbols(var).is_some() && ends.iter().all(|&end| !is_on_border(&grid, end)),
        );
        let mut trail = Grid::filled(grid.rows - 2 * margin, grid.columns - 2 * margin, false);
        let [from, to] = ends.map(|(row, column)| (row - margin, column - margin));
        carve_trail(&mut trail, from, to, true, self.dice);
        let start = self.document.under(owner, self.layout.vars[var].axis).start;
        for (row, column) in trail
            .positions()
            .filter(|&cell| trail[cell])
            .map(|(row, column)| (row + margin, column + margin))
        {
            if avoiding.contains(&grid[(row, column)]) {
                let open = self.any_value_except(var, avoiding)?;
                self.try_set(var, start + row * grid.columns + column, open);
            }
        }
        Some(())
    }
}
