//! Where nearly every answer is the same, guides a search towards the inputs that have another.

use std::hash::BuildHasher;

use anyhow::Result;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::answers::Answers;
use super::{Call, Dictionary, Draw, Guide, Input, Problem, Size, Solver, Trace};
use crate::events::Events;

/// The usual output is the commonest on this many small cases.
const POLLED_CASES: u64 = 15;
/// A longer input is no parent, so it is not worth a run.
const LONGEST_INPUT: usize = 20_000;
/// Every input with the usual output counts as reaching this one block.
const USUAL_BLOCK: u32 = 0;

/// Each input with an unusual output seems to reach new code, and so joins the pool.
pub struct Steering<'a, P: Problem> {
    problem: &'a P,
    solver: &'a dyn Solver<P::Case>,
    dictionary: Dictionary,
    polled: Answers,
}

impl<'a, P: Problem> Steering<'a, P> {
    pub fn new(
        problem: &'a P,
        solver: &'a dyn Solver<P::Case>,
        dictionary: Dictionary,
        seed: u64,
    ) -> Result<Self> {
        let mut polled = Answers::default();
        for index in POLLED_CASES..2 * POLLED_CASES {
            let case = problem.generate(&mut Draw::new(seed, Size::Small, 2 * index), None)?;
            polled.add(&solver.run(&Input::new(&case), Call::QUICK)?.output.bytes());
        }
        Ok(Self { problem, solver, dictionary, polled })
    }
}

impl<P: Problem> Guide for Steering<'_, P> {
    fn dictionary(&self) -> Dictionary {
        self.dictionary.clone()
    }

    fn prepare(&self) {}

    fn trace(&self, input: &[u8]) -> Result<Option<Trace>> {
        let mut block = USUAL_BLOCK;
        if input.len() <= LONGEST_INPUT {
            let case = self.problem.read_trusted(input, &Events::ignored())?;
            let run = self.solver.run(&Input::new(&case), Call::QUICK)?;
            if !self.polled.is_commonest(&run.output.bytes()) {
                block = FxBuildHasher.hash_one(input) as u32;
            }
        }
        Ok(Some(Trace { blocks: vec![(block, 1)], comparisons: Vec::new() }))
    }

    fn unreached(&self, _: &FxHashSet<u32>) -> Option<String> {
        None
    }
}
