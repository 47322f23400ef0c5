//! Where expected answers come from.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use log::debug;

use super::slow_cases::{READING_ONE_ELEMENT, SlowCases};
use crate::engine::{BoxedSolver, Call, Case, Fault, Input, Output, Run, Solver, Start};
use crate::text::excerpt;

/// What an answer is for, which decides how much it may cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// A step of shrinking, whose end result is checked again.
    Shrink,
    /// One of many thousand cases.
    Search,
    /// A case that will be reported.
    Report,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub output: Output,
    /// Which of [`Oracle::names`] gave it; `None` for an answer from a file.
    pub source: Option<usize>,
    pub start: Start,
    /// An earlier run saved it from a reference, so it is no better than that reference was.
    pub is_recalled: bool,
    /// The release that saved it did not yet cross-examine references.
    pub is_unexamined: bool,
}

impl Answer {
    pub fn stored(text: &[u8]) -> Self {
        let output = Output::Text(text.to_vec());
        Self { output, source: None, start: Start::Cold, is_recalled: false, is_unexamined: false }
    }

    /// Whether a reference gave it, in this run or in an earlier one.
    pub fn is_of_a_reference(&self) -> bool {
        self.source.is_some() || self.is_recalled
    }
}

#[derive(Clone)]
pub enum Reply {
    Answer(Answer),
    /// The reference would take too long.
    Unjudged,
    Invalid,
}

pub type Affordable<C> = fn(&C, Phase) -> bool;

pub struct Oracle<C> {
    trusted: BoxedSolver<C>,
    /// Answers the cases on which `trusted` is known to be too slow.
    fallback: Option<(Affordable<C>, BoxedSolver<C>)>,
    /// Stands in for the fallback while shrinking, which needs many answers.
    for_shrinking: Option<BoxedSolver<C>>,
    slow_cases: Option<SlowCases>,
    has_rejected: AtomicBool,
    /// What a crash comes to, where it is no error.
    on_crash: Option<Reply>,
    /// The rules of inputs are guessed, so a crash on a new input only shows that the guess is too wide.
    pub are_inputs_guessed: bool,
}

impl<C: Case> Oracle<C> {
    /// One solver for every case. If it has a time limit, it is spared cases that would reach it.
    pub fn single(solver: BoxedSolver<C>) -> Self {
        let slow_cases = solver.time_limit().map(SlowCases::new);
        Self {
            trusted: solver,
            fallback: None,
            for_shrinking: None,
            slow_cases,
            has_rejected: false.into(),
            on_crash: None,
            are_inputs_guessed: false,
        }
    }

    /// A solver that is on trial itself. It is spared slow cases only if it `may_be_slow`.
    pub fn on_trial(solver: BoxedSolver<C>, may_be_slow: bool, on_crash: Reply) -> Self {
        let mut oracle = Self { on_crash: Some(on_crash), ..Self::single(solver) };
        if !may_be_slow {
            oracle.slow_cases = None;
        }
        oracle
    }

    pub fn tiered(
        trusted: BoxedSolver<C>,
        affordable: Affordable<C>,
        fallback: BoxedSolver<C>,
        for_shrinking: Option<BoxedSolver<C>>,
    ) -> Self {
        Self { fallback: Some((affordable, fallback)), for_shrinking, ..Self::single(trusted) }
    }

    /// From now on it waits only briefly for a case that it has not answered, and less in a short search.
    pub fn fit_into(&self, search_time: Option<Duration>) {
        let search_time = search_time.unwrap_or(Duration::MAX);
        self.slow_cases.iter().for_each(|slow_cases| slow_cases.fit_into(search_time));
    }

    /// For a case that will be reported, and that it may not be able to afford.
    pub fn phase_for_new_case(&self) -> Phase {
        let is_in_a_search = self.slow_cases.as_ref().is_some_and(SlowCases::is_in_a_search);
        if is_in_a_search { Phase::Search } else { Phase::Report }
    }

    pub fn names(&self) -> Vec<&str> {
        let fallback = self.fallback.iter().map(|(_, solver)| solver);
        let all = [&self.trusted].into_iter().chain(fallback).chain(&self.for_shrinking);
        all.map(|solver| solver.name()).collect()
    }

    pub fn solver(&self) -> &dyn Solver<C> {
        &*self.trusted
    }

    /// Whether an input that the reference did not answer might be invalid.
    pub fn rejects_inputs(&self) -> bool {
        self.has_rejected.load(Ordering::Relaxed)
    }

    /// How long a search would wait for this case's answer. `None` if the reference is spared it.
    pub fn patience(&self, case: &C) -> Option<Duration> {
        let Some(slow_cases) = &self.slow_cases else {
            return Some(self.trusted.time_limit().unwrap_or(Duration::MAX));
        };
        slow_cases.for_case(&case.magnitudes()).map(|limit| with_reading(limit, case.elements()))
    }

