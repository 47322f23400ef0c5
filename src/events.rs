//! What long work tells its caller on the way: notes and progress.

use std::sync::Arc;

pub enum Event<'a> {
    /// Something that the user should know, though it is no result.
    Note(&'a str),
    Searching {
        total: Option<u64>,
    },
    /// This many generated cases are done.
    Searched(u64),
    /// The best counterexample so far has this size.
    Shrinking(&'a str),
    Finished,
}

#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event<'_>) + Send + Sync>);

impl Events {
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub fn ignored() -> Self {
        Self::new(|_| {})
    }

    pub fn emit(&self, event: Event<'_>) {
        (self.0)(event);
    }

    pub fn note(&self, text: impl AsRef<str>) {
        self.emit(Event::Note(text.as_ref()));
    }
}
