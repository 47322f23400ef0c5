//! What makes a program slow: its costliest case, and how the cost grows along that case's family.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Session;
use super::evidence::{Cost, Evidence, Searched, Work};
use super::finding::{Finding, Origin};
use super::plan::Order;
use super::save::Found;
use super::warnings;
use crate::engine::{
    Call, Case, Deadline, Draw, Entrant, Input, Judge, Problem, Selection, Verdict,
};
use crate::events::Event;

/// The smallest member of a family has its counts halved this often.
const HALVINGS: i32 = 20;
/// A member of up to this many bytes can be read at a glance.
const READABLE: usize = 160;
/// Below this, start-up and noise hide the growth.
const MEASURABLE: Duration = Duration::from_millis(4);
/// A member that takes this long ends the measuring, as the next might take many times more.
const ENOUGH: Duration = Duration::from_millis(200);
/// So does this much in all, for a program that is slow on every input.
const LONGEST: Duration = Duration::from_secs(4);
/// Only the largest members are fitted, where the leading term rules.
const FITTED: usize = 3;

impl<P: Problem> Session<'_, P> {
    /// A search that reports its costliest case. A failure on the way is shrunk and saved as ever.
    pub fn slowest(&self, judge: &Judge<'_, P::Case>, selection: &Selection) -> Evidence {
        let mut searched =
            Searched::new(judge, Order { selection: *selection, is_fresh: true, case: None });
        let evidence = self.run(&mut || {
            let (start, deadline) = (self.clock.now(), selection.deadline(self.clock));
            let (entrants, mut hits) = ([Entrant::new(judge.candidate)], Vec::new());
            self.events.emit(Event::Searching { total: selection.total() });
            self.each_size(selection, deadline, |cases, positions, end| {
                let search = self.search_by(judge, &entrants, end);
                hits = search.next_hits(cases, positions, &mut searched.tally)?;
                Ok(hits.is_empty())
            })?;
            searched.elapsed = self.clock.now() - start;
            if let Some(hit) = hits.pop() {
                let origin = Origin::numbered(selection.seed, hit.index);
                let found = Found {
                    is_vouched_for: self.problem.is_from_generator(&hit.case),
                    case: hit.case,
                    failure: hit.failure,
                    origin,
                };
                searched.findings.extend(self.settle(judge, found, deadline)?);
            }
            if let Some(finding) = searched.findings.first() {
                searched.cost = self.cost_of_time_out(judge, selection, finding);
                return Ok(warnings::of_finding(finding, judge.checker));
            }
            let index = searched.tally.slowest_index.context("no case could be timed")?;
            searched.cost =
                Some(self.cost_of(judge, selection, index, Some(searched.tally.slowest))?);
            Ok(warnings::of_inputs(self.problem, selection, &searched.tally))
        });
        Evidence { work: Work::Slowest(Box::new(searched)), ..evidence }
    }

    /// The growth behind a time-out that a numbered case found, and that is too long to read.
    pub(super) fn cost_of_time_out(
        &self,
        judge: &Judge<'_, P::Case>,
        selection: &Selection,
        finding: &Finding,
    ) -> Option<Cost> {
        if finding.fault.verdict != Verdict::TimeLimit || finding.input.len() <= READABLE {
            return None;
        }
        // The counterexample stands even if its family cannot be measured.
        self.cost_of(judge, selection, finding.origin.number()?, None).ok()
    }

    fn cost_of(
        &self,
        judge: &Judge<'_, P::Case>,
        selection: &Selection,
        index: u64,
        time: Option<Duration>,
    ) -> Result<Cost> {
        let draw = || Draw::on(&P::SCHEDULE, selection.seed, selection.size, index);
        let drawn = &mut draw();
        let case = self.problem.generate(drawn, None)?;
        let mut cost =
            Cost { index, input: case.text(), size: case.size_label(), time, ..Cost::default() };
        // A case that took the place of a refused one is not of its draw's family.
        if drawn.refused.by_validator == 0 {
            let members = (0..=HALVINGS)
                .rev()
                .filter_map(|halvings| self.problem.family(&mut draw(), 0.5_f64.powi(halvings)));
            self.events.during("measuring how the time grows", || {
                self.measure(judge, members, &mut cost)
            })?;
        }
        Ok(cost)
    }

    fn measure(
        &self,
        judge: &Judge<'_, P::Case>,
        members: impl Iterator<Item = (P::Case, String)>,
        cost: &mut Cost,
    ) -> Result<()> {
        let (mut start_up, mut points, mut last) = (Duration::MAX, Vec::new(), 0);
        let end = Deadline::never(self.clock).within(LONGEST);
        for (case, shape) in members.take_while(|_| !end.has_passed()) {
            if case.elements() <= last {
                continue;
            }
            (last, cost.shape) = (case.elements(), shape);
            let input = Input::new(&case);
            // The reference may know a promise that the spec does not.
            if input.text().len() <= READABLE && !judge.calls_invalid(&input)? {
                cost.example = Some(input.text().to_vec());
            }
            let run = judge.candidate.run(&input, Call::EXACT)?;
            if run.fault.is_some() {
                break;
            }
            start_up = start_up.min(run.time);
            if run.time - start_up >= MEASURABLE.max(start_up / 2) {
                points.push((last as f64, (run.time - start_up).as_secs_f64()));
                cost.steps.push((case.size_label(), run.time));
            }
            if run.time - start_up >= ENOUGH && points.len() > 1 {
                break;
            }
        }
        let skipped = points.len().saturating_sub(FITTED);
        cost.steps.drain(..skipped);
        cost.growth = exponent(&points[skipped..]);
        Ok(())
    }
}

/// The least-squares slope of time against size, both on a log scale.
fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    let logs = || points.iter().map(|(size, time)| (size.ln(), time.ln()));
    let mean = logs().map(|log| log.0).sum::<f64>() / points.len() as f64;
    let spread: f64 = logs().map(|(size, _)| (size - mean).powi(2)).sum();
    let slope = logs().map(|(size, time)| (size - mean) * time).sum::<f64>() / spread;
    (points.len() > 1).then_some(slope)
}

#[test]
fn the_exponent_is_that_of_a_power_law_and_needs_two_points() {
    let square = [(100.0, 0.003), (200.0, 0.012), (1_000.0, 0.3)];
    assert!((exponent(&square).unwrap() - 2.0).abs() < 1e-9);
    assert_eq!([exponent(&square[..1]), exponent(&[])], [None, None]);
}
