//! The table of a check: each solution's label against its results.

use crate::engine::Verdict;
use crate::session::{Checked, Row, Standing};
use crate::text::{counted, visible};

pub fn verdict_on_tests(row: &Row) -> &'static str {
    row.verdict_on_tests().map_or(if row.is_tested { "accepted" } else { "not run" }, Verdict::name)
}

/// What a row's verdicts come to, in a sentence. Empty if the verdict on the tests says it all.
pub fn remark(row: &Row, checked: &Checked) -> String {
    let required = row.label.required.first().map_or("", |verdict| verdict.name());
    let new = row.on_new_case.map_or("", Verdict::name);
    let cases = checked.tally.cases() + checked.guided.cases();
    match (row.standing(), row.vote) {
        (Standing::Undecided, _) => String::new(),
        (Standing::Forbidden(_), Some(vote)) if vote.is_tied() => {
            format!(
                "the right solutions split {0} to {0} on a new input, so either side may be wrong",
                vote.support
            )
        }
        (Standing::Forbidden(_), Some(vote)) => {
            format!("likely wrong on a new input: outvoted {} to {}", vote.support, vote.dissent)
        }
        (Standing::Forbidden(verdict), _) if row.on_new_case == Some(verdict) => {
            format!("gets {new} on a new input")
        }
        (Standing::Forbidden(verdict), _) => {
            format!("its label does not permit {}", verdict.name())
        }
        (Standing::Ok, _) => String::new(),
        (Standing::Uncaught, _) if row.label.is_right || !row.on_tests.is_empty() => {
            format!("no test gives it {required}")
        }
        (Standing::Uncaught, _) if row.on_new_case.is_some() => {
            format!("the tests miss it; a new input gives it {new}")
        }
        (Standing::Uncaught, _) if cases == 0 => "the tests miss it".to_owned(),
        (Standing::Uncaught, _) => {
            format!(
                "the tests miss it, and so did {}; is it wrong at all?",
                counted(cases, "new case")
            )
        }
    }
}

pub fn table(checked: &Checked) -> String {
    let cells = |row: &Row| {
        let result = match row.standing() {
            Standing::Ok => "ok",
            Standing::Undecided => "unknown",
            Standing::Forbidden(_) | Standing::Uncaught => "NOT OK",
        };
        [&row.name, &row.label.name, verdict_on_tests(row), result, &remark(row, checked)]
            .map(|cell| visible(cell.as_bytes()).replace('\n', " "))
    };
    let header = ["solution", "label", "tests", "result", ""].map(str::to_owned);
    let rows: Vec<[String; 5]> =
        [header].into_iter().chain(checked.rows.iter().map(cells)).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 5]| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
