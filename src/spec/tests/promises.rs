//! The checks here read plain text, and share nothing with the spec code.

use std::collections::HashSet;

use super::generating::{inputs, rows};
use super::*;

/// The input that the edits lead to, from a large one on which `fails` holds.
pub fn shrunk(spec: &str, fails: impl Fn(&str) -> bool) -> String {
    let problem = problem(spec);
    let mut drawn =
        (0..200).map(|at| problem.generate(&mut Draw::new(1, Size::Large, at), None).unwrap());
    let mut best = drawn.find(|case| fails(&text(case))).unwrap();
    loop {
        let passes = problem.passes(&best);
        let mut edits =
            passes.iter().flat_map(|pass| (0..pass.count).filter_map(|at| pass.get(at)));
        let better = edits.find(|edit| {
            edit.rank() < best.rank() && problem.is_valid(edit).unwrap() && fails(&text(edit))
        });
        drop(edits);
        drop(passes);
        match better {
            Some(better) => best = better,
            None => return text(&best),
        }
    }
}

pub fn largest(inputs: &[String]) -> i64 {
    inputs
        .iter()
        .map(|input| input.split_whitespace().next().unwrap().parse().unwrap())
        .max()
        .unwrap()
}

#[test]
fn distinct_words_fill_a_small_alphabet() {
    for (shape, most) in [("s[1..12]", 5_000), ("s[10]", 1_024)] {
        let all = inputs(&format!(
            "n\nn lines: {shape}\nwhere 1 <= n <= {most}; s in [ab]; distinct words s"
        ));
        for input in &all {
            let words: Vec<&str> = input.lines().skip(1).collect();
            assert_eq!(words.iter().collect::<HashSet<_>>().len(), words.len());
        }
        assert_eq!(largest(&all), most);
    }
}

fn depth(brackets: &str) -> usize {
    let (mut open, mut deepest) = (Vec::new(), 0);
    for symbol in brackets.trim().chars() {
        match symbol {
            '(' => open.push(')'),
            '[' => open.push(']'),
            'x' => {}
            _ => assert_eq!(open.pop(), Some(symbol)),
        }
        deepest = deepest.max(open.len());
    }
    assert!(open.is_empty());
    deepest
}

#[test]
fn brackets_are_balanced_flat_or_deep_and_shrink_in_pairs() {
    for set in ["[()]", "[()[\\]]", "[()x]"] {
        let all = inputs(&format!("s[1..2e4]\nwhere s in {set}; balanced s"));
        assert!(all.iter().map(|input| depth(input)).max().unwrap() > 1_000, "{set}");
        assert!(all.iter().any(|input| input.len() > 19_900));
    }
    assert_eq!(
        shrunk("s[2..400]\nwhere s in [()[\\]]; balanced s", |input| depth(input) >= 3),
        "((()))\n"
    );
    let with_length = |input: &str| depth(input.lines().nth(1).unwrap()) >= 2;
    assert_eq!(shrunk("n\ns[2*n]\nwhere 1 <= n <= 200; balanced s", with_length), "2\n(())\n");
}

#[test]
fn decimals_have_their_places() {
    let spec = "x y\nwhere decimal x, y places 3; -1.5 <= x < y <= 1000";
    for input in inputs(spec) {
        assert!(input.split_whitespace().all(|word| word.split_once('.').unwrap().1.len() == 3));
        let values: Vec<f64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
        assert!(-1.5 <= values[0] && values[0] < values[1] && values[1] <= 1000.0);
    }
    let is_large = |input: &str| input.trim().parse::<f64>().unwrap() > 2.25;
    assert_eq!(shrunk("x\nwhere decimal x places 2; 0 <= x <= 100", is_large), "2.26\n");
}

#[test]
fn long_numbers_are_ordered_and_shrunk_as_numbers() {
    let all = inputs("a b\nwhere number a, b; 1 <= a < b < 10^100");
    for input in &all {
        let (a, b) = input.trim().split_once(' ').unwrap();
        assert!(
            !a.starts_with('0')
                && !b.starts_with('0')
                && (a.len(), a) < (b.len(), b)
                && b.len() <= 100
        );
    }
    assert!(all.iter().any(|input| input.len() > 200));
    let overflows = |input: &str| input.trim().parse::<u64>().is_err();
    assert_eq!(shrunk("s[1..60]\nwhere number s", overflows), "18446744073709551616\n");
}

