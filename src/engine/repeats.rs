//! Keeps a search from running an input that it has passed already.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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
}

/// Other cases, whose passes are noted.
pub struct WithoutRepeats<'a, C> {
    pub cases: &'a dyn Cases<C>,
    pub passed: &'a Passed,
    /// If not, repeats are still run.
    pub skips: bool,
    /// How many it has skipped.
    pub repeats: AtomicU64,
}

impl<C: Case> Cases<C> for WithoutRepeats<'_, C> {
    fn make(&self, position: u64, spare: Option<C>) -> Result<Option<Made<C>>> {
        let Some(made) = self.cases.make(position, spare)? else { return Ok(None) };
        // A case that has passed warm may still fail as a judge would run it.
        if self.skips && !made.is_exact && self.passed.has(fingerprint(&made.case)) {
            self.repeats.fetch_add(1, Relaxed);
            return Ok(None);
        }
        Ok(Some(made))
    }

    fn name(&self, position: u64) -> String {
        self.cases.name(position)
    }

    fn passed(&self, position: u64, input: &Input<'_, C>) -> Result<()> {
        self.passed.add(fingerprint(input.case));
        self.cases.passed(position, input)
    }
}
