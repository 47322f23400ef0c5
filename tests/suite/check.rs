//! What `stress check` decides, and what it exports. The problem is that of `packages.rs`.

use crate::packages::{RUN, icpc, results};
use crate::sandbox::*;

const LIMITED: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 0.1}";

#[test]
fn the_report_says_what_to_make_of_each_solution() {
    let sandbox = icpc(LIMITED);
    for (name, middle) in [
        ("accepted/b.c", "n += n == 2;"),
        ("brute_force/crash.c", "if (n > 800) abort();"),
        ("run_time_error/wrong.c", "n += n > 4;"),
        ("wrong_answer/missed.c", "n += n == 1;"),
        ("wrong_answer/right.c", ""),
    ] {
        sandbox.file(&format!("p/submissions/{name}"), c_echo(middle));
    }
    insta::assert_snapshot!(sandbox.run("check p --seed 1 --iters 100").exits(1).stdout);
}

#[test]
#[ignore = "it waits out many time limits"]
fn a_legacy_label_permits_more() {
    let sandbox = icpc("limits: {time_limit: 0.1}");
    let slow = c_echo("n += n == 3; while (n == 900) {}");
    sandbox.file("p/submissions/time_limit_exceeded/both.c", slow);
    sandbox.file("p/submissions/time_limit_exceeded/wrong.c", c_echo("n++;"));
    let standings =
        |report: serde_json::Value| [1, 2].map(|row| report["solutions"][row]["ok"] == true);
    assert_eq!(standings(sandbox.run("check p --iters 1 --json").exits(1).json()), [true, false]);
    sandbox.file("p/problem.yaml", LIMITED);
    assert_eq!(standings(sandbox.run("check p --iters 1 --json").exits(1).json()), [false, false]);
}

#[test]
#[ignore = "it waits out many time limits"]
fn the_reference_is_blamed_for_a_loop_like_any_other() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/submissions/accepted/a.c", c_echo("while (n == 1) {}"));
    sandbox.file("p/submissions/accepted/b.c", c_echo(""));
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(results(&report), ["a.c false accepted 1", "b.c true accepted -"]);
    assert_eq!(report["failures"][0]["verdict"], "time-limit");
}

#[test]
fn a_tied_vote_exports_no_answer() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n == 1;"));
    sandbox.file("p/submissions/accepted/b.c", c_echo(""));
    let report = sandbox.run(&format!("check p --export new {RUN}")).exits(1).json();
    assert_mentions(&report["solutions"][1]["remark"], "split 1 to 1");
    assert_eq!((kinds(&report), sandbox.cases("new").len()), (vec!["skipped"], 0));
}

#[test]
fn a_slow_solution_is_exported_an_input_at_the_limits_and_not_the_least_that_times_out() {
    let sandbox = Sandbox::new();
    let program =
        |middle: &str| c_echo(&format!("{middle} for (int x; scanf(\"%d\", &x) == 1;) {{}}"));
    sandbox.file("p/input.spec", "n\na[n]\nwhere 1 <= n <= 3000; 1 <= a <= 9");
    sandbox.file("p/correct.c", program("")).file("p/slow.c", program("while (n > 1) {}"));
    let run = "check p --seed 1 --iters 20 --time-limit 50ms --export new --json";
    assert_eq!(sandbox.run(run).failure("time-limit")["input"], "2\n1 1\n");
    assert!(sandbox.cases("new")[0].starts_with("3000\n"));
}

#[test]
fn a_test_that_the_validator_rejects_is_named() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/data/secret/0.in", "0\n").file("p/data/secret/0.ans", "0\n");
    sandbox.file("p/data/secret/crlf.in", "7\r\n").file("p/data/secret/crlf.ans", "7\n");
    sandbox.file("p/data/secret/small/10.in", "10\n").file("p/data/secret/small/10.ans", "10\n");
    sandbox.file("p/submissions/accepted/a.c", c_echo("if (n < 1) abort();"));
    let ran =
        sandbox.run("check p --iters 1").refuses("secret/0.in is not run, since the validator");
    ran.notes("crlf.in is not run")
        .notes("10.in is not run")
        .prints("1 of 1 solution ok, on 3 tests");
    sandbox.shell("rm -r p/data/s*; stress check p").refuses("nothing was compared");
}

