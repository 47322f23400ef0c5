//! The edits that are worth trying on a source, the likeliest first. Each changes one line.

mod conditions;
mod insertions;
mod kinds;
mod names;
mod numbers;
mod operators;
mod outside;
mod repeats;
mod resets;
mod statements;
mod strings;
mod types;
mod values;

use std::ops::Range;

pub use kinds::Kind;
pub use outside::unsafe_line;
use rustc_hash::FxHashSet;

use super::code::{Code, is_block};
use crate::program::edits::Edit;
use crate::program::syntax::Node;

/// What is known of the problem and the failure, apart from the source.
#[derive(Default)]
pub struct Clues {
    /// The counterexample's answer, and what the solution has printed.
    pub expected: String,
    pub actual: String,
    /// The words of the answers that are known.
    pub words: Vec<String>,
    /// The numbers that the statement names.
    pub numbers: Vec<i128>,
    pub modulus: Option<u64>,
}

/// An edit that may mend the solution.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub edit: Edit,
    pub kind: Kind,
    /// Only its ratio to another's means anything.
    pub odds: f64,
    /// The code whose meaning it changes, which may be more than it replaces.
    pub reach: Range<usize>,
    /// From the first line of its statement to its own.
    pub lines: Range<usize>,
}

impl Candidate {
    pub fn line(&self) -> usize {
        self.lines.end - 1
    }
}

/// The edits so far, and the node that is being looked at.
struct Proposer<'a> {
    code: &'a Code<'a>,
    clues: &'a Clues,
    /// The source's own modulus, or else the statement's.
    modulus: Option<String>,
    /// The source's strings and characters, with their quotes.
    strings: Vec<&'a str>,
    /// What no edit may touch: see [`outside::spans`] and [`types::first_stores`].
    fixed: Vec<Range<usize>>,
    node: Node<'a>,
    found: Vec<Candidate>,
}

impl Proposer<'_> {
    /// `fit` says how much likelier this edit is than the usual one of its kind.
    fn add(&mut self, kind: Kind, fit: f64, span: Range<usize>, text: impl Into<String>) {
        self.add_reaching(span.clone(), kind, fit, Edit::new(0, span, text));
    }

    fn replace(&mut self, kind: Kind, fit: f64, node: Node<'_>, text: impl Into<String>) {
        self.add(kind, fit, node.span(), text);
    }

    fn add_reaching(&mut self, reach: Range<usize>, kind: Kind, fit: f64, edit: Edit) {
        let (code, node) = (self.code, self.node);
        let before = &code.text[edit.span.clone()];
        if before == edit.text || before.contains('\n') || edit.text.contains('\n') {
            return;
        }
        let removes_the_call = matches!(kind, Kind::StrayPrint | Kind::Deletion)
            && outside::is_such_a_call(code, node);
        let is_touched =
            |span: &Range<usize>| span.start < edit.span.end && edit.span.start < span.end;
        if !removes_the_call && self.fixed.iter().any(is_touched) {
            return;
        }
        let starts_a_step = |own: &Node<'_>| {
            matches!(own.kind(), "elif_clause") || own.parent().is_some_and(is_block)
        };
        // A new keyword or indentation can make a line run that has not, if the statement around it has.
        let moves = code.is_python() && matches!(kind, Kind::Keyword | Kind::Indentation);
        let mut steps = [node].into_iter().chain(node.ancestors()).filter(starts_a_step);
        let statement = if moves { steps.take(2).last() } else { steps.next() };
        let line = code.lines.number_at(edit.span.start);
        let lines = code.line_of(statement.unwrap_or(node)).min(line)..line + 1;
        self.found.push(Candidate { edit, kind, odds: kind.odds() * fit, reach, lines });
    }
}

/// Of several edits with one result, only the likeliest is kept.
pub fn candidates<'a>(code: &'a Code<'a>, clues: &'a Clues) -> Vec<Candidate> {
    let mut proposer = Proposer {
        modulus: values::modulus_of(code).or(clues.modulus.map(|value| value.to_string())),
        strings: strings::all_of(code),
        fixed: [outside::spans(code), types::first_stores(code)].concat(),
        node: code.syntax.root(),
        found: Vec::new(),
        code,
        clues,
    };
    for node in code.editable_nodes() {
        proposer.node = node;
        proposer.of_operator(node);
        proposer.of_name(node);
        proposer.of_number(node);
        proposer.of_string(node);
        proposer.of_value(node);
        proposer.of_type(node);
        proposer.of_condition(node);
        proposer.of_statement(node);
        proposer.with_resets(node);
        proposer.with_insertions(node);
    }
    let mut found = proposer.found;
    sort_by_odds(&mut found);
    found.extend(repeats::joined(code.text, &found));
    sort_by_odds(&mut found);
    let mut seen = FxHashSet::default();
    found.retain(|Candidate { edit, .. }| {
        let line = code.lines.around(edit.span.start);
        let [before, after] = [line.start..edit.span.start, edit.span.end..line.end];
        let changed = [&code.text[before], &edit.text, &code.text[after]].concat();
        let indentation = changed.len() - changed.trim_start().len();
        let is_of_a_string = edit.text.contains(['"', '\'']);
        let essence = if is_of_a_string { changed } else { changed.replace(' ', "") };
        seen.insert((line.start, indentation, essence))
    });
    found
}

pub fn sort_by_odds(candidates: &mut [Candidate]) {
    candidates.sort_by(|one, other| other.odds.total_cmp(&one.odds));
}

#[cfg(test)]
mod tests;
