//! The failures that are no proof. A search keeps the most telling one of each kind, and goes on.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::Session;
use super::finding::Finding;
use super::save::Found;
use crate::engine::{
    Call, Case, Class, Deadline, Dictionary, Draw, Failure, Input, Judge, Phase, Problem,
    Signature, Size, Trial, Verdict, replay,
};
use crate::warning::WarningKind;

const MOST_SHOWN: usize = 3;
/// Where no new input can be proved valid, only this many more are tried for a likelier suspect.
const CASES_FOR_A_LIKELIER_ONE: u64 = 500;
/// This many time-outs are confirmed in the hope of a clear one. Each takes seconds.
const MOST_DOUBTFUL_TIME_OUTS: u32 = 3;
/// How many changes of the samples are drawn for a suspect that is like them, and for how long.
const CHANGES_OF_SAMPLES: usize = 20_000;
const CHANGING_TIME: Duration = Duration::from_secs(2);
const SHRINKING_TIME: Duration = Duration::from_secs(4);

struct Suspect<C> {
    found: Found<C>,
    /// Its doubt and, for a self-check's, the place that it points at.
    kind: (WarningKind, String),
    /// How many of the samples' habits it breaks, where its validity is what is in doubt.
    oddities: usize,
    is_self_checked: bool,
}

pub struct Suspects<'a, 'session, P: Problem> {
    session: &'a Session<'session, P>,
    kept: Vec<Suspect<P::Case>>,
    cases_left: Option<u64>,
    doubtful_time_outs: u32,
}

impl<'a, 'session, P: Problem> Suspects<'a, 'session, P> {
    pub fn new(session: &'a Session<'session, P>) -> Self {
        Self { session, kept: Vec::new(), cases_left: None, doubtful_time_outs: 0 }
    }

    /// How many more generated cases are worth running, once none of them can be a proof.
    pub fn cases_left(&self) -> Option<u64> {
        self.cases_left
    }

    pub fn count(&mut self, cases: u64) {
        self.cases_left = self.cases_left.map(|left| left.saturating_sub(cases));
    }

    /// The kind of suspect that this failure is, and its oddities. `None` for a proof.
    fn classify(
        &self,
        judge: &Judge<'_, P::Case>,
        case: &P::Case,
        failure: &Failure,
        is_vouched_for: bool,
    ) -> Option<((WarningKind, String), usize)> {
        let doubt = self.session.doubt(judge, failure, is_vouched_for)?;
        if doubt.is_of_validity() {
            let oddities = self.session.habits().iter().filter(|is_kept| !is_kept(case)).count();
            return Some(((doubt.kind, String::new()), oddities));
        }
        let is_placed = failure.fault.signature == Signature::Suspicion;
        Some(((doubt.kind, if is_placed { failure.fault.site.clone() } else { String::new() }), 0))
    }

    /// Whether a suspect that is as telling has been kept already.
    pub fn has_the_like(
        &self,
        judge: &Judge<'_, P::Case>,
        case: &P::Case,
        failure: &Failure,
        is_vouched_for: bool,
    ) -> bool {
        // Only a confirmation tells a narrow time-out from a clear one.
        if failure.fault.verdict == Verdict::TimeLimit
            && self.doubtful_time_outs >= MOST_DOUBTFUL_TIME_OUTS
        {
            return true;
        }
        let is_alike = |(kind, oddities)| {
            self.kept.iter().any(|suspect| suspect.kind == kind && suspect.oddities <= oddities)
        };
        !self.kept.is_empty()
            && self.classify(judge, case, failure, is_vouched_for).is_some_and(is_alike)
    }

