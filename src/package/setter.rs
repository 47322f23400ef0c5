//! What a setter's package has beyond a folder of ours, whichever format it is in.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::engine::Verdict;
use crate::input::read_file;
use crate::program::build::folder::{has_scripts, language_of};

/// Its tests are the package's samples. They are trusted, so neither validated nor checked against the reference.
#[derive(Default)]
pub struct Setter {
    pub validators: Vec<Helper>,
    /// Generators with the arguments that the package's own tests give them.
    pub generators: Vec<Helper>,
    /// Tests that are only a generator's line: their names, and that line.
    pub unmade_tests: Vec<(PathBuf, PathBuf, Vec<String>)>,
    /// Set if the time limit is left to be measured.
    pub timing: Option<Timing>,
    pub is_case_sensitive: bool,
}

#[derive(Clone)]
pub struct Helper {
    pub path: PathBuf,
    pub argument_lists: Vec<Vec<String>>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub multiplier: f64,
    pub resolution: f64,
}

#[derive(Clone)]
pub struct Labelled {
    pub path: PathBuf,
    /// In the package's own words.
    pub label: String,
    pub expected: Expected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Right,
    /// It may run out of time or memory, but is never wrong.
    RightOrSlow,
    /// With this verdict, if the label names one.
    Wrong(Option<Verdict>),
}

impl Timing {
    /// Until the limit is known, accepted solutions get this.
    pub const GENEROUS: Duration = Duration::from_secs(20);

    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::try_from_secs_f64(steps * self.resolution).unwrap_or(Self::GENEROUS)
    }
}

/// Why a package's program cannot be run, if it cannot.
pub fn obstacle(path: &Path) -> Option<&'static str> {
    let first_line = || {
        read_file(path).map_or(String::new(), |text| {
            String::from_utf8_lossy(&text).lines().next().unwrap_or("").to_owned()
        })
    };
    match path.extension().and_then(|it| it.to_str()) {
        Some("viva") => Some("VIVA is not supported"),
        Some("ctd") => None,
        Some("py") if first_line().starts_with("#!") && first_line().contains("python2") => {
            Some("Python 2 is not supported")
        }
        _ if has_scripts(path) || language_of(path).is_some() => None,
        _ => Some("its language is not supported"),
    }
}
