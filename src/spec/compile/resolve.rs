//! Gives the names in an expression their meaning.

use rustc_hash::FxHashMap;

use crate::document::{
    AxisId, AxisKind, Expr, FoldId, Int, Kind, Layout, MOST_FREE_INDICES, Op, ROOT, VarId,
};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::syntax::{Name, Node, Term};

const FREE_NAMES: [&str; 2] = ["i", "j"];
const LARGEST_EXPRESSION: usize = 600;

pub struct Resolver {
    pub layout: Layout,
    pub names: FxHashMap<String, VarId>,
    /// Where each variable is declared.
    pub spans: Vec<Span>,
    /// The variable with words for values that was named last, which quoted words then belong to.
    pub last_worded: Option<VarId>,
    pub doubts: Vec<Doubt>,
}

/// Some values to take together: `body` in every instance of `over` under one of `within`.
pub struct Selection {
    pub keys: Vec<Expr>,
    pub over: AxisId,
    pub within: AxisId,
}

impl Resolver {
    pub fn var(&mut self, name: &Name) -> Result<VarId> {
        if let Some(&var) = self.names.get(&name.text) {
            self.last_worded = Some(var)
                .filter(|&var| matches!(self.layout.vars[var].kind, Kind::Word(_)))
                .or(self.last_worded);
            return Ok(var);
        }
        let known = self
            .layout
            .vars
            .iter()
            .map(|var| &var.name)
            .filter(|known| self.names.contains_key(*known));
        let nearest = known.min_by_key(|known| {
            strsim::levenshtein(&known.to_lowercase(), &name.text.to_lowercase())
        });
        let hint = match (name.text.split_once('_'), nearest) {
            (Some((array, _)), _) if self.names.contains_key(array) => {
                format!("write {array} for every element, or {array}[i]")
            }
            (_, Some(nearest)) => {
                format!("did you mean {nearest}? A count can only use names that come before it")
            }
            _ => "a count can only use names that come before it".to_owned(),
        };
        error(&name.span, format!("{} is not a variable of this input", name.text), hint)
    }

    pub fn common_axis(&self, exprs: &[Expr], span: &Span) -> Result<AxisId> {
        match self.layout.axis_of(exprs) {
            Some(axis) => Ok(axis),
            None => error(
                span,
                "these names repeat separately, so they do not pair up",
                "use indices, as in a[i] + b[j], or min, max or sum",
            ),
        }
    }

    /// A tuple's parts, or the one expression.
    pub fn parts(&mut self, node: &Node) -> Result<Vec<Expr>> {
        match &node.term {
            Term::Tuple(parts) => parts.iter().map(|part| self.expr(part)).collect(),
            _ => Ok(vec![self.expr(node)?]),
        }
    }

    /// `g` selects all of a case's values, and `g[i]` each row's.
    pub fn selection(&mut self, node: &Node) -> Result<Selection> {
        if let Term::Name(name, indices) = &node.term
            && indices.iter().all(
                |index| matches!(&index.term, Term::Name(free, _) if self.free(free).is_some()),
            )
            && let Some(&var) = self.names.get(name)
            && let Some(&within) = self
                .layout
                .dimensions(var)
                .split_last()
                .and_then(|(_, outer)| outer.get(indices.len().checked_sub(1)?))
        {
            return Ok(Selection {
                keys: vec![Expr::Var(var)],
                over: self.layout.vars[var].axis,
                within,
            });
        }
        let mut keys = self.parts(node)?;
        for key in &mut keys {
            // As in sum(a[i]).
            if let Expr::At(var, indices) = key
                && indices.iter().enumerate().all(|(at, index)| {
                    matches!(index, Expr::Free(_)) && !indices[..at].contains(index)
                })
            {
                *key = Expr::Var(*var);
            }
        }
        if keys.iter().flat_map(Expr::nodes).any(|node| matches!(node, Expr::Free(_))) {
            let hint = "write a for all of an array, or g[i] for each row of a grid";
            return error(&node.span, "indices cannot be used here", hint);
        }
        let over = self.common_axis(&keys, &node.span)?;
        Ok(Selection { keys, over, within: self.layout.enclosing_case(over) })
    }

    fn free(&self, name: &str) -> Option<usize> {
        FREE_NAMES.iter().position(|&free| free == name).filter(|_| !self.names.contains_key(name))
    }

    pub fn expr(&mut self, node: &Node) -> Result<Expr> {
        let expr = match &node.term {
            Term::Number(number) => Expr::Const(*number),
            Term::Character(character) => Expr::Const((*character).into()),
            Term::Text(text) => self.word(text, &node.span)?,
            Term::Name(name, indices) => match self.free(name).filter(|_| indices.is_empty()) {
                Some(free) => Expr::Free(free),
                None => {
                    self.element(&Name { text: name.clone(), span: node.span.clone() }, indices)?
                }
            },
            Term::Binary(op, pair) => Expr::binary(*op, self.expr(&pair[0])?, self.expr(&pair[1])?),
            Term::Call(function, arguments) => self.call(function, arguments, &node.span)?,
            Term::Tuple(_) => {
                return error(
                    &node.span,
                    "a tuple cannot be used here",
                    "tuples are compared whole, as in (a,b) != (c,d), or listed after distinct",
                );
            }
        };
        if self.weight(&expr) > LARGEST_EXPRESSION {
            let hint = "simplify it, or the counts that it uses";
            return error(&node.span, "this expression is too large", hint);
        }
        Ok(expr)
    }

