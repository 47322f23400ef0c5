//! `path g from (1,1) to 'E' avoiding [#]`.

use super::border::{Border, is_on_border};
use crate::document::{Evaluator, Expr, Int, Place, VarId};
use crate::grid::terrain::carve_trail;
use crate::grid::{Cell, Grid, NEVER};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Set, Term};

struct Written(Name, [Node; 2], Set);

struct Path {
    var: VarId,
    ends: [Waypoint; 2],
    avoiding: Vec<Int>,
}

enum Waypoint {
    Cell([Expr; 2]),
    Symbol(Int),
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    const EXAMPLE: &str = "path g from (1,1) to 'E' avoiding [#]";
    if !(cursor.may_start_with_keyword() && cursor.take_word("path")) {
        return Ok(None);
    }
    let (grid, from) = (cursor.name(EXAMPLE)?, cursor.after("from", EXAMPLE)?.expression()?);
    let ends = [from, cursor.after("to", EXAMPLE)?.expression()?];
    Ok(Some(Box::new(Written(grid, ends, cursor.after("avoiding", EXAMPLE)?.set()?))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(grid, [from, to], avoiding) = self;
        let var = compiler.resolver.var(grid)?;
        let owner = compiler.grid_owner(var, grid)?;
        let mut waypoint = |node: &Node| match &node.term {
            Term::Tuple(parts) if parts.len() == 2 => Ok(Waypoint::Cell([
                compiler.single(&parts[0], owner)?,
                compiler.single(&parts[1], owner)?,
            ])),
            &Term::Character(symbol) => Ok(Waypoint::Symbol(symbol.into())),
            &Term::Number(symbol) => Ok(Waypoint::Symbol(symbol)),
            _ => error(&node.span, "a path ends at a cell or at a character", "as in (1,1) or 'S'"),
        };
        let ends = [waypoint(from)?, waypoint(to)?];
        compiler.push(
            Path { var, ends, avoiding: compiler.values(avoiding, var, span)? },
            owner,
            span,
        )
    }
}

impl Waypoint {
    pub fn cell(&self, evaluator: Evaluator<'_>, grid: &Grid<Int>, owner: Place) -> Option<Cell> {
        match self {
            Self::Symbol(symbol) => {
                Some(grid.cell_at(grid.cells.iter().position(|cell| cell == symbol)?))
            }
            Self::Cell(coordinates) => {
                let index = |coordinate: &Expr| {
                    usize::try_from(evaluator.value(coordinate, &owner.into()).ok()?)
                        .ok()?
                        .checked_sub(1)
                };
                Some((index(&coordinates[0])?, index(&coordinates[1])?))
                    .filter(|&cell| grid.contains(cell))
            }
        }
    }
}

impl Path {
    /// The grid and the two ends, if both are in it.
    fn locate(&self, evaluator: Evaluator<'_>, owner: Place) -> Option<(Grid<Int>, [Cell; 2])> {
        let grid = evaluator.document.grid(self.var, owner)?;
        let [from, to] = self.ends.each_ref().map(|end| end.cell(evaluator, &grid, owner));
        Some((grid, [from?, to?]))
    }

    fn joins(&self, grid: &Grid<Int>, [from, to]: [Cell; 2]) -> bool {
        let is_open = |cell: Cell| !self.avoiding.contains(&grid[cell]);
        is_open(from) && grid.steps_from([from], |cell, _| is_open(cell))[to] != NEVER
    }
}

impl Constraint for Path {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        match self.locate(inspector.evaluator, place) {
            Some((grid, ends)) if self.joins(&grid, ends) => Ok(()),
            Some((_, ends)) => {
                let [from, to] = ends.map(|(row, column)| format!("({},{})", row + 1, column + 1));
                overall(format!("no path leads from {from} to {to}"))
            }
            None => overall("an end of the path is not in the grid"),
        }
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Connect(self.var))
    }

    fn repair(&self, draft: &mut dyn Draft, rules: &[Rule], owner: Place) {
        let located = self.locate(draft.evaluator(), owner);
        let Some((grid, ends)) = located.filter(|(grid, ends)| !self.joins(grid, *ends)) else {
            return;
        };
        // Inside a border, the trail is carved in the inner grid, so that it cannot wander onto it.
        let are_inside = ends.iter().all(|&end| !is_on_border(&grid, end));
        let margin = usize::from(are_inside && Border::of(self.var, rules).is_some());
        let mut trail = Grid::filled(grid.rows - 2 * margin, grid.columns - 2 * margin, false);
        let [from, to] = ends.map(|(row, column)| (row - margin, column - margin));
        carve_trail(&mut trail, from, to, true, draft.dice());
        let start = draft.document().span(self.var, owner).start;
        for (row, column) in trail.positions().filter(|&cell| trail[cell]) {
            let at = (row + margin) * grid.columns + column + margin;
            if self.avoiding.contains(&grid.cells[at]) {
                let Some(open) = draft.any_value_except(self.var, &self.avoiding) else { return };
                draft.try_set(self.var, start + at, open);
            }
        }
    }

    fn walls(&self, grid: VarId) -> Option<&[Int]> {
        (grid == self.var).then_some(&self.avoiding)
    }
}
