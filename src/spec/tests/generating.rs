//! The structural checks here read plain text, and share nothing with the spec code.

use std::collections::HashSet;

use super::*;

pub fn inputs(spec: &str) -> Vec<String> {
    let problem = problem(spec);
    let draws = [(Size::Small, 400), (Size::Large, 12), (Size::Max, 4)];
    let all = draws.into_iter().flat_map(|(size, count)| (0..count).map(move |at| (size, at)));
    all.map(|(size, index)| try_generate(&problem, size, index).unwrap()).collect()
}

pub fn rows(input: &str) -> Vec<Vec<i64>> {
    let numbers = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    input.lines().map(numbers).collect()
}

fn components(vertices: std::ops::RangeInclusive<i64>, edges: &[Vec<i64>]) -> usize {
    let mut leader: Vec<usize> = (0..=*vertices.end() as usize).collect();
    let mut count = vertices.clone().count();
    for edge in edges {
        let [one, other] = [edge[0], edge[1]].map(|vertex| {
            assert!(vertices.contains(&vertex));
            let mut at = vertex as usize;
            while leader[at] != at {
                leader[at] = leader[leader[at]];
                at = leader[at];
            }
            at
        });
        leader[one] = other;
        count -= usize::from(one != other);
    }
    count
}

fn is_simple(edges: &[Vec<i64>]) -> bool {
    let mut seen = HashSet::new();
    edges.iter().all(|e| e[0] != e[1] && seen.insert((e[0].min(e[1]), e[0].max(e[1]))))
}

#[test]
fn trees_are_trees_of_many_shapes_within_their_total() {
    let (mut largest_total, mut most_cases, mut degrees) = (0, 0, HashSet::new());
    for rows in inputs(SPECS[1]).iter().map(|input| rows(input)) {
        let (mut rest, mut total) = (&rows[1..], 0);
        for _ in 0..rows[0][0] {
            let (n, edges) = (rest[0][0], &rest[1..rest[0][0] as usize]);
            assert_eq!(components(1..=n, edges), 1);
            let degree = |v: i64| edges.iter().filter(|edge| edge.contains(&v)).count();
            degrees.extend((n == 7).then(|| (1..=n).map(degree).max().unwrap()));
            (rest, total) = (&rest[n as usize..], total + n);
        }
        assert!(rest.is_empty() && total <= 50_000);
        (largest_total, most_cases) = (largest_total.max(total), most_cases.max(rows[0][0]));
    }
    assert!(largest_total > 45_000 && most_cases > 50);
    assert!(degrees.contains(&2) && degrees.contains(&6), "paths and stars: {degrees:?}");
}

#[test]
fn dags_are_simple_connected_and_acyclic() {
    for rows in inputs(SPECS[3]).iter().map(|input| rows(input)) {
        let mut rest = &rows[..];
        while let [header, later @ ..] = rest {
            let (edges, later) = later.split_at(header[1] as usize);
            assert!(is_simple(edges) && components(1..=header[0], edges) == 1);
            let mut left = edges.to_vec();
            while !left.is_empty() {
                let (before, heads) = (left.len(), left.iter().map(|edge| edge[1]).collect());
                left.retain(|edge| HashSet::<i64>::contains(&heads, &edge[0]));
                assert!(left.len() < before, "a cycle");
            }
            rest = later;
        }
    }
}

#[test]
fn simple_graphs_run_from_empty_to_complete() {
    let graphs: Vec<_> = inputs(SPECS[10]).iter().map(|input| rows(input)).collect();
    for rows in &graphs {
        assert!(is_simple(&rows[1..]) && components(0..=rows[0][0] - 1, &rows[1..]) > 0);
        assert_eq!(rows[0][1] as usize, rows.len() - 1);
    }
    for header in [[5, 0], [5, 10], [10_000, 20_000]] {
        assert!(graphs.iter().any(|rows| rows[0] == header), "{header:?}");
    }
}

#[test]
fn permutations_orders_sums_and_distinct_rows_hold() {
    let each = |spec: &str, check: fn(Vec<Vec<i64>>) -> bool| {
        inputs(spec).iter().for_each(|input| assert!(check(rows(input)), "{input}"));
    };
    each(SPECS[4], |mut rows| {
        rows[1].sort_unstable();
        rows[1].iter().copied().eq(1..=rows[0][0])
    });
    each(SPECS[5], |rows| rows[1].is_sorted_by(|one, next| one < next));
    each(SPECS[7], |rows| rows.iter().position(|row| row == &[0, 0]) == Some(rows.len() - 1));
    each(SPECS[8], |rows| rows[1].iter().sum::<i64>() == rows[0][1]);
    each(SPECS[9], |rows| rows[1..].iter().collect::<HashSet<_>>().len() as i64 == rows[0][2]);
    each(SPECS[11], |rows| (1..).zip(&rows[1]).all(|(at, parent)| (1..=at).contains(parent)));
}

