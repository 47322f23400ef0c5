//! `tree (u,v) on 1..n`, and `graph`, `digraph` and `dag`, each perhaps `simple` or `[strongly] connected`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reachable::{Reachable, search_from};
use crate::document::{
    AxisId, AxisKind, Evaluator, Expr, Int, Kind, Layout, Op, Place, Var, VarId,
};
use crate::shapes::{self, GraphKind, GraphOrder};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall, violation};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, all_of_kind, readings};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation};

struct Written(GraphKind, [Name; 2], [Node; 2]);

pub struct Graph {
    pub kind: GraphKind,
    pub ends: [VarId; 2],
    /// The ends, and then the number beside them that may be a weight.
    columns: Vec<VarId>,
    /// The first and the last.
    pub vertices: [Expr; 2],
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    const EXAMPLE: &str = "tree (u,v) on 1..n";
    if !cursor.may_start_with_keyword() {
        return Ok(None);
    }
    let simple = cursor.take_word("simple");
    let strong = cursor.take_keyword("strongly");
    let connected = cursor.take_word("connected");
    let simple = simple || cursor.take_word("simple");
    let kind = GraphKind { simple, connected, strong, ..GraphKind::default() };
    let kinds = [
        ("tree", GraphKind { tree: true, simple: true, connected: true, ..kind }),
        ("graph", kind),
        ("digraph", GraphKind { directed: true, ..kind }),
        ("dag", GraphKind { directed: true, acyclic: true, ..kind }),
    ];
    let kind = match kinds.into_iter().find(|(word, _)| cursor.take_word(word)) {
        Some((word, _)) if strong && (word != "digraph" || !connected) => {
            let hint = "as in strongly connected digraph (u,v) on 1..n";
            return error(&cursor.since(0), "only a digraph can be strongly connected", hint);
        }
        Some((_, kind)) => kind,
        None if simple || connected || strong => {
            let hint = "as in simple connected graph (u,v) on 1..n";
            return error(&cursor.here(), "graph, digraph or dag should stand here", hint);
        }
        None => return Ok(None),
    };
    let ends = cursor.pair(EXAMPLE)?;
    let first = cursor.after("on", EXAMPLE)?.expression()?;
    Ok(Some(Box::new(Written(kind, ends, [first, cursor.after("..", EXAMPLE)?.expression()?]))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(kind, names, [first, last]) = self;
        let ends = [compiler.resolver.var(&names[0])?, compiler.resolver.var(&names[1])?];
        let [from, to] = ends.map(|end| &compiler.layout().vars[end]);
        let edges = &compiler.layout().axes[from.axis];
        if ends[0] == ends[1]
            || (from.axis, &from.branches) != (to.axis, &to.branches)
            || edges.role == AxisKind::Cases
            || [from, to].iter().any(|end| end.kind != Kind::Integer)
        {
            let message = "the two ends of an edge must be numbers in the same repeat";
            return error(span, message, "as in m lines: u v");
        }
        let (owner, layout) = (edges.parent, compiler.layout());
        let is_amount = |&var: &VarId| {
            let Var { kind, hints, branches, .. } = &layout.vars[var];
            *kind == Kind::Integer
                && hints.symbols.is_empty()
                && *branches == from.branches
                && !ends.contains(&var)
                && !layout.is_count(var)
        };
        let columns = ends.into_iter().chain(layout.vars_on(from.axis).find(is_amount)).collect();
        let vertices = [compiler.single(first, owner)?, compiler.single(last, owner)?];
        // So that the shrinker contracts edges when it removes vertices.
        compiler.resolver.layout.edges.push((ends[0], ends[1]));
        compiler.push(Graph { kind: *kind, ends, columns, vertices }, owner, span)
    }
}

impl Graph {
    fn range(&self, evaluator: Evaluator<'_>, place: Place) -> Option<(Int, Int)> {
        let [first, last] =
            self.vertices.each_ref().map(|end| evaluator.value(end, &place.into()).ok());
        first.zip(last)
    }

