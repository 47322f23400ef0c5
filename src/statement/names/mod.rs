//! Which value of the input a name or a pronoun stands for.

mod subjects;

use super::draft::without_repeats;
use super::facts::{Claim, Fact, Scope, Subject};
use super::terms::INDICES;
use super::terms::{Run, element};
use crate::document::Op;
use crate::infer::outline::{Field, Outline};
use crate::spec::{Node, Term};

#[derive(Clone)]
pub struct Declared {
    /// As the statement has it. Two forms of query may share it, though not their fields.
    pub stated: String,
    pub field: String,
    pub is_indexed: bool,
    pub item: usize,
    pub sentence: usize,
}

#[derive(Clone, Default)]
pub struct Names {
    pub outline: Outline,
    pub declared: Vec<Declared>,
    /// Names that stand for the length of a string, with its field.
    pub lengths: Vec<(String, String)>,
    /// The sentences that speak of lines without saying what they hold.
    pub unmet: Vec<usize>,
}

/// A fact holds once in each of its contexts.
#[derive(Clone, Default, PartialEq)]
pub struct Context {
    /// The fields of one line, which go before others of the same stated name.
    pub line: Vec<String>,
    /// Where `x_i` stands for each of `x_1` and `x_2`, the `1` or the `2`.
    pub member: Option<String>,
    pub is_latest: bool,
}

fn subject_terms(subject: &Subject) -> Vec<&Node> {
    match subject {
        Subject::Terms(terms) => terms.iter().collect(),
        Subject::Measure(_, inner) | Subject::Characters(inner, _) => subject_terms(inner),
        Subject::Both(both) => both.iter().flat_map(subject_terms).collect(),
        _ => Vec::new(),
    }
}

/// Every name of a fact, with its indices.
pub fn stated_names(fact: &Fact) -> Vec<&Node> {
    let claimed: Vec<&Node> = match &fact.claim {
        Claim::Formula(chains) => chains.iter().flat_map(|chain| chain.nodes()).collect(),
        Claim::Witness(chain) => chain.nodes().collect(),
        Claim::Compare(limits) | Claim::Length(limits) | Claim::Count(_, limits) => {
            limits.iter().map(|(_, limit)| limit).collect()
        }
        _ => Vec::new(),
    };
    let nodes = fact.subject.iter().flat_map(subject_terms).chain(claimed);
    nodes.flat_map(Node::nodes).filter(|node| node.as_element().is_some()).collect()
}

/// Each as a name and its indices. A subscript may be part of the name, as in `s_x` and `x_{i,1}`.
fn readings<'a>(name: &str, indices: &'a [Node], context: &Context) -> Vec<(String, &'a [Node])> {
    let joined = |indices: &[Node]| {
        indices.iter().fold(name.to_owned(), |name, index| format!("{name}_{index}"))
    };
    let mut readings = vec![(joined(indices), &indices[..0]), (name.to_owned(), indices)];
    if let [first, .., last] = indices {
        readings.insert(1, (joined(std::slice::from_ref(last)), &indices[..indices.len() - 1]));
        readings.insert(1, (joined(std::slice::from_ref(first)), &indices[1..]));
    }
    if let Some(member) = &context.member {
        readings.push((
            format!("{name}_{member}"),
            indices.get(member.split('_').count()..).unwrap_or(&[]),
        ));
    }
    readings
}

impl Names {
    pub fn is_declared(&self, name: &str) -> bool {
        self.declared.iter().any(|declared| declared.stated == name)
    }

    pub fn field_of(&self, node: &Node) -> Option<&Field> {
        self.outline.field(node.as_element()?.0)
    }

    fn candidates(&self, stated: &str, is_indexed: bool) -> Vec<&Declared> {
        let mut all: Vec<&Declared> =
            self.declared.iter().filter(|declared| declared.stated == stated).collect();
        // A sequence `A` may have the elements `a_i`.
        if all.is_empty() && !is_indexed && stated.chars().all(|letter| letter.is_ascii_uppercase())
        {
            all = self
                .declared
                .iter()
                .filter(|declared| declared.is_indexed && declared.stated == stated.to_lowercase())
                .collect();
        }
        let alike: Vec<&Declared> =
            all.iter().copied().filter(|declared| declared.is_indexed == is_indexed).collect();
        if alike.is_empty() { all } else { alike }
    }

