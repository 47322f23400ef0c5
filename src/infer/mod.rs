//! The structure of inputs that no spec describes, inferred from examples of them.

mod hints;
mod layout;
mod mutation;
mod problem;
mod writer;

use std::sync::Arc;

pub use problem::GeneratorProblem;

use crate::document::{Document, Layout, read};
use crate::input::Scanner;

fn parse(layout: &Arc<Layout>, text: &[u8]) -> Option<Document> {
    let mut scanner = Scanner::new(str::from_utf8(text).ok()?);
    let document = read::read(layout, &mut scanner, None).ok()?;
    scanner.finish().ok().map(|()| document)
}

#[cfg(test)]
mod tests;
