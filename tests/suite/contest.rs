//! A folder that holds a whole contest: each solution gets its own files.

use crate::sandbox::*;

const QUICK: &str = "--seed 1 --iters 30 --no-self-check --json";
const ECHO_STATEMENT: &str =
    "Input\nThe only line contains an integer n (1 <= n <= 100).\n\nOutput\nPrint n.\n";

/// A checker that allows one more than the input.
const IS_NEAR: &str = "#include <stdio.h>\nint main(int count, char **words) { int n, printed;\n\
    FILE *in = fopen(words[1], \"r\"), *out = fopen(words[2], \"r\");\n\
    return fscanf(in, \"%d\", &n) + fscanf(out, \"%d\", &printed) != 2 || printed < n || printed > n + 1; }";

/// `b.c` is wrong from 2 on.
fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("b.c", c_echo("n += n > 1;")).file("B-Brute.c", c_echo(""));
    sandbox.file("b.txt", ECHO_STATEMENT);
    sandbox
}

#[test]
fn a_name_finds_its_source_its_own_files_and_its_own_corpus() {
    let sandbox = contest();
    sandbox.file("a.c", "").file("a.spec", "x\nwhere -5 <= x <= -1").file("a_check.c", "");
    sandbox
        .file("a_1.in", "-1\n")
        .file("b1.spec", "")
        .file("b1_gen.py", "")
        .file("b", "an old build");
    let ran = sandbox.run(&format!("b {QUICK}"));
    assert_eq!(kinds(&ran.json()), [""; 0]);
    assert_eq!(ran.failure("wrong-answer")["input"], "2\n");
    assert_eq!(sandbox.cases("corpus/b"), ["2\n"]);
    sandbox.run("replay b --no-self-check").exits(1);
    sandbox.run("e").refuses("there is no program e");
}

#[test]
fn other_problems_specs_are_neither_used_nor_in_the_way() {
    let sandbox = contest();
    sandbox.file("a.spec", "x\nwhere -5 <= x <= -1");
    sandbox.run(&format!("b.c {QUICK}")).failure("wrong-answer");
    sandbox.file("p.spec", "").file("q.spec", "");
    sandbox.run(&format!("b.c --statement b.txt --fresh {QUICK}")).failure("wrong-answer");
}

#[test]
fn a_file_that_is_named_for_no_problem_is_used_only_where_there_is_one() {
    let sandbox = Sandbox::new();
    let spec = "n\nwhere 1 <= n <= 100";
    sandbox.file("d.c", c_echo("")).file("d.spec", spec).file("brute.c", c_echo(""));
    sandbox.run(&format!("d {QUICK}")).passes();
    sandbox.file("c.c", c_echo("n++;")).file("c.spec", spec).file("brute.c", c_echo("n++;"));
    sandbox.run("d --iters 30 --no-self-check").doubts("rename brute.c to d_brute.c");
    assert!(!sandbox.path("corpus").exists());
    sandbox.run(&format!("c brute {QUICK} --strict")).passes();
}

#[test]
fn of_two_languages_the_one_saved_last_is_taken_except_in_ci() {
    let sandbox = contest();
    sandbox.file("b.cpp", "old").shell("touch -t 202001010000 b.cpp").exits(0);
    let ran =
        sandbox.run(&format!("b {QUICK}")).notes("b.c is taken, since it was saved after b.cpp");
    ran.failure("wrong-answer");
    sandbox.shell("CI=true stress b").refuses("b may mean b.c or b.cpp");
}

#[test]
fn a_flag_replaces_only_its_own_part_and_the_log_says_which() {
    let sandbox = contest();
    sandbox.file("g.c", "int printf(const char *, ...); int main(int c, char **v) { printf(\"%c\\n\", '1' + v[1][4] % 9); }");
    sandbox.file("b_check.c", IS_NEAR).file("b.toml", "memory-limit = '64M'");
    let ran =
        sandbox.run("b B-Brute.c --generator g.c --seed 1 --iters 5 --no-self-check -v").exits(0);
    ran.prints("on b")
        .notes("generator is from the command line")
        .notes("memory is from b.toml")
        .notes("checker is from the names of the files");
}

#[test]
fn a_pasted_page_is_used_beside_a_generator_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.file("sol.c", c_echo("n += n == 77;")).file("brute.c", c_echo(""));
    sandbox.file("gen.c", "int puts(const char *); int main(void) { puts(\"1\"); }");
    sandbox.file("page", format!("{ECHO_STATEMENT}Sample Input\n77\nSample Output\n77\n"));
    sandbox.run("paste sol page").exits(0);
    assert_eq!(sandbox.run(&format!("sol {QUICK}")).failure("wrong-answer")["input"], "77\n");
}

#[test]
fn only_a_real_answer_is_one() {
    let sandbox = contest();
    sandbox.file("b.c", c_echo("")).file("b.in", "7\n").file("b.out", b"\x7fELF\x02\xff");
    sandbox.file("b_1.in", "8\n").file("b_1.ans", " \r\n");
    sandbox.file("b_2.in", "9\n").file("b_2.ans", "9\n").file("b_2.out", "an earlier try's\n");
    sandbox.run(&format!("b {QUICK}")).notes("3 samples").passes();
}

#[test]
fn a_stress_loop_that_is_called_check_is_no_checker() {
    let sandbox = contest();
    sandbox.file("check.c", "int system(const char *); int main(void) { system(\"true\"); }");
    sandbox.run(&format!("b {QUICK}")).failure("wrong-answer");
}

#[test]
fn the_editors_samples_and_a_solutions_settings_are_found() {
    for (input, answer) in [("b_1.in", "b_1.ans"), ("b_input1.txt", "b_output1.txt")] {
        let sandbox = contest();
        sandbox.file("b.c", c_echo("n += n == 77;")).file(input, "77\n").file(answer, "77\n");
        sandbox.file("a.c", "").file("a_input1.txt", "x\n").file("b.toml", "name = 'second'");
        let failure = sandbox.run("b --iters 1 --no-self-check --json").failure("wrong-answer");
        assert_mentions(&failure["path"], "corpus/second/");
    }
}

fn prob(fields: &str) -> String {
    format!(r#"{{"tests": [{{"input": "1\n", "output": "1\n"}}], {fields}}}"#)
}

#[test]
fn a_prob_is_read_as_cph_means_it() {
    let (sandbox, own) = (contest(), ".cph/.b.c_01.prob");
    sandbox.file(
        own,
        prob(r#""timeLimit": 1500.5, "memoryLimit": 244.140625, "customCheckerPath": "/home/x/any.c""#),
    );
    sandbox.run("b --iters 30 --no-self-check").doubts("[no-checker]");
    sandbox.file("any.c", IS_NEAR.replace("return ", "return count != 3 || "));
    sandbox.run("b --iters 30 --no-self-check --fresh").exits(0).prints("of the judge's 1.5s");
    sandbox.file(own, prob(r#""interactive": true"#)).run("b").refuses("--interactor");
}

#[test]
fn a_prob_of_another_source_or_of_an_old_path_is_not_used() {
    let sandbox = contest();
    sandbox.file(".cph/.a.cpp_01.prob", prob(r#""interactive": true"#));
    sandbox.run(&format!("b {QUICK}")).failure("wrong-answer");
    let current = format!(r#""srcPath": {:?}"#, sandbox.path("b.c"));
    sandbox.file(".cph/.b.c_02.prob", prob(&current));
    sandbox.file(".cph/.b.c_01.prob", prob(r#""srcPath": "/moved/b.c", "interactive": true"#));
    sandbox.run(&format!("b {QUICK}")).failure("wrong-answer");
}
