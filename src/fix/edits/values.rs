//! Edits that add something to a value: one, a modulus, a function or another variable.

use rustc_hash::FxHashMap;

use super::names::is_written;
use super::operators::{is_a_loops_bound, precedence};
use super::{Kind, Proposer};
use crate::fix::code::{
    Code, Sort, assignment, binary, callee, condition, is_field, is_number, operator_of,
};
use crate::program::constants;
use crate::program::syntax::Node;

/// A smaller number after `%` takes digits apart, and is no modulus of the answer.
pub(super) const SMALLEST_MODULUS: i128 = 1_000;
const MOST_TERMS: usize = 5;

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// The value is stored, returned or printed.
    Result,
    Bound,
    /// An index, an argument or one side of a comparison.
    Whole,
    /// An operand of something that binds tighter than a sum.
    Factor,
}

/// What the source most often takes a remainder by.
pub(super) fn modulus_of(code: &Code<'_>) -> Option<String> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for node in code.editable_nodes() {
        let divisor = match (binary(node), assignment(node)) {
            (Some((_, operator, right)), _) if operator.text() == "%" => right,
            (_, Some((_, "%=", right))) => right,
            _ if node.kind() == "identifier" && node.text().eq_ignore_ascii_case("mod") => node,
            _ => continue,
        };
        let is_large =
            constants::literal(divisor.text()).is_some_and(|value| value >= SMALLEST_MODULUS);
        if is_large || divisor.kind() == "identifier" {
            *counts.entry(divisor.text()).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|&(name, count)| (count, name)).map(|(name, _)| name.to_owned())
}

fn is_printed(value: Node<'_>) -> bool {
    let call = value.parent().and_then(Node::parent).and_then(callee);
    let is_streamed = |parent: Node<'_>| {
        operator_of(parent) == Some("<<")
            && parent.text().trim_start_matches("std::").starts_with("cout")
    };
    call.is_some_and(|name| name.starts_with("print") || name == "append")
        || value.parent().is_some_and(is_streamed) && is_field(value, "right")
}

/// How tightly the expression holds together, as [`precedence`] counts.
fn tightness(value: Node<'_>) -> u8 {
    let is_loose = ["conditional_expression", "ternary_expression"].contains(&value.kind());
    if is_loose { 0 } else { operator_of(value).map_or(u8::MAX, precedence) }
}

fn bracketed(value: Node<'_>, least_tightness: u8) -> String {
    if tightness(value) < least_tightness {
        format!("({})", value.text())
    } else {
        value.text().to_owned()
    }
}

