//! Random small changes to a document. They need not keep it valid.

use super::layout::{Hints, Kind, Var, VarId};
use super::pump::{Pick, any_run, rearranged};
use super::removal::{Removal, refit};
use super::values::{distinct_values, free_vars, hints, mapped, numeric_vars};
use super::{ABSENT, Document, Int};
use crate::engine::{Dice, Dictionary};
use crate::shapes::Notable;

/// No count is raised beyond this to meet a number of the program's.
const LONGEST_RUN: Int = 5_000;

pub fn mutated(document: &Document, dictionary: &Dictionary, dice: &mut Dice) -> Option<Document> {
    let mut edited = match dice.below(10) {
        0 | 1 => return resized(document, dictionary, dice),
        2 | 3 if !dictionary.words.is_empty() => match with_word(document, dictionary, dice) {
            Some(edited) => return Some(edited),
            None => document.clone(),
        },
        4 if dice.one_in(2) => return rescaled(document, dice),
        _ => document.clone(),
    };
    let vars = free_vars(document);
    let var = *vars.get(dice.below(vars.len()))?;
    let (column, hints) = (&mut edited.columns[var], &document.layout.vars[var].hints);
    let [at, other] = [(); 2].map(|()| dice.below(column.len()));
    let old = *column.get(at).filter(|&&value| value != ABSENT && column[other] != ABSENT)?;
    match dice.below(13) {
        // Multiples of a table's size all fall into one of its buckets.
        12 if hints.symbols.is_empty() && !dictionary.numbers.is_empty() => {
            let step = dice.pick(&dictionary.numbers);
            for (value, times) in column.iter_mut().filter(|value| **value != ABSENT).zip(1..) {
                *value = step.checked_mul(times).filter(|multiple| *multiple <= hints.ceiling)?;
            }
        }
        0 => column.swap(at, other),
        1 => column[at.min(other)..=at.max(other)]
            .iter_mut()
            .filter(|value| **value != ABSENT)
            .for_each(|value| *value = old),
        2 => column[at] = column[other],
        _ if hints.symbols.is_empty() => {
            column[at] = number(old, hints, document, dictionary, dice)
        }
        _ => {
            let wanted = compared_with(old, dictionary, dice)
                .filter(|wanted| hints.symbols.contains(wanted));
            column[at] = wanted.unwrap_or_else(|| dice.pick(&hints.symbols));
        }
    }
    refit(edited)
}

/// What the program compared this very value with.
fn compared_with(value: Int, dictionary: &Dictionary, dice: &mut Dice) -> Option<Int> {
    let pairs = dictionary.compared.iter().flat_map(|&[one, other]| [[one, other], [other, one]]);
    let others: Vec<Int> = pairs.filter(|pair| pair[0] == value).map(|pair| pair[1]).collect();
    others.get(dice.below(others.len())).copied()
}

fn number(
    old: Int,
    hints: &Hints,
    document: &Document,
    dictionary: &Dictionary,
    dice: &mut Dice,
) -> Int {
    let any = |values: &[Int], dice: &mut Dice| {
        values.get(dice.below(values.len())).copied().filter(|&value| value != ABSENT)
    };
    let (beside, sign) = (dice.pick(&[0, 0, 0, 1, -1]), dice.pick(&[1, -1]));
    let suggested = match dice.below(12) {
        0..3 => any(&dictionary.numbers, dice)
            .map(|known| known * dice.pick(&[1, 1, 1, 1, -1]) + beside),
        3 | 4 => compared_with(old, dictionary, dice).map(|wanted| wanted + beside),
        // A sum or a multiple of it may have been compared.
        5..8 => dictionary
            .compared
            .get(dice.below(dictionary.compared.len()))
            .map(|[one, other]| old + sign * (other - one) / dice.pick(&[1, 1, 1, 1, 2, 3])),
        8 => any(&document.columns[dice.below(document.columns.len())], dice)
            .map(|other| other + beside),
        9 => Some(dice.pick(&Notable::ALL).draw(
            (hints.floor.min(hints.ceiling), hints.ceiling),
            dice.one_in(2),
            dice,
        )),
        10 => Some(dice.pick(&[hints.floor, hints.ceiling])),
        _ => None,
    };
    suggested.unwrap_or_else(|| old + sign * dice.wide_magnitude(1, old.abs().max(2)))
}

/// Multiplies or shifts some amounts alike, which keeps their order and so most promises about them.
fn rescaled(document: &Document, dice: &mut Dice) -> Option<Document> {
    let mut vars = numeric_vars(document);
    let takes_all = dice.one_in(2);
    vars.retain(|&var| hints(document, var).index_into.is_none() && (takes_all || dice.one_in(2)));
    let largest = distinct_values(document, &vars).into_iter().map(Int::abs).max()?;
    let ceiling = vars.iter().map(|&var| hints(document, var).ceiling).max()?;
    let (most_times, most_added) = (ceiling / largest.max(1), ceiling.checked_sub(largest)?);
    let (times, added) = match dice.below(4) {
        _ if most_added < 1 => return None,
        0 => (most_times, 0),
        1 => (dice.wide_magnitude(1, most_times), 0),
        2 => (1, most_added),
        _ => (1, dice.wide_magnitude(1, most_added)),
    };
    refit(mapped(document, &vars, |value, _| value * times + added))
}

/// Drops or doubles a block, or makes a count one of the program's numbers.
fn resized(document: &Document, dictionary: &Dictionary, dice: &mut Dice) -> Option<Document> {
    let (count, place, length) = any_run(document, dice)?;
    let start = dice.below(length);
    let end = start + dice.any_magnitude(1, length - start);
    let positions: Vec<usize> = match dice.below(4) {
        0 => return Removal { count, place, positions: start..end }.apply_plainly(document),
        1 => (0..end).chain(start..length).collect(),
        _ => {
            let wanted = number(
                length as Int,
                &document.layout.vars[count].hints,
                document,
                dictionary,
                dice,
            );
            (0..length)
                .cycle()
                .take(Some(wanted).filter(|length| (1..=LONGEST_RUN).contains(length))? as usize)
                .collect()
        }
    };
    let picks: Vec<Pick> = positions.into_iter().map(|at| (at as u32, 0)).collect();
    rearranged(document, count, place, &picks)
}

/// Writes one of the program's words over part of a string.
fn with_word(document: &Document, dictionary: &Dictionary, dice: &mut Dice) -> Option<Document> {
    let word = &dictionary.words[dice.below(dictionary.words.len())];
    let can_hold = |var: &Var| {
        var.kind == Kind::Character
            && word.iter().all(|&byte| var.hints.symbols.contains(&byte.into()))
    };
    let vars: Vec<VarId> =
        (0..document.columns.len()).filter(|&var| can_hold(&document.layout.vars[var])).collect();
    let var = *vars.get(dice.below(vars.len()))?;
    let room = document.columns[var].len().checked_sub(word.len())?;
    let (anywhere, mut edited) = (dice.below(room + 1), document.clone());
    let start = dice.pick(&[0, room, anywhere, anywhere]);
    edited.columns[var][start..]
        .iter_mut()
        .zip(word)
        .for_each(|(value, &byte)| *value = byte.into());
    Some(edited)
}
