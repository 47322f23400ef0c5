//! How far a brute force can be trusted. One that overflows, crashes or prints nothing on a large
//! input has met its *reach* there, and is not asked about such inputs again. One that does so on a
//! tiny input is broken.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use anyhow::{Result, bail};
use log::debug;

use super::oracle::ReferenceCrash;
use super::slow_cases::{exceeds, raise, resembles};
use crate::engine::{Case, Input, Output, magnitude};
use crate::text::excerpt;

/// A tiny input has at most this many elements, and no greater value.
const TINY: u128 = 9;

/// Runs the reference in other ways, to see whether its answer is sound.
pub trait Examiner<C>: Sync {
    /// What is wrong with the reference on this input, where another program has printed `rival`.
    /// Finding the line is slow, so that is done only if it `needs_line`.
    fn flaw(
        &self,
        input: &Input<'_, C>,
        rival: &Output,
        needs_line: bool,
    ) -> Result<Option<String>>;
}

pub struct CrossExam<'a, C> {
    name: &'a str,
    examiner: &'a dyn Examiner<C>,
    known: RwLock<Known>,
}

#[derive(Default)]
struct Known {
    /// The greatest magnitudes of the inputs on which another program printed the same, and not nothing.
    largest_agreed: Vec<u8>,
    has_agreed_on_nothing: bool,
    /// The magnitudes of the inputs on which the reference has failed.
    failures: Vec<Vec<u8>>,
    first_flaw: Option<String>,
    /// Samples that it has failed, which may have been too large for it, each with the error if not.
    failed_samples: Vec<(Vec<u8>, String)>,
}

pub fn is_tiny(case: &impl Case) -> bool {
    case.magnitudes().into_iter().all(|size| size <= magnitude(TINY))
}

fn is_blank(output: &Output) -> bool {
    output.bytes().trim_ascii().is_empty()
}

/// Magnitudes are rough, so only a strictly greater one is surely greater.
fn is_surely_larger(case: &[u8], sample: &[u8]) -> bool {
    case.iter().zip(sample).all(|(&own, &other)| own > other || other <= magnitude(TINY))
}

impl<'a, C: Case> CrossExam<'a, C> {
    pub fn new(name: &'a str, examiner: &'a dyn Examiner<C>) -> Self {
        Self { name, examiner, known: RwLock::default() }
    }

    fn known(&self) -> RwLockReadGuard<'_, Known> {
        self.known.read().expect("no holder panics")
    }

    fn learn(&self) -> RwLockWriteGuard<'_, Known> {
        self.known.write().expect("no holder panics")
    }

    /// How the reference first failed on an input that was beyond it.
    pub fn limit(&self) -> Option<String> {
        self.known().first_flaw.clone()
    }

    pub fn is_beyond_reach(&self, case: &C) -> bool {
        let Known { failures, largest_agreed, .. } = &*self.known();
        if failures.is_empty() || is_tiny(case) {
            return false;
        }
        let magnitudes = case.magnitudes();
        // An overflow needs a count and a value together, so an input of smaller numbers is tried again.
        let is_like = |failure: &Vec<u8>| {
            resembles(largest_agreed, failure, &magnitudes)
                && magnitudes.iter().max() >= failure.iter().max()
        };
        failures.iter().any(is_like)
    }

    /// Whether printing nothing has been seen to be a right answer, among others.
    pub fn has_blank_answers(&self) -> bool {
        let known = self.known();
        known.has_agreed_on_nothing && !known.largest_agreed.is_empty()
    }

    /// Another program or a sample has borne out this answer. An error if that shows that the
    /// reference could have afforded a sample that it has failed.
    pub fn record_agreement(&self, case: &C, answer: &Output) -> Result<()> {
        let (magnitudes, mut known) = (case.magnitudes(), self.learn());
        if is_blank(answer) {
            known.has_agreed_on_nothing = true;
            return Ok(());
        }
        raise(&mut known.largest_agreed, &magnitudes);
        match known.failed_samples.iter().find(|(sample, _)| is_surely_larger(&magnitudes, sample))
        {
            Some((_, error)) => bail!("{error}"),
            None => Ok(()),
        }
    }

    /// Whether the answer is sound. If not, the input is beyond the reference's reach from now on.
    pub(super) fn upholds(
        &self,
        input: &Input<'_, C>,
        answer: &Output,
        rival: &Output,
    ) -> Result<bool> {
        let is_new = exceeds(&self.known().largest_agreed, &input.case.magnitudes());
        if is_blank(answer) && !is_tiny(input.case) && (is_new || !self.has_blank_answers()) {
            self.meet_reach(input.case, "it prints nothing".to_owned());
            return Ok(false);
        }
        self.finds_no_flaw(input, rival)
    }

    /// The same for an answer that is not blank. A flaw on a tiny input is an error.
    pub fn finds_no_flaw(&self, input: &Input<'_, C>, rival: &Output) -> Result<bool> {
        let is_tiny = is_tiny(input.case);
        let needs_line = is_tiny || self.limit().is_none();
        let Some(flaw) = self.examiner.flaw(input, rival, needs_line)? else { return Ok(true) };
        if is_tiny {
            let message = format!(
                "the reference {} is faulty, so mend it first: {flaw}\nThat happens on this input:\n{}",
                self.name,
                excerpt(input.text())
            );
            bail!(ReferenceCrash { message, summary: flaw, input: None });
        }
        self.meet_reach(input.case, flaw);
        Ok(false)
    }

    /// The crash is returned as an error, unless the input may be too large for a brute force.
    pub(super) fn excuse(&self, case: &C, mut crash: ReferenceCrash) -> Result<()> {
        if is_tiny(case) {
            crash.message += "\nMend it: a reference may give up only on ten elements or more, or on a value above 9.";
            bail!(crash);
        }
        self.meet_reach(case, crash.summary);
        Ok(())
    }

    /// The same for a sample, whose size is held against what the reference goes on to answer.
    pub fn excuse_on_sample(&self, name: &str, case: &C, crash: ReferenceCrash) -> Result<()> {
        if is_tiny(case) {
            bail!(crash);
        }
        let error = format!("the reference answers larger inputs, and yet on {name}, {crash}");
        let mut known = self.learn();
        known.failed_samples.push((case.magnitudes(), error));
        known.first_flaw.get_or_insert(crash.summary);
        Ok(())
    }

    fn meet_reach(&self, case: &C, flaw: String) {
        debug!("the reference has met its reach on {}: {flaw}", case.size_label());
        let mut known = self.learn();
        known.failures.push(case.magnitudes());
        known.first_flaw.get_or_insert(flaw);
    }
}
