//! The request to stop early, which a signal handler raises and all long work observes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

static RAISED: AtomicBool = AtomicBool::new(false);
/// It has a flag of its own, so that a Ctrl-C outlasts it.
static TIME_IS_UP: AtomicBool = AtomicBool::new(false);

pub fn raise() {
    RAISED.store(true, Ordering::SeqCst);
}

/// For a new run, once the work that was abandoned has ended.
pub fn lower() {
    RAISED.store(false, Ordering::SeqCst);
}

pub fn raised() -> bool {
    RAISED.load(Ordering::SeqCst) || TIME_IS_UP.load(Ordering::SeqCst)
}

/// Interrupts the work once this time has passed, and nothing after it. Also returns whether it has.
pub fn after<T>(time: Duration, work: impl FnOnce() -> T) -> (T, bool) {
    let (working, ended) = channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_up = ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            TIME_IS_UP.store(is_up, Ordering::SeqCst);
        });
        let _working = working;
        work()
    });
    (result, TIME_IS_UP.swap(false, Ordering::SeqCst))
}

pub fn check() -> anyhow::Result<()> {
    if raised() { Err(Interrupted.into()) } else { Ok(()) }
}

/// The error of work that was abandoned.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
