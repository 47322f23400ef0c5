//! Problems made of programs: generators, validators and checkers.

use crate::sandbox::*;

/// The problem: print the largest of `n` numbers from 1 to 99. `a.c` is wrong if 77 or more comes
/// after the second.
fn problem() -> Sandbox {
    let sandbox = Sandbox::new();
    let solver = |fault: &str| {
        c_echo(&format!(
            "int best = 0, a; for (int i = 0; i < n; i++) {{ scanf(\"%d\", &a); if (a > best {fault}) best = a; }} n = best;"
        ))
    };
    sandbox.file("brute.c", solver("")).file("a.c", solver("&& (i < 2 || a < 77)"));
    sandbox.file(
        "gen.c",
        helper(
            "srand(atoi(v[1])); int n = 5 + rand() % 30; printf(\"%d\\n\", n); \
        while (n--) printf(\"%d%c\", 1 + rand() % 99, n ? ' ' : '\\n');",
        ),
    );
    sandbox.file("validator.c", validator(0, 3));
    sandbox
}

fn helper(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) {{ {body} }}")
}

fn validator(valid: u8, invalid: u8) -> String {
    helper(&format!(
        "int n, a; if (scanf(\"%d\", &n) != 1 || n < 1) return {invalid}; \
         while (n--) if (scanf(\"%d\", &a) != 1 || a < 1 || a > 99) return {invalid}; \
         return scanf(\"%d\", &a) == EOF ? {valid} : {invalid};"
    ))
}

const SEARCH: &str = "--generator gen.c --reference brute.c --name p --seed 1 --iters 40 --fresh --json --no-self-check";
const SMALLEST: &str = "3\n1 1 77\n";

#[test]
fn a_validator_or_a_spec_lets_a_generators_case_be_shrunk() {
    let sandbox = problem();
    sandbox.file("kattis.c", validator(42, 43)).file("p.spec", "n\na[n]\nwhere 1 <= n, a <= 99");
    for helper in [
        "--validator validator.c",
        "--validator kattis.c --protocol kattis",
        "--problem p.spec --name q",
    ] {
        let search = format!(
            "{} {helper} a.c",
            SEARCH.replace("--name p", "").replace("--json", "--json --corpus c")
        );
        let named = if helper.contains("--name") { search } else { search + " --name p" };
        assert_eq!(sandbox.run(&named).failure("wrong-answer")["input"], SMALLEST);
    }
    sandbox.run(&format!("{SEARCH} --validator kattis.c a.c")).refuses("--protocol kattis");
}

#[test]
fn without_either_the_shortest_generated_failure_is_reported_unedited() {
    let sandbox = problem();
    sandbox.shell("rm validator.c").exits(0);
    let failure = sandbox.run(&format!("{SEARCH} a.c")).failure("wrong-answer");
    assert_eq!(failure["minimal"], "unshrunk");
    let generate = format!("gen --generator gen.c --seed 1 --index {}", failure["index"]);
    assert_eq!(failure["input"], sandbox.run(&generate).stdout);
    assert!(failure["input"].as_str().unwrap().starts_with("5\n"));
    sandbox.run(&format!("{} a.c", SEARCH.replace("--json", ""))).prints("--validator");
}

#[test]
fn a_generator_that_ignores_its_seed_gives_no_pass() {
    let sandbox = problem();
    sandbox.file("gen.c", helper("puts(\"1\\n5\");"));
    both_ways(|how| _ = sandbox.run(&format!("{SEARCH} a.c {how}")).exits(2).prints("all alike"));
}

