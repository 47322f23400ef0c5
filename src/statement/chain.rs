//! Comparisons in a row, such as `1 ≤ l, r ≤ n`, and which of their commas are a list's.

use super::terms::Run;
use super::tokens::{Token, relation};
use crate::spec::{Node, Relation, Term};

/// Each group is compared with the next.
#[derive(Clone, PartialEq)]
pub struct Chain {
    pub groups: Vec<Vec<Node>>,
    pub relations: Vec<Relation>,
}

fn is_constant(node: &Node) -> bool {
    node.nodes().iter().all(|part| part.as_element().is_none())
}

/// A quoted character is a value too.
fn value(token: &Token) -> Option<Node> {
    match token.text.as_bytes() {
        &[character] if token.is_quoted => Some(Term::Character(character).into()),
        _ => token.term.clone(),
    }
}

/// The values that commas join at the start.
fn list(tokens: &[Token]) -> Vec<Node> {
    let is_joined = |at: usize| at == 0 || tokens[at - 1].word == ",";
    (0..tokens.len())
        .step_by(2)
        .map_while(|at| value(&tokens[at]).filter(|_| is_joined(at)))
        .collect()
}

impl Chain {
    pub fn of(left: Node, relation: Relation, right: Node) -> Self {
        Self { groups: vec![vec![left], vec![right]], relations: vec![relation] }
    }

    /// With the number of its tokens.
    pub fn at_start_of(tokens: &[Token]) -> Option<(Self, usize)> {
        let relation_at = |at: usize| relation(&tokens.get(at)?.word);
        let first = list(tokens);
        if first.is_empty() || first.len() > 1 && first.iter().any(is_constant) {
            return None;
        }
        let mut at = 2 * first.len() - 1;
        let mut chain = Self { groups: vec![first], relations: Vec::new() };
        while let Some(relation) = relation_at(at) {
            let mut group = list(&tokens[at + 1..]);
            let after = at + 2 * group.len();
            let is_new =
                |node: &Node| !is_constant(node) && !chain.nodes().any(|known| known == node);
            let is_list = group.iter().all(is_new)
                && match relation_at(after) {
                    Some(next) => {
                        relation.then(next).is_some()
                            && is_constant(&chain.groups[0][0])
                            && next != Relation::Equal
                    }
                    None => {
                        chain.groups.len() == 1
                            && tokens.get(after).is_none_or(|next| !next.is_word())
                    }
                };
            group.truncate(if is_list { group.len() } else { 1 });
            group.first()?;
            at += 2 * group.len();
            chain.groups.push(group);
            chain.relations.push(relation);
        }
        let is_ordered =
            chain.nodes().any(|node| Run::of(node).is_some_and(|run| run.order().is_some()));
        (is_ordered || !chain.relations.is_empty()).then_some((chain, at))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.groups.iter().flatten()
    }

    /// Each comparison by itself.
    pub fn links(&self) -> Vec<(Node, Relation, Node)> {
        let mut links = Vec::new();
        for (pair, &relation) in self.groups.windows(2).zip(&self.relations) {
            for left in &pair[0] {
                links.extend(pair[1].iter().map(|right| (left.clone(), relation, right.clone())));
            }
        }
        links
    }

    /// `None` if a node cannot be changed.
    pub fn map(&self, mut change: impl FnMut(&Node) -> Option<Node>) -> Option<Self> {
        let groups = self.groups.iter().map(|group| group.iter().map(&mut change).collect());
        Some(Self { groups: groups.collect::<Option<_>>()?, relations: self.relations.clone() })
    }
}

impl std::fmt::Display for Chain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (at, group) in self.groups.iter().enumerate() {
            if at > 0 {
                write!(out, " {} ", self.relations[at - 1].symbol())?;
            }
            out.write_str(&group.iter().map(Node::to_string).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
