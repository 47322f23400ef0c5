//! The cases of a worker's claim, made ahead of their turn so that a program can run many in one call.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::Result;

use super::search::{Cases, Made};
use super::{Call, Case, Entrant, Judge, Run, Solver};

/// On a larger case the call is no longer what takes the time.
const MOST_BATCHED_ELEMENTS: u64 = 1_000;

/// A case, with whatever has been done for it ahead of its turn.
pub struct Prepared<C> {
    pub made: Made<C>,
    /// Set if the case may be part of a batch.
    pub text: Option<Vec<u8>>,
    pub reference_run: Option<Run>,
    /// By entrant. It is empty until one has run.
    pub runs: Vec<Option<Run>>,
}

impl<C: Case> Prepared<C> {
    fn alone(made: Made<C>) -> Self {
        Self { made, text: None, reference_run: None, runs: Vec::new() }
    }

    fn for_a_batch(made: Made<C>) -> Self {
        let is_small = made.case.elements() <= MOST_BATCHED_ELEMENTS;
        let text = (is_small && !made.is_exact && made.answer.is_none()).then(|| made.case.text());
        Self { text, ..Self::alone(made) }
    }

    fn run_of(&mut self, entrant: usize) -> &mut Option<Run> {
        self.runs.resize(self.runs.len().max(entrant + 1), None);
        &mut self.runs[entrant]
    }
}

pub struct Lookahead<C> {
    /// What [`Cases::make`] has given for each position from `first` on.
    upcoming: VecDeque<Result<Option<Prepared<C>>>>,
    first: u64,
    /// A used case, whose buffers may be taken.
    pub spare: Option<C>,
}

impl<C> Default for Lookahead<C> {
    fn default() -> Self {
        Self { upcoming: VecDeque::new(), first: 0, spare: None }
    }
}

impl<C: Case> Lookahead<C> {
    /// The case at this position, for functions, which gain nothing from a batch.
    pub fn alone(&mut self, cases: &dyn Cases<C>, position: u64) -> Result<Option<Prepared<C>>> {
        Ok(cases.make(position, self.spare.take())?.map(Prepared::alone))
    }

    /// The case at the first of these positions, with the runs that a batch could give it.
    pub fn next(
        &mut self,
        cases: &dyn Cases<C>,
        positions: Range<u64>,
        judge: &Judge<'_, C>,
        entrants: &[Entrant<'_, C>],
        call: Call<'_>,
    ) -> Result<Option<Prepared<C>>> {
        if self.upcoming.is_empty() || self.first != positions.start {
            self.make(cases, positions);
        }
        if matches!(self.upcoming[0], Ok(Some(Prepared { text: Some(_), .. }))) {
            let has_reference_runs = self.run_reference(judge, call)?;
            for (at, entrant) in entrants.iter().enumerate() {
                if !entrant.is_reference && entrant.reach.is_none() {
                    self.run_entrant(at, entrant.solver, judge, has_reference_runs, call)?;
                }
            }
        }
        self.first += 1;
        self.upcoming.pop_front().expect("a claim is never empty")
    }

    /// For a position that there is no time for. A run that has been made is still judged, since it
    /// may be the very time-out that has used the time up.
    pub fn next_if_run(&mut self, position: u64) -> Option<Prepared<C>> {
        if self.first != position {
            return None;
        }
        self.first += 1;
        let prepared = self.upcoming.pop_front()?.ok()??;
        prepared.runs.iter().any(Option::is_some).then_some(prepared)
    }

    /// It stops after a case that is for no batch, since several large ones could fill the memory.
    fn make(&mut self, cases: &dyn Cases<C>, positions: Range<u64>) {
        self.upcoming.clear();
        self.first = positions.start;
        for position in positions {
            let made = cases.make(position, self.spare.take());
            self.upcoming.push_back(made.map(|made| made.map(Prepared::for_a_batch)));
            if matches!(self.upcoming.back(), Some(Err(_) | Ok(Some(Prepared { text: None, .. }))))
            {
                break;
            }
        }
    }

    /// The cases that `joins` takes, unless it refuses the one whose turn it is.
    fn batch(&mut self, mut joins: impl FnMut(&mut Prepared<C>) -> bool) -> Vec<&mut Prepared<C>> {
        let cases = self.upcoming.iter_mut().flatten().flatten();
        let mut batch = Vec::new();
        for case in cases.filter(|case| case.text.is_some()) {
            if joins(case) {
                batch.push(case);
            } else if batch.is_empty() {
                break;
            }
        }
        batch
    }

    /// Returns whether the reference takes batches.
    fn run_reference(&mut self, judge: &Judge<'_, C>, call: Call<'_>) -> Result<bool> {
        let Some(oracle) = judge.oracle.filter(|oracle| oracle.solver().takes_batches()) else {
            return Ok(false);
        };
        let mut wait = None;
        let batch = self.batch(|case| {
            let patience = case.reference_run.is_none().then(|| judge.patience(&case.made.case));
            wait = wait.max(patience.flatten());
            patience.flatten().is_some()
        });
        let runs = runs_of(oracle.solver(), &batch, Call { wait, ..call })?;
        batch.into_iter().zip(runs).for_each(|(case, run)| case.reference_run = Some(run));
        Ok(true)
    }

    /// An entrant is kept from the cases that may yet be passed over, or be called invalid.
    fn run_entrant(
        &mut self,
        at: usize,
        solver: &dyn Solver<C>,
        judge: &Judge<'_, C>,
        has_reference_runs: bool,
        call: Call<'_>,
    ) -> Result<()> {
        if !solver.takes_batches() {
            return Ok(());
        }
        let will_be_run = |case: &Prepared<C>| match &case.reference_run {
            Some(run) => run.fault.is_none(),
            None if has_reference_runs || judge.doubts_unanswered() => false,
            None => {
                !case.made.needs_answer
                    || judge.oracle.is_none()
                    || judge.patience(&case.made.case).is_some()
            }
        };
        let batch = self.batch(|case| case.run_of(at).is_none() && will_be_run(case));
        let runs = runs_of(solver, &batch, call)?;
        batch.into_iter().zip(runs).for_each(|(case, run)| *case.run_of(at) = Some(run));
        Ok(())
    }
}

fn runs_of<C>(
    solver: &dyn Solver<C>,
    batch: &[&mut Prepared<C>],
    call: Call<'_>,
) -> Result<Vec<Run>> {
    if batch.len() < 2 {
        return Ok(Vec::new());
    }
    solver.run_batch(&Vec::from_iter(batch.iter().filter_map(|case| case.text.as_deref())), call)
}
