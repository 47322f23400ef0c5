//! Edits of a string or a character: a word that the answers use, or a format.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Kind, Proposer};
use crate::fix::code::Code;
use crate::program::syntax::Node;

const MOST_OTHER_STRINGS: usize = 8;
/// A longer answer is not one that a program prints as it stands.
const LONGEST_PRINTED: usize = 40;

static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%([0-9]*)(\.[0-9]+)?(l{0,2}|L|[Iil]64)([diufg])").expect("a valid pattern")
});
static ANY_CONVERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%l?[cdfs]").expect("a valid pattern"));
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\.|%\w+|(-?[\w']+)").expect("a valid pattern"));

fn is_string(node: Node<'_>) -> bool {
    matches!(node.kind(), "string" | "string_literal" | "char_literal" | "character_literal")
}

pub(super) fn all_of<'a>(code: &Code<'a>) -> Vec<&'a str> {
    let mut all =
        Vec::from_iter(code.editable_nodes().filter(|node| is_string(*node)).map(Node::text));
    all.sort_unstable();
    all.dedup();
    all
}

/// Whether it can stand between double quotes as it is. An edit that ends single ones too soon is dropped later.
fn is_plain(text: &str) -> bool {
    text.chars().all(|sign| sign.is_ascii_graphic() && !"\\\"%{}".contains(sign) || sign == ' ')
}

/// The parts of two texts that are left without their common start and end.
fn difference<'t>(one: &'t str, other: &'t str) -> (&'t str, &'t str) {
    let same = |(own, theirs): &(char, char)| own == theirs;
    let start: usize =
        one.chars().zip(other.chars()).take_while(same).map(|(own, _)| own.len_utf8()).sum();
    let (one, other) = (&one[start..], &other[start..]);
    let ends = one.chars().rev().zip(other.chars().rev());
    let end: usize = ends.take_while(same).map(|(own, _)| own.len_utf8()).sum();
    (&one[..one.len() - end], &other[..other.len() - end])
}

