//! Runs the cases that are in files: a problem's samples, its corpus, and an input to shrink.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::evidence::{Evidence, ReplayResult, Replayed, StoredResult, Work};
use super::finding::{Finding, Origin};
use super::save::Found;
use super::{Session, warnings};
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Call, Case, Deadline, Draw, Gated, Input, Judge, Output, Phase, Problem, Size,
    StaleAnswer, Trial, check_sample, replay, tokens,
};
use crate::events::Events;
use crate::interrupt;
use crate::interrupt::Interrupted;
use crate::package::RuleSource;
use crate::warning::{Warning, WarningKind};

/// How long the reference may take to show how long a sample's answer is.
const WAIT_FOR_A_LENGTH: Duration = Duration::from_secs(1);

/// What becomes of an answer that was saved from a reference, which now gives another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stale {
    Renew,
    /// The reference may be the one that has broken.
    Report,
}

impl<P: Problem> Session<'_, P> {
    /// Every saved case, whatever fails on the way, on the candidate and then on `others`.
    pub fn replay(&self, judge: &Judge<'_, P::Case>, others: &[Gated<P::Case>]) -> Evidence {
        let mut replayed = Replayed::default();
        let evidence = self.run(&mut || {
            let saved = self.corpus.cases()?;
            for stored in &saved {
                let mut solver = judge.candidate.name();
                let mut found = self.try_saved(judge, stored, Stale::Report, &mut replayed)?;
                for other in others {
                    if found.is_none() {
                        found = self.second_opinion(judge, other, stored, &mut replayed)?;
                        solver = other.0.name();
                    }
                }
                let Some(found) = found else { continue };
                let finding = self.settle(judge, found, Deadline::never(self.clock))?;
                replayed.findings.extend(
                    finding.map(|finding| Finding { solver: solver.to_owned(), ..finding }),
                );
            }
            self.finish_replay(judge, &saved, &mut replayed)
        });
        Evidence { work: Work::Replay(Box::new(replayed)), ..evidence }
    }

    pub fn shrink(&self, judge: &Judge<'_, P::Case>, path: &Path, bytes: &[u8]) -> Evidence {
        let mut replayed = Replayed::default();
        let evidence = self.run(&mut || {
            let name = || path.display().to_string();
            let case = self.problem.read(bytes, self.events).with_context(name)?;
            let mut trial = replay(judge, &case, None).with_context(name)?;
            if let Trial::Failed(failure) = &trial {
                let (case, failure, origin) =
                    (case.clone(), *failure.clone(), Origin::File(path.into()));
                let found = Found { case, failure, origin, is_vouched_for: true };
                match self.settle(judge, found, Deadline::never(self.clock))? {
                    Some(finding) => replayed.findings.push(finding),
                    None => {
                        trial =
                            Trial::Passed { expected: None, is_judged: false, time: Duration::ZERO }
                    }
                }
            }
            replayed.tally.record_trial(&case, &trial);
            self.finish_replay(judge, &[], &mut replayed)
        });
        Evidence { work: Work::Shrink(Box::new(replayed)), ..evidence }
    }

    fn finish_replay(
        &self,
        judge: &Judge<'_, P::Case>,
        saved: &[StoredCase],
        replayed: &mut Replayed,
    ) -> Result<Vec<Warning>> {
        replayed.reach = judge.cross_exam.and_then(|exam| exam.limit());
        if let Some(finding) = replayed.findings.first() {
            return Ok(warnings::of_finding(finding, judge.checker));
        }
        if self.grounds.has_judging_program && replayed.tally.compared > 0 {
            replayed.junk = Some(self.try_junk(judge, saved)?);
        }
        self.conclude_self_checks(&replayed.tally);
        Ok(warnings::of_trials(&replayed.tally, judge.oracle.is_some()))
    }

    pub(super) fn try_sample(
        &self,
        judge: &Judge<'_, P::Case>,
        sample: &StoredCase,
        replayed: &mut Replayed,
    ) -> Result<Option<Found<P::Case>>> {
        let name = || sample.path.display().to_string();
        let (case, answer) = self.with_answer(judge, sample).with_context(name)?;
        let trial = match replay(judge, &case, answer.as_deref().map(Answer::stored)) {
            // Of several right answers, the reference may give another than the sample's.
            Err(error) if self.grounds.lacks_checker && error.is::<StaleAnswer>() => {
                replay(judge, &case, None)
            }
            trial => trial,
        };
        let trial = trial.with_context(name)?;
        Ok(self.record(judge, (case, trial), Origin::File(sample.path.clone()), true, replayed))
    }

    fn record(
        &self,
        judge: &Judge<'_, P::Case>,
        (case, trial): (P::Case, Trial),
        origin: Origin,
        is_vouched_for: bool,
        replayed: &mut Replayed,
    ) -> Option<Found<P::Case>> {
        let result = match &trial {
            Trial::Failed(failure) if self.doubt(judge, failure, is_vouched_for).is_some() => {
                ReplayResult::Suspect
            }
            Trial::Failed(_) => ReplayResult::Failed,
            Trial::Passed { is_judged: true, .. } => ReplayResult::Passed,
            _ => ReplayResult::Unjudged,
        };
        if let Origin::File(path) | Origin::Saved(path) = &origin {
            replayed.stored.push(StoredResult { path: path.clone(), result });
        }
        replayed.tally.record_trial(&case, &trial);
        Some(Found { failure: trial.failure()?, case, origin, is_vouched_for })
    }

    pub(super) fn usable_samples(&self) -> Result<Vec<&StoredCase>> {
        let mut usable = Vec::new();
        for sample in self.samples {
            // A spec beside a statement may be narrower on purpose.
            if sample.is_of_statement
                && self.rule_source == RuleSource::Written
                && let Some(rule) = self.problem.broken_rule(&sample.input()?)
            {
                let name = sample.path.display();
                let message = format!("{name} is not run, since the spec refuses it: {rule}");
                self.events.warn(WarningKind::Skipped, message);
            } else {
                usable.push(sample);
            }
        }
        Ok(usable)
    }

    /// The problem's own parts are checked against the samples before the candidate is.
    pub(super) fn check_reference(
        &self,
        judge: &Judge<'_, P::Case>,
        samples: &[StoredCase],
    ) -> Result<()> {
        if self.has_trusted_samples {
            return Ok(());
        }
        // How long the reference takes to start decides how long a sample is waited for.
        if !samples.is_empty()
            && judge.oracle.is_some()
            && let Ok(tiny) = self.problem.generate(&mut Draw::new(0, Size::Small, 0), None)
        {
            // An error here will come again, after those that a sample shows more plainly.
            _ = judge.ask(&Input::new(&tiny), Call::QUICK, Phase::Search);
        }
        for sample in samples {
            let name = sample.path.display().to_string();
            let check = || match self.with_answer(judge, sample)? {
                (case, Some(answer)) => {
                    check_sample(judge, (&name, &case), &answer, self.grounds.lacks_checker)
                }
                _ => Ok(()),
            };
            check().with_context(|| name.clone())?;
        }
        Ok(())
    }

    /// An answer whose end could not be told is cut to as many lines as the reference, or else
    /// the program, has words for. Wherever it really ends, a mismatch before the cut is a fault.
    pub(super) fn with_answer(
        &self,
        judge: &Judge<'_, P::Case>,
        sample: &StoredCase,
    ) -> Result<(P::Case, Option<Vec<u8>>)> {
        let (case, answer) = (self.read_sample(sample)?, sample.answer()?);
        let Some(stated) = answer.as_ref().filter(|_| sample.is_open_ended) else {
            return Ok((case, answer));
        };
        let (input, brief) =
            (&Input::new(&case), Call { wait: Some(WAIT_FOR_A_LENGTH), ..Call::EXACT });
        let of_reference =
            judge.oracle.map(|oracle| oracle.solver().run(input, brief)).transpose()?;
        let run = match of_reference {
            Some(run) if run.fault.is_none() => run,
            _ => judge.candidate.run(input, Call::EXACT)?,
        };
        let sure = run.fault.is_none().then(|| as_long_as(stated, &run.output.bytes()));
        Ok((case, sure))
    }

    /// The shortest sample that has a sure answer.
    pub(super) fn shortest_sample(&self) -> Option<(P::Case, Output)> {
        let sample =
            self.samples.iter().find(|sample| sample.has_answer() && !sample.is_open_ended)?;
        let case = self.problem.read_trusted(&sample.input().ok()?, &Events::ignored()).ok()?;
        Some((case, Output::Text(sample.answer().ok()??)))
    }

    pub(super) fn read_sample(&self, sample: &StoredCase) -> Result<P::Case> {
        match self.has_trusted_samples {
            true => self.problem.read_trusted(&sample.input()?, self.events),
            false => self.load(sample),
        }
    }

    fn load(&self, stored: &StoredCase) -> Result<P::Case> {
        let bytes = stored.input()?;
        let case = self.problem.read(&bytes, self.events)?;
        stored.check_intact(&bytes, &case.text())?;
        // A person's own file may have stray spaces, but a page's sample is what the judge runs.
        let is_exact = stored.is_of_statement || stored.is_as_saved(&bytes);
        Ok(if is_exact { self.problem.as_written(case, &bytes) } else { case })
    }

    /// `None` if it is skipped, because the rules have been mended since it was saved, or are a draft.
    fn load_saved(&self, stored: &StoredCase) -> Result<Option<P::Case>> {
        let error = match self.load(stored) {
            Ok(case) => return Ok(Some(case)),
            Err(error) => error,
        };
        let bytes = stored.input()?;
        let name = stored.path.display();
        let Some(rule) = self.problem.broken_rule(&bytes) else {
            if !stored.is_as_saved(&bytes) || !self.is_refused_by_validator(&bytes)? {
                return Err(error);
            }
            self.events.note(format!("{name} is skipped, since {error:#}"));
            return Ok(None);
        };
        if self.rule_source == RuleSource::Written && !stored.is_as_saved(&bytes) {
            return Err(error);
        }
        // A guess is no reason to doubt a test.
        if self.rule_source == RuleSource::Samples
            && let Ok(case) = self.problem.read_trusted(&bytes, self.events)
        {
            return Ok(Some(case));
        }
        self.events.note(format!("{name} is skipped, since the spec refuses it: {rule}"));
        Ok(None)
    }

    /// For an input that breaks no rule of a spec.
    fn is_refused_by_validator(&self, bytes: &[u8]) -> Result<bool> {
        match self.problem.read_trusted(bytes, &Events::ignored()) {
            Ok(case) => Ok(!self.problem.is_valid(&case)?),
            Err(_) => Ok(false),
        }
    }

    /// Gives `run` the saved case, unless it is skipped. An error is a flaw in that case, and ends nothing.
    fn with_saved(
        &self,
        stored: &StoredCase,
        replayed: &mut Replayed,
        run: impl FnOnce(P::Case, &mut Replayed) -> Result<Option<Found<P::Case>>>,
    ) -> Result<Option<Found<P::Case>>> {
        interrupt::check()?;
        let result = match self
            .load_saved(stored)
            .and_then(|case| case.map(|case| run(case, replayed)).transpose())
        {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => ReplayResult::Skipped,
            Err(error) if error.is::<Interrupted>() => return Err(error),
            // Another run has replaced its provisional case since the folder was listed.
            Err(_) if stored.has_vanished() => return Ok(None),
            Err(error) => ReplayResult::Flawed(self.explained(&error)),
        };
        replayed.stored.push(StoredResult { path: stored.path.clone(), result });
        Ok(None)
    }

    /// Only reads its files.
    pub(super) fn inspect_saved(&self, stored: &StoredCase, replayed: &mut Replayed) -> Result<()> {
        self.with_saved(stored, replayed, |_, _| stored.answer().map(|_| None)).map(drop)
    }

    pub(super) fn try_saved(
        &self,
        judge: &Judge<'_, P::Case>,
        stored: &StoredCase,
        stale: Stale,
        replayed: &mut Replayed,
    ) -> Result<Option<Found<P::Case>>> {
        self.with_saved(stored, replayed, |case, replayed| {
            let trial = match replay(judge, &case, saved_answer(stored)?) {
                Err(error) if stale == Stale::Renew => match error.downcast_ref::<StaleAnswer>() {
                    Some(stale) if self.renew(stored, &stale.fresh)? => {
                        replay(judge, &case, saved_answer(stored)?)?
                    }
                    _ => return Err(error),
                },
                trial => trial?,
            };
            let text = case.text();
            let is_the_same = |sample: &StoredCase| {
                sample.input().is_ok_and(|input| tokens(&input).eq(tokens(&text)))
            };
            let is_vouched_for = self.grounds.unchecked.is_empty()
                || stored.is_vouched_for(&text)
                || self.samples.iter().any(is_the_same);
            Ok(self.record(
                judge,
                (case, trial),
                Origin::Saved(stored.path.clone()),
                is_vouched_for,
                replayed,
            ))
        })
    }

    /// Another built-in solver, on a case that the candidate has just passed.
    fn second_opinion(
        &self,
        judge: &Judge<'_, P::Case>,
        (solver, is_affordable): &Gated<P::Case>,
        stored: &StoredCase,
        replayed: &mut Replayed,
    ) -> Result<Option<Found<P::Case>>> {
        let is_passed =
            |last: &StoredResult| last.path == stored.path && last.result == ReplayResult::Passed;
        if !replayed.stored.last().is_some_and(is_passed) {
            return Ok(None);
        }
        if !is_affordable(&self.load(stored)?) {
            self.events.note(format!(
                "{}: too large to check with {}",
                stored.path.display(),
                solver.name()
            ));
            return Ok(None);
        }
        let (judge, mut own) = (&Judge { candidate: &**solver, ..*judge }, Replayed::default());
        let found = self.try_saved(judge, stored, Stale::Report, &mut own)?;
        replayed.stored.pop();
        replayed.stored.extend(own.stored);
        Ok(found)
    }

    /// Returns whether the answer was one that `stress` may replace.
    pub(super) fn renew(&self, stored: &StoredCase, fresh: &[u8]) -> Result<bool> {
        if self.has_model_reference
            || !saved_answer(stored)?.is_some_and(|answer| answer.is_recalled)
        {
            return Ok(false);
        }
        let copy = self.corpus.renew(&stored.path, fresh)?;
        self.events.note(format!(
            "the reference now gives another answer to {}, which is renewed; the old one is in {}",
            stored.path.display(),
            copy.display()
        ));
        Ok(true)
    }
}

fn saved_answer(stored: &StoredCase) -> Result<Option<Answer>> {
    let recalled = |text: Vec<u8>| Answer {
        is_recalled: stored.is_from_a_reference(&text),
        is_unexamined: stored.has_unrecorded_answer(),
        ..Answer::stored(&text)
    };
    Ok(stored.answer()?.map(recalled))
}

/// The first lines of an answer, up to as many words as were printed.
pub(super) fn as_long_as(answer: &[u8], printed: &[u8]) -> Vec<u8> {
    let (mut sure, mut missing) = (Vec::new(), tokens(printed).count().max(1));
    for line in answer.split_inclusive(|&byte| byte == b'\n') {
        if missing > 0 {
            sure.extend(line);
            missing = missing.saturating_sub(tokens(line).count());
        }
    }
    sure
}