    pub fn contexts(&self, fact: &Fact) -> Vec<Context> {
        let (mut shared, mut members) = (Vec::<&Declared>::new(), Vec::new());
        for (name, indices) in stated_names(fact).into_iter().filter_map(Node::as_element) {
            let candidates = self.candidates(name, !indices.is_empty());
            let is_general = indices
                .first()
                .is_none_or(|index| index.as_name().is_some_and(|index| INDICES.contains(&index)));
            if candidates.is_empty() && is_general {
                let suffixes = self
                    .declared
                    .iter()
                    .filter_map(|declared| declared.stated.strip_prefix(name)?.strip_prefix('_'));
                members.extend(
                    suffixes
                        .filter(|suffix| suffix.starts_with(|first: char| first.is_ascii_digit()))
                        .map(|suffix| Some(suffix.to_owned())),
                );
            }
            shared.extend(Some(candidates).filter(|all| all.len() > 1).into_iter().flatten());
        }
        if shared.iter().any(|declared| declared.sentence == fact.sentence) {
            shared.retain(|declared| declared.sentence == fact.sentence);
        }
        let is_in_scope = |keyword: &Option<String>| {
            fact.scopes.iter().all(|scope| !matches!(scope, Scope::Forms(forms) if keyword.as_ref().is_none_or(|own| !forms.contains(own))))
        };
        let lines = shared
            .iter()
            .filter_map(|declared| self.outline.line_of(&declared.field))
            .filter(|line| is_in_scope(&line.keyword));
        let mut lines: Vec<Vec<String>> = lines
            .map(|line| line.fields.iter().map(|field| field.name.clone()).collect())
            .collect();
        lines.resize(lines.len().max(1), Vec::new());
        members.resize(members.len().max(1), None);
        let context = |line: &Vec<String>, member: &Option<String>| Context {
            line: line.clone(),
            member: member.clone(),
            is_latest: false,
        };
        without_repeats(
            lines.iter().flat_map(|line| members.iter().map(|member| context(line, member))),
        )
    }

    fn field_named(&self, stated: &str, is_indexed: bool, context: &Context) -> Option<&str> {
        let candidates = self.candidates(stated, is_indexed);
        let own = candidates.iter().find(|declared| context.line.contains(&declared.field));
        own.or(candidates.last().filter(|_| candidates.len() == 1 || context.is_latest))
            .map(|declared| declared.field.as_str())
    }

