//! The numbers and words that a source names.

use crate::engine::Dictionary;
use crate::program::source::{Comments, Part, parts};

const MOST_OF_EACH: usize = 200;
const LONGEST_WORD: usize = 64;

pub fn add(source: &str, comments: Comments, dictionary: &mut Dictionary) {
    for (part, text) in parts(source, comments) {
        let is_word = (1..=LONGEST_WORD).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_graphic());
        match part {
            Part::Literal if is_word => include(&mut dictionary.words, text.into()),
            Part::Code => {}
            _ => continue,
        }
        // Generators make 0, 1 and 2 often enough.
        numbers(text)
            .into_iter()
            .filter(|&number| number > 2)
            .for_each(|number| include(&mut dictionary.numbers, number));
    }
}

fn include<T: PartialEq>(all: &mut Vec<T>, new: T) {
    if all.len() < MOST_OF_EACH && !all.contains(&new) {
        all.push(new);
    }
}

/// Each literal, and what two come to with one operator between them, as in `1 << 20`.
fn numbers(code: &str) -> Vec<i128> {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "_.'".contains(c);
    let (mut found, mut before, mut rest) = (Vec::new(), None::<i128>, code);
    while let Some(start) = rest.find(is_inside) {
        let end = rest[start..].find(|c| !is_inside(c)).map_or(rest.len(), |length| start + length);
        let value = literal(&rest[start..end]);
        let combined = before.zip(value).and_then(|(left, right)| match rest[..start].trim() {
            "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
            "**" => left.checked_pow(right.try_into().ok()?),
            "*" => left.checked_mul(right),
            "+" => left.checked_add(right),
            _ => None,
        });
        found.extend(value.into_iter().chain(combined).filter(|&number| number <= u64::MAX.into()));
        (before, rest) = (combined.or(value), &rest[end..]);
    }
    found
}

fn literal(word: &str) -> Option<i128> {
    let word = word
        .starts_with(|c: char| c.is_ascii_digit())
        .then(|| word.replace(['_', '\''], ""))?
        .to_lowercase();
    let word = word.split(['u', 'l', 'i', 'n']).next()?;
    match word.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => word.parse().ok().or_else(|| {
            Some(word.parse::<f64>().ok().filter(|float| float.fract() == 0.0)? as i128)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_spelling_and_comments_are_not() {
        let source = "a[1'005]; x9 = 0x1Fu + y; m = 1e9 + 7; k = 1LL << 20; // 55\n s == \"hello\"; 4_000i64";
        let mut dictionary = Dictionary::default();
        add(source, crate::program::source::LIKE_C, &mut dictionary);
        assert_eq!(
            dictionary.numbers,
            [1_005, 31, 1_000_000_000, 7, 1_000_000_007, 20, 1 << 20, 4_000]
        );
        assert_eq!(dictionary.words, [b"hello"]);
    }
}
