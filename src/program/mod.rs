//! Users' programs: built for their language, run within limits, and warm where that is safe.

pub mod allowance;
pub mod build;

mod jvm;
pub mod language;

pub mod process;
mod sanitizer;

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use anyhow::{Result, ensure};

use self::allowance::MEGABYTE;
use self::build::{Built, Source};
use self::language::{Warm, Words};
use self::process::{Environment, Finished, Job, Limits, Runner, Stop, signal_name};
use crate::engine::case::Case;
use crate::engine::solver::{Call, Fault, Input, Output, Run, Signature, Solver, Verdict};
use crate::events::Events;

/// This many warm runs are repeated cold and compared.
const PROBATION_RUNS: u32 = 3;
/// On larger inputs the start is no longer what takes the time.
const LARGEST_WARM_INPUT: usize = 256 << 10;
const SANITIZED_COST_FACTOR: u64 = 8;
/// A shell's exit codes for a program that is not executable, or not there.
const SHELL_CANNOT_RUN: [i32; 2] = [126, 127];

pub struct Program {
    name: String,
    source: Source,
    built: Built,
    limits: Limits,
    environment: Environment,
    events: Events,
    warm: AtomicBool,
    probation: AtomicU32,
    /// One for each worker, made when first needed.
    runners: Vec<Mutex<Option<Runner>>>,
}

impl Program {
    pub fn new(
        source: Source,
        built: Built,
        limits: Limits,
        jobs: usize,
        cold: bool,
        events: Events,
    ) -> Self {
        let sanitizers = sanitizer::ENVIRONMENT
            .into_iter()
            .filter(|(name, _)| built.sanitized && std::env::var_os(name).is_none());
        Self {
            name: source.name(),
            environment: Environment {
                variables: sanitizers.collect(),
                stays_in_current_folder: matches!(source, Source::Command(_)),
            },
            warm: (built.warm.is_some() && !cold).into(),
            probation: PROBATION_RUNS.into(),
            runners: (0..jobs).map(|_| Mutex::default()).collect(),
            source,
            built,
            limits,
            events,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Relaxed)
    }

    pub fn go_cold(&self) {
        self.give_up_warm_start("behaves differently when started warm");
    }

    fn give_up_warm_start(&self, why: &str) {
        if self.warm.swap(false, Relaxed) {
            self.events.note(format!(
                "{} {why}, so it now runs cold: a new process for each case",
                self.name
            ));
        }
    }

    /// See [`Solver::cost`].
    pub fn cost(&self, elements: u64) -> u64 {
        let (cold, warm, per_value) = self.built.language.cost;
        let nanoseconds = 1_000 * if self.is_warm() { warm } else { cold } + per_value * elements;
        nanoseconds / 10 * if self.built.sanitized { SANITIZED_COST_FACTOR } else { 1 }
    }

    pub fn execute(&self, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        let worker = rayon::current_thread_index().unwrap_or(0) % self.runners.len();
        let mut slot = self.runners[worker].lock().expect("no holder panics");
        let runner = match &mut *slot {
            Some(runner) => runner,
            empty => empty.insert(Runner::new(self.environment.clone())?),
        };
        let limits = self.limits_for(call);
        let wants_warm =
            !call.cold && !call.margin && job.stdin.len() <= LARGEST_WARM_INPUT && self.is_warm();
        let mut attempt = Attempt { program: self, runner, job, call, limits };
        let finished = match self.built.warm.filter(|_| wants_warm) {
            Some(warm) => attempt.warm_if_faithful(warm)?,
            None => attempt.cold()?,
        };
        let is_the_shells = |code: i32| {
            matches!(self.source, Source::Command(_)) && SHELL_CANNOT_RUN.contains(&code)
        };
        ensure!(
            !finished.status.code().is_some_and(is_the_shells),
            "cannot run {}: {}",
            self.name,
            crate::text::ending(&finished.stderr)
        );
        Ok(Run {
            fault: self.fault(&finished, limits),
            // What a search waits for includes sleep.
            time: finished.cpu
                + if call.patience.is_some() { finished.asleep } else { Duration::ZERO },
            output: Output::Text(finished.stdout),
            stderr: finished.stderr,
            was_warm: wants_warm,
        })
    }

    fn limits_for(&self, call: Call<'_>) -> Limits {
        let mut limits = self.limits;
        if call.margin {
            (limits.time, limits.memory) = (limits.time * 2, limits.memory / 2 * 3);
        }
        if let Some(patience) = call.patience {
            limits.time = limits.time.min(patience);
            limits.asleep = limits.time + Duration::from_millis(250);
        }
        limits
    }

    fn command(&self, words: Words, limits: Limits, pipes: &str) -> Vec<OsString> {
        let megabytes = (limits.memory / MEGABYTE).max(16);
        let mut blanks = self.built.blanks.clone();
        blanks.set("megabytes", [megabytes.to_string()]);
        blanks.set("half", [(megabytes / 2).to_string()]);
        blanks.set("stack_kb", [(megabytes.min(1_024) * 1_024).to_string()]);
        blanks.set("pipes", [pipes]);
        blanks.fill(words)
    }

