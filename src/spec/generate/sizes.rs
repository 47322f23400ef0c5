//! Chooses the counts, which decide how large an input is.

use super::Sampler;
use super::picker::ValueStyle;
use super::strategy::Strategy;
use crate::document::{AxisId, AxisKind, Int, Kind, Op, ROOT, Var, VarId};
use crate::engine::{Class, Dice, Draw};
use crate::input::MAX_INPUT_BYTES;
use crate::shapes::{SEQUENCES, THUE_MORSE};
use crate::spec::Spec;
use crate::spec::bounds::{self, least_bytes};
use crate::spec::interval::Interval;
use crate::spec::rule::Draft;

/// After this many failures, each at a smaller size, a large case is tried as a small one.
pub const SHRINKING_ATTEMPTS: usize = 10;
/// The size of the largest cases, when a spec's limits go beyond what an input may be.
pub const BYTES_WHEN_UNLIMITED: Int = 16 << 20;
const USUAL_MOST_BYTES: Int = 8 << 20;
const SMALL_BYTES: Int = 3_000;
/// Enough for a row of a few numbers at each step of the climb.
const BYTES_PER_RUNG: Int = 40;
const VALUE_RUNG_REACH: usize = 2;
const FEW_ELEMENTS: u64 = 60;
/// The halves of this word collide in every polynomial hash modulo 2⁶⁴, and so do it and its reverse.
pub const THUE_MORSE_LENGTH: Int = 2_048;
/// Few enough for a brute force to answer on that word.
const FEW_QUERIES: Int = 40;
/// In test cases.
const SHORTEST_PACK: usize = 8;
const LONGEST_PACK: usize = 512;
/// Any other pack has a huge value somewhere, which would be too much for many a brute force.
const TINY_PACK_PERIOD: u64 = 3;

#[derive(Clone, Copy)]
pub struct Scale {
    pub class: Class,
    /// How far above its least value a count may be, in a small or medium case.
    pub reach: usize,
    pub turn: u64,
    /// In place of the size that the class implies.
    pub bytes: Option<Int>,
    /// For a smaller member of a case's family: what each count's excess over its least is multiplied by.
    pub fraction: Option<f64>,
    /// How many test cases to pack into the input, as far as its limits allow.
    pub test_cases: Option<usize>,
    pub rung: Option<Rung>,
}

/// One step of the climb from the smallest inputs.
#[derive(Clone, Copy)]
pub enum Rung {
    /// Each count is this far above its least, and the values are tiny.
    Size(usize),
    /// The values go up to this, and the counts are tiny.
    Values(Int),
}

impl Scale {
    pub fn small(reach: usize, turn: u64) -> Self {
        Self {
            class: Class::Small,
            reach,
            turn,
            bytes: None,
            fraction: None,
            test_cases: None,
            rung: None,
        }
    }

    pub fn on(rung: Rung) -> Self {
        let reach = match rung {
            Rung::Size(reach) => reach,
            Rung::Values(_) => VALUE_RUNG_REACH,
        };
        let bytes = Some(SMALL_BYTES.max(BYTES_PER_RUNG * reach as Int));
        Self { rung: Some(rung), bytes, ..Self::small(reach, 0) }
    }

    /// The first packs are short, so that a slow reference shows before it is given a long one.
    pub fn packed(draw: &mut Draw) -> Self {
        let count = (SHORTEST_PACK << (draw.turn / 2).min(16)).min(LONGEST_PACK);
        let count =
            if draw.dice.one_in(4) { draw.dice.any_magnitude(SHORTEST_PACK, count) } else { count };
        let reach = draw.dice.pick(&[2, 3, 4, 4, 5, 6, 7, 9]);
        // The earliest turns have only tiny values.
        let turn = if draw.turn.is_multiple_of(TINY_PACK_PERIOD) { 0 } else { u64::MAX };
        Self {
            bytes: Some(SMALL_BYTES * count as Int),
            test_cases: Some(count),
            ..Self::small(reach, turn)
        }
    }

    pub fn of(draw: &Draw) -> Self {
        Self {
            class: draw.class,
            reach: if draw.class == Class::Medium { 60 } else { draw.ramp(9) },
            turn: draw.turn,
            // A search has many cases at the limits, and cannot afford many megabytes for each.
            bytes: (draw.class == Class::Max
                && draw.index != draw.turn
                && !draw.turn.is_multiple_of(8))
            .then_some(USUAL_MOST_BYTES),
            fraction: None,
            test_cases: None,
            rung: None,
        }
    }

    /// For cases that should have fewer than this many elements.
    pub fn below(elements: u64, dice: &mut Dice) -> Self {
        // Only large cases take extreme proportions, such as one long row.
        let is_large = elements > FEW_ELEMENTS && dice.one_in(2);
        Self {
            class: if is_large { Class::Large } else { Class::Small },
            reach: dice.any_magnitude(1, elements.clamp(1, FEW_ELEMENTS) as usize),
            turn: u64::MAX - dice.below(1 << 16) as u64,
            fraction: None,
            test_cases: None,
            rung: None,
            bytes: is_large
                .then(|| dice.wide_magnitude(Int::from(elements) / 4, 8 * Int::from(elements))),
        }
    }

