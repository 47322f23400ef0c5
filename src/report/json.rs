//! `--json`, format 1.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::Serialize;

use super::{Commands, check};
use crate::engine::{Minimal, Objection, Tally};
use crate::fix::{Change, Fix, Repair};
use crate::program::OnlineJudge;
use crate::self_check::Cause;
use crate::session::{Checked, Debugged, Doubt, Finding, Outcome, Row, Standing, Status, Work};
use crate::text::is_unsafe;
use crate::warning::Warning;

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    problem: Option<&'a str>,
    judge: Option<OnlineJudge>,
    seed: Option<u64>,
    cases: u64,
    unjudged: u64,
    discarded: u64,
    guided: u64,
    test_cases: Option<u64>,
    self_checked: u64,
    distinct: Option<u64>,
    refused: u64,
    warnings: &'a [Warning],
    failures: Vec<JsonFailure<'a>>,
    suspects: Vec<JsonFailure<'a>>,
    doubts: &'a [Doubt],
    next: Option<String>,
    input: Option<Cow<'a, str>>,
    time: Option<f64>,
    growth: Option<f64>,
    solutions: Option<Vec<JsonSolution<'a>>>,
    model_written: Vec<Cow<'a, str>>,
    assist: Option<&'a str>,
    fix: Option<JsonFix<'a>>,
    suspect_lines: Option<Vec<usize>>,
    near: Option<Cow<'a, str>>,
    no_fix: Option<String>,
    debug: Option<&'a Debugged>,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    #[serde(flatten)]
    change: &'a Change,
    cases: u64,
    others: &'a [Change],
    backup: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct JsonSolution<'a> {
    name: &'a str,
    label: &'a str,
    ok: bool,
    tests: &'static str,
    failure: Option<JsonFailure<'a>>,
    remark: String,
}

#[derive(Serialize)]
struct JsonFailure<'a> {
    verdict: &'static str,
    index: Option<u64>,
    input: Cow<'a, str>,
    expected: Option<Cow<'a, str>>,
    actual: Cow<'a, str>,
    minimal: &'static str,
    path: Option<Cow<'a, str>>,
    problem: &'a str,
    solver: &'a str,
    reference: Option<&'a str>,
    size: &'a str,
    original_size: &'a str,
    cap: Option<&'a str>,
    detail: Option<&'a str>,
    stderr: Option<String>,
    transcript: Option<&'a str>,
    again: Option<&'a str>,
    unchecked: &'a [String],
    unchecked_input: Option<Cow<'a, str>>,
    cause: Option<&'a Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'a Doubt>,
    model_written: Vec<Cow<'a, str>>,
}

fn paths(files: &[PathBuf]) -> Vec<Cow<'_, str>> {
    files.iter().map(|path| path.to_string_lossy()).collect()
}

fn failure<'a>(finding: &'a Finding, commands: &'a Commands) -> JsonFailure<'a> {
    let answer = |bytes: &'a [u8]| String::from_utf8_lossy(bytes.trim_ascii_end());
    let detail = match &finding.objection {
        Some(Objection::Message(message) | Objection::Failure(message)) => message,
        _ => &finding.fault.detail,
    };
    let replay = commands.replay.as_ref().filter(|_| finding.path.is_ok());
    JsonFailure {
        verdict: finding.fault.verdict.name(),
        index: finding.origin.number(),
        doubt: finding.doubt.as_ref(),
        input: String::from_utf8_lossy(&finding.input),
        expected: finding.expected.as_ref().map(|(text, _)| answer(text)),
        actual: answer(&finding.actual),
        minimal: finding.minimal.name(),
        path: finding.path.as_ref().ok().map(|path| path.to_string_lossy()),
        problem: &finding.problem,
        solver: &finding.solver,
        reference: finding.expected.as_ref().map(|(_, source)| source.as_str()),
        size: &finding.size,
        original_size: &finding.original_size,
        cap: match &finding.minimal {
            Minimal::Exhaustive { cap, .. } => cap.as_deref(),
            _ => None,
        },
        detail: Some(detail.as_str()).filter(|detail| !detail.is_empty()),
        stderr: (!finding.stderr.is_empty()).then(|| crate::text::ending(&finding.stderr)),
        cause: finding.cause.as_ref(),
        model_written: paths(&finding.model_written),
        transcript: finding.transcript.as_deref(),
        again: commands.redo_of(finding).or(replay).map(String::as_str),
        unchecked: if finding.doubt.as_ref().is_some_and(Doubt::is_of_validity) {
            &finding.unchecked
        } else {
            &[]
        },
        unchecked_input: finding.unchecked_input.as_deref().map(String::from_utf8_lossy),
    }
}

