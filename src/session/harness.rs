//! A problem with its solvers, ready to run. Here the type of its cases is erased, once.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::Session;
use super::check::{Check, Entrant};
use super::outcome::{Outcome, Status};
use super::setters::Solution;
use crate::builtin::BuiltinId;
use crate::corpus::{Folder, StoredCase};
use crate::engine::{
    Call, Case, Checker, Class, Draw, Gated, Guide, Input, Judge, Oracle, Plan, Problem, Size,
    Solver, Tokens,
};
use crate::events::Events;
use crate::grid::picture::Picture;
use crate::helpers::{Interactive, Interactor, Protocol};
use crate::package::Package;
use crate::package::setter::Timing;
use crate::program::Program;
use crate::program::allowance::USUAL_TIME;
use crate::warning::WarningKind;

const TIMED_TESTS: usize = 5;

pub enum Task<'a> {
    Search { plan: Plan, fresh: bool },
    Slowest(Plan),
    Replay,
    Check { plan: Plan, export: Option<&'a Path> },
    Shrink { path: &'a Path, bytes: &'a [u8] },
}

pub trait Harness {
    fn test(&self, task: Task<'_>, corpus: &Path, jobs: usize) -> Result<Outcome>;
    /// The answer, and how long the solver took.
    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)>;
    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>>;
    fn validate(&self, input: &[u8]) -> Result<()>;
}

/// What does not depend on the type of the cases.
#[derive(Default)]
pub struct Parts<'a> {
    pub samples: Vec<StoredCase>,
    pub variables: BTreeSet<String>,
    pub guide: Option<Box<dyn Guide + 'a>>,
    pub interactor: Option<Arc<Interactor>>,
    /// For a check, with the errors of those that could not be built.
    pub solutions: Vec<Solution>,
    pub errors: Vec<String>,
}

pub struct Setup<'a, P: Problem> {
    pub package: &'a Package,
    pub events: &'a Events,
    pub problem: P,
    pub candidate: Option<Box<dyn Solver<P::Case> + 'a>>,
    /// The candidate, if it is one.
    pub program: Option<Arc<Program>>,
    pub parts: Parts<'a>,
    /// Further solvers for a replay to check.
    pub second_opinions: Vec<Gated<P::Case>>,
    pub oracle: Option<Oracle<P::Case>>,
    pub checker: Box<dyn Checker<P::Case>>,
    pub is_hurried: bool,
    pub picture: fn(&P::Case) -> Option<Picture>,
}

impl<'a, P: Problem> Setup<'a, P> {
    /// With no solver yet.
    pub fn new(package: &'a Package, problem: P, parts: Parts<'a>, events: &'a Events) -> Self {
        let [absolute, relative] = package.settings.tolerances();
        let tokens = Tokens {
            absolute,
            relative,
            exact_spaces: package.settings.exact_spaces,
            // As that judge's default comparison does.
            ignore_case: package.settings.ignore_case
                || package.settings.protocol == Some(Protocol::Kattis)
                    && package.setter.as_ref().is_none_or(|it| !it.is_case_sensitive),
            events: Some((events.clone(), Once::new())),
        };
        Self {
            package,
            events,
            problem,
            candidate: None,
            program: None,
            parts,
            second_opinions: Vec::new(),
            oracle: None,
            checker: Box::new(tokens),
            is_hurried: false,
            picture: |_| None,
        }
    }

    pub fn solver(&self, program: &Arc<Program>) -> Arc<dyn Solver<P::Case> + Send> {
        match &self.parts.interactor {
            Some(interactor) => Arc::new(Interactive {
                solution: Arc::clone(program),
                interactor: Arc::clone(interactor),
            }),
            None => Arc::clone(program) as _,
        }
    }

