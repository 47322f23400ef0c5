//! An input in a file, with the answer that may lie beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::about::{self, About};
use super::{ID_DIGITS, id, id_of_lines};
use crate::input::{is_garbled, read_file, with_text};

/// A larger sample is read whenever it is needed, since a folder may have hundreds.
const LONGEST_KEPT: u64 = 1 << 20;

#[derive(Clone)]
pub struct StoredCase {
    pub path: PathBuf,
    /// Where the input is, when `path` only names the case.
    file: Option<PathBuf>,
    /// The first of these that exists holds the answer.
    answer_paths: Vec<PathBuf>,
    /// The input, when `path` is the program that printed it.
    printed: Option<Vec<u8>>,
    /// The answer, when `path` only quotes the case.
    quoted_answer: Option<String>,
    in_corpus: bool,
    /// A package's test, whose answer goes to the checker as it is.
    is_test: bool,
    pub is_of_statement: bool,
    /// Nothing showed where its answer ends, so an explanation may be part of it.
    pub is_open_ended: bool,
}

impl StoredCase {
    pub fn in_corpus(path: PathBuf) -> Self {
        let answer_paths = vec![path.with_extension("out"), path.with_extension("ans")];
        Self { in_corpus: true, ..Self::sample(path, answer_paths, None) }
    }

    pub fn sample(path: PathBuf, answer_paths: Vec<PathBuf>, printed: Option<Vec<u8>>) -> Self {
        let (in_corpus, is_of_statement, is_open_ended) = (false, false, false);
        Self {
            path,
            file: None,
            is_test: false,
            answer_paths,
            printed,
            quoted_answer: None,
            in_corpus,
            is_of_statement,
            is_open_ended,
        }
    }

    pub fn test(path: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { is_test: true, ..Self::sample(path, Vec::from_iter(answer), None) }
    }

    /// With its text and its answer as they are now. What cannot be read is reported when it is run.
    pub fn read_once(mut self) -> Self {
        if self.length() <= LONGEST_KEPT
            && let (Ok(input), Ok(answer)) = (self.input(), self.answer())
        {
            self.quoted_answer = answer.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            (self.printed, self.answer_paths) = (Some(input), Vec::new());
        }
        self
    }

    pub fn named(self, name: PathBuf) -> Self {
        Self { file: Some(self.path), path: name, ..self }
    }

    pub fn take_answer_from(&mut self, path: PathBuf) {
        (self.answer_paths, self.is_test) = (vec![path], true);
    }

    pub fn has_answer(&self) -> bool {
        self.quoted_answer.is_some() || self.answer_paths.iter().any(|path| path.exists())
    }

    fn file(&self) -> &Path {
        self.file.as_ref().unwrap_or(&self.path)
    }

    /// One of the samples inside a statement or another file.
    pub fn quoted(file: &Path, number: usize, input: &str, answer: Option<String>) -> Self {
        let path = format!("sample {number} of {}", file.display()).into();
        Self { quoted_answer: answer, ..Self::sample(path, Vec::new(), Some(input.into())) }
    }

    pub fn input(&self) -> Result<Vec<u8>> {
        self.printed.clone().map_or_else(|| read_file(self.file()), Ok)
    }

    pub fn length(&self) -> u64 {
        self.printed.as_ref().map_or_else(
            || self.file().metadata().map_or(0, |file| file.len()),
            |text| text.len() as u64,
        )
    }

    pub fn has_vanished(&self) -> bool {
        self.path.symlink_metadata().is_err()
    }

    pub fn answer(&self) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.answer_paths.iter().find(|path| path.exists()) else {
            return Ok(self.quoted_answer.clone().map(String::into_bytes));
        };
        let read = || {
            let bytes = read_file(path)?;
            // A reference may print bytes that are not text; those are compared as they are.
            if (self.is_test || self.is_named_by_content())
                && encoding_rs::Encoding::for_bom(&bytes).is_none()
            {
                return Ok(bytes);
            }
            with_text(&bytes, |text| {
                if is_garbled(text) { bail!("it cannot be compared") } else { Ok(text.into()) }
            })
        };
        read().map(Some).with_context(|| path.display().to_string())
    }

    pub(super) fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or("")
    }

    /// Whether `stress` saved it, rather than a person.
    pub fn is_named_by_content(&self) -> bool {
        let stem = self.stem();
        self.in_corpus
            && stem.len() == ID_DIGITS
            && stem.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    }

    /// Whether it is as `stress` saved it, apart from the ends of its lines.
    pub fn is_as_saved(&self, bytes: &[u8]) -> bool {
        self.is_named_by_content() && id_of_lines(bytes) == self.stem()
    }

    pub fn about(&self) -> Option<About> {
        About::read(&about::path_for(&self.path)).ok()?
    }

    /// Whether a person has put it there, or it was known to be valid when it was saved.
    pub fn is_vouched_for(&self, bytes: &[u8]) -> bool {
        !self.is_as_saved(bytes) || self.about().is_some_and(|about| about.proved == Some(true))
    }

    /// Whether a release that recorded nothing of its answers has saved this one.
    pub fn has_unrecorded_answer(&self) -> bool {
        let is_old = |about: About| about.proved.is_none() && about.answer.is_none();
        self.is_named_by_content()
            && self.path.with_extension("out").exists()
            && self.about().is_some_and(is_old)
    }

    /// Whether `stress` saved this answer from a reference, and nobody is known to have edited it since.
    pub fn is_from_a_reference(&self, answer: &[u8]) -> bool {
        let is_recorded =
            self.about().is_some_and(|about| about.answer == Some(id_of_lines(answer)));
        is_recorded || self.has_unrecorded_answer()
    }

    /// A case that is named by its content must still have that content.
    pub fn check_intact(&self, as_stored: &[u8], canonical: &[u8]) -> Result<()> {
        if self.in_corpus {
            About::read(&about::path_for(&self.path))?;
        }
        ensure!(
            !self.is_named_by_content()
                || [canonical, as_stored].iter().any(|text| id(text) == self.stem()),
            "damaged: its text no longer matches its name; rename it if you edited it on purpose"
        );
        Ok(())
    }
}
