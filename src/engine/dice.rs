//! Seeded randomness: one independent stream for each case of a seed.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;

/// Seeds stay below this, so that JSON and TOML readers keep every digit.
pub const SEED_LIMIT: u64 = 1 << 53;

pub fn random_seed() -> u64 {
    // Nine digits are easy to retype. Without an entropy source any seed will do.
    let entropy = rand::rngs::SysRng.try_next_u64();
    entropy.unwrap_or(u64::from(std::process::id())) % 1_000_000_000
}

#[derive(Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(stream);
        Self(rng)
    }

    /// A seed for further dice.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..count`, to within `count / 2³²`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// Uniform over a range of any width.
    pub fn wide(&mut self, low: i128, high: i128) -> i128 {
        match high - low {
            ..=0 => low,
            span @ ..0x100_0000 => low + self.below(span as usize + 1) as i128,
            _ => self.0.random_range(low..=high),
        }
    }

    /// Every number of binary digits is about as likely as any other.
    pub fn any_magnitude(&mut self, low: usize, high: usize) -> usize {
        self.wide_magnitude(low as i128, high as i128) as usize
    }

    /// [`Self::any_magnitude`] for a range of any width; `low` must not be negative.
    pub fn wide_magnitude(&mut self, low: i128, high: i128) -> i128 {
        let digits = |value: i128| (i128::BITS - value.leading_zeros()) as usize;
        let chosen = self.between(digits(low), digits(high));
        let first = 1 << chosen >> 1;
        self.wide(low.max(first), high.min((1 << chosen) - 1))
    }

    /// A power of two or one of its neighbours, kept within the range.
    pub fn near_power_of_two(&mut self, low: usize, high: usize) -> usize {
        let power = self.any_magnitude(low.max(1), high).next_power_of_two();
        (power + self.below(3) - 1).clamp(low, high)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// Sets every item from 16 random bits: four items to a draw.
    pub fn fill<T>(&mut self, items: &mut [T], mut set: impl FnMut(&mut T, u16)) {
        for chunk in items.chunks_mut(4) {
            let mut bits = self.0.next_u64();
            for item in chunk {
                set(item, bits as u16);
                bits >>= 16;
            }
        }
    }
}
