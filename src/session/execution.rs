//! Carries out the stages of [a plan](super::plan) in order, up to the first proved failure.

mod generated;

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use log::debug;

use super::Session;
use super::evidence::{Replayed, Searched, StageResult};
use super::finding::Origin;
use super::plan::{self, CaseName, Floor, Means, Order, Progress, Source, Stage};
use super::save::Found;
use super::stored::Stale;
use super::suspects::Suspects;
use crate::corpus::StoredCase;
use crate::engine::{
    Climb, Clock, Counters, Deadline, Entrant, Guide, GuidedSearch, Hit, Judge, Pass, Passed,
    Problem, Steering, Tally,
};

/// Guided cases start again after a failure that is no proof, at most this often.
const MOST_GUIDED_STARTS: usize = 3;

pub struct Execution<'a, 'session, P: Problem> {
    session: &'a Session<'session, P>,
    guide: Option<&'a dyn Guide>,
    order: &'a Order,
    saved: Vec<StoredCase>,
    listed: Option<Pass<'a, P::Case>>,
    /// Set once its stage is reached, if the problem's inputs fit the time.
    sweep: Option<Pass<'a, P::Case>>,
    climb: Climb<'a, P::Case>,
    /// Set where the search may choose its own cases, and so skip repeats.
    passed: Option<Passed>,
    start: Instant,
    deadline: Deadline<'a>,
    /// Not even a floor goes on after this.
    last_deadline: Deadline<'a>,
    suspects: Suspects<'a, 'session, P>,
    searched: &'a mut Searched,
}

impl<'a, 'session, P: Problem> Execution<'a, 'session, P> {
    pub fn new(
        session: &'a Session<'session, P>,
        guide: Option<&'a dyn Guide>,
        order: &'a Order,
        searched: &'a mut Searched,
    ) -> Result<Self> {
        let (problem, selection) = (session.problem, &order.selection);
        let (never, is_free) = (Deadline::never(session.stopwatch), plan::is_free(selection));
        let floor_time = selection.time.map(|time| time.saturating_mul(plan::FLOOR_TIME_FACTOR));
        let listed = if is_free { problem.all_inputs(plan::MOST_LISTED) } else { None };
        Ok(Self {
            saved: if order.is_fresh { Vec::new() } else { session.corpus.cases()? },
            listed: listed.map(Pass::of),
            climb: if is_free { problem.climb(selection.seed) } else { Climb::default() },
            sweep: None,
            passed: (is_free && session.grounds.is_program && order.case.is_none())
                .then(Passed::default),
            start: session.stopwatch.now(),
            deadline: selection.deadline(session.stopwatch),
            last_deadline: floor_time.map_or(never, |time| never.within(time)),
            suspects: Suspects::new(session),
            session,
            guide,
            order,
            searched,
        })
    }

    fn means(&self, judge: &Judge<'_, P::Case>) -> Means {
        let Self { session, saved, .. } = self;
        Means {
            is_program: session.grounds.is_program,
            has_reference: judge.oracle.is_some(),
            has_size_classes: session.problem.has_size_classes(),
            listed: self.listed.as_ref().map(|inputs| inputs.count),
            rungs: self.climb.rungs.count,
            low_rungs: self.climb.low_rungs,
            has_checks_for_any_size: session.has_checks_for_any_size(),
            own_saved_cases: saved.iter().filter(|case| case.is_named_by_content()).count() as u64,
            can_pack: session.problem.can_pack(),
            can_guide: self.guide.is_some() && session.problem.can_mutate(),
            has_self_checks: session.has_self_checks(),
            has_judging_program: session.grounds.has_judging_program,
        }
    }

    fn is_wanted(&self, stage: &Stage) -> bool {
        let progress = Progress {
            has_tried_the_list: self.searched.is_exhaustive() && self.listed.is_some(),
            has_tried_every_input: self.searched.is_exhaustive(),
            can_sweep: self.sweep.is_some(),
            are_answers_alike: self.searched.tally.answers.are_nearly_all_alike(),
        };
        let is_in_vain = stage.makes_inputs() && self.suspects.cases_left() == Some(0);
        self.order.case.is_some() || stage.is_wanted(progress) && !is_in_vain
    }

