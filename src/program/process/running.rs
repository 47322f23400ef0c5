//! A program that has been started: watching it, enforcing its limits, and collecting what it left.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::Limits;
use super::buffer::Buffer;
use super::os::{Ended, Exit, Launch, Launcher, Native, Status, System, Wait};
use super::runner::{Argument, Job, Runner};
use super::wire::{self, Record};
use crate::engine::Start;
use crate::interrupt::Interrupted;
use crate::{interrupt, text};

pub const NO_PROCESS: &str = "no process can be started; raise ulimit -u, or lower --jobs";
const KEPT_STDERR: u64 = 256 << 10;
const KEPT_EXCESS_OUTPUT: u64 = 4 << 10;
/// Forks share most of their pages, so the sum over several processes is counted at this fraction.
const SHARING: u64 = 4;
/// Even on a machine this overloaded, a program that neither sleeps nor gets a core is ended at last.
const WORST_OVERLOAD: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Time,
    Asleep,
    /// It and its interactor each wait for the other.
    Deadlock,
    /// The other side of its dialogue has decided the verdict.
    Overtaken,
    Memory,
    Output,
}

pub struct Finished {
    pub status: Status,
    /// The limit that it went over.
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub asleep: Duration,
    pub peak_bytes: u64,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The cases of its batch that ran before it, in order.
    pub earlier: Vec<Self>,
    /// It, or one of those, has left a file in the working folder.
    pub has_left_files: bool,
}

/// The error of a warm server that cannot serve a job.
#[derive(Debug, thiserror::Error)]
#[error("does something that warm start cannot serve")]
pub struct Unserved {
    /// The end of its stderr, where a server says why.
    pub last_words: String,
}

#[must_use = "it runs until it is awaited"]
pub struct Running<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) launcher: Launcher,
    pub(super) job: &'a Job<'a>,
    pub(super) limits: Limits,
}

pub(super) struct Watched {
    pub exit: Exit,
    /// A warm server has answered.
    is_served: bool,
    pub stop: Option<Stop>,
    pub asleep: Duration,
    early_stderr: Vec<u8>,
    start: Instant,
    /// A server has used time on earlier cases, so its time counts from the first look.
    first_cpu: Option<Duration>,
    last_cpu: Duration,
}

impl Default for Watched {
    fn default() -> Self {
        let (exit, asleep, last_cpu, early_stderr) = Default::default();
        Self {
            exit,
            is_served: false,
            stop: None,
            asleep,
            early_stderr,
            start: Instant::now(),
            first_cpu: None,
            last_cpu,
        }
    }
}

impl Watched {
    /// A server's own account has its earlier cases, and lacks a child that was killed.
    fn cpu_of_case(&self) -> Duration {
        self.last_cpu.saturating_sub(self.first_cpu.unwrap_or_default())
    }
}

/// What one look at a running program shows.
pub(super) struct Look {
    pub has_started: bool,
    pub is_idle: bool,
    pub waits_for_a_pipe: bool,
    pub stop: Option<Stop>,
}

