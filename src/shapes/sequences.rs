//! Whole arrays and strings.

use super::{Range, collisions};
use crate::engine::Dice;

/// Its name, and how to make one of a length within a range, if there is room. The dice decide
/// the same details at every length, so that the lengths form a family.
pub type Sequence = (&'static str, fn(usize, Range, &mut Dice) -> Option<Vec<i128>>);

pub const THUE_MORSE: &str = "the Thue–Morse word";

const RISING: &str = "1, 2, 3, and so on";
const FALLING: &str = "counting down";
const FILLED_AND_CHURNED: &str = "a long run, and then a few values in turn";

pub const SEQUENCES: [Sequence; 20] = [
    (RISING, |length, range, _| from_start(length, range, |at| at)),
    ("all the greatest value", |length, (_, high), _| Some(vec![high; length])),
    (FALLING, |length, range, _| from_start(length, range, |at| length - 1 - at)),
    ("all equal but the last", |length, range, dice| {
        two_values(length, range, dice, |at| at + 1 == length)
    }),
    ("keys that collide in libstdc++'s hash tables", |length, range, _| {
        collisions::for_libstdcpp(length, range)
    }),
    ("one long run and then another", |length, range, dice| {
        two_values(length, range, dice, |at| at >= length / 2)
    }),
    ("all the least value", |length, (low, _), _| Some(vec![low; length])),
    ("rising and then falling", |length, range, _| {
        from_start(length, range, |at| (2 * at).min(2 * (length - at) - 1))
    }),
    ("two values in turn", |length, range, dice| two_values(length, range, dice, |at| at % 2 == 1)),
    ("keys that collide in CPython's dict", |length, range, _| {
        collisions::for_cpython(length, range, false)
    }),
    (THUE_MORSE, |length, range, dice| {
        two_values(length, range, dice, |at| at.count_ones() % 2 == 1)
    }),
    ("an arithmetic progression", progression),
    ("a sawtooth", sawtooth),
    ("all equal but one", odd_one_out),
    ("keys that collide in CPython's set", |length, range, _| {
        collisions::for_cpython(length, range, true)
    }),
    ("a permutation", shuffled),
    ("self-similar, as abacaba is", self_similar),
    ("the least and the greatest left, in turn", |length, range, _| {
        from_start(length, range, |at| if at % 2 == 0 { at / 2 } else { length - 1 - at / 2 })
    }),
    ("multiples of a power of two", multiples),
    (FILLED_AND_CHURNED, filled_and_churned),
];

/// For a list of queries: the positions in [`SEQUENCES`] of the shapes of their kinds and of their
/// arguments, where this turn prescribes one. A data structure is slowest when it is full, and when
/// its keys come in order.
pub fn workload(turn: u64) -> [Option<usize>; 2] {
    let kinds = [Some(RISING), None, Some(FILLED_AND_CHURNED), None][(turn % 4) as usize];
    let arguments = [Some(RISING), None, Some(FALLING), None][(turn / 4 % 4) as usize];
    [kinds, arguments].map(|name| SEQUENCES.iter().position(|sequence| Some(sequence.0) == name))
}

/// The run's length is a power of two, which is where a container that doubles is full.
fn filled_and_churned(length: usize, (low, high): Range, _: &mut Dice) -> Option<Vec<i128>> {
    let (run, values) = (1 << (length / 2).max(1).ilog2(), (high - low + 1).min(3));
    Some((0..length).map(|at| low + at.saturating_sub(run) as i128 % values).collect())
}

/// Where counting starts: at 1, or as near as the range allows.
fn start((low, high): Range) -> i128 {
    if low == 0 { 0 } else { 1.clamp(low, high) }
}

/// Ranks below `length` become consecutive values, or are squeezed together where there are too few.
fn from_start(length: usize, range: Range, rank: impl Fn(usize) -> usize) -> Option<Vec<i128>> {
    let first = if range.1 - start(range) < length as i128 { range.0 } else { start(range) };
    let width = (range.1 - first + 1).min(length as i128);
    Some((0..length).map(|at| first + rank(at) as i128 * width / length as i128).collect())
}

/// Two ends or two neighbours, either way round.
fn two_values(
    length: usize,
    (low, high): Range,
    dice: &mut Dice,
    is_second: impl Fn(usize) -> bool,
) -> Option<Vec<i128>> {
    let next = high.min(low + 1);
    let pair = dice.pick(&[
        [low, next],
        [low, next],
        [next, low],
        [low, high],
        [high, low],
        [high, low.max(high - 1)],
    ]);
    Some((0..length).map(|at| pair[usize::from(is_second(at))]).collect())
}

fn odd_one_out(length: usize, range: Range, dice: &mut Dice) -> Option<Vec<i128>> {
    let anywhere = dice.below(length);
    let odd = dice.pick(&[0, length / 2, anywhere]);
    two_values(length, range, dice, |at| at == odd)
}

fn progression(length: usize, (low, high): Range, dice: &mut Dice) -> Option<Vec<i128>> {
    let widest = Some((high - low) / length.max(1) as i128).filter(|&step| step > 0)?;
    let step = dice.pick(&[1, 2, widest, widest]).min(widest);
    let (first, step) =
        if dice.one_in(2) { (high, -step) } else { (high - step * (length as i128 - 1), step) };
    Some((0..length as i128).map(|at| first + at * step).collect())
}

fn sawtooth(length: usize, range: Range, dice: &mut Dice) -> Option<Vec<i128>> {
    let period = dice.pick(&[3, length.isqrt(), length / 2, 26]).max(1);
    let tooth = from_start(period, range, |at| at)?;
    Some(tooth.into_iter().cycle().take(length).collect())
}

fn shuffled(length: usize, range: Range, dice: &mut Dice) -> Option<Vec<i128>> {
    let mut values = from_start(length, range, |at| at)?;
    dice.shuffle(&mut values);
    Some(values)
}

/// The ruler sequence, or the Fibonacci word.
fn self_similar(length: usize, (low, high): Range, dice: &mut Dice) -> Option<Vec<i128>> {
    let (is_ruler, golden) = (dice.one_in(2), (5f64.sqrt() - 1.0) / 2.0);
    let floor = |at: usize| (at as f64 * golden) as i128;
    let symbol = |at: usize| {
        if is_ruler { at.trailing_zeros().into() } else { 1 + floor(at) - floor(at + 1) }
    };
    Some((1..=length).map(|at| high.min(low + symbol(at))).collect())
}

/// They collide in tables whose size is a power of two, and in the low digits of a radix sort.
fn multiples(length: usize, (low, high): Range, dice: &mut Dice) -> Option<Vec<i128>> {
    const USUAL_TABLE_BITS: u32 = 20;
    let drawn_bits = dice.pick(&[12, 16, USUAL_TABLE_BITS, 32]).min(high.max(1).ilog2() * 2 / 3);
    // While the values stay distinct, a longer step only makes them collide more.
    let distinct_bits = ((high - low.max(0)) / length.max(1) as i128).max(1).ilog2();
    let step = 1 << drawn_bits.max(distinct_bits.min(USUAL_TABLE_BITS));
    let first = low.max(0) / step + 1;
    let count = Some(high / step - first + 1).filter(|&count| count > 0)?;
    Some((0..length as i128).map(|at| (first + at % count) * step).collect())
}

/// Of the numbers from 0, with its name.
pub fn permutation(
    length: usize,
    turn: Option<u64>,
    dice: &mut Dice,
) -> (&'static str, Vec<usize>) {
    type Rearrange = fn(&mut [usize], &mut Dice);
    let random: (_, Rearrange) = ("a random permutation", |values, dice| dice.shuffle(values));
    let shapes: [(_, Rearrange); 11] = [
        ("the identity", |_, _| {}),
        ("the identity, reversed", |values, _| values.reverse()),
        ("one long cycle", |values, dice| {
            (1..values.len()).rev().for_each(|at| values.swap(at, dice.below(at)))
        }),
        ("a rotation by one", |values, _| values.rotate_left(1)),
        ("rising and then falling", |values, _| {
            values.sort_by_key(|&rank| if rank % 2 == 0 { rank } else { usize::MAX - rank })
        }),
        ("a rotation", |values, dice| values.rotate_left(dice.below(values.len()))),
        ("nearly sorted", |values, dice| {
            for _ in 0..dice.any_magnitude(1, values.len() / 2) {
                values.swap(dice.below(values.len()), dice.below(values.len()));
            }
        }),
        ("reversed in blocks", |values, dice| {
            values.chunks_mut(dice.any_magnitude(2, values.len())).for_each(<[usize]>::reverse)
        }),
        random,
        random,
        random,
    ];
    let ((name, rearrange), mut values) =
        (super::in_turn(&shapes, turn, dice), Vec::from_iter(0..length));
    if length > 1 {
        rearrange(&mut values, dice);
    }
    (name, values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiples_share_a_slot_of_a_usual_table_where_the_range_has_room() {
        for seed in 0..20 {
            let keys = multiples(200_000, (1, 10i128.pow(12)), &mut Dice::new(seed, 0)).unwrap();
            assert!(keys.iter().all(|key| key % (1 << 20) == 0), "seed {seed}");
        }
    }

    #[test]
    fn every_sequence_has_its_length_and_stays_in_range() {
        let ranges = [
            (0, 0),
            (0, 1),
            (1, 26),
            (-9, -2),
            (-1_000, 1_000),
            (1, 10i128.pow(18)),
            (500, 10i128.pow(30)),
        ];
        for (seed, length) in [1, 2, 3, 50, 3_000].into_iter().enumerate() {
            for ((name, make), range) in
                SEQUENCES.into_iter().flat_map(|sequence| ranges.map(|range| (sequence, range)))
            {
                let Some(values) = make(length, range, &mut Dice::new(seed as u64, 0)) else {
                    continue;
                };
                assert_eq!(values.len(), length, "{name}");
                assert!(
                    values.iter().all(|value| (range.0..=range.1).contains(value)),
                    "{name} {range:?}"
                );
            }
        }
    }
}
