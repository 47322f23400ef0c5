//! Cases that are learnt from the program: valid inputs are mutated, and those that reach new code,
//! come closer to a comparison or cost more are kept to be mutated further.
//!
//! Each round works from a frozen pool and is merged in order, so the number of workers changes nothing.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::{Case, magnitude};
use super::dice::Dice;
use super::judge::oracle::Phase;
use super::judge::{Judge, Trial};
use super::problem::{Dictionary, Problem};
use super::scan::{Counters, ParallelScan, Probe, Scan};
use super::schedule::{Class, Draw, Size};
use super::search::{Hit, Plan};
use super::solver::{Call, Input};
use super::tally::Tally;
use crate::events::{Event, Events};

const ROUND: u64 = 64;
const POOL: usize = 256;
/// Larger inputs are too slow to mutate again and again.
const MOST_ELEMENTS: u64 = 6_000;
const MOST_PAIRS: usize = 64;
/// So many numbered cases start the pool. They include the first large ones, and the first at the limits.
const FIRST_CASES: u64 = 256;
/// One child in this many is grown, as a cost that is seen in small may become a time-out.
const GROWN_EVERY: u64 = 100;
const TRIES: usize = 6;

/// What can be learnt of the program under test.
pub trait Guide: Sync {
    fn dictionary(&self) -> Dictionary;
    /// `None` if it cannot be watched, or did not end by itself.
    fn trace(&self, input: &[u8]) -> Result<Option<Trace>>;
    /// The lines, in words, that hold none of these blocks.
    fn unreached(&self, reached: &FxHashSet<u32>) -> Option<String>;
}

#[derive(Default)]
pub struct Trace {
    /// Each basic block that ran, and how often.
    pub blocks: Vec<(u32, u64)>,
    /// Each comparison, and its sides when they were closest.
    pub comparisons: Vec<(u32, [i128; 2])>,
}

pub struct GuidedSearch<'a, P: Problem> {
    pub problem: &'a P,
    pub judge: &'a Judge<'a, P::Case>,
    pub guide: &'a dyn Guide,
    pub plan: &'a Plan,
    pub events: &'a Events,
}

struct Pool<C> {
    /// Each case with the comparisons that it came closest to, the newest last.
    cases: VecDeque<(C, Vec<[i128; 2]>)>,
    /// For each block, the magnitude of its highest count.
    counts: FxHashMap<u32, u8>,
    /// For each comparison, the magnitude of its least distance.
    distances: FxHashMap<u32, u8>,
    costliest: Option<(u64, C)>,
}

struct Traced<C>(Vec<(C, Option<Trace>)>, Tally);

impl<C> Default for Traced<C> {
    fn default() -> Self {
        Self(Vec::new(), Tally::default())
    }
}

impl<C: Send> Counters for Traced<C> {
    fn absorb(&mut self, later: Self) {
        self.0.extend(later.0);
        self.1.absorb(later.1);
    }
}

impl<C: Case> Pool<C> {
    fn offer(&mut self, case: C, trace: Option<Trace>, is_seed: bool) {
        let (Trace { blocks, mut comparisons }, fits) =
            (trace.unwrap_or_default(), case.elements() <= MOST_ELEMENTS);
        let mut is_new = is_seed && blocks.is_empty();
        for &(block, count) in &blocks {
            let (best, count) =
                (self.counts.entry(block).or_insert(0), magnitude(count.into()).div_ceil(2));
            if fits && count > *best {
                (*best, is_new) = (count, true);
            }
        }
        if !fits {
            return;
        }
        let cost = blocks.iter().map(|block| block.1).sum::<u64>() / case.elements().max(1);
        if self.costliest.as_ref().is_none_or(|(most, _)| cost > *most) {
            self.costliest = Some((cost, case.clone()));
        }
        for &(site, [one, other]) in &comparisons {
            let (best, distance) =
                (self.distances.entry(site).or_insert(u8::MAX), magnitude(one.abs_diff(other)));
            is_new |= distance < *best;
            *best = distance.min(*best);
        }
        if is_new {
            // One that some input has met already needs no more help.
            comparisons.retain(|(site, _)| self.distances[site] > 0);
            self.cases.push_back((
                case,
                comparisons.iter().rev().take(MOST_PAIRS).map(|it| it.1).collect(),
            ));
        }
        if self.cases.len() > POOL {
            self.cases.pop_front();
        }
    }
}

