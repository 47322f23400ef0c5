//! The table of a check: each solution's label against its results.

use crate::session::{Checked, Origin, Outcome};
use crate::text::{counted, visible};

pub fn verdict_on_tests(checked: &Checked) -> &'static str {
    checked.tests.map_or("accepted", |verdict| verdict.name())
}

/// What happened, beyond the verdict on the tests.
pub fn account(checked: &Checked) -> String {
    let found = checked.finding.as_ref().map(|finding| {
        let bytes = counted(finding.input.len() as u64, "byte");
        match finding.origin {
            Origin::File(_) => format!("fails on {bytes}"),
            _ => format!(
                "{} on a new case of {bytes}, which the validation allows",
                finding.fault.verdict.name()
            ),
        }
    });
    found
        .into_iter()
        .chain(Some(checked.remark.clone()).filter(|it| !it.is_empty()))
        .collect::<Vec<_>>()
        .join("; ")
}

pub fn table(outcome: &Outcome) -> String {
    let row = |it: &Checked| {
        let result = if it.is_ok { "ok" } else { "NOT OK" };
        [&it.name, &it.label, verdict_on_tests(it), result, &account(it)]
            .map(|cell| visible(cell.as_bytes()).replace('\n', " "))
    };
    let header = ["solution", "label", "tests", "result", ""].map(str::to_owned);
    let rows: Vec<[String; 5]> =
        [header].into_iter().chain(outcome.solutions.iter().map(row)).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 5]| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
