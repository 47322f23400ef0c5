//! Tries the edits in order, and searches against those that survive.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use log::debug;
use rayon::prelude::*;

use super::code::Lines;
use super::edits::Candidate;
use super::examples::{Examples, Screened};
use super::leads::Closeness;
use super::mutants::{Build, Manner, Mutant, Workshop};
use super::queue::Queue;
use super::{Change, Closest, Fix, Lead, Repair, Task, after, apply, leads, offered, reading};
use crate::engine::Deadline;
use crate::events::Event;
use crate::interrupt::{self, Interrupted};
use crate::program::{CompileError, Program, Recipe};
use crate::session::{self, Finding, Outcome, Status, Workbench};

/// From the start of the command, edits are tried for this long, or for so many times a longer `--time`.
/// That leaves the last search the rest of a minute.
const TIME_FOR_EDITS: Duration = Duration::from_secs(36);
const SEARCHES_OF_TIME: u32 = 4;
/// A survivor may still begin its search so much later.
const TIME_FOR_SURVIVORS: Duration = Duration::from_secs(5);
const TIME_FOR_A_RACE: Duration = Duration::from_millis(700);
const TIME_FOR_LEADS: Duration = Duration::from_secs(4);
/// Hundreds of such runs take longer than optimising their build does.
const SLOW_RUN: Duration = Duration::from_millis(5);
const MOST_RACED: usize = 4;

pub(super) struct Hunt<'a> {
    task: &'a Task<'a>,
    bench: &'a dyn Workbench,
    solution: &'a Program,
    finding: &'a Finding,
    /// A reference or a checker can tell a right output from a wrong one.
    has_judge: bool,
    began: Instant,
    deadline: Deadline<'static>,
    last_deadline: Deadline<'static>,
    examples: Examples<'a>,
    survivors: Vec<(Candidate, Mutant)>,
    /// The edits that have mended some input, and failed on another.
    partial: Vec<(Candidate, Mutant)>,
    /// See [`leads::likeliest`].
    sway: BTreeMap<usize, f64>,
    races: u64,
    /// A search has been undecided for a reason that no other edit would change.
    is_hopeless: bool,
}

impl<'a> Hunt<'a> {
    pub fn new(
        task: &'a Task<'a>,
        bench: &'a dyn Workbench,
        solution: &'a Program,
        finding: &'a Finding,
        has_judge: bool,
    ) -> Self {
        let of_searches =
            task.order.selection.time.unwrap_or_default().saturating_mul(SEARCHES_OF_TIME);
        let time = TIME_FOR_EDITS.max(of_searches);
        // A slow search must not leave the edits with nothing.
        let left = time.saturating_sub(task.start.elapsed()).max(time / 3);
        Self {
            began: Instant::now(),
            deadline: after(left),
            last_deadline: after(left.saturating_add(TIME_FOR_SURVIVORS)),
            examples: Examples::new(bench, solution),
            survivors: Vec::new(),
            partial: Vec::new(),
            sway: BTreeMap::new(),
            races: 0,
            is_hopeless: false,
            task,
            bench,
            solution,
            finding,
            has_judge,
        }
    }

    /// `repair` is filled in as far as it has got, even if it is interrupted.
    pub fn run(mut self, repair: &mut Repair) -> Result<()> {
        let result = self.try_edits(repair);
        if repair.fix.is_some() {
            repair.unproved = None;
        } else if repair.refusal.is_none() {
            repair.lacks_time = !self.is_hopeless && self.deadline.has_passed();
            if let (None, Some((candidate, _))) = (&repair.unproved, self.survivors.first()) {
                let why = "the run ended before this edit had been searched in full".to_owned();
                repair.unproved = Some((self.change(candidate), why));
            }
            repair.leads = self.leads(repair.unproved.as_ref().map(|(change, _)| change.line));
            repair.near = self.examples.nearest_pass().filter(|_| self.has_judge);
        }
        result
    }

