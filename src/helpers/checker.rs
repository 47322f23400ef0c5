//! The user's checker, which says whether an output is right.

use anyhow::{Result, bail};

use super::run::{KATTIS_ACCEPTS, KATTIS_REJECTS, Protocol, account, exit_code};
use crate::engine::{Case, Checker, Input, Objection, Output, Run};
use crate::program::{Argument, Job, Program};
use crate::text::{ending, excerpt};

/// An interpreter exits with 1 after these, which a testlib checker also uses for a wrong answer.
const SIGNS_OF_A_CRASH: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "\n    at "];

/// Judges trim the ends of lines, so checkers that read strictly still expect to accept "1 2 ".
fn tidied(output: &[u8]) -> Vec<u8> {
    let lines = output.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| [line.trim_ascii_end(), b"\n"]).collect::<Vec<_>>().concat()
}

pub struct ProgramChecker {
    pub program: Program,
    pub protocol: Protocol,
}

impl ProgramChecker {
    /// Whether the checker accepts, or `None` if it broke.
    fn accepts(&self, run: &Run) -> Option<bool> {
        let says = |sign: &&str| memchr::memmem::find(&run.stderr, sign.as_bytes()).is_some();
        match (self.protocol, exit_code(run)?) {
            (Protocol::Testlib, 0) | (Protocol::Kattis, KATTIS_ACCEPTS) => Some(true),
            // testlib: wrong answer, presentation error, extra output, and an early end.
            (Protocol::Testlib, 1 | 2 | 4 | 8) if !SIGNS_OF_A_CRASH.iter().any(says) => Some(false),
            (Protocol::Kattis, KATTIS_REJECTS) => Some(false),
            _ => None,
        }
    }

    fn rejection(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Option<Run>> {
        let (answer, output) = (&tidied(answer), &tidied(output));
        let job = match self.protocol {
            Protocol::Testlib => Job {
                stdin: b"",
                arguments: &[Argument::File(input), Argument::File(output), Argument::File(answer)],
            },
            Protocol::Kattis => Job {
                stdin: output,
                arguments: &[
                    Argument::File(input),
                    Argument::File(answer),
                    Argument::FolderWith("judgemessage.txt"),
                ],
            },
        };
        let run = self.program.execute_confirmed(&job, |run| self.accepts(run) == Some(true))?;
        match self.accepts(&run) {
            Some(accepted) => Ok((!accepted).then_some(run)),
            None => bail!(
                "the checker {} failed {}\ninput:\n{}\nthe reference's answer:\n{}\nthe output that was checked:\n{}",
                self.program.name(),
                account(&run),
                excerpt(input),
                excerpt(answer),
                excerpt(output)
            ),
        }
    }
}

impl<C: Case> Checker<C> for ProgramChecker {
    fn objection(
        &self,
        input: &Input<'_, C>,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Objection>> {
        let (input, answer) = (input.text(), expected.bytes());
        let Some(rejection) = self.rejection(input, &answer, &actual.bytes())? else {
            return Ok(None);
        };
        // A checker that rejects the right answer too has said nothing about this one.
        if let Some(run) = self.rejection(input, &answer, &answer)? {
            bail!(
                "the checker {} rejects the reference's own answer {}\ninput:\n{}",
                self.program.name(),
                account(&run),
                excerpt(input)
            );
        }
        let words = if rejection.stderr.trim_ascii().is_empty() {
            rejection.output.bytes()
        } else {
            rejection.stderr.as_slice().into()
        };
        Ok(Some(Objection::Message(ending(&words))))
    }

    fn cost(&self, elements: u64) -> u64 {
        self.program.cost(elements)
    }

    fn needs_answers(&self) -> bool {
        false
    }
}
