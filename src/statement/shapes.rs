//! Which values are strings and how long they are, and the other layouts that the same words could mean.

use super::facts::{Claim, Fact, Noun};
use super::indices::bare;
use super::names::Names;
use super::rules::{Lowering, is_huge};
use super::terms::measured;
use crate::infer::outline::{Extent, Field, FieldKind, Line, Outline, Repeat};
use crate::spec::{Node, Relation, Times};

enum Shape {
    Text,
    Character,
    Words,
    Length(Node),
}

fn shapes(lowering: &Lowering<'_>) -> Option<Vec<(Node, Shape)>> {
    if let Claim::Formula(chains) = &lowering.fact.claim {
        let links = chains[0].map(|node| lowering.resolve(node))?.links();
        let shape = |(left, relation, right): (Node, Relation, Node)| match (
            measured(&left),
            measured(&right),
        ) {
            (Some(string), None) if relation == Relation::Equal => {
                Some((string.clone(), Shape::Length(right)))
            }
            (None, Some(string)) if left.as_number() > Some(0) => {
                Some((string.clone(), Shape::Text))
            }
            _ => is_huge(&right).then_some((left, Shape::Text)),
        };
        return Some(links.into_iter().filter_map(shape).collect());
    }
    let shape = |subject: Node| {
        let (name, indices) = measured(&subject).unwrap_or(&subject).as_element()?;
        let is_inside = indices.len() > lowering.names.outline.dimensions(name).len();
        let shape = match &lowering.fact.claim {
            Claim::Compare(limits) if limits.iter().any(|(_, limit)| is_huge(limit)) => Shape::Text,
            Claim::Compare(_) if measured(&subject).is_none() => return None,
            Claim::Length(limits) | Claim::Compare(limits) if limits[0].0 == Relation::Equal => {
                Shape::Length(lowering.resolve(&limits[0].1)?)
            }
            Claim::Kind(Noun::String) => Shape::Text,
            Claim::Kind(Noun::Character) | Claim::Among(_) if is_inside => Shape::Text,
            Claim::Among(symbols) if symbols.iter().all(|symbol| symbol.parse::<i64>().is_ok()) => {
                return None;
            }
            Claim::Among(symbols)
                if symbols.len() > 1 && symbols.iter().any(|symbol| symbol.len() > 1) =>
            {
                Shape::Words
            }
            Claim::Kind(Noun::Character) | Claim::Among(_) => Shape::Character,
            _ => return None,
        };
        Some((Node::name(name), shape))
    };
    Some(lowering.subjects()?.into_iter().filter_map(shape).collect())
}

/// Gives each field the kind and the length that the facts speak of.
pub fn apply(names: &mut Names, facts: &[Fact]) {
    let mut plain: Vec<&Fact> = facts
        .iter()
        .filter(|fact| !fact.is_denied && fact.conditions.is_empty() && !fact.is_suggested)
        .collect();
    // A length is a string's if the value is one, and otherwise an array's.
    plain.sort_by_key(|fact| fact.claim != Claim::Kind(Noun::String));
    for fact in plain {
        name_length(names, fact, facts);
        let all: Vec<(Node, Shape)> =
            Lowering::all(names, fact, facts).iter().filter_map(shapes).flatten().collect();
        for (subject, shape) in all {
            let Some((name, indices)) = subject.as_element() else { continue };
            let place = |name: &str| names.outline.fields().position(|field| field.name == name);
            let is_known = |length: &Node| {
                length
                    .nodes()
                    .iter()
                    .filter_map(|node| node.as_element())
                    .all(|(own, _)| place(own) < place(name))
            };
            if matches!(&shape, Shape::Length(length) if !is_known(length)) {
                continue;
            }
            let is_row = indices.len() < names.outline.dimensions(name).len()
                && fact.items_before.is_none()
                && !indices.is_empty();
            names.outline.change(name, |field| reshape(field, &shape, is_row));
        }
    }
}

/// In "a string of length n" with no `n` in the input, `n` is a name for the length.
fn name_length(names: &mut Names, fact: &Fact, facts: &[Fact]) -> Option<()> {
    let Claim::Length(limits) = &fact.claim else { return None };
    let [(Relation::Equal, length)] = &limits[..] else { return None };
    let lowering = Lowering::all(names, fact, facts).pop()?;
    let [string] = &lowering.subjects()?[..] else { return None };
    let is_new = lowering.resolve(length).is_none();
    let alias = (length.as_name()?.to_owned(), string.as_name()?.to_owned());
    is_new.then(|| names.lengths.push(alias))
}

