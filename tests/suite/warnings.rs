//! A pass says how little it tested, and a sound run says nothing.

use serde_json::Value;

use crate::sandbox::*;

const ARRAY: &str = "n\na[n]\nwhere 1 <= n <= 1000; 1 <= a <= 100";

#[test]
fn repeated_inputs_are_counted_and_a_generator_that_reads_the_clock_is_named() {
    let sandbox = Sandbox::with_echo_problem();
    let generator = |seed: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
                 int main(int c, char **v) {{ srand({seed}); printf(\"%d\\n\", rand()); }}"
        )
    };
    let search = "--generator gen.c --name p --reference same.c --command cat --iters 90 --json --no-self-check";
    let report = sandbox.file("gen.c", generator("time(0)")).run(search).exits(2).json();
    assert_eq!(kinds(&report)[0], "unrepeatable-generator");
    assert_eq!(report["doubts"][0]["kind"], "repeated-inputs");
    assert!(report["distinct"].as_u64() < Some(10));
    let report = sandbox.file("gen.c", generator("atoi(v[1])")).run(search).exits(0).json();
    assert_eq!((kinds(&report), &report["distinct"]), (vec![], &90.into()));

    let search = search.replace("cat", "'echo 0'");
    let failure = sandbox.file("gen.c", generator("time(0)")).run(&search).failure("wrong-answer");
    assert_mentions(&failure["again"], "stress replay");
}

#[test]
fn a_warning_is_in_the_headline_json_and_junit_and_strict_makes_it_undecided() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("same.c", c_echo("n = n == 777;")).file("a.c", sandbox.read("same.c"));
    let search = "--problem p.spec --reference same.c a.c --seed 1 --iters 300 --junit r.xml --no-self-check";
    sandbox.run(search).exits(0).prints("of seed 1, with 1 warning:").prints("[one-answer]");
    assert!(sandbox.read("r.xml").contains("<property name=\"warning.one-answer\""));
    let report = sandbox.run(&format!("{search} --strict --json")).exits(2).json();
    assert_eq!((kinds(&report), &report["status"]), (vec!["one-answer"], &"undecided".into()));
    sandbox.run(&format!("{search} --strict")).exits(2).prints("UNDECIDED after 300 cases");
    assert!(sandbox.read("r.xml").contains("<error"));
}

#[test]
fn the_junit_root_has_only_what_jenkinss_schema_allows() {
    let sandbox = Sandbox::new();
    sandbox.run("--problem frog --iters 9 --junit r.xml").exits(0);
    let xml = sandbox.read("r.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    for attribute in report.root_element().attributes() {
        assert!(["name", "time", "tests", "failures", "errors"].contains(&attribute.name()));
    }
}

#[test]
fn sizes_are_counted_as_reached_and_refusals_are_shown() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("p.spec", ARRAY).file("short.c", c_echo("if (n > 8) return 1;"));
    let search = "--problem p.spec --reference same.c --validator short.c --size max --iters 5";
    let ran =
        sandbox.file("a.c", c_echo("")).run(&format!("{search} a.c --no-self-check -v")).exits(0);
    ran.prints("5 small").prints("by the validator").prints(" of 1,000; larger ones were refused");
    sandbox
        .run("gen --problem p.spec --validator short.c --size max --strict")
        .refuses("[small-inputs]");
}

#[test]
fn integers_that_differ_within_the_tolerance_are_pointed_out() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("same.c", c_echo("n += 100000000;")).file("a.c", c_echo("n += 100000001;"));
    assert_eq!(kinds(&sandbox.echo("a.c --eps 1e-6").exits(0).json()), ["integers-within-eps"]);
    sandbox.file("a.c", c_echo("printf(\"%.1f\", n + 100000000.5); return 0;"));
    assert_eq!(sandbox.echo("a.c --eps 1e-6").exits(0).json()["warnings"], Value::Array(vec![]));
}

#[test]
fn blank_answers_prove_nothing_in_any_command() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox
        .file("a.c", c_echo(""))
        .file("same.c", c_echo("return 0;"))
        .file("corpus/p/1.in", "1\n");
    for command in ["replay", "shrink --input corpus/p/1.in"] {
        let flags = "--problem p.spec --reference same.c --command true";
        sandbox.run(&format!("{command} {flags}")).doubts("printed nothing");
    }
    sandbox.echo("a.c").suspect("blank-answer");
}

