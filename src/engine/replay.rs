//! Runs one stored case, and decides whether a mismatch is the program's fault or the file's.

use std::time::Duration;

use anyhow::{Result, bail};

use super::judge::oracle::Answer;
use super::{Call, Case, Deadline, Input, Judge, Phase, Reply, Trial};
use crate::text::excerpt;

/// A sample can be beyond a brute force, and is then not worth its whole time limit.
const WAIT_FOR_A_SAMPLE: Duration = Duration::from_secs(10);
const SHARE_FOR_A_SAMPLE: f64 = 0.25;
const CALLED_INVALID: &str = "the reference says that this is not a valid input";

/// An `Err` is a flaw in the case or in a helper program, never a verdict on the candidate.
pub fn replay<C: Case>(judge: &Judge<'_, C>, case: &C, stored: Option<&[u8]>) -> Result<Trial> {
    let input = &Input::new(case);
    let first = match stored {
        Some(stored) => judge.grade(input, Some(Answer::stored(stored)), Call::EXACT)?,
        None => judge.try_case(input, Call::EXACT, Phase::Report)?,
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

/// Checks the reference against a sample, whose answer is the contest's own.
pub fn check_sample<C: Case>(
    judge: &Judge<'_, C>,
    case: &C,
    answer: &[u8],
    deadline: Deadline<'_>,
) -> Result<()> {
    let (input, sample) = (&Input::new(case), Answer::stored(answer));
    let wait = deadline.share(SHARE_FOR_A_SAMPLE).within(WAIT_FOR_A_SAMPLE).left();
    let call = Call { wait, answer: Some(&sample.output), ..Call::EXACT };
    match judge.ask(input, call, Phase::Report)? {
        Reply::Answer(today) if judge.disagree(input, &sample, &today.output)? => bail!(
            "the reference {} answers\n{}\nbut the sample's answer is\n{}\nIf several answers are right, the problem needs a checker.",
            judge.source_of(&today),
            excerpt(&today.output.bytes()),
            excerpt(answer),
        ),
        Reply::Invalid => bail!(CALLED_INVALID),
        _ => Ok(()),
    }
}
