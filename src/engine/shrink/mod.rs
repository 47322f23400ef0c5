//! Makes a failing case as small as it can: edits to a fixpoint, then fresh smaller cases,
//! then every smaller input where there are few enough.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::case::Case;
use super::pass::Pass;
use crate::engine::judge::oracle::{Phase, Reply};
use crate::engine::judge::{Failure, Judge, Trial};
use crate::engine::problem::{Enumeration, Problem};
use crate::engine::scan::{Counters, ParallelScan, Probe};
use crate::engine::schedule::{Draw, Size};
use crate::engine::solver::{Call, Input, Verdict};
use crate::events::{Event, Events};
use crate::interrupt::{self, Interrupted};
use crate::session::outcome::Minimal;

/// Budgets are in the units of [`crate::engine::solver::Solver::cost`], so every machine stops at the same place.
const EDIT_BUDGET: u64 = 2_500_000_000;
/// A pass that spends this without success gives way to the next.
const PASS_BUDGET: u64 = EDIT_BUDGET / 12;
const FRESH_BUDGET: u64 = 150_000_000;
const MOST_FRESH_CASES: u64 = 300_000;
const FRESH_ROUNDS: usize = 4;
const ENUMERATION_BUDGET: u64 = 900_000_000;
/// What a run that reaches the time limit, or comes near it, is charged.
const SLOW_CALL: u64 = EDIT_BUDGET / 6;
const SLOW_FROM_ELEMENTS: u64 = 1_000;
/// Only programs far slower than their nominal cost ever meet this.
const BACKSTOP: Duration = Duration::from_secs(45);

#[derive(Clone)]
pub struct Shrunk<C> {
    pub case: C,
    pub failure: Failure,
    pub minimal: Minimal,
    /// The case's index in the search, if it is one of the generator's own.
    pub index: Option<u64>,
}

#[derive(Default)]
struct Spending {
    cost: u64,
    valid: u64,
    /// Candidates that could not be judged, and so cannot be said to pass.
    undecided: u64,
    rejected: Vec<u64>,
    first_error: Option<anyhow::Error>,
}

impl Counters for Spending {
    fn absorb(&mut self, later: Self) {
        self.cost += later.cost;
        self.valid += later.valid;
        self.undecided += later.undecided;
        self.rejected.extend(later.rejected);
        self.first_error = self.first_error.take().or(later.first_error);
    }
}

enum Sweep {
    Accepted(u64),
    /// Every candidate was tried.
    Exhausted {
        valid: u64,
        undecided: u64,
    },
    OutOfBudget,
}

/// Where candidates come from. Fresh cases are valid already; neither they nor enumerated ones recur.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Edits,
    Fresh,
    Enumeration,
}

pub struct Shrinker<'a, P: Problem> {
    problem: &'a P,
    judge: &'a Judge<'a, P::Case>,
    events: &'a Events,
    seed: u64,
    best: Shrunk<P::Case>,
    rejected: FxHashSet<u64>,
    budget: u64,
    deadline: Instant,
    reported_error: bool,
}

impl<'a, P: Problem> Shrinker<'a, P> {
    pub fn new(
        problem: &'a P,
        judge: &'a Judge<'a, P::Case>,
        events: &'a Events,
        seed: u64,
        start: Shrunk<P::Case>,
    ) -> Self {
        Self {
            problem,
            judge,
            events,
            seed,
            best: start,
            rejected: FxHashSet::default(),
            budget: EDIT_BUDGET,
            deadline: Instant::now() + BACKSTOP,
            reported_error: false,
        }
    }

    /// Returns the best case so far even when interrupted.
    pub fn run(mut self) -> Shrunk<P::Case> {
        if self.verdict() == Verdict::Flaky || self.best.failure.is_narrow {
            return self.best;
        }
        self.events.emit(Event::Shrinking(&self.best.case.size_label()));
        self.best.minimal = self.stages().unwrap_or(Minimal::Partial);
        if Instant::now() >= self.deadline {
            self.events
                .note("shrinking stopped early, because the programs are slow on these inputs");
        }
        self.best
    }

    fn verdict(&self) -> Verdict {
        self.best.failure.fault.verdict
    }

    fn stages(&mut self) -> Result<Minimal> {
        if let Some(reason) = self.problem.why_unshrinkable() {
            for _ in 0..FRESH_ROUNDS * 4 {
                // The user's own input is not traded for a generated one.
                let Some(index) = self.best.index else { break };
                let Some(number) = self.search_smaller(index + 1)? else { break };
                self.best.index = Some(index + 1 + number);
            }
            return Ok(Minimal::Unshrunk(Some(reason)));
        }
        // Each step down costs a whole time limit, so first try to get there in one.
        if self.verdict() == Verdict::TimeLimit
            && let Some(exhaustive) = self.enumerate(self.smaller_inputs())?
        {
            self.edit_to_fixpoint()?;
            return Ok(exhaustive);
        }
        let mut settled = self.edit_to_fixpoint()?;
        let mut smaller = self.smaller_inputs();
        // Where every smaller input can be tried, random ones would add nothing.
        let (before, rounds) =
            (self.best.case.elements(), if smaller.complete { 0 } else { FRESH_ROUNDS });
        for round in 0..rounds as u64 {
            if self.search_smaller(u64::MAX / 2 + round * MOST_FRESH_CASES)?.is_none() {
                break;
            }
            settled = self.edit_to_fixpoint()?;
        }
        if self.best.case.elements() < before {
            smaller = self.smaller_inputs();
        }
        let before = self.best.case.elements();
        let exhaustive = self.enumerate(smaller)?;
        if self.best.case.elements() < before {
            settled = self.edit_to_fixpoint()?;
        }
        Ok(exhaustive.unwrap_or(if settled { Minimal::Local } else { Minimal::Partial }))
    }

