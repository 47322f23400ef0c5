//! Answers that were saved from a reference which has changed since.

use crate::sandbox::*;

const SEARCH: &str = "d --seed 1 --iters 60 --no-self-check";

/// The reference was wrong on 7, and has been mended. Returns the saved case, without its extension.
fn saved_from_a_wrong_reference(sandbox: &Sandbox) -> String {
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1000").file("d.c", c_echo(""));
    sandbox.file("d_brute.c", c_echo("n += n > 6;"));
    let failure = sandbox.run(&format!("{SEARCH} --json")).failure("wrong-answer");
    sandbox.file("d_brute.c", c_echo(""));
    failure["path"].as_str().unwrap().replace(".in", "")
}

#[test]
fn a_search_renews_a_saved_answer_and_keeps_a_copy_but_a_replay_does_not() {
    let sandbox = Sandbox::new();
    let answer = saved_from_a_wrong_reference(&sandbox) + ".out";
    sandbox.run("replay d --no-self-check").refuses("stale");
    assert_eq!(sandbox.read(&answer), "8\n");
    sandbox.run(SEARCH).exits(0).notes("which is renewed");
    assert_eq!(sandbox.read(&answer), "7\n");
    assert_eq!(sandbox.shell("cat corpus/d/about/*.out").stdout, "8\n");
    sandbox.run("replay d --no-self-check").exits(0);
}

#[test]
fn an_answer_from_version_0_3_is_renewed_too() {
    let sandbox = Sandbox::new();
    let answer = saved_from_a_wrong_reference(&sandbox) + ".out";
    sandbox.shell("sed -i -e /^proved/d -e /^answer/d corpus/d/about/*.toml").exits(0);
    sandbox.run(SEARCH).exits(0);
    assert_eq!(sandbox.read(&answer), "7\n");
    sandbox.file(&answer, "9\n").run(SEARCH).refuses("stale");
}

#[test]
fn an_answer_that_a_person_has_written_is_never_renewed() {
    let sandbox = Sandbox::new();
    let answer = saved_from_a_wrong_reference(&sandbox) + ".out";
    sandbox.file(&answer, "9\n").file("corpus/d/mine.in", "3\n").file("corpus/d/mine.out", "4\n");
    sandbox.run(SEARCH).refuses("stale");
    assert_eq!([sandbox.read(&answer), sandbox.read("corpus/d/mine.out")], ["9\n", "4\n"]);
}

#[test]
fn an_answer_from_version_0_3_that_the_reference_cannot_confirm_proves_nothing() {
    let sandbox = Sandbox::new();
    let case = saved_from_a_wrong_reference(&sandbox);
    sandbox.file("d_brute.c", c_echo("if (n > 6) pause();"));
    let replay = "replay d --no-self-check --time-limit 50ms --json";
    sandbox.shell("sed -i -e /^proved/d -e /^answer/d corpus/d/about/*.toml").exits(0);
    sandbox.run(replay).suspect("unconfirmed-answer");
    sandbox
        .shell(&format!("mv {case}.in corpus/d/mine.in; mv {case}.out corpus/d/mine.out"))
        .exits(0);
    sandbox.run(replay).failure("wrong-answer");
}
