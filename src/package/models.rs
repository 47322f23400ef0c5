//! The files that a language model wrote, and how such a file says so.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Definition, Part};
use crate::input::decode;

/// It stands in the first line of such a file, which the user may delete to vouch for it.
pub const MODEL_WRITTEN: &str = "Written by a language model";
/// The mark is at the start of its line, in any encoding.
const MARKED_BYTES: u64 = 256;

fn is_model_written(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MARKED_BYTES).read_to_end(&mut start));
    read.is_ok() && decode(&start).lines().next().is_some_and(|line| line.contains(MODEL_WRITTEN))
}

impl Definition {
    pub fn files_of(&self, part: Part) -> &[PathBuf] {
        match part {
            Part::Spec => self.settings.spec.as_slice(),
            Part::Validator => self.settings.validator.as_slice(),
            Part::Generator => &self.generators,
            Part::Interactor => self.settings.interactor.as_slice(),
            Part::Reference => self.settings.reference.as_slice(),
            Part::Checker => self.settings.checker.as_slice(),
        }
    }

    pub fn is_own(&self, path: &Path) -> bool {
        self.own_files.iter().any(|own| own == path)
    }

    pub fn set_file(&mut self, part: Part, path: Option<PathBuf>) {
        match part {
            Part::Spec => self.settings.spec = path,
            Part::Validator => self.settings.validator = path,
            Part::Generator => self.generators = Vec::from_iter(path),
            Part::Interactor => self.settings.interactor = path,
            Part::Reference => self.settings.reference = path,
            Part::Checker => (self.settings.checker, self.has_cph_checker) = (path, false),
        }
    }

    pub fn model_written(&self) -> Vec<(Part, PathBuf)> {
        let with_files = Part::ALL
            .into_iter()
            .flat_map(|part| self.files_of(part).iter().map(move |path| (part, path.clone())));
        with_files.filter(|(_, path)| is_model_written(path)).collect()
    }
}