#[test]
#[ignore = "it waits out many time limits"]
fn a_wrong_solution_helps_to_set_the_limit_of_2025() {
    let sandbox = icpc("problem_format_version: 2025-09\nlimits: {time_resolution: 0.01}");
    let slow = c_echo("while (n == 900 && clock() < CLOCKS_PER_SEC / 5) {} n += n == 900;");
    sandbox.file("p/submissions/wrong_answer/b.c", format!("#include <time.h>\n{slow}"));
    let report = sandbox.run("check p --iters 1 --json").exits(0).json();
    assert_eq!(results(&report)[1], "b.c true wrong-answer 900");
}

#[test]
fn guided_cases_catch_what_a_constant_hides() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/data/testdata.yaml", "input_validator_flags: max=1000000");
    sandbox.file("p/submissions/wrong_answer/b.c", c_echo("n += n == 738291;"));
    let report = sandbox.run("check p --seed 1 --iters 1000 --json").exits(1).json();
    assert_eq!(results(&report)[1], "b.c false accepted 738291");
}

#[test]
#[ignore = "a long search"]
fn a_validators_own_limits_are_reached_in_every_shape() {
    let sandbox = icpc(LIMITED);
    let read = "int a[2001]; for (int i = 0; i < n; i++) if (scanf(\"%d\", a + i) != 1) return 43;";
    let validator = format!(
        "if (n < 1 || n > 1999) return 43; {read} while (n--) if (a[n] < -99 || a[n] > 99) return 43; return 42;"
    );
    sandbox.shell("rm -r p/data").exits(0);
    sandbox.file("p/input_validators/v.c", c_echo(&validator));
    for (name, input) in [("1", "3\n5 1 5\n"), ("2", "4\n2 7 1 8\n")] {
        sandbox.file(&format!("p/data/sample/{name}.in"), input);
        sandbox.file(&format!("p/data/sample/{name}.ans"), &input[..1]);
    }
    sandbox
        .file("p/submissions/wrong_answer/least.c", c_echo(&format!("{read} n += a[0] == -99;")));
    sandbox.file("p/submissions/wrong_answer/longest.c", c_echo("n += n == 1999;"));
    let report = sandbox.run("check p --seed 1 --iters 300 --json").exits(1).json();
    assert_eq!(results(&report)[1], "least.c false accepted 1\n-99");
    assert_mentions(&report["solutions"][2]["failure"]["input"], "1999\n");
}

#[test]
fn a_wrong_first_solution_gives_no_answer_to_a_test_or_to_a_shrunk_input() {
    let sandbox = icpc(LIMITED);
    sandbox.shell("rm p/data/sample/1.ans").exits(0);
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n == 3;"));
    sandbox.file("p/submissions/accepted/b.c", c_echo("n += n == 1;"));
    sandbox.file("p/submissions/accepted/c.c", c_echo(""));
    sandbox.file("p/submissions/accepted/c2.c", c_echo(""));
    sandbox.file("p/submissions/wrong_answer/d.c", c_echo("n += n > 6;"));
    let report = sandbox.run("check p --seed 1 --iters 1 --json").exits(1).json();
    assert_eq!(
        results(&report)[..3],
        ["a.c false wrong-answer 3", "b.c false accepted 1", "c.c true accepted -"]
    );
    assert_eq!(results(&report)[4], "d.c true wrong-answer 7");
}

#[test]
fn an_answer_file_that_every_right_solution_misses_is_doubted() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/data/sample/1.ans", "4\n").file("p/submissions/accepted/b.c", c_echo(""));
    assert_eq!(kinds(&sandbox.run("check p --iters 1 --json").exits(1).json()), ["doubtful-test"]);
}

#[test]
fn a_brute_force_that_has_failed_as_it_may_still_checks_the_rest() {
    let sandbox = icpc(LIMITED);
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n == 1000;"));
    sandbox.file("p/submissions/brute_force/b.c", c_echo("if (n < 4) abort();"));
    let report = sandbox.run(&format!("check p {RUN}")).failure("wrong-answer");
    assert_eq!(report["input"], "1000\n");
}
