//! The commands about one input: `solve`, `gen` and `validate`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::args::{CaseArgs, ProblemArgs};
use crate::cli::console;
use crate::engine::random_seed;
use crate::events::Events;
use crate::input::{read_file, read_stream};
use crate::package::Need;
use crate::session;
use crate::session::{Needs, Request, Solvers};

/// Reads a file, or standard input for none or `-`, and hands it on. Any error begins with its name.
pub fn with_input<T>(path: Option<&Path>, then: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let path = path.filter(|&path| path != "-");
    let read = || match path {
        Some(path) => read_file(path),
        None => read_stream(std::io::stdin()),
    };
    let name = || path.map_or("standard input".to_owned(), |path| path.display().to_string());
    read().and_then(|bytes| then(&bytes)).with_context(name)
}

pub fn seed_or_random(cases: &CaseArgs, events: &Events) -> u64 {
    cases.seed.unwrap_or_else(|| {
        let seed = random_seed();
        events.note(format!("seed {seed}"));
        seed
    })
}

pub fn solve(
    file: Option<&Path>,
    solver: Option<String>,
    timing: bool,
    problem: &ProblemArgs,
    events: &Events,
) -> Result<()> {
    let request =
        Request { solver, ..problem.request(Needs::of(Solvers::Reference, Need::Nothing)) };
    let definition = problem.definition(&request, events)?;
    let harness = session::open(&definition, &request, events)?;
    let (answer, time) = with_input(file, |bytes| harness.solve(bytes))?;
    if timing {
        events.note(time.as_nanos().to_string());
    }
    console::print(&answer)
}

pub fn generate(
    index: u64,
    cases: &CaseArgs,
    problem: &ProblemArgs,
    events: &Events,
) -> Result<()> {
    let request = problem.request(Needs::of(Solvers::None, Need::NewInputs));
    let (definition, seed) = (problem.definition(&request, events)?, seed_or_random(cases, events));
    console::print(
        &session::open(&definition, &request, events)?.generate(seed, cases.size, index)?,
    )
}

pub fn validate(file: Option<&Path>, problem: &ProblemArgs, events: &Events) -> Result<()> {
    let request = problem.request(Needs::of(Solvers::None, Need::Validity));
    let definition = problem.definition(&request, events)?;
    let harness = session::open(&definition, &request, events)?;
    with_input(file, |bytes| harness.validate(bytes))?;
    console::print(b"valid\n")
}
