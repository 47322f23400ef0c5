//! The guided cases of a search, which come after the numbered ones so as not to disturb those.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use super::outcome::{Origin, Outcome};
use crate::corpus::StoredCase;
use crate::engine::{Guide, GuidedSearch, Plan, Problem, Size};
use crate::events::Events;

/// A shorter search is taken to be a quick look, which is not worth a second build.
const FEWEST_ITERS: u64 = 1_000;
/// In less, that build alone could overrun the guided share of the time.
const LEAST_TIME: Duration = Duration::from_secs(20);
/// Guided cases are one for this many numbered ones, or get this fraction of the time.
const SHARE: u32 = 4;

impl<P: Problem> Session<'_, P> {
    fn guide_for(&self, plan: &Plan) -> Option<&dyn Guide> {
        let is_wanted = plan.iters.is_none_or(|iters| iters >= FEWEST_ITERS)
            && plan.time.is_none_or(|time| time >= LEAST_TIME)
            && matches!(plan.size, Size::Mixed | Size::Small);
        self.guide.filter(|_| is_wanted && self.problem.can_mutate())
    }

    pub(super) fn numbered_part(&self, plan: &Plan) -> Plan {
        let leaves_room = |time: Duration| {
            if self.guide_for(plan).is_some() { time - time / SHARE } else { time }
        };
        Plan { time: plan.time.map(leaves_room), ..*plan }
    }

    pub(super) fn run_guided(
        &self,
        plan: &Plan,
        fresh: bool,
        end: Option<Instant>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        if P::IS_BUILT_IN {
            return Ok(());
        }
        let has_time = end.is_none_or(|end| Instant::now() < end);
        let Some(guide) = self.guide_for(plan).filter(|_| has_time) else { return Ok(()) };
        let saved = if fresh { Vec::new() } else { self.corpus.cases()? };
        let read =
            |stored: &StoredCase| self.problem.read(&stored.input().ok()?, &Events::ignored()).ok();
        let stored = self.samples.iter().chain(&saved).filter_map(read).collect();
        let each = u64::from(SHARE) * plan.shard.parts;
        let search = GuidedSearch {
            problem: self.problem,
            judge: &self.judge,
            guide,
            plan,
            events: self.events,
        };
        let cases = plan.iters.map_or(u32::MAX.into(), |iters| iters / each);
        if let Some(hit) = search.run(stored, cases, end, &mut outcome.guided)? {
            let iters = FEWEST_ITERS.max((hit.index + 1) * each);
            let origin = Origin::Guided { seed: plan.seed, iters, needs_corpus: !saved.is_empty() };
            outcome.findings.push(self.shrink_and_save(hit.case, hit.failure, origin, end));
        }
        Ok(())
    }
}
