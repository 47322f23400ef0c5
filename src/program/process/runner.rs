//! Runs one program on one job at a time, cold or through its warm server, and enforces the limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::buffer::Buffer;
use super::wire::{Exit, send_request};
use super::{Limits, keeper, procfs, sys};
use crate::interrupt::{self, Interrupted};

/// How often a program that has not answered yet is looked at. Quick ones never are.
const TICK: Duration = Duration::from_millis(15);
const KEPT_STDERR: u64 = 256 << 10;
const KEPT_EXCESS_OUTPUT: u64 = 4 << 10;
/// The stack may pass the memory limit by this much, so that endless recursion is a memory failure.
const STACK_SLACK: u64 = 16 << 20;
/// What a program could write between two looks, beyond the output limit.
const FILE_SLACK: u64 = 1 << 30;

pub enum Argument<'a> {
    Text(String),
    /// The path of a file with these contents.
    File(&'a [u8]),
    /// The path of the working folder, with a slash. This file in it is read as part of stderr.
    FolderWith(&'static str),
}

#[derive(Default)]
pub struct Job<'a> {
    pub stdin: &'a [u8],
    pub arguments: &'a [Argument<'a>],
}

/// Where and how a program is started.
#[derive(Clone, Default)]
pub struct Environment {
    pub variables: Vec<(&'static str, &'static str)>,
    /// For command lines with relative paths, which a scratch folder would break.
    pub stays_in_current_folder: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Time,
    Asleep,
    Memory,
    Output,
}

pub struct Finished {
    pub status: ExitStatus,
    /// The limit that it went over.
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub asleep: Duration,
    pub peak_bytes: u64,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

struct Pipes {
    requests: PipeWriter,
    replies: PipeReader,
}

struct Keeper {
    process: Child,
    pipes: Pipes,
}

pub struct Runner {
    environment: Environment,
    streams: [Buffer; 3],
    argument_files: Vec<Buffer>,
    cold: Option<Keeper>,
    /// A keeper whose one child is the warm server, and the pipes to that.
    warm: Option<(Keeper, Pipes)>,
    work: PathBuf,
    scratch: TempDir,
}

impl Drop for Runner {
    fn drop(&mut self) {
        let keepers = [self.cold.take(), self.warm.take().map(|(keeper, _)| keeper)];
        // Both pipes close before either keeper is awaited, so that they end side by side.
        let processes = keepers.map(|keeper| keeper.map(|keeper| keeper.process));
        processes.into_iter().flatten().for_each(|mut process| _ = process.wait());
    }
}

/// Our ends of two pipes, and the other party's.
fn pipes() -> io::Result<(Pipes, (PipeReader, PipeWriter))> {
    let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
    Ok((Pipes { requests, replies }, (their_requests, their_replies)))
}

impl Keeper {
    fn start(&self, command: Vec<OsString>, limits: Limits) -> io::Result<()> {
        let sizes = [limits.memory + STACK_SLACK, limits.output + FILE_SLACK];
        let request: Vec<_> =
            sizes.map(|size| size.to_string().into()).into_iter().chain(command).collect();
        send_request(&self.pipes.requests, &request)
    }

    fn kill(&self) -> io::Result<Exit> {
        send_request(&self.pipes.requests, &[])?;
        Exit::receive(&self.pipes.replies)
    }
}

/// How a wait ended. Without a reply, the keeper's child is gone.
struct Waited {
    server_reply: Option<Exit>,
    keeper_reply: Option<Exit>,
    stop: Option<Stop>,
    asleep: Duration,
    early_stderr: Vec<u8>,
}

impl Runner {
    pub fn new(environment: Environment) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("stress-").tempdir();
        let scratch = scratch.context("cannot make a scratch folder; check TMPDIR")?;
        let work = std::path::absolute(scratch.path().join("work"))?;
        fs::create_dir(&work)?;
        let streams = [Buffer::for_input()?, Buffer::for_output()?, Buffer::for_output()?];
        Ok(Self {
            environment,
            streams,
            argument_files: Vec::new(),
            cold: None,
            warm: None,
            work,
            scratch,
        })
    }

