//! Sets and numbers that are likely to mean something other than what they say.

use super::cursor::{TokenSlice, is_relation};
use super::lex::Token;
use crate::document::Int;
use crate::spec::error::{Doubt, Result, Span, error};

/// What a power of ten becomes when a statement is pasted without its superscripts.
const FLATTENED: [&str; 9] = ["104", "105", "106", "107", "108", "109", "1012", "1015", "1018"];

pub fn doubts(source: &str, line: TokenSlice<'_>, has_decimals: bool) -> Result<Vec<Doubt>> {
    let mut doubts = Vec::new();
    for (at, (token, span)) in line.iter().enumerate() {
        let text = &source[span.clone()];
        let doubt = match token {
            Token::Characters(set) => of_set(&text[1..text.len() - 1], set, span),
            Token::Number(_) if has_decimals && text.contains('.') => None,
            &Token::Number(value) => {
                refuse_joined_rules(text, span, &line[..at], &line[at + 1..])?;
                of_number(text, value, span, line[..at].last().map(|(token, _)| token))
            }
            Token::Symbol("{") => of_braces(source, &line[at + 1..]),
            _ => None,
        };
        doubts.extend(doubt);
    }
    Ok(doubts)
}

/// In `n <= 5,100 <= m` neither reading is safe.
fn refuse_joined_rules(
    text: &str,
    span: &Span,
    before: TokenSlice<'_>,
    after: TokenSlice<'_>,
) -> Result<()> {
    fn meets_relation<'a>(tokens: impl Iterator<Item = &'a (Token, Span)>) -> bool {
        let mut own = tokens
            .map(|(token, _)| token)
            .take_while(|token| !matches!(token, Token::Symbol("," | ";")));
        own.any(is_relation)
    }
    match text.rsplit_once([',', ' ']) {
        Some((first, last))
            if !last.starts_with('0')
                && meets_relation(before.iter().rev())
                && meets_relation(after.iter()) =>
        {
            let hint =
                format!("write {first}; {last} for two rules, or {first}{last} for one number");
            error(
                span,
                "this may be one number, or the end of a rule and the start of another",
                hint,
            )
        }
        _ => Ok(()),
    }
}

fn of_number(text: &str, value: Int, span: &Span, before: Option<&Token>) -> Option<Doubt> {
    let plain = value.to_string();
    let doubt =
        |spelling: &str, other: [&str; 2]| Some(Doubt::new(span, [&plain, spelling], other));
    let write = |spelling: String| format!("write `{spelling}`");
    match (text.split_once('.'), text.strip_prefix("10")) {
        _ if text.contains(['e', 'E'])
            && text.starts_with("10")
            && text.find(['e', 'E']) == Some(2) =>
        {
            doubt(&plain, [&format!("10^{}", &text[3..]), &write(format!("1{}", &text[2..]))])
        }
        _ if text.contains(['e', 'E']) => None,
        (Some((whole, "000")), _) if value > 0 => {
            doubt(whole, ["thousands", &write(format!("{whole}000"))])
        }
        (Some((whole, _)), _) => {
            doubt(whole, ["a fraction", "add a rule such as `decimal x places 2`"])
        }
        (_, Some(power))
            if FLATTENED.contains(&text)
                && matches!(before, Some(Token::Symbol("<=" | "<" | "*" | "-"))) =>
        {
            doubt(&format!("({}+1)", value - 1), ["a power of ten", &write(format!("10^{power}"))])
        }
        _ if text.len() > 1 && text.starts_with('0') && before == Some(&Token::Symbol(",")) => {
            doubt(
                &plain,
                ["thousands", "leave out the comma, which inside brackets always separates"],
            )
        }
        _ => None,
    }
}

/// `{1-5}`.
fn of_braces(source: &str, inside: TokenSlice<'_>) -> Option<Doubt> {
    let [
        (Token::Number(low), first),
        (Token::Symbol("-"), _),
        (Token::Number(high), last),
        (Token::Symbol("}" | ","), _),
        ..,
    ] = inside
    else {
        return None;
    };
    let (difference, [from, to]) =
        ((low - high).to_string(), [first, last].map(|span| &source[span.clone()]));
    let range = format!("write `{from} <= x <= {to}`");
    (low < high).then(|| {
        Doubt::new(&(first.start..last.end), [&difference, &difference], ["a range", &range])
    })
}

