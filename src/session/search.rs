//! Carries out the stages of [a plan](super::plan) in order, up to the first proved failure.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use log::debug;

use super::evidence::{Evidence, Origin, Replayed, Searched, StageResult, Work};
use super::plan::{self, CaseName, Floor, Means, Order, Progress, Source, Stage};
use super::save::Found;
use super::stored::Stale;
use super::suspects::Suspects;
use super::{Session, warnings};
use crate::corpus::StoredCase;
use crate::engine::{
    Answers, Cases, Checker, Clock, Counters, Deadline, Entrant, Guide, GuidedSearch, Hit, Judge,
    Listed, Numbered, Oracle, Packs, Pass, Problem, Search, Selection, Steering, Tally,
};
use crate::events::{Event, Events};

/// Enough for each worker to start a case, if the stage before overran the time.
const TIME_TO_START: Duration = Duration::from_millis(100);
/// A floor is given up after this many positions in a row that bring it no nearer.
const MOST_IDLE_POSITIONS: u64 = 400;
/// Below a floor of comparisons, each worker gets this many cases between two counts.
const BATCH_PER_WORKER: u64 = 4;
/// Guided cases start afresh after a failure that is no proof, at most this often.
const MOST_GUIDED_STARTS: usize = 3;
/// A longer stored case is no parent of guided ones, and so is not read.
const LONGEST_PARENT: u64 = 128 << 10;

struct Execution<'a, 'session, P: Problem> {
    session: &'a Session<'session, P>,
    guide: Option<&'a dyn Guide>,
    order: &'a Order,
    saved: Vec<StoredCase>,
    listed: Option<Pass<'a, P::Case>>,
    climb: Pass<'a, P::Case>,
    deadline: Deadline<'a>,
    /// Not even a floor goes on after this.
    last_deadline: Deadline<'a>,
    suspects: Suspects<'a, 'session, P>,
    searched: &'a mut Searched,
}

impl<P: Problem> Session<'_, P> {
    pub fn search(
        &self,
        judge: &Judge<'_, P::Case>,
        guide: Option<&dyn Guide>,
        order: &Order,
    ) -> Evidence {
        let mut searched = Searched::new(judge, *order);
        (searched.judges_limit, searched.is_interactive) =
            (self.judges_limit, !self.junk_solutions.is_empty());
        let job = &mut || {
            let start = self.stopwatch.now();
            judge.oracle.inspect(|oracle| oracle.fit_into(order.selection.time));
            let result = Execution::new(self, guide, order, &mut searched)
                .and_then(|execution| execution.run(judge));
            searched.elapsed = self.stopwatch.now() - start;
            searched.reach = judge.cross_exam.and_then(|exam| exam.limit());
            searched.landmarks = self.problem.landmarks();
            searched.other_answer = self.other_answer(&searched.tally.answers);
            result.map(|()| warnings::of_search(self, judge, &searched))
        };
        let evidence = self.beside_builds(self.has_self_checks(), || self.run(job));
        Evidence { work: Work::Search(Box::new(searched)), ..evidence }
    }

    pub(super) fn search_of<'b>(
        &'b self,
        oracle: Option<&'b Oracle<P::Case>>,
        checker: &'b dyn Checker<P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        let Self { problem, events, .. } = *self;
        Search { problem, oracle, checker, cross_exam: None, entrants, deadline, events }
    }

    /// A search of one candidate, whose reference is cross-examined.
    pub(super) fn search_by<'b>(
        &'b self,
        judge: &Judge<'b, P::Case>,
        entrants: &'b [Entrant<'b, P::Case>],
        deadline: Deadline<'b>,
    ) -> Search<'b, P> {
        Search {
            cross_exam: judge.cross_exam,
            ..self.search_of(judge.oracle, judge.checker, entrants, deadline)
        }
    }

    /// An answer that a sample or a source has, where nearly all of these are another.
    fn other_answer(&self, answers: &Answers) -> Option<String> {
        let (usual, _) = answers.commonest().filter(|_| answers.are_nearly_all_alike())?;
        let of_samples = self.samples.iter().filter_map(|sample| sample.answer().ok()?);
        // A word of a source is an answer if the usual answer is such a word too.
        let is_named =
            self.printed_words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(usual));
        let of_sources =
            self.printed_words.iter().filter(|_| is_named).map(|word| word.clone().into_bytes());
        let other = of_samples.chain(of_sources).find(|answer| !answers.is_commonest(answer))?;
        let mut lines = crate::text::lines(&other);
        Some(crate::text::clip(lines.find(|line| !answers.is_commonest(line))?))
    }

    /// For a command that runs only numbered cases: gives `run` each stage of them, while it returns true.
    pub(super) fn each_size(
        &self,
        selection: &Selection,
        deadline: Deadline<'_>,
        mut run: impl FnMut(&Numbered<'_, P>, &mut Range<u64>, Deadline<'_>) -> Result<bool>,
    ) -> Result<()> {
        let is_by_size =
            !P::IS_BUILT_IN && self.problem.has_size_classes() && plan::is_free(selection);
        let stages = plan::numbered(selection, is_by_size);
        for (at, stage) in stages.iter().enumerate() {
            let mut end = deadline.share(plan::share(&stages[at..]));
            if stage.floor != Floor::Run(0) {
                end = end.at_least(TIME_TO_START);
            }
            let cases = Numbered { problem: self.problem, selection, only: stage.class };
            if !run(&cases, &mut stage.positions.clone(), end)? {
                break;
            }
        }
        Ok(())
    }

    /// The stored cases that guided ones start from.
    pub(super) fn parents(&self, saved: &[StoredCase]) -> Vec<P::Case> {
        let read =
            |stored: &StoredCase| self.problem.read(&stored.input().ok()?, &Events::ignored()).ok();
        let stored = self.samples.iter().chain(saved);
        stored.filter(|stored| stored.length() <= LONGEST_PARENT).filter_map(read).collect()
    }
}

