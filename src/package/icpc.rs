//! The ICPC problem package format, legacy and 2025-09. Real packages mix the two, so both are taken everywhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::folder::name_of;
use super::setter::{Expected, Helper, Labelled, Setter, Timing, obstacle};
use super::{Package, Settings, Words};
use crate::corpus::StoredCase;
use crate::engine::Verdict;
use crate::events::Events;
use crate::helpers::Protocol;
use crate::input::{entries, parse_file};
use crate::program::build::folder::{files_under, has_scripts, language_of};
use crate::program::{MEGABYTE, Overlay, language};
use crate::warning::WarningKind;

pub const MARKER: &str = "problem.yaml";

const LABELS: [(&str, Expected); 6] = [
    ("accepted", Expected::Right),
    ("brute_force", Expected::RightOrSlow),
    ("wrong_answer", Expected::Wrong(Some(Verdict::WrongAnswer))),
    ("time_limit_exceeded", Expected::Wrong(Some(Verdict::TimeLimit))),
    ("run_time_error", Expected::Wrong(Some(Verdict::RuntimeError))),
    ("rejected", Expected::Wrong(None)),
];

/// Null if there is no such file.
fn yaml(path: &Path) -> Result<Value> {
    if !path.is_file() {
        return Ok(Value::Null);
    }
    Ok(parse_file(path, |text| Ok(serde_saphyr::from_str::<Option<Value>>(text)?))?
        .unwrap_or_default())
}

/// A string is split; a list is taken as it is.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => {
            items.iter().map(|it| it.as_str().map_or(it.to_string(), str::to_owned)).collect()
        }
        other => vec![other.to_string()],
    }
}

fn number(value: &Value) -> Option<f64> {
    words(value).first()?.parse().ok().filter(|it| (1e-3..1e7).contains(it))
}

fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries(folder)?.into_iter().filter(|it| !name_of(it).starts_with('-')).collect())
}

/// Backups and notes lie beside the programs too.
fn is_program(path: &Path) -> bool {
    obstacle(path) != Some("its language is not supported")
        || path.is_dir()
        || path.extension().is_none_or(|it| {
            ["cs", "hs", "rb", "php", "pl", "ml", "lisp", "scala", "py2", "sh", "pas", "d", "swift"]
                .iter()
                .any(|known| it == *known)
        })
}

struct Reader<'a> {
    root: &'a Path,
    overlay: Overlay,
    events: &'a Events,
}

