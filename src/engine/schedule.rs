//! Which size each case of a search has. Case `i` depends on the seed, the size and `i` alone.

use super::Dice;

/// What the user asks for with `--size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Size {
    /// Inputs that fit on a few lines
    Small,
    /// Thousands of cells or elements, and thin inputs at full length
    Large,
    /// Inputs at the problem's limits
    Max,
    /// Small first, then larger and at-the-limit inputs among them
    Mixed,
}

/// The size of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Small,
    Medium,
    Large,
    Max,
}

impl Class {
    pub const NAMES: [&str; 4] = ["small", "medium", "large", "max"];
}

/// Everything that a generator may base a case on.
pub struct Draw {
    pub seed: u64,
    pub index: u64,
    pub class: Class,
    /// Counts the large or at-the-limit cases, so that generators can take their shapes in turn.
    pub turn: u64,
    pub dice: Dice,
    /// What a generator made and could not use, before it had this case.
    pub refused: Refused,
}

#[derive(Clone, Copy, Default)]
pub struct Refused {
    pub by_rule: u64,
    pub by_validator: u64,
}

/// A class recurs densely through the default run and sparsely after it, when long runs are
/// better spent on cheap cases. The periods are primes, so that shards get equal shares.
struct Rhythm {
    first: u64,
    dense: u64,
    sparse: u64,
}

pub const DEFAULT_ITERS: u64 = 10_000;
const FIRST_MEDIUM: u64 = 300;
const LARGE: Rhythm = Rhythm { first: 600, dense: 53, sparse: 1_009 };
const MAX: Rhythm = Rhythm { first: 2_000, dense: 251, sparse: 16_381 };

impl Rhythm {
    fn turn(&self, index: u64) -> Option<u64> {
        let (since, period, before) = match index.checked_sub(DEFAULT_ITERS) {
            None => (index.checked_sub(self.first)?, self.dense, 0),
            Some(since) => (since, self.sparse, (DEFAULT_ITERS - self.first).div_ceil(self.dense)),
        };
        (since % period == 0).then(|| before + since / period)
    }
}

impl Draw {
    pub fn new(seed: u64, size: Size, index: u64) -> Self {
        let mut dice = Dice::new(seed, index);
        let (class, turn) = match size {
            Size::Small => (Class::Small, index),
            Size::Large => (Class::Large, index),
            Size::Max => (Class::Max, index),
            Size::Mixed => match (MAX.turn(index), LARGE.turn(index)) {
                (Some(turn), _) => (Class::Max, turn),
                (None, Some(turn)) => (Class::Large, turn),
                _ if index >= FIRST_MEDIUM && dice.one_in(Self::medium_period(index)) => {
                    (Class::Medium, index)
                }
                _ => (Class::Small, index),
            },
        };
        Self { seed, index, class, turn, dice, refused: Refused::default() }
    }

    fn medium_period(index: u64) -> usize {
        if index < DEFAULT_ITERS { 4 } else { 10 }
    }

    /// How far a small case may reach, up to `most`: the first cases are the tiniest.
    pub fn ramp(&self, most: usize) -> usize {
        (3 + self.index / 8).min(most as u64) as usize
    }
}
