//! Builds what only a setter's package has: labelled solutions, and tests that are a generator's line.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::programs::{Request, build, build_each};
use crate::corpus::StoredCase;
use crate::events::Events;
use crate::helpers::{as_arguments, output_of};
use crate::interrupt;
use crate::package::Package;
use crate::package::setter::{Labelled, obstacle};
use crate::program::{Program, Role, Source};
use crate::warning::WarningKind;

pub struct Solution {
    pub labelled: Labelled,
    pub program: Arc<Program>,
}

/// With the errors of those that cannot be built.
pub fn solutions(
    package: &Package,
    request: &Request,
    events: &Events,
) -> Result<(Vec<Solution>, Vec<String>)> {
    ensure!(
        !package.solutions.is_empty(),
        "there are no labelled solutions: name them correct*, wrong* and slow*, or give an ICPC or Polygon package"
    );
    let is_runnable = |it: &&Labelled| {
        let why = obstacle(&it.path).filter(|_| package.setter.is_some());
        why.inspect(|why| {
            events.warn(WarningKind::Skipped, format!("{} is left out: {why}", it.path.display()))
        })
        .is_none()
    };
    let runnable: Vec<&Labelled> = package.solutions.iter().filter(is_runnable).collect();
    let sources =
        runnable.iter().map(|it| (Source::File(it.path.clone()), Role::Candidate)).collect();
    let (mut solutions, mut errors) = (Vec::new(), Vec::new());
    for (labelled, built) in
        runnable.into_iter().zip(build_each(package, request, sources, events)?)
    {
        interrupt::check()?;
        match built {
            Ok(program) => {
                solutions.push(Solution { labelled: labelled.clone(), program: Arc::new(program) })
            }
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    Ok((solutions, errors))
}

pub fn made_tests(
    package: &Package,
    request: &Request,
    events: &Events,
) -> Result<Vec<StoredCase>> {
    let lines = package.setter.as_ref().map_or(&[][..], |it| &it.unmade_tests);
    let mut paths: Vec<&PathBuf> = lines.iter().map(|(_, generator, _)| generator).collect();
    paths.sort_unstable();
    paths.dedup();
    let sources = paths.iter().map(|&it| Source::File(it.clone())).collect();
    let [generators] = build(package, request, [(sources, Role::Helper)], events)?;
    let mut tests = Vec::new();
    for (path, generator) in paths.into_iter().zip(generators) {
        for (name, _, words) in lines.iter().filter(|line| line.1 == *path) {
            let printed = events.during(&format!("making {}", name.display()), || {
                output_of(&generator, &as_arguments(words))
            });
            tests.push(StoredCase::sample(
                name.clone(),
                Vec::new(),
                Some(printed.with_context(|| name.display().to_string())?),
            ));
        }
    }
    Ok(tests)
}
