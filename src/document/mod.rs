//! A user's input as typed values. A [`Layout`] says how the text is arranged; a [`Document`] holds
//! one input's values, a column for each variable. Specs state a layout, and generators imply one.

pub mod edits;
mod eval;
mod exact;
mod expr;
pub mod habits;
mod layout;
mod mutate;
mod pump;
pub mod read;
mod removal;
mod strings;
mod test_cases;
pub mod text;
mod values;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

pub use mutate::mutated;
pub use pump::grown;
pub use strings::{BRACKETS, partners};

pub use self::eval::{Context, Evaluator, Gap, MOST_FREE_INDICES, Memo};
pub use self::expr::{Expr, Fold, FoldId, Op};
pub use self::layout::{
    Axis, AxisId, AxisKind, Branches, Ending, Field, Hints, Item, Kind, Layout, Promise, ROOT, Var,
    VarId,
};
use crate::engine::{Case, Complexity, magnitude};
use crate::text::{counted, push_number};

pub type Int = i128;

/// The value of a variable in a row whose `one of` branch does not have it.
pub const ABSENT: Int = Int::MIN;

/// One instance of an axis: a case, a row, or an array's element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub axis: AxisId,
    pub instance: usize,
}

pub const TOP: Place = Place { axis: ROOT, instance: 0 };

#[derive(Clone)]
pub struct Document {
    pub layout: Arc<Layout>,
    /// For each variable, its value in every instance of its axis.
    pub columns: Vec<Vec<Int>>,
    /// For each axis, where its instances end under each instance of its parent.
    pub ends: Vec<Vec<u32>>,
}

impl Hash for Document {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.columns, &self.ends).hash(state);
    }
}

impl Document {
    pub fn empty(layout: &Arc<Layout>) -> Self {
        let mut ends = vec![Vec::new(); layout.axes.len()];
        ends[ROOT].push(1);
        Self { layout: Arc::clone(layout), columns: vec![Vec::new(); layout.vars.len()], ends }
    }

    pub fn instances(&self, axis: AxisId) -> usize {
        self.ends[axis].last().map_or(0, |&end| end as usize)
    }

    /// Gives the next instance of the parent axis this many instances of `axis`.
    pub fn open(&mut self, axis: AxisId, count: usize) {
        let end = self.instances(axis) + count;
        self.ends[axis].push(end as u32);
    }

    /// Adds an instance to the run that was opened last, and returns it.
    pub fn grow(&mut self, axis: AxisId) -> Place {
        *self.ends[axis].last_mut().expect("opened before") += 1;
        Place { axis, instance: self.instances(axis) - 1 }
    }

    /// The instances of `axis` that lie under `place`, which is on `axis` or one of its ancestors.
    pub fn under(&self, place: Place, axis: AxisId) -> Range<usize> {
        if axis == place.axis || axis == ROOT {
            return place.instance..place.instance + 1;
        }
        let parents = self.under(place, self.layout.axes[axis].parent);
        let ends = &self.ends[axis];
        let boundary = |parent: usize| {
            parent.min(ends.len()).checked_sub(1).map_or(0, |last| ends[last] as usize)
        };
        boundary(parents.start)..boundary(parents.end)
    }

    /// The instances of a variable that lie under `place`.
    pub fn span(&self, var: VarId, place: Place) -> Range<usize> {
        self.under(place, self.layout.vars[var].axis)
    }

    pub fn places(&self, place: Place, axis: AxisId) -> impl Iterator<Item = Place> + use<> {
        self.under(place, axis).map(move |instance| Place { axis, instance })
    }

    /// The instance of `axis` that `place` lies under, if `axis` is its own or an ancestor.
    pub fn above(&self, mut place: Place, axis: AxisId) -> Option<Place> {
        if axis == ROOT {
            return Some(TOP);
        }
        // A parent's number is always lower than its child's.
        while place.axis > axis {
            let instance =
                self.ends[place.axis].partition_point(|&end| end as usize <= place.instance);
            place = Place { axis: self.layout.axes[place.axis].parent, instance };
        }
        (place.axis == axis).then_some(place)
    }

    /// The indices, from 1, that lead to `place` from its case.
    pub fn coordinates(&self, mut place: Place) -> Vec<Int> {
        let mut coordinates = Vec::new();
        while self.layout.axes[place.axis].role != AxisKind::Cases
            && let Some(parent) = self.above(place, self.layout.axes[place.axis].parent)
        {
            coordinates
                .insert(0, (place.instance - self.under(parent, place.axis).start + 1) as Int);
            place = parent;
        }
        coordinates
    }

    /// The variable's value as seen from `place`, if it has one yet.
    #[inline]
    pub fn value(&self, var: VarId, place: Place) -> Option<Int> {
        self.columns[var].get(self.above(place, self.layout.vars[var].axis)?.instance).copied()
    }

    /// Whether the row at `place` took one of these branches, if there are any.
    pub fn is_in(&self, branches: &Option<Branches>, place: Place) -> bool {
        branches.as_ref().is_none_or(|Branches { tag, among }| {
            self.value(*tag, place).is_some_and(|taken| among.contains(&taken))
        })
    }

