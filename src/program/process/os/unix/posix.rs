//! Any POSIX system, macOS included. The kernel ends a program that uses too much CPU time, and
//! `ps` shows its memory meanwhile.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::process::Resource;

use super::kernel::Kernel;
use super::sys;
use crate::program::process::os::{Usage, Wait};

pub struct Posix;

impl Kernel for Posix {
    fn anonymous_file(&self) -> io::Result<File> {
        tempfile::tempfile()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn has_fork_servers(&self) -> bool {
        false
    }

    fn adopt_orphans(&self) {}

    fn orphans(&self) -> Vec<u32> {
        Vec::new()
    }

    fn prepare(&self, command: &mut Command, cpu: Duration, is_server: bool) {
        // A server's time adds up over its cases, so it can only be watched.
        if is_server {
            return;
        }
        // It counts whole seconds. The verdict comes from the exact time that `wait4` gives.
        let seconds = (cpu + self.tick()).as_secs() + 1;
        sys::before_exec(command, move || sys::set_limit(Resource::Cpu, seconds));
    }

    fn inherited_peak(&self) -> u64 {
        0
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(100)
    }

    fn usage_below(&self, root: u32) -> Vec<Usage> {
        let columns = ["pid=", "ppid=", "rss=", "time=", "state="].map(|column| ["-o", column]);
        let listing = Command::new("ps").arg("-A").args(columns.as_flattened()).output();
        descendants(&String::from_utf8_lossy(&listing.map_or(Vec::new(), |ps| ps.stdout)), root)
    }
}

fn descendants(listing: &str, root: u32) -> Vec<Usage> {
    let mut rows: Vec<_> = listing.lines().filter_map(row).collect();
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(parent) = pending.pop() {
        for (process, _, usage) in rows.extract_if(.., |row| row.1 == parent) {
            pending.push(process);
            found.push(usage);
        }
    }
    found
}

/// The process, its parent, and what it uses. Times are written `[hh:]mm:ss[.cc]`.
fn row(line: &str) -> Option<(u32, u32, Usage)> {
    let [process, parent, kilobytes, time, state] = line.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let seconds =
        time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
    let usage = Usage {
        cpu: Duration::try_from_secs_f64(seconds).ok()?,
        resident_bytes: kilobytes.parse::<u64>().ok()? << 10,
        wait: Wait::Unknown,
        active: state.starts_with(['R', 'D', 'U']),
    };
    Some((process.parse().ok()?, parent.parse().ok()?, usage))
}

#[cfg(test)]
mod tests {
    #[test]
    fn listings_in_the_style_of_macos_and_of_linux_are_read() {
        let listing = "  7 5 2048 1:02.50 R+\n 5 3 16 00:00:01 S\n 9 1 99 0:09.00 R\nnoise\n";
        let seen = super::descendants(listing, 3).into_iter();
        let seen: Vec<_> =
            seen.map(|usage| (usage.cpu.as_millis(), usage.resident_bytes, usage.active)).collect();
        assert_eq!(seen, [(1_000, 16 << 10, false), (62_500, 2 << 20, true)]);
    }
}
