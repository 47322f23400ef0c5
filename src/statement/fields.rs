//! From the items that were described to an outline, with a name for every value.

use super::description::{Description, Item};
use super::facts::{Claim, Fact, Noun, Subject};
use super::names::{Context, Declared, Names, stated_names};
use super::terms::INDICES;
use super::terms::{Run, element};
use crate::infer::outline::{Extent, Field, FieldKind, Repeat};
use crate::spec::{Node, Term, Times};

/// More values than this are an array, unless each has a name.
const MOST_UNNAMED: i128 = 4;
/// These mean something else in a spec.
const RESERVED: &str =
    "i j in or and where blank lines cases times words one of until min max sum len total count";

/// The item's own, or else letters that the statement does not use.
fn names_of(item: &Item, description: &Description) -> Vec<Node> {
    if !item.names.is_empty() || item.is_vague {
        return item.names.clone();
    }
    let is_text = matches!(item.noun, Some(Noun::String | Noun::Character));
    let letters = if is_text { "stuvw" } else { "xyzwv" }.chars().map(String::from);
    let free = letters.filter(|name| !description.declares(name)).chain(["value".to_owned()]);
    free.take(single_values(item)).map(|name| Node::name(&name)).collect()
}

/// The names that facts speak of and no line declares, each with its sentence.
fn undeclared(description: &Description, facts: &[Fact]) -> Vec<(usize, Node)> {
    let mut found: Vec<(usize, Node)> = Vec::new();
    let of_lengths = facts.iter().filter(|fact| {
        matches!(fact.claim, Claim::Length(_)) && matches!(fact.subject, Some(Subject::Item(_)))
    });
    let lengths: Vec<&Node> = of_lengths
        .flat_map(stated_names)
        .chain(description.items.iter().flat_map(|item| &item.count))
        .collect();
    let is_limit = |fact: &&Fact| {
        matches!(fact.claim, Claim::Formula(_)) || matches!(fact.subject, Some(Subject::Terms(_)))
    };
    for fact in facts.iter().filter(is_limit).filter(|fact| !fact.is_suggested) {
        for node in stated_names(fact) {
            let Some((name, _)) = node.as_element().filter(|_| !lengths.contains(&node)) else {
                continue;
            };
            let is_product = name.chars().all(|letter| description.declares(&letter.to_string()));
            let is_known =
                found.iter().any(|(_, known)| element(known).is_some_and(|(own, _)| own == name));
            if !is_known && !is_product && !description.declares(name) && !INDICES.contains(&name) {
                found.push((fact.sentence, node.clone()));
            }
        }
    }
    found
}

fn single_values(item: &Item) -> usize {
    let count = item.count.as_ref().and_then(Node::as_number);
    count.filter(|count| *count <= MOST_UNNAMED && item.noun != Some(Noun::Character)).unwrap_or(1)
        as usize
}

/// An item without names takes those that its own sentence limits, or the only ones that are left.
fn adopt_names(description: &mut Description, facts: &[Fact]) {
    let is_unnamed = |item: &Item| item.names.is_empty() && item.line.is_some();
    for at in 0..description.items.len() {
        let (item, mut names) = (&description.items[at], undeclared(description, facts));
        let is_last = !description.items[at + 1..].iter().any(is_unnamed);
        if names.len() != single_values(item) || !is_last || item.is_vague {
            names.retain(|(sentence, _)| *sentence == item.sentence);
        }
        if is_unnamed(item) {
            names.truncate(if item.count.is_none() && item.noun != Some(Noun::String) {
                usize::MAX
            } else {
                single_values(item)
            });
            description.items[at].names = names.into_iter().map(|(_, name)| name).collect();
        }
    }
}

