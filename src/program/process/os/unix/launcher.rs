//! A worker's side of a keeper.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::process::Child;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};

use super::kernel::KERNEL;
use super::pipes::NamedPipes;
use super::{helper, keeper, sys};
use crate::program::process::os::{Ended, Exit, Launch, Party, Site, Usage};
use crate::program::process::wire::send_request;
use crate::program::process::{Limits, NO_PROCESS};

/// The stack may pass the memory limit by this much, so that endless recursion is a memory failure.
const STACK_SLACK: u64 = 16 << 20;

struct Channel {
    requests: PipeWriter,
    replies: PipeReader,
}

pub struct Keeper {
    process: Child,
    channel: Channel,
    /// Set if its one child is a warm server.
    server: Option<Channel>,
    scratch: PathBuf,
}

/// Our ends of two pipes, and the other party's.
fn channel() -> io::Result<(Channel, (PipeReader, PipeWriter))> {
    let (their_requests, requests) = helper::pipe()?;
    let (replies, their_replies) = helper::pipe()?;
    Ok((Channel { requests, replies }, (their_requests, their_replies)))
}

fn poll_for_a_tick(polls: &mut [PollFd<'_>]) -> Result<usize> {
    let timeout = KERNEL.tick().try_into()?;
    Ok(rustix::io::retry_on_intr(|| poll(polls, Some(&timeout)))?)
}

impl Keeper {
    fn spawn(site: &Site<'_>, role: &str, for_server: &[i32]) -> Result<Self> {
        let (channel, theirs) = channel()?;
        let numbers = [theirs.0.as_raw_fd(), theirs.1.as_raw_fd()];
        let scratch = std::path::absolute(site.scratch)?;
        let mut command = helper::command(keeper::COMMAND)?;
        command.args(numbers.map(|number| number.to_string())).arg(&scratch).arg(role);
        command.envs(site.environment.variables.iter().copied()).env("TMPDIR", site.work);
        if !site.environment.stays_in_current_folder {
            command.current_dir(site.work);
        }
        let [stdin, stdout, stderr] = site.streams;
        command
            .stdin(stdin.0.try_clone()?)
            .stdout(stdout.0.try_clone()?)
            .stderr(stderr.0.try_clone()?);
        sys::pass_descriptors(&mut command, [&numbers, for_server].concat());
        let process = helper::spawn(&mut command).context(NO_PROCESS)?;
        Ok(Self { process, channel, server: None, scratch })
    }

    fn pipe_paths(&self) -> [PathBuf; 2] {
        keeper::PIPES.map(|name| self.scratch.join(name))
    }

    fn exit(&self) -> Result<Exit> {
        Exit::receive(&self.channel.replies).context("a helper process was killed")
    }
}

impl Launch for Keeper {
    type Pipes = NamedPipes;

    fn new(site: &Site<'_>) -> Result<Self> {
        Self::spawn(site, "cold", &[])
    }

    fn for_dialogues(site: &Site<'_>) -> Result<Self> {
        let keeper = Self::spawn(site, keeper::TALKER, &[])?;
        keeper.pipe_paths().iter().try_for_each(|pipe| sys::make_named_pipe(pipe))?;
        Ok(keeper)
    }

    fn with_server(
        site: &Site<'_>,
        server: impl FnOnce(&str) -> (Vec<OsString>, Limits),
    ) -> Result<Self> {
        let (channel, theirs) = channel()?;
        let numbers = [theirs.0.as_raw_fd(), theirs.1.as_raw_fd(), site.batch.0.as_raw_fd()];
        let mut keeper = Self::spawn(site, keeper::SERVER, &numbers)?;
        let (command, limits) = server(&numbers.map(|number| number.to_string()).join(","));
        keeper.start(command, limits)?;
        Ok(Self { server: Some(channel), ..keeper })
    }

    fn has_server(&self) -> bool {
        self.server.is_some()
    }

    fn start(&mut self, command: Vec<OsString>, limits: Limits) -> Result<()> {
        if let Some(server) = &self.server {
            // If the server is gone, the wait says so.
            _ = send_request(&server.requests, &command);
            return Ok(());
        }
        let stack = limits.stack.unwrap_or(limits.memory + STACK_SLACK);
        let sizes = [stack, limits.file_size, limits.time.as_millis() as u64];
        let request =
            Vec::from_iter(sizes.map(|size| size.to_string().into()).into_iter().chain(command));
        Ok(send_request(&self.channel.requests, &request)?)
    }

    fn start_talking(&mut self, command: Vec<OsString>, limits: Limits) -> Result<NamedPipes> {
        let pipes = NamedPipes::open(&self.pipe_paths())?;
        self.start(command, limits).map(|()| pipes)
    }

    fn wait(&self) -> Result<Option<Ended>> {
        let sources = [self.server.as_ref().unwrap_or(&self.channel), &self.channel];
        let mut polls = sources.map(|channel| PollFd::new(&channel.replies, PollFlags::IN));
        if poll_for_a_tick(&mut polls)? == 0 {
            return Ok(None);
        }
        if let Some(server) = &self.server
            && !polls[0].revents().is_empty()
            && let Ok(exit) = Exit::receive(&server.replies)
        {
            return Ok(Some(Ended { exit, is_served: true }));
        }
        // The keeper holds the server's pipes too, so only its own reply tells of the server's end.
        Ok(Some(Ended { exit: self.exit()?, is_served: false }))
    }

    fn wait_for_either(sides: [Option<Party<'_, Self>>; 2]) -> Result<[Option<Exit>; 2]> {
        let (mut polls, mut places) = (Vec::new(), Vec::new());
        for (side, party) in sides.iter().enumerate() {
            let Some(Party { launcher, pipes, has_unsent }) = party else { continue };
            places.push((side, *launcher, polls.len()));
            polls.push(PollFd::new(&launcher.channel.replies, PollFlags::IN));
            polls.extend(pipes.polls(*has_unsent));
        }
        poll_for_a_tick(&mut polls)?;
        let mut exits = [None; 2];
        for (side, launcher, at) in places {
            if !polls[at].revents().is_empty() {
                exits[side] = Some(launcher.exit()?);
            }
        }
        Ok(exits)
    }

    fn usage(&self) -> Vec<Usage> {
        KERNEL.usage_below(self.process.id())
    }

    fn kill(&self) -> Result<Exit> {
        send_request(&self.channel.requests, &[])?;
        self.exit()
    }

    fn retire(mut self) -> Result<()> {
        drop(self.channel);
        Ok(self.process.wait().map(drop)?)
    }

    fn dismiss(keepers: Vec<Self>) {
        // All pipes close before any keeper is awaited, so that they end side by side.
        let processes = Vec::from_iter(keepers.into_iter().map(|keeper| keeper.process));
        processes.into_iter().for_each(|mut process| _ = process.wait());
    }
}
