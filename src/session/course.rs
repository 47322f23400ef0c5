//! The stages of a search for one candidate, after its stored cases, and how they share its time.

use std::ops::Range;

use anyhow::Result;

use super::outcome::{Origin, Searched};
use super::search::{LEAST_STAGE_TIME, guided_origin, numbered_deadline};
use super::stages::{PACKED_SHARES, Shares, USUAL_SHARES};
use super::{Session, doubts};
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Cases, Class, Deadline, Entrant, Guide, Hit, Judge, Listed, Made, Packs, Problem,
    Selection, Stopwatch, Tally,
};
use crate::events::Event;

/// With self-checks: the share of the time for the cases before them, and theirs of what is then left.
const SHARES_WITH_A_REFERENCE: [f64; 2] = [0.6, 0.7];
const SHARES_WITHOUT: [f64; 2] = [0.35, 0.8];
/// Most of what self-checks find shows on the smallest inputs, or only at the limits.
const SELF_CHECKED_SHARES: Shares =
    [(Class::Small, 0.3), (Class::Medium, 0.15), (Class::Large, 0.2), (Class::Max, 1.0)];
/// In a search that is not for a time. These include six at the limits.
pub const SELF_CHECKED_CASES: u64 = 300;
/// A problem with at most this many inputs has each tried once, in at most this share of the time.
const MOST_LISTED: usize = 5_000;
const LISTED_SHARE: f64 = 0.8;
/// Of the small cases' time, what comes before their packs.
const UNPACKED_SHARE: f64 = 0.15;

pub type Found<C> = (Hit<C>, Origin);

pub struct Course<'a, 'session, P: Problem> {
    pub session: &'a Session<'session, P>,
    pub judge: &'a Judge<'a, P::Case>,
    pub selection: &'a Selection,
    /// Of the whole search.
    pub deadline: Deadline<'a>,
}

impl<P: Problem> Course<'_, '_, P> {
    /// Up to the first failure. The `stopwatch` is the deadline's, and stands still for builds.
    pub fn run(
        &self,
        guide: Option<&dyn Guide>,
        saved: &[StoredCase],
        stopwatch: &Stopwatch<'_>,
        searched: &mut Searched,
    ) -> Result<()> {
        let Self { session, judge, deadline, .. } = *self;
        let [before_checks, of_checks] =
            if judge.oracle.is_some() { SHARES_WITH_A_REFERENCE } else { SHARES_WITHOUT };
        let end = match session.has_self_checks() {
            true => deadline.share(before_checks).at_least(LEAST_STAGE_TIME),
            false => numbered_deadline(deadline, guide.is_some()),
        };
        let found = self.first_new_hit(end, searched)?;
        searched.is_unrepeatable = !session.problem.is_repeatable()?;
        if let Some(found) = found {
            self.report(found, searched);
            return Ok(());
        }
        doubts::require_comparisons(judge, &searched.tally)?;
        searched.landmarks = session.problem.landmarks();
        let guide = guide.filter(|_| !searched.is_exhaustive);
        searched.self_checks = session.is_self_checking.then(Default::default);
        if session.has_self_checks() {
            stopwatch.paused(|| session.await_copies());
            let end = if guide.is_some() { deadline.share(of_checks) } else { deadline };
            session.with_self_checks(judge, |judge| {
                Course { judge, ..*self }.self_check(
                    saved,
                    end.at_least(LEAST_STAGE_TIME),
                    searched,
                )
            })?;
        }
        if let Some(guide) = guide.filter(|_| searched.finding.is_none() && !deadline.has_passed())
        {
            let building = "building a copy to guide the search";
            stopwatch.paused(|| session.events.during(building, || guide.prepare()));
            self.run_guided(guide, saved, searched)?;
        }
        Ok(())
    }

