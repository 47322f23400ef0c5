//! From lines of tokens to [`Syntax`].

pub use super::expression::constant;
use super::lex::{self, Line, Token};
use super::split;
use crate::document::layout::AxisKind;
use crate::spec::error::{Result, Span, error};
use crate::spec::syntax::{
    Arrangement, Entry, GraphKind, Name, Piece, Relation, Set, Statement, Syntax, Term, Times,
};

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
pub const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("=", Relation::Equal),
    ("!=", Relation::Unequal),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

pub type Tokens<'a> = &'a [(Token, Span)];

pub fn parse(source: &str) -> Result<Syntax> {
    if source.len() > LONGEST_SPEC {
        return error(
            &(0..1),
            "this is too long to be a spec",
            "a spec describes the input in a few lines, and has at most 32 KiB",
        );
    }
    let lines = lex::lines(source)?;
    let is_where = |line: &Line| line.tokens[0].0 == Token::Name("where".to_owned());
    let Some(split @ 1..) = lines.iter().position(is_where) else {
        let span = lines.last().map_or(0..0, |line| span_of(&line.tokens));
        return error(
            &span,
            "a spec needs the input's lines, and then a line that starts with where",
            "for example:\nn\na[n]\nwhere 1 <= n <= 1e5; 1 <= a <= 1e9",
        );
    };
    let mut rules = Vec::new();
    for (at, line) in lines[split..].iter().enumerate() {
        for tokens in split::split(&line.tokens[usize::from(at == 0)..]) {
            rules.push((Cursor::new(tokens).whole(Cursor::statement)?, span_of(tokens)));
        }
    }
    Ok(Syntax { block: block(&lines[..split], 0)?, rules })
}

pub fn span_of(tokens: Tokens<'_>) -> Span {
    tokens.first().map_or(0, |(_, span)| span.start)..tokens.last().map_or(0, |(_, span)| span.end)
}

fn block(mut lines: &[Line], depth: usize) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let indent = lines.first().map_or(0, |line| line.indent);
    while let [line, rest @ ..] = lines {
        if line.indent != indent {
            return error(
                &span_of(&line.tokens),
                "this line is not aligned with those before it",
                "indent the lines of a repeat equally",
            );
        }
        let (nested, after) =
            rest.split_at(rest.iter().take_while(|next| next.indent > indent).count());
        entries.push(entry(&line.tokens, nested, depth)?);
        lines = after;
    }
    Ok(entries)
}

