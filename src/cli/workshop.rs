//! Builds all of a run's programs side by side.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::args::{ProblemArgs, SubjectArgs};
use crate::events::Events;
use crate::program::allowance::{self, Role, StatedLimits};
use crate::program::build::cache::Cache;
use crate::program::build::{Builder, Source};
use crate::program::{Program, language};

pub struct Workshop<'a> {
    pub problem: &'a ProblemArgs,
    pub subject: &'a SubjectArgs,
    pub jobs: usize,
    pub events: &'a Events,
    /// Opened on first use, and kept for as long as programs may run from it.
    cache: OnceLock<Cache>,
}

/// What a problem brings to its programs' builds.
#[derive(Default)]
pub struct Conditions {
    pub limits: StatedLimits,
    pub includes: Vec<PathBuf>,
}

impl<'a> Workshop<'a> {
    pub fn new(
        problem: &'a ProblemArgs,
        subject: &'a SubjectArgs,
        jobs: usize,
        events: &'a Events,
    ) -> Self {
        Self { problem, subject, jobs, events, cache: OnceLock::new() }
    }

    pub fn candidate_source(&self) -> Option<Source> {
        self.subject.program.clone().map(Source::File).or(self
            .subject
            .command
            .clone()
            .map(Source::Command))
    }

    /// The programs of each group of sources, in the same order.
    pub fn build<const N: usize>(
        &self,
        groups: [(Vec<Source>, Role); N],
        conditions: &Conditions,
    ) -> Result<[Vec<Program>; N]> {
        if groups.iter().any(|(sources, _)| !sources.is_empty()) && self.cache.get().is_none() {
            _ = self.cache.set(Cache::open()?);
        }
        let file_of = |wanted: Role| {
            groups.iter().find_map(|(sources, role)| match sources.first()? {
                Source::File(path) if *role == wanted => Some((path.canonicalize().ok()?, path)),
                _ => None,
            })
        };
        if let (Some((program, name)), Some((reference, _))) =
            (file_of(Role::Candidate), file_of(Role::Reference))
        {
            ensure!(
                program != reference || self.subject.sanitize,
                "{} cannot be its own reference: that would compare nothing",
                name.display()
            );
        }
        for folder in &self.problem.include {
            ensure!(folder.is_dir(), "--include {} is not a folder", folder.display());
        }
        let includes = &[self.problem.include.as_slice(), &conditions.includes].concat();
        let built = std::thread::scope(|scope| {
            let start = |(sources, role): (Vec<Source>, Role)| {
                let start_one = |source| {
                    scope.spawn(move || self.build_one(source, role, includes, conditions.limits))
                };
                sources.into_iter().map(start_one).collect::<Vec<_>>()
            };
            groups.map(start).map(|builds| {
                builds
                    .into_iter()
                    .map(|build| build.join().expect("a build does not panic"))
                    .collect::<Vec<_>>()
            })
        });
        let mut programs = [const { Vec::new() }; N];
        for (group, results) in programs.iter_mut().zip(built) {
            *group = results.into_iter().collect::<Result<_>>()?;
        }
        Ok(programs)
    }

    fn build_one(
        &self,
        source: Source,
        role: Role,
        includes: &[PathBuf],
        stated: StatedLimits,
    ) -> Result<Program> {
        let on_trial = role == Role::Candidate;
        let builder = Builder {
            cache: self.cache.get().expect("opened before any build"),
            includes,
            events: self.events,
            sanitize: on_trial && self.subject.sanitize,
            is_helper: role == Role::Helper,
            language: self
                .subject
                .language
                .as_deref()
                .and_then(language::by_name)
                .filter(|_| on_trial),
        };
        let built = builder.build(&source)?;
        let ProblemArgs {
            time_limit: time, memory_limit: memory, output_limit: output, cold, ..
        } = *self.problem;
        let limits = allowance::limits(&built, role, stated, StatedLimits { time, memory, output });
        Ok(Program::new(source, built, limits, self.jobs, cold, self.events))
    }
}
