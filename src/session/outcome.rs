//! What a run found, in the form that every report is written from.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::table::{Row, Standing};
use crate::engine::{
    Case, Counters, Fault, Judge, Minimal, Objection, Oracle, STORED_ANSWER, Selection, Tally,
};
use crate::grid::picture::Picture;
use crate::package::Part;
use crate::self_check::{Cause, Coverage};
use crate::text::counted;
use crate::warning::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Agreed,
    /// Nothing failed, but there was no reference to compare with.
    Survived,
    Failed,
    Error,
    Interrupted,
}

/// What every command that gives a verdict reports.
#[derive(Default)]
pub struct Outcome {
    pub problem: String,
    pub work: Work,
    /// Whatever stands between this run and a verdict.
    pub errors: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The environment variables that its programs may depend on.
    pub variables: BTreeSet<String>,
    /// The files that the run went by, and that a language model wrote.
    pub model_written: Vec<PathBuf>,
    pub lack: Option<Lack>,
    /// Its one error is that it has warnings, or no reference.
    pub is_only_doubted: bool,
    pub has_survived: bool,
    pub interrupted: bool,
}

/// What a run had to do without, and `stress assist` could ask for.
pub struct Lack {
    pub parts: Vec<Part>,
    pub solution: PathBuf,
    pub has_statement: bool,
}

/// Each command's own result.
#[derive(Default)]
pub enum Work {
    /// An error came first.
    #[default]
    None,
    Search(Box<Searched>),
    Slowest(Box<Searched>),
    Replay(Box<Replayed>),
    Shrink(Box<Replayed>),
    Check(Box<Checked>),
}

#[derive(Default)]
pub struct Searched {
    pub candidate: String,
    pub references: Vec<String>,
    pub time_limit: Option<Duration>,
    /// The one that the problem states, without the language's allowance.
    pub judges_limit: Option<Duration>,
    /// The names of those in the tallies.
    pub landmarks: Vec<String>,
    pub is_interactive: bool,
    pub seed: u64,
    /// The samples and saved cases, which came first.
    pub stored: Replayed,
    pub tally: Tally,
    pub guided: Tally,
    pub self_checked: Tally,
    /// Set if they were asked for, and found nothing.
    pub self_checks: Option<Coverage>,
    pub elapsed: Duration,
    pub finding: Option<Finding>,
    /// Of the slowest case, or of the one that timed out.
    pub cost: Option<Cost>,
    /// The seed would not find the same cases again.
    pub is_unrepeatable: bool,
    /// Every input that the problem has was tried.
    pub is_exhaustive: bool,
}

/// Of cases that are in files.
#[derive(Default)]
pub struct Replayed {
    pub tally: Tally,
    pub stored: Vec<StoredResult>,
    pub findings: Vec<Finding>,
}

#[derive(Default)]
pub struct Checked {
    pub seed: u64,
    pub rows: Vec<Row>,
    /// How many solutions have no row, since they do not build.
    pub unbuilt: u64,
    /// How many valid ones the package has.
    pub tests: u64,
    /// Of the solutions that set the time limit.
    pub slowest_test: Duration,
    /// Tests that are invalid, and outputs on which the checker broke.
    pub flaws: Vec<String>,
    pub tally: Tally,
    pub guided: Tally,
    pub elapsed: Duration,
    pub exported: Vec<PathBuf>,
}

impl Searched {
    /// How many samples and saved cases passed.
    pub fn stored_passes(&self) -> u64 {
        self.stored.stored.iter().filter(|stored| stored.result == ReplayResult::Passed).count()
            as u64
    }

    pub fn slowest(&self) -> Duration {
        self.tally.slowest.max(self.guided.slowest)
    }

    pub(super) fn new<C: Case>(judge: &Judge<'_, C>, selection: &Selection) -> Self {
        let references = judge.oracle.map_or(Vec::new(), Oracle::names);
        Self {
            candidate: judge.candidate.name().to_owned(),
            references: references.into_iter().map(str::to_owned).collect(),
            time_limit: judge.candidate.time_limit(),
            seed: selection.seed,
            ..Self::default()
        }
    }
}

impl Outcome {
    pub fn searched(&self) -> Option<&Searched> {
        match &self.work {
            Work::Search(searched) | Work::Slowest(searched) => Some(searched),
            _ => None,
        }
    }

    /// Empty for any command but a check.
    pub fn rows(&self) -> &[Row] {
        if let Work::Check(checked) = &self.work { &checked.rows } else { &[] }
    }

    pub fn seed(&self) -> Option<u64> {
        match &self.work {
            Work::Check(checked) => Some(checked.seed),
            _ => self.searched().map(|searched| searched.seed),
        }
    }

    /// Of the numbered cases; for a replay, of the saved ones.
    pub fn tally(&self) -> Option<&Tally> {
        match &self.work {
            Work::None => None,
            Work::Search(searched) | Work::Slowest(searched) => Some(&searched.tally),
            Work::Replay(replayed) | Work::Shrink(replayed) => Some(&replayed.tally),
            Work::Check(checked) => Some(&checked.tally),
        }
    }

