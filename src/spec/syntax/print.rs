//! Expressions for those who write specs: made, changed, and printed so that they read back the same.

use std::fmt::{self, Display, Formatter};

use super::{Node, Term};
use crate::document::{Int, Op};

/// How tightly each kind of expression binds.
const SUM: u8 = 1;
const PRODUCT: u8 = 2;
const POWER: u8 = 3;
const ATOM: u8 = 4;

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.term == other.term
    }
}

impl From<Term> for Node {
    fn from(term: Term) -> Self {
        Self { term, span: 0..0 }
    }
}

impl Node {
    pub fn number(number: Int) -> Self {
        Term::Number(number).into()
    }

    pub fn name(name: &str) -> Self {
        Term::Name(name.to_owned(), Vec::new()).into()
    }

    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        Term::Call(function.to_owned(), arguments).into()
    }

    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Term::Binary(op, Box::new([left, right])).into()
    }

    pub fn as_number(&self) -> Option<Int> {
        if let Term::Number(number) = self.term { Some(number) } else { None }
    }

    /// A name, with its indices.
    pub fn as_element(&self) -> Option<(&str, &[Self])> {
        if let Term::Name(name, indices) = &self.term { Some((name, indices)) } else { None }
    }

    /// A name without indices.
    pub fn as_name(&self) -> Option<&str> {
        if let Some((name, [])) = self.as_element() { Some(name) } else { None }
    }

    /// `n-1` plus 1 is `n`.
    pub fn plus(&self, step: Int) -> Self {
        match &self.term {
            Term::Number(number) => Self::number(number.saturating_add(step)),
            Term::Binary(op @ (Op::Add | Op::Subtract), pair) if pair[1].as_number().is_some() => {
                let number = pair[1].as_number().unwrap_or(0);
                pair[0].plus(step.saturating_add(if *op == Op::Add { number } else { -number }))
            }
            _ if step > 0 => Self::binary(Op::Add, self.clone(), Self::number(step)),
            _ if step < 0 => Self::binary(Op::Subtract, self.clone(), Self::number(-step)),
            _ => self.clone(),
        }
    }

    pub fn parts(&self) -> &[Self] {
        match &self.term {
            Term::Name(_, parts) | Term::Call(_, parts) | Term::Tuple(parts) => parts,
            Term::Fraction(pair) | Term::Binary(_, pair) => &pair[..],
            _ => &[],
        }
    }

    /// This, and all below it.
    pub fn nodes(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts().iter().flat_map(Self::nodes)).collect()
    }

    /// With each of its parts changed; `None` if one cannot be.
    pub fn map_parts(&self, change: impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let parts: Vec<Self> = self.parts().iter().map(change).collect::<Option<_>>()?;
        Some(match &self.term {
            Term::Name(name, _) => Term::Name(name.clone(), parts).into(),
            Term::Call(function, _) => Self::call(function, parts),
            Term::Tuple(_) => Term::Tuple(parts).into(),
            Term::Fraction(_) => Term::Fraction(parts.try_into().ok()?).into(),
            Term::Binary(op, _) => match (op, parts[1].as_number()) {
                (Op::Add, Some(step)) => parts[0].plus(step),
                (Op::Subtract, Some(step)) => parts[0].plus(-step),
                _ => Term::Binary(*op, parts.try_into().ok()?).into(),
            },
            _ => self.clone(),
        })
    }

    /// With `new` wherever `old` stands.
    pub fn replace(&self, old: &Self, new: &Self) -> Self {
        if self == old {
            return new.clone();
        }
        self.map_parts(|part| Some(part.replace(old, new))).unwrap_or_else(|| self.clone())
    }

    /// Its text, in brackets if it binds less tightly than `needed`.
    fn text(&self, needed: u8) -> String {
        let list = |parts: &[Self]| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(",");
        let (text, binding) = match &self.term {
            &Term::Number(number) => number_text(number),
            Term::Huge(power) => (format!("10^{power}"), POWER),
            &Term::Character(character) => (format!("'{}'", char::from(character)), ATOM),
            Term::Text(text) => (format!("\"{text}\""), ATOM),
            Term::Name(name, indices) => {
                let indices: String = indices.iter().map(|index| format!("[{index}]")).collect();
                (format!("{name}{indices}"), ATOM)
            }
            Term::Call(function, parts) => match (function.as_str(), &parts[..]) {
                ("|", [inner]) => (format!("|{inner}|"), ATOM),
                ("..", [array, first, last]) => (format!("{array}[{first}..{last}]"), ATOM),
                _ => (format!("{function}({})", list(parts)), ATOM),
            },
            Term::Tuple(parts) => (format!("({})", list(parts)), ATOM),
            Term::Fraction(pair) => (format!("\\frac{{{}}}{{{}}}", pair[0], pair[1]), ATOM),
            Term::Binary(Op::Subtract, pair) if pair[0].as_number() == Some(0) => {
                (format!("-{}", pair[1].text(POWER)), SUM)
            }
            Term::Binary(op, pair) => {
                let (sign, binding) = match op {
                    Op::Add => ("+", SUM),
                    Op::Subtract => ("-", SUM),
                    Op::Divide => ("/", PRODUCT),
                    Op::Remainder => (" % ", PRODUCT),
                    Op::Power => ("^", POWER),
                    _ => ("*", PRODUCT),
                };
                let left = pair[0].text(if binding == POWER { ATOM } else { binding });
                (format!("{left}{sign}{}", pair[1].text(binding + 1)), binding)
            }
        };
        if binding < needed { format!("({text})") } else { text }
    }
}

/// Large round numbers as statements write them.
fn number_text(number: Int) -> (String, u8) {
    let digits = number.unsigned_abs().to_string();
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    match number {
        ..0 => (format!("-{}", number_text(number.saturating_neg()).0), SUM),
        10_000.. if digits.starts_with('1') && zeros + 1 == digits.len() => {
            (format!("10^{zeros}"), POWER)
        }
        10_000.. if zeros + 1 == digits.len() => (format!("{}*10^{zeros}", &digits[..1]), PRODUCT),
        1_000_000.. if number.count_ones() == 1 => (format!("2^{}", number.ilog2()), POWER),
        _ => (digits, ATOM),
    }
}

impl Display for Node {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text(SUM))
    }
}
