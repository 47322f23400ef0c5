//! The folders that editors and download tools make need no flag.

use std::io::Write;

use serde_json::json;

use crate::sandbox::*;

const QUICK: &str = "--seed 1 --iters 30 --no-self-check --json";

fn wrong_on_77() -> String {
    c_echo("n += n == 77;")
}

#[test]
fn each_tools_samples_are_found() {
    let layouts = [
        ("c", "C.c", "C_1.in", "C_1.ans"),
        ("c", "C. Echo.c", "C. Echo_input0.txt", "C. Echo_output0.txt"),
        ("abc300_c", "abc300_c/main.c", "abc300_c/test/sample-1.in", "abc300_c/test/sample-1.out"),
        (
            "abc300/c",
            "abc300/c/main.c",
            "abc300/c/tests/sample-1.in",
            "abc300/c/tests/sample-1.out",
        ),
        ("c", "c/c.c", "c/in1.txt", "c/ans1.txt"),
        ("C", "C/main.c", "C/in_1.txt", "C/out_1.txt"),
    ];
    for (typed, source, input, answer) in layouts {
        let sandbox = Sandbox::new();
        sandbox.file(source, wrong_on_77()).file(input, "77\n").file(answer, "77\n");
        sandbox.file("D. Other.c", "").file("D. Other_input0.txt", "x\n");
        let failure = sandbox.run(&format!("{typed} {QUICK}")).failure("wrong-answer");
        assert_eq!(failure["input"], "77\n", "{source}");
    }
}

#[test]
fn cph_ng_gives_its_tests_its_limits_and_its_brute_force() {
    let newer = json!({
        "name": "C. Echo", "url": null, "testcaseOrder": ["x", "off", "y"], "checker": null,
        "testcases": {
            "x": {"stdin": {"data": "1\n"}, "answer": {"data": "1\n"}, "isDisabled": false},
            "off": {"stdin": {"data": "2\n"}, "answer": {"data": "wrong\n"}, "isDisabled": true},
            "y": {"stdin": {"path": "/moved/large.txt"}, "answer": {"data": ""}},
        },
        "stressTest": {"generator": null, "bruteForce": {"path": "C:\\cp\\slow.c", "hash": null}},
        "overrides": {"timeLimitMs": 1500, "memoryLimitMb": null},
    });
    let older = json!({
        "name": "C. Echo", "timeLimit": 1500, "bfCompare": {"bruteForce": {"path": "/cp/slow.c"}},
        "tcs": [
            {"stdin": {"useFile": false, "data": "1\n"}, "answer": {"useFile": false, "data": "1\n"}},
            {"stdin": {"useFile": true, "data": "/moved/large.txt"}, "answer": {"data": ""}},
        ],
    });
    for data in [newer, older] {
        let sandbox = Sandbox::new();
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(data.to_string().as_bytes()).unwrap();
        sandbox.file(".cph-ng/round/1900C.c.bin", packed.finish().unwrap());
        sandbox
            .file("round/1900C.c", c_echo(""))
            .file("round/slow.c", c_echo(""))
            .file("round/large.txt", "77\n");
        let ran = sandbox.run("round/c --iters 30 --no-self-check").exits(0);
        ran.notes("reference slow.c, 2 samples").prints("of the judge's 1.5s");
        sandbox
            .file("round/1900C.c", wrong_on_77())
            .run(&format!("round/c {QUICK}"))
            .failure("wrong-answer");
    }
}

fn page(title: &str) -> String {
    format!(
        "C. {title}\nTime limit: 1 second\nInput\nThe only line contains an integer n (1 <= n <= 100).\nOutput\nPrint n.\n"
    )
}

#[test]
fn a_page_that_is_pasted_by_its_letter_serves_the_source_with_its_title() {
    let sandbox = Sandbox::new();
    sandbox.file("C_Echo.c", c_echo("n += n > 1;")).file("c_brute.c", c_echo(""));
    sandbox.file("page", page("Echo")).run("paste c page").exits(0);
    sandbox.run(&format!("c {QUICK}")).notes("c is C_Echo.c").failure("wrong-answer");
    sandbox.file("C_Other.c", c_echo("n++;"));
    sandbox.run(&format!("C_Echo.c {QUICK}")).failure("wrong-answer");
    sandbox.run("C_Other.c").refuses("nothing makes inputs");
    sandbox.run("c").refuses("c may mean C_Echo.c or C_Other.c");
    sandbox.file("c.c", "last round's").file("c.txt", page("Echo"));
    sandbox.run(&format!("c {QUICK}")).notes("c is C_Echo.c").failure("wrong-answer");
    sandbox.shell("rm -r corpus c.c C_Other.c").exits(0);
    sandbox.file("c.txt", page("Neither")).run("c").refuses("rename c.txt to C_Echo.txt");
}

#[test]
fn each_problems_folder_has_a_corpus_of_its_own() {
    for [wrong, right] in [["A/main", "B/main"], ["2001/b", "2002/b"], ["1/B/main", "2/B/main"]] {
        let sandbox = Sandbox::new();
        for (stem, task) in [(wrong, ""), (right, "n *= 2;")] {
            sandbox
                .file(&format!("{stem}.c"), c_echo("n *= 2;"))
                .file(&format!("{stem}_brute.c"), c_echo(task));
            sandbox.file(&format!("{stem}.spec"), "n\nwhere 1 <= n <= 100");
        }
        let typed = |stem: &str| format!("{} {QUICK}", stem.trim_end_matches("/main"));
        let first = sandbox.run(&typed(wrong)).failure("wrong-answer")["path"].take();
        sandbox.run(&typed(right)).passes();
        let second = sandbox
            .file(&format!("{right}.c"), c_echo(""))
            .run(&typed(right))
            .failure("wrong-answer");
        assert_ne!(first, second["path"]);
        sandbox.shell(&format!("rm {wrong}_brute.c")).exits(0);
        assert_eq!(
            sandbox.run(&format!("replay {wrong} --json")).failure("wrong-answer")["path"],
            first
        );
    }
}
