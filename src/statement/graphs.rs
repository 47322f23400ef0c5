//! What is said of a graph, in however many sentences, becomes one rule on its edges.

use super::facts::{Claim, Fact, Property};
use super::names::Names;
use super::rules::Lowering;
use crate::infer::outline::{FieldKind, Line};
use crate::spec::{Node, Relation, Times};

/// A larger constant is a limit on values, and no number of vertices.
const FEW_VERTICES: i128 = 30;

/// Two fields of a row that name vertices.
pub struct Edges {
    ends: [String; 2],
    first: i128,
    last: Node,
    /// There is one fewer of them than of vertices.
    pub may_be_tree: bool,
    /// Their count is called `q`.
    pub are_queries: bool,
    has_no_loops: bool,
}

pub fn is_of_graph(fact: &Fact) -> bool {
    matches!(fact.claim, Claim::Graph(_) | Claim::Reaches(..))
}

/// The rows that may be edges, in order.
pub fn edge_lists(names: &Names, facts: &[Fact]) -> Vec<Edges> {
    let mut links = Vec::new();
    for lowering in facts.iter().flat_map(|fact| Lowering::all(names, fact, facts)) {
        let Claim::Formula(chains) = &lowering.fact.claim else { continue };
        let chain = chains[0].map(|node| Some(super::indices::bare(&lowering.resolve(node)?)));
        links.extend(chain.filter(|_| chains.len() == 1).iter().flat_map(|chain| chain.links()));
    }
    let of_line = |line: &Line| {
        let [Times::Count(count)] = &Vec::from_iter(line.rows().iter().map(|rows| &rows.times))[..]
        else {
            return None;
        };
        let singles = line
            .fields
            .iter()
            .filter(|field| field.run.is_none() && field.kind == FieldKind::Token);
        let [from, to] =
            Vec::from_iter(singles.take(2).map(|field| Node::name(&field.name))).try_into().ok()?;
        let is_limit = |(left, _, right): &&(Node, Relation, Node)| *left == to && *right != from;
        let limit = links
            .iter()
            .find(is_limit)
            .map(|(_, relation, limit)| limit.plus(-i128::from(*relation == Relation::Less)));
        let first = links
            .iter()
            .find_map(|(left, _, right)| left.as_number().filter(|_| *right == from))
            .unwrap_or(1);
        let of_tree = count.plus(1).as_name().map(|vertices| Node::name(vertices).plus(first - 1));
        let last = limit
            .clone()
            .filter(|limit| limit.as_number().is_none_or(|few| few < FEW_VERTICES))
            .or(of_tree)?;
        let is_apart = |(left, relation, right): &(Node, Relation, Node)| {
            (left, right) == (&from, &to) && matches!(relation, Relation::Less | Relation::Unequal)
        };
        let (may_be_tree, has_no_loops) = (last.plus(-first) == *count, links.iter().any(is_apart));
        let are_queries = count.to_string().eq_ignore_ascii_case("q");
        Some(Edges {
            ends: [from.to_string(), to.to_string()],
            first,
            last,
            may_be_tree,
            are_queries,
            has_no_loops,
        })
    };
    names.outline.lines.iter().filter(|line| line.keyword.is_none()).filter_map(of_line).collect()
}

impl Edges {
    /// `None` if a spec cannot state one of the facts.
    pub fn rules(&self, facts: &[&Fact]) -> Option<Vec<String>> {
        let says = |property, is_denied| {
            facts
                .iter()
                .any(|fact| fact.claim == Claim::Graph(property) && fact.is_denied == is_denied)
        };
        let [from, to] = &self.ends;
        let on = format!("({from},{to}) on {}..{}", self.first, self.last);
        if [Property::Loops, Property::RepeatedEdges, Property::Cycles]
            .iter()
            .any(|&property| says(property, false))
            || [Property::Tree, Property::Connected, Property::StronglyConnected]
                .iter()
                .any(|&property| says(property, true))
        {
            return None;
        }
        let (is_directed, is_acyclic) =
            (says(Property::Directed, false), says(Property::Cycles, true));
        let is_connected =
            says(Property::Connected, false) || says(Property::StronglyConnected, false);
        if says(Property::Tree, false) || self.may_be_tree && is_connected && !is_directed {
            return self.may_be_tree.then(|| vec![format!("tree {on}")]);
        }
        let (has_no_loops, has_no_repeats) =
            (self.has_no_loops || says(Property::Loops, true), says(Property::RepeatedEdges, true));
        let is_simple = has_no_repeats && (has_no_loops || is_acyclic);
        let mut rules = Vec::new();
        match (has_no_repeats, is_simple) {
            (true, false) if is_directed => rules.push(format!("distinct ({from},{to})")),
            (true, false) => return None,
            (false, _) if has_no_loops && !self.has_no_loops => {
                rules.push(format!("{from} != {to}"))
            }
            _ => {}
        }
        let kind = match (is_directed, is_acyclic) {
            (true, true) => "dag",
            (true, false) => "digraph",
            (false, true) => return None,
            (false, false) => "graph",
        };
        let connected = if is_directed && says(Property::StronglyConnected, false) {
            "strongly connected "
        } else if is_connected {
            "connected "
        } else {
            ""
        };
        let paths = facts.iter().filter_map(|fact| match &fact.claim {
            Claim::Reaches(start, end) => {
                Some(format!("reachable ({from},{to}) from {start} to {end}"))
            }
            _ => None,
        });
        let paths: Vec<String> = paths.collect();
        if is_simple || is_connected || is_acyclic || !paths.is_empty() {
            rules.push(format!("{}{connected}{kind} {on}", if is_simple { "simple " } else { "" }));
        }
        Some([rules, paths].concat())
    }
}

/// The rule for a tree that is given by the parents of its vertices from the second on.
pub fn parents(names: &Names) -> Option<String> {
    let of_field = |name: &String| match &names.outline.dimensions(name)[..] {
        [extent] if extent.count.plus(1).as_name().is_some() => {
            Some(format!("parents {name} on 2..{}", extent.count.plus(1)))
        }
        _ => None,
    };
    names.outline.fields().find_map(|field| of_field(&field.name))
}
