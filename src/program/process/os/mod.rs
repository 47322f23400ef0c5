//! All that differs between systems in building and running a program.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

#[cfg(unix)]
pub use self::unix::Unix as Native;
#[cfg(windows)]
pub use self::windows::Windows as Native;
use super::buffer::Buffer;
use super::{Environment, Finished, Limits};

pub type Launcher = <Native as System>::Launcher;
pub type Pipes = <Launcher as Launch>::Pipes;

pub trait System {
    type Launcher: Launch;

    /// Its C compilers are MinGW's: they have no sanitizers and no reliable precompiled headers, their
    /// `long` has 32 bits, and `%I64d` means 64.
    const HAS_MINGW: bool;

    /// `None` unless these arguments ask `stress` to be one of its own helper processes.
    fn run_as_helper(arguments: &[OsString]) -> Option<Result<()>>;
    /// Runs the command so that no scratch folder outlives it, even if it is killed, where the system can do that.
    fn with_janitor<T>(command: impl FnOnce() -> T) -> T;
    fn scratch_folder() -> Result<TempDir>;
    /// Called before the first program is built.
    fn prepare();
    /// Whether a warm server may start a process for each case, and can see what that leaves behind.
    fn has_fork_servers() -> bool;
    /// How often to look at a program that has not ended yet. Quick ones are never looked at.
    fn tick() -> Duration;

    /// A nameless file, in memory where the system can do that.
    fn anonymous_file(is_for_output: bool) -> io::Result<File>;
    /// A program that has the file open then reads these bytes, from the start.
    fn fill(file: &File, bytes: &[u8]) -> io::Result<()>;
    /// Reads from `start`, and empties the file, though a program may still be writing to it.
    fn drain(file: &File, start: u64, bytes: &mut [u8]) -> io::Result<usize>;
    /// With the line ends that a program would have printed on Linux.
    fn with_line_feeds(printed: Vec<u8>) -> Vec<u8>;

    fn status(raw: i32) -> Status;
    fn crash(number: i32) -> (Crash, String);
    /// What this machine may have done to a program.
    fn excuse(finished: &Finished, subject: &Subject<'_>) -> Option<Excuse>;

    fn shell_command(line: &str) -> Vec<OsString>;
    /// Whether the shell has not found its command.
    fn is_shells_refusal(line: &str, finished: &Finished) -> bool;
    /// The first of these that is installed.
    fn find_tool(names: &[&str]) -> Option<PathBuf>;
    /// What a compiler of this language needs here, to compile and to link.
    fn build_flags(language: &str) -> [&'static [&'static str]; 2];
}

/// Starts a worker's programs one at a time, and sees that nothing outlives its case.
pub trait Launch: Sized {
    type Pipes: Converse;

    fn new(site: &Site<'_>) -> Result<Self>;
    /// Its programs have pipes for their input and output.
    fn for_dialogues(site: &Site<'_>) -> Result<Self>;
    /// `server` makes the command line of a warm server from the descriptors of its two pipes and its
    /// batch file, written as "3,4,5". On Windows these are handles, and the id of their process follows.
    fn with_server(
        site: &Site<'_>,
        server: impl FnOnce(&str) -> (Vec<OsString>, Limits),
    ) -> Result<Self>;
    fn has_server(&self) -> bool;

    /// With a server, `command` is only the arguments.
    fn start(&mut self, command: Vec<OsString>, limits: Limits) -> Result<()>;
    fn start_talking(&mut self, command: Vec<OsString>, limits: Limits) -> Result<Self::Pipes>;
    /// Waits for a tick at most.
    fn wait(&self) -> Result<Option<Ended>>;
    /// The same for the sides of a dialogue that are left, which it also ends if a pipe is ready.
    fn wait_for_either(sides: [Option<Party<'_, Self>>; 2]) -> Result<[Option<Exit>; 2]>;
    /// Each process of the case that can be seen.
    fn usage(&self) -> Vec<Usage>;
    fn kill(&self) -> Result<Exit>;

    /// Ends it while the worker goes on.
    fn retire(self) -> Result<()>;
    /// Ends the last ones of a worker.
    fn dismiss(launchers: Vec<Self>);
}

/// Our ends of a talking program's input and output. No call waits for the program.
pub trait Converse {
    /// What it has said since the last call, up to the size of the buffer.
    fn hear(&mut self, buffer: &mut [u8]) -> io::Result<usize>;
    /// Returns how much it has taken. A program that no longer listens is no error.
    fn say(&mut self, words: &[u8]) -> io::Result<usize>;
    fn is_input_open(&self) -> bool;
    fn is_output_open(&self) -> bool;
    fn close_input(&mut self);
    fn close_output(&mut self);
    fn note_start(&mut self);
    /// All that it has said can then be heard.
    fn note_end(&mut self);
}

#[allow(dead_code, reason = "no system needs all")]
pub struct Party<'a, L: Launch> {
    pub launcher: &'a L,
    pub pipes: &'a L::Pipes,
    pub has_unsent: bool,
}

/// Where a worker's programs run.
#[allow(dead_code, reason = "no system needs all")]
pub struct Site<'a> {
    pub scratch: &'a Path,
    pub work: &'a Path,
    pub environment: &'a Environment,
    pub streams: &'a [Buffer; 3],
    pub batch: &'a Buffer,
}

#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// For [`System::status`]. It is 0 on success.
    pub status: i32,
    pub cpu: Duration,
    pub peak_bytes: u64,
    /// The error number of a failed start. From a server, 1 if it cannot go on.
    pub trouble: i32,
}

pub struct Ended {
    pub exit: Exit,
    /// A warm server has answered. Otherwise the process that was started has ended.
    pub is_served: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Exit(i32),
    /// With the number of its signal or exception.
    Crash(i32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "no system has all")]
pub enum Crash {
    /// On Unix, that includes a stack overflow.
    BadAccess,
    StackOverflow,
    Abort,
    Other,
}

/// The program that an excuse is for.
#[allow(dead_code, reason = "no system needs all")]
pub struct Subject<'a> {
    pub name: &'a str,
    pub language: &'a str,
    /// In its stderr, this means that memory ran out.
    pub out_of_memory: &'a str,
    pub limits: Limits,
}

pub enum Excuse {
    Certain(String),
    Possible(String),
}

pub struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// Whether it runs, or waits for a core or a disk.
    pub active: bool,
    pub wait: Wait,
}

/// What a process is blocked on. Of its threads', the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    Unknown,
    Pipe,
    Clock,
}

impl Status {
    pub fn success(self) -> bool {
        self == Self::Exit(0)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exit(code) => write!(formatter, "exit code {code}"),
            Self::Crash(number) => formatter.write_str(&Native::crash(number).1),
        }
    }
}
