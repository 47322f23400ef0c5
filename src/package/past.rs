//! Puts a problem's files away when another takes its name, and keeps copies of replaced files. It deletes nothing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::history::Occasion;
use super::listing::File;
use super::roles::{Part, Role};
use super::{Definition, samples};
use crate::corpus::{self, Identity, StoredCase};
use crate::events::Events;

const FOLDER: &str = "stress-past";

/// A new folder for one problem, laid out as its own was.
pub struct Past {
    path: PathBuf,
    name: String,
}

/// A free name for a copy of the file.
pub fn backup_of(path: &Path) -> PathBuf {
    let mut backup = path.with_added_extension("bak");
    while backup.symlink_metadata().is_ok() {
        backup.add_extension("bak");
    }
    backup
}

impl Past {
    pub(super) fn new(beside: &Path, name: &str) -> Self {
        let mut paths = (1..).map(|number| beside.join(FOLDER).join(format!("{name}-{number}")));
        Self {
            path: paths.find(|path| !path.exists()).expect("the numbers do not end"),
            name: name.to_owned(),
        }
    }

    pub(super) fn shown(&self) -> String {
        self.path.strip_prefix(".").unwrap_or(&self.path).display().to_string()
    }

    pub(super) fn take_cases(&self, cases: &[StoredCase]) -> Result<()> {
        let corpus = corpus::Folder::new(&self.path.join("corpus"), &self.name, None)?;
        cases.iter().try_for_each(|case| corpus.take_over(case).map(drop))
    }

    fn take_file(&self, path: &Path, folder: &Path) -> Result<()> {
        let kept = self.path.join(path.strip_prefix(folder)?);
        fs::create_dir_all(kept.with_file_name(""))
            .and_then(|()| fs::rename(path, &kept))
            .with_context(|| format!("cannot move {} to {}", path.display(), self.shown()))
    }
}

impl Definition {
    /// Puts away what belongs to another problem than `new`, which is taking this one's name.
    pub fn make_way_for(mut self, new: &Identity, root: &Path, events: &Events) -> Result<()> {
        let cases = self.find_home(root, events)?.cases()?;
        let Some(files) = &self.home.files else { return Ok(()) };
        let now = Occasion::new(Some(new.clone()), None, None);
        let has_other_page =
            self.statement.as_ref().is_some_and(|old| !old.identity.is_same_problem(new));
        let is_old = |path: &Path| files.history.is_of_another(path, &now);
        let is_on_the_new_page = |sample: StoredCase| {
            sample.input().is_ok_and(|input| {
                sample
                    .answer()
                    .is_ok_and(|answer| new.has_sample(&input, &answer.unwrap_or_default()))
            })
        };
        // People often paste only after a wrong answer, so a helper that has not run may be for the new problem.
        let goes = |file: &&File| match file.role {
            Role::Solution => false,
            Role::Settings if file.owner.is_empty() => false,
            Role::Statement => crate::statement::load(&file.path)
                .is_ok_and(|old| !old.identity.is_same_problem(new)),
            Role::Sample if samples::read(&file.path).is_some_and(is_on_the_new_page) => false,
            Role::Sample | Role::Settings | Role::Part(Part::Spec) => {
                is_old(&file.path).unwrap_or(has_other_page)
            }
            Role::Part(_) | Role::FixedCase => is_old(&file.path) == Some(true),
        };
        let old_files = Vec::from_iter(files.claim.files().chain(&files.outdated).filter(goes));
        let case_goes = |case: &StoredCase| {
            is_old(&case.path).or(case.is_of_another(new)).unwrap_or(has_other_page)
        };
        let old_cases = Vec::from_iter(cases.into_iter().filter(case_goes));
        let past = Past::new(&files.path, &files.name());
        // The statement goes last, so that a paste which is cut short can be repeated.
        past.take_cases(&old_cases)?;
        let (pages, others): (Vec<&File>, Vec<&File>) =
            old_files.iter().partition(|file| file.role == Role::Statement);
        for file in others.into_iter().chain(pages) {
            let answers = samples::answer_paths(&file.path).unwrap_or_default();
            for path in answers.iter().filter(|path| path.is_file()).chain([&file.path]) {
                past.take_file(path, &files.path)?;
            }
        }
        let name =
            |file: &&File| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut moved = Vec::from_iter(old_files.iter().map(name));
        moved.extend(
            (!old_cases.is_empty())
                .then(|| crate::text::counted(old_cases.len() as u64, "saved case")),
        );
        if !moved.is_empty() {
            events.note(format!(
                "another problem had this name; moved {} to {}",
                moved.join(", "),
                past.shown()
            ));
        }
        Ok(())
    }
}
