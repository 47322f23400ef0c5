//! Generate, solve, judge and shrink. The engine names no problem, language or file, and it never
//! prints: it returns values and emits events.

pub mod case;
pub mod compare;
pub mod dice;
pub mod function;
pub mod judge;
pub mod pass;
pub mod problem;
pub mod replay;
pub mod scan;
pub mod schedule;
pub mod search;
pub mod shrink;
pub mod solver;
pub mod tally;
