//! One file for each kind of rule: how it is read and checked, what it implies, and how it is built.

mod alternatives;
mod balanced;
mod border;
mod comparison;
mod convex;
mod decimal;
mod distinct;
mod graph;
mod member;
mod once;
mod parents;
mod path;
mod permutation;
mod prime;
mod product;
mod reachable;
mod slice;
mod some;
mod some_line;
mod sorted;
mod strings;
mod unread;
mod words;

use super::compile::{Compiler, Parsed, Statement};
use super::rule::Rule;
use super::syntax;
use super::syntax::Syntax;
use super::syntax::cursor::Cursor;
use crate::spec::error::Result;
type Parse = fn(&mut Cursor<'_>) -> Parsed;

/// Tried in order. A word shows, after a comma, that a new rule has begun; most keywords cannot
/// serve so, since they may be variables' names.
const KINDS: &[(&str, Parse)] = &[
    ("", unread::parse),
    ("", decimal::parse),
    ("", strings::parse),
    ("", prime::parse),
    ("", balanced::parse),
    ("", parents::parse),
    ("", reachable::parse),
    ("", convex::parse),
    ("", words::parse),
    ("", some_line::parse),
    ("", some::parse),
    ("", slice::parse),
    ("", product::parse),
    ("distinct", distinct::parse),
    ("sorted", sorted::parse),
    ("permutation", permutation::parse),
    ("from", path::parse),
    ("on", graph::parse),
    ("in", member::parse),
];

pub fn parse(source: &str) -> Result<Syntax<Box<dyn Statement>>> {
    syntax::parse::parse(
        source,
        &KINDS.iter().map(|&(word, _)| word).collect::<Vec<_>>(),
        |cursor| {
            let known = KINDS.iter().find_map(|(_, parse)| parse(cursor).transpose());
            known.unwrap_or_else(|| alternatives::parse(cursor))
        },
    )
}

/// `a[i] < a[i+1]` and `count(x, x[i]) <= 2` are an order and a quota, which can be built directly.
pub fn recognise(Compiler { resolver, rules, .. }: &mut Compiler) {
    let layout = &resolver.layout;
    let recognised = |rule: Rule| {
        let found = rule.comparison().and_then(|comparison| {
            sorted::recognise(layout, comparison, &rule.span)
                .or_else(|| distinct::recognise(layout, comparison, &rule.span))
        });
        found.unwrap_or_else(|| vec![rule])
    };
    *rules = rules.drain(..).flat_map(recognised).collect();
}
