//! From a fact to the rules of a spec.

use super::chain::Chain;
use super::draft::without_repeats;
use super::facts::{Claim, Fact, Noun, Scope, Subject};
use super::indices::{Indexed, bare, free_names, guard_of, is_guard};
use super::names::{Context, Names};
use super::terms::Run;
use crate::document::Op;
use crate::infer::outline::{Extent, Field, FieldKind};
use crate::spec::{Node, Relation, Term, character_set};

/// A rule of the draft.
#[derive(Clone, Default)]
pub struct Promise {
    pub text: String,
    /// The same chain, link by link.
    pub links: Option<String>,
    /// The field that it gives a type, without which no input can be read.
    pub types: Option<String>,
    /// The characters that it allows in some places of a string.
    pub symbols: Option<(String, Vec<u8>)>,
    pub sentence: Option<usize>,
}

/// One fact in one of its contexts.
pub struct Lowering<'a> {
    pub names: &'a Names,
    pub fact: &'a Fact,
    pub context: Context,
    free: Vec<String>,
    /// Those of the whole sentence.
    guards: Vec<Chain>,
}

fn rule(text: String) -> Promise {
    Promise { text, ..Promise::default() }
}

fn typing(field: &Field, text: String) -> Promise {
    Promise { types: Some(field.name.clone()), ..rule(text) }
}

fn as_character(symbol: &str) -> Option<u8> {
    if let &[character] = symbol.as_bytes() { Some(character) } else { None }
}

impl<'a> Lowering<'a> {
    /// There are none of a fact that only guards the others.
    pub fn all(names: &'a Names, fact: &'a Fact, facts: &[Fact]) -> Vec<Self> {
        let own: Vec<&Fact> =
            facts.iter().filter(|other| other.sentence == fact.sentence).collect();
        let free = free_names(&own, names);
        let resolves = |guard: Chain| {
            guard
                .map(|node| {
                    names.resolve(node, &Context { is_latest: true, ..Context::default() }, &free)
                })
                .is_some()
        };
        if guard_of(fact, &free).is_some_and(resolves) {
            return Vec::new();
        }
        let conditions = fact.conditions.iter().filter(|chain| is_guard(chain, &free)).cloned();
        let guards: Vec<Chain> =
            own.iter().filter_map(|other| guard_of(other, &free)).chain(conditions).collect();
        let lowering =
            |context| Self { names, fact, context, free: free.clone(), guards: guards.clone() };
        names.contexts(fact).into_iter().map(lowering).collect()
    }

    pub fn resolve(&self, node: &Node) -> Option<Node> {
        self.names.resolve(node, &self.context, &self.free)
    }

    pub fn subjects(&self) -> Option<Vec<Node>> {
        self.names.subjects(self.fact.subject.as_ref()?, self.fact, &self.context, &self.free)
    }

    fn dimensions(&self, node: &Node) -> Vec<Extent> {
        node.as_element().map_or(Vec::new(), |(name, _)| self.names.outline.dimensions(name))
    }

