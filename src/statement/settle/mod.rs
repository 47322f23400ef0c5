//! From a reading to a spec that works: the samples choose among layouts, test each rule, and fill what is missing.

mod alphabets;
mod graph;
mod limits;

use super::facts::{Claim, Fact};
use super::graphs::is_of_graph;
use super::names::Names;
use super::page::re;
use super::reader::Reading;
use super::rules::{Lowering, Promise, rule};
use super::shapes;
use crate::document::Document;
use crate::engine::Case;
use crate::infer::Clues;
use crate::infer::outline::{FieldKind, Line, Outline};
use crate::spec::Sketch;

/// How many layouts that differ in one thing are varied in a second.
const VARIED_TWICE: usize = 12;

pub struct Settler<'a> {
    pub reading: &'a Reading,
    pub samples: &'a [String],
    /// The characters that the input section quotes, and those that the whole statement does.
    pub quoted: &'a [Vec<u8>; 2],
    pub clues: &'a Clues,
    pub names: Names,
    pub promises: Vec<Promise>,
    pub unread: Vec<usize>,
    /// The sentences whose rules, as they are read, a sample does not keep.
    pub broken: Vec<usize>,
    /// What had to be made up, which counts as unread.
    pub guesses: Vec<String>,
    pub remarks: Vec<String>,
}

/// With every string free to hold anything, unless one of the rules says what it holds.
pub(super) fn sketch(outline: &Outline, promises: &[Promise]) -> Option<Sketch> {
    let mut rules: Vec<String> = promises.iter().map(|promise| promise.text.clone()).collect();
    for field in outline.fields().filter(|field| field.is_text()) {
        if promises.iter().all(|promise| promise.types.as_ref() != Some(&field.name)) {
            rules.insert(0, format!("{} in [!-~]", field.name));
        }
        if field.kind == FieldKind::String(None) {
            rules.push(format!("0 <= |{}|", field.name));
        }
    }
    Sketch::new(&outline.spec(&rules))
}