    /// The samples and saved cases that were run.
    pub fn stored(&self) -> &[StoredResult] {
        match &self.work {
            Work::Search(searched) => &searched.stored.stored,
            Work::Replay(replayed) => &replayed.stored,
            _ => &[],
        }
    }

    /// A check's are in its rows.
    pub fn findings(&self) -> &[Finding] {
        match &self.work {
            Work::Search(searched) | Work::Slowest(searched) => searched.finding.as_slice(),
            Work::Replay(replayed) | Work::Shrink(replayed) => &replayed.findings,
            Work::None | Work::Check(_) => &[],
        }
    }

    pub fn status(&self) -> Status {
        let is_blamed =
            |row: &Row| matches!(row.standing(), Standing::Forbidden(_) | Standing::Uncaught);
        if self.interrupted {
            Status::Interrupted
        } else if !self.findings().is_empty() || self.rows().iter().any(is_blamed) {
            Status::Failed
        } else if self.complaints().next().is_some() {
            Status::Error
        } else if self.has_survived {
            Status::Survived
        } else {
            Status::Agreed
        }
    }

    /// A pass that compared nothing counts only if the user has asked for no more.
    pub(super) fn end_without_reference(&mut self, is_wanted: bool, stem: Option<&str>) {
        (self.has_survived, self.is_only_doubted) = (true, !is_wanted);
        let advice = match stem {
            Some(stem) => format!("write a brute force as {stem}_brute.py, or in another language"),
            None => "name one, give --reference, or put a brute*, naive* or correct* program in the problem's folder".to_owned(),
        };
        self.errors.extend((!is_wanted).then(|| {
            format!("nothing failed, but there is no reference to find wrong answers with: {advice}; --no-reference accepts this run")
        }));
    }

    /// Tells each finding which of these files it rests on.
    pub(super) fn credit_models(&mut self, files: Vec<(Part, PathBuf)>) {
        let findings = match &mut self.work {
            Work::Search(searched) | Work::Slowest(searched) => searched.finding.as_mut_slice(),
            Work::Replay(replayed) | Work::Shrink(replayed) => &mut replayed.findings,
            Work::None | Work::Check(_) => &mut [],
        };
        for finding in findings {
            let own = files.iter().filter(|(part, _)| finding.rests_on(*part));
            finding.model_written = own.map(|(_, path)| path.clone()).collect();
        }
        self.model_written = files.into_iter().map(|(_, path)| path).collect();
    }

    /// Makes a pass with warnings no verdict.
    pub fn be_strict(&mut self) {
        if matches!(self.status(), Status::Agreed | Status::Survived) && !self.warnings.is_empty() {
            self.is_only_doubted = true;
            let warnings = counted(self.warnings.len() as u64, "warning");
            self.errors.push(format!("no case failed, but the run is strict and has {warnings}"));
        }
    }

    /// Adds the replay of another problem to this one.
    pub fn absorb(&mut self, other: Self) {
        if let (Work::Replay(whole), Work::Replay(part)) = (&mut self.work, other.work) {
            whole.tally.absorb(part.tally);
            whole.stored.extend(part.stored);
            whole.findings.extend(part.findings);
        }
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.interrupted |= other.interrupted;
    }

    /// The errors, and the stored cases that are stale, invalid or damaged.
    pub fn complaints(&self) -> impl Iterator<Item = String> {
        let of_stored = self.stored().iter().filter_map(|stored| match &stored.result {
            ReplayResult::Flawed(reason) => Some(format!("{}: {reason}", stored.path.display())),
            _ => None,
        });
        let of_check = if let Work::Check(checked) = &self.work { &checked.flaws[..] } else { &[] };
        of_stored.chain(of_check.iter().chain(&self.errors).cloned())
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
    pub cause: Option<Cause>,
    pub origin: Origin,
    pub input: Vec<u8>,
    /// What the problem counts a case's size in.
    pub unit: &'static str,
    pub size: String,
    pub original_size: String,
    /// It differs from the case that `origin` names.
    pub is_shrunk: bool,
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
    /// The files of a language model without which it would be no counterexample.
    pub model_written: Vec<PathBuf>,
    pub minimal: Minimal,
    pub picture: Option<Picture>,
    /// Where it is stored, or why it is not.
    pub path: Result<PathBuf, String>,
}

impl Finding {
    fn rests_on(&self, part: Part) -> bool {
        let is_as_given = matches!(self.origin, Origin::File(_)) && !self.is_shrunk;
        match part {
            Part::Spec | Part::Validator | Part::Generator => !is_as_given,
            // A saved case has the answer that the reference gave then.
            Part::Reference => {
                self.objection.is_some()
                    && self.expected.is_some()
                    && !(is_as_given && self.has_stored_answer())
            }
            Part::Checker => self.objection.is_some(),
            Part::Interactor => true,
        }
    }

    fn has_stored_answer(&self) -> bool {
        self.expected.as_ref().is_some_and(|(_, source)| source == STORED_ANSWER)
    }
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
    /// An input of many tiny test cases.
    Packed {
        seed: u64,
    },
    /// One of all the inputs that the problem has.
    Listed,
    /// A sample, or the input given to `shrink`.
    File(PathBuf),
    /// A case of the corpus.
    Saved,
}
