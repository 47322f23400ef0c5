//! One reference on generated cases, alone or against a second one.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::answers::remark_of;
use super::{Audit, Audited, Flaw, SEED};
use crate::engine::{
    Case, Deadline, Entrant, Hit, Judge, Listed, Minimal, Numbered, Oracle, Pass, Problem, Reply,
    Selection, Shard, Shrunk, Size, Tally,
};
use crate::events::Event;
use crate::package::Part;
use crate::program::Program;
use crate::session::Origin;
use crate::text::{ending, excerpt};

/// The most cases and the most time. Two references get about what a solution later will.
const ALONE: (u64, Duration) = (300, Duration::from_secs(4));
const AGAINST_A_SECOND: (u64, Duration) = (5_000, Duration::from_secs(10));
const SHRINKING_TIME: Duration = Duration::from_secs(4);
const FEWEST_ANSWERS: u64 = 10;

impl<P: Problem> Audit<'_, '_, P> {
    pub(super) fn duel(&self, first: &Oracle<P::Case>, audited: &mut Audited) -> Result<()> {
        let as_oracle = |program: &Program| {
            Oracle::on_trial(self.parts.solver(program.clone()), true, Reply::Invalid)
        };
        let (second, tally) = (self.witnesses.second.map(as_oracle), &mut Tally::default());
        if let Some(hit) = self.first_hit(first, second.as_ref(), tally)? {
            return Err(self.flaw_of(hit, first, second.as_ref()).into());
        }
        (audited.answered, audited.discarded) = (tally.compared, tally.discarded);
        let fewest = FEWEST_ANSWERS.min((tally.cases() + tally.discarded).div_ceil(2)).max(1);
        let smallest = excerpt(&self.generated(Size::Small, 0)?.text());
        let name = first.solver().name();
        ensure!(
            tally.compared >= fewest || tally.discarded <= tally.unjudged,
            "{name} exits with 77 on nearly every generated input, such as:\n{smallest}"
        );
        let too_slow =
            format!("is too slow, or never ends, even on inputs as small as this:\n{smallest}");
        // No spec is to be narrowed for the sake of the user's own brute force.
        ensure!(tally.compared >= fewest || !self.is_written(Part::Reference), "{name} {too_slow}");
        if second.is_some() {
            audited.agreed = tally.compared.saturating_sub(tally.spared);
            ensure!(audited.agreed >= fewest, Flaw::InSecond(format!("it {too_slow}")));
        }
        Ok(())
    }

    fn first_hit(
        &self,
        first: &Oracle<P::Case>,
        second: Option<&Oracle<P::Case>>,
        tally: &mut Tally,
    ) -> Result<Option<Hit<P::Case>>> {
        let (session, (iters, time)) =
            (self.session, if second.is_some() { AGAINST_A_SECOND } else { ALONE });
        let mut entrants = Vec::new();
        for oracle in [first].into_iter().chain(second) {
            oracle.fit_into(Some(time));
            // As an entrant, the first has its own answers put to the checker.
            let (solver, is_reference) = (oracle.solver(), entrants.is_empty());
            let entrant =
                Entrant::new(solver).excusing(|_, failure| failure.fault.verdict.is_too_costly());
            entrants.push(Entrant { is_reference, reach: Some(oracle), ..entrant });
        }
        let search = |end| session.search_of(Some(first), self.checker, &entrants, end);
        let selection = &Selection {
            seed: SEED,
            size: Size::Mixed,
            iters: Some(iters),
            time: Some(time),
            shard: Shard::WHOLE,
        };
        let deadline = selection.deadline(session.clock);
        session.events.emit(Event::Searching { total: None });
        let problem = session.problem;
        if let Some(inputs) = problem.all_inputs(iters as usize) {
            let (positions, inputs) = (&mut (0..inputs.len() as u64), &Pass::of(inputs));
            let listed = &Listed { problem, inputs, needs_answers: false };
            return Ok(search(deadline).next_hits(listed, positions, tally)?.pop());
        }
        let cases = &Numbered { problem, selection, only: None };
        Ok(search(deadline).next_hits(cases, &mut (0..iters), tally)?.pop())
    }

    fn flaw_of(
        &self,
        hit: Hit<P::Case>,
        first: &Oracle<P::Case>,
        second: Option<&Oracle<P::Case>>,
    ) -> Flaw {
        let loser = second.filter(|_| hit.entrant > 0).unwrap_or(first);
        let judge = &Judge::new(loser.solver(), Some(first), self.checker);
        let minimal = Minimal::Unshrunk(None);
        let found = &Shrunk { case: hit.case, evidence: hit.failure, minimal, index: None };
        let end = Deadline::never(self.session.clock).within(SHRINKING_TIME);
        let shrunk =
            self.session.shrunk(judge, found, &Origin::numbered(SEED, hit.index), None, end);
        let Shrunk { case, evidence, .. } = shrunk.ok().flatten().unwrap_or_else(|| found.clone());
        let (input, printed) = (excerpt(&case.text()), excerpt(&evidence.actual.bytes()));
        let remark = match evidence.fault.detail.as_str() {
            "" => remark_of(evidence.objection.as_ref()),
            detail => format!("\nIt fails with {detail}\n{}", ending(&evidence.stderr)),
        };
        let account = format!("fails on this input:\n{input}\nIt prints:\n{printed}{remark}");
        match evidence.expected {
            _ if hit.entrant == 0 => Flaw::InFiles(format!("{} {account}", first.solver().name())),
            Some(answer)
                if evidence.objection.is_some() || evidence.fault.calls_input_invalid() =>
            {
                Flaw::Disagreement {
                    input,
                    first: excerpt(&answer.output.bytes()),
                    second: printed,
                    remark,
                }
            }
            _ => Flaw::InSecond(format!("it {account}")),
        }
    }
}
