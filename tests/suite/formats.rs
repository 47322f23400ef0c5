//! What the ICPC format and Polygon say of a package's parts. Nothing is left out without being named.

use crate::packages::{icpc, results, validator};
use crate::sandbox::*;

const NEW: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";
const CHECK: &str = "check p --seed 1 --iters 30 --json";

fn warnings(report: &serde_json::Value) -> String {
    report["warnings"].to_string()
}

#[test]
fn constants_and_arguments_reach_the_programs_as_they_are_written() {
    let sandbox = icpc(&format!("{NEW}constants: {{most: 1000, off: {{value: 9, none: ''}}}}"));
    sandbox.shell("rm p/data/secret/small/testdata.yaml p/input_validators/v.c").exits(0);
    sandbox.file("p/data/testdata.yaml", "input_validator_args: [n, 1e5, {{most}}]");
    let run = "#!/bin/sh\nread n; read least <least.txt; [ \"$*\" = 'n 1e5 1000' ] && [ $n -ge $least ] && [ $n -le $3 ] && exit 42; exit 43";
    sandbox.file("p/input_validators/v/run", run).file("p/input_validators/v/least.txt", "2\n");
    sandbox.file("p/include/default/step.txt", "1");
    let step = "int step; if (fscanf(fopen(\"step.txt\", \"r\"), \"%d\", &step) == 1) n += step{{off.none}} * (n < 3);";
    sandbox.file("p/submissions/wrong_answer/b/main.c", c_echo(step));
    sandbox.file("p/submissions/wrong_answer/b/other.c", "int unused;");
    sandbox.file("p/submissions/wrong_answer/b/a_tool.py", "print(0)");
    let report = sandbox.run("check p --seed 1 --iters 150 --json").exits(1).json();
    assert_eq!(results(&report), ["a.c true accepted -", "b false accepted 2"]);
}

#[test]
fn answers_are_compared_as_they_are_stored() {
    let sandbox = icpc(&format!("{NEW}validator_flags: space_change_sensitive"));
    sandbox.shell("sed -i 's/^/−/' p/data/*/*.ans p/data/*/*/*.ans").exits(0);
    sandbox.file("p/submissions/accepted/a.c", c_echo("printf(\"−\");"));
    sandbox.file("p/submissions/wrong_answer/b.c", c_echo("printf(\"−%d \\n\", n); return 0;"));
    assert_eq!(results(&sandbox.run(CHECK).exits(0).json())[1], "b.c true wrong-answer 1");
}

#[test]
fn a_malformed_limit_is_refused() {
    icpc("limits: {time_limit: 2s}").run("check p").refuses("must be a positive number");
}

#[test]
fn every_solution_runs_or_is_named() {
    let sandbox = icpc(NEW);
    sandbox.file("p/brute.c", c_echo("")).file("p/submissions/accepted/b.ts", "console.log(0)");
    sandbox.file("p/submissions/accepted/c.py", "print raw_input()");
    sandbox.file("p/submissions/accepted/d.py3", "print(input())");
    sandbox.file("p/submissions/mixed/e.c", "").file("p/submissions/submissions.yaml", "");
    let report = sandbox.run(CHECK).exits(0).json();
    assert_eq!(
        results(&report),
        ["a.c", "d.py3", "brute.c"].map(|name| format!("{name} true accepted -"))
    );
    for name in ["b.ts", "Python 2", "mixed", "submissions.yaml"] {
        assert!(warnings(&report).contains(name), "{name}");
    }
    sandbox.file("p/input.spec", "n\nwhere 1 <= n <= 1000").file("p/wrong.pas", "");
    let of_folder = warnings(&sandbox.run(CHECK).exits(0).json());
    assert!(of_folder.contains("problem.yaml are left out") && of_folder.contains("wrong.pas"));
}

#[test]
fn a_backup_of_a_validator_is_named_and_stops_nothing() {
    let sandbox = icpc(NEW);
    sandbox.file("p/input_validators/v.c.old", "");
    sandbox.file("p/submissions/wrong_answer/b.c", c_echo("n += n == 1;"));
    let report = sandbox.run(CHECK).exits(1).json();
    assert_eq!(results(&report)[1], "b.c false accepted 1");
    assert!(warnings(&report).contains("v.c.old is left out"));
}

#[test]
fn an_interactor_that_reads_the_answer_file_gets_only_the_tests() {
    let sandbox = icpc(&format!("{NEW}type: interactive"));
    let run =
        "#!/bin/sh\ncat \"$1\"; read got; [ \"$got\" = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    sandbox.file("p/output_validator/run", run);
    sandbox.file("p/submissions/wrong_answer/b.c", c_echo("n += n > 4;"));
    let report = sandbox.run(CHECK).exits(0).json();
    assert_eq!(results(&report), ["a.c true accepted -", "b.c true wrong-answer 5"]);
    assert!(warnings(&report).contains("reads each test's answer file"));
}

