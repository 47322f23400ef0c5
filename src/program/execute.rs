//! One run of a program: warm where that is safe, and otherwise cold.

use std::ffi::OsString;
use std::path::Path;
use std::sync::MutexGuard;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use log::debug;

use super::language::Words;
use super::process::os::{Native, System};
use super::process::{Finished, Job, Limits, Runner, Running, Stop, Unserved};
use super::{MEGABYTE, Program, Source, warm};
use crate::engine::{Call, IsFine, Output, Run, Start, Verdict};
use crate::events::Event;

/// On larger inputs the start is no longer what takes the time.
pub(super) const LARGEST_WARM_INPUT: usize = 256 << 10;
/// How long a program that is only waited for briefly may take to load.
const START_ALLOWANCE: Duration = Duration::from_millis(250);

impl Program {
    pub fn execute(&self, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        self.renew_server()?;
        self.sampled(self.run_on(self.own_runner(), job, call)?, 1, job, call)
    }

    /// Counts so many runs, and holds the last of them against a cold one if that is due.
    pub(super) fn sampled(
        &self,
        last: Run,
        runs: usize,
        job: &Job<'_>,
        call: Call<'_>,
    ) -> Result<Run> {
        if last.start.is_provisional()
            && has_ended(&last)
            && self.trust.wants_sample(last.start, runs as u64)
        {
            return self.held_against_cold(last, job, call);
        }
        Ok(last)
    }

    /// Returns how many more cases this worker's server may get.
    pub(super) fn renew_server(&self) -> Result<u64> {
        let start = self.trust.start();
        if !self.built.is_seeded_at_start || start == Start::Cold || self.trust.is_settled {
            return Ok(u64::MAX);
        }
        let lifetime = |served| warm::lifetime(start, served);
        self.with_runner(self.own_runner(), |runner| runner.retire_old_server(lifetime))
    }

    /// Repeats a warm run cold, and gives up its start if that has made a difference.
    fn held_against_cold(&self, run: Run, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        let run_here = |call| self.run_on(self.own_runner(), job, call);
        let cold = run_here(Call { exact: true, ..call })?;
        if !has_ended(&cold) || are_alike(&run, &cold) {
            return Ok(cold);
        }
        let again = run_here(call)?;
        // In reused memory, what earlier cases have left may make each run differ, as chance would.
        let is_steady_only_cold = || -> Result<bool> {
            Ok(run.start == Start::Reused
                && !are_alike(&again, &cold)
                && are_alike(&cold, &run_here(Call { exact: true, ..call })?))
        };
        // Where chance made them differ, the first is passed on, so that failing once is seen.
        if !are_alike(&run, &again) && !is_steady_only_cold()? {
            return Ok(run);
        }
        // Either the warm run is wrong, or it hides what varies from start to start, such as addresses.
        self.trust.discredit(run.start);
        Ok(cold)
    }

    /// A run that is fine, or else exact.
    pub fn execute_confirmed(&self, job: &Job<'_>, is_fine: impl Fn(&Run) -> bool) -> Result<Run> {
        let run = self.execute(job, Call::QUICK)?;
        if is_fine(&run) || !run.start.is_provisional() {
            return Ok(run);
        }
        let cold = self.execute(job, Call::EXACT)?;
        if is_fine(&cold) {
            self.blames_warm_start(job, run.start, &|run| Ok(is_fine(run)))?;
        }
        Ok(cold)
    }

    /// Any one worker's server may be the spoiled one, so each is tried.
    pub(super) fn blames_warm_start(
        &self,
        job: &Job<'_>,
        start: Start,
        is_fine: IsFine<'_>,
    ) -> Result<bool> {
        let warm = (0..self.runners.len()).map(|worker| self.run_on(worker, job, Call::QUICK));
        let cold = || self.run_on(self.own_runner(), job, Call::EXACT);
        self.trust.is_to_blame(start, warm, cold, is_fine)
    }

