//! A search from its order to its evidence, and the parts of one that other commands share.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::evidence::{Evidence, Searched, Work};
use super::execution::Execution;
use super::plan::{self, Floor, Order};
use super::{Session, warnings};
use crate::corpus::StoredCase;
use crate::engine::{
    Answers, Checker, Clock, Deadline, Entrant, Guide, Judge, Numbered, Oracle, Problem, Search,
    Selection,
};
use crate::events::Events;

/// Enough for each worker to start a case, if the stage before overran the time.
const TIME_TO_START: Duration = Duration::from_millis(100);
/// A longer stored case is no parent of guided ones, and so is not read.
const LONGEST_PARENT: u64 = 128 << 10;

impl<P: Problem> Session<'_, P> {
    pub fn search(
        &self,
        judge: &Judge<'_, P::Case>,
        guide: Option<&dyn Guide>,
        order: &Order,
    ) -> Evidence {
        let mut searched = Searched::new(judge, *order);
        (searched.judges_limit, searched.is_interactive) =
            (self.judges_limit, !self.junk_solutions.is_empty());
        let job = &mut || {
            let start = self.stopwatch.now();
            judge.oracle.inspect(|oracle| oracle.fit_into(order.selection.time));
            let result = Execution::new(self, guide, order, &mut searched)
                .and_then(|execution| execution.run(judge));
            searched.elapsed = self.stopwatch.now() - start;
            searched.reach = judge.cross_exam.and_then(|exam| exam.limit());
            searched.landmarks = self.problem.landmarks();
            searched.other_answer = self.other_answer(&searched.tally.answers);
            result.map(|()| warnings::of_search(self, judge, &searched))
        };
        let evidence = self.run(job);
        Evidence { work: Work::Search(Box::new(searched)), ..evidence }
    }

    pub(super) fn search_of<'b>(
        &'b self,
        oracle: Option<&'b Oracle<P::Case>>,
        checker: &'b dyn Checker<P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        let Self { problem, events, .. } = *self;
        Search { problem, oracle, checker, cross_exam: None, entrants, deadline, events }
    }

    /// A search of one candidate, whose reference is cross-examined.
    pub(super) fn search_by<'b>(
        &'b self,
        judge: &Judge<'b, P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        Search {
            cross_exam: judge.cross_exam,
            ..self.search_of(judge.oracle, judge.checker, entrants, deadline)
        }
    }

    /// An answer that a sample or a source has, where nearly all of these are another.
    fn other_answer(&self, answers: &Answers) -> Option<String> {
        let (usual, _) = answers.usual()?;
        let mut known =
            Vec::from_iter(self.samples.iter().filter_map(|sample| sample.answer().ok()?));
        // A word of a source is an answer if the usual answer is such a word too.
        if self.printed_words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(usual)) {
            known.extend(self.printed_words.iter().map(|word| word.clone().into_bytes()));
        }
        let other = known.into_iter().find(|answer| !answers.is_commonest(answer))?;
        let mut lines = crate::text::lines(&other);
        Some(crate::text::clip(lines.find(|line| !answers.is_commonest(line))?))
    }

    /// For a command that runs only numbered cases: gives `run` each stage of them, while it returns true.
    pub(super) fn each_size(
        &self,
        selection: &Selection,
        deadline: Deadline<'_>,
        mut run: impl FnMut(&Numbered<'_, P>, &mut Range<u64>, Deadline<'_>) -> Result<bool>,
    ) -> Result<()> {
        let is_by_size =
            !P::IS_BUILT_IN && self.problem.has_size_classes() && plan::is_free(selection);
        let stages = plan::numbered(selection, is_by_size);
        for (at, stage) in stages.iter().enumerate() {
            let mut end = deadline.share(plan::share(&stages[at..]));
            if stage.floor != Floor::Run(0) {
                end = end.at_least(TIME_TO_START);
            }
            let cases = Numbered { problem: self.problem, selection, only: stage.class };
            if !run(&cases, &mut stage.positions.clone(), end)? {
                break;
            }
        }
        Ok(())
    }

    /// The stored cases that guided ones start from.
    pub(super) fn parents(&self, saved: &[StoredCase]) -> Vec<P::Case> {
        let read =
            |stored: &StoredCase| self.problem.read(&stored.input().ok()?, &Events::ignored()).ok();
        let stored = self.samples.iter().chain(saved);
        stored.filter(|stored| stored.length() <= LONGEST_PARENT).filter_map(read).collect()
    }
}
