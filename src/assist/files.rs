//! Writes the files that have passed beside the solution: all of them, or none.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::reply::Blocks;
use super::task::Task;
use crate::input::{folder_of, write_file};
use crate::package::{Part, backup_of};

#[derive(Default)]
pub struct Written {
    pub files: Vec<(Part, PathBuf)>,
    /// Each replaced file, and where it is now.
    pub backups: Vec<(PathBuf, PathBuf)>,
}

/// A reply costs time and perhaps money, so this is found out first.
pub fn require_writable(task: &Task) -> Result<()> {
    let folder = folder_of(&task.stem);
    tempfile::tempfile_in(folder)
        .map(drop)
        .with_context(|| format!("cannot write to {}", folder.display()))
}

impl Written {
    fn add(&mut self, task: &Task, blocks: &Blocks) -> Result<()> {
        for (_, old) in task.replaced_by(blocks) {
            let backup = backup_of(old);
            fs::rename(old, &backup).with_context(|| format!("cannot move {}", old.display()))?;
            self.backups.push((old.clone(), backup));
        }
        for (&part, block) in blocks {
            let path = task.stem.with_file_name(block.file_name(&task.file_stem(), part));
            let failure = || format!("cannot write {}", path.display());
            ensure!(path.symlink_metadata().is_err(), "{}: it is already there", failure());
            write_file(&path, block.file_text()).with_context(failure)?;
            self.files.push((part, path));
        }
        Ok(())
    }

    fn undo(&self) {
        self.files.iter().for_each(|(_, path)| _ = fs::remove_file(path));
        self.backups.iter().for_each(|(old, backup)| _ = fs::rename(backup, old));
    }
}

pub fn write(task: &Task, blocks: &Blocks) -> Result<Written> {
    let mut written = Written::default();
    written.add(task, blocks).inspect_err(|_| written.undo())?;
    // The draft is nobody's work, and `stress spec` prints it again.
    let is_draft = |(_, backup): &mut (PathBuf, PathBuf)| task.is_pasted_draft(backup);
    written.backups.extract_if(.., is_draft).for_each(|(_, backup)| _ = fs::remove_file(backup));
    Ok(written)
}
