//! All that differs between systems.

#[cfg(target_os = "linux")]
mod linux;
mod posix;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

/// macOS caps `ulimit -s` at 64 MiB, but lets a program be linked with a larger stack.
pub const LINKS_STACK_SIZE: bool = cfg!(target_os = "macos");

/// Setting `STRESS_PORTABLE` chooses the portable one on Linux too, which is how it is tested.
pub static SYSTEM: LazyLock<&dyn System> = LazyLock::new(|| {
    #[cfg(target_os = "linux")]
    if std::env::var_os("STRESS_PORTABLE").is_none()
        && std::path::Path::new("/proc/self/stat").exists()
    {
        return &linux::Linux;
    }
    &posix::Posix
});

pub trait System: Sync {
    /// A nameless file, in memory where the system can do that.
    fn anonymous_file(&self) -> io::Result<File>;
    fn own_executable(&self) -> io::Result<PathBuf>;
    fn can_start_warm(&self) -> bool;

    /// Makes orphaned descendants this process's children, where the system can do that.
    fn adopt_orphans(&self);
    fn orphans(&self) -> Vec<u32>;
    /// Adds what must happen in the child itself, before a program or a warm server starts.
    fn prepare(&self, command: &mut Command, cpu: Duration, is_server: bool);

    /// How often to look at a program that has not ended yet. Quick ones are never looked at.
    fn tick(&self) -> Duration;
    /// Each process below `root` that can be seen.
    fn usage_below(&self, root: u32) -> Vec<Usage>;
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
