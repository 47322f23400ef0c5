//! From a package to an outcome: search, replay, check, and shrink a given input.
//!
//! [`plan`] decides what a search runs, [`search`] gathers the [`evidence`], and [`conclusion`] decides the exit code.

mod audit;
mod check;
mod conclusion;
mod cost;
mod debug;
mod doubts;
mod evidence;
mod execution;
mod finding;
mod harness;
mod junk;
mod open;
mod parts;
pub mod plan;
mod programs;
mod save;
mod search;
mod self_checks;
mod setters;
mod stored;
mod suspects;
mod table;
mod warnings;
mod workbench;

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
pub use audit::{Audited, Flaw, Witnesses, blame};
pub use conclusion::{Doubt, Next, Outcome, Status, conclude};
pub use debug::Debugged;
pub use evidence::{Checked, Cost, Evidence, Grounds, ReplayResult, Searched, Work};
pub use finding::{Finding, Origin};
pub use harness::{Harness, Setup, Workplace};
pub use open::open;
pub use programs::{Needs, Request, Solvers, build, rebuild};
pub use table::{Row, Standing};
pub use workbench::{Example, Grade, Workbench};

use crate::corpus::{Folder, StoredCase};
use crate::engine::{BoxedSolver, Clock, Habit, Problem, ReferenceCrash, Stopwatch};
use crate::events::{Event, Events};
use crate::grid::picture::Picture;
use crate::interrupt;
use crate::package::RuleSource;
use crate::self_check::{CheckedReference, SelfChecks};
use crate::text::quotations;
use crate::warning::Warning;

/// Solvers under test may recurse as deeply as a judge lets them.
const WORKER_STACK: usize = 256 << 20;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A command's work, which returns its warnings.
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
    /// The samples are a package's own tests, which only a check validates.
    pub has_trusted_samples: bool,
    pub rule_source: RuleSource,
    pub grounds: Grounds,
    /// The limit that the problem states, if the candidate's own is that with an allowance.
    pub judges_limit: Option<Duration>,
    /// The words among the string literals of the solution and the reference.
    pub printed_words: Vec<String>,
    /// Set for an interactive problem, whose interactor has to reject them.
    pub junk_solutions: Vec<BoxedSolver<P::Case>>,
    pub habits: OnceLock<Vec<Habit<P::Case>>>,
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
    /// Someone is waiting, so shrinking ends soon after its last gain.
    pub is_hurried: bool,
    /// The search's time covers shrinking too.
    pub is_shrinking_timed: bool,
    pub self_checks: Option<&'a SelfChecks<'a>>,
    /// The reference with its own self-checks, which tell why it crashes.
    pub reference: Option<&'a CheckedReference<'a, P>>,
}

impl<P: Problem> Session<'_, P> {
    /// What all the samples obey.
    fn habits(&self) -> &[Habit<P::Case>] {
        let read = |sample: &StoredCase| {
            self.problem.read_trusted(&sample.input().ok()?, &Events::ignored()).ok()
        };
        self.habits.get_or_init(|| {
            self.problem.habits(&Vec::from_iter(self.samples.iter().filter_map(read)))
        })
    }

    /// A reference may crash on an input that breaks a promise, and still be right.
    fn explained(&self, error: &anyhow::Error) -> String {
        let Some(crash) = error.downcast_ref::<ReferenceCrash>() else {
            return format!("{error:#}");
        };
        let (mut error, unchecked) = (format!("{error:#}"), &self.grounds.unchecked);
        if let (Some(reference), Some(input)) = (self.reference, &crash.input)
            && let Ok(case) = self.problem.read_trusted(input, &Events::ignored())
            && let Some(cause) = reference.cause_of_crash(&case)
        {
            error += &format!("\nThe cause: {}", cause.message);
        }
        if unchecked.is_empty() {
            return error;
        }
        format!(
            "{error}\nCheck the draft before the reference, since that input may break this:\n{}",
            quotations(unchecked)
        )
    }

    /// The evidence lacks only the work, which the job has filled in as far as it got.
    fn run(&self, job: Job<'_>) -> Evidence {
        self.corpus.sweep();
        let result = self.corpus.check_owner().and_then(|()| on_workers(self.jobs, job));
        let mut evidence = Evidence {
            problem: self.corpus.name().to_owned(),
            grounds: self.grounds.clone(),
            interrupted: interrupt::raised(),
            ..Evidence::default()
        };
        match result {
            Ok(warnings) => evidence.warnings = warnings,
            Err(_) if evidence.interrupted => {}
            Err(error) => evidence.errors.push(self.explained(&error)),
        }
        self.events.emit(Event::Finished);
        evidence.warnings.splice(..0, self.events.take_warnings());
        evidence
    }
}

#[cfg(test)]
mod tests;
