//! A problem's limits: those of its examples, or what its validator allows when they are stretched.
//!
//! Many validators check only the format. Values and counts go beyond those of the examples only
//! where the validator refuses absurd ones, and so is seen to know the limits.

use std::ops::RangeInclusive;

use crate::document::{ABSENT, Axis, Document, Int, Kind, Var, VarId, grown};
use crate::engine::{Case, Dice};
use crate::shapes::prime_near;

/// Past the limits of any problem.
const ABSURD_VALUE: Int = 10i128.pow(25);
const ABSURD_ELEMENTS: u64 = 6_000_000;
const ABSURD_CHARACTER: u8 = b'`';
const ALPHABETS: [RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];
/// Stands for a count's limit, which only the validator knows.
pub const LONGEST: Int = 10_000_000;
/// Where no copy of an example is valid, as with a permutation, counts are still tried up to this.
const SHORTEST_GUESS: Int = 60;
const GUESSED_ELEMENTS: u64 = 3_000;
const PUMPS: u64 = 4;
/// No greater count is put to a validator, and beyond the second only round ones are.
const MOST_PROBED: Int = 1_000_000;
const EXACT_UP_TO: Int = 5_000;
const ENDS_OF_TYPES: [Int; 5] =
    [i32::MIN as Int, i32::MAX as Int, u32::MAX as Int, i64::MIN as Int, i64::MAX as Int];

type Range = (Int, Int);
pub type IsValid<'a> = &'a dyn Fn(&Document) -> bool;

#[derive(Clone)]
pub struct Limits {
    /// No value outside this is ever tried.
    pub allowed: Range,
    /// What the validator is likely to accept.
    pub likely: Range,
    /// The count whose positions it seems to name, unless a value past the last one was accepted.
    pub index_into: Option<VarId>,
}

/// Long valid copies of an example. `None` if an absurdly long one is valid too.
fn long_copies(example: &Document, is_valid: IsValid<'_>) -> Option<Vec<Document>> {
    // Validators are slow on large inputs, so the sizes in between are not put to them.
    let is_fine = |copy: &Document| {
        Ok((2 * GUESSED_ELEMENTS..ABSURD_ELEMENTS / 2).contains(&copy.elements()) || is_valid(copy))
    };
    let (mut copies, mut tried) = (Vec::new(), Vec::new());
    for seed in 0..PUMPS {
        let pump = |elements| grown(example, elements, &mut Dice::new(seed, 0), is_fine).ok()?;
        let Some(copy) = pump(GUESSED_ELEMENTS) else { continue };
        let has_grown = |axis| copy.instances(axis) > example.instances(axis);
        let axes: Vec<bool> = (0..example.layout.axes.len()).map(has_grown).collect();
        if copy.elements() >= GUESSED_ELEMENTS / 2 && !tried.contains(&axes) {
            if pump(ABSURD_ELEMENTS).is_some_and(|long| long.elements() >= ABSURD_ELEMENTS / 2) {
                return None;
            }
            tried.push(axes);
        }
        copies.push(copy);
    }
    Some(copies)
}

pub fn span(documents: &[Document], var: VarId) -> Range {
    let seen = documents
        .iter()
        .flat_map(|document| &document.columns[var])
        .filter(|&&value| value != ABSENT);
    (seen.clone().min().copied().unwrap_or(0), seen.max().copied().unwrap_or(0))
}

/// The last of `low..high` that is accepted, where `low` is and `high` is not.
fn boundary(mut low: Int, mut high: Int, accepts: &impl Fn(Int) -> bool) -> Int {
    // Most limits are a round number, or next to one.
    let mut likely = [low + 1, high - 1].into_iter();
    while high - low > 1 {
        let middle = likely.next().unwrap_or(low + (high - low) / 2);
        *if accepts(middle) { &mut low } else { &mut high } = middle;
    }
    low
}

fn round_numbers() -> impl Iterator<Item = Int> {
    (1..=18).flat_map(|power| [2, 3, 5, 10].map(|digit| digit * 10i128.pow(power)))
}