/// `files` and `assets` go into those elements. Each of the testsets has one test: 4, and then 700.
fn polygon(files: &str, assets: &str, solutions: &[(&str, &str, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let testset = |(name, test): (&str, &str)| {
        sandbox.file(&format!("p/{name}/1"), test).file(&format!("p/{name}/1.a"), test);
        format!(
            "<testset name='{name}'><time-limit>1000</time-limit><input-path-pattern>{name}/%d</input-path-pattern>\
             <answer-path-pattern>{name}/%d.a</answer-path-pattern><tests><test cmd='make 1' group='1000'/></tests></testset>"
        )
    };
    let solution = |(tag, name, text): &(&str, &str, String)| {
        sandbox.file(&format!("p/{name}"), text);
        let kind = if name.ends_with(".py") { "python.pypy3" } else { "c.gcc" };
        format!("<solution tag='{tag}'><source path='{name}' type='{kind}'/></solution>")
    };
    let testsets = [("tests", "4\n"), ("extra", "700\n")].map(testset).concat();
    let solutions: String = solutions.iter().map(solution).collect();
    sandbox.file("p/v.c", validator(0)).file("p/problem.xml", format!(
        "<problem><judging>{testsets}</judging><files>{files}</files><assets>{assets}<solutions>{solutions}</solutions></assets></problem>"
    ));
    sandbox
}

const VALIDATOR: &str = "<validators><validator><source path='v.c'/></validator></validators>";

#[test]
fn a_checker_failure_ends_no_other_solution_and_every_testset_runs() {
    let solutions = [
        ("main", "a.c", c_echo("")),
        ("failed", "better.c", c_echo("n++;")),
        ("wrong-answer", "late.c", c_echo("n -= n == 700;")),
        ("wrong-answer", "odd.c", c_echo("n += 2;")),
    ];
    let sandbox =
        polygon("", &format!("{VALIDATOR}<checker><source path='check'/></checker>"), &solutions);
    let check =
        "#!/bin/sh\nread got <$2; read best <$3; [ $got -gt $best ] && exit 3; [ $got = $best ]";
    let ran = sandbox.file("p/check/run", check).run(CHECK).refuses("odd.c could not be judged");
    let expected = [
        "better.c true checker-failure 1",
        "late.c true wrong-answer 700",
        "odd.c false checker-failure -",
    ];
    assert_eq!(results(&ran.json())[1..], expected);
}

#[test]
fn a_grader_is_built_with_each_solution() {
    let grader = "<resources><file path='grader.c'><assets><asset name='solution'/></assets></file></resources>";
    let sandbox =
        polygon(grader, VALIDATOR, &[("main", "a.c", "int same(int n) { return n; }".into())]);
    sandbox.file("p/grader.c", c_echo("int same(int); n = same(n);"));
    assert_eq!(results(&sandbox.run(CHECK).exits(0).json()), ["a.c true accepted -"]);
}

#[test]
fn what_polygon_has_for_another_system_is_named_and_the_rest_runs() {
    let generator = "<executables><executable><source path='make.pas'/></executable></executables>";
    let solutions = [
        ("main", "a.py", "print(input())".to_owned()),
        ("accepted", "b.c", c_echo("if (n < 0) printf(\"%I64d\", n);")),
    ];
    let sandbox = polygon(generator, &VALIDATOR.replace("v.c", "v.pas"), &solutions);
    let report = sandbox.file("p/v.pas", "").file("p/make.pas", "").run(CHECK).exits(0).json();
    assert_eq!(results(&report), ["a.py true accepted -", "b.c true accepted -"]);
    for words in ["v.pas cannot be run", "make.pas makes no", "write %lld"] {
        assert!(warnings(&report).contains(words), "{words}");
    }
}

#[test]
fn a_wrong_solution_that_is_hunted_alone_is_not_blamed_for_the_references_fault() {
    let sandbox = icpc(NEW);
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n == 1;"));
    sandbox
        .file("p/submissions/accepted/b.c", c_echo(""))
        .file("p/submissions/accepted/c.c", c_echo(""));
    sandbox.file("p/submissions/wrong_answer/d.c", c_echo("n += n == 2;"));
    let report = sandbox.run("check p --seed 1 --iters 90 --time 9m --json").exits(1).json();
    assert_eq!(
        results(&report),
        [
            "a.c false accepted 1",
            "b.c true accepted -",
            "c.c true accepted -",
            "d.c false accepted 2"
        ]
    );
}
