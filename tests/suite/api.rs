//! The library, and through it the generator and the shrinker on planted faults.

use gridstress::{Error, Test};

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn a_counterexample_is_shrunk_saved_and_tried_first() {
    let corpus = tempfile::tempdir().unwrap();
    let test = Test::new("sum", "a b\nwhere 0 <= a, b <= 1e9").corpus(corpus.path());
    let sum = |input: &str| numbers(input).iter().sum::<i64>();
    let bitwise = |input: &str| numbers(input).iter().fold(0, |all, number| all | number);
    assert_eq!(test.run(sum, sum).unwrap(), 10_000);

    let Err(Error::Failed(failure)) = test.run(sum, bitwise) else { panic!("missed") };
    assert_eq!([&failure.input, &failure.expected, &failure.actual], ["1 1\n", "2", "1"]);
    assert_eq!(std::fs::read_to_string(failure.path.unwrap()).unwrap(), "1 1\n");
    assert!(test.iters(0).run(sum, bitwise).unwrap_err().to_string().contains("WRONG ANSWER"));
}

#[test]
fn a_bad_spec_or_a_panicking_reference_is_no_verdict() {
    let run = |spec: &str| Test::new("a", spec).run(|input| 1 / numbers(input)[0], |_| 1);
    assert!(matches!(run("n\nwhere 1 <= m"), Err(Error::NoVerdict(why)) if why.contains("hint")));
    assert!(
        matches!(run("n\nwhere 0 <= n <= 1"), Err(Error::NoVerdict(why)) if why.contains("divide"))
    );
}

/// `solve` is right when its second argument is false. The smallest failing input has `fewest` values.
#[track_caller]
fn finds(spec: &str, fewest: usize, solve: fn(&str, bool) -> i64) {
    let corpus = tempfile::tempdir().unwrap();
    let test = Test::new("planted", spec).corpus(corpus.path()).seed(1);
    let result = test.run(move |input| solve(input, false), |input| solve(input, true));
    let Err(Error::Failed(failure)) = result else { panic!("missed: {result:?}") };
    let values = |word: &str| if word.parse::<i64>().is_ok() { 1 } else { word.len() };
    assert_eq!(
        failure.input.split_whitespace().map(values).sum::<usize>(),
        fewest,
        "{}",
        failure.input
    );
}

const GRID: &str = "n m\nn lines: g[m]\nwhere 1 <= n, m <= 200; g in [.#]";

/// Steps from the top left to each cell, by the given moves.
fn steps(input: &str, moves: &[(isize, isize)]) -> Vec<Vec<i64>> {
    let grid: Vec<&[u8]> = input.lines().skip(1).map(str::as_bytes).collect();
    let mut steps = vec![vec![-1; grid[0].len()]; grid.len()];
    let mut queue = std::collections::VecDeque::from([(0usize, 0usize, 0)]);
    while let Some((r, c, count)) = queue.pop_front() {
        if grid.get(r).and_then(|row| row.get(c)) == Some(&b'.') && steps[r][c] < 0 {
            steps[r][c] = count;
            let next = |&(down, right)| {
                (r.wrapping_add_signed(down), c.wrapping_add_signed(right), count + 1)
            };
            queue.extend(moves.iter().map(next));
        }
    }
    steps
}

const MOVES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

#[test]
fn a_grid_search_that_never_goes_up() {
    finds(GRID, 2 + 6, |input, faulty| {
        steps(input, &MOVES[..4 - usize::from(faulty)]).concat().iter().sum()
    });
}

#[test]
#[ignore = "a long search"]
fn a_grid_distance_kept_in_a_signed_byte() {
    finds(GRID, 2 + 129, |input, faulty| {
        let farthest = steps(input, &MOVES).concat().into_iter().max().unwrap();
        if faulty { (farthest as i8).into() } else { farthest }
    });
}

const ARRAY: &str = "n\na[n]\nwhere 1 <= n <= 1e5; -1e9 <= a <= 1e9";

#[test]
fn an_increasing_subsequence_that_allows_ties() {
    finds(ARRAY, 1 + 2, |input, faulty| {
        let mut tails: Vec<i64> = Vec::new();
        for value in numbers(input).into_iter().skip(1) {
            let at = tails.partition_point(|&tail| tail < value + i64::from(faulty));
            tails.splice(at..tails.len().min(at + 1), [value]).for_each(drop);
        }
        tails.len() as i64
    });
}

#[test]
fn a_sum_that_overflows_32_bits() {
    finds(ARRAY, 1 + 3, |input, faulty| {
        let sum = numbers(input)[1..].iter().sum::<i64>();
        if faulty { (sum as i32).into() } else { sum }
    });
}

#[test]
fn a_count_of_pairs_that_overflows_16_bits() {
    finds(ARRAY, 1 + 257, |input, faulty| {
        let mut values = numbers(input).split_off(1);
        values.sort_unstable();
        let pairs: usize =
            values.chunk_by(i64::eq).map(|run| run.len() * (run.len() - 1) / 2).sum();
        if faulty { (pairs as i16).into() } else { pairs as i64 }
    });
}

#[test]
fn a_prefix_function_that_falls_back_only_to_the_start() {
    finds("s[1..1e5]\nwhere s in [a-z]", 6, |input, faulty| {
        let (s, mut border) = (input.trim().as_bytes(), vec![0; input.len()]);
        for at in 1..s.len() {
            let mut length = border[at - 1];
            while length > 0 && s[at] != s[length] {
                length = if faulty { 0 } else { border[length - 1] };
            }
            border[at] = length + usize::from(s[at] == s[length]);
        }
        border[s.len() - 1] as i64
    });
}

