//! From the evidence to the outcome, and so to the exit code. Nothing here runs a program or reads a clock.

use std::time::Duration;

use serde::Serialize;

use super::doubts;
use super::evidence::{Evidence, Work};
use super::table::Standing;
use crate::text::counted;
use crate::warning::{Warning, WarningKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// A failure is proved: the input is valid, the answer can be trusted, and it has happened again.
    Failed,
    /// Enough was tested, by parts that were seen to work, and nothing is in doubt.
    Agreed,
    /// The same, where the user has asked for no answers to be compared.
    Survived,
    /// The run was made, and shows neither a proof nor a pass.
    Undecided,
    /// The run could not be made.
    Error,
    Interrupted,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Agreed | Self::Survived => 0,
            Self::Failed => 1,
            Self::Undecided | Self::Error => 2,
            Self::Interrupted => 130,
        }
    }
}

/// Why a failure is no proof, or why a run without one is no pass.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Doubt {
    pub kind: WarningKind,
    pub message: String,
    #[serde(skip)]
    pub next: Next,
}

/// What would settle a doubt.
#[derive(Clone, Debug, PartialEq)]
pub enum Next {
    Advice(String),
    SearchFor(Duration),
}

impl Doubt {
    pub fn new(kind: WarningKind, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { kind, message: message.into(), next: Next::Advice(advice.into()) }
    }

    /// Whether it is the input that is in doubt, and not the answer or the run.
    pub fn is_of_validity(&self) -> bool {
        use WarningKind::{GuessedRules, UnreadRule, ValidityUnknown};
        matches!(self.kind, UnreadRule | GuessedRules | ValidityUnknown)
    }
}

/// What every report is written from.
pub struct Outcome {
    pub status: Status,
    /// Why the run is undecided, the weightiest reason first.
    pub doubts: Vec<Doubt>,
    /// The outcome is right without these.
    pub warnings: Vec<Warning>,
    pub evidence: Evidence,
}

pub fn conclude(evidence: Evidence, is_strict: bool) -> Outcome {
    let (status, doubts) = decide(&evidence, is_strict);
    let mut warnings = evidence.warnings.clone();
    let is_quoted = evidence.findings().iter().any(|finding| finding.unchecked_input.is_some());
    warnings.retain(|warning| {
        let is_a_doubt = doubts.iter().any(|doubt| doubt.kind == warning.kind);
        !(is_a_doubt || is_quoted && warning.kind == WarningKind::UnreadRule)
    });
    Outcome { status, doubts, warnings, evidence }
}

fn decide(evidence: &Evidence, is_strict: bool) -> (Status, Vec<Doubt>) {
    if evidence.interrupted {
        return (Status::Interrupted, Vec::new());
    }
    let mut doubts = Vec::new();
    for doubt in accusations(evidence) {
        match doubt {
            None => return (Status::Failed, Vec::new()),
            Some(doubt) if !doubts.contains(doubt) => doubts.push(doubt.clone()),
            Some(_) => {}
        }
    }
    if evidence.complaints().next().is_some() {
        return (Status::Error, doubts);
    }
    if doubts.is_empty() {
        doubts = doubts::of_pass(evidence);
    }
    if doubts.is_empty() && is_strict && !evidence.warnings.is_empty() {
        let warnings = counted(evidence.warnings.len() as u64, "warning");
        let message = format!("no case failed, but the run is strict and has {warnings}");
        doubts.push(Doubt::new(
            WarningKind::Strict,
            message,
            "do as the warning says, or drop --strict",
        ));
    }
    let is_about_answers = !matches!(evidence.work, Work::Slowest(_) | Work::Check(_));
    match doubts.is_empty() {
        true if is_about_answers && evidence.lacks_answers() => (Status::Survived, doubts),
        true => (Status::Agreed, doubts),
        false => (Status::Undecided, doubts),
    }
}

/// All that is held against a program, each with its doubt unless it is proved.
fn accusations(evidence: &Evidence) -> impl Iterator<Item = Option<&Doubt>> {
    let of_rows = evidence.rows().iter().filter_map(|row| match row.standing() {
        Standing::Forbidden(_) => {
            Some(row.finding.as_ref().and_then(|finding| finding.doubt.as_ref()))
        }
        Standing::Uncaught => Some(None),
        Standing::Ok | Standing::Undecided => None,
    });
    evidence.findings().iter().map(|finding| finding.doubt.as_ref()).chain(of_rows)
}

#[cfg(test)]
mod tests;
