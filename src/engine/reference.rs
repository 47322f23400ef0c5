//! Where expected answers come from.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};

use super::patience::Patience;
use super::problem::Case;
use super::solver::{Call, Ending, Fault, Input, Output, Run, Solver, Verdict};
use crate::text::excerpt;

/// A reference exits with this to say that the input breaks one of the statement's promises.
const NOT_A_VALID_INPUT: Ending = Ending::Exit(77);

/// How much an answer may cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A step of shrinking, whose end result is checked thoroughly.
    Hasty,
    /// One of many thousand cases.
    Routine,
    /// A case that will be reported.
    Thorough,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub output: Output,
    /// Which of [`Reference::names`] gave it; `None` for an answer from a file.
    pub source: Option<usize>,
    pub was_warm: bool,
}

pub enum Reply {
    Answer(Answer),
    /// The reference would take too long.
    Unjudged,
    Invalid,
}

pub type BoxedSolver<C> = Box<dyn Solver<C> + Send>;
pub type Affordable<C> = fn(&C, Effort) -> bool;

pub struct Reference<C> {
    trusted: BoxedSolver<C>,
    /// Answers the cases on which `trusted` is known to be too slow.
    understudy: Option<(Affordable<C>, BoxedSolver<C>)>,
    /// Stands in for the understudy while shrinking, where an answer is wanted in haste.
    sprinter: Option<BoxedSolver<C>>,
    patience: Option<Patience>,
    has_rejected: AtomicBool,
}

impl<C: Case> Reference<C> {
    /// One solver for every case. If it has a time limit, it is spared cases that would reach it.
    pub fn single(solver: BoxedSolver<C>) -> Self {
        let patience = solver.time_limit().map(Patience::new);
        Self {
            trusted: solver,
            understudy: None,
            sprinter: None,
            patience,
            has_rejected: false.into(),
        }
    }

    pub fn tiered(
        trusted: BoxedSolver<C>,
        affordable: Affordable<C>,
        understudy: BoxedSolver<C>,
        sprinter: Option<BoxedSolver<C>>,
    ) -> Self {
        Self { understudy: Some((affordable, understudy)), sprinter, ..Self::single(trusted) }
    }

    pub fn names(&self) -> Vec<String> {
        let understudy = self.understudy.iter().map(|(_, solver)| solver);
        let all = [&self.trusted].into_iter().chain(understudy).chain(&self.sprinter);
        all.map(|solver| solver.name().to_owned()).collect()
    }

    pub fn solver(&self) -> &dyn Solver<C> {
        &*self.trusted
    }

    /// Whether an input that the reference did not answer might be invalid.
    pub fn rejects_inputs(&self) -> bool {
        self.has_rejected.load(Ordering::Relaxed)
    }

    pub fn answer(&self, input: &Input<'_, C>, call: Call<'_>, effort: Effort) -> Result<Reply> {
        let (source, solver) = match &self.understudy {
            Some((affordable, understudy)) if !affordable(input.case, effort) => {
                match &self.sprinter {
                    Some(sprinter) if effort == Effort::Hasty => (2, sprinter),
                    _ => (1, understudy),
                }
            }
            _ => (0, &self.trusted),
        };
        let call = Call { margin: false, ..call };
        let run = match (&self.patience, effort) {
            (Some(patience), Effort::Hasty | Effort::Routine) => {
                let magnitudes = input.case.magnitudes();
                let Some(limit) = patience.for_case(&magnitudes) else {
                    return Ok(Reply::Unjudged);
                };
                let run = solver.run(input, Call { patience: Some(limit), ..call })?;
                patience.learn(magnitudes, run.time, run.fault.as_ref().is_some_and(is_too_costly));
                run
            }
            _ => solver.run(input, call)?,
        };
        match &run.fault {
            None => Ok(Reply::Answer(Answer {
                output: run.output,
                source: Some(source),
                was_warm: run.was_warm,
            })),
            Some(fault) if is_too_costly(fault) => Ok(Reply::Unjudged),
            Some(fault) if fault.ending == NOT_A_VALID_INPUT => {
                self.has_rejected.store(true, Ordering::Relaxed);
                Ok(Reply::Invalid)
            }
            Some(_) if run.was_warm => {
                let reply = self.answer(input, Call { cold: true, ..call }, effort)?;
                solver.go_cold();
                Ok(reply)
            }
            Some(fault) => bail!(crash_message(solver.name(), fault, &run, input)),
        }
    }
}

fn is_too_costly(fault: &Fault) -> bool {
    matches!(fault.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

fn crash_message<C: Case>(name: &str, fault: &Fault, run: &Run, input: &Input<'_, C>) -> String {
    let mut message = format!(
        "the reference {name} failed ({}) on this input:\n{}",
        fault.detail,
        excerpt(input.text())
    );
    if !run.stderr.is_empty() {
        message += &format!("\nIts stderr ends:\n{}", crate::text::ending(&run.stderr));
    }
    message
}
