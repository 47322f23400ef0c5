//! Arithmetic in a sentence: where it ends, and its spelling for the spec's own parser.

use super::page::{Style, re};
use crate::document::Op;
use crate::spec::{Node, Relation, Term, expression};

/// Stands for `…` while a term is parsed.
pub const DOTS: &str = "dots";
/// The names that are indices wherever they stand, in a statement and in a spec.
pub const INDICES: [&str; 2] = ["i", "j"];
const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "abs", "floor", "ceil"];
/// These are sets of characters, and no differences.
pub const RANGE: &str = r"^(a ?[-–…] ?z|A ?[-–…] ?Z|0[-–]9)\b";
/// Reading a term may go back and try again, so the number of its operands is limited.
const MOST_OPERANDS: usize = 150;

/// A sentence, with the style of each byte.
pub struct Text<'a> {
    pub text: &'a str,
    pub styles: &'a [Style],
}

struct Speller<'a> {
    source: &'a Text<'a>,
    at: usize,
    operands_left: usize,
}

/// The term that starts there, and its end.
pub fn term_at(source: &Text<'_>, start: usize) -> Option<(Node, usize)> {
    let mut speller = Speller { source, at: start, operands_left: MOST_OPERANDS };
    let spelling = speller.term().filter(|spelling| !spelling.starts_with(DOTS))?;
    let node = expression(&spelling).unwrap_or_else(|| Node::name("?"));
    Some((with_runs(&node), speller.at))
}

