//! What version 0.1.0 promised. Add to these tests, but change none: `tests/released/` holds files
//! as that version wrote and read them.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::*;

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -R '{PROJECT}/tests/released/.' .")).exits(0);
    sandbox
}

#[track_caller]
fn assert_includes(actual: &Value, promised: Value) {
    for (key, value) in promised.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key} in {actual}");
    }
}

#[test]
fn every_command_keeps_its_flags() {
    let problem = "problem reference generator validator checker eps max protocol name \
                   time-limit memory-limit output-limit include cold";
    let test = format!("{problem} solver command language sanitize corpus json junit jobs");
    let commands = [
        ("", format!("{test} iters time seed size shard fresh version")),
        ("replay", test.clone()),
        ("shrink", format!("{test} input")),
        ("solve", format!("{problem} solver")),
        ("gen", format!("{problem} index seed size")),
        ("validate", problem.to_owned()),
        ("explain", "problem svg".to_owned()),
        ("list", "help".to_owned()),
        ("init", "help".to_owned()),
        ("completions", "help".to_owned()),
    ];
    let sandbox = Sandbox::new();
    for (command, flags) in commands {
        let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
        for flag in flags.split_whitespace().map(|flag| format!("--{flag}")) {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_flags_keep_their_values() {
    let flags = "--spec sum/input.spec --reference sum/slow.c --eps 1e-6 --max n=3 --max a=9 \
                 --protocol kattis --name other --time-limit 1500ms --memory-limit 256M \
                 --output-limit 64K --include sum --include . --cold --corpus c --jobs 1 --json \
                 --iters 20 --time 5m --seed 7 --size small --shard 2/2 --fresh --language c";
    let sandbox = stored();
    sandbox.file("copy.c", sandbox.read("sum/slow.c"));
    let report = sandbox.run(&format!("{flags} copy.c")).exits(0).json();
    assert_includes(&report, json!({"problem": "other", "seed": 7, "cases": 10}));
}

#[test]
fn each_exit_code_keeps_its_status_and_fields() {
    let sandbox = Sandbox::new();
    let agreed = sandbox.run("--problem frog --seed 1 --iters 9 --json").exits(0).json();
    let counts = json!({"format": 1, "cases": 9, "unjudged": 0, "discarded": 0, "failures": []});
    assert_includes(&agreed, counts);
    assert_includes(&agreed, json!({"status": "agreed", "problem": "frog", "seed": 1}));
    assert!(agreed.get("message").is_none());

    let error = sandbox.run("--problem toad --json").exits(2).json();
    assert_includes(&error, json!({"format": 1, "status": "error", "cases": 0, "failures": []}));
    assert!(error["message"].is_string());

    let search = "--seed 2 --fresh --problem vikings --solver unreachable-sea-watched";
    let failed = sandbox.run(&format!("{search} --json")).exits(1).json();
    assert_includes(&failed, json!({"status": "failed", "cases": 5}));
    let failure = json!({
        "verdict": "wrong-answer", "index": 4, "input": "1 4\nYTIV\n", "expected": "YES",
        "actual": "NO", "minimal": "exhaustive", "path": "corpus/vikings/1b4daa7ab768.in",
        "problem": "vikings", "solver": "unreachable-sea-watched", "reference": "naive",
        "size": "1×4", "original_size": "3×2", "cap": null, "detail": null, "stderr": null,
        "again": format!("stress {search}"),
    });
    assert_includes(&failed["failures"][0], failure);
}

#[test]
fn a_stored_corpus_and_problem_toml_keep_their_meaning() {
    if !has("python3") {
        return;
    }
    let sandbox = stored();
    for mistake in ["vikings --solver unreachable-sea-watched", "frog --solver early-exit"] {
        let problem = mistake.split(' ').next().unwrap();
        sandbox.run(&format!("replay --problem {problem}")).exits(0).prints("1 passed");
        sandbox.run(&format!("replay --problem {mistake} --json")).failure("wrong-answer");
    }
    let report = sandbox.run("replay --problem sum --json").exits(1).json();
    assert_includes(&report, json!({"problem": "sum-of-all", "cases": 2}));
    assert_includes(&report["failures"][0], json!({"input": "2\n1 1\n", "expected": "2"}));
    sandbox.file("right.c", sandbox.read("sum/slow.c"));
    let ran = sandbox.run("--problem sum right.c --iters 9").exits(0);
    ran.prints("2 passed first").prints("1.5s");
    assert!(sandbox.run("gen --problem sum --size max").stdout.starts_with("8\n"));
    sandbox.shell("cp -R sum twin; stress replay --problem twin").refuses("another problem");
}

#[test]
fn stored_specs_accept_and_refuse_what_they_did() {
    let sandbox = stored();
    let mut specs = listing(&sandbox.path("specs"));
    specs.retain(|path| path.extension().is_some_and(|extension| extension == "spec"));
    assert_eq!(specs.len(), 7);
    for spec in specs {
        let validate = |kind: &str| {
            let mut command = sandbox.stress("validate --problem");
            Ran::of(command.arg(&spec).arg(spec.with_extension(kind)))
        };
        validate("valid").exits(0);
        validate("invalid").refuses(".invalid: ");
    }
}

#[test]
fn the_library_keeps_its_types() {
    use gridstress::{Counterexample, Error, Test};
    fn shareable<T: Send + Sync + Unpin + std::fmt::Debug + 'static>(value: T) -> T {
        value
    }
    let corpus = tempfile::tempdir().unwrap();
    let test = Test::new("echo", "n\nwhere 1 <= n <= 1000");
    let test: Test = shareable(test.iters(99u64).seed(1u64).max("n", 9i64).corpus(corpus.path()));
    let echo = |input: &str| input.to_owned();
    let agreed: Result<u64, Error> = test.clone().run(echo, echo);
    assert_eq!(agreed.unwrap(), 99);

    let error: Box<dyn std::error::Error> = shareable(test.run(echo, |_| 1).unwrap_err()).into();
    let Some(Error::Failed(failure)) = error.downcast_ref() else { panic!("{error}") };
    let Counterexample { input, expected, actual, path, .. } = *failure.clone();
    let (texts, path): ([String; 3], Option<PathBuf>) = ([input, expected, actual], path);
    assert_eq!(texts, ["2\n", "2", "1"]);
    assert!(path.unwrap().starts_with(corpus.path().join("echo")));
    assert!(matches!(Test::new("echo", "n").run(echo, echo), Err(Error::NoVerdict(_))));
}
