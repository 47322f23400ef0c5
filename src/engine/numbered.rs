//! The numbered cases of a seed, and which of them a run takes.

use std::time::Duration;

use anyhow::Result;

use super::search::{Cases, Made};
use super::{Case, Class, Clock, Deadline, Draw, Problem, Size};

/// In a stage of medium cases, later ones run only within the reference's reach.
const EVERY_MEDIUM_RUNS_BELOW: u64 = 500;
/// Where inputs are short even at the limits, only so many of those are worth a cold start.
const EXACT_TURNS: u64 = 16;

/// Which cases to run.
#[derive(Clone, Copy, Default)]
pub struct Selection {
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

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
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

impl Selection {
    /// When its time is up, if it starts now.
    pub fn deadline<'a>(&self, clock: &'a dyn Clock) -> Deadline<'a> {
        let never = Deadline::never(clock);
        self.time.map_or(never, |time| never.within(time))
    }

    /// How many cases this shard runs, unless only the time ends it.
    pub fn total(&self) -> Option<u64> {
        self.iters.map(|iters| self.shard.share_of(iters))
    }
}

pub struct Numbered<'a, P> {
    pub problem: &'a P,
    pub selection: &'a Selection,
    /// Only the cases of this class, which takes a mixed selection without shards.
    pub only: Option<Class>,
}

impl<P: Problem> Numbered<'_, P> {
    /// How many positions hold a case whose index is lower.
    pub fn positions_before(&self, index: u64) -> u64 {
        match self.only.and_then(|class| P::SCHEDULE.rhythm(class)) {
            Some(rhythm) => rhythm.turns_before(index),
            None => self.selection.shard.share_of(index),
        }
    }

    fn index(&self, position: u64) -> u64 {
        match self.only.and_then(|class| P::SCHEDULE.rhythm(class)) {
            Some(rhythm) => rhythm.index_of(position),
            None => self.selection.shard.index(position),
        }
    }
}

impl<P: Problem> Cases<P::Case> for Numbered<'_, P> {
    fn make(&self, position: u64, spare: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let Selection { seed, size, .. } = *self.selection;
        let mut draw = Draw::on(&P::SCHEDULE, seed, size, self.index(position));
        if self.only.is_some_and(|class| class != draw.class) {
            return Ok(None);
        }
        let case = self.problem.generate(&mut draw, spare)?;
        let is_at_the_limits = draw.class == Class::Max && self.problem.has_size_classes();
        Ok(Some(Made {
            index: draw.index,
            answer: None,
            // A shortcut could hide a time or memory failure where one is likeliest.
            is_exact: is_at_the_limits
                && (draw.turn < EXACT_TURNS || Class::by_elements(case.elements()) == Class::Large),
            case,
            needs_answer: self.only == Some(Class::Medium) && draw.index >= EVERY_MEDIUM_RUNS_BELOW,
            drawn: Some((draw.class, draw.refused)),
        }))
    }

    fn name(&self, position: u64) -> String {
        format!("case {} of seed {}", self.index(position), self.selection.seed)
    }
}
