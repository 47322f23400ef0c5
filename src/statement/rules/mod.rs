//! From a fact to the rules of a spec.

mod comparisons;
mod distinct;

use super::draft::without_repeats;
use super::facts::{Claim, Fact, Noun, Scope};
use super::names::{Context, Names, stated_names};
use crate::document::Op;
use crate::infer::outline::{Extent, Field};
use crate::spec::{Node, Relation, Term, character_set};
use crate::statement::chain::Chain;
use crate::statement::indices::{bare, free_names, guard_of, is_guard};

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
    facts: &'a [Fact],
    pub context: Context,
    free: Vec<String>,
    guards: Vec<Chain>,
}

pub fn rule(text: String) -> Promise {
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
    pub fn all(names: &'a Names, fact: &'a Fact, facts: &'a [Fact]) -> Vec<Self> {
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
        // Those that open the sentence, and those right after the fact.
        let after = own.iter().skip_while(|other| !std::ptr::eq(**other, fact)).skip(1);
        let guards: Vec<Chain> = (own.iter().map_while(|other| guard_of(other, &free)))
            .chain(after.map_while(|other| guard_of(other, &free)))
            .chain(conditions)
            .collect();
        let lowering = |context| Self {
            names,
            fact,
            facts,
            context,
            free: free.clone(),
            guards: guards.clone(),
        };
        names.contexts(fact).into_iter().map(lowering).collect()
    }

    /// Whether a guard would be lost, if the claim were made of the whole value.
    fn is_partial(&self, subject: &Node) -> bool {
        let itself = Chain::of(subject.clone(), Relation::Equal, subject.clone());
        self.indexed(vec![itself]).is_none_or(|indexed| !indexed.guards.is_empty())
    }

    /// A promise for some forms of query must be about a value of theirs.
    fn is_out_of_scope(&self) -> bool {
        let nodes: Vec<Node> =
            stated_names(self.fact).into_iter().filter_map(|node| self.resolve(node)).collect();
        let lines =
            nodes.iter().filter_map(|node| self.names.outline.line_of(node.as_element()?.0));
        let keywords: Vec<&String> = lines.flat_map(|line| &line.keyword).collect();
        self.fact.scopes.iter().any(|scope| {
            matches!(scope, Scope::Forms(forms) if !keywords.iter().any(|keyword| forms.contains(keyword)))
        })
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
        if self.is_out_of_scope()
            || is_denied && !can_turn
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
        let is_whole = !self.is_partial(subject)
            && bare(subject).as_name().is_some()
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
            Claim::Is("real") => {
                self.facts.iter().any(|fact| matches!(fact.claim, Claim::Places(_))).then(Vec::new)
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
        if is_whole {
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
}

pub fn alphabet(field: &Field, symbols: &[u8]) -> Promise {
    let set = without_repeats(symbols.iter().copied().filter(u8::is_ascii_graphic));
    typing(field, format!("{} in {}", field.name, character_set(&set)))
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
