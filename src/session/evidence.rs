//! What a run has shown, from which [the conclusion](super::conclusion) is drawn.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::debug::Debugged;
use super::finding::Finding;
use super::plan::{Floor, Order, Source, Stage};
use super::table::Row;
use crate::engine::{Case, Counters, Judge, Oracle, Tally};
use crate::helpers::JunkTrial;
use crate::package::Part;
use crate::program::OnlineJudge;
use crate::self_check::Coverage;
use crate::warning::Warning;

/// A checker judges alone if it has needed an answer for at most one case in this many.
const CASES_PER_UNJUDGED: u64 = 10;

#[derive(Default)]
pub struct Evidence {
    pub problem: String,
    pub grounds: Grounds,
    pub work: Work,
    /// Whatever kept the run from going on.
    pub errors: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The environment variables that its programs may depend on.
    pub variables: BTreeSet<String>,
    /// The files that the run went by, and that a language model wrote.
    pub model_written: Vec<PathBuf>,
    pub debugged: Option<Debugged>,
    pub interrupted: bool,
}

/// What a verdict on this problem can rest on, whatever the run shows.
#[derive(Clone, Default)]
pub struct Grounds {
    /// The promises that nothing checks, so that a new input may break them.
    pub unchecked: Vec<String>,
    pub are_rules_from_samples: bool,
    /// The limits and characters that a statement's draft has had to guess.
    pub guesses: Vec<String>,
    /// The parts of the statement that could not be read, such as its examples.
    pub gaps: Vec<String>,
    /// The statement does not say in which order an answer's values stand.
    pub leaves_order_open: bool,
    pub lacks_reference: bool,
    pub wants_no_reference: bool,
    /// The problem has several right answers, and nothing to tell them from wrong ones.
    pub lacks_checker: bool,
    /// A checker or an interactor decides what is right.
    pub has_judging_program: bool,
    pub has_own_time_limit: bool,
    /// The candidate is a user's program, and no function.
    pub is_program: bool,
    /// The candidate is one source, in a language whose syntax is known.
    pub is_editable: bool,
    /// How a source uses a format that means something else on this system.
    pub foreign_format: Option<String>,
    pub judge: Option<OnlineJudge>,
    /// The solution or the reference, if it uses a `long double` that is narrower here than on a judge.
    pub narrow_long_double: Option<String>,
    /// The solution, if the problem's files lie beside it and go by its name.
    pub solution: Option<PathBuf>,
    pub has_statement: bool,
    /// Each program's name, and how long its runs took in all.
    pub time_used: Vec<(String, Duration)>,
}

impl Grounds {
    /// How to hand over the helper with this role in its name, to follow "write a checker".
    pub fn named(&self, role: &str) -> String {
        match (self.solution.as_ref().and_then(|path| path.file_stem()), role) {
            (Some(stem), _) => format!(" as {}_{role}.py", stem.display()),
            (None, "brute") => ", and give it with --reference".to_owned(),
            (None, "check") => ", and give it with --checker".to_owned(),
            (None, "gen") => ", with --generator".to_owned(),
            (None, _) => format!(" with --{role}"),
        }
    }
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
    pub order: Order,
    pub candidate: String,
    pub references: Vec<String>,
    pub time_limit: Option<Duration>,
    /// The limit that the problem states, without the language's allowance.
    pub judges_limit: Option<Duration>,
    /// The names of the variables that the tallies have the greatest values of.
    pub landmarks: Vec<String>,
    pub is_interactive: bool,
    /// The stages that were run, in order.
    pub stages: Vec<StageResult>,
    /// The samples and saved cases, which came first.
    pub stored: Replayed,
    /// This leaves out guided and self-checked cases.
    pub tally: Tally,
    pub guided: Tally,
    pub self_checked: Tally,
    /// Set if the self-checks were asked for, and proved nothing.
    pub self_checks: Option<Coverage>,
    pub junk: Option<JunkTrial>,
    /// How the reference fails on the inputs that are beyond it, other than by being slow.
    pub reach: Option<String>,
    /// An answer that a sample or a source has, where nearly all cases had another.
    pub other_answer: Option<String>,
    pub elapsed: Duration,
    /// One proof, or else a few suspects.
    pub findings: Vec<Finding>,
    /// Of the slowest case, or of the one that timed out.
    pub cost: Option<Cost>,
    /// The seed would not find the same cases again.
    pub is_unrepeatable: bool,
    /// How many inputs the problem has, if each was tried.
    pub all_inputs: Option<u64>,
    /// A suspect ended the search early, since no new input could have been a proof.
    pub was_cut_short: bool,
}