    /// Whether a rule such as `u < v` orders the ends, and if so whether the first is lower.
    fn required_order(&self, rules: &[Rule]) -> Option<bool> {
        let [from, to] = self.ends.map(Expr::Var);
        readings(rules).find_map(|(one, relation, other)| {
            let is_an_order = !matches!(relation, Relation::Equal | Relation::Unequal);
            (is_an_order && (one, other) == (&from, &to))
                .then_some(matches!(relation, Relation::Less | Relation::AtMost))
        })
    }
}

impl Constraint for Graph {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let Self { kind, ends: [from, to], .. } = *self;

        let Some((first, last)) = self.range(inspector.evaluator, place) else {
            return overall("the range of the vertices has no value");
        };
        // Only the vertices that edges touch get a number, so a huge range costs nothing.
        let mut numbers = FxHashMap::default();
        let (mut edges, mut pairs) = (Vec::new(), FxHashSet::default());
        for ((at, one), (_, other)) in
            inspector.values(from, place).zip(inspector.values(to, place))
        {
            let complain =
                |what: &str| violation(format!("the edge {one} {other} {what}"), from, at);
            if [one, other].iter().any(|end| !(first..=last).contains(end)) {
                return complain(&format!("has an end outside {first}..{last}"));
            }
            let [one, other] = [one, other].map(|end| {
                let next = numbers.len();
                *numbers.entry(end).or_insert(next)
            });
            if one == other && (kind.simple || kind.acyclic) {
                return complain("is a loop");
            }
            let pair = if kind.directed { (one, other) } else { (one.min(other), one.max(other)) };
            if kind.simple && !pairs.insert(pair) {
                return complain("is a repeat");
            }
            edges.push((one, other));
        }
        let count = last.saturating_sub(first).saturating_add(1);
        if kind.tree && edges.len() as Int != count - 1 {
            return overall(format!("there are {} edges for {count} vertices", edges.len()));
        }
        if kind.connected && count > 1 && unions(numbers.len(), &edges) as Int != count - 1 {
            return overall("it is not connected");
        }
        if kind.strong && !is_strong(numbers.len(), &edges) {
            return overall("it is not strongly connected");
        }
        if kind.acyclic && has_cycle(numbers.len(), edges) {
            return overall("it has a cycle");
        }
        Ok(())
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let Self { kind, ends, vertices: [first, last], .. } = self;
        let mut facts =
            ends.map(|end| Comparison::between(first.clone(), end, last.clone())).concat();
        let Some(edges) = layout.even_size(ends[0], axis) else { return facts };
        let others = Expr::binary(Op::Subtract, last.clone(), first.clone());
        if kind.connected {
            let relation = if kind.tree { Relation::Equal } else { Relation::AtLeast };
            facts.push(Comparison::new(edges.clone(), relation, others.clone()));
        }
        if kind.strong {
            let way_back = Expr::binary(Op::Min, others.clone(), Expr::Const(1));
            let cycle = Expr::binary(Op::Add, others.clone(), way_back);
            facts.push(Comparison::new(edges.clone(), Relation::AtLeast, cycle));
        }
        if kind.simple && !kind.tree {
            let ordered_pairs = Expr::binary(Op::Multiply, others.clone().plus(1), others);
            let per_pair = Expr::Const(if kind.directed && !kind.acyclic { 1 } else { 2 });
            let pairs = Expr::binary(Op::Divide, ordered_pairs, per_pair);
            facts.push(Comparison::new(edges, Relation::AtMost, pairs));
        }
        facts
    }

    fn proposes(&self) -> &[VarId] {
        &self.columns
    }

