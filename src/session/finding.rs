//! A failure that a run has confirmed, and where its input came from.

use std::path::PathBuf;

use super::conclusion::Doubt;
use super::plan::{CaseName, Source};
use crate::engine::{Fault, Minimal, Objection, STORED_ANSWER, Verdict};
use crate::grid::picture::Picture;
use crate::package::Part;
use crate::self_check::Cause;

/// A confirmed failure: a counterexample, or else a suspect.
pub struct Finding {
    pub problem: String,
    pub solver: String,
    pub fault: Fault,
    /// Why it is only a suspect.
    pub doubt: Option<Doubt>,
    pub cause: Option<Cause>,
    pub origin: Origin,
    pub input: Vec<u8>,
    /// What the problem counts a case's size in.
    pub unit: &'static str,
    pub size: String,
    pub original_size: String,
    /// It differs from the case that `origin` names.
    pub is_shrunk: bool,
    /// The answer, and who gave it.
    pub expected: Option<(Vec<u8>, String)>,
    pub actual: Vec<u8>,
    pub objection: Option<Objection>,
    pub stderr: Vec<u8>,
    pub transcript: Option<String>,
    pub is_narrow: bool,
    /// The promises that a suspect or `unchecked_input` may break.
    pub unchecked: Vec<String>,
    /// It fails too, and is smaller than an `input` that is known to be valid.
    pub unchecked_input: Option<Vec<u8>>,
    /// The files of a language model without which it would be no counterexample.
    pub model_written: Vec<PathBuf>,
    pub minimal: Minimal,
    pub picture: Option<Picture>,
    /// Where it is stored, or why it is not.
    pub path: Result<PathBuf, String>,
}

impl Finding {
    /// The output is known to be wrong, though nothing says what is right.
    pub fn is_a_wrong_answer_by_self_check(&self) -> bool {
        let Fault { verdict, signature, .. } = self.fault;
        self.expected.is_none() && signature.is_of_a_self_check() && verdict == Verdict::WrongAnswer
    }

    pub(super) fn rests_on(&self, part: Part) -> bool {
        let is_as_given = matches!(self.origin, Origin::File(_)) && !self.is_shrunk;
        match part {
            Part::Spec | Part::Validator | Part::Generator => !is_as_given,
            // A saved case has the answer that the reference gave then.
            Part::Reference => {
                self.objection.is_some()
                    && self.expected.is_some()
                    && !(is_as_given && self.has_stored_answer())
            }
            Part::Checker => self.objection.is_some(),
            Part::Interactor => true,
        }
    }

    fn has_stored_answer(&self) -> bool {
        self.expected.as_ref().is_some_and(|(_, source)| source == STORED_ANSWER)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    Generated {
        seed: u64,
        name: CaseName,
    },
    /// A sample, or the input given to `shrink`.
    File(PathBuf),
    /// A case of the corpus.
    Saved(PathBuf),
}

impl Origin {
    pub fn numbered(seed: u64, index: u64) -> Self {
        Self::Generated { seed, name: CaseName { source: Source::Numbered, index, pool: None } }
    }

    /// The index of a numbered case.
    pub fn number(&self) -> Option<u64> {
        match *self {
            Self::Generated { name: CaseName { source: Source::Numbered, index, .. }, .. } => {
                Some(index)
            }
            _ => None,
        }
    }
}
