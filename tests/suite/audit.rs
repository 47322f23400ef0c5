//! Each check that `stress assist` puts a reply to.

use crate::model::*;
use crate::sandbox::*;

const SPLITTING: &str = "Split the number.\nInput\nThe only line contains an integer n (1 ≤ n ≤ 40).\nOutput\n\
    Print two positive integers whose sum is n, or -1 if there are none. If there are several answers, print any of them.\n\
    Sample Input\n7\nSample Output\n3 4\n";
const SPLITS: &str = "n = int(input())\nprint(*([1, n - 1] if n > 1 else [-1]))";
const SPLITS_OTHERWISE: &str = "n = int(input())\nprint(*([n - 1, 1] if n > 1 else [-1]))";
const IS_A_SPLIT: &str = "out == ans if ans == ['-1'] else len(out) == 2 and all(map(str.isdigit, out)) and sum(map(int, out)) == n";

/// It accepts where the expression holds, of `n` and of the words in `out` and `ans`.
fn checker(is_right: &str) -> String {
    let reading = "import sys\n[n], out, ans = [open(path).read().split() for path in sys.argv[1:4]]\nn = int(n)";
    block("check.py", &format!("{reading}\nsys.exit(0 if ({is_right}) else 1)"))
}

fn lucky() -> Sandbox {
    let statement =
        DOUBLING.replace("≤ 40).", "≤ 400). It is guaranteed that the number is lucky.");
    let sandbox = problem("");
    sandbox
        .file(".page", statement)
        .shell("rm d.txt; stress paste d < .page")
        .refuses("stress assist d");
    sandbox
}

#[test]
fn a_brute_force_has_to_survive_and_to_answer() {
    let sandbox = problem(DOUBLING);
    let flaws = [
        ("n = int(input())\nprint(2 * n // (n != 12))", "on this input:\n12\n"),
        ("exit(77)", "exits with 77 on this sample"),
        ("n = int(input())\nif n != 7: exit(77)\nprint(14)", "exits with 77 on nearly every"),
        ("n = int(input())\nif n != 7: raise MemoryError\nprint(14)", "too slow"),
    ];
    for (code, flaw) in flaws {
        assert_has(&sandbox.flaw_of(&brute(code)), flaw);
    }
}

#[test]
fn a_brute_force_may_be_too_slow_for_a_sample_but_may_not_give_up() {
    let statement = "Input\nThe only line contains a string s of lowercase letters (1 ≤ |s| ≤ 300).\nOutput\nPrint its length.\n\
        Sample Input\nab\nSample Output\n2\nSample Input\nabcdefghijkl\nSample Output\n12\n";
    let sandbox = problem(statement);
    assert_has(
        &sandbox.flaw_of(&brute("s = input()\nif len(s) < 20: print(len(s))")),
        "prints nothing",
    );
    sandbox.file("saved", brute("s = input()\nif 'ab' in s: raise MemoryError\nprint(len(s))"));
    sandbox
        .run("assist d --yes --reply saved")
        .refuses("nothing shows that this brute force is right");
    sandbox.file("saved", brute("s = input()\nif len(s) > 9: raise MemoryError\nprint(len(s))"));
    sandbox.run("assist d --yes --reply saved").exits(0).prints("passes 1 of 2 samples");
}

#[test]
fn a_checker_has_to_accept_right_answers_and_reject_spoilt_ones() {
    let sandbox = problem(SPLITTING);
    assert_has(&sandbox.flaw_of(&brute(SPLITS)), "no block labelled `check.py`");
    let flaws = [
        ("False", "a sample's own answer is not accepted"),
        ("out == ans", "or the checker is too strict. d_brute.py fails this sample"),
        ("n != 20", "rejects the reference's own answer"),
        ("True", "accepts an empty output"),
        ("out[0] != ''", "IndexError"),
        ("len(out) == len(ans)", "last word is junk"),
        ("len(out) == len(ans) and out[-1].lstrip('-').isdigit()", "last word is changed"),
        (&format!("out == ['-1'] or ({IS_A_SPLIT})"), "denies that there is an answer"),
    ];
    for (is_right, flaw) in flaws {
        assert_has(&sandbox.flaw_of(&(brute(SPLITS) + &checker(is_right))), flaw);
    }
}

#[test]
fn a_checker_has_to_take_a_verdict_in_any_case_that_the_statement_allows() {
    let statement = DOUBLING
        .replace(
            "Print twice n.",
            "Print YES if n is odd, and NO otherwise. You can output the answer in any case.",
        )
        .replace("14", "YES");
    let reply = brute("print('YES' if int(input()) % 2 else 'NO')") + &checker("out == ans");
    assert_has(&problem(&statement).flaw_of(&reply), "rejects this answer to a sample:\nyES");

    let lenient = checker("str(out).lower() == str(ans).lower()");
    let sandbox = problem(&statement);
    sandbox.file("saved", reply.replace(&checker("out == ans"), &lenient));
    sandbox.run("assist d --yes --reply saved").exits(0).notes("only one right output");
}

