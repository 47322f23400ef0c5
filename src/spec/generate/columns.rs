//! Gives each variable its style for the case at hand.

use super::Sampler;
use super::picker::{Picker, ValueStyle};
use super::sizes::THUE_MORSE_LENGTH;
use crate::document::{Int, Place, VarId};
use crate::engine::Class;
use crate::shapes::{SEQUENCES, workload};
use crate::spec::interval::Interval;
use crate::spec::rule::Draft;

/// Shorter columns have no shape to speak of.
const SHORTEST_SHAPED: usize = 4;

/// How one variable's values are chosen in the case at hand.
pub(super) struct Column {
    pub var: VarId,
    /// One for each kind of line that the variable is in.
    pub pickers: Vec<Picker>,
    /// The number that comes just before it in the input.
    pub neighbour: Option<VarId>,
    /// Values that a shape proposes, for all rows.
    pub proposed: Vec<Int>,
    /// For a count, the range that suits the size of the case.
    pub preferred: Interval,
    /// Stay near one end, leaving room for later rows that must lie beyond this one.
    pub creeps_upward: Option<bool>,
}

impl Sampler<'_> {
    /// Its values, or their positions in its alphabet.
    fn choices(&self, var: VarId) -> Interval {
        match self.strategy.vars[var].alphabet.len() {
            0 => self.domains[var],
            symbols => Interval::new(0, symbols as Int - 1),
        }
    }

    pub(super) fn column(&mut self, var: VarId, rows: usize) -> Column {
        let (strategy, vars) = (&self.strategy.vars[var], &self.layout.vars);
        let is_number = |&other: &VarId| {
            vars[other].hints.symbols.is_empty()
                && self.layout.is_under(vars[var].axis, vars[other].axis)
        };
        // A long array that only echoed its own length would waste one of the few large cases.
        let is_its_length = |&before: &VarId| {
            self.scale.class >= Class::Large && rows > 1 && self.strategy.vars[before].is_size
        };
        let neighbour = var
            .checked_sub(1)
            .filter(|before| is_number(before) && is_number(&var) && !is_its_length(before));
        let (pickers, preferred) = (vec![Picker::UNIFORM], Interval::ALL);
        let mut column = Column {
            var,
            pickers,
            neighbour,
            proposed: Vec::new(),
            preferred,
            creeps_upward: None,
        };
        if self.enumerator.is_some() || self.domains[var].is_empty() {
            return column;
        }
        if strategy.is_size {
            column.preferred = self.size_range(var);
            return column;
        }
        let (mut dice, range) = (self.recipe(var).0, self.choices(var));
        let kinds = vars[var].branches.as_ref().map_or(1, |branches| branches.among.len());
        column.pickers = (0..kinds)
            .map(|_| Picker::draw(self.style, range, rows, (var, neighbour.is_some()), &mut dice))
            .collect();
        if self.aims_at_hashes() && vars[var].hints.index_into.is_some() {
            column.pickers = vec![Picker::halves_of(THUE_MORSE_LENGTH)];
        }
        // At the limits, a lone number is often a size too, though the text does not show it.
        let is_lone = rows == 1 && self.scale.class == Class::Max && self.failures == 0;
        let has_own_style = matches!(
            self.style,
            ValueStyle::Extremes | ValueStyle::Notable(_) | ValueStyle::Shaped(_)
        );
        if is_lone
            && (strategy.limits_a_size
                || self.style == ValueStyle::Top
                || !has_own_style && dice.one_in(2))
        {
            column.pickers = vec![Picker::GREATEST];
        }

        if self.scale.class > Class::Small
            && self.failures == 0
            && strategy.limits_rows
            && rows == 1
            && (self.style == ValueStyle::Uniform || !is_lone && dice.one_in(2))
        {
            column.preferred = self.positions_range(var, &mut dice);
        }
        if self.failures > 0
            && strategy.locals.iter().any(|local| local.is_neighbourly)
            && !self.dice.one_in(4)
        {
            // The variables of one row creep the same way.
            column.creeps_upward = Some(self.failures % 2 == 1);
        }
        column
    }

    /// The first column of a repeat has the shape whose turn it is. The others may echo it, which
    /// makes a pattern like its text, or have their own, or none.
    pub(super) fn propose_sequence(&mut self, column: &mut Column, is_first: bool, case: Place) {
        let (var, ValueStyle::Shaped(turn)) = (column.var, self.style) else { return };
        let (length, range) = (self.document.span(var, case).len(), self.choices(var));
        let is_a_query = self.aims_at_hashes() && self.layout.vars[var].hints.index_into.is_some();
        if is_a_query
            || length < SHORTEST_SHAPED
            || range.is_empty()
            || self.strategy.vars[var].is_size
        {
            return;
        }
        let (mut own, mut shared) = (
            self.recipe(var + self.layout.vars.len()).0,
            self.recipe(2 * self.layout.vars.len()).0,
        );
        let is_tag = self
            .layout
            .vars
            .iter()
            .any(|other| other.branches.as_ref().is_some_and(|branches| branches.tag == var));
        let is_query = self.layout.vars[var].branches.is_some();
        let [of_kinds, of_arguments] = workload(turn);
        let (first, dice) = match own.below(4) {
            // Kinds of query come in long runs or in turn, and most arguments keep their own styles.
            _ if is_tag => (of_kinds.unwrap_or(own.pick(&[0, 2, 5, 5, 8, 12, 15])), &mut own),
            _ if is_query && of_arguments.is_some() => (of_arguments.unwrap_or(0), &mut own),
            0..3 if is_query => return,
            0 if !is_first => return,
            1 if !is_first => (own.below(SEQUENCES.len()), &mut own),
            _ => ((turn % SEQUENCES.len() as u64) as usize, &mut shared),
        };
        // Each row of a grid or list of words may be the whole shape.
        let axis = self.layout.vars[var].axis;
        let runs: Vec<usize> = match dice.one_in(2) {
            true => self
                .document
                .places(case, self.layout.axes[axis].parent)
                .map(|row| self.document.under(row, axis).len())
                .collect(),
            false => vec![length],
        };
        for (name, make) in SEQUENCES.iter().cycle().skip(first) {
            let made = runs.iter().map(|&run| {
                if run < SHORTEST_SHAPED {
                    Some(vec![range.low; run])
                } else {
                    make(run, (range.low, range.high), &mut dice.clone())
                }
            });
            if let Some(values) = made.collect::<Option<Vec<_>>>() {
                let alphabet = &self.strategy.vars[var].alphabet;
                let value = |choice: Int| {
                    if alphabet.is_empty() { choice } else { alphabet[choice as usize] }
                };
                column.proposed = values.into_iter().flatten().map(value).collect();
                return self.describe(var, name);
            }
        }
    }
}