#[test]
fn primes_are_prime_and_stay_so() {
    let all = inputs("n\np[n]\nwhere 1 <= n <= 300; p <= 1e7; prime p; distinct p");
    for p in all.iter().flat_map(|input| rows(input).remove(1)) {
        assert!(p >= 2 && (2..).take_while(|d| d * d <= p).all(|d| p % d != 0), "{p}");
    }
    assert_eq!(largest(&all), 300);
    assert_eq!(
        shrunk("p\nwhere p <= 1e18; prime p", |input| rows(input)[0][0] > 1_000_000_000),
        "1000000007\n"
    );
}

fn reached(from: i64, edges: impl Iterator<Item = (i64, i64)>) -> usize {
    let (mut edges, mut seen, mut pending) =
        (Vec::from_iter(edges), HashSet::from([from]), vec![from]);
    edges.sort();
    while let Some(at) = pending.pop() {
        let leaving = edges[edges.partition_point(|edge| edge.0 < at)..]
            .iter()
            .take_while(|edge| edge.0 == at);
        pending.extend(leaving.map(|edge| edge.1).filter(|&to| seen.insert(to)));
    }
    seen.len()
}

#[test]
fn parents_form_a_tree_and_may_exceed_their_children() {
    let spec = "n\np[n-1]\nwhere 2 <= n <= 2e4; parents p on 2..n";
    let all = inputs(spec);
    for rows in all.iter().map(|input| rows(input)) {
        assert_eq!(reached(1, rows[1].iter().copied().zip(2..)), rows[0][0] as usize);
    }
    assert_eq!(largest(&all), 20_000);
    let goes_up =
        |input: &str| rows(input)[1].iter().zip(2..).any(|(&parent, child)| parent > child);
    assert_eq!(shrunk(&spec.replace("2e4", "200"), goes_up), "3\n3 1\n");
}

#[test]
fn every_vertex_is_reachable() {
    for (kind, source) in [("simple digraph", "1"), ("dag", "s"), ("u < v; digraph", "1")] {
        let all = inputs(&format!(
            "n m s\nm lines: u v\nwhere 2 <= n <= 1e4; m <= 2e4; 1 <= s <= n; reachable (u,v) from {source}; {kind} (u,v) on 1..n"
        ));
        for rows in all.iter().map(|input| rows(input)) {
            let from = source.parse().unwrap_or(rows[0][2]);
            assert_eq!(
                reached(from, rows[1..].iter().map(|row| (row[0], row[1]))),
                rows[0][0] as usize
            );
        }
        assert_eq!(largest(&all), 10_000, "{kind}");
    }
}

#[test]
fn polygons_are_strictly_convex_up_to_their_limits() {
    for (limit, most, reached) in [("1e9", 20_000, 20_000), ("1000", 500, 500), ("3", 100, 8)] {
        let all = inputs(&format!(
            "n\nn lines: x y\nwhere n <= {most}; |x|, |y| <= {limit}; convex (x,y)"
        ));
        for rows in all.iter().map(|input| rows(input)) {
            let corners = &rows[1..];
            for (at, a) in corners.iter().enumerate() {
                let b = &corners[(at + 1) % corners.len()];
                let is_left =
                    |c: &Vec<i64>| (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
                let others = (2..corners.len()).step_by(1 + corners.len() / 20);
                assert!(others.map(|step| &corners[(at + step) % corners.len()]).all(is_left));
            }
        }
        assert!(largest(&all) >= reached, "{limit}: {}", largest(&all));
    }
}

#[test]
fn each_row_keeps_its_own_rule() {
    let spec = "n m\nn lines: p[m]\nn lines: a[m]\nwhere 1 <= n, m <= 60; 1 <= a <= 60; permutation each p; distinct each a; sorted each a";
    for rows in inputs(spec).iter().map(|input| rows(input)) {
        let (permutations, rising) = rows[1..].split_at(rows[0][0] as usize);
        assert!(permutations.iter().all(|row| (1..=rows[0][1]).all(|value| row.contains(&value))));
        assert!(rising.iter().all(|row| row.is_sorted_by(|a, b| a < b)));
    }
}

#[test]
fn a_rare_alternative_is_drawn_often() {
    let values: Vec<i64> = inputs("n\na[n]\nwhere 1 <= n <= 9; a = -1 or 1e8 <= a <= 1e9")
        .iter()
        .flat_map(|input| rows(input).remove(1))
        .collect();
    let rare = values.iter().filter(|&&value| value == -1).count();
    assert!(values.iter().all(|&value| value == -1 || value >= 100_000_000));
    assert!(rare > values.len() / 5 && rare < values.len() * 4 / 5);
}
