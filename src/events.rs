//! What long work tells its caller on the way: notes, warnings and progress.

use std::sync::{Arc, Mutex};

use crate::warning::{Warning, WarningKind};

pub enum Event<'a> {
    /// Something that the user should know, though it is no result.
    Note(&'a str),
    Searching {
        total: Option<u64>,
    },
    /// So many edits of a source are about to be tried.
    Editing {
        total: u64,
    },
    /// This many generated cases, or edits, are done.
    Searched(u64),
    /// The best counterexample so far has this size.
    Shrinking(&'a str),
    /// The first failure, which is about to be shrunk.
    Found {
        input: &'a [u8],
        expected: Option<&'a [u8]>,
        actual: &'a [u8],
        detail: &'a str,
    },
    /// What a slow step is waiting for, or nothing once it is over.
    Waiting(&'a str),
    Finished,
}

#[derive(Clone)]
pub struct Events {
    listener: Arc<dyn Fn(Event<'_>) + Send + Sync>,
    warnings: Arc<Mutex<Vec<Warning>>>,
}

impl Events {
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), warnings: Arc::default() }
    }

    pub fn ignored() -> Self {
        Self::new(|_| {})
    }

    /// For a run within this one, whose progress shows and whose findings are its caller's to tell.
    pub fn only_progress(&self) -> Self {
        let outer = self.clone();
        Self::new(move |event| {
            if !matches!(event, Event::Note(_) | Event::Found { .. }) {
                outer.emit(event);
            }
        })
    }

    pub fn emit(&self, event: Event<'_>) {
        (self.listener)(event);
    }

    pub fn warn(&self, kind: WarningKind, message: impl Into<String>) {
        let warning = Warning { kind, message: message.into() };
        let mut known = self.warnings.lock().expect("no holder panics");
        if !known.contains(&warning) {
            known.push(warning);
        }
    }

    /// The message of the first warning of this kind so far.
    pub fn warned_of(&self, kind: WarningKind) -> Option<String> {
        let known = self.warnings.lock().expect("no holder panics");
        known.iter().find(|warning| warning.kind == kind).map(|warning| warning.message.clone())
    }

    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock().expect("no holder panics"))
    }

    /// Says what `work` is, for as long as it takes.
    pub fn during<T>(&self, what: &str, work: impl FnOnce() -> T) -> T {
        self.emit(Event::Waiting(what));
        let result = work();
        self.emit(Event::Waiting(""));
        result
    }

    pub fn note(&self, text: impl AsRef<str>) {
        self.emit(Event::Note(text.as_ref()));
    }
}
