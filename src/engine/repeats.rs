//! Keeps a search from running an input that it has passed already.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use rustc_hash::FxBuildHasher;

use super::search::{Cases, Made};
use super::{Case, Input};

/// Several times what a default search runs. A longer one forgets some inputs, and so its memory stays flat.
const SLOTS: usize = 1 << 19;
const SLOTS_PER_INPUT: usize = 4;

/// A hash whose bits are all equally good. The first hash is quick, and the second spreads it.
pub(super) fn fingerprint(case: &impl Case) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(FxBuildHasher.hash_one(case))
}

/// The fingerprints of the inputs that have passed. An empty slot holds 0.
pub struct Passed(Vec<AtomicU64>);

impl Default for Passed {
    fn default() -> Self {
        Self(std::iter::repeat_with(AtomicU64::default).take(SLOTS + SLOTS_PER_INPUT).collect())
    }
}

impl Passed {
    fn slots(&self, fingerprint: u64) -> &[AtomicU64] {
        &self.0[fingerprint as usize % SLOTS..][..SLOTS_PER_INPUT]
    }

    fn has(&self, fingerprint: u64) -> bool {
        self.slots(fingerprint).iter().any(|slot| slot.load(Relaxed) == fingerprint)
    }

    fn add(&self, fingerprint: u64) {
        let slots = self.slots(fingerprint);
        let free = slots.iter().find(|slot| [0, fingerprint].contains(&slot.load(Relaxed)));
        free.unwrap_or(&slots[0]).store(fingerprint, Relaxed);
    }

    fn remove(&self, fingerprint: u64) {
        for slot in self.slots(fingerprint) {
            _ = slot.compare_exchange(fingerprint, 0, Relaxed, Relaxed);
        }
    }
}

/// Other cases, whose passes are noted.
pub struct WithoutRepeats<'a, C> {
    cases: &'a dyn Cases<C>,
    passed: &'a Passed,
    /// If not, repeats are still run.
    skips: bool,
    /// Each position that has passed, with its fingerprint, or that was skipped.
    log: Mutex<Vec<(u64, Option<u64>)>>,
}

impl<'a, C> WithoutRepeats<'a, C> {
    pub fn new(cases: &'a dyn Cases<C>, passed: &'a Passed, skips: bool) -> Self {
        Self { cases, passed, skips, log: Mutex::default() }
    }

    fn log(&self) -> MutexGuard<'_, Vec<(u64, Option<u64>)>> {
        self.log.lock().expect("no holder panics")
    }

    /// How many it has skipped.
    pub fn repeats(&self) -> u64 {
        self.log().iter().filter(|(_, passed)| passed.is_none()).count() as u64
    }
}

impl<C: Case> Cases<C> for WithoutRepeats<'_, C> {
    fn make(&self, position: u64, spare: Option<C>) -> Result<Option<Made<C>>> {
        let Some(made) = self.cases.make(position, spare)? else { return Ok(None) };
        // A case that has passed warm may still fail as a judge would run it.
        if self.skips && !made.is_exact && self.passed.has(fingerprint(&made.case)) {
            self.log().push((position, None));
            return Ok(None);
        }
        Ok(Some(made))
    }

    fn name(&self, position: u64) -> String {
        self.cases.name(position)
    }

    fn passed(&self, position: u64, input: &Input<'_, C>) -> Result<()> {
        let fingerprint = fingerprint(input.case);
        self.passed.add(fingerprint);
        self.log().push((position, Some(fingerprint)));
        self.cases.passed(position, input)
    }

    fn forget_from(&self, first: u64) {
        let mut log = self.log();
        let forgotten = log.extract_if(.., |(position, _)| *position >= first);
        forgotten.filter_map(|(_, passed)| passed).for_each(|passed| self.passed.remove(passed));
    }
}
