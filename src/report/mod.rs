//! Outcomes and pictures as text: for people, for scripts, and for CI servers.

pub mod drawing;
#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
mod outputs;
pub mod svg;
pub mod terminal;

use crate::session::{Outcome, Status};
use crate::text::grouped;

/// Fewer cases than this may well share one answer by chance.
const TELLING_RUN: u64 = 50;

/// Ways to see a failure again.
#[derive(Default)]
pub struct Commands {
    /// Needs the saved case.
    pub replay: Option<String>,
    /// Needs nothing that this run wrote.
    pub from_scratch: Option<String>,
}

/// Reasons to trust a clean run less than its exit code suggests.
pub fn warnings(outcome: &Outcome) -> Vec<String> {
    let tally = &outcome.tally;
    let total = grouped(tally.compared + tally.unjudged + tally.discarded);
    let mut warnings = Vec::new();
    if outcome.status() != Status::Agreed || outcome.seed.is_none() {
        return warnings;
    }
    if tally.unjudged > tally.compared {
        warnings.push(format!(
            "most cases ({} of {total}) were too large for the reference and went unjudged; make them smaller (with a spec, as in --max n=8)",
            grouped(tally.unjudged)
        ));
    }
    if tally.validity_unknown > 0 {
        warnings.push(format!("warning: the program crashed or hit a limit on {}, but the reference was too slow to say whether that input is valid; a --validator can", crate::text::counted(tally.validity_unknown, "unjudged case")));
    }
    if tally.discarded > tally.compared {
        warnings.push(format!(
            "the reference called most cases invalid ({} of {total})",
            grouped(tally.discarded)
        ));
    }
    if tally.compared >= TELLING_RUN && tally.answers_are_all_alike() {
        warnings.push("every case had the same answer, so this run says little; check the reference and the inputs".to_owned());
    }
    warnings
}
