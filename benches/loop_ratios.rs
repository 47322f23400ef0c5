//! Cases a second on frog, against the shell loop that people write by hand.

use crate::median;
use crate::shell::{self, ONE_CORE, ROUNDS};

const BUILD: &str = r#"cp "$PROJECT"/examples/frog/[rR]ight.* "$PROJECT"/benches/frog_generator.c . &&
    cc -O2 -o generator frog_generator.c && g++ -O2 -static -o right right.cpp && javac Right.java &&
    ln -s "$(${PYTHON:-python3} -c 'import sys; print(sys.executable)')" python"#;

fn seconds(script: &str) -> f64 {
    shell::run(script).seconds
}

/// A command, and how many cases it runs.
type Run = (String, u32);

fn shell_loop(candidate: &str, cases: u32) -> Run {
    let case = format!(
        "./generator $i > in; ./right < in > expected; {candidate} < in > got; cmp expected got"
    );
    (format!("{ONE_CORE} bash -ec 'for i in $(seq {cases}); do {case}; done'"), cases)
}

fn search(cores: &str, flags: &str, cases: u32) -> Run {
    (
        format!(
            "{cores} \"$STRESS\" --problem frog --seed 1 --iters {cases} --no-self-check {flags}"
        ),
        cases,
    )
}

pub fn run() {
    seconds(BUILD);
    let small =
        |subject: &str, cases| search(ONE_CORE, &format!("--size small --jobs 1 {subject}"), cases);
    let compiled_loop = || shell_loop("./right", 600);
    let built_in = |jobs: u8| search("", &format!("--size small --jobs {jobs}"), 3_000_000);
    let comparisons = [
        ("a C++ candidate", compiled_loop(), small("right.cpp", 20_000)),
        ("a Python candidate", shell_loop("./python right.py", 150), small("right.py", 10_000)),
        ("a Java candidate", shell_loop("java Right", 60), small("Right.java", 10_000)),
        ("built-in `fast` against `naive`", compiled_loop(), small("", 3_000_000)),
        (
            "built in, mixed sizes, 100,000 cases",
            compiled_loop(),
            search(ONE_CORE, "--jobs 1", 100_000),
        ),
        ("built in, `--jobs 2` against `--jobs 1`", built_in(1), built_in(2)),
    ];
    for source in ["right.cpp", "right.py", "Right.java"] {
        // Builds are left out on both sides.
        seconds(&small(source, 1).0);
    }
    println!("| what | baseline, cases a second | stress | ratio |\n|---|--:|--:|--:|");
    for (what, baseline, ours) in comparisons {
        let rate = |(script, cases): &Run| f64::from(*cases) / seconds(script);
        let (baselines, rates) = (0..ROUNDS).map(|_| (rate(&baseline), rate(&ours))).unzip();
        let (baseline, rate) = (median(baselines), median(rates));
        println!("| {what} | {baseline:.0} | {rate:.0} | {:.1} |", rate / baseline);
    }
}