/// The short spelling of a set, unless that would draw a doubt.
pub fn character_set(set: &[u8]) -> String {
    let short = String::from_utf8_lossy(set).into_owned();
    let is_plain = set.len() <= 8
        && !short.contains([']', '\\', '-'])
        && of_set(&short, set, &(0..0)).is_none();
    if is_plain { format!("[{short}]") } else { spelled(set) }
}

/// A spelling of the set that has no second reading.
fn spelled(set: &[u8]) -> String {
    let quoted = |&byte: &u8| format!("'{}'", char::from(byte));
    if set.len() <= 8 && !set.contains(&b'\'') {
        return format!("{{{}}}", set.iter().map(quoted).collect::<Vec<_>>().join(","));
    }
    let mut sorted = set.to_vec();
    sorted.sort_by_key(|&byte| (byte != b',', byte.is_ascii_alphanumeric(), byte == b'^', byte));
    let runs = sorted.chunk_by(|&one, &next| one + 1 == next && one.is_ascii_alphanumeric());
    let run = |run: &[u8]| match *run {
        [first, _, .., last] => format!("{}-{}", char::from(first), char::from(last)),
        [escaped @ (b']' | b'\\' | b'-')] => format!("\\{}", char::from(escaped)),
        _ => String::from_utf8_lossy(run).into_owned(),
    };
    format!("[{}]", runs.map(run).collect::<String>())
}

fn of_set(written: &str, set: &[u8], span: &Span) -> Option<Doubt> {
    let text = written.replace(' ', "");
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && super::constant(word).is_some()
    };
    let is_limit =
        |word: &str| is_number(word) || word.len() == 1 && word.chars().all(char::is_alphabetic);
    let ends = ["..", ",", "-"].into_iter().find_map(|joint| {
        let at = text.get(1..)?.find(joint)? + 1;
        Some((&text[..at], &text[at + joint.len()..]))
            .filter(|&(low, high)| is_number(low) && is_limit(high))
    });
    let items: Vec<&str> =
        text.split([',', '|']).map(|item| item.trim_matches(['\'', '"'])).collect();
    let is_list = items.iter().all(|item| !item.is_empty()) && items != [text.as_str()];
    let is_word = |item: &&str| item.len() > 1 && item.chars().all(char::is_alphanumeric);
    let is_plain_range = matches!(text.as_bytes(), [b'0'..=b'9', b'-', b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z', ..] | [b'0'..=b'9', b'-', b'0'..=b'9']);
    let mixes_kinds = |range: &[u8]| match *range {
        [low, b'-', high] if low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric() => {
            !(low..=high).all(|byte| byte.is_ascii_alphanumeric())
        }
        _ => false,
    };
    let (other, advice) = match ends {
        Some((low, high)) if !is_plain_range => {
            ("numbers", format!("write `{low} <= x <= {high}`"))
        }
        _ if is_list && items.iter().all(|item| is_number(item)) && !text.contains('-') => {
            ("numbers", format!("write `{{{}}}`", items.join(", ")))
        }
        _ if is_list && items.iter().any(is_word) => {
            ("words", format!("write `{{\"{}\"}}`", items.join("\", \"")))
        }
        _ if is_list
            && (text.contains([',', '\'', '"'])
                || items.concat().chars().all(char::is_alphanumeric)) =>
        {
            ("only what is listed", format!("write `[{}]`", items.concat()))
        }
        _ if text.contains("..") => ("a range", format!("write `[{}]`", text.replace("..", "-"))),
        _ if text.as_bytes().windows(3).any(mixes_kinds) => {
            ("only letters or digits", "give each its own range, as in `[A-Za-z0-9]`".to_owned())
        }
        _ if ["\\d", "\\w", "\\s"].iter().any(|class| text.contains(class)) => {
            ("a class", "list it, as in `[0-9]`".to_owned())
        }
        _ if text
            .strip_prefix('^')
            .is_some_and(|rest| rest.contains('-') || rest.len() == 1 && rest != "v") =>
        {
            ("all other characters", "list those".to_owned())
        }
        _ if written.ends_with(' ') != written.starts_with(' ') => {
            ("text with spaces", "use a --generator".to_owned())
        }
        _ => return None,
    };
    let meaning = format!("one character out of {}", String::from_utf8_lossy(set));
    Some(Doubt::new(span, [&meaning, &spelled(set)], [other, &advice]))
}
