//! Deciding whether an output is right, given the reference's.

use std::sync::Once;

use anyhow::Result;

use super::{Case, Input, Output};
use crate::events::Events;
use crate::warning::WarningKind;

pub trait Checker<C>: Sync {
    /// What is wrong with `actual`, if anything. An `Err` means that the checker is broken.
    fn objection(
        &self,
        input: &Input<'_, C>,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Objection>>;

    /// What it can say of an output for which there is no answer.
    fn judge_alone(&self, _: &Input<'_, C>, _actual: &Output) -> Result<Alone> {
        Ok(Alone::Unknown)
    }

    /// In the units of [`super::solver::Solver::cost`].
    fn cost(&self, _elements: u64) -> u64 {
        0
    }

    fn differs_only_in_case(&self, _expected: &[u8], _actual: &[u8]) -> bool {
        false
    }

    /// A usual tolerance that would let `actual` pass, if it has been given none.
    fn rounding(&self, _expected: &[u8], _actual: &[u8]) -> Option<String> {
        None
    }

    /// Whether it has nothing to go by when the reference prints nothing.
    fn needs_answers(&self) -> bool {
        true
    }
}

pub enum Alone {
    Right,
    Wrong(Objection),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The outputs first differ at this token, counted from 0.
    Token(usize),
    /// A checker program's own words.
    Message(String),
    /// How the checker failed, where that does not end the run.
    Failure(String),
}

/// The checker gave no ruling on an output.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct CheckerFailure {
    pub message: String,
    /// Its own words, if it gave up on purpose, as it does on an output that beats the answer.
    pub protest: Option<String>,
}

/// Whitespace-separated tokens must be equal, or be numbers within one of the tolerances.
#[derive(Default)]
pub struct Tokens {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// The spaces inside lines, and the line breaks, must be the same too.
    pub exact_spaces: bool,
    /// So must those that end a line or the output, as Kattis has it.
    pub exact_ends: bool,
    pub ignore_case: bool,
    /// Two integers must be equal, whatever the tolerances.
    pub has_exact_integers: bool,
    /// Told once if the tolerance lets different integers pass, which is seldom meant.
    pub events: Option<(Events, Once)>,
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|token| !token.is_empty())
}

/// `inf`, `nan` and hexadecimal are words, not numbers.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

impl Tokens {
    /// The first line, from 1, whose spaces differ.
    fn misspaced_line(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let trimmed: fn(&[u8]) -> &[u8] =
            if self.exact_ends { |text| text } else { <[u8]>::trim_ascii_end };
        let gaps = |line: &[u8]| {
            let masked = |&byte: &u8| if byte.is_ascii_whitespace() { byte } else { b'x' };
            let mut gaps: Vec<u8> = trimmed(line).iter().map(masked).collect();
            gaps.dedup_by(|one, other| *one == b'x' && *other == b'x');
            gaps
        };
        let [expected, actual] = [expected, actual]
            .map(|text| Vec::from_iter(trimmed(text).split(|&byte| byte == b'\n').map(gaps)));
        let alike = expected.iter().zip(&actual).take_while(|(one, other)| one == other).count();
        (expected != actual).then_some(alike + 1)
    }

    fn agree(&self, expected: &[u8], actual: &[u8]) -> bool {
        let close = || {
            self.absolute.or(self.relative)?;
            let (expected, actual) = (number(expected)?, number(actual)?);
            let allowed =
                self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * expected.abs());
            // The slack keeps a difference of exactly the tolerance from failing on a rounding error.
            Some((expected - actual).abs() <= allowed * (1.0 + 1e-9))
        };
        if expected == actual || self.ignore_case && expected.eq_ignore_ascii_case(actual) {
            return true;
        }
        let are_integers = integer(expected).and(integer(actual)).is_some();
        if self.has_exact_integers && are_integers && self.absolute.or(self.relative).is_some() {
            return integer(expected) == integer(actual);
        }
        let is_close = close() == Some(true);
        if let (true, Some((events, once)), Some(one), Some(other)) =
            (is_close, &self.events, integer(expected), integer(actual))
            && one != other
        {
            let message = format!(
                "{other} passed for {one}, because the tolerance applies to integers too; \
                 if those must be exact, drop --eps or give a --checker"
            );
            once.call_once(|| events.warn(WarningKind::IntegersWithinEps, message));
        }
        is_close
    }

    fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let (mut expected, mut actual) = (tokens(expected), tokens(actual));
        let mut position = 0;
        loop {
            match (expected.next(), actual.next()) {
                (None, None) => return None,
                (Some(left), Some(right)) if self.agree(left, right) => position += 1,
                _ => return Some(position),
            }
        }
    }
}

impl<C: Case> Checker<C> for Tokens {
    fn objection(
        &self,
        _: &Input<'_, C>,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Objection>> {
        if expected == actual {
            return Ok(None);
        }
        let (expected, actual) = (&expected.bytes(), &actual.bytes());
        let of_spaces = || {
            let line = self.exact_spaces.then(|| self.misspaced_line(expected, actual))??;
            Some(Objection::Message(format!(
                "the tokens agree, but line {line} is spaced differently"
            )))
        };
        Ok(self.first_difference(expected, actual).map(Objection::Token).or_else(of_spaces))
    }

    fn differs_only_in_case(&self, expected: &[u8], actual: &[u8]) -> bool {
        let careless = Self { ignore_case: true, ..Self::default() };
        self.first_difference(expected, actual).is_some()
            && careless.first_difference(expected, actual).is_none()
    }

    fn rounding(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        let mut differing =
            tokens(expected).zip(tokens(actual)).filter(|(one, other)| one != other).peekable();
        let is_rounding = self.absolute.or(self.relative).is_none()
            && differing.peek().is_some()
            && differing.all(|(one, other)| integer(one).and(integer(other)).is_none());
        let passes = |&places: &i32| {
            let (ignore_case, eps) = (self.ignore_case, Some(0.1f64.powi(places)));
            let tolerant = Self { ignore_case, absolute: eps, relative: eps, ..Self::default() };
            is_rounding && tolerant.first_difference(expected, actual).is_none()
        };
        [9, 6, 4, 3, 2].into_iter().find(passes).map(|places| format!("1e-{places}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(eps: Option<f64>, expected: &str, actual: &str) -> Option<usize> {
        Tokens { absolute: eps, relative: eps, ..Tokens::default() }
            .first_difference(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn spacing_is_ignored_and_case_is_not() {
        assert_eq!(difference(None, "1 2\nYES\n", "1\r\n2  YES"), None);
        assert_eq!(difference(None, "1 YES", "1 yes"), Some(1));
        assert_eq!(difference(None, "1 2", "1 2 3"), Some(2));
        assert_eq!(difference(None, "1", ""), Some(0));
        assert_eq!(difference(None, "1.0", "1"), Some(0));
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_only_for_numbers() {
        let eps = Some(1e-6);
        assert_eq!(difference(eps, "0 1000000 0.5", "0.0000009 1000000.9 0.500001"), None);
        assert_eq!(difference(eps, "0", "0.000002"), Some(0));
        assert_eq!(difference(eps, "1000000", "1000002"), Some(0));
        for word in ["inf", "nan", "0x0", "1e999"] {
            assert_eq!(difference(eps, "0", word), Some(0));
            assert_eq!(difference(eps, word, "0"), Some(0));
        }
    }
}
