//! The self-checks' stage of a search, and the cause of a counterexample.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::Session;
use super::outcome::{Finding, Origin, Searched};
use super::search::Found;
use super::stages::Shares;
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Call, Class, Deadline, Entrant, Failure, Input, Judge, Made, Phase, Plan, Problem,
    Tally, Trial, Verdict,
};
use crate::events::Event;
use crate::interrupt;
use crate::self_check::{Cause, SelfChecked, SelfChecks};

/// Most of what they find shows on the smallest inputs, or only at the limits.
const SHARES: Shares =
    [(Class::Small, 0.3), (Class::Medium, 0.15), (Class::Large, 0.2), (Class::Max, 1.0)];
/// Of a search that is not for a time. These include six at the limits.
pub const SELF_CHECKED_CASES: u64 = 300;
const NEIGHBOURS_PER_PASS: usize = 8;
const FEWEST_NEIGHBOURS: usize = 3;
const NEIGHBOURS_EFFORT: Duration = Duration::from_secs(2);

impl<P: Problem> Session<'_, P> {
    fn self_checked<'b>(&'b self, judge: &Judge<'b, P::Case>) -> Option<SelfChecked<'b, P>> {
        Some(SelfChecked {
            checks: self.self_checks?,
            problem: self.problem,
            checker: judge.checker,
        })
    }

    /// Gives `work` a judge of the candidate with its self-checks, if those are wanted.
    pub(super) fn with_self_checks<T>(
        &self,
        judge: &Judge<'_, P::Case>,
        work: impl FnOnce(&Judge<'_, P::Case>) -> T,
    ) -> T {
        match self.self_checked(judge).filter(|_| self.is_self_checking) {
            Some(candidate) => work(&Judge { candidate: &candidate, ..*judge }),
            None => work(judge),
        }
    }

    /// Does `work` while the copies are built.
    pub(super) fn beside_builds<T>(&self, work: impl FnOnce() -> T) -> T {
        let is_over = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            if let Some(checks) = self.self_checks.filter(|checks| checks.has_copies()) {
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

    /// Whether a search has a stage for them.
    pub(super) fn has_self_checks(&self) -> bool {
        let has_any = |checks: &SelfChecks<'_>| checks.has_copies() || self.problem.can_pack();
        self.is_self_checking && self.self_checks.is_some_and(has_any)
    }

    /// The stored cases and the numbered ones again. A finding is left in `searched`.
    pub(super) fn run_self_checks(
        &self,
        judge: &Judge<'_, P::Case>,
        (plan, saved): (&Plan, &[StoredCase]),
        (end, deadline): (Deadline<'_>, Deadline<'_>),
        searched: &mut Searched,
    ) -> Result<()> {
        let tally = &mut searched.self_checked;
        searched.finding = self.with_self_checks(judge, |judge| {
            let found = match self.first_stored_hit(judge, saved, end, tally)? {
                None if searched.is_exhaustive => self.first_listed_hit(judge, end, tally)?.0,
                None => self.first_checked_hit(judge, plan, end, tally)?,
                found => found,
            };
            anyhow::Ok(found.and_then(|found| self.unless_disproved(judge, found, deadline)))
        })?;
        if searched.finding.is_none() {
            searched.self_checks = self
                .self_checks
                .map(|checks| checks.conclude(self.problem.can_pack(), self.events));
        }
        Ok(())
    }

    /// Those that cannot be read have been named already.
    fn first_stored_hit(
        &self,
        judge: &Judge<'_, P::Case>,
        saved: &[StoredCase],
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Found<P::Case>>> {
        let entrants = [Entrant::new(judge.candidate)];
        let search = self.search_of(judge.oracle, judge.checker, &entrants, end);
        for stored in self.samples.iter().chain(saved).take_while(|_| !end.has_passed()) {
            let Ok((case, answer)) = self.with_answer(judge, stored) else { continue };
            let made = Made::exact(case, 0, answer.as_deref().map(Answer::stored));
            if let Some(hit) = search.next_hits(&made, &mut (0..1), tally)?.pop() {
                return Ok(Some((hit, Origin::File(stored.path.clone()))));
            }
        }
        Ok(None)
    }

    fn first_checked_hit(
        &self,
        judge: &Judge<'_, P::Case>,
        plan: &Plan,
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Found<P::Case>>> {
        let iters = plan.iters.map(|iters| iters.min(SELF_CHECKED_CASES));
        let (plan, entrants) = (&Plan { iters, ..*plan }, [Entrant::new(judge.candidate)]);
        self.events.emit(Event::Searching { total: plan.total() });
        self.in_stages(plan, SHARES, end, |stage, end| {
            let search = self.search_of(judge.oracle, judge.checker, &entrants, end);
            let hit = search.next_hits(&stage.cases, &mut stage.positions, tally)?.pop();
            Ok(hit.map(|hit| {
                let origin = Origin::Generated { seed: plan.seed, index: hit.index };
                (hit, origin)
            }))
        })
    }

    /// Shrinking may reach an input that the reference can answer, and so show a check to be unsound.
    fn unless_disproved(
        &self,
        judge: &Judge<'_, P::Case>,
        (hit, origin): Found<P::Case>,
        deadline: Deadline<'_>,
    ) -> Option<Finding> {
        if matches!(origin, Origin::File(_)) {
            return Some(self.report_sample(judge, hit.case, hit.failure, origin, deadline));
        }
        let (first, evidence) = (hit.case.clone(), hit.failure.expected.clone());
        let (finding, saved) =
            self.shrunk_and_saved(judge, hit.case, hit.failure, origin, deadline);
        let again = judge.grade(&Input::new(&first), evidence, Call::EXACT);
        let has_passed = again.is_ok_and(|trial| trial.failure().is_none());
        if has_passed && self.self_checks.is_some_and(|checks| checks.has_relented()) {
            saved.into_iter().for_each(|saved| saved.withdraw());
            return None;
        }
        Some(finding)
    }

    /// Nothing that goes wrong here takes from the counterexample.
    pub(super) fn cause(
        &self,
        judge: &Judge<'_, P::Case>,
        case: &P::Case,
        failure: &Failure,
    ) -> Option<Cause> {
        // Whatever is changed, a failure by chance may happen to pass.
        let is_steady = failure.fault.verdict != Verdict::Flaky && !failure.is_narrow;
        let checked = self.self_checked(judge).filter(|_| is_steady && !interrupt::raised())?;
        self.events.during("looking for the cause", || {
            let cause = checked.cause(case, failure).ok()??;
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
        // A pass makes its boldest edits first, so its last are the nearest.
        let nearest = passes.iter().flat_map(|pass| {
            (0..pass.count).rev().take(NEIGHBOURS_PER_PASS).filter_map(|number| pass.get(number))
        });
        let is_right = |near: &P::Case| {
            let trial = || judge.try_case(&Input::new(near), Call::QUICK, Phase::Shrink);
            self.problem.is_valid(near).unwrap_or(false)
                && matches!(trial(), Ok(Trial::Passed { is_judged: true, .. }))
        };
        let end = Deadline::never(self.effort).within(NEIGHBOURS_EFFORT);
        nearest.take_while(|_| !end.has_passed()).filter(is_right).count()
    }
}
