//! Checks that need no reference: a solution against other builds of itself, and against itself on
//! each test case alone. They prove some faults, and name the cause of others.

mod cause;
mod copies;
mod exam;
mod leftover;
mod record;
mod reference;
mod sightings;
mod solver;
mod widths;

use anyhow::Result;
pub use cause::Cause;
pub use reference::CheckedReference;
pub use solver::SelfChecked;

use self::cause::{Evidence, Kind, Suspicion};
use self::copies::{Build, Copies};
use self::exam::Exam;
use self::record::{Overflow, Record};
use crate::engine::{Call, Fault, Output, Run, Signature, Verdict};
use crate::events::Events;
use crate::program::{Program, Widening};
use crate::warning::WarningKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Check {
    Sanitized,
    Wide(Widening),
    LeftoverState,
    /// That it prints the same on every run, which the other checks rely on.
    Steadiness,
    /// It counts the inputs on which the sanitized build gave up.
    Unfinished,
}

/// An input, apart from its type.
struct Subject<'a> {
    text: &'a [u8],
    /// Whether the judge would refuse the second output, if the first is right.
    objects: &'a dyn Fn(&Output, &Output) -> Result<bool>,
    is_near_miss: &'a dyn Fn(&Output, &Output) -> bool,
    /// Whether the reference stands by its answer, against this other output.
    is_answer_sound: &'a dyn Fn(&Output) -> Result<bool>,
    /// An input for each of its test cases; none if it has only one, or more than so many.
    test_cases: &'a dyn Fn(usize) -> Vec<Vec<u8>>,
}

/// How a problem's answers are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    One,
    SeveralWithChecker,
    SeveralWithoutChecker,
}

/// The names of the checks, for a report.
#[derive(Default)]
pub struct Coverage {
    pub ran: Vec<&'static str>,
    /// They suit the language, but not this program or this machine.
    pub unavailable: Vec<&'static str>,
    /// How many inputs the sanitized build was too slow for.
    pub unfinished: u64,
}

pub struct SelfChecks<'a> {
    program: Program,
    copies: Copies<'a>,
    record: Record,
    answers: Answers,
    uses_chance: bool,
    /// Only samples say that an input is made of test cases.
    pub has_guessed_layout: bool,
}

impl<'a> SelfChecks<'a> {
    pub fn new(program: Program, answers: Answers, build: Build<'a>) -> Self {
        let uses_chance = leftover::uses_chance(&program);
        Self {
            program,
            copies: Copies::new(build),
            record: Record::default(),
            answers,
            uses_chance,
            has_guessed_layout: false,
        }
    }

    /// Builds the copies that every input needs, for as long as they are wanted.
    pub fn prepare(&self, is_wanted: impl Fn() -> bool) {
        self.copies.checked();
        for widening in [Widening::To64, Widening::Floats] {
            if is_wanted() {
                self.copies.wide(widening);
            }
        }
    }

    pub fn has_copies(&self) -> bool {
        self.has_sanitizers() || self.can_widen()
    }

    fn has_sanitizers(&self) -> bool {
        !self.program.language().check_mode.is_empty()
    }

    /// Whether something that once counted as a proof no longer would.
    pub fn has_withdrawn_a_proof(&self) -> bool {
        let checks = [
            Check::Wide(Widening::To64),
            Check::Wide(Widening::To128),
            Check::LeftoverState,
            Check::Steadiness,
        ];
        checks.into_iter().any(|check| !self.record.is_sound(check))
            || self.record.overflows().iter().any(|(_, kind)| *kind == Overflow::WhereRight)
    }

    fn can_widen(&self) -> bool {
        Widening::LANGUAGES.contains(&self.program.language().name)
    }

