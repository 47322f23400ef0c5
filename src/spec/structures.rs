//! The checks of rules about a whole structure: markers, borders, paths, permutations and graphs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{Checked, Inspector, Violation, violation};
use super::rule::Waypoint;
use super::syntax::GraphKind;
use crate::document::eval::Evaluator;
use crate::document::expr::Expr;
use crate::document::layout::VarId;
use crate::document::{ABSENT, Int, Place};
use crate::grid::{Cell, Grid, NEVER};

fn overall(values: impl Into<String>) -> Checked {
    Err(Violation { values: values.into(), culprit: None })
}

/// Each instance under `place` that has a value, with the value.
fn values<'a>(
    inspector: &Inspector<'a>,
    var: VarId,
    place: Place,
) -> impl Iterator<Item = (usize, Int)> + Clone + use<'a> {
    let document = inspector.evaluator.document;
    let span = document.under(place, document.layout.vars[var].axis);
    span.map(move |at| (at, document.columns[var][at])).filter(|&(_, value)| value != ABSENT)
}

pub fn once(inspector: &Inspector<'_>, var: VarId, symbols: &[Int], place: Place) -> Checked {
    let variable = &inspector.evaluator.document.layout.vars[var];
    for &symbol in symbols {
        let mut occurrences = values(inspector, var, place).filter(|&(_, value)| value == symbol);
        if occurrences.next().is_none() {
            return overall(format!("{} has no {}", variable.name, variable.show(symbol)));
        }
        if let Some((at, _)) = occurrences.next() {
            return violation(format!("{} is the second", inspector.describe(var, at)), var, at);
        }
    }
    Ok(())
}

pub fn is_on_border<T>(grid: &Grid<T>, (row, column): Cell) -> bool {
    row == 0 || column == 0 || row + 1 == grid.rows || column + 1 == grid.columns
}

pub fn border(
    inspector: &Inspector<'_>,
    var: VarId,
    symbols: &[Int],
    inside: &[Int],
    place: Place,
) -> Checked {
    let Some(grid) = inspector.evaluator.document.grid(var, place) else { return Ok(()) };
    let allowed = |cell: Cell| if is_on_border(&grid, cell) { symbols } else { inside };
    let stray = grid
        .positions()
        .zip(values(inspector, var, place))
        .find(|(cell, (_, value))| !allowed(*cell).contains(value));
    stray.map_or(Ok(()), |(_, (at, _))| violation(inspector.describe(var, at), var, at))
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

pub fn are_joined(grid: &Grid<Int>, [from, to]: [Cell; 2], avoiding: &[Int]) -> bool {
    !avoiding.contains(&grid[from])
        && grid.steps_from([from], |cell, _| !avoiding.contains(&grid[cell]))[to] != NEVER
}

pub fn path(
    inspector: &Inspector<'_>,
    var: VarId,
    ends: &[Waypoint; 2],
    avoiding: &[Int],
    place: Place,
) -> Checked {
    let grid = inspector.evaluator.document.grid(var, place).unwrap_or_default();
    match ends.each_ref().map(|end| end.cell(inspector.evaluator, &grid, place)) {
        [Some(from), Some(to)] if are_joined(&grid, [from, to], avoiding) => Ok(()),
        [Some(from), Some(to)] => overall(format!(
            "no path leads from ({},{}) to ({},{})",
            from.0 + 1,
            from.1 + 1,
            to.0 + 1,
            to.1 + 1
        )),
        _ => overall("an end of the path is not in the grid"),
    }
}

pub fn permutation(inspector: &Inspector<'_>, var: VarId, place: Place) -> Checked {
    let mut seen = vec![false; values(inspector, var, place).count()];
    let length = seen.len();
    for (at, value) in values(inspector, var, place) {
        match usize::try_from(value - 1).ok().and_then(|index| seen.get_mut(index)) {
            None => {
                return violation(
                    format!("{} is not from 1 to {length}", inspector.describe(var, at)),
                    var,
                    at,
                );
            }
            Some(true) => {
                return violation(format!("{} is a repeat", inspector.describe(var, at)), var, at);
            }
            Some(seen) => *seen = true,
        }
    }
    Ok(())
}

pub fn graph(
    inspector: &Inspector<'_>,
    kind: GraphKind,
    [from, to]: [VarId; 2],
    vertices: &[Expr; 2],
    place: Place,
) -> Checked {
    let [Ok(first), Ok(last)] =
        vertices.each_ref().map(|limit| inspector.evaluator.value(limit, &place.into()))
    else {
        return overall("the range of the vertices has no value");
    };
    // Only the vertices that edges touch get a number, so a huge range costs nothing.
    let mut numbers = FxHashMap::default();
    let (mut edges, mut pairs) = (Vec::new(), FxHashSet::default());
    for ((at, one), (_, other)) in values(inspector, from, place).zip(values(inspector, to, place))
    {
        let complain = |what: &str| violation(format!("the edge {one} {other} {what}"), from, at);
        if [one, other].iter().any(|end| !(first..=last).contains(end)) {
            return complain(&format!("has an end outside {first}..{last}"));
        }
        let [one, other] = [one, other].map(|end| {
            let next = numbers.len();
            *numbers.entry(end).or_insert(next)
        });
        if one == other && (kind.simple || kind.acyclic) {
            return complain("is a loop");
        }
        if kind.simple
            && !pairs.insert(if kind.directed {
                (one, other)
            } else {
                (one.min(other), one.max(other))
            })
        {
            return complain("is a repeat");
        }
        edges.push((one, other));
    }
    let count = last.saturating_sub(first).saturating_add(1);
    if kind.tree && edges.len() as Int != count - 1 {
        return overall(format!("there are {} edges for {count} vertices", edges.len()));
    }
    if kind.connected && count > 1 && unions(numbers.len(), &edges) as Int != count - 1 {
        return overall("it is not connected");
    }
    if kind.acyclic && has_cycle(numbers.len(), edges) {
        return overall("it has a cycle");
    }
    Ok(())
}

/// How many edges join two components.
fn unions(vertices: usize, edges: &[(usize, usize)]) -> usize {
    let mut leader: Vec<usize> = (0..vertices).collect();
    let joins = |&&(one, other): &&(usize, usize)| {
        let [one, other] = [one, other].map(|mut vertex| {
            while leader[vertex] != vertex {
                leader[vertex] = leader[leader[vertex]];
                vertex = leader[vertex];
            }
            vertex
        });
        leader[one] = other;
        one != other
    };
    edges.iter().filter(joins).count()
}

fn has_cycle(vertices: usize, mut edges: Vec<(usize, usize)>) -> bool {
    edges.sort_unstable();
    let mut waiting_for = vec![0; vertices];
    edges.iter().for_each(|&(_, to)| waiting_for[to] += 1);
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| waiting_for[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &(_, to) in edges[edges.partition_point(|&(from, _)| from < vertex)..]
            .iter()
            .take_while(|&&(from, _)| from == vertex)
        {
            waiting_for[to] -= 1;
            ready.extend((waiting_for[to] == 0).then_some(to));
        }
    }
    waiting_for.iter().any(|&edges| edges > 0)
}
