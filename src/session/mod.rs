//! From a package to a saved outcome: search, replay, and shrink a given input.

mod check;
mod cost;
mod doubts;
mod guided;
mod harness;
mod open;
mod outcome;
mod programs;
mod save;
mod setters;
mod stored;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
pub use harness::{Harness, Setup, Task};
pub use open::open;
pub use programs::{Purpose, Request};

pub use self::outcome::{Checked, Cost, Finding, Origin, Outcome, ReplayResult, Status};
use crate::corpus::{Folder, StoredCase};
use crate::engine::{
    Gated, Guide, Hit, Judge, Plan, Problem, ReferenceCrash, Tally, replay, search,
};
use crate::events::{Event, Events};
use crate::grid::picture::Picture;
use crate::interrupt;
use crate::package::RuleSource;
use crate::text::quotations;
use crate::warning::{Warning, WarningKind};

const UNSEEN_PROMISES: &str = "every promise of the statement that its samples do not show";
/// Solvers under test may recurse as deeply as a judge lets them.
const WORKER_STACK: usize = 256 << 20;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

type Job<'a> = &'a (dyn Fn(&mut Outcome) -> Result<()> + Sync);

fn on_workers(count: usize, job: Job<'_>, outcome: &mut Outcome) -> Result<()> {
    let workers = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(WORKER_STACK);
    let advice = "cannot start the worker threads; lower --jobs, or raise ulimit -u and -v";
    workers.build().context(advice)?.install(|| job(outcome))
}

pub struct Session<'a, P: Problem> {
    pub problem: &'a P,
    pub judge: Judge<'a, P::Case>,
    /// The problem's own fixed cases.
    pub samples: &'a [StoredCase],
    /// They are a package's own tests, which need no validating.
    pub has_trusted_samples: bool,
    pub rule_source: RuleSource,
    pub corpus: &'a Folder,
    pub jobs: usize,
    pub events: &'a Events,
    pub picture: fn(&P::Case) -> Option<Picture>,
    pub guide: Option<&'a dyn Guide>,
    /// See [`crate::engine::Pace`].
    pub is_hurried: bool,
}