#[test]
fn a_checker_that_has_met_no_answer_is_not_kept() {
    let sandbox = problem(SPLITTING.split("Sample Input").next().unwrap());
    sandbox.file("d.toml", "no-reference = true").file("saved", checker("False"));
    sandbox.run("assist d --yes --reply saved").refuses("no answer to try this checker on");
}

#[test]
fn a_checker_that_crashes_on_the_second_brute_force_goes_back_to_its_own_author() {
    let sandbox = problem(SPLITTING);
    let fragile = checker("{'1': True, '3': True, '-1': True}[out[0]]");
    sandbox.file("one", brute(SPLITS) + &fragile).file("two", brute(SPLITS_OTHERWISE));
    sandbox.run("assist d --yes --reply one --reply two").refuses("KeyError").notes("first chat");
}

#[test]
#[ignore = "a long search"]
fn with_a_models_checker_another_right_answer_passes_and_a_wrong_one_is_caught() {
    let sandbox = problem(SPLITTING);
    sandbox
        .assist("", &[&(brute(SPLITS) + &checker(IS_A_SPLIT)), &brute(SPLITS_OTHERWISE)])
        .exits(0)
        .notes("accepts every output with two words swapped");
    sandbox.file("d.py", SPLITS_OTHERWISE).run("d --seed 1 --strict").exits(0);
    sandbox.file("d.py", "print(3, int(input()) - 3)");
    sandbox.run("d --seed 1").exits(1).prints("This rests on d_brute.py and d_check.py");
    sandbox.shell("rm -r corpus d_check.py; sed -i 's/^3 4/1 6/' d.txt");
    sandbox.run("d --seed 1 -v").doubts("[no-checker]").prints(": stress assist d");
}

#[test]
fn a_checker_that_is_too_strict_is_not_left_to_the_second_brute_force() {
    let sandbox = problem(&SPLITTING.replace("3 4", "1 6"));
    let (strict, other) = (&(brute(SPLITS) + &checker("out == ans")), &brute(SPLITS_OTHERWISE));
    sandbox.assist("", &[strict, other, &checker(IS_A_SPLIT), other]).exits(0);
    assert_has(&sandbox.prompt(3), "or the checker is too strict");
    sandbox
        .file(".page", strict)
        .run("assist d --yes --force --reply .page")
        .exits(0)
        .notes("may reject the others");
}

#[test]
fn a_better_answer_from_the_second_brute_force_is_a_disagreement() {
    let sandbox = problem(DOUBLING);
    let most = block(
        "check.py",
        "import sys\nout, ans = [open(path).read().strip() for path in sys.argv[2:4]]\n\
        sys.exit(0 if out == ans else 3 if out.isdigit() and int(out) > int(ans) else 1)",
    );
    sandbox
        .file("one", brute("print(2 * min(int(input()), 22))") + &most)
        .file("two", brute(RIGHT));
    sandbox
        .run("assist d --yes --reply one --reply two")
        .refuses("disagree")
        .notes("better than the answer")
        .notes("to the first chat")
        .notes("in the other order");
}

#[test]
fn a_spec_is_held_to_the_samples_and_to_what_the_statement_plainly_says() {
    let sandbox = lucky();
    let flaws = [
        ("n\nwhere 1 <= n <=", "d.spec:3"),
        ("n\nwhere 8 <= n <= 400", "this sample is refused:\n7\n"),
        (
            "n\nwhere 1 <= n <= 4000",
            "breaks the statement's \"The only line contains an integer n (1 ≤ n ≤ 400).\"",
        ),
        ("N\nwhere 1 <= N <= 9", "lets N reach 400"),
        ("n\nwhere 1 <= n <= 400; unread \"lucky\"", "no validator"),
        ("n\nwhere n in {7, 1,000, 400}", "is read as 0"),
    ];
    for (spec, flaw) in flaws {
        assert_has(&sandbox.flaw_of(&(block("spec", spec) + &brute(RIGHT))), flaw);
    }
}

#[test]
fn a_promise_that_the_spec_may_have_dropped_is_named() {
    let picky = brute("n = int(input())\nif n % 7: exit(77)\nprint(2 * n)");
    let sandbox = lucky();
    sandbox.file(".saved", block("spec", "n\nwhere 1 <= n <= 400") + &picky);
    let ran = sandbox.run("assist d --yes --reply .saved").exits(0);
    ran.notes("look for each in it:\n  \"It is guaranteed")
        .notes("calls most generated inputs invalid");
}

