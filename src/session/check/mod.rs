//! `stress check`: every labelled solution on the package's tests, and then on new cases.
//! This fills in [the table](super::table), which decides.

mod export;
mod new_cases;
mod own_tests;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::outcome::{Checked, Finding, Origin, Outcome, Work};
use super::parts::Parts;
use super::table::{self, Row, Standing};
use super::{Session, doubts};
use crate::engine::{
    Alone, BoxedSolver, Case, Checker, CheckerFailure, Deadline, Entrant, Hit, Input, Judge,
    Objection, Oracle, Output, Plan, Problem, Reply, Search,
};
use crate::interrupt;
use crate::package::setter::Timing;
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
    pub checker: Unfailing<'a, P::Case>,
    pub guide: &'a (dyn Fn(&Program) -> ProgramGuide<'a> + Sync),
    pub plan: &'a Plan,
    /// Set if the time limit is left to be measured.
    pub timing: Option<Timing>,
}

/// A checker whose failure is a verdict on one output, so that the other solutions still run.
pub struct Unfailing<'a, C>(pub &'a dyn Checker<C>);

impl<C: Case> Checker<C> for Unfailing<'_, C> {
    fn objection(
        &self,
        input: &Input<'_, C>,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Objection>> {
        self.0
            .objection(input, expected, actual)
            .or_else(|error| Ok(Some(Objection::Failure(error.downcast::<CheckerFailure>()?.0))))
    }

    fn judge_alone(&self, input: &Input<'_, C>, actual: &Output) -> Result<Alone> {
        self.0.judge_alone(input, actual)
    }

    fn cost(&self, elements: u64) -> u64 {
        self.0.cost(elements)
    }

    fn needs_answers(&self) -> bool {
        self.0.needs_answers()
    }
}

impl<P: Problem> Check<'_, P> {
    /// With `export`, the inputs that catch what the tests miss are written to that folder.
    pub fn run(&self, export: Option<&Path>) -> Outcome {
        let rows = self
            .parts
            .solutions
            .iter()
            .map(|solution| Row::new(solution.name.clone(), solution.label.clone()));
        let mut checked =
            Checked { seed: self.plan.seed, rows: rows.collect(), ..Checked::default() };
        let outcome = self.session.run(&mut || {
            self.run_tests(&mut checked)?;
            let start = self.session.clock.now();
            let result = self.run_new_cases(&mut checked);
            checked.elapsed = self.session.clock.now() - start;
            result?;
            if let Some(folder) = export {
                self.export(folder, &mut checked)?;
            }
            Ok(self.doubts(&checked))
        });
        Outcome { work: Work::Check(Box::new(checked)), ..outcome }
    }

    /// Under the time limit that follows from the slowest test so far, if none is stated.
    fn program(&self, at: usize, checked: &Checked) -> Program {
        let program = &self.parts.solutions[at].program;
        let margin = if checked.rows[at].label.is_right { SELF_SET_MARGIN } else { 1 };
        match self.timing {
            Some(timing) => program.with_time_limit(margin * timing.limit(checked.slowest_test)),
            None => program.clone(),
        }
    }

    fn solver(&self, at: usize, checked: &Checked) -> BoxedSolver<P::Case> {
        self.parts.solver(self.program(at, checked))
    }

    fn oracle(&self, at: usize, checked: &Checked, on_crash: Reply) -> Oracle<P::Case> {
        let row = &checked.rows[at];
        let may_be_slow = !row.label.permitted.is_empty() || row.standing() != Standing::Ok;
        Oracle::on_trial(self.solver(at, checked), may_be_slow, on_crash)
    }

    fn search<'b>(
        &'b self,
        oracle: Option<&'b Oracle<P::Case>>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        let Session { problem, events, .. } = *self.session;
        Search { problem, oracle, checker: &self.checker, entrants, deadline, events }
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
                checked.flaws.push(format!("{} could not be judged, since {how}", row.name));
            }
            _ if is_expected => {}
            _ => checked.rows[at].finding = Some(self.shrunk(at, hit, origin, checked)),
        }
        self.parts.solutions[at].program.rest();
        interrupt::check()
    }

    fn shrunk(&self, at: usize, hit: Hit<P::Case>, origin: Origin, checked: &Checked) -> Finding {
        let reference = table::reference(&checked.rows);
        let oracle = reference.map(|reference| self.oracle(reference, checked, Reply::Invalid));
        let candidate = &*self.solver(at, checked);
        let judge = Judge { candidate, oracle: oracle.as_ref(), checker: &self.checker };
        let deadline = if self.session.is_hurried {
            self.never().within(SHRINKING_TIME)
        } else {
            self.never()
        };
        self.session.shrink_and_save(&judge, hit.case, hit.failure, origin, deadline)
    }

    fn doubts(&self, checked: &Checked) -> Vec<Warning> {
        let mut all = Vec::new();
        for row in &checked.rows {
            let narrow = row.finding.as_ref().and_then(doubts::of_narrow_time_out);
            all.extend(narrow.map(|doubt| Warning {
                message: format!("{}: {}", row.name, doubt.message),
                ..doubt
            }));
        }
        let open = checked.rows.iter().filter(|row| row.is_open()).count();
        if open > 1 && checked.tally.cases() > 0 {
            all.extend(doubts::of_search(self.session.problem, self.plan, &checked.tally));
            all.extend(doubts::of_trials(&checked.tally, &checked.guided, true));
        }
        all
    }
}
