//! How long shrinking may take by the clock. Budgets are nominal, and real programs can be far slower.

use std::time::Duration;

use super::budget::Candidates;
use crate::engine::{Complexity, Deadline};

/// Only programs far slower than their nominal cost ever meet this.
const BACKSTOP: Duration = Duration::from_secs(45);
/// Even after `--time` has run out, a failure is worth this much.
const LEAST: Duration = Duration::from_secs(1);
/// In a hurry: edits end this long after their last real gain, and one pass gives way after the second.
const STALL: Duration = Duration::from_millis(2_500);
const ONE_PASS: Duration = Duration::from_millis(700);
/// The same two in tests, which a case too large to read gets however slow they are.
const STALL_TESTS: u64 = 48;
const ONE_PASS_TESTS: u64 = 24;
/// In a hurry: for a round of fresh cases, and for an enumeration.
const ESCAPE: Duration = Duration::from_millis(700);
const PROOF: Duration = Duration::from_millis(1_500);

#[derive(Clone, Copy)]
pub struct Pace<'a> {
    /// Someone is waiting, and a small input now is worth more than the smallest later.
    pub is_hurried: bool,
    end: Deadline<'a>,
    /// When edits end in a hurry, unless they gain again.
    stall: Deadline<'a>,
    /// The rank at the last gain.
    gained_to: (u64, u128),
    tests_since_gain: u64,
}

impl<'a> Pace<'a> {
    pub fn new(is_hurried: bool, deadline: Deadline<'a>) -> Self {
        let end = deadline.at_least(LEAST).within(BACKSTOP);
        Self {
            is_hurried,
            end,
            stall: end.within(STALL),
            gained_to: (u64::MAX, 0),
            tests_since_gain: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.end.has_passed()
    }

    /// A step counts if it takes a fiftieth of the elements, or a sixteenth of their weight.
    pub(super) fn step_to(&mut self, (elements, complexity): (u64, Complexity)) {
        let (had, weighed) = self.gained_to;
        if elements < had - had / 50 || complexity.total() < weighed - weighed / 16 {
            self.gained_to = (elements, complexity.total());
            self.resume();
        }
    }

    /// For a sweep that starts now.
    pub(super) fn deadline(&self, candidates: Candidates) -> Deadline<'a> {
        match candidates {
            _ if !self.is_hurried => self.end,
            Candidates::Edits => self.stall.within(ONE_PASS),
            Candidates::Fresh => self.end.within(ESCAPE),
            Candidates::Enumeration => self.end.within(PROOF),
        }
    }

    /// How many tests a pass of edits that starts now may make, whatever its deadline.
    pub(super) fn tests_owed(&self) -> u64 {
        STALL_TESTS.saturating_sub(self.tests_since_gain).min(ONE_PASS_TESTS)
    }

    pub(super) fn count(&mut self, tests: u64) {
        self.tests_since_gain += tests;
    }

    pub(super) fn end(&self) -> Deadline<'a> {
        self.end
    }

    /// Time spent on other stages does not count against the edits.
    pub(super) fn resume(&mut self) {
        (self.stall, self.tests_since_gain) = (self.end.within(STALL), 0);
    }
}
