//! Cases that are learnt from the program: valid inputs are mutated, and those that reach new code,
//! come closer to a comparison or cost more are kept to be mutated further.
//!
//! Each round works from a frozen pool and is merged in order, so the number of workers changes nothing.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::case::{Case, magnitude};
use super::dice::Dice;
use super::problem::{Dictionary, Problem};
use super::scan::{Claims, Counters, ParallelScan, Probe};
use super::schedule::{Class, Draw, Size};
use super::search::{Cases, Hit, Made, Search};
use super::solver::Input;
use crate::events::Event;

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
/// A watched run may pay for this many basic blocks that have nothing to do with its input.
const FIXED_BLOCKS: u64 = 100_000;
/// Of the time, for starting the pool.
const FIRST_POOL_SHARE: f64 = 0.4;

/// What can be learnt of the program under test.
pub trait Guide: Sync {
    fn dictionary(&self) -> Dictionary;
    /// Builds what watching needs.
    fn prepare(&self);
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
    pub search: &'a Search<'a, P>,
    pub guide: &'a dyn Guide,
    pub seed: u64,
    pub size: Size,
    /// How many cases start the pool, where an earlier run had time for only so many.
    pub first_cases: Option<u64>,
}

/// Children of a pool that does not change meanwhile.
struct Round<'a, P: Problem> {
    guided: &'a GuidedSearch<'a, P>,
    pool: &'a Pool<P::Case>,
    dictionary: &'a Dictionary,
    /// One case in this many is watched.
    stride: u64,
    passed: Mutex<BTreeMap<u64, Traced<P::Case>>>,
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

type Traced<C> = (C, Option<Trace>);

impl<C: Send> Counters for Vec<Traced<C>> {
    fn absorb(&mut self, later: Self) {
        self.extend(later);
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
                comparisons.iter().rev().take(MOST_PAIRS).map(|&(_, sides)| sides).collect(),
            ));
        }
        if self.cases.len() > POOL {
            self.cases.pop_front();
        }
    }
}

impl<P: Problem> GuidedSearch<'_, P> {
    /// Tries `cases` children, or until the deadline. A hit's index counts these alone.
    /// Afterwards, `first_cases` is what would make the same children again.
    pub fn run(
        &mut self,
        stored: &[P::Case],
        cases: u64,
        tally: &mut Tally,
    ) -> Result<Vec<Hit<P::Case>>> {
        let Search { deadline, events, .. } = *self.search;
        let stride = self.stride()?;
        let (mut pool, cut) = self.first_pool(stored, stride)?;
        self.first_cases = cut;
        events.emit(Event::Searching { total: deadline.left().is_none().then_some(cases) });
        let dictionary = &self.guide.dictionary();
        for start in (0..cases).step_by(ROUND as usize) {
            if pool.cases.is_empty() || deadline.has_passed() {
                break;
            }
            let round =
                Round { guided: self, pool: &pool, dictionary, stride, passed: Mutex::default() };
            let hits =
                self.search.next_hits(&round, &mut (start..cases.min(start + ROUND)), tally)?;
            if !hits.is_empty() {
                return Ok(hits);
            }
            for (case, trace) in round.passed.into_inner().expect("no holder panics").into_values()
            {
                pool.offer(case, trace, false);
            }
        }
        // After few watched cases, a line that none reached means nothing.
        if cut.is_none()
            && stride == 1
            && let Some(lines) = self.guide.unreached(&pool.counts.into_keys().collect())
        {
            events.note(lines);
        }
        Ok(Vec::new())
    }

    /// A program that starts with a sieve is dear to watch on any input, so few of its runs are.
    fn stride(&self) -> Result<u64> {
        let draw = &mut Draw::on(&P::SCHEDULE, self.seed, Size::Small, 0);
        let trace = self.guide.trace(&self.search.problem.generate(draw, None)?.text())?;
        let blocks = |trace: Trace| trace.blocks.iter().map(|&(_, count)| count).sum::<u64>();
        Ok(trace.map_or(u64::MAX, |trace| 1 + blocks(trace) / FIXED_BLOCKS))
    }

    fn watch(&self, input: &Input<'_, P::Case>, index: u64, stride: u64) -> Result<Option<Trace>> {
        if (index + 1).is_multiple_of(stride) { self.guide.trace(input.text()) } else { Ok(None) }
    }

    /// Also gives how many cases the pool was made from, if there was no time for all.
    fn first_pool(&self, stored: &[P::Case], stride: u64) -> Result<(Pool<P::Case>, Option<u64>)> {
        let Search { problem, deadline, events, .. } = *self.search;
        let whole = FIRST_CASES + stored.len() as u64;
        let all = 0..self.first_cases.map_or(whole, |cut| cut.min(whole));
        events.emit(Event::Searching { total: Some(all.end) });
        let progress = &|count| events.emit(Event::Searched(count));
        let trace = |probe: Probe<'_, Vec<Traced<P::Case>>, ()>| {
            let draw = &mut Draw::on(&P::SCHEDULE, self.seed, Size::Mixed, probe.item);
            let case = match probe.item.checked_sub(FIRST_CASES) {
                Some(at) => stored[at as usize].clone(),
                None if draw.class > Class::Medium && self.size == Size::Small => {
                    return Ok(None::<()>);
                }
                None => problem.generate(draw, None)?,
            };
            let trace = self.watch(&Input::new(&case), probe.item, stride)?;
            probe.counters.push((case, trace));
            Ok(None)
        };
        let deadline = deadline.share(FIRST_POOL_SHARE);
        let scan =
            ParallelScan { deadline, claims: Claims::Brief, progress }.scan(all.clone(), trace);
        scan.hit.map(|(_, error)| error).transpose()?;
        let mut pool = Pool {
            cases: VecDeque::new(),
            counts: FxHashMap::default(),
            distances: FxHashMap::default(),
            costliest: None,
        };
        for (case, trace) in scan.counters {
            pool.offer(case, trace, true);
        }
        Ok((pool, (scan.reached < whole).then_some(scan.reached)))
    }
}

