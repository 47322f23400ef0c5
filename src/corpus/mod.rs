//! The folder of saved counterexamples, format 1. Safe for several runs at once and against a crash.

mod about;
mod identity;
mod stored;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use about::{About, Owner, printed};
use anyhow::{Context, Result, bail, ensure};
pub use identity::{Identity, letters_of};
use sha2::{Digest, Sha256};
pub use stored::StoredCase;

use crate::input::{entries, files_in, read_file, remove_unfinished, with_text, write_file};
use crate::system::lock_folder as lock;

const ID_DIGITS: usize = 12;

pub fn id(input: &[u8]) -> String {
    hex::encode(&Sha256::digest(input)[..ID_DIGITS / 2])
}

/// The same for any line endings, which a checkout may change.
pub fn id_of_lines(text: &[u8]) -> String {
    id(&Vec::from_iter(text.iter().copied().filter(|&byte| byte != b'\r')))
}

/// One problem's cases.
pub struct Folder {
    root: PathBuf,
    name: String,
    /// Set for a user's problem, whose name another might share.
    owner: Option<Owner>,
}

/// A case in the corpus.
pub struct Saved {
    pub path: PathBuf,
    /// The files that this run made, the input first, and when it made the input.
    created: Option<(Vec<PathBuf>, SystemTime)>,
}

impl Folder {
    pub fn new(root: &Path, name: &str, owner: Option<Owner>) -> Result<Self> {
        let plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', '\0']);
        ensure!(plain, "{name:?} cannot be the name of a corpus folder; choose one with --name");
        Ok(Self { root: root.to_owned(), name: name.to_owned(), owner })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(&self.name)
    }

    /// The smallest files first, so that the first failure is an easy one to read.
    pub fn cases(&self) -> Result<Vec<StoredCase>> {
        let mut inputs = entries(&self.path())?;
        inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        inputs.sort_by_cached_key(|path| fs::metadata(path).map_or(0, |file| file.len()));
        Ok(inputs.into_iter().map(StoredCase::in_corpus).collect())
    }

    /// The same cases under another root, each with its name and its history, which decide how it is read.
    pub fn copy_to(&self, root: &Path) -> Result<Self> {
        let copy = Self::new(root, &self.name, None)?;
        for within in ["", about::FOLDER] {
            let target = copy.path().join(within);
            fs::create_dir_all(&target)?;
            for file in files_in(&self.path().join(within))? {
                fs::copy(&file, target.join(file.file_name().unwrap_or_default()))?;
            }
        }
        // A history names its owner by a path from the root, which would lead elsewhere from the new one.
        for path in copy.cases()?.iter().map(|case| about::path_for(&case.path)) {
            if let Ok(Some(about)) = About::read(&path) {
                fs::write(path, toml::to_string(&About { problem: None, ..about })?)?;
            }
        }
        Ok(copy)
    }

    /// Removes what a run left half written when it was killed.
    pub fn sweep(&self) {
        // Whoever is writing holds the lock.
        if let Some(_lock) = lock(&self.path()) {
            [self.path(), self.path().join(about::FOLDER)]
                .iter()
                .for_each(|folder| remove_unfinished(folder));
        }
    }

    /// Refuses a folder that holds the cases of another problem.
    pub fn check_owner(&self) -> Result<()> {
        let Some(owner) = &self.owner else { return Ok(()) };
        for case in self.cases()? {
            if let Ok(Some(about)) = About::read(&about::path_for(&case.path))
                && let Some(other) = owner.rival_in(&about, &self.root)
            {
                bail!(
                    "{} holds the cases of another problem ({}); give this one its own folder with --name",
                    self.path().display(),
                    other.display(),
                );
            }
        }
        Ok(())
    }