    /// `None` if a spec cannot state it.
    pub fn promises(&self) -> Option<Vec<Promise>> {
        let (fact, is_denied) = (self.fact, self.fact.is_denied);
        let is_conditional = fact.conditions.iter().any(|chain| !is_guard(chain, &self.free));
        let can_turn =
            matches!(fact.claim, Claim::Compare(..) | Claim::Remainder(..) | Claim::Among(_));
        if is_denied && !can_turn
            || is_conditional
                && !matches!(
                    fact.claim,
                    Claim::Formula(_) | Claim::Compare(..) | Claim::Remainder(..)
                )
        {
            return None;
        }
        match &fact.claim {
            Claim::Kind(Noun::Number) => Some(Vec::new()),
            Claim::Formula(chains) => self.formula(chains),
            Claim::Witness(chain) => {
                let comparison = self.comparisons(vec![chain.map(|node| self.resolve(node))?])?;
                Some(
                    comparison
                        .into_iter()
                        .map(|promise| rule(format!("some {}", promise.text)))
                        .collect(),
                )
            }
            Claim::HasForm(keyword) => Some(vec![rule(format!("some \"{keyword}\""))]),
            Claim::Same => {
                let groups: Vec<Vec<Node>> =
                    self.subjects()?.into_iter().map(|subject| vec![subject]).collect();
                let relations = vec![Relation::Equal; groups.len() - 1];
                (groups.len() > 1).then(|| self.comparisons(vec![Chain { groups, relations }]))?
            }
            Claim::Coprime => {
                let pair = Some(self.subjects()?).filter(|subjects| subjects.len() == 2)?;
                self.compare(Node::call("gcd", pair), Relation::Equal, Node::number(1))
            }
            Claim::Distinct => self.distinct(&self.subjects()?),
            _ => Some(
                self.subjects()?
                    .iter()
                    .map(|subject| self.of_subject(subject))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
        }
    }

    fn compare(&self, left: Node, relation: Relation, right: Node) -> Option<Vec<Promise>> {
        let relation = if self.fact.is_denied { relation.negated() } else { relation };
        let is_lower_limit = matches!(relation, Relation::AtLeast | Relation::Greater);
        self.comparisons(vec![if is_lower_limit {
            Chain::of(right, relation.mirrored(), left)
        } else {
            Chain::of(left, relation, right)
        }])
    }

    fn limit(&self, subject: Node, limits: &[(Relation, Node)]) -> Option<Vec<Promise>> {
        match limits {
            [(relation, limit)] => self.compare(subject, *relation, self.resolve(limit)?),
            [(above, low), (below, high)] if !self.fact.is_denied => {
                let groups =
                    vec![vec![self.resolve(low)?], vec![subject], vec![self.resolve(high)?]];
                self.comparisons(vec![Chain { groups, relations: vec![above.mirrored(), *below] }])
            }
            _ => None,
        }
    }

    fn of_subject(&self, subject: &Node) -> Option<Vec<Promise>> {
        match &self.fact.claim {
            Claim::Compare(limits) if self.fact.scopes.contains(&Scope::Absolute) => {
                return self.limit(Node::call("abs", vec![subject.clone()]), limits);
            }
            Claim::Compare(limits) => return self.limit(subject.clone(), limits),
            Claim::Remainder(divisor, remainder) => {
                let left = Node::binary(Op::Remainder, subject.clone(), self.resolve(divisor)?);
                return self.compare(left, Relation::Equal, Node::number(*remainder));
            }
            _ => {}
        }
        let field = self.names.field_of(subject)?;
        let (name, dimensions) = (&field.name, self.dimensions(subject));
        let is_whole = bare(subject).as_name().is_some()
            && subject.parts().windows(2).all(|pair| pair[0] != pair[1]);
        let each = if dimensions.len() == 2 { "each " } else { "" };
        let length = Node::call(if field.is_text() { "|" } else { "len" }, vec![bare(subject)]);
        match &self.fact.claim {
            Claim::Among(symbols) => self.among(subject, field, symbols, is_whole),
            Claim::Kind(_) => Some(Vec::new()),
            _ if !is_whole => None,
            Claim::Length(limits) => self.limit(length, limits),
            Claim::DistinctBut(value) => {
                Some(vec![rule(format!("{name}[i] = {value} or {name}[i] != {name}[j] (i < j)"))])
            }
            Claim::Count(symbol, limits) => {
                let value = if field.is_text() {
                    Term::Character(as_character(symbol)?).into()
                } else {
                    Node::number(symbol.parse().ok()?)
                };
                let is_of_rows =
                    subject.parts().len() < dimensions.len() && !subject.parts().is_empty();
                let array = if is_of_rows { subject.clone() } else { bare(subject) };
                self.limit(Node::call("count", vec![array, value]), limits)
            }
            Claim::Places(places) => {
                Some(vec![typing(field, format!("decimal {name} places {places}"))])
            }
            Claim::Is("number") if !field.is_text() => Some(Vec::new()),
            Claim::Is("palindrome") => Some(vec![rule(format!(
                "{name}[i] = {name}[{}-i]",
                dimensions.first().filter(|_| dimensions.len() == 1)?.count.plus(1)
            ))]),
            Claim::Is(kind) => Some(vec![rule(format!("{kind} {name}"))]),
            _ if self.context.member.is_some() || dimensions.is_empty() => None,
            Claim::Order(relation) if !field.is_text() || dimensions.len() == 1 => {
                Some(vec![order(name, dimensions.len(), *relation)])
            }
            Claim::Permutation(values) => {
                self.permutation(name, each, values.as_ref(), &dimensions.last()?.count)
            }
            _ => None,
        }
    }

    fn permutation(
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

    fn among(
        &self,
        subject: &Node,
        field: &Field,
        symbols: &[String],
        is_whole: bool,
    ) -> Option<Vec<Promise>> {
        let name = &field.name;
        let values: Option<Vec<Node>> = match field.is_text() {
            true => Some(
                symbols
                    .concat()
                    .bytes()
                    .map(|character| Term::Character(character).into())
                    .collect(),
            ),
            false => symbols
                .iter()
                .map(|symbol| {
                    crate::spec::expression(symbol).filter(|value| value.as_number().is_some())
                })
                .collect(),
        };
        let Some(mut values) = values else {
            let words: Vec<String> = symbols.iter().map(|word| format!("\"{word}\"")).collect();
            return (is_whole && !self.fact.is_denied)
                .then(|| vec![typing(field, format!("{name} in {{{}}}", words.join(",")))]);
        };
        values.dedup();
        if self.fact.is_denied {
            return Some(
                values
                    .into_iter()
                    .map(|value| self.compare(subject.clone(), Relation::Equal, value))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            );
        }
        if is_whole
            && self
                .indexed(vec![Chain::of(subject.clone(), Relation::Equal, subject.clone())])?
                .guards
                .is_empty()
        {
            return Some(vec![match field.is_text() {
                true => alphabet(field, &symbols.concat().into_bytes()),
                false => rule(format!("{name} in {{{}}}", symbols.join(","))),
            }]);
        }
        let mut codes = symbols.concat().into_bytes();
        codes.sort_unstable();
        let mut promises = match codes[..] {
            [low, _, .., high] if field.is_text() && usize::from(high - low) + 1 == codes.len() => {
                let [low, high] = [low, high].map(|code| vec![Term::Character(code).into()]);
                self.comparisons(vec![Chain {
                    groups: vec![low, vec![subject.clone()], high],
                    relations: vec![Relation::AtMost; 2],
                }])?
            }
            _ => self.comparisons(
                values
                    .into_iter()
                    .map(|value| Chain::of(subject.clone(), Relation::Equal, value))
                    .collect(),
            )?,
        };
        promises
            .iter_mut()
            .for_each(|promise| promise.symbols = Some((name.clone(), codes.clone())));
        Some(promises)
    }

    fn distinct(&self, subjects: &[Node]) -> Option<Vec<Promise>> {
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

    fn formula(&self, chains: &[Chain]) -> Option<Vec<Promise>> {
        let (mut promises, mut chains) = (Vec::new(), chains.to_vec());
        for (at, group) in chains[0].groups.clone().iter().enumerate() {
            let Some((relation, run)) =
                Run::of(&group[0]).and_then(|run| Some((run.order()?, run)))
            else {
                continue;
            };
            let array = self.resolve(&group[0]).filter(|_| chains.len() == 1)?;
            promises.push(order(array.as_element()?.0, self.dimensions(&array).len(), relation));
            // In `0 = a_1 < … < a_n`, only the first is 0.
            for (link, other, end) in
                [(at.wrapping_sub(1), at.wrapping_sub(1), run.first), (at, at + 1, run.last)]
            {
                if chains[0].relations.get(link) == Some(&Relation::Equal) {
                    promises.extend(self.compare(
                        self.resolve(&end)?,
                        Relation::Equal,
                        self.resolve(&chains[0].groups[other][0])?,
                    )?);
                    chains[0].relations[link] = if relation.then(Relation::Less).is_some() {
                        Relation::AtMost
                    } else {
                        Relation::AtLeast
                    };
                }
            }
        }
        // `A = (A_1, …, A_N)` only gives a name.
        let resolved: Vec<Chain> = chains
            .iter()
            .map(|chain| chain.map(|node| self.resolve(node)))
            .collect::<Option<_>>()?;
        if resolved[0].links().iter().any(|(left, _, right)| left != right) {
            promises.extend(self.comparisons(resolved)?);
        }
        Some(promises)
    }

    fn indexed(&self, chains: Vec<Chain>) -> Option<Indexed<'_>> {
        let guards: Vec<Chain> = self
            .guards
            .iter()
            .map(|guard| guard.map(|node| self.resolve(node)))
            .collect::<Option<_>>()?;
        let guards = guards.iter().flat_map(Chain::links).collect();
        let mut indexed =
            Indexed { chains, guards, free: &self.free, outline: &self.names.outline };
        indexed.drop_idle_guards();
        Some(indexed)
    }

    /// At least one of the chains holds.
    fn comparisons(&self, mut chains: Vec<Chain>) -> Option<Vec<Promise>> {
        for condition in self.fact.conditions.iter().filter(|chain| !is_guard(chain, &self.free)) {
            let links = condition.map(|node| self.resolve(node))?.links();
            chains.splice(
                ..0,
                links
                    .into_iter()
                    .map(|(left, relation, right)| Chain::of(left, relation.negated(), right)),
            );
        }
        let indexed = self.indexed(
            chains
                .iter()
                .map(|chain| chain.map(|node| Some(self.with_totals(node))))
                .collect::<Option<_>>()?,
        )?;
        if let Some(promise) = self.all_different(&indexed) {
            return Some(vec![promise]);
        }
        let (chains, guards) = indexed.in_spec()?;
        if let [chain] = &chains[..]
            && self.is_in_the_lines(chain)
        {
            return Some(Vec::new());
        }
        let texts: Vec<&Field> = chains
            .iter()
            .flat_map(Chain::nodes)
            .filter_map(|node| self.names.field_of(node))
            .filter(|field| field.is_text())
            .collect();
        let is_whole = |chain: &Chain| {
            chain.nodes().any(|node| {
                node.as_name().is_some()
                    && self.dimensions(node).len() == 1
                    && self.names.field_of(node).is_some_and(|field| {
                        field.run.is_some() || field.kind != FieldKind::Character && field.is_text()
                    })
            })
        };
        // `a ≠ b` of two arrays is about one place, and not about all.
        if chains
            .iter()
            .any(|chain| chain.relations.contains(&Relation::Unequal) && is_whole(chain))
            && indexed.chains.iter().any(is_whole)
            && matches!(self.fact.claim, Claim::Formula(_))
        {
            return None;
        }
        if let ([field, ..], [chain]) = (&texts[..], &chains[..])
            && guards.is_empty()
            && let Some(promises) = of_digits(field, &texts, chain)
        {
            return Some(promises);
        }
        let as_written = |node: &Node| match node.as_number() {
            Some(digit @ 0..=9) if !texts.is_empty() => {
                Some(Term::Character(b'0' + digit as u8).into())
            }
            _ => Some(node.clone()),
        };
        let alternatives: Vec<String> = chains
            .iter()
            .filter_map(|chain| chain.map(as_written))
            .map(|chain| chain.to_string())
            .collect();
        let links = chains[0]
            .links()
            .into_iter()
            .map(|(left, relation, right)| Chain::of(left, relation, right).to_string());
        let links = (chains.len() == 1
            && guards.is_empty()
            && texts.is_empty()
            && chains[0].relations.len() > 1)
            .then(|| links.collect::<Vec<_>>().join("; "));
        Some(vec![Promise { links, ..rule(alternatives.join(" or ") + &guards) }])
    }

    /// `|s| = n`, where the lines already say `s[n]`.
    fn is_in_the_lines(&self, chain: &Chain) -> bool {
        let [(length, Relation::Equal, count)] = &chain.links()[..] else { return false };
        let is_length = matches!(&length.term, Term::Call(function, _) if ["|", "len"].contains(&function.as_str()));
        length == count
            || is_length
                && self
                    .dimensions(&length.parts()[0])
                    .last()
                    .is_some_and(|extent| extent.count == *count)
    }

    /// A sum of what each case has once is over the cases.
    fn with_totals(&self, node: &Node) -> Node {
        let Term::Call(function, parts) = &node.term else {
            return node
                .map_parts(|part| Some(self.with_totals(part)))
                .unwrap_or_else(|| node.clone());
        };
        let has_cases = self
            .names
            .outline
            .lines
            .iter()
            .any(|line| line.repeats.iter().any(|repeat| repeat.is_cases));
        let is_single = |part: &Node| {
            self.dimensions(part).len()
                <= usize::from(self.names.field_of(part).is_some_and(Field::is_text))
        };
        let is_over_cases = self.fact.scopes.contains(&Scope::AllCases)
            || parts.iter().flat_map(Node::nodes).all(is_single);
        if function == "sum" && has_cases && is_over_cases {
            Node::call("total", parts.clone())
        } else {
            node.clone()
        }
    }

    /// `a_i ≠ a_j` for any two places, also of pairs and of strings.
    fn all_different(&self, indexed: &Indexed<'_>) -> Option<Promise> {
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

pub fn alphabet(field: &Field, symbols: &[u8]) -> Promise {
    let set = without_repeats(symbols.iter().copied().filter(u8::is_ascii_graphic));
    typing(field, format!("{} in {}", field.name, character_set(&set)))
}

/// Limits on a string are on its digits, or on the number that they make.
fn of_digits(field: &Field, texts: &[&Field], chain: &Chain) -> Option<Vec<Promise>> {
    let ends = [chain.groups.first()?, chain.groups.last()?]
        .map(|group| group[0].as_number().filter(|digit| (0..=9).contains(digit)));
    match ends {
        [Some(low), Some(high)]
            if chain.relations == [Relation::AtMost; 2]
                && field.kind != FieldKind::String(None) =>
        {
            let digits: Vec<u8> = (low..=high).map(|digit| b'0' + digit as u8).collect();
            Some(texts.iter().map(|field| alphabet(field, &digits)).collect())
        }
        _ if field.kind == FieldKind::String(None) && chain.nodes().any(is_huge) => {
            let types = texts.iter().map(|field| typing(field, format!("number {}", field.name)));
            Some(types.chain([rule(chain.to_string())]).collect())
        }
        _ => None,
    }
}

pub fn is_huge(node: &Node) -> bool {
    node.nodes().iter().any(|part| matches!(part.term, Term::Huge(_)))
}

fn order(name: &str, dimensions: usize, relation: Relation) -> Promise {
    rule(match (dimensions, relation) {
        (1, Relation::AtMost) => format!("sorted {name}"),
        (1, _) => format!("{name}[i] {} {name}[i+1]", relation.symbol()),
        _ => format!("{name}[i][j] {} {name}[i][j+1]", relation.symbol()),
    })
}
