//! The built-in problems, their mistakes, and the naive solvers' independence.

use crate::sandbox::*;

fn cells(input: &serde_json::Value) -> u64 {
    input.as_str().unwrap().split_whitespace().take(2).map(|n| n.parse::<u64>().unwrap()).product()
}

#[test]
#[ignore = "a long search"]
fn a_run_agrees_on_each_problem_and_says_what_it_covered() {
    let ran = Sandbox::new().run("--problem bombs --seed 3").exits(0);
    let ran = ran.prints("10,000 cases").prints("naive (9,").prints("500×500");
    assert_eq!(ran.stderr, "", "no progress bar in a pipe");
    // .ci/run makes long runs of all three.
    for (alias, largest) in [("pirates", "700×700"), ("25189", "1000×1000")] {
        let ran =
            Sandbox::new().run(&format!("--problem {alias} --seed 3 --iters 2001 -v")).exits(0);
        ran.prints("1 max").prints(largest);
    }
}

/// The fewest cells on which each mistake shows, where that is small.
const MINIMA: [(&str, &str, u64); 25] = [
    ("vikings", "unreachable-sea-watched", 4),
    ("vikings", "dies-before-round-one", 6),
    ("vikings", "treasure-unchecked", 3),
    ("vikings", "tie-survives", 4),
    ("vikings", "missing-sweep", 3),
    ("vikings", "ray-stops-at-lit", 6),
    ("vikings", "sees-through-islands", 4),
    ("vikings", "ship-sails-over-islands", 5),
    ("frog", "shared-visited", 8),
    ("frog", "shared-lines", 2),
    ("frog", "n-for-m", 2),
    ("frog", "free-jump-first", 4),
    ("frog", "early-exit", 3),
    ("frog", "index-before-bounds", 2),
    ("frog", "no-backward-jumps", 4),
    ("frog", "already-home", 1),
    ("frog", "byte-lengths", 4),
    ("bombs", "unclamped-rim", 9),
    ("bombs", "corners-included", 6),
    ("bombs", "blasts-down-right", 12),
    ("bombs", "shared-visited", 10),
    ("bombs", "axes-only", 8),
    ("bombs", "own-cell-in-blast", 6),
    ("bombs", "walks-down-right", 10),
    ("bombs", "walks-diagonally", 4),
];

#[test]
#[ignore = "a long search"]
fn each_mistake_with_a_small_counterexample_is_caught_and_shrunk_to_it() {
    let sandbox = Sandbox::new();
    for (problem, mistake, fewest) in MINIMA {
        let search = format!("--problem {problem} --solver {mistake} --seed 0 --fresh --json");
        let failure = sandbox.run(&search).exits(1).json()["failures"][0].take();
        assert_eq!(cells(&failure["input"]), fewest, "{mistake}");
    }
}

#[test]
#[ignore = "a long search"]
fn a_failure_at_the_limits_is_shrunk_too() {
    let search = "--problem bombs --solver walks-down-right --size max --seed 0 --json";
    let failure = Sandbox::new().run(search).failure("wrong-answer");
    assert_eq!(failure["original_size"], "500×500");
    assert!(cells(&failure["input"]) <= 12);
}

#[test]
fn a_panic_is_a_runtime_error_and_not_noise() {
    let ran = Sandbox::new().run("--problem frog --solver index-before-bounds --seed 0 --json");
    assert_eq!(ran.stderr, "");
    assert_mentions(&ran.failure("runtime-error")["detail"], "panicked");
}

/// The tests on Windows hold it to the same list.
#[test]
fn a_seed_gives_the_listed_cases() {
    let sandbox = Sandbox::new();
    for line in include_str!("../windows/cases.txt").lines() {
        let (digest, command) = line.split_once(' ').unwrap();
        let case = sandbox.run(command).exits(0).stdout;
        assert!(
            hex::encode(<sha2::Sha256 as sha2::Digest>::digest(case)).starts_with(digest),
            "{command}"
        );
    }
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let sandbox = Sandbox::new();
    for subject in ["bombs --solver unclamped-rim", "vikings --solver ray-stops-at-lit"] {
        let run = |jobs| {
            sandbox.run(&format!("--problem {subject} --seed 5 --fresh --json --jobs {jobs}"))
        };
        assert_eq!(run(1).exits(1).stdout, run(3).stdout);
    }
}

#[test]
fn the_projects_corpus_passes_and_has_a_case_for_every_mistake() {
    let sandbox = Sandbox::new();

    // Confirming a failure on the one huge case takes seconds, so it is the last resort.
    sandbox
        .shell(&format!("cp -r '{PROJECT}/corpus' . && find corpus -size +99k -delete"))
        .exits(0);
    // .ci/run replays that one too.
    sandbox.run("replay").exits(0);
    let list = sandbox.run("list").exits(0).stdout;
    for section in list.split("\n\n") {
        let problem = section.split(' ').next().unwrap();
        let mistakes = section.split_once("mistakes:\n").unwrap().1.lines();
        let names: Vec<_> =
            mistakes.filter_map(|line| line.strip_prefix("    ")?.split(' ').next()).collect();
        assert!(names.len() >= 8);
        for name in names {
            let replay =
                format!("stress replay --problem {problem} --solver {name} --reference textbook");
            sandbox.shell(&format!("{replay} && {replay} --corpus '{PROJECT}/corpus'")).exits(1);
        }
    }
}

#[test]
fn each_naive_solver_compiles_on_its_own() {
    let (sandbox, files) = (Sandbox::new(), listing(format!("{PROJECT}/naive").as_ref()));
    assert_eq!(files.len(), 3);
    for file in files {
        let flags = ["--edition=2024", "--crate-type=lib", "--emit=metadata"];
        Ran::of(sandbox.command("rustc").args(flags).arg(file)).exits(0);
    }
}
