//! Keys that collide in the hash tables of libstdc++ and CPython.

use rustc_hash::FxHashSet;

use super::Range;

/// The bucket counts that a `std::unordered_map` passes through as it grows, one after another.
const BUCKETS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1_109, 2_357, 5_087, 10_273, 20_753, 42_043, 85_229, 172_933,
    351_061, 712_697, 1_447_153,
];

/// An integer is its own hash, so multiples of the bucket count share a chain. The table has that
/// count only once it has outgrown the one before, so other keys make up the number.
pub fn for_libstdcpp(length: usize, (low, high): Range) -> Option<Vec<i128>> {
    let (length, low) = (length as i128, low.max(0));
    let plan = |pair: &[i128]| {
        let (needed, buckets) = (pair[0] + 1, pair[1]);
        let chain = (high / buckets - low / buckets).min(buckets).min(length);
        (chain * (length - needed), buckets, chain, (needed - chain).max(0))
    };
    let (_, buckets, chain, others) =
        BUCKETS.windows(2).map(plan).max().filter(|plan| plan.0 > 0 && plan.2 > 0)?;
    let colliding = (0..chain).cycle().map(|at| (low / buckets + 1 + at) * buckets);
    let filling = (low..).filter(|key| key % buckets != 0).take(others as usize);
    Some(filling.chain(colliding).take(length as usize).collect())
}

/// Fills the slots that a search for the key 1 visits, and then asks for that key again and again.
/// A dict steps from slot `i` to `5i + 1`; a set first tries the nine slots after `i` too.
pub fn for_cpython(length: usize, (low, high): Range, is_set: bool) -> Option<Vec<i128>> {
    let (run, percent_full) = if is_set { (10, 30) } else { (1, 36) };
    let fits = |bits: &u32| (1 << bits) < high && (percent_full << bits) / 100 <= length / 2;
    // A set grows fourfold, from eight slots.
    let bits = (3..22)
        .filter(|bits| !is_set || bits % 2 == 1)
        .take_while(fits)
        .last()
        .filter(|_| low <= 1)?;
    let slots: i128 = 1 << bits;
    let visited = std::iter::successors(Some(1), |slot| Some((5 * slot + 1) % slots));
    let taken = visited.flat_map(|slot| slot..slot + if slot + run <= slots { run } else { 1 });
    let mut seen = FxHashSet::default();
    // A key that is one table further has the same slot, and is neither 1 nor below it.
    let keys = taken
        .filter(|&slot| seen.insert(slot))
        .map(|slot| if slot <= 1 { slot + slots } else { slot });
    Some(keys.take((percent_full << bits) / 100).chain(std::iter::repeat(1)).take(length).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_keys_share_a_bucket_in_the_table_that_they_make() {
        let keys = for_libstdcpp(200_000, (1, 1_000_000_000)).unwrap();
        let size = keys.iter().collect::<FxHashSet<_>>().len() as i128;
        let buckets = BUCKETS.into_iter().find(|&buckets| buckets >= size).unwrap();
        assert!(keys.iter().filter(|&&key| key % buckets == 0).count() > 150_000 && size > 20_000);
        assert_eq!(for_libstdcpp(200_000, (1, 9)), None);
    }

    #[test]
    fn a_search_for_1_passes_every_other_key_of_a_dict() {
        let keys = for_cpython(200_000, (1, 1_000_000_000), false).unwrap();
        let others: FxHashSet<i128> =
            keys.iter().filter(|&&key| key != 1).map(|key| key % (1 << 18)).collect();
        let visited = std::iter::successors(Some(1), |slot| Some((5 * slot + 1) % (1 << 18)));
        assert_eq!(visited.take_while(|slot| others.contains(slot)).count(), others.len());
        assert!(others.len() > (1 << 17) * 2 / 3);
    }
}
