//! `--export`: few new tests that kill every wrong solution that the package's own let through.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Entrant;
use crate::corpus::id;
use crate::engine::{Answer, Call, Input, Phase, Problem, Reply};
use crate::session::{Finding, Outcome, Session};
use crate::warning::WarningKind;

impl<P: Problem> Session<'_, P> {
    fn kills(&self, killer: &Finding, entrant: &Entrant<P::Case>) -> Result<bool> {
        let case = self.problem.read_trusted(&killer.input, self.events)?;
        let answer = killer.expected.as_ref().map(|(answer, _)| Answer::stored(answer));
        let trial = self.with(&*entrant.solver, None).judge.grade(
            &Input::new(&case),
            answer,
            Call { margin: true, ..Call::EXACT },
        );
        entrant.program.rest();
        Ok(trial?.failure().is_some())
    }

    /// A crash is shrunk without answers, but a test needs one.
    fn answer_to(&self, killer: &Finding) -> Result<Option<Vec<u8>>> {
        let (case, None) =
            (self.problem.read_trusted(&killer.input, self.events)?, &killer.expected)
        else {
            return Ok(killer.expected.clone().map(|(answer, _)| answer));
        };
        Ok(match self.judge.ask(&Input::new(&case), Call::EXACT, Phase::Report)? {
            Reply::Answer(answer) => Some(answer.output.bytes().into_owned()),
            _ => None,
        })
    }

    /// Takes the killer that kills most, until none is left alive.
    pub(super) fn export(
        &self,
        entrants: &[Entrant<P::Case>],
        folder: &Path,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let missed = |at: &usize| {
            outcome.solutions[*at].tests.is_none() && outcome.solutions[*at].finding.is_some()
        };
        let mut alive: Vec<usize> = (0..entrants.len()).filter(missed).collect();
        let mut killers = Vec::new();
        for (own, killer) in
            alive.iter().filter_map(|&at| Some((at, outcome.solutions[at].finding.as_ref()?)))
        {
            let Some(answer) = self.answer_to(killer)? else {
                self.events.warn(
                    WarningKind::Skipped,
                    format!(
                        "the killer of {} is not exported: the reference has no answer to it",
                        killer.solver
                    ),
                );
                continue;
            };
            let mut victims = vec![own];
            for &at in alive.iter().filter(|&&at| at != own) {
                victims.extend(self.kills(killer, &entrants[at])?.then_some(at));
            }
            killers.push((&killer.input, answer, victims));
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        loop {
            let gain = |victims: &[usize]| victims.iter().filter(|it| alive.contains(it)).count();
            let best = killers
                .iter()
                .filter(|it| gain(&it.2) > 0)
                .min_by_key(|it| (usize::MAX - gain(&it.2), it.0.len()));
            let Some((input, answer, victims)) = best else { return Ok(()) };
            alive.retain(|at| !victims.contains(at));
            let path = folder.join(format!("{}.in", id(input)));
            let written = fs::write(&path, input)
                .and_then(|()| fs::write(path.with_extension("ans"), answer));
            written.with_context(|| format!("cannot write {}", path.display()))?;
            outcome.exported.push(path);
        }
    }
}
