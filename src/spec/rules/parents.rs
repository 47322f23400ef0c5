//! `parents p on 2..n`.

use crate::document::{AxisId, AxisKind, Expr, Int, Kind, Layout, Op, Place, VarId};
use crate::shapes;
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation};

const EXAMPLE: &str = "parents p on 2..n";

struct Written(Name, [Node; 2]);

struct Parents {
    var: VarId,
    /// The vertex before the first child.
    root: Int,
    last: Expr,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.take_keyword("parents") {
        return Ok(None);
    }
    let (name, first) = (cursor.whole_name(EXAMPLE)?, cursor.after("on", EXAMPLE)?.expression()?);
    Ok(Some(Box::new(Written(name, [first, cursor.after("..", EXAMPLE)?.expression()?]))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let var = compiler.resolver.var(&self.0)?;
        let (variable, axes) = (&compiler.layout().vars[var], &compiler.layout().axes);
        let (owner, hint) = (axes[variable.axis].parent, format!("as in p[n-1] and {EXAMPLE}"));
        if variable.kind != Kind::Integer
            || axes[variable.axis].role == AxisKind::Cases
            || variable.branches.is_some()
        {
            return error(&self.0.span, "parents are an array or a column of numbers", hint);
        }
        let Expr::Const(first) = compiler.single(&self.1[0], owner)? else {
            return error(&self.1[0].span, "the first child must be a constant", hint);
        };
        let last = compiler.single(&self.1[1], owner)?;
        compiler.push(Parents { var, root: first - 1, last }, owner, span)
    }
}

impl Constraint for Parents {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let document = inspector.evaluator.document;
        let span = document.span(self.var, place);
        let (parents, last) =
            (&document.columns[self.var][span.clone()], self.root + span.len() as Int);
        if inspector.evaluator.value(&self.last, &place.into()) != Ok(last) {
            return overall(format!(
                "{} parents are listed, which is not one for each of these vertices",
                span.len()
            ));
        }
        if let Some(at) = parents.iter().position(|parent| !(self.root..=last).contains(parent)) {
            return inspector.blame_value(self.var, span.start + at, " is no vertex");
        }
        // For each vertex, the first one whose way up passed it.
        let mut passed_by = vec![None; parents.len() + 1];
        passed_by[0] = Some(0);
        for start in 1..=parents.len() {
            let mut vertex = start;
            while passed_by[vertex].is_none() {
                passed_by[vertex] = Some(start);
                vertex = (parents[vertex - 1] - self.root) as usize;
            }
            if passed_by[vertex] == Some(start) {
                return inspector.blame_value(self.var, span.start + vertex - 1, " is on a cycle");
            }
        }
        Ok(())
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], _: AxisId) -> Vec<Comparison> {
        let listed = layout.axes[layout.vars[self.var].axis].count.clone();
        let children = Expr::binary(Op::Subtract, self.last.clone(), Expr::Const(self.root));
        let mut facts =
            Comparison::between(Expr::Const(self.root), self.var, self.last.clone()).to_vec();
        facts.push(Comparison::new(listed, Relation::Equal, children));
        facts
    }

    fn proposes(&self) -> &[VarId] {
        std::slice::from_ref(&self.var)
    }

    fn propose(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) -> Option<Vec<Vec<Int>>> {
        let (children, (mut dice, turn)) =
            (draft.document().span(self.var, owner).len(), draft.recipe(self.var));
        let (name, edges) = shapes::tree(children + 1, turn, &mut dice);
        draft.describe(self.var, name);
        let mut labels: Vec<usize> = (0..=children).collect();
        match dice.below(4) {
            0 => labels[1..].reverse(),
            1 | 2 => dice.shuffle(&mut labels[1..]),
            _ => {}
        }
        let mut parents = vec![0; children];
        edges.into_iter().for_each(|(parent, child)| {
            parents[labels[child] - 1] = self.root + labels[parent] as Int
        });
        Some(vec![parents])
    }

    fn is_sized_by(&self, var: VarId) -> bool {
        self.last.mentions(var)
    }
}
