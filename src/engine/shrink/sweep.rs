//! Tries the candidates of one pass in order, and adopts the first that is accepted.

use std::hash::BuildHasher;

use anyhow::Result;
use log::debug;
use rustc_hash::FxBuildHasher;

use super::Shrinker;
use super::budget::{Candidates, Spending};
use super::goal::{Goal, Tested};
use crate::engine::scan::{Claims, ParallelScan, Probe, Scan};
use crate::engine::{Case, Pass, Problem};
use crate::events::Event;
use crate::interrupt;
use crate::interrupt::Interrupted;

pub enum Sweep {
    Accepted(u64),
    /// Every candidate was tried.
    Exhausted {
        missed: u64,
        undecided: u64,
    },
    OutOfBudget,
}

/// Making an edit copies the case, which is far cheaper than reading it.
fn cost_of_an_edit(elements: u64) -> u64 {
    20 + elements / 4
}

impl<P: Problem, G: Goal<P::Case>> Shrinker<'_, P, G> {
    pub(super) fn sweep(
        &mut self,
        pass: &Pass<'_, P::Case>,
        from: u64,
        source: Candidates,
    ) -> Result<Sweep> {
        let (before, mut tried) = (self.best.case.size_label(), 0);
        let sweep = self.try_in_order(pass, from, source, &mut tried)?;
        let name = pass.name;
        match sweep {
            Sweep::Accepted(_) => {
                debug!("{name}: {tried} tried, from {before} to {}", self.best.case.size_label())
            }
            Sweep::OutOfBudget => debug!("{name}: {tried} tried, and out of budget"),
            Sweep::Exhausted { .. } if tried > 0 => debug!("{name}: {tried} tried, with no gain"),
            Sweep::Exhausted { .. } => {}
        }
        Ok(sweep)
    }

    fn try_in_order(
        &mut self,
        pass: &Pass<'_, P::Case>,
        mut from: u64,
        source: Candidates,
        tried: &mut u64,
    ) -> Result<Sweep> {
        let deadline = self.pace.deadline(source);
        let rank = self.best.case.rank();
        let is_patient = source == Candidates::Edits && !self.goal.is_costly();
        let owed = if is_patient { self.pace.tests_owed() } else { 0 };
        let price = self.price(rank.0);
        let making = if source == Candidates::Fresh {
            self.problem.cost(rank.0)
        } else {
            cost_of_an_edit(rank.0)
        };
        let (mut missed, mut undecided) = (0, 0);
        self.budget.start_pass(source);
        while from < pass.count {
            let batch = self.budget.batch(source, price);
            let (batch, deadline) = match owed.saturating_sub(*tried) {
                0 => (batch, deadline),
                owed => (batch.min(owed), self.pace.patience()),
            };
            let claims = if self.goal.is_timed() { Claims::Alone } else { Claims::Brief };
            let scan = ParallelScan { deadline, claims, progress: &|_| {} };
            let items = from..pass.count.min(from.saturating_add(batch));
            if items.is_empty() {
                return Ok(Sweep::OutOfBudget);
            }
            let Scan { counters: spending, hit, .. } =
                scan.scan(items.clone(), |probe: Probe<'_, Spending, ()>| {
                    probe.counters.cost += making;
                    match pass.get(probe.item).filter(|case| case.rank() < rank) {
                        Some(case) => self.consider(case, source, probe),
                        None => Ok(None),
                    }
                });
            self.budget.charge(source, &spending);
            (missed, undecided) = (missed + spending.missed, undecided + spending.undecided);
            let tests = spending.missed + spending.undecided + u64::from(hit.is_some());
            *tried += tests;
            self.pace.count(tests);
            self.rejected.extend(spending.rejected);
            if let Some(error) = spending.first_error.filter(|_| !self.reported_error) {
                self.events.note(format!("while shrinking, an input was passed over: {error:#}"));
                self.reported_error = true;
            }
            if let Some((number, found)) = hit {
                (self.best.case, self.best.evidence) = found?;
                self.events.emit(Event::Shrinking(&self.best.case.size_label()));
                self.pace.step_to(self.best.case.rank());
                return Ok(Sweep::Accepted(number));
            }
            if deadline.has_passed() {
                return Ok(Sweep::OutOfBudget);
            }
            from = items.end;
        }
        Ok(Sweep::Exhausted { missed, undecided })
    }

    /// The one place where a smaller candidate is accepted: it is valid, and the goal holds.
    fn consider(
        &self,
        case: P::Case,
        source: Candidates,
        probe: Probe<'_, Spending, ()>,
    ) -> Result<Option<(P::Case, G::Evidence)>> {
        let hash = (source == Candidates::Edits).then(|| FxBuildHasher.hash_one(&case));
        if hash.is_some_and(|hash| self.rejected.contains(&hash)) {
            return Ok(None);
        }
        let spending = probe.counters;
        let mut test = || {
            spending.cost += self.problem.cost(case.elements());
            if source != Candidates::Fresh && !self.problem.is_valid(&case)? {
                return Ok(Tested::Invalid);
            }
            spending.cost += self.goal.cost(case.elements());
            self.goal.test(&case, probe.abandoned, &mut spending.slow_calls)
        };
        match test() {
            Ok(Tested::Holds(evidence)) => return Ok(Some((case, evidence))),
            Ok(Tested::Missed) => spending.missed += 1,
            Ok(Tested::Undecided) => spending.undecided += 1,
            Ok(Tested::Invalid) => {}
            Err(error) if error.is::<Interrupted>() => return Err(error),
            // A reference or checker that breaks here does not undo the failure already found.
            Err(error) => {
                spending.undecided += 1;
                spending.first_error.get_or_insert(error);
            }
        }
        interrupt::check()?;
        spending.rejected.extend(hash);
        Ok(None)
    }
}
