//! The lines of an input, as a statement describes them.

use super::pattern::re;

#[derive(Clone, Default)]
pub struct Outline {
    pub lines: Vec<Line>,
}

#[derive(Clone, Default)]
pub struct Line {
    /// The outermost first.
    pub repeats: Vec<Repeat>,
    /// The word that it starts with, as one of several forms.
    pub keyword: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub struct Repeat {
    /// The number of its first line, which tells it from a later one with the same count.
    pub line: usize,
    pub span: Span,
    pub is_cases: bool,
}

/// The indices of an array or a repeat.
#[derive(Clone, PartialEq)]
pub struct Span {
    pub first: i64,
    /// An expression, or words such as `until eof`.
    pub count: String,
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    /// Of an array, or of a string whose length is stated exactly.
    pub span: Option<Span>,
    /// Its values stand side by side as one word.
    pub is_string: bool,
    /// The characters or words that it takes; empty for a range of numbers.
    pub symbols: Vec<String>,
}

pub fn shifted(expression: &str, by: i64) -> String {
    let parts = re!(r"^(.*?)([-+]\d{1,9}|^\d{1,9})$").captures(expression);
    let (base, offset) =
        parts.as_ref().map_or((expression, 0), |it| (&it[1], it[2].parse().unwrap_or(0)));
    match offset + by {
        sum if base.is_empty() => sum.to_string(),
        0 => base.to_owned(),
        sum => format!("{base}{sum:+}"),
    }
}

impl Span {
    pub fn of(count: &str) -> Self {
        Self { first: 1, count: count.to_owned() }
    }

    /// A count in a row, such as `k[i]`, is that row's own.
    pub fn without_indices(self) -> Self {
        Self { count: re!(r"\[\w+\]").replace_all(&self.count, "").into_owned(), ..self }
    }

    pub fn between(first: &str, last: &str) -> Option<Self> {
        let first = first.parse::<i16>().ok()?.into();
        Some(Self { first, ..Self::of(&shifted(last, 1 - first)) })
    }

    pub fn last(&self) -> String {
        shifted(&self.count, self.first - 1)
    }
}

/// A name and its subscripts.
pub fn element(text: &str) -> (&str, Vec<&str>) {
    let indices = re!("{I}").find_iter(text).map(|it| &it.as_str()[1..it.len() - 1]);
    (text.split('[').next().unwrap_or(text), indices.collect())
}

/// The ends of `1..n` or `1::n`, and whether it is the latter.
pub fn range(index: &str) -> Option<(Span, bool)> {
    let (first, last) = index.split_once("..").or(index.split_once("::"))?;
    Some((Span::between(first, last)?, index.contains("::")))
}

impl Field {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn is_numeric(&self) -> bool {
        !self.is_string && self.symbols.iter().all(|it| re!(r"^(0|-?[1-9]\d*)$").is_match(it))
    }

    fn written(&self) -> String {
        let name = &self.name;
        match &self.span {
            None => name.clone(),
            Some(Span { first: 1, count }) => format!("{name}[{count}]"),
            Some(span) => format!("{name}_{} ... {name}_{{{}}}", span.first, span.last()),
        }
    }

    /// The set in its `in` rule.
    pub fn set(&self) -> Option<String> {
        let are_characters =
            self.symbols.iter().all(|it| it.len() == 1) && (self.is_string || self.span.is_none());
        Some(match &self.symbols[..] {
            [] => return None,
            symbols if self.is_numeric() => format!("{{{}}}", symbols.join(", ")),
            symbols if are_characters => crate::spec::character_set(symbols.concat().as_bytes()),
            symbols => format!("{{\"{}\"}}", symbols.join("\", \"")),
        })
    }
}

impl Outline {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.lines.iter().flat_map(|line| &line.fields)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().find(|field| field.name == name)
    }

    /// Several, if forms of a line share the name.
    pub fn fields_mut<'a>(&'a mut self, name: &'a str) -> impl Iterator<Item = &'a mut Field> {
        self.lines
            .iter_mut()
            .flat_map(|line| &mut line.fields)
            .filter(move |field| field.name == name)
    }

    pub fn line_of(&self, name: &str) -> Option<&Line> {
        self.lines.iter().find(|line| line.fields.iter().any(|field| field.name == name))
    }

    /// What each of a name's indices runs over, and the repeat that it belongs to, if any.
    pub fn dimensions(&self, name: &str) -> Vec<(Span, Option<usize>)> {
        let repeats = self.line_of(name).into_iter().flat_map(|line| &line.repeats);
        let rows = repeats.filter(|it| !it.is_cases).map(|it| (it.span.clone(), Some(it.line)));
        rows.chain(self.field(name).and_then(|it| Some((it.span.clone()?, None)))).collect()
    }

    /// `x_1` and `x_2`, for `x`.
    pub fn family(&self, name: &str) -> Vec<String> {
        let is_member = |field: &&Field| {
            field
                .name
                .strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('_') || rest.parse::<u8>().is_ok())
        };
        self.fields().filter(is_member).map(|field| field.name.clone()).collect()
    }

    /// Gives a name that several forms of a line share to each of them apart, as `v_1` and `v_2`.
    pub fn separate_forms(&mut self) {
        let names: Vec<String> = self.fields().map(|field| field.name.clone()).collect();
        for Line { keyword, fields, .. } in &mut self.lines {
            for field in fields
                .iter_mut()
                .filter(|field| names.iter().filter(|it| **it == field.name).count() > 1)
            {
                field.name.extend(keyword.iter().map(|keyword| format!("_{keyword}")));
            }
        }
    }

    pub fn counts(&self) -> impl Iterator<Item = &str> {
        let repeats = self.lines.iter().flat_map(|line| &line.repeats).map(|it| &it.span);
        repeats
            .chain(self.fields().filter_map(|it| it.span.as_ref()))
            .map(|span| span.count.as_str())
    }

    pub fn unused_name(&self, choices: &str) -> String {
        let free = choices
            .chars()
            .map(String::from)
            .find(|name| self.fields().all(|it| !it.name.eq_ignore_ascii_case(name)));
        free.unwrap_or_else(|| format!("v{}", self.fields().count()))
    }

    /// The part of a spec before `where`.
    pub fn written(&self) -> String {
        let mut text = String::new();
        for (at, line) in self.lines.iter().enumerate() {
            let shared = |other: Option<&Line>| {
                other.map_or(0, |it| {
                    it.repeats.iter().zip(&line.repeats).take_while(|(a, b)| a == b).count()
                })
            };
            let (open, stays_open) =
                (shared(self.lines[..at].last()), shared(self.lines.get(at + 1)));
            text += &"  ".repeat(open);
            for (depth, repeat) in line.repeats.iter().enumerate().skip(open) {
                let (count, kind) =
                    (&repeat.span.count, if repeat.is_cases { "cases" } else { "lines" });
                text += &if count.starts_with("until ") {
                    format!("{kind} {count}:")
                } else {
                    format!("{count} {kind}:")
                };
                let is_branching = line.keyword.is_some() && depth + 1 == line.repeats.len();
                text += if is_branching { " one of" } else { "" };
                text += &if depth < stays_open || line.keyword.is_some() {
                    format!("\n{}", "  ".repeat(depth + 1))
                } else {
                    " ".to_owned()
                };
            }
            let keyword = line
                .keyword
                .iter()
                .map(|it| if it.parse::<u8>().is_ok() { it.clone() } else { format!("\"{it}\"") });
            text += &keyword
                .chain(line.fields.iter().map(Field::written))
                .collect::<Vec<_>>()
                .join(" ");
            text += "\n";
        }
        text
    }
}
