//! Gives the names in an expression their meaning.

use rustc_hash::FxHashMap;

use super::Ratio;
use crate::document::{AxisId, Expr, FoldId, Int, Kind, Layout, MOST_FREE_INDICES, Op, VarId};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::syntax::{EACH, Name, Node, TOO_LARGE, Term};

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
    /// The denominators in the rule at hand that must be kept positive.
    pub divisors: Vec<Expr>,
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
        let hint = match nearest {
            Some(nearest) => {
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
    pub fn parts(&mut self, node: &Node) -> Result<Vec<Ratio>> {
        match &node.term {
            Term::Tuple(parts) => parts.iter().map(|part| self.ratio(part)).collect(),
            _ => Ok(vec![self.ratio(node)?]),
        }
    }

    /// `g` selects all of a case's values, and `g[i]` each row's.
    pub fn selection(&mut self, node: &Node) -> Result<Selection> {
        if let Term::Call(function, arguments) = &node.term
            && function == EACH
        {
            let all = self.selection(&arguments[0])?;
            let within = self.layout.axes[all.over].parent;
            return Ok(Selection { within, ..all });
        }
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
        let mut keys: Vec<Expr> = self.parts(node)?.into_iter().map(|part| part.top).collect();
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

    /// Rounded down, if it is a fraction.
    pub fn expr(&mut self, node: &Node) -> Result<Expr> {
        self.ratio(node).map(Ratio::floor)
    }

    pub fn ratio(&mut self, node: &Node) -> Result<Ratio> {
        let ratio = match &node.term {
            Term::Number(number) => Expr::Const(*number).into(),
            Term::Character(character) => Expr::Const((*character).into()).into(),
            Term::Text(text) => self.word(text, &node.span)?.into(),
            Term::Name(name, indices) => match self.free(name).filter(|_| indices.is_empty()) {
                Some(free) => Expr::Free(free).into(),
                None => {
                    let name = Name { text: name.clone(), span: node.span.clone() };
                    let top = self.element(&name, indices)?;
                    match self.layout.vars[self.names[&name.text]].kind {
                        Kind::Decimal(places) => {
                            Ratio { top, bottom: Expr::Const(Int::pow(10, places)) }
                        }
                        _ => top.into(),
                    }
                }
            },
            Term::Fraction(pair) => self.quotient(pair)?,
            Term::Binary(op, pair) => match (op, self.ratio(&pair[0])?, self.ratio(&pair[1])?) {
                (Op::Divide, left, right) if !(left.is_whole() && right.is_whole()) => {
                    self.divided(left, right, &pair[1].span)?
                }
                (op, left, right) => left.apply(*op, right),
            },
            Term::Call(function, arguments) => self.call(function, arguments, &node.span)?,
            Term::Huge(_) => return error(&node.span, "this number is too large", TOO_LARGE),
            Term::Tuple(_) => {
                return error(
                    &node.span,
                    "a tuple cannot be used here",
                    "tuples are compared whole, as in (a,b) != (c,d), or listed after distinct",
                );
            }
        };
        if self.weight(&ratio.top).max(self.weight(&ratio.bottom)) > LARGEST_EXPRESSION {
            let hint = "simplify it, or the counts that it uses";
            return error(&node.span, "this expression is too large", hint);
        }
        Ok(ratio)
    }

    pub fn quotient(&mut self, [top, bottom]: &[Node; 2]) -> Result<Ratio> {
        let (dividend, divisor) = (self.ratio(top)?, self.ratio(bottom)?);
        self.divided(dividend, divisor, &bottom.span)
    }

    fn divided(&mut self, dividend: Ratio, divisor: Ratio, span: &Span) -> Result<Ratio> {
        match divisor.top {
            Expr::Const(..=0) => {
                return error(
                    span,
                    "a denominator must be positive",
                    "put the sign in the numerator",
                );
            }
            Expr::Const(_) => {}
            _ => self.divisors.push(divisor.top.clone()),
        }
        Ok(dividend.over(divisor))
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
}
