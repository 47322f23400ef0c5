//! A line as sentences of tokens: words, terms, quoted texts and signs.

use std::ops::Range;

use super::page::{Line, Style, re};
use super::terms::{DOTS, RANGE, Run, Text, element, term_at};
use crate::spec::{Node, Relation};

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
const ABBREVIATIONS: [&str; 4] = ["i.e.", "e.g.", "i. e.", "resp."];
/// After these, a full stop is a symbol of the input.
const BEFORE_A_SYMBOL: [&str; 8] =
    ["either", "or", "and", "is", "of", "characters", "character", ","];

#[derive(Clone)]
pub struct Token {
    /// In small letters, for a word or a sign.
    pub word: String,
    /// As it is written, without quotes.
    pub text: String,
    pub term: Option<Node>,
    pub is_quoted: bool,
    pub span: Range<usize>,
}

#[derive(Clone)]
pub struct Sentence {
    pub text: String,
    pub tokens: Vec<Token>,
}

pub fn relation(sign: &str) -> Option<Relation> {
    Some(match sign {
        "<" => Relation::Less,
        "≤" => Relation::AtMost,
        "=" => Relation::Equal,
        "≠" => Relation::Unequal,
        "≥" => Relation::AtLeast,
        ">" => Relation::Greater,
        _ => return None,
    })
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.term.is_none() && self.word.starts_with(char::is_alphabetic)
    }
}

