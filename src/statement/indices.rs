//! A statement's free indices, and their guards, in the spec's numbering.

use super::chain::Chain;
use super::facts::{Claim, Fact};
use super::names::{Names, stated_names};
use super::terms::INDICES;
use crate::infer::outline::{Extent, Outline};
use crate::spec::{Node, Relation, Term};

fn is_index_of(name: &str, node: &Node) -> bool {
    let elements = node.nodes().into_iter().filter(|part| part.as_element().is_some());
    elements.flat_map(Node::parts).flat_map(Node::nodes).any(|part| part.as_name() == Some(name))
}

/// The names that the facts of one sentence use as indices.
pub fn free_names(facts: &[&Fact], names: &Names) -> Vec<String> {
    let nodes: Vec<&Node> = facts.iter().flat_map(|fact| stated_names(fact)).collect();
    let is_free = |name: &&str| {
        let is_usual = INDICES.contains(name);
        let is_index = nodes.iter().any(|node| is_index_of(name, node));
        name.len() == 1
            && if names.is_declared(name) { is_usual && is_index } else { is_usual || is_index }
    };
    let usual = INDICES.into_iter().filter(|name| !names.is_declared(name));
    nodes
        .iter()
        .filter_map(|node| node.as_name())
        .filter(is_free)
        .chain(usual)
        .map(str::to_owned)
        .collect()
}

/// Whether the chain only says which indices are meant, as `1 ≤ i < j ≤ n` does.
pub fn is_guard(chain: &Chain, free: &[String]) -> bool {
    let is_bounded = |name: &String| {
        chain.nodes().flat_map(Node::nodes).any(|node| node.as_name() == Some(name))
            && !chain.nodes().any(|node| is_index_of(name, node))
    };
    free.iter().any(is_bounded)
}

pub fn guard_of(fact: &Fact, free: &[String]) -> Option<Chain> {
    let Claim::Formula(chains) = &fact.claim else { return None };
    chains.first().filter(|chain| chains.len() == 1 && is_guard(chain, free)).cloned()
}

/// Without the indices that are single letters.
pub fn bare(node: &Node) -> Node {
    match node.as_element() {
        Some((name, indices))
            if indices.iter().all(|index| {
                index.as_name().is_some_and(|index| ["i", "j", "k"].contains(&index))
            }) =>
        {
            Node::name(name)
        }
        _ => node.map_parts(|part| Some(bare(part))).unwrap_or_else(|| node.clone()),
    }
}

/// Comparisons of which one must hold, for all indices that the guards allow.
pub struct Indexed<'a> {
    pub chains: Vec<Chain>,
    pub guards: Vec<(Node, Relation, Node)>,
    pub free: &'a [String],
    pub outline: &'a Outline,
}

