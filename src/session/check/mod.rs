//! `stress check`: every labelled solution on the package's tests, and then on new cases.

mod export;
mod stress;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Session;
use super::outcome::{Checked, Finding, Origin, Outcome};
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Call, Case, Failure, Input, Judge, Oracle, ParallelScan, Phase, Plan, Probe, Problem,
    Reply, Solver, Tally,
};
use crate::events::Event;
use crate::interrupt;
use crate::package::setter::{Expected, Labelled, Timing};
use crate::program::Program;
use crate::warning::WarningKind;

/// For each solution, unless the check is thorough.
const SHRINKING_TIME: Duration = Duration::from_secs(10);
/// After this many failures of another kind, the one that the label names is no longer looked for.
const MOST_OTHER_FAILURES: usize = 3;

pub struct Check<'a, C> {
    /// The right ones come first.
    pub entrants: &'a [Entrant<C>],
    pub plan: Plan,
    pub timing: Option<Timing>,
    pub export: Option<&'a Path>,
    pub folder: &'a Path,
}

pub struct Entrant<C> {
    pub labelled: Labelled,
    pub program: Arc<Program>,
    pub solver: Arc<dyn Solver<C> + Send>,
}

/// The number of a case, the case, and how it failed.
type Caught<C> = (u64, C, Failure);
type Cases<'a, C> = &'a (dyn Fn(u64) -> Result<(C, Option<Answer>)> + Sync);

impl<C: Case + 'static> Entrant<C> {
    fn as_oracle(&self) -> Oracle<C> {
        Oracle::single(Box::new(Arc::clone(&self.solver)))
    }

    fn is_right(&self) -> bool {
        !matches!(self.labelled.expected, Expected::Wrong(_))
    }

    fn is_excused(&self, failure: &Failure) -> bool {
        self.labelled.expected == Expected::RightOrSlow && failure.fault.verdict.is_too_costly()
    }
}

