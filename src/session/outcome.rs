//! What a run found, in the form that every report is written from.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use crate::engine::{Counters, Fault, Minimal, Objection, Tally, Verdict};
use crate::grid::picture::Picture;
use crate::text::counted;
use crate::warning::{Warning, WarningKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Agreed,
    /// Nothing failed, but there was no reference to compare with.
    Survived,
    Failed,
    Error,
    Interrupted,
}

#[derive(Default)]
pub struct Outcome {
    pub problem: String,
    pub candidate: String,
    pub references: Vec<String>,
    pub time_limit: Option<Duration>,
    /// Set for a search.
    pub seed: Option<u64>,
    /// Of the generated cases; for a replay, of the saved ones.
    pub tally: Tally,
    pub guided: Tally,
    pub elapsed: Duration,
    /// The samples and saved cases that were run.
    pub stored: Vec<StoredResult>,
    pub findings: Vec<Finding>,
    /// Set for a check.
    pub solutions: Vec<Checked>,
    pub exported: Vec<PathBuf>,
    /// Of the slowest case, or of the one that timed out.
    pub cost: Option<Cost>,
    /// Whatever stands between this run and a verdict.
    pub errors: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The environment variables that its programs may depend on.
    pub variables: BTreeSet<String>,
    /// The seed would not find the same cases again.
    pub is_unrepeatable: bool,
    /// Its one error is that it has warnings, or no reference.
    pub is_only_doubted: bool,
    pub has_survived: bool,
    pub is_interactive: bool,
    pub interrupted: bool,
}

impl Outcome {
    pub fn status(&self) -> Status {
        if self.interrupted {
            Status::Interrupted
        } else if !self.findings.is_empty() || self.solutions.iter().any(|it| !it.is_ok) {
            Status::Failed
        } else if self.complaints().next().is_some() {
            Status::Error
        } else if self.has_survived {
            Status::Survived
        } else {
            Status::Agreed
        }
    }

    pub(super) fn warn(&mut self, doubts: Vec<(WarningKind, String)>) {
        self.warnings.extend(doubts.into_iter().map(|(kind, message)| Warning { kind, message }));
    }

    /// A pass that compared nothing counts only if the user has asked for no more.
    pub(super) fn end_without_reference(&mut self, is_wanted: bool) {
        (self.has_survived, self.is_only_doubted) = (true, !is_wanted);
        self.errors.extend((!is_wanted).then(|| {
            "nothing failed, but there is no reference to find wrong answers with: name one, give --reference, or put a \
             brute*, naive* or correct* program in the problem's folder; --no-reference accepts this run".to_owned()
        }));
    }

    /// Makes a pass with warnings no verdict.
    pub fn be_strict(&mut self) {
        if matches!(self.status(), Status::Agreed | Status::Survived) && !self.warnings.is_empty() {
            self.is_only_doubted = true;
            let warnings = counted(self.warnings.len() as u64, "warning");
            self.errors.push(format!("no case failed, but the run is strict and has {warnings}"));
        }
    }

    /// Adds the replay of another problem.
    pub fn absorb(&mut self, other: Self) {
        self.tally.absorb(other.tally);
        self.stored.extend(other.stored);
        self.findings.extend(other.findings);
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.interrupted |= other.interrupted;
    }

    /// The errors, and the stored cases that are stale, invalid or damaged.
    pub fn complaints(&self) -> impl Iterator<Item = String> {
        let flaws = self.stored.iter().filter_map(|stored| match &stored.result {
            ReplayResult::Flawed(reason) => Some(format!("{}: {reason}", stored.path.display())),
            _ => None,
        });
        flaws.chain(self.errors.iter().cloned())
    }
}

/// A costly case, and its *family*: the same shapes, with the counts scaled down.
#[derive(Default)]
pub struct Cost {
    pub index: u64,
    pub input: Vec<u8>,
    pub size: String,
    /// Unless it timed out.
    pub time: Option<Duration>,
    pub shape: String,
    /// A member that is short enough to read.
    pub example: Option<Vec<u8>>,
    /// The sizes and times of the members that `growth` is fitted to.
    pub steps: Vec<(String, Duration)>,
    /// The exponent of time against size.
    pub growth: Option<f64>,
}

/// A labelled solution, and how it did.
pub struct Checked {
    /// Within the package.
    pub name: String,
    pub label: String,
    pub is_ok: bool,
    /// Its verdict on the package's own tests; `None` if it passed them.
    pub tests: Option<Verdict>,
    pub finding: Option<Finding>,
    /// What else the setter should know.
    pub remark: String,
}

pub struct StoredResult {
    pub path: PathBuf,
    pub result: ReplayResult,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ReplayResult {
    Passed,
    Unjudged,
    Failed,
    /// The rules have changed since it was saved, and refuse it.
    Skipped,
    Flawed(String),
}

/// A confirmed counterexample.
pub struct Finding {
    pub problem: String,
    pub solver: String,
    pub fault: Fault,
    pub origin: Origin,
    pub input: Vec<u8>,
    /// What the problem counts a case's size in.
    pub unit: &'static str,
    pub size: String,
    pub original_size: String,
    /// The answer, and who gave it.
    pub expected: Option<(Vec<u8>, String)>,
    pub actual: Vec<u8>,
    pub objection: Option<Objection>,
    pub stderr: Vec<u8>,
    pub transcript: Option<String>,
    pub is_narrow: bool,
    /// The promises that nothing checked on `unchecked_input` if there is one, and else on `input`.
    pub unchecked: Vec<String>,
    /// It fails too, and is smaller than an `input` that is known to be valid.
    pub unchecked_input: Option<Vec<u8>>,
    pub minimal: Minimal,
    pub picture: Option<Picture>,
    /// Where it is stored, or why it is not.
    pub path: Result<PathBuf, String>,
}

#[derive(Clone)]
pub enum Origin {
    Generated {
        seed: u64,
        index: u64,
    },
    /// A search of this many cases finds it again, with the saved cases that there were or without any.
    Guided {
        seed: u64,
        iters: u64,
        needs_corpus: bool,
    },
    /// A sample, or the input given to `shrink`.
    File(PathBuf),
    /// A case of the corpus.
    Saved,
}
