//! The limits that a statement leaves open, implies, or says twice.

use super::{Settler, sketch};
use crate::document::Int;
use crate::infer::outline::{Extent, FieldKind};
use crate::infer::span;
use crate::spec::Node;
use crate::statement::draft::GUESSED;
use crate::statement::facts::{Claim, Fact};
use crate::statement::page::re;
use crate::statement::rules::{Promise, rule};

/// The `s` of `len(s)`.
pub(super) fn measured_name(variable: &str) -> Option<&str> {
    variable.strip_prefix("len(")?.strip_suffix(')')
}

pub(super) fn mentions(promise: &Promise, name: &str) -> bool {
    re!(r"\w+").find_iter(&promise.text).any(|word| word.as_str() == name)
}

impl Settler<'_> {
    pub(super) fn limits(&self, promises: &[Promise]) -> Vec<(String, Option<Int>, Option<Int>)> {
        sketch(&self.names.outline, promises).map_or(Vec::new(), |sketch| sketch.limits())
    }

    /// A spec's chain is transitive, so `1 <= u < v <= n` would forbid `n` = 1 even where there are no rows.
    pub(super) fn unchain(&mut self) {
        for at in 0..self.promises.len() {
            let Some(links) = self.promises[at].links.clone() else { continue };
            let mut arrays = self
                .names
                .outline
                .fields()
                .filter(|field| !self.names.outline.dimensions(&field.name).is_empty());
            if !arrays.any(|field| mentions(&self.promises[at], &field.name)) {
                continue;
            }
            let mut apart = self.promises.clone();
            apart[at].text = links;
            let is_single = |(name, ..): &(String, Option<Int>, Option<Int>)| {
                self.names.outline.dimensions(name).is_empty()
            };
            let singles = |promises: &[Promise]| {
                Vec::from_iter(self.limits(promises).into_iter().filter(is_single))
            };
            let pairs = singles(&apart).into_iter().zip(singles(&self.promises));
            if pairs.into_iter().any(|(loose, tight)| loose.1.is_some() && loose.1 < tight.1) {
                self.promises = apart;
            }
        }
    }

    /// `0 <= y+r` lets `y` be negative, which a statement with no minus sign does not mean.
    pub(super) fn forbid_negatives(&mut self) {
        let has_minus =
            self.promises.iter().any(|promise| re!(r"(^|[ ({,])-|\||abs").is_match(&promise.text));
        for (name, low, _) in self.limits(&self.promises) {
            let promise = rule(format!("0 <= {name}"));
            if !has_minus && low.is_some_and(|low| low < 0) && self.is_kept(&promise) {
                self.remarks
                    .push(format!("{name} is taken not to be negative, as in every sample."));
                self.add(promise);
            }
        }
    }

    /// "A positive integer" says nothing beside `1 <= n`.
    pub(super) fn drop_idle_signs(&mut self) {
        for at in (0..self.promises.len()).rev() {
            let mut others = self.promises.clone();
            let is_sign = re!(r"^(0 <=? \w+|1 <= \|\w+\|)$").is_match(&others.remove(at).text);
            let is_weaker = self.promises[at].text.strip_prefix("distinct ").is_some_and(|name| {
                others.iter().any(|other| other.text == format!("permutation {name}"))
            });
            if is_weaker || is_sign && self.limits(&others) == self.limits(&self.promises) {
                self.promises = others;
            }
        }
    }

    /// A string is often as long as a number of the input, without the input section saying so.
    pub(super) fn match_length(&mut self, name: &str) -> bool {
        let earlier = self.names.outline.fields().take_while(|field| field.name != name);
        let counts = earlier.filter(|field| {
            field.kind == FieldKind::Token && self.names.outline.dimensions(&field.name).is_empty()
        });
        let fitting = counts.filter_map(|count| {
            let mut outline = self.names.outline.clone();
            outline.change(name, |field| {
                field.kind = FieldKind::String(Some(Extent::of(Node::name(&count.name))))
            });
            self.documents(&outline, &self.promises)
                .filter(|_| !self.samples.is_empty())
                .map(|_| (outline, count.name.clone()))
        });
        let Some((outline, count)) = fitting.last() else { return false };
        self.names.outline = outline;
        self.remarks
            .push(format!("The length of {name} is taken to be {count}, as in every sample."));
        true
    }

    pub(super) fn open_limits(&self) -> Vec<(String, Option<Int>, Option<Int>)> {
        let mut limits = self.limits(&self.promises);
        for (name, low, high) in &mut limits {
            let is_single =
                self.names.outline.field(name).is_some_and(|field| field.kind == FieldKind::Token)
                    && self.names.outline.dimensions(name).is_empty();
            if measured_name(name).is_some() {
                // No input has an empty word.
                low.take_if(|low| *low == 0);
            } else if is_single
                && !self.promises.iter().any(|promise| {
                    promise.text.contains(['<', '>', '=', '{']) && mentions(promise, name)
                })
            {
                // What follows from the other rules is not its limit.
                (*low, *high) = (None, None);
            }
        }
        let has_length = |name: &str| {
            self.names.outline.field(name).is_some_and(|field| field.kind != FieldKind::Token)
        };
        limits.retain(|(name, ..)| measured_name(name).is_none_or(has_length));
        limits.retain(|(name, low, high)| {
            (low.is_none() || high.is_none()) && !["cases", "lines"].contains(&name.as_str())
        });
        limits
    }

    pub(super) fn complete_limits(&mut self, suggested: &[&Fact]) {
        // The story may have the limits, as USACO's does.
        let open = self.open_limits();
        let open: Vec<&str> =
            open.iter().map(|(name, ..)| measured_name(name).unwrap_or(name)).collect();
        for fact in suggested.iter().filter(|fact| matches!(fact.claim, Claim::Formula(_))) {
            for promise in self.lowered(&self.names, fact).unwrap_or_default() {
                if promise.text.contains('<')
                    && open.iter().any(|name| mentions(&promise, name))
                    && self.is_kept(&promise)
                {
                    self.add(promise);
                }
            }
        }
        for _ in 0..self.open_limits().len() {
            let Some((name, low, high)) = self.open_limits().into_iter().next() else { break };
            let string = measured_name(&name);
            if string.is_some_and(|string| high.is_none() && self.match_length(string)) {
                continue;
            }
            let written = string.map_or(name.clone(), |string| format!("|{string}|"));
            // Of values that are not negative, none is above their sum.
            let mut texts = self.promises.iter().map(|promise| &promise.text);
            let sum = texts.find_map(|text| {
                let found = re!(r"^(?:sum|total)\((.+)\) <?= (.+)$").captures(text)?;
                (found[1] == written).then(|| rule(format!("{written} <= {}", &found[2])))
            });
            if let Some(sum) = sum.filter(|_| high.is_none() && low.is_some_and(|low| low >= 0)) {
                self.add(sum);
                continue;
            }
            let seen = self.seen(&name).map(|(documents, var)| span(&documents, var));
            let is_count = string.is_some()
                || re!(r"\w+")
                    .find_iter(&self.names.outline.to_string())
                    .filter(|word| word.as_str() == name)
                    .count()
                    > 1;
            let wide = self.clues.range(seen.unwrap_or((1, 1)), is_count);
            let least = low.unwrap_or(high.map_or(wide.0, |high| {
                wide.0.max(-high.abs()).min(seen.map_or(1, |seen| seen.0)).min(high)
            }));
            let most = high.unwrap_or(wide.1.max(least));
            self.add(rule(if high.is_some() {
                format!("{least} <= {written}")
            } else {
                format!("{least} <= {written} <= {most}")
            }));
            if string.is_none() || high.is_none() {
                self.guesses.push(format!("the limits of {written}, {GUESSED}"));
            }
        }
    }
}
