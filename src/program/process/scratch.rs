//! Temporary folders that do not outlive the run.

use anyhow::Result;
use tempfile::TempDir;

use super::os::{Native, System};

pub const NO_SCRATCH: &str = "cannot make a scratch folder; check TMPDIR";

pub fn scratch_folder() -> Result<TempDir> {
    Native::scratch_folder()
}
