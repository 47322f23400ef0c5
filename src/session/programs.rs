//! Builds all of a run's programs side by side.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::events::Events;
use crate::package::{Need, Package, Settings};
use crate::program::{Builder, Cache, Language, Program, Role, Source, allowance};

/// What a command wants of a package.
#[derive(Clone, Default)]
pub struct Request {
    pub purpose: Purpose,
    /// In place of the package's own solution, or of the built-in `fast`.
    pub program: Option<Source>,
    pub solver: Option<String>,
    pub language: Option<&'static Language>,
    pub sanitize: bool,
    /// The program is instrumented.
    pub trace: bool,
    pub cold: bool,
    pub thorough: bool,
    pub jobs: usize,
}

/// It decides what has to be built.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Search,
    Slowest,
    Replay,
    Shrink,
    Solve,
    Generate,
    Validate,
}

impl Purpose {
    pub fn need(self) -> Need {
        match self {
            Self::Search | Self::Slowest | Self::Generate => Need::NewInputs,
            Self::Shrink | Self::Validate => Need::Validity,
            Self::Replay | Self::Solve => Need::Nothing,
        }
    }

    pub fn tests(self) -> bool {
        matches!(self, Self::Search | Self::Slowest | Self::Replay | Self::Shrink)
    }
}

/// The programs of each group of sources, in the same order.
pub fn build<const N: usize>(
    package: &Package,
    request: &Request,
    groups: [(Vec<Source>, Role); N],
    events: &Events,
) -> Result<[Vec<Program>; N]> {
    let mut programs = [const { Vec::new() }; N];
    if groups.iter().all(|(sources, _)| sources.is_empty()) {
        return Ok(programs);
    }
    let Settings { input_file, output_file, .. } = &package.settings;
    for name in input_file.iter().chain(output_file) {
        ensure!(
            Path::new(name).file_name() == Some(name.as_ref()),
            "{name:?} must be a file's name, without a folder"
        );
    }
    let cache = &Arc::new(Cache::open()?);
    let build_one = |source: Source, role: Role| {
        let on_trial = role == Role::Candidate;
        let path = if let Source::File(path) = &source { path.canonicalize().ok() } else { None };
        let stated = package.languages.iter().find(|stated| Some(&stated.0) == path.as_ref());
        let chosen = request.language.filter(|_| on_trial);
        let builder = Builder {
            cache,
            includes: &package.settings.include,
            events,
            sanitize: on_trial && request.sanitize,
            trace: request.trace,
            is_helper: role == Role::Helper,
            language: chosen.or(stated.map(|stated| stated.1)),
            dialect: stated.filter(|_| chosen.is_none()).and_then(|stated| stated.2),
        };
        let built =
            events.during(&format!("building {}", source.name()), || builder.build(&source))?;
        let limits = allowance::limits(&built, role, package.limits, package.settings.limits());
        let program =
            Program::new(source, built, limits, request.jobs.max(1), request.cold, events);
        match role {
            Role::Helper => Ok(program),
            _ => program.with_files(input_file.clone(), output_file.clone()),
        }
    };
    std::thread::scope(|scope| {
        let start = |(sources, role): (Vec<Source>, Role)| -> Vec<_> {
            sources
                .into_iter()
                .map(|source| {
                    std::thread::Builder::new().spawn_scoped(scope, move || build_one(source, role))
                })
                .collect()
        };
        for (group, builds) in programs.iter_mut().zip(groups.map(start)) {
            for build in builds {
                let build = build.context("cannot start a thread; raise ulimit -u")?;
                group.push(build.join().expect("a build does not panic")?);
            }
        }
        Ok(programs)
    })
}