impl Names {
    pub fn new(description: &Description, facts: &[Fact]) -> Self {
        let (mut description, mut names) = (description.clone(), Self::default());
        adopt_names(&mut description, facts);
        for (at, mut line) in description.lines.iter().cloned().enumerate() {
            for repeat in &mut line.repeats {
                if let Times::Count(count) = &repeat.times {
                    repeat.times = Times::Count(names.count(count));
                }
            }
            let ending = description.ending.clone().map(|times| Repeat {
                start: 0,
                times,
                is_cases: true,
                first: 1,
            });
            line.repeats.splice(..0, ending);
            let is_needed = line.keyword.is_some() || description.blank_lines.contains(&at);
            names.outline.lines.push(line);
            for (place, item) in
                description.items.iter().enumerate().filter(|(_, item)| item.line == Some(at))
            {
                names.declare_item(item, place, &description);
            }
            if names.outline.lines.pop_if(|line| line.fields.is_empty() && !is_needed).is_some() {
                names.unmet.extend(
                    description
                        .items
                        .iter()
                        .filter(|item| item.line == Some(at))
                        .map(|item| item.sentence),
                );
            }
        }
        names
    }

    /// A count is of the latest values with its names.
    fn count(&self, count: &Node) -> Node {
        let context = Context { is_latest: true, ..Context::default() };
        let resolved = self.resolve(count, &context, &INDICES.map(str::to_owned));
        resolved.map_or(count.clone(), |count| super::indices::bare(&count))
    }

    fn declare_item(&mut self, item: &Item, place: usize, description: &Description) {
        let nodes = names_of(item, description);
        let count =
            item.count.as_ref().filter(|count| nodes.len() == 1 && count.as_number() != Some(1));
        for node in &nodes {
            let Some((name, indices)) = element(node) else { continue };
            let run = Run::of(node);
            let stated = self.stated_name(name, indices, run.as_ref(), count.is_some());
            // In "n letters" with no `n` in the input, `n` is a name for the length.
            let length = count
                .and_then(Node::as_name)
                .filter(|length| !self.is_declared(length) && item.noun == Some(Noun::Character));
            let extent = run
                .as_ref()
                .and_then(|run| self.extent(run))
                .or(count.map(|count| Extent::of(self.count(count))));
            let is_glued = run.is_some_and(|run| run.sign == "*");
            let (run, kind) = match item.noun {
                _ if length.is_some() => (None, FieldKind::String(None)),
                Some(Noun::String) if count.is_some() => (extent, FieldKind::String(None)),
                Some(Noun::String) => (None, FieldKind::String(extent)),
                Some(Noun::Character) if extent.is_none() => (None, FieldKind::Character),
                Some(Noun::Character) => (None, FieldKind::String(extent)),
                None if is_glued => (None, FieldKind::String(extent)),
                Some(Noun::Array) if extent.is_none() => (None, FieldKind::Tokens),
                _ => (extent, FieldKind::Token),
            };
            let is_free = |name: &String| {
                self.outline.field(name).is_none() && !RESERVED.split(' ').any(|word| word == name)
            };
            let name = [stated.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{stated}{number}")))
                .find(is_free)
                .unwrap_or_default();
            self.lengths.extend(length.map(|length| (length.to_owned(), name.clone())));
            self.declared.push(Declared {
                stated,
                field: name.clone(),
                is_indexed: !indices.is_empty(),
                item: place,
                sentence: item.sentence,
            });
            let last = self.outline.lines.len() - 1;
            self.outline.lines[last].fields.push(Field { name, run, kind });
        }
    }

    /// With the subscripts that are part of it and no index, as in `s_x`.
    fn stated_name(
        &self,
        name: &str,
        indices: &[Node],
        run: Option<&Run>,
        is_counted: bool,
    ) -> String {
        let varying = run.map_or(&[][..], |run| run.last.parts());
        let mut stated = name.to_owned();
        for (at, index) in indices.iter().enumerate() {
            let is_index = index.as_name().is_some_and(|index| {
                INDICES.contains(&index)
                    || is_counted
                    || !self.is_at_top() && at == 0 && index == "k"
            });
            if !is_index
                && varying.get(at).is_none_or(|last| last == index && at + 1 < varying.len())
            {
                stated += &format!("_{index}");
            }
        }
        stated.replace(|sign: char| !sign.is_alphanumeric() && sign != '_', "")
    }

    fn is_at_top(&self) -> bool {
        self.outline.lines.last().is_none_or(|line| line.rows().is_empty())
    }

    fn extent(&self, run: &Run) -> Option<Extent> {
        let (first, last) = (run.first.parts().last()?, run.last.parts().last()?);
        let Term::Number(first) = first.term else { return None };
        Some(Extent { count: self.count(&last.plus(1 - first)), first })
    }
}
