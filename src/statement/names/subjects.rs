//! Which values a subject such as "they" or "both arrays" stands for.

use super::{Context, Declared, Names};
use crate::document::Op;
use crate::infer::outline::Field;
use crate::spec::{Node, Term};
use crate::statement::facts::{Fact, Noun, Position, Subject};

impl Names {
    /// `None` unless it is plain what the subject stands for.
    pub fn subjects(
        &self,
        subject: &Subject,
        fact: &Fact,
        context: &Context,
        free: &[String],
    ) -> Option<Vec<Node>> {
        let of = |inner: &Subject| self.subjects(inner, fact, context, free);
        match subject {
            Subject::Terms(terms) => {
                terms.iter().map(|term| self.resolve(term, context, free)).collect()
            }
            Subject::Both(both) => Some(both.iter().map(of).collect::<Option<Vec<_>>>()?.concat()),
            Subject::Measure(function, inner) => Some(self.measures(function, of(inner)?)),
            Subject::Characters(inner, positions) => {
                let [string] = &of(inner)?[..] else { return None };
                positions.iter().map(|position| self.character(string, *position)).collect()
            }
            Subject::The(Noun::Pair) | Subject::Every(Noun::Pair) => Some(vec![self.only_pair()?]),
            _ => {
                let chosen = self.declared_as(subject, fact);
                let names = chosen.iter().map(|declared| Node::name(&declared.field));
                (!chosen.is_empty()).then(|| names.collect())
            }
        }
    }

    /// The two values of each row, if just one repeat has several.
    fn only_pair(&self) -> Option<Node> {
        let lines = self.outline.lines.iter();
        let mut rows = lines.filter(|line| !line.rows().is_empty() && line.fields.len() > 1);
        let line = rows.next().filter(|line| line.fields.len() == 2 && rows.next().is_none())?;
        Some(Term::Tuple(line.fields.iter().map(|field| Node::name(&field.name)).collect()).into())
    }

    fn is_of(&self, declared: &Declared, noun: Noun) -> bool {
        let is_text = self.outline.field(&declared.field).is_some_and(Field::is_text);
        match noun {
            Noun::String | Noun::Character => is_text,
            Noun::Number | Noun::Array | Noun::Pair => {
                !is_text && !self.outline.dimensions(&declared.field).is_empty()
            }
        }
    }

    /// For a subject that points at values without naming them. Empty if it could mean several items.
    fn declared_as(&self, subject: &Subject, fact: &Fact) -> Vec<&Declared> {
        let is_earlier =
            |declared: &Declared| fact.items_before.is_none_or(|items| declared.item < items);
        let is_latest = |declared: &Declared| Some(declared.item + 1) == fact.items_before;
        let mut chosen = Vec::from_iter(&self.declared);
        match subject {
            Subject::Item(item) => chosen.retain(|declared| declared.item == *item),
            Subject::Latest => chosen.retain(|declared| is_latest(declared)),
            Subject::Everything => chosen.retain(|declared| !self.is_of(declared, Noun::String)),
            Subject::Every(noun @ (Noun::Array | Noun::String | Noun::Character)) => {
                chosen.retain(|declared| is_earlier(declared) && self.is_of(declared, *noun))
            }
            Subject::The(noun) | Subject::Every(noun) => {
                chosen.retain(|declared| is_earlier(declared) && self.is_of(declared, *noun));
                if chosen.len() > 1 && matches!(noun, Noun::String | Noun::Character) {
                    chosen.retain(|declared| {
                        is_latest(declared) && declared.sentence + 1 >= fact.sentence
                    });
                }
                if chosen.iter().any(|declared| declared.item != chosen[0].item) {
                    chosen.clear();
                }
            }
            _ => chosen.clear(),
        }
        chosen
    }

    pub(super) fn character(&self, string: &Node, position: Position) -> Option<Node> {
        let name = string.as_element()?.0;
        let dimensions = self.outline.dimensions(name);
        let row = (dimensions.len() > 1).then(|| Node::name("j"));
        let index = match position {
            Position::At(place) => Node::number(place),
            Position::Last => dimensions.last()?.count.clone(),
            Position::Any => Node::name("i"),
        };
        Some(Term::Name(name.to_owned(), row.into_iter().chain([index]).collect()).into())
    }

    pub(super) fn measures(&self, function: &str, nodes: Vec<Node>) -> Vec<Node> {
        if function == "|" {
            return nodes.into_iter().map(|node| Node::call(function, vec![node])).collect();
        }
        let op = if function == "sum" { Op::Add } else { Op::Multiply };
        let repeats = |node: &Node| {
            self.outline.line_of(node.as_element().map_or("", |(name, _)| name)).is_none_or(
                |line| {
                    !line.repeats.is_empty() || line.fields.iter().any(|field| field.run.is_some())
                },
            )
        };
        let is_folded = nodes.iter().any(repeats);
        let all = nodes
            .iter()
            .map(crate::statement::indices::bare)
            .reduce(|all, next| Node::binary(op, all, next));
        all.map(|all| if is_folded { Node::call(function, vec![all]) } else { all })
            .into_iter()
            .collect()
    }
}
