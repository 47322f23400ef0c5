//! The system calls that std lacks. All of the project's `unsafe` is here.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use super::wire::Exit;

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn retried(mut call: impl FnMut() -> libc::c_int) -> io::Result<libc::c_int> {
    loop {
        match checked(call()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A nameless file, in memory where the system can do that.
pub fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a C string, and a descriptor that is returned is new and ours alone.
    unsafe {
        if let Ok(descriptor) = checked(libc::memfd_create(c"stress".as_ptr(), libc::MFD_CLOEXEC)) {
            return Ok(File::from_raw_fd(descriptor));
        }
    }
    tempfile::tempfile()
}

pub fn set_append(file: &File) -> io::Result<()> {
    // SAFETY: only changes flags of a descriptor that `file` keeps open.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_APPEND) }).map(drop)
}

/// Lets the child inherit these descriptors under the same numbers.
pub fn pass_descriptors(command: &mut Command, descriptors: Vec<RawFd>) {
    // SAFETY: between fork and exec the closure neither allocates nor locks; it only calls fcntl.
    unsafe {
        command.pre_exec(move || {
            descriptors
                .iter()
                .try_for_each(|&number| checked(libc::fcntl(number, libc::F_SETFD, 0)).map(drop))
        });
    }
}

/// Takes over a descriptor that [`pass_descriptors`] sent, and keeps it from further children.
pub fn inherited_file(descriptor: RawFd) -> io::Result<File> {
    // SAFETY: duplicating gives a new descriptor that is ours alone, or an error for a bad number.
    unsafe {
        checked(libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC))?;
        Ok(File::from_raw_fd(checked(libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 3))?))
    }
}

/// Orphaned descendants become this process's children, even those that left its session.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: sets one flag of this process, and takes no pointer.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
    }
}

pub fn child_adopts_orphans(command: &mut Command) {
    // SAFETY: the closure makes one system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            adopt_orphans();
            Ok(())
        });
    }
}

/// For this process and its later children: no core files, and these sizes or the hard limits.
pub fn set_limits(stack: u64, file_size: u64) {
    for (resource, wanted) in
        [(libc::RLIMIT_CORE, 0), (libc::RLIMIT_STACK, stack), (libc::RLIMIT_FSIZE, file_size)]
    {
        // SAFETY: `limit` is plain data that outlives both calls.
        unsafe {
            let mut limit: libc::rlimit = zeroed();
            if libc::getrlimit(resource, &mut limit) == 0 {
                limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                libc::setrlimit(resource, &limit);
            }
        }
    }
}

/// Kills a child that has not been reaped, and the process group that it leads, if it leads one.
pub fn kill_with_group(child: u32) {
    let Ok(id @ 2..) = libc::pid_t::try_from(child) else { return };
    // SAFETY: takes no pointer. An unreaped child's number cannot belong to anyone else.
    unsafe {
        libc::kill(-id, libc::SIGKILL);
        libc::kill(id, libc::SIGKILL);
    }
}

/// Waits for a child to end, but leaves it unreaped so that its number stays reserved.
pub fn await_exit(child: u32) {
    // SAFETY: `info` is plain data that outlives the call.
    _ = retried(|| unsafe {
        let mut info: libc::siginfo_t = zeroed();
        libc::waitid(libc::P_PID, child, &mut info, libc::WEXITED | libc::WNOWAIT)
    });
}

pub fn reap(child: u32) -> io::Result<Exit> {
    const RSS_PER_KILOBYTE: i64 = if cfg!(target_os = "macos") { 1024 } else { 1 };
    let mut status = 0;
    // SAFETY: `rusage` is plain data, valid when zeroed.
    let mut usage: libc::rusage = unsafe { zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    retried(|| unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) })?;
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Exit {
        status,
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_bytes: (usage.ru_maxrss as i64 / RSS_PER_KILOBYTE) as u64 * 1024,
        trouble: 0,
    })
}

/// Reaps what has ended, and says whether any child is still there.
pub fn has_children() -> bool {
    loop {
        // SAFETY: a null status pointer is allowed.
        match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            0 => return true,
            ..0 => return false,
            _ => {}
        }
    }
}

/// Which of the descriptors can be read, after waiting at most `timeout` for one.
pub fn readable<const N: usize>(
    descriptors: [RawFd; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polls = descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and length are those of `polls`, which outlives the call.
    retried(|| unsafe {
        libc::poll(polls.as_mut_ptr(), N as libc::nfds_t, timeout.as_millis() as libc::c_int)
    })?;
    Ok(polls.map(|poll| poll.revents != 0))
}

/// The length of a clock tick, and the bytes in a page.
pub fn tick_and_page() -> (Duration, u64) {
    // SAFETY: takes no pointer.
    let (ticks, page) =
        unsafe { (libc::sysconf(libc::_SC_CLK_TCK), libc::sysconf(libc::_SC_PAGESIZE)) };
    (Duration::from_secs(1) / ticks.max(1) as u32, page as u64)
}

pub fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGABRT => "SIGABRT (abort)",
        libc::SIGFPE => "SIGFPE (division by zero or overflow)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGINT => "SIGINT",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGALRM => "SIGALRM",
        libc::SIGXFSZ => "SIGXFSZ (it wrote too large a file)",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}
