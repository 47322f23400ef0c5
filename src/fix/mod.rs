//! From a counterexample to one edit that mends the solution.

mod code;