impl Proposer<'_> {
    pub(super) fn of_string(&mut self, node: Node<'_>) {
        let whole = node.text();
        let Some(opening) = whole.find(['"', '\'']).filter(|_| is_string(node)) else { return };
        let quote = &whole[opening..=opening];
        let Some(inside) = whole[opening + 1..].strip_suffix(quote) else { return };
        if self.code.neighbours(node, |variable| variable.name == inside).len() == 1 {
            self.replace(Kind::Word, 1.0, node, inside);
        }
        // A label that was printed with the answer while debugging.
        if let [only] =
            Vec::from_iter(node.parts().into_iter().filter(|it| it.kind() == "interpolation"))[..]
        {
            self.replace(Kind::Format, 0.5, node, only.field("expression").unwrap_or(node).text());
        }
        let is_a_character = node.kind().starts_with("char");
        let mut edited = match is_a_character {
            true => Vec::new(),
            false => [self.with_answers(inside), self.with_formats(inside)].concat(),
        };
        edited.extend(self.with_other_characters(inside));
        if !inside.contains(['\\', '%', '{']) {
            edited.extend(
                [inside.to_uppercase(), inside.to_lowercase()]
                    .map(|other| (Kind::Word, 0.3, other)),
            );
        }
        for (kind, fit, other) in edited {
            if !is_a_character || other.len() == 1 {
                self.replace(kind, fit, node, format!("{}{other}{quote}", &whole[..=opening]));
            }
        }
        let is_like = |other: &&str| other.starts_with(&whole[..=opening]) && !other.contains('%');
        let mut others = Vec::from_iter(self.strings.iter().copied().filter(is_like));
        others.sort_by_key(|other| other.len().abs_diff(whole.len()));
        for other in
            others.into_iter().take(if inside.contains('%') { 0 } else { MOST_OTHER_STRINGS })
        {
            self.replace(Kind::Variable, 2.0, node, other);
        }
    }

    fn with_answers(&self, inside: &str) -> Vec<(Kind, f64, String)> {
        let (actual, expected) = (self.clues.actual.trim(), self.clues.expected.trim());
        let mut edited = Vec::new();
        for own in WORD.captures_iter(inside).filter_map(|found| found.get(1)) {
            for word in self.clues.words.iter().filter(|word| is_plain(word)) {
                let [one, other] = [own.as_str(), word].map(str::to_lowercase);
                let is_misspelt = strsim::normalized_damerau_levenshtein(&one, &other) >= 0.6;
                let is_wanted = actual.contains(own.as_str()) && expected.contains(word);
                if is_misspelt || is_wanted {
                    let text = [&inside[..own.start()], word, &inside[own.end()..]].concat();
                    edited.push((Kind::Word, if is_misspelt { 1.0 } else { 0.2 }, text));
                }
            }
        }
        let printed = inside.trim_end_matches("\\n");
        if expected.len() <= LONGEST_PRINTED
            && expected.lines().all(is_plain)
            && !expected.is_empty()
        {
            let text = expected.replace('\n', "\\n") + &inside[printed.len()..];
            edited.push((Kind::Word, if printed.trim() == actual { 0.8 } else { 0.02 }, text));
        }
        let (wrong, right) = difference(actual, expected);
        if is_plain(right) && right.len() <= LONGEST_PRINTED {
            if wrong.is_empty() {
                edited.push((Kind::Word, 0.1, format!("{right}{inside}")));
                edited.push((
                    Kind::Word,
                    0.1,
                    format!("{printed}{right}{}", &inside[printed.len()..]),
                ));
            } else {
                for (at, _) in inside.match_indices(wrong).take(3) {
                    edited.push((
                        Kind::Word,
                        0.3,
                        [&inside[..at], right, &inside[at + wrong.len()..]].concat(),
                    ));
                }
            }
        }
        edited
    }

    fn with_formats(&self, inside: &str) -> Vec<(Kind, f64, String)> {
        let mut edited = Vec::new();
        let printed = inside.trim_end_matches("\\n");
        let conversions = Vec::from_iter(CONVERSION.find_iter(inside));
        if !conversions.is_empty() {
            let bare = Vec::from_iter(conversions.iter().map(|found| found.as_str())).join(" ");
            edited.push((Kind::Format, 1.0, bare + &inside[printed.len()..]));
        }
        for found in &conversions {
            let own = found.as_str();
            let others: &[&str] = match own.ends_with(['f', 'g']) {
                true if own.contains('L') => &["%.10Lf", "%.0Lf"],
                true if self.code.grammar().is_like_c() => {
                    &["%.10f", "%lf", "%.0f", "%.2f", "%.3f"]
                }
                true => &["%.10f", "%.0f", "%.2f", "%.3f"],
                false if self.code.grammar().is_like_c() => &["%lld", "%02d", "%d", "%04d", "%.0f"],
                false => &["%02d", "%d", "%03d", "%04d"],
            };
            for (rank, other) in others.iter().enumerate() {
                let fit = 1.0 / (1 + rank) as f64;
                let one = [&inside[..found.start()], other, &inside[found.end()..]].concat();
                edited.push((Kind::Format, fit, one));
                edited.push((Kind::Format, fit, inside.replace(own, other)));
            }
        }
        for found in ANY_CONVERSION.find_iter(inside) {
            for other in ["%d", "%s", "%c"] {
                let one = [&inside[..found.start()], other, &inside[found.end()..]].concat();
                edited.push((Kind::Format, 0.2, one));
            }
        }
        for spaced in [
            format!("{inside} "),
            format!("{inside}\\n"),
            inside.replace(' ', ""),
            printed.to_owned(),
        ] {
            edited.push((Kind::Format, 0.1, spaced));
        }
        edited
    }

    fn with_other_characters(&self, inside: &str) -> Vec<(Kind, f64, String)> {
        let &[own] = inside.as_bytes() else { return Vec::new() };
        let near = [own.wrapping_sub(1), own.wrapping_add(1)]
            .into_iter()
            .filter(u8::is_ascii_alphanumeric);
        near.map(|other| (Kind::NearNumber, 0.3, char::from(other).to_string())).collect()
    }
}