    fn fault(&self, finished: &Finished, limits: Limits) -> Option<Fault> {
        let marker = self.built.language.out_of_memory.as_bytes();
        let crashed = !finished.status.success();
        let ran_out = crashed && memchr::memmem::find(&finished.stderr, marker).is_some();
        let size = |bytes: u64| indicatif::BinaryBytes(bytes).to_string().replace(".00", "");
        Some(match finished.stop.or(ran_out.then_some(Stop::Memory)) {
            Some(Stop::Time) => {
                Fault::new(Verdict::TimeLimit, format!("over {:?} of CPU time", limits.time))
            }
            Some(Stop::Asleep) => {
                Fault::new(Verdict::TimeLimit, format!("asleep or blocked for {:?}", limits.asleep))
            }
            Some(Stop::Memory) => {
                Fault::new(Verdict::MemoryLimit, format!("over {} of memory", size(limits.memory)))
            }
            Some(Stop::Output) => {
                Fault::new(Verdict::OutputLimit, format!("over {} of output", size(limits.output)))
            }
            None if crashed => self.crash(finished),
            None => return None,
        })
    }

    fn crash(&self, finished: &Finished) -> Fault {
        let (signature, detail) = match (finished.status.code(), finished.status.signal()) {
            (Some(code), _) => (Signature::Exit(code), format!("exit code {code}")),
            (None, signal) => {
                (Signature::Signal(signal.unwrap_or(0)), signal_name(signal.unwrap_or(0)))
            }
        };
        let finding = match &self.source {
            Source::File(path) if self.built.sanitized => {
                sanitizer::finding(&finished.stderr, &std::path::absolute(path).unwrap_or_default())
            }
            _ => None,
        };
        let detail = match finding {
            Some((what, Some(place))) => format!("{what}\nat {place}"),
            Some((what, None)) => what,
            None => detail,
        };
        Fault { verdict: Verdict::RuntimeError, signature, detail }
    }
}

/// One job, which may be run several times to make sure that warm start changes nothing.
struct Attempt<'a> {
    program: &'a Program,
    runner: &'a mut Runner,
    job: &'a Job<'a>,
    call: Call<'a>,
    limits: Limits,
}

impl Attempt<'_> {
    fn cold(&mut self) -> Result<Finished> {
        let command = self.program.command(self.program.built.run, self.limits, "");
        self.runner.run_cold(command, self.job, self.limits, self.call.abandoned)
    }

    /// Falls back to a cold run, for good, when the server cannot serve.
    fn warm(&mut self, warm: &Warm) -> Result<Finished> {
        let program = self.program;
        let server = |pipes: &str| program.command(warm.serve, program.limits, pipes);
        match self.runner.run_warm(
            server,
            self.job,
            (program.limits, self.limits),
            self.call.abandoned,
        )? {
            Some(finished) => Ok(finished),
            None => {
                program.give_up_warm_start("does something that warm start cannot serve");
                self.cold()
            }
        }
    }

    fn warm_if_faithful(&mut self, warm: &Warm) -> Result<Finished> {
        let first = self.warm(warm)?;
        let near_a_limit =
            first.cpu > self.limits.time / 2 || first.peak_bytes > self.limits.memory / 2;
        match first.stop {
            Some(Stop::Memory) if warm.shares_memory => return self.cold(),
            Some(_) => return Ok(first),
            None if near_a_limit && self.call.patience.is_none() => return self.cold(),
            None => {}
        }
        let on_probation = self
            .program
            .probation
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_ok();
        if !on_probation || !self.program.is_warm() {
            return Ok(first);
        }
        let same = |one: &Finished, other: &Finished| {
            (one.status, &one.stdout) == (other.status, &other.stdout)
        };
        let cold = self.cold()?;
        if cold.stop.is_some() || same(&first, &cold) || !same(&cold, &self.cold()?) {
            return Ok(cold);
        }
        if same(&cold, &self.warm(warm)?) {
            // The odd one out is passed on, so that a program which fails once is seen to.
            return Ok(first);
        }
        // A program that fails at random differs like this by chance, but not many times running.
        for _ in 0..4 {
            let again = self.cold()?;
            if !same(&cold, &again) {
                return Ok(again);
            }
        }
        self.program.go_cold();
        Ok(cold)
    }
}

impl<C: Case> Solver<C> for Program {
    fn name(&self) -> &str {
        self.name()
    }

    fn run(&self, input: &Input<'_, C>, call: Call<'_>) -> Result<Run> {
        self.execute(&Job { stdin: input.text(), arguments: &[] }, call)
    }

    fn cost(&self, elements: u64) -> u64 {
        self.cost(elements)
    }

    fn time_limit(&self) -> Option<Duration> {
        Some(self.limits.time)
    }

    fn is_warm(&self) -> bool {
        self.is_warm()
    }

    fn go_cold(&self) {
        self.go_cold();
    }
}
