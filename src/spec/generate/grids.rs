//! The built-in terrains, as proposals for a spec's grids.

use super::Sampler;
use super::columns::Column;
use crate::document::Place;
use crate::grid::Grid;
use crate::grid::terrain::{THIN_WALLS, Terrain};
use crate::spec::rule::Draft;

impl Sampler<'_> {
    pub(super) fn propose_terrain(&mut self, column: &mut Column, case: Place) {
        let (var, domain) = (column.var, self.domains[column.var]);
        let mut recipe = self.recipe(var + self.layout.vars.len()).0;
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
            || !recipe.percent(if is_like_a_map { 65 } else { 15 })
        {
            return;
        }
        let avoided = self.spec.rules.iter().find_map(|rule| rule.constraint.walls(var));
        let (axis, avoided) = (self.layout.vars[var].axis, avoided.unwrap_or_default());
        let Some(open) = self.any_value_except(var, avoided) else { return };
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
            let (name, terrain) = recipe.pick(&Terrain::ALL);
            terrain.paint(&mut ground, THIN_WALLS, self.dice);
            self.describe(var, name);
            for value in ground.cells.into_iter().map(|is_open| if is_open { open } else { wall }) {
                let other = varied
                    .filter(|&(replaced, _)| replaced == value)
                    .and_then(|(_, kept)| self.any_value_except(var, &[kept]));
                column.proposed.push(other.unwrap_or(value));
            }
        }
    }
}
