//! Inputs that climb from the smallest sizes and values, so that a brute force shows how far it gets.

use super::{Generator, PROPAGATION_ROUNDS, Rung, Sampler, Scale};
use crate::document::{ABSENT, AxisKind, Document, Int, Kind, VarId};
use crate::engine::{Draw, Size};
use crate::spec::interval::Interval;
use crate::spec::{Spec, bounds};

/// Far from the streams of numbered, packed and guided cases.
const FIRST_STREAM: u64 = 1 << 61;
/// How many of the lowest inputs are listed, where an input is one number and where it is a few.
const LOWEST_OF_ONE: f64 = 1_001.0;
const LOWEST_OF_SEVERAL: f64 = 400.0;
const MOST_LISTED: usize = 4_000;
/// Values are raised after these sizes, which any brute force can afford.
const TINY_SIZES: usize = 8;
/// The sizes go past 64, where the last bit mask wraps round.
const LARGEST_SIZE: usize = 70;
/// After those, it steps just past the usual lengths of a fixed array, while a brute force may still answer.
const PAST_BUFFERS: [usize; 8] = [112, 140, 212, 268, 312, 524, 1_036, 2_060];
/// The sizes from here on may take a brute force long, so they wait until small cases have had a turn.
const FIRST_HIGH_SIZE: usize = 10;
const FIRST_CEILING: Int = 16;

pub enum Step {
    Listed(Document),
    Drawn(Rung),
}

impl Step {
    pub fn is_low(&self) -> bool {
        !matches!(self, Self::Drawn(Rung::Size(FIRST_HIGH_SIZE..)))
    }
}

fn simplest(domain: Interval) -> Int {
    0.clamp(domain.low, domain.high)
}

/// Whether its values are quantities, and not sizes, positions or symbols.
fn is_a_quantity(spec: &Spec, var: VarId) -> bool {
    let hints = &spec.layout.vars[var].hints;
    !spec.is_size(var) && hints.symbols.is_empty() && hints.index_into.is_none()
}

impl Sampler<'_> {
    /// Each quantity stays within this distance of its simplest value.
    pub(super) fn keep_values_within(&mut self, ceiling: Int) {
        for var in (0..self.domains.len()).filter(|&var| is_a_quantity(self.spec, var)) {
            let (Interval { low, high }, middle) = (self.domains[var], simplest(self.domains[var]));
            self.domains[var] =
                Interval::new(low.max(middle - ceiling), high.min(middle + ceiling));
        }
        _ = bounds::propagate(self.layout, &self.spec.rules, &mut self.domains, PROPAGATION_ROUNDS);
    }
}

impl Generator {
    /// Every input with the lowest values, the lowest first, if an input is only a few numbers.
    fn lowest(&self, spec: &Spec) -> Vec<Document> {
        let layout = &spec.layout;
        let numbers = (0..layout.vars.len()).filter(|&var| is_a_quantity(spec, var)).count();
        if numbers == 0 || layout.axes.iter().any(|axis| axis.role != AxisKind::Cases) {
            return Vec::new();
        }
        let wanted = if numbers == 1 { LOWEST_OF_ONE } else { LOWEST_OF_SEVERAL };
        let width = wanted.powf(1.0 / numbers as f64).round() as usize;
        let printed = layout.vars.iter().filter(|var| var.kind != Kind::Length).count();
        let height = |document: &Document| {
            let mut height = 0;
            for (column, &domain) in document.columns.iter().zip(&spec.capped) {
                for &value in column.iter().filter(|&&value| value != ABSENT) {
                    let distance = (value - simplest(domain)).abs();
                    height = height.max(if domain.contains(value) { distance } else { Int::MAX });
                }
            }
            height
        };
        let mut inputs =
            self.list(spec, printed, width, MOST_LISTED).map_or(Vec::new(), |all| all.inputs);
        // A listing has the ends of each range too.
        inputs.retain(|input| height(input) < (numbers * width) as Int);
        inputs.sort_by_cached_key(height);
        inputs
    }

    pub fn climb(&self, spec: &Spec) -> Vec<Step> {
        let vars = || 0..spec.layout.vars.len();
        let range = |var: VarId| spec.capped[var].high.saturating_sub(spec.capped[var].low);
        let counts_cases = |var| spec.layout.test_cases().is_some_and(|(_, count)| count == var);
        let sizes = vars().filter(|&var| spec.is_size(var) && !counts_cases(var)).map(range).max();
        let past_buffers = PAST_BUFFERS.into_iter().filter(|&size| sizes >= Some(size as Int));
        let sizes = sizes.map_or(0, |most| most.min(LARGEST_SIZE as Int) as usize + 1);
        let values = vars().filter(|&var| is_a_quantity(spec, var)).map(range).max().unwrap_or(0);
        let ceilings = std::iter::successors(Some(FIRST_CEILING), |ceiling| ceiling.checked_mul(2));
        let rungs = (0..sizes.min(TINY_SIZES))
            .map(Rung::Size)
            .chain(ceilings.take_while(|&ceiling| ceiling / 2 < values).map(Rung::Values))
            .chain((TINY_SIZES..sizes).chain(past_buffers).map(Rung::Size));
        self.lowest(spec).into_iter().map(Step::Listed).chain(rungs.map(Step::Drawn)).collect()
    }

    /// `None` if no input fits the step, which is the one with this number.
    pub fn take_step(&self, spec: &Spec, step: &Step, seed: u64, number: u64) -> Option<Document> {
        match step {
            Step::Listed(document) => Some(document.clone()),
            Step::Drawn(rung) => {
                let draw = &mut Draw::new(seed, Size::Small, FIRST_STREAM + number);
                Some(self.generate(spec, draw, Scale::on(*rung)).ok()?.0)
            }
        }
    }
}
