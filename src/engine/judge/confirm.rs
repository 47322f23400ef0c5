//! The one answer to "does it really fail?", for a search, a replay, a step of shrinking and its result.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::oracle::{Answer, Phase, Reply};
use super::{Failure, Judge, Trial};
use crate::engine::{Call, Case, Fault, Input, Output, Run, Start, Verdict};
use crate::text::excerpt;

/// A case that fails four times in five passes unseen through this many runs once in 200 tries.
const MOST_REPEATS: u64 = 24;
const MOST_FORKED_REPEATS: u64 = 1_000;
/// In the units of a solver's cost: 0.15 s. The time is for solvers that are slower than that says.
const REPEAT_BUDGET: u64 = 15_000_000;
const REPEAT_TIME: Duration = Duration::from_secs(1);

impl<C: Case> Judge<'_, C> {
    /// Asks the oracle again and runs the candidate again, both exactly as a judge would. For
    /// [`Phase::Report`], call it while nothing else runs, so that a time-out is the candidate's own.
    pub fn confirm(&self, input: &Input<'_, C>, mut first: Failure, phase: Phase) -> Result<Trial> {
        if phase == Phase::Report {
            self.candidate.check_setup(input)?;
            self.oracle.map(|oracle| oracle.solver().check_setup(input)).transpose()?;
        }
        let reply = self.ask_again(input, &first, phase)?;
        let is_in_doubt = match (&reply, &first.expected) {
            (Reply::Answer(now), Some(before)) if !before.is_of_a_reference() => {
                self.disagree(input, now, &before.output)?
                    && !self.upholds(input, now, &before.output)?
            }
            (Reply::Answer(now), _) => !self.upholds(input, now, &first.actual)?,
            (_, Some(before)) => {
                before.source.is_some() && self.has_lost_answer(input.case, &first)
            }
            _ => false,
        };
        match (reply, &first.expected) {
            (Reply::Invalid, _) => return Ok(Trial::Invalid),
            // An answer in a file does not fall with a reference that differs from it.
            (Reply::Answer(now), Some(stored))
                if is_in_doubt && stored.source.is_none() && now.output != stored.output => {}
            _ if is_in_doubt => {
                return match self.grade(input, None, Call::EXACT)? {
                    Trial::Failed(failure) => self.confirm(input, *failure, phase),
                    trial => Ok(trial),
                };
            }
            (Reply::Unjudged, _) => {}
            (Reply::Answer(now), Some(before)) if self.disagree(input, &now, &before.output)? => {
                self.require_retraction(input, before, &now)?;
                return match self.grade(input, Some(now), Call::EXACT)? {
                    Trial::Failed(failure) => self.confirm(input, *failure, phase),
                    trial => Ok(trial),
                };
            }
            (Reply::Answer(now), _) => first.expected = Some(now),
        }
        match (first.fault.verdict, phase) {
            // A step is far beyond the limit already, and the last one is confirmed again.
            (verdict, Phase::Shrink) if verdict.is_too_costly() => {
                Ok(Trial::Failed(Box::new(first)))
            }
            (Verdict::TimeLimit, _) => self.confirm_time_out(input, first),
            (_, Phase::Shrink) => self.grade(input, first.expected, Call::EXACT),
            _ => match self.grade(input, first.expected.clone(), Call::EXACT)? {
                Trial::Passed { .. } if !self.is_retracted(input, &first)? => {
                    Ok(Trial::Failed(Box::new(self.as_flaky(input, &first)?)))
                }
                second => Ok(second),
            },
        }
    }

    fn ask_again(&self, input: &Input<'_, C>, first: &Failure, phase: Phase) -> Result<Reply> {
        let exact = Call::EXACT;
        match (&first.expected, phase) {
            (Some(answer), Phase::Shrink)
                if !answer.start.is_provisional() && self.cross_exam.is_none() =>
            {
                Ok(Reply::Unjudged)
            }
            (_, Phase::Shrink) | (Some(Answer { source: Some(_), .. }), _) => {
                self.ask(input, exact, phase)
            }
            (Some(stored), _) => {
                let call = Call { answer: Some(&stored.output), ..exact };
                self.ask(input, call, self.phase_for_new_case())
            }
            (None, _) if self.doubts_unanswered() => {
                self.ask(input, exact, self.phase_for_new_case())
            }
            (None, _) => Ok(Reply::Unjudged),
        }
    }

    /// For a failure that has been followed by a pass. It keeps [`Start::Reused`] if it never happens
    /// in another way, since what an earlier case left in that memory may then be to blame.
    fn as_flaky(&self, input: &Input<'_, C>, first: &Failure) -> Result<Failure> {
        let (mut failed, mut runs) = self.failure_rate(input, first)?;
        let (start, is_reused) = (Instant::now(), first.start == Start::Reused);
        while is_reused
            && failed == 0
            && runs < MOST_FORKED_REPEATS
            && start.elapsed() < REPEAT_TIME
        {
            let trial = self.grade(input, first.expected.clone(), Call::QUICK)?;
            (failed, runs) = (u64::from(trial.failure().is_some()), runs + 1);
        }
        let flaky = first.as_flaky(failed + 1, runs + 2);
        Ok(if failed > 0 { Failure { start: Start::Cold, ..flaky } } else { flaky })
    }

    /// Runs a confirmed failure some more times, as far as that is quick. Returns how often it
    /// failed, and of how many runs.
    pub fn failure_rate(&self, input: &Input<'_, C>, failure: &Failure) -> Result<(u64, u64)> {
        let is_at_a_limit = failure.fault.verdict.is_too_costly();
        let affordable = REPEAT_BUDGET / self.cost(input.case.elements()).max(1);
        let (start, mut failed, mut runs) = (Instant::now(), 0, 0);
        while !is_at_a_limit && runs < affordable.min(MOST_REPEATS) && start.elapsed() < REPEAT_TIME
        {
            let trial = self.grade(input, failure.expected.clone(), Call::EXACT)?;
            (failed, runs) = (failed + u64::from(trial.failure().is_some()), runs + 1);
        }
        Ok((failed, runs))
    }

    /// A longer wait tells a clear time-out from a narrow one. One that does not repeat was the machine's.
    fn confirm_time_out(&self, input: &Input<'_, C>, mut first: Failure) -> Result<Trial> {
        match self.grade(input, first.expected.clone(), Call { margin: true, ..Call::EXACT })? {
            Trial::Failed(second) if second.fault.verdict == Verdict::TimeLimit => {}
            Trial::Failed(_) => return self.grade(input, first.expected, Call::EXACT),
            Trial::Passed { time, .. }
                if self.candidate.time_limit().is_some_and(|limit| time > limit) =>
            {
                first.fault.detail +=
                    &format!(": it took {time:.2?}, so near the limit that it may pass at times");
                first.is_narrow = true;
            }
            passed => return self.is_retracted(input, &first).map(|_| passed),
        }
        let answer = first.expected.as_ref().map(|answer| &answer.output);
        first.reprieve = self.candidate.reprieve(input, answer)?;
        Ok(Trial::Failed(Box::new(first)))
    }

    fn is_retracted(&self, input: &Input<'_, C>, first: &Failure) -> Result<bool> {
        let passes = |run: &Run| {
            Ok(self.grade_run(input, first.expected.clone(), run.clone())?.failure().is_none())
        };
        Ok(first.start.is_provisional() && self.candidate.retracts(input, first.start, &passes)?)
    }

    /// Two answers to one input are the oracle's fault or a file's, and no verdict on the candidate.
    fn require_retraction(
        &self,
        input: &Input<'_, C>,
        before: &Answer,
        now: &Answer,
    ) -> Result<()> {
        let [first, second] = [before, now].map(|answer| excerpt(&answer.output.bytes()));
        let name = self.source_of(now);
        let Some(oracle) = self.oracle.filter(|_| before.source.is_some()) else {
            let message = format!(
                "the stored answer is stale: it is {first}, but {name} answers {second}; mend or delete the answer file beside it. A search renews one that stress has saved"
            );
            bail!(StaleAnswer { message, fresh: now.output.bytes().into_owned() })
        };
        let agrees =
            |run: &Run| Ok(run.fault.is_none() && !self.disagree(input, now, &run.output)?);
        ensure!(
            before.start.is_provisional()
                && oracle.solver().retracts(input, before.start, &agrees)?,
            TwoAnswers { name: name.to_owned(), input: excerpt(input.text()), first, second }
        );
        Ok(())
    }
}

/// An answer in a file, which a sound reference contradicts.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct StaleAnswer {
    message: String,
    /// What the reference answers now.
    pub fresh: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the reference {name} gave two different answers to this input:\n{input}\nfirst:  {first}\nsecond: {second}"
)]
pub struct TwoAnswers {
    name: String,
    input: String,
    first: String,
    second: String,
}

impl TwoAnswers {
    pub fn as_failure(&self) -> Failure {
        Failure {
            fault: Fault::new(Verdict::Flaky, format!("another run printed {}", self.second)),
            expected: None,
            actual: Output::Text(self.first.clone().into_bytes()),
            objection: None,
            stderr: Vec::new(),
            transcript: None,
            is_narrow: false,
            reprieve: None,
            time: Duration::ZERO,
            start: Start::Cold,
        }
    }
}
