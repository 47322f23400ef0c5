//! Lists every input with fewer elements than a given one, by steering the sampler through all its choices.

use super::strategy::Strategy;
use super::{Generator, Sampler, Scale};
use crate::document::{ABSENT, Axis, AxisId, Document, Ending, Int, Kind, Layout, TOP, Var, VarId};
use crate::engine::{Case, Dice, Enumeration, Pass};
use crate::spec::Spec;
use crate::spec::bounds::Bounds;
use crate::spec::interval::Interval;

/// How many of its simplest values a variable with a wide range takes, from the most to the least ambitious.
const WIDTHS: [usize; 3] = [8, 4, 2];
/// Bounds the work, in the sampler's units, of each try at a list.
const WORK_PER_TRY: u64 = 12_000_000;
/// Where only a few inputs can be tested, a long hunt for them would take longer than the tests.
const WORK_PER_INPUT: u64 = 200;
const MOST_VALUES: Int = 1_001;
pub(super) const HOPELESS_ELEMENTS: u64 = 40;

/// A sequence of choices that advances like the digits of a counter.
pub(super) struct Enumerator {
    /// Each choice, and how many options it had.
    pub digits: Vec<(usize, usize)>,
    /// It makes each new choice at random, and otherwise each starts at the first option.
    pub dice: Option<Dice>,
    position: usize,
    width: usize,
    pub most_elements: usize,
    capped: bool,
    /// An input that may have few enough elements was passed over for its many empty rows.
    pub is_partial: bool,
    /// An input was passed over for having too many elements.
    pub is_cut: bool,
}

pub(super) struct Listing {
    pub inputs: Vec<Document>,
    is_capped: bool,
    is_partial: bool,
    is_cut: bool,
}

/// Whether each variable alone has so few values. With a cap, values beyond it would be listed too.
pub(super) fn has_narrow_ranges(spec: &Spec, most: u64) -> bool {
    let is_narrow = |domain: &Interval| domain.high - domain.low < Int::from(most);
    // A list that goes on until a closing line or the end of the file has no greatest length.
    !spec.layout.has_ending(|ending| !matches!(ending, Ending::Counted))
        && spec.capped == spec.domains
        && spec.domains.iter().all(is_narrow)
}

fn is_always_printed(var: &Var) -> bool {
    var.kind != Kind::Length && var.branches.is_none()
}

/// Whether one more instance of `axis` surely means more elements, whatever the other counts under `owner` are.
fn always_adds_elements(
    layout: &Layout,
    domains: &[Interval],
    axis: AxisId,
    owner: AxisId,
) -> bool {
    let never_empty = |other: AxisId| {
        let count = Bounds::new(layout, domains).of(&layout.axes[other].count);
        layout.axes[other].branches.is_none()
            && (other == axis || count.is_some_and(|count| count.low >= 1))
    };
    layout.vars.iter().any(|var| {
        is_always_printed(var)
            && layout.is_under(var.axis, axis)
            && layout.descent(owner, var.axis).into_iter().all(never_empty)
    })
}

/// A range with no more values than this is tried whole.
fn reach(spec: &Spec, strategy: &Strategy, var: VarId, width: usize, most_elements: usize) -> Int {
    // Positions and counts are limited by the size of the input, so all of them are tried.
    let is_structural =
        strategy.vars[var].is_size || spec.layout.vars[var].hints.index_into.is_some();
    (if is_structural { most_elements + 2 } else { width + 2 }) as Int
}

