//! Every solution on the package's own tests, which are read as they are needed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Check;
use crate::corpus::StoredCase;
use crate::document::text::Text;
use crate::engine::{Answer, Case, Cases, Entrant, Hit, Made, Problem, Tally, Verdict};
use crate::events::Event;
use crate::interrupt;
use crate::program::scratch_folder;
use crate::session::parts::Solution;
use crate::session::{Checked, Origin, Session};
use crate::warning::WarningKind;

/// The shortest first.
struct Tests<'a, P: Problem> {
    session: &'a Session<'a, P>,
    files: Vec<StoredCase>,
}

impl<P: Problem> Cases<P::Case> for Tests<'_, P> {
    fn make(&self, position: u64, _: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        let test = &self.files[position as usize];
        let answer = test.answer()?.map(|text| Answer::stored(&text));
        Ok(Some(Made::exact(self.session.read_sample(test)?, position, answer)))
    }

    fn name(&self, position: u64) -> String {
        self.files[position as usize].path.display().to_string()
    }
}

impl<P: Problem> Check<'_, P> {
    pub(super) fn run_tests(&self, checked: &mut Checked) -> Result<()> {
        let events = self.session.events;
        let mut tests = Tests { session: self.session, files: self.session.samples.to_vec() };
        events.during("validating the tests", || {
            self.drop_invalid(&mut tests.files, &mut checked.flaws)
        });
        checked.tests = tests.files.len() as u64;
        interrupt::check()?;
        let answers = scratch_folder()?;
        events.during("answering the tests", || self.answer(&mut tests.files, answers.path()))?;

        // The right solutions say which reference can be trusted, and some wrong ones help to set the time limit.
        let mut order: Vec<usize> = (0..checked.rows.len()).collect();
        order.sort_by_key(|&at| {
            (!checked.rows[at].label.sets_time_limit, !checked.rows[at].label.is_right)
        });
        let mut unshrunk = Vec::new();
        for (done, &at) in order.iter().enumerate() {
            events.emit(Event::Searching { total: Some(checked.tests) });
            let doing = format!("testing {}", checked.rows[at].name);
            let hit = events.during(&doing, || self.run_on(&tests, at, checked))?;
            self.parts.solutions[at].program.rest();
            unshrunk.extend(hit.map(|hit| (at, hit)));
            let is_right = |&later: &usize| checked.rows[later].label.is_right;
            if order.get(done + 1).is_some_and(is_right) {
                continue;
            }
            self.doubt_the_test(&unshrunk, &tests.files, checked);
            for (at, hit) in unshrunk.drain(..) {
                let origin = Origin::File(tests.files[hit.index as usize].path.clone());
                self.record(at, hit, origin, checked)?;
            }
        }
        if let Some(timing) = self.timing() {
            let (limit, slowest) = (timing.limit(checked.slowest_test), checked.slowest_test);
            events.note(format!(
                "the time limit is {limit:?}, since the slowest test took {slowest:.2?}"
            ));
        }
        Ok(())
    }

    /// Takes out the tests that the validators do not accept, and says why.
    fn drop_invalid(&self, tests: &mut Vec<StoredCase>, flaws: &mut Vec<String>) {
        let (Some(validator), Some(setter)) = (&self.parts.validator, self.setter) else { return };
        let validate = |test: &StoredCase| {
            let input = if setter.converts_line_ends {
                Text::new(&test.input()?).text()
            } else {
                test.input()?
            };
            validator.require_in(setter.group_of.get(&test.path).copied(), &input)
        };
        let results: Vec<Result<()>> = tests.par_iter().map(validate).collect();
        for (test, result) in std::mem::take(tests).into_iter().zip(results) {
            match result {
                Ok(()) => tests.push(test),
                Err(error) => {
                    flaws.push(format!("{} is not run, since {error:#}", test.path.display()))
                }
            }
        }
    }

    /// Gives those that have no answer the one that most right solutions give, in a file in `folder`.
    fn answer(&self, tests: &mut [StoredCase], folder: &Path) -> Result<()> {
        let right = self.parts.solutions.iter().filter(|solution| solution.label.is_right);
        let is_quick = |solution: &&Solution| solution.label.permitted.is_empty();
        let mut voters: Vec<&Solution> = right.clone().filter(is_quick).collect();
        if voters.is_empty() || self.setter.is_some_and(|setter| setter.has_main_solution) {
            voters = right.take(1).collect();
        }
        let voters =
            Vec::from_iter(voters.iter().map(|voter| self.parts.solver(voter.program.clone())));
        let unanswered = tests.par_iter_mut().enumerate().filter(|(_, test)| !test.has_answer());
        unanswered.try_for_each(|(number, test)| {
            let case =
                self.session.read_sample(test).with_context(|| test.path.display().to_string())?;
            if let Some((_, answer)) =
                self.vote(&voters, &case)?.filter(|(vote, _)| !vote.is_tied())
            {
                let path = folder.join(number.to_string());
                fs::write(&path, answer.bytes())?;
                test.take_answer_from(path);
            }
            Ok(())
        })
    }

    /// `hits` are those of the right solutions.
    fn doubt_the_test(
        &self,
        hits: &[(usize, Hit<P::Case>)],
        tests: &[StoredCase],
        checked: &Checked,
    ) {
        let right = checked.rows.iter().filter(|row| row.label.is_right).count();
        let [(_, first), _, ..] = hits else { return };
        let is_alike = |(_, hit): &(usize, Hit<P::Case>)| {
            hit.index == first.index && hit.failure.objection.is_some()
        };
        if hits.len() == right && hits.iter().all(is_alike) {
            let test = tests[first.index as usize].path.display();
            let message = format!(
                "all {right} right solutions fail on {test}; check its answer file, and the checker"
            );
            self.session.events.warn(WarningKind::DoubtfulTest, message);
        }
    }

    /// Fills in the row's verdicts on the tests, and returns the failure that tells most.
    fn run_on(
        &self,
        tests: &Tests<'_, P>,
        at: usize,
        checked: &mut Checked,
    ) -> Result<Option<Hit<P::Case>>> {
        let sets_time_limit = checked.rows[at].label.sets_time_limit;
        let solver = match sets_time_limit {
            true => self.parts.solver(self.parts.solutions[at].program.clone()),
            false => self.solver(at, checked),
        };
        let (row, mut tally) = (&mut checked.rows[at], Tally::default());
        let (mut positions, mut telling) = (0..checked.tests, None);
        while row.needs_more_tests() {
            let seen = row.on_tests.clone();
            let entrants = [Entrant::new(&*solver)
                .excusing(move |_, failure| seen.contains(&failure.fault.verdict))];
            let search = self.session.search_of(None, &self.referee, &entrants, self.never());
            let Some(hit) = search.next_hits(tests, &mut positions, &mut tally)?.pop() else {
                break;
            };
            let verdict = hit.failure.fault.verdict;
            row.on_tests.push(verdict);
            if verdict == Verdict::CheckerFailure && !row.label.permitted.contains(&verdict) {
                let test = tests.name(hit.index);
                let message = format!(
                    "the checker breaks on the output of {} for {test}; make it reject such an output",
                    row.name
                );
                self.session.events.warn(WarningKind::DoubtfulTest, message);
            }
            tally.slowest = tally.slowest.max(hit.failure.time);
            if row.verdict_on_tests() == Some(verdict) {
                telling = Some(hit);
            }
        }
        row.is_tested = true;
        if sets_time_limit && !row.on_tests.contains(&Verdict::TimeLimit) {
            checked.slowest_test = checked.slowest_test.max(tally.slowest);
        }
        Ok(telling)
    }
}
