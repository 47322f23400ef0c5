//! Faults that need a rare value, a structure or a worst case: does a default run from a spec find them?

use std::fs;

use serde_json::Value;

use crate::{PROJECT, stress};

const ONE: &str = "n\nwhere 1 <= n <= 2e18";
const ARRAY: &str = "n\na[n]\nwhere 1 <= n <= 2e5; 0 <= a <= 1e9";
const WIDE: &str = "n\na[n]\nwhere 1 <= n <= 2e5; 1 <= a <= 1e12";
const WORD: &str = "s[1..2e5]\nwhere s in [a-z]";
const TREE: &str = "n\nn-1 lines: u v\nwhere 2 <= n <= 2e5; tree (u,v) on 1..n";
const QUEUE: &str = "q\nq lines: one of\n  \"1\" x\n  \"2\"\nwhere 1 <= q <= 4e5; 1 <= x <= 1e9";
const CASES: &str =
    "t\nt cases:\n  n\n  a[n]\nwhere 1 <= t, n <= 2e5; total(n) <= 2e5; 1 <= a <= 1e5";
const POINTS: &str = "n\nn lines: x y\nwhere 1 <= n <= 2e5; 1 <= x, y <= 1e9";
const N: u64 = 200_000;

/// The name of its source, its spec, and an input that proves it real.
type Fault = (&'static str, &'static str, fn() -> String);

fn array(values: impl Iterator<Item = u64>) -> String {
    let words: Vec<String> = values.map(|value| value.to_string()).collect();
    format!("{}\n{}", words.len(), words.join(" "))
}

fn pairs(count: u64, pair: fn(u64) -> [u64; 2]) -> String {
    (1..=count).map(pair).fold(N.to_string(), |text, [u, v]| text + &format!("\n{u} {v}"))
}

fn tree(edge: fn(u64) -> [u64; 2]) -> String {
    pairs(N - 1, edge)
}

/// A cheap path, and dear edges from its start that are queued from the far end.
fn path_with_detours() -> String {
    let edges = |v: u64| format!("\n{} {v} 1\n1 {v} {}", v - 1, 3 * v);
    format!("{} {}\n1 2 1", N / 2, N - 3) + &(3..=N / 2).map(edges).collect::<String>()
}

fn filled_and_emptied() -> String {
    (1..=N).fold((2 * N).to_string(), |text, x| text + &format!("\n1 {x}"))
        + &"\n2".repeat(N as usize)
}

fn tiny_cases() -> String {
    (0..N).fold(N.to_string(), |text, at| text + &format!("\n1\n{}", at % 65_536 + 1))
}

const FAULTS: &[Fault] = &[
    ("four-bases", ONE, || "3215031751".into()),
    ("wrapping-hash", WORD, || {
        (0..8_192u32).map(|at| ['a', 'b'][at.count_ones() as usize % 2]).collect()
    }),
    ("unreduced-sum", ARRAY, || "2\n1000000000 7".into()),
    ("small-infinity", WIDE, || "1\n1061109567".into()),
    ("short-stamp", CASES, tiny_cases),
    ("prime-square", "n\nwhere 1 <= n <= 1e15", || (1_000_003u64 * 1_000_003).to_string()),
    ("long-fraction", "a b\nwhere 1 <= a, b <= 1e18", || {
        "679891637638612258 420196140727489673".into()
    }),
    ("short-run", ARRAY, || array(1..=N)),
    ("last-word", WORD, || "rabbit".into()),
    ("nine-primes", ONE, || "6469693230".into()),
    ("small-ring", QUEUE, filled_and_emptied),
    ("triangular", ONE, || (999_999_937u64 * 999_999_938 / 2).to_string()),
    ("zero-inverse", "n\na[n]\nwhere 1 <= n <= 2e5; 1 <= a <= 1e9", || "2\n998244353 1".into()),
    ("int-marker", WIDE, || "1\n2147483647".into()),
    ("flat-triangle", "a b c\nwhere 1e8 <= a, b, c <= 1e9", || {
        "100000000 100000000 200000000".into()
    }),
    ("short-mex", ARRAY, || array(0..N)),
    ("masked-keys", WIDE, || array((1..=N).map(|at| at << 20))),
    ("middle-pivot", ARRAY, || array((0..N).map(|at| (2 * at).min(2 * (N - at) - 1)))),
    ("plain-search", "s[1..2e5]\nt[1..2e5]\nwhere s, t in [a-z]", || {
        format!("{}\n{}b", "a".repeat(200_000), "a".repeat(100_000))
    }),
    ("tall-sets", TREE, || tree(|at| [1, at + 1])),
    ("plain-period", WORD, || "a".repeat(199_999) + "b"),
    ("trial-division", "n\na[n]\nwhere 1 <= n <= 2000; 2 <= a <= 1e12", || {
        array((0..2_000).map(|_| 999_999_999_989))
    }),
    ("shifting-queue", QUEUE, filled_and_emptied),
    ("clear-all", CASES, tiny_cases),
    ("sweeping-edges", TREE, || tree(|at| [N - at, N - at + 1])),
    ("divisor-pairs", "n\na[n]\nwhere 1 <= n <= 1000; 1 <= a <= 1e9", || {
        array((0..1_000).map(|_| 735_134_400))
    }),
    ("rescanned-mex", ARRAY, || array(0..N)),
    (
        "busy-centre",
        "n q\nn-1 lines: u v\nq lines: x\nwhere 2 <= n <= 2e5; 1 <= q <= 1e5; 1 <= x <= n; tree (u,v) on 1..n",
        || tree(|at| [1, at + 1]).replacen('\n', " 100000\n", 1) + &"\n1".repeat(100_000),
    ),
    ("fixed-buckets", WIDE, || array((1..=N).map(|at| at * 10_007))),
    ("repeated-passes", "s[1..2e5]\nwhere s in [()]", || {
        "(".repeat(100_000) + &")".repeat(100_000)
    }),
    ("alternation", WORD, || "ab".repeat(100_000)),
    ("every-start", ARRAY, || array(1..=N)),
    ("even-steps", ARRAY, || array(1..=N)),
    ("relabelled-sets", TREE, || tree(|at| [at, at + 1])),
    ("equal-offsets", ARRAY, || array(1..=N)),
    ("xored-points", POINTS, || pairs(N, |at| [at, at])),
    (
        "one-column",
        "n\nn lines: x y\nwhere 1 <= n <= 2e5; 1 <= x, y <= 1e9; distinct (x,y)",
        || pairs(N, |at| [1, at]),
    ),
    (
        "relaxing-queue",
        "n m\nm lines: u v w\nwhere 2 <= n <= 1e5; 1 <= m <= 2e5; 1 <= w <= 1e8; simple connected graph (u,v) on 1..n",
        path_with_detours,
    ),
    ("climbing-leaves", "n\np[n-1]\nwhere 2 <= n <= 2e5; 1 <= p[i] <= i", || {
        (1..N).fold(format!("{N}\n"), |text, at| text + &format!("{} ", at.min(N / 2)))
    }),
    ("zigzag-starts", ARRAY, || array((0..N).map(|at| at % 2))),
    ("cached-minimum", QUEUE, filled_and_emptied),
    ("thrashing-stack", QUEUE, || {
        format!("400000{}{}", "\n1 1".repeat(1 << 17), "\n1 1\n2".repeat(200_000 - (1 << 16)))
    }),
];

