//! Finds a problem's parts in its folder, by their names and by `problem.toml`.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::setter::{self, ANY_FAILURE, Label, Labelled, TOO_COSTLY, Timing};
use super::settings::Settings;
use super::{Package, icpc, polygon};
use crate::corpus::{Owner, StoredCase};
use crate::events::Events;
use crate::input::{entries, parse_file};
use crate::program::language;
use crate::statement;

const SAMPLE_FOLDERS: [&str; 4] = ["sample", "samples", "test", "data/sample"];
const STATEMENTS: [&str; 4] = ["statement.txt", "statement.md", "statement.html", "statement.htm"];
const REFERENCES: [&str; 3] = ["brute", "naive", "correct"];
const NOT_PROGRAMS: [&str; 7] = ["in", "out", "ans", "txt", "spec", "md", "h"];

pub fn name_of(path: &Path) -> String {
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

/// `d.html`, `d.md` and `d.txt` for the stem `d`, apart from other texts of the user's.
pub fn own_statements(stem: &Path) -> Vec<PathBuf> {
    let paths = ["html", "md", "txt"].map(|extension| stem.with_added_extension(extension));
    paths.into_iter().filter(|path| path.is_file() && statement::load(path).is_ok()).collect()
}

/// Those that may be the program's: its own, or else all but those of other pasted problems.
fn specs_for(stem: Option<&Path>, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_spec = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "spec");
    let (own, mut others): (Vec<PathBuf>, Vec<PathBuf>) = files
        .iter()
        .filter(is_spec)
        .cloned()
        .partition(|path| path.file_stem() == stem.and_then(Path::file_name));
    let is_shared = |spec: &PathBuf| {
        let is_of_the_folder = spec.file_stem().is_some_and(|stem| stem == "statement");
        stem.is_none() || is_of_the_folder || own_statements(&spec.with_extension("")).is_empty()
    };
    others.retain(is_shared);
    if own.is_empty() { others } else { own }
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

/// The name of a folder, even one written as `.`.
pub fn name(folder: &Path) -> String {
    let is_named = folder.file_name().is_some();
    name_of(&if is_named { folder.to_owned() } else { folder.canonicalize().unwrap_or_default() })
}

fn of_setter(
    folder: &Path,
    files: &[PathBuf],
    flags: Settings,
    events: &Events,
) -> Result<Package> {
    let read = || {
        let is_icpc = folder.join(icpc::MARKER).is_file();
        let (mut package, mut setter, found) =
            if is_icpc { icpc::read(folder)? } else { polygon::read(folder, events)? };
        setter::keep_what_runs(&mut package, &mut setter, &found, events)?;
        anyhow::Ok((package, setter, found))
    };
    let (mut package, mut setter, mut found) =
        read().with_context(|| folder.display().to_string())?;
    package.solutions.extend(labelled(files));
    package.solutions.sort_by_key(|solution| !solution.label.is_right);
    let first_right = package.solutions.first().filter(|solution| solution.label.is_right);
    found.reference = first_right.map(|solution| solution.path.clone());
    if flags.time_limit.is_some() {
        setter.timing = None;
    }
    if flags.validator.is_some() {
        (setter.validators, setter.group_of, setter.lacks_a_validator) = Default::default();
    }
    if flags.generator.is_some()
        || flags.statement.is_some()
        || setter.validators.is_empty()
        || setter.lacks_a_validator
    {
        setter.generators.clear();
    }
    if setter.timing.is_some() {
        package.limits.time = Some(Timing::GENEROUS);
    }
    Ok(Package {
        name: name(folder),
        folder: Some(folder.to_owned()),
        owner: Some(Owner { problem: folder.to_owned(), reference: None }),
        settings: flags.over(found, "".as_ref()),
        setter: Some(setter),
        ..package
    })
}

pub fn brute_force() -> Label {
    Label::right("brute-force").permitting(TOO_COSTLY)
}

/// How the names of labelled solutions start, the right ones first.
fn prefixes() -> [(&'static str, Label); 6] {
    [
        ("correct", Label::right("accepted")),
        ("brute", brute_force()),
        ("naive", brute_force()),
        ("wrong", Label::wrong("wrong-answer").requiring(ANY_FAILURE)),
        ("slow", Label::wrong("time-limit").requiring(TOO_COSTLY).permitting(ANY_FAILURE)),
        ("rejected", Label::wrong("rejected").requiring(ANY_FAILURE)),
    ]
}

/// What a check of this folder does not run. A file with a solution's stem is taken for its build or its output.
fn left_out(files: &[PathBuf], marker: Option<&str>) -> Vec<String> {
    let solutions = labelled(files);
    let is_missed = |path: &&PathBuf| {
        prefixes().iter().any(|(prefix, _)| name_of(path).to_lowercase().starts_with(prefix))
            && solutions.iter().all(|solution| solution.path.file_stem() != path.file_stem())
            && path
                .extension()
                .is_some_and(|extension| NOT_PROGRAMS.iter().all(|&other| extension != other))
    };
    let missed = files.iter().filter(is_missed);
    let of_package = marker.map(|marker| format!(
        "the tests and solutions of {marker} are left out, since the folder has a spec, a generator or a problem.toml"
    ));
    missed
        .map(|path| format!("{} is left out: its language is not supported", path.display()))
        .chain(of_package)
        .collect()
}

fn labelled(files: &[PathBuf]) -> Vec<Labelled> {
    let of_kind = |(prefix, label): (&str, Label)| {
        programs(files, &[prefix])
            .into_iter()
            .map(move |path| Labelled { path, label: label.clone() })
    };
    prefixes().into_iter().flat_map(of_kind).collect()
}

/// The parts that `problem.toml` does not name, by the names of the files.
fn find_parts(
    found: &mut Settings,
    specs: Vec<PathBuf>,
    files: &[PathBuf],
    flags: &Settings,
    events: &Events,
) {
    for (part, named) in [
        (&mut found.spec, specs),
        (&mut found.reference, programs(files, &REFERENCES)),
        (&mut found.validator, programs(files, &["validator"])),
        (&mut found.checker, programs(files, &["checker", "check.c", "check.py"])),
        (&mut found.solution, programs(files, &["sol", "main"])),
    ] {
        *part = part.take().or(named.first().and_then(|path| Some(path.file_name()?.into())));
    }
    if let Some(name) = programs(files, &["interactor"]).first().map(|path| name_of(path))
        && found.interactor.is_none()
        && flags.interactor.is_none()
    {
        // Solutions are often compared offline, on the interactor's input, with the interactor left beside them.
        match found.reference.is_some() || flags.reference.is_some() {
            true => events.note(format!(
                "{name} is not used, since there is a reference; to use both, put interactor = {name:?} in problem.toml"
            )),
            false => found.interactor = Some(name.into()),
        }
    }
}

pub fn open(
    folder: &Path,
    program: Option<&Path>,
    flags: Settings,
    events: &Events,
) -> Result<Package> {
    let path = folder.join("problem.toml");
    let read = || parse_file(&path, |text| Ok(toml::from_str(text)?));
    let mut found = if path.exists() { read()? } else { Settings::default() };
    let mut files = entries(folder)?;
    files.retain(|path| path.is_file());
    let stem = program.map(|program| program.with_extension(""));
    let stem = stem.and_then(|stem| Some(folder.join(stem.file_name()?)));
    let specs = specs_for(stem.as_deref(), &files);
    let mut generators = programs(&files, &["gen"]);
    let makes_inputs = !generators.is_empty() && !programs(&files, &REFERENCES).is_empty();
    let marker =
        [icpc::MARKER, polygon::MARKER].into_iter().find(|marker| folder.join(marker).is_file());
    if marker.is_some() && !path.exists() && specs.is_empty() && !makes_inputs {
        return of_setter(folder, &files, flags, events);
    }
    ensure!(
        specs.len() < 2 || found.spec.is_some(),
        "{} has several specs; choose one with spec = \"...\" in problem.toml",
        folder.display()
    );
    find_parts(&mut found, specs, &files, &flags, events);
    // A statement that is asked for goes before the folder's spec and generators; one that is found, after them.
    if flags.statement.is_some() {
        (found.spec, found.generator, generators) = Default::default();
    }
    let has_generator =
        found.generator.is_some() || flags.generator.is_some() || !generators.is_empty();
    let shared = STATEMENTS
        .iter()
        .find_map(|name| files.iter().find(|path| name_of(path).eq_ignore_ascii_case(name)));
    let named = stem.iter().flat_map(|stem| own_statements(stem)).chain(shared.cloned()).next();
    found.statement = found.statement.or(named.map(|path| name_of(&path).into()));
    if has_generator && found.spec.is_none() {
        found.statement = None;
    }
    let mut package = Package {
        name: name(folder),
        folder: Some(folder.to_owned()),
        owner: Some(Owner { problem: folder.to_owned(), reference: None }),
        limits: found.limits(),
        settings: flags.over(found, folder),
        generators,
        solutions: labelled(&files),
        single_generators: programs(&files, &["singlegen"]),
        left_out: left_out(&files, marker),
        ..Package::default()
    };
    for nested in SAMPLE_FOLDERS {
        files.extend(entries(&folder.join(nested))?);
    }
    package.samples = files.iter().filter_map(|path| sample(path)).collect();
    let program = program.map(Path::to_owned).or(package.settings.solution.clone());
    package.prob = super::cph::complete(&mut package, folder, program.as_deref())?;
    super::testcase_ac::complete(&mut package, folder)?;
    Ok(package)
}
