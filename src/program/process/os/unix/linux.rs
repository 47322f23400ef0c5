//! Linux, where `/proc` shows a running program, and orphans can be adopted.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{getpid, set_child_subreaper};

use super::kernel::Kernel;
use super::sys;
use crate::program::process::os::{Usage, Wait};

/// Positions in a `stat` file, counted from the field after the name.
const STATE: usize = 0;
const PARENT: usize = 1;
const CPU_TICKS: std::ops::Range<usize> = 11..15;
const RESIDENT_PAGES: usize = 21;
/// Each processor reports its pages late, so two readings of one peak can differ by this much.
const COUNTING_ERROR: u64 = 1 << 20;

pub struct Linux;

impl Kernel for Linux {
    fn anonymous_file(&self) -> io::Result<File> {
        Ok(memfd_create("stress", MemfdFlags::CLOEXEC)?.into())
    }

    /// It holds even if the file is replaced during a run.
    fn own_executable(&self) -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    fn has_fork_servers(&self) -> bool {
        true
    }

    fn adopt_orphans(&self) {
        _ = set_child_subreaper(Some(getpid()));
    }

    fn orphans(&self) -> Vec<u32> {
        children(std::process::id())
    }

    fn prepare(&self, command: &mut Command, _: Duration, is_server: bool) {
        // So that the server itself can tell when a case leaves a process behind.
        if is_server {
            sys::before_exec(command, || Ok(set_child_subreaper(Some(getpid()))?));
        }
    }

    fn inherited_peak(&self) -> u64 {
        most_inherited_from(std::process::id())
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(15)
    }

    fn usage_below(&self, root: u32) -> Vec<Usage> {
        let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
        let is_active = |fields: Vec<String>| matches!(fields[STATE].as_str(), "R" | "D");
        let (mut found, mut pending) = (Vec::new(), children(root));
        while let Some(process) = pending.pop() {
            let Some(fields) = stat(Path::new(&format!("/proc/{process}"))) else { continue };
            let number = |at: usize| fields[at].parse::<u64>().unwrap_or(0);
            found.push(Usage {
                cpu: tick * CPU_TICKS.map(number).sum::<u64>() as u32,
                resident_bytes: number(RESIDENT_PAGES) * rustix::param::page_size() as u64,
                wait: threads(process).map(wait).max().unwrap_or(Wait::Unknown),
                active: threads(process).any(|thread| stat(&thread).is_some_and(is_active)),
            });
            pending.extend(children(process));
        }
        // A child has its parent's memory until it starts its program, which takes a while on a busy machine.
        if let [only] = found.as_mut_slice()
            && only.resident_bytes <= most_inherited_from(root)
        {
            only.resident_bytes = 0;
        }
        found
    }
}

fn most_inherited_from(parent: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{parent}/status")).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kilobytes: Option<u64> = peak.and_then(|peak| peak.trim().parse().ok());
    kilobytes.map_or(0, |kilobytes| (kilobytes << 10) + COUNTING_ERROR)
}

fn listing(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    listing(format!("/proc/{process}/task"))
}

/// By the name of the kernel function that it sleeps in.
fn wait(thread: PathBuf) -> Wait {
    match fs::read_to_string(thread.join("wchan")).unwrap_or_default() {
        function if function.contains("pipe") => Wait::Pipe,
        function if function.contains("nanosleep") => Wait::Clock,
        _ => Wait::Unknown,
    }
}

fn stat(folder: &Path) -> Option<Vec<String>> {
    let text = fs::read(folder.join("stat")).ok()?;
    let fields: Vec<String> =
        String::from_utf8_lossy(&text).rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect();
    (fields.len() > RESIDENT_PAGES).then_some(fields)
}

fn children(parent: u32) -> Vec<u32> {
    if Path::new("/proc/thread-self/children").exists() {
        let lists: String = threads(parent)
            .filter_map(|thread| fs::read_to_string(thread.join("children")).ok())
            .collect();
        return lists.split_whitespace().filter_map(|child| child.parse().ok()).collect();
    }
    let child = |folder: PathBuf| {
        let id = folder.file_name()?.to_str()?.parse().ok()?;
        (stat(&folder)?[PARENT].parse() == Ok(parent)).then_some(id)
    };
    listing("/proc").filter_map(child).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::process::Stdio;

    use super::*;

    /// The resident bytes of a shell's one fork, once that has done `work`.
    fn size_of_a_fork(work: &str) -> u64 {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("({work}; echo; read -r line); :")]);
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        shell.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let seen = Linux.usage_below(shell.id());
        shell.wait().unwrap();
        assert_eq!(seen.len(), 1);
        seen[0].resident_bytes
    }

    #[test]
    fn a_child_is_not_charged_for_its_parents_memory() {
        assert_eq!(size_of_a_fork(":"), 0);
        assert!(size_of_a_fork("text=$(printf %16000000s)") > 15_000_000);
    }
}