#[test]
fn a_promised_path_exists_inside_the_border() {
    for input in inputs(SPECS[0]) {
        let mut grid: Vec<Vec<u8>> = input.lines().skip(1).map(Into::into).collect();
        let (width, cells) = (grid[0].len(), grid.concat());
        assert_eq!([input.matches('S').count(), input.matches('E').count()], [1, 1]);
        let start = cells.iter().position(|&cell| cell == b'S').unwrap();
        let mut pending = vec![(start / width, start % width)];
        // A gap in the border would index out of range.
        while let Some((r, c)) = pending.pop() {
            if std::mem::replace(&mut grid[r][c], b'#') != b'#' {
                pending.extend([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]);
            }
        }
        assert!(!grid.concat().contains(&b'E'), "{input}");
    }
}

#[test]
fn values_are_sometimes_tiny_and_sometimes_at_their_limits() {
    let arrays = inputs("n\na[n]\nwhere 1 <= n <= 1e4; -1e18 <= a <= 1e18");
    let share = |wanted: fn(i64) -> bool| {
        arrays.iter().filter(|input| rows(input)[1].iter().all(|&value| wanted(value))).count()
    };
    assert!(share(|value| value.abs() <= 10) > 100);
    assert!(share(|value| value == 10i64.pow(18)) > 5);
    assert!(share(|value| value == -10i64.pow(18)) > 0);
}

#[test]
fn a_total_is_spent_on_one_large_case_as_well_as_on_many() {
    let problem = problem(
        "t\nt cases:\n n m\n m lines: x\nwhere 1 <= t, n <= 900; 0 <= m <= n; 1 <= x <= n; total(n) <= 900",
    );
    let cases = |index| rows(&try_generate(&problem, Size::Max, index).unwrap())[0][0];
    assert!((0..30).any(|index| cases(index) == 1) && (0..30).any(|index| cases(index) == 900));
}

#[test]
fn a_cap_limits_what_is_generated_but_not_what_is_valid() {
    let capped = try_problem(SPECS[4], &["n=3".to_owned()]).unwrap();
    assert_eq!(rows(&try_generate(&capped, Size::Max, 0).unwrap())[0], [3]);
    capped.validate(b"4\n1 2 3 4\n").unwrap();
    for (cap, words) in [("x=3", "it has n, p"), ("n=0", "never below 1"), ("n", "NAME=VALUE")] {
        let error = try_problem(SPECS[4], &[cap.to_owned()]).err().unwrap();
        assert!(format!("{error:#}").contains(words), "{error:#}");
    }
}

#[test]
#[ignore = "a long search"]
fn a_rule_that_is_never_met_is_named() {
    let problem = problem("a b\nwhere 1 <= a, b <= 1e9; a * a = 2 * b * b");
    let error = try_generate(&problem, Size::Small, 0).unwrap_err().to_string();
    assert!(error.contains("^^^^^^^^^^^^^^^^^") && error.contains("no input could"), "{error}");
}

#[test]
fn enumeration_finds_exactly_the_smaller_inputs() {
    let listed = |spec: &str, than: &str| {
        let problem = problem(spec);
        let than = problem.read(than.as_bytes(), &Events::ignored()).unwrap();
        let smaller = problem.smaller_inputs(&than, 100_000);
        let texts = (0..smaller.inputs.count).map(|at| text(&smaller.inputs.get(at).unwrap()));
        (texts.collect::<HashSet<_>>().len(), smaller.complete, smaller.cap.is_some())
    };
    assert_eq!(listed(SPECS[4], "5\n1 2 3 4 5"), (1 + 2 + 6 + 24, true, false));
    // Cayley's count of trees, times the orders and directions of their edges.
    let tree = "n\nn-1 lines: u v\nwhere 1 <= n <= 99; tree (u,v) on 1..n";
    assert_eq!(listed(tree, "4\n1 2\n2 3\n3 4"), (1 + 2 + 3 * 2 * 4, true, false));
    let array = "n\na[n]\nwhere 1 <= n <= 99; 1 <= a <= 1e9";
    assert_eq!(listed(array, "3\n1 1 1"), (9 + 81, true, true));
    assert!(!listed(array, "3\n1 5000 1").1);
    // With no rows, any m makes an input of two elements.
    let grid = "n m\nn lines: a[m]\nwhere 0 <= n <= 50; 1 <= m <= 50; 0 <= a <= 1";
    assert!(listed(grid, "1 1\n0").2);
}

