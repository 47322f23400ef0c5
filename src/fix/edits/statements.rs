//! Edits of a whole statement: a stray one, its keyword and its indentation.

use super::{Kind, Proposer};
use crate::fix::code::{assignment, callee, is_block, is_field};
use crate::program::edits::Edit;
use crate::program::syntax::Node;

pub(super) fn is_a_print(statement: Node<'_>) -> bool {
    let is_noise = |name: &str| {
        name.starts_with("print")
            || ["puts", "putchar", "system", "freopen", "getch"].contains(&name)
    };
    statement.parts().into_iter().filter_map(callee).any(is_noise)
        || statement.text().trim_start_matches("std::").starts_with("cout")
}

/// The statement before or after this one in its block.
pub(super) fn sibling(statement: Node<'_>, step: isize) -> Option<Node<'_>> {
    let all = statement.parent().filter(|parent| is_block(*parent))?.parts();
    let own = all.iter().position(|other| other.id() == statement.id())?;
    all.get(own.checked_add_signed(step)?).copied()
}

impl Proposer<'_> {
    pub(super) fn of_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "expression_statement" | ";" if node.text() == ";" => self.of_stray_semicolon(node),
            "expression_statement" => {
                self.without(node);
                self.of_fall_through(node);
            }
            "break_statement" | "continue_statement" if node.parts().is_empty() => {
                let is_in_a_loop = node.ancestors().any(|it| self.code.is_any_loop(it));
                if is_in_a_loop {
                    let other = if node.kind() == "break_statement" { "continue" } else { "break" };
                    let ending = self.code.spelling([";", ";", ""]);
                    self.replace(Kind::Keyword, 2.0, node, format!("{other}{ending}"));
                    if let Some(exit) = self.exit_from(node) {
                        self.replace(Kind::Keyword, 0.5, node, exit);
                    }
                }
                self.without(node);
            }
            "return_statement" if !self.code.is_java() => self.without(node),
            "if_statement" | "while_statement" if !self.code.is_loop_macro(node) => {
                self.of_branch(node)
            }
            "elif" => self.replace(Kind::Keyword, 1.0, node, "if"),
            _ => {}
        }
        if self.code.is_python() && node.kind().ends_with("statement") {
            self.of_indentation(node);
        }
    }

    /// What ends the function here, or the script. In a lambda it would change the type for every edit.
    pub(super) fn exit_from(&self, place: Node<'_>) -> Option<&'static str> {
        if self.code.is_python() {
            return Some("exit()");
        }
        let kinds = ["lambda_expression", "function_definition", "method_declaration"];
        let function = place.ancestors().find(|outer| kinds.contains(&outer.kind()))?;
        match function.field("type").map(Node::text) {
            _ if function.kind() == "lambda_expression" => None,
            Some("void") => Some("return;"),
            _ if function.field("declarator")?.text().starts_with("main") => Some("return 0;"),
            _ => None,
        }
    }

    fn without(&mut self, statement: Node<'_>) {
        let code = self.code;
        let gives_first_value = |part: Node<'_>| matches!(assignment(part), Some((target, "=", _)) if code.variable(target).is_some_and(|it| it.lacks_value));
        if statement.descendants().any(gives_first_value) {
            return;
        }
        let rest_of_line = &code.text[statement.span().end..];
        let is_alone = code.indentation(statement).is_some()
            && rest_of_line.lines().next().is_none_or(|rest| rest.trim().is_empty());
        let has_siblings = sibling(statement, 1).or(sibling(statement, -1)).is_some();
        let text = match (is_alone && has_siblings, code.is_python()) {
            (true, _) => format!("{} {}", code.spelling(["//", "//", "#"]), code.source(statement)),
            (false, true) => "pass".to_owned(),
            (false, false) if statement.parent().is_some_and(is_block) => String::new(),
            (false, false) => "{}".to_owned(),
        };
        let kind = if is_a_print(statement) { Kind::StrayPrint } else { Kind::Deletion };
        self.replace(kind, 1.0, statement, text);
    }

    /// `for (…);`, whose body was meant to be what follows.
    fn of_stray_semicolon(&mut self, semicolon: Node<'_>) {
        let is_a_body = is_field(semicolon, "body") || is_field(semicolon, "consequence");
        if is_a_body && let Some(block) = semicolon.ancestors().find(|outer| is_block(*outer)) {
            self.add_reaching(
                block.span(),
                Kind::Mistyped,
                1.0,
                Edit::new(0, semicolon.span(), ""),
            );
        }
    }

    /// The last statement of a `case`, with no `break` after it.
    fn of_fall_through(&mut self, statement: Node<'_>) {
        let ends_a_case = |case: Node<'_>| {
            matches!(case.kind(), "case_statement" | "switch_block_statement_group")
                && case.span().end == statement.span().end
        };
        if statement.parent().is_some_and(ends_a_case) {
            self.replace(Kind::Mistyped, 0.5, statement, format!("{} break;", statement.text()));
        }
    }

    fn of_branch(&mut self, branch: Node<'_>) {
        let (code, start) = (self.code, branch.span().start);
        let Some(block) = branch.ancestors().find(|outer| is_block(*outer)) else { return };
        if branch.kind() == "while_statement" {
            return self.add_reaching(
                block.span(),
                Kind::Keyword,
                0.5,
                Edit::new(0, start..start + 5, "if"),
            );
        }
        if branch.field("alternative").is_none() {
            self.add(Kind::Keyword, 1.0, start..start + 2, "while");
            self.without(branch);
        }
        let before = code.text[..start].trim_end_matches([' ', '\t']);
        let follows_an_if = sibling(branch, -1).is_some_and(|other| other.kind() == "if_statement");
        if let Some(rest) = before.strip_suffix("else") {
            self.add_reaching(
                block.span(),
                Kind::Keyword,
                1.0,
                Edit::new(0, rest.len()..start, ""),
            );
        } else if follows_an_if {
            let chained =
                Edit::new(0, start..start + 2, code.spelling(["else if", "else if", "elif"]));
            self.add_reaching(block.span(), Kind::Keyword, 1.0, chained);
        }
    }

    /// The last statement of a block moves out of it, or the first after a block moves in.
    fn of_indentation(&mut self, statement: Node<'_>) {
        let code = self.code;
        let Some(own) = code.indentation(statement).filter(|_| !statement.text().contains('\n'))
        else {
            return;
        };
        let mut depths = Vec::new();
        let mut last = statement;
        while sibling(last, 1).is_none()
            && let Some(outer) = last.ancestors().find(|it| it.kind().ends_with("statement"))
        {
            depths.extend(code.indentation(outer));
            last = outer;
        }
        if let Some(before) = sibling(statement, -1) {
            let ends_with_it =
                |inner: &Node<'_>| is_block(*inner) && inner.span().end == before.span().end;
            depths.extend(
                before
                    .descendants()
                    .filter(ends_with_it)
                    .filter_map(|inner| code.indentation(inner)),
            );
        }
        let start = statement.span().start;
        for depth in depths {
            self.add(Kind::Indentation, 1.0, start - own.len()..start, depth);
        }
    }
}
