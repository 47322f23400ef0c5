//! Which size each case of a search has. Case `i` depends on the seed, the size and `i` alone.

use super::Dice;

/// What the user asks for with `--size`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Size {
    /// Inputs that fit on a few lines
    Small,
    /// Thousands of cells or elements, and thin inputs at full length
    Large,
    /// Inputs at the problem's limits
    Max,
    /// Small first, then larger and at-the-limit inputs among them
    #[default]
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

    /// Of a case that is short of the limits.
    pub fn by_elements(elements: u64) -> Self {
        match elements {
            0..=60 => Self::Small,
            61..=600 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// How many elements to grow a case to, where limits do not stop it first.
    pub fn elements(self, dice: &mut Dice) -> u64 {
        let (least, most) =
            [(1, 30), (30, 300), (1_000, 30_000), (1_000_000, 1_000_000)][self as usize];
        dice.any_magnitude(least, most) as u64
    }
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

pub const DEFAULT_ITERS: u64 = 10_000;

/// When each class recurs in a mixed search.
pub struct Schedule {
    first_medium: u64,
    large: Rhythm,
    max: Rhythm,
}

/// From each index on, a period. Long runs are better spent on cheap cases, so the last is long.
/// Periods are primes, so that shards get equal shares.
#[derive(Clone, Copy)]
pub(super) struct Rhythm(&'static [(u64, u64)]);

impl Schedule {
    /// Cases are so quick that there is no hurry. A seed keeps these for good.
    pub const BUILT_IN: Self = Self {
        first_medium: 300,
        large: Rhythm(&[(600, 53), (DEFAULT_ITERS, 1_009)]),
        max: Rhythm(&[(2_000, 251), (DEFAULT_ITERS, 16_381)]),
    };

    /// For programs, of which only some hundred cases a second may run. A case at the limits costs
    /// as much as hundreds of small ones, so after the first few they must not crowd those out.
    pub const EARLY: Self = Self {
        first_medium: 100,
        large: Rhythm(&[(120, 13), (900, 53), (DEFAULT_ITERS, 503)]),
        max: Rhythm(&[(200, 17), (300, 101), (4_000, 503), (DEFAULT_ITERS, 2_003)]),
    };
}

impl Schedule {
    /// `None` for the classes that are common.
    pub(super) fn rhythm(&self, class: Class) -> Option<Rhythm> {
        match class {
            Class::Small | Class::Medium => None,
            Class::Large => Some(self.large),
            Class::Max => Some(self.max),
        }
    }
}

impl Rhythm {
    /// The first index, the end and the period of each stretch.
    fn stretches(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        let ends = self.0.iter().skip(1).map(|&(first, _)| first).chain([u64::MAX]);
        self.0.iter().zip(ends).map(|(&(first, period), end)| (first, end, period))
    }

    pub(super) fn turns_before(&self, index: u64) -> u64 {
        let turns = |(first, end, period): (u64, u64, u64)| {
            end.min(index).saturating_sub(first).div_ceil(period)
        };
        self.stretches().map(turns).sum()
    }

    pub(super) fn index_of(&self, turn: u64) -> u64 {
        let has_begun = |&&(first, _): &&(u64, u64)| self.turns_before(first) <= turn;
        let &(first, period) = self.0.iter().rfind(has_begun).expect("no turn precedes the first");
        first + (turn - self.turns_before(first)) * period
    }

    fn turn(&self, index: u64) -> Option<u64> {
        let &(first, period) = self.0.iter().rfind(|&&(first, _)| first <= index)?;
        (index - first).is_multiple_of(period).then(|| self.turns_before(index))
    }
}

impl Draw {
    pub fn new(seed: u64, size: Size, index: u64) -> Self {
        Self::on(&Schedule::BUILT_IN, seed, size, index)
    }

    pub fn on(schedule: &Schedule, seed: u64, size: Size, index: u64) -> Self {
        let mut dice = Dice::new(seed, index);
        let (class, turn) = match size {
            Size::Small => (Class::Small, index),
            Size::Large => (Class::Large, index),
            Size::Max => (Class::Max, index),
            Size::Mixed => match (schedule.max.turn(index), schedule.large.turn(index)) {
                (Some(turn), _) => (Class::Max, turn),
                (None, Some(turn)) => (Class::Large, turn),
                _ if index >= schedule.first_medium && dice.one_in(Self::medium_period(index)) => {
                    (Class::Medium, index)
                }
                _ => (Class::Small, index),
            },
        };
        Self { seed, index, class, turn, dice, refused: Refused::default() }
    }

    /// A small case outside the schedule.
    pub(super) fn small(seed: u64, index: u64, turn: u64) -> Self {
        Self { turn, ..Self::new(seed, Size::Small, index) }
    }

    fn medium_period(index: u64) -> usize {
        if index < DEFAULT_ITERS { 4 } else { 10 }
    }

    /// How far a small case may reach, up to `most`: the first cases are the tiniest.
    pub fn ramp(&self, most: usize) -> usize {
        (3 + self.index / 8).min(most as u64) as usize
    }
}