/// The values that a variable takes, the simplest first, and whether some are left out.
fn options(
    spec: &Spec,
    strategy: &Strategy,
    var: VarId,
    allowed: Interval,
    width: usize,
    most_elements: usize,
) -> (Vec<Int>, bool) {
    let (layout, hints) = (&spec.layout, &spec.layout.vars[var].hints);
    if !hints.symbols.is_empty() {
        let symbols = hints.symbols.iter().copied().filter(|&symbol| allowed.contains(symbol));
        let (markers, plain): (Vec<Int>, Vec<Int>) =
            symbols.partition(|symbol| hints.markers.contains(symbol));
        let kept = plain.len().min(width + 1);
        let ends = [plain.iter().min(), plain.iter().max()].into_iter().flatten();
        let mut values = [&plain[..kept], &markers].concat();
        values.extend(ends.filter(|end| !plain[..kept].contains(end)));
        let is_capped = values.len() < plain.len() + markers.len();
        return (values, is_capped);
    }
    let reach = reach(spec, strategy, var, width, most_elements);
    if allowed.high - allowed.low < reach {
        return ((allowed.low..=allowed.high).collect(), false);
    }
    if strategy.vars[var].is_size {
        let adds_elements = (0..layout.axes.len()).any(|axis| {
            let counts = |(count, offset)| count == var && allowed.low + offset >= 0;
            layout.axes[axis].count.var_offset().is_some_and(counts)
                && always_adds_elements(layout, &spec.domains, axis, layout.vars[var].axis)
        });
        if adds_elements {
            return ((allowed.low..allowed.low + reach).collect(), false);
        }
    }
    let simplest = 0.clamp(allowed.low, allowed.high);
    let near = (0..)
        .flat_map(|distance| [simplest + distance, simplest - distance - 1])
        .filter(|&value| allowed.contains(value));
    let mut values: Vec<Int> = near
        .take(
            width
                .max(reach as usize - 2)
                .min((allowed.high - allowed.low + 1).min(MOST_VALUES) as usize),
        )
        .collect();
    let ends: Vec<Int> =
        [allowed.high, allowed.low].into_iter().filter(|end| !values.contains(end)).collect();
    values.extend(ends);
    (values, true)
}

impl Enumerator {
    pub fn new(most_elements: usize, width: usize) -> Self {
        Self {
            digits: Vec::new(),
            dice: None,
            position: 0,
            width,
            most_elements,
            capped: false,
            is_partial: false,
            is_cut: false,
        }
    }

    /// Whether it has passed over no input so far.
    pub fn is_whole(&self) -> bool {
        !self.capped && !self.is_partial && !self.is_cut
    }

    pub fn choose(
        &mut self,
        spec: &Spec,
        strategy: &Strategy,
        document: &Document,
        var: VarId,
        allowed: Interval,
    ) -> Option<Int> {
        // Lengths are choices but not elements, and there are never more of them than of rows.
        if self.position > 2 * self.most_elements + 2 {
            self.is_partial |= document.elements() <= self.most_elements as u64;
            self.is_cut = true;
            return None;
        }
        // A wide range is not written out for each of its values.
        if spec.layout.vars[var].hints.symbols.is_empty()
            && allowed.high - allowed.low
                < reach(spec, strategy, var, self.width, self.most_elements)
        {
            return Some(
                allowed.low + self.next_digit((allowed.high - allowed.low + 1) as usize) as Int,
            );
        }
        let (options, capped) =
            options(spec, strategy, var, allowed, self.width, self.most_elements);
        self.capped |= capped;
        options.get(self.next_digit(options.len())).copied()
    }

    fn next_digit(&mut self, options: usize) -> usize {
        if self.position == self.digits.len() {
            self.digits.push((self.dice.as_mut().map_or(0, |dice| dice.below(options)), options));
        }
        self.position += 1;
        self.digits[self.position - 1].0
    }

    pub fn advance(&mut self) -> bool {
        self.digits.truncate(std::mem::take(&mut self.position));
        while let Some((choice, options)) = self.digits.pop() {
            if choice + 1 < options {
                self.digits.push((choice + 1, options));
                return true;
            }
        }
        false
    }
}

impl Sampler<'_> {
    /// Whether `more` instances might add so few elements that there are still at most `most`.
    pub(super) fn may_stay_empty(&self, axis: AxisId, more: Int, most: Int) -> bool {
        self.least_elements(axis, more) <= most
            && !always_adds_elements(
                self.layout,
                &self.domains,
                axis,
                self.layout.axes[axis].parent,
            )
    }

    /// The elements that the input is committed to once `axis` has `more` instances.
    pub(super) fn least_elements(&self, axis: AxisId, more: Int) -> Int {
        let instances = |var: &Var| {
            self.document.instances(var.axis) as Int + if var.axis == axis { more } else { 0 }
        };
        self.layout.vars.iter().filter(|var| is_always_printed(var)).map(instances).sum()
    }
}

impl Generator {
    /// The input that the enumerator's choices lead to, if it is valid, and the work that it took.
    pub(super) fn follow(
        &self,
        spec: &Spec,
        enumerator: &mut Enumerator,
        dice: &mut Dice,
    ) -> (Option<Document>, u64) {
        let mut sampler =
            Sampler::new(spec, &self.strategy, dice, Scale::small(0, 0), Some(enumerator));
        let is_valid = sampler.case_with_retries(TOP, 0).is_ok();
        let (document, work) = (sampler.document, sampler.work);
        let is_cut = document.elements() > enumerator.most_elements as u64;
        enumerator.is_cut |= is_cut;
        ((is_valid && !is_cut).then_some(document), work)
    }

