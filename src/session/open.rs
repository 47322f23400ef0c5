//! From a package to a harness, whichever kind of problem it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::harness::{Harness, Parts, Setup};
use super::programs::{Purpose, Request, build};
use super::setters;
use crate::builtin::{self, Builtin, GridProblem, with_builtin};
use crate::corpus::StoredCase;
use crate::engine::{Oracle, Problem};
use crate::events::Events;
use crate::helpers::{Interactor, InteractorDecides, ProgramChecker, Validator, output_of};
use crate::infer::GeneratorProblem;
use crate::package::setter::Helper;
use crate::package::{Need, Package, Words};
use crate::program::{Program, ProgramGuide, Role, Source};
use crate::spec::SpecProblem;
use crate::warning::WarningKind;

/// The longest side of a counterexample that a report draws.
const DRAWN_SIDE: usize = 16;

pub fn open<'a>(
    package: &'a Package,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    match package.builtin {
        Some(id) => with_builtin!(id, B => open_builtin::<B>(package, request, events)),
        None => open_own(package, request, events),
    }
}

fn files<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, needed: bool) -> Vec<Source> {
    paths.into_iter().filter(|_| needed).cloned().map(Source::File).collect()
}

fn with_arguments(program: Program, words: &Option<Words>) -> Program {
    program.with_arguments(words.iter().map(|words| words.0.clone()).collect())
}

fn require_two(candidate: Option<&Source>, package: &Package, request: &Request) -> Result<()> {
    if let (Some(Source::File(path)), Some(reference)) = (candidate, &package.settings.reference)
        && path
            .canonicalize()
            .is_ok_and(|path| reference.canonicalize().is_ok_and(|other| path == other))
    {
        ensure!(
            request.sanitize,
            "{} cannot be its own reference: that would compare nothing",
            path.display()
        );
    }
    Ok(())
}

/// Puts the candidate, the reference and the checker in place, where they are programs.
fn with_programs<'a, P: Problem + 'a>(
    mut setup: Setup<'a, P>,
    request: &Request,
    [mut candidate, mut reference, mut checker]: [Vec<Program>; 3],
) -> Box<dyn Harness + 'a> {
    // Functions are quick enough to get the whole budget, and so the same result on every machine.
    setup.is_hurried = !request.thorough && candidate.len() + reference.len() > 0;
    setup.parts.variables.extend(
        [&candidate, &reference, &checker].into_iter().flatten().flat_map(Program::variables),
    );
    if let Some(program) = candidate.pop().map(Arc::new) {
        setup.candidate = Some(Box::new(setup.solver(&program)));
        setup.program = Some(program);
    }
    if let Some(program) = reference.pop() {
        setup.oracle = Some(Oracle::single(Box::new(setup.solver(&Arc::new(program)))));
    }
    if setup.parts.interactor.is_some() {
        setup.checker = Box::new(InteractorDecides);
    }
    if let Some(program) = checker.pop() {
        let protocol = setup.package.settings.protocol.unwrap_or_default();
        setup.checker = Box::new(ProgramChecker::new(
            with_arguments(program, &setup.package.settings.checker_args),
            protocol,
        ));
    }
    Box::new(setup)
}

fn open_builtin<'a, B: Builtin>(
    package: &'a Package,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    let (name, settings) = (&package.name, &package.settings);
    let solvers = || builtin::solver_names::<B>().join(", ");
    let chosen = request.solver.as_deref().unwrap_or("fast");
    let solver = builtin::solver::<B>(chosen)
        .with_context(|| format!("{name} has no solver named {chosen:?}; it has {}", solvers()))?;
    let built_in = request.program.is_none().then_some(chosen);
    let trusted =
        settings.reference.as_deref().and_then(Path::to_str).and_then(builtin::solver::<B>);
    match (&trusted, &settings.reference) {
        (Some(trusted), _) if request.purpose.tests() && built_in == Some(trusted.name()) => {
            bail!("{chosen} cannot be its own reference: that would compare nothing")
        }
        (None, Some(path)) if !path.exists() => {
            bail!(
                "the reference {path:?} is neither a file nor one of {name}'s solvers: {}",
                solvers()
            )
        }
        _ => require_two(request.program.as_ref(), package, request)?,
    }
    let sources = [
        (request.program.iter().cloned().collect(), Role::Candidate),
        (files(&settings.reference, trusted.is_none()), Role::Reference),
        (files(&settings.checker, true), Role::Helper),
    ];
    let is_default = request.program.is_none() && request.solver.is_none();
    let parts = Parts { samples: package.samples.clone(), ..Parts::default() };
    let setup = Setup {
        candidate: Some(solver),
        second_opinions: if is_default { builtin::slower_solvers() } else { Vec::new() },
        oracle: Some(trusted.map_or_else(|| builtin::reference(built_in), Oracle::single)),
        picture: |case: &B| {
            (case.grid().rows.max(case.grid().columns) <= DRAWN_SIDE).then(|| case.explain())
        },
        ..Setup::new(package, GridProblem::<B>::default(), parts, events)
    };
    Ok(with_programs(setup, request, build(package, request, sources, events)?))
}

