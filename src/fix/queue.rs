//! The edits that are still to be tried, which are built only as their turn comes.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, ensure};
use log::debug;

use super::edits::Candidate;
use super::examples::Examples;
use super::mutants::{Mutant, Trace, Workshop};
use crate::engine::Deadline;
use crate::events::Events;
use crate::program::syntax::Grammar;

/// Survivors are looked at after each round of so many edits, since the later ones are less likely.
const EDITS_PER_ROUND: RangeInclusive<u32> = 10..=200;
/// A slow solution gets shorter rounds, which take about this long.
const TIME_PER_ROUND: Duration = Duration::from_secs(4);
/// A round of edits with a build of their own: how many it has, and how much likelier than the
/// other edits they must be to go first. C compiles far faster than C++ and Java.
const LONE_ROUND: (usize, f64) = (4, 10.0);
const LONE_ROUND_IN_C: (usize, f64) = (12, 4.0);
/// A traced run may be so many times slower.
const TRACING_FACTOR: u32 = 4;

pub struct Queue<'a> {
    workshop: Workshop<'a>,
    /// The edits that need a build of their own, and those that can share one.
    lone: Vec<Candidate>,
    shared: Vec<Candidate>,
    built: Vec<(Candidate, Mutant)>,
    /// What the counterexample reaches, once a build has shown that.
    trace: Option<Trace>,
    /// The solution only runs with its interactor, so it cannot be traced alone.
    is_interactive: bool,
}

impl<'a> Queue<'a> {
    pub fn new(candidates: Vec<Candidate>, workshop: Workshop<'a>, is_interactive: bool) -> Self {
        let (lone, shared) = candidates.into_iter().partition(|it| workshop.needs_own_build(it));
        Self { workshop, lone, shared, built: Vec::new(), trace: None, is_interactive }
    }

    pub fn is_empty(&self) -> bool {
        self.lone.is_empty() && self.shared.is_empty() && self.built.is_empty()
    }

    pub fn untried(&self) -> usize {
        self.lone.len() + self.shared.len() + self.built.len() + self.workshop.abandoned()
    }

    /// It is empty if none of the edits whose turn it was has compiled.
    pub fn next_round(
        &mut self,
        examples: &Examples<'_>,
        deadline: Deadline<'_>,
        events: &Events,
    ) -> Result<Vec<(Candidate, Mutant)>> {
        let (count, factor) =
            if self.workshop.grammar == Grammar::C { LONE_ROUND_IN_C } else { LONE_ROUND };
        let next_shared =
            self.built.first().map(|(candidate, _)| candidate).or(self.shared.first());
        let goes_first =
            |lone: &Candidate| next_shared.is_none_or(|other| lone.odds > factor * other.odds);
        if self.lone.first().is_some_and(goes_first) {
            let some = self.lone.drain(..count.min(self.lone.len())).collect();
            return events.during("building edited copies", || self.workshop.build_each(some));
        }
        if self.built.is_empty() {
            events.during("building the edits", || self.build_batch(examples, deadline))?;
        }
        let affordable = TIME_PER_ROUND.div_duration_f64(examples.tests[0].grade.time) as u32;
        let count = affordable.clamp(*EDITS_PER_ROUND.start(), *EDITS_PER_ROUND.end()) as usize;
        Ok(self.built.drain(..count.min(self.built.len())).collect())
    }

    /// Builds the next edits, and keeps those that the counterexample reaches.
    fn build_batch(&mut self, examples: &Examples<'_>, deadline: Deadline<'_>) -> Result<()> {
        let Self { workshop, shared, trace, is_interactive, .. } = self;
        let Some(mut batch) = workshop.build_batch(shared, deadline)? else { return Ok(()) };
        let counterexample = &examples.tests[0];
        // What is undefined may go well in a build without optimisation, and would then credit every edit.
        if examples.grade(&batch.unedited, counterexample)?.is_right {
            ensure!(
                workshop.start_checking(),
                "the failure does not show in the build that holds the edits, so none can be tried"
            );
            shared.splice(..0, batch.mutants.into_iter().map(|(candidate, _)| candidate));
            return Ok(());
        }
        batch.keep_start();
        if trace.is_none() && !*is_interactive {
            let wait = TRACING_FACTOR * examples.wait_for(counterexample);
            *trace = workshop.trace(&batch, &counterexample.example.text, wait)?;
        }
        if let Some(trace) = trace {
            batch.mutants.retain(|(candidate, _)| workshop.is_reached(candidate, trace));
            shared.retain(|candidate| workshop.is_reached(candidate, trace));
        }
        debug!("{} edits are built and reached", batch.mutants.len());
        self.built = batch.mutants;
        Ok(())
    }
}
