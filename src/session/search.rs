//! The search: stored cases, numbered ones, and then guided ones, which come last so as not to disturb those.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::outcome::{Origin, Outcome, Searched, Work};
use super::stages::{PACKED_SHARES, USUAL_SHARES};
use super::{Session, doubts};
use crate::corpus::StoredCase;
use crate::engine::{
    Cases, Checker, Class, Clock, Deadline, Entrant, Guide, GuidedSearch, Hit, Judge, Listed,
    Oracle, Packs, Plan, Problem, Search, Size, Stopwatch, Tally,
};
use crate::events::{Event, Events};
use crate::warning::Warning;

/// Samples and saved cases get at most this share of the time.
const STORED_SHARE: f64 = 0.5;
/// Enough for each worker to start a case, if the last stored one overran the time.
const LEAST_NUMBERED_TIME: Duration = Duration::from_millis(100);
/// A shorter search is taken to be a quick look, which is not worth a second build to guide it.
const FEWEST_GUIDED_ITERS: u64 = 1_000;
/// The same for a search for a time.
const LEAST_GUIDED_TIME: Duration = Duration::from_secs(10);
/// Guided cases are one for this many numbered ones, or get this fraction of the time.
const GUIDED_PART: u32 = 4;
/// Of the time that is left when each starts: for numbered cases, and then for the self-checks.
const SHARES_WITH_A_REFERENCE: (f64, f64) = (0.6, 0.7);
const SHARES_WITHOUT: (f64, f64) = (0.35, 0.8);
/// A longer stored case is no parent of guided ones, and so is not read.
const LONGEST_PARENT: u64 = 128 << 10;
/// A problem with at most this many inputs has each tried once, in at most this share of the time.
const MOST_LISTED: usize = 5_000;
const LISTED_SHARE: f64 = 0.8;
/// Of the small cases' time, what comes before their packs.
const UNPACKED_SHARE: f64 = 0.15;

pub(super) type Found<C> = (Hit<C>, Origin);

