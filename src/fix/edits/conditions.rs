//! Edits of what an `if` or a loop tests.

use super::{Kind, Proposer};
use crate::fix::code::{binary, callee, condition, is_field, operator_of};
use crate::program::syntax::Node;

/// So many of the nearest variables are tested in a guard, and so many against each other.
const MOST_GUARDED: usize = 5;
const MOST_PAIRED: usize = 4;

impl Proposer<'_> {
    pub(super) fn of_condition(&mut self, node: Node<'_>) {
        if callee(node) == Some("range") && self.code.is_python() {
            self.of_range(node);
        }
        if let ("conditional_expression" | "ternary_expression", &[first, second, last]) =
            (node.kind(), &node.parts()[..])
        {
            let chosen = if self.code.is_python() { first } else { second };
            self.add_several(
                Kind::Exchange,
                2.0,
                &[(chosen.span(), last.text()), (last.span(), chosen.text())],
            );
        }
        let Some(test) = condition(node).filter(|_| !self.code.is_loop_macro(node)) else { return };
        let (code, own) = (self.code, test.text());
        if binary(test).is_none() && !own.starts_with('!') && test.kind() != "not_operator" {
            self.replace(
                Kind::Operator,
                1.0,
                test,
                format!("{}{own}", code.spelling(["!", "!", "not "])),
            );
        }
        if operator_of(test).is_some_and(|sign| matches!(sign, "&" | "%" | "in")) {
            let negated = if code.is_python() { format!("not {own}") } else { format!("!({own})") };
            self.replace(Kind::Operator, 1.0, test, negated);
        }
        if test.kind() == "comma_expression" {
            self.replace(Kind::Mistyped, 1.0, test, own.replace(',', " && "));
        }
        if node.kind() == "for_statement" {
            self.of_counting(node, test);
        } else {
            self.with_guards(test);
        }
    }

    fn with_guards(&mut self, test: Node<'_>) {
        let code = self.code;
        let [and, or] = code.spelling([["&&", "||"], ["&&", "||"], ["and", "or"]]);
        let is_a_choice = operator_of(test) == Some(or);
        let own = if is_a_choice { format!("({})", test.text()) } else { test.text().to_owned() };
        let near = code.whole_numbers_near(test);
        for (rank, one) in near.iter().enumerate().take(MOST_GUARDED) {
            let mut guards =
                vec![(and, "!=", "0", 2.0), (and, ">", "0", 1.5), (and, ">=", "0", 1.0)];
            guards.extend([(and, "!=", "1", 1.0), (and, "!=", "2", 0.7), (and, "==", "0", 0.7)]);
            guards.extend([(or, "==", "0", 1.5), (or, "==", "1", 1.5), (or, "==", "2", 0.7)]);
            guards.extend([(and, "% 2 ==", "0", 0.5), (and, "% 2 ==", "1", 0.5)]);
            for other in near.iter().take(MOST_PAIRED).skip(rank + 1) {
                guards.extend(
                    ["!=", "<", ">", "<=", ">=", "=="].map(|sign| (and, sign, *other, 0.6)),
                );
                guards.push((or, "==", other, 0.6));
            }
            for (joint, sign, other, fit) in guards {
                let first = if joint == and { &own } else { test.text() };
                let text = format!("{first} {joint} {one}{}{other}", code.spaced(test, sign));
                self.replace(Kind::Guard, fit * 3.0 / (3 + rank) as f64, test, text);
            }
        }
    }

    /// A loop that counts from 0 where it should from 1, or the other way.
    fn of_counting(&mut self, whole: Node<'_>, test: Node<'_>) -> Option<()> {
        let start = whole.field("initializer").or_else(|| whole.field("init"))?;
        let first = start.tokens().into_iter().rfind(|token| token.text() != ";")?;
        let (_, sign, _) = binary(test)?;
        let (other_first, other_sign) = match (first.text(), sign.text()) {
            ("0", "<") => ("1", "<="),
            ("1", "<=") => ("0", "<"),
            _ => return None,
        };
        self.add_several(
            Kind::NearNumber,
            0.5,
            &[(first.span(), other_first), (sign.span(), other_sign)],
        );
        Some(())
    }

    fn of_range(&mut self, call: Node<'_>) {
        let arguments = call.field("arguments").map_or(Vec::new(), Node::parts);
        match arguments[..] {
            [end] => {
                self.replace(Kind::NearNumber, 0.6, end, format!("1, {}", end.text()));
                let plus = self.code.spaced(call, "+");
                self.replace(Kind::NearNumber, 0.4, end, format!("1, {}{plus}1", end.text()));
            }
            [start, end] => {
                self.add(Kind::NearNumber, 1.1, start.span().start..end.span().start, "")
            }
            _ => {}
        }
        if is_field(call, "right") {
            self.replace(Kind::Wrapping, 1.0, call, format!("reversed({})", call.text()));
        }
    }
}
