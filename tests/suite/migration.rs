//! The corpora that version 0.3 named after a try, a whole folder or a generator's folder still open whole.

use crate::sandbox::*;

const REPLAY: &str = "--no-self-check --json";

/// A case for the number 2, as version 0.3 saved it.
fn saved(sandbox: &Sandbox, corpus: &str, solver: &str, problem: &str) {
    let about = format!(
        "format = 1\nverdict = \"wrong-answer\"\nseed = 1\nindex = 3\nsolver = \"{solver}\"\n\
         printed = \"3\"\nversion = \"0.3.0\"\nproblem = \"{problem}\"\n"
    );
    sandbox.file(&format!("{corpus}/about/53c234e5e847.toml"), about);
    sandbox
        .file(&format!("{corpus}/53c234e5e847.in"), "2\n")
        .file(&format!("{corpus}/53c234e5e847.out"), "2\n");
}

fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["r/c", "r/d"] {
        sandbox
            .file(&format!("{name}.c"), c_echo("n += n > 1;"))
            .file(&format!("{name}_brute.c"), c_echo(""));
        sandbox.file(&format!("{name}.spec"), "n\nwhere 1 <= n <= 100");
    }
    sandbox
}

#[test]
fn a_trys_corpus_joins_its_problems() {
    let sandbox = contest();
    sandbox.file("r/d_fast.c", c_echo("n += n == 9;")).file("corpus/d/hack.in", "9\n");
    saved(&sandbox, "corpus/d_fast", "r/d_fast.c", "../r/d_fast.c");
    sandbox.file("corpus/d_fast/hack.in", "8\n").file("corpus/d_fast/hack.ans", "8\n");
    let ran = sandbox.run(&format!("replay r/d_fast {REPLAY}")).notes("moved 2 saved cases");
    assert_eq!(ran.failure("wrong-answer")["path"], "corpus/d/hack.in");
    assert_eq!(sandbox.cases("corpus/d"), ["2\n", "8\n", "9\n"]);
    assert_eq!(sandbox.read("corpus/d/hack-2.ans"), "8\n");
    assert!(sandbox.read("corpus/d/about/53c234e5e847.toml").contains("0.3.0"));
    assert!(!sandbox.path("corpus/d_fast").exists());
}

#[test]
fn a_whole_folders_corpus_gives_each_case_to_the_problem_that_saved_it() {
    for signed in ["../r", "../r/g.c"] {
        let sandbox = contest();
        saved(sandbox.file("r/g.c", ""), "corpus/r", "r/d.c", signed);
        sandbox.file("corpus/r/mine.in", "7\n");
        let ran = sandbox.run(&format!("replay r/c {REPLAY}")).refuses("there are no cases");
        assert_eq!(kinds(&ran.json()), ["shared-file"]);
        sandbox.run(&format!("replay r/d {REPLAY}")).failure("wrong-answer");
        assert_eq!(sandbox.cases("corpus/d"), ["2\n", "7\n"]);
    }
}

#[test]
fn the_corpus_of_a_folder_with_one_problem_stays_where_it_is() {
    let sandbox = Sandbox::new();
    sandbox.file("p/d.c", c_echo("n += n == 777;")).file("p/brute.c", c_echo(""));
    sandbox.file("p/d.spec", "n\nwhere 1 <= n <= 1000").file("corpus/p/mine.in", "777\n");
    for problem in ["", "--problem p"] {
        let failure =
            sandbox.run(&format!("replay p/d.c {problem} {REPLAY}")).failure("wrong-answer");
        assert_eq!(failure["path"], "corpus/p/mine.in");
    }
}

#[test]
fn the_corpus_of_main_stays_with_the_folder_that_saved_into_it() {
    let sandbox = Sandbox::new();
    for name in ["A", "B"] {
        sandbox
            .file(&format!("{name}/main.c"), c_echo("n++;"))
            .file(&format!("{name}/brute.c"), c_echo(""));
        sandbox.file(&format!("{name}/main.spec"), "n\nwhere 1 <= n <= 100");
    }
    saved(&sandbox, "corpus/main", "A/main.c", "../A/main.c");
    sandbox.run("replay B").refuses("there are no cases");
    let failure = sandbox.run(&format!("replay A {REPLAY}")).failure("wrong-answer");
    assert_eq!(failure["path"], "corpus/main/53c234e5e847.in");
}

#[test]
fn a_folder_and_its_solution_name_one_corpus_whatever_else_has_moved() {
    let sandbox = contest();
    sandbox.shell("cp -R r s && stress r/d --iters 30 --no-self-check; stress s/d --iters 30 --no-self-check; mv r old").exits(0);
    let failure = sandbox.run(&format!("replay s/d {REPLAY}")).failure("wrong-answer");
    assert_mentions(&failure["path"], "corpus/s-d/");
    sandbox.shell("rm -r corpus && stress s/d --iters 30 --no-self-check").exits(1);
    let failure =
        sandbox.run(&format!("replay --problem s s/d.c {REPLAY}")).failure("wrong-answer");
    assert_mentions(&failure["path"], "corpus/d/");
}
