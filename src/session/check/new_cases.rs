//! The solutions that the tests leave open, on numbered and then guided cases.

use std::ops::Range;

use anyhow::Result;

use super::Check;
use crate::engine::{
    BoxedSolver, Case, Deadline, Draw, Entrant, GuidedSearch, Hit, Made, Numbered, Objection,
    Oracle, Problem, Reply, Search, Size, Stopwatch, Tally, Verdict,
};
use crate::events::Event;
use crate::helpers::NoInputs;
use crate::session::plan::{self, CaseName, Source};
use crate::session::table::{self, Vote};
use crate::session::{Checked, Origin};
use crate::text::excerpt;
use crate::warning::WarningKind;

/// A solution with nobody to disagree with may still crash or time out. These include the first at the limits.
const CASES_FOR_ONE_SOLUTION: u64 = 300;
/// Solutions beyond this many warm servers, one for each worker, run cold.
const MOST_SERVERS: usize = 24;
const FEWEST_KEPT_WARM: usize = 4;
/// If all right solutions fail on every one of this many first cases, new cases are given up.
const MOST_DOUBTED_AT_FIRST: u64 = 20;

/// Of the time, at most, for hunting wrong solutions alone.
const HUNT_SHARE: f64 = 0.5;
/// Where there are guided cases, the numbered ones get this share of the time that the hunt leaves.
const NUMBERED_SHARE: f64 = 0.75;

type Hits<P> = Vec<Hit<<P as Problem>::Case>>;

struct NewCases<'a, 'check, P: Problem> {
    check: &'a Check<'check, P>,
    checked: &'a mut Checked,
    /// For each row of a brute force, what it has shown that it can afford.
    reaches: Vec<Option<Oracle<P::Case>>>,
    /// Shrinking one solution's failure is not the others' time.
    stopwatch: &'a Stopwatch<'a>,
    /// The cases on which every right solution failed.
    doubted: u64,
}

impl<P: Problem> Check<'_, P> {
    pub(super) fn run_new_cases(&self, checked: &mut Checked) -> Result<()> {
        let has_right = checked.rows.iter().any(|row| row.label.is_right);
        let result = self.learn_to_make_cases().and_then(|()| {
            let reach = |at: usize| {
                let label = &checked.rows[at].label;
                (label.is_right && !label.permitted.is_empty())
                    .then(|| self.oracle(at, checked, Reply::Invalid))
            };
            let reaches = (0..checked.rows.len()).map(reach).collect();
            let stopwatch = &Stopwatch::new(self.session.clock);
            let mut deadline = self.selection.deadline(stopwatch);
            let mut new_cases = NewCases { check: self, checked, reaches, stopwatch, doubted: 0 };
            let Self { session, selection, .. } = *self;
            if let Some(time) = selection.time
                && plan::is_free(selection)
                && session.problem.has_size_classes()
            {
                session.each_size(
                    selection,
                    deadline.share(HUNT_SHARE),
                    |cases, positions, end| new_cases.hunt(cases, positions, end).map(|()| true),
                )?;
                // One slow case of the hunt must not leave the right solutions untested.
                deadline = deadline.at_least(time.mul_f64(1.0 - HUNT_SHARE));
            }
            let share = if self.is_guided() { NUMBERED_SHARE } else { 1.0 };
            session.each_size(selection, deadline.share(share), |cases, positions, end| {
                new_cases.run_numbered(cases, positions, end).map(|()| true)
            })?;
            new_cases.run_guided(deadline)
        });
        let skip = |message: String| self.session.events.warn(WarningKind::Skipped, message);
        if has_right
            && table::reference(&checked.rows).is_none()
            && checked.rows.iter().any(table::Row::is_open)
        {
            skip(
                "every right solution has failed, so the others had no answers to differ from"
                    .to_owned(),
            );
        }
        match result {
            Err(error) if error.is::<NoInputs>() => {
                skip(format!("only the tests were run, since {}", error.root_cause()));
                Ok(())
            }
            other => other,
        }
    }

    fn is_guided(&self) -> bool {
        self.session.problem.can_mutate() && !plan::guided(self.selection).is_empty()
    }

    /// The first case of a size may take seconds, to learn the validator's limits. That is not the search's time.
    fn learn_to_make_cases(&self) -> Result<()> {
        let Self { session, selection, .. } = self;
        let is_long = self.is_guided() && selection.size == Size::Mixed;
        let sizes = [Size::Small, Size::Large].into_iter().take(1 + usize::from(is_long));
        session.events.during("learning what the validators accept", || {
            for size in sizes {
                session
                    .problem
                    .generate(&mut Draw::on(&P::SCHEDULE, selection.seed, size, 0), None)?;
            }
            Ok(())
        })
    }
}

impl<P: Problem> NewCases<'_, '_, P> {
    fn open(&self) -> Vec<usize> {
        (0..self.checked.rows.len()).filter(|&at| self.checked.rows[at].is_open()).collect()
    }