    /// Gives a proved failure back.
    pub fn keep_unless_proved(
        &mut self,
        judge: &Judge<'_, P::Case>,
        found: Found<P::Case>,
        is_self_checked: bool,
    ) -> Option<Found<P::Case>> {
        let classified = self.classify(judge, &found.case, &found.failure, found.is_vouched_for);
        let Some((kind, oddities)) = classified else { return Some(found) };
        self.doubtful_time_outs += u32::from(found.failure.fault.verdict == Verdict::TimeLimit);
        let is_of_the_rules = matches!(kind.0, WarningKind::UnreadRule | WarningKind::GuessedRules);
        // A self-check's suspicion may yet be withdrawn, and a generator's inputs are valid.
        let is_final = found.failure.fault.signature != Signature::Suspicion;
        if is_of_the_rules && is_final && !self.session.problem.has_generator() {
            let wanted = if oddities == 0 { 0 } else { CASES_FOR_A_LIKELIER_ONE };
            self.cases_left = Some(self.cases_left.unwrap_or(u64::MAX).min(wanted));
        }
        let suspect = Suspect { found, kind, oddities, is_self_checked };
        match self.kept.iter_mut().find(|kept| kept.kind == suspect.kind) {
            Some(kept) if kept.oddities > oddities => *kept = suspect,
            Some(_) => {}
            None => self.kept.push(suspect),
        }
        None
    }

    /// A failure with all of the samples' habits, from small changes to those. Few generated cases have them all.
    fn like_the_samples(
        &self,
        judge: &Judge<'_, P::Case>,
        deadline: Deadline<'_>,
    ) -> Result<Option<(P::Case, Failure)>> {
        let (session, nothing) = (self.session, &Dictionary::default());
        let (mut cases, mut tried) = (session.parents(&[]), HashSet::new());
        let dice = &mut Draw::new(0, Size::Small, 0).dice;
        for at in (0..cases.len()).cycle().take(CHANGES_OF_SAMPLES) {
            if deadline.has_passed() {
                break;
            }
            let changed = session.problem.mutate(&cases[at], Class::Small, nothing, dice)?;
            let is_like = |case: &P::Case| session.habits().iter().all(|is_kept| is_kept(case));
            let Some(case) = changed.filter(is_like) else { continue };
            cases[at] = case.clone();
            // The reference may well crash on an invalid input.
            let quickly = || judge.try_case(&Input::new(&case), Call::QUICK, Phase::Search);
            if tried.insert(case.text())
                && matches!(quickly(), Ok(Trial::Failed(_)))
                && let Some(failure) = replay(judge, &case, None).ok().and_then(Trial::failure)
            {
                return Ok(Some((case, failure)));
            }
        }
        Ok(None)
    }

    /// Those that still fail, shrunk. Shrinking may turn one into a proof, which is then the only finding.
    pub fn shrunk(
        &mut self,
        judge: &Judge<'_, P::Case>,
        of_search: Deadline<'_>,
    ) -> Result<Vec<Finding>> {
        let (session, mut findings) = (self.session, Vec::new());
        for Suspect { mut found, is_self_checked, oddities, .. } in std::mem::take(&mut self.kept) {
            if oddities > 0 && !is_self_checked && !found.is_vouched_for {
                let deadline = session.shrinking_deadline(of_search).within(CHANGING_TIME);
                if let Some(likelier) = self.like_the_samples(judge, deadline)? {
                    (found.case, found.failure) = likelier;
                }
            }
            let deadline = session.shrinking_deadline(of_search).within(SHRINKING_TIME);
            let finding = session.with_self_checks(is_self_checked, judge, |judge| {
                let expected = found.failure.expected.clone();
                let is_withdrawn = found.failure.fault.signature.is_of_a_self_check()
                    && judge
                        .grade(&Input::new(&found.case), expected, Call::EXACT)?
                        .failure()
                        .is_none();
                if is_withdrawn { Ok(None) } else { session.settle(judge, found, deadline) }
            })?;
            match finding {
                Some(proof @ Finding { doubt: None, .. }) => return Ok(vec![proof]),
                suspect => findings.extend(suspect),
            }
            if findings.len() == MOST_SHOWN {
                break;
            }
        }
        Ok(findings)
    }
}
