//! A build as a value: edits to a program's sources, and a profile of flags.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cache::{Cache, Key};
use crate::program::edits::{Edit, SUPPORT};

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub profile: Profile,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// As a judge builds it.
    #[default]
    Judge,
    /// As its owner builds it, with the macros that turn debug output on.
    Debug,
    /// As a judge builds it, but it reports a signed overflow and goes on.
    Watched,
    /// With the sanitizers. An overflow is only reported, and uninitialised memory holds what the fill says.
    Checked(Fill),
    /// Instrumented, to guide a search.
    Traced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Pattern,
    Zero,
}

impl From<Profile> for Recipe {
    fn from(profile: Profile) -> Self {
        Self { profile, edits: Vec::new() }
    }
}

/// Writes the texts of a program's files, which keep their places relative to each other. Returns the source's path.
pub fn write_copy(cache: &Cache, paths: &[PathBuf], texts: &[String]) -> Result<PathBuf> {
    let is_above_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let root = paths[0].ancestors().skip(1).find(is_above_all);
    let within = paths.iter().map(|path| Ok(path.strip_prefix(root.unwrap_or("/".as_ref()))?));
    let within = within.collect::<Result<Vec<&Path>>>()?;
    let key = Key::default().with(SUPPORT.1).with_words(&within).with_words(texts);
    let copy = cache.find_or_build(&key, |out| {
        for (path, text) in within.iter().zip(texts) {
            fs::create_dir_all(out.join(path).with_file_name(""))?;
            fs::write(out.join(path), text)?;
        }
        Ok(fs::write(out.join(within[0]).with_file_name(SUPPORT.0), SUPPORT.1)?)
    })?;
    Ok(copy.join(within[0]))
}