    /// Gives `run` a search of the open solutions against `reference`. Its hits then name rows.
    fn hits(
        &self,
        reference: Option<usize>,
        deadline: Deadline<'_>,
        run: impl FnOnce(&Search<'_, P>) -> Result<Hits<P>>,
    ) -> Result<Hits<P>> {
        self.hits_among(&self.open(), reference, deadline, run)
    }

    /// Of all the open solutions on one case, however long that takes.
    fn hits_on(&self, case: &Made<P::Case>, reference: usize) -> Result<Hits<P>> {
        self.hits(Some(reference), self.check.never(), |search| {
            search.next_hits(case, &mut (0..1), &mut Tally::default())
        })
    }

    fn hits_among(
        &self,
        open: &[usize],
        reference: Option<usize>,
        deadline: Deadline<'_>,
        run: impl FnOnce(&Search<'_, P>) -> Result<Hits<P>>,
    ) -> Result<Hits<P>> {
        let check = self.check;
        let oracle = reference.map(|at| check.oracle(at, self.checked, Reply::Unjudged));
        let kept_warm = (MOST_SERVERS / check.session.jobs).max(FEWEST_KEPT_WARM);
        let solver = |(nth, &at): (usize, &usize)| {
            let program = check.program(at, self.checked);
            check.parts.solver(if nth < kept_warm { program } else { program.cold() })
        };
        let solvers: Vec<BoxedSolver<P::Case>> = open.iter().enumerate().map(solver).collect();
        let entrants: Vec<Entrant<'_, P::Case>> = std::iter::zip(&solvers, open)
            .map(|(solver, &at)| {
                let (reach, oracle) = (self.reaches[at].as_ref(), oracle.as_ref());
                let permitted = &self.checked.rows[at].label.permitted;
                let entrant = Entrant::new(&**solver).excusing(move |_, failure| {
                    // The reference might have called this input invalid, had it had the time.
                    failure.expected.is_none() && oracle.is_some_and(Oracle::rejects_inputs)
                        || reach.is_some() && permitted.contains(&failure.fault.verdict)
                });
                Entrant { is_reference: Some(at) == reference, reach, ..entrant }
            })
            .collect();
        let search = check.session.search_of(oracle.as_ref(), &check.referee, &entrants, deadline);
        let hits = run(&search)?;
        Ok(hits.into_iter().map(|hit| Hit { entrant: open[hit.entrant], ..hit }).collect())
    }

    /// Runs only the uncaught solutions that should answer wrongly, which then see many times the
    /// cases. A case that catches one is run by everyone, since the reference may be the one at fault.
    fn hunt(
        &mut self,
        cases: &Numbered<'_, P>,
        positions: &mut Range<u64>,
        deadline: Deadline<'_>,
    ) -> Result<()> {
        let seed = self.check.selection.seed;
        while !positions.is_empty() && !deadline.has_passed() {
            let (rows, mut prey) = (&self.checked.rows, self.open());
            prey.retain(|&at| rows[at].label.required.contains(&Verdict::WrongAnswer));
            let Some(reference) = table::reference(rows).filter(|_| !prey.is_empty()) else {
                positions.end = 0;
                break;
            };
            let hits = self.hits_among(&prey, Some(reference), deadline, |search| {
                search.next_hits(cases, positions, &mut Tally::default())
            })?;
            let Some(Hit { case, index, .. }) = hits.into_iter().next() else { continue };
            let hits = self.hits_on(&Made::exact(case, index, None), reference)?;
            self.settle(hits, |index| Origin::numbered(seed, index))?;
        }
        Ok(())
    }

    fn run_numbered(
        &mut self,
        cases: &Numbered<'_, P>,
        positions: &mut Range<u64>,
        deadline: Deadline<'_>,
    ) -> Result<()> {
        let Check { session, selection, .. } = *self.check;
        while !positions.is_empty() && !deadline.has_passed() {
            let reference = table::reference(&self.checked.rows);
            match self.open()[..] {
                [] => positions.end = 0,
                [only] if Some(only) == reference => {
                    positions.end =
                        positions.end.min(cases.positions_before(CASES_FOR_ONE_SOLUTION))
                }
                _ => {}
            }
            session.events.emit(Event::Searching { total: selection.total() });
            session.events.emit(Event::Searched(self.checked.tally.cases()));
            let mut tally = std::mem::take(&mut self.checked.tally);
            let hits = self
                .hits(reference, deadline, |search| search.next_hits(cases, positions, &mut tally));
            self.checked.tally = tally;
            self.settle(hits?, |index| Origin::numbered(selection.seed, index))?;
            if self.doubted >= MOST_DOUBTED_AT_FIRST && self.doubted == self.checked.tally.cases() {
                self.checked.tally = Tally::default();
                return Err(NoInputs("the right solutions fail on every new case").into());
            }
        }
        Ok(())
    }

    /// Each wrong solution that is still uncaught guides its share of the cases, or else the last right one does.
    fn run_guided(&mut self, deadline: Deadline<'_>) -> Result<()> {
        let Check { session, selection, parts, .. } = *self.check;
        let mut guides = self.open();
        if P::IS_BUILT_IN || guides.len() < 2 || !self.check.is_guided() {
            return Ok(());
        }
        let stages = plan::guided(selection);
        let (seed, size) = (stages[0].seed, selection.size);
        let cases = stages.iter().map(|stage| stage.positions.end).sum();
        let first_wrong = guides.iter().position(|&at| !self.checked.rows[at].label.is_right);
        guides.drain(..first_wrong.unwrap_or(guides.len() - 1));
        for (done, &at) in guides.iter().enumerate() {
            let guide = (self.check.guide)(&parts.solutions[at].program);
            let deadline = deadline.share(1.0 / (guides.len() - done) as f64);
            while self.checked.rows[at].is_open() && !deadline.has_passed() {
                let reference = table::reference(&self.checked.rows);
                let mut tally = std::mem::take(&mut self.checked.guided);
                let hits = self.hits(reference, deadline, |search| {
                    let mut guided =
                        GuidedSearch { search, guide: &guide, seed, size, first_cases: None };
                    guided.run(&session.parents(&[]), cases, &mut tally)
                });
                self.checked.guided = tally;
                let open = self.open();
                let name = |index| CaseName { source: Source::Guided, index, pool: None };
                self.settle(hits?, |index| Origin::Generated { seed, name: name(index) })?;
                if self.open() == open {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Enters the failures in the table.
    fn settle(&mut self, mut hits: Hits<P>, origin: impl Fn(u64) -> Origin) -> Result<()> {
        let is_of_right = |hit: &&Hit<P::Case>| self.checked.rows[hit.entrant].label.is_right;
        let mut vote = None;
        if let Some(hit) = hits.iter().find(is_of_right) {
            let disputed = Made::exact(hit.case.clone(), hit.index, None);
            vote = self.vote(&disputed.case)?;
            if let Some(Vote { winner, .. }) = vote {
                let again = self.hits_on(&disputed, winner)?;
                // A failure that comes and goes stands as it was confirmed.
                let rests_on_the_answer = |hit: &Hit<P::Case>| {
                    hit.failure.objection.is_some() && hit.failure.fault.verdict != Verdict::Flaky
                };
                hits.retain(|hit| hit.index != disputed.index || !rests_on_the_answer(hit));
                hits.retain(|hit| again.iter().all(|newer| newer.entrant != hit.entrant));
                hits.extend(again);
            } else if self.doubts(hit) {
                hits.retain(|hit| hit.index != disputed.index);
            }
        }
        for hit in &hits {
            let row = &mut self.checked.rows[hit.entrant];
            row.on_new_case = Some(hit.failure.fault.verdict);
            row.unshrunk = Some(hit.case.text());
            row.vote = vote.filter(|vote| row.label.is_right && vote.dissent > 0);
        }
        for hit in hits {
            let origin = origin(hit.index);
            self.stopwatch.paused(|| self.check.record(hit.entrant, hit, origin, self.checked))?;
        }
        Ok(())
    }

    /// Of the right solutions, the reference first. The winner is a row.
    fn vote(&self, case: &P::Case) -> Result<Option<Vote>> {
        let (mut rows, reference) = (self.open(), table::reference(&self.checked.rows));
        rows.retain(|&at| self.checked.rows[at].label.is_right && Some(at) != reference);
        rows.splice(..0, reference);
        let voters = Vec::from_iter(rows.iter().map(|&at| self.check.solver(at, self.checked)));
        Ok(self
            .check
            .vote(&voters, case)?
            .map(|(vote, _)| Vote { winner: rows[vote.winner], ..vote }))
    }

    /// A case that several right solutions all fail on is more likely at fault than they are, unless they are only slow.
    fn doubts(&mut self, hit: &Hit<P::Case>) -> bool {
        let failing = self.checked.rows.iter().filter(|row| row.never_fails()).count();
        if failing < 2 || hit.failure.fault.verdict.is_too_costly() {
            return false;
        }
        if self.doubted == 0 {
            let (how, suspects) = match &hit.failure.objection {
                Some(Objection::Message(words) | Objection::Failure(words)) => {
                    (words, "the checker may be wrong, or the validators")
                }
                _ => (&hit.failure.fault.detail, "the validators"),
            };
            let message = format!(
                "all {failing} right solutions fail on this input:\n{}\n{}: {how}\nSo {suspects} may miss a promise of the statement. Such cases are left out",
                excerpt(&hit.case.text()),
                self.checked.rows[hit.entrant].name,
            );
            self.check.session.events.warn(WarningKind::Skipped, message);
        }
        self.doubted += 1;
        true
    }
}
