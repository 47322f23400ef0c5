//! The input-description language: from a spec come a validator, a generator and an enumerator.

mod bounds;
mod compile;
mod error;
mod generate;
mod growth;
mod inspector;
mod interval;
mod problem;
mod reach;
mod rule;
mod rules;
mod sketch;
mod syntax;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
pub use problem::SpecProblem;
pub use sketch::Sketch;
pub use syntax::{Node, Relation, Term, Times, character_set, expression};

use self::compile::Compiler;
use self::error::Doubt;
use self::inspector::{Inspector, MOST_COMBINATIONS, Violation};
use self::interval::Interval;
use self::rule::Rule;
use crate::document::{Document, Evaluator, Int, Kind, Layout, Memo, Place, TOP, VarId};
use crate::engine::Case;
use crate::input::{read_file, with_text};

pub struct Spec {
    name: String,
    source: String,
    layout: Arc<Layout>,
    rules: Vec<Rule>,
    /// What each variable can be in any valid input.
    domains: Vec<Interval>,
    /// The same under `--max`, which limits what is generated and not what is valid.
    capped: Vec<Interval>,
    doubts: Vec<Doubt>,
    pub unread: Vec<String>,
}

pub fn load(path: &Path, caps: &[String]) -> Result<Spec> {
    let name = path.display().to_string();
    let bytes = read_file(path).with_context(|| name.clone())?;
    with_text(&bytes, |text| Spec::new(&name, text, caps))
}

impl Spec {
    /// `name` is for messages. Each cap is written `NAME=VALUE`.
    pub fn new(name: &str, source: &str, caps: &[String]) -> Result<Self> {
        let compiled = rules::parse(source).and_then(|syntax| {
            let mut compiler = Compiler::new(&syntax)?;
            rules::recognise(&mut compiler);
            Ok((compiler.resolver.doubts.clone(), compiler.unread.clone(), compiler.finish()?))
        });
        let (doubts, unread, (layout, rules, domains)) =
            compiled.map_err(|error| anyhow!(error.render(name, source)))?;
        let mut spec = Self {
            name: name.to_owned(),
            source: source.to_owned(),
            layout: Arc::new(layout),
            rules,
            doubts,
            unread,
            capped: domains.clone(),
            domains,
        };
        for cap in caps {
            spec.apply_cap(cap).with_context(|| format!("--max {cap}"))?;
        }
        Ok(spec)
    }

    fn apply_cap(&mut self, cap: &str) -> Result<()> {
        let (name, value) = cap.split_once('=').context("expected NAME=VALUE, as in n=8")?;
        let (name, value) =
            (name.trim(), syntax::constant(value).context("the value must be a whole number")?);
        let vars = &self.layout.vars;
        let named = |name: &str| vars.iter().position(|var| var.name == name);
        let is_text = |var: &usize| !vars[*var].hints.symbols.is_empty();
        // For a string, the length is the only thing that a number can cap.
        let length =
            named(name).filter(is_text).and_then(|var| self.layout.hidden_length(vars[var].axis));
        let names = || vars.iter().map(|var| var.name.as_str()).collect::<Vec<_>>().join(", ");
        let var = length
            .or(named(name))
            .with_context(|| format!("the spec has no variable {name}; it has {}", names()))?;
        let value = match vars[var].kind {
            Kind::Decimal(places) => value.saturating_mul(Int::pow(10, places)),
            _ => value,
        };
        self.capped[var].high = self.capped[var].high.min(value);
        let broken =
            bounds::propagate(&self.layout, &self.rules, &mut self.capped, bounds::SETTLING_ROUNDS)
                .err();
        match broken {
            _ if value < self.domains[var].low => Err(anyhow!(
                "{name} is never below {}",
                self.layout.vars[var].show(self.domains[var].low)
            )),
            Some(rule) => Err(anyhow!("no input within it satisfies {}", self.quote(rule))),
            None => Ok(()),
        }
    }

    /// The first of the `wanted` rules that is broken under `place`.
    fn check(
        &self,
        document: &Document,
        place: Place,
        wanted: impl Fn(&Rule) -> bool,
    ) -> Result<(), (&Rule, Violation)> {
        let allowance = MOST_COMBINATIONS + if place == TOP { 16 * document.elements() } else { 0 };
        let evaluator = Evaluator { document, memo: &Memo::default() };
        let inspector = Inspector { evaluator, combinations_left: allowance.into() };
        for rule in self.rules.iter().filter(|rule| !rule.implied && wanted(rule)) {
            for place in document.places(place, rule.axis) {
                rule.constraint.check(&inspector, place).map_err(|violation| (rule, violation))?;
            }
        }
        Ok(())
    }

    /// Whether the variable decides how large an input is.
    fn is_size(&self, var: VarId) -> bool {
        self.layout.is_count(var) || self.rules.iter().any(|rule| rule.constraint.is_sized_by(var))
    }

    fn quote(&self, rule: &Rule) -> String {
        format!("`{}`", &self.source[rule.span.clone()])
    }
}

#[cfg(test)]
pub mod tests;
