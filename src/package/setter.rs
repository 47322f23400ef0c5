//! What a setter's package has beyond a folder of ours, whichever format it is in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail};
use regex_lite::Regex;

use super::{Definition, Settings};
use crate::engine::Verdict::{self, *};
use crate::events::Events;
use crate::input::{decode, read_file};
use crate::program::build::folder::{has_scripts, language_of};
use crate::program::{LimitOrigin, language};
use crate::warning::WarningKind;

/// Judges differ on whether too much output is a wrong answer or a crash, and a flaky failure may be either.
pub const WRONG: &[Verdict] = &[WrongAnswer, OutputLimit, Flaky];
pub const CRASH: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit, Flaky];
pub const TOO_SLOW: &[Verdict] = &[TimeLimit];
pub const TOO_COSTLY: &[Verdict] = &[TimeLimit, MemoryLimit];
pub const ANY_FAILURE: &[Verdict] =
    &[WrongAnswer, RuntimeError, TimeLimit, MemoryLimit, OutputLimit, Flaky];

/// Its tests are the package's samples, which are not checked against the reference.
#[derive(Default)]
pub struct Setter {
    pub validators: Vec<Helper>,
    /// One more cannot be run, so nothing vouches for a new input.
    pub lacks_a_validator: bool,
    /// For a test, which of the validators' lists of arguments is its own.
    pub group_of: BTreeMap<PathBuf, usize>,
    /// Its tests may have been written on Windows, and their line ends are no fault.
    pub converts_line_ends: bool,
    /// The first solution alone says what the answers are.
    pub has_main_solution: bool,
    /// Generators with the arguments that the package's own tests give them.
    pub generators: Vec<Helper>,
    pub unmade_tests: Vec<UnmadeTest>,
    /// Set if the time limit is left to be measured.
    pub timing: Option<Timing>,
    pub is_case_sensitive: bool,
    /// The solutions that its judge runs on PyPy.
    pub on_pypy: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Helper {
    pub path: PathBuf,
    pub argument_lists: Vec<Vec<String>>,
}

/// A test that is only a generator's line.
pub struct UnmadeTest {
    pub name: PathBuf,
    pub generator: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub multiplier: f64,
    pub resolution: f64,
}

#[derive(Clone)]
pub struct Labelled {
    pub path: PathBuf,
    pub label: Label,
}

/// What a package says of a solution's verdicts on its tests.
#[derive(Clone)]
pub struct Label {
    /// In the package's own words.
    pub name: String,
    /// Whatever it answers is right.
    pub is_right: bool,
    /// The ways in which it may fail.
    pub permitted: Vec<Verdict>,
    /// Unless there are none, some test must give one of these.
    pub required: Vec<Verdict>,
    /// Its time counts where the limit is left to be measured.
    pub sets_time_limit: bool,
}

impl Label {
    pub fn right(name: &str) -> Self {
        Self { is_right: true, sets_time_limit: true, ..Self::wrong(name) }
    }

    pub fn wrong(name: &str) -> Self {
        let name = name.to_owned();
        Self {
            name,
            is_right: false,
            permitted: Vec::new(),
            required: Vec::new(),
            sets_time_limit: false,
        }
    }

    pub fn permitting(mut self, verdicts: &[Verdict]) -> Self {
        self.permitted.extend(verdicts);
        self.sets_time_limit &= !verdicts.contains(&TimeLimit);
        self
    }

    pub fn requiring(mut self, verdicts: &[Verdict]) -> Self {
        self.required.extend(verdicts);
        self.permitting(verdicts)
    }

    pub fn permits_any_failure(&self) -> bool {
        ANY_FAILURE.iter().all(|verdict| self.permitted.contains(verdict))
    }
}

impl Timing {
    /// Until the limit is known, the solutions that set it get this.
    pub const GENEROUS: Duration = Duration::from_secs(20);

    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::try_from_secs_f64(steps * self.resolution).unwrap_or(Self::GENEROUS)
    }
}

fn is_python_2(path: &Path) -> bool {
    const SIGNS: &str = r#"(?m)\A#!.*(python|pypy)2|^\s*print +["'\w]|^[^#\n]*\braw_input\("#;
    static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(SIGNS).expect("a valid pattern"));
    read_file(path).is_ok_and(|bytes| {
        let text = decode(&bytes);
        REGEX.is_match(&text) && !text.lines().next().is_some_and(|first| first.contains("python3"))
    })
}

/// Why a package's program cannot be run, if it cannot.
pub fn obstacle(path: &Path) -> Option<&'static str> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("viva") => Some("VIVA is not supported"),
        Some("ctd") => None,
        Some("py") if is_python_2(path) => Some("Python 2 is not supported"),
        _ if has_scripts(path) || language_of(path).is_some() => None,
        _ => Some("its language is not supported"),
    }
}

/// Takes out of a package as it was read what cannot be run here, and names it.
pub fn keep_what_runs(
    package: &mut Definition,
    setter: &mut Setter,
    found: &Settings,
    events: &Events,
) -> Result<()> {
    for path in found.checker.iter().chain(&found.interactor) {
        if let Some(why) = obstacle(path) {
            bail!("{} cannot be run: {why}", path.display());
        }
    }
    let skip = |message: String| events.warn(WarningKind::Skipped, message);
    setter.validators.retain(|helper| {
        let Some(why) = obstacle(&helper.path) else { return true };
        // As with validate.py.old. The judge does not run it either.
        if helper.path.is_file() && obstacle(&helper.path.with_extension("")).is_none() {
            skip(format!(
                "{} is left out, since its name marks it as unused",
                helper.path.display()
            ));
            return false;
        }
        skip(format!(
            "{} cannot be run: {why}. So it checks no test, and no input is made or shrunk",
            helper.path.display()
        ));
        setter.lacks_a_validator = true;
        false
    });
    setter.unmade_tests.retain(|test| {
        let Some(why) = obstacle(&test.generator) else { return true };
        skip(format!(
            "{} is left out, since {} cannot be run: {why}",
            test.name.display(),
            test.generator.display()
        ));
        false
    });
    setter.generators.retain(|helper| {
        let Some(why) = obstacle(&helper.path) else { return true };
        skip(format!("{} makes no new cases: {why}", helper.path.display()));
        false
    });
    package.solutions.retain(|solution| {
        let Some(why) = obstacle(&solution.path) else { return true };
        package.left_out.push(format!("{} is left out: {why}", solution.path.display()));
        false
    });
    choose_pypy(package, setter, events);
    package.limits.origin = LimitOrigin::Package;
    Ok(())
}

fn choose_pypy(package: &mut Definition, setter: &Setter, events: &Events) {
    let Some(pypy) = language::by_name("pypy").filter(|_| !setter.on_pypy.is_empty()) else {
        return;
    };
    if pypy.tool.names.iter().any(|name| which::which(name).is_ok()) {
        let paths = setter.on_pypy.iter().filter_map(|path| path.canonicalize().ok());
        package.languages.extend(paths.map(|path| (path, pypy, None)));
    } else {
        events.note(
            "PyPy is not installed, so the package's Python solutions run on CPython, which may be many times slower; install pypy3",
        );
    }
}
