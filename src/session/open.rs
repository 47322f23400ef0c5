//! From a package to a harness, whichever kind of problem it is.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::harness::{Harness, Setup};
use super::parts::Parts;
use super::programs::{Request, Solvers};
use super::setters;
use crate::builtin::{self, Builtin, GridProblem, with_builtin};
use crate::corpus::StoredCase;
use crate::engine::{Oracle, Problem};
use crate::events::Events;
use crate::helpers::Generators;
use crate::package::{Definition, RuleSource};
use crate::program::Source;
use crate::statement::is_a_guess;
use crate::user_problem::{Seeds, UserProblem};

/// The longest side of a counterexample that a report draws.
const DRAWN_SIDE: usize = 16;

pub fn open<'a>(
    definition: &'a Definition,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    match definition.builtin {
        Some(id) => with_builtin!(id, B => open_builtin::<B>(definition, request, events)),
        None => open_own(definition, request, events),
    }
}

fn require_two(
    candidate: Option<&Source>,
    definition: &Definition,
    request: &Request,
) -> Result<()> {
    if let (Some(Source::File(path)), Some(reference)) = (candidate, &definition.settings.reference)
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

fn open_builtin<'a, B: Builtin>(
    definition: &'a Definition,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    let (name, settings) = (&definition.name, &definition.settings);
    let solvers = || builtin::solver_names::<B>().join(", ");
    let chosen = request.solver.as_deref().unwrap_or("fast");
    let solver = builtin::solver::<B>(chosen)
        .with_context(|| format!("{name} has no solver named {chosen:?}; it has {}", solvers()))?;
    let built_in = request.program.is_none().then_some(chosen);
    let trusted =
        settings.reference.as_deref().and_then(Path::to_str).and_then(builtin::solver::<B>);
    let is_tested = request.needs.solvers == Solvers::Candidate;
    match (&trusted, &settings.reference) {
        (Some(trusted), _) if is_tested && built_in == Some(trusted.name()) => {
            bail!("{chosen} cannot be its own reference: that would compare nothing")
        }
        (None, Some(path)) if !path.exists() => {
            bail!(
                "the reference {path:?} is neither a file nor one of {name}'s solvers: {}",
                solvers()
            )
        }
        _ => require_two(request.program.as_ref(), definition, request)?,
    }
    let parts =
        Parts::build(definition, request, request.program.clone(), trusted.is_none(), events)?;
    let mut setup = Setup::new(definition, request, GridProblem::<B>::default(), parts, events);
    if request.program.is_none() && request.solver.is_none() {
        setup.second_opinions = builtin::slower_solvers();
    }
    setup.candidate.get_or_insert(solver);
    setup.oracle.get_or_insert_with(|| {
        trusted.map_or_else(|| builtin::reference(built_in), Oracle::single)
    });
    setup.picture = |case: &B| {
        (case.grid().rows.max(case.grid().columns) <= DRAWN_SIDE).then(|| case.explain())
    };
    Ok(Box::new(setup))
}

/// The program to test, if the command tests one. An error if the command lacks a solver.
fn candidate_of(definition: &Definition, request: &Request) -> Result<Option<Source>> {
    let settings = &definition.settings;
    ensure!(
        request.solver.is_none(),
        "--solver is for the built-in problems; name your program instead"
    );
    match request.needs.solvers {
        Solvers::Candidate => {
            let candidate = request.program.clone().or(settings.solution.clone().map(Source::File));
            require_two(candidate.as_ref(), definition, request)?;
            candidate.context("nothing to test: name a program, or give --command").map(Some)
        }
        Solvers::Reference if settings.interactor.is_some() => {
            bail!("an interactive problem has no answer to print")
        }
        Solvers::Reference if settings.reference.is_none() => bail!(
            "no reference: give --reference, or put a program named brute, naive or correct in the problem's folder"
        ),
        _ => Ok(None),
    }
}

fn open_own<'a>(
    definition: &'a Definition,
    request: &Request,
    events: &'a Events,
) -> Result<Box<dyn Harness + 'a>> {
    let candidate = candidate_of(definition, request)?;
    let is_check = request.needs.solvers == Solvers::Labelled;
    if let Some(summary) =
        definition.summary(candidate.is_some() && request.program.is_none(), !is_check)
    {
        events.note(summary);
    }
    let spec = definition.spec()?;
    let parts = Parts::build(definition, request, candidate, true, events)?;
    let seeds = match &definition.setter {
        _ if spec.is_some() => Seeds::Samples(&[]),
        Some(setter) if setter.lacks_a_validator && definition.generators.is_empty() => {
            Seeds::Unusable("one of the package's validators cannot be run")
        }
        Some(_) if setters::needs_answer_files(&parts)? => {
            Seeds::Unusable("the interactor reads each test's answer file, which a new input lacks")
        }
        Some(_) if definition.generators.is_empty() => Seeds::Tests(&parts.samples),
        _ => Seeds::Samples(&parts.samples),
    };
    let generators = Generators::new(parts.generators.clone(), events);
    let mut problem = UserProblem::new(generators, parts.validator.clone(), seeds);
    if let Some(spec) = spec {
        problem = problem.with_spec(spec, definition.does_spec_add_cases(), events);
    }
    let is_doubtful =
        definition.rule_source == RuleSource::Statement && !problem.unread().is_empty();
    if is_doubtful && let Some(rule) = problem.drop_spec_if_refuted() {
        events.note(format!(
            "the statement's draft is incomplete and refuses the generator's cases, so only those are run: {rule}"
        ));
    }
    let unread = problem.unread().to_vec();
    let are_inputs_guessed = (definition.rule_source == RuleSource::Samples
        || unread.iter().any(|line| is_a_guess(line)))
        && !problem.has_generator()
        && parts.validator.is_none()
        && parts.samples.iter().any(StoredCase::has_answer);
    let mut setup = Setup { unread, ..Setup::new(definition, request, problem, parts, events) };
    setup.oracle.iter_mut().for_each(|oracle| oracle.are_inputs_guessed = are_inputs_guessed);
    Ok(Box::new(setup))
}
