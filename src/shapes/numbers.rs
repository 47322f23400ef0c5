//! Values that are special to arithmetic, and their neighbours.

use super::Range;
use crate::engine::Dice;

/// Composite, but they pass Fermat's test to every base, or Miller and Rabin's to the first primes.
const PSEUDOPRIMES: [i128; 14] = [
    341,
    561,
    1_105,
    1_729,
    2_047,
    41_041,
    1_373_653,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
];
/// Pairs, ordered pairs, triples, a sum of squares, and the cells within a distance on a grid.
/// Solutions invert these with a root or a search, which goes wrong just at their values.
const COUNTING_FORMULAS: [fn(i128) -> i128; 5] = [
    |k| k * (k + 1) / 2,
    |k| k * (k + 1),
    |k| k * (k + 1) * (k + 2) / 6,
    |k| k * (k + 1) * (2 * k + 1) / 6,
    |k| 2 * k * (k + 1) + 1,
];
const MODULI: [i128; 4] = [1_000_000_007, 998_244_353, 1_000_000_009, 10_007];
/// Where integer types end, and where `float` and `double` stop being exact.
const TYPE_BITS: [u32; 10] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notable {
    Prime,
    /// A product of two primes of about the same size.
    Semiprime,
    Pseudoprime,
    ManyDivisors,
    NearSquare,
    NearPower,
    NearTypeLimit,
    NearModulus,
    Fibonacci,
    /// The values of the usual counting formulas, such as the number of pairs.
    NearFigurate,
}

impl Notable {
    pub const ALL: [Self; 10] = [
        Self::Prime,
        Self::NearSquare,
        Self::NearPower,
        Self::ManyDivisors,
        Self::NearTypeLimit,
        Self::Semiprime,
        Self::NearModulus,
        Self::Fibonacci,
        Self::Pseudoprime,
        Self::NearFigurate,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Prime => "primes",
            Self::Semiprime => "products of two large primes",
            Self::Pseudoprime => "pseudoprimes",
            Self::ManyDivisors => "numbers with many divisors",
            Self::NearSquare => "squares and their neighbours",
            Self::NearPower => "powers and their neighbours",
            Self::NearTypeLimit => "values at the limits of number types",
            Self::NearModulus => "values near multiples of a usual modulus",
            Self::Fibonacci => "Fibonacci numbers",
            Self::NearFigurate => "figurate numbers and their neighbours",
        }
    }

    /// One in the range if it has any: near its top, or of any magnitude.
    pub fn draw(self, (low, high): Range, near_top: bool, dice: &mut Dice) -> i128 {
        if low < 0 && (high <= 0 || dice.one_in(3)) {
            return -self.draw(((-high).max(0), -low), near_top, dice);
        }
        let top = high.min(u64::MAX.into()).max(1);
        let least = low.clamp(1, top);
        let most = match (near_top, dice.one_in(4)) {
            (true, true) => top,
            (true, false) => dice.wide(least.max(top / 2), top),
            _ => dice.wide_magnitude(least, top),
        };
        (self.at_most(most, dice) + self.offset(dice)).clamp(low, high)
    }

    fn offset(self, dice: &mut Dice) -> i128 {
        let is_near = matches!(
            self,
            Self::NearSquare
                | Self::NearPower
                | Self::NearTypeLimit
                | Self::NearModulus
                | Self::NearFigurate
        );
        if is_near { dice.wide(-1, 1) } else { 0 }
    }

    fn at_most(self, most: i128, dice: &mut Dice) -> i128 {
        let last = |all: &mut dyn Iterator<Item = i128>| {
            all.take_while(|&value| value <= most).last().unwrap_or(most)
        };
        let any = |all: &mut dyn Iterator<Item = i128>, dice: &mut Dice| {
            let within: Vec<i128> = all.filter(|&value| value <= most).collect();
            if within.is_empty() { most } else { dice.pick(&within) }
        };
        match self {
            Self::Prime => prime_at_most(most),
            Self::Semiprime => {
                let first = prime_at_most(most.isqrt());
                first * if dice.one_in(2) { first } else { prime_at_most(most / first) }
            }
            Self::Pseudoprime => any(&mut PSEUDOPRIMES.into_iter(), dice),
            Self::ManyDivisors => many_divisors(most),
            Self::NearSquare => most.isqrt().pow(2),
            Self::NearPower if dice.one_in(4) => ((most as f64).cbrt() as i128).pow(3),
            Self::NearPower => {
                let base: i128 = dice.pick(&[2, 2, 2, 10, 10, 3, 5]);
                base.pow(most.ilog(base))
            }
            Self::NearTypeLimit => any(&mut TYPE_BITS.into_iter().map(|bits| 1 << bits), dice),
            Self::NearModulus => {
                let modulus = any(&mut MODULI.into_iter(), dice);
                modulus * if dice.one_in(2) { 1 } else { most / modulus }
            }
            Self::NearFigurate => greatest_value(dice.pick(&COUNTING_FORMULAS), most),
            Self::Fibonacci => last(
                &mut std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)))
                    .map(|pair| pair.0),
            ),
        }
    }
}

