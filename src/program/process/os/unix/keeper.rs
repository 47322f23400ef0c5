//! The keeper: `stress` run again as a tiny parent for users' programs.
//!
//! It is tiny because a child's peak memory starts at its parent's. It adopts every orphan, so
//! nothing outlives its case, and it ends its program when its pipe closes, even after `kill -9` of `stress`.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::Resource;

use super::kernel::KERNEL;
use super::sys;
use super::wire::receive_request;
use crate::program::process::os::Exit;

/// The first argument that makes `stress` a keeper.
pub const COMMAND: &str = "--internal-keeper";
pub(super) const SERVER: &str = "server";

/// The role in which a program's standard input and output are these named pipes in the scratch folder.
pub(super) const TALKER: &str = "talker";
pub(super) const PIPES: [&str; 2] = ["to", "from"];

/// Arguments: the request and reply descriptors, the scratch folder, and [`SERVER`], [`TALKER`] or anything else.
/// A request is a stack size, a file size, CPU milliseconds and a command line; an empty one kills what is running.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let [requests, replies, scratch, role] = arguments else {
        bail!("this option is not for people")
    };
    let (requests, replies) =
        (sys::inherited_file(number(requests)?)?, sys::inherited_file(number(replies)?)?);
    KERNEL.adopt_orphans();
    let running = Mutex::new(None);
    let kill_running = || running.lock().expect("no holder panics").map(sys::kill_with_group);
    std::thread::scope(|scope| {
        while let Ok(request) = receive_request(&requests) {
            let [stack, file_size, cpu, program, arguments @ ..] = request.as_slice() else {
                kill_running();
                continue;
            };
            // Children inherit these, which lets them be started without a fork.
            let sizes = [0, number(stack)?, number(file_size)?];
            for (resource, size) in
                [Resource::Core, Resource::Stack, Resource::Fsize].into_iter().zip(sizes)
            {
                _ = sys::set_limit(resource, size);
            }
            let mut command = Command::new(program);
            command.args(arguments).process_group(0);
            if role == TALKER {
                let [to, from] = PIPES.map(|name| std::path::Path::new(scratch).join(name));
                command.stdin(reader(&to)?).stdout(File::options().write(true).open(from)?);
            }
            KERNEL.prepare(&mut command, Duration::from_millis(number(cpu)?), role == SERVER);
            match command.spawn().map(|child| child.id()) {
                Ok(child) => {
                    *running.lock().expect("no holder panics") = Some(child);
                    let (running, replies) = (&running, &replies);
                    let watcher = std::thread::Builder::new()
                        .spawn_scoped(scope, move || see_out(child, running, replies));
                    if watcher.is_err() {
                        kill_running();
                        Exit { trouble: libc::EAGAIN, ..Exit::default() }.send(replies)?;
                    }
                }
                Err(error) => {
                    Exit {
                        trouble: error.raw_os_error().unwrap_or(libc::EINVAL),
                        ..Exit::default()
                    }
                    .send(&replies)?;
                }
            }
        }
        kill_running();
        Ok(())
    })
}

/// The other side may have ended already, and a plain open would then wait for ever.
fn reader(pipe: &std::path::Path) -> Result<File> {
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(pipe)?;
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::empty())?;
    Ok(file)
}

fn number<N: std::str::FromStr>(word: &OsString) -> Result<N> {
    word.to_str().and_then(|word| word.parse().ok()).context("this option is not for people")
}

fn see_out(child: u32, running: &Mutex<Option<u32>>, replies: &File) {
    sys::await_exit(child);
    running.lock().expect("no holder panics").take();
    sys::kill_with_group(child);
    let mut reply = sys::reap(child).unwrap_or(Exit { trouble: libc::ECHILD, ..Exit::default() });
    // The keeper's own few megabytes would break the smallest limits.
    if reply.peak_bytes <= KERNEL.inherited_peak() {
        reply.peak_bytes = 0;
    }
    // Each generation that dies hands its children to the keeper.
    while sys::has_children() {
        let orphans = KERNEL.orphans();
        orphans.iter().copied().for_each(sys::kill_with_group);
        orphans.into_iter().for_each(|orphan| _ = sys::reap(orphan));
    }
    // If the worker is gone, there is nobody to tell.
    _ = reply.send(replies);
}
