//! From a reading to a spec that works: the samples choose among layouts, test each rule, and fill what is missing.

use super::facts::{Claim, Fact, Property};
use super::graphs::{self, is_of_graph};
use super::names::Names;
use super::page::re;
use super::reader::Reading;
use super::rules::{Lowering, Promise, alphabet};
use super::shapes;
use crate::document::{ABSENT, Document, Int};
use crate::infer::outline::{Extent, FieldKind, Outline};
use crate::infer::span;
use crate::spec::{Node, Sketch};

/// How many layouts that differ in one thing are varied in a second.
const VARIED_TWICE: usize = 12;

pub struct Settler<'a> {
    pub reading: &'a Reading,
    pub samples: &'a [String],
    /// The characters that the input section quotes, and those that the whole statement does.
    pub quoted: &'a [Vec<u8>; 2],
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
fn sketch(outline: &Outline, promises: &[Promise]) -> Option<Sketch> {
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

/// The `s` of `len(s)`.
fn measured_name(variable: &str) -> Option<&str> {
    variable.strip_prefix("len(")?.strip_suffix(')')
}

fn mentions(promise: &Promise, name: &str) -> bool {
    re!(r"\w+").find_iter(&promise.text).any(|word| word.as_str() == name)
}

fn guessed(text: String) -> Promise {
    Promise { text, ..Promise::default() }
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
            let rules = words
                .map(|field| guessed(format!("1 <= |{}|", field.name)))
                .chain(self.types(&names));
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
                false if sketch(&self.names.outline, std::slice::from_ref(&promise)).is_some() => {
                    self.broken.extend(promise.sentence)
                }
                false => self.unread.extend(promise.sentence),
            }
        }
        self.promises.sort_by_key(|promise| promise.sentence);
    }

    /// Of two alphabets for one string, the smaller one is meant.
    fn narrow(&mut self, promise: Promise) {
        let size = |promise: &Promise| {
            let sketch = sketch(&self.names.outline, std::slice::from_ref(promise))?;
            Some(
                sketch
                    .layout()
                    .vars
                    .iter()
                    .find(|var| Some(&var.name) == promise.types.as_ref())?
                    .hints
                    .symbols
                    .len(),
            )
        };
        let known = self
            .promises
            .iter()
            .position(|known| known.types == promise.types && size(&promise) < size(known));
        if let Some(known) = known {
            self.promises[known] = promise;
        }
    }

    fn adopt_suggested(&mut self, facts: &[&Fact]) {
        for fact in facts.iter().filter(|fact| !matches!(fact.claim, Claim::Formula(_))) {
            for promise in self.lowered(&self.names, fact).unwrap_or_default() {
                let is_typed = promise.types.is_some()
                    && self.promises.iter().any(|known| known.types == promise.types);
                let is_alphabet = matches!(fact.claim, Claim::Among(_));
                if !is_typed && is_alphabet == promise.types.is_some() && self.is_kept(&promise) {
                    self.add(promise);
                }
            }
        }
    }

    fn seen(&self, name: &str) -> Option<(Vec<Document>, usize)> {
        let (sketch, documents) = self.documents(&self.names.outline, &self.promises)?;
        let var = sketch.layout().vars.iter().position(|var| var.name == name)?;
        (!documents.is_empty()).then_some((documents, var))
    }

    /// Those of brackets, and of strings that are described place by place.
    fn imply_alphabets(&mut self) {
        for field in self.names.outline.clone().fields().filter(|field| field.is_text()) {
            let own = self.promises.iter().filter_map(|promise| match &promise.symbols {
                Some((name, symbols)) if *name == field.name && symbols.len() > 1 => {
                    Some(&symbols[..])
                }
                _ => (promise.text == format!("balanced {}", field.name)).then_some(&b"()"[..]),
            });
            let symbols = own.collect::<Vec<_>>().concat();
            let is_typed =
                self.promises.iter().any(|promise| promise.types.as_ref() == Some(&field.name));
            if !is_typed
                && !symbols.is_empty()
                && !self.samples.is_empty()
                && self.is_kept(&alphabet(field, &symbols))
            {
                self.add(alphabet(field, &symbols));
            }
        }
    }

    fn complete_alphabets(&mut self) {
        for field in self.names.outline.clone().fields().filter(|field| field.is_text()) {
            if self.promises.iter().any(|promise| promise.types.as_ref() == Some(&field.name)) {
                continue;
            }
            let (documents, var) = self.seen(&field.name).unwrap_or_default();
            let values = documents
                .iter()
                .flat_map(|document| &document.columns[var])
                .filter(|&&value| value != ABSENT);
            let mut seen: Vec<u8> = values.map(|&value| value as u8).collect();
            seen.sort_unstable();
            let covers = |quoted: &&Vec<u8>| {
                quoted.len() > 1
                    && !seen.is_empty()
                    && seen.iter().all(|symbol| quoted.contains(symbol))
            };
            match self.quoted.iter().find(covers) {
                Some(quoted) => self.remarks.push(format!(
                    "{} is taken to hold the characters that the statement quotes: {}",
                    field.name,
                    alphabet(field, quoted).text
                )),
                None => self.guesses.push(format!(
                    "the characters of {}, which are guessed from the samples",
                    field.name
                )),
            }
            let symbols = self.quoted.iter().find(covers).cloned().unwrap_or(if seen.is_empty() {
                (b'a'..=b'z').collect()
            } else {
                seen
            });
            self.add(alphabet(field, &symbols));
        }
    }

    fn adopt_graph(&mut self) {
        let facts = &self.reading.facts;
        let lists = graphs::edge_lists(&self.names, facts);
        let (suggested, mut stated): (Vec<&Fact>, Vec<&Fact>) = facts
            .iter()
            .filter(|fact| is_of_graph(fact))
            .partition(|fact| fact.is_suggested || fact.claim == Claim::Graph(Property::Directed));
        let kept = |rules: Option<Vec<String>>| {
            rules.filter(|rules| rules.is_empty() || self.is_kept(&guessed(rules.join("; "))))
        };
        let tree = Fact {
            claim: Claim::Graph(Property::Tree),
            is_denied: false,
            is_suggested: true,
            ..Fact::default()
        };
        let rules = |facts: &[&Fact]| {
            let is_tree = facts.iter().any(|fact| fact.claim == tree.claim && !fact.is_denied);
            let trees: Vec<Vec<String>> = lists
                .iter()
                .filter(|list| list.may_be_tree && is_tree)
                .filter_map(|list| kept(list.rules(facts)))
                .collect();
            match lists.first() {
                _ if !trees.is_empty() => Some(trees.concat()),
                _ if is_tree => kept(graphs::parents(&self.names).map(|rule| vec![rule])),
                list => kept(list?.rules(facts)),
            }
        };
        let directions =
            suggested.iter().filter(|fact| fact.claim == Claim::Graph(Property::Directed));
        let mut accepted: Vec<&Fact> = directions.copied().collect();
        if !stated.is_empty() && rules(&[&accepted[..], &stated].concat()).is_none() {
            self.unread.extend(stated.drain(..).map(|fact| fact.sentence));
            return;
        }
        accepted.append(&mut stated);
        // One fewer edges than vertices are a tree if the samples' are, whatever the story calls them.
        let is_likely_tree = lists.iter().any(|list| list.may_be_tree) && !self.samples.is_empty();
        let by_sentence =
            suggested.chunk_by(|one, next| one.sentence == next.sentence).map(<[&Fact]>::to_vec);
        for more in by_sentence.chain(is_likely_tree.then(|| vec![&tree])) {
            if rules(&[&accepted[..], &more].concat())
                .is_some_and(|new| Some(new) != rules(&accepted))
            {
                accepted.extend(more);
            }
        }
        let source = accepted
            .iter()
            .filter(|fact| {
                fact.claim != Claim::Graph(Property::Directed) && !std::ptr::eq(**fact, &tree)
            })
            .map(|fact| fact.sentence)
            .next();
        for text in rules(&accepted).unwrap_or_default() {
            self.add(Promise { sentence: source, ..guessed(text) });
        }
    }

    fn limits(&self, promises: &[Promise]) -> Vec<(String, Option<Int>, Option<Int>)> {
        sketch(&self.names.outline, promises).map_or(Vec::new(), |sketch| sketch.limits())
    }

    /// A spec's chain is transitive, so `1 <= u < v <= n` would forbid `n` = 1 even where there are no rows.
    fn unchain(&mut self) {
        for at in 0..self.promises.len() {
            let Some(links) = self.promises[at].links.clone() else { continue };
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
    fn forbid_negatives(&mut self) {
        let has_minus =
            self.promises.iter().any(|promise| re!(r"(^|[ ({,])-|\|").is_match(&promise.text));
        for (name, low, _) in self.limits(&self.promises) {
            let promise = guessed(format!("0 <= {name}"));
            if !has_minus && low.is_some_and(|low| low < 0) && self.is_kept(&promise) {
                self.remarks
                    .push(format!("{name} is taken not to be negative, as in every sample."));
                self.add(promise);
            }
        }
    }

    /// "A positive integer" says nothing beside `1 <= n`.
    fn drop_idle_signs(&mut self) {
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
    fn match_length(&mut self, name: &str) -> bool {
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

    fn open_limits(&self) -> Vec<(String, Option<Int>, Option<Int>)> {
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

    fn complete_limits(&mut self, suggested: &[&Fact]) {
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
            let seen = self.seen(&name).map(|(documents, var)| span(&documents, var));
            let least =
                low.unwrap_or(seen.map_or(1, |(least, _)| least).min(1).min(high.unwrap_or(1)));
            let most = high.unwrap_or(seen.map_or(least + 9, |(_, most)| most).max(least));
            self.add(guessed(if high.is_some() {
                format!("{least} <= {written}")
            } else {
                format!("{least} <= {written} <= {most}")
            }));
            if string.is_none() || high.is_none() {
                self.guesses
                    .push(format!("the limits of {written}, which are guessed from the samples"));
            }
        }
    }
}
