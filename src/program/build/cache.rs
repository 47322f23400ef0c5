//! Finished builds, in the user's cache folder, each under a hash of all that went into it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::program::scratch_folder;
use crate::system;

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);
/// The compiler's list of the files that it read, as a Makefile rule.
const DEPENDENCIES: &str = "deps";

#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_words(self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        words.into_iter().fold(self, |key, word| key.with(word.as_ref().as_encoded_bytes()))
    }

    fn name(self) -> String {
        hex::encode(&self.0.finalize()[..12])
    }

    /// `None` if one of the files is gone.
    fn with_dependencies(&self, rule: &[u8]) -> Option<Self> {
        prerequisites(rule)
            .iter()
            .try_fold(self.clone(), |key, path| Some(key.with(fs::read(path).ok()?)))
    }
}

pub struct Cache {
    folder: PathBuf,
    /// Stands in for a cache folder that cannot be written.
    temporary: Option<TempDir>,
    /// The keys that this run was the first to want.
    newly_wanted: Mutex<Vec<String>>,
    /// A lock for each key, so that two programs which need one build do not both make it.
    building: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let usual = etcetera::choose_base_strategy()
            .ok()
            .map(|folders| folders.cache_dir().join("gridstress"));
        let writable = |folder: &PathBuf| {
            fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        if let Some(folder) = usual.filter(writable) {
            return Ok(Self {
                folder,
                temporary: None,
                newly_wanted: Mutex::default(),
                building: Mutex::default(),
            });
        }
        let temporary = scratch_folder()?;
        Ok(Self {
            folder: std::path::absolute(temporary.path())?,
            temporary: Some(temporary),
            newly_wanted: Mutex::default(),
            building: Mutex::default(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let list = self.folder.join(key.clone().name()).with_extension(DEPENDENCIES);
        let entry = self.folder.join(key.with_dependencies(&fs::read(&list).ok()?)?.name());
        _ = system::touch(&list).and(system::touch(&entry));
        entry.is_dir().then_some(entry)
    }

    /// The folder that `build` fills. It appears whole or not at all, however many runs race.
    pub fn find_or_build(
        &self,
        key: &Key,
        build: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let lock = self.lock_of(key);
        let _alone = lock.lock().expect("no holder panics");
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        self.prune();
        let staging = tempfile::Builder::new().prefix("building-").tempdir_in(&self.folder)?;
        let start = SystemTime::now();
        build(staging.path())?;
        let rule = fs::read(staging.path().join(DEPENDENCIES)).unwrap_or_default();
        let full_key = key.with_dependencies(&rule);
        let was_edited = |path: &PathBuf| {
            fs::metadata(path)
                .and_then(|file| file.modified())
                .is_ok_and(|time| (start..=SystemTime::now()).contains(&time))
        };
        // A build whose inputs have changed or gone meanwhile is used once and never found.
        let Some(full_key) = full_key.filter(|_| !prerequisites(&rule).iter().any(was_edited))
        else {
            return Ok(staging.keep());
        };
        let entry = self.folder.join(full_key.name());
        if system::rename_folder(staging.path(), &entry).is_err() && !entry.is_dir() {
            return Ok(staging.keep());
        }
        let list = tempfile::NamedTempFile::new_in(&self.folder)?;
        fs::write(list.path(), rule)?;
        // Without its list, the build is only made again.
        _ = list.persist(self.folder.join(key.clone().name()).with_extension(DEPENDENCIES));
        Ok(entry)
    }

    fn lock_of(&self, key: &Key) -> Arc<Mutex<()>> {
        let mut locks = self.building.lock().expect("no holder panics");
        Arc::clone(locks.entry(key.clone().name()).or_default())
    }

    /// Whether an earlier run asked this about the key.
    pub fn was_wanted_before(&self, key: &Key) -> bool {
        let (name, mut ours) =
            (key.clone().name(), self.newly_wanted.lock().expect("no holder panics"));
        let mark = self.folder.join(&name).with_extension("wanted");
        ours.extend((!mark.exists()).then(|| name.clone()));
        File::create(mark).is_ok() && !ours.contains(&name)
    }

    /// Stores an output that is too long for a report.
    pub fn keep_output(&self, output: &[u8]) -> Result<PathBuf> {
        anyhow::ensure!(self.temporary.is_none(), "there is no lasting cache folder");
        let path = self.folder.join(format!("output-{}.txt", Key::default().with(output).name()));
        fs::write(&path, output)?;
        Ok(path)
    }

    /// Keeps a short text about this one for a later run, which can do without it.
    pub fn keep_note(&self, subject: &str, note: &str) {
        _ = fs::write(self.path_of_note(subject), note);
    }

    pub fn note(&self, subject: &str) -> Option<String> {
        fs::read_to_string(self.path_of_note(subject)).ok()
    }

    fn path_of_note(&self, subject: &str) -> PathBuf {
        self.folder.join(Key::default().with(subject).name()).with_extension("note")
    }

    fn prune(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|entry| entry.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_UNUSED) {
                _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }
}

/// The files after the colon of the first rule, unescaped.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let Some(colon) = memchr::memmem::find(rule, b": ") else { return Vec::new() };
    let mut words = vec![Vec::new()];
    let mut rest = &rule[colon + 1..];
    loop {
        let (byte, length) = match rest {
            [] | [b'\n' | b'\r', ..] => break,
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', escaped @ (b' ' | b'#' | b':'), ..] | [b'$', escaped @ b'$', ..] => {
                (Some(*escaped), 2)
            }
            [plain, ..] => (Some(*plain), 1),
        };
        match byte {
            Some(byte) => words.last_mut().expect("never empty").push(byte),
            None => words.push(Vec::new()),
        }
        rest = &rest[length..];
    }
    words.iter().filter(|word| !word.is_empty()).map(|word| system::path_of_bytes(word)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_dependency_list_is_unescaped() {
        let files = super::prerequisites(b"out/main: a\\ b.cpp \\\n $$(x)\\#.h\nother: c.h\n");
        assert_eq!(files, ["a b.cpp", "$(x)#.h"].map(std::path::PathBuf::from));
        let of_windows = super::prerequisites(b"C:\\o/main.exe: \\\r\n D:\\my\\ d.cpp\r\n");
        assert_eq!(of_windows, [std::path::Path::new("D:\\my d.cpp")]);
    }
}
