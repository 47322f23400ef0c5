//! Failures that are no proof, and runs that are no pass.

use crate::references::{ROOMY, c_sum, sums};
use crate::sandbox::*;

const SEARCH: &str = "d --seed 1 --iters 60 --no-self-check";

/// A problem about `n` numbers, with this promise, task and sample.
fn statement(promise: &str, task: &str, (input, answer): (&str, &str)) -> String {
    format!(
        "Solve it.\n\nInput\nThe first line contains an integer n (1 <= n <= 1000).\n\
         The second line contains n integers a_1, a_2, ..., a_n (0 <= a_i <= 100).\n{promise}\n\n\
         Output\n{task}\n\nExample\nInput\n{input}\nOutput\n{answer}\n"
    )
}

/// Prints the place of a largest number: the first under `>`, and the last under `>=`.
fn c_largest(comparison: &str) -> String {
    c_sum(
        ROOMY,
        &format!(
            "sum = 1; for (int i = 0; i < n; i++) if (a[i] {comparison} a[sum - 1]) sum = i + 1;"
        ),
    )
}

fn any_largest() -> Sandbox {
    let task = "Print the index of a largest element. If there are several, print any.";
    let sandbox = Sandbox::new();
    sandbox.file("d.txt", statement("", task, ("6\n1 4 2 9 3 7", "4")));
    sandbox.file("d.c", c_largest(">="));
    sandbox
}