impl<'a> Speller<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.source.text.len() - self.rest().trim_start().len();
    }

    /// Goes back to where it was if that fails.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Option<String>) -> Option<String> {
        let start = self.at;
        let spelling = read(self);
        self.at = if spelling.is_some() { self.at } else { start };
        spelling
    }

    fn take(&mut self, signs: &str) -> Option<String> {
        let rest = self.rest().trim_start();
        let sign = signs.split(' ').find(|sign| rest.starts_with(sign))?;
        let start = self.source.text.len() - rest.len();
        (self.source.styles[start] != Style::Code).then(|| self.at = start + sign.len())?;
        Some(sign.to_owned())
    }

    fn term(&mut self) -> Option<String> {
        let mut spelling = self.attempt(|speller| {
            let minus = speller.take("-").unwrap_or_default();
            Some(minus + &speller.operand()?)
        })?;
        while let Some(more) = self.attempt(|speller| speller.continuation(&spelling)) {
            spelling += &more;
        }
        Some(spelling)
    }

    fn continuation(&mut self, before: &str) -> Option<String> {
        if self.take("^").is_some() {
            return Some(format!("^({})", self.script()?));
        }
        let is_glued =
            self.rest().starts_with(|next: char| next.is_alphabetic() || "(\\".contains(next));
        let is_sign = self.rest().starts_with(" -") && !self.rest().starts_with(" - ");
        let is_in_formula = self.source.styles.get(self.at) == Some(&Style::Formula);
        let sign = match self.take("+ - – × * / mod %").as_deref() {
            Some("-") if is_sign && !is_in_formula => return None,
            Some("×") => "*".to_owned(),
            Some("mod") => "%".to_owned(),
            Some(sign) => sign.to_owned(),
            // `1…n` is a range, and `s_1…s_n` a string.
            None if self.rest().starts_with('…') => (before.ends_with(']')
                && re!(r"^… ?[A-Za-z]").is_match(self.rest()))
            .then(|| "*".to_owned())?,
            None if is_glued => "*".to_owned(),
            None if is_in_formula && self.rest().starts_with(" (") && !before.ends_with(']') => {
                "*".to_owned()
            }
            None if before.ends_with(DOTS) => "*".to_owned(),
            None => return None,
        };
        self.skip_spaces();
        Some(sign + &self.operand()?)
    }

    fn list(&mut self, closing: &str) -> Option<String> {
        let mut parts = vec![self.term()?];
        while self.take(closing).is_none() {
            self.take(",");
            parts.push(self.term()?);
        }
        Some(format!("({})", parts.join(",")))
    }

    /// What follows `^`.
    fn script(&mut self) -> Option<String> {
        self.skip_spaces();
        let minus = self.take("-").unwrap_or_default();
        let Some(plain) = re!(r"^(\d+|[A-Za-z])").find(self.rest()) else {
            return Some(minus + &self.operand()?);
        };
        self.at += plain.len();
        Some(minus + plain.as_str())
    }

    fn operand(&mut self) -> Option<String> {
        self.operands_left = self.operands_left.checked_sub(1)?;
        self.skip_spaces();
        let rest = self.rest();
        match self.take("( { | … \\frac ∑ ∏").as_deref() {
            Some("(") => self.list(")"),
            Some("{") => self.list("}"),
            Some("|") => Some(format!("|{}|", self.list("|")?)),
            Some("…") => Some(DOTS.to_owned()),
            Some("\\frac") => Some(format!("\\frac{{{}}}{{{}}}", self.operand()?, self.operand()?)),
            Some(sign) => self.sum(if sign == "∑" { "sum" } else { "product" }),
            None if self.source.styles.get(self.at) == Some(&Style::Code) => None,
            None if re!(RANGE).is_match(rest) => None,
            None if rest.starts_with(|first: char| first.is_ascii_digit()) => self.number(),
            None => self.name(),
        }
    }

    /// As `sum(body, index, first, last)`, or `sum(body)`.
    fn sum(&mut self, function: &str) -> Option<String> {
        let ends = self.attempt(|speller| {
            let index = speller.take("_").and(speller.take("{")).and_then(|_| speller.name())?;
            let first = speller.take("=").and_then(|_| speller.list("}"))?;
            speller.take("^")?;
            Some(format!(",{index},{first},{}", speller.script()?))
        });
        let ends = ends.or_else(|| {
            let found = re!(r"^_ ?\{ ?(\d) ?≤ ?([a-z]) ?≤ ?(\w) ?\}").captures(self.rest())?;
            self.at += found[0].len();
            Some(format!(",{},{},{}", &found[2], &found[1], &found[3]))
        });
        self.take("_i _{i}");
        Some(format!("{function}({}{})", self.term()?, ends.unwrap_or_default()))
    }

    fn number(&mut self) -> Option<String> {
        let grouped =
            re!(r"^[1-9]\d{0,2}(,\d{3})+\b|^[1-9]\d{0,2}(( {1,2}|')\d{3})+\b").find(self.rest());
        // In `n≤5,100≤m` and `(1,100)`, the comma parts two numbers.
        let is_one = |found: &regex_lite::Match<'_>| {
            let is_between_relations = self.source.text[..self.at].trim_end().ends_with(['≤', '<'])
                && self.rest()[found.end()..].trim_start().starts_with(['≤', '<']);
            let is_listed = self.source.text[..self.at].ends_with(['(', '{', '['])
                && self.rest()[found.end()..].starts_with([')', '}', ']']);
            !found.as_str().contains(',') || !is_between_relations && !is_listed
        };
        let found = grouped.filter(is_one).or(re!(r"^\d+(\.\d+)?(e-?\d+)?").find(self.rest()))?;
        self.at += found.len();
        let zeros = match self.take("thousand million billion").as_deref() {
            Some("thousand") => "*10^3",
            Some("million") => "*10^6",
            Some(_) => "*10^9",
            None => "",
        };
        Some(found.as_str().replace([',', ' ', '\''], "") + zeros)
    }

    fn name(&mut self) -> Option<String> {
        let (start, text) = (self.at, self.source.text);
        let found = re!(r"^([A-Za-z]+)(\d*)('(?:$|[^a-z']))?").captures(self.rest())?;
        let (letters, digits) = (found.get(1)?.as_str(), found.get(2)?.as_str());
        self.at += letters.len() + digits.len();
        if FUNCTIONS.contains(&letters) && self.rest().trim_start().starts_with(['(', '{']) {
            return Some(format!("{letters}{}", self.operand()?));
        }
        let is_primed = found.get(3).is_some() && !text[..start].ends_with('\'');
        self.at += usize::from(is_primed);
        let name = format!("{letters}{}", if is_primed { "prime" } else { "" });
        if !digits.is_empty() {
            return Some(format!("{name}[{digits}]"));
        }
        if let Some(indices) = self.attempt(Self::indices) {
            return Some(name + &indices);
        }
        let is_article = re!(r"^[Aa] +([\d(\[]|[a-z]{2})").is_match(&text[start..])
            && !re!(r"^. +(is|are|and|or|of|has|in|to|mod|does|will|must|can|may|with|that|which|over|(contain|consist|denote|represent|form)(s|ing))\b|^. +\(").is_match(&text[start..]);
        let is_name = self.source.styles[start] == Style::Formula
            || letters.len() == 1 && !is_article
            || letters.len() <= 3 && letters.chars().all(|letter| letter.is_ascii_uppercase())
            || re!(r"[≤<] ?$")
                .is_match(&text[text.floor_char_boundary(start.saturating_sub(4))..start])
            || letters.len() <= 4 && self.rest().starts_with(['≤', '<']);
        (is_name && !["th", "st", "nd", "rd", "and", "or"].contains(&letters)).then_some(name)
    }

    /// `_i`, `_{i,j}`, `_{ij}` or `[i]`.
    fn indices(&mut self) -> Option<String> {
        if self.rest().starts_with('[') {
            let index = self.take("[").and_then(|_| self.list("]"))?;
            return Some(format!("[{index}]{}", self.attempt(Self::indices).unwrap_or_default()));
        }
        self.take("_")?;
        self.skip_spaces();
        let two = re!(r"^(?:\{([A-Za-z])([A-Za-z\d])\}|\{(1)([A-Za-z])\}|(i)(j)\b)");
        if let Some(found) = two.captures(self.rest()) {
            self.at += found[0].len();
            let mut parts = found.iter().skip(1).flatten();
            return Some(format!("[{}][{}]", parts.next()?.as_str(), parts.next()?.as_str()));
        }
        if let Some(found) = re!(
            r"^\{([A-Za-z1])([A-Za-z])_([A-Za-z1])\}|^\{([A-Za-z1])([A-Za-z])_\{([A-Za-z1])\}\}"
        )
        .captures(self.rest())
        {
            self.at += found[0].len();
            let parts: Vec<&str> =
                found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
            return Some(format!("[{}][{}[{}]]", parts[0], parts[1], parts[2]));
        }
        if self.take("{").is_none() {
            let word = re!(r"^[a-z]{3,}\b").find(self.rest()).inspect(|word| self.at += word.len());
            return Some(format!(
                "[{}]",
                word.map(|word| word.as_str().to_owned()).or_else(|| self.script())?
            ));
        }
        let mut indices = String::new();
        while self.take("}").is_none() {
            self.take(",");
            let word = re!(r"^[a-z]{2,}\b")
                .find(self.rest())
                .filter(|word| self.rest()[word.len()..].starts_with('}'));
            let word =
                word.inspect(|word| self.at += word.len()).map(|word| word.as_str().to_owned());
            indices += &format!("[{}]", word.or_else(|| self.term())?);
        }
        Some(indices)
    }
}

