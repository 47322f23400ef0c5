//! The inputs that an edit has to get right before it is worth a search.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::after;
use super::mutants::Mutant;
use crate::engine::{Call, Deadline, tokens};
use crate::program::Program;
use crate::session::{Example, Grade, Workbench};

const TIME_FOR_SURVEY: Duration = Duration::from_millis(600);
/// Each input on which the solution hangs costs a wait and a restart.
const TIME_FOR_SURVEY_OF_A_HANG: Duration = Duration::from_secs(2);
const MOST_FAILING: usize = 16;
const MOST_PASSING: usize = 100;
/// An edit may take this long, and so many times as long as the solution. Its build is not optimised.
const LEAST_ALLOWANCE: Duration = Duration::from_millis(12);
const ALLOWANCE_FACTOR: u32 = 10;
/// A time-out on a shorter input is a loop that never ends, so an edit that mends it is quick.
const LONGEST_HANGING_INPUT: usize = 200;
const LONGEST_START: Duration = Duration::from_millis(500);
/// What any run costs, beyond the program's own time.
const OVERHEAD: Duration = Duration::from_millis(1);
/// How many edits an input is taken to have stopped before any has run.
const STOPS_OF_A_COUNTEREXAMPLE: u32 = 1_000;
const STOPS_OF_A_FAILURE: u32 = 2;

pub struct Test {
    pub example: Example,
    /// How the solution does on it.
    pub grade: Grade,
    /// How many edits have failed on it. The inputs that stop most are run first.
    stops: AtomicU32,
}

/// The first is the counterexample.
pub struct Examples<'a> {
    bench: &'a dyn Workbench,
    solution: &'a Program,
    pub tests: Vec<Test>,
}

/// How far an edit has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screened {
    /// It fails on the counterexample as the solution does, or crashes.
    Useless,
    /// The edit gives the counterexample another wrong answer.
    Swaying,
    /// It mends the counterexample, and fails on another input.
    Partial,
    Surviving,
}

fn is_short(example: &Example) -> bool {
    example.text.len() <= LONGEST_HANGING_INPUT
}

impl Test {
    fn is_a_hang(&self) -> bool {
        self.grade.is_too_costly && is_short(&self.example)
    }
}

impl<'a> Examples<'a> {
    pub fn new(bench: &'a dyn Workbench, solution: &'a Program) -> Self {
        Self { bench, solution, tests: Vec::new() }
    }

    /// Adds a counterexample, of the solution or of an edit. The solution is spared one that `is_too_costly` for it.
    pub fn add(&mut self, example: Example, is_too_costly: bool) -> Result<()> {
        // A solution that hangs on one short input is not waited for on another.
        let wait = match self.tests.first() {
            Some(first) if first.is_a_hang() && is_short(&example) => {
                Some(self.wait_for(first).max(LONGEST_START))
            }
            _ => None,
        };
        let run = || self.bench.grade(self.solution, &example, Call { wait, ..Call::QUICK });
        let grade = match (!is_too_costly).then(run).transpose()? {
            Some(grade) if grade.is_too_costly => self.grade_of_a_time_out(&example),
            Some(grade) if grade.time > LONGEST_START => grade,
            // The first run may have had to start a server.
            Some(grade) => std::cmp::min_by_key(grade, run()?, |grade| grade.time),
            None => self.grade_of_a_time_out(&example),
        };
        self.tests.push(Test { example, grade, stops: STOPS_OF_A_COUNTEREXAMPLE.into() });
        Ok(())
    }

    /// Its time is what a right program may be expected to take.
    fn grade_of_a_time_out(&self, example: &Example) -> Grade {
        let time = match is_short(example) {
            true => self.tests.first().map_or(OVERHEAD, |first| first.grade.time),
            false => self.solution.time_limit() / ALLOWANCE_FACTOR,
        };
        Grade { is_right: false, is_too_costly: true, output: None, time }
    }