fn reshape(field: &mut Field, shape: &Shape, is_row: bool) {
    field.kind = match (shape, &field.kind) {
        (Shape::Text, FieldKind::Token) if is_row => FieldKind::String(field.run.take()),
        (Shape::Text, FieldKind::Token | FieldKind::Character) => FieldKind::String(None),
        (Shape::Character, FieldKind::Token) if field.run.is_some() => {
            FieldKind::String(field.run.take())
        }
        (Shape::Character, FieldKind::Token) => FieldKind::Character,
        (Shape::Words, FieldKind::String(None) | FieldKind::Character) => FieldKind::Token,
        (Shape::Length(length), FieldKind::String(None)) => {
            FieldKind::String(Some(Extent::of(bare(length))))
        }
        (Shape::Length(length), FieldKind::Token | FieldKind::Tokens) if field.run.is_none() => {
            field.run = Some(Extent::of(bare(length)));
            FieldKind::Token
        }
        _ => return,
    };
}

fn other_fields(field: &Field) -> Vec<Field> {
    let with =
        |run: &Option<Extent>, kind| Field { name: field.name.clone(), run: run.clone(), kind };
    match (&field.kind, &field.run) {
        (FieldKind::Token, run) => {
            vec![with(&None, FieldKind::String(run.clone())), with(run, FieldKind::String(None))]
        }
        (FieldKind::String(length @ Some(_)), None) => {
            vec![with(length, FieldKind::Token), with(length, FieldKind::Character)]
        }
        (FieldKind::Character, run) => vec![with(run, FieldKind::String(None))],
        _ => Vec::new(),
    }
}

/// The outlines that differ in one thing that statements often leave open.
pub fn variants(outline: &Outline) -> Vec<Outline> {
    let mut variants = Vec::new();
    for (at, line) in outline.lines.iter().enumerate() {
        let mut replace = |count: usize, lines: Vec<Line>| {
            variants.push(Outline {
                lines: [&outline.lines[..at], &lines, &outline.lines[at + count..]].concat(),
            });
        };
        for (place, field) in line.fields.iter().enumerate() {
            for other in other_fields(field) {
                let mut line = line.clone();
                line.fields[place] = other;
                replace(1, vec![line]);
            }
        }
        if line.keyword.is_some() {
            continue;
        }
        for lines in other_line_breaks(line, at) {
            replace(1, lines);
        }
        if let Some(next) = outline.lines.get(at + 1).filter(|next| next.repeats == line.repeats) {
            let fields = [&line.fields[..], &next.fields].concat();
            replace(2, vec![Line { fields, ..line.clone() }]);
        }
    }
    variants
}

/// The values of the line at `at` down a column, along a row, or on lines of their own.
fn other_line_breaks(line: &Line, at: usize) -> Vec<Vec<Line>> {
    let outer = &line.repeats[..line.repeats.len() - line.rows().len().min(1)];
    let alone = |field: Field, repeats: &[Repeat]| Line {
        repeats: repeats.to_vec(),
        keyword: None,
        fields: vec![field],
    };
    match (&line.fields[..], line.rows().last()) {
        ([field @ Field { run: Some(run), .. }], rows) => {
            let (times, mut repeats) = (Times::Count(run.count.clone()), line.repeats.clone());
            if rows.is_none_or(|rows| rows.times != times) {
                repeats.push(Repeat {
                    start: usize::MAX - at,
                    times,
                    is_cases: false,
                    first: run.first,
                });
            }
            vec![vec![alone(Field { run: None, ..field.clone() }, &repeats)]]
        }
        ([field], Some(Repeat { times: Times::Count(count), first, .. })) => {
            let run = Some(Extent { count: count.clone(), first: *first });
            vec![vec![alone(Field { run, ..field.clone() }, outer)]]
        }
        (fields @ [_, _, ..], _) => {
            let apart =
                |repeats| fields.iter().map(|field| alone(field.clone(), repeats)).collect();
            let part = |fields: &[Field]| Line { fields: fields.to_vec(), ..line.clone() };
            let cuts =
                (1..fields.len()).map(|cut| vec![part(&fields[..cut]), part(&fields[cut..])]);
            [apart(&line.repeats[..]), apart(outer)].into_iter().chain(cuts).collect()
        }
        _ => Vec::new(),
    }
}
