//! From the flags to a problem with its solvers, whichever kind of problem it is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::ProblemArgs;
use super::workshop::{Conditions, Workshop};
use crate::builtin::{self, Builtin, BuiltinId, GridProblem, Visitor};
use crate::corpus::{Owner, StoredCase};
use crate::engine::case::Case;
use crate::engine::compare::{Checker, Tokens};
use crate::engine::judge::oracle::{BoxedSolver, Oracle};
use crate::engine::problem::Problem;
use crate::helpers::{ProgramChecker, Validator};
use crate::infer::GeneratorProblem;
use crate::package::Package;
use crate::program::Program;
use crate::program::allowance::{MEGABYTE, Role, StatedLimits};
use crate::program::build::Source;
use crate::session::Gated;
use crate::spec::SpecProblem;

/// What a command is about to do, which decides what has to be built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Search,
    Replay,
    Shrink,
    Solve,
    Generate,
    Validate,
}

impl Purpose {
    fn tests(self) -> bool {
        matches!(self, Self::Search | Self::Replay | Self::Shrink)
    }
}

pub struct Setup<P: Problem> {
    pub problem: P,
    pub name: String,
    pub owner: Option<Owner>,
    pub candidate: Option<BoxedSolver<P::Case>>,
    /// Further solvers for a replay to check.
    pub second_opinions: Vec<Gated<P::Case>>,
    pub reference: Option<Oracle<P::Case>>,
    pub checker: Box<dyn Checker<P::Case>>,
    pub samples: Vec<StoredCase>,
}

/// A command's work, written once for every kind of problem.
pub trait Task {
    type Output;
    fn purpose(&self) -> Purpose;
    fn run<P: Problem>(self, setup: Setup<P>) -> Result<Self::Output>;
}

pub fn run<T: Task>(workshop: &Workshop<'_>, task: T) -> Result<T::Output> {
    let subject = workshop.subject;
    ensure!(
        subject.surplus.is_empty(),
        "only one program is tested at a time; the brute force goes after --reference"
    );
    if let Some(path) = subject
        .program
        .as_ref()
        .filter(|path| path.is_dir() || path.extension().is_some_and(|ending| ending == "spec"))
    {
        bail!("{0} is no program; did you mean --problem {0}?", path.display());
    }
    match workshop.problem.problem.as_deref().and_then(BuiltinId::named) {
        Some(which) => which.accept(WithBuiltin { workshop, task }),
        None => with_custom(workshop, task),
    }
}

fn unknown_problem(name: &str) -> anyhow::Error {
    let known = BuiltinId::ALL.map(|which| which.facts().name).join(", ");
    anyhow!("there is no problem, spec or folder named {name:?}; the built-in problems are {known}")
}

fn files(paths: impl IntoIterator<Item = PathBuf>) -> Vec<Source> {
    paths.into_iter().map(Source::File).collect()
}

fn boxed<C: Case>(program: Program) -> BoxedSolver<C> {
    Box::new(program)
}

fn checker<C: Case>(program: Option<Program>, parts: &Package) -> Box<dyn Checker<C>> {
    match program {
        Some(program) => Box::new(ProgramChecker { program, protocol: parts.protocol }),
        None => Box::new(Tokens { eps: parts.eps }),
    }
}

struct WithBuiltin<'a, T> {
    workshop: &'a Workshop<'a>,
    task: T,
}

impl<T: Task> Visitor for WithBuiltin<'_, T> {
    type Output = Result<T::Output>;

    fn visit<B: Builtin>(self) -> Self::Output {
        let (workshop, flags, name) = (self.workshop, self.workshop.problem, B::FACTS.name);
        let own_flags = [
            ("--generator", flags.generator.is_some()),
            ("--validator", flags.validator.is_some()),
            ("--max", !flags.max.is_empty()),
            ("--name", flags.name.as_ref().is_some_and(|given| given != name)),
        ];
        if let Some((flag, _)) = own_flags.into_iter().find(|&(_, given)| given) {
            bail!(
                "{flag} is for your own problems, and {name} is built in; write ./{name} to mean a folder"
            );
        }
        let solvers = || builtin::solver_names::<B>().join(", ");
        let chosen = workshop.subject.solver.as_deref();
        let solver_name = chosen.unwrap_or("fast");
        let solver = builtin::solver::<B>(solver_name).with_context(|| {
            format!(
                "{name} has no solver named {:?}; it has {}",
                chosen.unwrap_or_default(),
                solvers()
            )
        })?;
        let named_reference = flags.reference.as_deref().and_then(builtin::solver::<B>);
        let reference_file =
            flags.reference.as_deref().filter(|_| named_reference.is_none()).map(PathBuf::from);
        if let Some(path) = reference_file.as_ref().filter(|path| !path.exists()) {
            bail!(
                "the reference {path:?} is neither a file nor one of {name}'s solvers: {}",
                solvers()
            );
        }
        let limits = StatedLimits {
            time: Some(Duration::from_millis(B::FACTS.milliseconds)),
            memory: Some(B::FACTS.megabytes * MEGABYTE),
            output: None,
        };
        let sources = [
            (workshop.candidate_source().into_iter().collect(), Role::Candidate),
            (files(reference_file), Role::Reference),
            (files(flags.checker.clone()), Role::Helper),
        ];
        let programs = workshop.build(sources, &Conditions { limits, ..Conditions::default() })?;
        let [candidate, reference, checker_program] = programs.map(|mut group| group.pop());
        let is_default = candidate.is_none() && chosen.is_none();
        ensure!(
            !self.task.purpose().tests()
                || candidate.is_some()
                || flags.reference.as_deref() != Some(solver.name()),
            "{} cannot be its own reference: that would compare nothing",
            solver.name()
        );
        let built_in = candidate.is_none().then_some(solver_name);
        let reference = named_reference.or(reference.map(boxed)).map(Oracle::single);
        self.task.run(Setup {
            problem: GridProblem::<B>::default(),
            name: name.to_owned(),
            owner: None,
            candidate: Some(candidate.map_or(solver, boxed)),
            second_opinions: if is_default { builtin::slower_solvers() } else { Vec::new() },
            reference: Some(reference.unwrap_or_else(|| builtin::reference(built_in))),
            checker: checker(checker_program, &overrides(flags, Package::default())),
            samples: Vec::new(),
        })
    }
}

