//! The three jobs, each from start to saved result: search, replay, and shrink a given input.

pub mod outcome;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use self::outcome::{Finding, Minimal, Origin, Outcome, ReplayResult, StoredResult};
use crate::corpus::{self, About, Folder, Saved, StoredCase};
use crate::engine::case::Case;
use crate::engine::judge::oracle::{BoxedSolver, Phase};
use crate::engine::judge::{Failure, Judge, Trial};
use crate::engine::problem::Problem;
use crate::engine::replay::{check_sample, replay, stored_answer};
use crate::engine::search::{Plan, search};
use crate::engine::shrink::{Shrinker, Shrunk};
use crate::engine::solver::{Call, Input};
use crate::engine::tally::Tally;
use crate::events::{Event, Events};
use crate::interrupt::{self, Interrupted};

/// Solvers under test may recurse as deeply as a judge lets them.
const WORKER_STACK: usize = 256 << 20;

/// A solver, and whether it can be run on a case in seconds.
pub type Gated<C> = (BoxedSolver<C>, fn(&C) -> bool);

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub struct Session<'a, P: Problem> {
    pub problem: &'a P,
    pub judge: Judge<'a, P::Case>,
    /// The problem's own fixed cases.
    pub samples: &'a [StoredCase],
    pub corpus: &'a Folder,
    pub jobs: usize,
    pub events: &'a Events,
}

