//! `--export`: few new tests that catch every solution that the package's own let through.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Check;
use crate::corpus::id;
use crate::engine::{
    Answer, Call, Case, Draw, Failure, Input, Judge, Phase, Problem, Reply, Size, Verdict,
};
use crate::input::write_file;
use crate::session::{Checked, table};
use crate::warning::WarningKind;

/// How many cases at the limits are tried for the one that costs a slow solution most.
const COSTLY_TRIES: u64 = 12;

struct Killer {
    input: Vec<u8>,
    answer: Answer,
    /// The rows of the solutions that it catches.
    victims: Vec<usize>,
}

impl<P: Problem> Check<'_, P> {
    /// Takes the killer that catches most, until none is left.
    pub(super) fn export(&self, folder: &Path, checked: &mut Checked) -> Result<()> {
        let is_missed = |&at: &usize| {
            checked.rows[at].on_new_case.is_some() && checked.rows[at].finding.is_some()
        };
        let mut missed: Vec<usize> = (0..checked.rows.len()).filter(is_missed).collect();
        if missed.is_empty() {
            self.session.events.note("nothing is exported, since no new case caught a solution");
        }
        let mut killers = Vec::new();
        for &at in &missed {
            match self.killer(at, &missed, checked)? {
                Some(killer) => killers.push(killer),
                None => {
                    let message = format!(
                        "no test is exported for {}, since the right solutions agree on no answer to its input",
                        checked.rows[at].name
                    );
                    self.session.events.warn(WarningKind::Skipped, message);
                }
            }
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        loop {
            let gain =
                |killer: &Killer| killer.victims.iter().filter(|at| missed.contains(at)).count();
            let useful = killers.iter().filter(|killer| gain(killer) > 0);
            let best =
                useful.min_by_key(|killer| (std::cmp::Reverse(gain(killer)), killer.input.len()));
            let Some(Killer { input, answer, victims }) = best else { return Ok(()) };
            missed.retain(|at| !victims.contains(at));
            let path = folder.join(format!("{}.in", id(input)));
            let written = write_file(&path, input)
                .and_then(|()| write_file(&path.with_extension("ans"), answer.output.bytes()));
            written.with_context(|| format!("cannot write {}", path.display()))?;
            checked.exported.push(path);
        }
    }

    /// The best input against the solution at `own` whose answer is sure.
    fn killer(&self, own: usize, missed: &[usize], checked: &Checked) -> Result<Option<Killer>> {
        let row = &checked.rows[own];
        let shrunk = row.finding.as_ref().map(|finding| &finding.input);
        let read = |input: &Vec<u8>| self.session.problem.read_trusted(input, self.session.events);
        let mut cases: Vec<P::Case> =
            shrunk.into_iter().chain(&row.unshrunk).map(read).collect::<Result<_>>()?;
        let is_slow = |at: usize| checked.rows[at].on_new_case == Some(Verdict::TimeLimit);
        if is_slow(own) {
            cases = self.by_cost(own, cases, checked)?;
        }
        for case in cases {
            let Some(answer) = self.agreed_answer(&case, checked)? else { continue };
            let mut victims = vec![own];
            // A slow solution gets the input that costs it most, and not just any that it fails on.
            for &at in missed.iter().filter(|&&at| at != own && !is_slow(at)) {
                if self.failure(at, &case, &answer, checked)?.is_some() {
                    victims.push(at);
                }
            }
            return Ok(Some(Killer { input: case.text(), answer, victims }));
        }
        Ok(None)
    }

    /// Those of the cases, and of some at the limits, on which it times out: the costliest first.
    /// Beyond twice the limit, the larger input is taken to cost more.
    fn by_cost(
        &self,
        at: usize,
        mut cases: Vec<P::Case>,
        checked: &Checked,
    ) -> Result<Vec<P::Case>> {
        for index in 0..COSTLY_TRIES {
            let draw = &mut Draw::on(&P::SCHEDULE, self.selection.seed, Size::Max, index);
            cases.push(self.session.problem.generate(draw, None)?);
        }
        cases.sort_by_key(|case| std::cmp::Reverse(case.elements()));
        let solver = self.solver(at, checked);
        let mut timed: Vec<(Duration, P::Case)> = Vec::new();
        for case in cases {
            let run = solver.run(&Input::new(&case), Call { margin: true, ..Call::EXACT })?;
            let is_stopped = run.fault.is_some_and(|fault| fault.verdict == Verdict::TimeLimit);
            if is_stopped && self.agreed_answer(&case, checked)?.is_some() {
                return Ok(vec![case]);
            }
            if solver.time_limit().is_some_and(|limit| run.time > limit) {
                timed.push((run.time, case));
            }
        }
        timed.sort_by_key(|&(time, _)| std::cmp::Reverse(time));
        Ok(timed.into_iter().map(|(_, case)| case).collect())
    }

    /// The reference's answer, if every right solution that has a say bears it out.
    fn agreed_answer(&self, case: &P::Case, checked: &Checked) -> Result<Option<Answer>> {
        let Some(reference) = table::reference(&checked.rows) else { return Ok(None) };
        let oracle = self.oracle(reference, checked, Reply::Unjudged);
        let Reply::Answer(answer) = oracle.answer(&Input::new(case), Call::EXACT, Phase::Report)?
        else {
            return Ok(None);
        };
        for (at, row) in checked.rows.iter().enumerate().filter(|(_, row)| row.has_a_say()) {
            let verdict =
                self.failure(at, case, &answer, checked)?.map(|failure| failure.fault.verdict);
            let is_known = |verdict| {
                row.label.permitted.contains(&verdict)
                    || row.failures().any(|known| known == verdict && known.is_too_costly())
            };
            if !verdict.is_none_or(is_known) {
                return Ok(None);
            }
        }
        Ok(Some(answer))
    }

    fn failure(
        &self,
        at: usize,
        case: &P::Case,
        answer: &Answer,
        checked: &Checked,
    ) -> Result<Option<Failure>> {
        let candidate = self.solver(at, checked);
        let judge = Judge::new(&*candidate, None, &self.referee);
        let trial = judge.grade(&Input::new(case), Some(answer.clone()), Call::EXACT);
        self.parts.solutions[at].program.rest();
        Ok(trial?.failure())
    }
}