    /// With the names of fields. The `free` names are indices, and stay.
    pub fn resolve(&self, node: &Node, context: &Context, free: &[String]) -> Option<Node> {
        let resolve = |part: &Node| self.resolve(part, context, free);
        if let Some(run) = Run::of(node) {
            return self.whole(&run, context, free);
        }
        let Some((name, indices)) = node.as_element() else {
            return match (&node.term, node.parts()) {
                (Term::Call(function, _), [body, index, first, last])
                    if ["sum", "product"].contains(&function.as_str()) =>
                {
                    self.sum(function, [body, index, first, last], context, free)
                }
                (Term::Binary(Op::Divide, pair), _) => {
                    Some(Term::Fraction(Box::new([resolve(&pair[0])?, resolve(&pair[1])?])).into())
                }
                _ => node.map_parts(resolve),
            };
        };
        if indices.is_empty() && free.iter().any(|index| index == name) {
            return Some(node.clone());
        }
        if let Some((_, string)) = self.lengths.iter().find(|(length, _)| length == name) {
            return Some(Node::call("|", vec![Node::name(string)]));
        }
        for (stated, indices) in readings(name, indices, context) {
            let Some(field) = self.field_named(&stated, !indices.is_empty(), context) else {
                continue;
            };
            // The first index of `n_i` may be its test case's.
            let extra = indices.len().saturating_sub(self.outline.dimensions(field).len());
            let is_in_case =
                self.outline.line_of(field)?.repeats.iter().any(|repeat| repeat.is_cases)
                    && indices.first().is_some_and(|index| index.as_name() == Some("i"));
            let skipped = usize::from(
                extra > 0
                    && is_in_case
                    && self.declared.iter().any(|own| own.field == field && own.is_indexed),
            );
            return Some(
                Term::Name(
                    field.to_owned(),
                    indices[skipped..].iter().map(resolve).collect::<Option<_>>()?,
                )
                .into(),
            );
        }
        let (first, rest) = name
            .split_at_checked(1)
            .filter(|(_, rest)| !rest.is_empty() && rest.len() < 3 && indices.is_empty())?;
        if INDICES.contains(&rest) {
            return self
                .resolve(
                    &Term::Name(first.to_owned(), vec![Node::name(rest)]).into(),
                    context,
                    &[rest.to_owned()],
                )
                .map(|node| crate::statement::indices::bare(&node));
        }
        Some(Node::binary(Op::Multiply, resolve(&Node::name(first))?, resolve(&Node::name(rest))?))
    }

    /// A run from an array's first element to its last is the array, or its sum or product.
    fn whole(&self, run: &Run, context: &Context, free: &[String]) -> Option<Node> {
        let [first, last] = [&run.first, &run.last].map(|end| self.resolve(end, context, free));
        let (first, last) = (first?, last?);
        let (name, indices) = first.as_element()?;
        let shared =
            indices.iter().zip(last.parts()).take_while(|(one, other)| one == other).count();
        let array: Node = Term::Name(name.to_owned(), indices[..shared].to_vec()).into();
        let ends = (indices.get(shared)?, last.parts().get(shared)?);
        let function = match run.sign.as_str() {
            "+" => "sum",
            "*" if !self.outline.field(name)?.is_text() => "product",
            _ => return self.spans(&array, ends).then_some(array),
        };
        Some(self.fold(function, array, ends))
    }

    fn spans(&self, array: &Node, (first, last): (&Node, &Node)) -> bool {
        let dimensions =
            element(array).map_or(Vec::new(), |(name, _)| self.outline.dimensions(name));
        let extent = dimensions.get(array.parts().len()).or(dimensions.last());
        extent.is_some_and(|extent| {
            first.as_number() == Some(extent.first)
                && crate::statement::indices::bare(last) == extent.count.plus(extent.first - 1)
        })
    }

    fn fold(&self, function: &str, array: Node, ends: (&Node, &Node)) -> Node {
        let bare = |node: &Node| crate::statement::indices::bare(node);
        let part = if self.spans(&array, ends) {
            array
        } else {
            Node::call("..", vec![array, bare(ends.0), bare(ends.1)])
        };
        Node::call(function, vec![part])
    }

    fn sum(
        &self,
        function: &str,
        [body, index, first, last]: [&Node; 4],
        context: &Context,
        free: &[String],
    ) -> Option<Node> {
        let free = [free, &[index.as_name()?.to_owned()]].concat();
        let [body, first, last] =
            [body, first, last].map(|part| self.resolve(part, context, &free));
        let (mut body, ends) = (body?, (&first?, &last?));
        let elements: Vec<Node> = body
            .nodes()
            .into_iter()
            .filter(|node| node.parts().last() == Some(index) && node.as_element().is_some())
            .cloned()
            .collect();
        for node in &elements {
            let array: Node = Term::Name(
                node.as_element()?.0.to_owned(),
                node.parts()[..node.parts().len() - 1].to_vec(),
            )
            .into();
            if *node == body {
                return Some(self.fold(function, array, ends));
            }
            body = self.spans(&array, ends).then(|| body.replace(node, &array))?;
        }
        (!body.nodes().contains(&index)).then(|| Node::call(function, vec![body]))
    }
}
