//! Nothing outlives its case or the run, and a stopped run loses nothing.

use std::process::{Child, Stdio};

use crate::sandbox::*;

/// Starts a grandchild in a session of its own, which notes its number and sleeps.
fn stray(sandbox: &Sandbox) -> String {
    format!(
        "int ready[2]; pipe(ready); if (!fork()) {{ setsid(); if (fork()) _exit(0); \
         FILE *log = fopen({:?}, \"a\"); fprintf(log, \"%d\\n\", getpid()); fclose(log); \
         write(ready[1], \"\", 1); sleep(600); _exit(0); }} char byte; read(ready[0], &byte, 1);",
        sandbox.path("strays")
    )
}

fn survivors(sandbox: &Sandbox) -> usize {
    let strays = sandbox.read("strays");
    assert!(!strays.is_empty());
    strays.lines().filter(|id| std::path::Path::new(&format!("/proc/{id}")).exists()).count()
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.stress(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal(sandbox: &Sandbox, child: Child, name: &str) -> Ran {
    sandbox.shell(&format!("kill -{name} {}", child.id())).exits(0);
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_child_left_running_ends_with_its_case() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo(&stray(&sandbox)));
    both_ways(|how| {
        sandbox.echo(&format!("a.c {how}")).exits(0);
        assert_eq!(survivors(&sandbox), 0);
    });
}

#[test]
fn no_signal_leaves_a_process_or_a_scratch_folder() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo(&(stray(&sandbox) + "sleep(600);")));
    for name in ["INT", "TERM", "KILL"] {
        both_ways(|how| {
            sandbox.file("strays", "");
            let child = start(&sandbox, &format!("{ECHO} a.c --time-limit 5m {how}"));
            wait_until("the program runs", || !sandbox.read("strays").is_empty());
            let ran = signal(&sandbox, child, name);
            if name != "KILL" {
                assert_eq!(ran.exits(130).json()["status"], "interrupted");
            }
            wait_until("all is gone", || {
                survivors(&sandbox) == 0 && listing(&sandbox.path(".tmp")).is_empty()
            });
        });
    }
}

#[test]
fn kill_9_leaves_no_folder_though_no_program_runs_in_it() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("p.spec", "n\nwhere 1 <= n <= 1e9\n").file("corpus/p/mine.in", "5\n");
    sandbox.file("a.py", "print(int(input()) + 1)\n");
    let child = start(&sandbox, "fix --problem p.spec --reference same.c a.py --time 3m");
    // The mended source is searched on a copy of the corpus.
    wait_until("the copy is made", || !sandbox.shell("find .tmp -name mine.in").stdout.is_empty());
    signal(&sandbox, child, "KILL");
    wait_until("all is gone", || listing(&sandbox.path(".tmp")).is_empty());
}

#[test]
fn only_a_run_with_programs_needs_a_temporary_folder() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.shell("TMPDIR=missing stress --problem frog --iters 2000").exits(0);
    sandbox.file("a.c", c_echo("n += 0;"));
    let ran = sandbox.shell(&format!("TMPDIR=missing stress {ECHO} a.c")).exits(2);
    assert!(ran.stderr.contains("check TMPDIR: No such file"), "{ran:?}");
}

#[test]
fn a_programs_temporary_folder_leaves_room_for_the_name_of_a_socket() {
    let sandbox = Sandbox::with_echo_problem();
    // With this much added to macOS's own TMPDIR, the socket of Python's multiprocessing still fits.
    let longest = sandbox.path(".tmp").as_os_str().len() + 19;
    sandbox.file("a.c", c_echo(&format!("n += strlen(getenv(\"TMPDIR\")) > {longest};")));
    sandbox.echo("a.c --cold").exits(0);
}

/// Fails from 100 up, and hangs on 1, the shrinker's first try.
fn stuck_in_shrinking(sandbox: &Sandbox) -> Child {
    let hang = format!("if (n == 1) {{ fopen({:?}, \"w\"); sleep(600); }}", sandbox.path("stuck"));
    sandbox.file("a.c", c_echo(&format!("{hang} n += n >= 100;"))).file("big.in", "900\n");
    let shrink = "shrink --problem p.spec --reference same.c --input big.in --json";
    let child = start(sandbox, &format!("{shrink} --time-limit 5m a.c"));
    wait_until("it shrinks", || sandbox.path("stuck").exists());
    child
}

#[test]
fn ctrl_c_while_shrinking_saves_and_reports_the_best_so_far() {
    let sandbox = Sandbox::with_echo_problem();
    let report = signal(&sandbox, stuck_in_shrinking(&sandbox), "INT").exits(130).json();
    assert_eq!(report["failures"][0]["minimal"], "partial");
    assert_eq!(sandbox.cases("corpus/p"), [report["failures"][0]["input"].as_str().unwrap()]);
}

#[test]
fn kill_9_while_shrinking_leaves_a_case_that_replays() {
    let sandbox = Sandbox::with_echo_problem();
    signal(&sandbox, stuck_in_shrinking(&sandbox), "KILL");
    let replay = sandbox.run("replay --problem p.spec --reference same.c a.c --json");
    assert_eq!(replay.failure("wrong-answer")["input"], "900\n");
}

#[test]
fn a_closed_stdout_is_a_quiet_end() {
    let ran = Sandbox::new().shell("stress gen --problem frog --seed 1 --size max | head -n 1");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("1000 1000\n", ""));
}
