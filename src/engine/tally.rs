//! Counts what a run covered.

use std::time::Duration;

use super::problem::Problem;
use super::repeats::fingerprint;
use super::schedule::Refused;
use super::sketch::Distinct;
use super::{Answers, Case, Class, Counters, Made, Output, Trial, tokens};

pub const ANSWER_KINDS: [&str; 11] =
    ["YES", "NO", "negative", "0", "1", "2–3", "4–15", "16–255", "256–65,535", "65,536+", "other"];

#[derive(Default)]
pub struct Tally {
    pub compared: u64,
    pub unjudged: u64,
    /// Cases that the reference called invalid.
    pub discarded: u64,
    /// Inputs that were drawn again, and not run.
    pub repeats: u64,
    /// Positions that a worker had claimed, and that the deadline kept it from.
    pub left_out: u64,
    /// How often a case had an answer, but was too slow for a brute force among the entrants.
    pub spared: u64,
    /// Answers without a single token.
    pub blank: u64,
    pub refused: Refused,
    pub distinct: Distinct,
    /// By the size that they reached.
    pub by_class: [u64; 4],
    /// How many were meant to be at the limits.
    pub asked_at_limits: u64,
    /// The greatest value of each of [`Problem::size_limits`].
    pub sizes: Vec<u64>,
    /// The same of [`Problem::landmarks`], and among the cases that had an answer.
    pub landmarks: Vec<u64>,
    pub judged_landmarks: Vec<u64>,
    /// Within those, where an input holds several.
    pub test_cases: u64,
    pub by_reference: [u64; 3],
    pub by_answer: [u64; ANSWER_KINDS.len()],
    /// Left empty for a built-in problem, whose answers are known to vary.
    pub answers: Answers,
    /// Its elements and its label.
    pub largest: (u64, String),
    pub largest_judged: (u64, String),
    pub slowest: Duration,
    /// The numbered case that took so long.
    pub slowest_index: Option<u64>,
}

impl Tally {
    pub fn record<P: Problem>(&mut self, problem: &P, made: &Made<P::Case>, trial: &Trial) {
        let compared = self.compared;
        self.record_trial(&made.case, trial);
        if let (false, Trial::Passed { expected: Some(answer), .. }) = (P::IS_BUILT_IN, trial) {
            self.answers.add(&answer.output.bytes());
        }
        if let Some(drawn) = made.drawn {
            self.record_draw(problem, &made.case, drawn, self.compared > compared);
        }
    }

    fn record_draw<P: Problem>(
        &mut self,
        problem: &P,
        case: &P::Case,
        (asked, refused): (Class, Refused),
        is_judged: bool,
    ) {
        let extent = problem.extent(case, asked);
        if problem.has_size_classes() {
            self.by_class[extent.class as usize] += 1;
        }
        self.asked_at_limits += u64::from(asked == Class::Max);
        self.add_refused(refused);
        if !P::IS_BUILT_IN {
            self.distinct.add(fingerprint(case));
            raise_each(&mut self.sizes, &extent.sizes);
            raise_each(&mut self.landmarks, &extent.landmarks);
            if is_judged {
                raise_each(&mut self.judged_landmarks, &extent.landmarks);
                self.test_cases += problem.test_cases(case).unwrap_or(0) as u64;
            }
        }
    }

    fn add_refused(&mut self, more: Refused) {
        self.refused.by_rule += more.by_rule;
        self.refused.by_validator += more.by_validator;
    }

    pub fn record_trial(&mut self, case: &impl Case, trial: &Trial) {
        let (expected, is_judged) = match trial {
            Trial::Passed { expected, is_judged, time } => {
                self.slowest = self.slowest.max(*time);
                (expected.as_ref(), *is_judged)
            }
            Trial::Failed(failure) => (
                failure.expected.as_ref(),
                failure.expected.is_some() || failure.objection.is_some(),
            ),
            Trial::Invalid => return self.discarded += 1,
        };
        let elements = case.elements();
        if elements > self.largest.0 {
            self.largest = (elements, case.size_label());
        }
        if is_judged && elements > self.largest_judged.0 {
            self.largest_judged = (elements, case.size_label());
        }
        *if is_judged { &mut self.compared } else { &mut self.unjudged } += 1;
        let Some(answer) = expected else { return };
        self.blank +=
            u64::from(matches!(&answer.output, Output::Text(text) if text.trim_ascii().is_empty()));
        if let Some(source) = answer.source {
            self.by_reference[source] += 1;
        }
        self.by_answer[answer_kind(&answer.output)] += 1;
    }

    /// How many valid cases were run.
    pub fn cases(&self) -> u64 {
        self.compared + self.unjudged
    }

    /// How many cases the reference answered.
    pub fn answered(&self) -> u64 {
        self.by_answer.iter().sum()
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

fn raise_each(greatest: &mut Vec<u64>, sizes: &[u64]) {
    greatest.resize(greatest.len().max(sizes.len()), 0);
    greatest.iter_mut().zip(sizes).for_each(|(most, &size)| *most = size.max(*most));
}

fn add_each(totals: &mut [u64], more: &[u64]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
}

impl Counters for Tally {
    fn progress(&self, _: u64) -> u64 {
        self.cases() + self.discarded
    }

    fn absorb(&mut self, later: Self) {
        self.compared += later.compared;
        self.unjudged += later.unjudged;
        self.discarded += later.discarded;
        self.left_out += later.left_out;
        self.repeats += later.repeats;
        self.spared += later.spared;
        self.blank += later.blank;
        add_each(&mut self.by_class, &later.by_class);
        add_each(&mut self.by_reference, &later.by_reference);
        add_each(&mut self.by_answer, &later.by_answer);
        self.asked_at_limits += later.asked_at_limits;
        self.add_refused(later.refused);
        raise_each(&mut self.sizes, &later.sizes);
        raise_each(&mut self.landmarks, &later.landmarks);
        raise_each(&mut self.judged_landmarks, &later.judged_landmarks);
        self.test_cases += later.test_cases;
        self.distinct.absorb(later.distinct);
        self.answers.absorb(later.answers);
        if later.largest_judged.0 > self.largest_judged.0 {
            self.largest_judged = later.largest_judged;
        }
        if later.largest.0 > self.largest.0 {
            self.largest = later.largest;
        }
        if later.slowest > self.slowest || self.slowest_index.is_none() {
            self.slowest_index = later.slowest_index;
        }
        self.slowest = self.slowest.max(later.slowest);
    }
}
