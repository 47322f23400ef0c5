//! Builds a run's programs, a few at a time.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::events::Events;
use crate::package::{Definition, Need, Settings};
use crate::program::process::os::{Native, System};
use crate::program::{
    Builder, Cache, Fill, Language, OnlineJudge, Profile, Program, Recipe, Role, Snapshot, Source,
    allowance, online_judge, require_room,
};

/// What a command wants of a package.
#[derive(Clone, Default)]
pub struct Request {
    pub needs: Needs,
    /// In place of the package's own solution, or of the built-in `fast`.
    pub program: Option<Source>,
    /// In place of what the program's files hold now.
    pub snapshot: Option<Arc<Snapshot>>,
    pub solver: Option<String>,
    pub language: Option<&'static Language>,
    pub sanitize: bool,
    /// A replay also runs the solution as its owner builds it.
    pub debug: bool,
    pub self_check: bool,
    /// The user gave no `--time`, so shrinking may take longer than the search.
    pub has_default_time: bool,
    pub cold: bool,
    pub thorough: bool,
    pub jobs: usize,
}

/// What a command asks for, which decides what is built.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub solvers: Solvers,
    pub inputs: Need,
    pub samples: bool,
    /// Without a spec, that takes the generators.
    pub shrinks: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Solvers {
    #[default]
    None,
    Reference,
    /// With the reference, and whatever else judges it.
    Candidate,
    Labelled,
    /// The reference if there is one, and whatever judges it.
    Judges,
}

impl Needs {
    pub fn of(solvers: Solvers, inputs: Need) -> Self {
        Self { solvers, inputs, ..Self::default() }
    }
}

/// An ordinary run has no more programs than this, and builds them all at once.
const FEWEST_BUILDERS: usize = 4;

/// The programs of each group of sources, in the same order.
pub fn build<const N: usize>(
    definition: &Definition,
    request: &Request,
    groups: [(Vec<Source>, Role); N],
    events: &Events,
) -> Result<[Vec<Program>; N]> {
    let all = groups
        .iter()
        .flat_map(|(sources, role)| sources.iter().map(|source| (source.clone(), *role)));
    let built = build_each(definition, request, all.collect(), events)?;
    let mut programs = built.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
    Ok(groups.map(|(sources, _)| programs.by_ref().take(sources.len()).collect()))
}

/// One program's failure does not stop the others.
pub fn build_each(
    definition: &Definition,
    request: &Request,
    sources: Vec<(Source, Role)>,
    events: &Events,
) -> Result<Vec<Result<Program>>> {
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let Settings { input_file, output_file, .. } = &definition.settings;
    for name in input_file.iter().chain(output_file) {
        ensure!(
            Path::new(name).file_name() == Some(name.as_ref()),
            "{name:?} must be a file's name, without a folder"
        );
    }
    Native::prepare();
    require_room()?;
    let cache = &Arc::new(Cache::open()?);
    let workshop = Workshop { definition, request, cache, events };
    let build_one = |source: Source, role: Role| {
        let is_sanitized = role == Role::Candidate && request.sanitize;
        let profile = if is_sanitized { Profile::Checked(Fill::Pattern) } else { Profile::Judge };
        events.during(&format!("building {}", source.name()), || {
            workshop.build(source, role, &profile.into(), None)
        })
    };
    let builders = rayon::ThreadPoolBuilder::new()
        .num_threads(sources.len().min(request.jobs.max(FEWEST_BUILDERS)))
        .build();
    let builders = builders.context("cannot start a thread; raise ulimit -u")?;
    Ok(builders.install(|| {
        sources
            .into_par_iter()
            .with_max_len(1)
            .map(|(source, role)| build_one(source, role))
            .collect()
    }))
}

/// Another build of a program that is built already.
pub fn rebuild(
    program: &Program,
    recipe: &Recipe,
    definition: &Definition,
    request: &Request,
) -> Result<Program> {
    // What is wrong with the source has been said once, and how an extra build runs is of no interest.
    let events = &Events::ignored();
    let cache = program.cache().context("it is not built from a source")?;
    let workshop = Workshop { definition, request, cache, events };
    workshop.build(program.source().clone(), program.role(), recipe, Some(program))
}

struct Workshop<'a> {
    definition: &'a Definition,
    request: &'a Request,
    cache: &'a Arc<Cache>,
    events: &'a Events,
}

impl Workshop<'_> {
    fn build(
        &self,
        source: Source,
        role: Role,
        recipe: &Recipe,
        first_build: Option<&Program>,
    ) -> Result<Program> {
        let Self { definition, request, cache, events } = *self;
        let path = if let Source::File(path) = &source { path.canonicalize().ok() } else { None };
        let stated = definition.languages.iter().find(|stated| Some(&stated.0) == path.as_ref());
        let is_candidate = role == Role::Candidate;
        let chosen = if is_candidate { request.language } else { None };
        let judge = if is_candidate { definition.settings.judge } else { None };
        let is_owners = recipe.profile == Profile::Debug;
        let dialect = first_build.and_then(Program::dialect);
        let given = if is_candidate { request.snapshot.as_ref() } else { None };
        let builder = Builder {
            snapshot: first_build.and_then(Program::snapshot).or(given),
            cache,
            includes: &definition.settings.include,
            overlay: &definition.overlay,
            events,
            recipe,
            is_extra: first_build.is_some(),
            judge: if is_owners {
                &online_judge::OWNER
            } else {
                judge.map_or(&online_judge::USUAL, OnlineJudge::facts)
            },
            is_submission: is_candidate
                && !is_owners
                && (definition.setter.is_none() || judge.is_some()),
            is_helper: role.is_helper(),
            language: chosen.or(stated.map(|stated| stated.1)),
            dialect: dialect.or(stated.filter(|_| chosen.is_none()).and_then(|stated| stated.2)),
        };
        let built = builder.build(&source)?;
        let mut limits =
            allowance::limits(&built, role, definition.limits, definition.settings.limits());
        if first_build.is_some() {
            limits = allowance::for_self_check(limits);
        }
        let may_use_pypy =
            built.judge.has_pypy && built.language.name == "python" && chosen.is_none();
        let mut program = Program::new(source, built, role, limits, request.jobs.max(1), events);
        program.may_use_pypy = may_use_pypy;
        let program = if request.cold { program.cold() } else { program };
        let Settings { input_file, output_file, .. } = &definition.settings;
        match role.is_helper() {
            true => Ok(program),
            false => program.with_files(input_file.clone(), output_file.clone()),
        }
    }
}
