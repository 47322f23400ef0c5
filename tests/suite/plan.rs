//! The plan of a timed search, its builds and its report.

use crate::sandbox::*;

/// Reads `t` numbers, does `middle` to each `n`, and prints it.
pub fn c_cases(before: &str, middle: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{before}\nint main(void) {{ int t, n; scanf(\"%d\", &t);\n\
         for (int at = 1; at <= t; at++) {{ scanf(\"%d\", &n);\n{middle}\nprintf(\"%d\\n\", n); }} }}\n"
    )
}

pub const CASES: &str = "t\nt cases:\n  n\nwhere 1 <= t <= 1000; 1 <= n <= 1000000";

#[test]
fn a_few_inputs_are_tried_once_each_and_the_pass_says_so() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 40").file("d.toml", "time-limit = '1s'");
    sandbox
        .file("d.c", c_echo(""))
        .file("d_brute.c", c_echo(""))
        .file("d_1.in", "7\n")
        .file("d_1.ans", "7\n");
    let report = sandbox.run("d --seed 1 --time 10m").exits(0).stdout;
    let (before, after) = report.split_once("slowest").unwrap();
    assert!(after.ends_with("of the judge's 1s\n"), "{after}");
    insta::assert_snapshot!(before);
    let failure = sandbox
        .file("d.c", c_echo("n += n == 23;"))
        .run("d --time 10m --json")
        .failure("wrong-answer");
    assert_eq!(
        sandbox.shell(failure["again"].as_str().unwrap()).exits(1).stdout.lines().nth(2),
        Some("23")
    );
}

#[test]
fn test_cases_are_packed_by_the_hundred_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", CASES).file("d_brute.c", c_cases("", ""));
    sandbox.file("d.c", c_cases("", "n += t == 256 && at == t;"));
    let report = sandbox.run("d --seed 1 --time 20s --no-self-check --json").exits(1).json();
    assert!(report["failures"][0]["index"].is_null(), "{report}");
    assert!(report["test_cases"].as_u64() > report["cases"].as_u64());
    let redo = report["failures"][0]["again"].as_str().unwrap();
    assert!(redo.contains("--case packed:"), "{redo}");
    let again = sandbox.shell(&format!("{redo} --time 1ms --json")).failure("wrong-answer");
    assert_eq!(again["input"], report["failures"][0]["input"]);
}

#[test]
fn a_lone_number_climbs_through_every_value_before_the_reference_gets_a_large_one() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1e9").file("d.c", c_echo("n += n == 29 * 31;"));
    sandbox.file("d_brute.c", c_echo("if (n > 1000) pause();"));
    let report = sandbox.run("d --time 10m --no-self-check --json").exits(1).json();
    assert_eq!(
        (&report["failures"][0]["input"], &report["unjudged"]),
        (&"899\n".into(), &0.into())
    );
}

#[test]
fn a_search_that_cannot_reach_its_floor_says_who_used_the_time() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1e9").file("d.c", c_echo(""));
    sandbox
        .file("d_brute.c", format!("#include <time.h>\n{}", c_echo("while (clock() < 50000) {}")));
    let ran = sandbox
        .run("d --time 300ms --jobs 2 --no-self-check")
        .doubts("200 test cases were compared");
    ran.prints("./d_brute.c used").prints("stress d --no-self-check --time 1m");
}

#[test]
fn the_time_of_a_warm_run_that_is_stopped_counts_against_its_program() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox
        .file("a.c", c_echo(""))
        .file("same.c", c_echo("for (volatile int spin = n > 30; spin;) {}"));
    let log = sandbox.echo("a.c --time-limit 40ms --jobs 1 -v").exits(0).stderr;
    let took = log.split("same.c took ").nth(1).unwrap().split(' ').next().unwrap();
    let milliseconds = took.strip_suffix("ms").map_or(f64::MAX, |number| number.parse().unwrap());
    assert!(milliseconds > 200.0, "{log}");
}

#[test]
fn a_failing_sample_that_the_reference_cannot_afford_is_shrunk_from_below() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1e9").file("d.c", c_echo("n += n > 4;"));
    sandbox.file("d_brute.c", c_echo("if (n > 1000) pause();"));
    sandbox.file("d_1.in", "987654321\n").file("d_1.ans", "987654321\n");
    assert_eq!(sandbox.run("d --no-self-check --json").failure("wrong-answer")["input"], "5\n");
}

#[test]
fn a_pass_names_the_reach_of_a_reference_whose_recursion_is_too_deep() {
    if has("python3") {
        let sandbox = Sandbox::new();
        sandbox.file("d.spec", "n\nwhere 1 <= n <= 100000").file("d.c", c_echo(""));
        sandbox.file("d_brute.py", "f = lambda n: n and 1 + f(n - 1)\nprint(f(int(input())))");
        let report = sandbox.run("d --seed 1 --iters 100 --no-self-check").exits(0).stdout;
        let row = |label: &str| report.lines().find(|line| line.starts_with(label)).unwrap();
        let reach: u32 = row("compared").rsplit("n = ").next().unwrap().parse().unwrap();
        assert!(reach < 1_000 && row("only run").contains("n = 100,000"), "{report}");
        assert!(row("Further").ends_with("stress d --no-self-check --time 1m"), "{report}");
    }
}

#[test]
fn a_run_that_only_the_languages_allowance_saves_is_warned_of() {
    if has("python3") {
        let sandbox = Sandbox::new();
        sandbox.file("d.spec", "n\nwhere 1 <= n <= 1").file("d.toml", "time-limit = '100ms'");
        sandbox.file("d.py", "import time\nwhile time.process_time() < 0.3: pass\nprint(1)");
        let report = sandbox.run("d --no-reference --iters 1 --json").exits(0).json();
        assert_eq!(kinds(&report), ["over-the-limit"]);
    }
}

