//! Runs both sides on a case, and makes sure of a failure before anyone hears of it.

pub mod oracle;
mod slow_cases;

use std::time::Duration;

use anyhow::{Result, bail};

use super::case::Case;
use crate::engine::compare::{Checker, Objection};
use crate::engine::judge::oracle::{Answer, Oracle, Phase, Reply};
use crate::engine::solver::{Call, Fault, Input, Output, Solver, Verdict};
use crate::text::excerpt;

pub struct Judge<'a, C> {
    pub candidate: &'a dyn Solver<C>,
    pub reference: &'a Oracle<C>,
    pub checker: &'a dyn Checker<C>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub expected: Option<Answer>,
    pub actual: Output,
    pub objection: Option<Objection>,
    pub stderr: Vec<u8>,
    /// A time-out by so little that it may not repeat.
    pub is_narrow: bool,
    pub was_warm: bool,
}

pub enum Trial {
    /// Without an answer, passing only means that the candidate neither crashed nor hit a limit.
    Passed {
        expected: Option<Answer>,
        time: Duration,
    },
    /// The reference calls the input invalid.
    Invalid,
    /// The candidate failed, but the reference, which rejects some inputs, is too slow to vouch for this one.
    ValidityUnknown,
    Failed(Box<Failure>),
}

impl Trial {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(*failure),
            _ => None,
        }
    }
}

impl<C: Case> Judge<'_, C> {
    pub fn cost(&self, elements: u64) -> u64 {
        self.candidate.cost(elements)
            + self.reference.solver().cost(elements)
            + self.checker.cost(elements)
    }

    pub fn rule(&self, input: &Input<'_, C>, call: Call<'_>, phase: Phase) -> Result<Trial> {
        match self.reference.answer(input, call, phase)? {
            Reply::Answer(answer) => self.rule_against(input, Some(answer), call),
            Reply::Unjudged => self.rule_against(input, None, call),
            Reply::Invalid => Ok(Trial::Invalid),
        }
    }

    pub fn rule_against(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        call: Call<'_>,
    ) -> Result<Trial> {
        let run = self.candidate.run(input, call)?;
        let objection = match (&run.fault, &expected) {
            (None, Some(answer)) => self.checker.objection(input, &answer.output, &run.output)?,
            _ => None,
        };
        let wrong_answer = || objection.is_some().then(|| Fault::new(Verdict::WrongAnswer, ""));
        Ok(match run.fault.or_else(wrong_answer) {
            None => Trial::Passed { expected, time: run.time },
            Some(fault) => Trial::Failed(Box::new(Failure {
                fault,
                expected,
                actual: run.output,
                objection,
                stderr: run.stderr,
                is_narrow: false,
                was_warm: run.was_warm,
            })),
        })
    }

    /// Runs a suspected failure again, cold. Call it while nothing else runs, so that a time-out
    /// is the candidate's own.
    pub fn confirm(&self, input: &Input<'_, C>, first: Failure) -> Result<Trial> {
        let needs_answer = first.fault.verdict == Verdict::WrongAnswer;
        let expected = if needs_answer || self.reference.rejects_inputs() {
            match self.reference.answer(input, Call::COLD, Phase::Report)? {
                Reply::Answer(answer) => Some(answer),
                Reply::Invalid => return Ok(Trial::Invalid),
                Reply::Unjudged if first.expected.is_some() => first.expected.clone(),
                Reply::Unjudged => return Ok(Trial::ValidityUnknown),
            }
        } else {
            first.expected.clone()
        };
        if let (Some(before), Some(now)) = (&first.expected, &expected)
            && self.disagree(input, now, before)?
        {
            return self.retry_without_warm_reference(input, before, now);
        }
        self.confirm_against(input, expected, first)
    }

    /// [`Self::confirm`] when the expected answer is settled.
    pub fn confirm_against(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        mut first: Failure,
    ) -> Result<Trial> {
        let timed = first.fault.verdict == Verdict::TimeLimit;
        // A longer wait also tells a clear time-out from a narrow one.
        let mut second =
            self.rule_against(input, expected.clone(), Call { margin: timed, ..Call::COLD })?;
        match &second {
            Trial::Failed(failure) if timed && failure.fault.verdict == Verdict::TimeLimit => {
                return Ok(Trial::Failed(Box::new(first)));
            }
            Trial::Failed(_) if timed => {
                second = self.rule_against(input, expected.clone(), Call::COLD)?
            }
            Trial::Passed { time, .. }
                if timed && self.candidate.time_limit().is_some_and(|limit| *time > limit) =>
            {
                first.fault.detail +=
                    &format!(": it took {time:.2?}, so near the limit that it may pass at times");
                return Ok(Trial::Failed(Box::new(Failure { is_narrow: true, ..first })));
            }
            _ => {}
        }
        if matches!(second, Trial::Failed(_)) {
            return Ok(second);
        }
        if first.was_warm {
            // Any one worker's warm process may be the spoiled one.
            let case = input.case;
            let again = |_: rayon::BroadcastContext<'_>| {
                self.rule_against(&Input::new(case), expected.clone(), Call::QUICK)
            };
            let trials = rayon::broadcast(again).into_iter().collect::<Result<Vec<_>>>()?;
            if !self.candidate.is_warm()
                || trials.iter().any(|trial| matches!(trial, Trial::Failed(_)))
            {
                return self.blame_warm_start_or_chance(input, expected, first);
            }
        }
        if timed {
            return Ok(second);
        }
        first.fault = flaky(&first.fault);
        Ok(Trial::Failed(Box::new(first)))
    }

    /// A program that fails at random can fail warm twice and pass cold once. More cold runs
    /// tell it from one that only warm start upsets.
    fn blame_warm_start_or_chance(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        first: Failure,
    ) -> Result<Trial> {
        let runs = if first.fault.verdict == Verdict::TimeLimit { 0 } else { 6 };
        for _ in 0..runs {
            if let Trial::Failed(mut failure) =
                self.rule_against(input, expected.clone(), Call::COLD)?
            {
                failure.fault = flaky(&failure.fault);
                return Ok(Trial::Failed(failure));
            }
        }
        self.candidate.go_cold();
        Ok(Trial::Passed { expected, time: Duration::ZERO })
    }

    pub fn disagree(&self, input: &Input<'_, C>, trusted: &Answer, other: &Answer) -> Result<bool> {
        Ok(trusted.output != other.output
            && self.checker.objection(input, &trusted.output, &other.output)?.is_some())
    }

    fn retry_without_warm_reference(
        &self,
        input: &Input<'_, C>,
        before: &Answer,
        now: &Answer,
    ) -> Result<Trial> {
        let solver = self.reference.solver();
        if !before.was_warm {
            bail!(
                "the reference {} gave two different answers to this input:\n{}\nfirst:  {}\nsecond: {}",
                solver.name(),
                excerpt(input.text()),
                excerpt(&before.output.bytes()),
                excerpt(&now.output.bytes()),
            );
        }
        solver.go_cold();
        match self.rule_against(input, Some(now.clone()), Call::COLD)? {
            Trial::Failed(failure) => self.confirm(input, *failure),
            trial => Ok(trial),
        }
    }
}

fn flaky(once: &Fault) -> Fault {
    let what = if once.detail.is_empty() { "a wrong answer" } else { &once.detail };
    Fault::new(Verdict::Flaky, format!("{what} on one run, and a pass on another"))
}
