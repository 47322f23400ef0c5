//! All the ways to simplify a document, in the order in which they pay.

use std::collections::BTreeSet;

use super::layout::Var;
use super::removal::{REPAIRS, Removal, Repair, refit};
use super::values::{Slot, hints};
pub use super::values::{descend, descent_steps};
use super::{ABSENT, Document, Int, Place, ROOT, TOP, VarId, values};
use crate::engine::{Case, Pass};
use crate::grid::Grid;
use crate::grid::edits::Symmetry;

/// A removal is paired with a second change only in documents this small.
const COUPLED_UP_TO: u64 = 48;
const COMPENSATED_UP_TO: u64 = 400;
/// A count that repeats nothing, such as a graph's `n`, has its positions removed only up to this.
const MOST_BARE_POSITIONS: Int = 1_000_000;

/// The variables that name a count's positions, each with its name for the first.
fn pointers(document: &Document, count: VarId) -> Vec<(VarId, Int)> {
    let pointer = |(var, variable): (VarId, &Var)| {
        Some((var, variable.hints.index_into.filter(|target| target.0 == count)?.1))
    };
    document.layout.vars.iter().enumerate().filter_map(pointer).collect()
}

/// The variables whose positions can be removed.
fn counts(document: &Document) -> Vec<VarId> {
    let has_positions =
        |&var: &VarId| document.layout.is_count(var) || !pointers(document, var).is_empty();
    (0..document.layout.vars.len()).filter(has_positions).collect()
}

/// Closes the gaps between the positions that some value names, keeping the first and last or not.
fn unnamed_positions(document: &Document) -> Pass<'_, Document> {
    const MOST_NAMED: usize = 64;
    let counts = counts(document);
    Pass::new(2 * counts.len(), move |number| {
        let count = counts[number / 2];
        let (place, length) = document
            .places(TOP, document.layout.vars[count].axis)
            .zip(&document.columns[count])
            .max_by_key(|run| run.1)?;
        let length = usize::try_from(*length).ok().filter(|&length| length > 0)?;
        let mut named =
            BTreeSet::from_iter([0, length - 1].into_iter().filter(|_| number % 2 == 1));
        for (var, first) in Some(pointers(document, count)).filter(|all| !all.is_empty())? {
            for &value in &document.columns[var][document.span(var, place)] {
                named.extend(
                    usize::try_from(value.saturating_sub(first)).ok().filter(|&at| at < length),
                );
                if named.len() > MOST_NAMED {
                    return None;
                }
            }
        }
        let starts = named.iter().rev().map(|at| at + 1).chain([0]);
        let gaps = starts.zip([length].into_iter().chain(named.iter().rev().copied()));
        gaps.filter(|(start, end)| start < end).try_fold(
            document.clone(),
            |edited, (start, end)| {
                Removal { count, place, positions: start..end }.apply(&edited, Repair::Renumber)
            },
        )
    })
}

/// Each instance of a count, with its number of positions.
fn runs(document: &Document, count: VarId) -> impl Iterator<Item = (Place, usize)> {
    let most = MOST_BARE_POSITIONS.max(2 * document.elements() as Int);
    let places =
        document.places(TOP, document.layout.vars[count].axis).zip(&document.columns[count]);
    places
        .filter(move |&(_, value)| (1..=most).contains(value))
        .map(|(place, &value)| (place, value as usize))
}

fn removals(document: &Document, count: VarId) -> Pass<'_, Document> {
    let of_run = |(place, length)| {
        Pass::over_blocks(length, REPAIRS.len(), move |positions, repair| {
            Removal { count, place, positions }.apply(document, REPAIRS[repair])
        })
    };
    Pass::chain(runs(document, count).map(of_run).collect())
}

/// Every removal of one position, if the document has at most `most` elements.
fn single_removals(document: &Document, most: u64) -> Vec<Removal> {
    let counts = if document.elements() <= most { counts(document) } else { Vec::new() };
    let of_count = |count: VarId| {
        runs(document, count).flat_map(move |(place, length)| {
            (0..length.min(most as usize)).map(move |at| Removal {
                count,
                place,
                positions: at..at + 1,
            })
        })
    };
    counts.into_iter().flat_map(of_count).collect()
}

/// A sum that overflows needs fewer terms if they are larger: halve the count and raise what is left.
fn fewer_but_larger(document: &Document) -> Pass<'_, Document> {
    const RAISES: usize = 3;
    let amounts: Vec<VarId> = values::numeric_vars(document)
        .into_iter()
        .filter(|&var| hints(document, var).index_into.is_none())
        .collect();
    let of_run = |count: VarId, (place, length): (Place, usize)| {
        let (amounts, steps) = (amounts.clone(), descent_steps(length as u128) - 2);
        Pass::new(if amounts.is_empty() { 0 } else { steps * RAISES }, move |number| {
            let kept = length - (length >> (number / RAISES + 1)).max(1);
            let removal = Removal { count, place, positions: kept..length };
            let shorter = removal.apply_plainly(document)?;
            Some(amounts.iter().fold(shorter, |edited, &var| {
                let seen = values::distinct_values(document, &[var]);
                let largest = seen.iter().copied().max_by_key(|value| value.abs()).unwrap_or(0);
                let is_repeated = document.layout.vars[var].axis != place.axis;
                values::mapped(&edited, &[var], |value, hints| match number % RAISES {
                    0 if is_repeated => largest,
                    1 if is_repeated => hints.ceiling * if largest < 0 { -1 } else { 1 },
                    2 => hints.ceiling,
                    _ => value,
                })
            }))
        })
    };
    let all = counts(document)
        .into_iter()
        .flat_map(|count| runs(document, count).take(8).map(move |run| (count, run)));
    Pass::chain(all.map(|(count, run)| of_run(count, run)).collect())
}

