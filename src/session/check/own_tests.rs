//! Every solution on the package's own tests, which are read as they are needed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Check;
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Call, Case, Cases, Entrant, Hit, Input, Made, Oracle, Phase, Problem, Reply, Tally,
    Verdict,
};
use crate::events::Event;
use crate::interrupt;
use crate::session::{Checked, Origin, Session};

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
        tests.files.sort_by_cached_key(StoredCase::length);
        checked.tests = tests.files.len() as u64;
        checked
            .flaws
            .extend(events.during("validating the tests", || self.rejections(&tests.files)));
        interrupt::check()?;
        let answers = tempfile::tempdir().context("cannot make a scratch folder; check TMPDIR")?;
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
            for (at, hit) in unshrunk.drain(..) {
                let origin = Origin::File(tests.files[hit.index as usize].path.clone());
                self.record(at, hit, origin, checked)?;
            }
        }
        if let Some(timing) = self.timing {
            let (limit, slowest) = (timing.limit(checked.slowest_test), checked.slowest_test);
            events.note(format!(
                "the time limit is {limit:?}, since the slowest test took {slowest:.2?}"
            ));
        }
        Ok(())
    }

    /// What the validators say of the tests that they do not accept.
    fn rejections(&self, tests: &[StoredCase]) -> Vec<String> {
        let Some(validator) =
            self.parts.validator.as_ref().filter(|_| self.session.has_trusted_samples)
        else {
            return Vec::new();
        };
        let rejection = |test: &StoredCase| {
            let case = self.session.read_sample(test);
            let error = case.and_then(|case| validator.require(&case.text())).err()?;
            Some(format!("{}: {error:#}", test.path.display()))
        };
        tests.par_iter().filter_map(rejection).collect()
    }

    /// The first right solution answers those that have no answer, once for all, into `folder`.
    fn answer(&self, tests: &mut [StoredCase], folder: &Path) -> Result<()> {
        let Some(first) = self.parts.solutions.iter().find(|solution| solution.label.is_right)
        else {
            return Ok(());
        };
        let solver = self.parts.solver(first.program.clone());
        let oracle = Oracle::on_trial(solver, false, Reply::Unjudged);
        let unanswered = tests.par_iter_mut().enumerate().filter(|(_, test)| !test.has_answer());
        unanswered.try_for_each(|(number, test)| {
            let case =
                self.session.read_sample(test).with_context(|| test.path.display().to_string())?;
            if let Reply::Answer(answer) =
                oracle.answer(&Input::new(&case), Call::EXACT, Phase::Report)?
            {
                let path = folder.join(number.to_string());
                fs::write(&path, answer.output.bytes())?;
                test.take_answer_from(path);
            }
            Ok(())
        })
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
            let entrants = [Entrant { excused: &row.on_tests, ..Entrant::new(&*solver) }];
            let search = self.search(None, &entrants, self.never());
            let Some(hit) = search.next_hits(tests, &mut positions, &mut tally)?.pop() else {
                break;
            };
            let verdict = hit.failure.fault.verdict;
            row.on_tests.push(verdict);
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
