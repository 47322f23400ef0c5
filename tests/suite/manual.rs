//! The manual's commands and specs work as written.

use crate::sandbox::*;

fn pages() -> Vec<String> {
    let mut paths = listing(format!("{PROJECT}/docs").as_ref());
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.push(format!("{PROJECT}/README.md").into());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The fenced blocks of one kind, page by page.
fn blocks(kind: &str) -> Vec<Vec<String>> {
    let of_page = |text: &String| {
        let fenced = text.split("```").skip(1).step_by(2);
        fenced
            .filter_map(|block| block.strip_prefix(&format!("{kind}\n")))
            .map(str::to_owned)
            .collect()
    };
    let blocks: Vec<Vec<_>> = pages().iter().map(of_page).collect();
    assert!(!blocks.concat().is_empty());
    blocks
}

/// A page's commands in order, each with its output unless it stands in a comment.
fn steps(page: &str) -> Vec<(String, Option<String>)> {
    let (mut steps, mut is_in_transcript) = (Vec::new(), false);
    for line in page.lines() {
        if let Some(hidden) =
            line.strip_prefix("<!-- $ ").and_then(|rest| rest.strip_suffix(" -->"))
        {
            steps.push((hidden.to_owned(), None));
        } else if line.starts_with("```") {
            is_in_transcript = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| is_in_transcript) {
            steps.push((command.to_owned(), Some(String::new())));
        } else if let Some((_, Some(output))) = steps.last_mut().filter(|_| is_in_transcript) {
            *output += &format!("{line}\n");
        }
    }
    steps
}

fn assert_prints(sandbox: &Sandbox, line: &str, shown: &str) {
    let (command, remark) = line.split_once("    # ").unwrap_or((line, ""));
    let seed = shown.split_once(" of seed ").and_then(|(_, rest)| rest.split([',', ':']).next());
    let seed = seed.filter(|_| !command.contains("--seed")).map(|seed| format!(" --seed {seed}"));
    // A fix is given up after a minute by default, which a busy machine would use up.
    let time = if command.starts_with("stress fix ") { " --time 20s" } else { "" };
    // A report's commands would repeat this variable.
    let line = format!("unset PYTHONPATH; {command}{}{time}", seed.unwrap_or_default());
    let printed = sandbox.shell(&line).stdout;
    if !shown.contains("\nslowest ") && !remark.contains("varies") {
        return assert_eq!(printed, shown, "{command}");
    }
    assert_eq!(printed.split(' ').next(), shown.split(' ').next(), "{command}:\n{printed}");
    let labels = shown.lines().filter_map(|line| line.split(' ').next());
    // Guided cases get the time that is left, and a busy machine may leave none.
    for label in labels.filter(|&label| label != "guided") {
        assert!(
            printed.lines().any(|line| line.starts_with(label)),
            "no {label:?} from {command}:\n{printed}"
        );
    }
}

#[test]
#[ignore = "the manual's searches take minutes"]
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
#[ignore = "the manual's searches take minutes"]
fn every_transcript_is_what_the_command_prints() {
    if !has("g++ python3") {
        return;
    }
    for page in pages() {
        let sandbox = Sandbox::new();
        for (command, output) in steps(&page) {
            match output {
                Some(output) => assert_prints(&sandbox, &command, &output),
                None => _ = sandbox.shell(&command).exits(0),
            }
        }
    }
}

#[test]
fn every_link_within_the_manual_leads_somewhere() {
    for target in pages().iter().flat_map(|page| page.split("](").skip(1)) {
        let target = target.split(')').next().unwrap();
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        if file.is_empty() || file.starts_with("https:") {
            continue;
        }
        let places = ["docs/", ""]
            .map(|folder| std::path::PathBuf::from(format!("{PROJECT}/{folder}{file}")));
        let path = places.iter().find(|path| path.exists()).expect(target);
        let slug = |line: &str| {
            line.trim_start_matches(['#', ' '])
                .to_lowercase()
                .replace([',', '`', '\'', ':'], "")
                .replace(' ', "-")
        };
        let text = std::fs::read_to_string(path).unwrap_or_default();
        assert!(
            anchor.is_empty()
                || text.lines().any(|line| line.starts_with('#') && slug(line) == anchor),
            "{target}"
        );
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
