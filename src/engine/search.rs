//! The search for the first generated case that fails.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use log::debug;

use super::scan::{ParallelScan, Probe};
use super::{
    Call, Case, Class, Counters, Draw, Failure, Input, Judge, Phase, Problem, Size, Tally, Trial,
};
use crate::events::{Event, Events};

/// How often a reference gets its whole time limit to vouch for an input, and fails to.
const MOST_WAITS_IN_VAIN: u64 = 2;
/// After this many narrow time-outs, the search stops looking for a failure that will surely repeat.
const MOST_NARROW_HITS: usize = 3;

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

pub struct Hit<C> {
    pub index: u64,
    pub case: C,
    pub failure: Failure,
}

/// `tally` is filled in even when the search ends in an error.
pub fn search<P: Problem>(
    problem: &P,
    judge: &Judge<'_, P::Case>,
    plan: &Plan,
    events: &Events,
    tally: &mut Tally,
) -> Result<Option<Hit<P::Case>>> {
    let total = plan.iters.map(|iters| plan.shard.share_of(iters));
    events.emit(Event::Searching { total });
    let scanner = ParallelScan {
        deadline: plan.time.and_then(|time| Instant::now().checked_add(time)),
        alone: false,
        progress: &|cases| events.emit(Event::Searched(cases)),
    };
    let which =
        |position: u64| format!("case {} of seed {}", plan.shard.index(position), plan.seed);
    let probe = |probe: Probe<'_, Tally, Option<P::Case>>| {
        let mut draw = Draw::on(&P::SCHEDULE, plan.seed, plan.size, plan.shard.index(probe.item));
        let case = problem.generate(&mut draw, probe.scratch.take())?;

        // A shortcut could hide a time or memory failure where one is likeliest.
        let exact = draw.class == Class::Max && problem.has_size_classes();
        let call = Call { exact, abandoned: probe.abandoned, ..Call::QUICK };
        let trial = judge.try_case(&Input::new(&case), call, Phase::Search)?;
        if !matches!(trial, Trial::Invalid) {
            probe.counters.record_draw(problem, &case, &draw);
        }
        match trial {
            Trial::Failed(failure) => return Ok(Some((case, failure))),
            Trial::Invalid => {
                debug!("case {} is skipped: the reference calls it invalid", draw.index)
            }
            Trial::Passed { is_judged: false, .. } => {
                debug!("case {} is unjudged: no answer for {}", draw.index, case.size_label())
            }
            _ => {}
        }
        if matches!(trial, Trial::Passed { time, .. } if time >= probe.counters.slowest) {
            probe.counters.slowest_index = Some(draw.index);
        }
        probe.counters.record_trial(&case, &trial);
        *probe.scratch = Some(case);
        Ok(None)
    };
    let mut positions = 0..total.unwrap_or(plan.shard.share_of(u64::MAX / 2));
    let mut narrow_hits = Vec::new();
    while narrow_hits.len() < MOST_NARROW_HITS {
        let scan = scanner.scan(positions.clone(), probe);
        tally.absorb(scan.counters);
        let Some((position, suspect)) = scan.hit else { break };
        let (case, failure) = suspect.with_context(|| which(position))?;
        let trial = match failure.expected {
            None if tally.validity_unknown >= MOST_WAITS_IN_VAIN => Trial::ValidityUnknown,
            _ => judge
                .confirm(&Input::new(&case), *failure, Phase::Report)
                .with_context(|| which(position))?,
        };
        tally.record_trial(&case, &trial);
        if let Some(failure) = trial.failure() {
            let hit = Hit { index: plan.shard.index(position), case, failure };
            if !hit.failure.is_narrow {
                return Ok(Some(hit));
            }
            narrow_hits.push(hit);
        }
        positions.start = position + 1;
    }
    Ok(narrow_hits.into_iter().next())
}
