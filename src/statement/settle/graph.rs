//! The boldest reading of the graph that the samples keep.

use super::Settler;
use crate::statement::facts::{Claim, Fact, Property};
use crate::statement::graphs::{self, Edges, is_of_graph};
use crate::statement::rules::{Promise, rule};

fn says(fact: &Fact, property: Property) -> bool {
    fact.claim == Claim::Graph(property) && !fact.is_denied
}

impl Settler<'_> {
    /// `None` unless it is plain which rows the facts are about, and the samples keep them.
    fn graph_rules(&self, lists: &[Edges], facts: &[&Fact]) -> Option<Vec<String>> {
        let kept = |rules: Option<Vec<String>>| {
            rules.filter(|rules| rules.is_empty() || self.is_kept(&rule(rules.join("; "))))
        };
        let parents = || kept(graphs::parents(&self.names).map(|rule| vec![rule]));
        if facts.iter().any(|fact| says(fact, Property::Parents)) {
            return parents();
        }
        if facts.iter().any(|fact| says(fact, Property::Tree)) {
            let trees = lists.iter().filter(|list| list.may_be_tree);
            let rules: Vec<String> =
                trees.filter_map(|list| kept(list.rules(facts))).flatten().collect();
            return if rules.is_empty() { parents() } else { Some(rules) };
        }
        let [list] = Vec::from_iter(lists.iter().filter(|list| !list.are_queries))[..] else {
            return None;
        };
        kept(list.rules(facts))
    }

    pub(super) fn adopt_graph(&mut self) {
        let lists = graphs::edge_lists(&self.names, &self.reading.facts);
        let all = self.reading.facts.iter().filter(|fact| is_of_graph(fact));
        let (directions, others): (Vec<&Fact>, Vec<&Fact>) =
            all.partition(|fact| says(fact, Property::Directed));
        // Who is whose parent cannot be dropped, even if only a description says it.
        let (suggested, stated): (Vec<&Fact>, Vec<&Fact>) =
            others.iter().partition(|fact| fact.is_suggested && !says(fact, Property::Parents));
        let mut accepted = [&stated[..], &directions].concat();
        let mut rules = self.graph_rules(&lists, &accepted);
        if rules.is_none() && !stated.is_empty() {
            self.unread.extend(stated.iter().map(|fact| fact.sentence));
            return;
        }
        let mut source = stated.first().map(|fact| fact.sentence);
        // One fewer edges than vertices are a tree if the samples' are, whatever the story calls them.
        let tree = Fact { claim: Claim::Graph(Property::Tree), ..Fact::default() };
        let is_likely_tree = lists.iter().any(|list| list.may_be_tree) && !self.samples.is_empty();
        let by_sentence = suggested.chunk_by(|one, next| one.sentence == next.sentence);
        let additions = by_sentence.map(|facts| (facts.to_vec(), Some(facts[0].sentence)));
        for (more, sentence) in additions.chain(is_likely_tree.then(|| (vec![&tree], None))) {
            let bolder = self.graph_rules(&lists, &[&accepted[..], &more].concat());
            if bolder.is_some() && bolder != rules {
                accepted.extend(more);
                (rules, source) = (bolder, source.or(sentence));
            }
        }
        for text in rules.unwrap_or_default() {
            self.add(Promise { sentence: source, ..rule(text) });
        }
    }
}
