//! A draft that is incomplete, or a sample that is uncertain, never makes a flat accusation.

use serde_json::json;

use crate::sandbox::*;

const LUCKY: &str = "It is guaranteed that n is lucky.";
const RUN: &str = "sol.c brute.c --seed 1 --iters 200 --name p --no-self-check";

fn statement(promise: &str, answer: &str) -> String {
    format!(
        "Input\nThe only line contains an integer n (1 ≤ n ≤ 1000). {promise}\nOutput\nPrint n.\n\
         Sample Input\n77\nSample Output\n{answer}\n"
    )
}

fn folder(promise: &str, solution: &str, brute: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("sol.c", c_echo(solution)).file("brute.c", c_echo(brute));
    sandbox.file("statement.txt", statement(promise, "77"));
    sandbox
}

#[test]
fn a_suspect_quotes_the_promise_once_and_a_validator_makes_it_a_proof() {
    let sandbox = folder(LUCKY, "if (n >= 100) n++;", "");
    let ran = sandbox.run(RUN).doubts(LUCKY).prints("\n\n100\n");
    assert_eq!((ran.stdout + &ran.stderr).matches("lucky").count(), 1);
    let failure = sandbox.run(&format!("{RUN} --json")).suspect("unread-rule");
    assert_eq!(
        (&failure["unchecked"], &failure["unchecked_input"]),
        (&json!([LUCKY]), &json!(null))
    );
    sandbox.file("validator.py", "");
    assert_eq!(
        sandbox.run(&format!("{RUN} --json")).failure("wrong-answer")["unchecked"],
        json!([])
    );
}

#[test]
fn a_failing_sample_stays_the_counterexample() {
    let sandbox = folder(LUCKY, "if (n >= 40) n++;", "");
    let failure = sandbox.run(&format!("{RUN} --json")).failure("wrong-answer");
    let fields = ["input", "unchecked", "unchecked_input"].map(|field| failure[field].clone());
    assert_eq!(fields, [json!("77\n"), json!([]), json!("40\n")]);
    assert_eq!(sandbox.cases("corpus/p"), ["77\n"]);
    sandbox.run(RUN).exits(1).prints(&format!("fails too, if it keeps\n  \"{LUCKY}\"\n\n40\n"));
}

#[test]
fn a_reference_that_crashes_points_at_the_draft() {
    folder(LUCKY, "", "if (n < 7) abort();").run(RUN).refuses("Check the draft").notes(LUCKY);
    let plain = folder("", "", "if (n < 7) abort();").run(RUN).refuses("brute.c failed");
    assert!(!plain.stderr.contains("Check the draft"));
}

#[test]
fn a_saved_case_that_a_mended_spec_refuses_is_skipped_and_kept() {
    let sandbox = folder("", "if (n >= 100) n++;", "");
    sandbox.run(RUN).exits(1);
    sandbox.file("p.spec", "n\nwhere 1 <= n <= 99");
    sandbox.run(RUN).exits(0).notes("is skipped, since the spec refuses it");
    assert_eq!(sandbox.cases("corpus/p"), ["100\n"]);
    sandbox.file("corpus/p/mine.in", "100\n");
    sandbox.run(RUN).refuses("mine.in");
}

#[test]
fn a_saved_case_that_a_later_validator_refuses_is_skipped_too() {
    let sandbox = folder("", "if (n >= 100) n++;", "");
    sandbox.run(RUN).exits(1);
    sandbox.file("statement.txt", statement(LUCKY, "77"));
    sandbox.file("validator.c", c_echo("if (n >= 100) return 1;"));
    sandbox.run(RUN).exits(0).notes("is skipped, since the validator");
    sandbox.file("corpus/p/mine.in", "100\n");
    sandbox.run(RUN).refuses("mine.in");
}