impl Reader<'_> {
    /// A setting of a test: its own, or that of the nearest group that has one of the keys.
    fn setting(&self, test: &Path, keys: [&str; 2]) -> Result<Value> {
        let groups = test.ancestors().skip(1).take_while(|it| *it != self.root);
        let files = groups
            .flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
        for file in [test.with_extension("yaml")].into_iter().chain(files) {
            let settings = yaml(&file)?;
            if let Some(value) = keys.iter().find_map(|key| settings.get(key)) {
                return Ok(serde_json::from_str(&self.overlay.expand(&value.to_string()))?);
            }
        }
        Ok(Value::Null)
    }

    /// The different values that the tests give it. Samples count only if they are all there is.
    fn settings(&self, tests: &[PathBuf], keys: [&str; 2]) -> Result<Vec<Value>> {
        let secret = tests.iter().filter(|it| it.starts_with(self.root.join("data/secret")));
        let mut values = Vec::new();
        for test in
            if secret.clone().next().is_some() { secret.collect() } else { Vec::from_iter(tests) }
        {
            let value = self.setting(test, keys)?;
            values.extend((!values.contains(&value)).then_some(value));
        }
        Ok(values)
    }

    fn validators(&self, tests: &[PathBuf]) -> Result<Vec<Helper>> {
        let groups = self.settings(tests, ["input_validator_args", "input_validator_flags"])?;
        let mut paths = [
            listed(&self.root.join("input_validators"))?,
            listed(&self.root.join("input_format_validators"))?,
        ]
        .concat();
        paths.retain(|it| is_program(it));
        if let Some((path, why)) = paths.iter().find_map(|it| Some((it, obstacle(it)?))) {
            let message = format!(
                "{} cannot be run: {why}. So no input is made or shrunk, and only the package's own tests run",
                path.display()
            );
            self.events.warn(WarningKind::Skipped, message);
            return Ok(Vec::new());
        }
        let helper = |path: PathBuf| {
            let names = [name_of(&path), name_of(&path.with_extension(""))];
            let own = |group: &Value| match group {
                _ if names[0].ends_with(".ctd") => Vec::new(),
                Value::Object(one) if one.contains_key("flags") => {
                    if names.iter().any(|it| group["name"] == **it) {
                        words(&group["flags"])
                    } else {
                        Vec::new()
                    }
                }
                Value::Object(each) => {
                    names.iter().find_map(|name| each.get(name)).map_or(Vec::new(), words)
                }
                all => words(all),
            };
            Helper { argument_lists: groups.iter().map(own).collect(), path }
        };
        Ok(paths.into_iter().map(helper).collect())
    }

    fn checker(&self, is_custom: bool) -> Result<Option<PathBuf>> {
        let single = self.root.join("output_validator");
        let mut programs =
            if is_custom { listed(&self.root.join("output_validators"))? } else { Vec::new() };
        programs.retain(|it| is_program(it));
        if single.is_dir() {
            let inside = listed(&single)?;
            let is_nested = matches!(&inside[..], [only] if only.is_dir()) && !has_scripts(&single);
            programs = if is_nested { inside } else { vec![single] };
        }
        ensure!(programs.len() < 2, "several output validators are not supported");
        if let Some((path, why)) = programs.first().and_then(|it| Some((it, obstacle(it)?))) {
            bail!("{} cannot be run: {why}", path.display());
        }
        Ok(programs.pop())
    }

    fn solutions(&self) -> Result<Vec<Labelled>> {
        let mut solutions = Vec::new();
        let mut folders: Vec<PathBuf> =
            listed(&self.root.join("submissions"))?.into_iter().filter(|it| it.is_dir()).collect();
        folders.sort_by_key(|folder| {
            LABELS.iter().position(|it| it.0 == name_of(folder)).unwrap_or(usize::MAX)
        });
        for folder in folders {
            let label = name_of(&folder);
            let Some(&(_, expected)) = LABELS.iter().find(|it| it.0 == label) else {
                self.events.warn(
                    WarningKind::Skipped,
                    format!("{} is left out: that label is not supported", folder.display()),
                );
                continue;
            };
            let programs = listed(&folder)?.into_iter().filter(|it| is_program(it));
            solutions.extend(programs.map(|path| Labelled {
                path,
                label: label.clone(),
                expected,
            }));
        }
        Ok(solutions)
    }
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
        *tolerance = Some(crate::units::Tolerance(
            words
                .next()
                .and_then(|it| it.parse().ok())
                .with_context(|| format!("{word} needs a number"))?,
        ));
    }
    Ok(arguments.iter().any(|it| it == "case_sensitive"))
}

fn stated_time(root: &Path, limits: &Value) -> Option<Duration> {
    let text = |name| std::fs::read_to_string(root.join(name)).unwrap_or_default();
    let of_domjudge = || {
        text("domjudge-problem.ini").lines().find_map(|line| {
            Some(line.strip_prefix("timelimit")?.trim_matches([' ', '=', '\'', '"']).to_owned())
        })
    };
    let seconds = number(&limits["time_limit"])
        .or(number(&text(".timelimit").into()))
        .or_else(|| number(&of_domjudge()?.into()));
    seconds.map(Duration::from_secs_f64)
}

