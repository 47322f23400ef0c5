//! Decides whether a solver fails on a case: the oracle is asked once, the solver's run is graded,
//! and a failure is confirmed before anyone hears of it.

mod confirm;
mod cross_exam;
mod grade;
pub mod oracle;
mod same_failure;
mod slow_cases;

use std::time::Duration;

use anyhow::Result;
pub use confirm::{StaleAnswer, TwoAnswers};
pub use cross_exam::{CrossExam, Examiner, is_tiny};
pub use grade::{Failure, Trial};
pub use same_failure::SameFailure;

use self::oracle::{Answer, Oracle, Phase, ReferenceCrash, Reply};
use super::case::Case;
use super::compare::{Checker, Objection};
use super::solver::{Call, Input, Output, Run, Solver};

/// The source of an answer that is in a file.
pub const STORED_ANSWER: &str = "stored answer";

pub struct Judge<'a, C> {
    pub candidate: &'a dyn Solver<C>,
    /// Without one, a case can only show a crash or a broken limit.
    pub oracle: Option<&'a Oracle<C>>,
    pub checker: &'a dyn Checker<C>,
    /// Without one, the oracle is believed on every input that it can afford.
    pub cross_exam: Option<&'a CrossExam<'a, C>>,
}

impl<'a, C: Case> Judge<'a, C> {
    pub fn new(
        candidate: &'a dyn Solver<C>,
        oracle: Option<&'a Oracle<C>>,
        checker: &'a dyn Checker<C>,
    ) -> Self {
        Self { candidate, oracle, checker, cross_exam: None }
    }

    pub fn cost(&self, elements: u64) -> u64 {
        let asking = self.oracle.map_or(0, |oracle| oracle.solver().cost(elements));
        asking + self.candidate.cost(elements) + self.checker.cost(elements)
    }

    /// See [`Solver::discredited`].
    pub fn discredited(&self) -> u64 {
        self.candidate.discredited() + self.oracle.map_or(0, |oracle| oracle.solver().discredited())
    }

    pub fn ask(&self, input: &Input<'_, C>, call: Call<'_>, phase: Phase) -> Result<Reply> {
        self.ask_after(None, input, call, phase)
    }

    /// See [`Oracle::answer_after`].
    pub fn ask_after(
        &self,
        run: Option<Run>,
        input: &Input<'_, C>,
        call: Call<'_>,
        phase: Phase,
    ) -> Result<Reply> {
        let Some(oracle) = self.oracle else { return Ok(Reply::Unjudged) };
        let Some(exam) = self.cross_exam else {
            return oracle.answer_after(run, input, call, phase);
        };
        if exam.is_beyond_reach(input.case) {
            return Ok(Reply::Unjudged);
        }
        oracle.answer_after(run, input, call, phase).or_else(|error| {
            exam.excuse(input.case, error.downcast::<ReferenceCrash>()?)?;
            Ok(Reply::Unjudged)
        })
    }

    /// How long a search would wait for this case's answer. `None` if it would not ask.
    pub fn patience(&self, case: &C) -> Option<Duration> {
        if self.cross_exam.is_some_and(|exam| exam.is_beyond_reach(case)) {
            return None;
        }
        self.oracle?.patience(case)
    }

    /// Whether the reference's answer stands, though the candidate has printed `rival`.
    pub(super) fn upholds(
        &self,
        input: &Input<'_, C>,
        answer: &Answer,
        rival: &Output,
    ) -> Result<bool> {
        self.cross_exam.map_or(Ok(true), |exam| exam.upholds(input, &answer.output, rival))
    }

    /// Whether the failure rests on an answer from beyond what is now known to be the reference's reach.
    pub fn has_lost_answer(&self, case: &C, failure: &Failure) -> bool {
        failure.expected.as_ref().is_some_and(Answer::is_of_a_reference)
            && self.cross_exam.is_some_and(|exam| exam.is_beyond_reach(case))
    }

    /// For a case that will be reported, and that the reference may not be able to afford.
    pub fn phase_for_new_case(&self) -> Phase {
        self.oracle.map_or(Phase::Report, Oracle::phase_for_new_case)
    }

    pub fn calls_invalid(&self, input: &Input<'_, C>) -> Result<bool> {
        Ok(matches!(self.ask(input, Call::QUICK, Phase::Search)?, Reply::Invalid))
    }

    /// Whether an input that the oracle did not answer might be invalid.
    pub fn doubts_unanswered(&self) -> bool {
        self.oracle.is_some_and(Oracle::rejects_inputs)
    }

    /// A failure from here is only a suspect, until [`Self::confirm`] has seen it.
    pub fn try_case(&self, input: &Input<'_, C>, call: Call<'_>, phase: Phase) -> Result<Trial> {
        match self.ask(input, call, phase)? {
            Reply::Answer(answer) => self.grade(input, Some(answer), call),
            Reply::Unjudged => self.grade(input, None, call),
            Reply::Invalid => Ok(Trial::Invalid),
        }
    }

    pub fn disagree(&self, input: &Input<'_, C>, trusted: &Answer, other: &Output) -> Result<bool> {
        let is_a_ruling = |objection| !matches!(objection, Objection::Failure(_));
        Ok(trusted.output != *other
            && self.checker.objection(input, &trusted.output, other)?.is_some_and(is_a_ruling))
    }

    pub fn source_of(&self, answer: &Answer) -> &str {
        self.oracle.zip(answer.source).map_or(STORED_ANSWER, |(oracle, at)| oracle.names()[at])
    }
}
