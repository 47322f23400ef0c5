//! One problem takes another's name, and nothing of the first judges the second or is lost.

use crate::sandbox::*;

const QUICK: &str = "--seed 1 --iters 30 --no-self-check --json";

/// The problem of multiplying a number by `factor`.
fn page(factor: u32) -> String {
    format!(
        "D. Times {}\nTime limit: 1 second\nInput\nThe only line contains an integer n (1 <= n <= 100).\n\
         Output\nPrint {factor} times n.\nSample Input\n{factor}\nSample Output\n{}\n",
        ["two", "three"][factor as usize - 2],
        factor * factor
    )
}

fn times(factor: u32) -> String {
    c_echo(&format!("n *= {factor};"))
}

/// Saves the first round's counterexample, and then writes the second round's right solution.
fn finish_first_round(sandbox: &Sandbox) -> String {
    sandbox.file("d.c", c_echo("n = n == 1 ? 7 : 2 * n;")).file("d_brute.c", times(2));
    let failure = sandbox.run(&format!("d {QUICK}")).failure("wrong-answer");
    sandbox.file("d.c", times(3));
    failure["path"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_second_round_is_clean(sandbox: &Sandbox, old_case: &str) {
    sandbox.run(&format!("d --no-reference {QUICK}")).exits(0);
    assert_eq!(sandbox.read(&format!("stress-past/d-1/{old_case}")), "1\n");
    sandbox.run("d --iters 30 --no-self-check").doubts("[no-reference]");
    sandbox.file("d_brute.c", times(3)).run(&format!("d {QUICK}")).passes();
}

#[test]
fn pasting_another_problem_puts_the_old_one_away() {
    let sandbox = Sandbox::new();
    sandbox.file("old", page(2)).file("new", page(3)).run("paste d old").exits(0);
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 50").file("d_1.in", "5\n").file("d_1.ans", "10\n");
    let case = finish_first_round(&sandbox);
    sandbox.file("corpus/d/hack.in", "9\n").file("corpus/d/hack.out", "18\n");
    // These are for the new problem already.
    sandbox.file("d_validator.c", c_echo("")).file("d_2.in", "3\n").file("d_2.ans", "9\n");
    sandbox.run("paste d new").exits(0).notes("2 saved cases to stress-past/d-1");
    let kept = ["d.spec", "d.txt", "d_1.ans", "d_1.in", "d_brute.c"]
        .map(|name| sandbox.path("stress-past/d-1").join(name));
    assert_eq!(listing(&sandbox.path("stress-past/d-1"))[1..], kept);
    assert!(["d.c", "d_validator.c", "d_2.in"].iter().all(|name| sandbox.path(name).exists()));
    assert_second_round_is_clean(&sandbox, &case);
    sandbox.shell("cp d.c stress-past/d-1 && cd stress-past/d-1 && stress replay d").exits(1);
}

#[test]
fn a_helper_that_was_rewritten_before_the_paste_stays() {
    let sandbox = Sandbox::new();
    finish_first_round(sandbox.file("d.txt", page(2)));
    sandbox.file("d_brute.c", times(3)).run(&format!("d {QUICK}")).refuses("the sample's answer");
    sandbox.file("new", page(3)).run("paste d new").exits(0);
    sandbox.run(&format!("d {QUICK}")).passes();
}

#[test]
fn a_page_that_is_replaced_by_hand_is_another_problem() {
    let sandbox = Sandbox::new();
    let case = finish_first_round(sandbox.file("d.txt", page(2)));
    assert_second_round_is_clean(sandbox.file("d.txt", page(3)), &case);
}

#[test]
fn a_saved_case_knows_its_problem_on_another_machine() {
    let sandbox = Sandbox::new();
    finish_first_round(sandbox.file("d.txt", page(2)));
    let elsewhere = sandbox.with_own_cache();
    let ran = elsewhere.file("d.txt", page(3)).run(&format!("d --no-reference {QUICK}"));
    ran.exits(0).notes("moved its 1 saved case");
}

#[test]
fn a_problem_that_cph_has_fetched_replaces_an_older_page() {
    let prob = |title: &str, factor: u32| {
        let test = serde_json::json!({"input": format!("{factor}\n"), "output": format!("{}\n", factor * factor)});
        serde_json::json!({"name": title, "url": "https://judge.example/d", "tests": [test]})
            .to_string()
    };
    let (sandbox, file) = (Sandbox::new(), ".cph/.d.c_0f.prob");
    let case =
        finish_first_round(sandbox.file("d.txt", page(2)).file(file, prob("D. Times two", 2)));
    assert_second_round_is_clean(sandbox.file(file, prob("D. Times three", 3)), &case);
    assert_eq!(sandbox.read("d.txt"), page(2));
}

#[test]
fn samples_that_an_editor_has_written_over_are_another_problems() {
    let sandbox = Sandbox::new();
    sandbox
        .file("d_1.in", "2\n")
        .file("d_1.ans", "4\n")
        .file("d_2.in", "1\n")
        .file("d_2.ans", "2\n");
    let case = finish_first_round(&sandbox);
    assert_second_round_is_clean(sandbox.file("d_1.in", "3\n").file("d_1.ans", "9\n"), &case);
}

#[test]
fn a_mended_typo_sample_or_spec_leaves_it_the_same_problem() {
    let sandbox = Sandbox::new();
    let case = finish_first_round(sandbox.file("d.txt", page(2).replace("Times", "Tmies")));
    sandbox.file("d.c", c_echo("n = n == 1 ? 8 : 2 * n;"));
    let other_sample = page(2).replace("\n2\nSample Output\n4", "\n5\nSample Output\n10");
    for (name, text) in
        [("d.txt", page(2)), ("d.txt", other_sample), ("d.spec", "n\nwhere 1 <= n <= 9".into())]
    {
        let ran = sandbox.file(name, text).run(&format!("d {QUICK}")).notes("reference d_brute.c");
        assert_eq!(ran.failure("wrong-answer")["path"], case);
    }
    sandbox.file("again", page(2)).run("paste d again").exits(0);
    assert!(!sandbox.path("stress-past").exists());
}

#[test]
fn a_first_page_puts_away_what_ran_with_a_solution_that_has_been_rewritten() {
    let sandbox = Sandbox::new();
    let case = finish_first_round(sandbox.file("d_1.in", "1\n").file("d_1.ans", "2\n"));
    sandbox.file("new", page(3)).run("paste d new").exits(0);
    assert_second_round_is_clean(&sandbox, &case);

    let sandbox = Sandbox::new();
    finish_first_round(sandbox.file("d.spec", "n\nwhere 1 <= n <= 2"));
    sandbox.file("new", page(3)).run("paste d new").notes("moved d.spec, 1 saved case to");
}

#[test]
fn a_first_page_for_the_same_solution_or_under_a_new_name_moves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.file("statement.txt", page(2)).file("brute.c", times(2)).file("d.c", times(3));
    sandbox.file("1.in", "5\n").file("1.ans", "10\n").run(&format!("d {QUICK}")).exits(1);
    sandbox.file("new", page(3)).run("paste e new").exits(0);
    sandbox.file("new", page(2)).run("paste d new").exits(0);
    assert!(!sandbox.path("stress-past").exists());
}
