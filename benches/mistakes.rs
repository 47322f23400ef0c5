//! How soon a default run catches each built-in mistake, and how small the result gets.

use serde_json::Value;

use crate::{median, stress};

const SEEDS: u64 = 20;

struct Catch {
    index: u64,
    cells: u64,
    is_exhaustive: bool,
}

fn catch(problem: &str, mistake: &str, seed: u64) -> Option<Catch> {
    let output =
        stress(&format!("--problem {problem} --solver {mistake} --seed {seed} --fresh --json"));
    let report: Value = serde_json::from_slice(&output.stdout).expect("one JSON object");
    let failure = report["failures"].get(0)?;
    Some(Catch {
        index: failure["index"].as_u64()?,
        cells: failure["size"]
            .as_str()?
            .split('×')
            .filter_map(|side| side.parse::<u64>().ok())
            .product(),
        is_exhaustive: failure["minimal"] == "exhaustive",
    })
}

fn row(problem: &str, mistake: &str) -> String {
    let catches: Vec<Catch> = (0..SEEDS).filter_map(|seed| catch(problem, mistake, seed)).collect();
    let Some(fewest) = catches.iter().map(|catch| catch.cells).min() else {
        return "0 | | |".to_owned();
    };
    let smallest = catches.iter().filter(|catch| catch.cells == fewest);
    format!(
        "{} | {} | {fewest}{} | {}",
        catches.len(),
        median(catches.iter().map(|catch| catch.index).collect()),
        if smallest.clone().any(|catch| catch.is_exhaustive) { " (proven)" } else { "" },
        smallest.count(),
    )
}

pub fn run() {
    println!(
        "| problem | mistake | caught, of {SEEDS} | at case | fewest cells | seeds that got there |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for section in String::from_utf8_lossy(&stress("list").stdout).split("\n\n") {
        let problem = section.split(' ').next().expect("a name");
        let mistakes = section.split_once("mistakes:\n").expect("a list of mistakes").1.lines();
        for mistake in mistakes.filter_map(|line| line.strip_prefix("    ")?.split(' ').next()) {
            println!("| {problem} | `{mistake}` | {} |", row(problem, mistake));
        }
    }
}
