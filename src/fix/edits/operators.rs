//! Edits of an operator, and of what it joins.

use super::{Kind, Proposer};
use crate::fix::code::{Sort, assignment, binary, callee, condition, is_loop, operator_of};
use crate::program::syntax::Node;

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// Each operator, and those that it is mistaken for, the likeliest first.
const CONFUSIONS: [(&str, &[&str]); 26] = [
    ("+", &["-", "*"]),
    ("-", &["+", "%"]),
    ("*", &["+", "/", "//"]),
    ("/", &["//", "%", "*"]),
    ("//", &["%", "/", "*"]),
    ("%", &["/", "//"]),
    ("**", &["*"]),
    ("&", &["|", "&&", "^"]),
    ("|", &["&", "^"]),
    ("^", &["|", "&", "**"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("++", &["--"]),
    ("--", &["++"]),
    ("=", &["+=", "-=", "|=", "*="]),
    ("+=", &["=", "-=", "*="]),
    ("-=", &["+=", "="]),
    ("*=", &["+=", "="]),
    ("/=", &["//=", "%="]),
    ("//=", &["%="]),
    ("%=", &["/=", "//="]),
    ("|=", &["&=", "=", "^="]),
    ("&=", &["|=", "="]),
    ("^=", &["|=", "="]),
];

/// Higher binds tighter. Where C and Python differ, this is C's order.
pub(super) fn precedence(operator: &str) -> u8 {
    match operator {
        "**" => 10,
        "*" | "/" | "//" | "%" => 9,
        "+" | "-" => 8,
        "<<" | ">>" => 7,
        "&" | "^" | "|" => 3,
        "&&" | "and" => 2,
        "||" | "or" => 1,
        _ => 5,
    }
}

impl Proposer<'_> {
    pub(super) fn of_operator(&mut self, node: Node<'_>) {
        if let Some((left, operator, right)) = binary(node) {
            self.of_operands(node, (left, operator.text(), right));
        }
        match node.kind() {
            "unary_expression" | "unary_operator" | "not_operator" => {
                let operand = node.parts().pop().unwrap_or(node);
                self.replace(Kind::Operator, 1.0, node, operand.text());
            }
            kind if COMPARISONS.contains(&kind) => self.of_comparison(node),
            "<<" | ">>" if node.parent().is_some_and(|all| self.code.sort_of(all).is_number()) => {
                let other = if node.kind() == "<<" { ">>" } else { "<<" };
                self.replace(Kind::Operator, 0.5, node, other);
            }
            _ => self.of_sign(node),
        }
    }

    fn of_comparison(&mut self, sign: Node<'_>) {
        let is_compared =
            |whole: &Node<'_>| whole.kind() == "comparison_operator" || binary(*whole).is_some();
        let Some(whole) = sign.parent().filter(is_compared) else { return };
        let (own, code) = (sign.text(), self.code);
        let first = whole.parts().first().map_or(Sort::Unknown, |&left| code.sort_of(left));
        let has_no_order =
            code.is_java() && !matches!(first, Sort::Whole | Sort::Real | Sort::Char);
        for other in COMPARISONS {
            let is_an_order = other.starts_with(['<', '>']);
            if is_an_order && own[..1] == other[..1] {
                self.replace(Kind::Strictness, 1.0, sign, other);
            } else if !is_an_order || !has_no_order || own.starts_with(['<', '>']) {
                self.replace(Kind::Comparison, 1.0, sign, other);
            }
        }
        if own == "==" && whole.parent().is_some_and(|all| all.kind() == "expression_statement") {
            self.replace(Kind::Mistyped, 1.0, sign, "=");
        }
        if let (true, "==" | "!=", Some((left, _, right))) = (has_no_order, own, binary(whole))
            && first != Sort::Truth
        {
            let not = if own == "==" { "" } else { "!" };
            let call = format!("{not}{}.equals({})", left.text(), right.text());
            self.replace(Kind::Mistyped, 1.0, whole, call);
        }
    }

    fn of_sign(&mut self, sign: Node<'_>) {
        let Some((_, others)) = CONFUSIONS.iter().find(|(own, _)| *own == sign.kind()) else {
            return;
        };
        let (code, Some(whole)) = (self.code, sign.parent()) else { return };
        let target = assignment(whole).map(|(target, ..)| code.sort_of(target));
        if binary(whole).is_none() && target.is_none() && whole.kind() != "update_expression" {
            return;
        }
        let is_tested = |outer: Node<'_>| {
            condition(outer).is_some_and(|test| test.span().contains(&whole.span().start))
        };
        if sign.kind() == "=" && !code.is_python() && whole.ancestors().any(is_tested) {
            self.replace(Kind::Mistyped, 1.0, sign, "==");
        }
        let sort = target.unwrap_or_else(|| code.sort_of(whole));
        if !code.is_python() && !sort.is_number() && sort != Sort::Truth {
            return;
        }
        for (rank, other) in others.iter().enumerate() {
            let is_of_python = other.starts_with("//") || *other == "**";
            let suits_truth = other.contains(['|', '&']) || *other == "=";
            let suits =
                if is_of_python { code.is_python() } else { *other != "&&" || !code.is_python() };
            if suits && (sort != Sort::Truth || suits_truth || code.is_python()) {
                self.replace(Kind::Operator, 2.0 / (1 + 2 * rank) as f64, sign, *other);
            }
        }
    }

    fn of_operands(
        &mut self,
        whole: Node<'_>,
        (left, operator, right): (Node<'_>, &str, Node<'_>),
    ) {
        let code = self.code;
        let is_arithmetic = precedence(operator) > 6 && code.sort_of(whole).is_number();
        let is_logic = precedence(operator) < 3;
        if matches!(operator, "+" | "-") && right.text() == "1" {
            self.keep_only(Kind::NeedlessOne, 1.0, whole, left);
        }
        if is_arithmetic || is_logic || operator == "+" {
            self.keep_only(Kind::Operand, 1.0, whole, left);
            self.keep_only(Kind::Operand, 0.7, whole, right);
        }
        let between = &code.text[left.span().end..right.span().start];
        if is_arithmetic && !matches!(operator, "+" | "*") || operator == "+" && !is_arithmetic {
            let exchanged = [right.text(), between, left.text()].concat();
            self.replace(Kind::Exchange, 0.7, whole, exchanged);
        }
        if is_arithmetic && (operator == "//" || operator == "/" && !code.is_python()) {
            let [plus, minus] = ["+", "-"].map(|sign| code.spaced(whole, sign));
            let is_a_sum =
                |inner: &Node<'_>| operator_of(*inner).is_some_and(|sign| precedence(sign) >= 8);
            let inner = left
                .parts()
                .pop()
                .filter(|inner| left.kind() == "parenthesized_expression" && is_a_sum(inner));
            let rest = match right.text().parse::<u64>() {
                Ok(divisor @ 1..) => (divisor - 1).to_string(),
                _ => format!("{}{minus}1", right.text()),
            };
            self.replace(
                Kind::MissingOne,
                1.5,
                left,
                format!("({}{plus}{rest})", inner.unwrap_or(left).text()),
            );
        }
        if code.sort_of(whole) != Sort::Unknown {
            self.of_brackets(whole, (left, operator, right), is_arithmetic);
        }
    }

    /// Brackets go too where they would hold a single operand.
    fn keep_only(&mut self, kind: Kind, fit: f64, whole: Node<'_>, operand: Node<'_>) {
        let is_needless = |outer: &Node<'_>| {
            let is_an_operand = outer.parent().is_some_and(|all| binary(all).is_some());
            outer.kind() == "parenthesized_expression" && is_an_operand && binary(operand).is_none()
        };
        self.replace(
            kind,
            fit,
            whole.parent().filter(is_needless).unwrap_or(whole),
            operand.text(),
        );
    }

    fn of_brackets(
        &mut self,
        whole: Node<'_>,
        (left, operator, right): (Node<'_>, &str, Node<'_>),
        is_arithmetic: bool,
    ) {
        let code = self.code;
        // A last term may belong within the bracket before it.
        if matches!(operator, "+" | "-") && is_arithmetic && left.text().ends_with([')', ']']) {
            let closing = left.span().end - 1;
            let moved =
                [&code.text[closing + 1..right.span().end], &code.text[closing..=closing]].concat();
            self.add(Kind::Brackets, 0.7, closing..right.span().end, moved);
        }
        if matches!(operator, "+" | "-")
            && is_arithmetic
            && code.text[right.span().end..].starts_with([')', ']'])
        {
            let (term, closing) = (left.span().end..right.span().end, right.span().end);
            let moved = [&code.text[closing..=closing], &code.text[term.clone()]].concat();
            self.add(Kind::Brackets, 0.5, term.start..closing + 1, moved);
        }
        // The other way of bracketing three operands.
        let is_logic = |part: Node<'_>| operator_of(part).is_some_and(|sign| precedence(sign) < 3);
        if let Some((middle, ..)) = binary(right)
            && is_logic(right) == is_logic(whole)
        {
            let span = left.span().start..middle.span().end;
            self.add(Kind::Brackets, 1.0, span.clone(), format!("({})", &code.text[span]));
        }
        if let Some((.., middle)) = binary(left)
            && (operator_of(left) != Some(operator) || matches!(operator, "-" | "/" | "//"))
            && is_logic(left) == is_logic(whole)
            && code.sort_of(left) == code.sort_of(whole)
        {
            let span = middle.span().start..right.span().end;
            self.add(Kind::Brackets, 1.0, span.clone(), format!("({})", &code.text[span]));
        }
    }
}

/// Whether the node is what a loop counts up to.
pub(super) fn is_a_loops_bound(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_tested = |outer: Node<'_>| is_loop(outer) && binary(parent).is_some();
    parent.parent().is_some_and(|outer| callee(outer) == Some("range") || is_tested(outer))
}