/// Its paths start with `root`.
pub fn read(root: &Path, events: &Events) -> Result<(Package, Settings)> {
    let about = yaml(&root.join(MARKER))?;
    let kinds = [words(&about["type"]), words(&about["validation"])].concat();
    if let Some(kind) = kinds
        .iter()
        .find(|it| ["multi-pass", "scoring", "score", "submit-answer"].contains(&it.as_str()))
    {
        bail!("this is a {kind} problem, and those are not supported");
    }
    let is = |kind: &str| kinds.iter().any(|it| it == kind);
    let constants: BTreeMap<String, Value> =
        serde_json::from_value(about["constants"].clone()).unwrap_or_default();
    let constants = constants
        .iter()
        .map(|(name, it)| (name.clone(), words(it.get("value").unwrap_or(it)).join(" ")));
    let overlay = Overlay { constants: constants.collect(), include: Some(root.join("include")) };
    let reader = Reader { root, overlay, events };

    let groups = ["data/sample", "data/secret"].map(|it| root.join(it));
    let mut tests = groups
        .iter()
        .filter(|it| it.is_dir())
        .map(|it| files_under(it))
        .collect::<Result<Vec<_>>>()?
        .concat();
    tests.retain(|it| it.extension().is_some_and(|it| it == "in") && !name_of(it).starts_with('-'));
    let has_extras = reader.settings(&tests, ["args"; 2])?.iter().any(|it| !words(it).is_empty())
        || tests.iter().any(|it| it.with_extension("files").is_dir());
    ensure!(!has_extras, "tests with arguments or files of their own are not supported");

    let of_groups = reader.settings(&tests, ["output_validator_args", "output_validator_flags"])?;
    ensure!(
        of_groups.len() < 2,
        "groups of tests with different arguments for the output validator are not supported"
    );
    let arguments =
        [words(&about["validator_flags"]), of_groups.first().map_or(Vec::new(), words)].concat();
    let mut settings = Settings { protocol: Some(Protocol::Kattis), ..Settings::default() };
    let is_new =
        about["problem_format_version"].as_str().is_some_and(|it| !it.starts_with("legacy"));
    let (checker, mut is_case_sensitive) =
        (reader.checker(is("custom") || is("interactive") || is_new)?, false);
    ensure!(
        checker.is_some() || !is("custom") && !is("interactive"),
        "its output validator is missing"
    );
    match checker {
        None => is_case_sensitive = compare_by(&arguments, &mut settings)?,
        _ if is("interactive") => settings.interactor = checker,
        _ => settings.checker = checker,
    }
    settings.checker_args = Some(Words(arguments));

    let limits = &about["limits"];
    let size = |key: &str, usual: f64| {
        Some((number(&limits[key]).unwrap_or(usual) * MEGABYTE as f64) as u64)
    };
    (settings.time_limit, settings.memory_limit, settings.output_limit) =
        (stated_time(root, limits), size("memory", 2_048.0), size("output", 8.0));
    let multiplier = number(&limits["time_multiplier"])
        .or(number(&limits["time_multipliers"]["ac_to_time_limit"]));
    let timing = Timing {
        multiplier: multiplier.unwrap_or(if is_new { 2.0 } else { 5.0 }),
        resolution: number(&limits["time_resolution"]).unwrap_or(1.0),
    };

    let solutions = reader.solutions()?;
    // As problemtools does. Their limits allow for nothing slower.
    let pypy = language::by_name("pypy").filter(|_| which::which("pypy3").is_ok());
    let in_python =
        solutions.iter().filter(|it| language_of(&it.path).is_some_and(|it| it.name == "python"));
    let languages =
        in_python.filter_map(|it| Some((it.path.canonicalize().ok()?, pypy?, None))).collect();
    let setter = Setter {
        validators: reader.validators(&tests)?,
        timing: settings.time_limit.is_none().then_some(timing),
        is_case_sensitive,
        ..Setter::default()
    };
    let samples = tests
        .into_iter()
        .map(|it| StoredCase::sample(it.clone(), vec![it.with_extension("ans")], None))
        .collect();
    Ok((
        Package {
            samples,
            solutions,
            languages,
            overlay: reader.overlay,
            setter: Some(setter),
            ..Package::default()
        },
        settings,
    ))
}
