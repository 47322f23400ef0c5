//! The ICPC problem package format, legacy and 2025-09. Real packages mix the two, so both are taken everywhere.

mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::yaml::{About, Limits, Positive, Setting, TestSettings};
use super::listing::name_of;
use super::setter::{ANY_FAILURE, CRASH, Helper, Label, Labelled, Setter, TOO_SLOW, Timing, WRONG};
use super::{Definition, Settings, Words};
use crate::corpus::StoredCase;
use crate::helpers::Protocol;
use crate::input::entries;
use crate::program::build::folder::{files_under, has_scripts, language_of};
use crate::program::{MEGABYTE, Overlay, StatedLimits};
use crate::units::Tolerance;

pub const MARKER: &str = "problem.yaml";

const UNSUPPORTED_KINDS: [&str; 4] = ["multi-pass", "scoring", "score", "submit-answer"];
/// Notes, headers and backups lie beside the programs too.
const NOT_PROGRAMS: [&str; 12] =
    ["md", "txt", "yaml", "h", "hpp", "in", "ans", "out", "bak", "orig", "class", "pyc"];
/// The formats' defaults, in mebibytes and seconds.
const USUAL_MEMORY: f64 = 2_048.0;
const USUAL_OUTPUT: f64 = 8.0;
const USUAL_VALIDATION_TIME: f64 = 60.0;

/// The right ones first.
fn labels(is_legacy: bool) -> [Label; 6] {
    let failing = |name, required| {
        Label { sets_time_limit: !is_legacy, ..Label::wrong(name) }.requiring(required)
    };
    let in_legacy = |verdicts| if is_legacy { verdicts } else { &[][..] };
    [
        Label::right("accepted"),
        Label::right("brute_force").requiring(TOO_SLOW).requiring(CRASH),
        failing("wrong_answer", WRONG),
        failing("time_limit_exceeded", TOO_SLOW).permitting(in_legacy(WRONG)),
        failing("run_time_error", CRASH).permitting(in_legacy(ANY_FAILURE)),
        failing("rejected", ANY_FAILURE),
    ]
}

fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries(folder)?.into_iter().filter(|path| !name_of(path).starts_with('-')).collect())
}

fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_other = |path: &PathBuf| {
        let name = name_of(path);
        let has_ending = |extension: &&str| name.ends_with(&format!(".{extension}"));
        name.ends_with('~')
            || name == "__pycache__"
            || path.is_file() && NOT_PROGRAMS.iter().any(has_ending)
    };
    Ok(listed(folder)?.into_iter().filter(|path| !is_other(path)).collect())
}

fn tests(root: &Path) -> Result<Vec<PathBuf>> {
    let mut tests = Vec::new();
    for group in ["data/sample", "data/secret"].map(|group| root.join(group)) {
        if group.is_dir() {
            tests.extend(files_under(&group)?);
        }
    }
    tests.retain(|path| name_of(path).ends_with(".in") && !name_of(path).starts_with('-'));
    Ok(tests)
}

/// Each test's own, or else those of the nearest group. Samples count only if they are all there is.
fn settings_of(
    root: &Path,
    tests: &[PathBuf],
    overlay: &Overlay,
) -> Result<BTreeMap<PathBuf, TestSettings>> {
    let is_secret = |test: &&PathBuf| test.starts_with(root.join("data/secret"));
    let has_secret = tests.iter().any(|test| is_secret(&test));
    let of_test = |test: &PathBuf| {
        let groups = test.ancestors().skip(1).take_while(|group| *group != root);
        let mut files = groups
            .flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
        let own: TestSettings = yaml::read(&test.with_extension("yaml"), overlay)?;
        let settings =
            files.try_fold(own, |inner, file| anyhow::Ok(inner.or(yaml::read(&file, overlay)?)));
        Ok((test.clone(), settings?))
    };
    tests.iter().filter(|test| !has_secret || is_secret(test)).map(of_test).collect()
}

