//! Two programs that talk to each other. Every byte passes through here, so no pipe can fill, no
//! write meets a closed pipe, and neither side learns of the other's end before we do.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};

use super::os::SYSTEM;
use super::running::{Finished, Running, Stop, Watched};
use super::transcript::Transcript;
use super::wire::Exit;
use crate::interrupt::{self, Interrupted};

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;
/// One look could fall between a write and the reader's waking.
const LOOKS_FOR_A_DEADLOCK: u32 = 2;

pub struct Dialogue {
    pub finished: [Finished; 2],
    /// The side whose end decides. A solution's crash waits until the interactor has dealt with its last words.
    pub first: usize,
    pub transcript: String,
}

/// Our ends of a program's two named pipes.
pub struct Line {
    to: Option<File>,
    from: Option<File>,
    /// Held so that writing never fails.
    _spare_reader: File,
    /// Held so that nothing looks like the end of the output before the program has opened it.
    spare_writer: Option<File>,
    unsent: VecDeque<u8>,
    /// Its input ends once the rest is sent.
    is_closing: bool,
    spoken: u64,
}

impl Line {
    pub fn open([input, output]: [&Path; 2]) -> std::io::Result<Self> {
        let open = |path, writes: bool| {
            File::options().read(!writes).write(writes).custom_flags(libc::O_NONBLOCK).open(path)
        };
        // A reader must come first, or opening for writing fails.
        let (_spare_reader, from) = (open(input, false)?, Some(open(output, false)?));
        let (to, spare_writer) = (Some(open(input, true)?), Some(open(output, true)?));
        Ok(Self {
            to,
            from,
            _spare_reader,
            spare_writer,
            unsent: VecDeque::new(),
            is_closing: false,
            spoken: 0,
        })
    }

    /// What it has said since the last call, up to the size of the buffer.
    fn hear<'a>(&mut self, buffer: &'a mut [u8]) -> std::io::Result<&'a [u8]> {
        let length = match self.from.as_mut().map(|from| from.read(buffer)) {
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(&[]),
            read => read.transpose()?.unwrap_or(0),
        };
        self.from.take_if(|_| length == 0);
        self.spoken += length as u64;
        Ok(&buffer[..length])
    }

    fn send(&mut self) -> std::io::Result<()> {
        while let (Some(to), false) = (&mut self.to, self.unsent.is_empty()) {
            match to.write(self.unsent.as_slices().0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                written => _ = self.unsent.drain(..written?),
            }
        }
        Ok(())
    }
}

struct Side<'a, 'b> {
    running: &'b Running<'a>,
    line: Line,
    watched: Watched,
    has_ended: bool,
}

struct Relay<'a, 'b> {
    sides: [Side<'a, 'b>; 2],
    transcript: Transcript,
    first: Option<usize>,
    idle_looks: u32,
    buffer: Vec<u8>,
}

impl Relay<'_, '_> {
    /// Whether anything was said.
    fn pass_on(&mut self, from: usize) -> Result<bool> {
        let words = self.sides[from].line.hear(&mut self.buffer)?;
        self.transcript.add(from, words);
        let listener = &mut self.sides[1 - from];
        if !listener.has_ended && listener.line.to.is_some() {
            listener.line.unsent.extend(words);
        }
        listener.line.send()?;
        Ok(!words.is_empty())
    }

    fn note_end(&mut self, side: usize, exit: Exit) -> Result<()> {
        (self.sides[side].watched.exit, self.sides[side].has_ended) = (exit, true);
        while self.pass_on(side)? {}
        self.sides[side].line.from = None;
        let is_held_back =
            side == SOLUTION && exit.status != 0 && self.sides[side].watched.stop.is_none();
        if !is_held_back {
            self.first.get_or_insert(side);
            self.sides[1 - side].line.is_closing = true;
        }
        Ok(())
    }

    fn stop(&mut self, side: usize, why: Stop) -> Result<()> {
        if self.sides[side].has_ended {
            return Ok(());
        }
        self.sides[side].watched.stop = Some(why);
        let exit = self.sides[side].running.keeper.kill()?;
        self.note_end(side, exit)
    }

