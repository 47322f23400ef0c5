//! Cases that are learnt from the program, or grown from valid ones.

use crate::sandbox::*;

const SEARCH: &str =
    "--problem p.spec --reference same.c --seed 1 --iters 2000 --fresh --no-self-check";

fn wide() -> Sandbox {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("p.spec", "n\nwhere 1 <= n <= 1e9\n");
    sandbox
}

#[test]
fn a_number_in_a_source_is_tried_in_any_language() {
    if has("python3") {
        let sandbox = wide();
        sandbox.file("a.py", "n = int(input())\nprint(0 if n == 73_310_541 else n)");
        let search = SEARCH.replace("2000", "1000");
        let failure = sandbox.run(&format!("{search} a.py --json")).failure("wrong-answer");
        assert!(failure["input"] == "73310541\n" && failure["index"].is_null());
        sandbox.shell(failure["again"].as_str().unwrap()).exits(1).prints("on a guided case");
    }
}

#[test]
fn comparisons_lead_to_a_value_that_no_source_names_whatever_the_jobs() {
    let sandbox = wide();
    sandbox.file("a.c", c_echo("volatile int key = 7919; if (n - key == key * key) n = 0;"));
    let run = |jobs: u8| sandbox.run(&format!("{SEARCH} a.c --json --jobs {jobs}")).exits(1).json();
    let (one, three) = (run(1), run(3));
    assert_eq!(one["failures"][0]["input"], format!("{}\n", 7919 * 7920));
    assert_eq!([&one["guided"], &one["cases"]], [&three["guided"], &2_000.into()]);
}

#[test]
fn a_clean_run_counts_guided_cases_apart_and_names_the_lines_that_none_reached() {
    if has("objdump") {
        let sandbox = wide();
        sandbox.file(
            "a.c",
            c_echo("if (n == 424242)\nfputs(\"rare\", stderr);\nif (n < 0)\nputs(\"never\");"),
        );
        let ran = sandbox.run(&format!("{SEARCH} a.c --strict")).exits(0);
        ran.prints("on 2,000 cases").prints("guided  ").notes("reached line 11 of a.c");
        // Under this, a function ends by jumping to the tracer.
        let optimised = "#pragma GCC optimize(\"O3\")\nint t[2];\n__attribute__((noinline)) void f(int n) {\nif (n & 1)\nt[0]++;\nelse\nt[1]++;\n}\n";
        sandbox.file("b.c", optimised.to_owned() + &c_echo("f(n);"));
        assert!(!sandbox.run(&format!("{SEARCH} b.c")).exits(0).stderr.contains("reached line"));
    }
}

#[test]
#[ignore = "a long search"]
fn a_promise_that_only_a_validator_knows_is_kept_at_full_size() {
    let sandbox = Sandbox::new();
    let reads = |each: &str, end: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int c, depth = 0, most = 0, length = 0; \
             while ((c = getchar()) > 10) {{ length++; depth += c == '(' ? 1 : -1; \
             if (depth > most) most = depth; {each} }} {end} }}"
        )
    };
    sandbox.file(
        "p/validator.c",
        reads("if (depth < 0) return 1;", "return depth || !length || length > 20000;"),
    );
    sandbox.file("p/brute.c", reads("", "printf(\"%d\", most);"));
    sandbox.file("p/sol.c", reads("", "printf(\"%d\", (short)(most * 64) / 64);"));
    let sources = [("p/1.in", "(()())\n"), ("p/in.spec", "s[2..20000]\nwhere s in [()]")];
    for (name, text) in sources {
        let search = "--problem p --seed 1 --iters 900 --fresh --json --no-self-check";
        let failure = sandbox.file(name, text).run(search).failure("wrong-answer");
        assert!(failure["input"].as_str().unwrap().len() > 1_024, "{name}");
    }
}

#[test]
#[ignore = "a long search"]
fn a_generator_is_extended_only_as_far_as_its_validator_is_seen_to_know_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.file("same.c", c_echo(""));
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n\
                     int main(int c, char **v) { printf(\"%d\\n\", atoi(v[1]) % 900 + 1); }";
    sandbox.file("gen.c", generator).file("a.c", c_echo("n += n == 54321;"));
    let search = "--generator gen.c --validator v.c --reference same.c a.c --name p --iters 1000 --fresh --json --no-self-check";
    sandbox.file("v.c", c_echo("")).run(search).exits(0);
    sandbox.file("v.c", c_echo("if (n < 1 || n > 99999) return 1;"));
    assert_eq!(sandbox.run(search).failure("wrong-answer")["input"], "54321\n");
}

#[test]
fn a_brief_search_makes_no_second_build() {
    let ran = wide()
        .file("a.c", c_echo("(void)0;"))
        .run(&format!("{SEARCH} a.c --time 2s --json"))
        .exits(0);
    assert!(ran.json()["guided"] == 0 && !ran.stderr.contains("to guide the search"));
}

#[test]
fn an_array_is_filled_with_the_multiples_of_a_number_in_the_source() {
    let sandbox = Sandbox::new();
    let counts = "int hits = 0, x, last = 0; while (scanf(\"%d\", &x) == 1) hits += x > last && x % 7919 == 0, last = x;";
    sandbox.file("p.spec", "n\na[n]\nwhere 9 <= n <= 99; 1 <= a <= 1e9").file("same.c", c_echo(""));
    sandbox.file("a.c", c_echo(&format!("{counts} n += hits == n;")));
    let failure = sandbox.run(&format!("{SEARCH} a.c --json")).failure("wrong-answer");
    assert_mentions(&failure["input"], "9\n7919 15838 ");
}

#[test]
#[ignore = "a long search"]
fn a_validators_limits_are_learnt_and_reached_from_one_small_sample() {
    let sandbox = Sandbox::new();
    let reads = |each: &str| {
        c_echo(&format!(
            "int last = 0, rises = 0; long long x; for (int i = 0; i < n; last = x, i++) \
             {{ if (scanf(\"%lld\", &x) != 1) return 1; rises += x > last; {each} }}"
        ))
    };
    sandbox.file("p/validator.c", reads("if (n > 500 || x < 1 || x > 300000) return 1;"));
    sandbox.file("p/1.in", "1\n7\n").file("p/brute.c", reads(""));
    sandbox.file("p/sol.c", reads("if (rises == 20 && x > 290000) return 0;"));
    let failure = sandbox
        .run("--problem p --seed 1 --iters 400 --json --no-self-check")
        .failure("wrong-answer");
    assert!(failure["input"].as_str().unwrap().split_whitespace().count() > 20);
}
