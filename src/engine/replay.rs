//! Runs one stored case, and decides whether a mismatch is the program's fault or the file's.

use std::time::Duration;

use anyhow::{Result, bail};

use super::case::Case;
use super::judge::oracle::{Answer, Phase, Reply};
use super::judge::{Judge, Trial};
use super::solver::{Call, Input, Output};
use crate::text::excerpt;

const CALLED_INVALID: &str = "the reference says that this is not a valid input";

/// An `Err` is a flaw in the case or in a helper program, never a verdict on the candidate.
pub fn replay<C: Case>(judge: &Judge<'_, C>, case: &C, stored: Option<&[u8]>) -> Result<Trial> {
    let input = &Input::new(case);
    let trial = match stored.map(stored_answer) {
        None => match judge.rule(input, Call::COLD, Phase::Report)? {
            Trial::Failed(failure) => judge.confirm(input, *failure)?,
            trial => trial,
        },
        Some(stored) => match judge.rule_against(input, Some(stored.clone()), Call::COLD)? {
            Trial::Failed(failure) => {
                let today = vouch_for(judge, input, &stored)?;
                judge.confirm_against(input, Some(today.unwrap_or(stored)), *failure)?
            }
            trial => trial,
        },
    };
    match trial {
        Trial::Invalid => bail!(CALLED_INVALID),
        trial => Ok(trial),
    }
}

/// Checks the reference against a sample, whose answer is the contest's own.
pub fn check_sample<C: Case>(judge: &Judge<'_, C>, case: &C, answer: &[u8]) -> Result<()> {
    let (input, sample) = (&Input::new(case), stored_answer(answer));
    // A sample can be beyond a brute force, and is then not worth its whole time limit.
    let call = Call { patience: Some(Duration::from_secs(10)), ..Call::COLD };
    match judge.reference.answer(input, call, Phase::Report)? {
        Reply::Answer(today) if judge.disagree(input, &sample, &today)? => bail!(
            "the reference {} answers\n{}\nbut the sample's answer is\n{}\nIf several answers are right, the problem needs a checker.",
            judge.reference.solver().name(),
            excerpt(&today.output.bytes()),
            excerpt(answer),
        ),
        Reply::Invalid => bail!(CALLED_INVALID),
        _ => Ok(()),
    }
}

pub fn stored_answer(text: &[u8]) -> Answer {
    Answer { output: Output::Text(text.to_vec()), source: None, was_warm: false }
}

/// Today's answer, if the reference can give one and it bears out the stored one.
fn vouch_for<C: Case>(
    judge: &Judge<'_, C>,
    input: &Input<'_, C>,
    stored: &Answer,
) -> Result<Option<Answer>> {
    match judge.reference.answer(input, Call::COLD, Phase::Report)? {
        Reply::Answer(today) if judge.disagree(input, &today, stored)? => bail!(
            "the stored answer is stale: it is {}, but {} answers {}; mend or delete the answer file",
            excerpt(&stored.output.bytes()),
            judge.reference.names()[today.source.unwrap_or(0)],
            excerpt(&today.output.bytes()),
        ),
        Reply::Answer(today) => Ok(Some(today)),
        Reply::Unjudged => Ok(None),
        Reply::Invalid => bail!(CALLED_INVALID),
    }
}
