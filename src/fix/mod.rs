//! From a counterexample to one edit that mends the solution.
//!
//! [`edits`] proposes them, [`mutants`] makes each a program, [`examples`] drops most within a few
//! runs, and [`hunt`] searches against the rest until one has earned a pass.

mod apply;
mod code;
mod edits;
mod examples;
mod hunt;
mod leads;
mod mutants;
mod offered;
mod queue;
mod reading;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use self::code::Lines;
use self::edits::Kind;
use self::hunt::Hunt;
use crate::corpus::{About, Folder};
use crate::engine::{Deadline, SEED_LIMIT, Verdict, WallClock};
use crate::events::Events;
use crate::interrupt;
use crate::package::Definition;
use crate::program::edits::Edit;
use crate::program::{Snapshot, scratch_folder};
use crate::session::plan::Order;
use crate::session::{
    self, Evidence, Finding, Grounds, Harness, Outcome, Request, Workplace, conclude,
};

/// By default the hunt is stopped then, which leaves the report the rest of a minute.
const LONGEST_COMMAND: Duration = Duration::from_secs(58);

/// What has come of looking for a fix.
#[derive(Default)]
pub struct Repair {
    /// The solution's name.
    pub solution: String,
    /// Why no edit was tried, as a sentence.
    pub refusal: Option<String>,
    pub tried: u64,
    /// How many edits there was no time for.
    pub untried: u64,
    /// With more time, a fix might have been found.
    pub lacks_time: bool,
    pub fix: Option<Fix>,
    /// An edit that no proof has refuted, and why it has still no pass.
    pub unproved: Option<(Change, String)>,
    /// Where there is no fix: the likeliest lines first.
    pub leads: Vec<Lead>,
    /// An input one edit from the counterexample, on which the solution is right.
    pub near: Option<Vec<u8>>,
}

/// A whole line, before and after an edit.
#[derive(Clone, serde::Serialize)]
pub struct Change {
    pub line: usize,
    pub before: String,
    pub after: String,
}

pub struct Fix {
    pub change: Change,
    /// The edits that have passed the same trials, apart from the last search.
    pub others: Vec<Change>,
    /// The search of the mended source.
    pub pass: Outcome,
    /// Where the old source is kept, once the fix has been written.
    pub backup: Option<PathBuf>,
    path: PathBuf,
    original: Vec<u8>,
    mended: Vec<u8>,
}

pub struct Lead {
    pub line: usize,
    pub text: String,
    pub closest: Option<Closest>,
}

/// A line's closest edit.
pub struct Closest {
    pub after: String,
    /// Of so many failing inputs, it mends so many.
    pub failing: usize,
    pub mended: usize,
    /// How many passing inputs it fails on.
    pub spoilt: usize,
}

impl Repair {
    /// The solution's name, the fix and the old source's path, if the fix has been written.
    pub fn applied(&self) -> Option<(&str, &Fix, &Path)> {
        let fix = self.fix.as_ref()?;
        Some((&self.solution, fix, fix.backup.as_deref()?))
    }

    /// A refusal is all that the report shows, so the minute is one only if there is nothing else to say.
    fn run_out_of_time(&mut self) {
        self.lacks_time |= self.fix.is_none();
        if self.tried == 0 && self.leads.is_empty() && self.near.is_none() {
            let advice = "the minute is over, so run this again with --time 30s";
            self.refusal.get_or_insert(advice.to_owned());
        }
    }

    /// Why no edit was tried, why the best has no pass, or that the time has ended first.
    pub fn hindrance(&self) -> Option<String> {
        let of_the_best = self.unproved.as_ref().map(|(_, why)| why.clone());
        let of_the_time = self.lacks_time.then(|| {
            "the time ended before a fix was found, so run this again with a longer --time"
                .to_owned()
        });
        self.refusal.clone().or(of_the_best).or(of_the_time)
    }
}

impl Change {
    fn of(source: &str, edit: &Edit) -> Self {
        let lines = Lines::of(source);
        let whole = lines.around(edit.span.start);
        let after =
            [&source[whole.start..edit.span.start], &edit.text, &source[edit.span.end..whole.end]];
        let [before, after] =
            [&source[whole], &after.concat()].map(|line| line.trim_end_matches('\r').to_owned());
        Self { line: lines.number_at(edit.span.start), before, after }
    }
}

/// The search that has found the counterexample, as far as it takes to make another like it.
pub struct Task<'a> {
    pub definition: &'a Definition,
    pub request: &'a Request,
    pub order: Order,
    pub place: &'a Workplace,
    pub is_strict: bool,
    /// When the command began.
    pub start: Instant,
    pub events: &'a Events,
}