#[test]
#[ignore = "a long search"]
fn a_spec_and_a_validator_replace_the_pasted_draft() {
    let sandbox = lucky();
    sandbox.file("d_brute.py", RIGHT).file("d.py", "print(2 * min(int(input()), 7))");
    sandbox.run("d --seed 1 -v").doubts("[unread-rule]").prints(": stress assist d");
    let with_validator =
        |code| block("spec", "n\nwhere 1 <= n <= 400") + &block("validator.py", code);
    assert_has(&sandbox.flaw_of(&with_validator("exit(1)")), "this sample is refused");
    sandbox
        .assist("", &[&with_validator("int(input())")])
        .exits(0)
        .notes("may not check the promise");
    sandbox.shell("rm d.spec d_validator.py");
    sandbox.assist("", &[&with_validator("assert int(input()) % 7 == 0")]).exits(0);
    assert_eq!(sandbox.files(), "d.py d.spec d.txt d_brute.py d_validator.py");
    let ran = sandbox.run("d --seed 1").exits(1).prints("\n\n14\n\n");
    ran.prints("This rests on d.spec and d_validator.py");
}

#[test]
fn a_spec_that_the_user_has_edited_stays_and_gets_a_validator() {
    let sandbox = lucky();
    let edited = sandbox.read("d.spec").replace("n <= 400", "n <= 50");
    sandbox.file("d.spec", &edited).file("d_brute.py", RIGHT);
    let reply = block("spec", "n\nwhere 1 <= n <= 400")
        + &block("validator.py", "assert int(input()) % 7 == 0");
    sandbox.assist("", &[&reply]).exits(0);
    assert_has(&sandbox.prompt(1), "the number is lucky");
    assert_eq!(
        (sandbox.read("d.spec"), sandbox.files()),
        (edited, "d.spec d.txt d_brute.py d_validator.py".to_owned())
    );
}

#[test]
fn a_generator_and_a_validator_stand_in_for_a_spec_that_cannot_be_written() {
    let statement = "Input\nA sentence, in which blanks may follow each other.\nOutput\nCount its blanks.\n\
        Sample Input\na  b\nSample Output\n2\n";
    let sandbox = problem(statement);
    sandbox
        .file("d_brute.py", "print(input().count(' '))")
        .file("d.py", "print(min(input().count(' '), 2))");
    let generator = block("gen.py", "import sys\nprint('a' + ' ' * (int(sys.argv[1]) % 5) + 'b')");
    let validator = block("validator.py", "import re\nassert re.fullmatch('a *b', input())");
    assert_has(&sandbox.flaw_of(&generator), "no block labelled `validator.py`");
    assert_has(&sandbox.flaw_of(&(block("gen.py", "print('ab')") + &validator)), "for every seed");
    assert_has(
        &sandbox.flaw_of(&(generator.clone() + &block("validator.py", "pass"))),
        "the validator accepts",
    );
    let withdrawn = block("spec", "# It cannot be written.") + &generator + &validator;
    sandbox.assist("", &[&block("spec", "n\nwhere 1 <= n <= 9"), &withdrawn]).exits(0);
    sandbox.run("d --seed 1").exits(1).prints("\na   b\n");
}

#[test]
fn an_interactor_has_to_reject_nonsense_and_accept_the_models_solution() {
    let sandbox = problem("");
    sandbox.file(".page",
        "This is an interactive problem.\nThe judge prints a number up to 9. Answer with its double.\n");
    sandbox.shell("rm d.txt; stress paste d < .page").refuses("stress assist");
    let reply = |judging: &str, solution: &str| {
        let interactor = format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n{judging}"
        );
        [
            block("spec", "n\nwhere 1 <= n <= 9"),
            block("interactor.py", &interactor),
            brute(solution),
        ]
        .concat()
    };
    let strict = "sys.exit(sys.stdin.readline().strip() != str(2 * n))";
    assert_has(&sandbox.flaw_of(&reply("", RIGHT)), "accepts a solution that does only `exit 0`");
    assert_has(&sandbox.flaw_of(&reply("assert int(input()) == 2 * n", RIGHT)), "EOFError");
    assert_has(&sandbox.flaw_of(&reply(strict, "print(input())")), "The dialogue was");
    sandbox.assist("", &[&reply(strict, RIGHT)]).exits(0).prints("is accepted on 9 inputs");
    sandbox
        .file("d.py", "print(2 * min(int(input()), 5))")
        .run("d --seed 1")
        .exits(1)
        .prints("d_interactor.py");
}
