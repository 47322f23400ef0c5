//! `stress list`.

use std::fmt::Write;

use crate::problems::{Builtin, GridProblem, Visitor, Which};

const SOLVERS: [(&str, &str); 3] = [
    ("fast", "tuned; the one under test by default"),
    ("textbook", "the usual contest solution"),
    ("naive", "the rules, followed literally; the reference wherever it is affordable"),
];

struct Describe;

impl Visitor for Describe {
    type Output = String;

    fn visit<B: Builtin>(self) -> String {
        let statement = B::STATEMENT;
        let mut text = format!("{} (also {})\n", statement.name, statement.aliases.join(", "));
        let (side, seconds) = (statement.longest_side, statement.milliseconds as f64 / 1000.0);
        _ = writeln!(
            text,
            "  {}; up to {side}×{side}, {seconds} s, {} MB",
            statement.title, statement.megabytes
        );
        let mistakes: Vec<_> = B::MISTAKES.iter().map(|&(name, about, _)| (name, about)).collect();
        for (heading, solvers) in [("solvers", &SOLVERS[..]), ("mistakes", &mistakes)] {
            _ = writeln!(text, "  {heading}:");
            solvers.iter().for_each(|(name, about)| _ = writeln!(text, "    {name:<24} {about}"));
        }
        _ = writeln!(text, "  shapes: {}", GridProblem::<B>::shape_names().join(", "));
        text
    }
}

pub fn render() -> String {
    Which::ALL.map(|which| which.accept(Describe)).join("\n")
}
