//! `stress assist`: what it asks, its rounds, its refusals, and the files that it leaves.

use crate::model::*;
use crate::sandbox::*;

const SOLUTION: &str = "number = int(input())\nprint(2 * number + (number == 31))\n";
const WRONG: &str = "print(int(input()))";
/// It passes the sample.
const SUBTLY_WRONG: &str = "n = int(input())\nprint(2 * min(n, 22))";

#[test]
fn two_brute_forces_agree_and_the_counterexample_says_whose_answer_it_has() {
    let sandbox = problem(DOUBLING);
    sandbox.file("d.py", SOLUTION);
    sandbox.run("d --seed 1 -v").doubts("[no-reference]").prints(": stress assist d\n");
    let ran = sandbox.assist("", &[&brute(RIGHT), &brute(ALSO_RIGHT)]).exits(0);
    assert_eq!(ran.stderr.matches("rated contests").count(), 1);
    ran.notes(RIGHT)
        .prints("passes 1 of 1 sample, and agrees with a second brute force on 40 inputs");
    assert_eq!(sandbox.files(), "d.py d.txt d_brute.py");
    let written = sandbox.read("d_brute.py");
    assert!(
        written.starts_with("# Written by a language model")
            && written.ends_with(&format!("\n{RIGHT}\n"))
    );
    for prompt in [1, 2].map(|call| sandbox.prompt(call)) {
        assert_has(&prompt, "Print twice n.");
        assert!(
            !["number == 31", RIGHT, "`spec`"].iter().any(|words| prompt.contains(words)),
            "{prompt}"
        );
    }
    sandbox
        .run("d --seed 1")
        .exits(1)
        .prints("This rests on d_brute.py, which a language model wrote");
    let failure = sandbox.run("replay d --json").failure("wrong-answer");
    assert_mentions(&failure["model_written"][0], "d_brute.py");
    sandbox.file("d.py", RIGHT).run("d --seed 1").exits(0).prints("rests on      d_brute.py");
    sandbox.assist("", &[]).exits(0).notes("lacks nothing");
    sandbox.file("d_brute.py", RIGHT).file("d.py", SOLUTION);
    assert!(!sandbox.run("d --seed 1").exits(1).stdout.contains("model"));
}

#[test]
fn a_crash_does_not_rest_on_the_brute_force() {
    let sandbox = problem(DOUBLING);
    sandbox.file("d_brute.py", format!("# Written by a language model\n{RIGHT}"));
    sandbox.file("d.py", "print(14 // (int(input()) == 7))");
    let failure = sandbox.run("d --seed 1 --json").failure("runtime-error");
    assert_eq!(failure["model_written"], serde_json::json!([]));
}

#[test]
fn a_flaw_goes_back_with_its_input_for_three_rounds() {
    let (sandbox, wrong) = (problem(DOUBLING), &brute(WRONG));
    sandbox.assist("", &[wrong, wrong, wrong]).refuses("after 3 rounds");
    assert_eq!(sandbox.files(), "d.txt");
    let unlabelled = &block("python", RIGHT);
    sandbox
        .assist("", &[wrong, &brute("1 +"), &brute(RIGHT), unlabelled, wrong, &brute(ALSO_RIGHT)])
        .exits(0);
    assert_has(&sandbox.prompt(2), "Print twice n.");
    assert_has(&sandbox.prompt(2), &format!("```brute.py\n{WRONG}\n```"));
    assert_has(
        &sandbox.prompt(2),
        "d_brute.py fails this sample:\n7\nIt prints:\n7\nThe sample's answer is:\n14",
    );
    assert_has(&sandbox.prompt(3), "SyntaxError");
    assert_has(&sandbox.prompt(5), "no block labelled `brute.py`");
    assert!(!sandbox.prompt(6).contains(RIGHT) && !sandbox.prompt(3).contains(".tmp"));
}

