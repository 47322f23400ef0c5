//! How a session uses the self-checks: their builds, their findings, and a counterexample's cause.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Session;
use super::finding::Origin;
use crate::engine::{
    Call, Case, Deadline, Failure, Input, Judge, Phase, Problem, ShrunkFailure, Tally, Trial,
    Verdict, tokens,
};
use crate::interrupt;
use crate::self_check::{Cause, Coverage, SelfChecked, SelfChecks};

/// Of the inputs next to a counterexample: how many to try, how many must pass, and for how long.
const NEIGHBOURS_PER_PASS: usize = 8;
const FEWEST_NEIGHBOURS: usize = 3;
const NEIGHBOURS_EFFORT: Duration = Duration::from_secs(2);
/// The product of two such numbers fits 32 bits.
const MOST_PLAIN_DIGITS: usize = 4;

impl<P: Problem> Session<'_, P> {
    fn self_checked<'b>(&'b self, judge: &Judge<'b, P::Case>) -> Option<SelfChecked<'b, P>> {
        Some(SelfChecked {
            checks: self.self_checks?,
            problem: self.problem,
            checker: judge.checker,
            cross_exam: judge.cross_exam,
        })
    }

    /// Gives `work` a judge of the candidate with its self-checks, if those are wanted.
    pub(super) fn with_self_checks<T>(
        &self,
        are_wanted: bool,
        judge: &Judge<'_, P::Case>,
        work: impl FnOnce(&Judge<'_, P::Case>) -> T,
    ) -> T {
        match self.self_checked(judge) {
            Some(candidate) if are_wanted => work(&Judge { candidate: &candidate, ..*judge }),
            _ => work(judge),
        }
    }

    /// Does `work` while the copies are built, if those are wanted.
    pub(super) fn beside_builds<T>(&self, are_wanted: bool, work: impl FnOnce() -> T) -> T {
        let is_over = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            if let Some(checks) =
                self.self_checks.filter(|checks| are_wanted && checks.has_copies())
            {
                let prepare = || checks.prepare(|| !is_over.load(Relaxed));
                // Without a thread, each is built when it is first run.
                _ = std::thread::Builder::new().spawn_scoped(scope, prepare);
            }
            let result = work();
            is_over.store(true, Relaxed);
            result
        })
    }

    pub(super) fn await_copies(&self) {
        if let Some(checks) = self.self_checks.filter(|checks| checks.has_copies()) {
            self.events.during("building copies for the self-checks", || checks.prepare(|| true));
        }
    }

    /// Whether any self-check suits the solution.
    pub(super) fn has_self_checks(&self) -> bool {
        self.self_checks.is_some() && self.problem.can_pack() || self.has_checks_for_any_size()
    }

    /// The check for leftover state alone needs only small inputs.
    pub(super) fn has_checks_for_any_size(&self) -> bool {
        self.self_checks.is_some_and(SelfChecks::has_checks)
    }

    /// What the self-checks have covered, if they have seen any of these cases.
    pub(super) fn conclude_self_checks(&self, tally: &Tally) -> Option<Coverage> {
        let checks = self.self_checks.filter(|_| tally.cases() > 0)?;
        Some(checks.conclude(self.problem.can_pack(), self.events))
    }

    /// Whether a sample has a wrong answer with no sign of an overflow, a rounding or a stray value.
    /// Its owner is waiting, and the copies' builds would take longer than all the rest.
    pub(super) fn is_a_plain_slip(&self, first: &ShrunkFailure<P::Case>, origin: &Origin) -> bool {
        let Failure { expected: Some(expected), actual, objection: Some(_), .. } = &first.evidence
        else {
            return false;
        };
        let is_plain = |token: &[u8]| {
            token.iter().filter(|byte| byte.is_ascii_digit()).count() <= MOST_PLAIN_DIGITS
                && !token.contains(&b'.')
        };
        let texts = || [first.case.text().into(), expected.output.bytes(), actual.bytes()];
        matches!(origin, Origin::File(path) if self.samples.iter().any(|sample| sample.path == *path))
            && self.self_checks.is_some_and(SelfChecks::has_copies)
            && texts().iter().all(|text| tokens(text).all(is_plain))
    }

    /// The one cause that the solution's own build can show.
    pub(super) fn cause_without_copies(
        &self,
        judge: &Judge<'_, P::Case>,
        case: &P::Case,
        failure: &Failure,
    ) -> Option<Cause> {
        self.self_checked(judge)?.leftover_state(case, failure).ok()?
    }

    /// Nothing that goes wrong here takes from the counterexample.
    pub(super) fn cause(
        &self,
        judge: &Judge<'_, P::Case>,
        case: &P::Case,
        failure: &Failure,
    ) -> Option<Cause> {
        let checked =
            self.self_checked(judge).filter(|_| !failure.is_narrow && !interrupt::raised())?;
        self.events.during("looking for the cause", || {
            let cause = checked.cause(case, failure).ok()??;
            // Whatever is changed, a failure by chance may happen to pass.
            if failure.fault.verdict == Verdict::Flaky {
                return Some(cause).filter(Cause::is_in_memory);
            }
            if !cause.is_tentative {
                return Some(cause);
            }
            // An overflow is to blame only if the passing inputs next to this one lack it.
            let passed = self.try_neighbours(&Judge { candidate: &checked, ..*judge }, case);
            checked.cause(case, failure).ok()?.filter(|_| passed >= FEWEST_NEIGHBOURS)
        })
    }

    /// Runs some simpler inputs, and returns on how many the answer is right.
    fn try_neighbours(&self, judge: &Judge<'_, P::Case>, case: &P::Case) -> usize {
        let passes = self.problem.passes(case);
        let nearest = passes.iter().flat_map(|pass| pass.nearest(NEIGHBOURS_PER_PASS));
        let is_right = |near: &P::Case| {
            let trial = || judge.try_case(&Input::new(near), Call::QUICK, Phase::Shrink);
            self.problem.is_valid(near).unwrap_or(false)
                && matches!(trial(), Ok(Trial::Passed { is_judged: true, .. }))
        };
        let end = Deadline::never(self.effort).within(NEIGHBOURS_EFFORT);
        nearest.take_while(|_| !end.has_passed()).filter(is_right).count()
    }
}
