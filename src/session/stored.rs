//! Runs the cases that are in files: a problem's samples, and its corpus.

use std::path::Path;

use anyhow::{Context, Result};

use super::Session;
use super::outcome::{Finding, Origin, Outcome, ReplayResult, StoredResult};
use crate::corpus::StoredCase;
use crate::engine::{
    Call, Case, Failure, Gated, Input, Judge, Minimal, Oracle, Problem, Shrunk, Tally, Trial,
    check_sample, replay, tokens,
};
use crate::interrupt;
use crate::interrupt::Interrupted;
use crate::package::RuleSource;
use crate::warning::WarningKind;

impl<P: Problem> Session<'_, P> {
    /// The first sample that fails. The problem's own parts are checked against all of them first.
    pub fn run_samples(&self, outcome: &mut Outcome) -> Result<Option<(&Path, P::Case, Failure)>> {
        let mut loaded = Vec::new();
        for sample in self.samples {
            // A spec beside a statement may be narrower on purpose.
            if sample.is_of_statement
                && self.rule_source == RuleSource::Written
                && let Some(rule) = self.problem.broken_rule(&sample.input()?)
            {
                let name = sample.path.display();
                let message = format!("{name} is not run, since the spec refuses it: {rule}");
                self.events.warn(WarningKind::Skipped, message);
                continue;
            }
            let check = || {
                let case = self.read_sample(sample)?;
                let answer = self.sure_answer(sample, &case)?;
                if let Some(answer) = answer.as_ref().filter(|_| !self.has_trusted_samples) {
                    check_sample(&self.judge, &case, answer)?;
                }
                anyhow::Ok((case, answer))
            };
            loaded
                .push((&sample.path, check().with_context(|| sample.path.display().to_string())?));
        }
        loaded.sort_by_key(|(_, (case, _))| case.elements());
        for (path, (case, answer)) in loaded {
            let trial = replay(&self.judge, &case, answer.as_deref());
            let trial = trial.with_context(|| path.display().to_string())?;
            outcome.stored.push(StoredResult { path: path.clone(), result: result(&trial) });
            if let Some(failure) = trial.failure() {
                return Ok(Some((path, case, failure)));
            }
        }
        Ok(None)
    }

    /// An answer whose end could not be told is cut to as many lines as the reference, or else
    /// the program, has words for. Wherever it really ends, a mismatch before the cut is a fault.
    fn sure_answer(&self, sample: &StoredCase, case: &P::Case) -> Result<Option<Vec<u8>>> {
        let answer = sample.answer()?;
        let Some(stated) = answer.as_ref().filter(|_| sample.is_open_ended) else {
            return Ok(answer);
        };
        let solver = self.judge.oracle.map_or(self.judge.candidate, Oracle::solver);
        let run = solver.run(&Input::new(case), Call::EXACT)?;
        if run.fault.is_some() {
            return Ok(None);
        }
        let (mut sure, mut missing) = (Vec::new(), tokens(&run.output.bytes()).count().max(1));
        for line in stated.split_inclusive(|&byte| byte == b'\n') {
            if missing > 0 {
                sure.extend(line);
                missing = missing.saturating_sub(tokens(line).count());
            }
        }
        Ok(Some(sure))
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
        let is_outdated = self.rule_source != RuleSource::Written || stored.is_as_saved(&bytes);
        let Some(rule) = self.problem.broken_rule(&bytes).filter(|_| is_outdated) else {
            return Err(error);
        };
        // A guess is no reason to doubt a test.
        if self.rule_source == RuleSource::Samples
            && let Ok(case) = self.problem.read_trusted(&bytes, self.events)
        {
            return Ok(Some(case));
        }
        let name = stored.path.display();
        self.events.note(format!("{name} is skipped, since the spec refuses it: {rule}"));
        Ok(None)
    }

    pub fn run_saved(
        &self,
        others: &[Gated<P::Case>],
        one_finding: bool,
        tally: &mut Tally,
        outcome: &mut Outcome,
    ) -> Result<()> {
        for stored in &self.corpus.cases()? {
            interrupt::check()?;
            let mut judge_one = || {
                let Some(case) = self.load_saved(stored)? else {
                    return Ok(Some(ReplayResult::Skipped));
                };
                let answer = stored.answer()?;
                if one_finding && !outcome.findings.is_empty() {
                    return Ok(None);
                }
                let mut trial = replay(&self.judge, &case, answer.as_deref())?;
                let mut solver = self.judge.candidate.name();
                for (other, is_affordable) in others {
                    if !is_affordable(&case) {
                        self.events.note(format!(
                            "{}: too large to check with {}",
                            stored.path.display(),
                            other.name()
                        ));
                    } else if !matches!(trial, Trial::Failed(_)) {
                        trial = replay(
                            &Judge { candidate: &**other, ..self.judge },
                            &case,
                            answer.as_deref(),
                        )?;
                        solver = other.name();
                    }
                }
                let result = result(&trial);
                tally.record_trial(&case, &trial);
                if let Some(failure) = trial.failure() {
                    let unshrunk = Shrunk {
                        case,
                        evidence: failure,
                        minimal: Minimal::Unshrunk(None),
                        index: None,
                    };
                    let path = Ok(stored.path.clone());
                    let mut finding = self.finding(unshrunk, Origin::Saved, path);
                    // A person has vouched for a case that they put there.
                    if !stored.is_as_saved(&finding.input) {
                        finding.unchecked.clear();
                    }
                    outcome.findings.push(Finding { solver: solver.to_owned(), ..finding });
                }
                anyhow::Ok(Some(result))
            };
            let result = match judge_one() {
                Ok(None) => continue,
                Ok(Some(result)) => result,
                Err(error) if error.is::<Interrupted>() => return Err(error),
                // Another run has replaced its provisional case since the folder was listed.
                Err(_) if stored.has_vanished() => continue,
                Err(error) => ReplayResult::Flawed(format!("{error:#}")),
            };
            outcome.stored.push(StoredResult { path: stored.path.clone(), result });
        }
        Ok(())
    }
}

fn result(trial: &Trial) -> ReplayResult {
    match trial {
        Trial::Failed(_) => ReplayResult::Failed,
        Trial::Passed { is_judged: true, .. } => ReplayResult::Passed,
        _ => ReplayResult::Unjudged,
    }
}