#[test]
fn a_table_of_letters_without_room_for_z() {
    finds("n\ns[n]\nwhere 1 <= n <= 1e5; s in [a-z]", 1 + 2, |input, faulty| {
        let letters = input.lines().nth(1).unwrap().bytes();
        let bits = letters
            .fold(0u32, |bits, letter| bits | 1 << ((letter - b'a') % (26 - u8::from(faulty))));
        bits.count_ones().into()
    });
}

#[test]
#[ignore = "a long search"]
fn a_diameter_that_must_pass_through_the_root() {
    finds(
        "n\nn-1 lines: u v\nwhere 1 <= n <= 2000; tree (u,v) on 1..n",
        1 + 2 * 5,
        |input, faulty| {
            let all = numbers(input);
            let mut next = vec![Vec::new(); all[0] as usize + 1];
            for edge in all[1..].chunks(2) {
                next[edge[0] as usize].push(edge[1] as usize);
                next[edge[1] as usize].push(edge[0] as usize);
            }
            /// The height, the longest path through the vertex, and the longest below it.
            fn measure(next: &[Vec<usize>], vertex: usize, parent: usize) -> [i64; 3] {
                let children = next[vertex].iter().filter(|&&child| child != parent);
                children.fold([0; 3], |[height, through, below], &child| {
                    let [depth, inner, deeper] = measure(next, child, vertex);
                    [
                        height.max(depth + 1),
                        through.max(height + depth + 1),
                        below.max(inner).max(deeper),
                    ]
                })
            }
            let [_, through, below] = measure(&next, 1, 0);
            if faulty { through } else { through.max(below) }
        },
    );
}

#[test]
#[ignore = "a long search"]
fn shortest_paths_that_settle_a_vertex_when_it_is_first_seen() {
    let spec = "n m\nm lines: u v w\nwhere 2 <= n <= 200; 0 <= m <= 500; 1 <= w <= 1e9; simple digraph (u,v) on 1..n";
    finds(spec, 2 + 3 * 3, |input, faulty| {
        let all = numbers(input);
        let mut best = vec![i64::MAX; all[0] as usize + 1];
        let mut heap = std::collections::BinaryHeap::from([(0, 1)]);
        best[1] = 0;
        while let Some((negated, from)) = heap.pop() {
            for edge in all[2..].chunks(3).filter(|edge| edge[0] == from) {
                let (known, length) = (&mut best[edge[1] as usize], edge[2] - negated);
                if length < *known && (!faulty || *known == i64::MAX) {
                    *known = length;
                    heap.push((-length, edge[1]));
                }
            }
        }
        best[all[0] as usize]
    });
}

#[test]
fn a_cycle_test_that_only_counts_edges() {
    let spec = "n m\nm lines: u v\nwhere 1 <= n <= 300; 0 <= m <= 600; simple graph (u,v) on 1..n";
    finds(spec, 2 + 2 * 3, |input, faulty| {
        let all = numbers(input);
        let mut group: Vec<i64> = (0..=all[0]).collect();
        let closes = all[2..].chunks(2).any(|edge| {
            let (one, other) = (group[edge[0] as usize], group[edge[1] as usize]);
            group.iter_mut().filter(|name| **name == one).for_each(|name| *name = other);
            one == other
        });
        i64::from(if faulty { all[1] >= all[0] } else { closes })
    });
}

#[test]
#[ignore = "a long search"]
fn an_update_that_forgets_the_update_before_it() {
    let spec = "n q\nx[n]\nq lines: one of\n \"1\" k u\n \"2\" l r\n\
        where 1 <= n, q <= 1000; 1 <= x, u <= 1e9; 1 <= k <= n; 1 <= l <= r <= n";
    finds(spec, 2 + 1 + 3 * 3, |input, faulty| {
        let all = numbers(input);
        let (first, queries) = all[2..].split_at(all[0] as usize);
        let (mut now, mut total) = (first.to_vec(), 0);
        for query in queries.chunks(3) {
            let at = query[1] as usize - 1;
            match query[0] {
                1 => now[at] += query[2] - if faulty { first[at] } else { now[at] },
                _ => total += now[at..query[2] as usize].iter().sum::<i64>(),
            }
        }
        total
    });
}

#[test]
fn a_table_that_is_not_cleared_between_cases() {
    let spec = "t\nt cases:\n n\n a[n]\nwhere 1 <= t, n <= 1e4; 1 <= a <= 1e9; total(n) <= 1e4";
    finds(spec, 1 + 2 * 2, |input, faulty| {
        let mut seen = std::collections::HashSet::new();
        let distinct = input.lines().skip(2).step_by(2).map(|line| {
            seen.retain(|_| faulty);
            numbers(line).into_iter().filter(|&value| seen.insert(value)).count() as i64
        });
        distinct.sum()
    });
}

#[test]
fn values_that_must_stay_close_go_down_together() {
    let corpus = tempfile::tempdir().unwrap();
    let test = Test::new("floats", "a b\nwhere 1 <= a, b <= 1e9").corpus(corpus.path()).seed(1);
    let equal = |input: &str| numbers(input)[0] == numbers(input)[1];
    let result = test.run(equal, |input| numbers(input)[0] as f32 == numbers(input)[1] as f32);
    let Err(Error::Failed(failure)) = result else { panic!("missed") };
    let mut pair = numbers(&failure.input);
    pair.sort();
    assert_eq!(pair, [1 << 24, (1 << 24) + 1]);
}
