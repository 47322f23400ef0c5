//! Warm start: a program is started once and serves many cases. Here it is decided whether to trust that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use anyhow::Result;

use crate::engine::{IsFine, Run};
use crate::events::Events;

/// This many warm runs are repeated cold and compared, to notice a failure that warm start would hide.
const PROBATION_RUNS: u32 = 3;
/// A program that fails half the time passes this many more runs only once in 64 tries.
const RUNS_TO_CLEAR: usize = 6;

pub const DIFFERS: &str = "behaves differently when started warm";

/// How many cases a server gets, after so many in all. Forks share a hash seed and addresses, so
/// servers are replaced: often at first, and then too seldom to cost much.
pub fn lifetime(served: u64) -> u64 {
    served.clamp(16, 4_096)
}

pub struct Trust {
    name: String,
    events: Events,
    warm: AtomicBool,
    probation: AtomicU32,
}

impl Trust {
    pub fn new(name: &str, warm: bool, events: &Events) -> Self {
        let (name, events) = (name.to_owned(), events.clone());
        Self { name, events, warm: warm.into(), probation: PROBATION_RUNS.into() }
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Relaxed)
    }

    pub fn give_up(&self, why: &str) {
        if self.warm.swap(false, Relaxed) {
            self.events.note(format!(
                "{} {why}, so it now runs cold: a new process for each case",
                self.name
            ));
        }
    }

    /// Whether this warm run is one of those to repeat cold.
    pub fn is_on_probation(&self) -> bool {
        self.probation.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
    }

    /// A warm run was not fine, and a cold one was. Warm start is to blame, and is given up, if that
    /// happens again and further cold runs stay fine; otherwise the program acts at random.
    pub fn is_to_blame(
        &self,
        on_each_server: impl IntoIterator<Item = Result<Run>>,
        cold: impl Fn() -> Result<Run>,
        is_fine: IsFine<'_>,
    ) -> Result<bool> {
        let mut has_repeated = false;
        for run in on_each_server {
            has_repeated = has_repeated || !is_fine(&run?)?;
        }
        // If another worker has just given up, those runs were cold and say nothing.
        if !has_repeated && self.is_warm() {
            return Ok(false);
        }
        for _ in 0..RUNS_TO_CLEAR {
            if !is_fine(&cold()?)? {
                return Ok(false);
            }
        }
        self.give_up(DIFFERS);
        Ok(true)
    }
}
