//! The cases that only a search for a time has: listed ones, and packs of tiny test cases.

use anyhow::Result;

use super::search::{Cases, Made};
use super::{Case, Class, Draw, Pass, Problem};

/// Far from the streams of numbered and guided cases.
const FIRST_PACK_STREAM: u64 = 1 << 62;

/// All the inputs of a small space, or those of a climb. Both start with the smallest.
pub struct Listed<'a, P: Problem> {
    pub problem: &'a P,
    pub inputs: &'a Pass<'a, P::Case>,
    /// See [`Made::needs_answer`].
    pub needs_answers: bool,
}

impl<P: Problem> Cases<P::Case> for Listed<'_, P> {
    fn make(&self, position: u64, _: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let case = if position < self.inputs.count { self.inputs.get(position) } else { None };
        let Some(case) = case else { return Ok(None) };
        let drawn = Some((Class::by_elements(case.elements()), Default::default()));
        let made =
            |case| Made { drawn, needs_answer: self.needs_answers, ..Made::quick(case, position) };
        Ok(self.problem.is_valid(&case)?.then(|| made(case)))
    }

    fn name(&self, position: u64) -> String {
        format!("small case {position}")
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
