//! Patterns over tokens.
//!
//! Words match themselves, `[a b | c]` is a choice, and `?` and `*` follow what they repeat. `&x` and
//! `!x` look ahead. `<name>` is a class of words, or a slot that takes something. `#tag` marks a choice,
//! and a sign that means something here is written after a backslash.

use super::chain::Chain;
use super::phrases::CLASSES;
use super::tokens::Token;
use crate::spec::{Node, Term};

pub enum Pattern {
    Word(&'static str),
    Tag(&'static str),
    Slot(&'static str),
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Repeat(Box<Self>),
    Ahead(Box<Self>, bool),
}

/// What a match took.
#[derive(Clone, Default)]
pub struct Found {
    pub end: usize,
    pub terms: Vec<Node>,
    pub symbols: Vec<String>,
    pub chains: Vec<Chain>,
    pub tags: Vec<&'static str>,
}

impl Found {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.contains(&tag)
    }
}

impl Pattern {
    pub fn new(source: &'static str) -> Self {
        Self::choice(&mut source.trim())
    }

    fn choice(rest: &mut &'static str) -> Self {
        let mut choices = vec![Vec::new()];
        while let Some(first) = rest.chars().next() {
            let last = choices.len() - 1;
            match first {
                ' ' | '\n' | '|' | ']' => *rest = &rest[1..],
                _ => choices[last].push(Self::element(rest)),
            }
            match first {
                '|' => choices.push(Vec::new()),
                ']' => break,
                _ => {}
            }
        }
        Self::Choice(choices.into_iter().map(Self::Sequence).collect())
    }

    fn element(rest: &mut &'static str) -> Self {
        let (first, tail) = rest.split_at(rest.ceil_char_boundary(1));
        let start = if first == "\\" { 2 } else { first.len() };
        let length = rest[start..]
            .find([' ', '\n', '|', ']', '?', '*'])
            .map_or(rest.len(), |length| start + length);
        let (word, after) = rest.split_at(length);
        *rest = if "[&!".contains(first) { tail } else { after };
        let element = match first {
            "[" => Self::choice(rest),
            "&" | "!" => Self::Ahead(Box::new(Self::element(rest)), first == "&"),
            "#" => Self::Tag(&word[1..]),
            "<" => match CLASSES.iter().find(|(name, _)| *name == word) {
                Some((_, source)) => Self::new(source),
                None => Self::Slot(word),
            },
            _ => Self::Word(word.strip_prefix('\\').unwrap_or(word)),
        };
        let Some(after) = rest.strip_prefix(['?', '*']) else { return element };
        let is_optional = std::mem::replace(rest, after).starts_with('?');
        if is_optional {
            Self::Choice(vec![element, Self::Sequence(Vec::new())])
        } else {
            Self::Repeat(Box::new(element))
        }
    }

    /// The longest match that starts there.
    pub fn longest(&self, tokens: &[Token], start: usize) -> Option<Found> {
        let matches = self.extend(tokens, &Found { end: start, ..Found::default() });
        matches.into_iter().filter(|found| found.end > start).max_by_key(|found| found.end)
    }

    /// Keeps the first way to each end, so that the work stays small.
    fn extend_all(&self, tokens: &[Token], starts: &[Found]) -> Vec<Found> {
        let mut ways: Vec<Found> = Vec::new();
        for found in starts.iter().flat_map(|start| self.extend(tokens, start)) {
            if ways.iter().all(|known| known.end != found.end) {
                ways.push(found);
            }
        }
        ways
    }

    fn extend(&self, tokens: &[Token], so_far: &Found) -> Vec<Found> {
        match self {
            Self::Word(word) if tokens.get(so_far.end).is_some_and(|token| token.word == *word) => {
                vec![Found { end: so_far.end + 1, ..so_far.clone() }]
            }
            Self::Word(_) => Vec::new(),
            Self::Tag(tag) => {
                vec![Found { tags: [&so_far.tags[..], &[tag]].concat(), ..so_far.clone() }]
            }
            Self::Slot(slot) => Vec::from_iter(fill(slot, tokens, so_far)),
            Self::Sequence(parts) => {
                let Some((first, others)) = parts.split_first() else {
                    return vec![so_far.clone()];
                };
                others
                    .iter()
                    .fold(first.extend(tokens, so_far), |ways, part| part.extend_all(tokens, &ways))
            }
            Self::Choice(choices) => {
                choices.iter().flat_map(|choice| choice.extend(tokens, so_far)).collect()
            }
            Self::Repeat(inner) => {
                let (mut ways, mut done) = (vec![so_far.clone()], 0);
                while done < ways.len() {
                    let mut further = inner.extend_all(tokens, &ways[done..]);
                    further.retain(|found| ways.iter().all(|known| known.end != found.end));
                    done = ways.len();
                    ways.extend(further);
                }
                ways
            }
            Self::Ahead(inner, is_wanted)
                if inner.extend(tokens, so_far).is_empty() != *is_wanted =>
            {
                vec![so_far.clone()]
            }
            Self::Ahead(..) => Vec::new(),
        }
    }
}

fn fill(slot: &str, tokens: &[Token], so_far: &Found) -> Option<Found> {
    match slot {
        "<start>" => return (so_far.end == 0).then(|| so_far.clone()),
        "<end>" => return (so_far.end == tokens.len()).then(|| so_far.clone()),
        _ => {}
    }
    let token = tokens.get(so_far.end)?;
    let next = || Found { end: so_far.end + 1, ..so_far.clone() };
    let is_name = token.term.as_ref().is_some_and(|term| term.as_number().is_none());
    let is_sign = token.text.chars().count() == 1 && !token.is_word() && token.text.is_ascii();
    let is_symbol = match slot {
        "<quoted>" => token.is_quoted,
        "<sign>" => is_sign && token.term.is_none() && !token.is_quoted,
        "<letter>" => is_sign && is_name,
        "<lowercase>" => token.is_word() && token.text.starts_with(char::is_lowercase),
        "<noted>" => token.is_word(),
        "<capitalised>" => {
            token.is_word() && token.text.starts_with(char::is_uppercase) && so_far.end > 0
        }
        "<literal>" => {
            token.term.is_some()
                && (token.text.parse::<i64>().is_ok()
                    || token.text.chars().all(|sign| sign.is_ascii_uppercase()))
        }
        "<phrase>" => token.is_quoted && token.text.contains(' '),
        "<range>"
            if token.term.as_ref().is_none_or(|term| {
                term.as_element().is_some()
                    || term.parts().len() < 2
                    || matches!(term.term, Term::Binary(..))
                    || term
                        .parts()
                        .iter()
                        .any(|part| !part.parts().is_empty() && part.as_element().is_some())
            }) =>
        {
            return None;
        }
        "<word>" => return token.is_word().then(next),
        "<any>" => return Some(next()),
        "<chain>" => {
            let (chain, length) = Chain::at_start_of(&tokens[so_far.end..])?;
            return Some(Found {
                end: so_far.end + length,
                chains: [&so_far.chains[..], &[chain]].concat(),
                ..next()
            });
        }
        "<name>" | "<number>" if is_name != (slot == "<name>") => return None,
        "<name>" | "<number>" | "<term>" | "<range>" => {
            return Some(Found {
                terms: [&so_far.terms[..], &[token.term.clone()?]].concat(),
                ..next()
            });
        }
        "<unused>" => return token.term.is_some().then(next),
        _ => unreachable!("the tests try every slot of every pattern"),
    };
    is_symbol.then(|| Found {
        symbols: [&so_far.symbols[..], std::slice::from_ref(&token.text)].concat(),
        ..next()
    })
}