/// Flags win over what a folder provides.
fn overrides(flags: &ProblemArgs, found: Package) -> Package {
    Package {
        name: flags.name.clone().or(found.name),
        generators: flags.generator.clone().map_or(found.generators, |generator| vec![generator]),
        reference: flags.reference.clone().map(PathBuf::from).or(found.reference),
        validator: flags.validator.clone().or(found.validator),
        checker: flags.checker.clone().or(found.checker.filter(|_| flags.eps.is_none())),
        eps: flags.eps.or(found.eps),
        protocol: flags.protocol.unwrap_or(found.protocol),
        max: [found.max, flags.max.clone()].concat(),
        ..found
    }
}

fn find_parts(flags: &ProblemArgs) -> Result<Package> {
    let found = match (flags.problem.as_deref(), &flags.generator) {
        (Some(name), _) if Path::new(name).is_dir() => {
            crate::package::folder::discover(Path::new(name))?
        }
        (Some(name), _) if Path::new(name).exists() => Package::of_spec(Path::new(name)),
        (Some(name), _) => return Err(unknown_problem(name)),
        (None, Some(generator)) => {
            Package::of_generator(generator, flags.reference.as_deref().map(Path::new))
        }
        (None, None) => bail!(
            "which problem? Give --problem (vikings, frog, bombs, a .spec file or a folder) or --generator"
        ),
    };
    Ok(overrides(flags, found))
}

fn with_custom<T: Task>(workshop: &Workshop<'_>, task: T) -> Result<T::Output> {
    let purpose = task.purpose();
    let mut parts = find_parts(workshop.problem)?;
    let name = parts.name.clone().unwrap_or_default();
    ensure!(
        workshop.subject.solver.is_none(),
        "--solver is for the built-in problems; name your program instead"
    );
    let candidate = workshop
        .candidate_source()
        .or(parts.solution.clone().map(Source::File))
        .filter(|_| purpose.tests());
    if purpose.tests() {
        ensure!(
            BuiltinId::named(&name.to_lowercase()).is_none(),
            "the name {name} is reserved for a built-in problem; give yours another with --name"
        );
        ensure!(candidate.is_some(), "nothing to test: name a program, or give --command");
    }
    let needs_reference = purpose.tests() || purpose == Purpose::Solve;
    ensure!(
        !needs_reference || parts.reference.is_some(),
        "no reference: give --reference, or put a brute*, naive* or correct* program in the problem's folder"
    );
    if let Some(summary) =
        parts.summary(candidate.as_ref().filter(|_| workshop.candidate_source().is_none()))
    {
        workshop.events.note(summary);
    }
    let spec = parts.spec.as_deref().map(|path| crate::spec::load(path, &parts.max)).transpose()?;
    ensure!(
        spec.is_some() || parts.max.is_empty(),
        "--max caps a variable of a spec, and this problem has no spec"
    );

    ensure!(
        parts.generators.is_empty() || workshop.problem.max.is_empty(),
        "--max caps what a spec generates, and here a generator makes the cases"
    );
    let generates = matches!(purpose, Purpose::Search | Purpose::Generate)
        || purpose == Purpose::Shrink && spec.is_none();
    let wanted = |paths: Vec<PathBuf>, needed: bool| files(paths.into_iter().filter(|_| needed));
    let sources = [
        (candidate.into_iter().collect(), Role::Candidate),
        (wanted(parts.reference.iter().cloned().collect(), needs_reference), Role::Reference),
        (files(parts.validator.clone()), Role::Helper),
        (wanted(parts.checker.iter().cloned().collect(), purpose.tests()), Role::Helper),
        (wanted(parts.generators.clone(), generates), Role::Helper),
        (wanted(parts.single_generators.clone(), purpose == Purpose::Search), Role::Helper),
    ];
    let conditions =
        Conditions { limits: parts.limits, includes: std::mem::take(&mut parts.includes) };
    let [mut candidate, mut reference, mut validator, mut checker, generators, single_generators] =
        workshop.build(sources, &conditions)?;
    for (program, path) in single_generators.iter().zip(&parts.single_generators) {
        parts.samples.push(crate::package::folder::printed_sample(program, path)?);
    }
    let validator = validator.pop().map(|program| Validator { program, protocol: parts.protocol });
    let solvers = [candidate.pop(), reference.pop(), checker.pop()];
    match spec {
        Some(spec) => task.run(custom_setup(
            SpecProblem::new(spec, generators, validator, workshop.events),
            parts,
            solvers,
        )),
        None => task.run(custom_setup(
            GeneratorProblem::new(generators, validator, workshop.events),
            parts,
            solvers,
        )),
    }
}

fn custom_setup<P: Problem>(
    problem: P,
    parts: Package,
    [candidate, reference, checker_program]: [Option<Program>; 3],
) -> Setup<P> {
    Setup {
        problem,
        candidate: candidate.map(boxed),
        second_opinions: Vec::new(),
        reference: reference.map(boxed).map(Oracle::single),
        checker: checker(checker_program, &parts),
        name: parts.name.unwrap_or_default(),
        owner: parts.owner,
        samples: parts.samples,
    }
}
