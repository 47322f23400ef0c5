//! Rules about whole strings: `s != "none"`, and `number s` with limits such as `s < 10^100`.

use std::cmp::Ordering;
use std::ops::Range;

use crate::document::{
    AxisId, AxisKind, Document, Evaluator, Expr, Int, Kind, Layout, Op, Place, Promise, VarId,
};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, violation};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation, Term};
use crate::text::clip;

const ZERO: Int = b'0' as Int;
const MOST_DIGITS: Int = 10_000_000;

struct Written(Vec<Name>);

struct Numeral(VarId);

/// A string against another, a constant, or an integer of the input.
struct Compared {
    var: VarId,
    relation: Relation,
    other: Side,
    axis: AxisId,
}

enum Side {
    String(VarId),
    Constant(Vec<Int>),
    Integer(Expr),
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.names_after("number")?.map(|names| Box::new(Written(names)) as _))
}

/// The variable, and the axis that each of its strings lies under.
pub fn string(compiler: &mut Compiler, name: &Name) -> Result<(VarId, AxisId)> {
    let var = compiler.resolver.var(name)?;
    let (variable, axes) = (&compiler.layout().vars[var], &compiler.layout().axes);
    if variable.kind != Kind::Character || axes[variable.axis].role != AxisKind::Array {
        let hint = format!(
            "give it a length, as in {0}[n] or {0}[1..100], and a set of characters",
            name.text
        );
        return error(&name.span, format!("{} is not a string", name.text), hint);
    }
    Ok((var, axes[variable.axis].parent))
}

pub fn shown(word: &[Int]) -> String {
    format!("\"{}\"", clip(&word.iter().map(|&character| character as u8).collect::<Vec<_>>()))
}

/// Changes as much of a string as its other rules allow.
pub fn respell(draft: &mut dyn Draft, var: VarId, span: Range<usize>, word: &[Int]) {
    span.zip(word).for_each(|(instance, &symbol)| _ = draft.try_set(var, instance, symbol));
}

impl Statement for Written {
    fn promise_of(&self, name: &str) -> Option<Promise> {
        self.0.iter().any(|named| named.text == name).then_some(Promise::Numeral)
    }

    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for name in &self.0 {
            let (var, owner) = string(compiler, name)?;
            if !compiler.layout().vars[var]
                .hints
                .symbols
                .iter()
                .all(|digit| (ZERO..ZERO + 10).contains(digit))
            {
                return error(
                    span,
                    "a number has only digits",
                    "leave out its set, or write [0-9]",
                );
            }
            compiler.push(Numeral(var), owner, span)?;
        }
        Ok(())
    }
}

impl Constraint for Numeral {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let document = inspector.evaluator.document;
        let span = document.span(self.0, place);
        match &document.columns[self.0][span.clone()] {
            word @ [ZERO, _, ..] => {
                violation(shown(word) + " has a leading zero", self.0, span.start)
            }
            _ => Ok(()),
        }
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Outline(self.0))
    }

    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let span = draft.document().span(self.0, owner);
        if let [ZERO, _, ..] = draft.document().columns[self.0][span.clone()] {
            (1..10).any(|digit| draft.try_set(self.0, span.start, ZERO + digit));
        }
    }
}

pub fn named(compiler: &Compiler, node: &Node) -> Option<VarId> {
    let Term::Name(name, _) = &node.term else { return None };
    compiler.resolver.names.get(name).copied()
}

/// The variable, if the node is a whole string of it and not one character.
fn whole(compiler: &Compiler, node: &Node) -> Option<VarId> {
    let (var, layout) = (named(compiler, node)?, compiler.layout());
    let Term::Name(_, indices) = &node.term else { return None };
    let is_any =
        |index: &Node| matches!(index.term, Term::Name(..)) && named(compiler, index).is_none();
    let is_string = layout.vars[var].kind == Kind::Character
        && layout.axes[layout.vars[var].axis].role == AxisKind::Array;
    (is_string && indices.len() < layout.dimensions(var).len() && indices.iter().all(is_any))
        .then_some(var)
}

fn is_numeral(layout: &Layout, var: VarId) -> bool {
    layout.vars[var].hints.promise == Some(Promise::Numeral)
}

/// Whether a chain of these operands compares whole strings. Otherwise it is about each character.
pub fn are_whole(compiler: &Compiler, operands: &[Node]) -> bool {
    let has_text =
        operands.iter().any(|node| matches!(&node.term, Term::Text(text) if text.len() > 1));
    let mut strings = operands.iter().filter_map(|node| whole(compiler, node));
    strings.any(|var| has_text || is_numeral(compiler.layout(), var))
}

fn digits(number: impl ToString) -> Vec<Int> {
    number.to_string().bytes().map(Int::from).collect()
}

/// `10^100`, `2*10^100` or `10^100-1`.
fn huge(node: &Node) -> Option<Vec<Int>> {
    let (factor, power, filler) = match &node.term {
        &Term::Huge(power) => (digits(1), power, ZERO),
        Term::Binary(op, pair) => match (op, &pair[0].term, &pair[1].term) {
            (Op::Multiply, &Term::Number(factor @ 1..), &Term::Huge(power)) => {
                (digits(factor), power, ZERO)
            }
            (Op::Subtract, &Term::Huge(power), Term::Number(1)) => (Vec::new(), power, ZERO + 9),
            _ => return None,
        },
        _ => return None,
    };
    (power <= MOST_DIGITS).then(|| [factor, vec![filler; power as usize]].concat())
}

