//! A count of the distinct hashes in a stream, in memory that does not grow with the stream.

use std::collections::BTreeSet;

/// More than a default run has, so that its count is exact.
const KEPT: usize = 1 << 14;

/// Counts distinct hashes by keeping the lowest: their density gives the rest, to about 1%.
#[derive(Default)]
pub struct Distinct(BTreeSet<u64>);

impl Distinct {
    pub fn add(&mut self, hash: u64) {
        if self.is_exact() || self.0.last().is_some_and(|&highest| hash < highest) {
            self.0.insert(hash);
        }
        if self.0.len() > KEPT {
            self.0.pop_last();
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|hash| self.add(hash));
    }

    pub fn is_exact(&self) -> bool {
        self.0.len() < KEPT
    }

    pub fn count(&self) -> u64 {
        match self.0.last() {
            Some(&highest) if !self.is_exact() => {
                (KEPT as f64 * u64::MAX as f64 / highest as f64) as u64
            }
            _ => self.0.len() as u64,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use super::*;

    #[test]
    fn few_are_counted_exactly_and_many_closely() {
        let count = |values: u64| {
            let (mut one, mut other) = (Distinct::default(), Distinct::default());
            let hash = |value| BuildHasherDefault::<DefaultHasher>::default().hash_one(value);
            (0..values).for_each(|value| one.add(hash(value)));
            (values / 2..values).for_each(|value| other.add(hash(value)));
            one.absorb(other);
            one.count()
        };
        assert_eq!([count(0), count(10_000)], [0, 10_000]);
        assert!(count(500_000).abs_diff(500_000) < 15_000);
    }
}
