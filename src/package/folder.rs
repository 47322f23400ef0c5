//! Finds a problem's parts in its folder, by their names and by `problem.toml`.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::{Package, folder_name};
use crate::corpus::{Owner, StoredCase};
use crate::helpers::{Protocol, output_of};
use crate::input::{decode, entries, read_file};
use crate::program::allowance::{MEGABYTE, StatedLimits};
use crate::program::{Program, language};
use crate::units;

const SAMPLE_FOLDERS: [&str; 4] = ["sample", "samples", "test", "data/sample"];
const NOT_PROGRAMS: [&str; 7] = ["in", "out", "ans", "txt", "spec", "md", "h"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
struct Settings {
    name: Option<String>,
    #[serde(alias = "time_limit")]
    time_limit: Option<String>,
    #[serde(alias = "memory_limit")]
    memory_limit: Option<String>,
    #[serde(alias = "output_limit")]
    output_limit: Option<String>,
    protocol: Protocol,
    eps: Option<f64>,
    spec: Option<PathBuf>,
    generator: Option<PathBuf>,
    reference: Option<PathBuf>,
    validator: Option<PathBuf>,
    checker: Option<PathBuf>,
    solution: Option<PathBuf>,
    include: Vec<PathBuf>,
    max: BTreeMap<String, i64>,
}

fn text_of(path: &Path) -> Result<String> {
    if path.exists() { Ok(decode(&read_file(path)?)?.into_owned()) } else { Ok(String::new()) }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The programs whose names start with the first of `prefixes` that any does. A source wins over
/// an executable, which is probably an old build of it.
fn programs(files: &[PathBuf], prefixes: &[&str]) -> Vec<PathBuf> {
    let is_executable = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
            && path
                .extension()
                .is_none_or(|extension| NOT_PROGRAMS.iter().all(|&other| extension != other))
    };
    let starting = |prefix: &&str| {
        let named =
            files.iter().filter(|path| name_of(path).to_lowercase().starts_with(*prefix)).cloned();
        let (sources, others): (Vec<_>, Vec<_>) =
            named.partition(|path| language::by_extension(path).is_some());
        Some(if sources.is_empty() {
            others.into_iter().filter(is_executable).collect()
        } else {
            sources
        })
        .filter(|found: &Vec<_>| !found.is_empty())
    };
    prefixes.iter().find_map(starting).unwrap_or_default()
}

fn sample(path: &Path) -> Option<StoredCase> {
    let name = name_of(path);
    let answers = match [".in", ".in.txt"]
        .into_iter()
        .find_map(|ending| Some((name.strip_suffix(ending)?, &ending[3..])))
    {
        Some((stem, rest)) => {
            ["out", "ans"].map(|kind| path.with_file_name(format!("{stem}.{kind}{rest}"))).to_vec()
        }
        None if name.starts_with("testcase")
            && !name.contains(".out")
            && !name.ends_with(".ans")
            && language::by_extension(path).is_none() =>
        {
            Vec::new()
        }
        None => return None,
    };
    Some(StoredCase::sample(path.to_owned(), answers, None))
}

pub fn printed_sample(program: &Program, path: &Path) -> Result<StoredCase> {
    let answer = path.with_file_name(name_of(path) + ".out");
    Ok(StoredCase::sample(path.to_owned(), vec![answer], Some(output_of(program, &[])?)))
}

/// Collections of problems keep one `testlib.h` for all of them.
fn shared_headers(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let places =
        folder.ancestors().flat_map(|above| [above.to_owned(), above.join("third_party/testlib")]);
    places.into_iter().find(|place| place.join("testlib.h").is_file())
}

pub fn discover(folder: &Path) -> Result<Package> {
    let toml_path = folder.join("problem.toml");
    let in_toml = || toml_path.display().to_string();
    let settings: Settings =
        text_of(&toml_path).and_then(|text| Ok(toml::from_str(&text)?)).with_context(in_toml)?;
    let yaml = text_of(&folder.join("metadata.yaml")).context("metadata.yaml")?;
    let metadata = |key: &str| {
        yaml.lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(':')?.split_whitespace().next())
    };
    let number =
        |key: &str| metadata(key)?.parse::<u32>().ok().filter(|&number| number > 0).map(u64::from);
    fn checked<T, U>(
        key: &str,
        value: Option<T>,
        parse: impl Fn(T) -> Result<U, String>,
    ) -> Result<Option<U>> {
        value.map(parse).transpose().map_err(|why| anyhow!("{key}: {why}"))
    }
    let limits = StatedLimits {
        time: checked("time-limit", settings.time_limit.as_deref(), units::duration)
            .with_context(in_toml)?
            .or(number("timeLimitMs").map(Duration::from_millis)),
        memory: checked("memory-limit", settings.memory_limit.as_deref(), units::memory)
            .with_context(in_toml)?
            .or(number("memoryLimitMb").map(|megabytes| megabytes * MEGABYTE)),
        output: checked("output-limit", settings.output_limit.as_deref(), units::size)
            .with_context(in_toml)?,
    };
    let mut files = entries(folder)?;
    files.retain(|path| path.is_file());
    let specs: Vec<&PathBuf> = files
        .iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "spec"))
        .collect();
    ensure!(
        specs.len() < 2 || settings.spec.is_some(),
        "{} has several specs; choose one with spec = \"...\" in problem.toml",
        folder.display()
    );
    let stated = |path: Option<PathBuf>| path.map(|path| folder.join(path));
    let pick = |path: Option<PathBuf>, prefixes: &[&str]| {
        stated(path).or_else(|| programs(&files, prefixes).into_iter().next())
    };
    let nested = SAMPLE_FOLDERS
        .iter()
        .map(|name| entries(&folder.join(name)))
        .collect::<Result<Vec<_>>>()?;
    Ok(Package {
        folder: Some(folder.to_owned()),
        name: settings.name.or_else(|| folder_name(folder)),
        owner: Some(Owner { problem: folder.to_owned(), reference: None }),
        spec: stated(settings.spec).or(specs.first().map(|&path| path.clone())),
        generators: stated(settings.generator)
            .map_or_else(|| programs(&files, &["gen"]), |generator| vec![generator]),
        single_generators: programs(&files, &["singlegen"]),
        reference: pick(settings.reference, &["brute", "naive", "correct"]),
        validator: pick(settings.validator, &["validator"]),
        checker: pick(settings.checker, &["checker", "check.c", "check.py"]),
        solution: pick(settings.solution, &["sol", "main"]),
        samples: files
            .iter()
            .chain(nested.iter().flatten())
            .filter_map(|path| sample(path))
            .collect(),
        limits,
        includes: settings
            .include
            .iter()
            .map(|path| folder.join(path))
            .chain(shared_headers(folder))
            .collect(),
        eps: checked("eps", settings.eps, units::tolerance).with_context(in_toml)?,
        protocol: settings.protocol,
        max: settings.max.iter().map(|(name, value)| format!("{name}={value}")).collect(),
        needs_checker: metadata("isSpecialJudge") == Some("true"),
    })
}