    /// Enforces the limits. Waiting for a side that works is not counted as sleep.
    fn look(&mut self, was_silent: bool) -> Result<()> {
        let mut seen = [None, None];
        for (at, side) in self.sides.iter_mut().enumerate().filter(|(_, side)| !side.has_ended) {
            seen[at] = Some(side.running.look(&mut side.watched, side.line.spoken)?);
        }
        let is_idle = was_silent && seen.iter().flatten().all(|look| look.is_idle);
        self.idle_looks = if is_idle { self.idle_looks + 1 } else { 0 };
        let waits =
            seen.each_ref().map(|look| look.as_ref().is_some_and(|look| look.waits_for_a_pipe));
        if is_idle && self.idle_looks > LOOKS_FOR_A_DEADLOCK && waits == [true, true] {
            return self.stop(SOLUTION, Stop::Deadlock);
        }
        if is_idle {
            let sleeper = usize::from(
                seen[SOLUTION].is_none()
                    || waits[SOLUTION] && !waits[INTERACTOR] && seen[INTERACTOR].is_some(),
            );
            self.sides[sleeper].watched.asleep += SYSTEM.tick();
        }
        for side in [SOLUTION, INTERACTOR] {
            // With all at rest, an output that was closed early, or by a crash, is passed on as closed.
            if is_idle && (self.sides[side].has_ended || self.sides[side].line.from.is_none()) {
                self.first = self.first.or(self.sides[side].has_ended.then_some(side));
                self.sides[1 - side].line.is_closing = true;
            }
            self.sides[side]
                .line
                .spare_writer
                .take_if(|_| seen[side].as_ref().is_some_and(|look| look.has_started));
            let stop = seen[side].as_ref().and_then(|look| {
                look.stop.or(self.sides[side].running.overslept(&self.sides[side].watched))
            });
            stop.map(|stop| self.stop(side, stop)).transpose()?;
        }
        Ok(())
    }

    /// Which sides have ended.
    fn wait(&self) -> Result<[bool; 2]> {
        let (mut polls, mut places) = (Vec::new(), [None; 2]);
        for (at, Side { running, line, .. }) in
            self.sides.iter().enumerate().filter(|(_, side)| !side.has_ended)
        {
            places[at] = Some(polls.len());
            polls.push(PollFd::new(&running.keeper.pipes.replies, PollFlags::IN));
            polls.extend(line.from.as_ref().map(|from| PollFd::new(from, PollFlags::IN)));
            polls.extend(
                line.to
                    .as_ref()
                    .filter(|_| !line.unsent.is_empty())
                    .map(|to| PollFd::new(to, PollFlags::OUT)),
            );
        }
        let timeout = SYSTEM.tick().try_into()?;
        rustix::io::retry_on_intr(|| poll(&mut polls, Some(&timeout)))?;
        Ok(places.map(|place| place.is_some_and(|at| !polls[at].revents().is_empty())))
    }

    fn run(&mut self, accepts: &dyn Fn(i32) -> bool, abandoned: &dyn Fn() -> bool) -> Result<()> {
        let (mut last_look, mut was_silent) = (Instant::now(), true);
        while self.sides.iter().any(|side| !side.has_ended) {
            let ended = self.wait()?;
            for side in [SOLUTION, INTERACTOR] {
                was_silent &= !self.pass_on(side)?;
            }
            for side in [INTERACTOR, SOLUTION].into_iter().filter(|&side| ended[side]) {
                let exit = Exit::receive(&self.sides[side].running.keeper.pipes.replies);
                self.note_end(side, exit.context("a helper process was killed")?)?;
            }
            if last_look.elapsed() >= SYSTEM.tick() {
                if interrupt::raised() || abandoned() {
                    return Err(Interrupted.into());
                }
                self.look(std::mem::replace(&mut was_silent, true))?;
                last_look = Instant::now();
            }
            let [solution, interactor] = &self.sides;
            let has_rejected = interactor.has_ended && !accepts(interactor.watched.exit.status);
            if has_rejected || solution.watched.stop.is_some() {
                [SOLUTION, INTERACTOR]
                    .into_iter()
                    .try_for_each(|side| self.stop(side, Stop::Overtaken))?;
            }
            for Side { line, .. } in &mut self.sides {
                line.to.take_if(|_| line.is_closing && line.unsent.is_empty());
            }
        }
        Ok(())
    }
}

/// `accepts` is given the interactor's wait status. After any other, the solution is ended.
pub fn converse(
    parties: [(Running<'_>, Line); 2],
    accepts: &dyn Fn(i32) -> bool,
    abandoned: &dyn Fn() -> bool,
) -> Result<Dialogue> {
    let [(solution, own), (interactor, other)] = parties;
    let sides = [(&solution, own), (&interactor, other)].map(|(running, line)| Side {
        running,
        line,
        watched: Watched::default(),
        has_ended: false,
    });
    let mut relay = Relay {
        sides,
        transcript: Transcript::default(),
        first: None,
        idle_looks: 0,
        buffer: vec![0; 1 << 16],
    };
    let result = relay.run(accepts, abandoned);
    [SOLUTION, INTERACTOR].into_iter().try_for_each(|side| relay.stop(side, Stop::Overtaken))?;
    let Relay { sides, transcript, first, .. } = relay;
    let [own, other] = sides.map(|side| side.watched);
    let [own, other] = [solution.finish(Ok(own)), interactor.finish(Ok(other))];
    result?;
    Ok(Dialogue {
        finished: [own?, other?],
        first: first.unwrap_or(SOLUTION),
        transcript: transcript.text(),
    })
}