    /// All inputs of at most `most_elements`. `None` if there are too many.
    pub(super) fn list(
        &self,
        spec: &Spec,
        most_elements: usize,
        width: usize,
        most_inputs: usize,
    ) -> Option<Listing> {
        let mut enumerator = Enumerator::new(most_elements, width);
        let (mut inputs, mut work, mut dice) = (Vec::new(), 0, Dice::new(0, 0));
        let most_work =
            (WORK_PER_INPUT * most_inputs as u64).clamp(WORK_PER_TRY / 50, WORK_PER_TRY);
        loop {
            let (input, own_work) = self.follow(spec, &mut enumerator, &mut dice);
            inputs.extend(input);
            work += own_work;
            if inputs.len() > most_inputs || work > most_work {
                return None;
            }
            if !enumerator.advance() {
                inputs.sort_by_cached_key(Case::rank);
                return Some(Listing {
                    inputs,
                    is_capped: enumerator.capped,
                    is_partial: enumerator.is_partial,
                    is_cut: enumerator.is_cut,
                });
            }
        }
    }

    /// Every input that the spec allows, the simplest first. `None` if there are over `most_inputs`.
    pub fn list_all(&self, spec: &Spec, most_inputs: usize) -> Option<Vec<Document>> {
        if !has_narrow_ranges(spec, most_inputs as u64) {
            return None;
        }
        let listing = self.list(spec, HOPELESS_ELEMENTS as usize, most_inputs, most_inputs)?;
        let is_whole = !listing.is_capped && !listing.is_partial && !listing.is_cut;
        Some(listing.inputs).filter(|inputs| is_whole && !inputs.is_empty())
    }

    pub fn enumerate<'a>(
        &self,
        spec: &Spec,
        than: &Document,
        most_inputs: usize,
    ) -> Enumeration<'a, Document> {
        let most_elements = than.elements().saturating_sub(1) as usize;
        let all = |width: usize| Some((width, self.list(spec, most_elements, width, most_inputs)?));
        // If even the narrowest list is too long, the wider ones need no try.
        let narrowest = (than.elements() <= HOPELESS_ELEMENTS).then(|| all(WIDTHS[2])).flatten();
        if let Some(narrowest) = narrowest {
            let wider = WIDTHS[..2]
                .iter()
                .rev()
                .map_while(|&width| all(width))
                .take(if narrowest.1.is_capped { 2 } else { 0 })
                .last();
            let (width, Listing { inputs, is_capped: capped, is_partial, .. }) =
                wider.unwrap_or(narrowest);
            // A failure that needs values beyond the cap may have smaller ones beyond it too.
            let is_within = |(var, column): (VarId, &Vec<Int>)| {
                let (listed, is_capped) =
                    options(spec, &self.strategy, var, spec.domains[var], width, most_elements + 1);
                !is_capped
                    || self.strategy.vars[var].is_size
                    || column.iter().all(|value| *value == ABSENT || listed.contains(value))
            };
            let is_capped = capped && !inputs.is_empty();
            let complete = !capped
                || inputs.is_empty() && self.has_no_fewer(spec, than)
                || is_capped && than.columns.iter().enumerate().all(is_within);
            let cap = is_capped.then(|| {
                format!("each wide range cut to its {width} simplest values and its ends")
            });
            return Enumeration {
                inputs: Pass::of(inputs),
                complete: complete && !is_partial,
                cap,
            };
        }
        let lists = (1..most_elements.min(HOPELESS_ELEMENTS as usize))
            .map_while(|elements| self.list(spec, elements, WIDTHS[2], most_inputs));
        lists.last().map_or(Enumeration::impossible(), |Listing { inputs, .. }| Enumeration {
            inputs: Pass::of(inputs),
            complete: false,
            cap: None,
        })
    }

    /// Whether every count is at its least, so that no choice of values could give fewer elements.
    fn has_no_fewer(&self, spec: &Spec, document: &Document) -> bool {
        let layout = &spec.layout;
        let is_least = |var: VarId| {
            !layout.is_count(var)
                || document.columns[var].iter().all(|&value| value == spec.domains[var].low)
        };
        let only_grows = |axis: &Axis| {
            axis.count.var_offset().is_some()
                || axis.count.all_vars().is_empty() && axis.count.fold().is_none()
        };
        (0..layout.vars.len()).all(is_least)
            && layout.axes.iter().all(only_grows)
            && layout.vars.iter().all(|var| var.branches.is_none())
    }
}
