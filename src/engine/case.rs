//! One input, and the order in which inputs are simpler.

use std::hash::Hash;

/// One input.
pub trait Case: Clone + Hash + Send + Sync + 'static {
    /// Appends the canonical text, in the judge's format.
    fn write(&self, text: &mut Vec<u8>);

    /// The number of cells or values: what "smaller" means first of all.
    fn elements(&self) -> u64;

    /// Orders cases with equally many elements: less is easier to read.
    fn complexity(&self) -> Complexity;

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
    fn rank(&self) -> (u64, Complexity) {
        (self.elements(), self.complexity())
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
pub struct Complexity {
    total: u128,
    earliness: u128,
}

impl Complexity {
    pub fn total(self) -> u128 {
        self.total
    }
}

impl FromIterator<u128> for Complexity {
    fn from_iter<I: IntoIterator<Item = u128>>(weights: I) -> Self {
        weights.into_iter().fold(Self::default(), |before, weight| {
            let total = before.total.saturating_add(weight);
            Self { total, earliness: before.earliness.saturating_add(total) }
        })
    }
}
