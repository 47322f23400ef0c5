//! `permutation p`.

use crate::document::{AxisId, Expr, Int, Kind, Layout, Op, Place, VarId};
use crate::shapes;
use crate::spec::compile::{Compiler, Parsed, Selection, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Comparison, Constraint, Draft, Quota, Rule};
use crate::spec::syntax::Node;
use crate::spec::syntax::cursor::Cursor;

struct Written(Vec<Node>);

struct Permutation(VarId);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.operands_of("permutation")?.map(|operands| Box::new(Written(operands)) as _))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let selections = compiler.sequences("permutation", &self.0, None, span)?;
        for (Selection { keys, over, within }, operand) in selections.into_iter().zip(&self.0) {
            let var = match keys[..] {
                [Expr::Var(var)] if compiler.layout().vars[var].kind == Kind::Integer => var,
                _ => {
                    let hint =
                        "it holds 1 to n; for another range, give the range and write distinct";
                    return error(&operand.span, "a permutation is one array of numbers", hint);
                }
            };
            compiler.push(Permutation(var), within, span)?;
            compiler.imply(Quota { keys, over, most: 1 }, within, span);
        }
        Ok(())
    }
}

impl Constraint for Permutation {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let length = inspector.values(self.0, place).count();
        let mut seen = vec![false; length];
        for (at, value) in inspector.values(self.0, place) {
            match usize::try_from(value - 1).ok().and_then(|index| seen.get_mut(index)) {
                None => {
                    inspector.blame_value(self.0, at, &format!(" is not from 1 to {length}"))?
                }
                Some(true) => inspector.blame_value(self.0, at, " is a repeat")?,
                Some(seen) => *seen = true,
            }
        }
        Ok(())
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let (over, size) = (layout.vars[self.0].axis, layout.even_size(self.0, axis));
        let size =
            size.unwrap_or_else(|| Expr::Fold(layout.fold(Op::Add, Expr::Const(1), over, axis)));
        Comparison::between(Expr::Const(1), self.0, size).into()
    }

    fn proposes(&self) -> &[VarId] {
        std::slice::from_ref(&self.0)
    }

    fn propose(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) -> Option<Vec<Vec<Int>>> {
        let (length, (mut dice, turn)) =
            (draft.document().span(self.0, owner).len(), draft.recipe(self.0));
        let (name, values) = shapes::permutation(length, turn, &mut dice);
        draft.describe(self.0, name);
        Some(vec![values.into_iter().map(|value| value as Int + 1).collect()])
    }
}
