//! The request to stop early, which a signal handler raises and all long work observes.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

static RAISED: AtomicBool = AtomicBool::new(false);

pub fn raise() {
    RAISED.store(true, Ordering::Relaxed);
}

pub fn raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

pub fn check() -> anyhow::Result<()> {
    if raised() { Err(Interrupted.into()) } else { Ok(()) }
}

/// The error of work that was abandoned.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
