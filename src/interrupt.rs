//! The request to stop early, which a signal handler raises and all long work observes.

use std::sync::atomic::{AtomicBool, Ordering};

static RAISED: AtomicBool = AtomicBool::new(false);

pub fn raise() {
    RAISED.store(true, Ordering::SeqCst);
}

/// For a new run, once the work that was abandoned has ended.
pub fn lower() {
    RAISED.store(false, Ordering::SeqCst);
}

pub fn raised() -> bool {
    RAISED.load(Ordering::SeqCst)
}

pub fn check() -> anyhow::Result<()> {
    if raised() { Err(Interrupted.into()) } else { Ok(()) }
}

/// The error of work that was abandoned.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
