//! The `.prob` files of the cph editor extension, which hold a problem's samples and limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::Package;
use super::folder::name_of;
use crate::corpus::StoredCase;
use crate::input::parse_file;
use crate::program::MEGABYTE;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Prob {
    pub tests: Vec<Test>,
    time_limit: Option<u32>,
    memory_limit: Option<u32>,
}

#[derive(Deserialize)]
pub struct Test {
    pub input: String,
    #[serde(default)]
    output: String,
}

pub fn is_prob(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "prob")
}

pub fn read(path: &Path) -> Result<Prob> {
    let mut prob: Prob = parse_file(path, |text| Ok(serde_json::from_str(text)?))?;
    // The editor starts a problem with one empty test.
    prob.tests.retain(|test| !test.input.trim().is_empty());
    Ok(prob)
}

/// Each is named after its source, as in `.cph/.a.cpp_<hash>.prob`. One that is named otherwise
/// counts if it is alone.
fn find(folder: &Path, program: Option<&Path>) -> Option<PathBuf> {
    // Their names start with a dot, which other listings pass over.
    let listed = [folder.join(".cph"), folder.to_owned()]
        .into_iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten();
    let mut all: Vec<PathBuf> =
        listed.map(|entry| entry.path()).filter(|path| is_prob(path)).collect();
    all.sort();
    let prefix = program.map(|program| format!(".{}_", name_of(program)));
    let own =
        all.iter().find(|path| prefix.as_ref().is_some_and(|it| name_of(path).starts_with(it)));
    let is_of_another = |path: &PathBuf| {
        let source = name_of(path)
            .rsplit_once('_')
            .map(|(name, _)| folder.join(name.trim_start_matches('.')));
        program.is_some() && source.is_some_and(|it| it.is_file())
    };
    own.or(all.first().filter(|only| all.len() == 1 && !is_of_another(only))).cloned()
}

/// Returns the file that was used.
pub fn complete(
    package: &mut Package,
    folder: &Path,
    program: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let Some(path) = find(folder, program) else { return Ok(None) };
    let Prob { tests, time_limit, memory_limit } = read(&path)?;
    let answer = |test: &Test| Some(test.output.clone()).filter(|it| !it.trim().is_empty());
    let samples = tests
        .iter()
        .zip(1..)
        .map(|(test, at)| StoredCase::quoted(&path, at, &test.input, answer(test)));
    package.samples.extend(samples);
    let [time, memory] =
        [time_limit, memory_limit].map(|it| it.filter(|&it| it > 0).map(u64::from));
    package.limits.time = package.limits.time.or(time.map(Duration::from_millis));
    package.limits.memory = package.limits.memory.or(memory.map(|it| it * MEGABYTE));
    Ok(Some(path))
}