    pub fn answer(&self, input: &Input<'_, C>, call: Call<'_>, phase: Phase) -> Result<Reply> {
        self.answer_after(None, input, call, phase)
    }

    /// `batched` is the reference's run of this input, if a batch has made one.
    pub fn answer_after(
        &self,
        batched: Option<Run>,
        input: &Input<'_, C>,
        call: Call<'_>,
        phase: Phase,
    ) -> Result<Reply> {
        let (source, solver) = match &self.fallback {
            Some((affordable, fallback)) if !affordable(input.case, phase) => {
                match &self.for_shrinking {
                    Some(for_shrinking) if phase == Phase::Shrink => (2, for_shrinking),
                    _ => (1, fallback),
                }
            }
            _ => (0, &self.trusted),
        };
        let call = Call { margin: false, ..call };
        let run = match (&self.slow_cases, phase) {
            (Some(slow_cases), Phase::Shrink | Phase::Search) => {
                let magnitudes = input.case.magnitudes();
                let Some(limit) = slow_cases.for_case(&magnitudes) else {
                    return Ok(Reply::Unjudged);
                };
                let elements = input.case.elements();
                let call = Call { wait: Some(with_reading(limit, elements)), ..call };
                let gave_up = |run: &Run| {
                    run.fault.as_ref().is_some_and(|fault| fault.verdict.is_too_costly())
                };
                let mut run = batched.map_or_else(|| solver.run(input, call), Ok)?;
                slow_cases.expect(solver.start());
                if run.fault.is_some() == gave_up(&run)
                    && slow_cases.doubts(&magnitudes, elements, run.time, gave_up(&run))
                {
                    // Shrinking has too many steps to pay twice, so it learns nothing from this one.
                    if phase == Phase::Shrink {
                        return self.reply_to(run, (source, &**solver), input, call, phase);
                    }
                    debug!(
                        "the reference is timed again: {:.0?} on {}",
                        run.time,
                        input.case.size_label()
                    );
                    slow_cases.charge(run.time);
                    run = solver.run(input, call)?;
                }
                slow_cases.learn(magnitudes, elements, run.time, gave_up(&run));
                run
            }
            _ => batched.map_or_else(|| solver.run(input, call), Ok)?,
        };
        self.reply_to(run, (source, &**solver), input, call, phase)
    }

    fn reply_to(
        &self,
        run: Run,
        (source, solver): (usize, &dyn Solver<C>),
        input: &Input<'_, C>,
        call: Call<'_>,
        phase: Phase,
    ) -> Result<Reply> {
        match &run.fault {
            None => Ok(Reply::Answer(Answer {
                output: run.output,
                source: Some(source),
                start: run.start,
                is_recalled: false,
                is_unexamined: false,
            })),
            Some(fault) if fault.verdict.is_too_costly() => Ok(Reply::Unjudged),
            Some(fault) if fault.calls_input_invalid() => {
                self.has_rejected.store(true, Ordering::Relaxed);
                Ok(Reply::Invalid)
            }
            Some(_) if self.are_inputs_guessed && call.answer.is_none() => Ok(Reply::Invalid),
            Some(_) if run.start.is_provisional() => {
                let reply = self.answer(input, Call { exact: true, ..call }, phase)?;
                solver.retracts(input, run.start, &|run| Ok(run.fault.is_none()))?;
                Ok(reply)
            }
            Some(fault) => {
                solver.check_setup(input)?;
                let crash = || ReferenceCrash {
                    message: crash_message(solver.name(), fault, &run, input),
                    summary: format!("it fails ({})", fault.detail),
                    input: Some(input.text().to_vec()),
                };
                Ok(self.on_crash.clone().ok_or_else(crash)?)
            }
        }
    }
}

fn with_reading(limit: Duration, elements: u64) -> Duration {
    limit + READING_ONE_ELEMENT * elements as u32
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ReferenceCrash {
    pub(super) message: String,
    /// How it failed, in a line.
    pub(super) summary: String,
    /// Set unless the message already has the cause.
    pub input: Option<Vec<u8>>,
}

fn crash_message<C: Case>(name: &str, fault: &Fault, run: &Run, input: &Input<'_, C>) -> String {
    let mut message = format!(
        "the reference {name} failed ({}) on this input:\n{}",
        fault.detail,
        excerpt(input.text())
    );
    if let Some(transcript) = &run.transcript {
        message += &format!("\nThe dialogue was:\n{}", transcript.trim_end());
    }
    if !run.stderr.is_empty() {
        message += &format!("\nIts stderr ends:\n{}", crate::text::ending(&run.stderr));
    }
    message
}
