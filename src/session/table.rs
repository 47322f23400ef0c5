//! The table of a check, and what follows from it. Nothing here runs anything.

use super::finding::Finding;
use crate::engine::Verdict;
use crate::package::setter::Label;

/// A labelled solution, and its results so far.
pub struct Row {
    /// Within the package.
    pub name: String,
    pub label: Label,
    /// Each way in which it fails on the package's own tests, from the shortest test on.
    pub on_tests: Vec<Verdict>,
    /// False until its run on the tests is over, which an error or Ctrl-C may prevent.
    pub is_tested: bool,
    pub on_new_case: Option<Verdict>,
    /// Of a right solution whose answer differs from the one that was taken.
    pub vote: Option<Vote>,
    pub finding: Option<Finding>,
    /// The new case that it failed on, before that was shrunk.
    pub unshrunk: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Ok,
    /// It fails in a way that its label does not permit.
    Forbidden(Verdict),
    /// No test makes it fail as its label requires.
    Uncaught,
    /// The checker broke on its output, or the check ended early. That says nothing of the solution.
    Undecided,
}

impl Row {
    pub fn new(name: String, label: Label) -> Self {
        Self {
            name,
            label,
            on_tests: Vec::new(),
            is_tested: false,
            on_new_case: None,
            vote: None,
            finding: None,
            unshrunk: None,
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = Verdict> {
        self.on_tests.iter().copied().chain(self.on_new_case)
    }

    fn forbidden_on_tests(&self) -> Option<Verdict> {
        // A checker that breaks on one output of a wrong solution does not undo what other tests show.
        let is_moot =
            |verdict| verdict == Verdict::CheckerFailure && self.required_on_tests().is_some();
        let mut verdicts = self.on_tests.iter().copied();
        verdicts.find(|&verdict| !self.label.permitted.contains(&verdict) && !is_moot(verdict))
    }

    fn required_on_tests(&self) -> Option<Verdict> {
        self.on_tests.iter().copied().find(|verdict| self.label.required.contains(verdict))
    }

    fn has_what_is_required(&self) -> bool {
        self.label.required.is_empty() || self.required_on_tests().is_some()
    }

    /// The one that tells most. `None` if it passes them.
    pub fn verdict_on_tests(&self) -> Option<Verdict> {
        self.forbidden_on_tests().or(self.required_on_tests()).or(self.on_tests.first().copied())
    }

    /// Whether longer tests could change its standing, short of waiting out one time-out after another.
    pub fn needs_more_tests(&self) -> bool {
        let is_spared =
            self.label.permits_any_failure() || self.on_tests.contains(&Verdict::TimeLimit);
        let is_condemned = match self.forbidden_on_tests() {
            Some(Verdict::CheckerFailure) => self.label.is_right,
            forbidden => forbidden.is_some(),
        };
        let is_settled = self.has_what_is_required() && is_spared;
        !is_condemned && !is_settled
    }

    pub fn standing(&self) -> Standing {
        // Any failure on a new case shows that the tests miss a wrong solution.
        let is_news = |verdict: &Verdict| {
            !self.label.permitted.contains(verdict)
                && (self.label.is_right || *verdict == Verdict::CheckerFailure)
        };
        match self.forbidden_on_tests().or(self.on_new_case.filter(is_news)) {
            Some(Verdict::CheckerFailure) => Standing::Undecided,
            Some(verdict) => Standing::Forbidden(verdict),
            None if !self.is_tested => Standing::Undecided,
            None if self.has_what_is_required() => Standing::Ok,
            None => Standing::Uncaught,
        }
    }

    /// Whether it is still to be run on new cases.
    pub fn is_open(&self) -> bool {
        let is_unshaken = if self.label.is_right {
            self.forbidden_on_tests().is_none()
        } else {
            self.on_tests.is_empty()
        };
        is_unshaken && self.on_new_case.is_none()
    }

    /// Whether nothing shows that an answer of this solution can be wrong.
    fn is_trusted(&self) -> bool {
        self.label.is_right
            && self.is_tested
            && self
                .failures()
                .all(|verdict| verdict.is_too_costly() || self.label.permitted.contains(&verdict))
    }

    /// Whether it is right, and is neither allowed nor known to fail on any input.
    pub fn never_fails(&self) -> bool {
        self.label.is_right && self.label.permitted.is_empty() && self.standing() == Standing::Ok
    }

    /// Whether an answer that is exported must suit it.
    pub fn has_a_say(&self) -> bool {
        self.is_trusted() || self.vote.is_some_and(Vote::is_tied)
    }
}

/// Whose answers the others are compared with: a right solution that has never failed, or else one that is only slow.
pub fn reference(rows: &[Row]) -> Option<usize> {
    let trusted = (0..rows.len()).filter(|&at| rows[at].is_trusted());
    trusted.min_by_key(|&at| rows[at].failures().next().is_some())
}

/// How the right solutions divide on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    /// The voter whose answer is taken.
    pub winner: usize,
    pub support: usize,
    /// The support of the best answer that differs.
    pub dissent: usize,
}

impl Vote {
    /// `accepts[one][other]` says whether the checker, given the first voter's output as the answer,
    /// takes the second's. It is false throughout for a voter with no output. `None` if nobody has an answer.
    pub fn count(accepts: &[Vec<bool>]) -> Option<Self> {
        let answering = || (0..accepts.len()).filter(|&voter| accepts[voter][voter]);
        // An output that passes against an answer which fails against it is the better one.
        let is_beaten =
            |voter: usize| answering().any(|other| accepts[voter][other] && !accepts[other][voter]);
        let support = |voter: usize| match is_beaten(voter) {
            true => 0,
            false => answering().filter(|&other| accepts[voter][other]).count(),
        };
        let winner = answering().rev().max_by_key(|&voter| support(voter))?;
        let dissent = answering().filter(|&other| !accepts[winner][other]).map(support).max();
        Some(Self { winner, support: support(winner), dissent: dissent.unwrap_or(0) })
    }

    pub fn is_tied(self) -> bool {
        self.support == self.dissent
    }
}

#[cfg(test)]
mod tests;