#[test]
fn a_brute_force_that_passes_the_samples_is_caught_by_the_second() {
    let sandbox = problem(DOUBLING);
    let [subtle, right, also_right] = &[SUBTLY_WRONG, RIGHT, ALSO_RIGHT].map(brute);
    sandbox
        .assist("", &[subtle, right, subtle, right, subtle, right])
        .refuses("disagree on this input:\n23\n");
    assert_eq!(sandbox.files(), "d.txt");
    sandbox.assist("", &[subtle, right, also_right, "Mine is right."]).exits(0);
    assert_has(&sandbox.prompt(3), "input:\n23\nYours prints:\n44\nThe other prints:\n46");
    assert_has(&sandbox.prompt(4), "Yours prints:\n46");
    assert!(!sandbox.prompt(3).contains(RIGHT) && sandbox.read("d_brute.py").contains(ALSO_RIGHT));
}

#[test]
fn a_models_answer_does_not_outlive_its_brute_force() {
    let sandbox = problem(DOUBLING);
    sandbox.file("d.py", RIGHT).file("reply", brute(SUBTLY_WRONG));
    sandbox.run("assist d --yes --reply reply").exits(0);
    sandbox.run("d --seed 1").exits(1);
    sandbox.run("replay d").exits(1).prints("This rests on d_brute.py");
    sandbox.file("d_brute.py", ALSO_RIGHT).run("d --seed 1").exits(0);
}

#[test]
fn a_draft_that_is_edited_while_the_model_works_is_kept() {
    let sandbox = problem(&DOUBLING.replace("\nOutput", " n is lucky.\nOutput"));
    sandbox.file("d_brute.py", RIGHT).file("reply", block("spec", "n\nwhere 1 <= n <= 40"));
    sandbox.run("paste d d.txt").refuses("d.spec");
    sandbox.run("assist d --yes --with 'echo \"# mine\" >> d.spec; cat reply'").exits(0);
    assert_has(&sandbox.read("d.spec.bak"), "# mine");
}

#[test]
fn a_copy_of_the_first_brute_force_is_no_second_opinion() {
    let right = &brute(RIGHT);
    problem(DOUBLING)
        .assist("", &[right, &brute(&format!("# Twice n.\n{RIGHT}  "))])
        .exits(0)
        .notes("no second, different brute force");
}

#[test]
fn a_chat_window_gets_the_prompt_and_the_follow_up() {
    let sandbox = problem(DOUBLING);
    sandbox.run("assist d --prompt").exits(0).prints("Print twice n.").notes("--reply FILE");
    assert_has(&sandbox.flaw_of(&brute(WRONG)), "fails this sample");
    let as_notepad_saves =
        brute(RIGHT).replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox
        .file("one", [vec![0xff, 0xfe], as_notepad_saves].concat())
        .file("two", brute(SUBTLY_WRONG));
    sandbox
        .run("assist d --yes --reply one --reply two")
        .refuses("disagree")
        .prints("The other prints:\n44");
    sandbox.run("assist d --yes --reply one").exits(0).notes("no second, different brute force");
    sandbox.file("two", brute(ALSO_RIGHT));
    sandbox
        .run("assist d.py --yes --force --reply one --reply two")
        .exits(0)
        .prints("agrees with a second");
}

#[test]
fn a_command_that_gives_no_reply_is_named_with_the_cause() {
    let sandbox = problem(DOUBLING);
    let commands = [
        ("no-such-model", "cannot run `no-such-model`"),
        ("echo no credit >&2; exit 3", "no credit"),
        ("true", "printed no reply"),
        ("echo Please log in", "no fenced block"),
        ("head -c 999 /dev/urandom | tr -d '`~'", "no fenced block"),
        ("printf '```brute.py\\nprint('", "cut off"),
        ("yes", "more than 1 MiB"),
    ];
    for (command, cause) in commands {
        Ran::of(sandbox.stress("assist d --yes").env("STRESS_ASSIST", command)).refuses(cause);
    }
    sandbox.run("assist d --yes --with 'sleep 999' --timeout 100ms").refuses("no reply in 100ms");
    Ran::of(sandbox.stress("assist d --yes").env_remove("STRESS_ASSIST"))
        .refuses("no model is named");
    sandbox.run("assist e --prompt").refuses("stress paste e");
    assert_eq!(sandbox.files(), "d.txt");
}

