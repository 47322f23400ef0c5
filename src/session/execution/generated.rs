//! The stages whose cases are made by position: listed, climbing, packed and numbered ones.

use std::ops::Range;

use anyhow::{Result, ensure};
use log::debug;

use super::Execution;
use crate::engine::{
    Cases, Counters, Deadline, Hit, Judge, Listed, Numbered, Packs, Pass, Problem, Tally,
    WithoutRepeats,
};
use crate::events::Event;
use crate::session::evidence::StageResult;
use crate::session::plan::{FEWEST_COMPARED, Floor, MOST_SWEPT, Source, Stage};

/// A floor is given up after this many positions in a row that bring it no nearer.
const MOST_IDLE_POSITIONS: u64 = 400;
/// Below a floor of comparisons, each worker gets this many cases between two counts.
const BATCH_PER_WORKER: u64 = 4;
/// Where repeats are skipped, a stage runs in stretches that double between these lengths.
const FIRST_STRETCH: u64 = 256;
const LONGEST_STRETCH: u64 = 8_192;
/// A stage ends after a full stretch with this many repeats for each new input.
const REPEATS_PER_CASE: u64 = 20;
/// The first small cases also pay for starting the programs, so later ones are about this much quicker.
const LATER_SPEEDUP: f64 = 2.0;
/// A sweep is tried for this share of its time, to see whether it can finish.
const SWEEP_TRIAL: f64 = 0.1;