fn token_at(source: &Text<'_>, start: usize) -> Token {
    let rest = &source.text[start..];
    let token = |length: usize, word: &str| {
        let (text, span) = (rest[..length].to_owned(), start..start + length);
        Token { word: word.to_lowercase(), text, term: None, is_quoted: false, span }
    };
    let code = source.styles[start..].iter().take_while(|&&style| style == Style::Code).count();
    let is_in_word = source.text[..start].ends_with(char::is_alphanumeric);
    let quoted = re!(r#"^"([^"]{1,40})"|^'([^']{1,12}|')'"#).find(rest).filter(|_| !is_in_word);
    if let Some(length) = (code > 0).then_some(code).or(quoted.map(|found| found.len())) {
        let inside = re!(r#"^["'](.+)["']$"#).replace(rest[..length].trim(), "$1");
        return Token { text: inside.trim().to_owned(), is_quoted: true, ..token(length, "") };
    }
    if let Some(short) = ABBREVIATIONS.iter().find(|short| rest.starts_with(**short)) {
        return token(short.len(), &short.replace(['.', ' '], ""));
    }
    if let Some(range) = re!(RANGE).find(rest) {
        let ends = [("a", "small-letters"), ("A", "capital-letters"), ("0", "all-digits")];
        return token(
            range.len(),
            ends.iter().find(|(first, _)| rest.starts_with(first)).map_or("", |(_, name)| name),
        );
    }
    let opens_formula = source.text[..start].trim_end().ends_with(['(', ';', ',', '≤', '<', '='])
        && re!(r"^- \d").is_match(rest);
    let is_dash =
        rest.starts_with("- ") && source.styles[start] != Style::Formula && !opens_formula;
    if let Some((node, end)) = term_at(source, start).filter(|_| !is_dash) {
        // A capital may start a sentence or be a name, and patterns take it either way.
        let word =
            if source.styles[start] == Style::Formula { "" } else { &source.text[start..end] };
        return Token { term: Some(node), ..token(end - start, word) };
    }
    let letters = rest.find(|next: char| !next.is_alphabetic()).unwrap_or(rest.len());
    let length = match re!(r"^(\\[A-Za-z]+|'(s|t)\b|--+|\.\.\b)").find(rest) {
        Some(found) => found.len(),
        None => letters.max(rest.ceil_char_boundary(1)),
    };
    let word = match rest[..length].to_lowercase().as_str() {
        "'t" => "not".to_owned(),
        "'s" => "is".to_owned(),
        ".." => "…".to_owned(),
        "doesn" | "don" | "isn" | "aren" | "shouldn" | "mustn" => rest[..length - 1].to_owned(),
        "won" if rest[length..].starts_with('\'') => "will".to_owned(),
        "-" | "--" | "---" | "–" => "—".to_owned(),
        other => other.to_owned(),
    };
    let number = NUMBERS.split(' ').zip(0..).find(|(name, _)| *name == word.to_lowercase());
    let large = re!(r"^(one|two|five|ten) (thousand|million|billion)\b").captures(rest).zip(number);
    if let Some((found, (_, value))) = large {
        let zeros = match &found[2] {
            "thousand" => 3,
            "million" => 6,
            _ => 9,
        };
        return Token {
            term: Some(Node::number(value * 10i128.pow(zeros))),
            ..token(found[0].len(), "")
        };
    }
    Token { term: number.map(|(_, value)| Node::number(value)), ..token(length, &word) }
}

/// `a_1, a_2, …, a_n` becomes one token, once its last element is there.
fn close_run(tokens: &mut Vec<Token>, text: &str) -> Option<()> {
    let is_sign = |token: &Token| {
        [",", "and"].contains(&token.word.as_str()) || relation(&token.word).is_some()
    };
    let [.., last] = &tokens[..] else { return None };
    if let [.., before, _] = &tokens[..]
        && let Some(run) = before.term.as_ref().and_then(Run::of)
    {
        // It may end in several elements, as `a_1 … a_{n-1} a_n` does.
        let term = Run::between(&[run.first, Node::name(DOTS), last.term.clone()?], &run.sign)?;
        element(&term)?;
        merge(tokens, tokens.len() - 2, term, text);
        return Some(());
    }
    if let [.., before, sign, _] = &tokens[..]
        && let Some(run) = before.term.as_ref().and_then(Run::of)
        && run.order().is_some_and(|order| Some(order) == relation(&sign.word))
        && let Some(term) =
            Run::between(&[run.first, Node::name(DOTS), last.term.clone()?], &run.sign)
        && element(&term).is_some()
    {
        merge(tokens, tokens.len() - 3, term, text);
        return Some(());
    }
    let mut before = tokens.iter().enumerate().rev().skip(1).filter(|(_, token)| !is_sign(token));
    // The dots may be inside the last token, as in `a_1, a_2…a_n`.
    let inner = last.term.as_ref().and_then(Run::of).filter(|run| run.sign == "*");
    let dots = if inner.is_some() {
        tokens.len() - 1
    } else {
        before.next().filter(|(_, token)| token.word == "…")?.0
    };
    let name = |token: &Token| match token.term.as_ref()?.as_element() {
        Some((name, [_, ..])) => Some(name.to_owned()),
        _ => token.term.as_ref()?.as_number().map(|_| String::new()),
    };
    let (mut start, nearest) = before.next()?;
    for (at, token) in before.take(3) {
        let is_listed = !name(nearest)?.is_empty() || tokens[at + 1].word == ",";
        if name(token) != name(nearest) || !is_listed {
            break;
        }
        start = at;
    }
    let sign = Some(tokens[dots - 1].word.as_str()).filter(|sign| relation(sign).is_some());
    let parts = [
        tokens[start].term.clone()?,
        Node::name(DOTS),
        inner.map(|run| run.last).or(last.term.clone())?,
    ];
    let term = Run::between(&parts, sign.unwrap_or(","))?;
    merge(tokens, start, term, text);
    Some(())
}

fn merge(tokens: &mut Vec<Token>, start: usize, term: Node, text: &str) {
    let span = tokens[start].span.start..tokens[tokens.len() - 1].span.end;
    tokens.truncate(start);
    let text = text[span.clone()].to_owned();
    tokens.push(Token { word: String::new(), text, term: Some(term), is_quoted: false, span });
}

/// Its text, and the tokens of all its sentences.
pub fn tokens(line: &Line) -> (String, Vec<Token>) {
    let (mut text, mut styles) = (String::new(), Vec::new());
    for piece in &line.pieces {
        // Quotes around code say nothing more, and a space parts two pieces of code.
        if piece.style == Style::Code && styles.last() == Some(&Style::Code) {
            text.push(' ');
            styles.push(Style::Prose);
        }
        text += &piece.text;
        styles.resize(text.len(), piece.style);
    }
    let (source, mut tokens, mut at) =
        (Text { text: &text, styles: &styles }, Vec::<Token>::new(), 0);
    while let Some(skipped) = text[at..].find(|next: char| !next.is_whitespace()) {
        let start = at + skipped;
        let is_after_word = skipped == 0
            && tokens.last().is_some_and(|last| {
                last.word.ends_with(char::is_alphabetic) && last.text.len() > 1
            });
        let is_before_word = skipped == 0 && at > 0 && re!(r"^-[a-z]{2}").is_match(&text[start..]);
        if text[start..].starts_with('-') && (is_after_word || is_before_word) {
            at = start + 1;
            continue;
        }
        tokens.push(token_at(&source, start));
        at = tokens[tokens.len() - 1].span.end;
        close_run(&mut tokens, &text);
    }
    (text, tokens)
}

pub fn sentences(line: &Line) -> Vec<Sentence> {
    let (text, mut tokens) = tokens(line);
    if tokens.len() > 1 && ["—", "•", "*"].contains(&tokens[0].word.as_str()) {
        tokens.remove(0);
    }
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.word == "(") - i32::from(token.word == ")");
        let next = tokens.get(at + 1);
        let is_symbol = at > 0
            && text[..token.span.start].ends_with(' ')
            && BEFORE_A_SYMBOL.contains(&tokens[at - 1].word.as_str())
            || next.is_some_and(|next| [",", ".", "or", "and"].contains(&next.text.as_str()));
        let is_stop = token.word == "." && !is_symbol;
        let goes_on = next.is_some_and(|next| {
            next.word == "(" && tokens.get(at + 2).is_some_and(|inside| inside.term.is_some())
        });
        if next.is_none()
            || is_stop
                && !goes_on
                && (depth <= 0
                    || text[token.span.end..].starts_with(' ')
                        && !text[token.span.end..].contains(')'))
        {
            let words = text[tokens[start].span.start..token.span.end].split_whitespace();
            let own = tokens[start..at + usize::from(!is_stop)].to_vec();
            sentences.push(Sentence { text: words.collect::<Vec<_>>().join(" "), tokens: own });
            (start, depth) = (at + 1, 0);
        }
    }
    sentences
}
