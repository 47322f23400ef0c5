//! The exact value of an expression in a document.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{ABSENT, AxisId, Document, Expr, FoldId, Int, Op, Place, VarId};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// An index is out of range, or a variable is not in this row. A rule then does not apply.
    Absent,
    /// A division by zero, or an overflow.
    Undefined,
}

pub type Value = Result<Int, Gap>;

pub const MOST_FREE_INDICES: usize = 6;

/// Where an expression is evaluated, and what its free indices are.
#[derive(Clone, Copy)]
pub struct Context {
    pub place: Place,
    pub frees: [Option<Int>; MOST_FREE_INDICES],
}

impl From<Place> for Context {
    fn from(place: Place) -> Self {
        Self { place, frees: [None; MOST_FREE_INDICES] }
    }
}

/// For each fold, a span of instances and what they came to.
type Latest<T> = RefCell<FxHashMap<FoldId, (Range<usize>, T)>>;

/// The latest result of each fold, since the rows of a case all ask for the same one.
#[derive(Default)]
pub struct Memo {
    folded: Latest<Value>,
    counted: Latest<FxHashMap<Int, Int>>,
    /// How many values have been folded, for callers that bound their work.
    pub work: Cell<u64>,
}

impl Memo {
    /// Call this after changing a value.
    pub fn forget(&self) {
        self.folded.borrow_mut().clear();
        self.counted.borrow_mut().clear();
    }
}

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub document: &'a Document,
    pub memo: &'a Memo,
}

fn present(value: Option<Int>) -> Value {
    value.filter(|&value| value != ABSENT).ok_or(Gap::Absent)
}

impl Evaluator<'_> {
    pub fn value(self, expr: &Expr, context: &Context) -> Value {
        match expr {
            Expr::Const(number) => Ok(*number),
            Expr::Var(var) => present(self.document.value(*var, context.place)),
            Expr::Free(free) => present(context.frees[*free]),
            Expr::At(var, indices) => {
                let place = self.locate(*var, indices, context)?;
                present(self.document.columns[*var].get(place.instance).copied())
            }
            Expr::Binary(op, pair) => op
                .apply(self.value(&pair[0], context)?, self.value(&pair[1], context)?)
                .ok_or(Gap::Undefined),
            Expr::Abs(inner) => self.value(inner, context)?.checked_abs().ok_or(Gap::Undefined),
            Expr::Order(pairs) => pairs.iter().try_fold(0, |order, [left, right]| {
                let here = self.value(left, context)?.cmp(&self.value(right, context)?);
                Ok(if order == 0 { here as Int } else { order })
            }),
            Expr::Fold(fold) => self.fold(*fold, context.place),
            Expr::Count(fold, wanted) => {
                self.count(*fold, self.value(wanted, context)?, context.place)
            }
        }
    }

    /// The place that some of a variable's indices lead to.
    pub fn locate(self, var: VarId, indices: &[Expr], context: &Context) -> Result<Place, Gap> {
        let layout = &self.document.layout;
        let axis = layout.vars[var].axis;
        let depth =
            layout.lineage(axis).position(|above| above == layout.case_of(axis)).unwrap_or(0);
        let mut place =
            self.document.above(context.place, layout.case_of(axis)).ok_or(Gap::Absent)?;
        for (level, index) in indices.iter().enumerate() {
            let axis = layout.lineage(axis).nth(depth - 1 - level).ok_or(Gap::Absent)?;
            let position = usize::try_from(self.value(index, context)?.saturating_sub(1))
                .map_err(|_| Gap::Absent)?;
            place = Place {
                axis,
                instance: self.document.under(place, axis).nth(position).ok_or(Gap::Absent)?,
            };
        }
        Ok(place)
    }

    /// How many instances `axis` should have under `parent`.
    pub fn length(self, axis: AxisId, parent: Place) -> Value {
        let axis = &self.document.layout.axes[axis];
        let is_taken = self.document.is_in(&axis.branches, parent);
        if is_taken { self.value(&axis.count, &parent.into()) } else { Ok(0) }
    }

    fn span(self, fold: FoldId, place: Place) -> Result<Range<usize>, Gap> {
        let fold = &self.document.layout.folds[fold];
        Ok(self
            .document
            .under(self.document.above(place, fold.within).ok_or(Gap::Absent)?, fold.over))
    }

    fn bodies(self, fold: FoldId, span: Range<usize>) -> impl Iterator<Item = Value> {
        let fold = &self.document.layout.folds[fold];
        self.memo.work.set(self.memo.work.get() + span.len() as u64);
        let values = span.map(move |instance| {
            self.value(&fold.body, &Place { axis: fold.over, instance }.into())
        });
        values.filter(|&value| value != Err(Gap::Absent))
    }

    fn fold(self, id: FoldId, place: Place) -> Value {
        let (span, op) = (self.span(id, place)?, self.document.layout.folds[id].op);
        if let Some((_, value)) =
            self.memo.folded.borrow().get(&id).filter(|(known, _)| *known == span)
        {
            return *value;
        }
        let combine = |so_far: Value, next: Value| op.apply(so_far?, next?).ok_or(Gap::Undefined);
        let value = self.bodies(id, span.clone()).reduce(combine).unwrap_or(if op == Op::Add {
            Ok(0)
        } else {
            Err(Gap::Absent)
        });
        self.memo.folded.borrow_mut().insert(id, (span, value));
        value
    }

    fn count(self, id: FoldId, wanted: Int, place: Place) -> Value {
        let span = self.span(id, place)?;
        if self.memo.counted.borrow().get(&id).is_none_or(|(known, _)| *known != span) {
            let mut counts = FxHashMap::default();
            for value in self.bodies(id, span.clone()) {
                *counts.entry(value?).or_insert(0) += 1;
            }
            self.memo.counted.borrow_mut().insert(id, (span, counts));
        }
        Ok(self.memo.counted.borrow()[&id].1.get(&wanted).copied().unwrap_or(0))
    }
}