impl<'a, P: Problem> Execution<'a, '_, P> {
    /// All the problem's inputs, if the pace of the last stage would get through them in time.
    pub(super) fn affordable_sweep(&self) -> Option<Pass<'a, P::Case>> {
        let (Some(left), Some(last)) = (self.deadline.left(), self.searched.stages.last()) else {
            return self.session.problem.sweep(MOST_SWEPT);
        };
        let affordable = LATER_SPEEDUP * last.done as f64 * left.div_duration_f64(last.took);
        self.session.problem.sweep(MOST_SWEPT.min(affordable as u64))
    }

    pub(super) fn run_generated(
        &mut self,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let stage = result.stage.clone();
        let mut positions = self.positions_of(&stage);
        let last = positions.end;
        if let Some(left) = self.suspects.cases_left() {
            positions.end = positions.end.min(positions.start + left);
        }
        let total = self.order.selection.time.is_none().then(|| positions.end - positions.start);
        self.session.events.emit(Event::Searching { total });
        let is_whole_space =
            matches!(stage.source, Source::Listed | Source::Swept) && self.order.case.is_none();
        if is_whole_space
            && stage.source == Source::Swept
            && !self.can_finish(judge, &positions, end, result)?
        {
            return Ok(());
        }
        let Tally { left_out, repeats, .. } = *self.searched.tally_of(&stage);
        let done = result.done;
        self.scan_in_stretches(judge, &mut positions, end, result)?;
        self.scan_up_to_floor(judge, &mut positions, end, result)?;
        let tally = self.searched.tally_of(&stage);
        result.reached = positions.start;
        result.is_finished = positions.start >= last && tally.left_out == left_out;
        if is_whole_space && result.is_finished && !stage.is_self_checked {
            self.searched.all_inputs = Some(result.done - done + tally.repeats - repeats);
        }
        ensure!(
            self.order.case.is_none() || stage.is_self_checked || result.done > 0,
            "this problem has no such case; give --case with the flags of the Redo that named it"
        );
        Ok(())
    }

    fn positions_of(&self, stage: &Stage) -> Range<u64> {
        let earlier =
            self.searched.stages.iter().rfind(|earlier| earlier.stage.has_cases_of(stage));
        let start = earlier.map_or(0, |earlier| earlier.reached).max(stage.positions.start);
        let end = match &self.sweep {
            Some(sweep) if stage.source == Source::Swept => sweep.count.min(stage.positions.end),
            _ => stage.positions.end,
        };
        start..end.max(start)
    }

    /// Its largest inputs may be far slower than small ones. Those that pass here are not run again.
    fn can_finish(
        &mut self,
        judge: &Judge<'_, P::Case>,
        positions: &Range<u64>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<bool> {
        let mut trial = positions.clone();
        self.scan(judge, &mut trial, end.share(SWEEP_TRIAL), result)?;
        let can_finish = trial.start as f64 >= SWEEP_TRIAL * positions.end as f64;
        if !can_finish {
            debug!("the problem's {} inputs would take too long to try", positions.end);
        }
        Ok(can_finish)
    }

    fn scan_in_stretches(
        &mut self,
        judge: &Judge<'_, P::Case>,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let stage = result.stage.clone();
        let mut length = if self.passed.is_some() { FIRST_STRETCH } else { u64::MAX };
        while !positions.is_empty() && !end.has_passed() && self.is_open() {
            let (done, repeats) = (result.done, self.searched.tally_of(&stage).repeats);
            self.scan_some(judge, positions, length, end, result)?;
            let (new, repeats) =
                (result.done - done, self.searched.tally_of(&stage).repeats - repeats);
            if stage.class.is_some() && repeats > REPEATS_PER_CASE * new.max(1) {
                break;
            }
            length = length.saturating_mul(2).min(LONGEST_STRETCH.max(length));
        }
        Ok(())
    }

    fn scan_up_to_floor(
        &mut self,
        judge: &Judge<'_, P::Case>,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let mut last_gain = positions.start;
        while !positions.is_empty()
            && positions.start < last_gain + MOST_IDLE_POSITIONS
            && self.is_open()
            && self.searched.below_floor(result) > 0
            && self.may_go_on(result, end)
        {
            let (lacking, workers) = (self.searched.below_floor(result), self.session.jobs as u64);
            let length = match result.stage.floor {
                Floor::Run(_) => lacking.max(workers),
                Floor::Compared(_) => BATCH_PER_WORKER * workers,
            };
            self.scan_some(judge, positions, length, self.last_deadline, result)?;
            if self.searched.below_floor(result) < lacking {
                last_gain = positions.start;
            }
        }
        Ok(())
    }

    /// Scans at most `length` of the positions, and moves past those.
    fn scan_some(
        &mut self,
        judge: &Judge<'_, P::Case>,
        positions: &mut Range<u64>,
        length: u64,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let mut some = positions.start..positions.end.min(positions.start.saturating_add(length));
        self.scan(judge, &mut some, end, result)?;
        positions.start = some.start;
        Ok(())
    }

    /// Runs these positions of the stage until `end`, and goes on past each failure that is no proof.
    fn scan(
        &mut self,
        judge: &Judge<'_, P::Case>,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let stage = result.stage.clone();
        while !positions.is_empty() && !end.has_passed() && self.is_open() {
            let (mut tally, start) = (Tally::default(), positions.start);
            let hit = self.next_hit(judge, &stage, positions, end, &mut tally);
            result.done += tally.cases() + tally.discarded;
            self.searched.tally_of(&stage).absorb(tally);
            self.suspects.count(positions.start - start);
            if let Some(hit) = hit? {
                self.take(judge, self.found(hit, &stage, None), &stage)?;
            }
            if let Some(left) = self.suspects.cases_left() {
                positions.end = positions.end.min(positions.start + left);
            }
        }
        Ok(())
    }

    fn next_hit(
        &self,
        judge: &Judge<'_, P::Case>,
        stage: &Stage,
        positions: &mut Range<u64>,
        end: Deadline<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Hit<P::Case>>> {
        let (problem, nothing) = (self.session.problem, Pass::of(Vec::new()));
        let cases: &dyn Cases<P::Case> = match stage.source {
            Source::Listed | Source::Swept => {
                let all = if stage.source == Source::Listed { &self.listed } else { &self.sweep };
                &Listed { problem, inputs: all.as_ref().unwrap_or(&nothing), needs_answers: false }
            }
            Source::Climbing => &Listed { problem, inputs: &self.climb.rungs, needs_answers: true },
            Source::Packed => &Packs { problem, seed: stage.seed },
            _ => &Numbered { problem, selection: &self.order.selection, only: stage.class },
        };
        let entrants = [self.entrant(judge)];
        let search = self.session.search_by(judge, &entrants, end);
        let (Some(passed), false) = (&self.passed, stage.is_self_checked) else {
            return Ok(search.next_hits(cases, positions, tally)?.pop());
        };
        // A problem may have fewer inputs within its brute force's reach than the floor asks for.
        let skips = self.searched.compared() >= FEWEST_COMPARED;
        let cases = WithoutRepeats::new(cases, passed, skips);
        let hits = search.next_hits(&cases, positions, tally);
        tally.repeats += cases.repeats();
        Ok(hits?.pop())
    }
}