impl<P: Problem> Session<'_, P> {
    /// Up to the first failure. The saved cases are left out if `fresh`.
    pub fn search(
        &self,
        judge: &Judge<'_, P::Case>,
        guide: Option<&dyn Guide>,
        plan: &Plan,
        fresh: bool,
    ) -> Outcome {
        let mut searched = Searched::new(judge, plan);
        let job = &mut || {
            let stopwatch = &Stopwatch::new(self.clock);
            let deadline = plan.deadline(stopwatch);
            if let (Some(oracle), Some(time)) = (judge.oracle, plan.time) {
                oracle.fit_into(time);
            }
            let stored = &mut searched.stored;
            self.run_stored(judge, fresh, deadline.share(STORED_SHARE), deadline, stored)?;
            searched.finding = stored.findings.pop();
            if searched.finding.is_none() {
                let guide = guide.filter(|_| self.is_guided(plan));
                let start = stopwatch.now();
                let result =
                    self.run_new(judge, guide, (plan, fresh), (deadline, stopwatch), &mut searched);
                searched.elapsed = stopwatch.now() - start;
                result?;
            }
            Ok(self.doubts(judge, plan, &searched))
        };
        let outcome = if self.has_self_checks() {
            self.beside_builds(|| self.run(job))
        } else {
            self.run(job)
        };
        Outcome { work: Work::Search(Box::new(searched)), ..outcome }
    }

    fn run_new(
        &self,
        judge: &Judge<'_, P::Case>,
        guide: Option<&dyn Guide>,
        (plan, fresh): (&Plan, bool),
        (deadline, stopwatch): (Deadline<'_>, &Stopwatch<'_>),
        searched: &mut Searched,
    ) -> Result<()> {
        let (numbered_share, checks_share) = match (self.has_self_checks(), judge.oracle, guide) {
            (false, _, Some(_)) => (1.0 - 1.0 / f64::from(GUIDED_PART), 0.0),
            (false, _, None) => (1.0, 0.0),
            (true, Some(_), _) => SHARES_WITH_A_REFERENCE,
            (true, None, _) => SHARES_WITHOUT,
        };
        let numbered_end = deadline.share(numbered_share).at_least(LEAST_NUMBERED_TIME);
        let found = self.first_new_hit(judge, (plan, true), numbered_end, searched)?;
        searched.is_unrepeatable = !self.problem.is_repeatable()?;
        if let Some(found) = found {
            self.report_new(judge, found, plan, deadline, searched);
            return Ok(());
        }
        doubts::require_comparisons(judge, &searched.tally)?;
        searched.landmarks = self.problem.landmarks();
        let saved = if fresh { Vec::new() } else { self.corpus.cases()? };
        let guide = guide.filter(|_| !searched.is_exhaustive);
        if self.has_self_checks() {
            stopwatch.paused(|| self.await_copies());
            let end = if guide.is_some() { deadline.share(checks_share) } else { deadline };
            let end = end.at_least(LEAST_NUMBERED_TIME);
            self.run_self_checks(judge, (plan, &saved), (end, deadline), searched)?;
        }
        let Some(guide) = guide.filter(|_| searched.finding.is_none() && !deadline.has_passed())
        else {
            return Ok(());
        };
        stopwatch.paused(|| {
            self.events.during("building a copy to guide the search", || guide.prepare())
        });
        let entrants = [Entrant::new(judge.candidate)];
        let search = self.search_of(judge.oracle, judge.checker, &entrants, deadline);
        let hit = self.guided_hits(&search, guide, plan, &saved, &mut searched.guided)?.pop();
        searched.finding = hit.map(|hit| {
            let origin = guided_origin(plan, hit.index, !saved.is_empty());
            self.shrink_and_save(judge, hit.case, hit.failure, origin, deadline)
        });
        Ok(())
    }

    pub(super) fn search_of<'b>(
        &'b self,
        oracle: Option<&'b Oracle<P::Case>>,
        checker: &'b dyn Checker<P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        Search { problem: self.problem, oracle, checker, entrants, deadline, events: self.events }
    }

    /// Numbered cases, and in a search that only its time ends, those that have no number.
    pub(super) fn first_new_hit(
        &self,
        judge: &Judge<'_, P::Case>,
        (plan, takes_unnumbered): (&Plan, bool),
        deadline: Deadline<'_>,
        searched: &mut Searched,
    ) -> Result<Option<Found<P::Case>>> {
        self.events.emit(Event::Searching { total: plan.total() });
        let (problem, seed, tally) = (self.problem, plan.seed, &mut searched.tally);
        let is_free = takes_unnumbered && self.has_stages(plan) && plan.iters.is_none();
        if is_free {
            let (found, is_exhaustive) =
                self.first_listed_hit(judge, deadline.share(LISTED_SHARE), tally)?;
            searched.is_exhaustive = is_exhaustive;
            if found.is_some() || is_exhaustive {
                return Ok(found);
            }
        }
        let entrants = [Entrant::new(judge.candidate)];
        let mut first_hit =
            |cases: &dyn Cases<P::Case>, positions: &mut Range<u64>, deadline: Deadline<'_>| {
                let search = self.search_of(judge.oracle, judge.checker, &entrants, deadline);
                anyhow::Ok(search.next_hits(cases, positions, tally)?.pop())
            };
        let mut packs = (is_free && problem.can_pack()).then_some(0..u64::from(u32::MAX));
        let shares = if packs.is_some() { PACKED_SHARES } else { USUAL_SHARES };
        self.in_stages(plan, shares, deadline, |stage, deadline| {
            let packs = packs.as_mut().filter(|_| stage.cases.only == Some(Class::Small));
            let end = if packs.is_some() { deadline.share(UNPACKED_SHARE) } else { deadline };
            if let Some(hit) = first_hit(&stage.cases, &mut stage.positions, end)? {
                let origin = Origin::Generated { seed, index: hit.index };
                return Ok(Some((hit, origin)));
            }
            let Some(positions) = packs else { return Ok(None) };
            let hit = first_hit(&Packs { problem, seed }, positions, deadline)?;
            Ok(hit.map(|hit| (hit, Origin::Packed { seed })))
        })
    }

    /// If the problem has only a few inputs. With whether all of those passed.
    pub(super) fn first_listed_hit(
        &self,
        judge: &Judge<'_, P::Case>,
        deadline: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<(Option<Found<P::Case>>, bool)> {
        let Some(inputs) = self.problem.all_inputs(MOST_LISTED) else { return Ok((None, false)) };
        let (mut positions, entrants) = (0..inputs.len() as u64, [Entrant::new(judge.candidate)]);
        let search = self.search_of(judge.oracle, judge.checker, &entrants, deadline);
        let hit = search
            .next_hits(&Listed { problem: self.problem, inputs }, &mut positions, tally)?
            .pop();
        let has_passed = hit.is_none() && positions.is_empty();
        Ok((hit.map(|hit| (hit, Origin::Listed)), has_passed))
    }

    pub(super) fn report_new(
        &self,
        judge: &Judge<'_, P::Case>,
        (hit, origin): Found<P::Case>,
        plan: &Plan,
        deadline: Deadline<'_>,
        searched: &mut Searched,
    ) {
        let finding = self.shrink_and_save(judge, hit.case, hit.failure, origin, deadline);
        if !deadline.has_passed() {
            searched.cost = self.cost_of_time_out(judge, plan, &finding);
        }
        searched.finding = Some(finding);
    }

    pub(super) fn is_guided(&self, plan: &Plan) -> bool {
        plan.iters.is_none_or(|iters| iters >= FEWEST_GUIDED_ITERS)
            && plan.time.is_none_or(|time| time >= LEAST_GUIDED_TIME)
            && matches!(plan.size, Size::Mixed | Size::Small)
            && self.problem.can_mutate()
    }

    pub(super) fn guided_hits(
        &self,
        search: &Search<'_, P>,
        guide: &dyn Guide,
        plan: &Plan,
        saved: &[StoredCase],
        tally: &mut Tally,
    ) -> Result<Vec<Hit<P::Case>>> {
        if P::IS_BUILT_IN || search.deadline.has_passed() {
            return Ok(Vec::new());
        }
        let read =
            |stored: &StoredCase| self.problem.read(&stored.input().ok()?, &Events::ignored()).ok();
        let stored = self.samples.iter().chain(saved);
        let parents: Vec<P::Case> =
            stored.filter(|stored| stored.length() <= LONGEST_PARENT).filter_map(read).collect();
        let cases = plan.iters.map_or(u32::MAX.into(), |iters| iters / iters_per_guided(plan));
        GuidedSearch { search, guide, plan }.run(&parents, cases, tally)
    }

    pub(super) fn doubts(
        &self,
        judge: &Judge<'_, P::Case>,
        plan: &Plan,
        searched: &Searched,
    ) -> Vec<Warning> {
        match &searched.finding {
            Some(finding) => doubts::of_finding(finding, judge.checker, &searched.tally),
            None => {
                let mut all =
                    doubts::of_trials(&searched.tally, &searched.guided, judge.oracle.is_some());
                if !searched.is_exhaustive {
                    all.extend(doubts::of_search(self.problem, plan, &searched.tally));
                }
                all
            }
        }
    }
}

pub(super) fn numbered_deadline(deadline: Deadline<'_>, is_guided: bool) -> Deadline<'_> {
    let share = if is_guided { 1.0 - 1.0 / f64::from(GUIDED_PART) } else { 1.0 };
    deadline.share(share).at_least(LEAST_NUMBERED_TIME)
}

fn iters_per_guided(plan: &Plan) -> u64 {
    u64::from(GUIDED_PART) * plan.shard.parts
}

pub(super) fn guided_origin(plan: &Plan, index: u64, needs_corpus: bool) -> Origin {
    let iters = FEWEST_GUIDED_ITERS.max((index + 1) * iters_per_guided(plan));
    Origin::Guided { seed: plan.seed, iters, needs_corpus }
}
