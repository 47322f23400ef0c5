//! Edits of a number that the source spells out.

use super::operators::is_a_loops_bound;
use super::values::SMALLEST_MODULUS;
use super::{Kind, Proposer};
use crate::fix::code::{binary, callee, is_field, is_number, operator_of};
use crate::program::constants;
use crate::program::syntax::Node;

const USUAL_MODULI: [i128; 2] = [998_244_353, 1_000_000_007];
/// A smaller number is no size or infinity, unless it counts an array.
const SMALLEST_BOUND: i128 = 5;
const MOST_STATED: usize = 10;
const MOST_NEIGHBOURS: usize = 5;
/// Python has longer literals, which no arithmetic here could hold.
const LARGEST_EDITED: i128 = 10_i128.pow(30);
const LARGEST_INT: i128 = i32::MAX as i128;

/// Whether the number, alone or in a sum, is the length of an array.
fn is_in_a_size(number: Node<'_>) -> bool {
    let is_a_size = |outer: Node<'_>| {
        ["array_declarator", "dimensions_expr", "new_declarator"].contains(&outer.kind())
    };
    number.ancestors().take(2).any(is_a_size)
}

/// Whether the number may be the length of a vector or of allocated memory.
fn is_allocated(number: Node<'_>) -> bool {
    let Some(list) = number.ancestors().take(3).find(|outer| outer.kind() == "argument_list")
    else {
        return false;
    };
    list.parent().is_some_and(|owner| {
        owner.kind() == "init_declarator"
            || matches!(callee(owner), Some("malloc" | "calloc" | "resize"))
    })
}

