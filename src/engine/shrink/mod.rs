//! Makes a case as small as it can while a goal still holds: edits to a fixpoint, then fresh smaller
//! cases, then every smaller input where there are few enough.

mod budget;
mod failure;
mod goal;
mod pace;
mod sweep;

use anyhow::Result;
pub use failure::{FailureShrinker, ShrunkFailure};
pub use goal::{Goal, Tested};
use rustc_hash::FxHashSet;

use self::budget::{Budget, Candidates};
use self::pace::Pace;
use self::sweep::Sweep;
use super::case::Case;
use super::pass::Pass;
use super::problem::{Enumeration, Problem};
use super::schedule::{Draw, Size};
use crate::events::{Event, Events};

const MOST_FRESH_CASES: u64 = 300_000;
const FRESH_ROUNDS: usize = 4;
/// From this size, some tiny cases are tried before any edit, since each edit's test is slow.
const LARGE: u64 = 200;
const TINY_CASES: usize = 600;

#[derive(Clone)]
pub struct Shrunk<C, E> {
    pub case: C,
    pub evidence: E,
    pub minimal: Minimal,
    /// The case's index in the search, if it is one of the generator's own.
    pub index: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Minimal {
    /// All `tried` inputs with fewer elements pass.
    Exhaustive { tried: u64, cap: Option<String> },
    /// No edit helps.
    Local,
    /// Shrinking stopped early.
    Partial,
    /// With what would allow shrinking, where something would.
    Unshrunk(Option<&'static str>),
}

impl Minimal {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Exhaustive { .. } => "exhaustive",
            Self::Local => "local",
            Self::Partial => "partial",
            Self::Unshrunk(_) => "unshrunk",
        }
    }
}

struct Shrinker<'a, P: Problem, G: Goal<P::Case>> {
    problem: &'a P,
    goal: &'a G,
    events: &'a Events,
    seed: u64,
    best: Shrunk<P::Case, G::Evidence>,
    rejected: FxHashSet<u64>,
    budget: Budget,
    pace: Pace<'a>,
    /// The reference cannot afford the start, and would be waited for in vain on most edits of it.
    climbs_first: bool,
    reported_error: bool,
}

impl<'a, P: Problem, G: Goal<P::Case>> Shrinker<'a, P, G> {
    fn new(
        problem: &'a P,
        goal: &'a G,
        events: &'a Events,
        seed: u64,
        pace: Pace<'a>,
        start: Shrunk<P::Case, G::Evidence>,
    ) -> Self {
        Self {
            problem,
            goal,
            events,
            seed,
            best: start,
            rejected: FxHashSet::default(),
            budget: Budget::new(goal.is_timed()),
            pace,
            climbs_first: false,
            reported_error: false,
        }
    }

    /// Returns the best case so far even when interrupted.
    fn run(mut self) -> Shrunk<P::Case, G::Evidence> {
        self.events.emit(Event::Shrinking(&self.best.case.size_label()));
        self.pace.step_to(self.best.case.rank());
        self.best.minimal = self.stages().unwrap_or(Minimal::Partial);
        if self.pace.is_over() {
            self.events.note("shrinking stopped early, because its time was up");
        }
        self.best
    }

    fn stages(&mut self) -> Result<Minimal> {
        if let Some(reason) = self.problem.why_unshrinkable() {
            for _ in 0..if self.pace.is_hurried { FRESH_ROUNDS * 2 } else { FRESH_ROUNDS * 4 } {
                // The user's own input is not traded for a generated one.
                let Some(index) = self.best.index else { break };
                let Some(number) = self.search_smaller(index + 1)? else { break };
                self.best.index = Some(index + 1 + number);
            }
            return Ok(Minimal::Unshrunk(Some(reason)));
        }
        // Each step down uses up a whole limit, so first try to get there in one.
        if self.goal.is_costly()
            && let Some(exhaustive) = self.enumerate(self.smaller_inputs())?
        {
            return self.tidy(Some(exhaustive));
        }
        if self.climbs_first {
            self.sweep(
                &self.problem.climb(self.seed).rungs.named("the climb"),
                0,
                Candidates::Enumeration,
            )?;
        }
        if self.pace.is_hurried && self.best.case.elements() > LARGE {
            let (problem, seed) = (self.problem, self.seed + 1);
            let tiny = Pass::new(TINY_CASES, move |number| {
                problem.generate(&mut Draw::new(seed, Size::Small, number as u64), None).ok()
            });
            self.sweep(&tiny.named("tiny cases"), 0, Candidates::Enumeration)?;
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
            return self.tidy(exhaustive);
        }
        Ok(exhaustive.unwrap_or(if settled { Minimal::Local } else { Minimal::Partial }))
    }

    /// Edits an enumerated case. If that finds a smaller one beyond the cap, the claim was of another.
    fn tidy(&mut self, claim: Option<Minimal>) -> Result<Minimal> {
        let before = self.best.case.elements();
        let otherwise = if self.edit_to_fixpoint()? { Minimal::Local } else { Minimal::Partial };
        Ok(claim.filter(|_| self.best.case.elements() == before).unwrap_or(otherwise))
    }

    /// Whether it got there within the budget.
    fn edit_to_fixpoint(&mut self) -> Result<bool> {
        let problem = self.problem;
        self.pace.resume();
        loop {
            let (mut progressed, mut settled) = (false, true);
            let (mut which, mut from) = (0, 0);
            'cases: loop {
                let case = self.best.case.clone();
                for pass in problem.passes(&case).iter().skip(which) {
                    match self.sweep(pass, from, Candidates::Edits)? {
                        Sweep::Accepted(number) => {
                            // The same edit often works twice. After a big bite, start big again.
                            let big_bite = self.best.case.elements() * 4 <= case.elements() * 3;
                            // Blocks that go one after another might have gone as wider ones.
                            let is_streak = self.pace.is_hurried
                                && number == from
                                && self.best.case.elements() < case.elements();
                            from = if big_bite {
                                0
                            } else if is_streak {
                                number / 2
                            } else {
                                number
                            };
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
        Ok(match self.sweep(&fresh.named("fresh smaller cases"), 0, Candidates::Fresh)? {
            Sweep::Accepted(number) => Some(number),
            _ => None,
        })
    }

    /// Returns the claim of minimality, if one can be made for the best case afterwards.
    fn enumerate(&mut self, mut smaller: Enumeration<'a, P::Case>) -> Result<Option<Minimal>> {
        loop {
            match self.sweep(&smaller.inputs, 0, Candidates::Enumeration)? {
                Sweep::Accepted(_) => smaller = self.smaller_inputs(),
                Sweep::Exhausted { missed, undecided: 0 } if smaller.complete => {
                    return Ok(Some(Minimal::Exhaustive { tried: missed, cap: smaller.cap }));
                }
                _ => return Ok(None),
            }
        }
    }

    fn smaller_inputs(&self) -> Enumeration<'a, P::Case> {
        let tiny = self.best.case.elements().min(16);
        let budget =
            if self.pace.is_hurried { budget::HURRIED_ENUMERATION } else { budget::ENUMERATION };
        let inputs = self.problem.smaller_inputs(&self.best.case, budget / self.price(tiny));
        Enumeration { inputs: inputs.inputs.named("every smaller input"), ..inputs }
    }

    fn price(&self, elements: u64) -> u64 {
        self.problem.cost(elements) + self.goal.cost(elements)
    }
}