/// The verdict, if there is one, and the log.
fn verdict(name: &str, arguments: &str) -> (Option<String>, String) {
    let output = stress(&format!("{arguments} --problem {name} --json -v"));
    let report: Value = serde_json::from_slice(&output.stdout).expect("one JSON object");
    assert_ne!(report["status"], "error", "{report}");
    let verdict = report["failures"][0]["verdict"].as_str().map(str::to_owned);
    (verdict, String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The stage and the second at which the search found the failure that it reports.
fn found_at(log: &str) -> Option<(&str, &str)> {
    let (_, rest) = log.rsplit_once("a failure is found in stage ")?;
    rest.split_once(" s\n")?.0.split_once(", after ")
}

fn write_problem(&(name, spec, proof): &Fault) -> std::io::Result<()> {
    let source = fs::read_to_string(format!("{PROJECT}/benches/faults/{name}.c"))?;
    fs::create_dir_all(name)?;
    fs::create_dir_all(format!("proofs/{name}"))?;
    fs::copy(format!("{PROJECT}/benches/faults/shared.h"), format!("{name}/shared.h"))?;
    fs::write(format!("{name}/solution.c"), format!("#define FAULTY 1\n{source}"))?;
    fs::write(format!("{name}/correct.c"), source)?;
    fs::write(format!("{name}/input.spec"), spec)?;
    fs::write(format!("{name}/problem.toml"), "time-limit = \"1s\"")?;
    fs::write(format!("proofs/{name}/proof.in"), proof() + "\n")
}

/// `FAULTS` names some to run, and `SEED` replaces seed 1.
pub fn run() {
    println!(
        "| fault | its proof gives | a search gives | in stage | at second |\n|---|---|---|---|--:|"
    );
    let wanted = std::env::var("FAULTS").unwrap_or_default();
    let search = format!("--seed {}", std::env::var("SEED").unwrap_or("1".to_owned()));
    let (mut planted, mut caught) = (0, 0);
    for fault @ (name, ..) in
        FAULTS.iter().filter(|fault| wanted.is_empty() || wanted.contains(fault.0))
    {
        write_problem(fault).expect("the scratch folder can be written");
        let proven = verdict(name, "replay --corpus proofs").0.unwrap_or("nothing".to_owned());
        let (found, log) = verdict(name, &search);
        let (stage, second) = found.as_ref().and(found_at(&log)).unwrap_or_default();
        (planted, caught) = (planted + 1, caught + u32::from(found.is_some()));
        let found = found.unwrap_or("**missed**".to_owned());
        println!("| `{name}` | {proven} | {found} | {stage} | {second} |");
    }
    println!("\nCaught: {caught} of {planted}.");
}