/// The nearest prime in the range that is no larger, or else the next one. None is 2^64 or more.
pub fn prime_near(value: i128, (low, high): super::Range) -> Option<i128> {
    let (low, high) = (low.max(2), high.min(u64::MAX.into()));
    let mut nearby = (low..=value.min(high)).rev().chain(value.max(low)..=high);
    nearby.find(|&value| primal_check::miller_rabin(value as u64))
}

/// Of a rising formula, the greatest value that is at most `most`.
fn greatest_value(formula: fn(i128) -> i128, most: i128) -> i128 {
    let bits = (0..=most.ilog2() / 2 + 1).rev();
    formula(bits.fold(0, |k, bit| if formula(k | 1 << bit) <= most { k | 1 << bit } else { k }))
}

/// Or 1, below the first.
fn prime_at_most(most: i128) -> i128 {
    prime_near(most, (2, most)).unwrap_or(1)
}

/// Multiplies in whichever prime adds most divisors for its size, which comes close to the record.
fn many_divisors(most: i128) -> i128 {
    let mut powers = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43].map(|prime| (prime, 0.0));
    let gain =
        |&(prime, power): &(i128, f64)| ((power + 2.0) / (power + 1.0)).ln() / (prime as f64).ln();
    let mut value = 1;
    loop {
        let affordable = powers.iter_mut().filter(|(prime, _)| value * prime <= most);
        let Some(best) = affordable.max_by(|one, other| gain(one).total_cmp(&gain(other))) else {
            return value;
        };
        (value, best.1) = (value * best.0, best.1 + 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_what_it_says_and_stays_in_range() {
        let dice = &mut Dice::new(1, 0);
        let divisors = |value: i128| (1..=value).filter(|divisor| value % divisor == 0).count();
        for _ in 0..50 {
            let mut draw = |kind: Notable| kind.draw((1, 100_000), true, dice);
            assert_eq!(divisors(draw(Notable::Prime)), 2);
            assert!((3..=4).contains(&divisors(draw(Notable::Semiprime))));
            assert!(divisors(draw(Notable::ManyDivisors)) >= 90);
            let near = draw(Notable::NearSquare);
            assert!((near + 1).isqrt().pow(2) >= near - 1);
        }
        assert_eq!(
            COUNTING_FORMULAS.map(|formula| greatest_value(formula, 100)),
            [91, 90, 84, 91, 85]
        );
        for range in
            [(0, 0), (1, 1), (-5, 5), (-10i128.pow(30), -7), (10i128.pow(25), 10i128.pow(30))]
        {
            for (kind, near_top) in
                Notable::ALL.into_iter().flat_map(|kind| [(kind, true), (kind, false)])
            {
                assert!((range.0..=range.1).contains(&kind.draw(range, near_top, dice)));
            }
        }
    }
}
