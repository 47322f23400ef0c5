//! Arithmetic, by precedence.

use super::cursor::Cursor;
use super::lex::{self, LARGEST_NUMBER, TOO_LARGE, Token};
use crate::document::{Int, Op};
use crate::spec::error::{Result, Span, error};
use crate::spec::syntax::{Node, Term};

const DEEPEST_EXPRESSION: usize = 24;
const MOST_TERMS_IN_A_RULE: usize = 200;

impl Cursor<'_> {
    pub fn expression(&mut self) -> Result<Node> {
        self.operation(&[("+", Op::Add), ("-", Op::Subtract)], |cursor| {
            cursor.operation(
                &[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)],
                Self::factor,
            )
        })
    }

    fn operation(
        &mut self,
        operators: &[(&'static str, Op)],
        operand: fn(&mut Self) -> Result<Node>,
    ) -> Result<Node> {
        let start = self.at;
        let mut left = operand(self)?;
        while let Some(&(_, op)) = operators.iter().find(|(symbol, _)| self.take(symbol)) {
            let right = operand(self)?;
            left = self.combine(start, op, left, right)?;
        }
        Ok(left)
    }

    fn combine(&self, start: usize, op: Op, left: Node, right: Node) -> Result<Node> {
        let span = self.since(start);
        let term = match (op, &left.term, &right.term) {
            (Op::Power, Term::Number(10), &Term::Number(power @ 31..)) => Some(Term::Huge(power)),
            (Op::Power, &Term::Number(base @ 2..), &Term::Number(power @ ..0)) => {
                op.apply(base, -power).and_then(|bottom| quotient(1, bottom, &span))
            }
            (_, &Term::Number(left), &Term::Number(right)) => {
                op.apply(left, right).and_then(|value| quotient(value, 1, &span))
            }
            _ => match (op, left.as_fraction(), right.as_fraction()) {
                (Op::Multiply, Some([a, b]), Some([c, d])) => {
                    a.checked_mul(c).zip(b.checked_mul(d)).and_then(|(a, b)| quotient(a, b, &span))
                }
                (Op::Subtract, Some([0, _]), Some([top, bottom])) => quotient(-top, bottom, &span),
                _ => Some(Term::Binary(op, Box::new([left, right]))),
            },
        };
        match term {
            Some(term) => Ok(Node { term, span }),
            None => error(
                &span,
                "this has no value, or one that is too large",
                format!("nothing divides by zero, and {TOO_LARGE}"),
            ),
        }
    }

    /// `∑_{i=1}^{n} a_i`, after its sign.
    fn sum(&mut self) -> Result<Term> {
        const EXAMPLE: &str = "\\sum_{i=1}^{n} a_i";
        let mut ends = Vec::new();
        if !self.take_word("_i") && self.take_word("_") {
            let index = self.after("{", EXAMPLE)?.expression()?;
            let first = self.after("=", EXAMPLE)?.expression()?;
            let last = self.after("}", EXAMPLE)?.after("^", EXAMPLE)?.atom()?;
            ends = vec![index, first, last];
        }
        let body = self.operation(&[("*", Op::Multiply)], Self::factor)?;
        Ok(Term::Call("∑".to_owned(), [vec![body], ends].concat()))
    }

    fn factor(&mut self) -> Result<Node> {
        (self.depth, self.terms) = (self.depth + 1, self.terms + 1);
        if self.depth > DEEPEST_EXPRESSION || self.terms > MOST_TERMS_IN_A_RULE {
            let hint = "split it into several rules";
            return error(&self.here(), "this is too long, or nested too deeply", hint);
        }
        let start = self.at;
        let node = if self.take("-") {
            let operand = self.factor()?;
            self.combine(
                start,
                Op::Subtract,
                Node { term: Term::Number(0), span: self.since(start) },
                operand,
            )?
        } else {
            let base = self.atom()?;
            match self.take("^").then(|| self.factor()).transpose()? {
                Some(exponent) => self.combine(start, Op::Power, base, exponent)?,
                None => base,
            }
        };
        self.depth -= 1;
        Ok(node)
    }

    fn atom(&mut self) -> Result<Node> {
        let (start, span) = (self.at, self.here());
        self.at += 1;
        let term = match self.tokens.get(start).map(|(token, _)| token) {
            Some(&Token::Number(number)) => Term::Number(number),
            Some(&Token::Decimal(digits, places)) => {
                quotient(digits, Int::pow(10, places), &span).unwrap_or(Term::Number(0))
            }
            Some(Token::Symbol("frac")) => {
                let mut part = || {
                    let part = self.after("{", "\\frac{n}{2}")?.expression()?;
                    self.after("}", "\\frac{n}{2}").map(|_| part)
                };
                Term::Fraction(Box::new([part()?, part()?]))
            }
            Some(Token::Symbol("|")) => {
                let inner = self.expression()?;
                self.after("|", "|x|")?;
                Term::Call("|".to_owned(), vec![inner])
            }
            Some(Token::Symbol("∑")) => self.sum()?,
            Some(&Token::Character(character)) => Term::Character(character),
            Some(Token::Text(text)) => Term::Text(text.clone()),
            Some(Token::Symbol(opening @ ("(" | "{"))) => {
                let mut parts = self.list(Self::expression)?;
                self.after(if *opening == "(" { ")" } else { "}" }, "(n+1)*2")?;
                if parts.len() == 1 { parts.remove(0).term } else { Term::Tuple(parts) }
            }
            Some(Token::Name(name)) if !self.is_at_guard() && self.take("(") => {
                let arguments = self.list(Self::expression)?;
                self.after(")", "min(n, 10)")?;
                Term::Call(name.clone(), arguments)
            }
            Some(Token::Name(name)) => {
                let mut indices = Vec::new();
                while self.take("[") {
                    indices.push(self.expression()?);
                    self.after("]", "g[i][j]")?;
                }
                Term::Name(name.clone(), indices)
            }
            _ => {
                return error(&span, "a number or a name should stand here", "as in 1 <= n <= 2e5");
            }
        };
        Ok(Node { term, span: self.since(start) })
    }
}

/// In its lowest terms.
fn quotient(top: Int, bottom: Int, span: &Span) -> Option<Term> {
    let common = Op::Gcd.apply(top, bottom)?;
    let parts = [top / common, bottom / common];
    parts.iter().all(|part| part.unsigned_abs() <= LARGEST_NUMBER as u128).then(|| match parts {
        [whole, 1] => Term::Number(whole),
        _ => Term::Fraction(Box::new(
            parts.map(|part| Node { term: Term::Number(part), span: span.clone() }),
        )),
    })
}

impl Node {
    /// Its numerator and denominator, if it is a constant.
    pub fn as_fraction(&self) -> Option<[Int; 2]> {
        match &self.term {
            &Term::Number(number) => Some([number, 1]),
            Term::Fraction(parts) => match (&parts[0].term, &parts[1].term) {
                (&Term::Number(top), &Term::Number(bottom @ 1..)) => Some([top, bottom]),
                _ => None,
            },
            _ => None,
        }
    }
}

/// A number on its own, in any spelling that a spec allows.
pub fn constant(text: &str) -> Option<Int> {
    // Only a rule may end like a sentence.
    let text = Some(text).filter(|text| !text.ends_with('.'))?;
    expression(text)?.as_number()
}

/// An expression on its own, whose names need not mean anything.
pub fn expression(text: &str) -> Option<Node> {
    Cursor::new(&lex::lines(text).ok()?.first()?.tokens).whole(Cursor::expression).ok()
}
