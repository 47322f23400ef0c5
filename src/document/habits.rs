//! What all the samples happen to obey. An unread promise is most often one of these.

use super::{ABSENT, AxisKind, Document, Int, Kind, TOP, VarId};

/// With fewer values than this in all the samples, an order or a parity is likely to be chance.
const TELLING_VALUES: usize = 4;
/// A longer string is no time, date or square.
const LONGEST_SHAPE: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Habit {
    NonZero(VarId),
    NonNegative(VarId),
    /// Every value leaves this remainder when it is halved.
    Parity(VarId, Int),
    /// No two rows have the same values of these variables.
    Distinct(Vec<VarId>),
    Ascending(VarId),
    Descending(VarId),
    /// Each character is one of these.
    Among(VarId, Vec<Int>),
    /// Not all characters are the same.
    Varied(VarId),
    /// Each place has a character of this kind, as in `12:30` and `e4`.
    Shaped(VarId, Vec<Int>),
    AtMost(VarId, VarId),
    Unequal(VarId, VarId),
}

impl Document {
    fn present(&self, var: VarId) -> impl Iterator<Item = Int> {
        self.columns[var].iter().copied().filter(|&value| value != ABSENT)
    }

    /// Whether the rows of these variables meet a condition, within each array or block.
    fn each_run(&self, vars: &[VarId], is_so: impl Fn(Vec<Vec<Int>>) -> bool) -> bool {
        let axis = self.layout.vars[vars[0]].axis;
        let row = |at: usize| Vec::from_iter(vars.iter().map(|&var| self.columns[var][at]));
        self.places(TOP, self.layout.axes[axis].parent).all(|parent| {
            is_so(self.under(parent, axis).map(row).filter(|row| !row.contains(&ABSENT)).collect())
        })
    }

    fn each_pair(&self, one: VarId, other: VarId, is_so: fn(&Int, &Int) -> bool) -> bool {
        let mut pairs = self.columns[one].iter().zip(&self.columns[other]);
        pairs.all(|(one, other)| *one == ABSENT || *other == ABSENT || is_so(one, other))
    }
}

impl Habit {
    pub fn is_kept_by(&self, input: &Document) -> bool {
        match *self {
            Self::NonZero(var) => input.present(var).all(|value| value != 0),
            Self::NonNegative(var) => input.present(var).all(|value| value >= 0),
            Self::Parity(var, rest) => input.present(var).all(|value| value.rem_euclid(2) == rest),
            Self::Distinct(ref vars) => input.each_run(vars, |mut rows| {
                rows.sort_unstable();
                rows.windows(2).all(|pair| pair[0] != pair[1])
            }),
            Self::Ascending(var) => input.each_run(&[var], |rows| rows.is_sorted()),
            Self::Descending(var) => input.each_run(&[var], |rows| rows.iter().rev().is_sorted()),
            Self::Among(var, ref seen) => input.present(var).all(|symbol| seen.contains(&symbol)),
            Self::Varied(var) => input.present(var).min() != input.present(var).max(),
            Self::Shaped(var, ref kinds) => {
                input.present(var).map(kind_of).eq(kinds.iter().copied())
            }
            Self::AtMost(one, other) => input.each_pair(one, other, Int::le),
            Self::Unequal(one, other) => input.each_pair(one, other, Int::ne),
        }
    }
}

pub fn habits_of(samples: &[Document]) -> Vec<Habit> {
    let Some(Document { layout, .. }) = samples.first() else { return Vec::new() };
    let is_a_number = |&var: &VarId| layout.vars[var].kind == Kind::Integer;
    let mut habits = Vec::new();
    for var in (0..layout.vars.len()).filter(is_a_number) {
        let axis = layout.vars[var].axis;
        let neighbours = Vec::from_iter(layout.vars_on(axis).filter(is_a_number));
        let values: usize = samples.iter().map(|sample| sample.present(var).count()).sum();
        habits.extend([Habit::NonZero(var), Habit::NonNegative(var)]);
        for &other in neighbours.iter().filter(|&&other| other < var) {
            habits.extend([Habit::AtMost(other, var), Habit::AtMost(var, other)]);
            habits.push(Habit::Unequal(other, var));
        }
        if values >= TELLING_VALUES {
            habits.extend([Habit::Parity(var, 0), Habit::Parity(var, 1)]);
        }
        if layout.axes[axis].role == AxisKind::Cases {
            continue;
        }
        habits.push(Habit::Distinct(vec![var]));
        if values >= TELLING_VALUES {
            habits.extend([Habit::Ascending(var), Habit::Descending(var)]);
        }
        if neighbours.len() > 1 && neighbours[0] == var {
            habits.push(Habit::Distinct(neighbours));
        }
    }
    for var in (0..layout.vars.len()).filter(|&var| layout.vars[var].kind == Kind::Character) {
        habits.extend([Habit::Among(var, symbols_like(samples, var)), Habit::Varied(var)]);
        let kinds = Vec::from_iter(samples[0].present(var).map(kind_of));
        if kinds.len() <= LONGEST_SHAPE && kinds.iter().min() != kinds.iter().max() {
            habits.push(Habit::Shaped(var, kinds));
        }
    }
    habits.retain(|habit| samples.iter().all(|sample| habit.is_kept_by(sample)));
    habits
}

/// The samples' characters, with all small letters or all digits if they have some beyond 0 and 1.
fn symbols_like(samples: &[Document], var: VarId) -> Vec<Int> {
    let mut symbols = Vec::from_iter(samples.iter().flat_map(|sample| sample.present(var)));
    for (telling, class) in [(b'a'..=b'z', b'a'..=b'z'), (b'2'..=b'9', b'0'..=b'9')] {
        if telling.map(Int::from).any(|symbol| symbols.contains(&symbol)) {
            symbols.extend(class.map(Int::from));
        }
    }
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

/// One character stands for all digits, one for all small letters and one for all capitals.
fn kind_of(symbol: Int) -> Int {
    match u8::try_from(symbol) {
        Ok(b'0'..=b'9') => b'0'.into(),
        Ok(b'a'..=b'z') => b'a'.into(),
        Ok(b'A'..=b'Z') => b'A'.into(),
        _ => symbol,
    }
}
