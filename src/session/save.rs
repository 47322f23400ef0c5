//! From a confirmed failure to a shrunk finding, which is saved if it is a proof.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Session;
use super::conclusion::Doubt;
use super::doubts::{self, Observation};
use super::finding::{Finding, Origin};
use crate::corpus::{self, About, Saved, StoredCase};
use crate::engine::{
    Call, Case, Deadline, Failure, FailureShrinker, Input, Judge, Minimal, Output, Problem, Shrunk,
    ShrunkFailure,
};
use crate::events::Event;
use crate::warning::WarningKind;

const NO_PROOF: &str = "it is only a suspect";

/// A confirmed failure, as it was first seen.
pub struct Found<C> {
    pub case: C,
    pub failure: Failure,
    pub origin: Origin,
    /// The input is a sample, the user's own or their generator's, and so valid whatever the spec leaves unread.
    pub is_vouched_for: bool,
}

impl<P: Problem> Session<'_, P> {
    /// Why the failure is no proof, if it is none.
    pub(super) fn doubt(
        &self,
        judge: &Judge<'_, P::Case>,
        failure: &Failure,
        is_vouched_for: bool,
    ) -> Option<Doubt> {
        let (answer, actual) = (failure.expected.as_ref(), failure.actual.bytes());
        let observation = Observation {
            failure,
            is_vouched_for,
            may_be_refused: judge.doubts_unanswered(),
            are_blanks_answers: judge.cross_exam.is_none_or(|exam| exam.has_blank_answers()),
            has_examined_reference: judge.cross_exam.is_some(),
            rounding: answer
                .and_then(|answer| judge.checker.rounding(&answer.output.bytes(), &actual)),
            inherited_limit: self.events.warned_of(WarningKind::InheritedLimit),
        };
        doubts::of_failure(&observation, &self.grounds)
    }

    /// A time that the user has given covers shrinking too.
    pub(super) fn shrinking_deadline<'a>(&'a self, of_search: Deadline<'a>) -> Deadline<'a> {
        if self.is_shrinking_timed { of_search } else { Deadline::never(self.clock) }
    }

    /// `None` if shrinking shows that it was no failure. A proof is saved before shrinking too, so
    /// that not even `kill -9` loses it.
    pub(super) fn settle(
        &self,
        judge: &Judge<'_, P::Case>,
        found: Found<P::Case>,
        deadline: Deadline<'_>,
    ) -> Result<Option<Finding>> {
        let Found { case, failure, mut origin, is_vouched_for } = found;
        let doubt = self.doubt(judge, &failure, is_vouched_for);
        let (minimal, index) = (Minimal::Unshrunk(None), origin.number());
        let original = Shrunk { case, evidence: failure, minimal, index };
        if let Origin::Saved(path) = &origin {
            let (path, builds_copies) = (Ok(path.clone()), true);
            return Ok(Some(self.finding(judge, original, origin, doubt, path, builds_copies)));
        }
        let provisional =
            doubt.is_none().then(|| self.announce_and_save(judge, &original, &origin));
        let shrink = || self.shrunk(judge, &original, &origin, doubt.as_ref(), deadline);
        let builds_copies = !self.is_a_plain_slip(&original, &origin);
        let shrunk = self.beside_builds(builds_copies, || match self.is_shrinking_timed {
            true => shrink(),
            false => self.stopwatch.paused(shrink),
        });
        let withdraw = |provisional: Option<Result<Saved>>| {
            provisional.and_then(Result::ok).map(Saved::withdraw)
        };
        let Ok(Some(mut shrunk)) = shrunk else {
            withdraw(provisional);
            return shrunk.map(|_| None);
        };
        let is_shrunk = shrunk.case.rank() < original.case.rank();
        let is_vouched_for =
            is_vouched_for && (!is_shrunk || self.problem.why_unshrinkable().is_some());
        let (mut last_doubt, mut unchecked_input) =
            (self.doubt(judge, &shrunk.evidence, is_vouched_for), None);
        // A smaller input may break a promise that the original keeps, which then stays the counterexample.
        if doubt.is_none() && last_doubt.is_some() {
            unchecked_input = Some(shrunk.case.text());
            (shrunk, last_doubt) = (original.clone(), None);
        }
        if let (Origin::Generated { name, .. }, Some(index)) = (&mut origin, shrunk.index) {
            name.index = index;
        }
        let path = match last_doubt {
            None => self.save_in_place_of(provisional, judge, &shrunk, &origin),
            Some(_) => Err(NO_PROOF.to_owned()),
        };
        Ok(Some(Finding {
            original_size: original.case.size_label(),
            is_shrunk: shrunk.case.rank() < original.case.rank(),
            unchecked_input,
            ..self.finding(judge, shrunk, origin, last_doubt, path, builds_copies)
        }))
    }

    fn announce_and_save(
        &self,
        judge: &Judge<'_, P::Case>,
        first: &ShrunkFailure<P::Case>,
        origin: &Origin,
    ) -> Result<Saved> {
        let Failure { expected, actual, fault, .. } = &first.evidence;
        self.events.emit(Event::Found {
            input: &first.case.text(),
            expected: expected.as_ref().map(|answer| answer.output.bytes()).as_deref(),
            actual: &actual.bytes(),
            detail: &fault.detail,
        });
        self.save(judge, first, origin)
    }

    /// An input that may be invalid is shrunk within what the samples obey, and no step may add a doubt.
    pub(super) fn shrunk(
        &self,
        judge: &Judge<'_, P::Case>,
        original: &ShrunkFailure<P::Case>,
        origin: &Origin,
        doubt: Option<&Doubt>,
        deadline: Deadline<'_>,
    ) -> Result<Option<ShrunkFailure<P::Case>>> {
        let may_be_invalid =
            !self.grounds.unchecked.is_empty() || doubt.is_some_and(Doubt::is_of_validity);
        let habits = if may_be_invalid { self.habits() } else { &[] };
        let habits = Vec::from_iter(habits.iter().filter(|is_kept| is_kept(&original.case)));
        let kind = |failure: &Failure| self.doubt(judge, failure, true).map(|doubt| doubt.kind);
        let first_kind = kind(&original.evidence);
        let accepts = &|case: &P::Case, failure: &Failure| {
            habits.iter().all(|is_kept| is_kept(case))
                && kind(failure).is_none_or(|kind| Some(kind) == first_kind)
        };
        let seed = if let Origin::Generated { seed, .. } = origin { *seed } else { 0 };
        let Self { problem, is_hurried, effort, events, .. } = *self;
        let shrinker =
            FailureShrinker { problem, judge, accepts, seed, deadline, is_hurried, effort, events };
        let shrunk = shrinker.run(original)?;
        // Shrinking may reach an input that the reference can answer, and so show a self-check to be unsound.
        let Failure { fault, expected, .. } = &original.evidence;
        let is_withdrawn = fault.signature.is_of_a_self_check()
            && self.self_checks.is_some_and(|checks| checks.has_withdrawn_a_proof())
            && judge
                .grade(&Input::new(&original.case), expected.clone(), Call::EXACT)
                .is_ok_and(|trial| trial.failure().is_none());
        Ok(if is_withdrawn { None } else { shrunk })
    }

    fn save_in_place_of(
        &self,
        provisional: Option<Result<Saved>>,
        judge: &Judge<'_, P::Case>,
        shrunk: &ShrunkFailure<P::Case>,
        origin: &Origin,
    ) -> Result<PathBuf, String> {
        let path = self.save(judge, shrunk, origin).map_err(|error| format!("{error:#}"))?.path;
        if let Some(Ok(provisional)) = provisional
            && provisional.path != path
        {
            provisional.withdraw();
        }
        self.renew_if_stale(judge, shrunk, &path);
        Ok(path)
    }

    /// The same input may have been saved before, with another answer.
    fn renew_if_stale(
        &self,
        judge: &Judge<'_, P::Case>,
        shrunk: &ShrunkFailure<P::Case>,
        path: &Path,
    ) {
        let stored = StoredCase::in_corpus(path.into());
        let (Some(today), Ok(Some(old))) = (&shrunk.evidence.expected, stored.answer()) else {
            return;
        };
        let is_stale = judge.disagree(&Input::new(&shrunk.case), today, &Output::Text(old));
        if is_stale.unwrap_or(false) && !self.renew(&stored, &today.output.bytes()).unwrap_or(false)
        {
            self.events.note(format!(
                "{} was saved before with another answer, which is stale; delete its answer file",
                path.display()
            ));
        }
    }

    fn save(
        &self,
        judge: &Judge<'_, P::Case>,
        shrunk: &ShrunkFailure<P::Case>,
        origin: &Origin,
    ) -> Result<Saved> {
        let Failure { fault, expected, actual, .. } = &shrunk.evidence;
        let is_of_reference = expected.as_ref().is_some_and(|answer| answer.source.is_some());
        // A model's answer would outlive the model's brute force.
        let is_kept = !(is_of_reference && self.has_model_reference);
        let answer = expected.as_ref().filter(|_| is_kept).map(|answer| answer.output.bytes());
        let about = About {
            verdict: Some(fault.verdict.name().to_owned()),
            seed: if let Origin::Generated { seed, .. } = origin { Some(*seed) } else { None },
            index: origin.number(),
            solver: Some(judge.candidate.name().to_owned()),
            printed: Some(corpus::printed(&actual.bytes())),
            answer: if is_of_reference { answer.as_deref().map(corpus::id_of_lines) } else { None },
            ..About::current()
        };
        self.corpus.save(&shrunk.case.text(), answer.as_deref(), about)
    }

    fn finding(
        &self,
        judge: &Judge<'_, P::Case>,
        shrunk: ShrunkFailure<P::Case>,
        origin: Origin,
        doubt: Option<Doubt>,
        path: Result<PathBuf, String>,
        builds_copies: bool,
    ) -> Finding {
        let cause = match builds_copies {
            true => self.cause(judge, &shrunk.case, &shrunk.evidence),
            false => self.cause_without_copies(judge, &shrunk.case, &shrunk.evidence),
        };
        let Failure { fault, expected, actual, objection, stderr, transcript, is_narrow, .. } =
            shrunk.evidence;
        let expected = expected.map(|answer| {
            (answer.output.bytes().into_owned(), judge.source_of(&answer).to_owned())
        });
        Finding {
            problem: self.corpus.name().to_owned(),
            solver: judge.candidate.name().to_owned(),
            unit: self.problem.unit(),
            fault,
            doubt,
            cause,
            origin,
            input: shrunk.case.text(),
            size: shrunk.case.size_label(),
            original_size: shrunk.case.size_label(),
            is_shrunk: false,
            expected,
            actual: actual.bytes().into_owned(),
            objection,
            stderr,
            transcript,
            is_narrow,
            unchecked: self.grounds.unchecked.clone(),
            unchecked_input: None,
            model_written: Vec::new(),
            minimal: shrunk.minimal,
            picture: (self.picture)(&shrunk.case),
            path,
        }
    }
}