    pub fn run(mut self, judge: &Judge<'_, P::Case>) -> Result<()> {
        let session = self.session;
        let stages = plan::stages(self.order, &self.means(judge));
        // The first stage is the samples, whose failure may need none of the copies.
        self.run_stages(&stages, 0..1, judge)?;
        if self.searched.findings.is_empty() {
            session.beside_builds(session.has_self_checks(), || {
                self.run_stages(&stages, 1..stages.len(), judge)
            })?;
        }
        if self.searched.findings.is_empty() {
            self.searched.findings = self.suspects.shrunk(judge, self.deadline)?;
            self.searched.was_cut_short = self.suspects.cases_left().is_some();
        }
        if self.searched.findings.iter().all(|finding| finding.doubt.is_some()) {
            self.searched.self_checks = session.conclude_self_checks(&self.searched.self_checked);
        }
        self.searched.is_unrepeatable = !session.problem.is_repeatable()?;
        Ok(())
    }

    /// Runs this part of the plan, up to the first proved failure.
    fn run_stages(
        &mut self,
        stages: &[Stage],
        part: Range<usize>,
        judge: &Judge<'_, P::Case>,
    ) -> Result<()> {
        let session = self.session;
        for at in part {
            let stage = &stages[at];
            if stage.source == Source::Swept && self.sweep.is_none() {
                self.sweep = self.affordable_sweep();
            }
            if !self.is_wanted(stage) {
                continue;
            }
            if stage.is_self_checked {
                session.stopwatch.paused(|| session.await_copies());
            }
            let share = plan::share(stages[at..].iter().filter(|stage| self.is_wanted(stage)));
            let (end, discredited) = (self.deadline.share(share), judge.discredited());
            let run = |this: &mut Self| {
                session.with_self_checks(stage.is_self_checked, judge, |judge| {
                    this.run_stage(stage, judge, end)
                })
            };
            let mut result = run(self)?;
            // Passes under a start that has since been discredited may have hidden a failure.
            if judge.discredited() > discredited && self.passed.is_some() && self.is_open() {
                (self.passed, self.searched.all_inputs) = (Some(Passed::default()), None);
                if matches!(stage.source, Source::Listed | Source::Swept) {
                    result = run(self)?;
                }
            }
            debug!("stage {stage}: {} cases in {:.1?}", result.done, result.took);
            self.searched.stages.push(result);
            if !self.searched.findings.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn run_stage(
        &mut self,
        stage: &Stage,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
    ) -> Result<StageResult> {
        let start = self.session.stopwatch.now();
        let mut result = StageResult {
            stage: stage.clone(),
            done: 0,
            reached: stage.positions.start,
            took: Duration::ZERO,
            is_finished: false,
            has_run_out_of_time: false,
        };
        match stage.source {
            Source::Samples | Source::Saved => self.run_stored(judge, end, &mut result)?,
            Source::Junk => {
                self.searched.junk = Some(self.session.try_junk(judge, &self.saved)?);
                result.is_finished = true;
            }
            Source::Steered | Source::Guided => self.run_guided(judge, end, &mut result)?,
            _ => self.run_generated(judge, end, &mut result)?,
        }
        result.took = self.session.stopwatch.now() - start;
        result.has_run_out_of_time = self.last_deadline.has_passed();
        Ok(result)
    }

    /// A proved failure is shrunk, and ends the search. Any other is kept until the end.
    fn take(
        &mut self,
        judge: &Judge<'_, P::Case>,
        found: Found<P::Case>,
        stage: &Stage,
    ) -> Result<()> {
        let (session, selection) = (self.session, &self.order.selection);
        debug!(
            "a failure is found in stage {stage}, after {:.2} s",
            (session.stopwatch.now() - self.start).as_secs_f64()
        );
        let Some(found) = self.suspects.keep_unless_proved(judge, found, stage.is_self_checked)
        else {
            return Ok(());
        };
        if let Some(finding) =
            session.settle(judge, found, session.shrinking_deadline(self.deadline))?
        {
            if !self.deadline.has_passed() {
                self.searched.cost = session.cost_of_time_out(judge, selection, &finding);
            }
            self.searched.findings.push(finding);
        }
        Ok(())
    }

    fn run_stored(
        &mut self,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let (session, stage) = (self.session, result.stage.clone());
        let mut cases = match stage.source {
            Source::Samples => session.usable_samples()?.into_iter().cloned().collect(),
            _ => self.saved.clone(),
        };
        if stage.is_self_checked {
            cases.sort_by_key(|case| !case.is_named_by_content());
        } else if stage.source == Source::Samples {
            session.check_reference(judge, &cases)?;
        }
        let mut unrun = cases.iter();
        while self.searched.findings.is_empty()
            && self.may_go_on(result, end)
            && let Some(stored) = unrun.next()
        {
            let mut replayed = Replayed::default();
            let found = match stage.source {
                Source::Samples => session.try_sample(judge, stored, &mut replayed),
                _ => session.try_saved(judge, stored, Stale::Renew, &mut replayed),
            };
            if stage.is_self_checked {
                self.searched.self_checked.absorb(replayed.tally);
            } else {
                self.searched.stored.stored.extend(replayed.stored);
            }
            result.done += 1;
            found?.map_or(Ok(()), |found| self.take(judge, found, &stage))?;
        }
        result.is_finished = unrun.len() == 0;
        // A flaw in the files of the others is still worth hearing of.
        if stage.source == Source::Saved && !stage.is_self_checked {
            unrun
                .try_for_each(|stored| session.inspect_saved(stored, &mut self.searched.stored))?;
        }
        Ok(())
    }

    fn may_go_on(&self, result: &StageResult, end: Deadline<'_>) -> bool {
        let is_below_floor = self.searched.below_floor(result) > 0;
        !end.has_passed() || is_below_floor && !self.last_deadline.has_passed()
    }

    /// Whether a new input could still change the outcome.
    fn is_open(&self) -> bool {
        self.searched.findings.is_empty() && self.suspects.cases_left() != Some(0)
    }

    fn entrant<'b>(&'b self, judge: &'b Judge<'b, P::Case>) -> Entrant<'b, P::Case> {
        let (suspects, problem) = (&self.suspects, self.session.problem);
        Entrant::new(judge.candidate).excusing(move |case, failure| {
            suspects.has_the_like(judge, case, failure, problem.is_from_generator(case))
        })
    }

