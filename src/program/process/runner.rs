//! Starts one program on one job at a time, cold or through its warm server.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::buffer::Buffer;
use super::os::{Launch, Launcher, Pipes, Site};
use super::running::Running;
use super::{Limits, scratch_folder, wire};
use crate::engine::Start;
use crate::system;

/// A server's first case also pays for its start. Without this, a brief wait would end each new server in turn.
const SERVER_START: Duration = Duration::from_secs(1);
/// The working folder is also a program's `TMPDIR`, where a long name would leave no room for a socket's.
const WORK: &str = "w";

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
    pub files: Option<&'a Files>,
    /// The inputs of further cases, which a warm server may go on to.
    pub batch: &'a [&'a [u8]],
}

/// Files in the working folder that hold the input too, and that may be given the output.
#[derive(Clone)]
pub struct Files {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// Which counts, if it writes to both.
    pub prefers_stdout: bool,
}

/// Where and how a program is started.
#[derive(Clone, Default)]
pub struct Environment {
    pub variables: Vec<(&'static str, &'static str)>,
    /// For command lines with relative paths, which a scratch folder would break.
    pub stays_in_current_folder: bool,
    /// What this folder holds is in the working folder too.
    pub files: Option<PathBuf>,
}

pub struct Runner {
    environment: Environment,
    pub(super) streams: [Buffer; 3],
    pub(super) batch: Buffer,
    argument_files: Vec<Buffer>,
    cold: Option<Launcher>,
    warm: Option<Launcher>,
    /// How the warm server starts its cases.
    pub(super) warm_start: Start,
    /// Cases served by earlier servers, and by this one.
    served: (u64, u64),
    pub(super) work: PathBuf,
    scratch: TempDir,
}

impl Drop for Runner {
    fn drop(&mut self) {
        Launcher::dismiss(self.cold.take().into_iter().chain(self.warm.take()).collect());
    }
}

impl Runner {
    pub fn new(environment: Environment) -> Result<Self> {
        let scratch = scratch_folder()?;
        let work = std::path::absolute(scratch.path().join(WORK))?;
        fs::create_dir(&work)?;
        let streams = [Buffer::for_input()?, Buffer::for_output()?, Buffer::for_output()?];
        Ok(Self {
            environment,
            streams,
            batch: Buffer::for_input()?,
            argument_files: Vec::new(),
            cold: None,
            warm: None,
            warm_start: Start::Warm,
            served: (0, 0),
            work,
            scratch,
        })
    }

    fn site(&self) -> Site<'_> {
        let Self { environment, streams, batch, work, scratch, .. } = self;
        Site { scratch: scratch.path(), work, environment, streams, batch }
    }

    pub fn start_cold<'a>(
        &'a mut self,
        mut command: Vec<OsString>,
        job: &'a Job<'a>,
        limits: Limits,
    ) -> Result<Running<'a>> {
        command.extend(self.lay_out(job)?);
        let mut launcher = self.cold.take().map_or_else(|| Launcher::new(&self.site()), Ok)?;
        launcher.start(command, limits)?;
        Ok(Running { runner: self, launcher, job, limits })
    }

    /// Cold, and with pipes for its streams. A runner that does this does nothing else.
    pub fn start_talking<'a>(
        &'a mut self,
        mut command: Vec<OsString>,
        job: &'a Job<'a>,
        limits: Limits,
    ) -> Result<(Running<'a>, Pipes)> {
        command.extend(self.lay_out(job)?);
        let mut launcher =
            self.cold.take().map_or_else(|| Launcher::for_dialogues(&self.site()), Ok)?;
        let pipes = launcher.start_talking(command, limits)?;
        Ok((Running { runner: self, launcher, job, limits }, pipes))
    }

    /// `server` is as for [`Launch::with_server`].
    pub fn start_warm<'a>(
        &'a mut self,
        start: Start,
        server: impl FnOnce(&str) -> (Vec<OsString>, Limits),
        job: &'a Job<'a>,
        mut limits: Limits,
    ) -> Result<Running<'a>> {
        if std::mem::replace(&mut self.warm_start, start) != start {
            self.retire_server()?;
        }
        let arguments = self.lay_out(job)?;
        if !job.batch.is_empty() {
            self.batch.fill(&wire::batch_of(job.batch))?;
        }
        let mut launcher = match self.warm.take() {
            Some(launcher) => launcher,
            None => {
                (limits.time, limits.asleep) =
                    (limits.time + SERVER_START, limits.asleep + SERVER_START);
                Launcher::with_server(&self.site(), |pipes| {
                    let (command, limits) = server(pipes);
                    ([command, arguments.clone()].concat(), limits)
                })?
            }
        };
        launcher.start(arguments, limits)?;
        Ok(Running { runner: self, launcher, job, limits })
    }

    /// Replaces a server that has had its `lifetime`. Returns how many more cases the server may get.
    pub fn retire_old_server(&mut self, lifetime: impl Fn(u64) -> u64) -> Result<u64> {
        if self.served.1 >= lifetime(self.served.0) {
            self.retire_server()?;
        }
        let (before, own) = self.served;
        Ok(lifetime(before) - own)
    }

    pub fn retire_server(&mut self) -> Result<()> {
        self.served = (self.served.0 + self.served.1, 0);
        self.warm.take().map_or(Ok(()), Launcher::retire)
    }

    /// `served` counts the cases of a server that can go on.
    pub(super) fn take_back(&mut self, launcher: Launcher, served: Option<u64>) -> Result<()> {
        match served {
            _ if !launcher.has_server() => self.cold = Some(launcher),
            Some(cases) => (self.warm, self.served.1) = (Some(launcher), self.served.1 + cases),
            None => launcher.retire()?,
        }
        Ok(())
    }

    /// A file left by one case would make the next depend on which worker got it. Returns whether there was one.
    pub(super) fn clear_work_folder(&self) -> bool {
        let mut had_files = false;
        for entry in fs::read_dir(&self.work).into_iter().flatten().flatten() {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            had_files = true;
        }
        had_files
    }

    fn lay_out(&mut self, job: &Job<'_>) -> Result<Vec<OsString>> {
        self.streams[0].fill(job.stdin)?;
        for name in job.files.iter().flat_map(|files| &files.inputs) {
            fs::write(self.work.join(name), job.stdin)?;
        }
        for entry in self.environment.files.iter().flat_map(fs::read_dir).flatten().flatten() {
            // It may be there already, from a run that was cut short.
            _ = system::link(&entry.path(), &self.work.join(entry.file_name()));
        }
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
}
