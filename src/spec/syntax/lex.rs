//! Splits a spec into lines of tokens, accepting the symbols that statements are typeset with.

use crate::document::Int;
use crate::latex;
use crate::spec::error::{Result, Span, error};

/// Literals stay far enough below `i128::MAX` for sums of millions of them.
pub const LARGEST_NUMBER: Int = 10i128.pow(30);

pub const TOO_LARGE: &str =
    "numbers go up to 1e30; for a longer string of digits, write number s; s < 10^100";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Name(String),
    Number(Int),
    /// Its digits, and how many of them follow the point.
    Decimal(Int, u32),
    Character(u8),
    Text(String),
    /// The characters of a `[...]` set.
    Characters(Vec<u8>),
    Symbol(&'static str),
}

impl Token {
    /// 1 for an opening bracket, and -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self {
            Self::Symbol("(" | "[" | "{") => 1,
            Self::Symbol(")" | "]" | "}") => -1,
            _ => 0,
        }
    }
}

pub struct Line {
    pub indent: usize,
    pub tokens: Vec<(Token, Span)>,
}

/// Longer spellings come first.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("...", "…"), ("…", "…"), ("⋯", "…"), ("|", "|"), ("∑", "∑"), ("⅟", "frac"), ("≧", ">="), ("−", "-"),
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
            self.take_while(|next| next.is_whitespace() || "$~".contains(next));
            let from = self.at;
            let Some(first) = self.rest().chars().next().filter(|&first| first != '#') else {
                return Ok(self.tokens);
            };
            if self.rest().trim_end_matches([' ', '\r', '$']) == "." {
                return Ok(self.tokens);
            }
            if let Some((command, meaning)) = latex::command(self.rest()) {
                self.command(command, meaning)?;
                continue;
            }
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
                    self.name()
                }
                _ => {
                    let Some(&(spelling, symbol)) =
                        SYMBOLS.iter().find(|(spelling, _)| self.rest().starts_with(spelling))
                    else {
                        let hint = match first {
                            '.' => {
                                "a spec has no sentences; write a[n] for a list, and total(n) <= 2e5 for a sum over the cases"
                            }
                            _ => "a character is written in quotes, as '#'",
                        };
                        let message = format!("{first} has no meaning here");
                        return error(&self.span_from(from), message, hint);
                    };
                    self.at += spelling.len();
                    self.depth += Token::Symbol(symbol).nesting();
                    Token::Symbol(symbol)
                }
            };
            self.tokens.push((token, self.span_from(from)));
        }
    }

    fn command(&mut self, command: &str, meaning: Option<&str>) -> Result<()> {
        let from = self.at;
        self.at += command.len();
        let span = self.span_from(from);
        let Some(text) = meaning else {
            let hint = "write it with comparisons, arithmetic and the functions of a spec";
            return error(&span, format!("{command} has no meaning here"), hint);
        };
        for (token, _) in (Lexer { text, start: 0, at: 0, depth: 0, tokens: Vec::new() }).run()? {
            self.depth += token.nesting();
            self.tokens.push((token, span.clone()));
        }
        Ok(())
    }

    /// `x_{1}` is `x_1`.
    fn name(&mut self) -> Token {
        let is_part = |next: char| next.is_alphabetic() || next.is_ascii_digit() || next == '_';
        let mut name = self.take_while(is_part).to_owned();
        if name.ends_with('_')
            && let Some((inside, _)) =
                self.rest().strip_prefix('{').and_then(|rest| rest.split_once('}'))
            && inside.chars().all(|next| next.is_ascii_alphanumeric())
        {
            name += inside;
            self.at += inside.len() + 2;
        }
        Token::Name(name)
    }

    fn number(&mut self) -> Result<Token> {
        let from = self.at;
        let mut digits = self.take_while(|next| next.is_ascii_digit()).to_owned();
        let may_group = digits.len() <= 3;
        let separators = [",", " ", "_", "'", "\\,", "{,}"];
        while let Some(separator) =
            separators.iter().find(|&separator| self.rest().starts_with(separator))
            && may_group
            && (*separator != "," || self.depth == 0)
            && self.rest()[separator.len()..].bytes().take_while(u8::is_ascii_digit).count() == 3
        {
            self.at += separator.len();
            digits += self.take_while(|next| next.is_ascii_digit());
        }
        let mut after = |mark: &str| match self.rest().split_at_checked(mark.len()) {
            Some((start, rest))
                if start.eq_ignore_ascii_case(mark)
                    && rest.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                self.at += mark.len();
                self.take_while(|next| next.is_ascii_digit())
            }
            _ => "",
        };
        let fraction = after(".").trim_end_matches('0');
        let [up, down] = ["e", "e-"].map(|mark| match after(mark) {
            "" => 0,
            written => written.parse().unwrap_or(u32::MAX),
        });
        let down = down.saturating_add(fraction.len() as u32);
        let value = (digits + fraction)
            .parse::<Int>()
            .ok()
            .and_then(|value| value.checked_mul(10i128.checked_pow(up.saturating_sub(down))?));
        match value.filter(|&value| value <= LARGEST_NUMBER && down <= 30) {
            Some(value) if down > up => Ok(Token::Decimal(value, down - up)),
            Some(value) => Ok(Token::Number(value)),
            None => error(
                &self.span_from(from),
                "this number is too large, or has too many places",
                TOO_LARGE,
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
        if matches!(self.tokens.last(), Some((Token::Name(name), _)) if name == "unread") {
            return Ok(Token::Text(words));
        }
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
