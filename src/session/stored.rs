//! Runs the cases that are in files: a problem's samples, its corpus, and an input to shrink.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::outcome::{Finding, Origin, Outcome, ReplayResult, Replayed, StoredResult, Work};
use super::{Session, doubts};
use crate::corpus::StoredCase;
use crate::engine::{
    Answer, Call, Case, Deadline, Draw, Gated, Input, Judge, Minimal, Output, Phase, Problem,
    Shrunk, Size, Tally, Trial, check_sample, replay, tokens,
};
use crate::events::Events;
use crate::interrupt;
use crate::interrupt::Interrupted;
use crate::package::RuleSource;
use crate::text::counted;
use crate::warning::{Warning, WarningKind};

/// How long the reference may take to show how long a sample's answer is.
const WAIT_FOR_A_LENGTH: Duration = Duration::from_secs(1);

impl<P: Problem> Session<'_, P> {
    /// Every saved case, whatever fails on the way, on the candidate and then on `others`.
    pub fn replay(&self, judge: &Judge<'_, P::Case>, others: &[Gated<P::Case>]) -> Outcome {
        let mut replayed = Replayed::default();
        let outcome = self.run(&mut || {
            for stored in &self.corpus.cases()? {
                self.run_saved(stored, &mut replayed, |replayed| {
                    self.judge_saved(judge, others, stored, replayed).map(Some)
                })?;
            }
            if replayed.findings.is_empty() && replayed.tally.compared == 0 {
                return Ok(Vec::new());
            }
            doubts_of(judge, &replayed)
        });
        Outcome { work: Work::Replay(Box::new(replayed)), ..outcome }
    }

    pub fn shrink(&self, judge: &Judge<'_, P::Case>, path: &Path, bytes: &[u8]) -> Outcome {
        let mut replayed = Replayed::default();
        let outcome = self.run(&mut || {
            let name = || path.display().to_string();
            let case = self.problem.read(bytes, self.events).with_context(name)?;
            let trial = replay(judge, &case, None).with_context(name)?;
            replayed.tally.record_trial(&case, &trial);
            if let Some(failure) = trial.failure() {
                let (origin, never) = (Origin::File(path.into()), Deadline::never(self.clock));
                replayed.findings.push(self.shrink_and_save(judge, case, failure, origin, never));
            }
            doubts_of(judge, &replayed)
        });
        Outcome { work: Work::Shrink(Box::new(replayed)), ..outcome }
    }

    /// Samples, and then the saved cases unless `fresh`, up to the first failure. None is started
    /// after `end`, and a failure is shrunk until `deadline`.
    pub(super) fn run_stored(
        &self,
        judge: &Judge<'_, P::Case>,
        fresh: bool,
        end: Deadline<'_>,
        deadline: Deadline<'_>,
        replayed: &mut Replayed,
    ) -> Result<()> {
        let samples = self.usable_samples()?;
        if !self.has_trusted_samples {
            self.check_reference(judge, &samples)?;
        }
        let mut unrun = 0;
        for sample in samples {
            if end.has_passed() {
                unrun += 1;
                continue;
            }
            let name = || sample.path.display().to_string();
            let (case, answer) = self.with_answer(judge, sample).with_context(name)?;
            let trial =
                replay(judge, &case, answer.as_deref().map(Answer::stored)).with_context(name)?;
            replayed
                .stored
                .push(StoredResult { path: sample.path.clone(), result: result(&trial) });
            if let Some(failure) = trial.failure() {
                let origin = Origin::File(sample.path.clone());
                replayed.findings.push(self.report_sample(judge, case, failure, origin, deadline));
                return Ok(());
            }
        }
        let saved = if fresh { Vec::new() } else { self.corpus.cases()? };
        for stored in &saved {
            self.run_saved(stored, replayed, |replayed| {
                if replayed.findings.is_empty() && !end.has_passed() {
                    return self.judge_saved(judge, &[], stored, replayed).map(Some);
                }
                // A flaw in its files is still worth hearing of.
                let is_loaded = self.load_saved(stored)?.is_some();
                stored.answer()?;
                unrun += u64::from(is_loaded && replayed.findings.is_empty());
                Ok((!is_loaded).then_some(ReplayResult::Skipped))
            })?;
        }
        if unrun > 0 {
            let message = format!(
                "the samples and saved cases used up their half of the time, so {} not run; raise --time",
                if unrun == 1 {
                    "one was".to_owned()
                } else {
                    format!("{} were", counted(unrun, "case"))
                }
            );
            self.events.warn(WarningKind::Skipped, message);
        }
        Ok(())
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
    fn check_reference(&self, judge: &Judge<'_, P::Case>, samples: &[&StoredCase]) -> Result<()> {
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
                    check_sample(judge, (&name, &case), &answer, self.lacks_checker)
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
        Ok(case)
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

    /// Records what `run` makes of a saved case. An error is a flaw in that case, and ends nothing.
    fn run_saved(
        &self,
        stored: &StoredCase,
        replayed: &mut Replayed,
        run: impl FnOnce(&mut Replayed) -> Result<Option<ReplayResult>>,
    ) -> Result<()> {
        interrupt::check()?;
        let result = match run(replayed) {
            Ok(result) => result,
            Err(error) if error.is::<Interrupted>() => return Err(error),
            // Another run has replaced its provisional case since the folder was listed.
            Err(_) if stored.has_vanished() => None,
            Err(error) => Some(ReplayResult::Flawed(format!("{error:#}"))),
        };
        replayed
            .stored
            .extend(result.map(|result| StoredResult { path: stored.path.clone(), result }));
        Ok(())
    }

    fn judge_saved(
        &self,
        judge: &Judge<'_, P::Case>,
        others: &[Gated<P::Case>],
        stored: &StoredCase,
        replayed: &mut Replayed,
    ) -> Result<ReplayResult> {
        let Some(case) = self.load_saved(stored)? else { return Ok(ReplayResult::Skipped) };
        let answer = stored.answer()?;
        let mut trial = replay(judge, &case, answer.as_deref().map(Answer::stored))?;
        let mut solver = judge.candidate.name();
        for (other, is_affordable) in others {
            if !is_affordable(&case) {
                let name = stored.path.display();
                self.events.note(format!("{name}: too large to check with {}", other.name()));
            } else if !matches!(trial, Trial::Failed(_)) {
                trial = replay(
                    &Judge { candidate: &**other, ..*judge },
                    &case,
                    answer.as_deref().map(Answer::stored),
                )?;
                solver = other.name();
            }
        }
        let result = result(&trial);
        replayed.tally.record_trial(&case, &trial);
        if let Some(evidence) = trial.failure() {
            let unshrunk = Shrunk { case, evidence, minimal: Minimal::Unshrunk(None), index: None };
            let mut finding = self.finding(judge, unshrunk, Origin::Saved, Ok(stored.path.clone()));
            // A person has vouched for a case that they put there.
            if !stored.is_as_saved(&finding.input) {
                finding.unchecked.clear();
            }
            replayed.findings.push(Finding { solver: solver.to_owned(), ..finding });
        }
        Ok(result)
    }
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

fn doubts_of<C: Case>(judge: &Judge<'_, C>, replayed: &Replayed) -> Result<Vec<Warning>> {
    if let Some(finding) = replayed.findings.first() {
        return Ok(doubts::of_finding(finding, judge.checker, &replayed.tally));
    }
    doubts::require_comparisons(judge, &replayed.tally)?;
    Ok(doubts::of_trials(&replayed.tally, &Tally::default(), judge.oracle.is_some()))
}

fn result(trial: &Trial) -> ReplayResult {
    match trial {
        Trial::Failed(_) => ReplayResult::Failed,
        Trial::Passed { is_judged: true, .. } => ReplayResult::Passed,
        _ => ReplayResult::Unjudged,
    }
}
