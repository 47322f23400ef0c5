//! The edits that make a program's copies: each is a span of a source, and what replaces it.

mod aliases;
mod arithmetic;
mod formats;
mod java;
mod overloads;
mod submitted;
mod subscripts;
mod widths;

use std::ops::Range;

pub use java::Rewriter;
pub use submitted::{Differences, as_submitted, has_bare_long};
pub use subscripts::{guarded_subscripts, unchecked_addresses};
pub use widths::Widening;

use super::syntax::Syntax;

/// What edited C and C++ may call. It is written beside the copy's source.
pub const SUPPORT: (&str, &str) = ("stress_copy.h", include_str!("stress_copy.h"));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Among the program's files, of which the source is the first.
    pub file: usize,
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(file: usize, span: Range<usize>, text: impl Into<String>) -> Self {
        Self { file, span, text: text.into() }
    }

    /// Two insertions, which leave what is between them open to other edits.
    fn around(file: usize, span: Range<usize>, before: &str, after: &str) -> [Self; 2] {
        [
            Self::new(file, span.start..span.start, before),
            Self::new(file, span.end..span.end, after),
        ]
    }

    /// Keeps the line feeds, so that later lines keep their numbers.
    fn replacing_lines(file: usize, whole: &str, span: Range<usize>, text: &str) -> Self {
        let line_feeds = "\n".repeat(whole[span.clone()].matches('\n').count());
        Self::new(file, span, format!("{text}{line_feeds}"))
    }
}

/// An edit within what another replaces is dropped. Insertions at one place keep their order.
pub fn apply(texts: &[String], edits: &[Edit]) -> Vec<String> {
    let edited = |(file, text): (usize, &String)| {
        let mut own = Vec::from_iter(edits.iter().filter(|edit| edit.file == file));
        own.sort_by_key(|Edit { span, .. }| (span.start, !span.is_empty(), usize::MAX - span.end));
        let (mut copy, mut done) = (String::new(), 0);
        for edit in own {
            if edit.span.start >= done {
                copy.extend([&text[done..edit.span.start], &edit.text]);
                done = edit.span.end;
            }
        }
        copy + &text[done..]
    };
    texts.iter().enumerate().map(edited).collect()
}

/// The first place at which text can be added. A precompiled header serves only if nothing comes before it.
pub fn first_place(source: &Syntax<'_>) -> usize {
    let first = source.directives.first().filter(|first| first.rest.contains("bits/stdc++.h"));
    first.map_or(0, |first| (first.span.end + 1).min(source.text.len()))
}

/// Includes [`SUPPORT`] with these macros set, before any of the source's own macros can change it.
fn include_support(source: &Syntax<'_>, macros: &[&str]) -> Edit {
    let at = first_place(source);
    let definitions = String::from_iter(macros.iter().map(|name| format!("#define {name}\n")));
    let line = source.text[..at].matches('\n').count() + 1;
    Edit::new(0, at..at, format!("\n{definitions}#include \"{}\"\n#line {line}\n", SUPPORT.0))
}

#[cfg(test)]
mod tests;
