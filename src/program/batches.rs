//! Many small cases for one request to a warm server, which spares both sides most of the waiting.

use anyhow::Result;
use log::debug;

use super::Program;
use super::execute::LARGEST_WARM_INPUT;
use super::process::{Job, batch_length};
use crate::engine::{Call, Run, Start, Verdict};

impl Program {
    /// A program's files in the working folder are laid out for each case, so they rule batches out.
    pub(super) fn takes_batches(&self) -> bool {
        self.trust.takes_batches() && self.files.is_none() && self.environment.files.is_none()
    }

    /// See [`Solver::run_batch`](crate::engine::Solver::run_batch).
    pub(super) fn execute_batch(&self, inputs: &[&[u8]], call: Call<'_>) -> Result<Vec<Run>> {
        let room = usize::try_from(self.renew_server()?).unwrap_or(usize::MAX);
        let mut inputs = &inputs[..inputs.len().min(room)];
        while batch_length(inputs) > LARGEST_WARM_INPUT {
            inputs = &inputs[..inputs.len() / 2];
        }
        let [stdin, batch @ ..] = inputs else { return Ok(Vec::new()) };
        let (worker, job) = (self.own_runner(), &Job { batch, ..self.job(stdin) });
        let served = self.unedited(|copy| {
            self.with_runner(worker, |runner| self.serve(runner, copy, job, call, Start::Reused))
        })?;
        let Some(mut last) = served else { return Ok(Vec::new()) };
        let job = &self.job(inputs[last.earlier.len()]);
        let cold = match self.is_doubtful(&last, call, Start::Reused) {
            true => Some(self.run_on(worker, job, Call { exact: true, ..call })?),
            false => None,
        };
        // Nothing within a batch clears the working folder, or tells which case has taken the memory.
        let has_taken_it = |run: &Run| {
            run.fault.as_ref().is_some_and(|fault| fault.verdict == Verdict::MemoryLimit)
        };
        let is_large = self.is_near_memory_limit(&last) && !cold.as_ref().is_some_and(has_taken_it);
        if last.has_left_files || is_large {
            let why =
                if is_large { "takes over half of its memory" } else { "leaves files behind" };
            debug!("{} gets no more batches: it {why}", self.name);
            self.trust.end_batches();
            return Ok(Vec::new());
        }
        let earlier = std::mem::take(&mut last.earlier).into_iter();
        let earlier = earlier.map(|finished| self.run_of(finished, call, Start::Reused));
        let mut runs = earlier.collect::<Result<Vec<_>>>()?;
        let last = match cold {
            Some(run) => run,
            None => {
                self.sampled(self.run_of(last, call, Start::Reused)?, runs.len() + 1, job, call)?
            }
        };
        runs.push(last);
        // Whatever has made the last case differ may have hidden a failure of the others.
        Ok(if self.trust.start() == Start::Reused { runs } else { Vec::new() })
    }
}
