//! The engine on a toy problem, with solvers whose every move is scripted.

mod judging;
mod references;
mod searching;
mod shrinking;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Session;
use super::evidence::{Evidence, Grounds};
use super::plan::Order;
use super::{Outcome, conclude};
use crate::corpus::{Folder, StoredCase};
use crate::engine::{
    Call, Case, Clock, Complexity, Draw, Enumeration, Fault, Input, IsFine, Judge, Oracle, Output,
    Pass, Problem, Run, Selection, Shard, Signature, Size, Solver, Start, Tokens, Verdict,
};
use crate::events::{Event, Events};
use crate::program::Trust;

/// One line of digits from 0 to 9. The answer is their sum.
#[derive(Clone, Debug, Hash, PartialEq)]
struct Digits(Vec<u8>);

impl Case for Digits {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend(self.0.iter().map(|digit| b'0' + digit).chain([b'\n']));
    }

    fn elements(&self) -> u64 {
        self.0.len() as u64
    }

    fn complexity(&self) -> Complexity {
        self.0.iter().map(|&digit| u128::from(digit)).collect()
    }

    fn size_label(&self) -> String {
        self.0.len().to_string()
    }
}

/// Each way of getting smaller can be switched off, to see the others alone.
#[derive(Clone, Copy)]
struct Toy {
    shortest: usize,
    edits: bool,
    fresh: bool,
    enumerates: bool,
    unshrinkable: bool,
}

const TOY: Toy =
    Toy { shortest: 1, edits: true, fresh: true, enumerates: true, unshrinkable: false };

impl Problem for Toy {
    type Case = Digits;

    fn generate(&self, draw: &mut Draw, _: Option<Digits>) -> Result<Digits> {
        let length = draw.dice.between(self.shortest, 12);
        Ok(Digits((0..length).map(|_| draw.dice.below(10) as u8).collect()))
    }

    fn generate_smaller(&self, draw: &mut Draw, _: &Digits) -> Result<Option<Digits>> {
        self.fresh.then(|| self.generate(draw, None)).transpose()
    }

    fn read(&self, bytes: &[u8], _: &Events) -> Result<Digits> {
        let digit = |byte: &u8| byte.is_ascii_digit().then(|| byte - b'0').context("not a digit");
        let case = Digits(bytes.trim_ascii().iter().map(digit).collect::<Result<_>>()?);
        ensure!(self.is_valid(&case)?, "too short");
        Ok(case)
    }

    fn validate(&self, bytes: &[u8]) -> Result<()> {
        self.read(bytes, &Events::ignored()).map(drop)
    }

    fn is_valid(&self, case: &Digits) -> Result<bool> {
        Ok(case.0.len() >= self.shortest)
    }

    fn passes<'a>(&'a self, Digits(digits): &'a Digits) -> Vec<Pass<'a, Digits>> {
        let length = if self.edits { digits.len() } else { 0 };
        let with = |block: std::ops::Range<usize>, middle: &[u8]| {
            Some(Digits([&digits[..block.start], middle, &digits[block.end..]].concat()))
        };
        vec![
            Pass::over_blocks(length, 1, move |block, _| with(block, &[])),
            Pass::new(length * 10, move |n| with(n / 10..n / 10 + 1, &[(n % 10) as u8])),
        ]
    }

    fn smaller_inputs(&self, case: &Digits, most: u64) -> Enumeration<'_, Digits> {
        let lengths = 1..case.0.len() as u32;
        if !self.enumerates || lengths.end > 5 || 10u64.pow(lengths.end - 1) > most {
            return Enumeration::impossible();
        }
        let of_length = |length: u32| {
            let digit = |number: usize, at: u32| (number / 10usize.pow(at) % 10) as u8;
            Pass::new(10usize.pow(length), move |number| {
                Some(Digits((0..length).rev().map(|at| digit(number, at)).collect()))
            })
        };
        let inputs = Pass::chain(lengths.map(of_length).collect());
        Enumeration { inputs, complete: true, cap: None }
    }

    fn why_unshrinkable(&self) -> Option<&'static str> {
        self.unshrinkable.then_some("a reason")
    }
}

