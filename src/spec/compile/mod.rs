//! Turns a spec's statements into rules.

pub mod arrange;
mod domains;
mod implied;
mod resolve;

use self::arrange::arrange;
use self::resolve::{Resolver, Selection};
use crate::document::Int;
use crate::document::expr::{Expr, Op};
use crate::document::layout::{AxisId, AxisKind, Kind, Layout, ROOT, VarId};
use crate::spec::error::{Result, Span, error};
use crate::spec::interval::Interval;
use crate::spec::rule::{Comparison, Rule, Test, Waypoint};
use crate::spec::syntax::{
    Arrangement, GraphKind, Name, Node, Relation, Set, Statement, Syntax, Term,
};

const MOST_RULES: usize = 1_000;

pub struct Compiler {
    pub resolver: Resolver,
    pub rules: Vec<Rule>,
}

pub fn compile(syntax: Syntax) -> Result<(Layout, Vec<Rule>, Vec<Interval>)> {
    let (resolver, rules) = arrange(&syntax)?;
    let mut compiler = Compiler { resolver, rules };
    for (statement, span) in &syntax.rules {
        compiler.resolver.last_worded = None;
        compiler.statement(statement, span)?;
    }
    implied::add(&mut compiler);
    let domains = compiler.domains()?;
    implied::give_hints(&mut compiler, &domains);
    Ok((compiler.resolver.layout, compiler.rules, domains))
}

impl Compiler {
    fn layout(&self) -> &Layout {
        &self.resolver.layout
    }

    fn push(&mut self, test: Test, axis: AxisId, span: &Span) -> Result<()> {
        if self.rules.len() >= MOST_RULES {
            return error(
                span,
                "there are too many rules",
                "every pair of operands in a chain is one; shorten the lists",
            );
        }
        self.rules.push(self.resolver.rule(test, axis, span));
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, span: &Span) -> Result<()> {
        match statement {
            Statement::Chain(operands, relations) => self.chain(operands, relations, span),
            Statement::Member { names, set, once, border } => names
                .iter()
                .try_for_each(|name| self.member(name, set, once.as_ref(), border.as_ref(), span)),
            Statement::Arranged(arrangement, operands) => {
                self.arranged(*arrangement, operands, span)
            }
            Statement::Graph { kind, ends, vertices } => self.graph(*kind, ends, vertices, span),
            Statement::Path { grid, ends, avoiding } => self.path(grid, ends, avoiding, span),
        }
    }

