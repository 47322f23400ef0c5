//! `stress check`: every labelled solution on the package's tests, and then on new cases.
//! This fills in [the table](super::table), which decides.

mod export;
mod new_cases;
mod own_tests;
mod witness;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
pub use witness::Referee;

use super::evidence::{Checked, Evidence, Work};
use super::finding::{Finding, Origin};
use super::parts::Parts;
use super::save::Found;
use super::table::{self, Row, Standing};
use super::{Session, warnings};
use crate::engine::{
    BoxedSolver, Deadline, Hit, Judge, Objection, Oracle, Problem, Reply, Selection,
};
use crate::interrupt;
use crate::package::setter::{Setter, Timing};
use crate::program::{Program, ProgramGuide};
use crate::warning::Warning;

/// For each solution, unless the check is thorough.
const SHRINKING_TIME: Duration = Duration::from_secs(10);
/// A right solution is not blamed for a limit that it has set itself, until it takes this many times that.
const SELF_SET_MARGIN: u32 = 2;

pub struct Check<'a, P: Problem> {
    pub session: &'a Session<'a, P>,
    /// Its solutions are the table's rows.
    pub parts: &'a Parts,
    pub referee: Referee<'a, P::Case>,
    pub guide: &'a (dyn Fn(&Program) -> ProgramGuide<'a> + Sync),
    pub selection: &'a Selection,
    pub setter: Option<&'a Setter>,
}

impl<P: Problem> Check<'_, P> {
    /// With `export`, the inputs that catch what the tests miss are written to that folder.
    pub fn run(&self, export: Option<&Path>) -> Evidence {
        let rows = self
            .parts
            .solutions
            .iter()
            .map(|solution| Row::new(solution.name.clone(), solution.label.clone()));
        let mut checked = Checked {
            seed: self.selection.seed,
            rows: rows.collect(),
            unbuilt: self.parts.errors.len() as u64,
            ..Checked::default()
        };
        let evidence = self.session.run(&mut || {
            self.run_tests(&mut checked)?;
            let start = self.session.clock.now();
            let result = self.run_new_cases(&mut checked);
            checked.elapsed = self.session.clock.now() - start;
            result?;
            ensure!(
                checked.tests + checked.tally.cases() > 0,
                "nothing was compared: there is no valid test, and no new case could be made"
            );
            if let Some(folder) = export {
                self.export(folder, &mut checked)?;
            }
            Ok(self.warnings(&checked))
        });
        Evidence { work: Work::Check(Box::new(checked)), ..evidence }
    }

    /// Set if the time limit is left to be measured.
    fn timing(&self) -> Option<Timing> {
        self.setter?.timing
    }

    /// Under the time limit that follows from the slowest test so far, if none is stated.
    fn program(&self, at: usize, checked: &Checked) -> Program {
        let program = &self.parts.solutions[at].program;
        let margin = if checked.rows[at].label.is_right { SELF_SET_MARGIN } else { 1 };
        match self.timing() {
            Some(timing) => program.with_time_limit(margin * timing.limit(checked.slowest_test)),
            None => program.clone(),
        }
    }

    fn solver(&self, at: usize, checked: &Checked) -> BoxedSolver<P::Case> {
        self.parts.solver(self.program(at, checked))
    }

    fn oracle(&self, at: usize, checked: &Checked, on_crash: Reply) -> Oracle<P::Case> {
        Oracle::on_trial(self.solver(at, checked), !checked.rows[at].never_fails(), on_crash)
    }

    fn never(&self) -> Deadline<'_> {
        Deadline::never(self.session.clock)
    }

    /// Gives the row of the solution at `at` its counterexample, once the row has the verdict.
    fn record(
        &self,
        at: usize,
        hit: Hit<P::Case>,
        origin: Origin,
        checked: &mut Checked,
    ) -> Result<()> {
        let row = &checked.rows[at];
        let is_expected =
            row.label.is_right && row.label.permitted.contains(&hit.failure.fault.verdict);
        match &hit.failure.objection {
            Some(Objection::Failure(how)) if row.standing() == Standing::Undecided => {
                let place = if let Origin::File(test) = &origin {
                    test.display().to_string()
                } else {
                    "a new case".to_owned()
                };
                checked
                    .flaws
                    .push(format!("{} could not be judged on {place}, since {how}", row.name));
            }
            _ if is_expected => {}
            _ => checked.rows[at].finding = self.shrunk(at, hit, origin, checked)?,
        }
        self.parts.solutions[at].program.rest();
        interrupt::check()
    }

    fn shrunk(
        &self,
        at: usize,
        hit: Hit<P::Case>,
        origin: Origin,
        checked: &Checked,
    ) -> Result<Option<Finding>> {
        let reference = table::reference(&checked.rows);
        let oracle = reference.map(|reference| self.oracle(reference, checked, Reply::Invalid));
        let candidate = &*self.solver(at, checked);
        // A smaller input is new, so the reference may be the one that is wrong on it.
        let is_witness =
            |&other: &usize| Some(other) != reference && checked.rows[other].never_fails();
        let witness = (0..checked.rows.len()).find(is_witness);
        let witness = witness.map(|witness| self.solver(witness, checked));
        let checker = &Referee { checker: self.referee.checker, witness };
        let judge = Judge::new(candidate, oracle.as_ref(), checker);
        let deadline = if self.session.is_hurried {
            self.never().within(SHRINKING_TIME)
        } else {
            self.never()
        };
        let is_generated = self.session.problem.is_from_generator(&hit.case);
        let is_vouched_for = is_generated || matches!(origin, Origin::File(_));
        self.session.settle(
            &judge,
            Found { case: hit.case, failure: hit.failure, origin, is_vouched_for },
            deadline,
        )
    }

    fn warnings(&self, checked: &Checked) -> Vec<Warning> {
        let mut all = Vec::new();
        for row in &checked.rows {
            let own =
                row.finding.iter().flat_map(|finding| warnings::of_finding(finding, &self.referee));
            all.extend(
                own.map(|own| Warning { message: format!("{}: {}", row.name, own.message), ..own }),
            );
        }
        let open = checked.rows.iter().filter(|row| row.is_open()).count();
        if open > 1 && checked.tally.cases() > 0 {
            all.extend(warnings::of_inputs(self.session.problem, self.selection, &checked.tally));
            all.extend(warnings::of_trials(&checked.tally, true));
            if self.parts.interactor.is_none() {
                all.extend(warnings::of_answers(&checked.tally, &checked.guided));
            }
        }
        all
    }
}