#[test]
fn no_code_is_run_without_consent() {
    let sandbox = problem(DOUBLING);
    let marks = format!("open({:?}, 'w')  # \x1b[2J\n{RIGHT}", sandbox.path("ran"));
    sandbox.file(".model/saved", brute(&marks));
    sandbox.run("assist d --reply .model/saved").refuses("--yes");
    sandbox.run("assist d --with 'touch ran'").refuses("--yes");
    let on_a_terminal = |answer: &str| {
        let script =
            "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
        sandbox.shell(&format!(
            "echo {answer} | python3 -c '{script}' stress assist d --reply .model/saved"
        ))
    };
    on_a_terminal("n").exits(2).prints("# \\x1b[2J").prints("Run it? [y/N]");
    assert_eq!(sandbox.files(), "d.txt");
    on_a_terminal("y").exits(0);
    assert_eq!(sandbox.files(), "d.txt d_brute.py ran");
}

#[test]
fn a_users_file_is_replaced_only_by_force_and_is_kept() {
    let sandbox = problem(&DOUBLING.replace("Print twice n.", "Print twice n, in any order."));
    sandbox.file("d_naive.py", ALSO_RIGHT);
    let check = block(
        "check.py",
        "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()",
    );
    let reply = &[brute(RIGHT), check, block("spec", "n\nwhere 1 <= n <= 9"), block("../d.py", "")]
        .concat();
    sandbox.assist("", &[reply]).exits(0).notes("not asked for: spec and brute.py");
    assert_eq!(sandbox.files(), "d.txt d_check.py d_naive.py");
    sandbox.assist("--force", &[reply, &brute(ALSO_RIGHT)]).exits(0).prints("d_naive.py.bak");
    assert_eq!(sandbox.files(), "d.txt d_brute.py d_check.py d_check.py.bak d_naive.py.bak");
    assert_eq!(sandbox.read("d_naive.py.bak"), ALSO_RIGHT);
}

#[test]
fn the_users_own_mistakes_are_not_sent_to_the_model() {
    let sandbox = problem(&DOUBLING.replace("\nOutput", " n is lucky.\nOutput"));
    sandbox.file("d_brute.py", "1 +").assist("", &[]).refuses("does not compile");
    let spec = &block("spec", "n\nwhere 1 <= n <= 40");
    sandbox.file("d_brute.py", WRONG).assist("", &[spec]).refuses("d_brute.py fails this sample");
}

#[test]
fn if_one_file_cannot_be_written_then_none_is() {
    let sandbox = problem(DOUBLING);
    let check = block(
        "check.py",
        "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()",
    );
    sandbox.file("d_check.py/in-the-way", "").file(".model/saved", brute(RIGHT) + &check);
    sandbox.run("assist d --yes --reply .model/saved").refuses("cannot write d_check.py");
    assert_eq!(sandbox.files(), "d.txt");
}

#[test]
fn a_solution_among_the_notes_is_not_in_the_prompt() {
    let sandbox = problem(&format!("My try:\n{SOLUTION}\n{DOUBLING}"));
    let ran = sandbox.file("d.py", SOLUTION).run("assist d --prompt").exits(0);
    let prompt = ran.notes("so no prompt has them").notes("number == 31").stdout;
    assert!(prompt.contains("Print twice n.") && !prompt.contains("number == 31"), "{prompt}");
}

#[test]
fn each_spec_in_the_prompt_generates_inputs_that_it_accepts() {
    let sandbox = problem(&DOUBLING.replace("\nOutput", " n is lucky.\nOutput"));
    let prompt = sandbox.run("assist d --prompt").exits(0).prints("- n is lucky.").stdout;
    let specs = Vec::from_iter(
        prompt.split("```spec\n").skip(1).filter_map(|rest| rest.split("```").next()),
    );
    assert!(specs.len() > 5);
    for spec in specs {
        sandbox.file("p.spec", spec);
        for index in [0, 40, 90] {
            let generate =
                format!("stress gen --problem p.spec --strict --seed 1 --index {index} > case");
            sandbox.shell(&format!("{generate} && stress validate --problem p.spec case")).exits(0);
        }
    }
}
