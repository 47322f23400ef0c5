//! Talking to generators, validators and checkers. One that breaks is an error, never a verdict.

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use crate::engine::compare::{Checker, Objection};
use crate::engine::problem::Case;
use crate::engine::solver::{Call, Ending, Input, Output, Run, Verdict};
use crate::input::MAX_INPUT_BYTES;
use crate::program::Program;
use crate::program::process::{Argument, Job};
use crate::text::{ending, excerpt};

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
/// An interpreter exits with 1 after these, which a testlib checker also uses for a wrong answer.
const SIGNS_OF_A_CRASH: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "\n    at "];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// `None` if it did not exit by itself.
fn exit_code(run: &Run) -> Option<i32> {
    match run.fault.as_ref().map(|fault| fault.ending) {
        None => Some(0),
        Some(Ending::Exit(code)) => Some(code),
        Some(_) => None,
    }
}

/// How a run ended, in its own words too.
fn account(run: &Run) -> String {
    let how = run.fault.as_ref().map_or("exit code 0", |fault| &fault.detail);
    let hint = if matches!(exit_code(run), Some(KATTIS_ACCEPTS | KATTIS_REJECTS)) {
        "; for a Kattis program, give --protocol kattis"
    } else {
        ""
    };
    let words = if run.stderr.trim_ascii().is_empty() {
        String::new()
    } else {
        format!(": {}", ending(&run.stderr))
    };
    format!("({how}{hint}){words}")
}

/// A warm run counts if it is `fine`. Anything else is the cold run's to say.
fn run_confirmed(program: &Program, job: &Job<'_>, is_fine: impl Fn(&Run) -> bool) -> Result<Run> {
    let run = program.execute(job, Call::QUICK)?;
    if is_fine(&run) || !run.was_warm {
        return Ok(run);
    }
    let cold = program.execute(job, Call::COLD)?;
    if is_fine(&cold) {
        program.go_cold();
    }
    Ok(cold)
}

/// What a generator prints.
pub fn output_of(generator: &Program, arguments: &[Argument<'_>]) -> Result<Vec<u8>> {
    let run = run_confirmed(generator, &Job { stdin: b"", arguments }, |run| run.fault.is_none())?;
    let (name, text) = (generator.name(), run.output.bytes());
    match &run.fault {
        Some(fault) if fault.verdict == Verdict::OutputLimit => {
            bail!("the generator {name} printed more than {} MiB", MAX_INPUT_BYTES >> 20)
        }
        Some(_) => bail!("the generator {name} failed {}", account(&run)),
        None if text.is_empty() => bail!("the generator {name} printed nothing"),
        None => Ok(text.into_owned()),
    }
}

pub struct Validator {
    pub program: Program,
    pub protocol: Protocol,
}

impl Validator {
    fn accepts(&self, run: &Run) -> bool {
        exit_code(run) == Some(if self.protocol == Protocol::Kattis { KATTIS_ACCEPTS } else { 0 })
    }

    fn judge(&self, run: &Run, input: &[u8]) -> Result<Option<String>> {
        let name = self.program.name();
        if run.fault.as_ref().is_some_and(|fault| fault.verdict != Verdict::RuntimeError) {
            bail!(
                "the validator {name} failed {} on this input:\n{}",
                account(run),
                excerpt(input)
            );
        }
        Ok((!self.accepts(run))
            .then(|| format!("the validator {name} rejects it {}", account(run))))
    }

    /// Why the input is invalid, if it is. For inputs that may well be: a rejection is not confirmed.
    pub fn objection(&self, input: &[u8]) -> Result<Option<String>> {
        self.judge(
            &self.program.execute(&Job { stdin: input, arguments: &[] }, Call::QUICK)?,
            input,
        )
    }

    pub fn require(&self, input: &[u8]) -> Result<()> {
        let run = run_confirmed(&self.program, &Job { stdin: input, arguments: &[] }, |run| {
            self.accepts(run)
        })?;
        self.judge(&run, input)?.map_or(Ok(()), |objection| Err(anyhow!(objection)))
    }
}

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
        let run = run_confirmed(&self.program, &job, |run| self.accepts(run) == Some(true))?;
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
