//! All that the shrinker knows of why an input is wanted.

use anyhow::Result;

pub trait Goal<C>: Sync {
    /// What shows that it holds.
    type Evidence: Send + Sync;

    /// The nominal price of a test, in the units of [`crate::engine::solver::Solver::cost`].
    fn cost(&self, elements: u64) -> u64;

    /// Whether tests time something, and so are slow and must run alone.
    fn is_timed(&self) -> bool;

    /// Whether a test that holds is slow, however small its input.
    fn is_costly(&self) -> bool;

    /// `slow_calls` counts runs that took about a whole time limit.
    fn test(
        &self,
        case: &C,
        abandoned: &dyn Fn() -> bool,
        slow_calls: &mut u64,
    ) -> Result<Tested<Self::Evidence>>;
}

pub enum Tested<E> {
    Holds(E),
    Missed,
    /// It might hold, so nothing larger can be called minimal.
    Undecided,
    Invalid,
}
