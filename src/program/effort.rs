//! How much programs have run: `-v` shows it for each, and shrinking paces itself by the sum.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::engine::Clock;
use crate::text::counted;

/// Of all programs together, without compilers.
static ALL_MICROSECONDS: AtomicU64 = AtomicU64::new(0);

/// Advances by the time that programs and `stress` itself use, so a busy machine does not hasten it.
pub struct EffortClock;

impl Clock for EffortClock {
    fn now(&self) -> Instant {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let own = ProcessTime::try_now().map_or(Duration::ZERO, |time| time.as_duration());
        *START + own + Duration::from_micros(ALL_MICROSECONDS.load(Relaxed))
    }
}

pub struct Effort {
    name: String,
    runs: AtomicU64,
    microseconds: AtomicU64,
}

impl Effort {
    pub fn new(name: String) -> Self {
        Self { name, runs: 0.into(), microseconds: 0.into() }
    }

    pub fn add(&self, cpu: Duration, asleep: Duration) {
        ALL_MICROSECONDS.fetch_add((cpu + asleep).as_micros() as u64, Relaxed);
        self.runs.fetch_add(1, Relaxed);
        self.microseconds.fetch_add((cpu + asleep).as_micros() as u64, Relaxed);
    }

    pub fn time(&self) -> Duration {
        Duration::from_micros(self.microseconds.load(Relaxed))
    }
}

impl Drop for Effort {
    fn drop(&mut self) {
        let (time, runs) = (self.time(), counted(*self.runs.get_mut(), "run"));
        log::debug!("{} took {time:.1?} in {runs}", self.name);
    }
}