impl<P: Problem> Session<'_, P> {
    fn with<'b>(
        &'b self,
        candidate: &'b dyn Solver<P::Case>,
        oracle: Option<&'b Oracle<P::Case>>,
    ) -> Session<'b, P> {
        Session { judge: Judge { candidate, oracle, checker: self.judge.checker }, ..*self }
    }

    /// The first of these cases that really fails.
    fn first_failure(
        &self,
        mut numbers: std::ops::Range<u64>,
        cases: Cases<'_, P::Case>,
        exact: bool,
        tally: &mut Tally,
    ) -> Result<Option<Caught<P::Case>>> {
        let scanner = ParallelScan { deadline: None, alone: false, progress: &|_| {} };
        let probe = |probe: Probe<'_, Tally, ()>| {
            let (case, answer) = cases(probe.item)?;
            let trial = self.judge.grade(
                &Input::new(&case),
                answer,
                Call { exact, abandoned: probe.abandoned, ..Call::QUICK },
            )?;
            probe.counters.record_trial(&case, &trial);
            Ok(trial.failure().map(|failure| (case, failure)))
        };
        loop {
            let scan = scanner.scan(numbers.clone(), probe);
            crate::engine::Counters::absorb(tally, scan.counters);
            interrupt::check()?;
            let Some((number, suspect)) = scan.hit else { return Ok(None) };
            let (case, failure) = suspect?;
            if let Some(failure) =
                self.judge.confirm(&Input::new(&case), failure, Phase::Report)?.failure()
            {
                return Ok(Some((number, case, failure)));
            }
            numbers.start = number + 1;
        }
    }

    fn read_test(&self, test: &StoredCase) -> Result<P::Case> {
        let read = || {
            if self.has_trusted_samples {
                self.problem.read_trusted(&test.input()?, self.events)
            } else {
                Ok(self.load(test)?.0)
            }
        };
        read().with_context(|| test.path.display().to_string())
    }

    /// The smallest first. The reference answers those that have no answer, once for all solutions.
    fn tests(&self) -> Result<Vec<(&StoredCase, Option<Answer>)>> {
        let mut tests = Vec::from_iter(self.samples);
        tests.sort_by_cached_key(|test| test.length());
        let answered = |test| {
            let answer = match StoredCase::answer(test)? {
                Some(stored) => Reply::Answer(Answer::stored(&stored)),
                None => self.judge.ask(
                    &Input::new(&self.read_test(test)?),
                    Call::EXACT,
                    Phase::Report,
                )?,
            };
            Ok((test, if let Reply::Answer(answer) = answer { Some(answer) } else { None }))
        };
        self.events.during("answering the tests", || tests.into_par_iter().map(answered).collect())
    }

    /// The smallest test that gives the label's verdict, or else the smallest that fails.
    fn on_tests(
        &self,
        entrant: &Entrant<P::Case>,
        tests: &[(&StoredCase, Option<Answer>)],
        tally: &mut Tally,
    ) -> Result<Option<Caught<P::Case>>> {
        let cases =
            |at: u64| Ok((self.read_test(tests[at as usize].0)?, tests[at as usize].1.clone()));
        let (session, mut others, mut from) = (self.with(&*entrant.solver, None), Vec::new(), 0);
        while others.len() < MOST_OTHER_FAILURES
            && let Some(caught) =
                session.first_failure(from..tests.len() as u64, &cases, true, tally)?
        {
            // The tests only get larger from here.
            if entrant.is_excused(&caught.2) {
                break;
            }
            if !matches!(entrant.labelled.expected, Expected::Wrong(Some(verdict)) if verdict != caught.2.fault.verdict)
            {
                return Ok(Some(caught));
            }
            from = caught.0 + 1;
            others.push(caught);
        }
        Ok(others.into_iter().next())
    }

    fn shrunk_finding(&self, case: P::Case, failure: Failure, origin: Origin) -> Finding {
        self.shrink_and_save(
            case,
            failure,
            origin,
            self.is_hurried.then(|| Instant::now() + SHRINKING_TIME),
        )
    }

    pub fn check(&self, check: &Check<'_, P::Case>) -> Outcome {
        self.run(|outcome| {
            outcome.seed = Some(check.plan.seed);
            self.corpus.check_owner()?;
            let (entrants, tests) = (check.entrants, self.tests()?);
            let (mut slowest, mut caught) = (Duration::ZERO, Vec::new());
            self.events.emit(Event::Searching { total: Some(entrants.len() as u64) });
            for entrant in entrants {
                if let Some(timing) = check.timing.filter(|_| entrant.labelled.expected != Expected::Right) {
                    entrant.program.set_time_limit(timing.limit(slowest));
                }
                let (path, tally) = (&entrant.labelled.path, &mut Tally::default());
                let failed = self.events.during(&format!("testing {}", path.display()), || self.on_tests(entrant, &tests, tally))?;
                entrant.program.rest();
                if entrant.labelled.expected == Expected::Right && failed.is_none() {
                    slowest = slowest.max(tally.slowest);
                }
                outcome.solutions.push(Checked {
                    name: path.strip_prefix(check.folder).unwrap_or(path).display().to_string(),

                    label: entrant.labelled.label.clone(),
                    is_ok: entrant.is_right() == failed.is_none(),
                    tests: failed.as_ref().map(|it| it.2.fault.verdict),
                    finding: None,
                    remark: String::new(),
                });
                caught.push(failed);
                self.events.emit(Event::Searched(1));
            }
            if let Some(limit) = check.timing.map(|timing| timing.limit(slowest)) {
                self.events.note(format!("the time limit is {limit:?}, from the accepted solutions' slowest test of {slowest:.2?}"));
                // A right solution is not blamed for a limit that it has set itself.
                entrants.iter().for_each(|it| it.program.set_time_limit(2 * limit));
            }

            // A reference that is wrong on the tests, and not just slow here, gives way to a solution that does not.
            let is_reference = |at: &usize| self.judge.oracle.is_some_and(|it| it.solver().name() == entrants[*at].solver.name());
            let mut sound = (0..entrants.len()).filter(|&at| entrants[at].is_right() && caught[at].is_none());
            let designated = (0..entrants.len()).find(is_reference);
            let is_wrong = |it: &Caught<P::Case>| !it.2.fault.verdict.is_too_costly();
            let is_discredited = designated.is_some_and(|at| caught[at].as_ref().is_some_and(is_wrong));
            let stand_in = sound.next().filter(|_| is_discredited);
            let replacement = stand_in.map(|at| entrants[at].as_oracle());
            let oracle = replacement.as_ref().or(self.judge.oracle.filter(|_| !is_discredited));
            for (at, caught) in caught.into_iter().enumerate() {
                let Some((number, case, failure)) = caught else { continue };
                let origin = Origin::File(tests[number as usize].0.path.clone());
                outcome.solutions[at].finding = Some(self.with(&*entrants[at].solver, oracle).shrunk_finding(case, failure, origin));
                entrants[at].program.rest();
                interrupt::check()?;
            }

            let start = Instant::now();
            let stressed = self.with(self.judge.candidate, oracle).stress(check, stand_in.or(designated), outcome);
            outcome.elapsed = start.elapsed();
                        // The answers that are exported come from a solution that nothing has spoken against.
            let mut trusted = (0..entrants.len()).filter(|&at| entrants[at].is_right() && outcome.solutions[at].is_ok);
            let successor = trusted.next().filter(|_| designated.is_some_and(|at| !outcome.solutions[at].is_ok));
            let successor = successor.map(|at| entrants[at].as_oracle());
            let exporter = self.with(self.judge.candidate, successor.as_ref().or(oracle));
match stressed {
                Err(error) if outcome.tally.compared == 0 && error.is::<crate::helpers::NoInputs>() => {
                    self.events.warn(WarningKind::Skipped, format!("only the tests were run, since {error}"));
                }
                other => other?,
            }
            check.export.map_or(Ok(()), |folder| exporter.export(entrants, folder, outcome))
        })
    }
}
