//! `replay --debug`: what the solution prints on a saved case when it is built as its owner builds it.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::evidence::{Evidence, ReplayResult};
use super::parts::Parts;
use super::programs::{Request, rebuild};
use crate::input::read_file;
use crate::package::Definition;
use crate::program::Profile;

/// A script has no macros, and looks at these.
const VARIABLES: [(&str, &str); 2] = [("LOCAL", "1"), ("DEBUG", "1")];

#[derive(Serialize)]
pub struct Debugged {
    /// The saved case.
    pub path: String,
    pub stdout: String,
    pub stderr: String,
    /// How it has ended, if that was not well.
    pub fault: Option<String>,
}

/// Runs the first saved case that has failed, or else the first of all. `None` if there is none.
pub(super) fn run(
    evidence: &Evidence,
    parts: &Parts,
    definition: &Definition,
    request: &Request,
) -> Result<Option<Debugged>> {
    let solution =
        parts.candidate.as_ref().context("--debug shows what your own program prints; name one")?;
    ensure!(
        parts.interactor.is_none(),
        "--debug cannot run an interactive solution alone; the report has its dialogue"
    );
    let stored = evidence.stored();
    let failed = stored
        .iter()
        .find(|case| matches!(case.result, ReplayResult::Failed | ReplayResult::Suspect));
    let Some(case) = failed.or(stored.first()) else { return Ok(None) };
    let program = match solution.dialect() {
        Some(_) => rebuild(solution, &Profile::Debug.into(), definition, request)
            .context("with LOCAL and DEBUG defined")?,
        None => solution.clone(),
    };
    let input = match evidence.findings().first() {
        Some(finding) => finding.input.clone(),
        None => read_file(&case.path)?,
    };
    let run = program.with_variables(&VARIABLES).run_with_own_files(&input)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Some(Debugged {
        path: case.path.display().to_string(),
        stdout: text(&run.output.bytes()),
        stderr: text(&run.stderr),
        fault: run.fault.map(|fault| fault.detail),
    }))
}
