//! A position in one line or rule, and the small pieces of grammar that all of them share.

use super::lex::Token;
use super::notation::bracket_length;
use super::{EACH, Name, Node, Relation, Set, Term};
use crate::spec::error::{Result, Span, error};

pub const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("=", Relation::Equal),
    ("!=", Relation::Unequal),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

pub type TokenSlice<'a> = &'a [(Token, Span)];

pub fn is_relation(token: &Token) -> bool {
    RELATIONS.iter().any(|&(symbol, _)| *token == Token::Symbol(symbol))
}

pub fn span_of(tokens: TokenSlice<'_>) -> Span {
    tokens.first().map_or(0, |(_, span)| span.start)..tokens.last().map_or(0, |(_, span)| span.end)
}

pub struct Cursor<'a> {
    pub tokens: TokenSlice<'a>,
    pub at: usize,
    pub depth: usize,
    pub terms: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: TokenSlice<'a>) -> Self {
        Self { tokens, at: 0, depth: 0, terms: 0 }
    }

    pub fn whole<T>(mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = parse(&mut self)?;
        match self.peek() {
            Some(_) => error(
                &self.here(),
                "this does not belong here",
                "separate rules with ; and multiply with *",
            ),
            None => Ok(value),
        }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    pub fn here(&self) -> Span {
        let end = span_of(self.tokens).end;
        self.tokens.get(self.at).map_or(end..end, |(_, span)| span.clone())
    }

    pub fn since(&self, start: usize) -> Span {
        span_of(&self.tokens[start..self.at])
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&Token) -> bool) -> bool {
        let found = self.peek().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    pub fn take(&mut self, symbol: &'static str) -> bool {
        self.take_if(|token| *token == Token::Symbol(symbol))
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.take_if(|token| matches!(token, Token::Name(name) if name == word))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.tokens.iter().any(|(token, _)| matches!(token, Token::Name(name) if name == word))
    }

    /// A keyword that an operator follows is a variable of that name.
    pub fn may_start_with_keyword(&self) -> bool {
        matches!(self.tokens.get(1), Some((Token::Name(_) | Token::Symbol("("), _)))
    }

    /// The list after `keyword`, if the rule starts with that.
    pub fn operands_of(&mut self, keyword: &str) -> Result<Option<Vec<Node>>> {
        let is_it = self.may_start_with_keyword() && self.take_word(keyword);
        let by_row = is_it && self.take_keyword("each");
        let operand = |cursor: &mut Self| {
            let node = cursor.expression()?;
            let span = node.span.clone();
            Ok(if by_row {
                Node { term: Term::Call(EACH.to_owned(), vec![node]), span }
            } else {
                node
            })
        };
        is_it.then(|| self.list(operand)).transpose()
    }

    /// Moves past a word that is no variable here, because a name or a tuple follows it.
    pub fn take_keyword(&mut self, word: &str) -> bool {
        let is_before_an_operand = match self.tokens.get(self.at + 1) {
            Some((Token::Name(next), _)) => !["in", "or", "and"].contains(&next.as_str()),
            next => matches!(next, Some((Token::Symbol("("), _))),
        };
        is_before_an_operand && self.take_word(word)
    }

    /// The names after `keyword`, if the rule starts with that.
    pub fn names_after(&mut self, keyword: &str) -> Result<Option<Vec<Name>>> {
        let hint = format!("as in {keyword} a, b");
        self.take_keyword(keyword).then(|| self.list(|cursor| cursor.whole_name(&hint))).transpose()
    }

    pub fn text_after(&mut self, keyword: &str) -> Option<String> {
        let [(Token::Name(word), _), (Token::Text(text), _), ..] = self.tokens else { return None };
        (word == keyword).then(|| self.at = 2).map(|()| text.clone())
    }

    /// `(u,v)`.
    pub fn pair(&mut self, example: &str) -> Result<[Name; 2]> {
        let pair = [
            self.after("(", example)?.whole_name(example)?,
            self.after(",", example)?.whole_name(example)?,
        ];
        self.after(")", example).map(|_| pair)
    }

    /// `a`, or `a[i]`, which says no more.
    pub fn whole_name(&mut self, hint: &str) -> Result<Name> {
        let name = self.name(hint)?;
        for free in ["i", "j"] {
            if self.take("[") {
                self.after(free, "g[i][j]")?.after("]", "g[i][j]")?;
            }
        }
        Ok(name)
    }

    /// At a bracket with a comparison in it, such as `(1 <= i <= n)`.
    pub fn is_at_guard(&self) -> bool {
        let rest = &self.tokens[self.at..];
        self.peek() == Some(&Token::Symbol("("))
            && rest[..bracket_length(rest)].iter().any(|(token, _)| is_relation(token))
    }

    /// Reads each rule in the bracket that stands here.
    pub fn bracketed_rules<T>(
        &mut self,
        read: impl Fn(&mut Cursor<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let end = self.at + bracket_length(&self.tokens[self.at..]) - 1;
        let inside = &self.tokens[self.at + 1..end.max(self.at + 1)];
        self.at = end;
        self.after(")", "(1 <= i <= n)")?;
        let rules = super::split::split(inside, &[]);
        if self.depth > 4 || rules.is_empty() {
            return error(
                &span_of(inside),
                "this is nested too deeply",
                "split it into several rules",
            );
        }
        rules
            .into_iter()
            .map(|rule| Cursor { depth: self.depth + 1, ..Cursor::new(rule) }.whole(&read))
            .collect()
    }

    /// A relation, and what stands to its right.
    pub fn limit(&mut self, example: &str) -> Result<(Relation, Node)> {
        match self.relation() {
            Some(relation) => Ok((relation, self.expression()?)),
            None => {
                error(&self.here(), "a comparison should stand here", format!("as in {example}"))
            }
        }
    }

    pub fn relation(&mut self) -> Option<Relation> {
        RELATIONS.into_iter().find(|(symbol, _)| self.take(symbol)).map(|(_, relation)| relation)
    }

    /// Moves past a symbol or word that must stand here.
    pub fn after(&mut self, text: &'static str, example: &str) -> Result<&mut Self> {
        if self.take(text) || self.take_word(text) {
            return Ok(self);
        }
        error(&self.here(), format!("{text} should stand here"), format!("as in {example}"))
    }

    pub fn name(&mut self, hint: &str) -> Result<Name> {
        let Some(Token::Name(text)) = self.peek() else {
            return error(&self.here(), "a name should stand here", hint);
        };
        self.at += 1;
        Ok(Name { text: text.clone(), span: self.since(self.at - 1) })
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn set(&mut self) -> Result<Set> {
        const EXAMPLE: &str = "[a-z], {1,2,4} or {\"left\",\"right\"}";
        if let Some(Token::Characters(characters)) = self.peek() {
            self.at += 1;
            return Ok(Set::Characters(characters.clone()));
        }
        let start = self.at;
        self.after("{", EXAMPLE)?;
        let members = self.list(Self::expression)?;
        self.after("}", EXAMPLE)?;
        let mut set = match members[0].term {
            Term::Text(_) => Set::Words(Vec::new()),
            Term::Character(_) => Set::Characters(Vec::new()),
            _ => Set::Numbers(Vec::new()),
        };
        for member in members {
            match (&mut set, member.term) {
                (Set::Words(words), Term::Text(word)) if !word.contains(' ') => {
                    words.extend((!words.contains(&word)).then_some(word))
                }
                (Set::Characters(characters), Term::Character(character)) => {
                    characters.push(character)
                }
                (Set::Numbers(numbers), Term::Number(number)) => numbers.push(number),
                _ => {
                    let message = "a set holds only numbers, or only single words";
                    let hint = format!("as in {EXAMPLE}");
                    return error(&self.since(start), message, hint);
                }
            }
        }
        Ok(set)
    }
}
