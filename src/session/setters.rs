//! What only a setter's package has: labelled solutions, tests that are a generator's line, and a limit to measure.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::parts::{Parts, Solution, files};
use super::programs::{Request, build, build_each};
use crate::corpus::StoredCase;
use crate::document::text::Text;
use crate::engine::{Call, Input, Output};
use crate::events::Events;
use crate::helpers::{Protocol, as_arguments, output_of};
use crate::interrupt;
use crate::package::Definition;
use crate::program::allowance::USUAL_TIME;
use crate::program::{Role, Source, scratch_folder};
use crate::warning::WarningKind;

/// For one program, the reference on this many of the longest tests stands in for all the accepted solutions.
const TIMED_TESTS: usize = 5;
/// On so many tests, an interactor is tried without its answer file.
const TRIED_TESTS: usize = 3;

pub fn build_solutions(
    definition: &Definition,
    request: &Request,
    parts: &mut Parts,
    events: &Events,
) -> Result<()> {
    let labelled = &definition.solutions;
    for message in &definition.left_out {
        events.warn(WarningKind::Skipped, message);
    }
    ensure!(
        !labelled.is_empty(),
        "there are no labelled solutions: name them correct*, wrong* and slow*, or give an ICPC or Polygon package"
    );
    let sources =
        labelled.iter().map(|solution| (Source::File(solution.path.clone()), Role::Candidate));
    let built = build_each(definition, request, sources.collect(), events)?;
    interrupt::check()?;
    for (solution, built) in labelled.iter().zip(built) {
        let within =
            definition.folder.as_ref().and_then(|folder| solution.path.strip_prefix(folder).ok());
        let name = within.unwrap_or(&solution.path).display().to_string();
        match built {
            Ok(program) => {
                parts.solutions.push(Solution { name, label: solution.label.clone(), program })
            }
            Err(error) => parts.errors.push(format!("{error:#}")),
        }
    }
    Ok(())
}

/// They go to files, since all together may not fit in memory.
pub fn make_tests(
    definition: &Definition,
    request: &Request,
    parts: &mut Parts,
    events: &Events,
) -> Result<()> {
    let unmade = definition.setter.as_ref().map_or(&[][..], |setter| &setter.unmade_tests);
    if unmade.is_empty() {
        return Ok(());
    }
    let mut paths: Vec<&PathBuf> = unmade.iter().map(|test| &test.generator).collect();
    paths.sort_unstable();
    paths.dedup();
    let [generators] =
        build(definition, request, [(files(paths.clone(), true), Role::Helper)], events)?;
    let folder = scratch_folder()?;
    for (path, generator) in paths.into_iter().zip(generators) {
        for test in unmade.iter().filter(|test| test.generator == *path) {
            let name = test.name.display().to_string();
            let print = || output_of(&generator, &as_arguments(&test.arguments));
            let file = folder.path().join(parts.samples.len().to_string());
            fs::write(&file, events.during(&format!("making {name}"), print).context(name)?)?;
            parts.samples.push(StoredCase::test(file, None).named(test.name.clone()));
        }
    }
    parts.made_tests = Some(folder);
    Ok(())
}

/// For a package that states none. The candidate keeps its allowances.
pub fn measure_time_limit(definition: &Definition, parts: &mut Parts) -> Result<()> {
    let timing = definition.setter.as_ref().and_then(|setter| setter.timing);
    let (Some(timing), Some(candidate)) = (timing, &parts.candidate) else { return Ok(()) };
    let mut slowest = Duration::ZERO;
    if let Some(reference) = parts.reference.clone().map(|program| parts.solver(program)) {
        for test in parts.samples.iter().rev().take(TIMED_TESTS) {
            let answer = test.answer()?.map(Output::Text);
            let call = Call { answer: answer.as_ref(), ..Call::EXACT };
            slowest =
                slowest.max(reference.run(&Input::new(&Text::new(&test.input()?)), call)?.time);
        }
    }
    let limit = candidate.allowed(timing.limit(slowest).max(USUAL_TIME));
    parts.candidate = Some(candidate.with_time_limit(limit));
    Ok(())
}

/// Whether a Kattis interactor reads a test's answer file, which a new input does not have.
pub fn needs_answer_files(parts: &Parts) -> Result<bool> {
    let is_kattis =
        parts.interactor.as_ref().is_some_and(|interactor| interactor.protocol == Protocol::Kattis);
    let Some(trusted) = parts.most_trusted().filter(|_| is_kattis) else { return Ok(false) };
    let solver = parts.solver(trusted.clone());
    let mut tried = 0;
    for test in &parts.samples {
        if tried == TRIED_TESTS {
            break;
        }
        let answer = test.answer()?.unwrap_or_default();
        if answer.trim_ascii().is_empty() {
            continue;
        }
        tried += 1;
        let case = Text::new(&test.input()?);
        let passes = |answer: Option<&Output>| {
            let run = solver.run(&Input::new(&case), Call { answer, ..Call::EXACT });
            run.is_ok_and(|run| run.fault.is_none())
        };
        if !passes(None) && passes(Some(&Output::Text(answer))) {
            return Ok(true);
        }
    }
    Ok(false)
}
