//! A mistake in a spec, shown with its line, a caret and a hint.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Byte offsets in the spec.
pub type Span = Range<usize>;

#[derive(Debug)]
pub struct SpecError {
    pub span: Span,
    pub message: String,
    pub hint: String,
}

/// A spelling that keeps the meaning it has always had, though another is likelier.
#[derive(Clone)]
pub struct Doubt {
    pub span: Span,
    /// What it means, and how to write that so as to leave no doubt.
    pub reading: [String; 2],
    /// What it may have been meant as, and what to do then.
    pub other: [String; 2],
}

impl Doubt {
    pub fn new(span: &Span, reading: [&str; 2], other: [&str; 2]) -> Self {
        Self {
            span: span.clone(),
            reading: reading.map(str::to_owned),
            other: other.map(str::to_owned),
        }
    }

    pub fn render(&self, name: &str, source: &str) -> String {
        let Self { span, reading: [meaning, spelling], other: [other, advice] } = self;
        let (line, text) = (source[..span.start].matches('\n').count() + 1, &source[span.clone()]);
        format!(
            "{name}:{line}: `{text}` is read as {meaning}; if you mean that, write `{spelling}`. For {other}, {advice}"
        )
    }
}

pub type Result<T> = std::result::Result<T, SpecError>;

pub fn error<T>(span: &Span, message: impl Into<String>, hint: impl Into<String>) -> Result<T> {
    Err(SpecError { span: span.clone(), message: message.into(), hint: hint.into() })
}

impl SpecError {
    pub fn render(&self, name: &str, source: &str) -> String {
        let start = source.floor_char_boundary(self.span.start);
        let span = start..source.ceil_char_boundary(self.span.end.max(start));
        let snippet =
            Snippet::source(source).path(name).annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR
            .no_name()
            .primary_title(&self.message)
            .element(snippet)
            .element(Level::HELP.with_name("hint").message(&self.hint));
        Renderer::plain().render(&[report])
    }
}
