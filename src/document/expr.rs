//! Expressions over an input's variables, with every name resolved.

use super::{AxisId, Int, VarId};

pub type FoldId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(Int),
    /// Its value in the row or case at hand.
    Var(VarId),
    /// `i` or `j`, or an index that was left out.
    Free(usize),
    /// With one index, from 1, for each of the variable's dimensions.
    At(VarId, Vec<Expr>),
    Binary(Op, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// -1, 0 or 1, as the first pair that differs compares.
    Order(Vec<[Expr; 2]>),
    Fold(FoldId),
    /// How many values of the fold's body equal this one.
    Count(FoldId, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    /// The greater of two margins, each of which is negative if its alternative fails.
    Or,
}

/// `body` over all instances of `over` that lie under one instance of `within`.
#[derive(Clone, PartialEq, Eq)]
pub struct Fold {
    /// `Add`, `Min`, `Max` or `Gcd`.
    pub op: Op,
    pub body: Expr,
    pub over: AxisId,
    pub within: AxisId,
    /// The number of those instances, where every run is equally long.
    pub size: Expr,
}

impl Op {
    /// Division rounds down, so that a remainder is never negative.
    pub fn apply(self, left: Int, right: Int) -> Option<Int> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max | Self::Or => Some(left.max(right)),
            Self::Gcd => Some(num_integer::gcd(left.checked_abs()?, right.checked_abs()?)),
        }
    }
}

impl Expr {
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        match (op, &left, &right) {
            (_, &Self::Const(left), &Self::Const(right)) if op.apply(left, right).is_some() => {
                Self::Const(op.apply(left, right).unwrap_or_default())
            }
            (Op::Multiply, Self::Const(1), _) => right,
            (Op::Add | Op::Subtract, _, Self::Const(0)) => left,
            (Op::Add | Op::Subtract, Self::Binary(..), &Self::Const(step))
                if matches!(left.offset().0, Self::Free(_)) =>
            {
                let (free, offset) = left.offset();
                free.clone().plus(if op == Op::Add { offset + step } else { offset - step })
            }
            _ => Self::Binary(op, Box::new([left, right])),
        }
    }

    pub fn plus(self, number: Int) -> Self {
        Self::binary(Op::Add, self, Self::Const(number))
    }

    /// With `change` applied to it, or else to its operands in the same way.
    pub fn rewritten(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        let both = |pair: &[Self; 2]| pair.each_ref().map(|side| side.rewritten(change));
        change(self).unwrap_or_else(|| match self {
            Self::At(var, indices) => {
                Self::At(*var, indices.iter().map(|index| index.rewritten(change)).collect())
            }
            Self::Binary(op, pair) => Self::Binary(*op, Box::new(both(pair))),
            Self::Abs(inner) => Self::Abs(Box::new(inner.rewritten(change))),
            Self::Order(pairs) => Self::Order(pairs.iter().map(both).collect()),
            Self::Count(fold, wanted) => Self::Count(*fold, Box::new(wanted.rewritten(change))),
            leaf => leaf.clone(),
        })
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::At(_, indices) => indices,
            Self::Binary(_, pair) => &pair[..],
            Self::Abs(inner) | Self::Count(_, inner) => std::slice::from_ref(inner),
            Self::Order(pairs) => pairs.as_flattened(),
            _ => &[],
        }
    }

    /// Visits this and all below it, but not the bodies of folds.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.operands().iter().for_each(|operand| operand.visit(visitor));
    }

    pub fn nodes(&self) -> Vec<&Self> {
        let mut nodes = Vec::new();
        self.visit(&mut |node| nodes.push(node));
        nodes
    }

    pub fn var(&self) -> Option<VarId> {
        match *self {
            Self::Var(var) | Self::At(var, _) => Some(var),
            _ => None,
        }
    }

    pub fn fold(&self) -> Option<FoldId> {
        match *self {
            Self::Fold(fold) | Self::Count(fold, _) => Some(fold),
            _ => None,
        }
    }

    pub fn all_vars(&self) -> Vec<VarId> {
        self.nodes().into_iter().filter_map(Self::var).collect()
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.var() == Some(var) || self.operands().iter().any(|operand| operand.mentions(var))
    }

    /// As something plus a constant.
    pub fn offset(&self) -> (&Self, Int) {
        let Self::Binary(op, pair) = self else { return (self, 0) };
        match (op, &**pair) {
            (Op::Add, [base, Self::Const(number)] | [Self::Const(number), base]) => (base, *number),
            (Op::Subtract, [base, Self::Const(number)]) => (base, number.saturating_neg()),
            _ => (self, 0),
        }
    }

    /// As a variable plus a constant.
    pub fn var_offset(&self) -> Option<(VarId, Int)> {
        match self.offset() {
            (&Self::Var(var), offset) => Some((var, offset)),
            _ => None,
        }
    }
}
