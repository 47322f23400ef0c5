//! Linux, macOS and other POSIX systems, where a keeper process starts each program.

mod helper;
mod inherited;
mod janitor;
mod keeper;
mod kernel;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod pipes;
mod posix;
mod sys;
mod wire;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Resource, getrlimit};
use tempfile::TempDir;

use self::kernel::KERNEL;
use super::{Crash, Excuse, Status, Subject, System};
use crate::program::process::Finished;

/// macOS caps `ulimit -s` at 64 MiB, but lets a program be linked with up to 512 MiB.
const LINKS_STACK_SIZE: bool = cfg!(target_os = "macos");
/// A shell's exit codes for a program that is not executable, or not there.
const SHELL_CANNOT_RUN: [Status; 2] = [Status::Exit(126), Status::Exit(127)];

pub struct Unix;

impl System for Unix {
    type Launcher = launcher::Keeper;

    const HAS_MINGW: bool = false;

    fn run_as_helper(arguments: &[OsString]) -> Option<Result<()>> {
        match arguments.get(1)?.to_str()? {
            keeper::COMMAND => Some(keeper::run(&arguments[2..])),
            janitor::COMMAND => Some(janitor::run()),
            _ => None,
        }
    }

    fn with_janitor<T>(command: impl FnOnce() -> T) -> T {
        janitor::on_call(command)
    }

    fn scratch_folder() -> Result<TempDir> {
        janitor::scratch_folder()
    }

    fn prepare() {
        inherited::lift_soft_limits();
    }

    fn has_fork_servers() -> bool {
        KERNEL.has_fork_servers()
    }

    fn tick() -> Duration {
        KERNEL.tick()
    }

    /// Appending lets the file be emptied under a program that is still writing.
    fn anonymous_file(is_for_output: bool) -> io::Result<File> {
        let file = KERNEL.anonymous_file()?;
        if is_for_output {
            rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
        }
        Ok(file)
    }

    fn fill(mut file: &File, bytes: &[u8]) -> io::Result<()> {
        // Passing this limit would end stress itself, by a signal.
        if getrlimit(Resource::Fsize).current.is_some_and(|limit| bytes.len() as u64 > limit) {
            return Err(io::Error::other(
                "this input is larger than the inherited ulimit -f allows",
            ));
        }
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.rewind()
    }

    fn drain(file: &File, start: u64, bytes: &mut [u8]) -> io::Result<usize> {
        let read = file.read_at(bytes, start)?;
        file.set_len(0).map(|()| read)
    }

    fn with_line_feeds(printed: Vec<u8>) -> Vec<u8> {
        printed
    }

    fn status(raw: i32) -> Status {
        let status = ExitStatus::from_raw(raw);
        status.code().map_or_else(|| Status::Crash(status.signal().unwrap_or(0)), Status::Exit)
    }

    fn crash(signal: i32) -> (Crash, String) {
        let (kind, name) = match signal {
            libc::SIGSEGV => (Crash::BadAccess, "SIGSEGV (invalid memory access)"),
            libc::SIGBUS => (Crash::BadAccess, "SIGBUS (invalid memory access)"),
            libc::SIGABRT => (Crash::Abort, "SIGABRT (abort)"),
            libc::SIGFPE => (Crash::Other, "SIGFPE (division by zero or overflow)"),
            libc::SIGILL => (Crash::Other, "SIGILL (illegal instruction)"),
            libc::SIGTRAP => (Crash::Other, "SIGTRAP"),
            libc::SIGKILL => (Crash::Other, "SIGKILL"),
            libc::SIGTERM => (Crash::Other, "SIGTERM"),
            libc::SIGINT => (Crash::Other, "SIGINT"),
            libc::SIGPIPE => (Crash::Other, "SIGPIPE"),
            libc::SIGALRM => (Crash::Other, "SIGALRM"),
            libc::SIGXFSZ => (Crash::Other, "SIGXFSZ (it wrote too large a file)"),
            _ => return (Crash::Other, format!("signal {signal}")),
        };
        (kind, name.to_owned())
    }

    fn excuse(finished: &Finished, subject: &Subject<'_>) -> Option<Excuse> {
        inherited::excuse(finished, subject)
    }

    fn shell_command(line: &str) -> Vec<OsString> {
        ["sh", "-c", line].map(OsString::from).to_vec()
    }

    fn is_shells_refusal(_: &str, finished: &Finished) -> bool {
        SHELL_CANNOT_RUN.contains(&finished.status)
    }

    fn find_tool(names: &[&str]) -> Option<PathBuf> {
        names.iter().find_map(|name| which::which(name).ok())
    }

    fn build_flags(language: &str) -> [&'static [&'static str]; 2] {
        match language {
            "c" | "c++" if LINKS_STACK_SIZE => [&[], &["-Wl,-stack_size,0x20000000"]],
            "rust" if LINKS_STACK_SIZE => [&[], &["-Clink-arg=-Wl,-stack_size,0x20000000"]],
            _ => [&[], &[]],
        }
    }
}