impl Running<'_> {
    pub fn wait(self, abandoned: &dyn Fn() -> bool) -> Result<Finished> {
        let watched = self.watch(abandoned);
        self.finish(watched)
    }

    pub(super) fn finish(self, watched: Result<Watched>) -> Result<Finished> {
        let can_go_on = watched.as_ref().is_ok_and(|watched| watched.is_served);
        let finished = watched.and_then(|watched| self.collect(watched));
        let served = match &finished {
            Ok(finished) if can_go_on => Some(1 + finished.earlier.len() as u64),
            _ => None,
        };
        let Self { runner, launcher, .. } = self;
        runner.take_back(launcher, served)?;
        let has_left_files = runner.clear_work_folder();
        if finished.is_err() {
            let files = runner.streams[1..].iter().chain([&runner.batch]);
            files.for_each(|file| _ = file.drain_bytes(|_| 0..0));
        }
        Ok(Finished { has_left_files, ..finished? })
    }

    pub(super) fn look(&self, watched: &mut Watched, printed: u64) -> Result<Look> {
        let (seen, stderr) = (self.launcher.usage(), &self.runner.streams[2]);
        let cpu: Duration = seen.iter().map(|usage| usage.cpu).sum();
        let is_idle = cpu == std::mem::replace(&mut watched.last_cpu, cpu)
            && !seen.iter().any(|usage| usage.active);
        if stderr.length()? > 16 * KEPT_STDERR {
            watched.early_stderr = stderr.drain(stderr_tail)?;
        }
        let sizes = seen.iter().map(|usage| usage.resident_bytes);
        let memory = sizes.clone().fold(sizes.sum::<u64>() / SHARING, u64::max);
        let earlier = if self.launcher.has_server() { cpu } else { Duration::ZERO };
        let stop = self.exceeded(
            printed,
            memory,
            cpu.saturating_sub(*watched.first_cpu.get_or_insert(earlier)),
        );
        let waits = |wanted: Wait| seen.iter().any(|usage| usage.wait == wanted);
        let waits_for_a_pipe = waits(Wait::Pipe) && !waits(Wait::Clock);
        Ok(Look { has_started: !seen.is_empty(), is_idle, waits_for_a_pipe, stop })
    }

    pub(super) fn overslept(&self, watched: &Watched) -> Option<Stop> {
        (watched.asleep.max(watched.start.elapsed() / WORST_OVERLOAD) > self.limits.asleep)
            .then_some(Stop::Asleep)
    }

    fn watch(&self, abandoned: &dyn Fn() -> bool) -> Result<Watched> {
        let (launcher, mut watched) = (&self.launcher, Watched::default());
        loop {
            if let Some(Ended { mut exit, is_served }) = launcher.wait()? {
                if launcher.has_server() {
                    self.require_service(exit, is_served)?;
                }
                if launcher.has_server() && !is_served {
                    exit.cpu = watched.cpu_of_case();
                }
                return Ok(Watched { exit, is_served, ..watched });
            }
            if interrupt::raised() || abandoned() {
                launcher.kill()?;
                return Err(Interrupted.into());
            }
            let look = self.look(&mut watched, self.runner.streams[1].length()?)?;
            if look.is_idle {
                watched.asleep += Native::tick();
            }
            watched.stop = look.stop.or(self.overslept(&watched));
            if watched.stop.is_some() {
                let mut exit = launcher.kill()?;
                if launcher.has_server() {
                    exit.cpu = watched.cpu_of_case();
                }
                return Ok(Watched { exit, ..watched });
            }
        }
    }

    /// Where cases run in the server's own memory, its crash is that of the case, and costs only a restart.
    fn require_service(&self, exit: Exit, has_answered: bool) -> Result<()> {
        let has_crashed = matches!(Native::status(exit.status), Status::Crash(_));
        if exit.trouble == 0
            && (has_answered || has_crashed && self.runner.warm_start == Start::Reused)
        {
            return Ok(());
        }
        let stderr = self.runner.streams[2].drain(stderr_tail)?;
        let last_line = text::lines(stderr.trim_ascii()).last().unwrap_or_default();
        bail!(Unserved { last_words: text::clip(last_line) })
    }

    /// The cases of the batch that the server has left behind.
    fn earlier_cases(&self, peak_bytes: u64) -> Result<Vec<Finished>> {
        if self.job.batch.is_empty() {
            return Ok(Vec::new());
        }
        let inputs = wire::batch_length(self.job.batch) as u64;
        let records = self.runner.batch.drain_bytes(|length| inputs.min(length)..length)?;
        let mut rest = &records[..];
        let finished = |Record { cpu, stdout, stderr }: Record<'_>| Finished {
            status: Status::Exit(0),
            stop: self.exceeded(stdout.len() as u64, 0, cpu),
            cpu,
            asleep: Duration::ZERO,
            peak_bytes,
            stdout: Native::with_line_feeds(stdout.to_vec()),
            stderr: Native::with_line_feeds(stderr.to_vec()),
            earlier: Vec::new(),
            has_left_files: false,
        };
        Ok(std::iter::from_fn(|| wire::take_record(&mut rest)).map(finished).collect())
    }

    fn exceeded(&self, output: u64, memory: u64, cpu: Duration) -> Option<Stop> {
        let stops = [
            (Stop::Output, output > self.limits.output),
            (Stop::Memory, memory > self.limits.memory),
            (Stop::Time, cpu > self.limits.time),
        ];
        stops.into_iter().find_map(|(stop, is_exceeded)| is_exceeded.then_some(stop))
    }

    fn collect(
        &self,
        Watched { exit, stop, asleep, early_stderr, .. }: Watched,
    ) -> Result<Finished> {
        if exit.trouble != 0 {
            let error = io::Error::from_raw_os_error(exit.trouble);
            ensure!(error.kind() != ErrorKind::WouldBlock, NO_PROCESS);
            return Err(error.into());
        }
        let ([_, stdout, stderr], mut printed) = (&self.runner.streams, 0);
        let mut keep = |length: u64| {
            printed = length;
            0..if length > self.limits.output { length.min(KEPT_EXCESS_OUTPUT) } else { length }
        };
        let mut stdout = stdout.drain(&mut keep)?;
        if let Some(files) =
            self.job.files.filter(|files| !files.prefers_stdout || stdout.is_empty())
        {
            let open = |name| {
                File::options().read(true).write(true).open(self.runner.work.join(name)).map(Buffer)
            };
            if let Some(file) = files
                .outputs
                .iter()
                .flat_map(open)
                .find(|file| file.length().is_ok_and(|length| length > 0))
            {
                stdout = file.drain(keep)?;
            }
        }
        let mut stderr = [early_stderr, stderr.drain(stderr_tail)?].concat();
        for argument in self.job.arguments {
            if let Argument::FolderWith(name) = argument {
                stderr.extend(
                    crate::input::read_file(&self.runner.work.join(name)).unwrap_or_default(),
                );
            }
        }
        let Exit { status, cpu, peak_bytes, .. } = exit;
        let stop = stop.or(self.exceeded(printed, peak_bytes, cpu));
        Ok(Finished {
            status: Native::status(status),
            stop,
            cpu,
            asleep,
            peak_bytes,
            stdout,
            stderr,
            earlier: self.earlier_cases(peak_bytes)?,
            has_left_files: false,
        })
    }
}

fn stderr_tail(length: u64) -> std::ops::Range<u64> {
    length.saturating_sub(KEPT_STDERR)..length
}
