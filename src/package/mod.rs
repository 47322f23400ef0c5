//! The files and settings that make up a user's problem.

pub mod folder;
pub mod starter;

use std::path::{Path, PathBuf};

use crate::corpus::{Owner, StoredCase};
use crate::helpers::Protocol;
use crate::program::allowance::StatedLimits;
use crate::program::build::Source;
use crate::text::counted;

#[derive(Default)]
pub struct Package {
    /// Set if the parts were found in a folder.
    pub folder: Option<PathBuf>,
    pub name: Option<String>,
    pub owner: Option<Owner>,
    pub spec: Option<PathBuf>,
    pub generators: Vec<PathBuf>,
    /// Programs that print one fixed case.
    pub single_generators: Vec<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    /// Tested when no program is named.
    pub solution: Option<PathBuf>,
    pub samples: Vec<StoredCase>,
    pub limits: StatedLimits,
    pub includes: Vec<PathBuf>,
    pub eps: Option<f64>,
    pub protocol: Protocol,
    pub max: Vec<String>,
    /// The folder says that several answers can be right.
    pub needs_checker: bool,
}

/// The name of a folder, even one written as `.`.
pub fn folder_name(folder: &Path) -> Option<String> {
    let named = folder
        .file_name()
        .map_or_else(|| folder.canonicalize().ok(), |_| Some(folder.to_owned()))?;
    Some(named.file_name()?.to_string_lossy().into_owned())
}

impl Package {
    pub fn of_spec(path: &Path) -> Self {
        Self {
            name: path.file_stem().map(|stem| stem.to_string_lossy().into_owned()),
            owner: Some(Owner { problem: path.to_owned(), reference: None }),
            spec: Some(path.to_owned()),
            ..Self::default()
        }
    }

    pub fn of_generator(path: &Path, reference: Option<&Path>) -> Self {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Self {
            name: folder_name(folder).map(|name| name.trim_start_matches('.').to_owned()),
            owner: Some(Owner {
                problem: path.to_owned(),
                reference: reference.map(Path::to_owned),
            }),
            ..Self::default()
        }
    }

    /// What was picked from a folder, so that a wrong pick does not go unnoticed.
    pub fn summary(&self, solution: Option<&Source>) -> Option<String> {
        let folder = self.folder.as_ref()?;
        let role = |role: &str, paths: &[PathBuf]| {
            let names: Vec<String> = paths
                .iter()
                .map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string())
                .collect();
            (!names.is_empty()).then(|| format!("{role} {}", names.join(" and ")))
        };
        let picks = [
            role("spec", self.spec.as_slice()),
            role("generator", &self.generators),
            role("reference", self.reference.as_slice()),
            role("validator", self.validator.as_slice()),
            role("checker", self.checker.as_slice()),
            solution
                .and_then(|_| role("solution", self.solution.as_slice()))
                .map(|pick| pick + " (name another program to test that)"),
            (!self.samples.is_empty()).then(|| counted(self.samples.len() as u64, "sample")),
            role("a fixed case from", &self.single_generators),
        ];
        let is_unchecked = self.needs_checker && self.checker.is_none() && self.eps.is_none();
        let warning = if is_unchecked {
            "\nThe problem has several right answers, but no checker: a mismatch may be no fault. See --checker and --eps"
        } else {
            ""
        };
        Some(format!(
            "in {}: {}{warning}",
            folder.display(),
            picks.into_iter().flatten().collect::<Vec<_>>().join(", ")
        ))
    }
}