    fn printed_values(&self) -> impl Iterator<Item = (VarId, Int)> {
        let is_printed = |&(var, _): &(VarId, _)| self.layout.vars[var].kind != Kind::Length;
        let printed = self.columns.iter().enumerate().filter(is_printed);
        printed.flat_map(|(var, column)| {
            column.iter().filter(|&&value| value != ABSENT).map(move |&value| (var, value))
        })
    }

    fn write_items(&self, items: &[Item], place: Place, text: &mut Vec<u8>) {
        for item in items {
            match item {
                Item::Line(fields) => self.write_line(fields, place, text),
                Item::OneOf { tag, branches } => {
                    let taken = self.columns[*tag][place.instance] as usize;
                    self.write_line(&branches[taken], place, text);
                }
                Item::Words { axis, fields } => {
                    for row in self.places(place, *axis) {
                        self.write_fields(fields, row, text);
                    }
                    self.write_line(&[], place, text);
                }
                Item::Repeat { axis, body, ending } => {
                    self.places(place, *axis).for_each(|row| self.write_items(body, row, text));
                    if let Ending::Sentinel(line) = ending {
                        text.extend(line.bytes().chain([b'\n']));
                    }
                }
            }
        }
    }

    fn write_line(&self, fields: &[Field], place: Place, text: &mut Vec<u8>) {
        self.write_fields(fields, place, text);
        text.pop_if(|last| *last == b' ');
        text.push(b'\n');
    }

    /// Each value is followed by a space.
    fn write_fields(&self, fields: &[Field], place: Place, text: &mut Vec<u8>) {
        for field in fields {
            let var = match field {
                Field::Literal(word) => {
                    text.extend(word.bytes().chain([b' ']));
                    continue;
                }
                Field::Scalar(var) | Field::Array(var) => *var,
            };
            let values = &self.columns[var][self.span(var, place)];
            match &self.layout.vars[var].kind {
                _ if values.is_empty() => {}
                Kind::Character => {
                    text.extend(values.iter().map(|&value| value as u8).chain([b' ']))
                }
                Kind::Word(words) => text.extend(
                    values.iter().flat_map(|&value| words[value as usize].bytes().chain([b' '])),
                ),
                &Kind::Decimal(places) => {
                    text.extend(
                        values
                            .iter()
                            .flat_map(|&value| (layout::decimal(value, places) + " ").into_bytes()),
                    );
                }
                _ => values.iter().for_each(|&value| {
                    match i64::try_from(value) {
                        Ok(value) => push_number(text, value),
                        Err(_) => push_number(text, value),
                    }
                    text.push(b' ');
                }),
            }
        }
    }
}

impl Case for Document {
    fn write(&self, text: &mut Vec<u8>) {
        self.write_items(&self.layout.body, TOP, text);
    }

    fn elements(&self) -> u64 {
        let printed =
            self.layout.vars.iter().zip(&self.columns).filter(|(var, _)| var.kind != Kind::Length);
        let count = |(var, column): (&layout::Var, &Vec<Int>)| match var.branches {
            Some(_) => column.iter().filter(|&&value| value != ABSENT).count(),
            None => column.len(),
        };
        printed.map(count).sum::<usize>() as u64
    }

    fn complexity(&self) -> Complexity {
        self.printed_values()
            .filter(|&(var, _)| self.layout.vars[var].hints.promise != Some(Promise::Numeral))
            .map(|(var, value)| self.layout.vars[var].hints.weight(value))
            .chain(strings::numeral_weights(self))
            .collect()
    }

    fn size_label(&self) -> String {
        counted(self.elements(), "element")
    }

    fn magnitudes(&self) -> Vec<u8> {
        let largest = |(var, column): (&layout::Var, &Vec<Int>)| {
            let numbers = column
                .iter()
                .filter(|&&value| value != ABSENT)
                .take(if var.hints.symbols.is_empty() { usize::MAX } else { 0 });
            numbers.map(|value| value.unsigned_abs()).max().unwrap_or(0)
        };
        let columns = self.layout.vars.iter().zip(&self.columns).map(largest);
        // A brute force may walk from l to r, however large both are.
        let widest = |var: VarId| {
            let [one, other] = [var - 1, var].map(|var| &self.layout.vars[var]);
            let are_alike = one.axis == other.axis
                && one.hints.symbols.is_empty()
                && other.hints.symbols.is_empty();
            let pairs = self.columns[var - 1]
                .iter()
                .zip(&self.columns[var])
                .filter(|&(&a, &b)| a != ABSENT && b != ABSENT);
            are_alike.then(|| pairs.map(|(a, &b)| a.abs_diff(b)).max().unwrap_or(0))
        };
        let gaps = (1..self.columns.len()).filter_map(widest);
        [u128::from(self.elements())]
            .into_iter()
            .chain(columns)
            .chain(gaps)
            .map(magnitude)
            .collect()
    }
}