pub fn compare(
    compiler: &mut Compiler,
    left: &Node,
    relation: Relation,
    right: &Node,
    span: &Span,
) -> Result<()> {
    let var = match (whole(compiler, left), whole(compiler, right)) {
        (Some(var), other) if other < Some(var) => var,
        (one, Some(other)) if one != Some(other) => {
            return compare(compiler, right, relation.mirrored(), left, span);
        }
        _ => {
            let [left, right] = [left, right].map(|node| compiler.resolver.parts(node));
            return compiler.compare_tuples(&left?, relation, &right?, span);
        }
    };
    let is_number = is_numeral(compiler.layout(), var);
    let other = match (whole(compiler, right), huge(right), &right.term) {
        (Some(other), ..) if is_number == is_numeral(compiler.layout(), other) => {
            Side::String(other)
        }
        (_, _, Term::Text(text)) => Side::Constant(digits(text)),
        (_, Some(digits), _) if is_number => Side::Constant(digits),
        (None, ..) if is_number => match compiler.resolver.expr(right)? {
            Expr::Const(number @ 0..) => Side::Constant(digits(number)),
            expr => Side::Integer(expr),
        },
        _ => {
            return error(
                span,
                "a string is compared with a number",
                "write len(s) for its length, or add number s",
            );
        }
    };
    let layout = compiler.layout();
    let owner = |var: VarId| layout.axes[layout.vars[var].axis].parent;
    let others = match &other {
        Side::String(other) => Some(owner(*other)),
        Side::Integer(expr) => layout.axis_of([expr]),
        Side::Constant(_) => Some(owner(var)),
    };
    let Some(others) =
        others.filter(|&axis| layout.is_under(axis.max(owner(var)), axis.min(owner(var))))
    else {
        return error(
            span,
            "these names repeat separately, so they do not pair up",
            "add a --validator",
        );
    };
    let (axis, own) = (others.max(owner(var)), layout.vars[var].axis);
    compiler.push(Compared { var, relation, other, axis: own }, axis, span)
}

fn word(document: &Document, var: VarId, place: Place) -> Option<Range<usize>> {
    let owner = document.layout.axes[document.layout.vars[var].axis].parent;
    let is_there = document.is_in(&document.layout.vars[var].branches, place);
    Some(document.span(var, document.above(place, owner)?))
        .filter(|span| is_there && span.end <= document.columns[var].len())
}

impl Compared {
    /// Where the string is and what it is compared with, if the rule is broken.
    fn breach(&self, evaluator: Evaluator<'_>, place: Place) -> Option<(Range<usize>, Vec<Int>)> {
        let document = evaluator.document;
        let value;
        let other = match &self.other {
            Side::String(other) => &document.columns[*other][word(document, *other, place)?],
            Side::Constant(digits) => digits,
            Side::Integer(expr) => {
                // No digits at all are less than every number.
                value = Some(evaluator.value(expr, &place.into()).ok()?)
                    .filter(|&value| value >= 0)
                    .map_or(Vec::new(), digits);
                &value[..]
            }
        };
        let span = word(document, self.var, place)?;
        let by_length = if is_numeral(&document.layout, self.var) {
            span.len().cmp(&other.len())
        } else {
            Ordering::Equal
        };
        let order = by_length.then_with(|| document.columns[self.var][span.clone()].cmp(other));
        (!self.relation.holds(order as Int, 0)).then(|| (span, other.to_vec()))
    }
}

impl Constraint for Compared {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let Some((span, _)) = self.breach(inspector.evaluator, place) else { return Ok(()) };
        let Document { layout, columns, .. } = inspector.evaluator.document;
        let values =
            format!("{} = {}", layout.vars[self.var].name, shown(&columns[self.var][span.clone()]));
        violation(values, self.var, span.start)
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], _: AxisId) -> Vec<Comparison> {
        let length = |var: VarId| layout.axes[layout.vars[var].axis].count.clone();
        let relation = match self.relation {
            Relation::Equal => Relation::Equal,
            _ if !is_numeral(layout, self.var) => return Vec::new(),
            Relation::Less | Relation::AtMost => Relation::AtMost,
            Relation::Greater | Relation::AtLeast => Relation::AtLeast,
            Relation::Unequal => return Vec::new(),
        };
        let limit = match &self.other {
            Side::String(other) => length(*other),
            Side::Constant(digits) => {
                let is_round = digits.len() > 1
                    && digits[0] == ZERO + 1
                    && digits[1..].iter().all(|&digit| digit == ZERO);
                Expr::Const(
                    digits.len() as Int - Int::from(is_round && self.relation == Relation::Less),
                )
            }
            Side::Integer(_) => return Vec::new(),
        };
        vec![Comparison::new(length(self.var), relation, limit)]
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.axis))
    }

    /// The nearest string that keeps the rule, which is also the likeliest to break a program.
    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let Some((span, other)) = self.breach(draft.evaluator(), owner) else { return };
        let mut nearest = other;
        let (carried, step) =
            if self.relation == Relation::Less { (ZERO, -1) } else { (ZERO + 9, 1) };
        match (
            self.relation,
            nearest.iter().rposition(|&digit| digit != carried),
            nearest.last_mut(),
        ) {
            (Relation::Unequal, _, Some(last)) => {
                *last = draft.any_value_except(self.var, &[*last]).unwrap_or(*last)
            }
            (Relation::Less | Relation::Greater, Some(at), _) => {
                nearest[at] += step;
                nearest[at + 1..].fill(2 * ZERO + 9 - carried);
            }
            _ => {}
        }
        if nearest.len() == span.len() {
            respell(draft, self.var, span, &nearest);
        }
    }
}
