//! How real statements are read, in each form in which people get them, against a key.
//!
//! `PAGES` names a folder with the files `ID.html`, `ID.clip.html`, `ID.txt`, `ID.doubled.txt` or `ID.md`.
//! `KEYS` names a file with each one's exact spec, under a line `== ID`. `READER` may name another build.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use crate::STRESS;

const FORMS: [(&str, &str); 5] = [
    ("html", "Saved page"),
    ("clip.html", "Clipboard's HTML"),
    ("txt", "Copied text"),
    ("doubled.txt", "Copied text, with each formula twice"),
    ("md", "Markdown"),
];
/// How many cases of each size one spec must accept from the other.
const CASES: [(&str, u64); 3] = [("small", 30), ("large", 3), ("max", 3)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Score {
    Right,
    /// It claims to be complete, and is not.
    SilentlyWrong,
    Incomplete,
}

fn run_with(program: &str, arguments: &[&str]) -> Output {
    Command::new(program).args(arguments).output().expect("stress starts")
}

fn accepts_cases_of(judge: &str, maker: &str) -> bool {
    let accepts = |size: &str, index: u64| {
        let index = index.to_string();
        let arguments =
            ["gen", "--problem", maker, "--seed", "1", "--size", size, "--index", &index];
        let case = run_with(STRESS, &arguments);
        fs::write("case.in", case.stdout).expect("the scratch folder can be written");
        case.status.success()
            && run_with(STRESS, &["validate", "--problem", judge, "case.in"]).status.success()
    };
    CASES.iter().all(|&(size, count)| (0..count).all(|index| accepts(size, index)))
}

/// Of a draft that claims to be complete.
fn score(draft: &str, key: &str) -> Score {
    fs::write("draft.spec", draft).expect("the scratch folder can be written");
    fs::write("key.spec", key).expect("the scratch folder can be written");
    let is_right = !key.contains("unread \"")
        && accepts_cases_of("draft.spec", "key.spec")
        && accepts_cases_of("key.spec", "draft.spec");
    if is_right { Score::Right } else { Score::SilentlyWrong }
}

/// Without its comments. `None` unless it claims to be complete.
fn complete_draft(reader: &str, page: &Path) -> Option<String> {
    let output = run_with(reader, &["spec", page.to_str().expect("a UTF-8 path")]);
    let text = String::from_utf8_lossy(&output.stdout);
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with('#'));
    output.status.success().then(|| lines.collect())
}

pub fn run() {
    let (Some(pages), Some(keys)) = (env::var_os("PAGES"), env::var_os("KEYS")) else {
        return println!("Set PAGES and KEYS to absolute paths, as docs/statements.md describes.");
    };
    let reader = env::var("READER").unwrap_or(STRESS.to_owned());
    let keys = format!("\n{}", fs::read_to_string(keys).expect("the keys can be read"));
    let keys: Vec<_> = keys.split("\n== ").filter_map(|entry| entry.split_once('\n')).collect();
    // The forms of one statement mostly give one draft, which is then scored once.
    let mut scored = HashMap::new();
    let mut misses = Vec::new();
    println!("| form | right | silently wrong | incomplete |\n|---|--:|--:|--:|");
    for (ending, form) in FORMS {
        let mut counts = [0; 3];
        for &(id, key) in &keys {
            let page = PathBuf::from(&pages).join(format!("{id}.{ending}"));
            if !page.exists() {
                continue;
            }
            let result = match complete_draft(&reader, &page) {
                Some(draft) => {
                    *scored.entry((id, draft)).or_insert_with_key(|(_, draft)| score(draft, key))
                }
                None => Score::Incomplete,
            };
            counts[result as usize] += 1;
            if result != Score::Right {
                misses.push(format!("{result:?}: {id}.{ending}"));
            }
        }
        let [right, wrong, incomplete] = counts;
        println!("| {form} | {right} | {wrong} | {incomplete} |");
    }
    println!("\n{}", misses.join("\n"));
}
