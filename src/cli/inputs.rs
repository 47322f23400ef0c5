//! The commands about one input: `solve`, `gen` and `validate`.

use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use super::args::{CaseArgs, ProblemArgs, SubjectArgs};
use super::console::{self, Console};
use super::setup::{self, Purpose, Setup, Task};
use super::workshop::Workshop;
use crate::engine::case::Case;
use crate::engine::dice::random_seed;
use crate::engine::problem::Problem;
use crate::engine::schedule::Draw;
use crate::engine::solver::{Call, Input};
use crate::events::Events;
use crate::input::{read_file, read_open};
use crate::session::outcome::Status;

/// A file named on the command line, or standard input for none or `-`.
#[derive(Clone, Copy)]
pub struct Named<'a>(pub Option<&'a Path>);

impl Named<'_> {
    /// Reads it and hands it to `parse`. Any error begins with its name.
    pub fn parse<T>(self, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let path = self.0.filter(|&path| path != "-");
        let read = || match path {
            Some(path) => read_file(path),
            None => read_open(File::from(std::io::stdin().as_fd().try_clone_to_owned()?)),
        };
        let name = || path.map_or("standard input".to_owned(), |path| path.display().to_string());
        read().and_then(|bytes| parse(&bytes)).with_context(name)
    }
}

struct Solve<'a> {
    file: Named<'a>,
    timing: bool,
    events: &'a Events,
}

impl Task for Solve<'_> {
    type Output = Status;

    fn purpose(&self) -> Purpose {
        Purpose::Solve
    }

    fn run<P: Problem>(self, setup: Setup<P>) -> Result<Status> {
        let case = self.file.parse(|bytes| setup.problem.read(bytes, self.events))?;
        let reference = setup.reference.as_ref().map(|reference| reference.solver());
        let solver = setup
            .candidate
            .as_deref()
            .map(|solver| solver as _)
            .or(reference)
            .context("no solver")?;
        let start = Instant::now();
        let run = solver.run(&Input::new(&case), Call::EXACT)?;
        if self.timing {
            self.events.note(start.elapsed().as_nanos().to_string());
        }
        if let Some(fault) = run.fault {
            anyhow::bail!("{} failed: {}", solver.name(), fault.detail);
        }
        console::print(&run.output.bytes())?;
        Ok(Status::Agreed)
    }
}

pub fn solve(
    file: Option<&Path>,
    solver: Option<String>,
    timing: bool,
    problem: &ProblemArgs,
    console: &Console,
) -> Result<Status> {
    let (subject, events) = (SubjectArgs { solver, ..SubjectArgs::default() }, &console.events);
    setup::run(
        &Workshop::new(problem, &subject, 1, events),
        Solve { file: Named(file), timing, events },
    )
}

struct Generate(Draw);

impl Task for Generate {
    type Output = ();

    fn purpose(&self) -> Purpose {
        Purpose::Generate
    }

    fn run<P: Problem>(mut self, setup: Setup<P>) -> Result<()> {
        console::print(&setup.problem.generate(&mut self.0, None)?.text())
    }
}

pub fn seed_or_random(cases: &CaseArgs, events: &Events) -> u64 {
    cases.seed.unwrap_or_else(|| {
        let seed = random_seed();
        events.note(format!("seed {seed}"));
        seed
    })
}

pub fn generate(
    index: u64,
    cases: &CaseArgs,
    problem: &ProblemArgs,
    console: &Console,
) -> Result<()> {
    let draw = Draw::new(seed_or_random(cases, &console.events), cases.size, index);
    setup::run(&Workshop::new(problem, &SubjectArgs::default(), 1, &console.events), Generate(draw))
}

struct Validate<'a>(Named<'a>);

impl Task for Validate<'_> {
    type Output = ();

    fn purpose(&self) -> Purpose {
        Purpose::Validate
    }

    fn run<P: Problem>(self, setup: Setup<P>) -> Result<()> {
        self.0.parse(|bytes| setup.problem.validate(bytes))?;
        console::print(b"valid\n")
    }
}

pub fn validate(file: Option<&Path>, problem: &ProblemArgs, console: &Console) -> Result<()> {
    setup::run(
        &Workshop::new(problem, &SubjectArgs::default(), 1, &console.events),
        Validate(Named(file)),
    )
}