    fn try_edits(&mut self, repair: &mut Repair) -> Result<()> {
        let (Task { definition, request, events, .. }, solution) = (self.task, self.solution);
        let grammar = solution.language().grammar.context("it has no grammar")?;
        if let Some(line) = reading::unsafe_line(solution, grammar) {
            repair.refusal = Some(format!(
                "line {line} runs a command or deletes a file, and an edit could change which, so remove that line first"
            ));
            return Ok(());
        }
        let counterexample = self.bench.example_of(self.finding)?;
        self.examples.add(counterexample, self.finding.fault.verdict.is_too_costly())?;
        let seed = self.task.order.selection.seed;
        events.during("trying inputs near this one", || self.examples.survey(seed))?;
        let clues = reading::clues(definition, self.finding, &self.examples);
        let (mut candidates, slots) = reading::read(solution, grammar, &clues);
        reading::weigh(&mut candidates, self.finding, self.has_judge);
        offered::put_first(solution, &mut candidates);
        debug!(
            "{} edits, on {} inputs, after {:.2?}",
            candidates.len(),
            self.examples.tests.len(),
            self.began.elapsed()
        );
        let build: Build<'_> =
            &|recipe: &Recipe| session::rebuild(solution, recipe, definition, request);
        let manner = Manner {
            is_checked: self.finding.cause.as_ref().is_some_and(|cause| cause.is_in_memory()),
            is_slow: self.examples.tests[0].grade.time > SLOW_RUN,
        };
        let workshop = Workshop::new(solution, grammar, slots, manner, build);
        let mut queue = Queue::new(candidates, workshop, definition.settings.interactor.is_some());
        repair.untried = queue.untried() as u64;
        while !queue.is_empty()
            && repair.fix.is_none()
            && !self.is_hopeless
            && !self.deadline.has_passed()
        {
            let round = queue.next_round(&self.examples, self.deadline, events)?;
            repair.untried = (queue.untried() + round.len()) as u64;
            events.emit(Event::Editing { total: repair.tried + repair.untried });
            events.emit(Event::Searched(repair.tried));
            self.screen(round, repair)?;
            self.pursue(repair)?;
        }
        Ok(())
    }

    fn screen(&mut self, round: Vec<(Candidate, Mutant)>, repair: &mut Repair) -> Result<()> {
        let screen = |(at, (_, mutant)): (usize, &(Candidate, Mutant))| {
            let screened = match self.examples.screen(mutant, self.deadline) {
                // The edits that have been screened are still the best so far.
                Err(error) if error.is::<Interrupted>() => None,
                screened => screened?,
            };
            self.task.events.emit(Event::Searched(1));
            Ok((at, screened))
        };
        let mut results: Vec<_> =
            round.iter().enumerate().par_bridge().map(screen).collect::<Result<_>>()?;
        results.sort_by_key(|(at, _)| *at);
        for ((candidate, mutant), (_, screened)) in round.into_iter().zip(results) {
            let Some(screened) = screened else { continue };
            (repair.tried, repair.untried) = (repair.tried + 1, repair.untried - 1);
            if screened != Screened::Useless {
                *self.sway.entry(candidate.line()).or_default() += candidate.odds;
            }
            match screened {
                Screened::Surviving => self.survivors.push((candidate, mutant)),
                Screened::Partial => self.partial.push((candidate, mutant)),
                Screened::Swaying | Screened::Useless => {}
            }
        }
        debug!(
            "{} edits are tried and {} survive, after {:.2?}",
            repair.tried,
            self.survivors.len(),
            self.began.elapsed()
        );
        interrupt::check()
    }

    /// Ends with a fix, with an edit that can get no pass, or with no survivors, unless the time ends first.
    fn pursue(&mut self, repair: &mut Repair) -> Result<()> {
        while !self.survivors.is_empty() && !self.is_hopeless && !self.last_deadline.has_passed() {
            if self.has_judge && self.race()? {
                continue;
            }
            let candidate = self.survivors[0].0.clone();
            let change = self.change(&candidate);
            debug!(
                "an edit has survived, after {:.2} s: {}",
                self.began.elapsed().as_secs_f64(),
                change.after
            );
            let snapshot = self.solution.snapshot().context("it has no source")?;
            let mended = apply::edited(snapshot.source(), &candidate.edit);
            self.survivors.iter().chain(&self.partial).for_each(|(_, mutant)| mutant.rest());
            let searched =
                self.task.search_mended(snapshot.with_source(mended.clone()), self.finding);
            interrupt::check()?;
            match searched {
                Ok(pass) if matches!(pass.status, Status::Agreed | Status::Survived) => {
                    let others = self.field().into_iter().skip(1);
                    let others = others.map(|(other, _)| self.change(other)).collect();
                    offered::remember(self.solution, &candidate);
                    let original = snapshot.source().to_vec();
                    repair.fix = Some(Fix {
                        change,
                        others,
                        pass,
                        backup: None,
                        path: self.solution.name().into(),
                        original,
                        mended,
                    });
                    return Ok(());
                }
                Ok(outcome) => self.learn_from(&outcome, change, repair)?,
                Err(error) if error.is::<CompileError>() => _ = self.survivors.remove(0),
                Err(error) => {
                    repair.unproved = Some((change, format!("{error:#}")));
                    self.is_hopeless = true;
                }
            }
        }
        Ok(())
    }

