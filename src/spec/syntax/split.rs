//! Where one rule ends and the next begins, however a statement punctuates them.

use super::cursor::{TokenSlice, is_relation};
use super::lex::Token;

/// In tokens. It bounds the search for a comma, which is quadratic.
const LONGEST_RULE: usize = 400;

/// The positions of the tokens that no bracket encloses.
fn outermost(tokens: TokenSlice<'_>) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0;
    tokens.iter().map(|(token, _)| token).enumerate().filter(move |(_, token)| {
        depth += token.nesting().min(0);
        let is_outside = depth == 0;
        depth += token.nesting().max(0);
        is_outside
    })
}

fn is_word(token: &Token, words: &str) -> bool {
    matches!(token, Token::Name(name) if words.split(' ').any(|word| word == name))
}

/// In `1 <= n, m <= 9` a comma lists names. In `1 <= n <= 9, 1 <= m <= 9` it ends a rule, and
/// reading it as a list would silently pin n to 1.
fn ending_comma(tokens: TokenSlice<'_>, rule_words: &[&str]) -> Option<usize> {
    let is_comma = |token: &Token| *token == Token::Symbol(",");
    let joints: Vec<_> = outermost(tokens).filter(|(_, t)| is_relation(t) || is_comma(t)).collect();
    let item = |number: usize| {
        let start = number.checked_sub(1).map_or(0, |before| joints[before].0 + 1);
        let end = joints.get(number).map_or(tokens.len(), |joint| joint.0);
        tokens[start..end].iter().map(|(token, _)| token).collect::<Vec<_>>()
    };
    let has = |number: usize, words: &str| item(number).iter().any(|token| is_word(token, words));
    let is_constant = |number: usize| !item(number).iter().any(|t| matches!(t, Token::Name(_)));
    let ends_a_rule = |&at: &usize| {
        let follows_a_limit = at > 0 && is_relation(joints[at - 1].1);
        let starts_another = joints[at + 1..].iter().any(|joint| is_relation(joint.1))
            && (is_constant(at)
                || is_constant(at + 1)
                || item(at + 1).first() == Some(&&Token::Symbol("-"))
                || (0..=at).any(|earlier| item(earlier) == item(at + 1)));
        // Only a rule's keyword is followed directly by a name or a text.
        let has_keyword = matches!(item(at + 1)[..], [Token::Name(_), next @ (Token::Name(_) | Token::Text(_)), ..] if !is_word(next, "or and"));
        has(at, "in on avoiding")
            || item(at).into_iter().any(is_relation)
            || follows_a_limit
                && (starts_another
                    || has_keyword
                    || rule_words.iter().any(|word| has(at + 1, word)))
    };
    (0..joints.len()).filter(|&at| is_comma(joints[at].1)).find(ends_a_rule).map(|at| joints[at].0)
}

/// The rules of one line, without the brackets that statements put around them.
pub fn split<'a>(line: TokenSlice<'a>, rule_words: &[&str]) -> Vec<TokenSlice<'a>> {
    let mut pending: Vec<_> = line.rsplit(|(token, _)| *token == Token::Symbol(";")).collect();
    let mut rules = Vec::new();
    while let Some(tokens) = pending.pop() {
        match tokens {
            [] => {}
            [rule @ .., (Token::Symbol(","), _)] => pending.push(rule),
            [(Token::Symbol("("), _), inner @ .., _]
                if outermost(tokens).count() == 2 && inner.iter().any(|(t, _)| is_relation(t)) =>
            {
                pending.push(inner);
            }
            _ => match ending_comma(&tokens[..tokens.len().min(LONGEST_RULE)], rule_words) {
                Some(comma) => pending.extend([&tokens[comma + 1..], &tokens[..comma]]),
                None => rules.push(tokens),
            },
        }
    }
    rules
}
