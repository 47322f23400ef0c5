//! Problem folders.

use crate::sandbox::*;

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("p/input.spec", "n\nwhere 1 <= n <= 1000").file("p/brute.c", c_echo(""));
    sandbox.file("p/1.in", "40\r\n").file("p/1.out", "40\r\n").file("a.c", c_echo("n += n > 30;"));
    sandbox
}

#[test]
fn a_folder_says_what_it_picked_and_runs_its_samples_first() {
    let ran = folder()
        .run("--problem p a.c --json")
        .notes("spec input.spec, reference brute.c, 1 sample");
    let failure = ran.failure("wrong-answer");
    assert!(failure["input"] == "31\n" && failure["index"].is_null());
}

#[test]
fn a_reference_or_spec_that_disagrees_with_a_sample_stops_the_run() {
    folder().file("p/1.out", "41").run("--problem p a.c").refuses("the sample's answer is\n41");
    folder().file("p/1.in", "4000").run("--problem p a.c").refuses("1 <= n <= 1000");
}

#[test]
fn problem_toml_sets_limits_and_overrides_names() {
    let sandbox = folder();
    sandbox.file("p/slow.c", c_echo("n += n > 30;")).file("p/1.out", "41");
    let settings = "name = 'echo'\nreference = 'slow.c'\ntime-limit = '700ms'\nmax = { n = 8 }";
    sandbox.file("p/problem.toml", settings);
    sandbox
        .run("--problem p a.c --iters 30")
        .exits(0)
        .prints("on echo")
        .prints("of the judge's 700ms");
    sandbox.run("gen --problem p --size max").prints("8\n");
    sandbox.file("p/problem.toml", "time-limt = '1s'").run("--problem p a.c").refuses("time-limt");
}

#[test]
fn a_testcase_ac_folder_runs_unchanged() {
    let sandbox = Sandbox::new();
    let prints = |value: &str| {
        format!(
            "#include \"testlib.h\"\nint main(int c, char **v) {{ printf(\"%d\\n\", {value}); }}"
        )
    };
    let files = [
        ("correct.c", c_echo("")),
        ("correct_2.c", "not the first".to_owned()),
        ("generator.c", prints("atoi(v[1]) % 50 + 1")),
        ("generator_large.c", prints("atoi(v[1]) % 50 + 500")),
        ("singlegen.c", prints("c")),
        ("validator.c", c_echo("if (n < 1) return 3;")),
        ("testcase_1.txt", "2\n".to_owned()),
        ("rejected.c", c_echo("n += n > 60;")),
        ("metadata.yaml", "title: echo\ntimeLimitMs: 250\nmemoryLimitMb: 64\n".to_owned()),
    ];
    files.iter().for_each(|(name, text)| _ = sandbox.file(&format!("testcase/boj/2/{name}"), text));
    sandbox.file("third_party/testlib/testlib.h", "#include <stdio.h>\n#include <stdlib.h>\n");
    let failure = sandbox
        .run("--problem testcase/boj/2 testcase/boj/2/rejected.c --json")
        .failure("wrong-answer");
    assert_eq!(failure["input"], "61\n");
    sandbox
        .run("--problem testcase/boj/2 --command cat --iters 9")
        .exits(0)
        .prints("3 passed first")
        .prints("250ms");
}

#[test]
fn two_problems_never_share_a_corpus_folder_by_accident() {
    let sandbox = folder();
    sandbox.shell("mkdir other; cp -r p other/p; cp -r p frog; stress --problem p a.c").exits(1);
    sandbox.run("--problem other/p a.c").exits(1).prints("corpus/other-p/");
    sandbox.run("--problem other/p a.c --name p").refuses("another problem");
    sandbox.run("--problem ./frog a.c").refuses("reserved");
    sandbox.run("replay --problem p/ a.c").exits(1);
}

#[test]
fn init_writes_a_folder_that_runs_and_overwrites_nothing() {
    if has("python3") {
        let sandbox = Sandbox::new();
        sandbox.run("init new/one").exits(0).prints("stress --problem new/one");
        sandbox.run("--problem new/one --iters 200 --json").passes();
        sandbox.file("new/one/brute.py", "mine").run("init new/one").exits(2);
        assert_eq!(sandbox.read("new/one/brute.py"), "mine");
    }
}

#[test]
#[ignore = "the examples take half a minute"]
fn each_example_problems_fault_is_found_and_shrunk_to_near_its_smallest() {
    if has("python3 g++") {
        for (name, elements) in [("islands", 11), ("diameter", 11), ("pair-sums", 24)] {
            let search = format!("--problem examples/{name} --seed 1 --json --no-self-check");
            let failure = Sandbox::new().run(&search).failure("wrong-answer");
            // A default run stops shrinking by the clock, so it may stop short of the smallest.
            let size = failure["size"].as_str().unwrap().trim_end_matches(" elements");
            assert!(size.parse::<u64>().unwrap() <= 2 * elements, "{name}: {size}");
        }
    }
}

#[test]
fn testcase_acs_metadata_gives_limits_languages_and_output_only_problems() {
    let sandbox = Sandbox::new();
    let metadata = "timeLimitMs: \"5000\" # ms\noutputOnly: true\ncodes:\n  correct_1.c: c99\n";
    sandbox.file("p/metadata.yaml", metadata);
    sandbox.file(
        "p/correct_1.c",
        "#include <stdio.h>\nint main() { printf(\"%ld\", __STDC_VERSION__); }",
    );
    sandbox
        .run("--problem p --command 'echo 199901' --strict")
        .exits(0)
        .prints("on 1 case ")
        .prints("of the judge's 5s");
    sandbox.run("--problem p --command 'echo 7' --json").failure("wrong-answer");
    sandbox
        .file("p/metadata.yaml", "timeLimitMs: soon")
        .run("--problem p --command true")
        .refuses("metadata.yaml");
}