fn solutions<'a>(checked: &'a Checked, commands: &'a Commands) -> Vec<JsonSolution<'a>> {
    let solution = |row: &'a Row| JsonSolution {
        name: &row.name,
        label: &row.label.name,
        ok: row.standing() == Standing::Ok,
        tests: check::verdict_on_tests(row),
        failure: row.finding.as_ref().map(|finding| failure(finding, commands)),
        remark: check::remark(row, checked),
    };
    checked.rows.iter().map(solution).collect()
}

fn fix(fix: &Fix) -> JsonFix<'_> {
    JsonFix {
        change: &fix.change,
        cases: fix.pass.evidence.tally().map_or(0, |tally| tally.compared),
        others: &fix.others,
        backup: fix.backup.as_ref().map(|path| path.to_string_lossy()),
    }
}

pub fn render(outcome: &Outcome, commands: &Commands, repair: Option<&Repair>) -> String {
    let evidence = &outcome.evidence;
    let doubts = outcome.doubts.iter().map(|doubt| doubt.message.clone());
    let complaints = Vec::from_iter(evidence.complaints().chain(doubts));
    let cost = evidence.searched().and_then(|searched| searched.cost.as_ref());
    let slowest = cost.filter(|cost| cost.time.is_some());
    let nothing = Tally::default();
    let tally = evidence.tally().unwrap_or(&nothing);
    let (guided, solutions) = match &evidence.work {
        Work::Search(searched) => (searched.guided.cases(), None),
        Work::Check(checked) => (checked.guided.cases(), Some(solutions(checked, commands))),
        _ => (0, None),
    };
    let not_ok = evidence.rows().iter().filter(|row| row.standing() != Standing::Ok);
    let findings = evidence.findings().iter().chain(not_ok.flat_map(|row| &row.finding));
    let (failures, suspects) = findings
        .map(|finding| failure(finding, commands))
        .partition(|failure| failure.doubt.is_none());
    let report = Report {
        fix: repair.and_then(|repair| repair.fix.as_ref()).map(fix),
        suspect_lines: repair.map(|repair| repair.leads.iter().map(|lead| lead.line).collect()),
        near: repair.and_then(|repair| repair.near.as_deref()).map(String::from_utf8_lossy),
        debug: evidence.debugged.as_ref(),
        no_fix: repair.and_then(Repair::hindrance),
        solutions,
        model_written: paths(&evidence.model_written),
        assist: commands.assist.as_deref(),
        input: slowest.map(|cost| String::from_utf8_lossy(&cost.input)),
        time: slowest.and_then(|cost| cost.time).map(|time| time.as_secs_f64()),
        growth: cost.and_then(|cost| cost.growth),
        format: 1,
        status: outcome.status,
        message: (!complaints.is_empty()).then(|| complaints.join("\n")),
        problem: Some(evidence.problem.as_str()).filter(|name| !name.is_empty()),
        judge: evidence.grounds.judge,
        seed: evidence.seed(),
        cases: tally.compared,
        unjudged: tally.unjudged,
        discarded: tally.discarded,
        guided,
        self_checked: evidence.searched().map_or(0, |searched| searched.self_checked.cases()),
        test_cases: Some(tally.test_cases).filter(|&count| count > 0),
        distinct: Some(tally.distinct.count()).filter(|&count| count > 0),
        refused: tally.refused.by_rule + tally.refused.by_validator,
        warnings: &outcome.warnings,
        failures,
        suspects,
        doubts: &outcome.doubts,
        next: commands.next_step(outcome),
    };
    harmless(&serde_json::to_string(&report).expect("plain data serializes")) + "\n"
}

/// JSON may leave raw some characters that a terminal obeys. They can only be inside its strings.
fn harmless(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match is_unsafe(character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}
