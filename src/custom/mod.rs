//! Users' own problems: described by a spec, or made by a generator, and perhaps kept in a folder.

mod document;
pub mod folder;
mod generators;
mod inferred;
mod parts;
mod protocol;
pub mod spec;
pub mod starter;

pub use inferred::GeneratorProblem;
pub use parts::Parts;
pub use protocol::{ProgramChecker, Protocol, Validator};
pub use spec::SpecProblem;