impl Indexed<'_> {
    fn elements(&self) -> Vec<(&str, &[Node])> {
        let nodes = self.chains.iter().flat_map(Chain::nodes).flat_map(Node::nodes);
        nodes.filter_map(Node::as_element).filter(|(_, indices)| !indices.is_empty()).collect()
    }

    /// For each use of an index: how far ahead of it the element is, and what it runs over.
    fn uses(&self, index: &Node) -> Vec<(i128, Extent)> {
        let pairs = self
            .elements()
            .into_iter()
            .flat_map(|(name, indices)| indices.iter().zip(self.outline.dimensions(name)));
        pairs
            .filter_map(|(used, extent)| {
                Some(((-2..=2).find(|&ahead| index.plus(ahead) == *used)?, extent))
            })
            .collect()
    }

    fn goes_without_saying(&self, (left, relation, right): &(Node, Relation, Node)) -> bool {
        let is_free = |node: &Node| {
            node.as_name().is_some_and(|name| self.free.iter().any(|free| free == name))
        };
        let is_unused = |node: &Node| is_free(node) && self.uses(node).is_empty();
        let strictness = i128::from(*relation == Relation::Less);
        let is_first = |(ahead, extent): &(i128, Extent)| {
            left.as_number().is_some_and(|first| first + strictness + ahead <= extent.first)
        };
        let is_last = |(ahead, extent): &(i128, Extent)| {
            (0..=2).any(|slack| {
                bare(right).plus(ahead - strictness - slack) == extent.count.plus(extent.first - 1)
            }) || extent.count.to_string().contains('|')
        };
        let is_rising = matches!(relation, Relation::Less | Relation::AtMost);
        is_unused(left)
            || is_unused(right)
            || is_rising && !is_free(left) && self.uses(right).iter().any(is_first)
            || is_rising && !is_free(right) && self.uses(left).iter().any(is_last)
    }

    pub fn drop_idle_guards(&mut self) {
        let guards = std::mem::take(&mut self.guards);
        self.guards = guards.into_iter().filter(|guard| !self.goes_without_saying(guard)).collect();
    }

    /// Whether the indices say nothing, since arrays pair up element by element anyway.
    fn is_in_step(&self) -> bool {
        let is_plain = |indices: &[Node]| {
            indices.iter().enumerate().all(|(at, index)| {
                index.as_name().is_some_and(|name| self.free.iter().any(|free| free == name))
                    && !indices[..at].contains(index)
            })
        };
        let links = self.chains.iter().flat_map(Chain::links);
        let pairs_up = |(left, _, right): (Node, Relation, Node)| {
            let nodes = [left.nodes(), right.nodes()].concat();
            let is_of_a_row = |node: &&Node| matches!(&node.term, Term::Call(function, parts) if function != "|" && (parts.len() == 1 || function == "count") && !["floor", "ceil", "abs"].contains(&function.as_str()) && !parts[0].parts().is_empty());
            let all: Vec<&[Node]> =
                nodes.iter().filter_map(|node| Some(node.as_element()?.1)).collect();
            let longest = all.iter().max_by_key(|indices| indices.len());
            !nodes.iter().any(is_of_a_row)
                && all.iter().all(|indices| {
                    is_plain(indices) && longest.is_some_and(|longest| longest.starts_with(indices))
                })
        };
        let stands_alone = |name: &String| {
            self.chains
                .iter()
                .flat_map(Chain::nodes)
                .any(|node| stripped(node).nodes().contains(&&Node::name(name)))
        };
        self.guards.is_empty()
            && links.clone().all(pairs_up)
            && !self.free.iter().any(stands_alone)
            && (self.chains.len() == 1
                || self.elements().windows(2).all(|pair| pair[0].1 == pair[1].1))
    }

    /// Counted from 1, with the spec's names for the indices. `None` if there are too many of them.
    fn renumbered(&self, node: &Node) -> Option<Node> {
        let mut used: Vec<&String> =
            self.free.iter().filter(|name| !self.uses(&Node::name(name)).is_empty()).collect();
        used.sort();
        used.dedup();
        match node.as_element() {
            Some((name, [])) if self.free.iter().any(|free| free == name) => {
                let own = INDICES.get(used.iter().position(|used| *used == name)?)?;
                Some(Node::name(own).plus(self.uses(node).first()?.1.first - 1))
            }
            Some((name, indices)) => {
                let dimensions = self.outline.dimensions(name);
                let shifted = indices.iter().enumerate().map(|(at, index)| {
                    Some(self.renumbered(index)?.plus(1 - dimensions.get(at)?.first))
                });
                Some(Term::Name(name.to_owned(), shifted.collect::<Option<_>>()?).into())
            }
            None => node.map_parts(|part| self.renumbered(part)),
        }
    }

    /// The chains, and the text of their guards.
    pub fn in_spec(&self) -> Option<(Vec<Chain>, String)> {
        let is_in_step = self.is_in_step();
        let change =
            |node: &Node| if is_in_step { Some(stripped(node)) } else { self.renumbered(node) };
        let chains = self.chains.iter().map(|chain| chain.map(change)).collect::<Option<_>>()?;
        let guard = |(left, relation, right): &(Node, Relation, Node)| {
            Some(Chain::of(change(left)?, *relation, change(right)?).to_string())
        };
        let guards: Vec<String> = self.guards.iter().map(guard).collect::<Option<_>>()?;
        Some((
            chains,
            if guards.is_empty() { String::new() } else { format!(" ({})", guards.join(" and ")) },
        ))
    }
}

fn stripped(node: &Node) -> Node {
    match node.as_element() {
        Some((name, _)) => Node::name(name),
        None => node.map_parts(|part| Some(stripped(part))).unwrap_or_else(|| node.clone()),
    }
}
