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
        let earlier = self
            .declared
            .iter()
            .filter(|declared| fact.items_before.is_none_or(|items| declared.item < items));
        let is_of = |declared: &&Declared, noun: Noun| {
            let is_text = self.outline.field(&declared.field).is_some_and(Field::is_text);
            match noun {
                Noun::String | Noun::Character => is_text,
                Noun::Number | Noun::Array | Noun::Pair => {
                    !is_text && !self.outline.dimensions(&declared.field).is_empty()
                }
            }
        };
        let chosen: Vec<&Declared> = match subject {
            Subject::Terms(terms) => {
                return terms.iter().map(|term| self.resolve(term, context, free)).collect();
            }
            Subject::Both(both) => {
                return both
                    .iter()
                    .map(|one| self.subjects(one, fact, context, free))
                    .collect::<Option<Vec<_>>>()
                    .map(|all| all.concat());
            }
            Subject::Measure(function, inner) => {
                return Some(self.measures(function, self.subjects(inner, fact, context, free)?));
            }
            Subject::Characters(inner, positions) => {
                let [string] = &self.subjects(inner, fact, context, free)?[..] else { return None };
                return positions
                    .iter()
                    .map(|position| self.character(string, *position))
                    .collect();
            }
            Subject::The(Noun::Pair) | Subject::Every(Noun::Pair) => {
                let mut rows = self
                    .outline
                    .lines
                    .iter()
                    .filter(|line| !line.rows().is_empty() && line.fields.len() > 1);
                let line =
                    rows.next().filter(|line| line.fields.len() == 2 && rows.next().is_none())?;
                return Some(vec![
                    Term::Tuple(line.fields.iter().map(|field| Node::name(&field.name)).collect())
                        .into(),
                ]);
            }
            Subject::Item(item) => {
                self.declared.iter().filter(|declared| declared.item == *item).collect()
            }
            Subject::Latest => earlier
                .clone()
                .filter(|declared| Some(declared.item + 1) == fact.items_before)
                .collect(),
            Subject::Everything => {
                self.declared.iter().filter(|declared| !is_of(declared, Noun::String)).collect()
            }
            Subject::Every(noun @ (Noun::Array | Noun::String | Noun::Character)) => {
                earlier.filter(|declared| is_of(declared, *noun)).collect()
            }
            Subject::The(noun) | Subject::Every(noun) => {
                let mut all: Vec<&Declared> =
                    earlier.filter(|declared| is_of(declared, *noun)).collect();
                let is_just_before = |declared: &&Declared| {
                    Some(declared.item + 1) == fact.items_before
                        && declared.sentence + 1 >= fact.sentence
                };
                if all.len() > 1 && matches!(subject, Subject::The(Noun::String | Noun::Character))
                {
                    all.retain(is_just_before);
                }
                Some(all).filter(|all| all.iter().all(|declared| declared.item == all[0].item))?
            }
        };
        (!chosen.is_empty())
            .then(|| chosen.iter().map(|declared| Node::name(&declared.field)).collect())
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