    fn part(self, least: Int, whole: Int) -> Int {
        self.fraction
            .map_or(whole, |fraction| least + ((whole - least) as f64 * fraction).round() as Int)
    }

    pub(super) fn bytes(self, strategy: &Strategy, dice: &mut Dice) -> Int {
        self.bytes.unwrap_or_else(|| match self.class {
            Class::Small => SMALL_BYTES,
            Class::Medium => 6_000,
            Class::Large => dice.any_magnitude(4_000, 250_000) as Int,
            Class::Max if strategy.most_bytes > MAX_INPUT_BYTES as Int => BYTES_WHEN_UNLIMITED,
            Class::Max => MAX_INPUT_BYTES as Int,
        })
    }
}

/// An estimate for the largest valid input: each count in turn as large as it can be.
pub fn most_bytes(spec: &Spec) -> Int {
    let layout = &*spec.layout;
    let is_shared = |axis: AxisId| {
        layout.folds.iter().any(|fold| {
            fold.op == Op::Add && fold.over == axis && layout.children(axis).next().is_some()
        })
    };
    let mut domains = spec.capped.clone();
    for var in (0..layout.vars.len()).filter(|&var| layout.is_count(var)) {
        let counts_shared = (ROOT + 1..layout.axes.len())
            .any(|axis| is_shared(axis) && layout.axes[axis].count.mentions(var));
        domains[var] = Interval::point(if counts_shared {
            domains[var].low.max(1)
        } else {
            domains[var].high
        });
        _ = bounds::propagate(layout, &spec.rules, &mut domains, 2);
    }
    least_bytes(layout, &domains, ROOT)
}