impl Proposer<'_> {
    pub(super) fn of_number(&mut self, node: Node<'_>) {
        if !is_number(node) {
            return;
        }
        let digits = node.text().trim_start_matches(['-', '+']);
        let sign = if node.text().starts_with('-') { -1 } else { 1 };
        match (digits.to_lowercase().split_once('e'), constants::literal(digits)) {
            (Some((mantissa, exponent)), _) if !mantissa.starts_with("0x") => {
                self.of_power_of_ten(node, mantissa, exponent.parse().unwrap_or(0));
            }
            (_, Some(value)) if value <= LARGEST_EDITED => self.of_whole_number(node, sign * value),
            _ if digits.starts_with("0.000") => self.replace(Kind::OtherNumber, 4.0, node, "1e-12"),
            _ if digits.starts_with("3.14") => {
                self.replace(Kind::OtherNumber, 8.0, node, std::f64::consts::PI.to_string());
            }
            _ => {}
        }
    }

    fn of_power_of_ten(&mut self, node: Node<'_>, mantissa: &str, exponent: i32) {
        let sign = if node.text().starts_with('-') { "-" } else { "" };
        let others = match exponent {
            ..0 => vec![
                format!("1e{}", exponent - 3),
                format!("1e{}", exponent + 2),
                "1e-12".to_owned(),
                "0".to_owned(),
            ],
            _ => {
                let doubled = mantissa.parse().map_or(2.0, |value: f64| 2.0 * value);
                let next = format!("{mantissa}e{}", exponent + 1);
                vec![format!("{doubled}e{exponent}"), next, "1e18".to_owned(), "4e18".to_owned()]
            }
        };
        let kind = if exponent < 0 { Kind::OtherNumber } else { self.kind_of_larger(node) };
        others.iter().for_each(|other| self.replace(kind, 1.0, node, format!("{sign}{other}")));
    }

    fn put(&mut self, kind: Kind, fit: f64, node: Node<'_>, value: i128) {
        let follows_a_sign = self.code.text[..node.span().start].trim_end().ends_with(['+', '-']);
        let is_idle = match node.parent().and_then(operator_of) {
            Some("+" | "-") => value == 0,
            Some("*" | "/" | "//" | "%") => value == 0 || value == 1,
            _ => false,
        };
        if value < 0 && follows_a_sign || is_idle {
            return;
        }
        let own_suffix =
            node.text().trim_start_matches(|sign| !matches!(sign, 'l' | 'L' | 'u' | 'U' | '.'));
        let needs_suffix = value.abs() > LARGEST_INT && own_suffix.is_empty();
        let suffix = if needs_suffix { self.code.spelling(["LL", "L", ""]) } else { own_suffix };
        if self.code.is_python() || i64::try_from(value).is_ok() {
            self.replace(kind, fit, node, format!("{value}{suffix}"));
        }
    }

    fn of_whole_number(&mut self, node: Node<'_>, value: i128) {
        let Some(parent) = node.parent() else { return };
        let is_a_size = is_in_a_size(node);
        let is_an_exponent = is_field(node, "right")
            && matches!(operator_of(parent), Some("**" | "<<"))
            || parent.parent().and_then(callee) == Some("pow")
                && parent.text().ends_with(&format!("{})", node.text()));
        if is_an_exponent && value > 2 {
            for larger in [value + 1, value + 2, 2 * value, 18, 60] {
                let kind =
                    if larger > value { self.kind_of_larger(node) } else { Kind::OtherNumber };
                self.put(kind, 1.0, node, larger.min(200));
            }
        } else if (is_a_size || value.abs() >= SMALLEST_BOUND) && value.abs() <= i64::MAX.into() {
            self.of_bound(node, value, is_a_size);
        }
        if is_a_size {
            return;
        }
        let fit = if value.abs() <= 2 || is_a_loops_bound(node) { 1.0 } else { 0.6 };
        self.put(Kind::NearNumber, if value == 0 { fit / 2.0 } else { fit }, node, value - 1);
        self.put(Kind::NearNumber, fit * 0.8, node, value + 1);
        for other in [0, 1, 2, -1, value + 2, value - 2, -value, value / 10, value * 2] {
            self.put(Kind::OtherNumber, 1.0, node, other);
        }
        self.of_stated_number(node, value);
        let is_stored =
            is_field(node, "value") || is_field(node, "right") && binary(parent).is_none();
        if is_stored && value.abs() <= 1 {
            let infinity = self.code.spelling(["1000000000", "1000000000", "10**18"]);
            self.replace(Kind::OtherNumber, 1.0, node, format!("-{infinity}"));
            self.replace(Kind::OtherNumber, 0.5, node, infinity);
        }
        for (rank, other) in
            self.code.whole_numbers_near(node).into_iter().enumerate().take(MOST_NEIGHBOURS)
        {
            self.replace(Kind::Variable, 2.0 / (3 + rank) as f64, node, other);
        }
    }

    fn kind_of_larger(&self, number: Node<'_>) -> Kind {
        if is_in_a_size(number) {
            return Kind::LargerArray;
        }
        let is_its_macro =
            |(_, body): &(&str, Node<'_>)| body.span().contains(&number.span().start);
        let of_macro = self.code.syntax.macros().find(is_its_macro).map(|(name, _)| name);
        let declarator = number.ancestors().find(|outer| outer.kind().ends_with("_declarator"));
        let declared = declarator.and_then(|it| it.field("name").or(it.field("declarator")));
        let name = of_macro.or(declared.map(Node::text));
        let gives_a_size = |other: Node<'_>| {
            Some(other.text()) == name && (is_in_a_size(other) || is_allocated(other))
        };
        if is_allocated(number) || name.is_some() && self.code.syntax.nodes().any(gives_a_size) {
            Kind::LargerSize
        } else {
            Kind::LargerNumber
        }
    }

    fn of_bound(&mut self, node: Node<'_>, value: i128, is_a_size: bool) {
        let is_stored = node.parent().is_none_or(|parent| binary(parent).is_none());
        let fit = if is_a_size || is_stored || value.abs() >= 100 { 1.0 } else { 0.4 };
        let kind = self.kind_of_larger(node);
        let mut larger = vec![value * 10, value * 2, value + 5 * value.signum(), value * 100];
        if is_a_size {
            larger =
                vec![value + 5, value * 2 + 5, value * 10 + 5, value * 100 + 5, value * 1000 + 5];
        } else if value.abs() >= 50 {
            larger
                .extend([2 * 10_i128.pow(9), 10_i128.pow(18)].map(|large| large * value.signum()));
        }
        for (rank, other) in
            larger.into_iter().filter(|other| other.abs() > value.abs()).enumerate()
        {
            self.put(kind, fit * 2.0 / (2 + rank) as f64, node, other);
        }
    }

    /// A number that was copied from the statement, and wrongly.
    fn of_stated_number(&mut self, node: Node<'_>, value: i128) {
        if value <= 2 {
            return;
        }
        let distance =
            |other: &i128| strsim::damerau_levenshtein(&value.to_string(), &other.to_string());
        let mut stated = self.clues.numbers.clone();
        if let Some(modulus) = self.clues.modulus
            && value >= SMALLEST_MODULUS
        {
            self.put(Kind::Modulus, 4.0, node, modulus.into());
        }
        stated.extend(USUAL_MODULI.iter().filter(|modulus| distance(modulus) <= 3));
        stated.extend(self.clues.expected.trim().parse::<i128>());
        stated.sort_by_cached_key(|other| (distance(other), *other));
        stated.dedup();
        for other in stated.into_iter().take(MOST_STATED) {
            let is_a_typo = value >= 100 && distance(&other) <= 2;
            self.put(Kind::OtherNumber, if is_a_typo { 12.0 } else { 0.6 }, node, other);
        }
    }
}
