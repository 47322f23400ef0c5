//! From a package to a saved outcome: search, replay, check, and shrink a given input.

mod audit;
mod check;
mod cost;
mod course;
mod doubts;
mod harness;
mod open;
mod outcome;
mod parts;
mod programs;
mod save;
mod search;
mod self_checks;
mod setters;
mod stages;
mod stored;
mod table;

use anyhow::{Context, Result};
pub use audit::{Audited, Flaw, Witnesses, blame};
pub use course::SELF_CHECKED_CASES;
pub use harness::{Harness, Setup, Workplace};
pub use open::open;
pub use programs::{Needs, Request, SelfCheck, Solvers, build};
pub use table::{Row, Standing};

pub use self::outcome::{
    Checked, Cost, Finding, Lack, Origin, Outcome, ReplayResult, Searched, Status, Work,
};
use crate::corpus::{Folder, StoredCase};
use crate::engine::{Clock, Problem, ReferenceCrash, Stopwatch};
use crate::events::{Event, Events};
use crate::grid::picture::Picture;
use crate::interrupt;
use crate::package::RuleSource;
use crate::self_check::{CheckedReference, SelfChecks};
use crate::text::quotations;
use crate::warning::{Warning, WarningKind};

const UNSEEN_PROMISES: &str = "every promise of the statement that its samples do not show";
/// Solvers under test may recurse as deeply as a judge lets them.
const WORKER_STACK: usize = 256 << 20;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A command's work, which returns the reasons to doubt its result.
type Job<'a> = &'a mut (dyn FnMut() -> Result<Vec<Warning>> + Send);

fn on_workers(count: usize, job: Job<'_>) -> Result<Vec<Warning>> {
    let workers = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(WORKER_STACK);
    let advice = "cannot start the worker threads; lower --jobs, or raise ulimit -u and -v";
    workers.build().context(advice)?.install(job)
}

/// A problem and its files. Each command brings the solvers that it judges.
pub struct Session<'a, P: Problem> {
    pub problem: &'a P,
    /// The problem's own fixed cases, the shortest first.
    pub samples: &'a [StoredCase],
    /// They are a package's own tests, which only a check validates.
    pub has_trusted_samples: bool,
    pub rule_source: RuleSource,
    pub lacks_checker: bool,
    /// A language model wrote the reference, so its answers are not saved, where they would outlive it.
    pub has_model_reference: bool,
    pub corpus: Folder,
    pub jobs: usize,
    pub events: &'a Events,
    pub clock: &'a dyn Clock,
    /// The time of a search, which stands still for builds.
    pub stopwatch: &'a Stopwatch<'a>,
    /// This clock advances by CPU time.
    pub effort: &'a dyn Clock,
    pub picture: fn(&P::Case) -> Option<Picture>,
    /// See [`crate::engine::Pace`].
    pub is_hurried: bool,
    /// The search's time covers shrinking too.
    pub is_shrinking_timed: bool,
    /// They give each counterexample its cause.
    pub self_checks: Option<&'a SelfChecks<'a>>,
    /// They look for faults too.
    pub is_self_checking: bool,
    /// The reference with its own self-checks, which tell why it crashes.
    pub reference: Option<&'a CheckedReference<'a, P>>,
}

impl<P: Problem> Session<'_, P> {
    fn unchecked(&self) -> Vec<String> {
        match self.rule_source {
            RuleSource::Samples => vec![UNSEEN_PROMISES.to_owned()],
            _ => self.problem.unchecked().to_vec(),
        }
    }

    /// A reference may crash on an input that breaks a promise, and still be right.
    fn explained(&self, error: &anyhow::Error, warnings: &mut Vec<Warning>) -> String {
        let Some(crash) = error.downcast_ref::<ReferenceCrash>() else {
            return format!("{error:#}");
        };
        let (mut error, unchecked) = (format!("{error:#}"), self.unchecked());
        if let (Some(reference), Some(input)) = (self.reference, &crash.input)
            && let Ok(case) = self.problem.read_trusted(input, &Events::ignored())
            && let Some(cause) = reference.cause_of_crash(&case)
        {
            error += &format!("\nThe cause: {}", cause.message);
        }
        if unchecked.is_empty() {
            return error;
        }
        warnings.retain(|warning| warning.kind != WarningKind::UnreadRule);
        format!(
            "{error}\nCheck the draft before the reference, since that input may break this:\n{}",
            quotations(&unchecked)
        )
    }

    /// The outcome lacks only the work, which the job has filled in as far as it got.
    fn run(&self, job: Job<'_>) -> Outcome {
        let result = self.corpus.check_owner().and_then(|()| on_workers(self.jobs, job));
        self.events.emit(Event::Finished);
        let mut outcome = Outcome {
            problem: self.corpus.name().to_owned(),
            interrupted: interrupt::raised(),
            warnings: self.events.take_warnings(),
            ..Outcome::default()
        };
        match result {
            Ok(doubts) => outcome.warnings.extend(doubts),
            Err(_) if outcome.interrupted => {}
            Err(error) => outcome.errors.push(self.explained(&error, &mut outcome.warnings)),
        }
        outcome
    }
}

#[cfg(test)]
mod tests;