impl Sampler<'_> {
    /// The class to build now: failures make a case smaller.
    fn class_now(&self) -> Class {
        if self.failures >= SHRINKING_ATTEMPTS { Class::Small } else { self.scale.class }
    }

    /// Whether taking `value` would hold another count back, as in `n*m <= 1e6`.
    fn crowds_out(&mut self, var: VarId, value: Int) -> bool {
        let mut domains = self.domains.clone();
        domains[var] = Interval::point(value);
        let rules = self.rules_within(self.layout.case_of(self.layout.vars[var].axis));
        _ = bounds::propagate(self.layout, rules, &mut domains, 2);
        let is_held_back = |other: VarId| {
            other != var
                && self.strategy.vars[other].is_size
                && domains[other].high < self.domains[other].high / 2
        };
        self.strategy.vars[var].shares_a_sum || (0..domains.len()).any(is_held_back)
    }

    /// The values to draw a count from, for all of its instances in the case at hand.
    pub(super) fn size_range(&mut self, var: VarId) -> Interval {
        let Interval { low, high } = self.domains[var];
        let counts_cases = self
            .layout
            .axes
            .iter()
            .any(|axis| axis.role == AxisKind::Cases && axis.count.mentions(var));
        let is_per_row = self.layout.axes[self.layout.vars[var].axis].role != AxisKind::Cases;
        let class = self.class_now();
        let is_outermost = self.layout.vars[var].axis == ROOT;
        if let Some(count) = self.scale.test_cases.filter(|_| counts_cases && is_outermost) {
            return Interval::point((count as Int >> self.failures.min(64)).clamp(low, high));
        }
        let wanted = high.min(low.saturating_add(self.size_reach(var, counts_cases)));
        let case = self.layout.case_of(self.layout.vars[var].axis);
        self.domains[var].high = wanted;
        let top = bounds::affordable(self.layout, &mut self.domains, var, case, self.bytes_allowed);
        self.domains[var].high = high;
        self.hit_size_limit |= class == Class::Max && self.bytes_allowed == BYTES_WHEN_UNLIMITED;
        let has_rivals = (0..self.domains.len()).any(|other| {
            other != var
                && self.strategy.vars[other].is_size
                && self.domains[other].only_value().is_none()
        });
        let (mut dice, root) = (self.recipe(var).0, top.max(0).isqrt());
        let (choice, lot) = (dice.below(6), dice.below(4));
        let anywhere = low + dice.wide_magnitude(0, top - low);
        let is_contested =
            class == Class::Max && has_rivals && (top < wanted || self.crowds_out(var, top));
        let chosen = match (class, self.style) {
            _ if is_per_row => {
                let top = self.scale.part(low, top);
                return Interval::new(
                    if class >= Class::Large && lot < 2 { top } else { low },
                    top,
                );
            }
            (Class::Small, _) if self.scale.rung.is_some() && counts_cases => low,
            (Class::Small, _) if self.scale.rung.is_some() && self.failures == 0 => top,
            (Class::Small, _) => return Interval::new(low, self.scale.part(low, top)),
            (Class::Large, _) if self.aims_at_hashes() && self.is_first_length(var) => {
                return Interval::point(self.scale.part(low, THUE_MORSE_LENGTH.clamp(low, high)));
            }
            (Class::Large, _) if self.aims_at_hashes() && counts_cases => low,
            (Class::Large, _) if self.aims_at_hashes() => FEW_QUERIES,
            (Class::Medium, _) if lot == 0 => {
                dice.near_power_of_two(0, top.clamp(0, 1 << 20) as usize) as Int
            }
            (Class::Medium, _) => dice.wide(low, top),
            // The most cases, each tiny; and otherwise mostly one, since a shape needs all the room.
            (Class::Max, ValueStyle::Extremes) if counts_cases && self.scale.turn % 16 == 4 => top,
            (_, ValueStyle::Shaped(_) | ValueStyle::Top)
                if counts_cases && is_contested && (lot > 0 || self.scale.turn < 40) =>
            {
                low
            }
            (_, ValueStyle::Extremes) if has_rivals => {
                [low, low + 1, top, top, top, top / 2][choice]
            }
            (Class::Large, _) if has_rivals => [low, anywhere, anywhere, root, root, top][choice],
            (Class::Large, _) => {
                [top, top - 1, (top.max(1) as u128 / 2 + 1).next_power_of_two() as Int][choice / 2]
            }
            (Class::Max, _) if is_contested => [low, low, low + 1, root, anywhere, top][choice],
            // A pattern that is half as long as its text costs most.
            (Class::Max, ValueStyle::Shaped(_)) if self.follows_a_size(var) && lot < 2 => top / 2,
            (Class::Max, _) => top,
        };
        Interval::point(self.scale.part(low, chosen.clamp(low, top)))
    }

    /// How far above its least value a size may go in this class of case.
    fn size_reach(&mut self, var: VarId, counts_cases: bool) -> Int {
        let Interval { low, high } = self.domains[var];
        match self.class_now() {
            // A spec that no tiny input satisfies gets more room with each failure.
            _ if self.failures >= SHRINKING_ATTEMPTS => {
                self.dice.any_magnitude(1, self.failures.min(2_000)) as Int
            }
            Class::Small | Class::Medium if counts_cases => {
                self.dice.pick(&[0, 1, 2, 2, 3]).min(self.scale.reach) as Int
            }
            Class::Small | Class::Medium => {
                self.scale.reach as Int * if self.is_edge_count(var) { 2 } else { 1 }
            }
            Class::Large | Class::Max => (high - low) >> (2 * self.failures.saturating_sub(1)),
        }
    }

    /// For a number that repeats nothing, but whose positions the rows name, as they do a graph's
    /// vertices. Rows only meet if there are about as many positions as rows, or fewer.
    pub(super) fn positions_range(&self, var: VarId, dice: &mut Dice) -> Interval {
        const BYTES_PER_ROW: Int = 12;
        let Interval { low, high } = self.domains[var];
        let rows = match self.scale.class {
            Class::Small | Class::Medium => self.scale.reach as Int,
            Class::Large => self.bytes_allowed / BYTES_PER_ROW,
            Class::Max => high,
        };
        let wanted = match self.scale.class {
            Class::Max if self.scale.turn < 16 => rows,
            _ => rows >> dice.pick(&[0, 1, 2, 3, rows.max(1).ilog2() / 2]),
        };
        Interval::point(self.scale.part(low, wanted.clamp(low, high)))
    }

    /// Whether this is the large case whose string is the Thue–Morse word, with queries that fit it.
    pub(super) fn aims_at_hashes(&self) -> bool {
        let has_a_string = self.layout.vars.iter().any(|var| var.kind == Kind::Character);
        let is_its_turn = matches!(self.style, ValueStyle::Shaped(turn)
            if SEQUENCES[(turn % SEQUENCES.len() as u64) as usize].0 == THUE_MORSE);
        self.scale.class == Class::Large && self.failures == 0 && has_a_string && is_its_turn
    }

    /// Whether it is the length of the first string or array.
    fn is_first_length(&self, var: VarId) -> bool {
        let first = self.layout.axes.iter().find(|axis| axis.role == AxisKind::Array);
        first.is_some_and(|axis| axis.count.mentions(var))
    }

    /// Whether it is the length of a string that comes after another.
    fn follows_a_size(&self, var: VarId) -> bool {
        let mut strings = self.layout.vars.iter().filter(|other| other.kind == Kind::Character);
        let is_counted = |string: &Var| self.layout.axes[string.axis].count.mentions(var);
        strings.next().is_some_and(|first| !is_counted(first)) && strings.any(is_counted)
    }

    fn is_edge_count(&self, var: VarId) -> bool {
        let counts_edges = |&(end, _): &(VarId, VarId)| {
            self.layout.axes[self.layout.vars[end].axis].count.mentions(var)
                && self.layout.vars[end]
                    .hints
                    .index_into
                    .is_none_or(|(vertices, _)| vertices != var)
        };
        self.layout.edges.iter().any(counts_edges)
    }
}
