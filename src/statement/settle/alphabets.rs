//! The characters of strings for which the statement gives several sets, or none.

use super::{Settler, sketch};
use crate::document::ABSENT;
use crate::statement::draft::GUESSED;
use crate::statement::rules::{Promise, alphabet};

impl Settler<'_> {
    /// Of two alphabets for one string, the smaller one is meant.
    pub(super) fn narrow(&mut self, promise: Promise) {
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

    /// Those of brackets, and of strings that are described place by place.
    pub(super) fn imply_alphabets(&mut self) {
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

    pub(super) fn complete_alphabets(&mut self) {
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
                None => self.guesses.push(format!("the characters of {}, {GUESSED}", field.name)),
            }
            let symbols =
                self.quoted.iter().find(covers).cloned().unwrap_or(self.clues.alphabet(&seen));
            self.add(alphabet(field, &symbols));
        }
    }
}