fn distinct<'a>(settings: impl Iterator<Item = &'a Option<Setting>>) -> Vec<Setting> {
    let mut values = Vec::new();
    for value in settings.map(|setting| setting.clone().unwrap_or_default()) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

fn validator(path: PathBuf, groups: &[Setting]) -> Helper {
    let names = [name_of(&path), name_of(&path.with_extension(""))];
    let own = |group: &Setting| match group {
        _ if names[0].ends_with(".ctd") => None,
        Setting::Map(one) if one.contains_key("flags") => {
            let is_meant = one.get("name")?.words().iter().any(|name| names.contains(name));
            is_meant.then(|| one["flags"].words())
        }
        Setting::Map(each) => names.iter().find_map(|name| each.get(name)).map(Setting::words),
        all => Some(all.words()),
    };
    Helper {
        argument_lists: groups.iter().map(|group| own(group).unwrap_or_default()).collect(),
        path,
    }
}

fn add_validators(
    root: &Path,
    tests: &BTreeMap<PathBuf, TestSettings>,
    setter: &mut Setter,
) -> Result<()> {
    let groups = distinct(tests.values().map(|test| &test.input_validator_args));
    for (test, settings) in tests {
        let own = settings.input_validator_args.clone().unwrap_or_default();
        setter.group_of.extend(
            groups.iter().position(|group| *group == own).map(|group| (test.clone(), group)),
        );
    }
    for folder in ["input_validators", "input_format_validators"] {
        let paths = programs(&root.join(folder))?.into_iter();
        setter.validators.extend(paths.map(|path| validator(path, &groups)));
    }
    Ok(())
}

/// What a setter may have meant to be used.
fn oversights(root: &Path, tests: &[StoredCase], settings: &Settings) -> Result<Vec<String>> {
    let unanswered =
        tests.iter().filter(|test| !test.has_answer() && settings.interactor.is_none());
    let mut messages: Vec<String> = unanswered
        .map(|test| {
            format!("{} has no .ans file, so the right solutions answer it", test.path.display())
        })
        .collect();
    if settings.checker.is_none() && settings.interactor.is_none() {
        let unused = programs(&root.join("output_validators"))?.into_iter();
        messages.extend(unused.map(|path| {
            format!("{} is not used, since {MARKER} lacks validation: custom", path.display())
        }));
    }
    Ok(messages)
}

fn output_validator(root: &Path, is_custom: bool) -> Result<Option<PathBuf>> {
    let single = root.join("output_validator");
    let mut found = if is_custom { programs(&root.join("output_validators"))? } else { Vec::new() };
    if single.is_dir() {
        let inside = listed(&single)?;
        let is_nested = matches!(&inside[..], [only] if only.is_dir()) && !has_scripts(&single);
        found = if is_nested { inside } else { vec![single] };
    }
    ensure!(found.len() < 2, "several output validators are not supported");
    Ok(found.pop())
}

fn add_solutions(root: &Path, is_legacy: bool, package: &mut Definition) -> Result<()> {
    let (submissions, labels) = (root.join("submissions"), labels(is_legacy));
    for label in &labels {
        let labelled = |path| Labelled { path, label: label.clone() };
        package
            .solutions
            .extend(programs(&submissions.join(&label.name))?.into_iter().map(labelled));
    }
    for path in programs(&submissions)? {
        if labels.iter().all(|label| label.name != name_of(&path)) {
            package.left_out.push(format!(
                "{} is left out: it is under no label that is supported",
                path.display()
            ));
        }
    }
    let requirements = submissions.join("submissions.yaml");
    if requirements.is_file() {
        package.left_out.push(format!(
            "{} is not read, so each label has its usual meaning",
            requirements.display()
        ));
    }
    Ok(())
}

/// The default checker's arguments, as our own settings. Returns whether case matters.
fn compare_by(arguments: &[String], settings: &mut Settings) -> Result<bool> {
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let tolerance = match word {
            "case_sensitive" => continue,
            "space_change_sensitive" => {
                settings.exact_spaces = true;
                continue;
            }
            "float_tolerance" => &mut settings.eps,
            "float_absolute_tolerance" => &mut settings.abs_eps,
            "float_relative_tolerance" => &mut settings.rel_eps,
            _ => bail!("the default output validator has no argument {word}"),
        };
        let number = words.next().and_then(|number| number.parse().ok());
        *tolerance = Some(Tolerance(number.with_context(|| format!("{word} needs a number"))?));
    }
    Ok(arguments.iter().any(|word| word == "case_sensitive"))
}

