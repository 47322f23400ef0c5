//! Comparisons a second with a Python brute force, against the shell loop that people write by hand.

use serde_json::Value;

use crate::median;
use crate::shell::{ONE_CORE, ROUNDS, run as shell};

const LOOP_CASES: u32 = 100;
const BUILD: &str = r#"mkdir brute && cd brute && cp "$PROJECT"/benches/odd-run/* . &&
    cc -O2 -o small_case small_case.c && cc -O2 -static -o solution solution.c &&
    ln -s "$(${PYTHON:-python3} -c 'import sys; print(sys.executable)')" python"#;
const SEARCH: &str = r#""$STRESS" --problem d.spec --reference d_brute.py --seed 1 --fresh"#;
const SMALL: &str = "--size small --jobs 1 --no-self-check";

fn loop_rate(solution: &str) -> f64 {
    let case = format!(
        "./small_case $i > in; ./python d_brute.py < in > expected; {solution} < in > got; cmp expected got"
    );
    let script =
        format!("cd brute; {ONE_CORE} bash -ec 'for i in $(seq {LOOP_CASES}); do {case}; done'");
    f64::from(LOOP_CASES) / shell(&script).seconds
}

/// A count from the report, divided by the time of the whole command.
fn search_rate(cores: &str, flags: &str, field: &str) -> f64 {
    let ran = shell(&format!("cd brute; {cores} {SEARCH} {flags} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).expect("one JSON object");
    report[field].as_f64().expect("a count") / ran.seconds
}

/// Of `stress`, or of its largest child.
fn peak_kilobytes(source: &str, cases: u32) -> f64 {
    let script = format!(
        "cd brute; /usr/bin/time -f %M {SEARCH} {source} {SMALL} --iters {cases} 2>&1 >/dev/null"
    );
    shell(&script).stdout.lines().last().and_then(|peak| peak.parse().ok()).expect("a size")
}

/// The line of a default run's report that says how large its largest inputs were.
fn largest_inputs(source: &str) -> String {
    let report = shell(&format!("cd brute; {SEARCH} {source}")).stdout;
    report.lines().find(|line| line.starts_with("only run")).unwrap_or("").to_owned()
}

pub fn run() {
    shell(BUILD);
    println!("| what | baseline | stress | ratio |\n|---|--:|--:|--:|");
    let mut largest = Vec::new();
    for (language, source, command) in
        [("C", "solution.c", "./solution"), ("Python", "solution.py", "./python solution.py")]
    {
        // This run also makes the builds, which are left out on both sides.
        largest.push(format!("{language}: {}", largest_inputs(source)));
        let round = |_| {
            let small = search_rate(ONE_CORE, &format!("{source} {SMALL} --time 5s"), "cases");
            [loop_rate(command), small, search_rate("", source, "distinct")]
        };
        let rounds = Vec::from_iter((0..ROUNDS).map(round));
        let [baseline, small, default] =
            [0, 1, 2].map(|at| median(rounds.iter().map(|round| round[at]).collect()));
        let (few, many) = (peak_kilobytes(source, 5_000), peak_kilobytes(source, 50_000));
        for (what, baseline, ours) in [
            ("small cases a second, on one core", baseline, small),
            ("distinct inputs a second, in a default run", baseline, default),
            ("peak kilobytes, for 50,000 cases against 5,000", few, many),
        ] {
            println!(
                "| a {language} solution: {what} | {baseline:.0} | {ours:.0} | {:.1} |",
                ours / baseline
            );
        }
    }
    println!("\n{}", largest.join("\n"));
}