impl<P: Problem> GuidedSearch<'_, P> {
    /// Tries `cases` children, or until the deadline. A hit's index counts these alone.
    pub fn run(
        &self,
        stored: Vec<P::Case>,
        cases: u64,
        deadline: Option<Instant>,
        tally: &mut Tally,
    ) -> Result<Option<Hit<P::Case>>> {
        let scan = ParallelScan {
            deadline,
            alone: false,
            progress: &|cases| self.events.emit(Event::Searched(cases)),
        };
        let mut pool = self.first_pool(&stored, &scan)?;
        self.events.emit(Event::Searching { total: Some(cases).filter(|_| deadline.is_none()) });
        let (dictionary, mut next) = (self.guide.dictionary(), 0);
        while next < cases
            && !pool.cases.is_empty()
            && deadline.is_none_or(|it| Instant::now() < it)
        {
            let round = next..cases.min((next / ROUND + 1) * ROUND);
            next = round.end;
            let Scan { counters: Traced(traced, counted), hit } =
                scan.scan(round, |probe: Probe<'_, Traced<P::Case>, ()>| {
                    let Some(case) = self.child(&pool, &dictionary, probe.item)? else {
                        return Ok(None);
                    };
                    let input = Input::new(&case);
                    let call = Call { abandoned: probe.abandoned, ..Call::QUICK };
                    match self.judge.try_case(&input, call, Phase::Search)? {
                        Trial::Failed(failure) => return Ok(Some((case.clone(), *failure))),
                        Trial::Invalid => return Ok(None),
                        trial => probe.counters.1.record_trial(&case, &trial),
                    }
                    if case.elements() <= MOST_ELEMENTS {
                        let trace = self.guide.trace(input.text())?;
                        probe.counters.0.push((case, trace));
                    }
                    Ok(None)
                });
            tally.absorb(counted);
            traced.into_iter().for_each(|(case, trace)| pool.offer(case, trace, false));
            if let Some((index, suspect)) = hit {
                let (case, first) = suspect.with_context(|| format!("guided case {index}"))?;
                let trial = self.judge.confirm(&Input::new(&case), first, Phase::Report)?;
                tally.record_trial(&case, &trial);
                if let Some(failure) = trial.failure() {
                    return Ok(Some(Hit { index, case, failure }));
                }
                next = index + 1;
            }
        }
        if let Some(lines) = self.guide.unreached(&pool.counts.into_keys().collect()) {
            self.events.note(lines);
        }
        Ok(None)
    }

    fn first_pool(&self, stored: &[P::Case], scan: &ParallelScan<'_>) -> Result<Pool<P::Case>> {
        let all = 0..FIRST_CASES + stored.len() as u64;
        self.events.emit(Event::Searching { total: Some(all.end) });
        let Scan { counters: Traced(traced, _), hit } =
            scan.scan(all, |probe: Probe<'_, Traced<P::Case>, ()>| {
                let draw = &mut Draw::on(&P::SCHEDULE, self.plan.seed, Size::Mixed, probe.item);
                let case = match probe.item.checked_sub(FIRST_CASES) {
                    Some(at) => stored[at as usize].clone(),
                    None if draw.class > Class::Medium && self.plan.size == Size::Small => {
                        return Ok(None::<()>);
                    }
                    None => self.problem.generate(draw, None)?,
                };
                let trace = self.guide.trace(&case.text())?;
                probe.counters.0.push((case, trace));
                Ok(None)
            });
        hit.map(|(_, error)| error).transpose()?;
        let mut pool = Pool {
            cases: VecDeque::new(),
            counts: FxHashMap::default(),
            distances: FxHashMap::default(),
            costliest: None,
        };
        traced.into_iter().for_each(|(case, trace)| pool.offer(case, trace, true));
        Ok(pool)
    }

    fn child(
        &self,
        pool: &Pool<P::Case>,
        dictionary: &Dictionary,
        index: u64,
    ) -> Result<Option<P::Case>> {
        // Far from the streams of numbered cases, and apart for each shard.
        let dice =
            &mut Dice::new(self.plan.seed, u64::MAX - index - (self.plan.shard.remainder << 32));
        for _ in 0..TRIES {
            let age = if dice.one_in(2) {
                dice.any_magnitude(0, pool.cases.len() - 1)
            } else {
                dice.below(pool.cases.len())
            };
            let (parent, compared) = &pool.cases[pool.cases.len() - 1 - age];
            if index % GROWN_EVERY == GROWN_EVERY - 1 && self.plan.size != Size::Small {
                let parent =
                    pool.costliest.as_ref().filter(|_| dice.one_in(2)).map_or(parent, |it| &it.1);
                return self.problem.mutate(
                    parent,
                    [Class::Large, Class::Max, Class::Large][(index / GROWN_EVERY % 3) as usize],
                    dictionary,
                    dice,
                );
            }
            let (dictionary, mut child) =
                (Dictionary { compared: compared.clone(), ..dictionary.clone() }, None);
            for _ in 0..dice.pick(&[1, 1, 1, 2, 2, 4]) {
                child = self
                    .problem
                    .mutate(child.as_ref().unwrap_or(parent), Class::Small, &dictionary, dice)?
                    .or(child);
            }
            if child.is_some() {
                return Ok(child);
            }
        }
        Ok(None)
    }
}
