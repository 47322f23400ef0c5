//! Rewrites statements' notation into the spec's own: subscripts, runs with dots, and products
//! without a sign. A declared name is never taken apart, so `x_1` and `nm` can be variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, TokenSlice, span_of};
use super::lex::Token;
use crate::document::Int;
use crate::spec::error::{Result, Span, error};

type Tokens = Vec<(Token, Span)>;

/// A bracket after one of these never multiplies it, though it be a variable's name too.
const BEFORE_A_BRACKET: &str = "min max abs len sum total count gcd floor ceil distinct sorted \
    strictly permutation tree graph path connected simple directed acyclic reachable convex each \
    of on in or and from to";

#[derive(Default)]
pub struct Notation {
    declared: FxHashSet<String>,
    /// The arrays whose first index is not 1.
    firsts: FxHashMap<String, Int>,
    /// The length of each array that a run declares.
    lengths: FxHashMap<String, Vec<Token>>,
}

/// A name with subscripts, and the number of tokens that it takes.
struct Element {
    name: String,
    indices: Vec<Tokens>,
    length: usize,
}

/// `a_1 a_2 … a_n`, with `joint` between its elements.
struct Run {
    first: Element,
    last: Tokens,
    joint: Option<&'static str>,
    length: usize,
}

fn spelled(tokens: impl IntoIterator<Item = Token>, span: &Span) -> Tokens {
    tokens.into_iter().map(|token| (token, span.clone())).collect()
}

fn bare(tokens: TokenSlice<'_>) -> Vec<Token> {
    tokens.iter().map(|(token, _)| token.clone()).collect()
}

fn is_free(name: &str) -> bool {
    name == "i" || name == "j"
}

/// The number of tokens in the bracket that `tokens` starts with.
pub fn bracket_length(tokens: TokenSlice<'_>) -> usize {
    let mut depth = 0;
    let closes = |(token, _): &(Token, Span)| {
        depth += token.nesting();
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |at| at + 1)
}

fn element(tokens: TokenSlice<'_>) -> Option<Element> {
    let (Token::Name(written), span) = tokens.first()? else { return None };
    let (name, subscript) = written.rsplit_once('_').filter(|(name, _)| !name.is_empty())?;
    let (name, own) = (name.to_owned(), |token| spelled([token], span));
    let indices = match subscript.parse() {
        Ok(number) => vec![own(Token::Number(number))],
        _ if subscript == "ij" => ["i", "j"].map(|index| own(Token::Name(index.into()))).into(),
        _ if !subscript.is_empty() => vec![own(Token::Name(subscript.to_owned()))],
        _ => {
            tokens.get(1).filter(|(token, _)| *token == Token::Symbol("{"))?;
            let length = 1 + bracket_length(&tokens[1..]);
            let mut depth = 0;
            let indices = tokens.get(2..length - 1)?.split(|(token, _)| {
                depth += token.nesting();
                depth == 0 && *token == Token::Symbol(",")
            });
            return Some(Element { name, indices: indices.map(<[_]>::to_vec).collect(), length });
        }
    };
    Some(Element { name, indices, length: 1 })
}

fn run(tokens: TokenSlice<'_>) -> Option<Run> {
    let first = element(tokens)?;
    let joint = match tokens.get(first.length)?.0 {
        Token::Symbol(joint @ ("," | "+" | "<" | "<=" | ">" | ">=")) => Some(joint),
        _ => None,
    };
    let (mut at, mut last, mut has_dots, mut expected) =
        (first.length, None, false, first.start()?);
    loop {
        let is_joined = joint.is_some()
            && tokens.get(at).map(|token| &token.0) == joint.map(Token::Symbol).as_ref();
        let next = at + usize::from(is_joined);
        if matches!(tokens.get(next), Some((Token::Symbol("…" | ".."), _))) && !has_dots {
            (at, has_dots) = (next + 1, true);
            continue;
        }
        let Some(mut other) = element(&tokens[next..]).filter(|other| other.name == first.name)
        else {
            return Some(Run { first, last: last?, joint, length: at });
        };
        expected += 1;
        (has_dots || other.start() == Some(expected)).then_some(())?;
        (at, last) = (next + other.length, other.indices.pop().filter(|_| has_dots));
    }
}

