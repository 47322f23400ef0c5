//! The limits that `stress` has inherited from its shell, and the failures that are theirs.

use rustix::process::{Resource, getrlimit};

use super::LINKS_STACK_SIZE;
use super::sys::set_limit;
use crate::program::process::Finished;
use crate::program::process::os::{Excuse, Status, Subject};
use crate::units;

/// A peak that is no higher than the keeper's own is reported as 0.
const LARGEST_UNSEEN_STACK: u64 = 8 << 20;

/// Runtimes reserve far more addresses than they use.
const SPARE_ADDRESSES: u64 = 4 << 30;
/// macOS refuses to raise the limit beyond this.
const MOST_OPEN_FILES: u64 = 10_240;
const SIGNS_OF_NO_MORE_THREADS: [&str; 3] = [
    "Resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
];

/// On macOS, Python's `setrlimit` refuses any stack.
const REFUSED_LIMITS: [&str; 2] = [
    "ValueError: current limit exceeds maximum limit",
    "ValueError: not allowed to raise maximum limit",
];

/// A soft limit is no reason to fail, since anyone may lift it.
pub fn lift_soft_limits() {
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize, Resource::Nproc]
    {
        _ = set_limit(resource, u64::MAX >> 1);
    }
    if getrlimit(Resource::Nofile).current.is_some_and(|files| files < MOST_OPEN_FILES) {
        _ = set_limit(Resource::Nofile, MOST_OPEN_FILES);
    }
}

fn hard(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

pub fn excuse(finished: &Finished, subject: &Subject<'_>) -> Option<Excuse> {
    let Subject { name, language, out_of_memory, limits } = *subject;
    let is_cut_off = finished.stdout.len() as u64 >= hard(Resource::Fsize);
    if finished.stop.is_some() || finished.status.success() && !is_cut_off {
        return None;
    }
    let signal = if let Status::Crash(signal) = finished.status { Some(signal) } else { None };
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let lacks_threads =
        |line: &&str| SIGNS_OF_NO_MORE_THREADS.iter().any(|sign| line.contains(sign));
    let (stack, addresses) = (hard(Resource::Stack), hard(Resource::As).min(hard(Resource::Data)));
    let is_segfault = matches!(signal, Some(libc::SIGSEGV | libc::SIGBUS));
    let sized = |flag: &str, bytes: u64| format!("{} (ulimit {flag})", units::show_size(bytes));
    let (limit, is_sure) = if is_cut_off
        || signal == Some(libc::SIGXFSZ) && hard(Resource::Fsize) < limits.output
    {
        (format!("a file size of {}", sized("-f", hard(Resource::Fsize))), true)
    } else if signal.is_some() && finished.cpu.as_secs_f64() + 0.1 >= hard(Resource::Cpu) as f64 {
        (format!("{} s of CPU time (ulimit -t)", hard(Resource::Cpu)), true)
    } else if addresses < limits.memory + SPARE_ADDRESSES {
        let ran_out = is_segfault || stderr.contains(out_of_memory);
        (
            format!("a memory limit of {}", sized("-v or -d", addresses)),
            ran_out || addresses < limits.memory,
        )
    } else if is_segfault && stack < limits.memory && !LINKS_STACK_SIZE {
        // A recursion that overran the stack has filled it.
        let is_too_small_to_see = finished.peak_bytes == 0 && stack <= LARGEST_UNSEEN_STACK;
        let is_filled = finished.peak_bytes > stack / 2 || is_too_small_to_see;
        (format!("a stack of {}", sized("-s", stack)), is_filled)
    } else if is_segfault && LINKS_STACK_SIZE && language == "python" {
        return Some(Excuse::Possible(format!(
            "{name} may have overrun Python's stack, which macOS fixes at 16 MB; run the recursion in a thread, after threading.stack_size"
        )));
    } else if stderr.contains("setrlimit")
        && REFUSED_LIMITS.iter().any(|sign| stderr.contains(sign))
    {
        return Some(Excuse::Certain(format!(
            "{name} asks resource.setrlimit for more than this machine allows, though a judge may allow it; put that call in try and except ValueError"
        )));
    } else if let Some(line) = stderr.lines().find(lacks_threads) {
        return Some(Excuse::Certain(format!(
            "{name} could not start a thread or process, so raise ulimit -u or lower --jobs: {line}"
        )));
    } else if signal == Some(libc::SIGKILL) {
        return Some(Excuse::Certain(format!(
            "{name} was killed from outside; if the machine ran out of memory, lower --jobs"
        )));
    } else {
        return None;
    };
    let message = format!(
        "{name} failed under {limit} that stress inherited and cannot raise; run it from a \
         shell without that limit"
    );
    Some(if is_sure { Excuse::Certain(message) } else { Excuse::Possible(message) })
}
