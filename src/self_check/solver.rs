//! A solution together with its self-checks, as one solver. What they prove is a fault like a
//! crash, so it is confirmed, shrunk, saved and replayed like one.

use std::time::Duration;

use anyhow::Result;

use super::exam::Exam;
use super::{Cause, SelfChecks, Subject};
use crate::engine::{
    Call, Case, Checker, CheckerFailure, CrossExam, Draw, Failure, Input, IsFine, Output, Problem,
    Run, Signature, Size, Solver, Start, Verdict,
};

/// What a run with its checks costs, in runs without.
const COST_FACTOR: u64 = 10;
/// How many inputs a wide copy may try, for one on which nothing overflows.
const SMALL_INPUTS: u64 = 12;

pub struct SelfChecked<'a, P: Problem> {
    pub checks: &'a SelfChecks<'a>,
    pub problem: &'a P,
    pub checker: &'a dyn Checker<P::Case>,
    /// For an answer that a wider copy contradicts, since the reference may overflow in the same way.
    pub cross_exam: Option<&'a CrossExam<'a, P::Case>>,
}

impl<P: Problem> SelfChecked<'_, P> {
    pub(super) fn with_subject<T>(
        &self,
        input: &Input<'_, P::Case>,
        work: impl FnOnce(&Subject<'_>) -> T,
    ) -> T {
        let objects = |right: &Output, other: &Output| {
            if right == other {
                return Ok(false);
            }
            match self.checker.objection(input, right, other) {
                // It may well refuse what stands in for an answer.
                Err(error) if error.is::<CheckerFailure>() => Ok(true),
                objection => Ok(objection?.is_some()),
            }
        };
        let test_cases = |most: usize| {
            let count =
                self.problem.test_cases(input.case).filter(|count| (2..=most).contains(count));
            let alone =
                |at: usize| Some(self.problem.with_test_cases(input.case, at..at + 1)?.text());
            (0..count.unwrap_or(0)).map(alone).collect::<Option<_>>().unwrap_or_default()
        };
        work(&Subject {
            text: input.text(),
            objects: &objects,
            is_near_miss: &|one, other| {
                self.checker.rounding(&one.bytes(), &other.bytes()).is_some()
            },
            is_answer_sound: &|rival| {
                self.cross_exam.map_or(Ok(true), |exam| exam.finds_no_flaw(input, rival))
            },
            test_cases: &test_cases,
            small_inputs: &|| {
                let draw =
                    |index| self.problem.generate(&mut Draw::new(0, Size::Small, index), None);
                (0..SMALL_INPUTS).map_while(|index| Some(draw(index).ok()?.text())).collect()
            },
        })
    }

    /// `None` where nothing is known.
    pub fn cause(&self, case: &P::Case, failure: &Failure) -> Result<Option<Cause>> {
        let run = as_run(failure);
        let answer = failure.expected.as_ref().map(|answer| &answer.output);
        // No copy can be held against an output that varies by chance.
        let is_mismatch = failure.objection.is_some() && failure.fault.verdict != Verdict::Flaky;
        self.with_subject(&Input::new(case), |subject| {
            self.checks.cause(subject, &run, answer, is_mismatch)
        })
    }

    /// As a cause, if the test cases are answered rightly one at a time.
    pub fn leftover_state(&self, case: &P::Case, failure: &Failure) -> Result<Option<Cause>> {
        let (run, answer) =
            (as_run(failure), failure.expected.as_ref().map(|answer| &answer.output));
        self.with_subject(&Input::new(case), |subject| {
            let exam = Exam::new(self.checks, subject, &run, Call { answer, ..Call::EXACT })?;
            Ok(exam.leftover_state()?.map(|evidence| evidence.cause))
        })
    }
}

fn as_run(failure: &Failure) -> Run {
    let has_ended = failure.objection.is_some() || failure.fault.signature.is_of_a_self_check();
    Run {
        output: failure.actual.clone(),
        fault: if has_ended { None } else { Some(failure.fault.clone()) },
        stderr: failure.stderr.clone(),
        transcript: None,
        time: failure.time,
        start: Start::Cold,
    }
}

impl<P: Problem> Solver<P::Case> for SelfChecked<'_, P> {
    fn name(&self) -> &str {
        self.checks.program.name()
    }

    fn run(&self, input: &Input<'_, P::Case>, call: Call<'_>) -> Result<Run> {
        let run = self.checks.program.run(input, call)?;
        if run.fault.is_some() {
            return Ok(run);
        }
        let fault = self.with_subject(input, |subject| self.checks.fault(subject, &run, call))?;
        // The first find may be of warm start's making.
        let is_proof = fault.as_ref().is_some_and(|fault| fault.signature == Signature::SelfCheck);
        if is_proof && !self.checks.record.has_found() {
            if !call.exact {
                return self.run(input, Call { exact: true, ..call });
            }
            self.checks.record.note_a_find();
        }
        Ok(Run { fault, ..run })
    }

    fn cost(&self, elements: u64) -> u64 {
        COST_FACTOR * self.checks.program.cost(elements)
    }

    fn time_limit(&self) -> Option<Duration> {
        Solver::<P::Case>::time_limit(&self.checks.program)
    }

    fn check_setup(&self, input: &Input<'_, P::Case>) -> Result<()> {
        self.checks.program.check_setup(input)
    }

    fn reprieve(
        &self,
        input: &Input<'_, P::Case>,
        answer: Option<&Output>,
    ) -> Result<Option<String>> {
        Solver::reprieve(&self.checks.program, input, answer)
    }

    fn retracts(
        &self,
        input: &Input<'_, P::Case>,
        start: Start,
        is_fine: IsFine<'_>,
    ) -> Result<bool> {
        self.checks.program.retracts(input, start, is_fine)
    }
}
