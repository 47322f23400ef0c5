//! The search: stored cases, numbered ones, and then guided ones, which come last so as not to disturb those.

use std::time::Duration;

use anyhow::Result;

use super::course::Course;
use super::outcome::{Origin, Outcome, Searched, Work};
use super::{Session, doubts};
use crate::corpus::StoredCase;
use crate::engine::{
    Checker, Clock, Deadline, Entrant, Guide, GuidedSearch, Hit, Judge, Oracle, Problem, Search,
    Selection, Size, Tally,
};
use crate::events::Events;
use crate::warning::Warning;

/// Samples and saved cases get at most this share of the time.
const STORED_SHARE: f64 = 0.5;
/// Enough for each worker to start a case, if the stage before overran the time.
pub(super) const LEAST_STAGE_TIME: Duration = Duration::from_millis(100);
/// A shorter search is taken to be a quick look, which is not worth a second build to guide it.
const FEWEST_GUIDED_ITERS: u64 = 1_000;
/// The same for a search for a time.
const LEAST_GUIDED_TIME: Duration = Duration::from_secs(10);
/// Guided cases are one for this many numbered ones, or get this fraction of the time.
const GUIDED_PART: u32 = 4;
/// A longer stored case is no parent of guided ones, and so is not read.
const LONGEST_PARENT: u64 = 128 << 10;

impl<P: Problem> Session<'_, P> {
    /// Up to the first failure. The saved cases are left out if `fresh`.
    pub fn search(
        &self,
        judge: &Judge<'_, P::Case>,
        guide: Option<&dyn Guide>,
        selection: &Selection,
        fresh: bool,
    ) -> Outcome {
        let mut searched = Searched::new(judge, selection);
        let job = &mut || {
            let stopwatch = self.stopwatch;
            let deadline = selection.deadline(stopwatch);
            judge.oracle.inspect(|oracle| oracle.fit_into(selection.time));
            let stored = &mut searched.stored;
            self.run_stored(judge, fresh, deadline.share(STORED_SHARE), deadline, stored)?;
            searched.finding = stored.findings.pop();
            if searched.finding.is_none() {
                let guide = guide.filter(|_| self.is_guided(selection));
                let start = stopwatch.now();
                let saved = if fresh { Vec::new() } else { self.corpus.cases()? };
                let course = Course { session: self, judge, selection, deadline };
                let result = course.run(guide, &saved, stopwatch, &mut searched);
                searched.elapsed = stopwatch.now() - start;
                result?;
            }
            Ok(self.doubts(judge, selection, &searched))
        };
        let outcome = if self.has_self_checks() {
            self.beside_builds(|| self.run(job))
        } else {
            self.run(job)
        };
        Outcome { work: Work::Search(Box::new(searched)), ..outcome }
    }

    pub(super) fn search_of<'b>(
        &'b self,
        oracle: Option<&'b Oracle<P::Case>>,
        checker: &'b dyn Checker<P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        Search {
            problem: self.problem,
            cross_exam: None,
            oracle,
            checker,
            entrants,
            deadline,
            events: self.events,
        }
    }

    pub(super) fn is_guided(&self, selection: &Selection) -> bool {
        selection.iters.is_none_or(|iters| iters >= FEWEST_GUIDED_ITERS)
            && selection.time.is_none_or(|time| time >= LEAST_GUIDED_TIME)
            && matches!(selection.size, Size::Mixed | Size::Small)
            && self.problem.can_mutate()
    }

    pub(super) fn guided_hits(
        &self,
        search: &Search<'_, P>,
        guide: &dyn Guide,
        selection: &Selection,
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
        let cases =
            selection.iters.map_or(u32::MAX.into(), |iters| iters / iters_per_guided(selection));
        GuidedSearch { search, guide, selection }.run(&parents, cases, tally)
    }

    pub(super) fn doubts(
        &self,
        judge: &Judge<'_, P::Case>,
        selection: &Selection,
        searched: &Searched,
    ) -> Vec<Warning> {
        match &searched.finding {
            Some(finding) => doubts::of_finding(finding, judge.checker, &searched.tally),
            None => {
                let mut all =
                    doubts::of_trials(&searched.tally, &searched.guided, judge.oracle.is_some());
                if !searched.is_exhaustive {
                    let (tally, guided) = (&searched.tally, &searched.guided);
                    all.extend(doubts::of_search(self.problem, selection, tally));
                    all.extend(doubts::of_few_comparisons(selection, tally, guided));
                }
                all
            }
        }
    }
}

pub(super) fn numbered_deadline(deadline: Deadline<'_>, is_guided: bool) -> Deadline<'_> {
    let share = if is_guided { 1.0 - 1.0 / f64::from(GUIDED_PART) } else { 1.0 };
    deadline.share(share).at_least(LEAST_STAGE_TIME)
}

fn iters_per_guided(selection: &Selection) -> u64 {
    u64::from(GUIDED_PART) * selection.shard.parts
}

pub(super) fn guided_origin(selection: &Selection, index: u64, needs_corpus: bool) -> Origin {
    let iters = FEWEST_GUIDED_ITERS.max((index + 1) * iters_per_guided(selection));
    Origin::Guided { seed: selection.seed, iters, needs_corpus }
}