    fn propose(
        &self,
        draft: &mut dyn Draft,
        rules: &[Rule],
        owner: Place,
    ) -> Option<Vec<Vec<Int>>> {
        let rows = draft.document().span(self.ends[0], owner).len();
        let (lowest, highest) = self.range(draft.evaluator(), owner)?;
        let count = highest.saturating_sub(lowest).saturating_add(1);
        // Edges can touch only so many vertices, however many there are.
        let used = count.clamp(0, 2 * rows as Int + 2) as usize;
        let (ascending, (mut dice, turn)) =
            (self.required_order(rules), draft.recipe(self.ends[0]));
        let (lightest, heaviest) =
            self.columns.get(2).map_or((0, 0), |&weight| draft.range(weight));
        // Negative cycles are seldom allowed.
        let lightest = lightest.max(heaviest.min(1));
        let reachable = all_of_kind::<Reachable>(rules)
            .find(|rule| rule.ends == self.ends && rule.target.is_none());
        let source = reachable
            .map(|rule| draft.evaluator().value(&rule.source, &owner.into()).unwrap_or(lowest));
        let order = GraphOrder {
            is_outward: source.is_some(),
            kind: self.kind,
            vertices: used,
            edges: rows,
            is_ordered: ascending.is_some(),
            may_loop: draft.is_free(self.ends[1]),
            heaviest: heaviest - lightest,
            turn,
        };
        let stride = if dice.one_in(2) { count / used.max(1) as Int } else { 1 };
        let (flips, flips_all) = (dice.percent(50), dice.one_in(2));
        let graph = shapes::graph(&order, &mut dice)?;
        let mut labels = shapes::labels(used, graph.is_rooted, &mut dice);
        // Turning edges to fit an order would cut the paths.
        if source.is_some()
            && self.kind.directed
            && let Some(ascending) = ascending
        {
            labels.sort_by_key(|&label| if ascending { label } else { used - label });
        }
        if let Some(at) = labels.iter().position(|&label| Some(lowest + label as Int) == source) {
            labels.swap(0, at);
        }
        draft.describe(self.ends[0], &graph.name);
        let mut columns = vec![Vec::new(); 3];
        for ((from, to), weight) in graph.edges {
            let [from, to] = [from, to].map(|end| lowest + labels[end] as Int * stride);
            let swaps = match ascending {
                Some(ascending) => (from < to) != ascending,
                None => !self.kind.directed && if flips { dice.one_in(2) } else { flips_all },
            };
            columns[usize::from(swaps)].push(from);
            columns[usize::from(!swaps)].push(to);
            columns[2].extend(weight.map(|weight| lightest + weight));
        }
        Some(columns)
    }

    fn is_sized_by(&self, var: VarId) -> bool {
        self.vertices[1].mentions(var)
    }
}

/// How many edges join two components.
fn unions(vertices: usize, edges: &[(usize, usize)]) -> usize {
    let mut leader: Vec<usize> = (0..vertices).collect();
    let joins = |&&(one, other): &&(usize, usize)| {
        let [one, other] = [one, other].map(|mut vertex| {
            while leader[vertex] != vertex {
                leader[vertex] = leader[leader[vertex]];
                vertex = leader[vertex];
            }
            vertex
        });
        leader[one] = other;
        one != other
    };
    edges.iter().filter(joins).count()
}

/// Whether vertex 0 reaches all the others, and is reached from them.
fn is_strong(vertices: usize, edges: &[(usize, usize)]) -> bool {
    let reaches_all = |is_reversed: bool| {
        let oriented = |&(from, to): &(usize, usize)| match is_reversed {
            true => (to as Int, from as Int),
            false => (from as Int, to as Int),
        };
        search_from(0, edges.iter().map(oriented)).len() + 1 >= vertices
    };
    reaches_all(false) && reaches_all(true)
}

fn has_cycle(vertices: usize, mut edges: Vec<(usize, usize)>) -> bool {
    edges.sort_unstable();
    let mut waiting_for = vec![0; vertices];
    edges.iter().for_each(|&(_, to)| waiting_for[to] += 1);
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| waiting_for[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &(_, to) in edges[edges.partition_point(|&(from, _)| from < vertex)..]
            .iter()
            .take_while(|&&(from, _)| from == vertex)
        {
            waiting_for[to] -= 1;
            ready.extend((waiting_for[to] == 0).then_some(to));
        }
    }
    waiting_for.iter().any(|&edges| edges > 0)
}
