//! The structure of inputs that no spec describes, inferred from examples of them.

mod hints;
mod layout;
mod limits;
mod mutation;
mod problem;
mod writer;

pub use layout::infer as layout;
pub use problem::GeneratorProblem;

use crate::document::read::exactly as parse;

#[cfg(test)]
mod tests;