    /// A package's limit follows from all its accepted solutions. For one program, the reference
    /// on the largest tests stands in for those, and the program keeps its language's allowance.
    fn measure_time_limit(&self, timing: Timing, program: &Program) -> Result<()> {
        let (mut tests, mut slowest) = (Vec::from_iter(&self.parts.samples), Duration::ZERO);
        tests.sort_by_cached_key(|test| std::cmp::Reverse(test.length()));
        for (test, oracle) in tests.iter().take(TIMED_TESTS).zip(self.oracle.iter().cycle()) {
            let case = self.problem.read_trusted(&test.input()?, self.events)?;
            slowest = slowest.max(oracle.solver().run(&Input::new(&case), Call::EXACT)?.time);
        }
        program.set_time_limit(program.allowed(timing.limit(slowest).max(USUAL_TIME)));
        Ok(())
    }
}

impl<P: Problem> Harness for Setup<'_, P> {
    fn test(&self, task: Task<'_>, corpus: &Path, jobs: usize) -> Result<Outcome> {
        let Self { package, events, problem, parts, picture, .. } = self;
        ensure!(
            package.builtin.is_some() || BuiltinId::named(&package.name.to_lowercase()).is_none(),
            "the name {} is reserved for a built-in problem; give yours another with --name",
            package.name
        );
        let entrant = |it: &Solution| Entrant {
            labelled: it.labelled.clone(),
            program: Arc::clone(&it.program),
            solver: self.solver(&it.program),
        };
        let entrants: Vec<_> = parts.solutions.iter().map(entrant).collect();
        let candidate = self.candidate.as_deref().or(entrants.first().map(|it| &*it.solver as _));
        let candidate = candidate.with_context(|| {
            parts.errors.first().cloned().unwrap_or("nothing to test".to_owned())
        })?;
        let timing = package.setter.as_ref().and_then(|it| it.timing);
        timing
            .zip(self.program.as_deref())
            .map(|(timing, program)| self.measure_time_limit(timing, program))
            .transpose()?;
        let judge = Judge { candidate, oracle: self.oracle.as_ref(), checker: &*self.checker };
        let corpus = &Folder::new(corpus, &package.name, package.owner.clone())?;
        let (picture, is_hurried, guide) = (*picture, self.is_hurried, parts.guide.as_deref());
        let session = Session {
            problem,
            judge,
            samples: &parts.samples,
            has_trusted_samples: package.setter.is_some(),
            rule_source: package.rule_source,
            corpus,
            jobs,
            events,
            picture,
            is_hurried,
            guide,
        };
        let wants_answers = !matches!(task, Task::Slowest(_) | Task::Check { .. });
        let mut outcome = match task {
            Task::Search { plan, fresh } if package.is_output_only => {
                session.search(&Plan { iters: Some(plan.shard.parts), ..plan }, fresh)
            }
            Task::Search { plan, fresh } => session.search(&plan, fresh),
            Task::Slowest(plan) => session.slowest(&plan),
            Task::Check { .. } if P::IS_BUILT_IN => {
                bail!("{} is built in, and has no labelled solutions to check", package.name)
            }
            Task::Check { plan, export } => {
                let folder = package.folder.as_deref().unwrap_or("".as_ref());
                session.check(&Check { entrants: &entrants, plan, timing, export, folder })
            }
            Task::Replay => session.replay(&self.second_opinions),
            Task::Shrink { path, bytes } => session.shrink(path, bytes),
        };
        outcome.errors.extend_from_slice(&parts.errors);
        outcome.is_interactive = parts.interactor.is_some();
        // An interactor's log is often the same word for every case.
        outcome
            .warnings
            .retain(|it| parts.interactor.is_none() || it.kind != WarningKind::OneAnswer);
        let is_judged =
            self.oracle.is_some() || outcome.is_interactive && outcome.tally.unjudged == 0;
        if wants_answers && !is_judged && outcome.status() == Status::Agreed {
            outcome.end_without_reference(package.settings.no_reference);
        }
        Ok(Outcome { variables: parts.variables.clone(), ..outcome })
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