#[test]
fn every_edit_that_is_accepted_is_a_valid_input() {
    for problem in SPECS.map(problem) {
        let mut accepted = 0;
        for index in 40..60 {
            let case = problem.generate(&mut Draw::new(2, Size::Small, index), None).unwrap();
            for pass in problem.passes(&case) {
                let numbers = (0..pass.count).step_by(pass.count as usize / 30 + 1);
                for edit in numbers.filter_map(|number| pass.get(number)) {
                    if problem.is_valid(&edit).unwrap() {
                        problem.validate(&edit.text()).unwrap();
                        accepted += 1;
                    }
                }
            }
        }
        assert!(accepted > 50);
    }
}

#[test]
fn each_kind_of_spec_generates_varied_valid_inputs() {
    for spec in SPECS {
        let problem = problem(spec);
        let small: HashSet<_> =
            (0..300).map(|index| try_generate(&problem, Size::Small, index).unwrap()).collect();
        assert!(small.len() > 15, "{spec}");
        let largest = try_generate(&problem, Size::Max, 0).unwrap();
        for input in small.iter().chain([&largest]) {
            problem.validate(input.as_bytes()).unwrap();
        }
    }
}

/// A seed in a CI log must find the same case. These change only on purpose, with a new minor version.
#[test]
fn a_seed_keeps_its_cases() {
    use sha2::{Digest, Sha256};
    let digests = SPECS.map(|spec| hex::encode(&Sha256::digest(inputs(spec).concat())[..4]));
    assert_eq!(
        digests.join(" "),
        "b7fdcd0d 8c68360d 5c409c8c 890bcc4f 0d2d920f 8758c60b d5afb8da 60081324 288df422 4ec2cf01 6f86bd1a cfe7a84c"
    );
}

#[test]
fn sums_that_share_a_rule_reach_the_limits() {
    let spec = "n\nu[n]\nd[n]\nl[n]\nwhere 1 <= n <= 300; 0 <= u, d, l <= n*n; sum(u) + sum(d) = n*n - sum(l)";
    for index in 0..12 {
        let rows = rows(&try_generate(&problem(spec), Size::Max, index).unwrap());
        assert_eq!((rows[0][0], rows[1..].concat().iter().sum::<i64>()), (300, 90_000));
    }
}

/// The cases at the limits in a default search.
fn at_the_limits(spec: &str) -> Vec<Vec<Vec<i64>>> {
    let draws = (0..10_000).map(|index| Draw::on(&SpecProblem::SCHEDULE, 1, Size::Mixed, index));
    let problem = problem(spec);
    let largest = draws.filter(|draw| draw.class == crate::engine::Class::Max);
    largest.map(|mut draw| rows(&text(&problem.generate(&mut draw, None).unwrap()))).collect()
}

#[test]
fn the_usual_worst_arrays_come_at_full_length() {
    let spec = "t\nt cases:\n n\n a[n]\nwhere 1 <= t <= 500; 1 <= n <= 5000; total(n) <= 5000; 1 <= a <= 1e9";
    let inputs = at_the_limits(spec);
    let has = |is_it: &dyn Fn(&[i64]) -> bool| {
        inputs.iter().any(|rows| rows[2].len() == 5_000 && is_it(&rows[2]))
    };
    assert!(
        has(&|a| a.iter().copied().eq(1..=5_000))
            && has(&|a| a.iter().copied().eq((1..=5_000).rev()))
    );
    assert!(
        has(&|a| a.iter().all(|&value| value == 1))
            && has(&|a| a.iter().all(|&value| value == 1_000_000_000))
    );
    assert!(has(&|a| a[..4_999].iter().all(|&value| value == a[0]) && a[4_999] != a[0]));
    assert!(has(&|a| a[..2_500].is_sorted() && a[2_500] > 4_990 && a[4_999] < 9));
    assert!(inputs.iter().any(|rows| rows[0][0] == 500));
}