    /// Adds inputs that the solution gets right, and more that it gets wrong.
    pub fn survey(&mut self, seed: u64) -> Result<()> {
        let first = &self.tests[0];
        let hangs = first.is_a_hang();
        let time = if hangs { TIME_FOR_SURVEY_OF_A_HANG } else { TIME_FOR_SURVEY };
        let surveyed =
            self.bench.survey(&first.example, seed, self.wait_for(first), after(time))?;
        let (mut failing, mut passing) = (0, 0);
        for (example, mut grade) in surveyed {
            let is_kept = match &grade.output {
                _ if grade.is_right => passing < MOST_PASSING,
                _ if failing >= MOST_FAILING => false,
                Some(output) => self.bench.upholds(&example, output),
                None => !grade.is_too_costly || hangs && is_short(&example),
            };
            if !is_kept {
                continue;
            }
            if grade.is_too_costly {
                grade = self.grade_of_a_time_out(&example);
            }
            passing += usize::from(grade.is_right);
            failing += usize::from(!grade.is_right);
            let stops = if grade.is_right { 1 } else { STOPS_OF_A_FAILURE };
            self.tests.push(Test { example, grade, stops: stops.into() });
        }
        Ok(())
    }

    fn allowance(&self, test: &Test) -> Duration {
        (LEAST_ALLOWANCE + ALLOWANCE_FACTOR * test.grade.time).min(2 * self.solution.time_limit())
    }

    /// When a run that has not ended itself is stopped from outside.
    pub fn wait_for(&self, test: &Test) -> Duration {
        let start = Duration::from_micros(self.solution.language().cost.0);
        2 * self.allowance(test) + 5 * start
    }

    /// Enough for any of the small inputs of a race.
    pub fn ample_allowance(&self) -> Duration {
        let quick = self.tests.iter().filter(|test| test.grade.is_right);
        ALLOWANCE_FACTOR * quick.map(|test| self.allowance(test)).max().unwrap_or(LEAST_ALLOWANCE)
    }

    pub fn grade(&self, mutant: &Mutant, test: &Test) -> Result<Grade> {
        let call = Call { wait: Some(self.wait_for(test)), ..Call::QUICK };
        self.bench.grade(&mutant.within(self.allowance(test)), &test.example, call)
    }

    /// `None` if the time has ended first.
    pub fn screen(&self, mutant: &Mutant, deadline: Deadline<'_>) -> Result<Option<Screened>> {
        let mut order = Vec::from_iter(self.tests.iter().enumerate());
        order.sort_by_cached_key(|(_, test)| {
            (test.grade.time + OVERHEAD) * 1_000 / test.stops.load(Relaxed)
        });
        let mut has_mended = false;
        for (at, test) in order {
            if deadline.has_passed() {
                return Ok(None);
            }
            let grade = self.grade(mutant, test)?;
            if grade.is_right {
                has_mended |= !test.grade.is_right;
                continue;
            }
            test.stops.fetch_add(1, Relaxed);
            let is_another = at == 0 && grade.output.is_some() && grade.output != test.grade.output;
            return Ok(Some(match has_mended {
                true => Screened::Partial,
                false if is_another => Screened::Swaying,
                false => Screened::Useless,
            }));
        }
        Ok(Some(Screened::Surviving))
    }

    /// The neighbour of the counterexample that differs least from it, of those that the solution gets right.
    pub fn nearest_pass(&self) -> Option<Vec<u8>> {
        let centre = &self.tests.first()?.example.text;
        let distance = |text: &&Vec<u8>| {
            let [own, other] = [centre, *text].map(|text| Vec::from_iter(tokens(text)));
            // On macOS a dependency's types keep the compiler from inferring these.
            let edits = strsim::generic_levenshtein::<Vec<&[u8]>, Vec<&[u8]>, _, _>(&own, &other);
            (edits, centre.len().abs_diff(text.len()))
        };
        let is_wanted = |test: &&Test| test.grade.is_right && test.example.is_neighbour;
        self.tests
            .iter()
            .filter(is_wanted)
            .map(|test| &test.example.text)
            .min_by_key(distance)
            .cloned()
    }
}
