//! `stress list`.

use std::fmt::Write;

use crate::builtin::{Builtin, BuiltinId, GridProblem, with_builtin};

const SOLVERS: [(&str, &str); 3] = [
    ("fast", "tuned; the one under test by default"),
    ("textbook", "the usual contest solution"),
    ("naive", "the rules, followed literally; the reference wherever it is affordable"),
];

fn describe<B: Builtin>() -> String {
    let facts = B::FACTS;
    let mut text = format!("{} (also {})\n", facts.name, facts.aliases.join(", "));
    let (side, seconds) = (facts.longest_side, facts.milliseconds as f64 / 1000.0);
    _ = writeln!(
        text,
        "  {}; up to {side}×{side}, {seconds} s, {} MB",
        facts.title, facts.megabytes
    );
    let mistakes: Vec<_> = B::MISTAKES.iter().map(|&(name, about, _)| (name, about)).collect();
    for (heading, solvers) in [("solvers", &SOLVERS[..]), ("mistakes", &mistakes)] {
        _ = writeln!(text, "  {heading}:");
        solvers.iter().for_each(|(name, about)| _ = writeln!(text, "    {name:<24} {about}"));
    }
    _ = writeln!(text, "  shapes: {}", GridProblem::<B>::shape_names().join(", "));
    text
}

pub fn render() -> String {
    BuiltinId::ALL.map(|id| with_builtin!(id, B => describe::<B>())).join("\n")
}
