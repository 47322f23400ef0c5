//! Generate, solve twice, judge, shrink, save. The engine names no problem and no language,
//! and it never prints: it returns values and emits events.

pub mod compare;
pub mod dice;

pub mod function;
pub mod interrupt;
pub mod judge;
pub mod outcome;
pub mod patience;
pub mod problem;
pub mod reference;
pub mod replay;
mod scan;
pub mod schedule;
pub mod search;
pub mod session;
mod shrink;
pub mod solver;
pub mod tally;

#[cfg(test)]
mod tests;
