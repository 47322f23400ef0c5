//! Turns a comparison of any two things into ones whose sides pair up.

use super::indices::without_indices;
use super::resolve::{Resolver, Selection};
use super::{Compiler, Ratio};
use crate::document::{AxisKind, Expr, Kind, Op, ROOT, Var, VarId};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::rule::Comparison;
use crate::spec::syntax::{Node, Relation, Term};

impl Compiler {
    pub fn compare_tuples(
        &mut self,
        left: &[Ratio],
        relation: Relation,
        right: &[Ratio],
        span: &Span,
    ) -> Result<()> {
        of_tuples(left, relation, right, span)?
            .into_iter()
            .try_for_each(|comparison| self.compare(comparison, span))
    }

    pub fn compare(&mut self, mut comparison: Comparison, span: &Span) -> Result<()> {
        if let Some(sides) = without_indices(self.layout(), &comparison.sides) {
            comparison.sides.clone_from_slice(&sides);
        }
        if free_without_array(&comparison.sides).is_some() {
            let hint = "they stand for every position of an array, as in p[i] <= i";
            return error(span, "i or j is used here, but indexes nothing", hint);
        }
        for (one, _, other) in comparison.readings() {
            if let (Some(var), &Expr::Const(digit @ 0..=9)) = (one.var(), other)
                && self.layout().vars[var].kind == Kind::Character
            {
                let hint = format!("write '{digit}' for the character");
                return error(span, "a character is compared with a number", hint);
            }
        }

        match self.resolver.layout.axis_of(&comparison.sides) {
            Some(axis) => self.push(comparison, axis, span),
            None => self.compare_all_with_all(&comparison, span),
        }
    }

    /// For sides that repeat separately: each value of one against the extremes of the other.
    fn compare_all_with_all(&mut self, comparison: &Comparison, span: &Span) -> Result<()> {
        for (one, relation, other) in comparison.readings() {
            let over = self.resolver.common_axis(std::slice::from_ref(other), span)?;
            let own = self.resolver.common_axis(std::slice::from_ref(one), span)?;
            if other.nodes().iter().any(|node| matches!(node, Expr::Free(_))) {
                let hint = "give every array an index, or none";
                return error(span, "indices are mixed with names that repeat separately", hint);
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
                let fold = self.resolver.layout.fold(op, other.clone(), over, within);
                let comparison = match op {
                    Op::Add => Comparison::new(
                        Expr::Count(fold, Box::new(one.clone())),
                        Relation::Equal,
                        Expr::Const(0),
                    ),
                    _ => Comparison::new(one.clone(), relation, Expr::Fold(fold)),
                };
                self.push(comparison, own, span)?;
            }
        }
        Ok(())
    }

    /// A bare name selects all of a case's values, which for words and rows is seldom what is meant.
    fn doubt_extent(
        &mut self,
        keyword: &str,
        operands: &[Node],
        selections: &[Selection],
        span: &Span,
    ) {
        let Resolver { layout, doubts, .. } = &mut self.resolver;
        let bare = |(node, selection): (&Node, &Selection)| match &node.term {
            Term::Name(_, indices) if indices.is_empty() => selection.keys[0].var(),
            _ => None,
        };
        let vars: Vec<VarId> = operands.iter().zip(selections).filter_map(bare).collect();
        for &var in vars.iter().filter(|&&var| layout.dimensions(var).len() == 2) {
            let Var { name, kind, .. } = &layout.vars[var];
            let (all, each) =
                (format!("{keyword} {name}[i][j]"), format!("write `{keyword} {name}[i]`"));
            if *kind == Kind::Character {
                let words = if keyword == "distinct" {
                    format!("write `distinct words {name}`")
                } else {
                    "add a --validator".to_owned()
                };
                let advice = format!("{words}; for the characters of each word, {each}");
                doubts.push(Doubt::new(
                    span,
                    ["a rule on the characters of all the words together", &all],
                    ["whole words", &advice],
                ));
            } else if keyword != "distinct" || layout.grid_owner(var).is_none() {
                doubts.push(Doubt::new(
                    span,
                    ["a rule on all rows together", &all],
                    ["each row by itself", &each],
                ));
            }
        }
        let axis = |var: VarId| layout.vars[var].axis;
        if let &[one, other] = vars.as_slice()
            && keyword != "permutation"
            && axis(one) == axis(other)
            && layout.axes[axis(one)].role == AxisKind::Rows
        {
            let [one, other] = [one, other].map(|var| &layout.vars[var].name);
            let (apart, pairs) = (
                format!("{keyword} {one}; {keyword} {other}"),
                format!("write `{keyword} ({one},{other})`"),
            );
            doubts.push(Doubt::new(span, ["a rule on each by itself", &apart], ["pairs", &pairs]));
        }
    }

    /// What `distinct` or `sorted` speaks of. Several single values are compared in pairs by
    /// `relation` instead, which leaves nothing to return.
    pub fn sequences(
        &mut self,
        keyword: &str,
        operands: &[Node],
        relation: Option<Relation>,
        span: &Span,
    ) -> Result<Vec<Selection>> {
        let selections = operands.iter().map(|operand| self.resolver.selection(operand));
        let selections = selections.collect::<Result<Vec<_>>>()?;
        let is_single =
            |selection: &Selection| self.layout().axes[selection.over].role == AxisKind::Cases;
        match (relation, selections.iter().position(is_single)) {
            (_, None) => {
                self.doubt_extent(keyword, operands, &selections, span);
                Ok(selections)
            }
            (Some(relation), _) if selections.len() > 1 && selections.iter().all(is_single) => {
                for (at, earlier) in operands.iter().enumerate() {
                    for later in &operands[at + 1..] {
                        let [left, right] = [earlier, later].map(|side| self.resolver.parts(side));
                        self.compare_tuples(&left?, relation, &right?, span)?;
                    }
                }
                Ok(Vec::new())
            }
            (_, Some(single)) => error(
                &operands[single].span,
                "this has only one value in a case",
                "rules hold per case; use lines: for values that are compared with each other",
            ),
        }
    }
}

/// What must all hold for two tuples to stand in the relation.
pub fn of_tuples(
    left: &[Ratio],
    relation: Relation,
    right: &[Ratio],
    span: &Span,
) -> Result<Vec<Comparison>> {
    if left.len() != right.len() {
        return error(span, "these tuples differ in length", "as in (a,b) != (c,d)");
    }
    let pairs = left.iter().cloned().zip(right.iter().cloned());
    if left.len() == 1 || relation == Relation::Equal {
        return Ok(pairs.map(|(left, right)| left.compared(relation, right)).collect());
    }
    let order = Expr::Order(pairs.map(|(left, right)| left.aligned(right).0).collect());
    Ok(vec![Comparison::new(order, relation, Expr::Const(0))])
}

/// A free index that occurs in no array's index.
pub fn free_without_array<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Option<&'a Expr> {
    let nodes: Vec<&Expr> = exprs.into_iter().flat_map(Expr::nodes).collect();
    let indexing: Vec<&Expr> = nodes
        .iter()
        .filter(|node| matches!(node, Expr::At(..)))
        .flat_map(|node| node.nodes())
        .collect();
    nodes.into_iter().find(|node| matches!(node, Expr::Free(_)) && !indexing.contains(node))
}
