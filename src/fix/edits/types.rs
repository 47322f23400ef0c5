//! Edits that give a number of C, C++ or Java more bits.

use std::ops::Range;

use super::{Kind, Proposer};
use crate::fix::code::{Code, Sort, assignment, binary, is_field, is_number};
use crate::program::syntax::Node;

/// Each word, and its wider form.
const WIDER: [&[(&str, &str)]; 3] = [
    &[
        ("int", "long long"),
        ("long", "long long"),
        ("short", "int"),
        ("char", "int"),
        ("float", "double"),
        ("double", "long double"),
        ("INT_MAX", "LLONG_MAX"),
        ("INT_MIN", "LLONG_MIN"),
        ("abs", "llabs"),
        ("sqrt", "sqrtl"),
        ("pow", "powl"),
        ("stoi", "stoll"),
        ("__builtin_popcount", "__builtin_popcountll"),
    ],
    &[
        ("int", "long"),
        ("float", "double"),
        ("Integer", "Long"),
        ("nextInt", "nextLong"),
        ("parseInt", "parseLong"),
    ],
    &[],
];

/// Where Java's constructors store to a final field. Without that store, the errors would be far from the edit.
pub(super) fn first_stores(code: &Code<'_>) -> Vec<Range<usize>> {
    let store = |node: Node<'_>| {
        let (target, _, value) = assignment(node)?;
        let name = target.field("field").unwrap_or(target);
        code.has_final_field(name.text()).then_some(target.span().start..value.span().start)
    };
    let constructors = code.syntax.nodes().filter(|node| node.kind() == "constructor_body");
    constructors.flat_map(Node::descendants).filter_map(store).collect()
}

impl Proposer<'_> {
    pub(super) fn of_type(&mut self, node: Node<'_>) {
        if self.code.is_python() {
            return;
        }
        if matches!(node.kind(), "declaration" | "local_variable_declaration" | "field_declaration")
        {
            self.of_declaration(node);
        }
        if let Some(wider) = self.wider(node) {
            self.replace(Kind::WiderType, 0.7, node, wider);
        }
        let is_an_initial_zero = node.text() == "0"
            && node.parent().is_some_and(|parent| {
                is_field(node, "value")
                    && parent.parent().is_some_and(|all| all.text().starts_with(['v', 'a']))
                    || parent.kind() == "argument_list" && parent.text().contains("end()")
            });
        if is_number(node) && is_an_initial_zero {
            self.replace(Kind::WiderType, 1.0, node, self.code.spelling(["0LL", "0L", ""]));
        }
        if let Some((left, operator, _)) = binary(node)
            && binary(left).is_none()
            && self.code.sort_of(node) == Sort::Whole
        {
            self.of_operation(left, operator.text());
        }
    }

    fn wider(&self, word: Node<'_>) -> Option<&'static str> {
        let (_, wider) = self.code.spelling(WIDER).iter().find(|(own, _)| *own == word.text())?;
        let is_within_a_type = word.parent().is_some_and(|all| {
            all.text().split_whitespace().any(|other| {
                all.kind() == "sized_type_specifier" && other != word.text()
                    || all.text() == "long long"
            })
        });
        let is_of_main = self.code.text[word.span().end..].trim_start().starts_with("main");
        (word.parts().is_empty() && !is_within_a_type && !is_of_main).then_some(wider)
    }

    fn of_declaration(&mut self, declaration: Node<'_>) {
        // Java names the type again after `new`, and in what reads the number.
        let tokens = declaration.tokens().into_iter();
        let changes =
            Vec::from_iter(tokens.filter_map(|word| Some((word.span(), self.wider(word)?))));
        self.add_several(Kind::WiderType, 1.0, &changes);
        if let Some(own) = declaration.field("type").filter(|own| own.text() == "long int") {
            self.replace(Kind::WiderType, 1.0, own, "long long");
        }
        let is_local = declaration.parent().is_some_and(|all| all.kind() == "compound_statement");
        for declarator in declaration.fields("declarator").into_iter().filter(|_| is_local) {
            let zero = match declarator.kind() {
                "identifier" if self.code.sort_of(declarator).is_number() => "0",
                "array_declarator" => "{0}",
                _ => continue,
            };
            let text = format!("{}{}{zero}", declarator.text(), self.code.spaced(declaration, "="));
            self.replace(Kind::Initialisation, 1.0, declarator, text);
        }
    }

    /// Its first operand decides how wide the whole of it is.
    fn of_operation(&mut self, first: Node<'_>, operator: &str) {
        let (code, own) = (self.code, first.text());
        let widened = match is_number(first) {
            true => format!("{own}{}", code.spelling(["LL", "L", ""])),
            false => format!("{}{own}", code.spelling(["(long long)", "(long) ", ""])),
        };
        let is_wide =
            own.ends_with(['L', 'l']) && is_number(first) || first.kind() == "cast_expression";
        match operator {
            "*" | "<<" if !is_wide => self.replace(Kind::WiderType, 0.5, first, widened),
            "+" if !is_wide => self.replace(Kind::WiderType, 0.05, first, widened),
            "/" => self.replace(Kind::Wrapping, 1.5, first, format!("(double){own}")),
            _ => {}
        }
    }
}
