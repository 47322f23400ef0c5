//! A program's files as they were first read, so that an edit during a run changes nothing in it.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::scratch_folder;
use crate::input::{Stamp, decode, files_in, folder_of, read_file};

/// A line with one of these words may name another file of the program.
const IMPORTS: [&str; 4] = ["include", "import", "require", "mod "];
const MOST_FILES: usize = 200;

pub struct Snapshot {
    /// The source, and then the headers and modules that it names.
    files: Vec<File>,
    has_changed: AtomicBool,
    /// Written once a file has changed. It mirrors the files' paths, so relative imports still hold.
    copy: OnceLock<Result<TempDir, String>>,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    /// Its folder with no link and no `..` in the path, so that a copy stays within the copy's folder.
    real_folder: PathBuf,
    stamp: Option<Stamp>,
    bytes: Vec<u8>,
}

impl File {
    fn read(path: PathBuf) -> Result<Self> {
        let stamp = Stamp::of(&path);
        Ok(Self {
            bytes: read_file(&path)?,
            real_folder: folder_of(&path).canonicalize()?,
            path,
            stamp,
        })
    }

    /// The files beside it that it may include or import.
    fn imports(&self) -> Vec<PathBuf> {
        let text = decode(&self.bytes);
        let extension = self.path.extension().unwrap_or_default();
        let mut paths = Vec::new();
        for line in text.lines().filter(|line| IMPORTS.iter().any(|word| line.contains(word))) {
            let words = line.split(|sign: char| !sign.is_alphanumeric() && !"_-./".contains(sign));
            for word in
                words.filter(|word| word.contains(char::is_alphanumeric) && !word.starts_with('/'))
            {
                paths.push(self.path.with_file_name(word));
                if !line.contains("include") {
                    // A module is a file, or a folder of them.
                    let module = self
                        .path
                        .with_file_name(word.trim_start_matches(['.', '/']).replace('.', "/"));
                    let inside = files_in(&module).unwrap_or_default().into_iter();
                    paths.extend(
                        inside.filter(|path| path.extension() == Some(extension)).take(MOST_FILES),
                    );
                    paths.push(module.with_added_extension(extension));
                }
            }
        }
        paths.into_iter().filter(|path| path.extension().is_some() && path.is_file()).collect()
    }

    fn real_path(&self) -> PathBuf {
        self.real_folder.join(self.path.file_name().unwrap_or_default())
    }

    fn mirrored_in(&self, folder: &Path) -> PathBuf {
        let is_root =
            |part: &Component<'_>| matches!(part, Component::Prefix(_) | Component::RootDir);
        let within = PathBuf::from_iter(self.real_folder.components().skip_while(is_root));
        folder.join(within).join(self.path.file_name().unwrap_or_default())
    }
}

impl Snapshot {
    pub fn take(source: &Path) -> Result<Self> {
        let first = File::read(std::path::absolute(source)?);
        let mut files = vec![first.with_context(|| source.display().to_string())?];
        let mut next = 0;
        while next < files.len().min(MOST_FILES) {
            // The compiler will say so if it needs a file that cannot be read.
            for new in files[next].imports().into_iter().flat_map(File::read) {
                if files.iter().all(|file| file.real_path() != new.real_path()) {
                    files.push(new);
                }
            }
            next += 1;
        }
        Ok(Self { files, has_changed: AtomicBool::new(false), copy: OnceLock::new() })
    }

    /// The program as it would be with this source. It runs from a copy, and its own files stay as they are.
    pub fn with_source(&self, bytes: Vec<u8>) -> Self {
        let mut files = self.files.clone();
        files[0].bytes = bytes;
        Self { files, has_changed: AtomicBool::new(true), copy: OnceLock::new() }
    }

    pub fn source(&self) -> &[u8] {
        &self.files[0].bytes
    }

    /// Each file's absolute path and contents, the source first.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files.iter().map(|file| (&*file.path, &*file.bytes))
    }

    /// The same files' paths, with no link and no `..` among their folders.
    pub fn real_paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(File::real_path).collect()
    }

    fn is_intact(&self) -> bool {
        let is_intact = !self.has_changed.load(Ordering::Relaxed)
            && self.files.iter().all(|file| Stamp::of(&file.path) == file.stamp);
        self.has_changed.fetch_or(!is_intact, Ordering::Relaxed);
        is_intact
    }

    fn write_copy(&self) -> Result<TempDir> {
        let folder = scratch_folder()?;
        for file in &self.files {
            let path = file.mirrored_in(folder.path());
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, &file.bytes)?;
            crate::system::make_executable(&path)?;
        }
        Ok(folder)
    }

    /// Does `work` on the files as they were read. It is given `None` while they are still in their
    /// places, and otherwise the path of a copy of the source. Work that an edit overtakes is done again.
    pub fn unedited<T>(&self, mut work: impl FnMut(Option<&Path>) -> Result<T>) -> Result<T> {
        if self.is_intact() {
            let result = work(None);
            if self.is_intact() {
                return result;
            }
        }
        let source = &self.files[0];
        match self.copy.get_or_init(|| self.write_copy().map_err(|error| error.to_string())) {
            Ok(folder) => work(Some(&source.mirrored_in(folder.path()))),
            Err(error) => Err(anyhow!(
                "{} has changed during the run, and its first text cannot be kept: {error}",
                source.path.display()
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_climbs_past_the_root_is_copied_within_the_copys_folder() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("d.py");
        fs::write(&source, "first").unwrap();
        let roundabout = Path::new(&"../".repeat(30)).join(source.strip_prefix("/").unwrap());
        let snapshot = Snapshot::take(&roundabout).unwrap();
        fs::write(&source, "the second").unwrap();
        let copied = snapshot.unedited(|copy| Ok(fs::read_to_string(copy.unwrap())?));
        assert_eq!([copied.unwrap(), fs::read_to_string(source).unwrap()], ["first", "the second"]);
    }

    #[test]
    fn work_that_an_edit_overtakes_is_done_again_on_the_first_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir_all(path("round")).unwrap();
        fs::write(path("round/d.c"), "#include \"../lib.h\"\n#include <stdio.h>").unwrap();
        fs::write(path("lib.h"), "first").unwrap();
        let snapshot = Snapshot::take(&path("round/d.c")).unwrap();
        assert!(snapshot.unedited(|copy| Ok(copy.is_none())).unwrap());
        let header = snapshot.unedited(|copy| {
            fs::write(path("lib.h"), "the second")?;
            let source = copy.map_or(path("round/d.c"), Path::to_owned);
            Ok(fs::read_to_string(source.with_file_name("../lib.h"))?)
        });
        assert_eq!(header.unwrap(), "first");
    }
}
