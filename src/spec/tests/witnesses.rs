//! Words on a line, triangles, paths, and rules that some part must keep. The checks read plain text.

use std::collections::HashSet;

use super::generating::{inputs, rows};
use super::promises::{largest, shrunk};
use super::*;

fn reached(edges: &[Vec<i64>], source: i64, [from, to]: [usize; 2]) -> HashSet<i64> {
    let mut seen = HashSet::from([source]);
    while let Some(edge) = edges.iter().find(|e| seen.contains(&e[from]) && !seen.contains(&e[to]))
    {
        seen.insert(edge[to]);
    }
    seen
}

#[test]
fn words_share_one_line() {
    let spec = "n\nn words: s[1..5]\nk\nwhere 0 <= n <= 900; s in [a-c]; 1 <= k <= 9";
    let all = inputs(spec);
    for input in &all {
        let lines: Vec<&str> = input.lines().collect();
        let words: Vec<&str> = lines[1].split_terminator(' ').collect();
        assert_eq!((lines.len(), words.len().to_string()), (3, lines[0].to_owned()));
        assert!(words.iter().all(|word| (1..=5).contains(&word.len())));
        problem(spec).validate(input.as_bytes()).unwrap();
    }
    assert_eq!(largest(&all), 900);
    assert_eq!(shrunk(spec, |input| input.contains(" cc")), "2\na cc\n1\n");
    assert!(problem(spec).validate(b"2\na\nb\n1\n").is_err());
}

#[test]
fn rows_grow_or_shrink_as_in_a_triangle() {
    let growing = "n\nn lines: a[i]\nwhere 1 <= n <= 100; 1 <= a <= 9";
    let all = inputs(growing);
    for rows in all.iter().map(|input| rows(input)) {
        assert!(rows[1..].iter().map(|row| row.len() as i64).eq(1..=rows[0][0]));
    }
    assert_eq!(largest(&all), 100);
    assert_eq!(shrunk(growing, |input| input.lines().count() > 2), "2\n1\n1 1\n");
    for rows in inputs("n\nn-1 lines: a[n-i]\nwhere 2 <= n <= 60; 1 <= a <= 9")
        .iter()
        .map(|input| rows(input))
    {
        assert!(rows[1..].iter().map(|row| row.len() as i64).eq((1..rows[0][0]).rev()));
    }
    assert!(problem(growing).validate(b"2\n1\n1\n").is_err());
}

#[test]
fn one_vertex_reaches_another() {
    let spec = "n m\nm lines: u v\nwhere 2 <= n <= 200; 1 <= m <= 200; u < v\n\
        simple digraph (u,v) on 1..n; reachable (u,v) from 1 to n";
    let all = inputs(spec);
    let mut is_ever_sparse = false;
    for rows in all.iter().map(|input| rows(input)) {
        assert!(reached(&rows[1..], 1, [0, 1]).contains(&rows[0][0]));
        is_ever_sparse |= rows[0][1] < rows[0][0] - 1;
    }
    assert!(is_ever_sparse && largest(&all) == 200);
    assert_eq!(shrunk(spec, |_| true), "2 1\n1 2\n");
    assert!(problem(spec).validate(b"3 1\n1 2\n").is_err());
}

#[test]
fn a_digraph_is_strongly_connected() {
    let spec = "n m\nm lines: u v\nwhere 1 <= n <= 200; 0 <= m <= 250\n\
        simple strongly connected digraph (u,v) on 1..n";
    let all = inputs(spec);
    for rows in all.iter().map(|input| rows(input)) {
        for ends in [[0, 1], [1, 0]] {
            assert_eq!(reached(&rows[1..], 1, ends).len() as i64, rows[0][0]);
        }
    }
    assert_eq!(largest(&all), 200);
    assert_eq!(rows(&shrunk(spec, |input| rows(input)[0][0] > 1))[0], [2, 2]);
    assert!(problem(spec).validate(b"3 3\n1 2\n2 3\n1 3\n").is_err());
}

#[test]
fn a_form_of_line_occurs_and_is_counted() {
    let lines = "q\nq lines: one of\n  1 x\n  2\n  3 y\nwhere 1 <= q <= 500; 1 <= x, y <= 9";
    let spec = format!("{lines}; some \"2\"");
    let all = inputs(&spec);
    assert!(all.iter().all(|input| input.lines().skip(1).any(|line| line == "2")));
    assert_eq!(largest(&all), 500);
    assert_eq!(shrunk(&spec, |_| true), "1\n2\n");
    let counted = problem(&format!("{lines}; len(y) >= 1"));
    assert!(counted.validate(b"1\n1 5\n").is_err() && counted.validate(b"1\n3 5\n").is_ok());
}

#[test]
fn some_element_or_pair_keeps_a_rule() {
    let lines = "n k\na[n]\nwhere 2 <= n <= 3000; 2 <= k <= 1e9; 1 <= a <= 1e9";
    for rows in inputs(&format!("{lines}; some a = k")).iter().map(|input| rows(input)) {
        assert!(rows[1].contains(&rows[0][1]));
    }
    let spec = format!("{lines}; some a[i] + a[j] = k (i < j)");
    let all = inputs(&spec);
    for rows in all.iter().map(|input| rows(input)) {
        let mut seen = HashSet::new();
        assert!(rows[1].iter().any(|value| seen.contains(&(rows[0][1] - value)) | {
            seen.insert(*value);
            false
        }));
    }
    assert_eq!(largest(&all), 3000);
    assert_eq!(rows(&shrunk(&spec, |_| true))[1].len(), 2);
    assert!(problem(&spec).validate(b"2 4\n2 3\n").is_err());
}

#[test]
fn every_queried_slice_has_its_sum() {
    let spec = "n q\na[n]\nq lines: l r\n\
        where 2 <= n <= 2000; 1 <= q <= 200; -1e9 <= a <= 1e9; 1 <= l <= r <= n; sum(a[l..r]) = 0";
    let all = inputs(spec);
    for rows in all.iter().map(|input| rows(input)) {
        for query in &rows[2..] {
            assert_eq!(rows[1][query[0] as usize - 1..query[1] as usize].iter().sum::<i64>(), 0);
        }
    }
    assert_eq!(largest(&all), 2000);
    assert_eq!(rows(&shrunk(spec, |_| true))[0], [2, 1]);
    assert!(problem(spec).validate(b"2 1\n1 -1\n1 1\n").is_err());
}

#[test]
fn a_product_stays_within_its_limit() {
    let spec = "n\na[n]\nwhere 1 <= n <= 1000; 1 <= a <= 1e9; product(a) <= 10^18";
    let all = inputs(spec);
    for rows in all.iter().map(|input| rows(input)) {
        let product = rows[1].iter().try_fold(1i64, |product, &value| product.checked_mul(value));
        assert!(product.is_some_and(|product| product <= 10i64.pow(18)));
    }
    assert_eq!(largest(&all), 1000);
    assert_eq!(shrunk(spec, |input| rows(input)[1].iter().any(|&value| value > 6)), "1\n7\n");
    assert!(problem(spec).validate(b"3\n1000000000 1000000000 2\n").is_err());
}
