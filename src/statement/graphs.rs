//! What a statement says about its graph, gathered into one rule.

use super::facts::Facts;
use super::formulas::operands;
use super::outline::{Line, shifted};
use super::pattern::re;

#[derive(Clone, Default)]
pub struct Graph {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
    pub directed: bool,
    pub sources: Vec<String>,
}

impl Graph {
    /// Notes what the sentence promises, and returns it without those words.
    pub fn read(&mut self, sentence: &str, source: &str) -> String {
        let promises = [
            (
                &mut self.tree,
                re!(
                    r"(?i)\b(is|forms?|represents?|describes?|specif\w+|defines?|makes?|given|be|constitutes?) (an? |the )?(valid |correct |undirected |unrooted )*tree\b|(exactly one|a unique) (simple )?(path|way) between (any|every|each) (two|pair of) \w+|木である|트리"
                ),
            ),
            (
                &mut self.simple,
                re!(
                    r"(?i)\bsimple( graph|,| and| undirected| connected| directed|\.?$| \()|\b(no|neither|not (contain|have)( any)?|without) (self[- ]?loops?|loops|(multiple|multi|parallel|duplicate|double)[- ]?edges)(,? (and|or|nor) (no )?(self[- ]?loops?|loops|(multiple|multi|parallel|duplicate|double)[- ]?edges))?|(at most|no more than) one \w+( \w+)? (between|connect\w*) (any|each|every|a) (pair of|two) \w+|no two \w+ connect the same (pair of|two) \w+|no (edge|road|pair) (appears|is listed|is given)( in the input)? (more than once|twice)|no \w+ connects an? \w+ (to|with) itself|単純"
                ),
            ),
            (
                &mut self.connected,
                re!(
                    r"(?i)\b(is|are|and|simple,?) connected\b( graph)?($|[.,(]| and| \()|\bconnected (undirected |simple |weighted )*graph|(can|possible to) (travel|get|go|move) (between any (two|pair of) \w+|(from|to) (any|every|each) \w+ (to|from) (any|every|each)( other)?( \w+)?)( (by|using|via|along|through)( [a-z]+){1,4})?|(any|every|each) \w+ (can be reached|is reachable) from (any|every|each)( other)?( \w+)?( (by|using|via|along|through)( [a-z]+){1,4})?|連結"
                ),
            ),
            (
                &mut self.acyclic,
                re!(
                    r"(?i)\bacyclic\b|\bDAG\b|\b(no|not (contain|have)( any)?) (directed )?cycles?"
                ),
            ),
        ];
        let mut rest = sentence.to_owned();
        for (is_promised, words) in promises {
            *is_promised |= words.is_match(sentence);
            rest = words.replace_all(&rest, " ").into_owned();
        }
        self.sources.extend((rest != sentence).then(|| source.to_owned()));
        rest
    }

    /// The ends of an edge and the range of the vertices.
    fn edges(&self, facts: &Facts, line: &Line) -> Option<String> {
        let count =
            &line.repeats.last().filter(|it| !it.is_cases && line.keyword.is_none())?.span.count;
        let mut ends = line.fields.iter().filter(|it| it.is_numeric() && it.span.is_none());
        let [from, to] = [&ends.next()?.name, &ends.next()?.name];
        let limits = facts.rules.iter().find_map(|rule| {
            let chain = operands(&rule.text);
            let (first, last) =
                (chain[0].parse::<u8>().ok()?, *chain.last().filter(|_| chain.len() > 2)?);
            let is_about_it = re!(r"\w+").find_iter(&rule.text).any(|it| it.as_str() == to)
                && last.contains(char::is_alphabetic);
            is_about_it.then(|| {
                (first, shifted(last, -i64::from(rule.text.ends_with(&format!("< {last}")))))
            })
        });
        let (first, last) = limits.or(count.strip_suffix("-1").map(|it| (1, it.to_owned())))?;
        let is_tree_sized = shifted(&last, -i64::from(first)) == *count;
        (!self.tree || is_tree_sized).then(|| format!("({from},{to}) on {first}..{last}"))
    }

    /// `None` if no lines look like its edges.
    pub fn rule(&self, facts: &Facts) -> Option<String> {
        let Some(edges) = facts.outline.lines.iter().find_map(|line| self.edges(facts, line))
        else {
            let is_parents = |name: &&str| matches!(&facts.outline.dimensions(name)[..], [(span, _)] if span.count.ends_with("-1"));
            let name = facts
                .outline
                .fields()
                .map(|it| it.name.as_str())
                .find(is_parents)
                .filter(|_| self.tree)?;
            return Some(format!(
                "parents {name} on 2..{}",
                shifted(&facts.outline.dimensions(name)[0].0.count, 1)
            ));
        };
        let kind = match (self.tree, self.acyclic, self.directed) {
            (true, ..) => return Some(format!("tree {edges}")),
            // No rule says "a forest", or that every vertex of a digraph reaches every other.
            (_, true, false) => return None,
            (_, false, true) if self.connected => return None,
            (_, true, true) => "dag",
            (_, false, true) => "digraph",
            (_, false, false) => "graph",
        };
        Some(format!(
            "{}{}{kind} {edges}",
            if self.simple { "simple " } else { "" },
            if self.connected { "connected " } else { "" }
        ))
    }
}
