//! A problem with its solvers, ready to run. Here the type of its cases is erased, once.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::Session;
use super::outcome::{Outcome, Status};
use crate::builtin::BuiltinId;
use crate::corpus::{Folder, StoredCase};
use crate::engine::{
    Call, Case, Checker, Class, Draw, Gated, Guide, Input, Judge, Oracle, Plan, Problem, Size,
    Solver, Tokens,
};
use crate::events::Events;
use crate::grid::picture::Picture;
use crate::helpers::Protocol;
use crate::package::Package;
use crate::warning::WarningKind;

pub enum Task<'a> {
    Search { plan: Plan, fresh: bool },
    Slowest(Plan),
    Replay,
    Shrink { path: &'a Path, bytes: &'a [u8] },
}

pub trait Harness {
    fn test(&self, task: Task<'_>, corpus: &Path, jobs: usize) -> Result<Outcome>;
    /// The answer, and how long the solver took.
    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)>;
    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>>;
    fn validate(&self, input: &[u8]) -> Result<()>;
}

pub struct Setup<'a, P: Problem> {
    pub package: &'a Package,
    pub events: &'a Events,
    pub problem: P,
    pub candidate: Option<Box<dyn Solver<P::Case> + 'a>>,
    /// Further solvers for a replay to check.
    pub second_opinions: Vec<Gated<P::Case>>,
    pub oracle: Option<Oracle<P::Case>>,
    pub checker: Box<dyn Checker<P::Case>>,
    pub samples: Vec<StoredCase>,
    pub variables: BTreeSet<String>,
    pub guide: Option<Box<dyn Guide + 'a>>,
    pub is_hurried: bool,
    pub picture: fn(&P::Case) -> Option<Picture>,
}

impl<'a, P: Problem> Setup<'a, P> {
    /// With no solver yet.
    pub fn new(package: &'a Package, problem: P, events: &'a Events) -> Self {
        let [absolute, relative] = package.settings.tolerances();
        let tokens = Tokens {
            absolute,
            relative,
            exact_spaces: package.settings.exact_spaces,
            // As that judge's default comparison does.
            ignore_case: package.settings.ignore_case
                || package.settings.protocol == Some(Protocol::Kattis),
            events: Some((events.clone(), Once::new())),
        };
        Self {
            package,
            events,
            problem,
            candidate: None,
            second_opinions: Vec::new(),
            oracle: None,
            checker: Box::new(tokens),
            samples: package.samples.clone(),
            variables: BTreeSet::new(),
            guide: None,
            is_hurried: false,
            picture: |_| None,
        }
    }
}

impl<P: Problem> Harness for Setup<'_, P> {
    fn test(&self, task: Task<'_>, corpus: &Path, jobs: usize) -> Result<Outcome> {
        let Self { package, events, problem, samples, picture, .. } = self;
        ensure!(
            package.builtin.is_some() || BuiltinId::named(&package.name.to_lowercase()).is_none(),
            "the name {} is reserved for a built-in problem; give yours another with --name",
            package.name
        );
        let candidate = self.candidate.as_deref().context("nothing to test")?;
        let judge = Judge { candidate, oracle: self.oracle.as_ref(), checker: &*self.checker };
        let corpus = &Folder::new(corpus, &package.name, package.owner.clone())?;
        let (picture, is_hurried, guide) = (*picture, self.is_hurried, self.guide.as_deref());
        let session =
            Session { problem, judge, samples, corpus, jobs, events, picture, is_hurried, guide };
        let wants_answers = !matches!(task, Task::Slowest(_));
        let mut outcome = match task {
            Task::Search { plan, fresh } if package.is_output_only => {
                session.search(&Plan { iters: Some(plan.shard.parts), ..plan }, fresh)
            }
            Task::Search { plan, fresh } => session.search(&plan, fresh),
            Task::Slowest(plan) => session.slowest(&plan),
            Task::Replay => session.replay(&self.second_opinions),
            Task::Shrink { path, bytes } => session.shrink(path, bytes),
        };
        if wants_answers && self.oracle.is_none() && outcome.status() == Status::Agreed {
            outcome.end_without_reference(package.settings.no_reference);
        }
        Ok(Outcome { variables: self.variables.clone(), ..outcome })
    }

    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)> {
        let case = self.problem.read(input, self.events)?;
        let solver = self.candidate.as_deref().or(self.oracle.as_ref().map(Oracle::solver));
        let (solver, start) = (solver.context("no solver")?, Instant::now());
        let run = solver.run(&Input::new(&case), Call::EXACT)?;
        match (run.fault, start.elapsed()) {
            (Some(fault), _) => bail!("{} failed: {}", solver.name(), fault.detail),
            (None, time) => Ok((run.output.bytes().into_owned(), time)),
        }
    }

    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>> {
        let draw = &mut Draw::on(&P::SCHEDULE, seed, size, index);
        let case = self.problem.generate(draw, None)?;
        if draw.class == Class::Max
            && self.problem.has_size_classes()
            && self.problem.reached(&case, draw.class) < Class::Large
        {
            let message = format!(
                "this case has only {}, far below the limits; -v shows what was in the way",
                case.size_label()
            );
            self.events.warn(WarningKind::SmallInputs, message);
        }
        Ok(case.text())
    }

    fn validate(&self, input: &[u8]) -> Result<()> {
        self.problem.validate(input)
    }
}
