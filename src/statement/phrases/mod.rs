//! Promises in words: "S consists of lowercase letters", "all a_i are distinct".
//!
//! Each phrase that is understood is taken out of its sentence, so what is left shows whether
//! anything was not.

mod arrangements;
mod numbers;
mod strings;

use regex_lite::{Captures, Regex};

use super::facts::Facts;
use super::formulas::is_whole;
use super::notation::unquoted;
use super::outline::{Field, element};
use super::pattern::re;
use super::prose::is_english;

pub struct Phrases<'a> {
    pub facts: &'a mut Facts,
    pub source: &'a str,
    /// What a sentence that names nothing is about.
    pub topic: &'a [String],
    pub declares: bool,
    pub guards: &'a [String],
    pub rest: String,
}

/// The names in a text, with their subscripts and where each starts.
pub fn mentions(text: &str, facts: &Facts) -> Vec<(usize, String)> {
    let found = re!(r"\b{V}").find_iter(text).filter(|it| {
        !is_english(it.as_str(), &text[it.end()..]) && !text[..it.start()].ends_with('\'')
    });
    found
        .flat_map(|it| {
            let (name, indices) = element(it.as_str());
            let own =
                [format!("{name}_{}", indices.concat()), format!("{name}{}", indices.concat())]
                    .into_iter()
                    .find(|it| !indices.is_empty() && facts.outline.field(it).is_some());
            let names = match own {
                Some(own) => vec![own],
                None if facts.outline.field(name).is_some() => {
                    vec![if text.contains('…') { name } else { it.as_str() }.to_owned()]
                }
                None if is_whole(it.as_str(), &facts.outline) => facts.outline.family(name),
                None => Vec::new(),
            };
            names.into_iter().map(move |name| (it.start(), name))
        })
        .collect()
}

impl Phrases<'_> {
    fn field(&self, text: &str) -> Option<&Field> {
        self.facts.outline.field(element(text).0)
    }

    fn repeats(&self, text: &str) -> bool {
        !self.facts.outline.dimensions(element(text).0).is_empty()
    }

    /// Who the phrase that starts at `at` is about, among the names that `suits` it.
    fn subjects(&self, at: usize, suits: impl Fn(&str) -> bool) -> Vec<String> {
        let before =
            re!(r"(?:length|size) (?:of )?\S+ (?:is |are )?$").replace(&self.rest[..at], "");
        let before =
            if mentions(&before, self.facts).is_empty() { &self.rest[..at] } else { &before };
        let named = mentions(before, self.facts).into_iter().map(|it| it.1);
        let named: Vec<String> = named
            .filter(|it| !self.declares || self.topic.iter().any(|own| own == element(it).0))
            .collect();
        let mut groups = [named, self.topic.to_vec()]
            .into_iter()
            .map(|names| names.into_iter().filter(|it| suits(it)));
        let mut subjects =
            groups.by_ref().map(Vec::from_iter).find(|it| !it.is_empty()).unwrap_or_default();
        subjects.dedup_by(|one, other| {
            element(one).0 == element(other).0 && is_whole(other, &self.facts.outline)
        });
        subjects
    }

    fn strings(&self, at: usize) -> Vec<String> {
        let is_string = |it: &str| self.field(it).is_some_and(|it| it.is_string);
        let all = self.facts.outline.fields().filter(|it| it.is_string).map(|it| it.name.clone());
        let is_plain = |it: &str| !self.facts.is_compared(element(it).0) && !self.declares;
        let choices = [self.subjects(at, is_string), self.subjects(at, is_plain), all.collect()];
        choices
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
            .iter()
            .map(|it| element(it).0.to_owned())
            .collect()
    }

    /// Wherever `pattern` matches and `read` gives formulas, adds those and takes the words out.
    fn take(
        &mut self,
        pattern: &Regex,
        read: impl Fn(&mut Self, &Captures, usize) -> Option<Vec<String>>,
    ) {
        let sentence = self.rest.clone();
        for found in pattern.captures_iter(&sentence) {
            let span = found.get(0).map_or(0..0, |it| it.range());
            let Some(formulas) = read(self, &found, span.start) else { continue };
            if formulas.iter().all(|it| self.facts.add_formula(it, self.guards, self.source)) {
                self.rest.replace_range(span.clone(), &" ".repeat(span.len()));
            }
        }
    }

    fn each(subjects: &[String], formula: impl Fn(&str) -> String) -> Option<Vec<String>> {
        (!subjects.is_empty()).then(|| subjects.iter().map(|it| formula(it)).collect())
    }

    fn is_amount(&self, text: &str) -> bool {
        let is_known = |name: &str| self.facts.is_name(name) || ["min", "max"].contains(&name);
        re!(r"\b{V}").find_iter(text).all(|it| is_known(element(it.as_str()).0))
    }

    /// Puts back the words of a match that a later phrase needs.
    fn keep(&mut self, found: &Captures, words: &[&str]) {
        self.rest.extend(
            words.iter().filter(|word| found[0].contains(**word)).map(|word| format!(" {word}")),
        );
    }

    /// Returns the words that are left.
    pub fn read(mut self) -> String {
        self.sums();
        self.lengths();
        self.arrangements();
        self.limits();
        self.arithmetic();
        self.symbols();
        unquoted(&self.rest)
    }
}
