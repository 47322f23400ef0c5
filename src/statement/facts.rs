//! What a statement says, before it is known which lines and names it speaks of.

use super::chain::Chain;
use crate::document::Int;
use crate::spec::{Node, Relation};

/// What one phrase adds to its sentence.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    Step(Step),
    Subject(Subject),
    Claim(Claim),
    Mood(Mood),
    Scope(Scope),
    Gloss(Gloss),
    /// A new clause starts.
    Break,
    /// The sentence says again what the one before it said.
    Restatement,
}

/// How the description moves through the input.
#[derive(Clone, PartialEq)]
pub enum Step {
    /// What follows is in each test case.
    Case,
    /// The value that is being described is the number of test cases.
    CaseCount,
    Line(Place),
    Rows(Node),
    Blank,
    /// All lines repeat up to this closing line, or to the end.
    Until(Option<String>),
    /// Another value, or this many.
    Item(Option<Node>),
    Noun(Noun),
    Names(Vec<Node>),
    /// A form of query, by its first word.
    Form(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    First,
    Next,
    Same,
    /// In each of the rows that were announced.
    Row,
    /// One of several lines that each of them has.
    InBlock,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Noun {
    Number,
    Array,
    Character,
    String,
    /// The two values of a row together.
    Pair,
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Terms(Vec<Node>),
    /// Values that a sentence introduces, by their place among all such.
    Item(usize),
    /// "They", or "it".
    Latest,
    /// "The numbers", or "the string".
    The(Noun),
    /// "Both arrays", or "all strings".
    Every(Noun),
    /// "All numbers in the input".
    Everything,
    Characters(Box<Subject>, Vec<Position>),
    Both(Box<[Subject; 2]>),
    /// "The sum of the numbers", by the spec's function.
    Measure(&'static str, Box<Subject>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    At(Int),
    Last,
    Any,
}

#[derive(Clone, PartialEq, Default)]
pub enum Claim {
    /// At least one of these holds.
    Formula(Vec<Chain>),
    /// It holds for some indices.
    Witness(Chain),
    Compare(Vec<(Relation, Node)>),
    Length(Vec<(Relation, Node)>),
    Count(String, Vec<(Relation, Node)>),
    Among(Vec<String>),
    Remainder(Node, Int),
    #[default]
    Distinct,
    /// Apart from those with this value.
    DistinctBut(Node),
    Same,
    Coprime,
    Order(Relation),
    /// Of which numbers, if that is said.
    Permutation(Option<Node>),
    Places(Int),
    /// A rule of the spec that takes only a name.
    Is(&'static str),
    Kind(Noun),
    Graph(Property),
    Reaches(Node, Node),
    HasForm(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Tree,
    Connected,
    StronglyConnected,
    Directed,
    /// One value is said to be the parent of another.
    Parents,
    Loops,
    RepeatedEdges,
    Cycles,
}

/// A claim is promised, unless one of these comes before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    /// Promised in so many words, so that nothing after it is a mere description.
    Guaranteed,
    Denied,
    Allowed,
}

#[derive(Clone, PartialEq)]
pub enum Scope {
    AllCases,
    EachRow,
    /// "All", or "pairwise".
    AllRows,
    Absolute,
    Forms(Vec<String>),
    Subtask,
    /// The formulas that follow are a condition.
    Condition,
    /// The formula before was a condition.
    Consequence,
}

/// Words that describe a value, and promise nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Gloss {
    /// "The heights in increasing order" holds a promise after all.
    Plain,
    /// "The number of distinct colours" does not.
    Mute,
    /// "The heights" describes only what stands before it on its line.
    Apposition,
    /// Unknown words after a value, which describe it only if nothing in them might limit it.
    Wary,
    /// What follows "may", which promises only by a limit such as "at most twice".
    Permission,
    /// A whole sentence that is known to be harmless, such as an example.
    Remark,
}

#[derive(Clone, Default)]
pub struct Fact {
    pub subject: Option<Subject>,
    pub claim: Claim,
    pub is_denied: bool,
    pub scopes: Vec<Scope>,
    pub conditions: Vec<Chain>,
    /// Only a description or the story says it, so it counts if the samples keep it.
    pub is_suggested: bool,
    /// The story says it in passing, so if the samples keep it, its sentence is unread.
    pub is_hinted: bool,
    /// The fact is a formula of an unread sentence, which counts only if there are samples to keep it.
    pub is_salvaged: bool,
    /// The place of its sentence among all.
    pub sentence: usize,
    /// How many items stand before the end of that sentence, unless it is outside the input section.
    pub items_before: Option<usize>,
}
