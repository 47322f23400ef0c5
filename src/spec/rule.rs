//! What a rule is, once its names are resolved. Each kind is a [`Constraint`] in `rules/`.

use std::any::Any;

use super::error::Span;
use super::inspector::{Checked, Inspector};
use super::syntax::Relation;
use crate::document::{AxisId, Document, Evaluator, Expr, Int, Layout, Place, VarId};
use crate::engine::Dice;

pub struct Rule {
    pub constraint: Box<dyn Constraint>,
    /// It holds at every instance of this axis.
    pub axis: AxisId,
    /// The kind of case that must be complete before it can be checked.
    pub scope: AxisId,
    pub span: Span,
    /// It follows from the others, or only steers generation, so validation skips it.
    pub implied: bool,
}

/// Only `check` is needed: a rule that does nothing else is met by drawing again.
pub trait Constraint: Any + Send + Sync {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked;

    /// Limits that follow from it on `axis`, which keep the sampler out of dead ends.
    fn implies(&self, _: &mut Layout, _rules: &[Rule], _axis: AxisId) -> Vec<Comparison> {
        Vec::new()
    }

    /// The variables that [`Self::propose`] has values for.
    fn proposes(&self) -> &[VarId] {
        &[]
    }

    /// A column for each of those, for the rows under `owner`; `None` if there can be none.
    fn propose(&self, _: &mut dyn Draft, _rules: &[Rule], _owner: Place) -> Option<Vec<Vec<Int>>> {
        None
    }

    /// When [`Self::repair`] is called.
    fn stage(&self) -> Option<Stage> {
        None
    }

    /// Changes values that are already drawn, so that it holds at `owner`.
    fn repair(&self, _: &mut dyn Draft, _rules: &[Rule], _owner: Place) {}

    /// Whether the variable sizes a structure, though it may count no rows.
    fn is_sized_by(&self, _: VarId) -> bool {
        false
    }

    /// Whether the symbol may be drawn anywhere in the variable.
    fn admits(&self, _: VarId, _symbol: Int) -> bool {
        true
    }

    /// The symbols that it treats as a grid's walls.
    fn walls(&self, _grid: VarId) -> Option<&[Int]> {
        None
    }
}

/// Repairs run in this order, so that none undoes an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Outline(VarId),
    Markers(VarId),
    Connect(VarId),
    /// After sums and counts are met, since moving whole rows keeps those.
    Order(AxisId),
    /// Changes to single strings, which no order of the rows could make right.
    Spelling(AxisId),
}

/// An input in the making, as rules see it.
pub trait Draft {
    fn evaluator(&self) -> Evaluator<'_>;
    fn dice(&mut self) -> &mut Dice;
    /// Dice for a variable's shape, which fall alike at every size of a case; and, where large cases
    /// take the shapes in turn, whose turn it is.
    fn recipe(&mut self, var: VarId) -> (Dice, Option<u64>);
    /// Notes a shape, for a report.
    fn describe(&mut self, var: VarId, shape: &str);
    /// The least and greatest value that the variable can have here.
    fn range(&self, var: VarId) -> (Int, Int);
    fn column_mut(&mut self, var: VarId) -> &mut [Int];
    /// Changes a value, unless that breaks one of its own rules.
    fn try_set(&mut self, var: VarId, instance: usize, value: Int) -> bool;
    fn any_value_except(&mut self, var: VarId, unwanted: &[Int]) -> Option<Int>;
    /// Whether the variable has limits only, and no rule ties it to another.
    fn is_free(&self, var: VarId) -> bool;

    fn document(&self) -> &Document {
        self.evaluator().document
    }
}

/// No tuple of keys occurs more than `most` times; for `distinct`, once. Like a comparison, it is
/// kept value by value as they are drawn, so the sampler knows its parts.
pub struct Quota {
    pub keys: Vec<Expr>,
    pub over: AxisId,
    pub most: Int,
}

#[derive(Clone)]
pub struct Comparison {
    pub sides: [Expr; 2],
    pub relation: Relation,
}

impl Rule {
    pub fn new(layout: &Layout, constraint: impl Constraint, axis: AxisId, span: &Span) -> Self {
        let constraint = Box::new(constraint);
        let mut rule = Self { constraint, axis, scope: axis, span: span.clone(), implied: false };
        let folds =
            rule.comparison().into_iter().flat_map(Comparison::nodes).filter_map(Expr::fold);
        rule.scope =
            layout.case_of(folds.map(|fold| layout.folds[fold].within).fold(axis, Ord::min));
        rule
    }

    pub fn as_kind<T: Constraint>(&self) -> Option<&T> {
        (&*self.constraint as &dyn Any).downcast_ref()
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.as_kind()
    }
}

pub fn all_of_kind<T: Constraint>(rules: &[Rule]) -> impl Iterator<Item = &T> {
    rules.iter().filter_map(Rule::as_kind)
}

/// Every comparison among the rules, both ways round.
pub fn readings(rules: &[Rule]) -> impl Iterator<Item = (&Expr, Relation, &Expr)> {
    all_of_kind(rules).flat_map(Comparison::readings)
}

/// The inclusive limits on one side of `var` that are single numbers under `within`.
pub fn limits(
    layout: &Layout,
    rules: &[Rule],
    var: VarId,
    within: AxisId,
    upper: bool,
) -> Vec<Expr> {
    let limit = |(one, relation, other): (&Expr, Relation, &Expr)| {
        let strictness = match (relation, upper) {
            (Relation::Less, true) => -1,
            (Relation::Greater, false) => 1,
            (Relation::AtMost, true) | (Relation::AtLeast, false) => 0,
            _ => return None,
        };
        let is_single =
            other.nodes().iter().all(|node| !matches!(node, Expr::Free(_) | Expr::At(..)));
        (*one == Expr::Var(var) && is_single && layout.is_under(within, layout.axis_of([other])?))
            .then(|| other.clone().plus(strictness))
    };
    readings(rules).filter_map(limit).collect()
}

impl Comparison {
    pub fn new(left: Expr, relation: Relation, right: Expr) -> Self {
        Self { sides: [left, right], relation }
    }

    pub fn between(low: Expr, var: VarId, high: Expr) -> [Self; 2] {
        [(Relation::AtLeast, low), (Relation::AtMost, high)]
            .map(|(relation, limit)| Self::new(Expr::Var(var), relation, limit))
    }

    pub fn nodes(&self) -> Vec<&Expr> {
        self.sides.iter().flat_map(Expr::nodes).collect()
    }

    /// Both ways of reading it: as written, and from right to left.
    pub fn readings(&self) -> [(&Expr, Relation, &Expr); 2] {
        let [left, right] = &self.sides;
        [(left, self.relation, right), (right, self.relation.mirrored(), left)]
    }
}