    fn spawn_keeper(&self, role: &str, for_server: &[i32]) -> Result<Keeper> {
        let (pipes, theirs) = pipes()?;
        let numbers = [theirs.0.as_raw_fd(), theirs.1.as_raw_fd()];
        let own_file = PathBuf::from("/proc/self/exe");
        let mut command =
            Command::new(if own_file.exists() { own_file } else { std::env::current_exe()? });
        command.arg0("stress").arg(keeper::COMMAND).args(numbers.map(|number| number.to_string()));
        command.arg(std::path::absolute(self.scratch.path())?).arg(role);
        command.envs(self.environment.variables.iter().copied()).env("TMPDIR", &self.work);
        if !self.environment.stays_in_current_folder {
            command.current_dir(&self.work);
        }
        let [stdin, stdout, stderr] = &self.streams;
        command
            .stdin(stdin.0.try_clone()?)
            .stdout(stdout.0.try_clone()?)
            .stderr(stderr.0.try_clone()?);
        // In its own group, Ctrl-C cannot reach a program and pass for a crash.
        command.process_group(0);
        sys::pass_descriptors(&mut command, [&numbers, for_server].concat());
        Ok(Keeper { process: command.spawn().context("cannot start a helper process")?, pipes })
    }

    pub fn run_cold(
        &mut self,
        mut command: Vec<OsString>,
        job: &Job<'_>,
        limits: Limits,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        command.extend(self.lay_out(job)?);
        let program = PathBuf::from(&command[0]);
        let keeper = match self.cold.take() {
            Some(keeper) => keeper,
            None => self.spawn_keeper("cold", &[])?,
        };
        let waited = keeper
            .start(command, limits)
            .map_err(Into::into)
            .and_then(|()| self.wait(&keeper, None, limits, abandoned));
        self.cold = Some(keeper);
        let waited = waited.inspect_err(|_| self.discard_output())?;
        let reply = waited.keeper_reply.unwrap_or_default();
        if reply.trouble != 0 {
            return Err(anyhow!(
                "cannot run {}: {}",
                program.display(),
                io::Error::from_raw_os_error(reply.trouble)
            ));
        }
        self.collect(job, reply, waited, limits)
    }

    /// `server` makes the server's command line from its two descriptors, written as "3,4".
    /// Returns `None` if the server cannot serve this job.
    pub fn run_warm(
        &mut self,
        server: impl FnOnce(&str) -> Vec<OsString>,
        job: &Job<'_>,
        (server_limits, limits): (Limits, Limits),
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Finished>> {
        let arguments = self.lay_out(job)?;
        let (keeper, pipes) = match self.warm.take() {
            Some(running) => running,
            None => {
                let (pipes, theirs) = pipes()?;
                let numbers = [theirs.0.as_raw_fd(), theirs.1.as_raw_fd()];
                let keeper = self.spawn_keeper(keeper::SERVER, &numbers)?;
                let command = server(&format!("{},{}", numbers[0], numbers[1]));
                keeper.start([command, arguments.clone()].concat(), server_limits)?;
                (keeper, pipes)
            }
        };
        let sent = send_request(&pipes.requests, &arguments).map_err(Into::into);
        let waited = sent.and_then(|()| self.wait(&keeper, Some(&pipes), limits, abandoned));
        match waited.as_ref().map(|waited| (waited.server_reply, waited.keeper_reply)) {
            Ok((Some(Exit { trouble: 0, .. }), _)) => self.warm = Some((keeper, pipes)),
            _ => self.retire(keeper)?,
        }
        let waited = waited.inspect_err(|_| self.discard_output())?;
        let reply = match (waited.server_reply, waited.stop) {
            (Some(reply @ Exit { trouble: 0, .. }), _) => reply,
            (_, Some(_)) => Exit::default(),
            _ => {
                self.discard_output();
                return Ok(None);
            }
        };
        self.collect(job, reply, waited, limits).map(Some)
    }

    /// Ends a keeper and all below it, but not the scratch folder, which a closing pipe would take.
    fn retire(&self, Keeper { mut process, pipes }: Keeper) -> Result<()> {
        send_request(&pipes.requests, &[keeper::RETIRE.into()])?;
        process.wait()?;
        Ok(())
    }

    fn lay_out(&mut self, job: &Job<'_>) -> Result<Vec<OsString>> {
        self.streams[0].fill(job.stdin)?;
        let mut files = 0;
        let mut word = |argument: &Argument<'_>| match argument {
            Argument::Text(text) => Ok(text.into()),
            Argument::FolderWith(_) => Ok(self.work.join("").into()),
            Argument::File(contents) => {
                let path = self.work.with_file_name(format!("{files}.txt"));
                if self.argument_files.len() == files {
                    self.argument_files.push(Buffer(File::create(&path)?));
                }
                self.argument_files[files].fill(contents)?;
                files += 1;
                Ok(path.into())
            }
        };
        job.arguments.iter().map(&mut word).collect()
    }