/// Removes a row or an element, and adds its values to a neighbour's, which keeps a sum.
fn merges(document: &Document) -> Pass<'_, Document> {
    let (removals, numeric) =
        (single_removals(document, COMPENSATED_UP_TO), values::numeric_vars(document));
    Pass::new(removals.len() * 2, move |number| {
        let (removal, mut merged) = (&removals[number / 2], document.clone());
        let counted = |&&var: &&VarId| {
            document.layout.axes[document.layout.vars[var].axis].count.var_offset()
                == Some((removal.count, 0))
        };
        for &var in
            numeric.iter().filter(counted).filter(|&&var| hints(document, var).index_into.is_none())
        {
            let run = document.under(removal.place, document.layout.vars[var].axis);
            let gone = run.start + removal.positions.start;
            let heir = Some(gone.wrapping_add_signed([1, -1][number % 2]))
                .filter(|heir| run.contains(heir) && run.contains(&gone))?;
            let column = &mut merged.columns[var];
            if column[gone] != ABSENT && column[heir] != ABSENT {
                column[heir] = (column[heir] + column[gone]).min(hints(document, var).ceiling);
            }
        }
        removal.apply(&merged, Repair::Renumber)
    })
}

/// Removes one position and changes one value, for when neither works alone: `k` must drop with `n`.
fn coupled(document: &Document) -> Pass<'_, Document> {
    const CHANGES: usize = 4;
    let shorter = |removal: Removal| removal.apply_plainly(document);
    let of_document = |shorter: Document| {
        let slots: Vec<Slot> =
            values::slots(&shorter, &values::free_vars(&shorter), COUPLED_UP_TO as usize);
        Pass::new(slots.len() * CHANGES, move |number| {
            let (var, instance) = slots[number / CHANGES];
            let (value, hints) = (shorter.columns[var][instance], hints(&shorter, var));
            let changed = match hints.symbols.as_slice() {
                [] => [value - 1, value + 1, hints.floor, hints.ceiling][number % CHANGES],
                symbols => *symbols.get(number % CHANGES)?,
            };
            (changed != value).then(|| values::with(&shorter, &[((var, instance), changed)]))
        })
    };
    let removals = single_removals(document, COUPLED_UP_TO);
    Pass::chain(removals.into_iter().filter_map(shorter).map(of_document).collect())
}

/// Mirror images and the transpose of a grid that is alone in its rows.
fn symmetries(document: &Document) -> Pass<'_, Document> {
    let layout = &document.layout;
    let grids: Vec<VarId> =
        (0..layout.vars.len()).filter(|&var| layout.grid_owner(var) == Some(ROOT)).collect();
    Pass::new(grids.len() * Symmetry::COUNT, move |number| {
        let (var, symmetry) =
            (grids[number / Symmetry::COUNT], Symmetry(number % Symmetry::COUNT + 1));
        let (columns, rows) = (layout.vars[var].axis, layout.axes[layout.vars[var].axis].parent);
        let image = symmetry.grid(&document.grid(var, TOP)?);
        let mut edited = document.clone();
        if image.rows != document.instances(rows) {
            let is_alone =
                layout.vars.iter().filter(|other| layout.is_under(other.axis, rows)).count() == 1;
            let [(height, 0), (width, 0)] =
                [layout.axes[rows].count.var_offset()?, layout.axes[columns].count.var_offset()?]
            else {
                return None;
            };
            if !is_alone {
                return None;
            }
            edited.columns.swap(height, width);
            edited.ends[rows] = vec![image.rows as u32];
            edited.ends[columns] =
                (1..=image.rows).map(|row| (row * image.columns) as u32).collect();
        }
        edited.columns[var] = image.cells;
        Some(edited)
    })
}

impl Document {
    /// The grid of `var` under `owner`, unless it is empty.
    pub fn grid(&self, var: VarId, owner: Place) -> Option<Grid<Int>> {
        let axis = self.layout.vars[var].axis;
        let (rows, cells) = (
            self.under(owner, self.layout.axes[axis].parent).len(),
            &self.columns[var][self.under(owner, axis)],
        );
        (!cells.is_empty()).then(|| Grid {
            rows,
            columns: cells.len() / rows,
            cells: cells.to_vec(),
        })
    }
}

pub fn passes(document: &Document) -> Vec<Pass<'_, Document>> {
    let remove = |count| removals(document, count).named("remove positions");
    // In a large input rows go first: then few positions are named, and the rest can go at once.
    let is_large = document.elements() > COMPENSATED_UP_TO;
    let (named, others): (Vec<_>, Vec<_>) = counts(document)
        .into_iter()
        .partition(|&count| is_large && !pointers(document, count).is_empty());
    let mut passes: Vec<_> = others.into_iter().map(remove).collect();
    passes.push(unnamed_positions(document).named("remove unnamed positions"));
    passes.extend(named.into_iter().map(remove));
    passes.extend(super::strings::passes(document));
    passes.push(merges(document).named("merge neighbours"));
    passes.extend(values::passes(document));
    passes.extend([
        symmetries(document).named("mirror a grid"),
        fewer_but_larger(document).named("fewer but larger"),
        coupled(document).named("remove and change a value"),
    ]);
    // A count may depend on values too, as `sum(k) lines` does.
    passes.into_iter().map(|pass| pass.map(refit)).collect()
}