#[test]
fn each_kind_of_query_has_its_own_style_and_they_come_in_long_runs() {
    let inputs = at_the_limits(
        "q\nq lines: one of\n \"1\" x\n \"2\" x\nwhere 1 <= q <= 2000; 1 <= x <= 1e9",
    );
    assert!(
        inputs
            .iter()
            .any(|rows| rows[1..].chunk_by(|a, b| a[0] == b[0]).map(<[_]>::len).eq([1_000; 2]))
    );
    let are_apart = |rows: &Vec<Vec<i64>>, low: i64| {
        rows[1..].iter().all(|row| (row[0] == low) == (row[1] < 99))
    };
    let has_both = |rows: &&Vec<Vec<i64>>| rows[1..].iter().any(|row| row[0] != rows[1][0]);
    assert!(inputs.iter().filter(has_both).any(|rows| are_apart(rows, 1) || are_apart(rows, 2)));
}

#[test]
fn some_large_inputs_are_plainly_random_among_about_as_many_positions_as_rows() {
    let problem = problem("n q\nq lines: u v\nwhere 2 <= n <= 1e9; 1 <= q <= 2e5; 1 <= u, v <= n");
    let is_plain = |index: &u64| {
        let rows = rows(&try_generate(&problem, Size::Large, *index).unwrap());
        let (positions, count) = (rows[0][0], rows[0][1]);
        let distinct = std::collections::BTreeSet::from_iter(&rows[1..]).len() as i64;
        (count / 16..=2 * count).contains(&positions) && distinct > count / 10 * 9
    };
    assert!((0..64).filter(is_plain).count() >= 5);
}

#[test]
fn a_sweep_has_every_input_once_or_is_refused() {
    let count = |spec: &str, most: u64| {
        let problem = problem(spec);
        let sweep = problem.sweep(most)?;
        let inputs =
            HashSet::<String>::from_iter((0..sweep.count).map(|at| text(&sweep.get(at).unwrap())));
        assert!(inputs.iter().all(|input| problem.validate(input.as_bytes()).is_ok()));
        assert_eq!(inputs.len() as u64, sweep.count);
        Some(sweep.count)
    };
    assert_eq!(count("n\nwhere 1 <= n <= 20000", 30_000), Some(20_000));
    assert_eq!(count("a b\nwhere 1 <= a <= b <= 150", 30_000), Some(11_325));
    assert_eq!(count("s[1..8]\nwhere s in [abc]", 30_000), Some(9_840));
    assert_eq!(count("s[1..8]\nwhere s in [abc]", 9_000), None);
    assert_eq!(count("cases until eof: x\nwhere 1 <= x <= 1", 9_000), None);
    assert_eq!(count("n\na[n]\nwhere 1 <= n <= 1e5; 1 <= a <= 1", 1_000_000), None);
}

#[test]
fn the_climb_steps_past_the_usual_lengths_of_an_array_after_its_low_rungs() {
    let problem = problem("n\na[n]\nwhere 1 <= n <= 600; 1 <= a <= 1e9");
    let crate::engine::Climb { rungs, low_rungs } = problem.climb(1);
    let lengths =
        Vec::from_iter((0..rungs.count).map(|at| rows(&text(&rungs.get(at).unwrap()))[0][0]));
    let (low, high) = lengths.split_at(low_rungs as usize);
    assert_eq!(low.iter().max(), Some(&10));
    assert!(high.ends_with(&[71, 113, 141, 213, 269, 313, 525]), "{high:?}");
}

#[test]
fn the_first_shapes_of_queries_fill_a_structure_in_order_and_then_empty_or_churn_it() {
    let problem =
        problem("q\nq lines: one of\n \"1\" x\n \"2\"\nwhere 1 <= q <= 3000; 1 <= x <= 1e9");
    let queries = |turn| rows(&try_generate(&problem, Size::Max, turn).unwrap()).split_off(1);
    let (emptied, churned) = (queries(1), queries(5));
    assert!(emptied[..1_500].is_sorted_by(|one, next| one < next && next[0] == 1));
    assert!(emptied[1_500..].iter().all(|query| query == &[2]));
    assert_eq!(churned.iter().position(|query| query == &[2]), Some(1_025));
    assert!(churned[1_024..].windows(2).all(|pair| pair[0][0] != pair[1][0]));
}

#[test]
fn a_progression_stays_one_when_it_is_grown() {
    let problem = problem("n\na[n]\nwhere 1 <= n <= 2e5; 1 <= a <= 1e12");
    let small = problem.read(b"4\n70 140 210 280\n", &Events::ignored()).unwrap();
    let (class, dice) = (crate::engine::Class::Large, &mut crate::engine::Dice::new(1, 0));
    let large = problem.mutate(&small, class, &Default::default(), dice).unwrap().unwrap();
    let values = rows(&text(&large)).remove(1);
    assert!(values.len() > 500 && values.iter().zip(1..).all(|(&value, at)| value == 70 * at));
}
