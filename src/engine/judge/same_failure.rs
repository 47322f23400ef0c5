//! The shrinker's usual goal: an input on which the candidate fails in the same way.

use anyhow::Result;

use super::oracle::{Phase, Reply};
use super::{Failure, Judge, Trial};
use crate::engine::shrink::{Goal, Tested};
use crate::engine::{Call, Case, Fault, Input, Verdict};

/// From this size a passing run of a slow program is taken to be slow, whatever the clock said.
const SLOW_FROM_ELEMENTS: u64 = 1_000;

pub struct SameFailure<'a, C> {
    pub judge: &'a Judge<'a, C>,
    pub fault: &'a Fault,
    /// Each step must fail twice, the second time without shortcuts.
    pub is_careful: bool,
    pub accepts: &'a (dyn Fn(&C, &Failure) -> bool + Sync),
}

impl<C: Case> Goal<C> for SameFailure<'_, C> {
    type Evidence = Failure;

    fn cost(&self, elements: u64) -> u64 {
        self.judge.cost(elements)
    }

    fn is_timed(&self) -> bool {
        self.fault.verdict == Verdict::TimeLimit
    }

    fn is_costly(&self) -> bool {
        self.fault.verdict.is_too_costly()
    }

    fn test(
        &self,
        case: &C,
        abandoned: &dyn Fn() -> bool,
        slow_calls: &mut u64,
    ) -> Result<Tested<Failure>> {
        let (judge, verdict, input) = (self.judge, self.fault.verdict, &Input::new(case));
        let margin = verdict.is_too_costly();
        let call = Call { margin, abandoned, ..Call::QUICK };
        let mut expected = None;
        // A self-check needs no answer, but one can show that it is mistaken.
        let is_self_check = self.fault.signature.is_of_a_self_check();
        let needs_answer = judge.checker.needs_answers() && !is_self_check;
        let has_asked = matches!(verdict, Verdict::WrongAnswer | Verdict::CheckerFailure)
            || is_self_check
            || judge.doubts_unanswered();
        if has_asked {
            match judge.ask(input, call, Phase::Shrink)? {
                Reply::Answer(answer) => expected = Some(answer),
                Reply::Invalid => return Ok(Tested::Invalid),
                Reply::Unjudged if needs_answer || judge.doubts_unanswered() => {
                    return Ok(Tested::Undecided);
                }
                Reply::Unjudged => {}
            }
        }
        let mut first = match judge.grade(input, expected, call)? {
            Trial::Failed(failure) => *failure,
            Trial::Passed { time, .. } if self.is_timed() => {
                let is_near = judge.candidate.time_limit().is_some_and(|limit| time > limit / 2);
                *slow_calls += u64::from(is_near || case.elements() >= SLOW_FROM_ELEMENTS);
                return Ok(if is_near { Tested::Undecided } else { Tested::Missed });
            }
            Trial::Passed { is_judged: false, .. }
                if verdict == Verdict::WrongAnswer && !is_self_check =>
            {
                return Ok(Tested::Undecided);
            }
            // It may have passed only thanks to the margin.
            _ if margin => return Ok(Tested::Undecided),
            _ => return Ok(Tested::Missed),
        };
        *slow_calls += u64::from(first.fault.verdict == Verdict::TimeLimit);
        if !first.fault.same_kind(self.fault) {
            return Ok(Tested::Missed);
        }
        if !(self.accepts)(case, &first) {
            return Ok(Tested::Undecided);
        }
        if !self.is_careful {
            // A crash needs no answer, but the reference may yet call the input invalid.
            match if has_asked { Reply::Unjudged } else { judge.ask(input, call, Phase::Shrink)? } {
                Reply::Invalid => return Ok(Tested::Invalid),
                Reply::Answer(answer) => first.expected = Some(answer),
                Reply::Unjudged => {}
            }
            return Ok(Tested::Holds(first));
        }
        Ok(match judge.confirm(input, first, Phase::Shrink)? {
            Trial::Failed(failure) if failure.fault.same_kind(self.fault) => {
                Tested::Holds(*failure)
            }
            Trial::Invalid => Tested::Invalid,
            _ => Tested::Undecided,
        })
    }
}
