//! Exact fractions. A decimal counts units of its last place, so every rule is about integers in the end.

use crate::document::{Expr, Op};
use crate::spec::rule::Comparison;
use crate::spec::syntax::Relation;

const ONE: Expr = Expr::Const(1);

/// The denominator is positive.
#[derive(Clone)]
pub struct Ratio {
    pub top: Expr,
    pub bottom: Expr,
}

fn times(one: Expr, other: Expr) -> Expr {
    if other == ONE { one } else { Expr::binary(Op::Multiply, one, other) }
}

impl From<Expr> for Ratio {
    fn from(top: Expr) -> Self {
        Self { top, bottom: ONE }
    }
}

impl Ratio {
    pub fn is_whole(&self) -> bool {
        self.bottom == ONE
    }

    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self { top: change(self.top), bottom: self.bottom }
    }

    pub fn floor(self) -> Expr {
        if self.is_whole() { self.top } else { Expr::binary(Op::Divide, self.top, self.bottom) }
    }

    pub fn ceiling(self) -> Expr {
        let rest = self.bottom.clone().plus(-1);
        self.map(|top| Expr::binary(Op::Add, top, rest)).floor()
    }

    /// The numerators over a common denominator, and that.
    pub fn aligned(self, other: Self) -> ([Expr; 2], Expr) {
        let [own, others] = match (&self.bottom, &other.bottom) {
            (own, others) if own == others => [ONE, ONE],
            (&Expr::Const(own), &Expr::Const(others)) => {
                [others, own].map(|factor| Expr::Const(factor / num_integer::gcd(own, others)))
            }
            (own, others) => [others.clone(), own.clone()],
        };
        ([times(self.top, own.clone()), times(other.top, others)], times(self.bottom, own))
    }

    pub fn over(self, other: Self) -> Self {
        Self { top: times(self.top, other.bottom), bottom: times(self.bottom, other.top) }
    }

    /// Between whole numbers, division rounds down.
    pub fn apply(self, op: Op, other: Self) -> Self {
        match op {
            _ if self.is_whole() && other.is_whole() => {
                Expr::binary(op, self.top, other.top).into()
            }
            Op::Multiply => {
                Self { top: times(self.top, other.top), bottom: times(self.bottom, other.bottom) }
            }
            Op::Divide => self.over(other),
            Op::Power => {
                let raised = |part| Expr::binary(op, part, other.clone().floor());
                Self { top: raised(self.top), bottom: raised(self.bottom) }
            }
            _ => {
                let ([left, right], bottom) = self.aligned(other);
                Self { top: Expr::binary(op, left, right), bottom }
            }
        }
    }

    /// A lone variable stays alone on its side, where the generator knows it for a limit.
    pub fn compared(self, relation: Relation, other: Self) -> Comparison {
        let (is_alike, is_alone) = (self.bottom == other.bottom, self.top.var().is_some());
        if !is_alike && !is_alone && other.top.var().is_some() {
            return other.compared(relation.mirrored(), self);
        }
        let in_units = other.clone().map(|top| times(top, self.bottom.clone()));
        match relation {
            Relation::AtMost | Relation::Greater if is_alone && !is_alike => {
                Comparison::new(self.top, relation, in_units.floor())
            }
            Relation::AtLeast | Relation::Less if is_alone && !is_alike => {
                Comparison::new(self.top, relation, in_units.ceiling())
            }
            _ => Comparison { sides: self.aligned(other).0, relation },
        }
    }
}
