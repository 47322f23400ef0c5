mod doubting;
mod generating;
mod notation;
mod promises;
mod reading;
pub mod soup;
mod witnesses;

use anyhow::Result;

use super::{Spec, SpecProblem};
use crate::engine::{Case, Draw, Problem, Size};
use crate::events::Events;

fn try_problem(spec: &str, caps: &[String]) -> Result<SpecProblem> {
    Ok(SpecProblem::new(Spec::new("a.spec", spec, caps)?, None, &Events::ignored()))
}

#[track_caller]
fn problem(spec: &str) -> SpecProblem {
    try_problem(spec, &[]).unwrap_or_else(|error| panic!("{error:#}"))
}

fn text(case: &impl Case) -> String {
    String::from_utf8(case.text()).unwrap()
}

fn try_generate(problem: &SpecProblem, size: Size, index: u64) -> Result<String> {
    Ok(text(&problem.generate(&mut Draw::new(1, size, index), None)?))
}

/// One of each kind of rule and arrangement.
const SPECS: [&str; 12] = [
    "n m\nn lines: g[m]\nwhere 3 <= n, m <= 300; g in [.#] once [SE] border [#]\n path g from 'S' to 'E' avoiding [#]",
    "t\nt cases:\n n k\n n-1 lines: u v\nwhere 1 <= t <= 1e4; 1 <= k <= n <= 5e4; total(n) <= 5e4; tree (u,v) on 1..n",
    "n q\nx[n]\nq lines: one of\n \"set\" k u\n \"sum\" l r\nwhere 1 <= n, q <= 2e4; -1e9 <= x, u <= 1e9; 1 <= k <= n; 1 <= l <= r <= n",
    "cases until eof:\n n m\n m lines: u v\nwhere 2 <= n <= 1e3; n-1 <= m <= 2e3; simple connected dag (u,v) on 1..n",
    "n\np[n]\nwhere 1 <= n <= 5e4; permutation p",
    "n\nh[n]\nwhere 1 <= n <= 5e4; 1 <= h <= 1e9; h[i] < h[i+1]",
    "s[1..5e4]\nwhere s in [a-z]",
    "lines until \"0 0\": a b\nwhere 0 <= a <= b <= 3",
    "n s\na[n]\nwhere 1 <= n <= 1e4; 1 <= a <= 100; sum(a) = s; 1 <= s <= 1e6",
    "r c k\nk lines: x y\nwhere 1 <= r, c <= 100; 0 <= k <= r*c; 1 <= x <= r; 1 <= y <= c; distinct (x,y)",
    "n m\nm lines: u v w\nwhere 1 ≤ n ≤ 10^4; 0 ≤ m ≤ 2×10^4; w in {1, 2, 4}; simple graph (u,v) on 0..n-1",
    "n\np[n-1]\nwhere 2 <= n <= 2*10^4; 1 <= p[i] <= i",
];

#[test]
fn the_first_pack_and_some_long_ones_have_only_tiny_values() {
    let problem = problem("t\nt cases:\n  l r\nwhere 1 <= t <= 1e4; 1 <= l <= r <= 1e9");
    let is_tiny = |turn: u64| {
        let mut draw = Draw { turn, ..Draw::new(1, Size::Small, turn) };
        let pack = text(&problem.packed(&mut draw).unwrap().unwrap());
        pack.split_whitespace().skip(1).all(|number| number.len() <= 3)
    };
    assert!(is_tiny(0) && is_tiny(30) && !is_tiny(31));
}
