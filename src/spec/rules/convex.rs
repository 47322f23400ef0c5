//! `convex (x,y)`.

use crate::document::{AxisId, AxisKind, Expr, Int, Kind, Layout, Place, VarId};
use crate::shapes;
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall, violation};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Relation};

struct Written([Name; 2]);

struct Convex([VarId; 2]);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.take_keyword("convex") {
        return Ok(None);
    }
    Ok(Some(Box::new(Written(cursor.pair("convex (x,y)")?))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let vars = [compiler.resolver.var(&self.0[0])?, compiler.resolver.var(&self.0[1])?];
        let [x, y] = vars.map(|var| &compiler.layout().vars[var]);
        let rows = &compiler.layout().axes[x.axis];
        let are_numbers = [x, y].iter().all(|var| {
            matches!(var.kind, Kind::Integer | Kind::Decimal(_)) && var.branches.is_none()
        });
        if vars[0] == vars[1] || x.axis != y.axis || rows.role == AxisKind::Cases || !are_numbers {
            return error(
                span,
                "the coordinates must be two numbers in the same repeat",
                "as in n lines: x y",
            );
        }
        compiler.push(Convex(vars), rows.parent, span)
    }
}

impl Constraint for Convex {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let document = inspector.evaluator.document;
        let span = document.span(self.0[0], place);
        if span.len() < 3 {
            return overall("a polygon has at least 3 corners");
        }
        let corner =
            |at: usize| self.0.map(|var| document.columns[var][span.start + at % span.len()]);
        let side = |at: usize| [0, 1].map(|axis| corner(at + 1)[axis] - corner(at)[axis]);
        let (points_up, mut turns) = (|[x, y]: [Int; 2]| (y, x) > (0, 0), 0);
        for at in 0..span.len() {
            let (before, after) = (side(at), side(at + 1));
            let products = before[0].checked_mul(after[1]).zip(before[1].checked_mul(after[0]));
            if products.is_none_or(|(left, right)| left <= right) {
                let number = (at + 1) % span.len();
                return violation(
                    format!("there is no left turn at corner {}", number + 1),
                    self.0[0],
                    span.start + number,
                );
            }
            turns += usize::from(points_up(after) && !points_up(before));
        }
        if turns == 1 { Ok(()) } else { overall(format!("it winds around {turns} times")) }
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], _: AxisId) -> Vec<Comparison> {
        let corners = layout.axes[layout.vars[self.0[0]].axis].count.clone();
        vec![Comparison::new(corners, Relation::AtLeast, Expr::Const(3))]
    }

    fn proposes(&self) -> &[VarId] {
        &self.0
    }

    fn propose(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) -> Option<Vec<Vec<Int>>> {
        let (count, (mut dice, turn)) =
            (draft.document().span(self.0[0], owner).len(), draft.recipe(self.0[0]));
        let (name, corners) =
            shapes::polygon(count, self.0.map(|var| draft.range(var)), turn, &mut dice)?;
        draft.describe(self.0[0], name);
        Some([0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).collect()).into())
    }
}
