//! What the self-checks of one run have learnt, over all its inputs.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use super::Check;
use super::sightings::Sighting;

/// What is known of the overflows at one place. Each kind overrules those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overflow {
    /// A wider copy printed the same.
    Cleared,
    /// It happened on an input for which no answer is known.
    Unexplained,
    WhereRight,
}

#[derive(Default)]
pub struct Record(Mutex<Learnt>);

#[derive(Default)]
struct Learnt {
    passes: BTreeMap<Check, u64>,
    unsound: Vec<Check>,
    /// By site.
    overflows: BTreeMap<String, (Sighting, Overflow)>,
    has_found: bool,
}

impl Record {
    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.0.lock().expect("no holder panics")
    }

    pub fn pass(&self, check: Check) {
        *self.learnt().passes.entry(check).or_default() += 1;
    }

    pub fn passes(&self, check: Check) -> u64 {
        self.learnt().passes.get(&check).copied().unwrap_or(0)
    }

    pub fn find_unsound(&self, check: Check) {
        log::debug!("the check {check:?} is unsound for this program, and is dropped");
        self.learnt().unsound.push(check);
    }

    pub fn is_sound(&self, check: Check) -> bool {
        !self.learnt().unsound.contains(&check)
    }

    pub fn saw(&self, sighting: &Sighting, kind: Overflow) {
        let mut learnt = self.learnt();
        let known = learnt.overflows.get(&sighting.site);
        if known.is_none_or(|(_, known)| *known < kind) {
            learnt.overflows.insert(sighting.site.clone(), (sighting.clone(), kind));
        }
    }

    pub fn is_harmless(&self, sighting: &Sighting) -> bool {
        matches!(self.learnt().overflows.get(&sighting.site), Some((_, Overflow::WhereRight)))
    }

    pub fn overflows(&self) -> Vec<(Sighting, Overflow)> {
        self.learnt().overflows.values().cloned().collect()
    }

    pub fn has_found(&self) -> bool {
        self.learnt().has_found
    }

    pub fn note_a_find(&self) {
        self.learnt().has_found = true;
    }
}