type Script = dyn Fn(&[u8], Call<'_>) -> Run + Send + Sync;

struct Scripted {
    script: Box<Script>,
    cost: u64,
    time_limit: Option<Duration>,
    trust: Arc<Trust>,
}

fn scripted(script: impl Fn(&[u8], Call<'_>) -> Run + Send + Sync + 'static) -> Scripted {
    let trust = Trust::new("scripted", &[], &Events::ignored()).into();
    Scripted { script: Box::new(script), cost: 100, time_limit: None, trust }
}

fn warm(solver: Scripted) -> Scripted {
    Scripted { trust: Trust::new("scripted", &[Start::Warm], &Events::ignored()).into(), ..solver }
}

impl Solver<Digits> for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn run(&self, input: &Input<'_, Digits>, call: Call<'_>) -> Result<Run> {
        let start = if call.exact { Start::Cold } else { self.trust.start() };
        Ok(Run {
            start,
            ..(self.script)(&input.case.0, Call { exact: start == Start::Cold, ..call })
        })
    }

    fn cost(&self, _: u64) -> u64 {
        self.cost
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    fn retracts(
        &self,
        input: &Input<'_, Digits>,
        start: Start,
        is_fine: IsFine<'_>,
    ) -> Result<bool> {
        self.trust.is_to_blame(
            start,
            [self.run(input, Call::QUICK)],
            || self.run(input, Call::EXACT),
            is_fine,
        )
    }
}

fn sum(digits: &[u8]) -> i64 {
    digits.iter().map(|&digit| i64::from(digit)).sum()
}

fn says(number: i64) -> Run {
    Run {
        output: Output::Number(number),
        fault: None,
        stderr: Vec::new(),
        transcript: None,
        time: Duration::ZERO,
        start: Start::Cold,
    }
}

fn fails(verdict: Verdict, signature: Signature) -> Run {
    Run { fault: Some(Fault { signature, ..Fault::new(verdict, "scripted") }), ..says(0) }
}

fn right() -> Scripted {
    wrong_if(|_| false)
}

fn wrong_if(is_hit: impl Fn(&[u8]) -> bool + Send + Sync + 'static) -> Scripted {
    scripted(move |digits, _| says(sum(digits) + i64::from(is_hit(digits))))
}

/// Gives `run` where `is_hit`, and the right answer elsewhere.
fn right_except(is_hit: fn(&[u8]) -> bool, run: Run) -> Scripted {
    scripted(move |digits, _| if is_hit(digits) { run.clone() } else { says(sum(digits)) })
}

const SELECTION: Selection =
    Selection { seed: 1, size: Size::Small, iters: Some(2_000), time: None, shard: Shard::WHOLE };

fn generated(index: u64) -> Digits {
    TOY.generate(&mut Draw::new(SELECTION.seed, SELECTION.size, index), None).unwrap()
}

/// It stands still unless a solver moves it, so no test depends on the machine's speed.
#[derive(Clone)]
struct SetClock(Arc<Mutex<Instant>>);

impl SetClock {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }

    fn advance(&self, time: Duration) {
        *self.0.lock().unwrap() += time;
    }
}

impl Clock for SetClock {
    fn now(&self) -> Instant {
        *self.0.lock().unwrap()
    }
}

struct Rig {
    problem: Toy,
    candidate: Scripted,
    reference: Oracle<Digits>,
    checker: Tokens,
    samples: Vec<StoredCase>,
    jobs: usize,
    clock: SetClock,
    notes: Arc<Mutex<Vec<String>>>,
    root: TempDir,
}

impl Rig {
    fn new(candidate: Scripted) -> Self {
        Self::against(right(), candidate)
    }

    fn against(reference: Scripted, candidate: Scripted) -> Self {
        Self {
            problem: TOY,
            candidate,
            reference: Oracle::single(Box::new(reference)),
            checker: Tokens::default(),
            samples: Vec::new(),
            jobs: 2,
            clock: SetClock::new(),
            notes: Arc::default(),
            root: tempfile::tempdir().unwrap(),
        }
    }

    fn judge(&self) -> Judge<'_, Digits> {
        Judge::new(&self.candidate, Some(&self.reference), &self.checker)
    }

    fn corpus(&self) -> Folder {
        Folder::new(self.root.path(), "toy", None).unwrap()
    }

    fn store(&self, name: &str, text: &str) -> std::path::PathBuf {
        let path = self.root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    fn session(&self, job: impl FnOnce(Session<'_, Toy>) -> Evidence) -> Outcome {
        let notes = Arc::clone(&self.notes);
        let events = &Events::new(move |event| {
            if let Event::Note(text) = event {
                notes.lock().unwrap().push(text.to_owned());
            }
        });

        let evidence = job(Session {
            has_model_reference: false,
            problem: &self.problem,
            samples: &self.samples,
            has_trusted_samples: false,
            rule_source: Default::default(),
            corpus: self.corpus(),
            jobs: self.jobs,
            events,
            picture: |_| None,
            is_hurried: false,
            is_shrinking_timed: true,
            self_checks: None,
            clock: &self.clock,
            stopwatch: &crate::engine::Stopwatch::new(&self.clock),
            grounds: Grounds { is_program: true, ..Grounds::default() },
            judges_limit: None,
            printed_words: Vec::new(),
            junk_solutions: Vec::new(),
            habits: Default::default(),
            reference: None,
            effort: &self.clock,
        });
        conclude(evidence, false)
    }

    fn search(&self) -> Outcome {
        self.search_with(&SELECTION, true)
    }

    fn search_with(&self, selection: &Selection, fresh: bool) -> Outcome {
        self.session(|session| {
            session.search(
                &self.judge(),
                None,
                &Order { selection: *selection, is_fresh: fresh, case: None },
            )
        })
    }

    fn shrink(&self, input: &str) -> Outcome {
        self.session(|session| session.shrink(&self.judge(), "given".as_ref(), input.as_bytes()))
    }

    fn notes(&self) -> String {
        self.notes.lock().unwrap().join("\n")
    }
}

fn counterexample(outcome: &Outcome) -> &str {
    assert_eq!(outcome.evidence.findings().len(), 1, "{}", complaints(outcome));
    str::from_utf8(&outcome.evidence.findings()[0].input).unwrap().trim_end()
}

fn complaints(outcome: &Outcome) -> String {
    outcome.evidence.complaints().collect::<Vec<_>>().join("\n")
}
