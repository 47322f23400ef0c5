//! A run tests the files as they were when it started.

use crate::sandbox::*;

/// Its reference stands in for an editor, and saves `edited` over `file` as soon as it runs.
fn editing(file: &str, edited: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let save = format!("rename({:?}, {:?});", sandbox.path("edited"), sandbox.path(file));
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 1000").file("d_brute.c", c_echo(&save));
    sandbox.file("edited", edited);
    sandbox
}

#[test]
fn a_script_or_its_module_that_is_saved_half_typed_does_not_crash() {
    for file in ["d.py", "lib/reading.py"].into_iter().filter(|_| has("python3")) {
        let sandbox = editing(file, "print(");
        sandbox.file("d.py", "from lib import reading\nprint(reading.number())");
        sandbox.file("lib/reading.py", "def number():\n    return int(input())");
        sandbox.run("d --iters 30 --json --no-self-check").passes();
        assert_eq!(sandbox.read(file), "print(");
    }
}

#[test]
fn a_source_that_is_mended_during_the_run_gets_no_false_cause() {
    let sandbox = editing("d.c", &c_echo(""));
    let ran = sandbox.file("d.c", c_echo("n += n > 2;")).run("d --iters 30 --seed 1 --json");
    let failure = ran.failure("wrong-answer");
    assert!(failure["input"] == "3\n" && failure["cause"].is_null(), "{failure}");
    assert_eq!(sandbox.read("d.c"), c_echo(""));
}
