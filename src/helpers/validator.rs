//! The user's validator, which says whether an input is valid.

use anyhow::{Result, anyhow, bail};

use super::run::{KATTIS_ACCEPTS, Protocol, account, exit_code};
use crate::engine::{Call, Fault, Run, Signature};
use crate::program::{Job, Program};
use crate::text::excerpt;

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
        // An abort or an exception is how validators say no. Any other signal is an accident.
        let says_no = |fault: &Fault| {
            matches!(fault.signature, Signature::Exit(_) | Signature::Signal(libc::SIGABRT))
        };
        if !run.fault.as_ref().is_none_or(says_no) {
            bail!(
                "the validator {name} is broken: it failed {} on this input:\n{}",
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
            &self.program.execute(&Job { stdin: input, ..Job::default() }, Call::QUICK)?,
            input,
        )
    }

    pub fn require(&self, input: &[u8]) -> Result<()> {
        let run = self
            .program
            .execute_confirmed(&Job { stdin: input, ..Job::default() }, |run| self.accepts(run))?;
        self.judge(&run, input)?.map_or(Ok(()), |objection| Err(anyhow!(objection)))
    }
}
