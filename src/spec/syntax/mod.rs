//! A spec as it is written, before names mean anything.

mod expression;
mod lex;
pub mod parse;
mod split;

use crate::document::Int;
use crate::document::expr::Op;
use crate::document::layout::AxisKind;
use crate::spec::error::Span;

pub struct Syntax {
    pub block: Vec<Entry>,
    pub rules: Vec<(Statement, Span)>,
}

pub enum Entry {
    Line(Vec<Piece>),
    Repeat { role: AxisKind, times: Times, body: Vec<Entry>, span: Span },
    OneOf(Vec<(Vec<Piece>, Span)>),
}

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

#[derive(Clone)]
pub enum Term {
    Number(Int),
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Distinct,
    Sorted,
    Permutation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphKind {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

pub enum Statement {
    /// One more list of operands than there are relations.
    Chain(Vec<Vec<Node>>, Vec<Relation>),
    Member {
        names: Vec<Name>,
        set: Set,
        once: Option<Set>,
        border: Option<Set>,
    },
    Arranged(Arrangement, Vec<Node>),
    Graph {
        kind: GraphKind,
        ends: [Name; 2],
        vertices: [Node; 2],
    },
    Path {
        grid: Name,
        ends: [Node; 2],
        avoiding: Set,
    },
}
