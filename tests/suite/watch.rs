//! `--watch` starts afresh at each save.

use std::fs::File;

use crate::sandbox::*;

#[test]
fn a_save_of_any_of_the_problems_files_starts_the_run_afresh() {
    let sandbox = Sandbox::new();
    sandbox
        .file("d.c", format!("#include \"step.h\"\n{}", c_echo("n += STEP;")))
        .file("step.h", "#define STEP 0");
    sandbox.file("d_brute.c", c_echo("")).file("d.spec", "n\nwhere 1 <= n <= 10^9");
    let log = File::create(sandbox.path(".tmp/log")).unwrap();
    let mut command = sandbox.stress("d --watch --time 1h --no-self-check");
    let mut watching = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let has_shown = |words: &str, times: usize| {
        wait_until(words, || sandbox.read(".tmp/log").matches(words).count() >= times);
    };
    has_shown("in this folder", 1);
    sandbox.file("c.c", "another problem").file("step.h", "#define STEP (n == 31415926)");
    has_shown("step.h has changed", 1);
    sandbox.file("d_1.ans", "31415926\n").file("d_1.in", "31415926\n");
    has_shown("WRONG ANSWER on ./d_1.in", 1);
    sandbox.file("d.c", "int main(");
    has_shown("does not compile", 1);
    // Between two runs, the temporary files may be tidied away.
    sandbox.shell("rm -r .tmp/stress-*").exits(0);
    sandbox.file("d.c", c_echo("n++;"));
    has_shown("WRONG ANSWER", 2);
    sandbox.shell(&format!("kill -INT {}", watching.id())).exits(0);
    assert_eq!(watching.wait().unwrap().code(), Some(130));
    let log = sandbox.read(".tmp/log");
    assert!(!log.contains("c.c has changed") && !log.contains("INTERRUPTED"), "{log}");
}
