//! The manual's commands and specs work as written.

use crate::sandbox::*;

/// The fenced blocks of one kind, page by page.
fn blocks(kind: &str) -> Vec<Vec<String>> {
    let mut pages = listing(format!("{PROJECT}/docs").as_ref());
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(format!("{PROJECT}/README.md").into());
    let of_page = |text: String| {
        let fenced = text.split("```").skip(1).step_by(2);
        fenced
            .filter_map(|block| block.strip_prefix(&format!("{kind}\n")))
            .map(str::to_owned)
            .collect()
    };
    let blocks: Vec<Vec<_>> =
        pages.iter().map(|path| of_page(std::fs::read_to_string(path).unwrap())).collect();
    assert!(!blocks.concat().is_empty());
    blocks
}

#[test]
fn every_command_runs() {
    if !has("g++ python3 parallel") {
        return;
    }
    for page in blocks("sh") {
        let sandbox = Sandbox::new();
        for line in page.concat().replace("cargo run --release --", "stress").lines() {
            // .ci/run itself makes the long runs.
            let line = &line
                .replace("--iters 100000", "--iters 100")
                .replace("--iters 1000", "--iters 100");
            // .ci/run itself runs the tests and installs the package.
            if !line.starts_with("cargo test") && !line.starts_with("cargo install") {
                sandbox.shell(line).exits(line.contains("# exits 1").into());
            }
        }
    }
}

#[test]
fn every_transcript_is_what_the_command_prints() {
    for block in blocks("console").concat() {
        let (command, output) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        assert_eq!(Sandbox::new().shell(command).stdout, output);
    }
}

#[test]
fn every_spec_generates_inputs_that_it_accepts() {
    let sandbox = Sandbox::new();
    for spec in blocks("spec").concat() {
        sandbox.file("p.spec", spec);
        for case in ["--index 0", "--index 90", "--size max"] {
            let generate = format!("stress gen --problem p.spec --seed 1 {case}");
            sandbox.shell(&format!("{generate} | stress validate --problem p.spec")).exits(0);
        }
    }
}

#[test]
fn the_settings_that_it_shows_are_understood() {
    let sandbox = Sandbox::new();
    sandbox.file("p/input.spec", "n\nwhere 1 <= n <= 99").file("lib/a.h", "");
    sandbox.file("p/problem.toml", blocks("toml").concat().concat());
    assert_eq!(sandbox.run("gen --problem p --size max").exits(0).stdout, "8\n");
}
