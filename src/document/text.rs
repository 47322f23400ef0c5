//! An input known only as text, and the edits that need no structure: lines, tokens and characters.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use crate::document::edits::{descend, descent_steps};
use crate::document::{Document, Int};
use crate::engine::{Case, Complexity, Pass, magnitude, tokens};
use crate::text::counted;

/// A longer run of digits is a string.
const LONGEST_NUMBER: usize = 30;
/// How many numbers, at the start and just before a removal, are tried as its count.
const NEARBY_COUNTS: usize = 3;
/// Edits of single tokens and characters are only affordable up to this many elements.
const FINE_EDITS_UP_TO: u64 = 2_000;
const PAIRED_UP_TO: u64 = 40;
const LEADING_NUMBERS: usize = 4;

#[derive(Clone)]
pub struct Text {
    bytes: Vec<u8>,
    elements: u64,
    /// The text read by the inferred layout, if it fits that.
    pub structure: OnceLock<Option<Box<Document>>>,
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

fn digits(token: &[u8]) -> Option<&[u8]> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    ((1..=LONGEST_NUMBER).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit))
        .then_some(digits)
}

/// A token that is an integer, written as one is printed.
pub fn integer(token: &[u8]) -> Option<Int> {
    digits(token).filter(|digits| digits[0] != b'0' || token == b"0")?;
    str::from_utf8(token).ok()?.parse().ok()
}

/// Open ground first, and otherwise in the order of ASCII.
pub fn character_weight(character: u8) -> u128 {
    if character == b'.' { 0 } else { character.into() }
}

impl Text {
    /// With line feeds alone, and a final one.
    pub fn new(printed: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(printed.len() + 1);
        for line in printed.strip_suffix(b"\n").unwrap_or(printed).split(|&byte| byte == b'\n') {
            bytes.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
            bytes.push(b'\n');
        }
        let elements = tokens(&bytes)
            .map(|token| if digits(token).is_some() { 1 } else { token.len() as u64 })
            .sum();
        Self { bytes, elements, structure: OnceLock::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn span_of(&self, part: &[u8]) -> Range<usize> {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        start..start + part.len()
    }

    /// The replacements must be in order, and apart.
    fn replaced(&self, replacements: &[(Range<usize>, String)]) -> Self {
        let mut bytes = self.bytes.clone();
        replacements
            .iter()
            .rev()
            .for_each(|(span, text)| _ = bytes.splice(span.clone(), text.bytes()));
        Self::new(&bytes)
    }
}

impl Case for Text {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(&self.bytes);
    }

    fn elements(&self) -> u64 {
        self.elements
    }

    fn complexity(&self) -> Complexity {
        let weight = |token: &[u8]| match (integer(token), digits(token)) {
            (Some(value), _) => 2 * value.unsigned_abs() + u128::from(value < 0),
            // Digits with a leading zero are a row of a grid: lighter than any longer row, heavier than any shorter.
            (None, Some(digits)) => {
                2 * 10u128.pow(digits.len() as u32 - 1)
                    + digits.iter().map(|digit| u128::from(digit - b'0')).sum::<u128>()
            }
            _ => token.iter().copied().map(character_weight).sum(),
        };
        tokens(&self.bytes).map(weight).collect()
    }

    fn size_label(&self) -> String {
        counted(self.elements, "element")
    }

    fn magnitudes(&self) -> Vec<u8> {
        let numbers =
            || tokens(&self.bytes).map(|token| integer(token).map_or(0, Int::unsigned_abs));
        let leading = numbers().chain(std::iter::repeat(0)).take(LEADING_NUMBERS);
        [self.elements.into(), numbers().max().unwrap_or(0)]
            .into_iter()
            .chain(leading)
            .map(magnitude)
            .collect()
    }
}

/// Removes blocks of `parts`, alone and with an earlier number lowered by as many.
fn removals<'a>(
    case: &'a Text,
    numbers: &[(Range<usize>, Int)],
    parts: Vec<Range<usize>>,
) -> Pass<'a, Text> {
    let before = &numbers[..numbers
        .partition_point(|(span, _)| parts.first().is_some_and(|first| span.end <= first.start))];
    let all_before = if before.is_empty() {
        &numbers[..numbers.len().min(FINE_EDITS_UP_TO as usize)]
    } else {
        before
    };
    let counts: Vec<_> = match before.len() {
        length if length > 2 * NEARBY_COUNTS => {
            [&before[..NEARBY_COUNTS], &before[length - NEARBY_COUNTS..]].concat()
        }
        _ => all_before.to_vec(),
    };
    Pass::over_blocks(parts.len(), 2 * NEARBY_COUNTS + 1, move |block, variant| {
        let gone = (parts[block.start].start..parts[block.end - 1].end, String::new());
        let earlier = &counts[..counts.partition_point(|(span, _)| span.end <= gone.0.start)];
        let (span, count) = match variant.checked_sub(1) {
            None => return Some(case.replaced(&[gone])),
            Some(at) if at < NEARBY_COUNTS => earlier.get(at)?,
            Some(at) => earlier.get(NEARBY_COUNTS..)?.iter().nth_back(at - NEARBY_COUNTS)?,
        };
        let lowered = Some(count - block.len() as Int).filter(|&lowered| lowered >= 0)?;
        Some(case.replaced(&[(span.clone(), lowered.to_string()), gone]))
    })
}