impl<P: Problem> Cases<P::Case> for Round<'_, P> {
    fn make(&self, index: u64, _: Option<P::Case>) -> Result<Option<Made<P::Case>>> {
        Ok(self.child(index)?.map(|case| Made::quick(case, index)))
    }

    fn name(&self, index: u64) -> String {
        format!("guided case {index}")
    }

    fn passed(&self, index: u64, input: &Input<'_, P::Case>) -> Result<()> {
        if input.case.elements() <= MOST_ELEMENTS {
            let traced = (input.case.clone(), self.guided.watch(input, index, self.stride)?);
            self.passed.lock().expect("no holder panics").insert(index, traced);
        }
        Ok(())
    }
}

impl<P: Problem> Round<'_, P> {
    fn child(&self, index: u64) -> Result<Option<P::Case>> {
        let Self { guided: &GuidedSearch { search, seed, size, .. }, pool, dictionary, .. } = *self;
        // Far from the streams of numbered cases.
        let dice = &mut Dice::new(seed, u64::MAX - index);
        for _ in 0..TRIES {
            let age = if dice.one_in(2) {
                dice.any_magnitude(0, pool.cases.len() - 1)
            } else {
                dice.below(pool.cases.len())
            };
            let (parent, compared) = &pool.cases[pool.cases.len() - 1 - age];
            if index % GROWN_EVERY == GROWN_EVERY - 1 && size != Size::Small {
                let parent = pool
                    .costliest
                    .as_ref()
                    .filter(|_| dice.one_in(2))
                    .map_or(parent, |(_, costliest)| costliest);
                return search.problem.mutate(
                    parent,
                    [Class::Large, Class::Max, Class::Large][(index / GROWN_EVERY % 3) as usize],
                    dictionary,
                    dice,
                );
            }
            let (dictionary, mut child) =
                (Dictionary { compared: compared.clone(), ..dictionary.clone() }, None);
            for _ in 0..dice.pick(&[1, 1, 1, 2, 2, 4]) {
                child = search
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