#[derive(Debug)]
pub struct StageResult {
    pub stage: Stage,
    /// How many cases it ran.
    pub done: u64,
    /// The position at which it stopped.
    pub reached: u64,
    pub took: Duration,
    /// The stage had no more cases.
    pub is_finished: bool,
    pub has_run_out_of_time: bool,
}

/// The results of cases that are in files.
#[derive(Default)]
pub struct Replayed {
    pub tally: Tally,
    pub stored: Vec<StoredResult>,
    pub findings: Vec<Finding>,
    pub junk: Option<JunkTrial>,
    /// See [`Searched::reach`].
    pub reach: Option<String>,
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

    pub fn is_exhaustive(&self) -> bool {
        self.all_inputs.is_some()
    }

    pub fn slowest(&self) -> Duration {
        self.tally.slowest.max(self.guided.slowest)
    }

    /// How many test cases have had their answers checked or, with no reference, have been run.
    pub fn compared(&self) -> u64 {
        let Tally { compared, test_cases, unjudged, .. } = self.tally;
        compared.max(test_cases) + if self.references.is_empty() { unjudged } else { 0 }
    }

    /// How far a stage is from its floor.
    pub fn below_floor(&self, result: &StageResult) -> u64 {
        match result.stage.floor {
            _ if result.is_finished => 0,
            Floor::Run(cases) => cases.saturating_sub(result.done),
            Floor::Compared(cases) => cases.saturating_sub(self.compared()),
        }
    }

    pub(super) fn tally_of(&mut self, stage: &Stage) -> &mut Tally {
        match stage.source {
            _ if stage.is_self_checked => &mut self.self_checked,
            Source::Guided | Source::Steered => &mut self.guided,
            _ => &mut self.tally,
        }
    }

    pub(super) fn new<C: Case>(judge: &Judge<'_, C>, order: Order) -> Self {
        let references = judge.oracle.map_or(Vec::new(), Oracle::names);
        Self {
            candidate: judge.candidate.name().to_owned(),
            references: references.into_iter().map(str::to_owned).collect(),
            time_limit: judge.candidate.time_limit(),
            order,
            ..Self::default()
        }
    }
}

impl Evidence {
    pub fn searched(&self) -> Option<&Searched> {
        match &self.work {
            Work::Search(searched) | Work::Slowest(searched) => Some(searched),
            _ => None,
        }
    }

    pub fn junk(&self) -> Option<&JunkTrial> {
        match &self.work {
            Work::Search(searched) => searched.junk.as_ref(),
            Work::Replay(replayed) | Work::Shrink(replayed) => replayed.junk.as_ref(),
            _ => None,
        }
    }

    pub fn reach(&self) -> Option<&String> {
        match &self.work {
            Work::Search(searched) => searched.reach.as_ref(),
            Work::Replay(replayed) | Work::Shrink(replayed) => replayed.reach.as_ref(),
            _ => None,
        }
    }

    /// Whether cases ran only for crashes and limits, for want of a reference.
    pub fn lacks_answers(&self) -> bool {
        let is_judged = |tally: &Tally| {
            tally.compared > 0 && tally.unjudged * CASES_PER_UNJUDGED <= tally.compared
        };
        self.grounds.lacks_reference && !self.tally().is_some_and(is_judged)
    }

    /// Empty for any command but a check.
    pub fn rows(&self) -> &[Row] {
        if let Work::Check(checked) = &self.work { &checked.rows } else { &[] }
    }

    pub fn seed(&self) -> Option<u64> {
        match &self.work {
            Work::Check(checked) => Some(checked.seed),
            _ => self.searched().map(|searched| searched.order.selection.seed),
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
            Work::Search(searched) | Work::Slowest(searched) => &searched.findings,
            Work::Replay(replayed) | Work::Shrink(replayed) => &replayed.findings,
            Work::None | Work::Check(_) => &[],
        }
    }

    /// Tells each finding which of these files it rests on.
    pub(super) fn credit_models(&mut self, files: Vec<(Part, PathBuf)>) {
        let findings = match &mut self.work {
            Work::Search(searched) | Work::Slowest(searched) => &mut searched.findings[..],
            Work::Replay(replayed) | Work::Shrink(replayed) => &mut replayed.findings,
            Work::None | Work::Check(_) => &mut [],
        };
        for finding in findings {
            let own = files.iter().filter(|(part, _)| finding.rests_on(*part));
            finding.model_written = own.map(|(_, path)| path.clone()).collect();
        }
        self.model_written = files.into_iter().map(|(_, path)| path).collect();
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
    Suspect,
    /// The rules have changed since it was saved, and refuse it.
    Skipped,
    Flawed(String),
}
