//! A solution's source, as far as it has to be understood to edit it.

mod macros;
mod sorts;
mod variables;

use std::ops::Range;

pub use macros::with_loops_as_ifs;
pub use sorts::Sort;
pub use variables::Variable;

use crate::program::syntax::{Grammar, Node, Syntax};

/// A longer line is a table, and no place for a slip that one edit mends.
const LONGEST_LINE: usize = 400;

pub struct Code<'a> {
    pub text: &'a str,
    /// Of the text that [`with_loops_as_ifs`] gives, whose places are the same.
    pub syntax: &'a Syntax<'a>,
    pub lines: Lines,
    /// The text with blanks in place of the code that nothing uses.
    used: &'a str,
    variables: Vec<Variable<'a>>,
}

/// Where each line of a text starts, and where the text ends.
#[derive(Clone)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self([0].into_iter().chain(later).chain([text.len() + 1]).collect())
    }

    /// From 1.
    pub fn number_at(&self, place: usize) -> usize {
        self.0.partition_point(|&start| start <= place)
    }

    /// The line's bytes, without its line feed.
    pub fn span(&self, number: usize) -> Range<usize> {
        self.0[number - 1]..self.0[number] - 1
    }

    pub fn around(&self, place: usize) -> Range<usize> {
        self.span(self.number_at(place))
    }
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, syntax: &'a Syntax<'a>, used: &'a str) -> Self {
        let mut code = Self { text, syntax, lines: Lines::of(text), used, variables: Vec::new() };
        code.find_variables();
        code
    }

    pub fn grammar(&self) -> Grammar {
        self.syntax.grammar
    }

    pub fn is_python(&self) -> bool {
        self.grammar() == Grammar::Python
    }

    pub fn is_java(&self) -> bool {
        self.grammar() == Grammar::Java
    }

    /// The one of these that suits C and C++, Java, or Python.
    pub fn spelling<T>(&self, [like_c, java, python]: [T; 3]) -> T {
        match self.grammar() {
            Grammar::C | Grammar::Cpp => like_c,
            Grammar::Java => java,
            Grammar::Python => python,
        }
    }

    pub fn source(&self, node: Node<'_>) -> &'a str {
        &self.text[node.span()]
    }

    pub fn line_of(&self, node: Node<'_>) -> usize {
        self.lines.number_at(node.span().start)
    }

    pub fn is_used(&self, span: Range<usize>) -> bool {
        self.used.as_bytes()[span].iter().any(|byte| !byte.is_ascii_whitespace())
    }

    /// The nodes that start on a line which may be edited.
    pub fn editable_nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.syntax.nodes().filter(|node| {
            let line = self.lines.around(node.span().start);
            line.len() <= LONGEST_LINE && self.is_used(line)
        })
    }

    /// What stands before the node on its line, if that is only blanks.
    pub fn indentation(&self, node: Node<'_>) -> Option<&'a str> {
        let start = node.span().start;
        let before = &self.text[self.lines.around(start).start..start];
        before.trim().is_empty().then_some(before)
    }

    /// Whether the node is a loop that a macro writes, and only reads as an `if`.
    pub fn is_loop_macro(&self, node: Node<'_>) -> bool {
        node.kind() == "if_statement" && self.source(node).get(..2) != node.text().get(..2)
    }

    pub fn is_any_loop(&self, node: Node<'_>) -> bool {
        is_loop(node) || self.is_loop_macro(node)
    }

    /// An operator with the blanks that the node's line puts around its own.
    pub fn spaced(&self, node: Node<'_>, operator: &str) -> String {
        let line = self.text[self.lines.around(node.span().start)].trim();
        let line = line.replace("++", "").replace("--", "").into_bytes();
        let is_tight = |three: &[u8]| {
            b"+-*/%=<>".contains(&three[1])
                && (three[0].is_ascii_alphanumeric() || b")]".contains(&three[0]))
                && three[2] != b' '
        };
        let is_loose = |three: &[u8]| b"+-*/%=<>".contains(&three[1]) && three[0] == b' ';
        let has_words = operator.contains(char::is_alphabetic);
        if !has_words && line.windows(3).any(is_tight) && !line.windows(3).any(is_loose) {
            operator.to_owned()
        } else {
            format!(" {operator} ")
        }
    }
}

/// The operands and the operator of any binary expression.
pub fn binary(node: Node<'_>) -> Option<(Node<'_>, Node<'_>, Node<'_>)> {
    match node.kind() {
        "binary_expression" | "binary_operator" | "boolean_operator" => {
            Some((node.field("left")?, node.field("operator")?, node.field("right")?))
        }
        "comparison_operator" => match node.parts()[..] {
            [left, right] => Some((left, node.field("operators")?, right)),
            _ => None,
        },
        _ => None,
    }
}

pub fn operator_of(node: Node<'_>) -> Option<&str> {
    binary(node).map(|(_, operator, _)| operator.text())
}

/// The target, the operator and the value of any assignment.
pub fn assignment(node: Node<'_>) -> Option<(Node<'_>, &str, Node<'_>)> {
    if !["assignment_expression", "assignment", "augmented_assignment"].contains(&node.kind()) {
        return None;
    }
    let operator = node.field("operator").map_or("=", Node::text);
    Some((node.field("left")?, operator, node.field("right")?))
}

/// The last name of what a call calls, such as `max` for `Math.max(a, b)`.
pub fn callee(node: Node<'_>) -> Option<&str> {
    let name = match node.kind() {
        "call" | "call_expression" => node.field("function")?,
        "method_invocation" => node.field("name")?,
        _ => return None,
    };
    name.text().rsplit(['.', ':', '>']).next()
}

/// The condition of an `if` or a loop, without the brackets that the language demands.
pub fn condition(statement: Node<'_>) -> Option<Node<'_>> {
    let whole = statement.field("condition")?;
    match whole.kind() {
        "condition_clause" => whole.field("value").filter(|value| value.kind() != "declaration"),
        "parenthesized_expression" => whole.parts().pop(),
        _ => Some(whole),
    }
}

pub fn is_block(node: Node<'_>) -> bool {
    ["block", "compound_statement", "module", "constructor_body"].contains(&node.kind())
}

pub fn is_loop(node: Node<'_>) -> bool {
    ["for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement"]
        .contains(&node.kind())
}

pub fn is_number(node: Node<'_>) -> bool {
    let kind = node.kind();
    ["number_literal", "integer", "float", "decimal_floating_point_literal"].contains(&kind)
        && node.text().contains(|sign: char| sign.is_ascii_digit())
        || kind.ends_with("integer_literal")
}

/// Whether `child` is this field of its parent.
pub fn is_field(child: Node<'_>, name: &str) -> bool {
    let field = child.parent().and_then(|parent| parent.field(name));
    field.is_some_and(|field| field.id() == child.id())
}

pub fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