#[test]
fn a_slip_costs_one_compilation_and_its_error_comes_first() {
    if has("g++") {
        let sandbox = Sandbox::with_echo_problem();
        sandbox.file("cxx", "echo \"$*\" >>log; exec g++ \"$@\"");
        sandbox.file("d.cpp", c_echo("char c = 1000;\nn = c"));
        let ran =
            sandbox.shell("CXX='sh cxx' stress d").refuses("d.cpp does not compile:\nd.cpp:9:");
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        assert_eq!(sandbox.read("log").matches("d.cpp").count(), 1);
    }
}

#[test]
fn a_program_with_a_dear_start_is_seldom_watched() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("for (volatile int spin = 0; spin < 500000; spin++) {}"));
    let search = "--problem p.spec a.c same.c --seed 1 --iters 1000 --size small -v";
    let log = sandbox.run(search).exits(0).stderr;
    let runs = log
        .lines()
        .filter(|line| line.contains("a.c took"))
        .map(|line| line.rsplit(' ').nth(1).unwrap());
    let fewest = runs.map(|count| count.replace(',', "").parse::<u32>().unwrap()).min().unwrap();
    assert!((1..100).contains(&fewest), "{log}");
}

#[test]
fn values_are_lowered_until_none_can_be() {
    let sandbox = Sandbox::new();
    let sum = |kind: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int n, a; {kind} sum = 0; for (scanf(\"%d\", &n); n--; sum += a) scanf(\"%d\", &a); printf(\"%lld\", (long long) sum); }}"
        )
    };
    sandbox.file("d.spec", "n\na[n]\nwhere 1 <= n <= 1e5; 1 <= a <= 1e9");
    sandbox.file("d.c", sum("int")).file("d_brute.c", sum("long long"));
    let failure = sandbox.run("d --seed 2 --iters 200 --json").failure("wrong-answer");
    assert_eq!(
        (&failure["expected"], &failure["size"]),
        (&"2147483648".into(), &"4 elements".into())
    );
    assert_mentions(
        &failure["cause"]["message"],
        "passes with 64-bit integers; overflow at d.c:2: int main",
    );

    let lucky = "#include <stdio.h>\nint main() { long long t; scanf(\"%lld\", &t); int ok = t % 10 == 1; MORE printf(\"%d\", ok); }";
    sandbox.file("e.spec", "t\nwhere 1 <= t <= 1e17").file("e.c", lucky.replace("MORE", ""));
    sandbox.file("e_brute.c", lucky.replace("MORE", "for (; t; t /= 10) ok &= t % 10 != 0;"));
    sandbox.file("long.txt", "73862950482719461\n");
    let failure =
        sandbox.run("shrink e --input long.txt --no-self-check --json").failure("wrong-answer");
    assert_eq!(failure["input"], "101\n");
}

#[test]
fn a_hash_modulo_two_to_the_64_meets_its_collision() {
    let sandbox = Sandbox::new();
    let spec = "t\nt cases:\n  n q\n  s[n]\n  q lines: l r\n\
        where 1 <= t <= 2e4; 2 <= n <= 2e5; 1 <= q <= 2e5; 1 <= l < r <= n; s in [a-z]; total(n) <= 2e5; total(q) <= 2e5";
    sandbox.file("d.spec", spec);
    for seed in 1..=3 {
        let input = sandbox
            .run(&format!("gen --problem d.spec --size large --index 21 --seed {seed}"))
            .stdout;
        let word = input.lines().nth(2).unwrap();
        let hash = |bytes: &mut dyn Iterator<Item = u8>| {
            bytes.fold(0u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
        };
        assert_eq!(hash(&mut word.bytes()), hash(&mut word.bytes().rev()));
        assert!(word.bytes().ne(word.bytes().rev()) && input.lines().any(|line| line == "1 2048"));
    }
}

#[test]
fn a_larger_space_that_fits_the_time_is_tried_whole_and_the_pass_says_so() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "a b\nwhere 1 <= a <= 1000; 1 <= b <= 12");
    let program = |fault: &str| c_echo(&format!("int b; scanf(\"%d\", &b); n = n * b{fault};"));
    sandbox.file("d.c", program("")).file("d_brute.c", program(""));
    let search = "d --time 1m --no-self-check";
    sandbox.run(search).exits(0).prints("every input that the spec allows, 12,000 in all");
    sandbox.file("d.c", program(" + (n == 713 && b == 7)"));
    let failure = sandbox.run(&format!("{search} --json")).failure("wrong-answer");
    assert_eq!(failure["input"], "713 7\n");
    sandbox.shell(failure["again"].as_str().unwrap()).exits(1).prints("713 7");
}

#[test]
fn a_plain_wrong_answer_on_a_sample_needs_only_the_solutions_own_build() {
    let sandbox = Sandbox::new().with_own_cache();
    let compiler = format!("#!/bin/sh\necho \"$@\" >>{:?}\nexec cc \"$@\"", sandbox.path("log"));
    sandbox.file("logging-cc", compiler).shell("chmod +x logging-cc").exits(0);
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1e6").file("d.c", c_echo("n *= n;"));
    let search = |input: &str, answer: &str| {
        sandbox.file("d_1.in", input).file("d_1.ans", answer).file("log", "");
        let mut search = sandbox.stress("d --fresh --no-reference --json");
        let failure = Ran::of(search.env("CC", sandbox.path("logging-cc"))).failure("wrong-answer");
        (sandbox.read("log").matches("/d.c ").count(), failure["cause"].is_null())
    };
    assert_eq!(search("7\n", "50\n"), (1, true));
    let (builds, lacks_cause) = search("100000\n", "10000000000\n");
    assert!(builds > 0 && !lacks_cause);
}
