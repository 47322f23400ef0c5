//! Solutions that talk to an interactor.

use crate::sandbox::*;

const TALKER: &str = include_str!("programs/talker.c");

/// In the order of the ways in `talker.c`.
const VERDICTS: [&str; 16] = [
    "",
    "wrong-answer",
    "wrong-answer",
    "runtime-error",
    "wrong-answer",
    "runtime-error",
    "",
    "time-limit",
    "",
    "",
    "",
    "",
    "",
    "broken",
    "broken",
    "time-limit",
];

/// `DIALOGUE_REPEATS` runs each way more often.
fn every_way_gets_its_verdict(protocol: &str, [accepts, rejects]: [u8; 2]) {
    let repeats: usize =
        std::env::var("DIALOGUE_REPEATS").map_or(2, |count| count.parse().unwrap());
    let sandbox = Sandbox::new();
    sandbox.file("p/input.spec", "way k\nwhere 0 <= way, k <= 999").file("p/sol.c", TALKER);
    sandbox.file(
        "p/interactor.c",
        format!("#define ACCEPTS {accepts}\n#define REJECTS {rejects}\n{TALKER}"),
    );
    for (way, k) in (0..VERDICTS.len()).flat_map(|way| (0..repeats).map(move |k| (way, k))) {
        sandbox.file(&format!("corpus/p/{way}-{k}.in"), format!("{way} {k}\n"));
    }
    let report = sandbox
        .run(&format!("replay --problem p --protocol {protocol} --time-limit 300ms --json"))
        .json();
    let failures = report["failures"].as_array().unwrap();
    for (way, expected) in VERDICTS.iter().enumerate() {
        let own = failures
            .iter()
            .filter(|failure| failure["input"].as_str().unwrap().starts_with(&format!("{way} ")));
        let complaints = report["message"].as_str().unwrap().lines();
        let broken = complaints.filter(|line| {
            line.starts_with(&format!("corpus/p/{way}-")) && line.contains("the interactor")
        });
        let verdicts: Vec<&str> = own
            .map(|failure| failure["verdict"].as_str().unwrap())
            .chain(broken.map(|_| "broken"))
            .collect();
        assert_eq!(
            verdicts,
            vec![*expected; if expected.is_empty() { 0 } else { repeats }],
            "way {way}: {report}"
        );
    }
    assert!(listing(&sandbox.path(".tmp")).is_empty());
}

#[test]
fn the_verdict_follows_who_ended_first_under_testlib() {
    every_way_gets_its_verdict("testlib", [0, 1]);
}

#[test]
fn the_verdict_follows_who_ended_first_under_kattis() {
    every_way_gets_its_verdict("kattis", [42, 43]);
}

#[test]
fn a_missing_flush_is_named_without_waiting_for_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.run("init p --interactive").exits(0);
    sandbox.run("--problem p --seed 1 --iters 10 --json").passes();
    sandbox.file("mute.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); puts(\"1\"); return scanf(\"%d\", &n); }");
    let failure =
        sandbox.run("--problem p mute.c --seed 1 --time-limit 1h --json").failure("time-limit");
    assert_mentions(&failure["detail"], "flush");
    assert_eq!(
        (&failure["input"], &failure["transcript"]),
        (&"1 1\n".into(), &"interactor: 1\n".into())
    );
}

#[test]
fn the_example_is_shrunk_and_its_dialogue_shown() {
    let ran = Sandbox::new().run("--problem examples/twenty-questions --seed 1").exits(1);
    ran.prints("\n2 2\n")
        .prints("interactor: 2\n")
        .prints("solution:   ! 1")
        .prints("the number is 2, not 1");
}

#[test]
fn a_testlib_checker_judges_the_log_against_the_references() {
    let sandbox = Sandbox::with_echo_problem();
    let talk = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())";
    sandbox.file("i.py", talk).file("c.py", "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())");
    sandbox.file("wrong.c", c_echo("n += n > 2;"));
    let failure = sandbox.echo("--interactor i.py --checker c.py wrong.c").failure("wrong-answer");
    assert_eq!([&failure["input"], &failure["expected"], &failure["actual"]], ["3\n", "3", "4"]);
    sandbox
        .run("--problem p.spec --interactor i.py --checker c.py wrong.c --iters 5 --fresh")
        .doubts("no reference");
}

#[test]
fn no_points_are_a_rejection_and_a_long_dialogue_is_cut() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("i.py", "import sys\nprint('1\\n' * 999, flush=True)\ninput()\nsys.stderr.write('partially correct (0) poor')");
    let failure =
        sandbox.run("--problem p.spec --interactor i.py same.c --json").failure("wrong-answer");
    assert_mentions(&failure["transcript"], "lines left out");
    assert!(failure["transcript"].as_str().unwrap().len() < 1_000);
}

#[test]
fn an_interactor_beside_a_reference_is_used_only_if_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .file("p/input.spec", "n\nwhere 1 <= n <= 9")
        .file("p/interactor.c", "int main(void) { return 1; }");
    sandbox.file("p/brute.c", c_echo("")).file("p/sol.c", c_echo(""));
    let run = || sandbox.run("--problem p --iters 5 --json");
    run().notes("interactor.c is not used").passes();
    sandbox.file("p/problem.toml", "interactor = \"interactor.c\"");
    run().refuses("the reference");
}

#[test]
fn a_dialogue_of_no_bytes_or_an_interactor_that_accepts_junk_is_no_pass() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("silent.c", "int main(void) { return 0; }");
    let ran = sandbox.run("--problem p.spec silent.c --interactor silent.c --iters 3 --json");
    assert_eq!(ran.exits(2).json()["doubts"][0]["kind"], "empty-dialogue");
    let lenient = "#include <stdio.h>\nint main(void) { puts(\"5\"); fflush(stdout); getchar(); }";
    sandbox.file("lenient.c", lenient);
    sandbox.run("--problem p.spec same.c --interactor lenient.c --iters 3").doubts("[lax-checker]");
    let forgetful = "#include <stdio.h>\nint main(void) { int n; puts(\"5\"); fflush(stdout);\n\
        if (scanf(\"%d\", &n) != 1) return 1; if (n != 6) fputs(\"wrong answer\", stderr); }";
    sandbox.file("lenient.c", forgetful);
    sandbox
        .run("--problem p.spec same.c --interactor lenient.c --iters 3")
        .doubts("says \"wrong answer\"");
}

#[test]
fn an_unbuffered_shell_does_not_hide_a_missing_flush() {
    let sandbox = Sandbox::new();
    sandbox
        .file("p.spec", "n\nwhere 1 <= n <= 1")
        .file("a.py", "import sys\nprint('?')\nsys.stdin.readline()");
    sandbox.file("judge.c", "#include <stdio.h>\nint main(void) { getchar(); puts(\"1\"); }");
    let mut search = sandbox.stress("--problem p.spec a.py --interactor judge.c --iters 1 --json");
    assert_mentions(
        &Ran::of(search.env("PYTHONUNBUFFERED", "1")).failure("time-limit")["detail"],
        "flush",
    );
}
