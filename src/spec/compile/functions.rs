//! The functions of a spec, and statements' signs for them.

use super::Ratio;
use super::resolve::{Resolver, Selection};
use crate::document::{AxisId, AxisKind, Expr, FoldId, Kind, Op, ROOT};
use crate::spec::error::{Result, Span, error};
use crate::spec::syntax::{Node, Term};

impl Resolver {
    pub fn call(&mut self, function: &str, arguments: &[Node], span: &Span) -> Result<Ratio> {
        let op = match function {
            "min" => Op::Min,
            "max" => Op::Max,
            "gcd" => Op::Gcd,
            _ => Op::Add,
        };
        match (function, arguments) {
            ("|", [inner]) if self.is_string(inner) => self.fold("len", op, arguments),
            ("abs" | "|", [inner]) => Ok(self.ratio(inner)?.map(|top| Expr::Abs(Box::new(top)))),
            ("floor" | "ceil", [inner]) => {
                let exact = match &inner.term {
                    Term::Binary(Op::Divide, pair) => self.quotient(pair)?,
                    _ => self.ratio(inner)?,
                };
                Ok(if function == "floor" { exact.floor() } else { exact.ceiling() }.into())
            }
            ("min" | "max" | "gcd", [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.ratio(first)?;
                rest.iter().try_fold(first, |so_far, next| Ok(so_far.apply(op, self.ratio(next)?)))
            }
            ("∑", [body, _, first, last]) => self.sum_between(body, [first, last], span),
            ("min" | "max" | "gcd" | "sum" | "∑" | "total" | "len", [_]) | ("count", [_, _]) => {
                self.fold(function, op, arguments)
            }
            _ => error(
                span,
                "there is no such function, or it takes other arguments",
                "there are min, max, gcd, abs(x), floor(x), ceil(x), len(a), sum(a), total(x) and count(a, value)",
            ),
        }
    }

    fn is_string(&self, node: &Node) -> bool {
        let Term::Name(name, _) = &node.term else { return false };
        self.names.get(name).is_some_and(|&var| self.layout.vars[var].kind == Kind::Character)
    }

    fn is_of_some_forms(&self, body: &Expr, over: AxisId) -> bool {
        self.layout.axes[over].role == AxisKind::Rows
            && body.var().is_some_and(|var| self.layout.vars[var].branches.is_some())
    }

    /// Its ends must be those of what repeats.
    fn sum_between(&mut self, body: &Node, ends: [&Node; 2], span: &Span) -> Result<Ratio> {
        let Selection { over, .. } = self.selection(body)?;
        let (first, last) = (self.expr(ends[0])?, self.expr(ends[1])?);
        let ((base, offset), (count, extra)) =
            (last.offset(), self.layout.axes[over].count.offset());
        if !matches!(first, Expr::Const(first) if base == count && offset - first + 1 == extra) {
            return error(
                span,
                "this sums only a part",
                "for a part, write a rule such as sum(a[l..r]) <= 100",
            );
        }
        self.fold("sum", Op::Add, std::slice::from_ref(body))
    }

    fn fold(&mut self, function: &str, op: Op, arguments: &[Node]) -> Result<Ratio> {
        let selected = &arguments[0];
        let Selection { mut keys, over, within } = self.selection(selected)?;
        let body = keys.swap_remove(0);
        if !keys.is_empty() || over == ROOT && function != "total" {
            let hint = "give it an array, or a name from a repeat";
            return error(&selected.span, format!("{function} needs one thing that repeats"), hint);
        }
        let bottom = match selected.term {
            Term::Tuple(_) => Expr::Const(1),
            _ => self.ratio(selected)?.bottom,
        };
        if !matches!(bottom, Expr::Const(_)) {
            return error(
                &selected.span,
                "these fractions have different denominators",
                "add a --validator",
            );
        }
        let is_over_cases = self.layout.axes[over].role == AxisKind::Cases && within == ROOT;
        let top = match function {
            // A row of another form has no value, and so adds nothing.
            "len" if self.is_of_some_forms(&body, over) => {
                let one = Expr::binary(Op::Multiply, Expr::Const(0), body).plus(1);
                Expr::Fold(self.layout.fold(Op::Add, one, over, within))
            }
            "len" => return Ok(self.layout.axes[over].count.clone().into()),
            "count" => {
                let ([body, wanted], _) =
                    Ratio { top: body, bottom }.aligned(self.ratio(&arguments[1])?);
                return Ok(
                    Expr::Count(self.layout.fold(op, body, over, within), Box::new(wanted)).into()
                );
            }
            "total" if over == ROOT => body,
            _ if function == "total" || op == Op::Add && is_over_cases => {
                Expr::Fold(self.total(body, over))
            }
            _ => Expr::Fold(self.layout.fold(op, body, over, within)),
        };
        Ok(Ratio { top, bottom })
    }

    /// As a sum of each case's own sum, so that the generator can share a limit out among the cases.
    fn total(&mut self, body: Expr, over: AxisId) -> FoldId {
        let is_cases = |&axis: &AxisId| self.layout.axes[axis].role == AxisKind::Cases;
        let outermost = self.layout.descent(ROOT, over).into_iter().find(is_cases);
        match outermost.filter(|&cases| cases != over) {
            Some(cases) => {
                let of_case = Expr::Fold(self.layout.fold(Op::Add, body, over, cases));
                self.layout.fold(Op::Add, of_case, cases, ROOT)
            }
            None => self.layout.fold(Op::Add, body, over, ROOT),
        }
    }
}
