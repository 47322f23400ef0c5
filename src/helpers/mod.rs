//! Users' generators, validators and checkers. One that breaks is an error, never a verdict.

mod checker;
mod generator;
mod interactor;
mod junk;
mod run;
mod validator;

pub use checker::ProgramChecker;
pub use generator::{Generators, NoInputs, output_of};
pub use interactor::{Interactive, Interactor, InteractorDecides};
pub use junk::{Answered, JUNK_SOLUTIONS, JunkTrial};
pub use run::{Protocol, as_arguments};
pub use validator::Validator;
