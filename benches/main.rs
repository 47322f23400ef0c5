//! `cargo bench` measures the release binary as users run it. Name sections to run only those:
//! `cargo bench -- loop brute solvers mistakes faults statements`.

mod brute_force;
mod faults;
mod loop_ratios;
mod mistakes;
mod shell;
mod solvers;
mod statements;

use std::process::{Command, Output};

const STRESS: &str = env!("CARGO_BIN_EXE_stress");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const PROBLEMS: [&str; 3] = ["vikings", "frog", "bombs"];

/// The variable `STRESS` names another build, to compare with.
fn binary() -> String {
    std::env::var("STRESS").unwrap_or(STRESS.to_owned())
}

fn stress(arguments: &str) -> Output {
    Command::new(binary()).args(arguments.split(' ')).output().expect("stress starts")
}

fn median<T: PartialOrd + Copy>(mut values: Vec<T>) -> T {
    values.sort_by(|one, other| one.partial_cmp(other).expect("no NaN"));
    values[values.len() / 2]
}

fn main() {
    let sections: [(&str, fn()); 6] = [
        ("loop", loop_ratios::run),
        ("brute", brute_force::run),
        ("solvers", solvers::run),
        ("mistakes", mistakes::run),
        ("faults", faults::run),
        ("statements", statements::run),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::env::set_current_dir(&folder).expect("it exists");
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
