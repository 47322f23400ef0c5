//! `stress paste`, and the files that it leaves beside a solution.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::*;

const PAGE: &str = "Time limit: 3 seconds\nInput\nThe only line contains an even integer n (2 ≤ n ≤ 1000).\nOutput\n\
    Print n.\nSample Input\n78\nSample Output\n78\n";

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("d.c", c_echo("if (n >= 100) n++;")).file("slow.c", c_echo("")).file("page", PAGE);
    sandbox
}

#[test]
fn a_pasted_page_is_the_statement_of_that_solution_alone() {
    let sandbox = folder();
    sandbox.file("c.spec", "n\nwhere 1 <= n <= 5").file("c.txt", PAGE);
    sandbox.run("d.c slow.c --name d").refuses("nothing makes inputs");
    insta::assert_snapshot!("paste", sandbox.shell("stress paste d < page 2>&1").exits(0).stdout);
    assert_eq!(sandbox.read("d.txt"), PAGE);
    assert!(!sandbox.path("d.spec").exists());
    sandbox.run("d.c slow.c --seed 1").exits(1).prints("corpus/d/");
}

#[test]
fn an_incomplete_draft_is_left_to_edit_and_keeps_the_samples_and_limits() {
    let sandbox = folder();
    sandbox.file("page", PAGE.replace("\nOutput", " n is lucky.\nOutput"));
    sandbox.shell("cat page | stress paste d.c").refuses("d.spec");
    let spec = sandbox.read("d.spec");
    sandbox.file("d.spec", spec.replace("unread \"n is lucky.\"", "n <= 99"));
    let ran = sandbox.run("d.c slow.c --seed 1 --iters 50 --strict").exits(0);
    ran.notes("1 sample").prints("3s");
}

#[test]
fn only_force_replaces_a_file_and_it_keeps_a_copy() {
    let sandbox = folder();
    sandbox.file("d.txt", "my notes");
    sandbox.shell("stress paste d < page").refuses("--force");
    sandbox.shell("stress paste d --force < /dev/null").exits(2);
    sandbox.shell("echo Once upon a time | stress paste d --force").refuses("no input section");
    assert_eq!(sandbox.read("d.txt"), "my notes");
    let (old_page, old_spec) = (format!("# Old\n{PAGE}"), "n\nwhere 1 <= n <= 5");
    sandbox.file("d.md", &old_page).file("d.spec", old_spec);
    sandbox.shell("stress paste d --force < page").exits(0).notes("kept as d.spec.bak");
    assert!(!sandbox.path("d.md").exists() && sandbox.read("d.spec").contains("n % 2 = 0"));
    let copies = ["d.txt.bak", "d.md.bak", "d.spec.bak"].map(|name| sandbox.read(name));
    assert_eq!(copies, ["my notes", &old_page, old_spec]);
    sandbox.file("d.spec", "mine").file("page", PAGE.replace("only", "first"));
    sandbox.shell("stress paste d < page").exits(0).notes("d.spec is kept");
    assert_eq!(["d.spec", "d.txt"].map(|name| sandbox.read(name)), ["mine", PAGE]);
}

#[test]
fn under_wsl_the_clipboard_is_that_of_windows() {
    let sandbox = folder();
    let paste = |clipboard: &str| {
        sandbox.file("bin/powershell.exe", format!("#!/bin/sh\nprintf '{clipboard}'"));
        let executable = std::fs::Permissions::from_mode(0o755);
        std::fs::set_permissions(sandbox.path("bin/powershell.exe"), executable).unwrap();
        sandbox.shell("WSL_DISTRO_NAME=Debian PATH=bin:$PATH stress paste d < /dev/null")
    };
    paste("\\r\\n").refuses("the clipboard is empty");
    paste("Version:0.9\\r\\nStartHTML:0000000105\\r\\n<html><h2>Input</h2><p>The only line contains n (1 ≤ n ≤ 9).</p></html>")
        .exits(0);
    assert!(sandbox.read("d.html").starts_with("<html>"));
}

#[test]
fn a_terminal_is_left_with_no_progress_bar() {
    if has("python3") {
        let on_a_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'";
        let line = format!("TERM=xterm {on_a_terminal} sh -c 'stress paste d < page'");
        assert!(folder().shell(&line).stdout.trim_end().ends_with("2 <= n <= 1000"));
    }
}

#[test]
fn the_page_and_its_own_generator_share_a_corpus() {
    let sandbox = folder();
    sandbox.shell("stress paste d < page && stress d.c slow.c --seed 1 --no-self-check").exits(1);
    sandbox.file("d_gen.c", "#include <stdio.h>\nint main(void) { puts(\"2\"); }");
    let ran = sandbox.run("d.c slow.c --generator d_gen.c --name d --no-self-check");
    ran.exits(1).prints("corpus/d/");
}
