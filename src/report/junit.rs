//! `--junit`: one test for each stored case or checked solution, and one for the search.

use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Commands, check, terminal};
use crate::input::write_file;
use crate::session::{
    Checked, Finding, Origin, Outcome, ReplayResult, Row, Standing, Status, Work,
};
use crate::text::visible;

/// XML cannot hold control characters even as references, so all text is made visible first.
fn clean(text: &str) -> String {
    visible(text.as_bytes())
}

fn error(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(clean(message.lines().next().unwrap_or(""))).set_description(clean(message));
    status
}

fn failure(finding: &Finding, outcome: &Outcome, commands: &Commands) -> TestCaseStatus {
    let text = terminal::plain_finding(finding, &outcome.warnings, commands);
    let kind =
        if finding.doubt.is_some() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(finding.fault.verdict.name())
        .set_message(clean(text.lines().next().unwrap_or("")))
        .set_description(clean(&text));
    status
}

/// Each test's name and result.
fn tests(outcome: &Outcome, commands: &Commands) -> Vec<(String, TestCaseStatus)> {
    let mut tests = Vec::new();
    let is_about = |finding: &Finding, stored: &Path| match &finding.origin {
        Origin::File(path) | Origin::Saved(path) => path == stored,
        Origin::Generated { .. } => false,
    };
    for stored in outcome.evidence.stored() {
        let finding =
            outcome.evidence.findings().iter().find(|finding| is_about(finding, &stored.path));
        let status = match (&stored.result, finding) {
            (_, Some(finding)) => failure(finding, outcome, commands),
            (ReplayResult::Flawed(reason), _) => error(reason),
            (ReplayResult::Passed, _) => TestCaseStatus::success(),
            _ => TestCaseStatus::skipped(),
        };
        tests.push((stored.path.display().to_string(), status));
    }
    if let Work::Check(checked) = &outcome.evidence.work {
        tests.extend(
            checked
                .rows
                .iter()
                .map(|row| (row.name.clone(), of_row(row, checked, outcome, commands))),
        );
        tests.extend(checked.flaws.iter().map(|flaw| ("the package".to_owned(), error(flaw))));
    }
    let is_of_the_run = |finding: &&Finding| {
        !outcome.evidence.stored().iter().any(|stored| is_about(finding, &stored.path))
    };
    let has_own_result = outcome.evidence.findings().is_empty()
        && outcome.evidence.rows().is_empty()
        && (outcome.evidence.seed().is_some() || outcome.evidence.stored().is_empty());
    let status = match outcome.evidence.findings().iter().find(is_of_the_run) {
        Some(finding) => Some(failure(finding, outcome, commands)),
        None if outcome.evidence.interrupted => Some(error("interrupted")),
        None if !outcome.evidence.errors.is_empty() => {
            Some(error(&outcome.evidence.errors.join("\n")))
        }
        None if outcome.status == Status::Undecided && outcome.evidence.findings().is_empty() => {
            Some(error(&terminal::plain(outcome, commands)))
        }
        None => has_own_result.then(TestCaseStatus::success),
    };
    let run =
        outcome.evidence.seed().map_or("run".to_owned(), |seed| format!("search with seed {seed}"));
    tests.extend(status.map(|status| (run, status)));
    tests
}

fn of_row(row: &Row, checked: &Checked, outcome: &Outcome, commands: &Commands) -> TestCaseStatus {
    match (row.standing(), &row.finding) {
        (Standing::Ok, _) => TestCaseStatus::success(),
        (Standing::Undecided, _) => TestCaseStatus::skipped(),
        (_, Some(finding)) => failure(finding, outcome, commands),
        (_, None) => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            let remark = check::remark(row, checked);
            status.set_message(clean(&format!("it is labelled {}, but {remark}", row.label.name)));
            status
        }
    }
}

pub fn write(outcome: &Outcome, commands: &Commands, path: &Path) -> Result<()> {
    let name = clean(if outcome.evidence.problem.is_empty() {
        "corpus"
    } else {
        &outcome.evidence.problem
    });
    let mut suite = TestSuite::new(&name);
    for (test, status) in tests(outcome, commands) {
        let mut case = TestCase::new(clean(&test), status);
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite.set_time(match &outcome.evidence.work {
        Work::Check(checked) => checked.elapsed,
        _ => outcome.evidence.searched().map(|searched| searched.elapsed).unwrap_or_default(),
    });
    for warning in &outcome.warnings {
        suite.add_property((format!("warning.{}", warning.kind), clean(&warning.message)));
    }
    // Servers show this where they hide properties.
    if !outcome.warnings.is_empty() {
        let lines = outcome.warnings.iter().map(|warning| format!("warning: {warning}\n"));
        suite.set_system_err(clean(&lines.collect::<String>()));
    }
    let mut report = Report::new("stress");
    report.add_test_suite(suite);
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    // Jenkins's junit-10.xsd allows this count on a suite, but not on the root, which comes first.
    let skipped = format!(" skipped=\"{}\"", report.skipped);
    Ok(write_file(path, report.to_string()?.replacen(&skipped, "", 1))?)
}
