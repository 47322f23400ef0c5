//! What a file's name says, whatever its letter case and its separators. Nothing here reads a file.

use std::collections::BTreeSet;

/// After a problem's name, these mark another try at it.
const ATTEMPTS: &str = "fast faster quick slow wa tle mle ac ok old new alt opt optimized optimised copy backup \
    bak v try fix fixed final wrong bad right test debug dp greedy rec iter other second upsolve";
/// A problem's number has at least so many digits, which tells it from the 2 of `sol2`.
const FEWEST_DIGITS: usize = 3;

/// A name as names are compared: `c_lanterns` for `C. Lanterns`.
pub fn key(name: &str) -> String {
    let words = name.split(is_separator).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_").to_lowercase()
}

fn is_separator(sign: char) -> bool {
    !sign.is_alphanumeric() && sign != '+'
}

/// Each word with the text before it. A capital starts a word too, as in `genTree` and `ATwoSum`.
pub fn words(name: &str) -> Vec<(&str, &str)> {
    let (mut words, mut start, mut last) = (Vec::new(), 0, ' ');
    for (at, sign) in name.char_indices().chain([(name.len(), ' ')]) {
        let is_hump = sign.is_uppercase() && (last.is_lowercase() || is_capitalised(&name[at..]));
        if !is_separator(last) && (is_separator(sign) || is_hump) {
            words.push((&name[..start], &name[start..at]));
        }
        if is_separator(last) || is_hump {
            start = at;
        }
        last = sign;
    }
    words
}

/// As the words of a title are.
pub fn is_capitalised(word: &str) -> bool {
    let mut signs = word.chars();
    signs.next().is_some_and(char::is_uppercase) && signs.next().is_some_and(char::is_lowercase)
}

pub fn without_number(word: &str) -> &str {
    word.trim_end_matches(|sign: char| sign.is_ascii_digit())
}

/// As in `d` and `d1`. Later letters are names, as `p` is.
fn is_letter(word: &str) -> bool {
    matches!(without_number(word).as_bytes(), [b'a'..=b'o' | b'A'..=b'O']) && word.len() <= 3
}

/// The number and the letter by which a judge knows a problem: `1901` and `c` for `cf1901c`.
fn label(word: &str) -> Option<(&str, &str)> {
    if is_letter(word) {
        return Some(("", word));
    }
    let rest = word.trim_start_matches(|sign: char| sign.is_ascii_alphabetic());
    let letter = rest.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let number = &rest[..rest.len() - letter.len()];
    (is_letter(letter) || letter.is_empty() && number.len() >= FEWEST_DIGITS)
        .then_some((number, letter))
}

pub fn is_label(key: &str) -> bool {
    key.split('_').all(|word| label(word).is_some())
}

/// The other keys by which people mean it: `1901c`, `1901`, `c` and `lanterns` for `1901C - Lanterns`.
pub fn short_keys(name: &str) -> BTreeSet<String> {
    let words = words(name);
    // A letter counts at the start, and at the end of a name such as `problemC`.
    let is_in_place = |at: usize| at == 0 || words.len() == 2 || !is_letter(words[at].1);
    let found =
        (0..words.len()).find_map(|at| Some((at, label(words[at].1)?)).filter(|_| is_in_place(at)));
    let Some((at, (number, letter))) = found else { return BTreeSet::new() };
    let (mut letter, mut end) = (letter.to_owned(), at + 1);
    // cph writes A1 as `A_1`.
    if let Some((_, next)) = words.get(end)
        && if letter.is_empty() {
            is_letter(next)
        } else {
            next.len() == 1 && without_number(next).is_empty()
        }
    {
        (letter, end) = (letter + next, end + 1);
    }
    let whole = words.get(end).map_or(name, |(before, _)| before);
    let keys = [
        whole,
        &key(whole).replace('_', ""),
        &[number, &letter].concat(),
        number,
        &letter,
        &name[whole.len()..],
    ];
    keys.into_iter().map(key).filter(|short| !short.is_empty()).collect()
}

/// Whether these words after a problem's name mark another try at it, as in `d_fast` and `Sum copy 2`.
pub fn is_attempt(rest: &[(&str, &str)]) -> bool {
    let is_mark = |word: &str| {
        word.is_empty() || ATTEMPTS.split(' ').any(|mark| mark.eq_ignore_ascii_case(word))
    };
    rest.iter().all(|(_, word)| is_mark(without_number(word)))
}

/// Whether the words after this letter or number name another problem: a title, or one of its versions.
pub fn is_title(label: &str, rest: &[(&str, &str)]) -> bool {
    // An editor that writes a title leaves the problem's letter a capital.
    let label = label.trim_end_matches(is_separator);
    let may_have_title = !label.ends_with(char::is_lowercase);
    let lacks_letter = label.ends_with(|sign: char| sign.is_ascii_digit());
    let is_version =
        |word: &str| lacks_letter && is_letter(word) || ["easy", "hard"].contains(&word);
    rest.iter()
        .any(|(_, word)| may_have_title && word.starts_with(char::is_uppercase) || is_version(word))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_known_by_its_label_and_by_its_title() {
        let names = [
            ("C_Lanterns", "c lanterns"),
            ("C. Two Lanterns", "c two_lanterns"),
            ("1901C - Lanterns", "1901c 1901 c lanterns"),
            ("abc300_d", "abc300_d abc300d 300d 300 d"),
            ("A_1_Sum", "a_1 a1 sum"),
            ("ATwoSum", "a twosum"),
            ("problemC", "problemc c"),
            ("BOJ_1000", "boj_1000 boj1000 1000"),
            ("Make_a_Tree", ""),
            ("sol2", ""),
        ];
        for (name, expected) in names {
            let expected = expected.split_whitespace().map(str::to_owned).collect();
            assert_eq!(super::short_keys(name), expected);
        }
    }
}
