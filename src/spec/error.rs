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
