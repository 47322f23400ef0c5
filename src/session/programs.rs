//! Builds all of a run's programs side by side.

use std::sync::Arc;

use anyhow::Result;

use crate::events::Events;
use crate::package::Package;
use crate::program::{Builder, Cache, Language, Program, Role, Source, allowance};

/// What a command wants of a package.
#[derive(Default)]
pub struct Request {
    pub purpose: Purpose,
    /// In place of the package's own solution, or of the built-in `fast`.
    pub program: Option<Source>,
    pub solver: Option<String>,
    pub language: Option<&'static Language>,
    pub sanitize: bool,
    pub cold: bool,
    pub jobs: usize,
}

/// It decides what has to be built.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Search,
    Replay,
    Shrink,
    Solve,
    Generate,
    Validate,
}

impl Purpose {
    pub fn tests(self) -> bool {
        matches!(self, Self::Search | Self::Replay | Self::Shrink)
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
    let cache = &Arc::new(Cache::open()?);
    let build_one = |source: Source, role: Role| {
        let on_trial = role == Role::Candidate;
        let builder = Builder {
            cache,
            includes: &package.settings.include,
            events,
            sanitize: on_trial && request.sanitize,
            is_helper: role == Role::Helper,
            language: request.language.filter(|_| on_trial),
        };
        let built = builder.build(&source)?;
        let limits = allowance::limits(&built, role, package.limits, package.settings.limits());
        anyhow::Ok(Program::new(source, built, limits, request.jobs.max(1), request.cold, events))
    };
    std::thread::scope(|scope| {
        let start = |(sources, role): (Vec<Source>, Role)| -> Vec<_> {
            sources.into_iter().map(|source| scope.spawn(move || build_one(source, role))).collect()
        };
        for (group, builds) in programs.iter_mut().zip(groups.map(start)) {
            for build in builds {
                group.push(build.join().expect("a build does not panic")?);
            }
        }
        Ok(programs)
    })
}
