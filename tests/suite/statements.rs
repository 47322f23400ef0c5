//! From a statement or samples to a verdict, with or without a reference.

use crate::sandbox::*;

const STATEMENT: &str = "Input\nThe only line contains an integer n (1 ≤ n ≤ 1000).\nOutput\nPrint n.\nExample\nInput\n7\nOutput\n7\n";
const RUN: &str = "--seed 1 --iters 200 --json --no-self-check";

fn folder(middle: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("a/sol.c", c_echo(middle)).file("a/slow.c", c_echo(""));
    sandbox
}

#[test]
fn the_short_command_uses_the_best_source_of_cases_and_writes_only_the_corpus() {
    let sandbox = folder("if (n >= 40) n++;");
    let run = || sandbox.run(&format!("a/sol.c a/slow.c --fresh {RUN} -v"));
    run().refuses("nothing makes inputs");
    sandbox.file("a/1.in", "30\n").file("a/2.in", "2\n");
    let guessed = run().exits(2).notes("1 <= n <= 300").json();
    assert_eq!(guessed["suspects"][0]["doubt"]["kind"], "guessed-rules");
    sandbox.file("a/statement.txt", STATEMENT);
    let failure = run().notes("drafted from a/statement.txt").failure("wrong-answer");
    assert_eq!(failure["input"], "40\n");
    assert_eq!(
        (listing(&sandbox.path("a")).len(), sandbox.cases("corpus/a")),
        (5, vec!["40\n".to_owned()])
    );
    sandbox.shell(failure["again"].as_str().unwrap()).exits(1);
    sandbox.run("replay a/sol.c a/slow.c").exits(1);
    sandbox.file("a/p.spec", "n\nwhere 1 <= n <= 39");
    run().notes("spec p.spec").exits(0);
}

#[test]
fn an_unread_promise_is_quoted_with_the_suspect() {
    let sandbox = folder("if (n >= 40) n++;");
    sandbox.file(
        "b.txt",
        STATEMENT.replace("\nOutput\nPrint", " It is guaranteed that n is lucky.\nOutput\nPrint"),
    );
    sandbox.run("spec b.txt").exits(2).prints("unread \"It is guaranteed that n is lucky.\"");
    sandbox.run("--statement b.txt a/sol.c a/slow.c").doubts("n is lucky");
}

#[test]
fn spec_and_init_write_the_draft_down() {
    let sandbox = folder("");
    sandbox
        .file("s.md", format!("Time limit: 2 seconds\n{STATEMENT}").replace('\n', "\r\n"))
        .file("big.in", "1001\n");
    sandbox.run("spec s.md").exits(0).prints("n\nwhere 1 <= n <= 1000\n");
    sandbox.run("spec s.md --sample big.in").exits(2).prints("A sample breaks");
    sandbox.run("spec --sample big.in").exits(0).prints("guessed");
    sandbox.run("init b --statement s.md").exits(0);
    assert_eq!(
        [sandbox.read("b/problem.toml"), sandbox.read("b/sample-1.out")],
        ["time-limit = \"2000ms\"\n", "7\n"]
    );
    sandbox.run(&format!("--problem b a/sol.c a/slow.c {RUN}")).passes();
}

#[test]
fn what_is_no_statement_is_refused() {
    let sandbox = Sandbox::new();
    let files: [(&[u8], &str); 5] = [
        (b" \n", "is empty"),
        (b"\x7fELF\0\0\x01", "binary"),
        (b"%PDF-1.4", "PDF"),
        (b"Once upon a time", "no input section"),
        (&[b'a'; (1 << 20) + 1], "1 MiB"),
    ];
    for (bytes, why) in files {
        sandbox.file("s.txt", bytes).run("spec s.txt").refuses(why);
    }
}

