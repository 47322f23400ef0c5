//! Where no edit mends the solution: the lines whose edits have come closest.

use std::collections::BTreeMap;

use anyhow::Result;
use log::debug;
use rayon::prelude::*;

use super::edits::Candidate;
use super::examples::{Examples, Test};
use super::mutants::Mutant;
use crate::engine::Deadline;

const SHOWN: usize = 3;
/// Each edit that has mended something is run on so many failing inputs, and so many passing ones.
const FAILING_IN_PANEL: usize = 10;
const PASSING_IN_PANEL: usize = 14;
/// How much an edit's odds count, beside how close it has come.
const WEIGHT_OF_ODDS: f64 = 0.05;

/// An edit that has mended some of the failing inputs.
pub struct Closeness {
    pub candidate: Candidate,
    pub mended: usize,
    pub failing: usize,
    pub spoilt: usize,
}

impl Closeness {
    /// Ochiai's coefficient, from fault localisation, with a little more for a likely edit.
    fn score(&self) -> f64 {
        let Self { mended, failing, spoilt, .. } = *self;
        let ochiai = mended as f64 / ((failing * (mended + spoilt)).max(1) as f64).sqrt();
        ochiai * self.candidate.odds.powf(WEIGHT_OF_ODDS)
    }
}

/// How close each of these edits comes, for as many as the time allows.
pub fn measure(
    partial: &[(Candidate, Mutant)],
    examples: &Examples<'_>,
    deadline: Deadline<'_>,
) -> Result<Vec<Closeness>> {
    let panel = |is_right: bool, most: usize| {
        let all =
            Vec::from_iter(examples.tests.iter().filter(|test| test.grade.is_right == is_right));
        Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(most).max(1)))
    };
    let (failing, passing) = (panel(false, FAILING_IN_PANEL), panel(true, PASSING_IN_PANEL));
    let right_on = |mutant: &Mutant, tests: &[&Test]| -> Result<usize> {
        tests.iter().map(|test| Ok(usize::from(examples.grade(mutant, test)?.is_right))).sum()
    };
    let closeness = |(candidate, mutant): &(Candidate, Mutant)| {
        let (mended, spoilt) =
            (right_on(mutant, &failing)?, passing.len() - right_on(mutant, &passing)?);
        let (line, kind, odds) = (candidate.line(), candidate.kind, candidate.odds);
        debug!(
            "line {line}, {kind:?} at {odds:.3}: mends {mended} of {}, spoils {spoilt} of {}",
            failing.len(),
            passing.len()
        );
        Ok(Closeness { candidate: candidate.clone(), mended, failing: failing.len(), spoilt })
    };
    partial.iter().take_while(|_| !deadline.has_passed()).par_bridge().map(closeness).collect()
}

/// Up to three lines, the likeliest first, each with its closest edit if that has mended anything.
/// The line of an edit that nothing has refuted is the first, and that of the cause at least the second.
/// `sway` has, for each line, the odds of the edits that have changed the counterexample's output.
pub fn likeliest(
    mut close: Vec<Closeness>,
    [of_survivor, of_cause]: [Option<usize>; 2],
    sway: &BTreeMap<usize, f64>,
) -> Vec<(usize, Option<Closeness>)> {
    close.retain(|one| one.mended > 0);
    close.sort_by(|one, other| {
        other
            .score()
            .total_cmp(&one.score())
            .then(one.candidate.line().cmp(&other.candidate.line()))
    });
    let mut swaying = Vec::from_iter(sway);
    swaying.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    debug!("the lines that sway the output: {swaying:.2?}");
    let mut all = Vec::from_iter(close.into_iter().map(|one| (one.candidate.line(), Some(one))));
    let mut lines: Vec<(usize, Option<Closeness>)> = Vec::new();
    for (line, rank) in [(of_cause, 1), (of_survivor, 0)] {
        let Some(line) = line else { continue };
        let own = all.iter().position(|(other, _)| *other == line);
        let lead = own.map_or((line, None), |at| all.remove(at));
        all.insert(rank.min(own.unwrap_or(all.len())), lead);
    }
    for lead in all.into_iter().chain(swaying.into_iter().map(|(line, _)| (*line, None))) {
        if lines.len() < SHOWN && lines.iter().all(|(line, _)| *line != lead.0) {
            lines.push(lead);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::edits::Kind;
    use crate::program::edits::Edit;

    fn close(line: usize, mended: usize, spoilt: usize) -> Closeness {
        let (edit, lines) = (Edit::new(0, 0..0, ""), line..line + 1);
        let candidate = Candidate { edit, kind: Kind::Term, odds: 1.0, reach: 0..0, lines };
        Closeness { candidate, mended, failing: 10, spoilt }
    }

    #[test]
    fn a_line_comes_closer_by_mending_more_and_spoiling_less_and_is_shown_once() {
        let lines = |close, known| {
            let sway = BTreeMap::from([(7, 1.0), (8, 2.0), (2, 9.0)]);
            Vec::from_iter(likeliest(close, known, &sway).into_iter().map(|(line, _)| line))
        };
        let all = || {
            vec![close(1, 10, 14), close(2, 9, 0), close(2, 8, 0), close(3, 1, 0), close(4, 0, 0)]
        };
        assert_eq!(lines(all(), [None, None]), [2, 1, 3]);
        assert_eq!(lines(all(), [None, Some(6)]), [2, 6, 1]);
        assert_eq!(lines(all(), [Some(3), Some(2)]), [3, 2, 1]);
        assert_eq!(lines(vec![close(2, 1, 0)], [None, None]), [2, 8, 7]);
    }
}
