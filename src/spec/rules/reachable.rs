//! `reachable (u,v) from 1` and `reachable (u,v) from 1 to n`, beside the rule for that graph.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use crate::document::{AxisId, Document, Expr, Int, Layout, Op, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation};

const EXAMPLE: &str = "digraph (u,v) on 1..n; reachable (u,v) from 1";

struct Written([Name; 2], Node, Option<Node>);

pub struct Reachable {
    pub ends: [VarId; 2],
    pub source: Expr,
    /// Without one, every vertex must be reached.
    pub target: Option<Expr>,
    edges: AxisId,
    vertices: [Expr; 2],
    is_directed: bool,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.take_keyword("reachable") {
        return Ok(None);
    }
    let (ends, source) = (cursor.pair(EXAMPLE)?, cursor.after("from", EXAMPLE)?.expression()?);
    let target = cursor.take_word("to").then(|| cursor.expression()).transpose()?;
    Ok(Some(Box::new(Written(ends, source, target))))
}

impl Statement for Written {
    fn builds_on_others(&self) -> bool {
        true
    }

    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let ends = [compiler.resolver.var(&self.0[0])?, compiler.resolver.var(&self.0[1])?];
        let mut graphs =
            compiler.rules.iter().filter_map(|rule| Some((rule.as_kind::<Graph>()?, rule.axis)));
        let Some((graph, owner)) = graphs.find(|(graph, _)| graph.ends == ends) else {
            return error(
                span,
                "no rule says which graph these edges form",
                format!("as in {EXAMPLE}"),
            );
        };
        let (vertices, is_directed) = (graph.vertices.clone(), graph.kind.directed);
        let source = compiler.single(&self.1, owner)?;
        let target = self.2.as_ref().map(|target| compiler.single(target, owner)).transpose()?;
        let edges = compiler.layout().vars[ends[0]].axis;
        compiler.push(Reachable { ends, source, target, edges, vertices, is_directed }, owner, span)
    }
}

/// The other vertices that `source` reaches, the nearest first, each with the position of the arc that leads to it.
pub fn search_from(source: Int, arcs: impl Iterator<Item = (Int, Int)>) -> Vec<(Int, usize)> {
    let mut leaving: FxHashMap<Int, Vec<(Int, usize)>> = FxHashMap::default();
    for (position, (from, to)) in arcs.enumerate() {
        leaving.entry(from).or_default().push((to, position));
    }
    let (mut seen, mut reached) = (FxHashSet::from_iter([source]), vec![(source, 0)]);
    let mut next = 0;
    while let Some(&(vertex, _)) = reached.get(next) {
        let arcs = leaving.get(&vertex).into_iter().flatten();
        reached.extend(arcs.filter(|(to, _)| seen.insert(*to)));
        next += 1;
    }
    reached.split_off(1)
}

impl Reachable {
    /// Two for each edge, one into each of its ends; a directed edge's first is only a loop.
    fn arcs(&self, document: &Document, place: Place) -> impl Iterator<Item = (Int, Int)> {
        let rows = document.span(self.ends[0], place);
        let [froms, tos] = self.ends.map(|end| &document.columns[end][rows.clone()]);
        let both = |(&from, &to): (&Int, &Int)| {
            [(if self.is_directed { from } else { to }, from), (from, to)]
        };
        froms.iter().zip(tos).flat_map(both)
    }
}

impl Constraint for Reachable {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let value = |expr| inspector.evaluator.value(expr, &place.into());
        let [first, last] = self.target.as_ref().map_or(self.vertices.each_ref(), |end| [end; 2]);
        let [Ok(source), Ok(first), Ok(last)] = [&self.source, first, last].map(value) else {
            return overall("the source or the range of the vertices has no value");
        };
        let reached = search_from(source, self.arcs(inspector.evaluator.document, place));
        let reached: FxHashSet<Int> = reached.into_iter().map(|(vertex, _)| vertex).collect();
        let lost = (first..=last).find(|vertex| *vertex != source && !reached.contains(vertex));
        lost.map_or(Ok(()), |vertex| overall(format!("no path leads from {source} to {vertex}")))
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let [first, last] = self.vertices.clone();
        let mut facts = Vec::new();
        for vertex in self.target.iter().chain([&self.source]) {
            facts.push(Comparison::new(vertex.clone(), Relation::AtLeast, first.clone()));
            facts.push(Comparison::new(vertex.clone(), Relation::AtMost, last.clone()));
        }
        if let (None, Some(edges)) = (&self.target, layout.even_size(self.ends[0], axis)) {
            let others = Expr::binary(Op::Subtract, last, first);
            facts.push(Comparison::new(edges, Relation::AtLeast, others));
        }
        facts
    }

    fn stage(&self) -> Option<Stage> {
        self.target.as_ref().map(|_| Stage::Spelling(self.edges))
    }

    /// The edge into the farthest vertex is bent to the target, which makes the path a long one.
    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let value = |expr| draft.evaluator().value(expr, &owner.into()).ok();
        let (Some(source), Some(target)) =
            (value(&self.source), self.target.as_ref().and_then(value))
        else {
            return;
        };
        let rows = draft.document().span(self.ends[0], owner);
        let reached = search_from(source, self.arcs(draft.document(), owner));
        if source == target
            || rows.is_empty()
            || reached.iter().any(|&(vertex, _)| vertex == target)
        {
            return;
        }
        let mut bend = |&(_, arc): &(Int, usize)| {
            draft.try_set(self.ends[arc % 2], rows.start + arc / 2, target)
        };
        if !reached.iter().rev().any(&mut bend) {
            let row = rows.start + draft.dice().below(rows.len());
            draft.column_mut(self.ends[0])[row] = source;
            draft.column_mut(self.ends[1])[row] = target;
        }
    }
}
