//! The solutions that the tests leave open, on numbered and then guided cases.

use anyhow::Result;

use super::Check;
use crate::engine::{
    BoxedSolver, Call, Case, Checker, Deadline, Entrant, Hit, Input, Made, Numbered, Objection,
    Output, Problem, Reply, Search, Tally,
};
use crate::events::Event;
use crate::helpers::NoInputs;
use crate::session::search::{guided_origin, numbered_deadline};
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

type Hits<P> = Vec<Hit<<P as Problem>::Case>>;

struct NewCases<'a, 'check, P: Problem> {
    check: &'a Check<'check, P>,
    checked: &'a mut Checked,
    /// Shrinking one solution's failure is not the others' time, and postpones this.
    deadline: Deadline<'a>,
    /// The cases on which every right solution failed.
    doubted: u64,
}

impl<P: Problem> Check<'_, P> {
    pub(super) fn run_new_cases(&self, checked: &mut Checked) -> Result<()> {
        let has_right = checked.rows.iter().any(|row| row.label.is_right);
        let deadline = self.session.deadline(self.plan);
        let mut stage = NewCases { check: self, checked, deadline, doubted: 0 };
        let result = stage.run_numbered().and_then(|()| stage.run_guided());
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
        let (check, open) = (self.check, self.open());
        let on_crash = if self.doubted > 0 { Reply::Invalid } else { Reply::Unjudged };
        let oracle = reference.map(|at| check.oracle(at, self.checked, on_crash));
        let kept_warm = (MOST_SERVERS / check.session.jobs).max(FEWEST_KEPT_WARM);
        let solver = |(nth, &at): (usize, &usize)| {
            let program = check.program(at, self.checked);
            check.parts.solver(if nth < kept_warm { program } else { program.cold() })
        };
        let solvers: Vec<BoxedSolver<P::Case>> = open.iter().enumerate().map(solver).collect();
        let entrants: Vec<Entrant<'_, P::Case>> = std::iter::zip(&solvers, &open)
            .map(|(solver, &at)| Entrant {
                is_reference: Some(at) == reference,
                ..Entrant::new(&**solver)
            })
            .collect();
        let hits = run(&check.search(oracle.as_ref(), &entrants, deadline))?;
        Ok(hits.into_iter().map(|hit| Hit { entrant: open[hit.entrant], ..hit }).collect())
    }

    fn run_numbered(&mut self) -> Result<()> {
        let Check { session, plan, .. } = *self.check;
        let cases = Numbered { problem: session.problem, plan };
        let mut positions = plan.positions();
        let mut deadline = numbered_deadline(self.deadline, session.is_guided(plan));
        while !positions.is_empty() && !self.open().is_empty() {
            let reference = table::reference(&self.checked.rows);
            if reference.is_some_and(|at| self.open() == [at]) {
                positions.end = positions.end.min(CASES_FOR_ONE_SOLUTION);
            }
            session.events.emit(Event::Searching { total: plan.total() });
            session.events.emit(Event::Searched(positions.start));
            let mut tally = std::mem::take(&mut self.checked.tally);
            let hits = self.hits(reference, deadline, |search| {
                search.next_hits(&cases, &mut positions, &mut tally)
            });
            self.checked.tally = tally;
            let delay = self.settle(hits?, |index| Origin::Generated { seed: plan.seed, index })?;
            deadline = deadline.postponed(delay);
            if self.doubted >= MOST_DOUBTED_AT_FIRST && self.doubted == self.checked.tally.cases() {
                self.checked.tally = Tally::default();
                return Err(NoInputs("the right solutions fail on every new case").into());
            }
        }
        Ok(())
    }

    /// Each wrong solution that is still uncaught guides its share of the cases, or else the last right one does.
    fn run_guided(&mut self) -> Result<()> {
        let Check { session, plan, parts, .. } = *self.check;
        let mut guides = self.open();
        if guides.len() < 2 || !session.is_guided(plan) {
            return Ok(());
        }
        let first_wrong = guides.iter().position(|&at| !self.checked.rows[at].label.is_right);
        guides.drain(..first_wrong.unwrap_or(guides.len() - 1));
        for (done, &at) in guides.iter().enumerate() {
            let guide = (self.check.guide)(&parts.solutions[at].program);
            let deadline = self.deadline.share(1.0 / (guides.len() - done) as f64);
            while self.checked.rows[at].is_open() {
                let reference = table::reference(&self.checked.rows);
                let mut tally = std::mem::take(&mut self.checked.guided);
                let hits = self.hits(reference, deadline, |search| {
                    session.guided_hits(search, &guide, plan, &[], &mut tally)
                });
                self.checked.guided = tally;
                let open = self.open();
                self.settle(hits?, |index| guided_origin(plan, index, false))?;
                if self.open() == open {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Enters the failures in the table, and returns how long it took to shrink them.
    fn settle(
        &mut self,
        mut hits: Hits<P>,
        origin: impl Fn(u64) -> Origin,
    ) -> Result<std::time::Duration> {
        let is_of_right = |hit: &&Hit<P::Case>| self.checked.rows[hit.entrant].label.is_right;
        let mut vote = None;
        if let Some(hit) = hits.iter().find(is_of_right) {
            let disputed = Made::exact(hit.case.clone(), hit.index, None);
            vote = self.vote(&disputed.case)?;
            if let Some(Vote { winner, .. }) = vote {
                let once = |search: &Search<'_, P>| {
                    search.next_hits(&disputed, &mut (0..1), &mut Tally::default())
                };
                let again = self.hits(Some(winner), self.check.never(), once)?;
                // A failure that comes and goes stands as it was confirmed.
                hits.retain(|hit| hit.index != disputed.index || hit.failure.objection.is_none());
                hits.retain(|hit| again.iter().all(|newer| newer.entrant != hit.entrant));
                hits.extend(again);
            } else if self.doubts(&disputed.case) {
                hits.retain(|hit| hit.index != disputed.index);
            }
        }
        for hit in &hits {
            let row = &mut self.checked.rows[hit.entrant];
            row.on_new_case = Some(hit.failure.fault.verdict);
            row.unshrunk = Some(hit.case.text());
            row.vote = vote.filter(|vote| row.label.is_right && vote.dissent > 0);
        }
        let start = self.check.session.clock.now();
        for hit in hits {
            let origin = origin(hit.index);
            self.check.record(hit.entrant, hit, origin, self.checked)?;
        }
        let delay = self.check.session.clock.now() - start;
        self.deadline = self.deadline.postponed(delay);
        Ok(delay)
    }

    /// Asks the right solutions, each run exactly. The winner is a row.
    fn vote(&self, case: &P::Case) -> Result<Option<Vote>> {
        let (input, mut voters) = (&Input::new(case), self.open());
        let reference = table::reference(&self.checked.rows);
        voters.retain(|&at| self.checked.rows[at].label.is_right && Some(at) != reference);
        voters.splice(..0, reference);
        let mut outputs: Vec<Option<Output>> = Vec::new();
        for &at in &voters {
            let run = self.check.solver(at, self.checked).run(input, Call::EXACT)?;
            outputs.push(run.fault.is_none().then_some(run.output));
        }
        let accepts = |one: usize, other: usize| {
            let (Some(answer), Some(output)) = (&outputs[one], &outputs[other]) else {
                return Ok(false);
            };
            // This is how a checker says that an output is better than the answer.
            let is_better = |objection| one != other && matches!(objection, Objection::Failure(_));
            anyhow::Ok(self.check.checker.objection(input, answer, output)?.is_none_or(is_better))
        };
        let against = |one: usize| (0..voters.len()).map(|other| accepts(one, other)).collect();
        let table: Vec<Vec<bool>> = (0..voters.len()).map(against).collect::<Result<_>>()?;
        Ok(Vote::count(&table).map(|vote| Vote { winner: voters[vote.winner], ..vote }))
    }

    /// A case that several right solutions all fail on is more likely at fault than they are.
    fn doubts(&mut self, case: &P::Case) -> bool {
        let never_fails = |&at: &usize| self.checked.rows[at].label.permitted.is_empty();
        let failing = self.open().into_iter().filter(never_fails).count();
        if failing > 1 && self.doubted == 0 {
            let message = format!(
                "all {failing} right solutions fail on this input, so the validators may miss a promise \
                 of the statement; such cases are left out\n{}",
                excerpt(&case.text())
            );
            self.check.session.events.warn(WarningKind::Skipped, message);
        }
        self.doubted += u64::from(failing > 1);
        failing > 1
    }
}
