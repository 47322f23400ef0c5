//! A spec in the making, whose variables need have no limits yet.

use std::sync::Arc;

use super::bounds::{SETTLING_ROUNDS, propagate};
use super::compile::Compiler;
use super::interval::Interval;
use super::{Spec, rules};
use crate::document::{Document, Int, TOP, read};
use crate::engine::{Case, tokens};

pub struct Sketch(Spec);

impl Sketch {
    pub fn new(source: &str) -> Option<Self> {
        let mut compiler = Compiler::new(&rules::parse(source).ok()?).ok()?;
        rules::recognise(&mut compiler);
        let (layout, rules) = compiler.unsettled();
        let domains: Vec<Interval> = layout
            .vars
            .iter()
            .map(|it| Interval::around(&it.hints.symbols).unwrap_or(Interval::ALL))
            .collect();
        let (name, source, layout) = (String::new(), source.to_owned(), Arc::new(layout));
        Some(Self(Spec {
            name,
            source,
            layout,
            rules,
            capped: domains.clone(),
            domains,
            doubts: Vec::new(),
            unread: Vec::new(),
        }))
    }

    /// `None` unless the text keeps the rules, and has the very words that the spec would print.
    pub fn read(&self, text: &str) -> Option<Document> {
        let document = read::exactly(&self.0.layout, text.as_bytes())?;
        let plain = |word: &[u8]| {
            let word = String::from_utf8_lossy(word);
            let is_decimal = word.contains('.') && word.contains(|it: char| it.is_ascii_digit());
            if is_decimal {
                word.trim_end_matches('0').trim_end_matches('.').to_owned()
            } else {
                word.into_owned()
            }
        };
        let is_same = tokens(&document.text()).map(plain).eq(tokens(text.as_bytes()).map(plain));
        (is_same && self.0.check(&document, TOP, |_| true).is_ok()).then_some(document)
    }

    /// Each variable's name, and the limits that it has.
    pub fn limits(&self) -> Vec<(String, Option<Int>, Option<Int>)> {
        let (Spec { layout, rules, .. }, mut domains) = (&self.0, self.0.domains.clone());
        _ = propagate(layout, rules, &mut domains, SETTLING_ROUNDS);
        let finite = |end: Int| (end.abs() < Interval::HUGE).then_some(end);
        layout
            .vars
            .iter()
            .zip(domains)
            .map(|(var, it)| (var.name.clone(), finite(it.low), finite(it.high)))
            .collect()
    }
}
