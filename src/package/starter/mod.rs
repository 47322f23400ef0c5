//! `stress init`: a small problem folder to edit.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::input::{entries, write_file};
use crate::statement::{Draft, Statement};

const FILES: [(&str, &str); 6] = [
    ("input.spec", include_str!("input.spec")),
    ("brute.py", include_str!("brute.py")),
    ("solution.py", include_str!("solution.py")),
    ("problem.toml", include_str!("problem.toml")),
    ("sample-1.in", "5\n2 -4 3 -1 2\n"),
    ("sample-1.out", "4\n"),
];

const INTERACTIVE: [(&str, &str); 3] = [
    (
        "input.spec",
        "# The interactor's input, which the solution never sees.\nn secret\nwhere 1 <= secret <= n <= 1000\n",
    ),
    ("interactor.py", include_str!("interactive/interactor.py")),
    ("solution.py", include_str!("interactive/solution.py")),
];

fn write_files<N: AsRef<Path>, T: AsRef<[u8]>>(folder: &Path, files: &[(N, T)]) -> Result<()> {
    let name = folder.display();
    ensure!(entries(folder)?.is_empty(), "{name} is not empty; choose a new folder");
    fs::create_dir_all(folder).with_context(|| format!("cannot create {name}"))?;
    let write = |(file, text): &(N, T)| write_file(&folder.join(file), text);
    files.iter().try_for_each(write).with_context(|| format!("cannot write to {name}"))
}

pub fn write(folder: &Path, is_interactive: bool) -> Result<()> {
    write_files(folder, if is_interactive { &INTERACTIVE[..] } else { &FILES })
}

/// The draft, the samples and the limits. The programs are the user's to add.
pub fn write_drafted(folder: &Path, statement: &Statement, draft: &Draft) -> Result<()> {
    let settings =
        statement.judging.settings().into_iter().map(|(key, value)| format!("{key} = {value}\n"));
    let mut files = vec![
        ("input.spec".to_owned(), draft.source.clone()),
        ("problem.toml".to_owned(), settings.collect()),
    ];
    for (sample, number) in statement.samples().iter().zip(1..) {
        files.push((format!("sample-{number}.in"), sample.input.clone()));
        files.extend(sample.answer.clone().map(|answer| (format!("sample-{number}.out"), answer)));
    }
    write_files(folder, &files)
}
