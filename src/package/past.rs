//! Puts a problem's files away when another takes its name, and keeps copies of replaced files. It deletes nothing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::history::{Occasion, User};
use super::listing::{File, as_typed, name_of};
use super::roles::{Part, Role};
use super::{Definition, samples};
use crate::corpus::{self, StoredCase};
use crate::engine::Problem;
use crate::events::Events;
use crate::spec::{self, SpecProblem};
use crate::statement::{self, Statement};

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
        as_typed(&self.path).display().to_string()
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

fn refuses_a_sample(spec: &Path, page: &Statement) -> bool {
    let Ok(spec) = spec::load(spec, &[]) else { return false };
    let rules = SpecProblem::new(spec, None, &Events::ignored());
    page.samples().iter().any(|sample| rules.broken_rule(sample.input.as_bytes()).is_some())
}

impl Definition {
    /// Puts away what belongs to another problem than `new`, which is taking this one's name.
    pub fn make_way_for(&self, new: &Statement, root: &Path, events: &Events) -> Result<()> {
        let Some(files) = self
            .home
            .files
            .as_ref()
            .filter(|files| files.claim.own.iter().any(|file| file.path.exists()))
        else {
            return Ok(());
        };
        // What is named for no problem may be for the folder's other solutions.
        let is_alone = !files.claim.has_other_solutions;
        let now = Occasion::new(Some(new.identity.clone()), None, files.solution.as_deref());
        let is_other_page = |old: &Statement| !old.identity.is_same_problem(&new.identity);
        let by_page = if self.statement.as_ref().is_some_and(is_other_page) {
            User::Another
        } else {
            User::ThisProblem
        };
        // People often paste only after a wrong answer, so a helper that has not run may be for the new problem.
        let goes = |file: &&File| match (file.role, files.history.user_of(&file.path, &now)) {
            (Role::Solution, _) => false,
            (role, _) if file.owner.is_empty() && (role == Role::Settings || !is_alone) => false,
            (Role::Statement, _) => {
                statement::load(&file.path).is_ok_and(|old| is_other_page(&old))
            }
            (Role::Sample, _)
                if samples::read(&file.path).is_some_and(|sample| now.has_sample(&sample)) =>
            {
                false
            }
            (Role::Sample, user) => user.unwrap_or(by_page) != User::ThisProblem,
            (Role::Part(Part::Spec), Some(User::PerhapsAnother)) => {
                refuses_a_sample(&file.path, new)
            }
            (Role::Settings | Role::Part(Part::Spec), user) => {
                user.unwrap_or(by_page) == User::Another
            }
            (Role::Part(_) | Role::FixedCase, user) => user == Some(User::Another),
        };
        let old_files = Vec::from_iter(files.claim.files().chain(&files.outdated).filter(goes));
        let mut old_cases = if files.is_named() || is_alone {
            self.find_corpus(root, events)?.cases()?
        } else {
            Vec::new()
        };
        old_cases
            .retain(|case| self.user_of_case(case, &now).unwrap_or(by_page) != User::ThisProblem);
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
        let mut moved = Vec::from_iter(old_files.iter().map(|file| name_of(&file.path)));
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