#[test]
fn a_broken_helper_is_never_a_verdict_on_the_solution() {
    let broken = [
        ("gen.c", "return 1;", "the generator gen.c failed"),
        ("gen.c", "", "printed nothing"),
        ("gen.c", "puts(\"1\\n500\");", "the generator or the validator is broken"),
        ("validator.c", "abort();", "the generator or the validator is broken"),
        ("checker.c", "fputs(\"bad jury\", stderr); return 3;", "bad jury"),
        ("checker.c", "abort();", "SIGABRT"),
        ("checker.c", "return 1;", "rejects the reference's own answer"),
    ];
    let sandbox = problem();
    sandbox.file("checker.c", helper(""));
    for (name, body, words) in broken {
        let sound = sandbox.read(name);
        sandbox.file(name, helper(body));
        let ran = sandbox.run(&format!("{SEARCH} --validator validator.c --checker checker.c a.c"));
        assert_eq!(ran.refuses(words).json()["failures"], serde_json::json!([]));
        sandbox.file(name, sound);
    }
    sandbox.shell("rm checker.c").exits(0);
    let report =
        sandbox.file("brute.c", helper("return 5;")).run(&format!("{SEARCH} a.c")).exits(2).json();
    assert_mentions(&report["message"], "exit code 5");
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn checkers_speak_testlib_and_kattis() {
    // Any multiple of n is right.
    let checker = |output: &str, answer: u8, messages: &str, (yes, no): (u8, u8)| {
        helper(&format!(
            "int n, got, answer; fscanf(fopen(v[1], \"r\"), \"%d\", &n); fscanf({output}, \"%d\", &got); \
             fscanf(fopen(v[{answer}], \"r\"), \"%d\", &answer); if (answer != n) return 3; \
             if (got % n == 0) return {yes}; char path[9999]; sprintf(path, \"%sjudgemessage.txt\", v[3]); \
             fputs(\"not a multiple\", {messages}); return {no};"
        ))
    };
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("testlib.c", checker("fopen(v[2], \"r\")", 3, "stderr", (0, 1)));
    sandbox.file("kattis.c", checker("stdin", 2, "fopen(path, \"w\")", (42, 43)));
    sandbox.file("right.c", c_echo("n *= 2;")).file("wrong.c", c_echo("n = 12;"));
    for protocol in ["testlib", "kattis"] {
        both_ways(|how| {
            let flags = format!("--checker {protocol}.c --protocol {protocol} {how}");
            sandbox.echo(&format!("{flags} right.c")).passes();
            let failure = sandbox.echo(&format!("{flags} wrong.c")).failure("wrong-answer");
            assert_eq!([&failure["input"], &failure["detail"]], ["5\n", "not a multiple"]);
        });
    }
}

#[test]
fn a_strict_checker_never_sees_space_at_the_end_of_a_line() {
    let sandbox = Sandbox::with_echo_problem();
    let strict = "FILE *f = fopen(v[2], \"r\"); int n = 0; fscanf(fopen(v[1], \"r\"), \"%d\", &n); return fscanf(f, \"%d\", &c) < 1 || c != n || getc(f) != 10 || getc(f) != EOF;";
    sandbox.file("checker.c", helper(strict));
    for ending in [" \\r\\n", " ", ""] {
        sandbox.file("a.c", c_echo(&format!("printf(\"%d{ending}\", n); return 0;")));
        sandbox.echo("--checker checker.c a.c").passes();
    }
}

#[test]
fn a_validator_or_exit_77_keeps_a_promise_that_a_spec_cannot_state() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox
        .file("odd.c", c_echo("if (n % 2 == 0) return 77;"))
        .file("a.c", c_echo("if (n > 1) abort();"));
    assert_eq!(sandbox.echo("--validator odd.c a.c").failure("runtime-error")["input"], "3\n");
    sandbox.file("same.c", sandbox.read("odd.c"));
    assert_eq!(sandbox.echo("a.c").failure("runtime-error")["input"], "3\n");
}

#[test]
#[ignore = "it waits out many time limits"]
fn a_brute_force_that_times_out_leaves_cases_unjudged_and_suggests_a_cap() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox
        .file("a.c", c_echo(""))
        .file("same.c", c_echo("for (volatile int spin = n > 1; spin;) {}"));
    let search =
        "--problem p.spec --reference same.c a.c --seed 1 --iters 400 --time-limit 50ms --json";
    let report = sandbox.run(search).exits(0).notes("--max").json();
    assert_eq!(report["cases"].as_u64().unwrap() + report["unjudged"].as_u64().unwrap(), 400);
    sandbox.run(&format!("{search} --max n=1")).passes();
}

const PAGE: &str = "Input\nThe first line contains an integer n (1 <= n <= 100000).\n\
    The second line contains n integers a_1, ..., a_n (1 <= a_i <= 9).\nOutput\nPrint n.\n\
    Sample Input\n2\n1 1\nSample Output\n2\n";

/// Its generator prints only tiny cases.
fn with_a_page(page: &str, printed: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let generator = format!("int puts(const char *); int main(void) {{ puts({printed:?}); }}");
    sandbox.file("d.md", page).file("d_gen.c", generator).file("d_brute.c", c_echo(""));
    sandbox.file("d.c", c_echo("n += n > 1000;"));
    sandbox
}

#[test]
fn a_generator_leaves_the_pages_large_cases_in_use() {
    let search = "d --seed 1 --iters 130 --no-self-check --json";
    with_a_page(PAGE, "1\n5").run(search).failure("wrong-answer");
    let unread = PAGE.replace("\nOutput\nPrint", " The array is lucky.\nOutput\nPrint");
    let sandbox = with_a_page(&unread, "3\n5 5 5");
    sandbox.run(search).suspect("unread-rule");
    // What the generator prints is valid, whatever is unread.
    sandbox.file("d.c", c_echo("n += n == 3;")).run(search).failure("wrong-answer");
}

#[test]
fn an_incomplete_draft_gives_way_to_a_generator_that_it_refuses() {
    let search = "d --seed 1 --iters 20 --no-self-check";
    with_a_page(PAGE, "1\n10").run(search).refuses("printed an invalid input");
    let unread = PAGE.replace("\nOutput\nPrint", " The array is lucky.\nOutput\nPrint");
    with_a_page(&unread, "1\n10").run(search).exits(0).notes("refuses the generator's cases");
}
