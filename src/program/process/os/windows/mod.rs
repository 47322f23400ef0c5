//! Windows, where each case has a job object.

mod excuses;
mod job;
mod launcher;
mod paths;
mod pipes;
mod server;
mod tools;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use windows_sys::Win32::Foundation as codes;

use super::{Crash, Excuse, Status, Subject, System};
use crate::program::process::{Finished, NO_SCRATCH};
use crate::system;

/// The shell, and what makes it run the rest of its command line as it stands.
const SHELL: [&str; 4] = ["cmd.exe", "/d", "/s", "/c"];
const SHELL_CANNOT_RUN: Status = Status::Exit(9009);
/// Exception codes start with this byte, or with the next. An `exit(-1)` does not.
const SEVERITIES: [i32; 2] = [0xC0, 0x80];
/// What a command line may start with, and is no program.
const SHELL_WORDS: [&str; 9] = ["call", "cd", "echo", "exit", "for", "if", "pushd", "set", "type"];

fn can_shell_start(line: &str) -> bool {
    let first =
        system::split_words(line).and_then(|words| words.into_iter().next()).unwrap_or_default();
    // Outside quotes, a slash starts a switch, so `./d.exe` is a command named `.`.
    let is_cut_short = first.contains('/') && !line.trim_start().starts_with('"');
    let is_found =
        which::which(&first).is_ok() || which::which(Path::new(".").join(&first)).is_ok();
    SHELL_WORDS.contains(&first.to_lowercase().as_str()) || is_found && !is_cut_short
}

pub struct Windows;

impl System for Windows {
    type Launcher = launcher::Launcher;

    const HAS_MINGW: bool = true;

    fn run_as_helper(_: &[OsString]) -> Option<Result<()>> {
        None
    }

    /// A janitor would be ended with `stress`, as every child is.
    fn with_janitor<T>(command: impl FnOnce() -> T) -> T {
        command()
    }

    fn scratch_folder() -> Result<TempDir> {
        tempfile::Builder::new().prefix("stress-").tempdir().context(NO_SCRATCH)
    }

    fn prepare() {
        job::contain_all_children();
    }

    fn has_fork_servers() -> bool {
        false
    }

    /// CPU time is counted in steps of 16 ms, so a shorter look would take work for sleep.
    fn tick() -> Duration {
        Duration::from_millis(50)
    }

    fn anonymous_file(_: bool) -> io::Result<File> {
        tempfile::tempfile()
    }

    fn fill(mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.rewind()
    }

    /// The program shares the file's position, and so goes on at the start.
    fn drain(mut file: &File, start: u64, bytes: &mut [u8]) -> io::Result<usize> {
        file.seek(SeekFrom::Start(start))?;
        let read = file.read(bytes)?;
        file.rewind()?;
        file.set_len(0).map(|()| read)
    }

    fn with_line_feeds(mut printed: Vec<u8>) -> Vec<u8> {
        printed.dedup_by(|byte, before| {
            let ends_a_line = (*before, *byte) == (b'\r', b'\n');
            if ends_a_line {
                *before = b'\n';
            }
            ends_a_line
        });
        printed
    }

    fn status(raw: i32) -> Status {
        if SEVERITIES.contains(&(raw >> 24 & 0xFF)) {
            Status::Crash(raw)
        } else {
            Status::Exit(raw)
        }
    }

    fn crash(code: i32) -> (Crash, String) {
        let (kind, name) = match code {
            codes::STATUS_ACCESS_VIOLATION => (Crash::BadAccess, "an invalid memory access"),
            codes::STATUS_STACK_OVERFLOW => (Crash::StackOverflow, "a stack overflow"),
            // The newer C library aborts so.
            codes::STATUS_STACK_BUFFER_OVERRUN => (Crash::Abort, "an abort"),
            codes::STATUS_INTEGER_DIVIDE_BY_ZERO => (Crash::Other, "a division by zero"),
            codes::STATUS_INTEGER_OVERFLOW => (Crash::Other, "an overflow in a division"),
            codes::STATUS_ILLEGAL_INSTRUCTION => (Crash::Other, "an illegal instruction"),
            codes::STATUS_HEAP_CORRUPTION => (Crash::Other, "a corrupted heap"),
            _ => (Crash::Other, "an exception"),
        };
        (kind, format!("{name} ({code:#010X})"))
    }

    fn excuse(finished: &Finished, subject: &Subject<'_>) -> Option<Excuse> {
        excuses::of(finished, subject)
    }

    fn shell_command(line: &str) -> Vec<OsString> {
        SHELL.into_iter().chain([line]).map(OsString::from).collect()
    }

    /// The shell then exits as a crashed script does, and its words depend on the system's language.
    fn is_shells_refusal(line: &str, finished: &Finished) -> bool {
        finished.status == SHELL_CANNOT_RUN
            || finished.status == Status::Exit(1) && !can_shell_start(line)
    }

    fn find_tool(names: &[&str]) -> Option<PathBuf> {
        tools::find(names)
    }

    /// An old MinGW needs the first flag for `%lld` and `%Lf`, and testlib the second to accept line feeds.
    fn build_flags(language: &str) -> [&'static [&'static str]; 2] {
        match language {
            "c" | "c++" => [
                &["-D__USE_MINGW_ANSI_STDIO=1", "-DFOR_LINUX"],
                &["-static", "-Wl,--stack,536870912"],
            ],
            "rust" if tools::is_rust_for_mingw() => [&[], &["-Clink-arg=-Wl,--stack,536870912"]],
            "rust" => [&[], &["-Clink-arg=/STACK:536870912"]],
            _ => [&[], &[]],
        }
    }
}