impl Settler<'_> {
    fn lowered(&self, names: &Names, fact: &Fact) -> Option<Vec<Promise>> {
        let all: Vec<Option<Vec<Promise>>> = Lowering::all(names, fact, &self.reading.facts)
            .iter()
            .map(Lowering::promises)
            .collect();
        // A form of query that lacks one of the names is not meant.
        let is_lost = !all.is_empty() && all.iter().all(Option::is_none);
        let own = |promise| Promise { sentence: Some(fact.sentence), ..promise };
        (!is_lost).then(|| all.into_iter().flatten().flatten().map(own).collect())
    }

    /// The types without which the samples cannot be read at all.
    fn types(&self, names: &Names) -> Vec<Promise> {
        let facts = self.reading.facts.iter().filter(|fact| {
            !fact.is_suggested && matches!(fact.claim, Claim::Among(_) | Claim::Places(_))
        });
        let is_needed = |promise: &Promise| {
            promise
                .types
                .as_ref()
                .and_then(|name| names.outline.field(name))
                .is_some_and(|field| !field.is_text())
        };
        facts.filter_map(|fact| self.lowered(names, fact)).flatten().filter(is_needed).collect()
    }

    fn documents(
        &self,
        outline: &Outline,
        promises: &[Promise],
    ) -> Option<(Sketch, Vec<Document>)> {
        let sketch = sketch(outline, promises)?;
        let documents = self
            .samples
            .iter()
            .map(|sample| sketch.read(sample.as_bytes()))
            .collect::<Option<_>>()?;
        Some((sketch, documents))
    }

    /// Whether the spec can state the rule beside the types so far, and every sample keeps it.
    fn is_kept(&self, promise: &Promise) -> bool {
        let types = self
            .promises
            .iter()
            .filter(|known| known.types.is_some() && known.types != promise.types);
        let promises: Vec<Promise> = types.chain([promise]).cloned().collect();
        self.all_keep(&self.names.outline, &promises)
    }

    fn all_keep(&self, outline: &Outline, promises: &[Promise]) -> bool {
        let read = self.documents(outline, promises);
        read.is_some_and(|(sketch, documents)| {
            documents.iter().all(|document| sketch.holds_in(document))
        })
    }

    /// False if no reading of the lines fits the samples.
    pub fn choose_layout(&mut self) -> bool {
        shapes::apply(&mut self.names, &self.reading.facts);
        let near = shapes::variants(&self.names.outline);
        let further = near.iter().take(VARIED_TWICE).flat_map(shapes::variants);
        for outline in [self.names.outline.clone()].into_iter().chain(near.clone()).chain(further) {
            let names = Names { outline, ..self.names.clone() };
            let words =
                names.outline.fields().filter(|field| field.kind == FieldKind::String(None));
            let rules =
                words.map(|field| rule(format!("1 <= |{}|", field.name))).chain(self.types(&names));
            if !names.outline.lines.is_empty()
                && self.all_keep(&names.outline, &Vec::from_iter(rules))
            {
                self.names = names;
                return true;
            }
        }
        false
    }

    pub fn settle(&mut self) {
        self.promises = self.types(&self.names);
        let (suggested, stated): (Vec<&Fact>, Vec<&Fact>) = self
            .reading
            .facts
            .iter()
            .filter(|fact| !is_of_graph(fact))
            .filter(|fact| !fact.is_salvaged || !self.samples.is_empty())
            .partition(|fact| fact.is_suggested);
        self.adopt_stated(&stated);
        self.imply_alphabets();
        self.adopt_suggested(&suggested);
        self.complete_alphabets();
        self.adopt_graph();
        self.unchain();
        self.drop_idle_signs();
        self.complete_limits(&suggested);
        self.forbid_negatives();
    }

    /// Adds the empty line that every sample has, since a right program may read it.
    pub fn keep_blank_lines(&mut self, samples: &[&str]) {
        let blanks =
            |text: &str| Vec::from_iter(text.trim().lines().map(|line| line.trim().is_empty()));
        let fits = |outline: &Outline| {
            let Some(sketch) = sketch(outline, &self.promises) else { return false };
            let printed = |sample: &str| {
                Some(
                    String::from_utf8_lossy(
                        &sketch.read(super::draft::tidy(sample).as_bytes())?.text(),
                    )
                    .into_owned(),
                )
            };
            samples
                .iter()
                .all(|sample| printed(sample).is_some_and(|text| blanks(&text) == blanks(sample)))
        };
        let lines = &self.names.outline.lines;
        if samples.is_empty()
            || !samples.iter().all(|sample| blanks(sample).contains(&true))
            || fits(&self.names.outline)
        {
            return;
        }
        let beside = (0..lines.len()).flat_map(|at| [(at, at), (at + 1, at)]);
        let mut variants = beside.flat_map(|(place, at)| {
            (0..=lines[at].repeats.len()).map(move |depth| {
                let blank =
                    Line { repeats: lines[at].repeats[..depth].to_vec(), ..Line::default() };
                Outline { lines: [&lines[..place], &[blank], &lines[place..]].concat() }
            })
        });
        match variants.find(fits) {
            Some(outline) => self.names.outline = outline,
            None => {
                self.guesses.push("where the input has empty lines, as its samples do".to_owned())
            }
        }
    }

    fn add(&mut self, promise: Promise) {
        if self.promises.iter().all(|known| known.text != promise.text) {
            self.promises.push(promise);
        }
    }

    fn adopt_stated(&mut self, facts: &[&Fact]) {
        let mut promises = Vec::new();
        for fact in facts {
            match self.lowered(&self.names, fact) {
                Some(own) => promises.extend(own),
                None => self.unread.push(fact.sentence),
            }
        }
        // Other rules are tested on strings that have their alphabets.
        promises.sort_by_key(|promise| promise.types.is_none());
        let texts = Vec::from_iter(promises.iter().map(|promise| promise.text.clone()));
        let starts_at_zero =
            |name: &str| texts.iter().any(|text| text.starts_with(&format!("0 <= {name} ")));
        for mut promise in promises {
            // A sample may have no rows, and so show that the chain is not meant to be transitive.
            if let Some(links) = promise.links.clone().filter(|_| !self.is_kept(&promise)) {
                (promise.text, promise.links) = (links, None);
            }
            let is_retyped = promise.types.is_some()
                && self
                    .promises
                    .iter()
                    .any(|known| known.types == promise.types && known.text != promise.text);
            match self.is_kept(&promise) {
                true if is_retyped => self.narrow(promise),
                true => self.add(promise),
                // "Positive" is often a slip, beside limits that start at 0.
                false if promise.text.strip_prefix("0 < ").is_some_and(starts_at_zero) => {}
                false if sketch(&self.names.outline, std::slice::from_ref(&promise)).is_some() => {
                    self.broken.extend(promise.sentence)
                }
                false => self.unread.extend(promise.sentence),
            }
        }
        self.promises.sort_by_key(|promise| promise.sentence);
    }

    fn adopt_suggested(&mut self, facts: &[&Fact]) {
        let mut facts = facts.to_vec();
        facts.retain(|fact| !matches!(fact.claim, Claim::Formula(_)));
        facts.sort_by_key(|fact| fact.is_hinted);
        for fact in facts {
            for promise in self.lowered(&self.names, fact).unwrap_or_default() {
                let is_typed = promise.types.is_some()
                    && self.promises.iter().any(|known| known.types == promise.types);
                let is_alphabet = matches!(fact.claim, Claim::Among(_));
                if is_typed || is_alphabet != promise.types.is_some() || !self.is_kept(&promise) {
                    continue;
                }
                if !fact.is_hinted {
                    self.add(promise);
                } else if !self.samples.is_empty() && !self.has_structure(&promise) {
                    self.unread.push(fact.sentence);
                }
            }
        }
    }

    /// Whether a rule already says that the value is distinct, ordered or the like.
    fn has_structure(&self, promise: &Promise) -> bool {
        let name = |text: &str| Some(re!(r"(\w+)(\[[\w+]+\])*$").captures(text)?[1].to_owned());
        let is_structure = |known: &&Promise| {
            re!(r"^(distinct|permutation|sorted|prime) |\[i\+1\]$").is_match(&known.text)
        };
        self.promises
            .iter()
            .filter(is_structure)
            .any(|known| name(&known.text) == name(&promise.text))
    }

    fn seen(&self, name: &str) -> Option<(Vec<Document>, usize)> {
        let (sketch, documents) = self.documents(&self.names.outline, &self.promises)?;
        let var = sketch.layout().vars.iter().position(|var| var.name == name)?;
        (!documents.is_empty()).then_some((documents, var))
    }
}
