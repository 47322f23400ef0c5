//! The numbered cases of a seed, and which of them a run takes.

use std::time::Duration;

use anyhow::Result;

use super::search::{Cases, Made};
use super::{Class, Draw, Problem, Size};

/// Which cases to run.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub size: Size,
    /// Of the whole run, all shards together.
    pub iters: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
}

/// Takes the cases whose index leaves `remainder` when divided by `parts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub remainder: u64,
    pub parts: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { remainder: 0, parts: 1 };

    pub fn index(self, position: u64) -> u64 {
        position * self.parts + self.remainder
    }

    pub fn share_of(self, iters: u64) -> u64 {
        iters.saturating_sub(self.remainder).div_ceil(self.parts)
    }
}

impl Plan {
    /// How many cases this shard runs, unless only the time ends it.
    pub fn total(&self) -> Option<u64> {
        self.iters.map(|iters| self.shard.share_of(iters))
    }

    pub fn positions(&self) -> std::ops::Range<u64> {
        0..self.total().unwrap_or(self.shard.share_of(u64::MAX / 2))
    }
}

pub struct Numbered<'a, P> {
    pub problem: &'a P,
    pub plan: &'a Plan,
}

impl<P: Problem> Cases<P::Case> for Numbered<'_, P> {
    fn make(&self, position: u64, spare: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let Plan { seed, size, shard, .. } = *self.plan;
        let mut draw = Draw::on(&P::SCHEDULE, seed, size, shard.index(position));
        Ok(Some(Made {
            case: self.problem.generate(&mut draw, spare)?,
            index: draw.index,
            answer: None,
            // A shortcut could hide a time or memory failure where one is likeliest.
            is_exact: draw.class == Class::Max && self.problem.has_size_classes(),
            drawn: Some((draw.class, draw.refused)),
        }))
    }

    fn name(&self, position: u64) -> String {
        format!("case {} of seed {}", self.plan.shard.index(position), self.plan.seed)
    }
}
