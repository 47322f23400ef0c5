//! Runs `stress` again, as a keeper or a janitor.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Mutex;

use super::kernel::KERNEL;

/// macOS marks a pipe as private only after making it, and a fork in between would hold it open for good.
static FORKING: Mutex<()> = Mutex::new(());

pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _no_fork = FORKING.lock().expect("no holder panics");
    io::pipe()
}

pub fn command(first_argument: &str) -> io::Result<Command> {
    let mut command = Command::new(KERNEL.own_executable()?);
    // In a group of its own, Ctrl-C neither ends the helper nor reaches a program and passes for a crash.
    command.arg0("stress").arg(first_argument).process_group(0);
    Ok(command)
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _no_pipe = FORKING.lock().expect("no holder panics");
    command.spawn()
}