/// Does `wrong`, on line 6, if the output is not the place of a largest number.
fn c_checker(wrong: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\nint main(int count, char **paths) {{ int n, at = 0, a[1000], most = 0;\n\
         FILE *input = fopen(paths[1], \"r\"); fscanf(input, \"%d\", &n); fscanf(fopen(paths[2], \"r\"), \"%d\", &at);\n\
         for (int i = 0; i < n; i++) {{ fscanf(input, \"%d\", a + i); if (a[i] > most) most = a[i]; }}\n\
         if (at < 1 || at > n || a[at - 1] < most) {wrong}\n}}"
    )
}

#[test]
fn another_answer_to_print_any_is_a_suspect_that_is_not_saved() {
    let sandbox = any_largest();
    let suspect = sandbox
        .file("d_brute.c", c_largest(">"))
        .run(&format!("{SEARCH} --json"))
        .suspect("no-checker");
    assert!(suspect["input"] == "2\n0 0\n" && suspect["path"].is_null(), "{suspect}");
    let again = sandbox.shell(suspect["again"].as_str().unwrap()).doubts("2\n0 0\n");
    assert!(again.prints("write a checker").stdout.starts_with("UNDECIDED"));
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn the_search_goes_on_past_a_suspect_to_a_proof() {
    let sandbox = any_largest();
    sandbox.file("d_brute.c", c_largest(">"));
    sandbox.file("d.c", c_largest(">=").replace("sum = 1;", "assert(n != 7); sum = 1;"));
    let report = sandbox.run("d --seed 1 --iters 200 --no-self-check --json").exits(1).json();
    assert_eq!(report["failures"][0]["input"], "7\n0 0 0 0 0 0 0\n");
    assert_eq!(report["suspects"], serde_json::json!([]));
}

#[test]
fn a_checker_that_accepts_junk_gives_no_pass() {
    let sandbox = any_largest();
    sandbox.file("d_brute.c", c_largest(">"));
    for lax in
        ["puts(\"WRONG\");", "return at == 0;", "{ assert(at >= 1 && at <= n); puts(\"Wrong!\"); }"]
    {
        let report = sandbox
            .file("d_check.c", c_checker(lax))
            .run(&format!("{SEARCH} --json"))
            .exits(2)
            .json();
        assert_eq!(report["doubts"][0]["kind"], "lax-checker", "{lax}");
    }
    sandbox.run("d --seed 1 --case 3 --no-self-check").doubts("[lax-checker]");
    sandbox.file("d_check.c", c_checker("return 1;")).run(SEARCH).exits(0).prints("spoilt outputs");
}

#[test]
fn a_checker_that_needs_no_answer_is_enough_to_pass_and_to_shrink() {
    let sandbox = any_largest();
    sandbox.file("d_check.c", c_checker("assert(!\"a largest\");"));
    sandbox.run(SEARCH).exits(0).prints("with the checker alone");
    let failure = sandbox
        .file("d.c", c_largest("<"))
        .run(&format!("{SEARCH} --json"))
        .failure("wrong-answer");
    assert!(
        failure["size"] == "3 elements" && failure["original_size"] == "7 elements",
        "{failure}"
    );
    assert_mentions(&failure["detail"], "d_check.c:6");
}

#[test]
fn an_input_that_may_break_a_promise_is_shrunk_within_what_the_samples_obey() {
    let promise = "It is guaranteed that the numbers can be split into two groups of equal weight.";
    let sandbox = Sandbox::new();
    sandbox.file("d.txt", statement(promise, "Print the sum.", ("6\n1 4 2 9 3 7", "26")));
    sandbox.file("d_brute.c", c_sum(ROOMY, "")).file("d.c", c_sum(ROOMY, "sum += n == 3;"));
    let suspect = sandbox.run(&format!("{SEARCH} --json --junit r.xml")).suspect("unread-rule");
    let mut values = Vec::from_iter(suspect["input"].as_str().unwrap().split_whitespace().skip(1));
    values.sort();
    assert_eq!(values, ["1", "2", "3"]);
    assert_mentions(&suspect["unchecked"][0], "equal weight");
    let junit = sandbox.read("r.xml");
    assert!(
        junit.contains("<error") && junit.contains(suspect["input"].as_str().unwrap()),
        "{junit}"
    );
    assert!(!sandbox.path("corpus").exists());
    sandbox.file("d.c", c_sum(ROOMY, "")).run(SEARCH).exits(0).prints("equal weight");
}

#[test]
fn rare_answers_are_steered_towards_and_one_answer_is_no_pass() {
    let (sandbox, search) = (sums("1e9"), "d --seed 1 --no-self-check --json");
    let says =
        |condition: &str| c_sum(ROOMY, &format!("puts({condition} ? \"YES\" : \"NO\"); return 0;"));
    sandbox
        .file("d.c", says("0"))
        .file("d_brute.c", says("sum * sum % 999999937 == 1234 * 99991 + n"));
    let report = sandbox.run(&format!("{search} --iters 100")).exits(2).json();
    assert_eq!(report["doubts"][0]["kind"], "one-answer");

    let is_rare = "n > 3 && a[0] == 31337 * 313 && a[1] == 271 * 8281";
    sandbox.file("d_1.in", "4\n9808481 2244151 5 5\n").file("d_1.ans", "YES\n");
    sandbox
        .file("d_brute.c", says(is_rare))
        .file("d.c", says(&format!("{is_rare} && a[2] == a[3]")));
    sandbox.run(&format!("{search} --time 3s")).failure("wrong-answer");
}

#[test]
fn a_check_that_cannot_be_built_is_named() {
    let sandbox = sums("1e9");
    sandbox.file("d_brute.c", c_sum(ROOMY, ""));
    sandbox.file(
        "cc",
        "case \"$*\" in *-fsanitize*) echo no libasan >&2; exit 1;; esac; exec cc \"$@\"",
    );
    let ran = sandbox.shell("CC='sh cc' stress d --seed 1 --iters 20").exits(0);
    ran.prints("[unbuilt-check]").prints("unavailable here: bounds");
}

#[test]
fn a_solution_that_prints_nothing_gets_no_pass_from_a_lax_checker() {
    let sandbox = any_largest();
    sandbox.file("d.c", c_sum(ROOMY, "return 0;")).file("d_check.c", c_checker("puts(\"WRONG\");"));
    sandbox.run(SEARCH).doubts("[lax-checker]");
}

#[test]
fn a_problem_whose_usual_answer_is_nothing_is_steered_to_a_pass() {
    let sandbox = sums("1e9");
    let lists = c_sum(ROOMY, "if (n < 3 || a[0] != 31337 * 313) return 0;");
    sandbox.file("d.c", &lists).file("d_brute.c", &lists);
    sandbox.file("d_1.in", "4\n9808481 1 2 3\n").file("d_1.ans", "9808487\n");
    sandbox.run("d --seed 1 --no-self-check --iters 100").doubts("nearly every answer was empty");
    sandbox.run("d --seed 1 --no-self-check --time 2s").exits(0);
}

#[test]
fn an_order_that_does_not_matter_needs_a_checker() {
    let sandbox = any_largest();
    sandbox.file("d_brute.c", c_largest(">"));
    for task in [
        "The order does not matter.",
        "The order of the lines is irrelevant.",
        "Print them in an arbitrary order.",
    ] {
        let task = format!("Print the places. {task}");
        sandbox
            .file("d.txt", statement("", &task, ("2\n1 4", "2")))
            .run(SEARCH)
            .doubts("[no-checker]");
    }
}
