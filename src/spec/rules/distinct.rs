//! `distinct a` and `distinct (x,y)`.

use rustc_hash::FxHashMap;

use crate::document::{AxisId, Expr, Fold, Int, Layout, Op, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Selection, Statement};
use crate::spec::error::{Result, Span};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Comparison, Constraint, Quota, Rule, limits};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Node, Relation};

/// Of the many ways to combine the limits of a tuple's parts, this many are used.
const MOST_CAPACITIES: usize = 8;

struct Written(Vec<Node>);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.operands_of("distinct")?.map(|operands| Box::new(Written(operands)) as _))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for Selection { keys, over, within } in
            compiler.sequences("distinct", &self.0, Some(Relation::Unequal), span)?
        {
            compiler.push(Quota { keys, over, most: 1 }, within, span)?;
        }
        Ok(())
    }
}

/// `count(x, x[i]) <= 2`.
pub fn recognise(layout: &Layout, comparison: &Comparison, span: &Span) -> Option<Vec<Rule>> {
    comparison.readings().into_iter().find_map(|reading| {
        let (fold, wanted, most) = match reading {
            (Expr::Count(fold, wanted), Relation::AtMost, &Expr::Const(most)) => {
                (fold, wanted, most)
            }
            (Expr::Count(fold, wanted), Relation::Less, &Expr::Const(end)) => {
                (fold, wanted, end - 1)
            }
            _ => return None,
        };
        let Fold { body, over, within, .. } = &layout.folds[*fold];
        let is_itself = match &**wanted {
            Expr::At(var, indices) => {
                *body == Expr::Var(*var)
                    && layout.is_sequence(*var)
                    && matches!(indices[0], Expr::Free(_))
            }
            wanted => wanted == body,
        };
        let quota = Quota { keys: vec![body.clone()], over: *over, most };
        is_itself.then(|| vec![Rule::new(layout, quota, *within, span)])
    })
}

impl Constraint for Quota {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let mut seen = FxHashMap::default();
        for (row, tuple) in inspector.rows(&self.keys, self.over, place) {
            let (first, count) = seen.entry(tuple).or_insert((row, 0));
            *count += 1;
            if *count > self.most {
                return inspector.blame_rows(&self.keys, *first, row);
            }
        }
        Ok(())
    }

    /// There cannot be more distinct keys than there are values for them.
    fn implies(&self, layout: &mut Layout, rules: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let vars = self.keys.iter().map(|key| Some(key.var_offset()?.0));
        let vars: Vec<VarId> = vars.collect::<Option<_>>().unwrap_or_default();
        let deepest = vars.iter().max_by_key(|&&var| layout.vars[var].axis);
        let Some(size) = deepest.and_then(|&var| layout.even_size(var, axis)) else {
            return Vec::new();
        };
        let mut capacities = vec![Expr::Const(self.most)];
        for var in vars {
            let widths = widths(layout, rules, var, axis);
            let products = capacities.iter().flat_map(|so_far| {
                widths.iter().map(|width| Expr::binary(Op::Multiply, so_far.clone(), width.clone()))
            });
            capacities = products.take(MOST_CAPACITIES).collect();
        }
        let fits = |capacity| Comparison::new(size.clone(), Relation::AtMost, capacity);
        capacities.into_iter().map(fits).collect()
    }
}

/// Upper limits on how many different values `var` can take. Those that vary come first.
fn widths(layout: &Layout, rules: &[Rule], var: VarId, within: AxisId) -> Vec<Expr> {
    let symbols = layout.vars[var].hints.symbols.len();
    let lows = limits(layout, rules, var, within, false);
    let width = |high: &Expr, low: &Expr| {
        Expr::binary(
            Op::Max,
            Expr::binary(Op::Subtract, high.clone(), low.clone()).plus(1),
            Expr::Const(0),
        )
    };
    let mut widths: Vec<Expr> = limits(layout, rules, var, within, true)
        .iter()
        .flat_map(|high| lows.iter().map(|low| width(high, low)))
        .collect();
    widths.extend((symbols > 0).then_some(Expr::Const(symbols as Int)));
    widths.sort_by_key(|width| if let Expr::Const(number) = width { *number } else { -1 });
    widths.dedup();
    widths.truncate(2);
    widths
}
