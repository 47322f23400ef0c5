//! The whole numbers that some code names, in any language's spelling.

use std::ops::Range;

use super::edits::Edit;

/// Between two literals these words change no value, as in `int(1e9) + 7` and `10 ** 9 + (ll) 7`.
const CASTS: [&str; 8] = ["int", "long", "ll", "LL", "i64", "as", "toInt", "toLong"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub value: i128,
    /// Where its last literal ends.
    pub end: usize,
    /// The span and the value of a literal that is added to the rest, or that is all there is.
    last_term: Option<(Range<usize>, i128)>,
}

impl Constant {
    /// The edit that gives it another value, where its spelling allows that.
    pub fn changed_to(&self, value: i128, file: usize) -> Option<Edit> {
        let (span, term) = self.last_term.clone()?;
        Some(Edit::new(file, span, (term + value - self.value).to_string()))
    }
}

pub fn literal(word: &str) -> Option<i128> {
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let word = word.replace(['_', '\''], "").to_lowercase();
    let word = word.split(['u', 'l', 'i', 'n', 't']).next()?.trim_end_matches('.');
    match word.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => word
            .parse()
            .ok()
            .or_else(|| Some(word.parse::<f64>().ok().filter(|real| real.fract() == 0.0)? as i128)),
    }
}

/// Each literal with its span, and the signs between it and the one before. A name between them is a `?`.
fn literals(code: &str) -> Vec<(String, Range<usize>, i128)> {
    let is_inside = |sign: char| sign.is_ascii_alphanumeric() || "_.'".contains(sign);
    let (mut found, mut joint, mut at, mut is_in_power) = (Vec::new(), "?".to_owned(), 0, false);
    while let Some(start) = code[at..].find(is_inside).map(|gap| at + gap) {
        let end =
            code[start..].find(|sign| !is_inside(sign)).map_or(code.len(), |length| start + length);
        joint.extend(
            code[at..start].chars().filter(|sign| !sign.is_whitespace() && !"()".contains(*sign)),
        );
        let word = &code[start..end];
        match literal(word) {
            Some(value) if is_in_power && joint == "," => {
                found.push(("**".to_owned(), start..end, value));
                (joint, is_in_power) = (String::new(), false);
            }
            Some(value) => found.push((std::mem::take(&mut joint), start..end, value)),
            None if word.rsplit('.').next() == Some("pow") => is_in_power = true,
            None if CASTS.contains(&word) || word == "Math" || word == "." => {}
            None => joint.push('?'),
        }
        at = end;
    }
    found
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    base.checked_pow(exponent.try_into().ok()?)
}

/// The expression so far, as `sum + factor * last`, since a power binds only its last literal.
#[derive(Clone, Copy)]
struct Partial {
    sum: i128,
    factor: i128,
    last: i128,
}

impl Partial {
    fn value(self) -> Option<i128> {
        self.sum.checked_add(self.factor.checked_mul(self.last)?)
    }

    /// `None` if the joint is no operator that goes on with it.
    fn followed_by(self, joint: &str, next: i128) -> Option<Self> {
        let term = self.factor.checked_mul(self.last)?;
        Some(match joint {
            "+" | "|" => Self { sum: self.value()?, factor: 1, last: next },
            "-" => Self { sum: self.value()?, factor: -1, last: next },
            "*" => Self { factor: term, last: next, ..self },
            "**" => Self { last: power(self.last, next)?, ..self },
            "<<" => Self { factor: term, last: power(2, next)?, ..self },
            _ => return None,
        })
    }
}

/// Each literal, and what it comes to with those before it, as in `(1 << 20) + 7` and `7 + 2 * 10 ** 9`.
pub fn of(code: &str) -> Vec<Constant> {
    let (mut constants, mut so_far) = (Vec::new(), None::<Partial>);
    for (joint, span, value) in literals(code) {
        let (end, own) = (span.end, Some((span, value)));
        constants.push(Constant { value, end, last_term: own.clone() });
        let longer = so_far.and_then(|so_far| so_far.followed_by(&joint, value));
        if let Some(value) = longer.and_then(Partial::value) {
            constants.push(Constant {
                value,
                end,
                last_term: if joint == "+" { own } else { None },
            });
        }
        so_far = longer.or(Some(Partial { sum: 0, factor: 1, last: value }));
    }
    constants.retain(|constant| constant.value <= u64::MAX.into());
    constants
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_modulus_is_known_in_each_of_its_spellings() {
        let spellings = [
            "1000000007",
            "1_000_000_007i64",
            "1'000'000'007LL",
            "1e9+7",
            "(int) 1e9 + 7",
            "int(1e9) + 7",
            "10 ** 9 + 7",
            "7 + 10**9",
            "pow(10, 9) + 7",
            "(long) Math.pow(10,9)+7",
            "1000 * 1000 * 1000 + 7",
            "0x3B9ACA07",
            "1e9.toInt() + 7",
        ];
        let has =
            |code: &str, value| super::of(code).iter().any(|constant| constant.value == value);
        for code in spellings {
            assert!(has(&format!("m = {code};"), 1_000_000_007), "{code}");
        }
        assert!(has("2 * 10 ** 9", 2_000_000_000));
        assert!(has("119 << 23 | 1", 998_244_353) && !has("1e9 + x + 7", 1_000_000_007));
    }
}
