//! From lines of tokens to [`Syntax`].

use super::cursor::{Cursor, TokenSlice, span_of};
use super::lex::{self, Line, Token};
use super::notation::Notation;
use super::split;
use crate::document::AxisKind;
use crate::spec::error::{Result, error};
use crate::spec::syntax::{Entry, Name, Node, Piece, Syntax, Term, Times};

const LONGEST_SPEC: usize = 32 << 10;
const DEEPEST_BLOCK: usize = 12;
const KINDS: [(&str, AxisKind); 6] = [
    ("lines", AxisKind::Rows),
    ("line", AxisKind::Rows),
    ("times", AxisKind::Rows),
    ("rows", AxisKind::Rows),
    ("cases", AxisKind::Cases),
    ("case", AxisKind::Cases),
];

/// `read_rule` reads one rule, and `rule_words` show after a comma that another has begun.
pub fn parse<S>(
    source: &str,
    rule_words: &[&str],
    read_rule: impl Fn(&mut Cursor<'_>) -> Result<S>,
) -> Result<Syntax<S>> {
    if source.len() > LONGEST_SPEC {
        let hint = "a spec describes the input in a few lines, and has at most 32 KiB";
        return error(&(0..1), "this is too long to be a spec", hint);
    }
    let mut lines = lex::lines(source)?;
    let is_where = |line: &Line| line.tokens[0].0 == Token::Name("where".to_owned());
    let Some(split @ 1..) = lines.iter().position(is_where) else {
        let span = lines.last().map_or(0..0, |line| span_of(&line.tokens));
        let message = "a spec needs the input's lines, and then a line that starts with where";
        let hint = "for example:\nn\na[n]\nwhere 1 <= n <= 1e5; 1 <= a <= 1e9";
        return error(&span, message, hint);
    };
    let (mut doubts, has_decimals) =
        (Vec::new(), lines.iter().any(|line| Cursor::new(&line.tokens).has_word("places")));
    for line in &lines {
        doubts.extend(super::ambiguous::doubts(source, &line.tokens, has_decimals)?);
    }
    let mut notation = Notation::default();
    for line in &mut lines[..split] {
        line.tokens = notation.of_layout(&line.tokens)?;
    }
    let (mut rules, mut measured) = (Vec::new(), Vec::new());
    for (at, line) in lines[split..].iter().enumerate() {
        let line = notation.of_rules(&line.tokens[usize::from(at == 0)..])?;
        for tokens in split::split(&line, rule_words) {
            let rule = Cursor::new(&notation.reindexed(tokens)).whole(&read_rule)?;
            rules.push((rule, span_of(tokens)));
        }
        measured.extend(line.windows(2).filter_map(|pair| match pair {
            [(Token::Symbol("|"), _), (Token::Name(name), _)] => Some(name.clone()),
            _ => None,
        }));
    }
    Ok(Syntax { block: block(&lines[..split], 0)?, rules, doubts, measured })
}

fn block(mut lines: &[Line], depth: usize) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let indent = lines.first().map_or(0, |line| line.indent);
    while let [line, rest @ ..] = lines {
        if line.indent != indent {
            let message = "this line is not aligned with those before it";
            let hint = "indent the lines of a repeat equally";
            return error(&span_of(&line.tokens), message, hint);
        }
        let (nested, after) =
            rest.split_at(rest.iter().take_while(|next| next.indent > indent).count());
        entries.push(entry(&line.tokens, nested, depth)?);
        lines = after;
    }
    Ok(entries)
}

