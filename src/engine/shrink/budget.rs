//! What shrinking may spend. Budgets are in the units of [`crate::engine::solver::Solver::cost`],
//! so every machine stops at the same place.

use crate::engine::Counters;

/// About 25 seconds of one core, if every call costs what its language usually does.
pub const EDITS: u64 = 2_500_000_000;
/// A pass that spends this without success gives way to the next.
const ONE_PASS: u64 = EDITS / 12;
/// For each round of fresh cases.
const FRESH: u64 = 150_000_000;
pub const ENUMERATION: u64 = 900_000_000;
pub const HURRIED_ENUMERATION: u64 = ENUMERATION / 4;
/// So that a time failure is waited for only six times.
const SLOW_CALL: u64 = EDITS / 6;

/// Where candidates come from. Fresh cases are valid already; neither they nor enumerated ones recur.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Candidates {
    Edits,
    Fresh,
    Enumeration,
}

/// What one batch of candidates cost, and what became of them.
#[derive(Default)]
pub struct Spending {
    pub cost: u64,
    pub slow_calls: u64,
    pub missed: u64,
    pub undecided: u64,
    pub rejected: Vec<u64>,
    pub first_error: Option<anyhow::Error>,
}

impl Counters for Spending {
    fn absorb(&mut self, later: Self) {
        self.cost += later.cost;
        self.slow_calls += later.slow_calls;
        self.missed += later.missed;
        self.undecided += later.undecided;
        self.rejected.extend(later.rejected);
        self.first_error = self.first_error.take().or(later.first_error);
    }
}

pub struct Budget {
    left: u64,
    left_for_pass: u64,
    is_timed: bool,
}

impl Budget {
    pub fn new(is_timed: bool) -> Self {
        Self { left: EDITS, left_for_pass: 0, is_timed }
    }

    pub fn start_pass(&mut self, source: Candidates) {
        self.left_for_pass = if source == Candidates::Fresh { FRESH } else { ONE_PASS };
    }

    /// How many candidates to try next. It is settled beforehand, so that the threads' pace cannot move it.
    pub fn batch(&self, source: Candidates, price: u64) -> u64 {
        let affordable = match source {
            _ if self.is_timed && self.left == 0 => return 0,
            // Its length was chosen to fit.
            Candidates::Enumeration => return u64::MAX,
            Candidates::Fresh => self.left_for_pass / price,
            Candidates::Edits => self.left_for_pass.min(self.left) / price,
        };
        if self.is_timed { affordable.min(1) } else { affordable }
    }

    /// Slow calls are what a timed goal is after, so there they end the whole job and not one pass.
    pub fn charge(&mut self, source: Candidates, spending: &Spending) {
        let (quick, slow) = (spending.cost, spending.slow_calls * SLOW_CALL);
        let (of_pass, of_all) = match (source, self.is_timed) {
            (Candidates::Edits, true) => (quick, quick + slow),
            (Candidates::Edits, false) => (quick + slow, quick + slow),
            (_, true) => (quick, slow),
            (_, false) => (quick + slow, 0),
        };
        self.left_for_pass = self.left_for_pass.saturating_sub(of_pass);
        self.left = self.left.saturating_sub(of_all);
    }
}
