//! Outcomes and pictures as text: for people, for scripts, and for CI servers.

mod check;
mod debug;
pub mod drawing;
pub mod fix;
#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
mod models;
mod outputs;
mod pass;
pub mod svg;
pub mod terminal;

use crate::session::{Finding, Next, Origin, Outcome};

/// The commands that a report offers.
#[derive(Default)]
pub struct Commands {
    /// Runs the saved cases.
    pub replay: Option<String>,
    /// For each finding's origin, a command that needs nothing that this run wrote.
    pub redo: Vec<(Origin, String)>,
    /// Runs a whole check again, or prints the slowest case.
    pub from_scratch: Option<String>,
    /// Tests more than a pass did, or enough to settle a run that was short of time.
    pub further: Option<String>,
    /// Would look for an edit that mends the solution.
    pub fix: Option<String>,
    /// Would write the edit that has been found.
    pub apply: Option<String>,
    /// Would ask a language model for what the run lacked.
    pub assist: Option<String>,
}

impl Commands {
    fn redo_of(&self, finding: &Finding) -> Option<&String> {
        let own = self.redo.iter().find(|(origin, _)| *origin == finding.origin);
        own.map(|(_, command)| command).or(self.from_scratch.as_ref())
    }

    fn step(&self, next: &Next) -> String {
        match next {
            Next::Advice(advice) => advice.clone(),
            Next::SearchFor(_) => self.further.clone().unwrap_or("search for longer".to_owned()),
        }
    }

    /// The one step that would settle an undecided run.
    fn next_step(&self, outcome: &Outcome) -> Option<String> {
        outcome.doubts.first().map(|doubt| self.step(&doubt.next))
    }
}
