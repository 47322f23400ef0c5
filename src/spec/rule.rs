//! The rules of a spec, with every name resolved.

use super::error::Span;
use super::syntax::{GraphKind, Relation};
use crate::document::Int;
use crate::document::expr::Expr;
use crate::document::layout::{AxisId, VarId};

pub struct Rule {
    pub test: Test,
    /// It holds at every instance of this axis.
    pub axis: AxisId,
    /// The kind of case that must be complete before it can be checked.
    pub scope: AxisId,
    pub span: Span,
    /// It follows from the others, or only steers generation, so validation skips it.
    pub implied: bool,
}

pub enum Test {
    Compare(Comparison),
    Member {
        var: VarId,
        allowed: Vec<Int>,
    },
    Once {
        var: VarId,
        symbols: Vec<Int>,
    },
    /// `inside` is what the other cells may be.
    Border {
        var: VarId,
        symbols: Vec<Int>,
        inside: Vec<Int>,
    },
    /// No tuple of keys occurs more than `most` times; for `distinct`, once.
    Quota {
        keys: Vec<Expr>,
        over: AxisId,
        most: Int,
    },
    Sorted {
        keys: Vec<Expr>,
        over: AxisId,
        descending: bool,
    },
    Permutation {
        var: VarId,
    },
    Graph {
        kind: GraphKind,
        ends: [VarId; 2],
        vertices: [Expr; 2],
    },
    Path {
        var: VarId,
        ends: [Waypoint; 2],
        avoiding: Vec<Int>,
    },
}

#[derive(Clone)]
pub struct Comparison {
    pub sides: [Expr; 2],
    pub relation: Relation,
}

pub enum Waypoint {
    Cell([Expr; 2]),
    Symbol(Int),
}

impl Rule {
    pub fn comparison(&self) -> Option<&Comparison> {
        match &self.test {
            Test::Compare(comparison) => Some(comparison),
            _ => None,
        }
    }
}

impl Comparison {
    pub fn new(left: Expr, relation: Relation, right: Expr) -> Self {
        Self { sides: [left, right], relation }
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

impl Relation {
    pub fn holds(self, left: Int, right: Int) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }

    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            same => same,
        }
    }

    /// What `a self b` and `b next c` say about `a` and `c`.
    pub fn then(self, next: Self) -> Option<Self> {
        use Relation::{AtLeast, AtMost, Equal, Greater, Less};
        match (self, next) {
            (Equal, other) | (other, Equal) => Some(other),
            (AtMost, AtMost) | (AtLeast, AtLeast) => Some(self),
            (Less | AtMost, Less | AtMost) => Some(Less),
            (Greater | AtLeast, Greater | AtLeast) => Some(Greater),
            _ => None,
        }
    }
}
