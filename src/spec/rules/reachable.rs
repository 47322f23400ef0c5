//! `reachable (u,v) from 1`, beside the rule for that graph, which builds it accordingly.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use crate::document::{AxisId, Expr, Int, Layout, Op, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Comparison, Constraint, Rule};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation};

const EXAMPLE: &str = "digraph (u,v) on 1..n; reachable (u,v) from 1";

struct Written([Name; 2], Node);

pub struct Reachable {
    pub ends: [VarId; 2],
    pub source: Expr,
    vertices: [Expr; 2],
    is_directed: bool,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.take_keyword("reachable") {
        return Ok(None);
    }
    Ok(Some(Box::new(Written(cursor.pair(EXAMPLE)?, cursor.after("from", EXAMPLE)?.expression()?))))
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
        compiler.push(Reachable { ends, source, vertices, is_directed }, owner, span)
    }
}

impl Constraint for Reachable {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let value = |expr| inspector.evaluator.value(expr, &place.into());
        let [Ok(source), Ok(first), Ok(last)] =
            [&self.source, &self.vertices[0], &self.vertices[1]].map(value)
        else {
            return overall("the source or the range of the vertices has no value");
        };
        let mut next: FxHashMap<Int, Vec<Int>> = FxHashMap::default();
        for ((_, from), (_, to)) in
            inspector.values(self.ends[0], place).zip(inspector.values(self.ends[1], place))
        {
            next.entry(from).or_default().push(to);
            next.entry(to).or_default().extend((!self.is_directed).then_some(from));
        }
        let (mut reached, mut pending) = (FxHashSet::from_iter([source]), vec![source]);
        while let Some(vertex) = pending.pop() {
            pending
                .extend(next.get(&vertex).into_iter().flatten().filter(|&&to| reached.insert(to)));
        }
        let lost = (first..=last).find(|vertex| !reached.contains(vertex));
        lost.map_or(Ok(()), |vertex| overall(format!("no path leads from {source} to {vertex}")))
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let [first, last] = self.vertices.clone();
        let others = Expr::binary(Op::Subtract, last.clone(), first.clone());
        let mut facts = vec![
            Comparison::new(self.source.clone(), Relation::AtLeast, first),
            Comparison::new(self.source.clone(), Relation::AtMost, last),
        ];
        facts.extend(
            layout
                .even_size(self.ends[0], axis)
                .map(|edges| Comparison::new(edges, Relation::AtLeast, others)),
        );
        facts
    }
}