    /// Moves a case here from another folder, with its answer and its history. Returns false, and leaves
    /// it there, if this folder has saved the same input.
    pub fn take_over(&self, case: &StoredCase) -> Result<bool> {
        let (from, mut stem) = (case.path.with_file_name(""), case.stem().to_owned());
        let held = lock(&from);
        // Another run may have moved it since the folder was listed.
        if case.has_vanished() {
            return Ok(false);
        }
        while self.path().join(format!("{stem}.in")).exists() {
            if case.is_named_by_content() {
                return Ok(false);
            }
            stem += "-2";
        }
        let beside = ["out", "ans"].map(|kind| case.path.with_extension(kind));
        let mut files = entries(&from.join(about::FOLDER))?;
        files.retain(|path| {
            path.file_name().is_some_and(|name| {
                name.to_string_lossy().starts_with(&format!("{}.", case.stem()))
            })
        });
        files.extend(beside.into_iter().filter(|path| path.exists()));
        files.push(case.path.clone());
        // The input arrives last and leaves first, so the case is whole wherever it shows.
        let move_all = || {
            for file in &files {
                let within = file.strip_prefix(&from)?;
                let name = file.file_name().unwrap_or_default().to_string_lossy().replacen(
                    case.stem(),
                    &stem,
                    1,
                );
                let target = self.path().join(within).with_file_name(name);
                fs::create_dir_all(target.with_file_name(""))?;
                write_file(&target, fs::read(file)?)?;
            }
            files.iter().rev().try_for_each(fs::remove_file)?;
            // Only an empty folder can be removed so, and on Windows the lock is a file in it.
            drop(held);
            _ = [from.join(about::FOLDER), from.clone()].map(fs::remove_dir);
            anyhow::Ok(true)
        };
        move_all().with_context(|| {
            format!("cannot move {} to {}", case.path.display(), self.path().display())
        })
    }

    /// Never changes a file that exists. The input is written last, so a case is whole once it shows.
    pub fn save(&self, input: &[u8], answer: Option<&[u8]>, mut about: About) -> Result<Saved> {
        let path = self.path().join(format!("{}.in", id(input)));
        let about_path = about::path_for(&path);
        let mut write = || {
            fs::create_dir_all(self.path().join(about::FOLDER))?;
            let _lock = lock(&self.path());
            if path.exists() {
                return claim(&path, input);
            }
            if let Some(owner) = &self.owner {
                owner.sign(&mut about, &self.root);
            }
            // Without their input, files of these names are what a killed run left behind.
            let mut created = vec![path.clone(), about_path.clone()];
            write_file(&about_path, toml::to_string(&about)?.as_bytes())?;
            if let Some(answer) = answer {
                created.push(path.with_extension("out"));
                write_file(&path.with_extension("out"), answer)?;
            }
            write_file(&path, input)?;
            Ok(Saved {
                path: path.clone(),
                created: Some((created, fs::metadata(&path)?.modified()?)),
            })
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Gives a saved case the answer of a reference that has changed. Returns where the old one is kept.
    pub fn renew(&self, case: &Path, answer: &[u8]) -> Result<PathBuf> {
        let (answer_path, about_path) = (case.with_extension("out"), about::path_for(case));
        let write = || {
            let _lock = lock(&self.path());
            let old = read_file(&answer_path)?;
            let copy = about_path.with_extension(format!("{}.out", id(&old)));
            let mut about = About::read(&about_path)?.context("it has no history")?;
            about.answer = Some(id_of_lines(answer));
            write_file(&copy, &old)?;
            write_file(&answer_path, answer)?;
            write_file(&about_path, toml::to_string(&about)?.as_bytes())?;
            anyhow::Ok(copy)
        };
        write().with_context(|| format!("cannot renew {}", answer_path.display()))
    }
}

/// Marks an existing case as wanted, so that a run which saved it provisionally leaves it be.
fn claim(path: &Path, input: &[u8]) -> Result<Saved> {
    let existing = read_file(path)?;
    let words = |bytes| with_text(bytes, |text| Ok(text.split_whitespace().collect::<String>()));
    ensure!(words(&existing)? == words(input)?, "a file of that name holds something else");
    // In a read-only corpus nobody can withdraw the case either.
    _ = crate::system::touch(path);
    Ok(Saved { path: path.to_owned(), created: None })
}

impl Saved {
    /// Removes the case, if this run created it and no other has claimed it since.
    pub fn withdraw(self) {
        let Some((files, written)) = self.created else { return };
        let _lock = self.path.parent().and_then(lock);
        if fs::metadata(&self.path)
            .and_then(|file| file.modified())
            .is_ok_and(|time| time == written)
        {
            // A file that stays is still a true counterexample.
            files.iter().for_each(|file| _ = fs::remove_file(file));
        }
    }
}

#[cfg(test)]
mod tests;
