//! Statements index everything. Where the indices say nothing, a rule is simpler without them.

use crate::document::{AxisKind, Expr, Layout, VarId};
use crate::spec::rule::Comparison;
use crate::spec::syntax::Relation;

/// `l[i] <= r[i]` as `l <= r`, if the expressions speak of one row at a time.
pub fn without_indices(layout: &Layout, exprs: &[Expr]) -> Option<Vec<Expr>> {
    let nodes: Vec<&Expr> = exprs.iter().flat_map(Expr::nodes).collect();
    let elements = || nodes.iter().filter(|node| matches!(node, Expr::At(..)));
    let longest =
        elements().map(|element| element.operands()).max_by_key(|indices| indices.len())?;
    let is_plain = |(at, index): (usize, &Expr)| {
        matches!(index, Expr::Free(_)) && !longest[..at].contains(index)
    };
    let is_single = |var: VarId| layout.axes[layout.vars[var].axis].role == AxisKind::Cases;
    let is_in_step = |node: &&Expr| match node {
        Expr::At(_, indices) => longest.starts_with(indices),
        &&Expr::Var(var) => is_single(var),
        _ => node
            .fold()
            .is_none_or(|fold| layout.axes[layout.folds[fold].within].role == AxisKind::Cases),
    };
    let bare: Vec<Expr> =
        exprs.iter().map(|expr| expr.rewritten(&|node| node.var().map(Expr::Var))).collect();
    let is_exact = longest.iter().enumerate().all(is_plain)
        && nodes.iter().all(is_in_step)
        && !bare.iter().flat_map(Expr::nodes).any(|node| matches!(node, Expr::Free(_)));
    (is_exact && layout.axis_of(&bare).is_some()).then_some(bare)
}

/// Whether a guard such as `i <= n` only keeps an index inside the arrays that `exprs` name.
pub fn goes_without_saying(layout: &Layout, guard: &Comparison, exprs: &[&Expr]) -> bool {
    let nodes: Vec<&Expr> = exprs.iter().flat_map(|expr| expr.nodes()).collect();
    guard.readings().into_iter().any(|(index, relation, limit)| {
        let ((free @ Expr::Free(_), shift), (base, offset)) = (index.offset(), limit.offset())
        else {
            return false;
        };
        let (base, offset) =
            if let &Expr::Const(number) = base { (None, number) } else { (Some(base), offset) };
        // For each use of the index: how far ahead of it that is, and the length that it runs over.
        let mut uses = nodes.iter().flat_map(|node| {
            let axes = node.var().map_or(Vec::new(), |var| layout.dimensions(var));
            axes.into_iter().enumerate().filter_map(move |(level, axis)| {
                let (used, ahead) = node.operands().get(level).map_or((free, 0), Expr::offset);

                (used == free).then_some((ahead, &layout.axes[axis].count))
            })
        });
        let limit = offset - shift + i128::from(relation == Relation::Greater)
            - i128::from(relation == Relation::Less);
        match relation {
            Relation::AtLeast | Relation::Greater => {
                base.is_none() && (limit <= 1 || uses.any(|(ahead, _)| limit <= 1 - ahead))
            }
            Relation::AtMost | Relation::Less => {
                uses.any(|(ahead, count)| match (count, count.offset()) {
                    (&Expr::Const(count), _) => base.is_none() && count - ahead <= limit,
                    (_, (count, extra)) => base == Some(count) && extra - ahead <= limit,
                })
            }
            _ => false,
        }
    })
}