/// The furthest value from `seen`, in the direction of `sign`, before one is refused.
/// `None` if the validator shows no limit but that of a number type.
fn limit(seen: Int, sign: Int, accepts: impl Fn(Int) -> bool) -> Option<Int> {
    let accepts = |size: Int| accepts(size * sign);
    let mut last = seen * sign;
    // In order, since a validator whose integers wrap accepts some values beyond its limit.
    let near_zero = if sign < 0 { -1..20 } else { 0..0 };
    for size in near_zero.chain(round_numbers()) {
        if size <= last {
            continue;
        }
        // A round number may be refused only for being even, or no prime.
        let others = [Some(size - 1), prime_near(size, (2, size))].into_iter().flatten();
        let others = others.filter(|&other| sign > 0 && other > last);
        match [size].into_iter().chain(others).find(|&size| accepts(size)) {
            Some(accepted) => last = accepted,
            None => {
                let limit = boundary(last, size, &accepts);
                return (!ENDS_OF_TYPES.contains(&(limit * sign))).then_some(limit * sign);
            }
        }
    }
    None
}

/// The greatest count that is accepted, from `seen` on. Large inputs are dear, so it bisects.
pub fn greatest_count(seen: Int, accepts: impl Fn(Int) -> bool) -> Int {
    let round: Vec<Int> =
        round_numbers().filter(|&count| seen < count && count <= MOST_PROBED).collect();
    let accepted = round.partition_point(|&count| accepts(count));
    let low = round[..accepted].last().copied().unwrap_or(seen);
    match round.get(accepted) {
        Some(&high) if high <= EXACT_UP_TO => boundary(low, high, &accepts),
        _ => low,
    }
}

/// With no validator to ask, values stay within those seen, and only sizes go lower.
pub fn seen(examples: &[Document], var: VarId) -> Limits {
    let ((least, greatest), layout) = (span(examples, var), &examples[0].layout);
    let is_indexed = |other: &Var| other.hints.index_into.is_some_and(|(count, _)| count == var);
    let counts_edges = |axis: &Axis| axis.count.var_offset() == Some((var, -1));
    let index_into = layout.vars[var].hints.index_into;
    let is_fixed_length =
        layout.vars[var].kind == Kind::Length && least == greatest && examples.len() > 1;
    let smallest = match index_into {
        Some((_, first)) => first,
        None if is_fixed_length => least,
        None if layout.is_count(var) => 1 + Int::from(layout.axes.iter().any(counts_edges)),
        None if layout.vars.iter().any(is_indexed) => 2,
        None => least,
    };
    let range = (least.min(smallest), greatest);
    Limits { allowed: range, likely: range, index_into: index_into.map(|(count, _)| count) }
}

/// Valid inputs that have a character which no example has in that variable: one for each such character.
pub fn with_other_characters(examples: &[Document], is_valid: IsValid<'_>) -> Vec<Document> {
    let mut found = Vec::new();
    for (var, variable) in examples[0].layout.vars.iter().enumerate() {
        let holders = examples.iter().filter(|example| example.columns[var].last() > Some(&ABSENT));
        let Some(holder) = holders.min_by_key(|example| example.elements()) else { continue };
        let ending_in = |character: u8| {
            let mut changed = holder.clone();
            *changed.columns[var].last_mut()? = character.into();
            is_valid(&changed).then_some(changed)
        };
        if variable.kind != Kind::Character || ending_in(ABSURD_CHARACTER).is_some() {
            continue;
        }
        let is_seen = |&character: &u8| variable.hints.symbols.contains(&character.into());
        for alphabet in
            ALPHABETS.into_iter().filter(|alphabet| alphabet.clone().any(|one| is_seen(&one)))
        {
            found.extend(alphabet.filter(|character| !is_seen(character)).filter_map(ending_in));
        }
    }
    found
}

