//! Every solution on the package's own tests.

use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Caught, Check, Entrant};
use crate::corpus::StoredCase;
use crate::engine::{Answer, Call, Input, Phase, Problem, Reply, Tally};
use crate::events::Event;
use crate::interrupt;
use crate::package::setter::Expected;
use crate::session::{Checked, Origin, Outcome, Session};

/// After this many failures of another kind, the one that the label names is no longer looked for.
const MOST_OTHER_FAILURES: usize = 3;

type Test<'a> = (&'a StoredCase, Option<Answer>);

impl<P: Problem> Session<'_, P> {
    fn read_test(&self, test: &StoredCase) -> Result<P::Case> {
        self.read_sample(test).with_context(|| test.path.display().to_string())
    }

    /// The smallest first. The reference answers those that have no answer, once for all solutions.
    fn tests(&self) -> Result<Vec<Test<'_>>> {
        let mut tests = Vec::from_iter(self.samples);
        tests.sort_by_cached_key(|test| test.length());
        let answered = |test| {
            let answer = match StoredCase::answer(test)? {
                Some(stored) => Reply::Answer(Answer::stored(&stored)),
                None => self.judge.ask(
                    &Input::new(&self.read_test(test)?),
                    Call::EXACT,
                    Phase::Report,
                )?,
            };
            Ok((test, if let Reply::Answer(answer) = answer { Some(answer) } else { None }))
        };
        self.events.during("answering the tests", || tests.into_par_iter().map(answered).collect())
    }

    /// The smallest test that gives the label's verdict, or else the smallest that fails.
    fn on_tests(
        &self,
        entrant: &Entrant<P::Case>,
        tests: &[Test<'_>],
        tally: &mut Tally,
    ) -> Result<Option<Caught<P::Case>>> {
        let cases =
            |at: u64| Ok((self.read_test(tests[at as usize].0)?, tests[at as usize].1.clone()));
        let (session, mut others, mut from) = (self.with(&*entrant.solver, None), Vec::new(), 0);
        while others.len() < MOST_OTHER_FAILURES
            && let Some(caught) =
                session.first_failure(from..tests.len() as u64, &cases, true, tally)?
        {
            // The tests only get larger from here.
            if entrant.is_excused(&caught.2) {
                break;
            }
            match entrant.labelled.expected {
                Expected::Wrong(Some(verdict)) if verdict != caught.2.fault.verdict => {}
                _ => return Ok(Some(caught)),
            }
            from = caught.0 + 1;
            others.push(caught);
        }
        Ok(others.into_iter().next())
    }

    /// Gives each solution its row. The right ones come first, and may set the others' time limit.
    fn fill_table(
        &self,
        check: &Check<'_, P::Case>,
        tests: &[Test<'_>],
        outcome: &mut Outcome,
    ) -> Result<Vec<Option<Caught<P::Case>>>> {
        let (mut slowest, mut caught) = (Duration::ZERO, Vec::new());
        self.events.emit(Event::Searching { total: Some(check.entrants.len() as u64) });
        for entrant in check.entrants {
            let sets_the_limit = entrant.labelled.expected == Expected::Right;
            if let Some(timing) = check.timing.filter(|_| !sets_the_limit) {
                entrant.program.set_time_limit(timing.limit(slowest));
            }
            let (path, tally) = (&entrant.labelled.path, &mut Tally::default());
            let doing = format!("testing {}", path.display());
            let failed = self.events.during(&doing, || self.on_tests(entrant, tests, tally))?;
            entrant.program.rest();
            if sets_the_limit && failed.is_none() {
                slowest = slowest.max(tally.slowest);
            }
            outcome.solutions.push(Checked {
                name: path.strip_prefix(check.folder).unwrap_or(path).display().to_string(),
                label: entrant.labelled.label.clone(),
                is_ok: entrant.is_right() == failed.is_none(),
                tests: failed.as_ref().map(|it| it.2.fault.verdict),
                finding: None,
                remark: String::new(),
            });
            caught.push(failed);
            self.events.emit(Event::Searched(1));
        }
        if let Some(limit) = check.timing.map(|timing| timing.limit(slowest)) {
            self.events.note(format!(
                "the time limit is {limit:?}, from the accepted solutions' slowest test of {slowest:.2?}"
            ));
            // A right solution is not blamed for a limit that it has set itself.
            check.entrants.iter().for_each(|it| it.program.set_time_limit(2 * limit));
        }
        Ok(caught)
    }

    /// Failures are shrunk only at the end, when it is known which reference can be trusted.
    pub(super) fn run_tests(
        &self,
        check: &Check<'_, P::Case>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let tests = self.tests()?;
        let caught = self.fill_table(check, &tests, outcome)?;
        self.with_sound_reference(check, outcome, |session, _, outcome| {
            for (at, caught) in caught.into_iter().enumerate() {
                let Some((number, case, failure)) = caught else { continue };
                let (entrant, test) = (&check.entrants[at], tests[number as usize].0);
                let session = session.with(&*entrant.solver, session.judge.oracle);
                let finding =
                    session.shrunk_finding(case, failure, Origin::File(test.path.clone()));
                outcome.solutions[at].finding = Some(finding);
                entrant.program.rest();
                interrupt::check()?;
            }
            Ok(())
        })
    }
}