#[test]
fn a_cap_that_cannot_apply_is_refused_wherever_it_is_written() {
    let sandbox = Sandbox::new();
    sandbox.file("p/a.spec", ARRAY).file("p/gen.c", "").file("p/problem.toml", "max = {n = 3}");
    sandbox.run("gen --problem p").refuses("a generator makes the cases");
}

#[test]
#[ignore = "a long search"]
fn right_programs_on_varied_specs_are_sound() {
    let specs = [
        "n\nwhere 1 <= n <= 45",
        "a b\nwhere -1e18 <= a, b <= 1e18",
        "t\nt cases: l r\nwhere 1 <= t <= 1e4; 1 <= l <= r <= 1e18",
        "n k\na[n]\nwhere 1 <= k <= n <= 2e4; 1 <= a <= 1e9",
        "n\np[n]\nwhere 1 <= n <= 2e4; permutation p",
        "n\na[n]\nwhere 1 <= n <= 2e4; 0 <= a <= 1e9; distinct a; sorted a",
        "s[1..1e5]\nwhere s in [a-z]",
        "n\nn lines: s[1..20]\nwhere 1 <= n <= 1000; s in [A-Za-z0-9]",
        "h w\nh lines: g[w]\nwhere 2 <= h, w <= 200; g in [.#] once [SG]",
        "h w\nh lines: a[w]\nwhere 1 <= h, w <= 1e4; h * w <= 1e4; 0 <= a <= 1e9",
        "n\nn-1 lines: u v\nwhere 2 <= n <= 2e4; tree (u,v) on 1..n",
        "n\np[n-1]\nwhere 2 <= n <= 2e4; 1 <= p[i] <= i",
        "n m\nm lines: u v w\nwhere 2 <= n <= 1e4; n-1 <= m <= 2e4; 1 <= w <= 1e9; simple connected graph (u,v) on 1..n",
        "n m\nm lines: u v\nwhere 1 <= n <= 1e4; 0 <= m <= 1e4; dag (u,v) on 1..n",
        "t\nt cases:\n n\n a[n]\nwhere 1 <= t <= 1e4; 1 <= n <= 2e4; total(n) <= 2e4; 1 <= a <= n",
        "n q\nq lines: one of\n \"1\" k x\n \"2\" l r\nwhere 1 <= n, q <= 1e4; 1 <= k <= n; 0 <= x <= 99; 1 <= l <= r <= n",
        "lines until \"0 0\": a b\nwhere 1 <= a, b <= 1000",
        "n\nn lines: x y\nwhere 1 <= n <= 1e4; -1e4 <= x, y <= 1e4; distinct (x,y)",
        "n s\na[n]\nwhere 1 <= n <= 1000; 1 <= a <= 1000; 1 <= s <= 1e6; sum(a) = s",
        "n\nn lines: k a[k]\nwhere 1 <= n <= 1000; 1 <= k <= 1000; sum(k) <= 1e4; 1 <= a <= 9",
    ];
    let corpus = tempfile::tempdir().unwrap();
    for spec in specs {
        let test = gridstress::Test::new("sound", spec).corpus(corpus.path()).seed(1).strict();
        let sum = |input: &str| input.bytes().map(u64::from).sum::<u64>();
        let cases = test.iters(2_000).run(sum, sum);
        assert_eq!(cases.unwrap_or_else(|error| panic!("{spec}\n{error}")), 2_000);
    }
}

#[test]
fn a_doubtful_spec_is_pointed_out_once() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("p.spec", "n\na[1..n]\nwhere 1 <= n, a <= 9").file("a.c", c_echo("n += n > 3;"));
    let ran = sandbox.run("--problem p.spec --reference same.c a.c").exits(1);
    assert!(!ran.stderr.contains("a[n]"), "{}", ran.stderr);
    ran.prints(", with 1 warning\n").prints("write `a[n]` [ambiguous-spec]");
}

#[test]
fn one_answer_to_every_test_case_is_doubted_however_many_an_input_has() {
    let sandbox = Sandbox::new();
    let says_no = c_echo("while (n--) puts(\"NO\"); return 0;");
    sandbox.file("p.spec", "t\nt cases:\n  n\nwhere 1 <= t, n <= 100").file("same.c", &says_no);
    assert_eq!(kinds(&sandbox.file("a.c", says_no).echo("a.c").exits(0).json()), ["one-answer"]);
}