    pub(super) fn with_runner<T>(
        &self,
        worker: usize,
        work: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<T> {
        match &mut *self.runner(worker) {
            Some(runner) => work(runner),
            empty => work(empty.insert(Runner::new(self.environment.clone())?)),
        }
    }

    pub(super) fn runner(&self, worker: usize) -> MutexGuard<'_, Option<Runner>> {
        self.runners[worker].lock().expect("no holder panics")
    }

    pub(super) fn own_runner(&self) -> usize {
        rayon::current_thread_index().unwrap_or(0) % self.runners.len()
    }

    /// See [`Snapshot::unedited`]. A build in the cache is safe from edits.
    pub(super) fn unedited<T>(
        &self,
        mut work: impl FnMut(Option<&Path>) -> Result<T>,
    ) -> Result<T> {
        match self.snapshot() {
            Some(snapshot) if self.built.run.contains(&"{source}") && !self.built.is_edited => {
                snapshot.unedited(|copy| {
                    // A warm server would go on importing from the edited folder.
                    copy.inspect(|_| self.noticed_edit.call_once(|| self.rest()));
                    work(copy)
                })
            }
            _ => work(None),
        }
    }

    pub(super) fn run_on(&self, worker: usize, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        self.unedited(|copy| self.run_from(copy, worker, job, call))
    }

    fn run_from(
        &self,
        copy: Option<&Path>,
        worker: usize,
        job: &Job<'_>,
        call: Call<'_>,
    ) -> Result<Run> {
        self.with_runner(worker, |runner| {
            if let Some((finished, start)) = self.try_warm(runner, copy, job, call)? {
                return self.run_of(finished, call, start);
            }
            let limits = self.limits_for(call);
            let command = self.command(self.built.run, copy, limits, &[]);
            let finished = (runner.start_cold(command, job, limits))
                .and_then(|running| self.await_run(running, call))
                .with_context(|| format!("cannot run {}", self.name))?;
            self.run_of(finished, call, Start::Cold)
        })
    }

    pub(super) fn run_of(&self, finished: Finished, call: Call<'_>, start: Start) -> Result<Run> {
        self.effort.add(finished.cpu, finished.asleep);
        if let Source::Command(line) = &self.source
            && Native::is_shells_refusal(line, &finished)
        {
            bail!("cannot run {}: {}", self.name, crate::text::ending(&finished.stderr));
        }
        if start == Start::Cold {
            self.excuse(&finished)?;
        }
        Ok(Run {
            fault: self.fault(&finished),
            // What a search waits for includes sleep.
            time: finished.cpu + if call.wait.is_some() { finished.asleep } else { Duration::ZERO },
            output: Output::Text(finished.stdout),
            stderr: finished.stderr,
            transcript: None,
            start,
        })
    }

    /// Only a run that is slow enough to be looked at is announced.
    fn await_run(&self, running: Running<'_>, call: Call<'_>) -> Result<Finished> {
        let announced = std::cell::OnceCell::new();
        let finished = running.wait(&|| {
            announced.get_or_init(|| {
                self.events.emit(Event::Waiting(&format!("waiting for {}", self.name)))
            });
            (call.abandoned)()
        });
        announced.get().inspect(|()| self.events.emit(Event::Waiting("")));
        finished
    }

    /// `None` if this run has to be cold.
    fn try_warm(
        &self,
        runner: &mut Runner,
        copy: Option<&Path>,
        job: &Job<'_>,
        call: Call<'_>,
    ) -> Result<Option<(Finished, Start)>> {
        loop {
            let start = self.trust.start();
            if start == Start::Cold {
                return Ok(None);
            }
            let is_exact = call.exact || call.margin;
            if is_exact || job.stdin.len() > LARGEST_WARM_INPUT {
                let why = if is_exact { "the run must be exact" } else { "the input is large" };
                debug!("{} runs cold: {why}", self.name);
                return Ok(None);
            }
            match self.serve(runner, copy, job, call, start)? {
                Some(finished) if self.is_doubtful(&finished, call, start) => return Ok(None),
                Some(finished) => return Ok(Some((finished, start))),
                None if self.trust.is_settled => return Ok(None),
                None => {}
            }
        }
    }

