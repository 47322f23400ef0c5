//! The user's validator, which says whether an input is valid.

use anyhow::{Result, anyhow, bail};

use super::run::{KATTIS_ACCEPTS, Protocol, account, exit_code};
use crate::engine::{Call, Run, Verdict};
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
        let run = self
            .program
            .execute_confirmed(&Job { stdin: input, arguments: &[] }, |run| self.accepts(run))?;
        self.judge(&run, input)?.map_or(Ok(()), |objection| Err(anyhow!(objection)))
    }
}
