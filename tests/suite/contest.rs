//! A folder that holds a whole contest: each solution gets its own files.

use crate::sandbox::*;

const QUICK: &str = "--seed 1 --iters 30 --no-self-check --json";
const ECHO_STATEMENT: &str =
    "Input\nThe only line contains an integer n (1 <= n <= 100).\n\nOutput\nPrint n.\n";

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
    sandbox.file("b.py", "").run("b").refuses("b may mean b.c or b.py");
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
fn a_shared_file_is_warned_of_and_gives_way_to_an_own_one() {
    let sandbox = contest();
    sandbox.file("checker.c", "int main() { return 0; }");
    let report = sandbox.run(&format!("b {QUICK} --strict")).exits(2).json();
    assert_eq!(kinds(&report), ["shared-file"]);
    assert_mentions(&report["warnings"][0]["message"], "checker.c");
    sandbox.file("b_check.c", "#include <stdio.h>\nint main(int c, char **v) { return fgetc(fopen(v[2], \"r\")) != fgetc(fopen(v[3], \"r\")); }");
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

#[test]
fn a_corpus_that_is_named_after_the_folder_is_still_used() {
    let sandbox = Sandbox::new();
    sandbox.file("p/sol.c", c_echo("n += n == 777;")).file("p/brute.c", c_echo(""));
    sandbox.file("p/sol.spec", "n\nwhere 1 <= n <= 1000").file("corpus/p/mine.in", "777\n");
    let failure = sandbox.run(&format!("p/sol.c {QUICK}")).failure("wrong-answer");
    assert_eq!(failure["path"], "corpus/p/mine.in");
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
    let is_near = "FILE *in = fopen(words[1], \"r\"), *out = fopen(words[2], \"r\"); int n, printed;\n\
        return count != 3 || fscanf(in, \"%d\", &n) + fscanf(out, \"%d\", &printed) != 2 || printed < n || printed > n + 1;";
    sandbox.file(
        "any.c",
        format!("#include <stdio.h>\nint main(int count, char **words) {{ {is_near} }}"),
    );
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
