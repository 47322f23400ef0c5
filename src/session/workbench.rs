//! A problem as something to try other builds of its solution on, without the type of its cases.

use std::any::Any;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Session;
use super::finding::Finding;
use super::parts::Parts;
use crate::engine::{
    Answer, Call, Case, Class, Deadline, Dictionary, Draw, Entrant, Failure, Input, Judge,
    Numbered, Output, Phase, Problem, Reply, Selection, Size, Tally,
};
use crate::events::Events;
use crate::interrupt;
use crate::program::Program;

const NEIGHBOURS_PER_PASS: usize = 12;
const MUTATIONS: u64 = 60;
const SMALL_CASES: u64 = 200;
/// An input with more elements is slow to change, and its neighbours tell a reader nothing.
const MOST_ELEMENTS_NEAR: u64 = 1_000;
/// Each size of a race, with its share of the time that is left.
const RACED_SIZES: [(Class, f64); 2] = [(Class::Small, 0.7), (Class::Medium, 1.0)];

pub type Loan<'a> = &'a mut (dyn FnMut(&dyn Workbench) -> Result<()> + Send);

/// An input, with what is known of its answer.
pub struct Example {
    pub text: Vec<u8>,
    pub answer: Option<Answer>,
    /// An output that a self-check has proved wrong, where no answer is known.
    pub refuted: Option<Output>,
    /// One edit has made it from the centre of a survey.
    pub is_neighbour: bool,
    case: Box<dyn Any + Send + Sync>,
}

/// How one run has done on an example.
#[derive(Clone, Default)]
pub struct Grade {
    pub is_right: bool,
    /// It has run out of time or of memory.
    pub is_too_costly: bool,
    /// `None` if it has crashed or met a limit.
    pub output: Option<Output>,
    pub time: Duration,
}

pub trait Workbench: Sync {
    /// `None` for a built-in solver.
    fn solution(&self) -> Option<&Program>;

    fn example_of(&self, finding: &Finding) -> Result<Example>;

    fn grade(&self, program: &Program, example: &Example, call: Call<'_>) -> Result<Grade>;

    /// The samples, the inputs near this one, and small ones, with how the solution does on each.
    /// It leaves out those that it has no time or no answer for.
    fn survey(
        &self,
        centre: &Example,
        seed: u64,
        wait: Duration,
        deadline: Deadline<'_>,
    ) -> Result<Vec<(Example, Grade)>>;

    /// Whether the reference's answer stands, though the solution has printed `rival`.
    fn upholds(&self, example: &Example, rival: &Output) -> bool;

    /// Searches all these programs at once. Returns an input on which one fails, if there is one in time.
    fn race(&self, programs: &[Program], seed: u64, end: Deadline<'_>) -> Result<Option<Example>>;
}

pub(super) struct Bench<'a, P: Problem> {
    pub session: &'a Session<'a, P>,
    pub judge: &'a Judge<'a, P::Case>,
    pub parts: &'a Parts,
}

impl Example {
    fn new<C: Case>(case: C, answer: Option<Answer>) -> Self {
        Self { text: case.text(), answer, refuted: None, is_neighbour: false, case: Box::new(case) }
    }

    fn input<C: Case>(&self) -> Input<'_, C> {
        let case = self.case.downcast_ref().expect("an example stays with its own problem");
        Input::with_text(case, Some(self.text.clone()))
    }
}

impl<P: Problem> Bench<'_, P> {
    fn neighbours(&self, case: &P::Case, seed: u64) -> Vec<P::Case> {
        let problem = self.session.problem;
        if case.elements() > MOST_ELEMENTS_NEAR {
            return Vec::new();
        }
        let mut near = Vec::new();
        for pass in problem.passes(case) {
            near.extend(pass.nearest(NEIGHBOURS_PER_PASS));
        }
        let dice = &mut Draw::new(seed, Size::Small, 0).dice;
        for _ in 0..MUTATIONS {
            let mutated = problem.mutate(case, Class::Small, &Dictionary::default(), dice);
            near.extend(mutated.ok().flatten());
        }
        near
    }

    /// `None` if the input is invalid, or beyond the reference.
    fn answered(&self, case: P::Case) -> Result<Option<Example>> {
        if !self.session.problem.is_valid(&case)? {
            return Ok(None);
        }
        Ok(match self.judge.ask(&Input::new(&case), Call::QUICK, Phase::Search)? {
            Reply::Answer(answer) => Some(Example::new(case, Some(answer))),
            Reply::Unjudged if self.judge.oracle.is_none() => Some(Example::new(case, None)),
            Reply::Unjudged | Reply::Invalid => None,
        })
    }
}

