//! The layout and rules of inputs that no spec describes, inferred from examples of them.

mod arrangements;
mod clues;
mod guess;
mod layout;
mod limits;
mod mutation;
pub mod outline;
mod stock;
mod structures;
mod writer;

pub use clues::Clues;
pub use guess::Guess;
pub use limits::span;
pub use stock::Stock;

use crate::document::read::exactly as parse;

#[cfg(test)]
mod tests;
