//! An input's lines, as examples or a statement show them, and their spelling in a spec.

use std::fmt::{self, Display, Formatter};

use crate::document::Int;
use crate::spec::{Node, Times};

/// Rules share a line of the spec up to this width.
const RULES_WIDTH: usize = 100;

#[derive(Clone, Default)]
pub struct Outline {
    pub lines: Vec<Line>,
}

#[derive(Clone, Default)]
pub struct Line {
    /// Those around it, the outermost first.
    pub repeats: Vec<Repeat>,
    /// The first word of a form of query.
    pub keyword: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub struct Repeat {
    /// The line that it starts at, which tells it from another of the same count.
    pub start: usize,
    pub times: Times,
    pub is_cases: bool,
    /// The number that a statement gives to its first row.
    pub first: Int,
}

/// How many elements there are, and the number that a statement gives to the first.
#[derive(Clone, PartialEq)]
pub struct Extent {
    pub count: Node,
    pub first: Int,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    /// Set if there are several, with spaces between them.
    pub run: Option<Extent>,
    pub kind: FieldKind,
}

#[derive(Clone, PartialEq)]
pub enum FieldKind {
    /// A number, or a word from a list.
    Token,
    /// Any number of those, up to the line's end.
    Tokens,
    Character,
    /// With its length, if the input states that.
    String(Option<Extent>),
}

impl Extent {
    pub fn of(count: Node) -> Self {
        Self { count, first: 1 }
    }
}

impl Field {
    pub fn token(name: &str) -> Self {
        Self { name: name.to_owned(), run: None, kind: FieldKind::Token }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, FieldKind::Character | FieldKind::String(_))
    }
}

impl Line {
    /// The repeats of rows around it, within its case.
    pub fn rows(&self) -> &[Repeat] {
        self.repeats.rsplit(|repeat| repeat.is_cases).next().unwrap_or(&[])
    }
}

impl Outline {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.lines.iter().flat_map(|line| &line.fields)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().find(|field| field.name == name)
    }

    pub fn line_of(&self, name: &str) -> Option<&Line> {
        self.lines.iter().find(|line| line.fields.iter().any(|field| field.name == name))
    }

    /// Changes the field in each form of query that has it.
    pub fn change(&mut self, name: &str, change: impl FnMut(&mut Field)) {
        let fields = self.lines.iter_mut().flat_map(|line| &mut line.fields);
        fields.filter(|field| field.name == name).for_each(change);
    }

    /// What each index of a name runs over. A count that the input does not state is a length.
    pub fn dimensions(&self, name: &str) -> Vec<Extent> {
        let (Some(line), Some(field)) = (self.line_of(name), self.field(name)) else {
            return Vec::new();
        };
        let unstated = Extent::of(Node::call("|", vec![Node::name(name)]));
        let of_rows = |repeat: &Repeat| match &repeat.times {
            Times::Count(count) => Extent { count: count.clone(), first: repeat.first },
            _ => unstated.clone(),
        };
        let own = match &field.kind {
            FieldKind::String(length) => Some(length.clone().unwrap_or(unstated.clone())),
            FieldKind::Tokens => Some(unstated.clone()),
            _ => None,
        };
        line.rows().iter().map(of_rows).chain(field.run.clone()).chain(own).collect()
    }

    pub fn spec(&self, rules: &[String]) -> String {
        let mut lines = vec!["where".to_owned()];
        for (number, rule) in rules.iter().enumerate() {
            match lines.last_mut() {
                Some(line) if number == 0 => *line += &format!(" {rule}"),
                Some(line) if line.len() + rule.len() < RULES_WIDTH => {
                    *line += &format!("; {rule}")
                }
                _ => lines.push(format!("  {rule}")),
            }
        }
        format!("{self}{}\n", lines.join("\n"))
    }
}

impl Display for Field {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        if let Some(run) = self.run.as_ref().filter(|_| self.is_text()) {
            write!(out, "{} words: ", run.count)?;
        }
        match (&self.kind, &self.run) {
            (FieldKind::String(Some(extent)), _) | (FieldKind::Token, Some(extent)) => {
                write!(out, "{name}[{}]", extent.count)
            }
            (FieldKind::Tokens, _) => write!(out, "{name}[1..1e7]"),
            _ => write!(out, "{name}"),
        }
    }
}

impl Display for Line {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let keyword = self.keyword.iter().map(|word| match word.parse::<u8>() {
            Ok(number) if number.to_string() == *word => word.clone(),
            _ => format!("\"{word}\""),
        });
        let words: Vec<String> = keyword.chain(self.fields.iter().map(Field::to_string)).collect();
        out.write_str(&if words.is_empty() { "blank".to_owned() } else { words.join(" ") })
    }
}

fn write_block(out: &mut Formatter<'_>, lines: &[Line], depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    for group in lines.chunk_by(|one, next| {
        one.repeats.len() > depth && one.repeats.get(depth) == next.repeats.get(depth)
    }) {
        let Some(repeat) = group[0].repeats.get(depth) else {
            writeln!(out, "{indent}{}", group[0])?;
            continue;
        };
        let is_flat = group.iter().all(|line| line.repeats.len() == depth + 1);
        let are_forms = is_flat && group.iter().all(|line| line.keyword.is_some());
        let is_one_line = is_flat && group.len() == 1 && !repeat.is_cases;
        let kind = if repeat.is_cases { "cases" } else { "lines" };
        match &repeat.times {
            Times::Count(count) if repeat.is_cases || is_one_line || are_forms => {
                write!(out, "{indent}{count} {kind}:")?
            }
            Times::Count(count) => write!(out, "{indent}{count} times:")?,
            Times::Until(line) => write!(out, "{indent}{kind} until \"{line}\":")?,
            Times::UntilEof => write!(out, "{indent}{kind} until eof:")?,
        }
        if is_one_line && !are_forms {
            writeln!(out, " {}", group[0])?;
        } else {
            writeln!(out, "{}", if are_forms { " one of" } else { "" })?;
            write_block(out, group, depth + 1)?;
        }
    }
    Ok(())
}

impl Display for Outline {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_block(out, &self.lines, 0)
    }
}
