//! Splits a spec into lines of tokens, accepting the symbols that statements are typeset with.

use crate::document::Int;
use crate::spec::error::{Result, Span, error};

/// Literals stay far enough below `i128::MAX` for sums of millions of them.
pub const LARGEST_NUMBER: Int = 10i128.pow(30);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Name(String),
    Number(Int),
    Character(u8),
    Text(String),
    /// The characters of a `[...]` set.
    Characters(Vec<u8>),
    Symbol(&'static str),
}

pub struct Line {
    pub indent: usize,
    pub tokens: Vec<(Token, Span)>,
}

/// Longer spellings come first.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 34] = [
    ("<=", "<="), ("≤", "<="), ("⩽", "<="), ("≦", "<="), (">=", ">="), ("≥", ">="), ("⩾", ">="), ("!=", "!="), ("≠", "!="),
    ("==", "="), ("=", "="), ("<", "<"), (">", ">"), ("..", ".."), ("**", "^"), ("^", "^"), ("*", "*"), ("×", "*"), ("·", "*"),
    ("⋅", "*"), ("+", "+"), ("-", "-"), ("–", "-"), ("/", "/"), ("%", "%"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"),
    ("{", "{"), ("}", "}"), (",", ","), (";", ";"), (":", ":"),
];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const BEFORE_A_SET: [&str; 4] = ["in", "once", "border", "avoiding"];

pub fn lines(source: &str) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for text in source.split('\n') {
        let indent = text
            .bytes()
            .take_while(|byte| b" \t".contains(byte))
            .map(|byte| if byte == b'\t' { 4 } else { 1 })
            .sum();
        let tokens = Lexer { text, start, at: 0, depth: 0, tokens: Vec::new() }.run()?;
        lines.extend((!tokens.is_empty()).then_some(Line { indent, tokens }));
        start += text.len() + 1;
    }
    Ok(lines)
}

