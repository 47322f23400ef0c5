//! The solutions that pass the tests, on new cases. Each batch is made and answered once for them all.

use std::time::Instant;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Caught, Check, Entrant};
use crate::engine::{
    Answer, Call, Case, Draw, Failure, Input, Phase, Plan, Problem, Reply, Tally, Trial,
};
use crate::events::Event;
use crate::interrupt;
use crate::session::{Origin, Outcome, Session, doubts};
use crate::text::excerpt;
use crate::warning::WarningKind;

const FIRST_BATCH: u64 = 32;
const LARGEST_BATCH: u64 = 512;
/// A batch is held in memory whole.
const MOST_ELEMENTS: u64 = 4_000_000;
/// Solutions beyond this many servers, one for each worker, end their processes after their turn.
const MOST_SERVERS: usize = 24;
const FEWEST_KEPT_WARM: usize = 4;

pub(super) enum Ending {
    Done,
    ReferenceFell,
}

struct Answered<C> {
    index: u64,
    case: C,
    answer: Option<Answer>,
    /// Why the reference gave none, if it crashed or the checker would not take its answer.
    crash: Option<anyhow::Error>,
}

/// The right solutions that nothing speaks against.
fn voters<'a, C: Case + 'static>(check: &Check<'a, C>, outcome: &Outcome) -> Vec<&'a Entrant<C>> {
    let all = check.entrants.iter().zip(&outcome.solutions);
    all.filter(|(it, checked)| it.is_right() && checked.is_ok).map(|(it, _)| it).collect()
}

impl<P: Problem> Session<'_, P> {
    fn checked_answer(&self, input: &Input<'_, P::Case>) -> Result<Reply> {
        let reply = self.judge.ask(input, Call::QUICK, Phase::Search)?;
        if let Reply::Answer(Answer { output, .. }) = &reply {
            self.judge.checker.objection(input, output, output)?;
        }
        Ok(reply)
    }

    /// From `next` on, which it moves past the batch.
    fn batch(
        &self,
        plan: &Plan,
        next: &mut u64,
        is_over: &dyn Fn(u64) -> bool,
        tally: &mut Tally,
    ) -> Result<Vec<Answered<P::Case>>> {
        let make = |position: u64| {
            let mut draw = Draw::on(&P::SCHEDULE, plan.seed, plan.size, plan.shard.index(position));
            let case = self.problem.generate(&mut draw, None)?;
            let reply = self
                .checked_answer(&Input::new(&case))
                .with_context(|| format!("case {} of seed {}", draw.index, plan.seed));
            anyhow::Ok((draw, case, reply))
        };
        let (end, mut batch, mut elements) =
            (*next + (*next).clamp(FIRST_BATCH, LARGEST_BATCH), Vec::new(), 0);
        while *next < end && elements < MOST_ELEMENTS && !is_over(*next) {
            let step: Vec<u64> = (*next..end)
                .take(4 * self.jobs)
                .filter(|&it| it == *next || !is_over(it))
                .collect();
            *next += step.len() as u64;
            for (draw, case, reply) in step.into_par_iter().map(make).collect::<Result<Vec<_>>>()? {
                let (answer, crash) = match reply {
                    Ok(Reply::Answer(answer)) => (Some(answer), None),
                    Ok(Reply::Unjudged) => (None, None),
                    Err(error) => (None, Some(error)),
                    Ok(Reply::Invalid) => {
                        tally.record_trial(&case, &Trial::Invalid);
                        continue;
                    }
                };
                tally.record_draw(self.problem, &case, &draw);
                tally.record_trial(
                    &case,
                    &Trial::Passed {
                        is_judged: answer.is_some(),
                        expected: answer.clone(),
                        time: Default::default(),
                    },
                );
                elements += case.elements();
                batch.push(Answered { index: draw.index, case, answer, crash });
            }
        }
        Ok(batch)
    }

    /// How many of the right solutions pass, if `answer` is taken for the right one.
    fn votes(
        &self,
        voters: &[&Entrant<P::Case>],
        case: &P::Case,
        answer: Option<Answer>,
    ) -> Result<usize> {
        let passes = |voter: &&Entrant<P::Case>| {
            let trial = self.with(&*voter.solver, None).judge.grade(
                &Input::new(case),
                answer.clone(),
                Call::EXACT,
            );
            voter.program.rest();
            Ok(usize::from(trial?.failure().is_none()))
        };
        voters.iter().map(passes).sum()
    }

    /// Blames the solution at `at`, or the reference if most right solutions side against it. Returns whom.
    fn blame(
        &self,
        check: &Check<'_, P::Case>,
        at: usize,
        reference: Option<usize>,
        (index, case, failure): Caught<P::Case>,
        outcome: &mut Outcome,
    ) -> Result<usize> {
        let origin = Origin::Generated { seed: check.plan.seed, index };
        let (entrant, mut remark) = (&check.entrants[at], String::new());
        if entrant.is_right() && failure.objection.is_some() && failure.expected.is_some() {
            let voters = voters(check, outcome);
            let own =
                Answer { output: failure.actual.clone(), source: Some(0), provisional: false };
            let against = self.votes(&voters, &case, failure.expected.clone())?;
            // A checker may refuse to take a wrong output for an answer.
            let with = self.votes(&voters, &case, Some(own.clone())).unwrap_or(1);
            if let Some(reference) = reference.filter(|_| with > against) {
                let oracle = entrant.as_oracle();
                let session = self.with(&*check.entrants[reference].solver, Some(&oracle));
                let trial = session.judge.grade(&Input::new(&case), Some(own), Call::EXACT)?;
                if let Some(failure) =
                    trial.failure().filter(|it| !it.fault.verdict.is_too_costly())
                {
                    let checked = &mut outcome.solutions[reference];
                    (checked.is_ok, checked.remark) =
                        (false, format!("likely wrong: outvoted {with} to {against}"));
                    checked.finding = Some(session.shrunk_finding(case, failure, origin));
                    return Ok(reference);
                }
            }
            remark = match against > with {
                true => format!("likely wrong: outvoted {against} to {with}"),
                false => format!(
                    "the vote is {against} to {with}, so the reference may be the wrong one"
                ),
            };
        }
        let finding =
            self.with(&*entrant.solver, self.judge.oracle).shrunk_finding(case, failure, origin);
        let checked = &mut outcome.solutions[at];
        (checked.is_ok, checked.finding, checked.remark) = (false, Some(finding), remark);
        Ok(at)
    }

    /// Whether every one of several right solutions fails on this case, which is then more likely at fault than they are.
    fn is_beyond_them_all(
        &self,
        check: &Check<'_, P::Case>,
        case: &P::Case,
        outcome: &Outcome,
    ) -> Result<bool> {
        let voters = voters(check, outcome);
        let is_beyond = voters.len() > 1 && self.votes(&voters, case, None)? == 0;
        if is_beyond {
            let message = format!(
                "new cases that the reference fails are left out: all {} right solutions fail on this one, \
                 so the validators may miss a promise of the statement\n{}",
                voters.len(),
                excerpt(&case.text())
            );
            self.events.warn(WarningKind::Skipped, message);
        }
        Ok(is_beyond)
    }

    /// Blames the reference, at `at`, for a crash or a rejected answer on this case, unless that does not repeat.
    fn blame_reference(
        &self,
        check: &Check<'_, P::Case>,
        at: usize,
        (index, case): (u64, P::Case),
        outcome: &mut Outcome,
    ) -> Result<bool> {
        let reference = &*check.entrants[at].solver;
        let (oracle, answer) = voters(check, outcome)
            .into_iter()
            .map(Entrant::as_oracle)
            .find_map(|oracle| {
                match self.with(reference, Some(&oracle)).checked_answer(&Input::new(&case)) {
                    Ok(Reply::Answer(answer)) => Some((oracle, answer)),
                    _ => None,
                }
            })
            .unzip();
        let session = self.with(reference, oracle.as_ref());
        let only = |_| Ok((case.clone(), answer.clone()));
        let caught = session.first_failure(0..1, &only, true, &mut Tally::default())?;
        // Unless the checker takes another's answer, an objection may as well be a broken checker's.
        let is_its_own = |it: &Failure| {
            (it.objection.is_none() || answer.is_some()) && !it.fault.verdict.is_too_costly()
        };
        let Some((_, case, failure)) = caught.filter(|it| is_its_own(&it.2)) else {
            return Ok(false);
        };
        session.blame(check, at, None, (index, case, failure), outcome).map(|_| true)
    }

    /// `reference` is the entrant that the oracle runs, if it is one.
    pub(super) fn stress(
        &self,
        check: &Check<'_, P::Case>,
        reference: Option<usize>,
        outcome: &mut Outcome,
    ) -> Result<Ending> {
        let (plan, entrants) = (&check.plan, check.entrants);
        let mut open: Vec<usize> = (0..entrants.len())
            .filter(|&at| outcome.solutions[at].finding.is_none() && Some(at) != reference)
            .collect();
        let (total, mut end) = (
            plan.iters.map(|it| plan.shard.share_of(it)),
            plan.time.and_then(|it| Instant::now().checked_add(it)),
        );
        let (mut next, mut is_validator_lax) = (0, false);
        // The reference alone is still worth some cases, on which it may crash.
        while !open.is_empty() || next == 0 {
            let is_over = |position: u64| {
                total.is_some_and(|it| position >= it)
                    || position > 0 && end.is_some_and(|it| Instant::now() >= it)
            };
            if is_over(next) {
                break;
            }
            self.events.emit(Event::Searching { total });
            self.events.emit(Event::Searched(next));
            let mut batch = self.batch(plan, &mut next, &is_over, &mut outcome.tally)?;
            let crashed: Vec<_> = batch.extract_if(.., |it| it.crash.is_some()).collect();
            if let Some(Answered { index, case, crash: Some(error), .. }) =
                crashed.into_iter().next()
            {
                interrupt::check()?;
                // If no case at all is answered, something is broken.
                is_validator_lax = is_validator_lax
                    || !batch.is_empty() && self.is_beyond_them_all(check, &case, outcome)?;
                match reference {
                    _ if is_validator_lax => {}
                    Some(at) if self.blame_reference(check, at, (index, case), outcome)? => {
                        return Ok(Ending::ReferenceFell);
                    }
                    _ => return Err(error),
                }
            }
            let cases =
                |at: u64| Ok((batch[at as usize].case.clone(), batch[at as usize].answer.clone()));
            for at in open.clone() {
                let entrant = &entrants[at];
                let caught = self.with(&*entrant.solver, self.judge.oracle).first_failure(
                    0..batch.len() as u64,
                    &cases,
                    false,
                    &mut Tally::default(),
                )?;
                if let Some((number, case, failure)) = caught {
                    open.retain(|&it| it != at);
                    let start = Instant::now();
                    if entrant.is_excused(&failure) {
                        outcome.solutions[at].remark =
                            "too slow for the larger new cases".to_owned();
                    } else if self.blame(
                        check,
                        at,
                        reference,
                        (batch[number as usize].index, case, failure),
                        outcome,
                    )? != at
                    {
                        return Ok(Ending::ReferenceFell);
                    }
                    // Shrinking one solution's failure is not the others' time.
                    end = end.map(|it| it + start.elapsed());
                }
                if !open
                    .iter()
                    .take((MOST_SERVERS / self.jobs).max(FEWEST_KEPT_WARM))
                    .any(|&it| it == at)
                {
                    entrant.program.rest();
                }
            }
        }
        for at in open.iter().filter(|&&at| !entrants[at].is_right()) {
            outcome.solutions[*at].remark =
                format!("no killer in {}", crate::text::counted(next, "new case"));
        }
        if !open.is_empty() && self.judge.oracle.is_some() {
            outcome.warn(doubts::of_search(self.problem, plan, &outcome.tally));
        }
        Ok(Ending::Done)
    }
}
