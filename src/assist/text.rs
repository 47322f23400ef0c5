//! The statement as a model gets it: with samples, and with no line of the user's solution.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use crate::input::{decode, read_file};
use crate::package::{Definition, Part};
use crate::program::language;
use crate::statement::Statement;
use crate::text::excerpt;

/// Fewer lines than this may be in a statement by chance.
const FEWEST_TELLING_LINES: usize = 2;

/// People keep their code in their notes on a problem.
fn without_source(text: &str, source: &str) -> String {
    let lines = source.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
    let all: BTreeSet<&str> = lines.collect();
    let is_telling = |line: &str| line.contains(['(', '=', '#']);
    let fewest = all.iter().filter(|line| is_telling(line)).count().clamp(1, FEWEST_TELLING_LINES);
    let (code, rest): (Vec<&str>, Vec<&str>) =
        text.lines().partition(|line| all.contains(line.trim()));
    match code.into_iter().filter(|line| is_telling(line)).count() < fewest {
        true => text.to_owned(),
        false => rest.join("\n"),
    }
}

/// With the lines that were cut.
pub fn for_a_model(
    statement: &Statement,
    definition: &Definition,
) -> Result<(String, Vec<String>)> {
    let mut text = statement.text.clone();
    let is_solution = |path: &&PathBuf| {
        let is_part = Part::ALL.iter().any(|&part| definition.files_of(part).contains(path));
        language::by_extension(path).is_some() && !is_part && path.exists()
    };
    for path in definition.own_files.iter().filter(is_solution) {
        text = without_source(&text, &decode(&read_file(path)?));
    }
    let kept = BTreeSet::from_iter(text.lines());
    let cut = statement.text.lines().filter(|line| !line.is_empty() && !kept.contains(line));
    let withheld = cut.map(|line| line.trim().to_owned()).collect();
    if statement.samples().is_empty() {
        for sample in &definition.samples {
            let Some(answer) = sample.answer()? else { continue };
            let [input, answer] = [sample.input()?, answer].map(|bytes| excerpt(&bytes));
            text +=
                &format!("\n\nSample input\n```\n{input}\n```\nSample output\n```\n{answer}\n```");
        }
    }
    Ok((text, withheld))
}

#[cfg(test)]
mod tests {
    use super::without_source;

    #[test]
    fn a_solution_is_cut_from_a_statement_and_a_shared_line_is_not() {
        let source = "import sys\nn = int(input())\nif n:\n    print(n + 1)\n";
        let notes =
            "Print n + 1.\nMy try:\n```\nimport sys\nn = int(input())\nif n:\nprint(n + 1)\n```";
        assert_eq!(without_source(notes, source), "Print n + 1.\nMy try:\n```\n```");
        assert_eq!(without_source("Run:\nprint(n + 1)", source), "Run:\nprint(n + 1)");
    }
}
