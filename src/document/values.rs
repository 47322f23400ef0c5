//! Edits that keep a document's shape and simplify its values.

use super::{ABSENT, Document, Hints, Int, Item, Kind, Promise, VarId};
use crate::engine::Pass;
use crate::shapes::prime_near;

/// Edits of pairs, and of each distinct value, are only affordable for this many.
const PAIRED_UP_TO: usize = 24;
const CLASSES_UP_TO: usize = 64;

/// A variable and one of its instances.
pub type Slot = (VarId, usize);

pub fn descent_steps(distance: u128) -> usize {
    (u128::BITS - distance.leading_zeros()) as usize + 2
}

/// All the way to `floor`, then half, a quarter and so on. Retrying a step that worked makes this a
/// binary search. The last steps flip a sign and keep parity.
pub fn descend(value: Int, floor: Int, step: usize, steps: usize) -> Option<Int> {
    let distance = value.checked_sub(floor)?;
    let lowered = match steps - step {
        1 if distance.abs() > 2 => value - 2 * distance.signum(),
        2 if value < 0 => -value,
        _ => value - distance / (1 << step.min(126)),
    };
    (lowered != value).then_some(lowered)
}

fn is_tag(items: &[Item], var: VarId) -> bool {
    items.iter().any(|item| match item {
        Item::Line(_) | Item::Words { .. } => false,
        Item::Repeat { body, .. } => is_tag(body, var),
        Item::OneOf { tag, .. } => *tag == var,
    })
}

/// The variables whose values can change without changing the shape.
pub fn free_vars(document: &Document) -> Vec<VarId> {
    let layout = &document.layout;
    let shapes = |var| {
        layout.is_count(var) || is_tag(&layout.body, var) || layout.vars[var].kind == Kind::Length
    };
    (0..layout.vars.len()).filter(|&var| !shapes(var)).collect()
}

pub fn numeric_vars(document: &Document) -> Vec<VarId> {
    free_vars(document).into_iter().filter(|&var| hints(document, var).symbols.is_empty()).collect()
}

pub fn hints(document: &Document, var: VarId) -> &Hints {
    &document.layout.vars[var].hints
}

/// The values of `vars`, unless there are more than `most`.
pub fn slots(document: &Document, vars: &[VarId], most: usize) -> Vec<Slot> {
    let all = vars
        .iter()
        .flat_map(|&var| (0..document.columns[var].len()).map(move |instance| (var, instance)));
    let slots: Vec<Slot> = all
        .filter(|&(var, instance)| document.columns[var][instance] != ABSENT)
        .take(most + 1)
        .collect();
    if slots.len() > most { Vec::new() } else { slots }
}

pub fn mapped(
    document: &Document,
    vars: &[VarId],
    change: impl Fn(Int, &Hints) -> Int,
) -> Document {
    let mut edited = document.clone();
    for &var in vars {
        let present = edited.columns[var].iter_mut().filter(|value| **value != ABSENT);
        present.for_each(|value| *value = change(*value, hints(document, var)));
    }
    edited
}

pub fn with(document: &Document, changes: &[(Slot, Int)]) -> Document {
    let mut edited = document.clone();
    changes.iter().for_each(|&((var, instance), value)| edited.columns[var][instance] = value);
    edited
}

pub fn distinct_values(document: &Document, vars: &[VarId]) -> Vec<Int> {
    let mut values: Vec<Int> =
        vars.iter().flat_map(|&var| &document.columns[var]).copied().collect();
    values.retain(|&value| value != ABSENT);
    values.sort_unstable();
    values.dedup();
    values
}

/// Changes all values of `vars` alike, which keeps their order or their differences.
fn together(document: &Document, vars: Vec<VarId>) -> Pass<'_, Document> {
    let values = distinct_values(document, &vars);
    let floor = vars.iter().map(|&var| hints(document, var).floor).max().unwrap_or(0);
    let nearest = values.iter().copied().min_by_key(|value| value.abs_diff(floor)).unwrap_or(floor);
    let shifts = descent_steps(nearest.abs_diff(floor));
    Pass::new(5 + shifts, move |number| {
        let rank = |value: Int| values.partition_point(|&other| other < value) as Int;
        let shift =
            if number < 5 { 0 } else { nearest - descend(nearest, floor, number - 5, shifts)? };
        Some(mapped(document, &vars, |value, hints| match number {
            0 => {
                floor + rank(value) - rank(floor)
                    + Int::from(
                        value > floor && values[0] < floor && values.binary_search(&floor).is_err(),
                    )
            }
            1 => hints.floor + (value - hints.floor) % 2,
            2 => hints.floor + (value - hints.floor) % 10,
            3 => hints.floor + (value - hints.floor) / 16,
            4 => hints.floor + (value - hints.floor) / 2,
            _ => value - shift,
        }))
    })
}

