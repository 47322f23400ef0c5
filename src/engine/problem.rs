//! What the engine needs to know about a problem: how to make, read and simplify its inputs.

use std::hash::Hash;
use std::ops::Range;

use anyhow::Result;

use super::schedule::Draw;
use crate::events::Events;

/// One input.
pub trait Case: Clone + Hash + Send + Sync + 'static {
    /// Appends the canonical text, in the judge's format.
    fn write(&self, text: &mut Vec<u8>);

    /// The number of cells or values: what "smaller" means first of all.
    fn elements(&self) -> u64;

    /// Orders cases with equally many elements: less is easier to read.
    fn clutter(&self) -> Clutter;

    fn size_label(&self) -> String;

    /// Rough logarithms of whatever may make a brute force slow, always in the same order.
    fn magnitudes(&self) -> Vec<u8> {
        vec![magnitude(u128::from(self.elements()))]
    }

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(&mut text);
        text
    }

    /// The shrinker only ever steps down in this order, so it always ends.
    fn rank(&self) -> (u64, Clutter) {
        (self.elements(), self.clutter())
    }
}

/// Four steps for each doubling: fine enough to follow an exponential brute force.
pub fn magnitude(value: u128) -> u8 {
    match value.checked_ilog2() {
        Some(log @ 2..) => (4 * log + (value >> (log - 2)) as u32 % 4).min(255) as u8,
        _ => value as u8,
    }
}

/// The total weight of a case's values, then how early in the text that weight sits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clutter {
    total: u128,
    earliness: u128,
}

impl FromIterator<u128> for Clutter {
    fn from_iter<I: IntoIterator<Item = u128>>(weights: I) -> Self {
        weights.into_iter().fold(Self::default(), |before, weight| {
            let total = before.total.saturating_add(weight);
            Self { total, earliness: before.earliness.saturating_add(total) }
        })
    }
}

pub trait Problem: Sync {
    type Case: Case;

    /// A valid case. `spare` is a used one, whose buffers may be taken.
    fn generate(&self, draw: &mut Draw, spare: Option<Self::Case>) -> Result<Self::Case>;

    /// A fresh valid case that aims to be no larger than `than`.
    fn generate_smaller(&self, draw: &mut Draw, than: &Self::Case) -> Result<Option<Self::Case>>;

    /// Reads a valid case, however its file was saved.
    fn read(&self, bytes: &[u8], events: &Events) -> Result<Self::Case>;

    /// Accepts only what the judge would accept as it is.
    fn validate(&self, bytes: &[u8]) -> Result<()>;

    fn is_valid(&self, case: &Self::Case) -> Result<bool>;

    /// Ways to simplify `case`, the boldest first. Edits need be neither valid nor smaller.
    fn passes<'a>(&'a self, case: &'a Self::Case) -> Vec<Pass<'a, Self::Case>>;

    /// At most `most` inputs with fewer elements than `case`, the smallest first.
    fn smaller_inputs(&self, case: &Self::Case, most: u64) -> Enumeration<'_, Self::Case>;

    /// Why cases cannot be edited, if they cannot.
    fn why_unshrinkable(&self) -> Option<&'static str> {
        None
    }

    /// Whether the generator heeds the class of a draw.
    fn has_size_classes(&self) -> bool {
        true
    }

    /// What making and checking one case costs, in the units of [`super::solver::Solver::cost`].
    fn cost(&self, elements: u64) -> u64 {
        50 + elements
    }

    /// What [`Case::elements`] counts.
    fn unit(&self) -> &'static str {
        "elements"
    }
}

/// Numbered candidates, made on demand so that threads can share them out.
pub struct Pass<'a, C> {
    pub count: u64,
    make: Box<dyn Fn(u64) -> Option<C> + Send + Sync + 'a>,
}

impl<'a, C: 'a> Pass<'a, C> {
    pub fn new(count: usize, make: impl Fn(usize) -> Option<C> + Send + Sync + 'a) -> Self {
        Self { count: count as u64, make: Box::new(move |number| make(number as usize)) }
    }

    /// `variants` candidates for each of the [`blocks`] of `length`.
    pub fn over_blocks(
        length: usize,
        variants: usize,
        make: impl Fn(Range<usize>, usize) -> Option<C> + Send + Sync + 'a,
    ) -> Self {
        Self::new(block_count(length) * variants, move |number| {
            make(nth_block(length, number / variants), number % variants)
        })
    }

    /// The candidates of each pass, one pass after another.
    pub fn chain(passes: Vec<Self>) -> Self {
        let mut total = 0;
        let ends: Vec<u64> = (passes.iter())
            .map(|pass| {
                total += pass.count;
                total
            })
            .collect();
        Self::new(total as usize, move |number| {
            let which = ends.partition_point(|&end| end <= number as u64);
            passes[which].get(number as u64 + passes[which].count - ends[which])
        })
    }

    pub fn map<D: 'a>(self, convert: impl Fn(C) -> Option<D> + Send + Sync + 'a) -> Pass<'a, D> {
        Pass { count: self.count, make: Box::new(move |number| convert(self.get(number)?)) }
    }

    pub fn get(&self, number: u64) -> Option<C> {
        (self.make)(number)
    }
}

/// The widths of the blocks of `length`: all of it, halves, quarters, and so on down to one.
fn block_widths(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((length > 0).then_some(length), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    })
}

fn block_count(length: usize) -> usize {
    block_widths(length).map(|width| length.div_ceil(width)).sum()
}

/// Wide blocks come first, and within a width the last, whose loss disturbs the least.
fn nth_block(length: usize, mut number: usize) -> Range<usize> {
    for width in block_widths(length) {
        let count = length.div_ceil(width);
        if number < count {
            let end = length - number * width;
            return end.saturating_sub(width)..end;
        }
        number -= count;
    }
    0..0
}

pub struct Enumeration<'a, C> {
    pub inputs: Pass<'a, C>,
    /// Whether no input with fewer elements is left out, apart from what `cap` names.
    pub complete: bool,
    /// How values were limited to keep the inputs few.
    pub cap: Option<String>,
}

impl<'a, C: 'a> Enumeration<'a, C> {
    pub fn impossible() -> Self {
        Self { inputs: Pass::new(0, |_| None), complete: false, cap: None }
    }
}