#[test]
fn a_replay_goes_by_the_statement_too() {
    let sandbox = folder("", "if (n < 0) n = 0;", "");
    sandbox.file("corpus/p/old.in", "-1\n").file("corpus/p/good.in", "5\n");
    sandbox.run("replay sol.c brute.c --name p").exits(0).prints("1 passed, 1 skipped");
}

#[test]
fn guessed_rules_do_not_refuse_a_judges_test() {
    let sandbox = Sandbox::new();
    sandbox.file("sol.c", c_echo("if (n < 0) n = 0;")).file("brute.c", c_echo(""));
    sandbox.file("1.in", "5\n").file("corpus/p/judge.in", "-1\n");
    let failure = sandbox.run(&format!("{RUN} --json")).failure("wrong-answer");
    assert_eq!((&failure["input"], &failure["unchecked"]), (&json!("-1\n"), &json!([])));
}

#[test]
fn an_explanation_after_an_answer_blames_nobody() {
    let sandbox = folder("", "", "");
    for answer in ["77\nThe number is 77.", "77\n\n7 tens + 7 ones"] {
        sandbox.file("statement.txt", statement("", answer));
        sandbox.run(RUN).exits(0);
    }
    sandbox.file("statement.txt", statement("", "78\n\nJudge (c) Copyright 2010"));
    sandbox.run(RUN).refuses("the sample's answer is\n78\n");
}

#[test]
fn blank_lines_of_a_sample_stay() {
    let sandbox = Sandbox::new();
    let text = "Input\nThe first line contains t (1 ≤ t ≤ 9), the number of test cases. Each test case is preceded by an \
        empty line. Each test case contains an integer n (1 ≤ n ≤ 9).\nOutput\nPrint each n, and an empty line.\n\
        Sample Input\n2\n\n3\n\n4\n\nSample Output\n3\n\n4\n";
    let program = "for _ in range(int(input())):\n    assert input() == ''\n    print(input(), end='\\n\\n')\n";
    sandbox.file("statement.txt", text).file("sol.py", program);
    sandbox
        .run("sol.py --no-reference --seed 1 --iters 20 --name p")
        .exits(0)
        .prints("1 passed first");
    sandbox.file("sol.py", program.replace("print(input()", "print(input() * 2"));
    sandbox
        .run("sol.py --no-reference --seed 1 --iters 20 --name p")
        .exits(1)
        .prints("on sample 1");
}

#[test]
fn samples_in_a_table_or_in_one_block_are_run() {
    let sandbox = Sandbox::new();
    sandbox.file("sol.py", "print(0)");
    for name in ["kattis-samples", "sample-in-one-block-ignored"] {
        let run = format!(
            "sol.py --no-reference --statement {PROJECT}/tests/statements/faults/{name}.html --json"
        );
        assert_eq!(sandbox.run(&run).failure("wrong-answer")["expected"], "7");
    }
    let copied = statement("", "")
        .replace("Sample Input\n77\nSample Output\n", "Sample Input 1\tSample Output 1\n77\n77");
    sandbox.file("s.txt", copied);
    assert_eq!(
        sandbox.run("sol.py --no-reference --statement s.txt --json").failure("wrong-answer")["input"],
        "77\n"
    );
}

#[test]
fn an_interactive_statement_asks_for_an_interactor() {
    let sandbox = folder("", "", "");
    sandbox
        .file("statement.txt", format!("This is an interactive problem.\n{}", statement("", "77")));
    sandbox.run(RUN).refuses("--interactor");
}

#[test]
fn a_case_that_version_0_3_saved_under_an_unread_promise_is_only_a_suspect() {
    let sandbox = folder("", "if (n >= 100) n++;", "");
    sandbox.run(RUN).exits(1);
    sandbox.file("statement.txt", statement(LUCKY, "77")).run(RUN).exits(1);
    sandbox.shell("sed -i -e /^proved/d -e /^answer/d corpus/p/about/*.toml").exits(0);
    sandbox.run(RUN).doubts(LUCKY);
}