    fn wait(
        &self,
        keeper: &Keeper,
        server: Option<&Pipes>,
        limits: Limits,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Waited> {
        let [_, stdout, stderr] = &self.streams;
        let sources = [
            server.map_or(-1, |pipes| pipes.replies.as_raw_fd()),
            keeper.pipes.replies.as_raw_fd(),
        ];
        let mut waited = Waited {
            server_reply: None,
            keeper_reply: None,
            stop: None,
            asleep: Duration::ZERO,
            early_stderr: Vec::new(),
        };
        let (start, mut first_cpu, mut last_cpu) =
            (Instant::now(), server.is_none().then_some(Duration::ZERO), Duration::ZERO);
        loop {
            match (sys::readable(sources, TICK)?, server) {
                ([true, _], Some(pipes)) => {
                    waited.server_reply = Exit::receive(&pipes.replies).ok()
                }
                ([_, true], _) => {
                    waited.keeper_reply = Some(
                        Exit::receive(&keeper.pipes.replies)
                            .context("a helper process was killed")?,
                    );
                }
                _ => {
                    if interrupt::raised() || abandoned() {
                        keeper.kill()?;
                        return Err(Interrupted.into());
                    }
                    // Without /proc, all that can be seen is the time that passes.
                    let usage = procfs::usage_below(keeper.process.id()).unwrap_or_default();
                    if !usage.active && usage.cpu == std::mem::replace(&mut last_cpu, usage.cpu) {
                        waited.asleep += TICK;
                    }
                    // A server has used time on earlier cases, so count from the first look.
                    let cpu = usage.cpu.saturating_sub(*first_cpu.get_or_insert(usage.cpu));
                    if stderr.length()? > 16 * KEPT_STDERR {
                        waited.early_stderr = stderr.drain(stderr_tail)?;
                    }
                    let stops = [
                        (Stop::Output, stdout.length()? > limits.output),
                        (
                            Stop::Memory,
                            usage.largest_bytes.max(usage.total_bytes / 4) > limits.memory,
                        ),
                        (Stop::Time, cpu > limits.time),
                        (
                            Stop::Asleep,
                            waited.asleep > limits.asleep || start.elapsed() > 30 * limits.asleep,
                        ),
                    ];
                    let Some((stop, _)) = stops.into_iter().find(|&(_, exceeded)| exceeded) else {
                        continue;
                    };
                    (waited.stop, waited.keeper_reply) = (Some(stop), Some(keeper.kill()?));
                }
            }
            return Ok(waited);
        }
    }

    fn collect(
        &self,
        job: &Job<'_>,
        reply: Exit,
        waited: Waited,
        limits: Limits,
    ) -> Result<Finished> {
        let mut printed_too_much = false;
        let stdout = self.streams[1].drain(|length| {
            printed_too_much = length > limits.output;
            0..if printed_too_much { length.min(KEPT_EXCESS_OUTPUT) } else { length }
        })?;
        let mut stderr = [waited.early_stderr, self.streams[2].drain(stderr_tail)?].concat();
        for argument in job.arguments {
            if let Argument::FolderWith(name) = argument {
                stderr.extend(crate::input::read_file(&self.work.join(name)).unwrap_or_default());
            }
        }
        self.empty_work_folder();
        let stops = [
            (Stop::Output, printed_too_much),
            (Stop::Memory, reply.peak_bytes > limits.memory),
            (Stop::Time, reply.cpu > limits.time),
        ];
        Ok(Finished {
            status: ExitStatus::from_raw(reply.status),
            stop: waited
                .stop
                .or(stops.into_iter().find_map(|(stop, exceeded)| exceeded.then_some(stop))),
            cpu: reply.cpu,
            asleep: waited.asleep,
            peak_bytes: reply.peak_bytes,
            stdout,
            stderr,
        })
    }

    fn discard_output(&self) {
        self.streams[1..].iter().for_each(|stream| _ = stream.0.set_len(0));
        self.empty_work_folder();
    }

    /// A file left by one case would make the next depend on which worker got it.
    fn empty_work_folder(&self) {
        for entry in fs::read_dir(&self.work).into_iter().flatten().flatten() {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

fn stderr_tail(length: u64) -> std::ops::Range<u64> {
    length.saturating_sub(KEPT_STDERR)..length
}
