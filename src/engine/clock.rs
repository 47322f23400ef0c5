//! Time as a search sees it, from a clock that a test can set.

use std::sync::{Mutex, MutexGuard};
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

/// Another clock's time, which stands still during [`Self::paused`].
pub struct Stopwatch<'a> {
    clock: &'a dyn Clock,
    pauses: Mutex<Pauses>,
}

#[derive(Default)]
struct Pauses {
    ended: Duration,
    /// When the present pause began, and how many callers are within it.
    present: Option<(Instant, usize)>,
}

impl<'a> Stopwatch<'a> {
    pub fn new(clock: &'a dyn Clock) -> Self {
        Self { clock, pauses: Mutex::default() }
    }

    fn pauses(&self) -> MutexGuard<'_, Pauses> {
        self.pauses.lock().expect("no holder panics")
    }

    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        self.pauses().present.get_or_insert((self.clock.now(), 0)).1 += 1;
        let result = work();
        let mut pauses = self.pauses();
        match pauses.present.take().expect("this pause has not ended") {
            (start, 1) => pauses.ended += self.clock.now() - start,
            (start, callers) => pauses.present = Some((start, callers - 1)),
        }
        result
    }
}

impl Clock for Stopwatch<'_> {
    fn now(&self) -> Instant {
        let pauses = self.pauses();
        pauses.present.map_or_else(|| self.clock.now(), |(start, _)| start) - pauses.ended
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