struct Lexer<'a> {
    text: &'a str,
    /// Of the line, in the spec.
    start: usize,
    at: usize,
    /// Inside brackets a comma always separates, and never groups thousands.
    depth: i32,
    tokens: Vec<(Token, Span)>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|character| !wanted(character)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn span_from(&self, from: usize) -> Span {
        self.start + from..self.start + self.at.max(from + 1)
    }

    fn run(mut self) -> Result<Vec<(Token, Span)>> {
        loop {
            self.take_while(char::is_whitespace);
            let from = self.at;
            let Some(first) = self.rest().chars().next().filter(|&first| first != '#') else {
                return Ok(self.tokens);
            };
            let wants_set = matches!(self.tokens.last(), Some((Token::Name(name), _)) if BEFORE_A_SET.contains(&name.as_str()));
            let token = match first {
                '0'..='9' => self.number()?,
                '[' if wants_set => self.characters()?,
                '"' | '“' | '\'' | '‘' => self.quoted(first)?,
                _ if SUPERSCRIPTS.contains(&first) => {
                    let digits = self.take_while(|character| SUPERSCRIPTS.contains(&character));
                    let digit = |character| {
                        SUPERSCRIPTS.iter().position(|&known| known == character).unwrap_or(0)
                            as Int
                    };
                    self.tokens.push((Token::Symbol("^"), self.span_from(from)));
                    Token::Number(
                        digits
                            .chars()
                            .take(9)
                            .fold(0, |value, character| value * 10 + digit(character)),
                    )
                }
                _ if first.is_alphabetic() || first == '_' => {
                    // As in 2n.
                    if matches!(self.tokens.last(), Some((Token::Number(_), span)) if span.end == self.start + from)
                    {
                        self.tokens.push((Token::Symbol("*"), self.span_from(from)));
                    }
                    Token::Name(
                        self.take_while(|next| {
                            next.is_alphabetic() || next.is_ascii_digit() || next == '_'
                        })
                        .to_owned(),
                    )
                }
                _ => {
                    let Some((spelling, symbol)) =
                        SYMBOLS.into_iter().find(|(spelling, _)| self.rest().starts_with(spelling))
                    else {
                        let hint = match first {
                            '|' => "write abs(x) for |x|, and len(s) for |s|",
                            '…' => "write a[n] for a_1, …, a_n",
                            '\\' | '$' => "this is not LaTeX: write <= for \\le and * for \\cdot",
                            '.' => {
                                "a spec has no sentences; write a[n] for a list, and total(n) <= 2e5 for a sum over the cases"
                            }
                            _ => "a character is written in quotes, as '#'",
                        };
                        let message = format!("{first} has no meaning here");
                        return error(&self.span_from(from), message, hint);
                    };
                    self.at += spelling.len();
                    self.depth +=
                        i32::from("([{".contains(symbol)) - i32::from(")]}".contains(symbol));
                    Token::Symbol(symbol)
                }
            };
            self.tokens.push((token, self.span_from(from)));
        }
    }

    fn number(&mut self) -> Result<Token> {
        let from = self.at;
        let mut digits = self.take_while(|next| next.is_ascii_digit()).to_owned();
        let may_group = digits.len() <= 3;
        loop {
            match self.rest().as_bytes() {
                [separator @ (b',' | b' ' | b'_' | b'\''), group @ ..]
                    if may_group
                        && (*separator != b',' || self.depth == 0)
                        && group.iter().take_while(|byte| byte.is_ascii_digit()).count() == 3 =>
                {
                    self.at += 1;
                    digits += self.take_while(|next| next.is_ascii_digit());
                }
                _ => break,
            }
        }
        let mut after = |marks: &[u8]| match self.rest().as_bytes() {
            [mark, b'0'..=b'9', ..] if marks.contains(mark) => {
                self.at += 1;
                self.take_while(|next| next.is_ascii_digit())
            }
            _ => "",
        };
        let (fraction, exponent) = (after(b".").trim_end_matches('0'), after(b"eE"));
        let exponent: u32 =
            if exponent.is_empty() { 0 } else { exponent.parse().unwrap_or(u32::MAX) };
        let Some(zeros) = exponent.checked_sub(fraction.len() as u32) else {
            let hint = "inputs with fractions are not supported; 2.5e5 is fine";
            return error(&self.span_from(from), "this is not a whole number", hint);
        };
        let value = (digits + fraction)
            .parse::<Int>()
            .ok()
            .and_then(|value| value.checked_mul(10i128.checked_pow(zeros)?));
        match value.filter(|&value| value <= LARGEST_NUMBER) {
            Some(value) => Ok(Token::Number(value)),
            None => error(
                &self.span_from(from),
                "this number is too large",
                "numbers go up to 1e30; describe a longer one as a string of digits",
            ),
        }
    }

    fn quoted(&mut self, opening: char) -> Result<Token> {
        let (from, is_character) = (self.at, matches!(opening, '\'' | '‘'));
        let closers: &[char] = if is_character { &['\'', '’'] } else { &['"', '”'] };
        self.at += opening.len_utf8();
        let text = self.take_while(|next| !closers.contains(&next));
        let Some(closer) = self.rest().chars().next() else {
            let hint = "close it on the same line";
            return error(&self.span_from(from), "this quote is never closed", hint);
        };
        self.at += closer.len_utf8();
        let words = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        match words.as_bytes() {
            bytes
                if bytes.is_empty()
                    || !bytes.iter().all(|&byte| byte.is_ascii_graphic() || byte == b' ') =>
            {
                error(
                    &self.span_from(from),
                    "quotes must hold printable ASCII text",
                    "write blank for an empty line",
                )
            }
            &[character] if is_character => Ok(Token::Character(character)),
            _ => Ok(Token::Text(words)),
        }
    }

    fn characters(&mut self) -> Result<Token> {
        let from = self.at;
        let (mut rest, mut set) = (&self.rest().as_bytes()[1..], Vec::new());
        loop {
            let (range, length) = match *rest {
                [b']', ..] if !set.is_empty() => break,
                [b' ', ..] => {
                    rest = &rest[1..];
                    continue;
                }
                [b'\\', escaped @ (b']' | b'\\' | b'-'), ..] => (escaped..=escaped, 2),
                [low, b'-', high, ..]
                    if low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric()
                        || [low, high] == *b"!~" =>
                {
                    (low..=high, 3)
                }
                [single @ b'!'..=b'~', ..] if single != b']' => (single..=single, 1),
                _ => {
                    let message = "this set is empty, unclosed or not ASCII";
                    let hint = "list characters and ranges, as in [a-z.#]; write \\] for a bracket";
                    return error(&self.span_from(from), message, hint);
                }
            };
            if range.is_empty() {
                let hint = "write the lower end first, as in [a-z]";
                return error(&self.span_from(from), "a range in this set runs backwards", hint);
            }
            let new: Vec<u8> = range.filter(|byte| !set.contains(byte)).collect();
            set.extend(new);
            rest = &rest[length..];
        }
        self.at = self.text.len() - rest.len() + 1;
        Ok(Token::Characters(set))
    }
}