fn entry(tokens: Tokens<'_>, nested: &[Line], depth: usize) -> Result<Entry> {
    let Some(colon) = tokens.iter().position(|(token, _)| *token == Token::Symbol(":")) else {
        let pieces = Cursor::new(tokens).whole(Cursor::pieces)?;
        return match nested.first() {
            Some(line) => error(
                &span_of(&line.tokens),
                "this line is indented, but the one before is no repeat",
                "a repeat ends with a colon, as in n lines:",
            ),
            None => Ok(Entry::Line(pieces)),
        };
    };
    let (span, inline) = (span_of(&tokens[..=colon]), &tokens[colon + 1..]);
    if depth == DEEPEST_BLOCK {
        return error(
            &span,
            "repeats are nested too deeply",
            format!("at most {DEEPEST_BLOCK} may be nested"),
        );
    }
    let mut header = Cursor::new(&tokens[..=colon]);
    let (role, times) = header.repeat_header()?;
    let is_one_of = |tokens: Tokens<'_>| {
        let mut cursor = Cursor::new(tokens);
        cursor.take_word("one") && cursor.take_word("of")
    };
    let branch =
        |line: &Line| Ok((Cursor::new(&line.tokens).whole(Cursor::pieces)?, span_of(&line.tokens)));
    let body = match (inline, nested) {
        (_, []) if inline.is_empty() || is_one_of(inline) => {
            return error(
                &span,
                "this repeats nothing",
                "write a line after the colon, or indented lines below",
            );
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

pub struct Cursor<'a> {
    pub tokens: Tokens<'a>,
    pub at: usize,
    pub depth: usize,
    pub terms: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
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

    pub fn expect(&mut self, text: &'static str, example: &str) -> Result<()> {
        if self.take(text) || self.take_word(text) {
            Ok(())
        } else {
            error(&self.here(), format!("{text} should stand here"), format!("as in {example}"))
        }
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
                    return error(
                        &self.since(2),
                        "until takes eof, or the closing line in double quotes",
                        format!("as in {EXAMPLE}"),
                    );
                }
            },
            None => {
                self.at = 0;
                let count = self.expression()?;
                let Some(role) = self.kind() else {
                    return error(
                        &self.here(),
                        "lines, times or cases should stand here",
                        format!("as in {EXAMPLE}"),
                    );
                };
                (role, Times::Count(count))
            }
        };
        self.expect(":", EXAMPLE).map(|()| header)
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
                return error(
                    &name.span,
                    "this looks like a repeat without its colon",
                    "as in n lines: a b",
                );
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
            self.expect("]", "a[n] or s[1..100]")?;
            if self.peek() == Some(&Token::Symbol("[")) {
                return error(
                    &self.here(),
                    "an array has one length",
                    "write a grid as n lines: g[m]",
                );
            }
        }
        Ok(pieces)
    }

    pub fn statement(&mut self) -> Result<Statement> {
        // A keyword that an operator follows is a variable of that name.
        let is_keyword =
            matches!(self.tokens.get(1), Some((Token::Name(_) | Token::Symbol("("), _)));
        let arrangements = [
            ("distinct", Arrangement::Distinct),
            ("sorted", Arrangement::Sorted),
            ("permutation", Arrangement::Permutation),
        ];
        if is_keyword
            && let Some((_, arrangement)) =
                arrangements.into_iter().find(|(word, _)| self.take_word(word))
        {
            return Ok(Statement::Arranged(arrangement, self.list(Self::expression)?));
        }
        if is_keyword && self.take_word("path") {
            return self.path();
        }
        if is_keyword && let Some(kind) = self.graph_kind()? {
            return self.graph(kind);
        }
        if self.tokens.iter().any(|(token, _)| *token == Token::Name("in".to_owned())) {
            let names = self.list(|cursor| cursor.name("as in s, t in [a-z]"))?;
            self.expect("in", "s, t in [a-z]")?;
            let set = self.set()?;
            let mut clause = |word| self.take_word(word).then(|| self.set()).transpose();
            let (once, border) = (clause("once")?, clause("border")?);
            return Ok(Statement::Member {
                names,
                set,
                once: if once.is_none() { clause("once")? } else { once },
                border,
            });
        }
        let (mut operands, mut relations) = (vec![self.list(Self::expression)?], Vec::new());
        while let Some((_, relation)) = RELATIONS.into_iter().find(|(symbol, _)| self.take(symbol))
        {
            relations.push(relation);
            operands.push(self.list(Self::expression)?);
        }
        if relations.is_empty() {
            return error(
                &self.here(),
                "this rule compares nothing",
                "a rule is a comparison such as 1 <= n <= 1e5, or uses in, distinct, sorted, permutation, tree, graph or path",
            );
        }
        Ok(Statement::Chain(operands, relations))
    }

    pub fn graph_kind(&mut self) -> Result<Option<GraphKind>> {
        let (simple, connected) = (self.take_word("simple"), self.take_word("connected"));
        let kind = GraphKind {
            simple: simple || self.take_word("simple"),
            connected,
            ..GraphKind::default()
        };
        let kinds = [
            ("tree", GraphKind { tree: true, simple: true, connected: true, ..kind }),
            ("graph", kind),
            ("digraph", GraphKind { directed: true, ..kind }),
            ("dag", GraphKind { directed: true, acyclic: true, ..kind }),
        ];
        match kinds.into_iter().find(|(word, _)| self.take_word(word)) {
            None if self.at > 0 => error(
                &self.here(),
                "graph, digraph or dag should stand here",
                "as in simple connected graph (u,v) on 1..n",
            ),
            found => Ok(found.map(|(_, kind)| kind)),
        }
    }

    pub fn graph(&mut self, kind: GraphKind) -> Result<Statement> {
        const EXAMPLE: &str = "tree (u,v) on 1..n";
        self.expect("(", EXAMPLE)?;
        let from = self.name(EXAMPLE)?;
        self.expect(",", EXAMPLE)?;
        let to = self.name(EXAMPLE)?;
        self.expect(")", EXAMPLE)?;
        self.expect("on", EXAMPLE)?;
        let first = self.expression()?;
        self.expect("..", EXAMPLE)?;
        Ok(Statement::Graph { kind, ends: [from, to], vertices: [first, self.expression()?] })
    }

    pub fn path(&mut self) -> Result<Statement> {
        const EXAMPLE: &str = "path g from (1,1) to 'E' avoiding [#]";
        let grid = self.name(EXAMPLE)?;
        self.expect("from", EXAMPLE)?;
        let from = self.expression()?;
        self.expect("to", EXAMPLE)?;
        let to = self.expression()?;
        self.expect("avoiding", EXAMPLE)?;
        Ok(Statement::Path { grid, ends: [from, to], avoiding: self.set()? })
    }

    pub fn set(&mut self) -> Result<Set> {
        const EXAMPLE: &str = "[a-z], {1,2,4} or {\"left\",\"right\"}";
        if let Some(Token::Characters(characters)) = self.peek() {
            self.at += 1;
            return Ok(Set::Characters(characters.clone()));
        }
        let start = self.at;
        self.expect("{", EXAMPLE)?;
        let members = self.list(Self::expression)?;
        self.expect("}", EXAMPLE)?;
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
                    return error(
                        &self.since(start),
                        "a set holds only numbers, or only single words",
                        format!("as in {EXAMPLE}"),
                    );
                }
            }
        }
        Ok(set)
    }
}