impl<'a, 'session, P: Problem> Execution<'a, 'session, P> {
    fn new(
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
            climb: if is_free { problem.climb(selection.seed) } else { Pass::of(Vec::new()) },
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
            rungs: self.climb.count,
            own_saved_cases: saved.iter().filter(|case| case.is_named_by_content()).count() as u64,
            can_pack: session.problem.can_pack(),
            can_guide: self.guide.is_some() && session.problem.can_mutate(),
            has_self_checks: session.has_self_checks(),
            has_judging_program: session.grounds.has_judging_program,
        }
    }

    fn is_wanted(&self, stage: &Stage) -> bool {
        let progress = Progress {
            has_tried_every_input: self.searched.is_exhaustive,
            are_answers_alike: self.searched.tally.answers.are_nearly_all_alike(),
        };
        let is_in_vain = stage.makes_inputs() && self.suspects.cases_left() == Some(0);
        self.order.case.is_some() || stage.is_wanted(progress) && !is_in_vain
    }

    fn run(mut self, judge: &Judge<'_, P::Case>) -> Result<()> {
        let session = self.session;
        let stages = plan::stages(self.order, &self.means(judge));
        for (at, stage) in stages.iter().enumerate() {
            if !self.is_wanted(stage) {
                continue;
            }
            if stage.is_self_checked {
                session.stopwatch.paused(|| session.await_copies());
            }
            let share = plan::share(stages[at..].iter().filter(|stage| self.is_wanted(stage)));
            let (start, end) = (session.stopwatch.now(), self.deadline.share(share));
            let result = session.with_self_checks(stage.is_self_checked, judge, |judge| {
                self.run_stage(stage, judge, end)
            })?;
            let (Stage { source, class, .. }, took) = (stage, session.stopwatch.now() - start);
            debug!("stage {source:?}, size {class:?}: {} cases in {took:.1?}", result.done);
            self.searched.stages.push(result);
            if !self.searched.findings.is_empty() {
                break;
            }
        }
        if self.searched.findings.is_empty() {
            self.searched.findings = self.suspects.shrunk(judge)?;
        }
        if self.searched.findings.iter().all(|finding| finding.doubt.is_some()) {
            self.searched.self_checks = session.conclude_self_checks(&self.searched.self_checked);
        }
        self.searched.is_unrepeatable = !session.problem.is_repeatable()?;
        Ok(())
    }

    fn run_stage(
        &mut self,
        stage: &Stage,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
    ) -> Result<StageResult> {
        let mut result = StageResult {
            stage: stage.clone(),
            done: 0,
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

    fn run_generated(
        &mut self,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let stage = result.stage.clone();
        let mut positions = stage.positions.clone();
        if let Some(left) = self.suspects.cases_left() {
            positions.end = positions.end.min(positions.start + left);
        }
        let total = self.order.selection.time.is_none().then(|| positions.end - positions.start);
        self.session.events.emit(Event::Searching { total });
        self.scan(judge, &mut positions, end, result)?;
        let mut last_gain = positions.start;
        while !positions.is_empty()
            && positions.start < last_gain + MOST_IDLE_POSITIONS
            && self.is_open()
            && self.may_go_on(result, end)
        {
            let (lacking, workers) = (self.searched.below_floor(result), self.session.jobs as u64);
            let length = match stage.floor {
                Floor::Run(_) => lacking.max(workers),
                Floor::Compared(_) => BATCH_PER_WORKER * workers,
            };
            let mut batch =
                positions.start..positions.end.min(positions.start.saturating_add(length));
            self.scan(judge, &mut batch, self.last_deadline, result)?;
            positions.start = batch.start;
            if self.searched.below_floor(result) < lacking {
                last_gain = positions.start;
            }
        }
        result.is_finished = positions.start >= stage.positions.end;
        let is_whole_space = stage.source == Source::Listed && self.order.case.is_none();
        self.searched.is_exhaustive |= is_whole_space && result.is_finished;
        ensure!(
            self.order.case.is_none() || stage.is_self_checked || result.done > 0,
            "this problem has no such case; give --case with the flags of the Redo that named it"
        );
        Ok(())
    }

    /// Whether a new input could still change the outcome.
    fn is_open(&self) -> bool {
        self.searched.findings.is_empty() && self.suspects.cases_left() != Some(0)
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
            Source::Listed => &Listed {
                problem,
                inputs: self.listed.as_ref().unwrap_or(&nothing),
                needs_answers: false,
            },
            Source::Climbing => &Listed { problem, inputs: &self.climb, needs_answers: true },
            Source::Packed => &Packs { problem, seed: stage.seed },
            _ => &Numbered { problem, selection: &self.order.selection, only: stage.class },
        };
        let entrants = [self.entrant(judge, stage)];
        Ok(self.session.search_by(judge, &entrants, end).next_hits(cases, positions, tally)?.pop())
    }

    /// A generator vouches for what it prints, and not for a mutation of that.
    fn is_vouched_for(&self, stage: &Stage) -> bool {
        stage.source == Source::Numbered && self.session.problem.has_generator()
    }

    fn entrant<'b>(&'b self, judge: &'b Judge<'b, P::Case>, stage: &Stage) -> Entrant<'b, P::Case> {
        let (suspects, is_vouched_for) = (&self.suspects, self.is_vouched_for(stage));
        Entrant::new(judge.candidate).excusing(move |case, failure| {
            suspects.has_the_like(judge, case, failure, is_vouched_for)
        })
    }

    fn found(&self, hit: Hit<P::Case>, stage: &Stage, pool: Option<u64>) -> Found<P::Case> {
        let name = CaseName { source: stage.source, index: hit.index, pool };
        Found {
            case: hit.case,
            failure: hit.failure,
            origin: Origin::Generated { seed: stage.seed, name },
            is_vouched_for: self.is_vouched_for(stage),
        }
    }

    fn run_guided(
        &mut self,
        judge: &Judge<'_, P::Case>,
        end: Deadline<'_>,
        result: &mut StageResult,
    ) -> Result<()> {
        let (session, stage) = (self.session, result.stage.clone());
        let Some(mut guide) = self.guide.filter(|_| !P::IS_BUILT_IN && self.may_go_on(result, end))
        else {
            return Ok(());
        };
        let steering;
        if stage.source == Source::Steered {
            steering =
                Steering::new(session.problem, judge.candidate, guide.dictionary(), stage.seed)?;
            guide = &steering;
        }
        let building = "building a copy to guide the search";
        session.stopwatch.paused(|| session.events.during(building, || guide.prepare()));
        // A pool cannot be taken up again, so a stage that has had too little time starts afresh for its floor.
        let mut rounds = vec![(stage.positions.end, end); MOST_GUIDED_STARTS];
        if let Floor::Run(floor) = stage.floor {
            rounds.push((floor.min(stage.positions.end), self.last_deadline));
        }
        for (cases, end) in rounds {
            if !self.is_open() || end.has_passed() || result.is_finished || result.done >= cases {
                continue;
            }
            let (mut tally, entrants) = (Tally::default(), [self.entrant(judge, &stage)]);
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