/// Removes two separate pieces of a short word, as brackets need, and lowers a number that counts it.
fn paired_removals<'a>(
    case: &'a Text,
    numbers: &[(Range<usize>, Int)],
    word: Range<usize>,
) -> Pass<'a, Text> {
    let length = word.len();
    let counts_it = |(span, value): &&(Range<usize>, Int)| {
        span.end <= word.start && [*value, 2 * value].contains(&(length as Int))
    };
    let count = numbers.iter().rfind(counts_it).cloned();
    Pass::new(2 * length * length, move |number| {
        let (width, first, second) =
            (2 - number / length / length, number / length % length, number % length);
        if first + width >= second || second + width > length {
            return None;
        }
        let lowered = count.iter().map(|(span, value)| {
            (span.clone(), (value - value * 2 * width as Int / length as Int).to_string())
        });
        let gone =
            [first, second].map(|at| (word.start + at..word.start + at + width, String::new()));
        Some(case.replaced(&lowered.chain(gone).collect::<Vec<_>>()))
    })
}

pub fn passes(case: &Text) -> Vec<Pass<'_, Text>> {
    let lines = || case.bytes.split_inclusive(|&byte| byte == b'\n');
    let numbers: Vec<_> = tokens(&case.bytes)
        .filter_map(|token| Some((case.span_of(token), integer(token)?)))
        .collect();
    let is_small = case.elements <= FINE_EDITS_UP_TO;
    // A token goes with the space before it, or after it if it starts its line.
    let in_line = |line: &[u8]| {
        let ends: Vec<usize> = tokens(line).map(|token| case.span_of(token).end).collect();
        let first =
            tokens(line).nth(1).map(|second| case.span_of(line).start..case.span_of(second).start);
        [
            removals(case, &numbers, ends.windows(2).map(|pair| pair[0]..pair[1]).collect()),
            removals(case, &numbers, first.into_iter().collect()),
        ]
    };
    let words =
        || tokens(&case.bytes).filter(|token| token.len() > 1 && (is_small || token.len() > 100));
    let in_word =
        |word: &[u8]| removals(case, &numbers, case.span_of(word).map(|at| at..at + 1).collect());
    let lowered = |(span, value): (Range<usize>, Int)| {
        let steps = descent_steps(value.unsigned_abs());
        Pass::new(steps, move |step| {
            Some(case.replaced(&[(span.clone(), descend(value, 0, step, steps)?.to_string())]))
        })
    };
    let plainer = Pass::new(if is_small { case.bytes.len() } else { 0 }, |at| {
        let plain = match case.bytes[at] {
            b'b'..=b'z' => "a",
            b'B'..=b'Z' => "A",
            _ => return None,
        };
        Some(case.replaced(&[(at..at + 1, plain.to_owned())]))
    });
    let long_lines = lines().filter(|line| is_small || line.len() > 100);
    let strings = || words().filter(|word| integer(word).is_none());
    let in_pairs = |word| paired_removals(case, &numbers, case.span_of(word));
    let paired = strings().filter(|_| case.elements <= PAIRED_UP_TO).map(in_pairs);
    let lowerings = numbers.iter().filter(|_| is_small).cloned().map(lowered);
    vec![
        removals(case, &numbers, lines().map(|line| case.span_of(line)).collect())
            .named("remove lines"),
        Pass::chain(long_lines.flat_map(in_line).collect()).named("remove tokens"),
        Pass::chain(strings().map(in_word).collect()).named("remove characters"),
        Pass::chain(lowerings.collect()).named("lower a number"),
        plainer.named("plainer letters"),
        Pass::chain(paired.collect()).named("remove two pieces"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_tokens_and_pairs_of_brackets_go_with_their_counts() {
        let offers = |input: &str, wanted: &str| {
            let case = Text::new(input.as_bytes());
            let edits = Pass::chain(passes(&case));
            (0..edits.count)
                .any(|at| edits.get(at).is_some_and(|edit| edit.bytes == wanted.as_bytes()))
        };
        assert!(offers("2\n5 6\n7 8\n", "1\n7 8\n"));
        assert!(offers("3\n5 6 7\n", "2\n5 7\n"));
        assert!(offers("6\n(()())\n", "4\n()()\n"));
        assert!(offers("4\n(())[()]\n", "2\n()[]\n"));
    }
}
