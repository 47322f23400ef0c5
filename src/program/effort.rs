//! How much a program has run, which `-v` shows so that a slow search can be explained.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::text::counted;

pub struct Effort {
    name: String,
    runs: AtomicU64,
    microseconds: AtomicU64,
}

impl Effort {
    pub fn new(name: String) -> Self {
        Self { name, runs: 0.into(), microseconds: 0.into() }
    }

    pub fn add(&self, cpu: Duration) {
        self.runs.fetch_add(1, Relaxed);
        self.microseconds.fetch_add(cpu.as_micros() as u64, Relaxed);
    }
}

impl Drop for Effort {
    fn drop(&mut self) {
        let cpu = Duration::from_micros(*self.microseconds.get_mut());
        log::debug!("{} took {cpu:.1?} in {}", self.name, counted(*self.runs.get_mut(), "run"));
    }
}
