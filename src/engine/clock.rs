//! Time as a search sees it, from a clock that a test can set.

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub trait Clock: Sync {
    fn now(&self) -> Instant;
}

pub struct WallClock;

impl Clock for WallClock {
    fn now(&self) -> Instant {
        Instant::now()
    }
}

/// Another clock's time, without what was spent in [`Self::paused`].
pub struct Stopwatch<'a> {
    clock: &'a dyn Clock,
    paused_for: Mutex<Duration>,
}

impl<'a> Stopwatch<'a> {
    pub fn new(clock: &'a dyn Clock) -> Self {
        Self { clock, paused_for: Mutex::default() }
    }

    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = self.clock.now();
        let result = work();
        *self.paused_for.lock().expect("no holder panics") += self.clock.now() - start;
        result
    }
}

impl Clock for Stopwatch<'_> {
    fn now(&self) -> Instant {
        self.clock.now() - *self.paused_for.lock().expect("no holder panics")
    }
}

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub(super) clock: &'a dyn Clock,
    end: Option<Instant>,
}

impl<'a> Deadline<'a> {
    pub fn never(clock: &'a dyn Clock) -> Self {
        Self { clock, end: None }
    }

    /// This deadline, or `time` from now if that is sooner.
    pub fn within(self, time: Duration) -> Self {
        let ends = [self.end, self.clock.now().checked_add(time)];
        Self { end: ends.into_iter().flatten().min(), ..self }
    }

    /// This deadline, or `time` from now if that is later.
    pub fn at_least(self, time: Duration) -> Self {
        Self { end: self.end.map(|end| end.max(self.clock.now() + time)), ..self }
    }

    /// The deadline of a stage that gets this fraction of the time that is left.
    pub fn share(self, fraction: f64) -> Self {
        self.left().map_or(self, |left| self.within(left.mul_f64(fraction)))
    }

    pub fn left(&self) -> Option<Duration> {
        Some(self.end?.saturating_duration_since(self.clock.now()))
    }

    pub fn has_passed(&self) -> bool {
        self.left() == Some(Duration::ZERO)
    }
}
