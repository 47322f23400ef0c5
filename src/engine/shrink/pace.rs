//! How long shrinking may take. Budgets are nominal, and real programs can be far slower.
//!
//! Stages end by *effort*, the CPU time of all workers together. Only the whole ends by the wall clock.

use std::time::Duration;

use super::LARGE;
use super::budget::Candidates;
use crate::engine::{Clock, Complexity, Deadline};

/// Only programs far slower than their nominal cost ever meet this.
const BACKSTOP: Duration = Duration::from_secs(45);
/// Even after `--time` has run out, a failure is worth this much.
const LEAST: Duration = Duration::from_secs(1);
/// In a hurry: edits end this much effort after their last gain, and one pass gives way after the second.
const STALL: Duration = Duration::from_secs(4);
const ONE_PASS: Duration = Duration::from_millis(1_200);
/// The same two in tests, which edits get however slow they are.
const STALL_TESTS: u64 = 48;
const ONE_PASS_TESTS: u64 = 24;
/// In a case that can be read, even those end after this much: it is worth less than a quick answer.
const LONGEST_STALL: Duration = Duration::from_secs(10);
/// Up to this many elements, a case is read value by value, so each value is worth lowering in full.
const READ_CLOSELY: u64 = 30;
/// There each lowering is a gain, up to this many: values that must stay close may creep down for ever.
const MOST_SMALL_GAINS: u64 = 400;
/// And this many times the tests are owed.
const CLOSE_READING_FACTOR: u64 = 5;
/// In a hurry: for a round of fresh cases, and for an enumeration.
const ESCAPE: Duration = Duration::from_secs(1);
const PROOF: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Pace<'a> {
    /// Someone is waiting, and a small input now is worth more than the smallest later.
    pub is_hurried: bool,
    end: Deadline<'a>,
    /// It never passes, and is on the clock of effort.
    effort: Deadline<'a>,
    /// When edits end in a hurry, unless they gain again.
    stall: Deadline<'a>,
    longest_stall: Deadline<'a>,
    /// The rank at the last gain.
    gained_to: (u64, u128),
    /// At the last step.
    weight: u128,
    tests_since_gain: u64,
    small_gains: u64,
}

impl<'a> Pace<'a> {
    pub fn new(is_hurried: bool, deadline: Deadline<'a>, effort: &'a dyn Clock) -> Self {
        let effort = Deadline::never(effort);
        Self {
            is_hurried,
            end: deadline.at_least(LEAST).within(BACKSTOP),
            effort,
            stall: effort.within(STALL),
            longest_stall: effort.within(LONGEST_STALL),
            gained_to: (u64::MAX, 0),
            weight: u128::MAX,
            tests_since_gain: 0,
            small_gains: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.end.has_passed()
    }

    /// In a large case, a step counts if it takes a fiftieth of the elements, or a sixteenth of their weight.
    pub(super) fn step_to(&mut self, (elements, complexity): (u64, Complexity)) {
        let (had, weighed) = self.gained_to;
        // Moving weight from one value to another lowers nothing.
        let is_lighter =
            complexity.total() < std::mem::replace(&mut self.weight, complexity.total());
        if elements < had - had / 50 || complexity.total() < weighed - weighed / 16 {
            self.gained_to = (elements, complexity.total());
            self.resume();
        } else if elements <= READ_CLOSELY && is_lighter && self.small_gains < MOST_SMALL_GAINS {
            self.small_gains += 1;
            self.resume();
        }
    }

    /// For a sweep that starts now.
    pub(super) fn deadline(&self, candidates: Candidates) -> Deadline<'a> {
        let by_effort = match candidates {
            _ if !self.is_hurried => return self.end,
            Candidates::Edits => self.stall.within(ONE_PASS),
            Candidates::Fresh => self.effort.within(ESCAPE),
            Candidates::Enumeration => self.effort.within(PROOF),
        };
        self.before_the_end(by_effort)
    }

    /// How many tests a pass of edits that starts now may make, whatever its deadline.
    pub(super) fn tests_owed(&self) -> u64 {
        let factor = if self.gained_to.0 <= READ_CLOSELY { CLOSE_READING_FACTOR } else { 1 };
        (factor * STALL_TESTS).saturating_sub(self.tests_since_gain).min(factor * ONE_PASS_TESTS)
    }

    pub(super) fn count(&mut self, tests: u64) {
        self.tests_since_gain += tests;
    }

    /// When even the tests that are owed end.
    pub(super) fn patience(&self) -> Deadline<'a> {
        match self.is_hurried && self.gained_to.0 <= LARGE {
            true => self.before_the_end(self.longest_stall),
            false => self.end,
        }
    }

    fn before_the_end(&self, by_effort: Deadline<'a>) -> Deadline<'a> {
        self.end.left().map_or(by_effort, |left| by_effort.within(left))
    }

    /// Effort that other stages have spent does not count against the edits.
    pub(super) fn resume(&mut self) {
        (self.stall, self.tests_since_gain) = (self.effort.within(STALL), 0);
        self.longest_stall = self.effort.within(LONGEST_STALL);
    }
}
