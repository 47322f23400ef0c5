//! Runs one stored case, and decides whether a mismatch is the program's fault or the file's.

use anyhow::{Result, bail};

use super::judge::oracle::{Answer, ReferenceCrash};
use super::{Call, Case, Input, Judge, Phase, Reply, Trial};
use crate::text::excerpt;

const CALLED_INVALID: &str = "the reference says that this is not a valid input";

/// An `Err` is a flaw in the case or in a helper program, never a verdict on the candidate.
pub fn replay<C: Case>(judge: &Judge<'_, C>, case: &C, stored: Option<Answer>) -> Result<Trial> {
    let input = &Input::new(case);
    let first = match stored {
        Some(_) => judge.grade(input, stored, Call::EXACT)?,
        None => judge.try_case(input, Call::EXACT, judge.phase_for_new_case())?,
    };
    let trial = match first {
        Trial::Failed(failure) => judge.confirm(input, *failure, Phase::Report)?,
        trial => trial,
    };
    match trial {
        Trial::Invalid => bail!(CALLED_INVALID),
        trial => Ok(trial),
    }
}

/// Checks the reference against a sample, whose answer is the contest's own. Where that is only one
/// of several right answers, another one is no flaw.
pub fn check_sample<C: Case>(
    judge: &Judge<'_, C>,
    (name, case): (&str, &C),
    answer: &[u8],
    is_one_of_several: bool,
) -> Result<()> {
    let Some(oracle) = judge.oracle else { return Ok(()) };
    let (input, sample) = (&Input::new(case), Answer::stored(answer));
    let call = Call { answer: Some(&sample.output), ..Call::EXACT };
    let own = match (oracle.answer(input, call, Phase::Search), judge.cross_exam) {
        (Ok(Reply::Answer(own)), _) => own,
        (Ok(Reply::Unjudged), _) => return Ok(()),
        (Ok(Reply::Invalid), _) => bail!(CALLED_INVALID),
        (Err(error), None) => return Err(error),
        (Err(error), Some(exam)) => {
            return exam.excuse_on_sample(name, case, error.downcast::<ReferenceCrash>()?);
        }
    };
    if !judge.disagree(input, &sample, &own.output)? {
        return judge.cross_exam.map_or(Ok(()), |exam| exam.record_agreement(case, &own.output));
    }
    if is_one_of_several || !judge.upholds(input, &own, &sample.output)? {
        return Ok(());
    }
    bail!(
        "the reference {} answers\n{}\nbut the sample's answer is\n{}\nMend the reference or, if several answers are right, add a checker.",
        judge.source_of(&own),
        excerpt(&own.output.bytes()),
        excerpt(answer),
    )
}