    fn first_hit(
        &self,
        cases: &dyn Cases<P::Case>,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Hit<P::Case>>> {
        let Judge { candidate, oracle, checker, cross_exam } = *self.judge;
        let entrants = [Entrant::new(candidate)];
        let search = self.session.search_of(oracle, checker, &entrants, end);
        let search = crate::engine::Search { cross_exam, ..search };
        Ok(search.next_hits(cases, positions, tally)?.pop())
    }

    /// Only a search that its time alone ends has cases without a number.
    fn first_new_hit(
        &self,
        end: Deadline<'_>,
        searched: &mut Searched,
    ) -> Result<Option<Found<P::Case>>> {
        let (problem, tally) = (self.session.problem, &mut searched.tally);
        if !self.session.has_stages(self.selection) || self.selection.iters.is_some() {
            return self.first_numbered_hit(USUAL_SHARES, None, end, tally);
        }
        if let Some(inputs) = problem.all_inputs(MOST_LISTED) {
            let mut positions = 0..inputs.len() as u64;
            let found =
                self.first_listed_hit(inputs, &mut positions, end.share(LISTED_SHARE), tally)?;
            searched.is_exhaustive = found.is_none() && positions.is_empty();
            if found.is_some() || searched.is_exhaustive {
                return Ok(found);
            }
        }
        let packs = problem.can_pack().then_some(Packs { problem, seed: self.selection.seed });
        let shares = if packs.is_some() { PACKED_SHARES } else { USUAL_SHARES };
        self.first_numbered_hit(shares, packs, end, tally)
    }

    fn first_listed_hit(
        &self,
        inputs: Vec<P::Case>,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Found<P::Case>>> {
        self.session.events.emit(Event::Searching { total: Some(inputs.len() as u64) });
        let listed = Listed { problem: self.session.problem, inputs };
        Ok(self.first_hit(&listed, positions, end, tally)?.map(|hit| (hit, Origin::Listed)))
    }

    /// The packs get most of the small cases' time.
    pub fn first_numbered_hit(
        &self,
        shares: Shares,
        packs: Option<Packs<'_, P>>,
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Found<P::Case>>> {
        self.session.events.emit(Event::Searching { total: self.selection.total() });
        let (seed, mut pack_positions) = (self.selection.seed, 0..u64::from(u32::MAX));
        self.session.in_stages(self.selection, shares, end, |stage, end| {
            let packs = packs.as_ref().filter(|_| stage.cases.only == Some(Class::Small));
            let own_end = if packs.is_some() { end.share(UNPACKED_SHARE) } else { end };
            if let Some(hit) = self.first_hit(&stage.cases, &mut stage.positions, own_end, tally)? {
                let origin = Origin::Generated { seed, index: hit.index };
                return Ok(Some((hit, origin)));
            }
            let Some(packs) = packs else { return Ok(None) };
            let hit = self.first_hit(packs, &mut pack_positions, end, tally)?;
            Ok(hit.map(|hit| (hit, Origin::Packed { seed })))
        })
    }

    pub fn report(&self, (hit, origin): Found<P::Case>, searched: &mut Searched) {
        let Self { session, judge, selection, deadline } = *self;
        let finding = session.shrink_and_save(judge, hit.case, hit.failure, origin, deadline);
        if !deadline.has_passed() {
            searched.cost = session.cost_of_time_out(judge, selection, &finding);
        }
        searched.finding = Some(finding);
    }

    /// The stored cases and the generated ones again, for a candidate with its self-checks.
    fn self_check(
        &self,
        saved: &[StoredCase],
        end: Deadline<'_>,
        searched: &mut Searched,
    ) -> Result<()> {
        let Self { session, judge, selection, deadline } = *self;
        let tally = &mut searched.self_checked;
        let mut found = self.first_stored_hit(saved, end, tally)?;
        if found.is_none() {
            let all =
                searched.is_exhaustive.then(|| session.problem.all_inputs(MOST_LISTED)).flatten();
            let selection = &Selection {
                iters: selection.iters.map(|iters| iters.min(SELF_CHECKED_CASES)),
                ..*selection
            };
            found = match all {
                Some(inputs) => {
                    let positions = &mut (0..inputs.len() as u64);
                    self.first_listed_hit(inputs, positions, end, tally)?
                }
                None => Course { selection, ..*self }.first_numbered_hit(
                    SELF_CHECKED_SHARES,
                    None,
                    end,
                    tally,
                )?,
            };
        }
        searched.finding = found.and_then(|found| session.unless_disproved(judge, found, deadline));
        if searched.finding.is_none() {
            let has_test_cases = session.problem.can_pack();
            searched.self_checks =
                session.self_checks.map(|checks| checks.conclude(has_test_cases, session.events));
        }
        Ok(())
    }

    /// Those that cannot be read have been named already.
    fn first_stored_hit(
        &self,
        saved: &[StoredCase],
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Found<P::Case>>> {
        for stored in self.session.samples.iter().chain(saved).take_while(|_| !end.has_passed()) {
            let Ok((case, answer)) = self.session.with_answer(self.judge, stored) else { continue };
            let made = Made::exact(case, 0, answer.as_deref().map(Answer::stored));
            if let Some(hit) = self.first_hit(&made, &mut (0..1), end, tally)? {
                return Ok(Some((hit, Origin::File(stored.path.clone()))));
            }
        }
        Ok(None)
    }

    fn run_guided(
        &self,
        guide: &dyn Guide,
        saved: &[StoredCase],
        searched: &mut Searched,
    ) -> Result<()> {
        let Self { session, judge, selection, deadline } = *self;
        let entrants = [Entrant::new(judge.candidate)];
        let search = session.search_of(judge.oracle, judge.checker, &entrants, deadline);
        let search = crate::engine::Search { cross_exam: judge.cross_exam, ..search };
        let hit =
            session.guided_hits(&search, guide, selection, saved, &mut searched.guided)?.pop();
        searched.finding = hit.map(|hit| {
            let origin = guided_origin(selection, hit.index, !saved.is_empty());
            session.shrink_and_save(judge, hit.case, hit.failure, origin, deadline)
        });
        Ok(())
    }
}