    /// Chains are transitive, so every operand is compared with every later one that it can be.
    fn chain(&mut self, operands: &[Vec<Node>], relations: &[Relation], span: &Span) -> Result<()> {
        let resolve = |list: &Vec<Node>| {
            list.iter().map(|node| self.resolver.parts(node)).collect::<Result<Vec<_>>>()
        };
        let lists = operands.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        for (from, lefts) in lists.iter().enumerate() {
            let mut relation = Some(Relation::Equal);
            for (distance, (rights, &next)) in
                lists[from + 1..].iter().zip(&relations[from..]).enumerate()
            {
                relation = relation.and_then(|so_far| so_far.then(next));
                let Some(relation) = relation else { break };
                for (left, right) in
                    lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
                {
                    // A bare i says nothing without the array that it indexes, which is only in the middle.
                    if distance == 0 || free_without_array(left.iter().chain(right)).is_none() {
                        self.compare_tuples(left, relation, right, span)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn compare_tuples(
        &mut self,
        left: &[Expr],
        relation: Relation,
        right: &[Expr],
        span: &Span,
    ) -> Result<()> {
        if left.len() != right.len() {
            return error(span, "these tuples differ in length", "as in (a,b) != (c,d)");
        }
        let mut pairs = left.iter().zip(right).map(|(left, right)| [left.clone(), right.clone()]);
        if left.len() == 1 || relation == Relation::Equal {
            return pairs.try_for_each(|sides| self.compare(Comparison { sides, relation }, span));
        }
        self.compare(Comparison::new(Expr::Order(pairs.collect()), relation, Expr::Const(0)), span)
    }

    fn compare(&mut self, comparison: Comparison, span: &Span) -> Result<()> {
        if free_without_array(&comparison.sides).is_some() {
            return error(
                span,
                "i or j is used here, but indexes nothing",
                "they stand for every position of an array, as in p[i] <= i",
            );
        }
        for (one, _, other) in comparison.readings() {
            if let (Some(var), &Expr::Const(digit @ 0..=9)) = (one.var(), other)
                && self.layout().vars[var].kind == Kind::Character
            {
                return error(
                    span,
                    "a character is compared with a number",
                    format!("write '{digit}' for the character"),
                );
            }
        }
        if let Some(tests) = self.as_arrangement(&comparison) {
            return tests.into_iter().try_for_each(|(test, axis)| self.push(test, axis, span));
        }
        match self.resolver.axis_of(&comparison.sides) {
            Some(axis) => self.push(Test::Compare(comparison), axis, span),
            None => self.compare_all_with_all(&comparison, span),
        }
    }

    /// `a[i] < a[i+1]` and `count(x, x[i]) <= 2` are orders and quotas, which can be built directly.
    fn as_arrangement(&self, comparison: &Comparison) -> Option<Vec<(Test, AxisId)>> {
        let layout = self.layout();
        let is_plain =
            |var: VarId| layout.vars[var].branches.is_none() && layout.dimensions(var).len() == 1;
        comparison.readings().into_iter().find_map(|reading| match reading {
            (Expr::At(var, earlier), relation, Expr::At(other, later))
                if var == other && is_plain(*var) =>
            {
                let ((base, from), (same, to)) = (earlier[0].offset(), later[0].offset());
                let are_neighbours = matches!(base, Expr::Free(_))
                    && base == same
                    && matches!((from, to), (0, 1) | (-1, 0));
                let (keys, over) = (vec![Expr::Var(*var)], layout.vars[*var].axis);
                let descending = matches!(relation, Relation::Greater | Relation::AtLeast);
                let strict = matches!(relation, Relation::Less | Relation::Greater)
                    .then(|| Test::Quota { keys: keys.clone(), over, most: 1 });
                let tests = [Test::Sorted { keys, over, descending }].into_iter().chain(strict);
                (are_neighbours && !matches!(relation, Relation::Equal | Relation::Unequal))
                    .then(|| tests.map(|test| (test, layout.case_of(over))).collect())
            }
            (
                Expr::Count(fold, wanted),
                relation @ (Relation::AtMost | Relation::Less),
                &Expr::Const(limit),
            ) => {
                let fold = &layout.folds[*fold];
                let is_itself = match &**wanted {
                    Expr::At(var, indices) => {
                        fold.body == Expr::Var(*var)
                            && is_plain(*var)
                            && matches!(indices[0], Expr::Free(_))
                    }
                    wanted => *wanted == fold.body,
                };
                let most = limit - Int::from(relation == Relation::Less);
                is_itself.then(|| {
                    vec![(
                        Test::Quota { keys: vec![fold.body.clone()], over: fold.over, most },
                        fold.within,
                    )]
                })
            }
            _ => None,
        })
    }

    /// For sides that repeat separately: each value of one against the extremes of the other.
    fn compare_all_with_all(&mut self, comparison: &Comparison, span: &Span) -> Result<()> {
        for (one, relation, other) in comparison.readings() {
            let over = self.resolver.common_axis(std::slice::from_ref(other), span)?;
            let own = self.resolver.common_axis(std::slice::from_ref(one), span)?;
            if other.nodes().iter().any(|node| matches!(node, Expr::Free(_))) {
                return error(
                    span,
                    "indices are mixed with names that repeat separately",
                    "give every array an index, or none",
                );
            }
            let within = self
                .layout()
                .lineage(over)
                .find(|&axis| self.layout().is_under(own, axis))
                .unwrap_or(ROOT);
            let ops: &[Op] = match relation {
                Relation::Less | Relation::AtMost => &[Op::Min],
                Relation::Greater | Relation::AtLeast => &[Op::Max],
                Relation::Equal => &[Op::Min, Op::Max],
                Relation::Unequal => &[Op::Add],
            };
            for &op in ops {
                let fold = self.resolver.fold(op, other.clone(), over, within);
                let comparison = match op {
                    Op::Add => Comparison::new(
                        Expr::Count(fold, Box::new(one.clone())),
                        Relation::Equal,
                        Expr::Const(0),
                    ),
                    _ => Comparison::new(one.clone(), relation, Expr::Fold(fold)),
                };
                self.push(Test::Compare(comparison), own, span)?;
            }
        }
        Ok(())
    }

    fn values(&self, set: &Set, var: VarId, span: &Span) -> Result<Vec<Int>> {
        let variable = &self.layout().vars[var];
        match set.values(&variable.kind) {
            Some(values) => Ok(values),
            None => error(
                span,
                format!("this set does not hold the kind of value that {} takes", variable.name),
                "write [01] for characters, and {0,1} for numbers",
            ),
        }
    }

    fn grid_owner(&self, var: VarId, name: &Name) -> Result<AxisId> {
        match self.layout().grid_owner(var) {
            Some(owner) => Ok(owner),
            None => error(
                &name.span,
                format!("{} is not a grid", name.text),
                "a grid is written as n lines: g[m]",
            ),
        }
    }

    fn member(
        &mut self,
        name: &Name,
        set: &Set,
        once: Option<&Set>,
        border: Option<&Set>,
        span: &Span,
    ) -> Result<()> {
        let var = self.resolver.var(name)?;
        let axis = self.layout().vars[var].axis;
        let mut allowed = self.values(set, var, span)?;
        if let Some(once) = once {
            let symbols = self.values(once, var, span)?;
            allowed.extend(&symbols);
            self.push(
                Test::Once { var, symbols },
                self.layout().grid_owner(var).unwrap_or(self.resolver.enclosing_case(axis)),
                span,
            )?;
        }
        if let Some(border) = border {
            let (symbols, inside) = (self.values(border, var, span)?, allowed.clone());
            allowed.extend(&symbols);
            self.push(Test::Border { var, symbols, inside }, self.grid_owner(var, name)?, span)?;
        }
        self.push(Test::Member { var, allowed }, self.layout().case_of(axis), span)
    }

    fn arranged(&mut self, arrangement: Arrangement, operands: &[Node], span: &Span) -> Result<()> {
        let selections = operands
            .iter()
            .map(|operand| self.resolver.selection(operand))
            .collect::<Result<Vec<_>>>()?;
        let is_single =
            |selection: &Selection| self.layout().axes[selection.over].role == AxisKind::Cases;
        if selections.len() > 1
            && selections.iter().all(is_single)
            && arrangement != Arrangement::Permutation
        {
            let relation = if arrangement == Arrangement::Sorted {
                Relation::AtMost
            } else {
                Relation::Unequal
            };
            for (at, earlier) in selections.iter().enumerate() {
                selections[at + 1..].iter().try_for_each(|later| {
                    self.compare_tuples(&earlier.keys, relation, &later.keys, span)
                })?;
            }
            return Ok(());
        }
        for (selection, operand) in selections.iter().zip(operands) {
            let Selection { keys, over, within } = selection;
            let test = match (arrangement, keys.as_slice()) {
                _ if self.layout().axes[*over].role == AxisKind::Cases => {
                    return error(
                        &operand.span,
                        "this has only one value in a case",
                        "rules hold per case; use lines: for values that are compared with each other",
                    );
                }
                (Arrangement::Distinct, _) => {
                    Test::Quota { keys: keys.clone(), over: *over, most: 1 }
                }
                (Arrangement::Sorted, _) => {
                    Test::Sorted { keys: keys.clone(), over: *over, descending: false }
                }
                (Arrangement::Permutation, &[Expr::Var(var)])
                    if self.layout().vars[var].kind == Kind::Integer =>
                {
                    Test::Permutation { var }
                }
                _ => {
                    return error(
                        &operand.span,
                        "a permutation is one array of numbers",
                        "it holds 1 to n; for another range, give the range and write distinct",
                    );
                }
            };
            self.push(test, *within, span)?;
        }
        Ok(())
    }

    /// An expression that has one value for each instance of `owner`.
    fn single(&mut self, node: &Node, owner: AxisId) -> Result<Expr> {
        let expr = self.resolver.expr(node)?;
        let has_free = expr.nodes().iter().any(|node| matches!(node, Expr::Free(_)));
        if has_free
            || !self
                .resolver
                .axis_of([&expr])
                .is_some_and(|axis| self.layout().is_under(owner, axis))
        {
            return error(
                &node.span,
                "this must be a single number",
                "use names that come before the repeat",
            );
        }
        Ok(expr)
    }

    fn graph(
        &mut self,
        kind: GraphKind,
        names: &[Name; 2],
        vertices: &[Node; 2],
        span: &Span,
    ) -> Result<()> {
        let ends = [self.resolver.var(&names[0])?, self.resolver.var(&names[1])?];
        let [from, to] = ends.map(|end| &self.layout().vars[end]);
        let edges = &self.layout().axes[from.axis];
        if ends[0] == ends[1]
            || from.axis != to.axis
            || from.branches != to.branches
            || edges.role == AxisKind::Cases
            || [from, to].iter().any(|end| end.kind != Kind::Integer)
        {
            return error(
                span,
                "the two ends of an edge must be numbers in the same repeat",
                "as in m lines: u v",
            );
        }
        let owner = edges.parent;
        let vertices = [self.single(&vertices[0], owner)?, self.single(&vertices[1], owner)?];
        self.resolver.layout.edges.push((ends[0], ends[1]));
        self.push(Test::Graph { kind, ends, vertices }, owner, span)
    }

    fn path(&mut self, grid: &Name, ends: &[Node; 2], avoiding: &Set, span: &Span) -> Result<()> {
        let var = self.resolver.var(grid)?;
        let owner = self.grid_owner(var, grid)?;
        let mut waypoint = |node: &Node| match &node.term {
            Term::Tuple(parts) if parts.len() == 2 => {
                Ok(Waypoint::Cell([self.single(&parts[0], owner)?, self.single(&parts[1], owner)?]))
            }
            &Term::Character(symbol) => Ok(Waypoint::Symbol(symbol.into())),
            &Term::Number(symbol) => Ok(Waypoint::Symbol(symbol)),
            _ => error(&node.span, "a path ends at a cell or at a character", "as in (1,1) or 'S'"),
        };
        let ends = [waypoint(&ends[0])?, waypoint(&ends[1])?];
        self.push(
            Test::Path { var, ends, avoiding: self.values(avoiding, var, span)? },
            owner,
            span,
        )
    }
}

/// A free index that occurs in no array's index.
fn free_without_array<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Option<&'a Expr> {
    let nodes: Vec<&Expr> = exprs.into_iter().flat_map(Expr::nodes).collect();
    let indexing: Vec<&Expr> = nodes
        .iter()
        .filter(|node| matches!(node, Expr::At(..)))
        .flat_map(|node| node.nodes())
        .collect();
    nodes.into_iter().find(|node| matches!(node, Expr::Free(_)) && !indexing.contains(node))
}
