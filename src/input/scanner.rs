//! Reads numbers, words and rows line by line. It forgives spacing and nothing else.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::text::clip;

#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {rule}")]
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub rule: String,
}

impl InputError {
    pub fn at(text: &[u8], offset: usize, rule: impl Into<String>) -> Self {
        let before = &text[..offset.min(text.len())];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[line_start..]).chars().count() + 1,
            rule: rule.into(),
        }
    }
}

/// What spreadsheets and people put between values, besides spaces.
const PUNCTUATION: &[u8] = b",;\"";

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// Where the latest value began.
    value_start: usize,
    separators: [bool; 256],
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut separators = [false; 256];
        for &byte in PUNCTUATION.iter().chain(b" \t\x0b\x0c") {
            separators[usize::from(byte)] = true;
        }
        Self { text: text.as_bytes(), at: 0, value_start: 0, separators }
    }

    /// Stops treating `byte` as a separator, because it is part of the data.
    pub fn keep(&mut self, byte: u8) {
        self.separators[usize::from(byte)] = false;
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    fn error_at(&self, offset: usize, rule: impl Into<String>) -> InputError {
        InputError::at(self.text, offset, rule)
    }

    /// An error about the latest value.
    pub fn error(&self, rule: impl Into<String>) -> InputError {
        self.error_at(self.value_start, rule)
    }

    fn is_separator(&self, byte: u8) -> bool {
        self.separators[usize::from(byte)]
    }

    /// The next byte of this line that is no separator.
    pub fn peek(&mut self) -> Option<u8> {
        while self.text.get(self.at).is_some_and(|&byte| self.is_separator(byte)) {
            self.at += 1;
        }
        self.text.get(self.at).copied().filter(|&byte| byte != b'\n')
    }

    /// Moves to the next line that has something on it. Returns whether there is one.
    pub fn seek_line(&mut self) -> bool {
        while self.peek().is_none() {
            if self.at == self.text.len() {
                return false;
            }
            self.at += 1;
        }
        true
    }

    pub fn begin_line(&mut self, expected: impl Display) -> Result<(), InputError> {
        if self.seek_line() {
            return Ok(());
        }
        Err(self.error_at(self.at, format!("the input ends, but {expected} should follow")))
    }

    pub fn end_line(&mut self, after: impl Display) -> Result<(), InputError> {
        match self.word() {
            None => Ok(()),
            Some(word) => Err(self.error(format!(
                "the line should end after {after}, but \"{}\" follows",
                clip(word)
            ))),
        }
    }

    /// Moves to the start of the next line, if nothing is left of this one.
    pub fn leave_line(&mut self) {
        if self.peek().is_none() && self.at < self.text.len() {
            self.at += 1;
        }
    }

    pub fn finish(&mut self) -> Result<(), InputError> {
        if !self.seek_line() {
            return Ok(());
        }
        let extra = clip(self.rest_of_line());
        Err(self.error_at(
            self.at,
            format!("the input should have ended, but there is an extra line, \"{extra}\""),
        ))
    }

    pub fn rest_of_line(&self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    pub fn skip_rest_of_line(&mut self) {
        self.at += self.rest_of_line().len();
    }

    /// Skips the next line if it reads like a heading.
    pub(super) fn skip_title(&mut self) -> Option<&'a str> {
        self.seek_line();
        let line = str::from_utf8(self.rest_of_line()).ok()?.trim();
        let is_title = line.chars().any(char::is_alphabetic)
            && !line.starts_with(|first: char| first.is_ascii_digit());
        is_title.then(|| {
            self.skip_rest_of_line();
            line
        })
    }

    pub fn word(&mut self) -> Option<&'a [u8]> {
        let found = self.peek();
        self.value_start = self.at;
        found?;
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|&byte| byte == b'\n' || self.is_separator(byte));
        let word = &rest[..length.unwrap_or(rest.len())];
        self.at += word.len();
        Some(word)
    }

    pub fn missing(&self, name: impl Display) -> InputError {
        self.error_at(self.at, format!("the line ends, but {name} should follow"))
    }

    pub fn integer(&mut self, name: impl Display) -> Result<i128, InputError> {
        let word = self.word().ok_or_else(|| self.missing(&name))?;
        let digits = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(self.error(format!("{name} should be an integer, not \"{}\"", clip(word))));
        }
        if digits.len() > 36 {
            return Err(self.error(format!("{name} is {}, which is out of range", clip(word))));
        }
        let value = digits.iter().fold(0, |value, digit| value * 10 + i128::from(digit - b'0'));
        Ok(if word[0] == b'-' { -value } else { value })
    }

    pub fn number(
        &mut self,
        name: impl Display,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InputError> {
        let value = self.integer(&name)?;
        usize::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            self.error(format!(
                "{name} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    /// The next character of this line, which must be in the alphabet, if need be in its other case.
    pub fn symbol(
        &mut self,
        name: impl Display,
        alphabet: impl Display,
        allowed: impl Fn(u8) -> bool,
    ) -> Result<u8, InputError> {
        let byte = self.peek().ok_or_else(|| self.missing(&name))?;
        self.value_start = self.at;
        let spellings = [byte, byte.to_ascii_uppercase(), byte.to_ascii_lowercase()];
        let Some(symbol) = spellings.into_iter().find(|&spelling| allowed(spelling)) else {
            let found: String =
                String::from_utf8_lossy(self.rest_of_line()).chars().take(1).collect();
            return Err(self.error(format!(
                "{name} should be one of {alphabet}, not \"{}\"",
                clip(found.as_bytes())
            )));
        };
        self.at += 1;
        Ok(symbol)
    }
}
