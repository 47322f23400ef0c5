//! Probes numbered items on all workers, with the result that one worker would have got.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Deadline;
use crate::interrupt;

/// Workers size their claims to take about this long: rare enough not to contend for the lock,
/// short enough that nobody idles at the end.
const CLAIM_TIME: Duration = Duration::from_micros(400);
/// The same where a claim's cases go to programs in batches, which have to be worth a call.
const BATCH_CLAIM_TIME: Duration = Duration::from_millis(8);
const LARGEST_CLAIM: u64 = 512;

/// What the probes have counted. Only items before the hit, and the hit itself, are included.
pub trait Counters: Default + Send {
    fn absorb(&mut self, later: Self);

    /// How many of the items that it counts are worth showing as progress.
    fn progress(&self, items: u64) -> u64 {
        items
    }
}

pub struct Scan<L, H> {
    pub counters: L,
    /// The lowest item whose probe found something or failed.
    pub hit: Option<(u64, Result<H>)>,
    /// All items below this were probed, unless there is a hit.
    pub reached: u64,
}

/// One item's view of the scan.
pub struct Probe<'a, L, S> {
    pub item: u64,
    /// The items that this worker probes in a row, this one among them.
    pub claim: &'a Range<u64>,
    pub counters: &'a mut L,
    /// The worker's own, kept from item to item.
    pub scratch: &'a mut S,
    /// Turns true once a lower item has hit.
    pub abandoned: &'a dyn Fn() -> bool,
}

struct Merge<L, H> {
    result: Scan<L, H>,
    /// Finished claims that wait for an earlier one, by their start.
    waiting: FxHashMap<u64, Scan<L, H>>,
}

impl<L: Counters, H> Merge<L, H> {
    fn add(&mut self, start: u64, part: Scan<L, H>) {
        self.waiting.insert(start, part);
        while self.result.hit.is_none()
            && let Some(part) = self.waiting.remove(&self.result.reached)
        {
            self.result.counters.absorb(part.counters);
            self.result.hit = part.hit;
            self.result.reached = part.reached;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claims {
    /// One worker takes them all, for probes that time something and must not compete.
    Alone,
    Brief,
    /// They are long enough to be run in batches.
    ForBatches,
}

pub struct ParallelScan<'a> {
    /// No new claim starts after this.
    pub deadline: Deadline<'a>,
    pub claims: Claims,
    /// Told how many items each claim had.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

impl ParallelScan<'_> {
    pub fn scan<L: Counters, S: Default, H: Send>(
        &self,
        items: Range<u64>,
        probe: impl Fn(Probe<'_, L, S>) -> Result<Option<H>> + Sync,
    ) -> Scan<L, H> {
        let unclaimed = AtomicU64::new(items.start);
        let lowest_hit = AtomicU64::new(items.end);
        let merge = Mutex::new(Merge {
            result: Scan { counters: L::default(), hit: None, reached: items.start },
            waiting: FxHashMap::default(),
        });
        let work = || {
            let mut scratch = S::default();
            let mut size = 1;
            let mut now = self.deadline.clock.now();
            while !self.deadline.has_passed() {
                let start = unclaimed.fetch_add(size, Relaxed);
                let claim = start..(start + size).min(lowest_hit.load(Relaxed));
                if claim.is_empty() {
                    break;
                }
                let mut counters = L::default();
                let hit = claim.clone().find_map(|item| {
                    let abandoned = &|| lowest_hit.load(Relaxed) < item;
                    let view = Probe {
                        item,
                        claim: &claim,
                        counters: &mut counters,
                        scratch: &mut scratch,
                        abandoned,
                    };
                    let found = interrupt::check().and_then(|()| probe(view)).transpose()?;
                    lowest_hit.fetch_min(item, Relaxed);
                    Some((item, found))
                });
                let done = counters.progress(claim.end - claim.start);
                (self.progress)(done);
                let part = Scan { counters, hit, reached: claim.end };
                merge.lock().expect("no holder panics").add(claim.start, part);
                let before = std::mem::replace(&mut now, self.deadline.clock.now());
                // Items that were passed over say nothing of how long the next will take.
                if done > 0 {
                    size = self.next_size(size, now - before);
                }
            }
        };
        self.run(&work);
        merge.into_inner().expect("no holder panics").result
    }

    /// A claim at most doubles, and after a slow one it is at once as small as it has to be.
    fn next_size(&self, size: u64, took: Duration) -> u64 {
        let aim = if self.claims == Claims::ForBatches { BATCH_CLAIM_TIME } else { CLAIM_TIME };
        let fitting = size as f64 * aim.div_duration_f64(took).min(2.0);
        (fitting.round() as u64).clamp(1, LARGEST_CLAIM)
    }

    /// Not generic, so that the thread pool's code is compiled once.
    fn run(&self, work: &(dyn Fn() + Sync)) {
        if self.claims == Claims::Alone {
            work();
        } else {
            rayon::broadcast(|_| work());
        }
    }
}
