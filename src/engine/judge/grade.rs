//! One run of the solver under test, and what it comes to.

use std::time::Duration;

use anyhow::Result;

use super::Judge;
use super::oracle::Answer;
use crate::engine::compare::{Alone, CheckerFailure};
use crate::engine::{Call, Case, Fault, Input, Objection, Output, Run, Signature, Start, Verdict};

pub enum Trial {
    Passed {
        expected: Option<Answer>,
        /// If not, passing only means that the candidate neither crashed nor hit a limit.
        is_judged: bool,
        time: Duration,
    },
    Failed(Box<Failure>),
    /// The oracle calls the input invalid.
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub expected: Option<Answer>,
    pub actual: Output,
    pub objection: Option<Objection>,
    pub stderr: Vec<u8>,
    pub transcript: Option<String>,
    /// A time-out by so little that it may not repeat.
    pub is_narrow: bool,
    /// Why a time-out need not be one on the judge.
    pub reprieve: Option<String>,
    pub time: Duration,
    pub start: Start,
}

impl Failure {
    pub fn as_flaky(&self, failed: u64, runs: u64) -> Self {
        let what = if self.fault.verdict == Verdict::WrongAnswer {
            "a wrong answer"
        } else {
            &self.fault.detail
        };
        let detail = format!("{what} on {failed} of {runs} runs, and a pass on the rest");
        let mut fault = Fault::new(Verdict::Flaky, detail);
        if self.fault.signature == Signature::Suspicion {
            fault.signature = Signature::Suspicion;
        }
        Self { fault, ..self.clone() }
    }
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
    pub fn grade(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        call: Call<'_>,
    ) -> Result<Trial> {
        let answer = expected.as_ref().map(|answer| &answer.output);
        let run = self.candidate.run(input, Call { answer, ..call })?;
        self.grade_run(input, expected, run)
    }

    /// Grades what the candidate printed as an oracle.
    pub fn grade_given(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        own: Answer,
    ) -> Result<Trial> {
        let Answer { output, start, .. } = own;
        let run = Run {
            output,
            fault: None,
            stderr: Vec::new(),
            transcript: None,
            time: Duration::ZERO,
            start,
        };
        self.grade_run(input, expected, run)
    }

    pub fn grade_run(
        &self,
        input: &Input<'_, C>,
        expected: Option<Answer>,
        run: Run,
    ) -> Result<Trial> {
        let Run { output: actual, fault, stderr, transcript, time, start } = run;
        let (objection, is_judged) = match (&fault, &expected) {
            (Some(_), _) => (None, false),
            (None, Some(answer)) => match self.checker.objection(input, &answer.output, &actual) {
                // A checker breaks on an unsound answer, or finds the output better than that.
                Err(error)
                    if error.is::<CheckerFailure>()
                        && answer.source.is_some()
                        && !self.upholds(input, answer, &actual)? =>
                {
                    let run = Run { output: actual, fault, stderr, transcript, time, start };
                    return self.grade_run(input, None, run);
                }
                objection => (objection?, true),
            },
            (None, None) => match self.checker.judge_alone(input, &actual)? {
                Alone::Right => (None, true),
                Alone::Wrong(objection) => (Some(objection), true),
                Alone::Unknown => (None, false),
            },
        };
        let fault = match (fault, &objection) {
            (Some(fault), _) => fault,
            (None, Some(Objection::Failure(_))) => Fault::new(Verdict::CheckerFailure, ""),
            (None, Some(_)) => Fault::new(Verdict::WrongAnswer, ""),
            (None, None) => return Ok(Trial::Passed { expected, is_judged, time }),
        };
        let is_narrow = false;
        Ok(Trial::Failed(Box::new(Failure {
            fault,
            expected,
            actual,
            objection,
            stderr,
            transcript,
            is_narrow,
            reprieve: None,
            time,
            start,
        })))
    }
}