impl<P: Problem> Session<'_, P> {
    /// Samples, then the saved cases unless `fresh`, then generated ones, up to the first failure.
    pub fn search(&self, plan: &Plan, fresh: bool) -> Outcome {
        self.run(&|outcome| {
            outcome.seed = Some(plan.seed);
            let end = plan.time.and_then(|time| Instant::now().checked_add(time));
            self.corpus.check_owner()?;
            if let Some((path, case, failure)) = self.run_samples(outcome)? {
                let origin = Origin::File(path.into());
                outcome.findings.push(self.report_sample(case, failure, origin, end));
                return Ok(());
            }
            if !fresh {
                self.run_saved(&[], true, &mut Tally::default(), outcome)?;
                if !outcome.findings.is_empty() {
                    return Ok(());
                }
            }
            let start = Instant::now();
            let numbered = &self.numbered_part(plan);
            let hit = search(self.problem, &self.judge, numbered, self.events, &mut outcome.tally);
            outcome.elapsed = start.elapsed();
            let hit = hit?;
            outcome.is_unrepeatable = !self.problem.is_repeatable()?;
            match hit {
                Some(hit) => self.report(hit, plan, end, outcome),
                None => {
                    self.require_comparisons(&outcome.tally)?;
                    let guided = self.run_guided(plan, fresh, end, outcome);
                    outcome.elapsed = start.elapsed();
                    if outcome.findings.is_empty() {
                        outcome.warn(doubts::of_search(self.problem, plan, &outcome.tally));
                    }
                    guided
                }
            }
        })
    }

    fn report(
        &self,
        hit: Hit<P::Case>,
        plan: &Plan,
        end: Option<Instant>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let origin = Origin::Generated { seed: plan.seed, index: hit.index };
        outcome.findings.push(self.shrink_and_save(hit.case, hit.failure, origin, end));
        if end.is_none_or(|end| Instant::now() < end) {
            self.explain_time_out(plan, outcome);
        }
        Ok(())
    }

    fn require_comparisons(&self, tally: &Tally) -> Result<()> {
        let why = match tally {
            Tally { unjudged: 1.., .. } if self.judge.oracle.is_none() => return Ok(()),
            Tally { compared: 1.., .. }
                if tally.blank < tally.compared || !self.judge.checker.needs_answers() =>
            {
                return Ok(());
            }
            Tally { compared: 1.., .. } => {
                "the reference printed nothing on every case; does it write to a file?"
            }
            Tally { unjudged: 1.., .. } => {
                "the reference ran out of time or memory on every case; make the cases smaller \
                 (with a spec, by --max), or raise --time-limit"
            }
            Tally { discarded: 1.., .. } => {
                "the reference exited with 77, for an invalid input, on every case"
            }
            _ => "there were no cases to run",
        };
        bail!("nothing was compared: {why}")
    }

    /// Every saved case, whatever fails on the way, on the candidate and then on `others`.
    pub fn replay(&self, others: &[Gated<P::Case>]) -> Outcome {
        self.run(&|outcome| {
            self.corpus.check_owner()?;
            let mut tally = Tally::default();
            let result = self.run_saved(others, false, &mut tally, outcome);
            outcome.tally = tally;
            result?;
            if outcome.findings.is_empty() && outcome.tally.compared > 0 {
                self.require_comparisons(&outcome.tally)?;
                outcome.warn(doubts::of_trials(&outcome.tally));
            }
            Ok(())
        })
    }

    pub fn shrink(&self, path: &Path, bytes: &[u8]) -> Outcome {
        self.run(&|outcome| {
            self.corpus.check_owner()?;
            let name = || path.display().to_string();
            let case = self.problem.read(bytes, self.events).with_context(name)?;
            let trial = replay(&self.judge, &case, None).with_context(name)?;
            outcome.tally.record_trial(&case, &trial);
            let Some(failure) = trial.failure() else {
                return self.require_comparisons(&outcome.tally);
            };
            outcome.findings.push(self.shrink_and_save(
                case,
                failure,
                Origin::File(path.into()),
                None,
            ));
            Ok(())
        })
    }

    fn unchecked(&self) -> Vec<String> {
        match self.rule_source {
            RuleSource::Samples => vec![UNSEEN_PROMISES.to_owned()],
            _ => self.problem.unchecked().to_vec(),
        }
    }

    /// A reference may crash on an input that breaks a promise, and still be right.
    fn explained(&self, error: &anyhow::Error, warnings: &mut Vec<Warning>) -> String {
        let unchecked = self.unchecked();
        if !error.is::<ReferenceCrash>() || unchecked.is_empty() {
            return format!("{error:#}");
        }
        warnings.retain(|warning| warning.kind != WarningKind::UnreadRule);
        format!(
            "{error:#}\nCheck the draft before the reference, since that input may break this:\n{}",
            quotations(&unchecked)
        )
    }

    fn run(&self, job: Job<'_>) -> Outcome {
        let mut outcome = Outcome {
            problem: self.corpus.name().to_owned(),
            candidate: self.judge.candidate.name().to_owned(),
            references: self
                .judge
                .oracle
                .iter()
                .flat_map(|oracle| oracle.names())
                .map(str::to_owned)
                .collect(),
            time_limit: self.judge.candidate.time_limit(),
            ..Outcome::default()
        };
        let result = on_workers(self.jobs, job, &mut outcome);
        self.events.emit(Event::Finished);
        outcome.interrupted = interrupt::raised();
        outcome
            .warnings
            .retain(|it| self.judge.oracle.is_some() || it.kind != WarningKind::MostlyUnjudged);
        outcome.warnings.splice(..0, self.events.take_warnings());
        if let Some(finding) = outcome.findings.first() {
            let mut doubts = doubts::of_finding(finding, &outcome.tally);
            let answer = finding.expected.as_ref().filter(|_| finding.objection.is_some());
            let near_miss = answer
                .and_then(|(answer, _)| self.judge.checker.near_miss(answer, &finding.actual));
            doubts.extend(near_miss.map(|message| (WarningKind::NearMiss, message)));
            outcome.warn(doubts);
        }
        if let Err(error) = result
            && !outcome.interrupted
        {
            outcome.errors.push(self.explained(&error, &mut outcome.warnings));
        }
        outcome
    }
}

#[cfg(test)]
mod tests;