impl Element {
    fn start(&self) -> Option<Int> {
        match self.indices.last()?[..] {
            [(Token::Number(start), _)] => Some(start),
            _ => None,
        }
    }
}

impl Run {
    fn count(&self) -> Vec<Token> {
        shifted(bare(&self.last), 1 - self.first.start().unwrap_or(1))
    }
}

/// `n-1` shifted by 1 is `n`, which the generator knows as a plain count.
fn shifted(mut tokens: Vec<Token>, mut shift: Int) -> Vec<Token> {
    if let [_, .., Token::Symbol(sign @ ("+" | "-")), Token::Number(number)] = tokens[..] {
        shift += if sign == "+" { number } else { -number };
        tokens.truncate(tokens.len() - 2);
    }
    if shift != 0 {
        tokens
            .extend([Token::Symbol(if shift < 0 { "-" } else { "+" }), Token::Number(shift.abs())]);
    }
    tokens
}

impl Notation {
    /// A line before `where`.
    pub fn of_layout(&mut self, mut rest: TokenSlice<'_>) -> Result<Tokens> {
        let mut tokens = Vec::new();
        while let Some(token) = rest.first() {
            let Some(run) = run(rest) else {
                tokens.push(token.clone());
                rest = &rest[1..];
                continue;
            };
            let (span, name) = (span_of(&rest[..run.length]), run.first.name.clone());
            let array = [vec![Token::Name(name.clone()), Token::Symbol("[")], run.count()].concat();
            tokens.extend(spelled(array.into_iter().chain([Token::Symbol("]")]), &span));
            self.firsts.extend(
                run.first.start().filter(|&start| start != 1).map(|start| (name.clone(), start)),
            );
            self.lengths.insert(name, run.count());
            rest = &rest[run.length..];
        }
        // Only counts are expressions: they stand in brackets, or before a colon.
        let header = tokens.iter().rposition(|token| token.0 == Token::Symbol(":")).unwrap_or(0);
        let (mut line, mut rest) = (self.expression(&tokens[..header], 0)?, &tokens[header..]);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(bracket_length(rest));
            match piece {
                [(Token::Name(name), _)] => _ = self.declared.insert(name.clone()),
                [(Token::Symbol("["), _), ..] => {
                    let count = self.expression(piece, 0)?;
                    if let Some((Token::Name(array), _)) = line.last() {
                        self.lengths.insert(
                            array.clone(),
                            bare(count.get(1..count.len() - 1).unwrap_or(&[])),
                        );
                    }
                    line.extend(count);
                    rest = after;
                    continue;
                }
                _ => {}
            }
            line.extend_from_slice(piece);
            rest = after;
        }
        Ok(line)
    }

    /// A line of rules.
    pub fn of_rules(&self, tokens: TokenSlice<'_>) -> Result<Tokens> {
        self.expression(tokens, 0)
    }

    fn expression(&self, mut rest: TokenSlice<'_>, depth: usize) -> Result<Tokens> {
        let mut tokens: Tokens = Vec::new();
        while let Some((token, span)) = rest.first() {
            let is_known = |name: &str| self.declared.contains(name);
            let is_new = matches!(token, Token::Name(name) if !is_known(name));
            let mut length = 1;
            if let Some(run) = run(rest).filter(|run| is_new && is_known(&run.first.name)) {
                length = run.length;
                tokens.extend(self.of_run(&run, &span_of(&rest[..length]))?);
            } else if let Some(element) =
                element(rest).filter(|found| is_new && is_known(&found.name) && depth < 8)
            {
                length = element.length;
                let end = &rest[length - 1].1;
                tokens.push((Token::Name(element.name), span.clone()));
                for index in &element.indices {
                    tokens.push((Token::Symbol("["), span.clone()));
                    tokens.extend(self.expression(index, depth + 1)?);
                    tokens.push((Token::Symbol("]"), end.clone()));
                }
            } else if let Token::Name(name) = token
                && is_new
                && name.len() == 2
                && !BEFORE_A_BRACKET.split(' ').any(|word| word == name)
                && name.chars().all(|letter| is_known(&letter.to_string()))
            {
                let factors = name
                    .chars()
                    .flat_map(|letter| [Token::Symbol("*"), Token::Name(letter.into())]);
                tokens.extend(spelled(factors.skip(1), span));
            } else {
                if *token == Token::Symbol("(") && self.multiplies(&tokens, rest) {
                    tokens.push((Token::Symbol("*"), span.clone()));
                }
                tokens.push(rest[0].clone());
            }
            rest = &rest[length..];
        }
        Ok(tokens)
    }

    /// As in `n(n-1)`, and not as in `n (1 <= i <= n)`.
    fn multiplies(&self, before: TokenSlice<'_>, bracket: TokenSlice<'_>) -> bool {
        let is_factor = match before.last() {
            Some((Token::Name(name), _)) => {
                (self.declared.contains(name) || is_free(name))
                    && !BEFORE_A_BRACKET.split(' ').any(|word| word == name)
            }
            last => matches!(last, Some((Token::Number(_) | Token::Symbol(")" | "]"), _))),
        };
        is_factor && !Cursor::new(bracket).is_at_guard()
    }

    /// A list is the array, a sum its sum, and a chain leaves its ends to be compared further.
    fn of_run(&self, run: &Run, span: &Span) -> Result<Tokens> {
        let name = &run.first.name;
        let count = bare(&self.expression(&spelled(run.count(), span), 8)?);
        let first = self.firsts.get(name).copied().unwrap_or(1);
        let is_other = |known: &Vec<Token>| {
            shifted(bare(&self.expression(&spelled(known.clone(), span), 8).unwrap_or_default()), 0)
                != count
        };
        if run.first.start() != Some(first) || self.lengths.get(name).is_some_and(is_other) {
            let hint = format!("use an index, as in {name}[i] < {name}[i+1] (1 <= i < k)");
            return error(span, format!("this is not the whole of {name}"), hint);
        }
        let mut array = vec![Token::Name(name.clone())];
        for index in &run.first.indices[..run.first.indices.len() - 1] {
            array
                .extend([vec![Token::Symbol("[")], bare(index), vec![Token::Symbol("]")]].concat());
        }
        let call = |function: &str| {
            [&[Token::Name(function.into()), Token::Symbol("(")], &array[..], &[Token::Symbol(")")]]
                .concat()
        };
        let at = |index: &[Token]| {
            [&array[..], &[Token::Symbol("[")], index, &[Token::Symbol("]")]].concat()
        };
        let i = Token::Name("i".to_owned());
        Ok(spelled(
            match run.joint {
                None | Some(",") => array.clone(),
                Some("+") => call("sum"),
                Some(relation) => {
                    let next = at(&[i.clone(), Token::Symbol("+"), Token::Number(1)]);
                    [at(&[i]), vec![Token::Symbol(relation)], next].concat()
                }
            },
            span,
        ))
    }

    /// One rule, with its indices counted from 1. Its `i` and `j` start where all its arrays have begun.
    pub fn reindexed(&self, rule: TokenSlice<'_>) -> Tokens {
        let offset = |pair: TokenSlice<'_>| match pair {
            [(Token::Name(name), _), (Token::Symbol("["), _), ..] => {
                Some(self.firsts.get(name).map_or(0, |first| first - 1))
            }
            _ => None,
        };
        let shift = rule.windows(2).filter_map(offset).max().unwrap_or(0);
        // For each open bracket, the offset of the array that it indexes.
        let (mut tokens, mut open, mut closed) = (Vec::new(), Vec::new(), 0);
        for (at, (token, span)) in rule.iter().enumerate() {
            let mut add = |added: Vec<Token>| tokens.extend(spelled(added, span));
            match token {
                Token::Symbol("[") => {
                    open.push(offset(&rule[at.saturating_sub(1)..]).unwrap_or(closed))
                }
                Token::Symbol("]") => {
                    closed = open.pop().unwrap_or(0);
                    if rule.get(at + 1).is_none_or(|next| next.0 != Token::Symbol("[")) {
                        add(shifted(Vec::new(), -closed));
                    }
                }
                Token::Name(name)
                    if shift != 0 && is_free(name) && !self.declared.contains(name) =>
                {
                    let moved = shifted(vec![token.clone()], shift);
                    add([vec![Token::Symbol("(")], moved, vec![Token::Symbol(")")]].concat());
                    continue;
                }
                _ => {}
            }
            add(vec![token.clone()]);
        }
        tokens
    }
}
