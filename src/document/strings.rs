//! Edits that keep a bracket sequence balanced, and that lower a string of digits as a number.

use super::removal::Removal;
use super::{Document, Int, Place, Promise, TOP, VarId};
use crate::engine::Pass;

pub const BRACKETS: [[Int; 2]; 4] = [[40, 41], [91, 93], [123, 125], [60, 62]];
const ZERO: Int = b'0' as Int;
const MOST_STRINGS: usize = 64;
const MOST_DIGITS: usize = 400;

/// Where each bracket's partner is; other symbols are their own. Fails with a bracket that has none.
pub fn partners(word: &[Int]) -> Result<Vec<usize>, usize> {
    let (mut partners, mut open) = (Vec::from_iter(0..word.len()), Vec::new());
    for (at, symbol) in word.iter().enumerate() {
        match BRACKETS.iter().find(|pair| pair.contains(symbol)) {
            Some([opener, _]) if opener == symbol => open.push(at),
            Some([opener, _]) => {
                partners.swap(at, open.pop().filter(|&from| word[from] == *opener).ok_or(at)?)
            }
            None => {}
        }
    }
    open.pop().map_or(Ok(partners), Err)
}

/// With `word` in place of the string under `row`, which must not be shorter.
fn respelled(document: &Document, var: VarId, row: Place, word: &[Int]) -> Option<Document> {
    let (mut edited, span) = (document.clone(), document.span(var, row));
    edited.columns[var][span.start..][..word.len()].copy_from_slice(word);
    if word.len() == span.len() {
        return Some(edited);
    }
    let length = &document.layout.axes[document.layout.vars[var].axis].count;
    let count = *length.all_vars().first()?;
    // A length of 2n loses two symbols for each position.
    let per_position = if length.var_offset().is_some() { 1 } else { 2 };
    let positions = word.len() / per_position..span.len() / per_position;
    let place = document.above(row, document.layout.vars[count].axis)?;
    Removal { count, place, positions }.apply_plainly(&edited)
}

/// Takes out every bracket of a block together with its partner, or makes them the simplest kind.
fn pairs(document: &Document, var: VarId, row: Place) -> Pass<'_, Document> {
    let word = &document.columns[var][document.span(var, row)];
    let partners = partners(word).unwrap_or_default();
    let simplest = BRACKETS
        .into_iter()
        .find(|pair| document.layout.vars[var].hints.symbols.contains(&pair[0]));
    Pass::over_blocks(partners.len(), 3, move |block, variant| {
        let edited = partners.iter().enumerate().filter_map(|(at, partner)| {
            match (variant, block.contains(&at) || block.contains(partner)) {
                (0, true) | (1, false) => None,
                (2, true) if at != *partner => Some(simplest?[usize::from(at > *partner)]),
                _ => Some(word[at]),
            }
        });
        Some(edited.collect::<Vec<_>>())
            .filter(|simpler| simpler != word)
            .and_then(|simpler| respelled(document, var, row, &simpler))
    })
}

/// Lowers one digit and raises all later ones to 9, which makes a binary search of the number.
fn digits(document: &Document, var: VarId, row: Place) -> Pass<'_, Document> {
    let word = &document.columns[var][document.span(var, row)];
    Pass::new(if word.len() > MOST_DIGITS { 0 } else { 9 * word.len() }, move |number| {
        let (at, digit) = (number / 9, ZERO + (number % 9) as Int);
        let lower = [&word[..at], &[digit], &vec![ZERO + 9; word.len() - at - 1]].concat();
        let start = usize::from(lower[0] == ZERO && lower.len() > 1);
        (digit < word[at]).then(|| respelled(document, var, row, &lower[start..]))?
    })
}

/// Each long number weighs what its first 30 digits say, and the sum of the rest.
pub fn numeral_weights(document: &Document) -> impl Iterator<Item = u128> {
    let vars = document.layout.vars.iter().enumerate();
    vars.filter(|(_, it)| it.hints.promise == Some(Promise::Numeral)).flat_map(
        move |(var, variable)| {
            document.places(TOP, document.layout.axes[variable.axis].parent).map(move |row| {
                let digits = document.columns[var][document.span(var, row)].iter().enumerate();
                digits.fold(0, |value, (at, digit)| {
                    value * if at < 30 { 10 } else { 1 } + digit.abs_diff(ZERO)
                })
            })
        },
    )
}

pub fn passes(document: &Document) -> Vec<Pass<'_, Document>> {
    let of_var = |var: VarId| {
        let (variable, axes) = (&document.layout.vars[var], &document.layout.axes);
        let (name, edit): (_, fn(_, _, _) -> _) = match variable.hints.promise? {
            Promise::Balanced => ("remove pairs of brackets", pairs),
            Promise::Numeral => ("lower a long number", digits),
            Promise::Prime => return None,
        };
        let rows = document.places(TOP, axes[variable.axis].parent).take(MOST_STRINGS);
        Some(Pass::chain(rows.map(|row| edit(document, var, row)).collect()).named(name))
    };
    (0..document.layout.vars.len()).filter_map(of_var).collect()
}
