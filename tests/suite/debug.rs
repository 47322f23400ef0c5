//! `replay --debug` shows the owner's own debug output.

use crate::sandbox::*;

fn with_saved_case(name: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 99").file(name, source);
    sandbox.file("corpus/d/a.in", "1\n").file("corpus/d/a.out", "1\n");
    sandbox.file("corpus/d/b.in", "41\n").file("corpus/d/b.out", "7\n");
    sandbox
}

#[test]
fn the_failing_case_runs_with_the_owners_macros_and_input_file_and_the_verdict_is_the_judges() {
    let source = "#include <stdio.h>\nint main(void) {\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n\
        int n; scanf(\"%d\", &n);\n#ifdef LOCAL\nfprintf(stderr, \"n = %d\\033\\n\", n);\n#endif\n\
        #ifdef DEBUG\nputs(\"here\");\n#endif\nprintf(\"%d\\n\", n);\n}\n";
    let ran = with_saved_case("d.c", source).run("replay d --debug --no-self-check").exits(1);
    let shown =
        "it prints this on corpus/d/b.in:\n\nstdout    here\n          41\nstderr    n = 41\\x1b\n";
    ran.prints("1 passed, 1 failed").prints("got       41\n").prints(shown);
}

#[test]
fn a_script_finds_the_same_names_in_its_environment() {
    let source =
        "import os, sys\nif os.getenv('LOCAL'): print('seen', file=sys.stderr)\nprint(input())\n";
    let sandbox = with_saved_case("d.py", source);
    assert_eq!(sandbox.run("replay d --debug --json").exits(1).json()["debug"]["stderr"], "seen\n");
    sandbox.run("replay --debug").refuses("name one");
}
