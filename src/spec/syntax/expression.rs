//! Arithmetic, by precedence.

use super::cursor::Cursor;
use super::lex::{self, LARGEST_NUMBER, Token};
use crate::document::{Int, Op};
use crate::spec::error::{Result, error};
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
        let (&Term::Number(left), &Term::Number(right)) = (&left.term, &right.term) else {
            return Ok(Node { term: Term::Binary(op, Box::new([left, right])), span });
        };
        match op.apply(left, right).filter(|value| value.unsigned_abs() <= LARGEST_NUMBER as u128) {
            Some(value) => Ok(Node { term: Term::Number(value), span }),
            None => error(
                &span,
                "this has no value, or one that is too large",
                "numbers go up to 1e30, and nothing divides by zero",
            ),
        }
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
            Some(&Token::Character(character)) => Term::Character(character),
            Some(Token::Text(text)) => Term::Text(text.clone()),
            Some(Token::Symbol(opening @ ("(" | "{"))) => {
                let mut parts = self.list(Self::expression)?;
                self.after(if *opening == "(" { ")" } else { "}" }, "(n+1)*2")?;
                if parts.len() == 1 { parts.remove(0).term } else { Term::Tuple(parts) }
            }
            Some(Token::Name(name)) if self.take("(") => {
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

/// A number on its own, in any spelling that a spec allows.
pub fn constant(text: &str) -> Option<Int> {
    match Cursor::new(&lex::lines(text).ok()?.first()?.tokens).whole(Cursor::expression).ok()?.term
    {
        Term::Number(number) => Some(number),
        _ => None,
    }
}