impl<P: Problem> Workbench for Bench<'_, P> {
    fn solution(&self) -> Option<&Program> {
        self.parts.candidate.as_ref()
    }

    fn example_of(&self, finding: &Finding) -> Result<Example> {
        let problem = self.session.problem;
        let case = problem.read_trusted(&finding.input, &Events::ignored())?;
        let answer = finding.expected.as_ref().map(|(text, _)| Answer::stored(text));
        let mut example = Example::new(problem.as_written(case, &finding.input), answer);
        if finding.is_a_wrong_answer_by_self_check() {
            example.refuted = Some(Output::Text(finding.actual.clone()));
        }
        Ok(example)
    }

    fn grade(&self, program: &Program, example: &Example, call: Call<'_>) -> Result<Grade> {
        let input = &example.input::<P::Case>();
        let answer = example.answer.as_ref().map(|answer| &answer.output);
        let run = match self.parts.solver(program.clone()).run(input, Call { answer, ..call }) {
            // An interactor that breaks on a strange dialogue has not accepted it.
            Err(_) if self.parts.interactor.is_some() && !interrupt::raised() => {
                return Ok(Grade::default());
            }
            run => run?,
        };
        let (output, time) = (run.fault.is_none().then(|| run.output.clone()), run.time);
        let is_too_costly = run.fault.as_ref().is_some_and(|fault| fault.verdict.is_too_costly());
        // A checker that breaks on a strange output has not accepted it.
        let trial = self.judge.grade_run(input, example.answer.clone(), run);
        interrupt::check()?;
        let has_passed = trial.is_ok_and(|trial| trial.failure().is_none());
        Ok(Grade { is_right: has_passed && output != example.refuted, is_too_costly, output, time })
    }

    fn survey(
        &self,
        centre: &Example,
        seed: u64,
        wait: Duration,
        deadline: Deadline<'_>,
    ) -> Result<Vec<(Example, Grade)>> {
        let (session, wait) = (self.session, Some(wait));
        let Some(solution) = self.solution() else { return Ok(Vec::new()) };
        let samples = session.usable_samples()?;
        let near = self.neighbours(centre.input::<P::Case>().case, seed);
        let seen = Mutex::new(FxHashSet::from_iter([centre.text.clone()]));
        let is_new = |case: &P::Case| seen.lock().expect("no holder panics").insert(case.text());
        // Samples come first, and then near and small inputs take turns, since the time may end at any of them.
        let example_at = |position: usize| -> Result<Option<Example>> {
            let Some(turn) = position.checked_sub(samples.len()) else {
                let (case, answer) = session.with_answer(self.judge, samples[position])?;
                let answer = answer.as_deref().map(Answer::stored);
                return Ok(is_new(&case).then(|| Example::new(case, answer)));
            };
            let case = match turn % 2 {
                0 => near.get(turn / 2).cloned(),
                _ => {
                    let draw = &mut Draw::new(seed, Size::Small, turn as u64 / 2);
                    Some(session.problem.generate(draw, None)?)
                }
            };
            case.filter(is_new).map_or(Ok(None), |case| self.answered(case))
        };
        let near_texts = FxHashSet::from_iter(near.iter().map(Case::text));
        let graded_at = |position: usize| {
            let mut example = example_at(position).ok()??;
            example.is_neighbour = near_texts.contains(&example.text);
            let grade = self.grade(solution, &example, Call { wait, ..Call::QUICK }).ok()?;
            Some((position, example, grade))
        };
        let positions = 0..samples.len() + 2 * SMALL_CASES as usize;
        let in_time = positions.take_while(|_| !deadline.has_passed() && !interrupt::raised());
        let mut graded: Vec<_> = in_time.par_bridge().filter_map(graded_at).collect();
        interrupt::check()?;
        graded.sort_by_key(|(position, ..)| *position);
        Ok(graded.into_iter().map(|(_, example, grade)| (example, grade)).collect())
    }

    fn upholds(&self, example: &Example, rival: &Output) -> bool {
        match (self.judge.cross_exam, &example.answer) {
            (Some(exam), Some(answer)) if answer.is_of_a_reference() => {
                exam.finds_no_flaw(&example.input(), rival).unwrap_or(false)
            }
            _ => true,
        }
    }

    fn race(&self, programs: &[Program], seed: u64, end: Deadline<'_>) -> Result<Option<Example>> {
        let (session, selection) = (self.session, &Selection { seed, ..Selection::default() });
        let solvers =
            Vec::from_iter(programs.iter().map(|program| self.parts.solver(program.clone())));
        // Only the build that a judge would make is held to the limits. A crash on an input that the
        // reference cannot answer either may be due to a broken promise, so that is left to a full search.
        let has_reference = self.judge.oracle.is_some();
        let is_excused = move |_: &P::Case, failure: &Failure| {
            failure.fault.verdict.is_too_costly() || has_reference && failure.expected.is_none()
        };
        let entrants = Vec::from_iter(
            solvers.iter().map(|solver| Entrant::new(&**solver).excusing(is_excused)),
        );
        for (class, share) in RACED_SIZES {
            let cases = Numbered { problem: session.problem, selection, only: Some(class) };
            let search = session.search_by(self.judge, &entrants, end.share(share));
            let hits = search.next_hits(&cases, &mut (0..u32::MAX.into()), &mut Tally::default());
            if let Some(hit) = hits?.pop() {
                return Ok(Some(Example::new(hit.case, hit.failure.expected)));
            }
        }
        Ok(None)
    }
}
