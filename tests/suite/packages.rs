//! Setters' packages, as problems and under `stress check`. The problem is always to print n, from 1 to 1,000.

use serde_json::Value;

use crate::sandbox::*;

pub const RUN: &str = "--seed 1 --iters 150 --json";

/// It takes its upper limit as `max=N`, or as Polygon's group.
pub fn validator(accepts: u8) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint main(int c, char **v) {{ long n; char e; const char *w = v[c - 1];\n\
         return scanf(\"%ld%c\", &n, &e) == 2 && e == '\\n' && getchar() < 0 && n >= 1 && n <= atol(w + strcspn(w, \"0123456789\")) ? {accepts} : 43; }}"
    )
}

pub fn icpc(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("p/problem.yaml", yaml).file("p/input_validators/v.c", validator(42));
    sandbox
        .file("p/data/testdata.yaml", "input_validator_flags: max=1000")
        .file("p/data/secret/small/testdata.yaml", "input_validator_flags: max=9");
    for (name, n) in [("sample/1", 3), ("secret/small/1", 5), ("secret/big", 900)] {
        sandbox
            .file(&format!("p/data/{name}.in"), format!("{n}\n"))
            .file(&format!("p/data/{name}.ans"), format!("{n}\n"));
    }
    sandbox.file("p/submissions/accepted/a.c", c_echo(""));
    sandbox
}

/// Each solution as "name ok tests input".
pub fn results(report: &Value) -> Vec<String> {
    let row = |row: &Value| {
        let name = row["name"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        format!(
            "{name} {} {} {}",
            row["ok"],
            row["tests"].as_str().unwrap(),
            row["failure"]["input"].as_str().unwrap_or("-").trim()
        )
    };
    report["solutions"].as_array().unwrap().iter().map(row).collect()
}

#[test]
#[ignore = "a long search"]
fn check_shrinks_what_the_tests_catch_and_exports_what_they_miss() {
    let sandbox = icpc("");
    sandbox
        .file("p/submissions/accepted/b/main.c", c_echo("int same(int); n = same(n);"))
        .file("p/submissions/accepted/b/other.c", "int same(int n) { return n; }");
    sandbox
        .file("p/submissions/accepted/c.cs", "class A {}")
        .file("p/submissions/run_time_error/crash.c", c_echo("if (n > 99) abort();"));
    sandbox.file("p/submissions/wrong_answer/even.c", c_echo("n += n % 2 == 0 && n < 900;"));
    sandbox.file("p/submissions/wrong_answer/low.c", c_echo("n += n < 3;"));
    let files = || sandbox.shell("find p -type f").stdout.lines().count();
    let before = files();
    let report = sandbox.run(&format!("check p --export new --junit j.xml {RUN}")).exits(1).json();
    assert_eq!(
        results(&report),
        [
            "a.c true accepted -",
            "b true accepted -",
            "even.c false accepted 2",
            "low.c false accepted 1",
            "crash.c true runtime-error 100"
        ]
    );
    assert_eq!((kinds(&report), sandbox.cases("new")), (vec!["skipped"], vec!["2\n".to_owned()]));
    assert_eq!(sandbox.shell("cat new/*.ans").stdout, "2\n");
    assert_eq!(sandbox.read("j.xml").matches("<failure").count(), 2);
    sandbox
        .shell("cp new/* p/data/secret && cd p && stress check . --iters 20")
        .exits(0)
        .prints("5 of 5 solutions ok");
    assert_eq!(files(), before + 2);
}

#[test]
fn the_majority_says_which_right_solution_is_wrong() {
    let sandbox = icpc("limits: {time_limit: 1}");
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n < 3;"));
    sandbox
        .file("p/submissions/accepted/b.c", c_echo(""))
        .file("p/submissions/accepted/c.c", c_echo(";"));
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(
        results(&report),
        ["a.c false accepted 1", "b.c true accepted -", "c.c true accepted -"]
    );
    assert_mentions(&report["solutions"][0]["remark"], "outvoted 2 to 1");
    sandbox.file("p/submissions/accepted/a.c", c_echo("if (n < 3) abort();"));
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(
        results(&report),
        ["a.c false accepted 1", "b.c true accepted -", "c.c true accepted -"]
    );
}

#[test]
fn a_reference_whose_answer_the_checker_rejects_is_blamed_if_anothers_is_taken() {
    let sandbox = icpc("limits: {time_limit: 1}\nvalidation: custom");
    sandbox.file("p/submissions/accepted/a.c", c_echo("n += n < 3;")).file(
        "p/output_validators/check/run",
        "#!/bin/sh\nread got; read n <\"$1\"; [ $got = $n ] && exit 42; exit 43",
    );
    let alone = sandbox.run(&format!("check p {RUN}")).exits(2).json();
    assert_mentions(&alone["message"], "rejects the reference's own answer (exit code 43)");

    sandbox.file("p/submissions/accepted/b.c", c_echo(""));
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(results(&report), ["a.c false accepted 1", "b.c true accepted -"]);
}

#[test]
#[ignore = "a long search"]
fn a_case_that_fails_every_right_solution_is_doubted_in_their_place() {
    let sandbox = icpc("limits: {time_limit: 1}");
    for name in ["a", "b"] {
        sandbox.file(&format!("p/submissions/accepted/{name}.c"), c_echo("if (n == 1) abort();"));
    }
    sandbox.file("p/submissions/wrong_answer/c.c", c_echo("n += n < 3;"));
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(
        results(&report),
        ["a.c true accepted -", "b.c true accepted -", "c.c false accepted 2"]
    );
    assert_mentions(&report["warnings"][0]["message"], "all 2 right solutions fail");

    // The same where it is the checker that takes none of their answers.
    sandbox.shell("sed -i s/abort/rand/ p/submissions/accepted/*").exits(0);
    sandbox.file("p/problem.yaml", "limits: {time_limit: 1}\nvalidation: custom").file(
        "p/output_validators/check/run",
        "#!/bin/sh\nread got; read n <\"$1\"; [ $got = $n ] && [ $n != 1 ] && exit 42; exit 43",
    );
    let again = sandbox.run(&format!("check p --fresh {RUN}")).exits(1).json();
    assert_eq!((results(&again), kinds(&again)), (results(&report), vec!["skipped"]));
}

#[test]
fn tests_that_cannot_be_varied_are_not_counted_again_as_new_cases() {
    let sandbox = icpc("limits: {time_limit: 1}");
    sandbox.shell("cd p && rm -r data/secret data/testdata.yaml input_validators/*").exits(0);
    // Blank lines that follow no pattern leave no layout to infer.
    let test: String = (1..6).map(|run| "\n".repeat(run) + &"x\n".repeat(run)).collect();
    sandbox
        .file("p/data/sample/1.in", test)
        .file("p/input_validators/v.py", "raise SystemExit(42)")
        .file("p/submissions/accepted/a.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }");
    sandbox.run("check p").exits(0).prints("only the tests were run");
}

#[test]
fn a_reference_that_is_only_slow_still_gives_the_answers() {
    let sandbox = icpc("limits: {time_limit: 0.1}");
    sandbox.file("p/submissions/accepted/a.c", c_echo("while (n == 900) {}"));
    sandbox.file("p/submissions/wrong_answer/b.c", c_echo("n += n > 1;"));
    let report = sandbox.run("check p --seed 1 --iters 1 --json").exits(1).json();
    assert_eq!(results(&report), ["a.c false time-limit 900", "b.c true wrong-answer 2"]);
}

#[test]
fn a_package_of_2025_has_constants_includes_and_scripts() {
    let sandbox = icpc("problem_format_version: 2025-09\nconstants: {most: 1000, off: 0}");
    sandbox.file(
        "p/data/secret/test_group.yaml",
        "input_validator_args: {v: ['max={{most}}']}\noutput_validator_args: [strict]",
    );
    sandbox.file("p/data/secret/small/testdata.yaml", "");
    sandbox.file("p/output_validator/build", "#!/bin/sh\nmv later run").file(
        "p/output_validator/later",
        "#!/bin/sh\n[ \"$4\" = strict ] && read got && [ \"$got\" = \"$(cat \"$2\")\" ] && exit 42\necho differs >\"$3judgemessage.txt\"; exit 43",
    );
    sandbox.file("p/include/c/given.h", "#define OFF {{off}}\n");
    sandbox.file("wrong.c", format!("#include \"given.h\"\n{}", c_echo("n += OFF + (n > 40);")));
    let failure = sandbox.run(&format!("--problem p wrong.c {RUN}")).failure("wrong-answer");
    assert_eq!([&failure["input"], &failure["detail"]], ["41\n", "differs"]);
    assert!(!sandbox.path("p/output_validator/run").exists());
}

#[test]
fn the_default_checker_takes_its_arguments() {
    let run = |flags: &str, printed: &str| {
        let sandbox = icpc(&format!("validator_flags: {flags}"));
        sandbox.shell("sed -i 's/$/ Yes/' p/data/*/*.ans p/data/*/*/*.ans && rm -r p/submissions p/input_validators").exits(0);
        sandbox.file("p/submissions/accepted/a.py", format!("print(input() + {printed:?})"));
        sandbox.run("check p").code
    };
    let codes = [
        ("''", " yes"),
        ("case_sensitive", " yes"),
        ("float_tolerance 1e-3", ".0001 Yes"),
        ("space_change_sensitive", "  Yes"),
    ];
    assert_eq!(codes.map(|(flags, printed)| run(flags, printed).unwrap()), [0, 1, 0, 1]);
}

#[test]
fn what_cannot_be_run_is_named() {
    for (yaml, name) in [
        ("type: scoring", "scoring"),
        ("type: [interactive, multi-pass]", "multi-pass"),
        ("limits: [", "problem.yaml"),
    ] {
        icpc(yaml).run("check p").refuses(name);
    }
    let sandbox = icpc("");
    sandbox.file("p/input_validators/v.viva", "<n>;");
    sandbox.run("check p").exits(0).prints("VIVA").prints("only the tests");
}

#[test]
fn a_checktestdata_validator_runs_or_says_how_to_install_it() {
    let sandbox = icpc("").with_own_cache();
    sandbox
        .file("p/input_validators/v.ctd", "INT(2, 1000) NEWLINE\nEOF\n")
        .file("wrong.c", c_echo("n++;"));
    sandbox
        .file("bare", "#!/bin/sh\nexec python3 -S \"$@\"")
        .shell("chmod +x bare; PYTHON=./bare PYTHONPATH= stress --problem p wrong.c")
        .refuses("pip install checktestdata");
    if std::env::var_os("CI").is_some()
        || sandbox.shell("python3 -c 'import checktestdata'").code == Some(0)
    {
        assert_eq!(
            sandbox.run(&format!("--problem p wrong.c {RUN}")).failure("wrong-answer")["input"],
            "2\n"
        );
    }
}

#[test]
fn a_polygon_package_makes_its_tests_from_generator_lines() {
    let sandbox = Sandbox::new();
    let source = |path: &str| format!("<source path=\"{path}\" type=\"c.gcc\"/>");
    let solutions =
        [("wrong-answer", "wa"), ("main", "main"), ("rejected", "missed")].map(|(tag, name)| {
            format!("<solution tag=\"{tag}\">{}</solution>", source(&format!("solutions/{name}.c")))
        });
    sandbox.file("p/problem.xml", format!(
        "<?xml version=\"1.0\"?><problem><judging input-file=\"\" output-file=\"\"><testset name=\"tests\"><time-limit>1000</time-limit>\
         <memory-limit>268435456</memory-limit><input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>\
         <tests><test method=\"manual\" group=\"1000\"/><test method=\"generated\" cmd=\"make 700\" group=\"1000\"/></tests></testset></judging>\
         <files><executables><executable>{}</executable></executables></files><assets><validators><validator>{}</validator></validators>\
         <solutions>{}</solutions></assets></problem>",
        source("files/make.c"), source("files/v.c"), solutions.concat()
    ));
    sandbox.file("p/tests/01", "4\r\n").file("p/files/v.c", validator(0));
    sandbox.file("p/files/make.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { printf(\"%d\\n\", c > 2 ? 1 + atoi(v[2]) % 1000 : atoi(v[1])); }");
    for (name, middle) in [("main", ""), ("wa", "n += n > 500;"), ("missed", "n += n > 700;")] {
        sandbox.file(&format!("p/solutions/{name}.c"), c_echo(middle));
    }
    let report = sandbox.run(&format!("check p {RUN}")).exits(1).json();
    assert_eq!(
        results(&report),
        ["main.c true accepted -", "wa.c true wrong-answer 501", "missed.c false accepted 701"]
    );
}

#[test]
fn our_own_folder_is_checked_by_its_names_and_the_reference_runs_once_a_case() {
    let sandbox = Sandbox::new();
    let counted =
        format!("FILE *f = fopen({:?}, \"a\"); fputc('x', f); fclose(f);", sandbox.path("runs"));
    sandbox.file("p/input.spec", "n\nwhere 1 <= n <= 1000").file("p/brute.c", c_echo(&counted));
    for name in ["a", "b", "c"] {
        sandbox.file(&format!("p/correct_{name}.c"), c_echo(""));
    }
    sandbox
        .run("check p --iters 50 --cold")
        .exits(0)
        .prints("4 of 4 solutions ok, on 0 tests and 50 new cases");
    assert_eq!(sandbox.read("runs").len(), 50);
    sandbox.file("p/1.in", "5\n").file("p/slow.c", c_echo("while (n == 5) {}"));
    let report = sandbox.run("check p --iters 5 --time-limit 100ms --json").exits(0).json();
    assert_eq!(results(&report)[4], "slow.c true time-limit 5");
}
