//! Reading files within a size limit, and listing folders.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::decode::with_text;

pub const MAX_INPUT_BYTES: u64 = 64 << 20;
const TOO_LARGE: &str = "the input is larger than 64 MiB";

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_open(File::open(path).context("cannot open it")?)
}

/// Any error begins with the file's name.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read_file(path)
        .and_then(|bytes| with_text(&bytes, parse))
        .with_context(|| path.display().to_string())
}

pub fn read_open(file: File) -> Result<Vec<u8>> {
    let metadata = file.metadata().context("cannot read it")?;
    if metadata.is_dir() {
        bail!("it is a folder, not a file");
    }
    ensure!(metadata.len() <= MAX_INPUT_BYTES, TOO_LARGE);
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(bytes.len() as u64 <= MAX_INPUT_BYTES, TOO_LARGE);
    Ok(bytes)
}

/// The entries of a folder in order of name, without hidden ones. A missing folder has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        listing => listing.and_then(Iterator::collect::<std::io::Result<Vec<_>>>),
    };
    let listing = listing.with_context(|| format!("cannot list {}", folder.display()))?;
    let shown =
        listing.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}