impl<P: Problem> Session<'_, P> {
    /// Samples, then the saved cases unless `fresh`, then generated ones, up to the first failure.
    pub fn search(&self, plan: &Plan, fresh: bool) -> Outcome {
        self.run(|outcome| {
            outcome.seed = Some(plan.seed);
            self.corpus.check_owner()?;
            if let Some((path, case, failure)) = self.run_samples(outcome)? {
                outcome.findings.push(self.shrink_and_save(
                    case,
                    failure,
                    Origin::File(path.into()),
                ));
                return Ok(());
            }
            if !fresh {
                self.run_saved(&[], true, &mut Tally::default(), outcome)?;
                if !outcome.findings.is_empty() {
                    return Ok(());
                }
            }
            let start = Instant::now();
            let hit = search(self.problem, &self.judge, plan, self.events, &mut outcome.tally);
            outcome.elapsed = start.elapsed();
            match hit? {
                Some(hit) => {
                    let origin = Origin::Generated { seed: plan.seed, index: hit.index };
                    outcome.findings.push(self.shrink_and_save(hit.case, hit.failure, origin));
                    Ok(())
                }
                None => self.require_telling_search(&outcome.tally),
            }
        })
    }

    fn require_telling_search(&self, tally: &Tally) -> Result<()> {
        require_comparisons(tally)?;
        ensure!(
            tally.blank < tally.compared || !self.judge.checker.needs_answers(),
            "nothing was compared: the reference printed nothing on every case; \
             does it write to a file?"
        );
        Ok(())
    }

    /// Every saved case, whatever fails on the way, on the candidate and then on `others`.
    pub fn replay(&self, others: &[Gated<P::Case>]) -> Outcome {
        self.run(|outcome| {
            self.corpus.check_owner()?;
            let mut tally = Tally::default();
            let result = self.run_saved(others, false, &mut tally, outcome);
            outcome.tally = tally;
            result
        })
    }

    pub fn shrink(&self, path: &Path, bytes: &[u8]) -> Outcome {
        self.run(|outcome| {
            self.corpus.check_owner()?;
            let name = || path.display().to_string();
            let case = self.problem.read(bytes, self.events).with_context(name)?;
            let trial = replay(&self.judge, &case, None).with_context(name)?;
            outcome.tally.record_trial(&case, None, &trial);
            let Some(failure) = trial.failure() else {
                return require_comparisons(&outcome.tally);
            };
            outcome.findings.push(self.shrink_and_save(case, failure, Origin::File(path.into())));
            Ok(())
        })
    }

    fn run(&self, job: impl FnOnce(&mut Outcome) -> Result<()> + Send) -> Outcome {
        let mut outcome = Outcome {
            problem: self.corpus.name().to_owned(),
            candidate: self.judge.candidate.name().to_owned(),
            references: self.judge.reference.names(),
            time_limit: self.judge.candidate.time_limit(),
            ..Outcome::default()
        };
        let workers =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs).stack_size(WORKER_STACK);
        let result = (workers.build().context("cannot start the worker threads; lower --jobs"))
            .and_then(|workers| workers.install(|| job(&mut outcome)));
        self.events.emit(Event::Finished);
        outcome.interrupted = interrupt::raised();
        if let Err(error) = result
            && !outcome.interrupted
        {
            outcome.errors.push(format!("{error:#}"));
        }
        outcome
    }

    /// The first sample that fails. The problem's own parts are checked against all of them first.
    fn run_samples(&self, outcome: &mut Outcome) -> Result<Option<(&Path, P::Case, Failure)>> {
        let mut loaded = Vec::new();
        for sample in self.samples {
            let check = || {
                let (case, answer) = self.load(sample)?;
                if let Some(answer) = &answer {
                    check_sample(&self.judge, &case, answer)?;
                }
                anyhow::Ok((case, answer))
            };
            loaded
                .push((&sample.path, check().with_context(|| sample.path.display().to_string())?));
        }
        loaded.sort_by_key(|(_, (case, _))| case.elements());
        for (path, (case, answer)) in loaded {
            let trial = replay(&self.judge, &case, answer.as_deref());
            let trial = trial.with_context(|| path.display().to_string())?;
            outcome.stored.push(StoredResult { path: path.clone(), result: result(&trial) });
            if let Some(failure) = trial.failure() {
                return Ok(Some((path, case, failure)));
            }
        }
        Ok(None)
    }

    fn load(&self, stored: &StoredCase) -> Result<(P::Case, Option<Vec<u8>>)> {
        let bytes = stored.input()?;
        let case = self.problem.read(&bytes, self.events)?;
        stored.check_intact(&bytes, &case.text())?;
        Ok((case, stored.answer()?))
    }

    fn run_saved(
        &self,
        others: &[Gated<P::Case>],
        one_finding: bool,
        tally: &mut Tally,
        outcome: &mut Outcome,
    ) -> Result<()> {
        for stored in &self.corpus.cases()? {
            interrupt::check()?;
            let mut judge_one = || {
                let (case, answer) = self.load(stored)?;
                if one_finding && !outcome.findings.is_empty() {
                    return Ok(None);
                }
                let mut trial = replay(&self.judge, &case, answer.as_deref())?;
                let mut solver = self.judge.candidate.name();
                for (other, is_affordable) in others {
                    if !is_affordable(&case) {
                        self.events.note(format!(
                            "{}: too large to check with {}",
                            stored.path.display(),
                            other.name()
                        ));
                    } else if !matches!(trial, Trial::Failed(_)) {
                        trial = replay(
                            &Judge { candidate: &**other, ..self.judge },
                            &case,
                            answer.as_deref(),
                        )?;
                        solver = other.name();
                    }
                }
                let result = result(&trial);
                tally.record_trial(&case, None, &trial);
                if let Some(failure) = trial.failure() {
                    let unshrunk =
                        Shrunk { case, failure, minimal: Minimal::Unshrunk(None), index: None };
                    let path = Ok(stored.path.clone());
                    let finding = self.finding(unshrunk, Origin::Saved, path);
                    outcome.findings.push(Finding { solver: solver.to_owned(), ..finding });
                }
                anyhow::Ok(Some(result))
            };
            let result = match judge_one() {
                Ok(None) => continue,
                Ok(Some(result)) => result,
                Err(error) if error.is::<Interrupted>() => return Err(error),
                // Another run has replaced its provisional case since the folder was listed.
                Err(_) if stored.has_vanished() => continue,
                Err(error) => ReplayResult::Flawed(format!("{error:#}")),
            };
            outcome.stored.push(StoredResult { path: stored.path.clone(), result });
        }
        Ok(())
    }

    /// Saves the case before shrinking too, so that not even `kill -9` loses the failure.
    fn shrink_and_save(&self, case: P::Case, failure: Failure, mut origin: Origin) -> Finding {
        let (seed, index) = match origin {
            Origin::Generated { seed, index } => (seed, Some(index)),
            _ => (0, None),
        };
        let original = Shrunk { case, failure, minimal: Minimal::Unshrunk(None), index };
        let provisional = self.save(&original, &origin);
        let mut shrunk =
            Shrinker::new(self.problem, &self.judge, self.events, seed, original.clone()).run();
        if shrunk.case.rank() < original.case.rank() && !self.still_fails(&mut shrunk) {
            self.events.note("the shrunk input did not fail again, so the original is reported");
            shrunk = original.clone();
        }
        if let Origin::Generated { index, .. } = &mut origin {
            *index = shrunk.index.unwrap_or(*index);
        }
        let saved = self.save(&shrunk, &origin);
        if let (Ok(provisional), Ok(saved)) = (provisional, &saved)
            && provisional.path != saved.path
        {
            provisional.withdraw();
        }
        if let Ok(saved) = &saved {
            self.note_if_stale(&shrunk, &saved.path);
        }
        let path = saved.map(|saved| saved.path).map_err(|error| format!("{error:#}"));
        Finding { original_size: original.case.size_label(), ..self.finding(shrunk, origin, path) }
    }

    /// A case that was saved before keeps its answer, even if the reference has been mended since.
    fn note_if_stale(&self, shrunk: &Shrunk<P::Case>, path: &Path) {
        if let (Some(today), Ok(Some(stored))) =
            (&shrunk.failure.expected, StoredCase::in_corpus(path.into()).answer())
            && self
                .judge
                .disagree(&Input::new(&shrunk.case), today, &stored_answer(&stored))
                .unwrap_or(false)
        {
            self.events.note(format!(
                "{} was saved before with another answer, which is stale; delete its answer file",
                path.display()
            ));
        }
    }

    /// A last run under the real limits, against the best reference that is affordable.
    fn still_fails(&self, shrunk: &mut Shrunk<P::Case>) -> bool {
        let input = Input::new(&shrunk.case);
        let trial = match shrunk.failure.expected {
            Some(_) => self.judge.rule(&input, Call::COLD, Phase::Report),
            None => self.judge.rule_against(&input, None, Call::COLD),
        };
        match trial {
            Ok(Trial::Failed(failure)) => {
                shrunk.failure = *failure;
                true
            }
            Ok(_) => false,
            Err(error) => error.is::<Interrupted>(),
        }
    }

    fn save(&self, shrunk: &Shrunk<P::Case>, origin: &Origin) -> Result<Saved> {
        let Failure { fault, expected, actual, .. } = &shrunk.failure;
        let (seed, index) = match origin {
            Origin::Generated { seed, index } => (Some(*seed), Some(*index)),
            _ => (None, None),
        };
        let about = About {
            verdict: Some(fault.verdict.name().to_owned()),
            seed,
            index,
            solver: Some(self.judge.candidate.name().to_owned()),
            printed: Some(corpus::printed(&actual.bytes())),
            ..About::current()
        };
        let answer = expected.as_ref().map(|answer| answer.output.bytes());
        self.corpus.save(&shrunk.case.text(), answer.as_deref(), about)
    }

    fn finding(
        &self,
        shrunk: Shrunk<P::Case>,
        origin: Origin,
        path: Result<PathBuf, String>,
    ) -> Finding {
        let Failure { fault, expected, actual, objection, stderr, .. } = shrunk.failure;
        let names = self.judge.reference.names();
        let expected = expected.map(|answer| {
            let source = answer.source.map_or("stored answer", |source| &names[source]);
            (answer.output.bytes().into_owned(), source.to_owned())
        });
        Finding {
            problem: self.corpus.name().to_owned(),
            solver: self.judge.candidate.name().to_owned(),
            unit: self.problem.unit(),
            fault,
            origin,
            input: shrunk.case.text(),
            size: shrunk.case.size_label(),
            original_size: shrunk.case.size_label(),
            expected,
            actual: actual.bytes().into_owned(),
            objection,
            stderr,
            minimal: shrunk.minimal,
            path,
        }
    }
}

fn result(trial: &Trial) -> ReplayResult {
    match trial {
        Trial::Failed(_) => ReplayResult::Failed,
        Trial::Passed { expected: Some(_), .. } => ReplayResult::Passed,
        _ => ReplayResult::Unjudged,
    }
}

fn require_comparisons(tally: &Tally) -> Result<()> {
    if tally.compared > 0 {
        return Ok(());
    }
    ensure!(
        tally.unjudged == 0,
        "nothing was compared: the reference ran out of time or memory on every case; \
         make the cases smaller (with a spec, by --max), or raise --time-limit"
    );
    ensure!(
        tally.discarded == 0,
        "nothing was compared: the reference exited with 77, for an invalid input, on every case"
    );
    bail!("nothing was compared: there were no cases to run")
}

#[cfg(test)]
mod tests;