/// Moves the largest values, as they are or closed up, to just around a power of two or ten. Values
/// that must stay close to each other mostly fail from such a point on.
fn to_round_numbers(document: &Document) -> Pass<'_, Document> {
    const VARIANTS: usize = 6;
    let mut vars = numeric_vars(document);
    vars.retain(|&var| hints(document, var).index_into.is_none());
    let mut cluster = distinct_values(document, &vars);
    let top = cluster.last().copied().unwrap_or(0);
    cluster.retain(|&value| value > top / 2);
    let powers = |base: Int| {
        std::iter::successors(Some(base * base), move |power| power.checked_mul(base))
            .take_while(|&power| power < top)
    };
    let mut anchors: Vec<Int> = powers(2).chain(powers(10)).collect();
    anchors.sort_unstable();
    Pass::new(
        if cluster.len() > PAIRED_UP_TO { 0 } else { anchors.len() * VARIANTS },
        move |number| {
            // A lone value has no gaps to close, and no last one to put at the anchor.
            if cluster.len() == 1 && ![0, 2].contains(&(number % VARIANTS)) {
                return None;
            }
            let offset =
                |at: usize| if number % 2 == 0 { at as Int } else { cluster[at] - cluster[0] };
            let first = anchors[number / VARIANTS]
                - [offset(cluster.len() - 1), 1, 0][number % VARIANTS / 2];
            Some(mapped(document, &vars, |value, _| {
                cluster.binary_search(&value).map_or(value, |at| first + offset(at))
            }))
        },
    )
}

/// Lowers every copy of one value, so that equal values stay equal.
fn by_class(document: &Document, vars: Vec<VarId>) -> Pass<'_, Document> {
    let mut classes = distinct_values(document, &vars);
    classes.truncate(if classes.len() > CLASSES_UP_TO { 0 } else { CLASSES_UP_TO });
    let shared = vars.first().map(|&var| hints(document, var));
    let steps = shared.map_or(0, |hints| steps_for(hints, &classes));
    Pass::new(classes.len() * steps, move |number| {
        let old = classes[number / steps];
        let new = simpler(old, shared?, number % steps, steps)?;
        Some(mapped(document, &vars, |value, _| if value == old { new } else { value }))
    })
}

fn steps_for(hints: &Hints, values: &[Int]) -> usize {
    let distances =
        values.iter().filter(|&&value| value != ABSENT).map(|value| value.abs_diff(hints.floor));
    match hints.symbols.len() {
        0 => descent_steps(distances.max().unwrap_or(0)),
        symbols => symbols.min(5),
    }
}

fn simpler(value: Int, hints: &Hints, step: usize, steps: usize) -> Option<Int> {
    match hints.symbols.get(step) {
        _ if value == ABSENT || hints.markers.contains(&value) => None,
        Some(&symbol) => (hints.weight(symbol) < hints.weight(value)).then_some(symbol),
        None if hints.promise == Some(Promise::Prime) => {
            prime_near(descend(value, hints.floor, step, steps)?, (hints.floor, value - 1))
        }
        None => descend(value, hints.floor, step, steps),
    }
}

fn flatten_blocks(document: &Document, var: VarId) -> Pass<'_, Document> {
    let (column, hints) = (&document.columns[var], hints(document, var));
    let plain = hints.symbols.first().copied().unwrap_or(hints.floor);
    let changes =
        move |value: Int| value != plain && value != ABSENT && !hints.markers.contains(&value);
    Pass::over_blocks(column.len(), 1, move |block, _| {
        column[block.clone()].iter().find(|&&value| changes(value))?;
        let mut edited = document.clone();
        edited.columns[var][block]
            .iter_mut()
            .filter(|value| changes(**value))
            .for_each(|value| *value = plain);
        Some(edited)
    })
}

