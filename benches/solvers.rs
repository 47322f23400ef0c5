//! Each solver's own time against the size of the grid, on inputs that need the whole search.

use crate::{PROBLEMS, median, stress};

const RUNS: usize = 9;
const LONGEST_SIDES: [usize; 3] = [700, 1_000, 500];

fn input(problem: &str, side: usize) -> String {
    let grid = |cell: &dyn Fn(usize, usize) -> &'static str| -> String {
        let row = |row| (0..side).map(|column| cell(row, column)).collect::<String>() + "\n";
        (0..side).map(row).collect()
    };
    let last = side - 1;
    match problem {
        // Open sea, with the ship walled into a corner.
        "vikings" => {
            let tile = |row, column| match (row, column) {
                (0, 0) => "Y",
                _ if (row, column) == (last, last) => "T",
                _ if (row, column) == (0, last) => "V",
                _ if row < 2 && column >= last - 1 => "I",
                _ => ".",
            };
            format!("{side} {side}\n{}", grid(&tile))
        }
        "frog" => format!("{side} {side}\n1 1 {side} {side}\n{}", grid(&|_, _| "1 ")),
        _ => {
            let tile = |row, column| if (row + column) % (2 * last) == 0 { "." } else { "#" };
            format!("{side} {side} {}\n{}", 10, grid(&tile))
        }
    }
}

fn milliseconds(problem: &str, solver: &str) -> f64 {
    let once = |_| {
        let output = stress(&format!("solve --problem {problem} --solver {solver} --timing input"));
        let note = String::from_utf8_lossy(&output.stderr).into_owned();
        note.trim_start_matches("note:").trim().parse::<f64>().expect("nanoseconds") / 1e6
    };
    median((0..if solver == "naive" { 1 } else { RUNS }).map(once).collect())
}

pub fn run() {
    println!(
        "| problem | grid | `naive`, ms | `textbook`, ms | `fast`, ms | `fast` against the row above |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for (problem, longest) in PROBLEMS.into_iter().zip(LONGEST_SIDES) {
        let mut before = None;
        for fewer_cells in [100f64, 10.0, 1.0] {
            let side = (longest as f64 / fewer_cells.sqrt()).round() as usize;
            std::fs::write("input", input(problem, side)).expect("a writable folder");
            let [naive, textbook, fast] =
                ["naive", "textbook", "fast"].map(|solver| milliseconds(problem, solver));
            let growth =
                before.replace(fast).map_or(String::new(), |ms| format!("{:.1}", fast / ms));
            println!(
                "| {problem} | {side}×{side} | {naive:.1} | {textbook:.2} | {fast:.3} | {growth} |"
            );
        }
    }
}
