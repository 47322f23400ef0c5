//! `stress check`: every labelled solution on the package's tests, and then on new cases.

mod export;
mod own_tests;
mod stress;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use self::stress::Ending;
use super::Session;
use super::outcome::{Finding, Origin, Outcome};
use crate::engine::{
    Answer, Call, Case, Failure, Input, Judge, Oracle, ParallelScan, Phase, Plan, Probe, Problem,
    Solver, Tally, Verdict,
};
use crate::helpers::NoInputs;
use crate::interrupt;
use crate::package::setter::{Expected, Labelled, Timing};
use crate::program::Program;
use crate::warning::WarningKind;

/// For each solution, unless the check is thorough.
const SHRINKING_TIME: Duration = Duration::from_secs(10);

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

    fn shrunk_finding(&self, case: P::Case, failure: Failure, origin: Origin) -> Finding {
        self.shrink_and_save(
            case,
            failure,
            origin,
            self.is_hurried.then(|| Instant::now() + SHRINKING_TIME),
        )
    }

    /// A reference that has been shown wrong, and not just slow, gives way to the first right
    /// solution that nothing speaks against. `job` is told which entrant the reference is, if any.
    fn with_sound_reference<R>(
        &self,
        check: &Check<'_, P::Case>,
        outcome: &mut Outcome,
        job: impl FnOnce(&Session<'_, P>, Option<usize>, &mut Outcome) -> R,
    ) -> R {
        let name = self.judge.oracle.map(|oracle| oracle.solver().name());
        let own = check.entrants.iter().position(|it| Some(it.solver.name()) == name);
        let failure = own.map(|at| &outcome.solutions[at]).and_then(|checked| {
            checked.finding.as_ref().map(|it| it.fault.verdict).or(checked.tests)
        });
        if failure.is_none_or(Verdict::is_too_costly) {
            return job(self, own, outcome);
        }
        let mut all = check.entrants.iter().zip(&outcome.solutions);
        let sound = all.position(|(entrant, checked)| entrant.is_right() && checked.is_ok);
        let oracle = sound.map(|at| check.entrants[at].as_oracle());
        job(&self.with(self.judge.candidate, oracle.as_ref()), sound, outcome)
    }

    /// New cases start afresh whenever the reference is shown wrong.
    fn run_new_cases(&self, check: &Check<'_, P::Case>, outcome: &mut Outcome) -> Result<()> {
        let attempt = |session: &Session<'_, P>, reference, outcome: &mut Outcome| {
            if session.judge.oracle.is_none() && self.judge.oracle.is_some() {
                let message = "no new cases were compared, since every right solution has failed";
                self.events.warn(WarningKind::Skipped, message);
                return Ok(Ending::Done);
            }
            outcome.tally = Tally::default();
            session.stress(check, reference, outcome)
        };
        loop {
            match self.with_sound_reference(check, outcome, attempt) {
                Ok(Ending::ReferenceFell) => {}
                Err(error) if outcome.tally.compared == 0 && error.is::<NoInputs>() => {
                    let message = format!("only the tests were run, since {error}");
                    self.events.warn(WarningKind::Skipped, message);
                    return Ok(());
                }
                other => return other.map(drop),
            }
        }
    }

    pub fn check(&self, check: &Check<'_, P::Case>) -> Outcome {
        self.run(&|outcome| {
            outcome.seed = Some(check.plan.seed);
            self.corpus.check_owner()?;
            self.run_tests(check, outcome)?;
            let start = Instant::now();
            let stressed = self.run_new_cases(check, outcome);
            outcome.elapsed = start.elapsed();
            stressed?;
            let Some(folder) = check.export else { return Ok(()) };
            self.with_sound_reference(check, outcome, |session, _, outcome| {
                session.export(check.entrants, folder, outcome)
            })
        })
    }
}
