//! The cases that only a search for a time has: all of a small space, and packs of tiny test cases.

use anyhow::Result;

use super::search::{Cases, Made};
use super::{Case, Class, Draw, Problem};

/// Far from the streams of numbered and guided cases.
const FIRST_PACK_STREAM: u64 = 1 << 62;

/// Every input, from both ends of their order, so that the largest come early too.
pub struct Listed<'a, P: Problem> {
    pub problem: &'a P,
    pub inputs: Vec<P::Case>,
}

impl<P: Problem> Cases<P::Case> for Listed<'_, P> {
    fn make(&self, position: u64, _: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let from_the_end = position as usize / 2;
        let at = if position.is_multiple_of(2) {
            from_the_end
        } else {
            self.inputs.len() - 1 - from_the_end
        };
        let case = self.inputs[at].clone();
        let drawn = Some((Class::by_elements(case.elements()), Default::default()));
        Ok(self.problem.is_valid(&case)?.then(|| Made { drawn, ..Made::quick(case, position) }))
    }

    fn name(&self, position: u64) -> String {
        format!("input {position} of all that there are")
    }
}

pub struct Packs<'a, P> {
    pub problem: &'a P,
    pub seed: u64,
}

impl<P: Problem> Cases<P::Case> for Packs<'_, P> {
    fn make(&self, position: u64, _: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let mut draw = Draw::small(self.seed, FIRST_PACK_STREAM + position, position);
        let case = self.problem.packed(&mut draw)?;
        let made = |case| Made {
            needs_answer: true,
            drawn: Some((Class::Small, draw.refused)),
            ..Made::quick(case, position)
        };
        Ok(case.map(made))
    }

    fn name(&self, position: u64) -> String {
        format!("packed case {position} of seed {}", self.seed)
    }
}