    /// Takes in a search that has given the first survivor no pass.
    fn learn_from(&mut self, outcome: &Outcome, change: Change, repair: &mut Repair) -> Result<()> {
        if outcome.status != Status::Failed && repair.unproved.is_none() {
            let doubt = outcome.doubts.first().map(|doubt| doubt.message.clone());
            let why = doubt.or(outcome.evidence.complaints().next()).unwrap_or_default();
            repair.unproved = Some((change, why));
        }
        // A doubtful time-out is the language's, as a rule, and would cost each edit its whole limit.
        let is_telling =
            |found: &&Finding| found.doubt.is_none() || !found.fault.verdict.is_too_costly();
        let Some(finding) = outcome.evidence.findings().iter().find(is_telling) else {
            self.is_hopeless = true;
            return Ok(());
        };
        debug!("its search has refuted it: {}", finding.fault.verdict.name());
        self.partial.push(self.survivors.remove(0));
        self.examples.add(self.bench.example_of(finding)?, false)?;
        self.prune().map(drop)
    }

    /// The likeliest survivors. The best of each line goes first, since it points to another place.
    fn field(&self) -> Vec<&(Candidate, Mutant)> {
        let mut lines = BTreeSet::new();
        let (best, rest): (Vec<_>, Vec<_>) =
            self.survivors.iter().partition(|(candidate, _)| lines.insert(candidate.line()));
        best.into_iter().chain(rest).take(MOST_RACED).collect()
    }

    /// Searches briefly against the likeliest survivors. Returns whether that has dropped any.
    fn race(&mut self) -> Result<bool> {
        let allowance = self.examples.ample_allowance();
        let field = Vec::from_iter(self.field().iter().map(|(_, mutant)| mutant.within(allowance)));
        self.races += 1;
        self.task.events.emit(Event::Searching { total: None });
        let seed = self.task.order.selection.seed ^ (self.races << 32);
        match self.bench.race(&field, seed, after(TIME_FOR_A_RACE)) {
            Ok(Some(example)) => self.examples.add(example, false).and_then(|()| self.prune()),
            Err(error) if error.is::<Interrupted>() => Err(error),
            // The full search will meet the same trouble, and say what it is.
            Ok(None) | Err(_) => Ok(false),
        }
    }

    /// Drops the survivors that fail on the newest counterexample. Returns whether there was one.
    fn prune(&mut self) -> Result<bool> {
        let (examples, deadline) = (&self.examples, self.last_deadline);
        let newest = examples.tests.last().context("there is no counterexample")?;
        let stays = |(_, mutant): &(Candidate, Mutant)| {
            Ok(deadline.has_passed() || examples.grade(mutant, newest)?.is_right)
        };
        let mut verdicts =
            self.survivors.par_iter().map(stays).collect::<Result<Vec<bool>>>()?.into_iter();
        let before = self.partial.len();
        self.partial.extend(self.survivors.extract_if(.., |_| verdicts.next() == Some(false)));
        debug!(
            "a new counterexample leaves {} edits, after {:.2?}",
            self.survivors.len(),
            self.began.elapsed()
        );
        Ok(self.partial.len() > before)
    }

    fn change(&self, candidate: &Candidate) -> Change {
        Change::of(self.solution.text(), &candidate.edit)
    }

    fn leads(&mut self, unrefuted: Option<usize>) -> Vec<Lead> {
        let close = [&self.partial[..], &self.survivors].concat();
        let measure = || leads::measure(&close, &self.examples, after(TIME_FOR_LEADS));
        let close = self.task.events.during("ranking the lines", measure).unwrap_or_default();
        let text = self.solution.text();
        let lead = |(line, closest): (usize, Option<Closeness>)| Lead {
            line,
            text: text[Lines::of(text).span(line)].trim_end().to_owned(),
            closest: closest.map(|Closeness { candidate, mended, failing, spoilt }| Closest {
                after: self.change(&candidate).after,
                mended,
                failing,
                spoilt,
            }),
        };
        leads::likeliest(close, [unrefuted, reading::line_of_cause(self.finding)], &self.sway)
            .into_iter()
            .map(lead)
            .collect()
    }
}
