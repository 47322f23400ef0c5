//! Remembers the edit that was offered for a source, so that `--apply` tries that one first.

use log::debug;

use super::edits::{self, Candidate};
use crate::program::Program;

/// The offered edit is so many times likelier than any other, which puts it before the shared builds too.
const HEAD_START: f64 = 100.0;

fn name_of(Candidate { edit, .. }: &Candidate) -> String {
    format!("{:?} {}", edit.span, edit.text)
}

pub fn remember(solution: &Program, candidate: &Candidate) {
    if let Some(cache) = solution.cache() {
        cache.keep_note(solution.text(), &name_of(candidate));
    }
}

/// `candidates` has the likeliest first.
pub fn put_first(solution: &Program, candidates: &mut [Candidate]) {
    let Some(name) = solution.cache().and_then(|cache| cache.note(solution.text())) else { return };
    if let Some(offered) = candidates.iter().position(|candidate| name_of(candidate) == name) {
        debug!("the edit that was offered before goes first");
        candidates[offered].odds = HEAD_START * candidates[0].odds;
        edits::sort_by_odds(candidates);
    }
}