/// What a statement writes as `a_1, a_2, …, a_n`, with any sign between the elements.
#[derive(Clone, PartialEq)]
pub struct Run {
    pub first: Node,
    pub last: Node,
    /// `*` if nothing is between them.
    pub sign: String,
}

impl Run {
    /// Of the parts around the dots.
    pub fn between(parts: &[Node], sign: &str) -> Option<Node> {
        let (first, last) = (parts.first()?, parts.last()?);
        if let (Some(first), Some(last)) = (measured(first), measured(last)) {
            let strings = Self::between(
                &[
                    first.clone(),
                    parts.iter().find(|part| measured(part).is_none())?.clone(),
                    last.clone(),
                ],
                ",",
            )?;
            let lengths = Node::call("|", vec![strings]);
            return Some(if sign == "+" { Node::call("sum", vec![lengths]) } else { lengths });
        }
        let dots = parts.iter().filter(|part| part.as_name() == Some(DOTS)).count();
        let first = match (first.as_element(), last.as_element()) {
            _ if dots != 1 || [first, last].iter().any(|end| end.as_name() == Some(DOTS)) => {
                return None;
            }
            (Some((name, [index])), Some((own, [_, _]))) if name == own => {
                let digits = index.as_number()?;
                Term::Name(
                    name.to_owned(),
                    vec![Node::number(digits / 10), Node::number(digits % 10)],
                )
                .into()
            }
            (Some((name, _)), Some((own, _))) if name == own => first.clone(),
            _ => first.as_number().map(Node::number)?,
        };
        Some(Node::call(&format!("…{sign}"), vec![first, last.clone()]))
    }

    pub fn of(node: &Node) -> Option<Self> {
        let Term::Call(function, ends) = &node.term else { return None };
        let sign = function.strip_prefix('…')?.to_owned();
        Some(Self { first: ends.first()?.clone(), last: ends.last()?.clone(), sign })
    }

    pub fn order(&self) -> Option<Relation> {
        super::tokens::relation(&self.sign)
    }
}

/// The name and the indices of an element, or of the first of a run.
pub fn element(node: &Node) -> Option<(&str, &[Node])> {
    node.as_element().or_else(|| Run::of(node).and_then(|_| node.parts()[0].as_element()))
}

/// What stands between bars.
pub fn measured(node: &Node) -> Option<&Node> {
    matches!(&node.term, Term::Call(function, _) if function == "|").then(|| &node.parts()[0])
}

/// The operands of `a*b*c`, or of `a+b+c`.
pub fn operands(node: &Node, op: Op) -> Vec<Node> {
    match &node.term {
        Term::Binary(own, pair) if *own == op => {
            [operands(&pair[0], op), vec![pair[1].clone()]].concat()
        }
        _ => vec![node.clone()],
    }
}

fn with_runs(node: &Node) -> Node {
    let run = match &node.term {
        Term::Tuple(parts) => Run::between(parts, ","),
        Term::Binary(Op::Add, _) => Run::between(&operands(node, Op::Add), "+"),
        Term::Binary(Op::Multiply, _) => Run::between(&operands(node, Op::Multiply), "*"),
        Term::Call(function, parts) => {
            Run::between(parts, ",").map(|run| Node::call(function, vec![run]))
        }
        _ => None,
    };
    run.or_else(|| node.map_parts(|part| Some(with_runs(part)))).unwrap_or_else(|| node.clone())
}
