//! How a search for a time divides it among the sizes of cases.
//!
//! In their own order, the first cases at the limits could use up all the time, or never be reached.

use std::ops::Range;

use anyhow::Result;

use super::Session;
use super::search::LEAST_STAGE_TIME;
use crate::engine::{Class, Deadline, Numbered, Problem, Selection, Shard, Size};

/// The share of each class, of the time that is left when it starts.
pub type Shares = [(Class, f64); 4];

pub const USUAL_SHARES: Shares =
    [(Class::Small, 0.35), (Class::Medium, 0.3), (Class::Large, 0.3), (Class::Max, 1.0)];
/// Where the small cases' time is for packs of them too.
pub const PACKED_SHARES: Shares =
    [(Class::Small, 0.55), (Class::Medium, 0.2), (Class::Large, 0.3), (Class::Max, 1.0)];

pub struct Stage<'a, P> {
    pub cases: Numbered<'a, P>,
    /// Those that are still to be run.
    pub positions: Range<u64>,
}

impl<P: Problem> Session<'_, P> {
    /// Gives `run` each stage with its deadline, until it returns something.
    pub(super) fn in_stages<T>(
        &self,
        selection: &Selection,
        shares: Shares,
        deadline: Deadline<'_>,
        mut run: impl FnMut(&mut Stage<'_, P>, Deadline<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let stage = |only: Option<Class>| {
            let cases = Numbered { problem: self.problem, selection, only };
            Stage { positions: cases.positions(), cases }
        };
        if !self.has_stages(selection) {
            return run(&mut stage(None), deadline);
        }
        let mut stages = shares.map(|(class, share)| (stage(Some(class)), share));
        // Where `--iters` ends the last stages early, their time goes back to the first.
        while !deadline.has_passed() && stages.iter().any(|(stage, _)| !stage.positions.is_empty())
        {
            for (stage, share) in &mut stages {
                let mut end = deadline.share(*share);
                // A program that is slow enough to use up the time most needs a case at the limits.
                if stage.cases.only == Some(Class::Max) && stage.positions.start == 0 {
                    end = end.at_least(LEAST_STAGE_TIME);
                }
                if let Some(found) = run(stage, end)? {
                    return Ok(Some(found));
                }
                *share = 1.0;
            }
        }
        Ok(None)
    }

    pub(super) fn has_stages(&self, selection: &Selection) -> bool {
        let is_whole = selection.size == Size::Mixed && selection.shard == Shard::WHOLE;
        !P::IS_BUILT_IN && selection.time.is_some() && is_whole && self.problem.has_size_classes()
    }
}
