//! Cross-examines the checker or the interactor, once the solution has passed by its word.

use anyhow::Result;

use super::Session;
use crate::corpus::StoredCase;
use crate::engine::{Call, Case, CheckerFailure, Draw, Input, Judge, Output, Problem, Size};
use crate::helpers::{Answered, JunkTrial};
use crate::interrupt;

const MOST_ANSWERS: usize = 16;
/// These small cases are past the tiniest, on which a spoilt output is often right.
const CASES: std::ops::Range<u64> = 30..90;

impl<P: Problem> Session<'_, P> {
    /// Different inputs: new ones where they can be made, and otherwise stored ones.
    fn inputs_for_junk(&self, saved: &[StoredCase]) -> Vec<P::Case> {
        let generate =
            |index| self.problem.generate(&mut Draw::new(0, Size::Small, index), None).ok();
        let mut inputs: Vec<P::Case> = Vec::new();
        for case in CASES.map_while(generate).chain(self.parents(saved)) {
            if inputs.iter().all(|known| known.text() != case.text()) {
                inputs.push(case);
            }
            if inputs.len() == MOST_ANSWERS {
                break;
            }
        }
        inputs
    }

    /// The solution's own outputs stand in for right ones, since they have been accepted so far.
    pub(super) fn try_junk(
        &self,
        judge: &Judge<'_, P::Case>,
        saved: &[StoredCase],
    ) -> Result<JunkTrial> {
        let inputs = self.inputs_for_junk(saved);
        if !self.junk_solutions.is_empty() {
            let solutions = self.junk_solutions.iter().map(|solution| &**solution as _);
            return JunkTrial::of_interactor(judge, solutions, &inputs, |_| interrupt::check());
        }
        let mut answered: Vec<Answered<P::Case>> = Vec::new();
        for case in inputs {
            let run = judge.candidate.run(&Input::new(&case), Call::QUICK)?;
            if run.fault.is_none() {
                answered.push((case, run.output.bytes().into_owned()));
            }
        }
        let accepts = |input: &Input<'_, P::Case>, right: &Output, spoilt: &Output| match judge
            .checker
            .objection(input, right, spoilt)
        {
            Err(error) if error.is::<CheckerFailure>() => Ok(None),
            objection => Ok(Some(objection?.is_none())),
        };
        JunkTrial::of_checker(&answered, &accepts)
    }
}