#[test]
fn each_source_in_a_contest_folder_gets_its_own_samples_from_cph() {
    let sandbox = folder("if (n == 5) n++;");
    let prob = |tests: &str| {
        format!(r#"{{"name":"A","timeLimit":1000,"memoryLimit":256,"tests":[{tests}]}}"#)
    };
    sandbox.file(
        "a/.cph/.sol.c_0f.prob",
        prob(r#"{"input":"1\n","output":"1\n"},{"input":"9\n","output":""}"#),
    );
    sandbox.file("a/.cph/.other.c_1e.prob", prob(r#"{"input":"x y\n","output":"z\n"}"#));
    let failure = sandbox.run(&format!("a/sol.c a/slow.c {RUN}")).suspect("guessed-rules");
    assert_eq!((&failure["input"], &failure["problem"]), (&"5\n".into(), &"a".into()));
}

#[test]
fn without_a_reference_only_samples_crashes_and_a_checker_judge() {
    let run = |middle: &str, flags: &str| {
        let sandbox = folder(middle);
        sandbox.file("a/statement.txt", STATEMENT);
        sandbox.file("odd.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) == 500)");
        sandbox.run(&format!("a/sol.c {flags} {RUN}"))
    };
    let survived = run("", "--no-reference").exits(0).json();
    assert_eq!((&survived["status"], kinds(&survived)), (&"survived".into(), vec![]));
    assert_mentions(&run("", "").exits(2).json()["next"], "--no-reference");
    assert_eq!(run("if (n > 99) abort();", "").failure("runtime-error")["input"], "100\n");
    let on_sample = run("n = 0;", "--no-reference").failure("wrong-answer");
    assert_eq!((&on_sample["input"], &on_sample["minimal"]), (&"7\n".into(), &"unshrunk".into()));
    let checked =
        run("if (n > 99) n = 500;", "--no-reference --checker odd.py").failure("wrong-answer");
    assert_eq!(checked["input"], "100\n");
}

#[test]
fn outputs_are_compared_as_the_judge_does_and_a_near_miss_names_the_flag() {
    let sandbox = Sandbox::with_echo_problem();
    let run = |expected: &str, actual: &str, flags: &str| {
        sandbox.file("right.py", format!("print({expected:?})"));
        sandbox.run(&format!("--problem p.spec --reference right.py --command \"printf '{actual}'\" --iters 3 --fresh --json {flags}"))
    };
    run("YES", "Yes", "").exits(1).prints("--ignore-case");
    run("YES", "Yes", "--ignore-case").exits(0);
    run("0.5", "0.5000001", "").exits(2).prints("--eps 1e-6");
    assert_eq!(kinds(&run("1000000", "1000001", "").exits(1).json()), [""; 0]);
    run("1000.0", "1000.5", "--rel-eps 1e-3").exits(0);
    run("1000.0", "1000.5", "--abs-eps 1e-3").exits(1);
    run("0.001", "0.0015", "--abs-eps 1e-3").exits(0);
    run("0.001", "0.0015", "--rel-eps 1e-3").exits(1);
    run("a b", "a b  \\n\\n", "--exact-spaces").exits(0);
    run("a b", "a  b", "--exact-spaces").exits(1);
    run("a b", "a\\nb", "--exact-spaces").exits(1);
}

#[test]
#[ignore = "a long search"]
fn helpers_get_their_arguments() {
    let sandbox = folder("if (n > 50) n++;");
    sandbox.file(
        "a/gen.py",
        "import sys\nassert sys.argv[2:] == ['-n', 'a b']\nprint(int(sys.argv[1]) % 90)",
    );
    sandbox.file("a/validator.py", "import sys\nsys.exit(not int(sys.argv[1]) <= int(input()))");
    sandbox.file("a/checker.py", "import sys\n_, out, ans, mode = sys.argv[1:]\nsys.exit(open(out).read() != open(ans).read())");
    sandbox.file("a/problem.toml", "validator-args = '0'\nchecker-args = 'strict'");
    let failure = sandbox
        .run(&format!("a/sol.c a/slow.c --generator-args \"{{seed}} -n 'a b'\" {RUN}"))
        .failure("wrong-answer");
    assert_eq!(failure["input"], "51\n");
    sandbox.shell(failure["again"].as_str().unwrap()).exits(1);
}