/// DOMjudge has two files of its own for the time.
fn stated_limits(root: &Path, limits: Limits) -> Result<StatedLimits> {
    let text = |name| std::fs::read_to_string(root.join(name)).ok();
    let of_ini = || {
        let ini = text("domjudge-problem.ini")?;
        let value = ini.lines().find_map(|line| line.strip_prefix("timelimit"))?;
        Some(value.trim_matches([' ', '=', '\'', '"']).to_owned())
    };
    let time = match limits.time_limit {
        None => text(".timelimit").or_else(of_ini).map(Positive::try_from).transpose()?,
        stated => stated,
    };
    let or = |stated: Option<Positive>, usual: f64| stated.map_or(usual, |number| number.0);
    let size = |mebibytes: f64| Some((mebibytes * MEGABYTE as f64) as u64);
    Ok(StatedLimits {
        time: time.map(|seconds| Duration::from_secs_f64(seconds.0)),
        memory: size(or(limits.memory, USUAL_MEMORY)),
        output: size(or(limits.output, USUAL_OUTPUT)),
        checker_time: Some(Duration::from_secs_f64(or(
            limits.validation_time,
            USUAL_VALIDATION_TIME,
        ))),
        ..StatedLimits::default()
    })
}

fn timing(limits: Limits, is_legacy: bool) -> Timing {
    let multiplier =
        limits.time_multiplier.or(limits.time_multipliers.and_then(|all| all.ac_to_time_limit));
    Timing {
        multiplier: multiplier.map_or(if is_legacy { 5.0 } else { 2.0 }, |number| number.0),
        resolution: limits.time_resolution.map_or(1.0, |number| number.0),
    }
}

/// `name` stands for `name.value`.
fn constants(about: &About) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, constant) in about.constants.iter().flatten() {
        let variants = match constant {
            Setting::Map(variants) => variants.clone(),
            scalar => [("value".to_owned(), scalar.clone())].into(),
        };
        for (variant, value) in variants {
            let text = if let Setting::Text(text) = value { text } else { String::new() };
            if variant == "value" {
                constants.push((name.clone(), text.clone()));
            }
            constants.push((format!("{name}.{variant}"), text));
        }
    }
    constants
}

/// Its paths start with `root`.
pub fn read(root: &Path) -> Result<(Definition, Setter, Settings)> {
    let about: About = yaml::read(&root.join(MARKER), &Overlay::default())?;
    let kinds = [about.kind.words(), about.validation.words()].concat();
    let is = |kind: &str| kinds.iter().any(|stated| stated == kind);
    if let Some(kind) = UNSUPPORTED_KINDS.into_iter().find(|kind| is(kind)) {
        bail!("this is a {kind} problem, and those are not supported");
    }
    let is_legacy =
        about.problem_format_version.as_ref().is_none_or(|version| version.starts_with("legacy"));
    let overlay = Overlay {
        constants: constants(&about),
        include: Some(root.join("include")),
        graders: Vec::new(),
    };

    let tests = tests(root)?;
    let groups = settings_of(root, &tests, &overlay)?;
    let has_extras =
        groups.values().flat_map(|group| &group.args).any(|args| !args.words().is_empty())
            || tests.iter().any(|test| test.with_extension("files").is_dir());
    ensure!(!has_extras, "tests with arguments or files of their own are not supported");
    let of_checker = distinct(groups.values().map(|group| &group.output_validator_args));
    ensure!(
        of_checker.len() < 2,
        "groups of tests with different arguments for the output validator are not supported"
    );
    let arguments: Vec<String> =
        [&about.validator_flags].into_iter().chain(&of_checker).flat_map(Setting::words).collect();

    let (mut settings, mut setter) = (Settings::default(), Setter::default());
    let is_custom = is("custom") || is("interactive");
    match output_validator(root, is_custom || !is_legacy)? {
        None if is_custom => bail!("its output validator is missing"),
        None => setter.is_case_sensitive = compare_by(&arguments, &mut settings)?,
        interactor if is("interactive") => settings.interactor = interactor,
        checker => settings.checker = checker,
    }
    (settings.protocol, settings.checker_args) = (Some(Protocol::Kattis), Some(Words(arguments)));
    add_validators(root, &groups, &mut setter)?;

    let with_answer =
        |test: PathBuf| StoredCase::test(test.clone(), Some(test.with_extension("ans")));
    let limits = about.limits.unwrap_or_default();
    let mut package = Definition {
        samples: tests.into_iter().map(with_answer).collect(),
        limits: stated_limits(root, limits)?,
        overlay,
        ..Definition::default()
    };
    package.left_out = oversights(root, &package.samples, &settings)?;
    add_solutions(root, is_legacy, &mut package)?;
    setter.timing = package.limits.time.is_none().then(|| timing(limits, is_legacy));
    // As problemtools does. Their limits allow for nothing slower.
    setter.on_pypy = package.solutions.iter().map(|solution| solution.path.clone()).collect();
    setter
        .on_pypy
        .retain(|path| language_of(path).is_some_and(|language| language.name == "python"));
    Ok((package, setter, settings))
}