    /// Whether it got there within the budget.
    fn edit_to_fixpoint(&mut self) -> Result<bool> {
        let problem = self.problem;
        loop {
            let (mut progressed, mut settled) = (false, true);
            let (mut which, mut from) = (0, 0);
            'cases: loop {
                let case = self.best.case.clone();
                for pass in problem.passes(&case).iter().skip(which) {
                    match self.sweep(pass, from, PASS_BUDGET, Source::Edits)? {
                        Sweep::Accepted(number) => {
                            // The same edit often works twice. After a big bite, start big again.
                            let big_bite = self.best.case.elements() * 4 <= case.elements() * 3;
                            from = if big_bite { 0 } else { number };
                            progressed = true;
                            continue 'cases;
                        }
                        Sweep::Exhausted { .. } => {}
                        Sweep::OutOfBudget => settled = false,
                    }
                    (which, from) = (which + 1, 0);
                }
                break;
            }
            if !progressed {
                return Ok(settled);
            }
        }
    }

    /// Escapes a local minimum through the generator. Returns which case, from `first_index`, did it.
    fn search_smaller(&mut self, first_index: u64) -> Result<Option<u64>> {
        let (problem, seed, than) = (self.problem, self.seed, self.best.case.clone());
        let fresh = Pass::new(MOST_FRESH_CASES as usize, move |number| {
            let mut draw = Draw::new(seed, Size::Small, first_index + number as u64);
            problem.generate_smaller(&mut draw, &than).ok()?
        });
        Ok(match self.sweep(&fresh, 0, FRESH_BUDGET, Source::Fresh)? {
            Sweep::Accepted(number) => Some(number),
            _ => None,
        })
    }

    /// Returns the claim of minimality, if one can be made for the best case afterwards.
    fn enumerate(&mut self, mut smaller: Enumeration<'a, P::Case>) -> Result<Option<Minimal>> {
        loop {
            match self.sweep(&smaller.inputs, 0, u64::MAX, Source::Enumeration)? {
                Sweep::Accepted(_) => smaller = self.smaller_inputs(),
                Sweep::Exhausted { valid, undecided: 0 } if smaller.complete => {
                    return Ok(Some(Minimal::Exhaustive { tried: valid, cap: smaller.cap }));
                }
                _ => return Ok(None),
            }
        }
    }

    fn smaller_inputs(&self) -> Enumeration<'a, P::Case> {
        let tiny = self.best.case.elements().min(16);
        self.problem.smaller_inputs(&self.best.case, ENUMERATION_BUDGET / self.price(tiny))
    }

    fn price(&self, elements: u64) -> u64 {
        self.problem.cost(elements) + self.judge.cost(elements)
    }

    /// Tries the candidates of `pass` in order, and adopts the first that is accepted.
    fn sweep(
        &mut self,
        pass: &Pass<'_, P::Case>,
        mut from: u64,
        most: u64,
        source: Source,
    ) -> Result<Sweep> {
        let timed = self.verdict() == Verdict::TimeLimit;
        let scanner =
            ParallelScan { deadline: Some(self.deadline), alone: timed, progress: &|_| {} };
        let price = self.price(self.best.case.elements());
        let rank = self.best.case.rank();
        let making =
            if source == Source::Fresh { self.problem.cost(rank.0) } else { rank.0 / 4 + 20 };
        let (mut spent, mut valid, mut undecided) = (0, 0, 0);
        while from < pass.count {
            // The batch is sized before it starts, so that the threads' pace cannot move its end.
            let batch = match source {
                _ if timed && self.budget == 0 => 0,
                Source::Enumeration => pass.count,
                Source::Fresh => {
                    (most.saturating_sub(spent) / price).min(if timed { 1 } else { pass.count })
                }
                Source::Edits => (most.saturating_sub(spent).min(self.budget) / price)
                    .min(if timed { 1 } else { pass.count }),
            };
            if batch == 0 || Instant::now() >= self.deadline {
                return Ok(Sweep::OutOfBudget);
            }
            let items = from..pass.count.min(from + batch);
            let scan = scanner.scan(items.clone(), |probe: Probe<'_, Spending, ()>| {
                probe.counters.cost += making;
                let Some(case) = pass.get(probe.item).filter(|case| case.rank() < rank) else {
                    return Ok(None);
                };
                self.consider(case, source, probe)
            });
            let counters = scan.counters;
            // A slow call ends a timed pass only by emptying the whole budget.
            spent += if timed { counters.cost % SLOW_CALL } else { counters.cost };
            if source == Source::Edits || timed {
                let charge = if source == Source::Edits {
                    counters.cost
                } else {
                    counters.cost / SLOW_CALL * SLOW_CALL
                };
                self.budget = self.budget.saturating_sub(charge);
            }
            (valid, undecided) = (valid + counters.valid, undecided + counters.undecided);
            self.rejected.extend(counters.rejected);
            if let Some(error) = counters.first_error.filter(|_| !self.reported_error) {
                self.events.note(format!("while shrinking, an input was passed over: {error:#}"));
                self.reported_error = true;
            }
            if let Some((number, found)) = scan.hit {
                (self.best.case, self.best.failure) = found?;
                self.events.emit(Event::Shrinking(&self.best.case.size_label()));
                return Ok(Sweep::Accepted(number));
            }
            if Instant::now() >= self.deadline {
                return Ok(Sweep::OutOfBudget);
            }
            from = items.end;
        }
        Ok(Sweep::Exhausted { valid, undecided })
    }

    /// The one place where a smaller candidate is accepted: it is valid, and fails in the same way.
    fn consider(
        &self,
        case: P::Case,
        source: Source,
        probe: Probe<'_, Spending, ()>,
    ) -> Result<Option<(P::Case, Failure)>> {
        let hash = (source == Source::Edits).then(|| FxBuildHasher.hash_one(&case));
        if hash.is_some_and(|hash| self.rejected.contains(&hash)) {
            return Ok(None);
        }
        let counters = probe.counters;
        let mut attempt = || {
            counters.cost += self.problem.cost(case.elements());
            if source != Source::Fresh && !self.problem.is_valid(&case)? {
                return Ok(None);
            }
            counters.cost += self.judge.cost(case.elements());
            self.fails_alike(&Input::new(&case), probe.abandoned, counters)
        };
        match attempt() {
            Ok(Some(failure)) => return Ok(Some((case, failure))),
            Ok(None) => {}
            Err(error) if error.is::<Interrupted>() => return Err(error),
            // A reference or checker that breaks here does not undo the failure already found.
            Err(error) => {
                counters.undecided += 1;
                counters.first_error.get_or_insert(error);
            }
        }
        interrupt::check()?;
        counters.rejected.extend(hash);
        Ok(None)
    }

    fn fails_alike(
        &self,
        input: &Input<'_, P::Case>,
        abandoned: &dyn Fn() -> bool,
        counters: &mut Spending,
    ) -> Result<Option<Failure>> {
        let Judge { reference, candidate, .. } = self.judge;
        let verdict = self.verdict();
        let margin = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let call = Call { margin, abandoned, ..Call::QUICK };
        let ask = |call: Call<'_>| reference.answer(input, call, Phase::Shrink);
        let mut expected = None;
        if verdict == Verdict::WrongAnswer || reference.rejects_inputs() {
            match ask(call)? {
                Reply::Answer(answer) => expected = Some(answer),
                Reply::Invalid => return Ok(None),
                Reply::Unjudged => {
                    counters.undecided += 1;
                    return Ok(None);
                }
            }
        }
        counters.valid += 1;
        let trial = self.judge.rule_against(input, expected.clone(), call)?;
        let slow = match &trial {
            Trial::Failed(failure) => failure.fault.verdict == Verdict::TimeLimit,
            Trial::Passed { time, .. } if verdict == Verdict::TimeLimit => {
                let near_limit = candidate.time_limit().is_some_and(|limit| *time > limit / 2);
                counters.undecided += u64::from(near_limit);
                near_limit || input.case.elements() >= SLOW_FROM_ELEMENTS
            }
            // It may have passed only thanks to the margin.
            Trial::Passed { .. } if verdict == Verdict::MemoryLimit => {
                counters.undecided += 1;
                false
            }
            _ => false,
        };
        counters.cost += if slow { SLOW_CALL } else { 0 };
        let alike = |failure: &Failure| failure.fault.same_kind(&self.best.failure.fault);
        let Some(mut failure) = trial.failure().filter(alike) else { return Ok(None) };

        let cold = Call { cold: true, ..call };
        if expected.as_ref().is_none_or(|answer| answer.was_warm) {
            match ask(cold)? {
                Reply::Answer(answer) => expected = Some(answer),
                Reply::Invalid => return Ok(None),
                Reply::Unjudged => {}
            }
        }
        // Going far beyond the time limit needs no second run here; the final case gets one.
        if verdict == Verdict::TimeLimit {
            failure.expected = expected;
            return Ok(Some(failure));
        }
        let confirmed = self.judge.rule_against(input, expected, cold)?.failure().filter(alike);
        counters.undecided += u64::from(confirmed.is_none());
        Ok(confirmed)
    }
}
