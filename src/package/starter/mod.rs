//! `stress init`: a small problem folder to edit.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const FILES: [(&str, &str); 6] = [
    ("input.spec", include_str!("input.spec")),
    ("brute.py", include_str!("brute.py")),
    ("solution.py", include_str!("solution.py")),
    ("problem.toml", include_str!("problem.toml")),
    ("sample-1.in", "5\n2 -4 3 -1 2\n"),
    ("sample-1.out", "4\n"),
];

pub fn write(folder: &Path) -> Result<()> {
    let name = folder.display();
    ensure!(crate::input::entries(folder)?.is_empty(), "{name} is not empty; choose a new folder");
    fs::create_dir_all(folder).with_context(|| format!("cannot create {name}"))?;
    FILES
        .iter()
        .try_for_each(|(file, text)| fs::write(folder.join(file), text))
        .with_context(|| format!("cannot write to {name}"))
}
