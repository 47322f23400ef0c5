//! The one search loop: it scans cases on all workers, and confirms each failure while nothing else runs.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result};
use log::debug;

use super::judge::TwoAnswers;
use super::lookahead::{Lookahead, Prepared};
use super::scan::{Claims, ParallelScan, Probe};
use super::schedule::Refused;
use super::{
    Answer, Call, Case, Checker, Class, Counters, CrossExam, Deadline, Failure, Input, Judge,
    Oracle, Phase, Problem, Reply, Run, Solver, Tally, Trial,
};
use crate::events::{Event, Events};

/// After this many narrow time-outs, the search stops looking for a failure that will surely repeat.
const MOST_NARROW_HITS: usize = 3;
/// Confirming one may have used up the time, so the search for a clearer one gets this many time limits.
const LIMITS_AFTER_A_NARROW_HIT: u32 = 3;

/// Where a search gets its cases, each by its position.
pub trait Cases<C>: Sync {
    /// `None` if there is none at this position. `spare` is a used case, whose buffers may be taken.
    fn make(&self, position: u64, spare: Option<C>) -> Result<Option<Made<C>>>;

    /// How an error names the case.
    fn name(&self, position: u64) -> String;

    /// Told of each case on which nobody fails.
    fn passed(&self, _position: u64, _: &Input<'_, C>) -> Result<()> {
        Ok(())
    }

    /// Told that the cases from this position on do not count, and may be made again.
    fn forget_from(&self, _position: u64) {}
}

#[derive(Clone)]
pub struct Made<C> {
    pub case: C,
    /// The number by which a report knows it.
    pub index: u64,
    /// If it has none, the oracle is asked.
    pub answer: Option<Answer>,
    /// It is run as a judge would, without shortcuts.
    pub is_exact: bool,
    /// It is passed over if the oracle cannot afford it, which leaves the time to those that it can.
    pub needs_answer: bool,
    /// For a generated case: the class that was asked for, and the draws that were refused.
    pub drawn: Option<(Class, Refused)>,
}

impl<C> Made<C> {
    pub fn exact(case: C, index: u64, answer: Option<Answer>) -> Self {
        Self { answer, is_exact: true, ..Self::quick(case, index) }
    }

    pub fn quick(case: C, index: u64) -> Self {
        Self { case, index, answer: None, is_exact: false, needs_answer: false, drawn: None }
    }
}

/// One case, to be tried again.
impl<C: Case> Cases<C> for Made<C> {
    fn make(&self, _: u64, _: Option<C>) -> Result<Option<Self>> {
        Ok(Some(self.clone()))
    }

    fn name(&self, _: u64) -> String {
        format!("case {}", self.index)
    }
}

pub type Excuses<'a, C> = Box<dyn Fn(&C, &Failure) -> bool + Sync + 'a>;

/// A solver on trial.
pub struct Entrant<'a, C> {
    pub solver: &'a dyn Solver<C>,
    /// The oracle runs this solver, so an answer is its output too.
    pub is_reference: bool,
    /// The failures that are no news, and count as passes.
    pub excuses: Excuses<'a, C>,
    /// For a brute force: an oracle of it, which learns what to spare it, and calls a crash invalid.
    pub reach: Option<&'a Oracle<C>>,
}

impl<'a, C> Entrant<'a, C> {
    pub fn new(solver: &'a dyn Solver<C>) -> Self {
        Self { solver, is_reference: false, excuses: Box::new(|_, _| false), reach: None }
    }

    pub fn excusing(self, excuses: impl Fn(&C, &Failure) -> bool + Sync + 'a) -> Self {
        Self { excuses: Box::new(excuses), ..self }
    }
}

/// A confirmed failure.
pub struct Hit<C> {
    /// Its place among the entrants.
    pub entrant: usize,
    pub index: u64,
    pub case: C,
    pub failure: Failure,
}

/// A case, and the entrants that failed on it once.
type Unconfirmed<C> = (Made<C>, Vec<(usize, Failure)>);

pub struct Search<'a, P: Problem> {
    pub problem: &'a P,
    pub oracle: Option<&'a Oracle<P::Case>>,
    pub checker: &'a dyn Checker<P::Case>,
    pub cross_exam: Option<&'a CrossExam<'a, P::Case>>,
    pub entrants: &'a [Entrant<'a, P::Case>],
    pub deadline: Deadline<'a>,
    pub events: &'a Events,
}

