//! Failures that are this machine's: a limit that `stress` inherited, a library that is missing, or a full disk.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};

use super::process::Finished;
use super::process::os::{Excuse, Native, Subject, System};
use super::{Cache, Program};
use crate::warning::WarningKind;

const SIGNS_OF_A_MISSING_LIBRARY: [&str; 4] = [
    "ModuleNotFoundError: ",
    "Cannot find module",
    "error while loading shared libraries",
    "UnsupportedClassVersionError",
];

/// A compiler's temporary files take about this much.
const NEEDED_ROOM: usize = 2 << 20;
/// The room is taken in small files, since `ulimit -f` would end `stress` itself over a large one.
const PROBE_FILE: usize = 64 << 10;

/// An error if the disk of the temporary files or of the builds is full.
pub fn require_room() -> Result<()> {
    let cache = Cache::open().map(|cache| cache.folder().to_owned());
    for (folder, variable) in
        [(Some(std::env::temp_dir()), "TMPDIR"), (cache.ok(), "XDG_CACHE_HOME")]
    {
        let Some(folder) = folder else { continue };
        let filled = |_| {
            let mut file = tempfile::tempfile_in(&folder)?;
            file.write_all(&vec![1; PROBE_FILE]).map(|()| file)
        };
        let write: std::io::Result<Vec<_>> = (0..NEEDED_ROOM / PROBE_FILE).map(filled).collect();
        // Any other trouble with the folder is reported by whatever needs it.
        if write.is_err_and(|error| {
            matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
        }) {
            bail!(
                "the disk that holds {} is full; make room on it, or set {variable} to a folder on another",
                folder.display()
            );
        }
    }
    Ok(())
}

fn missing_library(stderr: &[u8]) -> Option<String> {
    let is_telling =
        |line: &&str| SIGNS_OF_A_MISSING_LIBRARY.iter().any(|sign| line.contains(sign));
    String::from_utf8_lossy(stderr).lines().find(is_telling).map(|line| line.trim().to_owned())
}

impl Program {
    /// An error if the machine caused this end, and a warning if it may have.
    pub(super) fn excuse(&self, finished: &Finished) -> Result<()> {
        let (name, language, limits) = (&self.name, self.built.language, self.limits);
        if finished.stop.is_none()
            && !finished.status.success()
            && let Some(line) = missing_library(&finished.stderr)
        {
            bail!("{name} needs something that is not installed here: {line}");
        }
        let subject = &Subject {
            name,
            language: language.name,
            out_of_memory: language.out_of_memory,
            limits,
        };
        match Native::excuse(finished, subject) {
            Some(Excuse::Certain(message)) => bail!(message),
            Some(Excuse::Possible(message)) => {
                self.events.warn(WarningKind::InheritedLimit, message)
            }
            None => {}
        }
        Ok(())
    }
}