    /// `None` if the server has refused, and that start has been given up.
    pub(super) fn serve(
        &self,
        runner: &mut Runner,
        copy: Option<&Path>,
        job: &Job<'_>,
        call: Call<'_>,
        start: Start,
    ) -> Result<Option<Finished>> {
        let warm = self.built.warm.context("it has no warm server")?;
        let server = |pipes: &str| {
            let start = if start == Start::Reused { "reused" } else { "warm" };
            let blanks = [("pipes", pipes), ("start", start)];
            (self.command(warm.serve, copy, self.limits, &blanks), self.limits)
        };
        let running = runner.start_warm(start, server, job, self.limits_for(call))?;
        let finished = match self.await_run(running, call) {
            Ok(finished) => finished,
            Err(error) => {
                let unserved = error.downcast::<Unserved>()?;
                debug!("the server of {} has ended: {}", self.name, unserved.last_words);
                self.trust.give_up(start, &unserved.to_string());
                return Ok(None);
            }
        };
        // The peak of reused memory never falls, and would cast doubt on every later case.
        if start == Start::Reused && self.is_near_memory_limit(&finished) {
            runner.retire_server()?;
        }
        Ok(Some(finished))
    }

    pub(super) fn is_near_memory_limit(&self, finished: &Finished) -> bool {
        finished.peak_bytes > self.limits.memory / 2
    }

    /// A warm run is spared the time and memory of starting, which may decide a case that is near a limit.
    pub(super) fn is_doubtful(&self, finished: &Finished, call: Call<'_>, start: Start) -> bool {
        let is_near_a_limit =
            finished.cpu > self.limits_for(call).time / 2 || self.is_near_memory_limit(finished);
        let shares_memory =
            start == Start::Reused || self.built.warm.is_some_and(|warm| warm.shares_memory);
        let is_doubtful = match finished.stop {
            Some(stop) => stop == Stop::Memory && shares_memory,
            None => is_near_a_limit && call.wait.is_none(),
        };
        if is_doubtful {
            debug!("{} runs again cold: the warm run used over half of a limit", self.name);
        }
        is_doubtful
    }

    pub(super) fn limits_for(&self, call: Call<'_>) -> Limits {
        let mut limits = self.limits;
        // Timing varies by up to a factor of two between runs, and memory by less.
        if call.margin {
            (limits.time, limits.memory) = (limits.time * 2, limits.memory / 2 * 3);
        }
        if let Some(wait) = call.wait {
            limits.time = limits.time.min(wait);
            limits.asleep = limits.time + START_ALLOWANCE;
        }
        limits
    }

    pub(super) fn command(
        &self,
        words: Words,
        copy: Option<&Path>,
        limits: Limits,
        of_server: &[(&'static str, &str)],
    ) -> Vec<OsString> {
        let megabytes = (limits.memory / MEGABYTE).max(16);
        let mut blanks = self.built.blanks.clone();
        if let Some(copy) = copy {
            blanks.set("source", [copy]);
        }
        blanks.set("megabytes", [megabytes.to_string()]);
        blanks.set("half", [(megabytes / 2).to_string()]);
        blanks.set("stack_kb", [(megabytes.min(1_024) * 1_024).to_string()]);
        of_server.iter().for_each(|&(name, word)| blanks.set(name, [word]));
        blanks.fill(words)
    }
}

/// Whether it has come to its own end, and was not stopped at a limit.
fn has_ended(run: &Run) -> bool {
    run.fault.as_ref().is_none_or(|fault| fault.verdict == Verdict::RuntimeError)
}

pub(super) fn are_alike(one: &Run, other: &Run) -> bool {
    let signature = |run: &Run| run.fault.as_ref().map(|fault| fault.signature);
    one.output == other.output && signature(one) == signature(other)
}