impl Proposer<'_> {
    fn place_of(&self, value: Node<'_>) -> Option<Place> {
        let parent = value.parent()?;
        let is_stored = is_field(value, "right") && assignment(parent).is_some()
            || is_field(value, "value") && parent.kind().ends_with("declarator");
        let is_of_a_macro = |outer: Node<'_>| {
            self.code.is_loop_macro(outer)
                && condition(outer).is_some_and(|all| {
                    all.span().contains(&value.span().start)
                        && all.span().start != value.span().start
                })
        };
        Some(match (parent.kind(), operator_of(parent).map(precedence)) {
            _ if is_written(value) || assignment(value).is_some() => return None,
            _ if is_stored || is_printed(value) || parent.kind() == "return_statement" => {
                Place::Result
            }
            _ if is_a_loops_bound(value) => Place::Bound,
            ("comma_expression", _) if parent.ancestors().any(is_of_a_macro) => Place::Bound,
            (_, Some(5)) | ("comparison_operator", _) => Place::Whole,
            (_, Some(7 | 9 | 10)) => Place::Factor,
            ("subscript_expression" | "array_access" | "subscript", _)
                if parent.span().start == value.span().start =>
            {
                return None;
            }
            (
                "argument_list"
                | "subscript_argument_list"
                | "subscript_expression"
                | "array_access"
                | "subscript"
                | "slice"
                | "dimensions_expr"
                | "array_declarator"
                | "tuple"
                | "list"
                | "expression_list"
                | "initializer_list"
                | "array_initializer"
                | "interpolation"
                | "conditional_expression"
                | "ternary_expression"
                | "list_comprehension"
                | "generator_expression",
                _,
            ) if !is_field(value, "declarator") && !is_field(value, "condition") => Place::Whole,
            _ => return None,
        })
    }

    pub(super) fn of_value(&mut self, value: Node<'_>) {
        let sort = self.code.sort_of(value);
        if !sort.is_number() {
            return self.of_list_value(value, &sort);
        }
        let Some(place) = self.place_of(value) else { return };
        if !is_number(value) {
            self.with_terms(value, place);
            self.with_functions(value, place);
        }
        if place == Place::Result && (sort == Sort::Whole || self.code.is_python()) {
            self.with_modulus(value);
        }
        self.with_running_best(value);
    }

    fn with_terms(&mut self, value: Node<'_>, place: Place) {
        let (code, own) = (self.code, bracketed(value, precedence("+")));
        let inner = own.strip_prefix('(').and_then(|own| own.strip_suffix(')'));
        let is_a_bracketed_sum = value.kind() == "parenthesized_expression"
            && value.parts().iter().all(|&part| tightness(part) >= precedence("+"));
        let sum = |sign: &str, term: &str| match (place, inner) {
            (_, Some(inner)) if is_a_bracketed_sum => {
                format!("({inner}{}{term})", code.spaced(value, sign))
            }
            (Place::Factor, _) => format!("({own}{}{term})", code.spaced(value, sign)),
            _ => format!("{own}{}{term}", code.spaced(value, sign)),
        };
        let fit = match place {
            Place::Bound => 3.0,
            Place::Result => 1.0,
            Place::Whole => 0.8,
            Place::Factor => 0.4,
        };
        let ends_in_a_number = tightness(value) == precedence("+")
            && binary(value).is_some_and(|(.., last)| is_number(last));
        if !ends_in_a_number {
            self.replace(Kind::MissingOne, fit, value, sum("+", "1"));
            self.replace(Kind::MissingOne, fit / 2.0, value, sum("-", "1"));
            self.replace(Kind::Term, 4.0 * fit, value, sum("+", "2"));
        }
        if matches!(place, Place::Result | Place::Bound) {
            for other in code.whole_numbers_near(value).into_iter().take(MOST_TERMS) {
                self.replace(Kind::Term, 1.0, value, sum("+", other));
                self.replace(Kind::Term, 1.0, value, sum("-", other));
                let (minus, times) = (code.spaced(value, "-"), code.spaced(value, "*"));
                let factor = bracketed(value, precedence("*"));
                self.replace(Kind::Term, 0.7, value, format!("{other}{minus}{factor}"));
                self.replace(Kind::Term, 0.7, value, format!("{factor}{times}{other}"));
            }
        }
    }

    fn with_functions(&mut self, value: Node<'_>, place: Place) {
        let (code, own) = (self.code, value.text());
        let factor = bracketed(value, precedence("*"));
        let [absolute, greater] =
            code.spelling([["abs", "max"], ["Math.abs", "Math.max"], ["abs", "max"]]);
        if operator_of(value) == Some("-") || place == Place::Result {
            self.replace(Kind::Wrapping, 1.0, value, format!("{absolute}({own})"));
            let clamped = match code.grammar().is_like_c() {
                true => format!("({own} > 0 ? {own} : 0)"),
                false => format!("{greater}(0, {own})"),
            };
            self.replace(Kind::Wrapping, 0.7, value, clamped);
        }
        if place != Place::Factor {
            let fit = if place == Place::Whole { 0.2 } else { 0.6 };
            self.replace(
                Kind::Wrapping,
                fit,
                value,
                format!("2{}{factor}", code.spaced(value, "*")),
            );
            self.replace(
                Kind::Wrapping,
                fit / 2.0,
                value,
                format!("-{}", bracketed(value, u8::MAX)),
            );
            let half = code.spaced(value, code.spelling(["/", "/", "//"]));
            self.replace(Kind::Wrapping, fit / 2.0, value, format!("{factor}{half}2"));
        }
        if is_printed(value) && (code.is_python() || code.sort_of(value) == Sort::Real) {
            let cast = format!(
                "{}{}",
                code.spelling(["(long long)", "(long) ", "int"]),
                bracketed(value, u8::MAX)
            );
            self.replace(
                Kind::Wrapping,
                3.0,
                value,
                if code.is_python() { format!("int({own})") } else { cast },
            );
            if value.parent().and_then(operator_of) == Some("<<") {
                self.replace(
                    Kind::Format,
                    1.0,
                    value,
                    format!("fixed << setprecision(10) << {own}"),
                );
            }
        }
    }

    fn with_modulus(&mut self, value: Node<'_>) {
        let (code, Some(modulus)) = (self.code, self.modulus.clone()) else { return };
        let [plus, by, equals] = ["+", "%", "="].map(|sign| code.spaced(value, sign));
        let (own, fit) =
            (bracketed(value, precedence("%")), if is_printed(value) { 2.0 } else { 0.5 });
        if is_number(value) && !is_printed(value) {
            return;
        }
        let reduced =
            if operator_of(value) == Some("%") { own } else { format!("{own}{by}{modulus}") };
        self.replace(Kind::Modulus, fit, value, &reduced);
        self.replace(
            Kind::Modulus,
            fit / 2.0,
            value,
            format!("({reduced}{plus}{modulus}){by}{modulus}"),
        );
        for product in value.descendants().skip(1).filter(|part| operator_of(*part) == Some("*")) {
            self.replace(Kind::Modulus, 0.3, product, format!("{}{by}{modulus}", product.text()));
        }
        if let Some(whole) = value.parent()
            && let Some((target, operator @ ("+=" | "-=" | "*="), _)) = assignment(whole)
        {
            let (target, operator) = (target.text(), code.spaced(value, &operator[..1]));
            let operand = bracketed(value, precedence("*"));
            let text = format!("{target}{equals}({target}{operator}{operand}){by}{modulus}");
            self.replace(Kind::Modulus, 1.0, whole, text);
        }
    }

    /// `best = x`, where `best = max(best, x)` was meant.
    fn with_running_best(&mut self, value: Node<'_>) {
        let Some((target, "=", _)) = value.parent().and_then(assignment) else { return };
        if is_field(value, "right") && self.code.sort_of(target).is_number() {
            let prefix = self.code.spelling(["", "Math.", ""]);
            for function in ["max", "min"] {
                let text = match self.code.grammar() == crate::program::syntax::Grammar::C {
                    true => format!("f{function}({}, {})", target.text(), value.text()),
                    false => format!("{prefix}{function}({}, {})", target.text(), value.text()),
                };
                self.replace(Kind::Wrapping, 1.0, value, text);
            }
        }
    }

    /// What Python does to a whole list or string.
    fn of_list_value(&mut self, value: Node<'_>, sort: &Sort) {
        if let Some((row, "*", count)) =
            binary(value).map(|(left, sign, right)| (left, sign.text(), right))
            && let ("list", &[only]) = (row.kind(), &row.parts()[..])
            && matches!(self.code.sort_of(only), Sort::List(_))
        {
            // All of these rows would be one list.
            let count = count
                .parts()
                .pop()
                .filter(|_| count.kind() == "parenthesized_expression")
                .unwrap_or(count);
            self.replace(
                Kind::Mistyped,
                0.5,
                value,
                format!("[{} for _ in range({})]", only.text(), count.text()),
            );
        }
        if self.code.is_python() && callee(value) == Some("split") {
            self.replace(Kind::Wrapping, 4.0, value, format!("list(map(int, {}))", value.text()));
        }
        let is_a_name_or_call = matches!(value.kind(), "identifier" | "call" | "subscript");
        if !self.code.is_python() || !matches!(sort, Sort::List(_)) || !is_a_name_or_call {
            return;
        }
        let own = value.text();
        if is_printed(value) {
            self.replace(Kind::Format, 1.0, value, format!("*{own}"));
            self.replace(Kind::Format, 0.3, value, format!("''.join({own})"));
            for one in [
                format!("{own}[-1]"),
                format!("{own}[0]"),
                format!("len({own})"),
                format!("max({own})"),
                format!("min({own})"),
                format!("sum({own})"),
            ] {
                self.replace(Kind::Wrapping, 2.0, value, one);
            }
        }
        if let Some(all) =
            value.parent().filter(|all| all.kind() == "list_splat" && is_printed(*all))
        {
            self.replace(Kind::Format, 0.5, all, format!("*{own}, sep=''"));
        }
        let is_in_a_list =
            value.parent().is_some_and(|all| matches!(all.kind(), "list_splat" | "argument_list"));
        if is_field(value, "right") || is_in_a_list {
            for text in [
                format!("sorted({own})"),
                format!("set({own})"),
                format!("{own}[::-1]"),
                format!("{own}[1:]"),
                format!("{own}[:-1]"),
                format!("int({own})"),
                format!("{own}[:]"),
            ] {
                self.replace(Kind::Wrapping, 0.6, value, text);
            }
        }
    }
}
