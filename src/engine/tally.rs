//! Counts what a run covered.

use std::hash::BuildHasher;
use std::time::Duration;

use rustc_hash::FxBuildHasher;

use super::judge::oracle::Answer;
use super::{Case, Class, Counters, Output, Trial, tokens};

pub const ANSWER_KINDS: [&str; 11] =
    ["YES", "NO", "negative", "0", "1", "2–3", "4–15", "16–255", "256–65,535", "65,536+", "other"];

#[derive(Default)]
pub struct Tally {
    pub compared: u64,
    pub unjudged: u64,
    /// Cases that the reference called invalid.
    pub discarded: u64,
    /// The unjudged cases that the candidate failed on, which may be invalid.
    pub validity_unknown: u64,
    /// Answers without a single token.
    pub blank: u64,
    pub by_class: [u64; 4],
    pub by_reference: [u64; 3],
    pub by_answer: [u64; ANSWER_KINDS.len()],
    /// The least and greatest hash of an answer, which are equal if all answers are.
    answer_hashes: Option<(u64, u64)>,
    /// Its elements and its label.
    pub largest: (u64, String),
    pub slowest: Duration,
}

impl Tally {
    pub fn record_trial(&mut self, case: &impl Case, class: Option<Class>, trial: &Trial) {
        match trial {
            Trial::Passed { expected, time } => self.record(case, class, expected.as_ref(), *time),
            Trial::Failed(failure) => {
                self.record(case, class, failure.expected.as_ref(), Duration::ZERO);
            }
            Trial::Invalid => self.discarded += 1,
            Trial::ValidityUnknown => {
                self.validity_unknown += 1;
                self.record(case, class, None, Duration::ZERO);
            }
        }
    }

    fn record(
        &mut self,
        case: &impl Case,
        class: Option<Class>,
        expected: Option<&Answer>,
        time: Duration,
    ) {
        if let Some(class) = class {
            self.by_class[class as usize] += 1;
        }
        if case.elements() > self.largest.0 {
            self.largest = (case.elements(), case.size_label());
        }
        self.slowest = self.slowest.max(time);
        let Some(answer) = expected else {
            self.unjudged += 1;
            return;
        };
        self.compared += 1;
        self.blank +=
            u64::from(matches!(&answer.output, Output::Text(text) if text.trim_ascii().is_empty()));
        if let Some(source) = answer.source {
            self.by_reference[source] += 1;
        }
        self.by_answer[answer_kind(&answer.output)] += 1;
        let hash = match &answer.output {
            Output::Number(number) => *number as u64,
            Output::Word(word) => FxBuildHasher.hash_one(word),
            Output::Text(text) => FxBuildHasher.hash_one(text),
        };
        self.include_hashes((hash, hash));
    }

    fn include_hashes(&mut self, (least, greatest): (u64, u64)) {
        let (low, high) = self.answer_hashes.unwrap_or((least, greatest));
        self.answer_hashes = Some((low.min(least), high.max(greatest)));
    }

    pub fn answers_are_all_alike(&self) -> bool {
        self.answer_hashes.is_some_and(|(least, greatest)| least == greatest)
    }
}

/// An index into [`ANSWER_KINDS`], by the output's first token.
fn answer_kind(output: &Output) -> usize {
    let of_number =
        |number: i128| 2 + [0, 1, 2, 4, 16, 256, 65_536].partition_point(|&low| low <= number);
    let word = match output {
        Output::Number(number) => return of_number(i128::from(*number)),
        Output::Word(word) => word,
        Output::Text(text) => str::from_utf8(tokens(text).next().unwrap_or(b"")).unwrap_or(""),
    };
    let named = ANSWER_KINDS[..2].iter().position(|kind| kind.eq_ignore_ascii_case(word));
    named.or_else(|| word.parse().ok().map(of_number)).unwrap_or(ANSWER_KINDS.len() - 1)
}

fn add_each(totals: &mut [u64], more: &[u64]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
}

impl Counters for Tally {
    fn absorb(&mut self, later: Self) {
        self.compared += later.compared;
        self.unjudged += later.unjudged;
        self.discarded += later.discarded;
        self.validity_unknown += later.validity_unknown;
        self.blank += later.blank;
        add_each(&mut self.by_class, &later.by_class);
        add_each(&mut self.by_reference, &later.by_reference);
        add_each(&mut self.by_answer, &later.by_answer);
        if let Some(hashes) = later.answer_hashes {
            self.include_hashes(hashes);
        }
        if later.largest.0 > self.largest.0 {
            self.largest = later.largest;
        }
        self.slowest = self.slowest.max(later.slowest);
    }
}
