//! Warm start: a program is started once and serves many cases. Here it is decided whether to trust that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use log::debug;

use crate::engine::{IsFine, Run, Start};
use crate::events::Events;

/// The first runs of each kind of start are repeated cold and compared, to notice a failure that it would hide.
const PROBATION_RUNS: u64 = 3;
/// Where memory is reused, state may pile up. So the sample goes on, and thins out to one run in this many.
const RUNS_PER_SAMPLE: u64 = 8_192;
const EARLY_SAMPLES: [u64; 5] = [8, 32, 128, 512, 2_048];
/// A program that fails half the time passes this many more runs only once in 64 tries.
const RUNS_TO_CLEAR: usize = 6;

/// How many cases a server gets, after so many in all. Its cases share a hash seed and addresses, so
/// servers are replaced: often at first, and then too seldom to cost much.
pub fn lifetime(start: Start, served: u64) -> u64 {
    served.clamp(16, if start == Start::Reused { 16_384 } else { 4_096 })
}

pub struct Trust {
    name: String,
    events: Events,
    /// The kinds of warm start that are left, with the one in use last.
    starts: Mutex<Vec<Start>>,
    /// How many runs have had the start that is in use.
    runs: AtomicU64,
    has_ended_batches: AtomicBool,
    discredited: AtomicU64,
    /// The program's start is neither sampled nor given up.
    pub is_settled: bool,
}

/// The number of the first run after this one that is to be repeated cold.
fn next_sample(start: Start, run: u64) -> u64 {
    match start {
        _ if run < PROBATION_RUNS => run + 1,
        Start::Reused => {
            let early = EARLY_SAMPLES.into_iter().find(|&sample| sample > run);
            early.unwrap_or((run + 1).next_multiple_of(RUNS_PER_SAMPLE))
        }
        Start::Warm | Start::Cold => u64::MAX,
    }
}

impl Trust {
    /// `starts` are the kinds of warm start that the program has, the quickest last.
    pub fn new(name: &str, starts: &[Start], events: &Events) -> Self {
        Self {
            name: name.to_owned(),
            events: events.clone(),
            starts: starts.to_vec().into(),
            runs: 0.into(),
            has_ended_batches: false.into(),
            discredited: 0.into(),
            is_settled: false,
        }
    }

    pub fn settled(&self) -> Self {
        Self { is_settled: true, ..Self::new(&self.name, &self.starts(), &self.events) }
    }

    fn starts(&self) -> MutexGuard<'_, Vec<Start>> {
        self.starts.lock().expect("no holder panics")
    }

    pub fn start(&self) -> Start {
        self.starts().last().copied().unwrap_or(Start::Cold)
    }

    /// Goes on with the next slower start, unless another worker has given this one up already.
    pub fn give_up(&self, start: Start, why: &str) {
        let (name, mut starts) = (&self.name, self.starts());
        if self.is_settled || starts.pop_if(|current| *current == start).is_none() {
            return;
        }
        self.runs.store(0, Relaxed);
        if starts.is_empty() {
            self.events
                .note(format!("{name} {why}, so it now runs cold: a new process for each case"));
        } else {
            debug!("{name} {why}, so it now gets a fork for each case");
        }
    }

    /// Counts these runs, and says whether the last of them is to be repeated cold.
    pub fn wants_sample(&self, start: Start, runs: u64) -> bool {
        if self.is_settled || start != self.start() {
            return false;
        }
        let before = self.runs.fetch_add(runs, Relaxed);
        next_sample(start, before) <= before + runs
    }

    /// Gives up a start that has been seen to change what the program does.
    pub fn discredit(&self, start: Start) {
        self.discredited.fetch_add(1, Relaxed);
        self.give_up(start, "behaves differently when started warm");
    }

    pub fn discredited(&self) -> u64 {
        self.discredited.load(Relaxed)
    }

    pub fn end_batches(&self) {
        self.has_ended_batches.store(true, Relaxed);
    }

    pub fn takes_batches(&self) -> bool {
        self.start() == Start::Reused
            && self.runs.load(Relaxed) >= PROBATION_RUNS
            && !self.has_ended_batches.load(Relaxed)
    }

    /// A run with this start was not fine, and a cold one was. The start is to blame, and is given up,
    /// if that happens again and further cold runs stay fine; otherwise the program acts at random.
    pub fn is_to_blame(
        &self,
        start: Start,
        on_each_server: impl IntoIterator<Item = Result<Run>>,
        cold: impl Fn() -> Result<Run>,
        is_fine: IsFine<'_>,
    ) -> Result<bool> {
        let mut has_repeated = false;
        for run in on_each_server {
            has_repeated = has_repeated || !is_fine(&run?)?;
        }
        // If another worker has just given this start up, those runs had another and say nothing.
        if !has_repeated && self.start() == start {
            // What an earlier case has left need not do its harm twice, so only forks can show that it was chance.
            if start == Start::Reused {
                self.give_up(start, "has failed once and then passed");
            }
            return Ok(false);
        }
        for _ in 0..RUNS_TO_CLEAR {
            if !is_fine(&cold()?)? {
                return Ok(false);
            }
        }
        self.discredit(start);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cold_sample_thins_out_and_goes_on_only_where_memory_is_reused() {
        let sampled = |start: Start| {
            let trust = Trust::new("", &[start], &Events::ignored());
            Vec::from_iter((1..=20_000).filter(|_| trust.wants_sample(start, 1)))
        };
        assert_eq!(sampled(Start::Warm), [1, 2, 3]);
        assert_eq!(sampled(Start::Reused), [1, 2, 3, 8, 32, 128, 512, 2_048, 8_192, 16_384]);
    }

    #[test]
    fn two_workers_who_give_up_one_start_go_down_one_step() {
        let trust = Trust::new("", &[Start::Warm, Start::Reused], &Events::ignored());
        assert!(trust.wants_sample(Start::Reused, PROBATION_RUNS) && trust.takes_batches());
        trust.give_up(Start::Reused, "");
        trust.give_up(Start::Reused, "");
        assert_eq!((trust.start(), trust.takes_batches()), (Start::Warm, false));
        assert!(trust.wants_sample(Start::Warm, 1));
    }
}
