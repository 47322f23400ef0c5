//! What Linux can do better than the POSIX systems in general.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::program::process::os::Usage;

/// Setting `STRESS_PORTABLE` chooses the portable one on Linux too, which is how it is tested.
pub static KERNEL: LazyLock<&dyn Kernel> = LazyLock::new(|| {
    #[cfg(target_os = "linux")]
    if std::env::var_os("STRESS_PORTABLE").is_none()
        && std::path::Path::new("/proc/self/stat").exists()
    {
        return &super::linux::Linux;
    }
    &super::posix::Posix
});

pub trait Kernel: Sync {
    fn anonymous_file(&self) -> io::Result<File>;
    fn own_executable(&self) -> io::Result<PathBuf>;
    fn has_fork_servers(&self) -> bool;

    /// Makes orphaned descendants this process's children, where the system can do that.
    fn adopt_orphans(&self);
    fn orphans(&self) -> Vec<u32>;
    /// Adds what must happen in the child itself, before a program or a warm server starts.
    fn prepare(&self, command: &mut Command, cpu: Duration, is_server: bool);

    /// The most that a child's peak memory can have inherited from this process.
    fn inherited_peak(&self) -> u64;

    fn tick(&self) -> Duration;
    /// Each process below `root` that can be seen.
    fn usage_below(&self, root: u32) -> Vec<Usage>;
}
