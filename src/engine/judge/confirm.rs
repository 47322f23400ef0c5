//! The one answer to "does it really fail?", for a search, a replay, a step of shrinking and its result.

use anyhow::{Result, bail, ensure};

use super::oracle::{Answer, Phase, Reply};
use super::{Failure, Judge, Trial};
use crate::engine::{Call, Case, Fault, Input, Run, Verdict};
use crate::text::excerpt;

impl<C: Case> Judge<'_, C> {
    /// Asks the oracle again and runs the candidate again, both exactly as a judge would. For
    /// [`Phase::Report`], call it while nothing else runs, so that a time-out is the candidate's own.
    pub fn confirm(&self, input: &Input<'_, C>, mut first: Failure, phase: Phase) -> Result<Trial> {
        let asks = match (phase, &first.expected) {
            (Phase::Shrink, expected) => expected.as_ref().is_none_or(|answer| answer.provisional),
            (_, expected) => expected.is_some() || self.doubts_unanswered(),
        };
        let reply = if asks { self.ask(input, Call::EXACT, phase)? } else { Reply::Unjudged };
        match (reply, &first.expected) {
            (Reply::Invalid, _) => return Ok(Trial::Invalid),
            (Reply::Unjudged, None) if self.doubts_unanswered() => {
                return Ok(Trial::ValidityUnknown);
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
            (Verdict::TimeLimit, Phase::Shrink) => Ok(Trial::Failed(Box::new(first))),
            (Verdict::TimeLimit, _) => self.confirm_time_out(input, first),
            (verdict, Phase::Shrink) => self.grade(
                input,
                first.expected,
                Call { margin: verdict == Verdict::MemoryLimit, ..Call::EXACT },
            ),
            _ => match self.grade(input, first.expected.clone(), Call::EXACT)? {
                Trial::Passed { .. } if !self.is_retracted(input, &first)? => {
                    let what = if first.objection.is_some() {
                        "a wrong answer"
                    } else {
                        &first.fault.detail
                    };
                    first.fault = Fault::new(
                        Verdict::Flaky,
                        format!("{what} on one run, and a pass on another"),
                    );
                    Ok(Trial::Failed(Box::new(first)))
                }
                second => Ok(second),
            },
        }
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
        Ok(Trial::Failed(Box::new(first)))
    }

    fn is_retracted(&self, input: &Input<'_, C>, first: &Failure) -> Result<bool> {
        let passes = |run: &Run| {
            Ok(self.grade_run(input, first.expected.clone(), run.clone())?.failure().is_none())
        };
        Ok(first.provisional && self.candidate.retracts(input, &passes)?)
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
            bail!(
                "the stored answer is stale: it is {first}, but {name} answers {second}; mend or delete the answer file"
            )
        };
        let agrees =
            |run: &Run| Ok(run.fault.is_none() && !self.disagree(input, now, &run.output)?);
        ensure!(
            before.provisional && oracle.solver().retracts(input, &agrees)?,
            "the reference {name} gave two different answers to this input:\n{}\nfirst:  {first}\nsecond: {second}",
            excerpt(input.text()),
        );
        Ok(())
    }
}