fn open_own<'a>(
    package: &'a Package,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    let (purpose, settings) = (request.purpose, &package.settings);
    ensure!(
        request.solver.is_none(),
        "--solver is for the built-in problems; name your program instead"
    );
    let candidate = request.program.clone().or(settings.solution.clone().map(Source::File));
    let candidate = candidate.filter(|_| purpose.tests());
    ensure!(
        candidate.is_some() || !purpose.tests(),
        "nothing to test: name a program, or give --command"
    );
    let judges = purpose.tests() || purpose == Purpose::Check;
    ensure!(
        purpose != Purpose::Solve || settings.interactor.is_none(),
        "an interactive problem has no answer to print"
    );
    let needs_reference = judges || purpose == Purpose::Solve;
    ensure!(
        purpose != Purpose::Solve || settings.reference.is_some(),
        "no reference: give --reference, or put a brute*, naive* or correct* program in the problem's folder"
    );
    package.summary(purpose.tests() && request.program.is_none()).inspect(|text| events.note(text));
    require_two(candidate.as_ref(), package, request)?;
    if judges
        && package.needs_checker
        && settings.checker.is_none()
        && !settings.has_tolerance()
        && settings.reference.is_some()
    {
        let message = "the problem has several right answers but no checker, so a mismatch may be no \
                       fault; give --checker or --eps";
        events.warn(WarningKind::NoChecker, message);
    }
    let spec = package.spec()?;
    let generates =
        purpose.need() == Need::NewInputs || purpose == Purpose::Shrink && spec.is_none();
    let runs_samples = matches!(purpose, Purpose::Search | Purpose::Check);
    let helpers = |own: &[PathBuf], words: &Option<Words>, of_setter: Option<&Vec<Helper>>| {
        let argument_lists: Vec<_> = words.iter().map(|words| words.0.clone()).collect();
        let own = own
            .iter()
            .map(|path| Helper { path: path.clone(), argument_lists: argument_lists.clone() });
        own.chain(of_setter.into_iter().flatten().cloned()).collect::<Vec<_>>()
    };
    let setter = package.setter.as_ref();
    let validating = helpers(
        settings.validator.as_slice(),
        &settings.validator_args,
        setter.map(|it| &it.validators),
    );
    let generating =
        helpers(&package.generators, &settings.generator_args, setter.map(|it| &it.generators));
    let sources = [
        (candidate.iter().cloned().collect(), Role::Candidate),
        (files(&settings.reference, needs_reference), Role::Reference),
        (files(validating.iter().map(|it| &it.path), true), Role::Helper),
        (files(&settings.checker, judges), Role::Helper),
        (files(&settings.interactor, judges), Role::Helper),
        (files(generating.iter().map(|it| &it.path), generates), Role::Helper),
        (files(&package.single_generators, runs_samples), Role::Helper),
    ];
    let (source, traced) = (
        candidate.filter(|_| settings.interactor.is_none()),
        Request { trace: true, sanitize: false, ..request.clone() },
    );
    let [candidate, reference, validators, checker, mut interactor, generators, single_generators] =
        build(package, request, sources, events)?;
    let mut samples = package.samples.clone();
    for (program, path) in single_generators.iter().zip(&package.single_generators) {
        let answers = vec![path.with_added_extension("out")];
        samples.push(StoredCase::sample(path.clone(), answers, Some(output_of(program, &[])?)));
    }
    if runs_samples {
        samples.extend(setters::made_tests(package, request, events)?);
    }
    let (solutions, errors) = if purpose == Purpose::Check {
        setters::solutions(package, request, events)?
    } else {
        Default::default()
    };
    let variables = generators
        .iter()
        .chain(&validators)
        .chain(&interactor)
        .flat_map(Program::variables)
        .collect();
    let protocol = settings.protocol.unwrap_or_default();
    let with_lists = |programs: Vec<Program>, helpers: Vec<Helper>| {
        programs
            .into_iter()
            .zip(helpers)
            .map(|(program, helper)| program.with_arguments(helper.argument_lists))
            .collect()
    };
    let (validator, generators) = (
        Validator::new(with_lists(validators, validating), protocol),
        with_lists(generators, generating),
    );
    // Under Kattis's protocol the interactor is the checker, and so gets its arguments.
    let words = settings.checker_args.clone().filter(|_| checker.is_empty());
    let interactor = interactor
        .pop()
        .map(|it| Arc::new(Interactor { program: with_arguments(it, &words), protocol }));
    let guide = ProgramGuide::new(candidate.iter().chain(&reference), move || {
        let Some(source @ Source::File(_)) = source.clone() else { bail!("it has no source") };
        let [mut built] = build(package, &traced, [(vec![source], Role::Candidate)], events)?;
        Ok(built.remove(0))
    });
    let guide = Some(Box::new(guide) as _);
    let solvers = [candidate, reference, checker];
    let parts = Parts { samples, variables, guide, interactor, solutions, errors };
    Ok(match spec {
        Some(spec) => {
            let problem = SpecProblem::new(spec, generators, validator, events);
            with_programs(Setup::new(package, problem, parts, events), request, solvers)
        }
        None => {
            let is_of_package = setter.is_some() && package.generators.is_empty();
            let new =
                if is_of_package { GeneratorProblem::of_package } else { GeneratorProblem::new };
            let problem = new(generators, validator, &parts.samples, events);
            with_programs(Setup::new(package, problem, parts, events), request, solvers)
        }
    })
}
