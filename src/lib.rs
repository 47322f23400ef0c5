//! Stress-tests one Rust function against another inside `cargo test`. Inputs come from a spec, a
//! mismatch is shrunk to a minimal counterexample, and saved counterexamples run first next time.
//!
//! ```
//! fn values(input: &str) -> Vec<i64> {
//!     input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
//! }
//!
//! # let corpus = tempfile::tempdir().unwrap();
//! # let corpus = corpus.path();
//! let test = gridstress::Test::new("maximum", "n\na[n]\nwhere 1 <= n <= 100; -9 <= a <= 9");
//! let result = test.corpus(corpus).run(
//!     |input| values(input).into_iter().max().unwrap(),
//!     |input| values(input).into_iter().fold(0, i64::max),
//! );
//!
//! let Err(gridstress::Error::Failed(failure)) = result else { panic!("the fault was missed") };
//! assert_eq!(failure.input, "1\n-1\n");
//! ```
//!
//! The rest of the package is the `stress` command, which does the same for whole programs.

// Without the command, most of the crate has no caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

mod api;
mod assist;
mod builtin;
#[cfg(feature = "cli")]
mod cli;
mod corpus;
mod document;
mod engine;
mod events;
mod fix;
mod grid;
mod helpers;
mod infer;
mod input;
mod interrupt;
mod latex;
mod package;
mod program;
mod report;
mod self_check;
mod session;
mod shapes;
mod spec;
mod statement;
mod system;
mod text;
mod units;
mod user_problem;
mod warning;

pub use api::{Counterexample, Error, Test};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