    /// What the checks hold against a run that did not fail by itself.
    fn fault(&self, subject: &Subject<'_>, run: &Run, call: Call<'_>) -> Result<Option<Fault>> {
        // A mismatch may be another right answer, so it must not count towards a proof.
        let is_mismatch =
            call.answer.map_or(Ok(false), |answer| (subject.objects)(answer, &run.output))?;
        let answer = if is_mismatch { None } else { call.answer };
        let exam = Exam::new(self, subject, run, Call { answer, ..call })?;
        if let Some(Evidence { cause, detail }) = exam.evidence(false)? {
            let is_a_crash = matches!(cause.kind, Kind::OutOfBounds | Kind::UndefinedBehaviour);
            let verdict = if is_a_crash { Verdict::RuntimeError } else { Verdict::WrongAnswer };
            let site = format!("{:?} {:?}", cause.kind, cause.line);
            return Ok(Some(Fault { verdict, signature: Signature::SelfCheck, site, detail }));
        }
        Ok(match exam.suspicion.into_inner() {
            Some(Suspicion { evidence: Evidence { detail, .. }, site }) if !is_mismatch => {
                Some(Fault {
                    verdict: Verdict::WrongAnswer,
                    signature: Signature::Suspicion,
                    site,
                    detail,
                })
            }
            _ => None,
        })
    }

    fn cause(
        &self,
        subject: &Subject<'_>,
        run: &Run,
        answer: Option<&Output>,
    ) -> Result<Option<Cause>> {
        self.record.note_a_find();
        let exam = Exam::new(self, subject, run, Call { answer, ..Call::EXACT })?;
        let thrown = exam.thrown();
        // C++ names no line, and may throw only because memory is spoilt.
        let cause = match thrown {
            Some(cause) if cause.line.is_some() || cause.kind == Kind::Stack => Some(cause),
            thrown => exam.evidence(true)?.map(|evidence| evidence.cause).or(thrown),
        };
        let suspected = || Some(exam.suspicion.get()?.evidence.cause.clone());
        let Some(mut cause) = cause else {
            return Ok(if run.fault.is_none() { suspected() } else { None });
        };
        // A crash may be far from what was left uncleared.
        if run.fault.is_some()
            && cause.kind != Kind::LeftoverState
            && exam.leftover_state()?.is_some()
        {
            cause.message.insert_str(0, "each test case runs well alone, but together: ");
        }
        Ok(Some(cause))
    }

    /// After a run that proved nothing: notes what is harmless, and warns of a build that failed.
    pub fn conclude(&self, has_test_cases: bool, events: &Events) -> Coverage {
        for (sighting, kind) in self.record.overflows() {
            let overflow = Cause::new(Kind::Overflow, "overflow").at(sighting.line, &self.program);
            if kind != Overflow::Unexplained {
                events.note(format!("no answer was seen to depend on this {}", overflow.message));
            }
        }
        if self.has_sanitizers()
            && let Some(error) = self.copies.why_unchecked()
        {
            let message = format!(
                "the sanitized copy could not be built, so bounds and overflows went unchecked: {error}"
            );
            events.warn(WarningKind::UnbuiltCheck, message);
        }
        self.coverage(has_test_cases)
    }

    fn coverage(&self, has_test_cases: bool) -> Coverage {
        let has_run = |check| self.record.passes(check) > 0 && self.record.is_sound(check);
        let (language, is_sanitized) = (self.program.language(), has_run(Check::Sanitized));
        let is_like_c = language.fill_modes.is_some();
        let is_filled = self.copies.is_filled() && self.record.is_sound(Check::Steadiness);
        let has_reals = has_run(Check::Wide(Widening::Floats));
        // Each with whether it suits this program, and whether it has run.
        let checks = [
            ("bounds", is_like_c, is_sanitized),
            ("overflow", self.has_sanitizers(), is_sanitized),
            ("uninitialised memory", is_like_c, is_sanitized && is_filled),
            ("64-bit integers", self.can_widen(), has_run(Check::Wide(Widening::To64))),
            ("long double", has_reals, has_reals),
            ("leftover state", has_test_cases, has_run(Check::LeftoverState)),
        ];
        let names = |wanted: bool| {
            let chosen = checks.iter().filter(|&&(_, suits, has_run)| suits && has_run == wanted);
            chosen.map(|&(name, ..)| name).collect()
        };
        Coverage {
            ran: names(true),
            unavailable: names(false),
            unfinished: self.record.passes(Check::Unfinished),
        }
    }
}