impl<P: Problem> Search<'_, P> {
    /// The first failures, at most one for each entrant; none once the cases or the time run out.
    /// `positions` is moved past them, and `tally` is filled in even if there is an error.
    pub fn next_hits(
        &self,
        cases: &dyn Cases<P::Case>,
        positions: &mut Range<u64>,
        tally: &mut Tally,
    ) -> Result<Vec<Hit<P::Case>>> {
        let progress = &|count| self.events.emit(Event::Searched(count));
        let has_programs = self.solvers().any(|solver| solver.time_limit().is_some());
        let claims = if has_programs { Claims::ForBatches } else { Claims::Brief };
        let mut scanner = ParallelScan { deadline: self.deadline, claims, progress };
        let mut hits: Vec<Hit<P::Case>> = Vec::new();
        let mut narrow_hits = 0;
        while narrow_hits < MOST_NARROW_HITS && hits.iter().all(|hit| hit.failure.is_narrow) {
            let scan = scanner.scan(positions.clone(), |mut probe| {
                let prepared = match claims {
                    Claims::ForBatches => self.prepare(cases, &mut probe, scanner.deadline)?,
                    _ => Lookahead::alone(probe.scratch, cases, probe.item)?,
                };
                prepared.map_or(Ok(None), |prepared| self.try_case(cases, prepared, probe))
            });
            tally.absorb(scan.counters);
            let Some((position, unconfirmed)) = scan.hit else {
                positions.start = scan.reached;
                break;
            };
            positions.start = position + 1;
            cases.forget_from(positions.start);
            let confirmed = unconfirmed
                .and_then(|unconfirmed| self.confirm(cases, position, unconfirmed, tally));
            for hit in confirmed.with_context(|| cases.name(position))? {
                if hit.failure.is_narrow && narrow_hits == 0 {
                    let limit = self.entrants[hit.entrant].solver.time_limit().unwrap_or_default();
                    scanner.deadline = self.deadline.at_least(limit * LIMITS_AFTER_A_NARROW_HIT);
                }
                narrow_hits += usize::from(hit.failure.is_narrow);
                match hits.iter_mut().find(|earlier| earlier.entrant == hit.entrant) {
                    Some(earlier) if !hit.failure.is_narrow => *earlier = hit,
                    Some(_) => {}
                    None => hits.push(hit),
                }
            }
        }
        Ok(hits)
    }

    fn judge(&self, entrant: usize) -> Judge<'_, P::Case> {
        let candidate = self.entrants[entrant].solver;
        Judge { candidate, oracle: self.oracle, checker: self.checker, cross_exam: self.cross_exam }
    }

    fn solvers(&self) -> impl Iterator<Item = &dyn Solver<P::Case>> {
        self.entrants.iter().map(|entrant| entrant.solver).chain(self.oracle.map(Oracle::solver))
    }

    /// The probe's case, for programs. Their cases may turn slow within a claim, so the deadline cuts that short.
    fn prepare(
        &self,
        cases: &dyn Cases<P::Case>,
        probe: &mut Probe<'_, Tally, Lookahead<P::Case>>,
        deadline: Deadline<'_>,
    ) -> Result<Option<Prepared<P::Case>>> {
        if probe.item > probe.claim.start && deadline.has_passed() {
            let prepared = probe.scratch.next_if_run(probe.item);
            probe.counters.left_out += u64::from(prepared.is_none());
            return Ok(prepared);
        }
        let is_batched = self.solvers().any(|solver| solver.takes_batches());
        let positions = probe.item..if is_batched { probe.claim.end } else { probe.item + 1 };
        let call = Call { abandoned: probe.abandoned, ..Call::QUICK };
        probe.scratch.next(cases, positions, &self.judge(0), self.entrants, call)
    }

    /// The oracle is asked once, for all the entrants.
    fn try_case(
        &self,
        cases: &dyn Cases<P::Case>,
        prepared: Prepared<P::Case>,
        probe: Probe<'_, Tally, Lookahead<P::Case>>,
    ) -> Result<Option<Unconfirmed<P::Case>>> {
        let Prepared { mut made, text, reference_run, mut runs } = prepared;
        let (input, tally) = (Input::with_text(&made.case, text), probe.counters);
        let call = Call { exact: made.is_exact, abandoned: probe.abandoned, ..Call::QUICK };
        let reply = match made.answer.take() {
            Some(answer) => Reply::Answer(answer),
            None => self.judge(0).ask_after(reference_run, &input, call, Phase::Search)?,
        };
        let answer = match reply {
            Reply::Answer(answer) => Some(answer),
            Reply::Unjudged if made.needs_answer && self.oracle.is_some() => return Ok(None),
            Reply::Unjudged => {
                debug!("case {} is unjudged: no answer for {}", made.index, made.case.size_label());
                None
            }
            Reply::Invalid => {
                debug!("case {} is skipped: the reference calls it invalid", made.index);
                tally.record_trial(&made.case, &Trial::Invalid);
                return Ok(None);
            }
        };
        let (mut failures, mut slowest) = (Vec::new(), Duration::ZERO);
        let (mut is_compared, mut agreed) = (answer.is_some(), None);
        for (at, entrant) in self.entrants.iter().enumerate() {
            let run = runs.get_mut(at).and_then(Option::take);
            let Some(trial) = self.try_entrant(at, &input, answer.as_ref(), run, call)? else {
                tally.spared += u64::from(answer.is_some());
                continue;
            };
            match trial {
                Trial::Passed { is_judged, time, expected } => {
                    (is_compared, agreed) = (is_compared || is_judged, expected);
                    slowest = slowest.max(time);
                }
                Trial::Failed(failure) if !(entrant.excuses)(&made.case, &failure) => {
                    failures.push((at, *failure));
                }
                Trial::Failed(failure) => slowest = slowest.max(failure.time),
                Trial::Invalid => {}
            }
        }
        if !failures.is_empty() {
            return Ok(Some((made, failures)));
        }
        if slowest >= tally.slowest {
            tally.slowest_index = Some(made.index);
        }
        if let (Some(exam), Some(answer @ Answer { source: Some(_), .. })) =
            (self.cross_exam, agreed)
        {
            exam.record_agreement(&made.case, &answer.output)?;
        }
        let trial = Trial::Passed { expected: answer, is_judged: is_compared, time: slowest };
        tally.record(self.problem, &made, &trial);
        cases.passed(probe.item, &input)?;
        probe.scratch.spare = Some(made.case);
        Ok(None)
    }

    /// `None` if the entrant is a brute force that cannot afford the case. A batch may have given it a `run`.
    fn try_entrant(
        &self,
        at: usize,
        input: &Input<'_, P::Case>,
        answer: Option<&Answer>,
        run: Option<Run>,
        call: Call<'_>,
    ) -> Result<Option<Trial>> {
        let (entrant, judge) = (&self.entrants[at], self.judge(at));
        let own = match (answer, entrant.reach) {
            (Some(answer), _) if entrant.is_reference => Some(Reply::Answer(answer.clone())),
            (_, Some(reach)) => Some(reach.answer(input, call, Phase::Search)?),
            _ => None,
        };
        let trial = match (own, run) {
            (Some(Reply::Unjudged), _) => return Ok(None),
            (Some(Reply::Answer(own)), _) => judge.grade_given(input, answer.cloned(), own),
            (_, Some(run)) => judge.grade_run(input, answer.cloned(), run),
            (_, None) => judge.grade(input, answer.cloned(), call),
        };
        trial.map(Some)
    }

    fn confirm(
        &self,
        cases: &dyn Cases<P::Case>,
        position: u64,
        (made, failures): Unconfirmed<P::Case>,
        tally: &mut Tally,
    ) -> Result<Vec<Hit<P::Case>>> {
        let (case, index) = (&made.case, made.index);
        let mut hits = Vec::new();
        for (nth, (entrant, failure)) in failures.into_iter().enumerate() {
            let trial = match self.judge(entrant).confirm(&Input::new(case), failure, Phase::Report)
            {
                Ok(trial) => trial,
                Err(error) => return self.blame_reference(error, index, case.clone()),
            };
            if nth == 0 {
                tally.record(self.problem, &made, &trial);
            }
            if let Some(failure) = trial.failure() {
                hits.push(Hit { entrant, index, case: case.clone(), failure });
            }
        }
        if hits.is_empty() {
            cases.passed(position, &Input::new(case))?;
        }
        Ok(hits)
    }

    /// Two answers to one input are a verdict on a reference that is on trial, and otherwise an error.
    fn blame_reference(
        &self,
        error: anyhow::Error,
        index: u64,
        case: P::Case,
    ) -> Result<Vec<Hit<P::Case>>> {
        let Some(entrant) = self.entrants.iter().position(|entrant| entrant.is_reference) else {
            return Err(error);
        };
        let failure = error.downcast::<TwoAnswers>()?.as_failure();
        Ok(vec![Hit { entrant, index, case, failure }])
    }
}