fn singly(document: &Document, var: VarId) -> Pass<'_, Document> {
    let (column, hints) = (&document.columns[var], hints(document, var));
    let steps = steps_for(hints, column);
    Pass::new(column.len() * steps, move |number| {
        let instance = number / steps;
        let value = simpler(column[instance], hints, number % steps, steps)?;
        Some(with(document, &[((var, instance), value)]))
    })
}

/// Drops or lowers one decimal digit, for a failure that depends on digits and not on size.
fn by_digit(document: &Document) -> Pass<'_, Document> {
    const KINDS: usize = 4;
    let slots = slots(document, &numeric_vars(document), PAIRED_UP_TO);
    let of_slot = |(var, instance): Slot| {
        let value = document.columns[var][instance];
        let digits = value.unsigned_abs().checked_ilog10().map_or(0, |log| log as usize + 1);
        Pass::new(if digits > 1 { digits * KINDS } else { 0 }, move |number| {
            let unit = Int::pow(10, (digits - 1 - number / KINDS) as u32);
            let (above, digit, below) = (value / unit / 10, value / unit % 10, value % unit);
            let lower = [0, value.signum(), digit - digit.signum()];
            let changed = match lower.get(number % KINDS) {
                Some(digit) => (above * 10 + digit) * unit + below,
                None => above * unit + below,
            };
            Some(with(document, &[((var, instance), changed)]))
        })
    };
    Pass::chain(slots.into_iter().map(of_slot).collect())
}

/// Swaps two values, moves an amount from one to the other, or lowers both alike.
fn in_pairs(document: &Document) -> Pass<'_, Document> {
    const KINDS: usize = 5;
    let slots = slots(document, &free_vars(document), PAIRED_UP_TO);
    Pass::new(slots.len() * slots.len() * KINDS, move |number| {
        let (first, second) =
            (slots[number / KINDS / slots.len()], slots[number / KINDS % slots.len()]);
        let [(one, one_hints), (other, other_hints)] = [first, second]
            .map(|(var, instance)| (document.columns[var][instance], hints(document, var)));
        let spare = (one - one_hints.floor).min(other - other_hints.floor);
        let (less, more) = match number % KINDS {
            _ if first >= second => return None,
            0 if first.0 == second.0 => {
                return Some(with(document, &[(first, other), (second, one)]));
            }
            _ if !one_hints.symbols.is_empty() || !other_hints.symbols.is_empty() => return None,
            1 => {
                let amount = (one - one_hints.floor).min(other_hints.ceiling - other);
                (amount, amount)
            }
            2 => (spare, -spare),
            3 => (spare / 2, -(spare / 2)),
            _ => (1, -1),
        };
        (less != 0).then(|| with(document, &[(first, one - less), (second, other + more)]))
    })
}

fn all_together(document: &Document) -> Pass<'_, Document> {
    let numeric = numeric_vars(document);
    let amounts: Vec<VarId> =
        numeric.iter().copied().filter(|&var| hints(document, var).index_into.is_none()).collect();
    let groups =
        [numeric.clone(), amounts].into_iter().chain(numeric.into_iter().map(|var| vec![var]));
    Pass::chain(groups.map(|vars| together(document, vars)).collect())
}

pub fn passes(document: &Document) -> Vec<Pass<'_, Document>> {
    let vars = free_vars(document);
    let alike = |var: VarId| {
        vars.iter()
            .copied()
            .filter(|&other| hints(document, other).symbols == hints(document, var).symbols)
            .collect::<Vec<_>>()
    };
    let classes =
        vars.iter().filter(|&&var| alike(var)[0] == var).map(|&var| by_class(document, alike(var)));
    let mut passes = vec![
        to_round_numbers(document).named("move values to a round number"),
        all_together(document).named("lower values together"),
    ];
    passes.extend(vars.iter().map(|&var| flatten_blocks(document, var).named("flatten blocks")));
    passes.push(Pass::chain(classes.collect()).named("lower equal values"));
    passes.extend(vars.iter().map(|&var| singly(document, var).named("lower one value")));
    passes.push(by_digit(document).named("drop or lower a digit"));
    passes.push(in_pairs(document).named("change two values"));
    passes
}
