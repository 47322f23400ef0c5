//! What all helpers share: the protocols, and how a run's end is read.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::solver::{Call, Run, Signature};
use crate::program::Program;
use crate::program::process::Job;
use crate::text::ending;

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// `None` if it did not exit by itself.
pub fn exit_code(run: &Run) -> Option<i32> {
    match run.fault.as_ref().map(|fault| fault.signature) {
        None => Some(0),
        Some(Signature::Exit(code)) => Some(code),
        Some(_) => None,
    }
}

/// How a run ended, in its own words too.
pub fn account(run: &Run) -> String {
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
pub fn run_confirmed(
    program: &Program,
    job: &Job<'_>,
    is_fine: impl Fn(&Run) -> bool,
) -> Result<Run> {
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
