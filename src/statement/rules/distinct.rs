//! That values differ, however it is said.

use super::{Lowering, Promise, rule};
use crate::spec::{Node, Relation, Term};
use crate::statement::chain::Chain;
use crate::statement::facts::{Claim, Scope, Subject};
use crate::statement::indices::{Indexed, bare};
use crate::statement::terms::Run;

impl Lowering<'_> {
    pub(super) fn permutation(
        &self,
        name: &str,
        each: &str,
        values: Option<&Node>,
        count: &Node,
    ) -> Option<Vec<Promise>> {
        let ends = values.map(|values| {
            Run::of(values).map_or((Node::number(1), values.clone()), |run| (run.first, run.last))
        });
        let Some((first, last)) = ends else {
            return Some(vec![rule(format!("permutation {each}{name}"))]);
        };
        let (first, last) = (first.as_number()?, bare(&self.resolve(&last)?));
        (last.plus(1 - first) == *count).then(|| match first {
            1 => vec![rule(format!("permutation {each}{name}"))],
            _ => vec![
                rule(format!("{first} <= {name} <= {last}")),
                rule(format!("distinct {each}{name}")),
            ],
        })
    }

    pub(super) fn distinct(&self, subjects: &[Node]) -> Option<Vec<Promise>> {
        if matches!(self.fact.claim, Claim::Distinct)
            && subjects.iter().any(|subject| self.is_partial(subject))
        {
            return None;
        }
        let is_each = matches!(self.fact.subject, Some(Subject::Every(_) | Subject::Both(_)));
        if subjects.len() > 1 && !is_each {
            let lines: Vec<_> = subjects
                .iter()
                .map(|subject| {
                    self.names.outline.line_of(subject.as_element()?.0).map(|line| &line.repeats)
                })
                .collect();
            let are_single = subjects.iter().all(|subject| {
                self.names
                    .field_of(subject)
                    .is_none_or(|field| field.run.is_none() && !field.is_text())
            });
            // "All x and y are distinct" may be about each row, or about all rows together.
            let is_of_rows = subjects.iter().any(|subject| !self.dimensions(subject).is_empty());
            let is_item = matches!(self.fact.subject, Some(Subject::Item(_)));
            if is_of_rows && !is_item && self.fact.scopes.contains(&Scope::AllRows) {
                return None;
            }
            let pairs = subjects
                .iter()
                .enumerate()
                .flat_map(|(at, one)| subjects[at + 1..].iter().map(move |other| (one, other)));
            let rules = pairs
                .map(|(one, other)| self.compare(one.clone(), Relation::Unequal, other.clone()))
                .collect::<Option<Vec<_>>>();
            return rules
                .filter(|_| are_single && lines.iter().all(|line| *line == lines[0]))
                .map(|rules| rules.concat());
        }
        let is_by_row = self.fact.scopes.contains(&Scope::EachRow)
            || matches!(self.fact.subject, Some(Subject::Item(_)));
        let of_one = |subject: &Node| {
            if let Term::Tuple(parts) = &subject.term
                && parts.iter().all(|part| !self.dimensions(part).is_empty())
            {
                return Some(rule(format!("distinct {}", bare(subject))));
            }
            let (field, name) = (self.names.field_of(subject)?, bare(subject));
            name.as_name().filter(|_| self.context.member.is_none())?;
            Some(rule(match (field.is_text(), self.dimensions(subject).len()) {
                (_, 1) => format!("distinct {name}"),
                (true, 2) if subject.parts().len() < 2 => format!("distinct words {name}"),
                (_, 2) if is_by_row || subject.parts().len() == 1 => {
                    format!("distinct each {name}")
                }
                (_, 2) => format!("distinct {name}[i][j]"),
                _ => return None,
            }))
        };
        subjects.iter().map(of_one).collect()
    }

    /// `a_i ≠ a_j` for any two places, also of pairs and of strings.
    pub(super) fn all_different(&self, indexed: &Indexed<'_>) -> Option<Promise> {
        let (one, other) = match &indexed.guards[..] {
            [] => &(Node::name("i"), Node::name("j")),
            [(one, Relation::Unequal | Relation::Less | Relation::Greater, other)] => {
                &(one.clone(), other.clone())
            }
            _ => return None,
        };
        let mut keys = Vec::new();
        for (left, relation, right) in indexed.chains.iter().flat_map(Chain::links) {
            let is_mirrored =
                left.replace(one, other) == right || right.replace(one, other) == left;
            (relation == Relation::Unequal && is_mirrored && left != right).then_some(())?;
            keys.push(left);
        }
        let key: Node = if keys.len() == 1 { keys.remove(0) } else { Term::Tuple(keys).into() };
        let name = key.as_element().map(|(name, _)| Node::name(name));
        match (name, key.parts()) {
            (Some(name), [_, last]) if last == one || last == other => {
                Some(rule(format!("distinct each {name}")))
            }
            (Some(name), [_]) => self.distinct(&[name])?.pop(),
            (None, parts)
                if matches!(key.term, Term::Tuple(_))
                    && parts.iter().all(|part| part.parts().len() == 1) =>
            {
                let names =
                    parts.iter().filter_map(Node::as_element).map(|(name, _)| Node::name(name));
                self.distinct(&[Term::Tuple(names.collect()).into()])?.pop()
            }
            _ => None,
        }
    }
}
