//! Edits that add a missing statement to a line.

use super::statements::{is_a_print, sibling};
use super::{Kind, Proposer};
use crate::fix::code::{assignment, is_block};
use crate::program::edits::Edit;
use crate::program::syntax::Node;

const MOST_COUNTERS: usize = 3;
/// Each branch looks through its loop, so a huge loop is read only in part.
const MOST_NODES: usize = 2_000;
const MOST_COPIED: usize = 6;
/// A longer answer is no word for a case that was left out.
const LONGEST_WORD: usize = 20;

/// The variable that the node adds to or multiplies.
fn counter_of(node: Node<'_>) -> Option<Node<'_>> {
    match assignment(node) {
        Some((target, "+=" | "*=", _)) => Some(target),
        None if node.kind() == "update_expression" => node.parts().pop(),
        _ => None,
    }
}

/// Whether the statement is a plain one on one line, perhaps under a condition.
fn is_an_update(statement: Node<'_>) -> bool {
    let is_simple = match statement.kind() {
        "expression_statement" => true,
        "if_statement" => statement.field("alternative").is_none(),
        _ => false,
    };
    let is_a_jump =
        |part: Node<'_>| matches!(part.kind(), "break_statement" | "continue_statement");
    is_simple && !statement.text().contains('\n') && !statement.descendants().any(is_a_jump)
}

impl Proposer<'_> {
    pub(super) fn with_insertions(&mut self, node: Node<'_>) {
        let is_in_a_block = node.parent().is_some_and(is_block);
        if self.code.is_any_loop(node) && is_in_a_block {
            self.before_loop(node);
            self.after_loop(node);
        } else if node.kind() == "expression_statement" {
            self.after_branch(node);
        } else if node.kind() == "if_statement" && node.field("alternative").is_none() {
            self.with_else(node);
        }
    }

    /// The numbers that this code counts with, and that are known at the place.
    fn counters<'n>(&self, within: Node<'n>, place: Node<'_>) -> Vec<&'n str> {
        let known = self.code.neighbours(place, |variable| variable.sort.is_number());
        let counted = Vec::from_iter(
            within.descendants().take(MOST_NODES).filter_map(counter_of).map(Node::text),
        );
        let own = |name: &str| counted.iter().copied().find(|other| *other == name);
        known.into_iter().filter_map(own).take(MOST_COUNTERS).collect()
    }

    /// Each statement that starts one of these counters afresh, and its fit.
    fn restarts(&self, counters: &[&str], place: Node<'_>) -> Vec<(String, f64)> {
        let (equals, end) = (self.code.spaced(place, "="), self.code.spelling([";", ";", ""]));
        let both = |name| {
            [0, 1].map(|value| {
                (format!("{name}{equals}{value}{end}"), 1.0 / (1.0 + f64::from(value)))
            })
        };
        counters.iter().flat_map(both).collect()
    }

    /// A counter that the last use has left behind. In Python nothing can stand before a loop.
    fn before_loop(&mut self, whole: Node<'_>) {
        if self.code.is_python() {
            return;
        }
        let start = whole.span().start;
        for (restart, fit) in self.restarts(&self.counters(whole, whole), whole) {
            let edit = Edit::new(0, start..start, format!("{restart} "));
            self.add_reaching(whole.span(), Kind::Reset, fit / 2.0, edit);
        }
    }

    /// What a loop does at the end of each group, and has not done for the last.
    fn after_loop(&mut self, whole: Node<'_>) {
        let code = self.code;
        let Some(next) = sibling(whole, 1) else { return };
        let is_simple = matches!(next.kind(), "expression_statement" | "return_statement");
        let is_in_a_branch = |part: &Node<'_>| {
            let mut outer = part.ancestors().take_while(|outer| outer.id() != whole.id());
            outer.any(|outer| outer.kind() == "if_statement")
        };
        let is_known_after = |part: &Node<'_>| {
            let mut names = part.descendants().filter(|name| code.used_by(*name).is_some());
            names.all(|name| !code.neighbours(next, |it| it.name == name.text()).is_empty())
        };
        let updates = whole.descendants().skip(1).filter(|part| is_an_update(*part));
        for update in updates.filter(is_in_a_branch).filter(is_known_after).take(MOST_COPIED) {
            let (copy, start, end) = (code.source(update), next.span().start, whole.span().end);
            if !code.is_python() {
                let edit = Edit::new(0, end..end, format!(" {copy}"));
                self.add_reaching(whole.span(), Kind::Insertion, 1.0, edit);
            } else if is_simple && update.kind() == "expression_statement" {
                self.add(Kind::Insertion, 1.0, start..start, format!("{copy}; "));
            }
        }
    }

    /// A branch that should have ended the loop or the program, or started a counter afresh.
    fn after_branch(&mut self, statement: Node<'_>) {
        let code = self.code;
        let Some(parent) = statement.parent() else { return };
        let owner = if is_block(parent) { parent.parent() } else { Some(parent) };
        let is_in_a_branch = owner.is_some_and(|owner| {
            matches!(owner.kind(), "if_statement" | "else_clause" | "elif_clause")
                && !code.is_loop_macro(owner)
        });
        if !is_in_a_branch || sibling(statement, 1).is_some() {
            return;
        }
        let fit = if is_a_print(statement) { 4.0 } else { 1.0 };
        let mut missing = Vec::new();
        if let Some(around) = statement.ancestors().find(|outer| code.is_any_loop(*outer)) {
            let end = code.spelling([";", ";", ""]);
            missing.extend(["break", "continue"].map(|jump| (format!("{jump}{end}"), fit)));
            let restarts = self.restarts(&self.counters(around, around), statement);
            missing.extend(restarts.into_iter().map(|(restart, fit)| (restart, fit / 2.0)));
        }
        if is_a_print(statement) {
            missing.extend(self.exit_from(statement).map(|exit| (exit.to_owned(), fit)));
        }
        for (added, fit) in missing {
            let both =
                format!("{}{} {added}", code.source(statement), code.spelling(["", "", ";"]));
            let text = if is_block(parent) { both } else { format!("{{ {both} }}") };
            self.replace(Kind::Insertion, fit, statement, text);
        }
    }

    /// A run that the other case should end, or an answer that the other case should get.
    fn with_else(&mut self, branch: Node<'_>) {
        let (code, end) = (self.code, branch.span().end);
        if code.is_python() || code.is_loop_macro(branch) || !branch.text().ends_with([';', '}']) {
            return;
        }
        let mut missing = Vec::new();
        if let Some(around) = branch.ancestors().find(|outer| code.is_any_loop(*outer)) {
            missing = self.restarts(&self.counters(branch, around), branch);
        }
        let word = self.clues.expected.trim();
        let is_a_word = (1..=LONGEST_WORD).contains(&word.len())
            && word.chars().all(|sign| sign.is_ascii_alphanumeric() || " -".contains(sign));
        if is_a_word && self.clues.actual.trim().is_empty() && branch.descendants().any(is_a_print)
        {
            let print = code.spelling(["puts", "System.out.println", "print"]);
            missing.push((format!("{print}(\"{word}\");"), 4.0));
        }
        for (added, fit) in missing {
            // The edit takes in the last sign, so that it stays within whatever wraps the branch.
            let last = end - 1..end;
            let edit = Edit::new(0, last.clone(), format!("{} else {added}", &code.text[last]));
            self.add_reaching(branch.span(), Kind::Insertion, fit, edit);
        }
    }
}
