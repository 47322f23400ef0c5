//! Users' generators, validators and checkers. One that breaks is an error, never a verdict.

mod checker;
mod generator;
mod run;
mod validator;

pub use checker::ProgramChecker;
pub use generator::{Generators, output_of};
pub use run::Protocol;
pub use validator::Validator;