impl Task<'_> {
    /// `None` if the search has found nothing to mend.
    pub fn repair(&self, harness: &dyn Harness, evidence: &mut Evidence) -> Result<Option<Repair>> {
        let Some(finding) = evidence.findings().first().filter(|_| !evidence.interrupted) else {
            return Ok(None);
        };
        let mut repair = Repair { solution: finding.solver.clone(), ..Repair::default() };
        repair.refusal = refusal(finding, &evidence.grounds);
        if repair.refusal.is_some() {
            return Ok(Some(repair));
        }
        let has_judge = has_judge(&evidence.grounds);
        let (lent, was_stopped) = interrupt::after(self.time_left(), || {
            harness.lend(self.place, &mut |bench| {
                let solution = bench.solution().context("there is no program to edit")?;
                Hunt::new(self, bench, solution, finding, has_judge).run(&mut repair)
            })
        });
        if was_stopped {
            repair.run_out_of_time();
        }
        evidence.interrupted |= interrupt::raised();
        evidence.errors.extend(lent?.errors);
        Ok(Some(repair))
    }

    /// A search of the user's own length is never cut short.
    fn time_left(&self) -> Duration {
        match (self.order.selection.time, self.order.selection.iters) {
            (None, None) => LONGEST_COMMAND.saturating_sub(self.start.elapsed()),
            _ => Duration::MAX,
        }
    }

    /// Searches the solution as it would be with this source, on new cases and the saved ones.
    /// What fails is a fault of the edit, and so is saved only in a copy of the corpus.
    fn search_mended(&self, snapshot: Snapshot, finding: &Finding) -> Result<Outcome> {
        let scratch = scratch_folder()?;
        let copy = Folder::new(&self.place.corpus, &self.definition.name, None)?
            .copy_to(scratch.path())?;
        if finding.path.is_err() {
            let answer = finding.expected.as_ref().map(|(answer, _)| &answer[..]);
            copy.save(&finding.input, answer, About::current())?;
        }
        let request = Request { snapshot: Some(Arc::new(snapshot)), ..self.request.clone() };
        let mut order = Order { is_fresh: false, case: None, ..self.order };
        order.selection.seed = (order.selection.seed + 1) % SEED_LIMIT;
        let place = Workplace { corpus: scratch.path().to_owned(), jobs: self.place.jobs };
        let events = &self.events.only_progress();
        let mut evidence =
            session::open(self.definition, &request, events)?.search(&order, &place)?;
        // Without a reference, only what a self-check can prove is mended, and no more is claimed.
        evidence.grounds.wants_no_reference = true;
        Ok(conclude(evidence, self.is_strict))
    }
}

/// Whether a reference or a checker can tell a right output from a wrong one.
fn has_judge(grounds: &Grounds) -> bool {
    !grounds.lacks_checker && (!grounds.lacks_reference || grounds.has_judging_program)
}

/// Why no edit can be tried against this failure, if none can.
pub fn refusal(finding: &Finding, grounds: &Grounds) -> Option<String> {
    let has_known_cure =
        finding.cause.as_ref().is_some_and(|cause| !Kind::cures_of(cause.kind).is_empty());
    let why = if !grounds.is_editable {
        &format!("{} is not a source file in C, C++, Java or Python", finding.solver)
    } else if finding.doubt.is_some() {
        "this is only a suspect, so first settle it as Next says"
    } else if finding.fault.verdict == Verdict::Flaky {
        "it fails only at times, so no run could show that an edit has mended it"
    } else if has_judge(grounds) || has_known_cure {
        return None;
    } else if grounds.lacks_checker {
        &format!(
            "nothing could tell a right edit from a wrong one, so write a checker{}",
            grounds.named("check")
        )
    } else {
        &format!(
            "nothing could tell a right edit from a wrong one, so write a brute force{}",
            grounds.named("brute")
        )
    };
    Some(why.to_owned())
}

fn after(time: Duration) -> Deadline<'static> {
    Deadline::never(&WallClock).within(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal_after_the_minute(mut repair: Repair) -> Option<String> {
        repair.run_out_of_time();
        assert!(repair.lacks_time);
        repair.refusal
    }

    #[test]
    fn the_end_of_the_minute_hides_nothing_that_has_been_found() {
        let lead = Lead { line: 1, text: "print(1)".to_owned(), closest: None };
        let findings = [
            Repair { leads: vec![lead], ..Repair::default() },
            Repair { near: Some(b"1\n".to_vec()), ..Repair::default() },
            Repair { tried: 1, ..Repair::default() },
        ];
        for repair in findings {
            assert_eq!(refusal_after_the_minute(repair), None);
        }
        let refused = Repair { refusal: Some("unsafe".to_owned()), ..Repair::default() };
        assert_eq!(refusal_after_the_minute(refused).unwrap(), "unsafe");
        assert!(refusal_after_the_minute(Repair::default()).unwrap().contains("--time 30s"));
    }

    #[test]
    fn a_hunt_that_the_time_has_ended_is_told_from_one_that_has_tried_every_edit() {
        let mut repair = Repair { tried: 1, ..Repair::default() };
        assert_eq!(repair.hindrance(), None);
        repair.run_out_of_time();
        assert!(repair.hindrance().unwrap().starts_with("the time ended"));
    }
}