    fn found(&self, hit: Hit<P::Case>, stage: &Stage, pool: Option<u64>) -> Found<P::Case> {
        let name = CaseName { source: stage.source, index: hit.index, pool };
        Found {
            is_vouched_for: self.session.problem.is_from_generator(&hit.case),
            case: hit.case,
            failure: hit.failure,
            origin: Origin::Generated { seed: stage.seed, name },
        }
    }

    fn run_guided(
        &mut self,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let (session, stage) = (self.session, result.stage.clone());
        let Some(mut guide) = self.guide else { return Ok(()) };
        if P::IS_BUILT_IN || !self.may_go_on(result, end) {
            return Ok(());
        }
        let steering;
        if stage.source == Source::Steered {
            steering =
                Steering::new(session.problem, judge.candidate, guide.dictionary(), stage.seed)?;
            guide = &steering;
        }
        let building = "building a copy to guide the search";
        session.stopwatch.paused(|| session.events.during(building, || guide.prepare()));
        // A pool cannot be taken up again, so a stage that has had too little time repeats its cases up to its floor.
        let mut rounds = vec![(stage.positions.end, end); MOST_GUIDED_STARTS];
        if let Floor::Run(floor) = stage.floor {
            rounds.push((floor.min(stage.positions.end), self.last_deadline));
        }
        for (cases, end) in rounds {
            if !self.is_open() || end.has_passed() || result.is_finished || result.done >= cases {
                continue;
            }
            let (mut tally, entrants) = (Tally::default(), [self.entrant(judge)]);
            let search = &session.search_by(judge, &entrants, end);
            let first_cases = self.order.case.and_then(|case| case.pool);
            let mut guided = GuidedSearch {
                search,
                guide,
                seed: stage.seed,
                size: self.order.selection.size,
                first_cases,
            };
            let hit = guided
                .run(&session.parents(&self.saved), cases, &mut tally)
                .map(|mut hits| hits.pop());
            let pool = guided.first_cases;
            drop(entrants);
            result.done += tally.cases();
            self.searched.tally_of(&stage).absorb(tally);
            match hit? {
                Some(hit) => self.take(judge, self.found(hit, &stage, pool), &stage)?,
                None => result.is_finished = !end.has_passed(),
            }
        }
        Ok(())
    }
}