fn entry(tokens: TokenSlice<'_>, nested: &[Line], depth: usize) -> Result<Entry> {
    let Some(colon) = tokens.iter().position(|(token, _)| *token == Token::Symbol(":")) else {
        let entry = Cursor::new(tokens).whole(Cursor::line)?;
        return match nested.first() {
            Some(line) => error(
                &span_of(&line.tokens),
                "this line is indented, but the one before is no repeat",
                "a repeat ends with a colon, as in n lines:",
            ),
            None => Ok(entry),
        };
    };
    let (span, inline) = (span_of(&tokens[..=colon]), &tokens[colon + 1..]);
    if depth == DEEPEST_BLOCK {
        let hint = format!("at most {DEEPEST_BLOCK} may be nested");
        return error(&span, "repeats are nested too deeply", hint);
    }
    if let [count @ .., (Token::Name(kind), _)] = &tokens[..colon]
        && kind == "words"
    {
        let count = Cursor::new(count).whole(Cursor::expression)?;
        let pieces = Cursor::new(inline).whole(Cursor::pieces)?;
        if pieces.is_empty() || !nested.is_empty() {
            return error(&span, "words stand after their colon", "as in n words: s[1..10]");
        }
        return Ok(Entry::Words(count, pieces));
    }
    let mut header = Cursor::new(&tokens[..=colon]);
    let (role, times) = header.repeat_header()?;
    let is_one_of = |tokens: TokenSlice<'_>| {
        let mut cursor = Cursor::new(tokens);
        cursor.take_word("one") && cursor.take_word("of")
    };
    let branch = |line: &Line| {
        let mut tokens = line.tokens.clone();
        if let Token::Number(number) = tokens[0].0 {
            tokens[0].0 = Token::Text(number.to_string());
        }
        Ok((Cursor::new(&tokens).whole(Cursor::pieces)?, span_of(&tokens)))
    };
    let body = match (inline, nested) {
        (_, []) if inline.is_empty() || is_one_of(inline) => {
            let hint = "write a line after the colon, or indented lines below";
            return error(&span, "this repeats nothing", hint);
        }
        _ if is_one_of(inline) => {
            vec![Entry::OneOf(nested.iter().map(branch).collect::<Result<_>>()?)]
        }
        ([], [first, branches @ ..]) if is_one_of(&first.tokens) && !branches.is_empty() => {
            vec![Entry::OneOf(branches.iter().map(branch).collect::<Result<_>>()?)]
        }
        ([], _) => block(nested, depth + 1)?,
        _ => vec![entry(inline, nested, depth + 1)?],
    };
    Ok(Entry::Repeat { role, times, body, span })
}

impl Cursor<'_> {
    pub fn kind(&mut self) -> Option<AxisKind> {
        KINDS.into_iter().find(|(word, _)| self.take_word(word)).map(|(_, role)| role)
    }

    pub fn repeat_header(&mut self) -> Result<(AxisKind, Times)> {
        const EXAMPLE: &str = "n lines:, t cases:, cases until eof: or lines until \"0 0\":";
        let header = match self.kind().filter(|_| self.take_word("until")) {
            Some(role) if self.take_word("eof") || self.take_word("EOF") => (role, Times::UntilEof),
            Some(role) => match self.expression()?.term {
                Term::Text(line) => (role, Times::Until(line)),
                _ => {
                    let message = "until takes eof, or the closing line in double quotes";
                    let hint = format!("as in {EXAMPLE}");
                    return error(&self.since(2), message, hint);
                }
            },
            None => {
                self.at = 0;
                let count = self.expression()?;
                let Some(role) = self.kind() else {
                    let hint = format!("as in {EXAMPLE}");
                    return error(&self.here(), "lines, times or cases should stand here", hint);
                };
                (role, Times::Count(count))
            }
        };
        self.after(":", EXAMPLE).map(|_| header)
    }

    /// `g[n][m]` by itself is `n lines: g[m]`.
    fn line(&mut self) -> Result<Entry> {
        if let Ok(Node { term: Term::Name(text, sizes), span }) = self.expression()
            && let (Ok([rows, columns]), None) = (<[Node; 2]>::try_from(sizes), self.peek())
        {
            let row = Piece::Array(Name { text, span: self.tokens[0].1.clone() }, columns, None);
            let body = vec![Entry::Line(vec![row])];
            return Ok(Entry::Repeat {
                role: AxisKind::Rows,
                times: Times::Count(rows),
                body,
                span,
            });
        }
        *self = Self::new(self.tokens);
        self.pieces().map(Entry::Line)
    }

    pub fn pieces(&mut self) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        if self.tokens.len() == 1 && self.take_word("blank") {
            return Ok(pieces);
        }
        while let Some(token) = self.peek() {
            if let Token::Text(text) = token {
                pieces.push(Piece::Literal(text.clone()));
                self.at += 1;
                continue;
            }
            let name = self.name("a line lists names, arrays such as a[n], and text in double quotes; rules go after where")?;
            if KINDS[..3].iter().any(|(word, _)| *word == name.text && word.ends_with('s'))
                && !pieces.is_empty()
            {
                let hint = "as in n lines: a b";
                return error(&name.span, "this looks like a repeat without its colon", hint);
            }
            if !self.take("[") {
                pieces.push(Piece::Scalar(name));
                continue;
            }
            let least = self.expression()?;
            pieces.push(Piece::Array(
                name,
                least,
                self.take("..").then(|| self.expression()).transpose()?,
            ));
            self.after("]", "a[n] or s[1..100]")?;
            if self.peek() == Some(&Token::Symbol("[")) {
                let hint = "write a grid as n lines: g[m]";
                return error(&self.here(), "an array has one length", hint);
            }
        }
        Ok(pieces)
    }
}