    /// Its number of nodes, with those of its folds.
    fn weight(&self, expr: &Expr) -> usize {
        let of_fold = |fold: FoldId| {
            self.weight(&self.layout.folds[fold].body) + self.weight(&self.layout.folds[fold].size)
        };
        expr.nodes().into_iter().map(|node| 1 + node.fold().map_or(0, of_fold)).sum()
    }

    fn word(&self, text: &str, span: &Span) -> Result<Expr> {
        let position = |var: VarId| match &self.layout.vars[var].kind {
            Kind::Word(words) => words.iter().position(|word| word == text),
            _ => None,
        };
        match (
            self.last_worded
                .map_or_else(|| (0..self.layout.vars.len()).find_map(position), position),
            text.as_bytes(),
        ) {
            (Some(position), _) => Ok(Expr::Const(position as Int)),
            (None, &[character]) => Ok(Expr::Const(character.into())),
            _ => error(
                span,
                "this word is not a value of the variable",
                "list the words first, as in dir in {\"left\",\"right\"}",
            ),
        }
    }

    fn element(&mut self, name: &Name, indices: &[Node]) -> Result<Expr> {
        let var = self.var(name)?;
        let dimensions = self.layout.dimensions(var).len();
        if indices.is_empty() {
            return Ok(Expr::Var(var));
        }
        if indices.len() > dimensions || dimensions > MOST_FREE_INDICES - FREE_NAMES.len() {
            let message = format!("{} takes {} indices here", name.text, dimensions.min(4));
            let hint = "each repeat or array around a name, within its case, gives it one";
            return error(&name.span, message, hint);
        }
        let written = indices.iter().map(|index| self.expr(index)).collect::<Result<Vec<_>>>()?;
        if let Some(at) = written.iter().position(|index| matches!(index, Expr::Const(..=0))) {
            return error(&indices[at].span, "no element has this index", "indices start at 1");
        }
        let left_out =
            (indices.len()..dimensions).map(|level| Expr::Free(FREE_NAMES.len() + level));
        Ok(Expr::At(var, written.into_iter().chain(left_out).collect()))
    }

    fn call(&mut self, function: &str, arguments: &[Node], span: &Span) -> Result<Expr> {
        let extreme = if function == "min" { Op::Min } else { Op::Max };
        let (op, selected) = match (function, arguments) {
            ("abs", [inner]) => return Ok(Expr::Abs(Box::new(self.expr(inner)?))),
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.expr(first)?;
                return rest.iter().try_fold(first, |so_far, next| {
                    Ok(Expr::binary(extreme, so_far, self.expr(next)?))
                });
            }
            ("min" | "max", [values]) => (extreme, values),
            ("sum" | "total" | "len", [values]) | ("count", [values, _]) => (Op::Add, values),
            _ => {
                return error(
                    span,
                    "there is no such function, or it takes other arguments",
                    "there are min, max, abs(x), len(a), sum(a), total(x) and count(a, value)",
                );
            }
        };
        let Selection { mut keys, over, within } = self.selection(selected)?;
        let body = keys.swap_remove(0);
        if !keys.is_empty() || over == ROOT && function != "total" {
            let hint = "give it an array, or a name from a repeat";
            return error(&selected.span, format!("{function} needs one thing that repeats"), hint);
        }
        Ok(match function {
            "len" => self.layout.axes[over].count.clone(),
            "total" if over == ROOT => body,
            "total" => Expr::Fold(self.total(body, over)),
            "count" => Expr::Count(
                self.layout.fold(op, body, over, within),
                Box::new(self.expr(&arguments[1])?),
            ),
            _ if op == Op::Add
                && self.layout.axes[over].role == AxisKind::Cases
                && within == ROOT =>
            {
                Expr::Fold(self.total(body, over))
            }
            _ => Expr::Fold(self.layout.fold(op, body, over, within)),
        })
    }

    /// As a sum of each case's own sum, so that the generator can share a limit out among the cases.
    fn total(&mut self, body: Expr, over: AxisId) -> FoldId {
        let outermost = self
            .layout
            .descent(ROOT, over)
            .into_iter()
            .find(|&axis| self.layout.axes[axis].role == AxisKind::Cases);
        match outermost.filter(|&cases| cases != over) {
            Some(cases) => {
                let of_case = Expr::Fold(self.layout.fold(Op::Add, body, over, cases));
                self.layout.fold(Op::Add, of_case, cases, ROOT)
            }
            None => self.layout.fold(Op::Add, body, over, ROOT),
        }
    }
}
