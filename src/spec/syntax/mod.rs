//! A spec as it is written, before names mean anything.

mod ambiguous;
pub mod cursor;
mod expression;
mod lex;
mod notation;
pub mod parse;
mod print;
mod split;

pub use ambiguous::character_set;
pub use expression::{constant, expression};
pub use lex::{TOO_LARGE, Token};

use super::error::Doubt;
use crate::document::{AxisKind, Int, Op};
use crate::spec::error::Span;

/// `each a` is read as a call of this, which no spec can spell.
pub const EACH: &str = "each row";

/// `S` is a rule as it is written. Each kind has its own grammar, in `rules/`.
pub struct Syntax<S> {
    pub block: Vec<Entry>,
    pub rules: Vec<(S, Span)>,
    pub doubts: Vec<Doubt>,
    /// The names that a rule puts between bars, which as characters are strings.
    pub measured: Vec<String>,
}

pub enum Entry {
    Line(Vec<Piece>),
    Repeat {
        role: AxisKind,
        times: Times,
        body: Vec<Entry>,
        span: Span,
    },
    OneOf(Vec<(Vec<Piece>, Span)>),
    /// The pieces, this many times on one line.
    Words(Node, Vec<Piece>),
}

#[derive(Clone, PartialEq)]
pub enum Times {
    Count(Node),
    Until(String),
    UntilEof,
}

pub enum Piece {
    Literal(String),
    Scalar(Name),
    /// With its length, or its least and greatest length.
    Array(Name, Node, Option<Node>),
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone)]
pub struct Node {
    pub term: Term,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Term {
    Number(Int),
    /// An exact quotient, from `\frac` or a decimal.
    Fraction(Box<[Node; 2]>),
    /// Ten to this power, where that is too large for a number.
    Huge(Int),
    Character(u8),
    Text(String),
    /// With any indices.
    Name(String, Vec<Node>),
    Call(String, Vec<Node>),
    Binary(Op, Box<[Node; 2]>),
    Tuple(Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone)]
pub enum Set {
    Characters(Vec<u8>),
    Numbers(Vec<Int>),
    Words(Vec<String>),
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

    pub fn symbol(self) -> &'static str {
        cursor::RELATIONS
            .iter()
            .find(|&&(_, relation)| relation == self)
            .map_or("", |&(symbol, _)| symbol)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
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
