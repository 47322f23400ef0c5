//! Makes a document larger by repeating parts of it. As in the pumping lemma, one block or two are
//! each repeated equally often: two keep brackets balanced, and every removal after its insertion.

use std::ops::Range;

use anyhow::Result;

use super::layout::{Axis, VarId};
use super::removal::refit;
use super::{ABSENT, Document, Int, Place};
use crate::engine::{Case, Dice};
use crate::input::MAX_INPUT_BYTES;

/// A pump is tried with this many copies before it is trusted with many.
const TRIAL_COPIES: usize = 3;
const TRIES: usize = 12;

struct Pump {
    count: VarId,
    place: Place,
    /// In order, and apart. The second may be empty.
    blocks: [Range<usize>; 2],
    /// Added to the numbers of each further copy, which keeps them distinct or sorted.
    step: i32,
}

/// An old position, and what is added to its numbers. There may be millions, so it is kept small.
pub(super) type Pick = (u32, i32);

impl Pump {
    fn draw(document: &Document, dice: &mut Dice) -> Option<Self> {
        let (count, place, length) = any_run(document, dice)?;
        let width = if dice.one_in(2) { 1 } else { dice.any_magnitude(1, length) };
        let [one, other] = [(); 2].map(|()| dice.below(length + 1 - width));
        let blocks = match dice.below(8) {
            0 => [0..length, length..length],
            1..3 => [one..one + width, length..length],
            _ if one.abs_diff(other) < width => [one..one + width, length..length],
            _ => [one.min(other), one.max(other)].map(|start| start..start + width),
        };
        Some(Self { count, place, blocks, step: dice.pick(&[0, 0, 0, 1, length as i32]) })
    }

    fn length(&self, document: &Document) -> usize {
        document.columns[self.count][self.place.instance] as usize
    }

    fn apply(&self, document: &Document, copies: usize) -> Option<Document> {
        let [first, second] = &self.blocks;
        let once = |range: Range<usize>| range.map(|at| (at as u32, 0));
        let repeated = |block: &Range<usize>| {
            let block = block.clone();
            let copy = move |number: i32| {
                block.clone().map(move |at| (at as u32, number.saturating_mul(self.step)))
            };
            (0..copies as i32).flat_map(copy)
        };
        let picks =
            once(0..first.start).chain(repeated(first)).chain(once(first.end..second.start));
        let picks: Vec<_> =
            picks.chain(repeated(second)).chain(once(second.end..self.length(document))).collect();
        rearranged(document, self.count, self.place, &picks)
    }
}

/// A count, one of its instances, and its value there, which is not 0.
pub(super) fn any_run(document: &Document, dice: &mut Dice) -> Option<(VarId, Place, usize)> {
    let layout = &document.layout;
    let counts: Vec<VarId> =
        layout.axes.iter().filter_map(|axis| Some(axis.count.var_offset()?.0)).collect();
    let count = *counts.get(dice.below(counts.len()))?;
    let instance = dice.below(document.columns[count].len());
    let length = usize::try_from(*document.columns[count].get(instance)?).ok();
    let length = length.filter(|length| (1..=2 * document.elements() as usize).contains(length))?;
    Some((count, Place { axis: layout.vars[count].axis, instance }, length))
}

/// Gives one instance of a count new positions, each a copy of an old one with something added to its numbers.
pub(super) fn rearranged(
    document: &Document,
    count: VarId,
    place: Place,
    picks: &[Pick],
) -> Option<Document> {
    let layout = &document.layout;
    let (mut result, numbers) = (Document::empty(layout), super::values::numeric_vars(document));
    let mut sources: Vec<Vec<Pick>> = vec![vec![(0, 0)]];
    for (axis, Axis { parent, count: length, .. }) in layout.axes.iter().enumerate().skip(1) {
        let offset = length.var_offset().filter(|&(var, _)| var == count).map(|(_, offset)| offset);
        let mut own = Vec::new();
        for &(instance, added) in &sources[*parent] {
            let parent = Place { axis: *parent, instance: instance as usize };
            let (run, before) = (document.under(parent, axis), own.len());
            match offset
                .filter(|_| !run.is_empty() && document.above(parent, place.axis) == Some(place))
            {
                Some(offset) => {
                    let wanted = usize::try_from(picks.len() as Int + offset).ok()?;
                    let (first, last) = (run.start as u32, run.end as u32 - 1);
                    let copy =
                        |&(at, more): &Pick| (last.min(first + at), added.saturating_add(more));
                    own.extend(picks.iter().cycle().take(wanted).map(copy));
                }
                None => own.extend(run.map(|at| (at as u32, added))),
            }
            // A square grid grows by the square.
            if own.len() > MAX_INPUT_BYTES as usize / 8 {
                return None;
            }
            result.open(axis, own.len() - before);
        }
        sources.push(own);
    }
    for (var, old) in document.columns.iter().enumerate() {
        let is_number = numbers.contains(&var);
        let value = |&(at, added): &Pick| {
            let value = old[at as usize];
            if is_number && value != ABSENT { value + Int::from(added) } else { value }
        };
        result.columns[var] = sources[layout.vars[var].axis].iter().map(value).collect();
    }
    result.columns[count][place.instance] = picks.len() as Int;
    refit(result)
}

/// Carries on each arithmetic progression of the small document, which repetition would break up.
/// `None` if it has none.
fn with_progressions(small: &Document, large: &Document) -> Option<Document> {
    let mut continued = None;
    for var in super::values::numeric_vars(small) {
        let [first, second, _, _, ..] = small.columns[var][..] else { continue };
        let step = second.checked_sub(first).filter(|&step| step != 0);
        let keeps_step = |pair: &[Int]| pair[1].checked_sub(pair[0]) == step;
        if let Some(step) = step
            && small.columns[var].windows(2).all(keeps_step)
        {
            let column = &mut continued.get_or_insert_with(|| large.clone()).columns[var];
            for (value, at) in column.iter_mut().filter(|value| **value != ABSENT).zip(0..) {
                *value = step.checked_mul(at)?.checked_add(first)?;
            }
        }
    }
    refit(continued?)
}

/// A valid document with as near to `elements` as one pump gets, or `None` if no pump keeps it valid.
pub fn grown(
    document: &Document,
    elements: u64,
    dice: &mut Dice,
    mut is_valid: impl FnMut(&Document) -> Result<bool>,
) -> Result<Option<Document>> {
    for _ in 0..TRIES {
        let Some(pump) = Pump::draw(document, dice) else { continue };
        let width = pump.blocks[0].len() + pump.blocks[1].len();
        let room = document.layout.vars[pump.count].hints.ceiling - pump.length(document) as Int;
        let most = usize::try_from(room / width as Int + 1).unwrap_or(0);
        let trial = pump
            .apply(document, TRIAL_COPIES.min(most))
            .filter(|trial| trial.elements() > document.elements());
        let Some(trial) = trial else { continue };
        if !is_valid(&trial)? {
            continue;
        }
        let each = (trial.elements() - document.elements()).div_ceil(TRIAL_COPIES as u64 - 1);
        let mut copies =
            most.min((elements.saturating_sub(document.elements()) / each) as usize + 1);
        // Some other limit may come first.
        while copies > TRIAL_COPIES {
            let large = pump.apply(document, copies);
            let continued = large.as_ref().and_then(|large| with_progressions(document, large));
            for candidate in continued.into_iter().chain(large) {
                if is_valid(&candidate)? {
                    return Ok(Some(candidate));
                }
            }
            copies /= 3;
        }
        return Ok(Some(trial));
    }
    Ok(None)
}