/// For each variable. `None` if there is no example.
pub fn learn(examples: &[Document], is_valid: IsValid<'_>) -> Option<Vec<Limits>> {
    let largest = examples.iter().max_by_key(|document| document.elements())?;
    let copies = long_copies(largest, is_valid);
    let limits = |var: VarId| {
        let (seen @ (least, greatest), layout) = (span(examples, var), &largest.layout);
        let holders = examples
            .iter()
            .filter(|example| example.columns[var].iter().any(|&value| value != ABSENT));
        let size = |example: &&Document| example.elements();
        let mut ends = vec![holders.clone().min_by_key(size), holders.max_by_key(size)];
        ends.dedup_by_key(|end| end.map(std::ptr::from_ref));
        let accepts = |value: Int| {
            ends.iter().flatten().any(|&example| {
                let mut stretched = example.clone();
                let last = stretched.columns[var].iter_mut().rfind(|value| **value != ABSENT);
                last.map(|last| *last = value).is_some() && is_valid(&stretched)
            })
        };
        let (allowed, likely) = match (layout.is_count(var), &layout.vars[var].kind) {
            (true, _) => {
                let most = copies.as_ref().map(|copies| span(copies, var).1.max(SHORTEST_GUESS));
                let [allowed, likely] =
                    [most.and(Some(LONGEST)), most].map(|most| most.unwrap_or(0));
                ((least.min(1), greatest.max(allowed)), (least.min(1), greatest.max(likely)))
            }
            (_, Kind::Integer) => {
                let [low, high] = [(least, -1), (greatest, 1)].map(|(seen, sign)| {
                    limit(seen, sign, accepts)
                        .map_or((seen, seen), |limit| (sign * ABSURD_VALUE, limit))
                });
                ((low.0, high.0), (low.1, high.1))
            }
            _ => (seen, seen),
        };
        let position = layout.vars[var].hints.index_into;
        let position = position.filter(|&(count, _)| likely.1 <= span(examples, count).1);
        // An edge's second end may be refused only for being its first.
        let likely = (position.map_or(likely.0, |(_, first)| first.max(allowed.0)), likely.1);
        let index_into = position.map(|(count, _)| count);
        Limits { allowed, likely, index_into }
    };
    Some((0..largest.columns.len()).map(limits).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn within(low: Int, high: Int) -> impl Fn(Int) -> bool {
        move |value| (low..=high).contains(&value)
    }

    #[test]
    fn a_limit_is_the_last_number_that_is_accepted() {
        assert_eq!(limit(7, 1, within(1, 200_000)), Some(200_000));
        assert_eq!(limit(7, 1, within(1, 16)), Some(16));
        assert_eq!(limit(7, -1, within(1, 9)), Some(1));
        assert_eq!(limit(7, -1, within(0, 9)), Some(0));
        assert_eq!(limit(7, -1, within(-1_000, 9)), Some(-1_000));
        let wraps = |value: Int| within(1, 1_000_000_000)((value as i32).into());
        assert_eq!([1, -1].map(|sign| limit(7, sign, wraps)), [Some(1_000_000_000), Some(1)]);
        assert_eq!(limit(7, -1, within(-99, 9)), Some(-99));
        assert_eq!(limit(70, -1, within(43, 99)), Some(43));
        assert_eq!(limit(7, 1, within(1, 998_244_352)), Some(998_244_352));
        let is_prime = |value: Int| primal_check::miller_rabin(value as u64);
        assert_eq!(limit(7, 1, |value| value <= 1_000_000 && is_prime(value)), Some(999_983));
        assert_eq!(limit(7, 1, |value| value <= 1_000 && value % 2 == 1), Some(999));
        assert_eq!([26, 200_000].map(|most| greatest_count(5, within(1, most))), [26, 200_000]);
    }

    #[test]
    fn the_range_of_a_type_is_no_limit() {
        for sign in [1, -1] {
            assert_eq!(limit(7, sign, within(i32::MIN.into(), i32::MAX.into())), None);
            assert_eq!(limit(7, sign, within(i64::MIN.into(), i64::MAX.into())), None);
        }
    }
}
