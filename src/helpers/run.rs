//! What all helpers share: the protocols, and how a run's end is read.

use serde::Deserialize;

use crate::engine::{Run, Signature};
use crate::program::Argument;
use crate::text::ending;

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

pub fn as_arguments<'a>(words: &[String]) -> Vec<Argument<'a>> {
    words.iter().cloned().map(Argument::Text).collect()
}

/// `None` if it did not exit by itself.
pub fn exit_code(run: &Run) -> Option<i32> {
    match run.fault.as_ref().map(|fault| fault.signature) {
        None => Some(0),
        Some(Signature::Exit(code)) => Some(code),
        Some(_) => None,
    }
}

fn account_with(run: &Run, hint: &str) -> String {
    let how = run.fault.as_ref().map_or("exit code 0", |fault| &fault.detail);
    let words = if run.stderr.trim_ascii().is_empty() {
        String::new()
    } else {
        format!(": {}", ending(&run.stderr))
    };
    format!("({how}{hint}){words}")
}

/// How a run ended, in its own words too.
pub fn account(run: &Run) -> String {
    account_with(run, "")
}

impl Protocol {
    /// The same for a helper that follows a protocol, and may have been given the wrong one.
    pub fn account(self, run: &Run) -> String {
        match (self, exit_code(run)) {
            (Self::Testlib, Some(KATTIS_ACCEPTS | KATTIS_REJECTS)) => {
                account_with(run, "; for a Kattis program, give --protocol kattis")
            }
            (Self::Kattis, Some(0)) => {
                account_with(run, "; under Kattis's protocol, only 42 accepts")
            }
            _ => account(run),
        }
    }
}
