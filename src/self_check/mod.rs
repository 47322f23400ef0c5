//! Checks that need no reference: a solution against other builds of itself, and against itself on
//! each test case alone. They prove some faults, and name the cause of others.

mod cause;
mod chance;
mod copies;
mod coverage;
mod exam;
mod infinity;
mod leftover;
mod meanings;
mod modulus;
mod overflow;
mod record;
mod reference;
mod solver;
mod widths;

use anyhow::Result;
pub use cause::{Cause, Kind as CauseKind};
pub use coverage::Coverage;
pub use modulus::Modulus;
pub use reference::CheckedReference;
pub use solver::SelfChecked;

use self::cause::{Evidence, Kind, Suspicion};
use self::copies::{Build, Copies};
use self::exam::Exam;
use self::record::Record;
use crate::engine::{Call, Fault, Output, Run, Signature, Verdict};
use crate::program::syntax::Grammar;
use crate::program::{Program, Widening};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Check {
    Sanitized,
    Wide(Widening),
    LeftoverState,
    /// That each answer is a residue of the statement's modulus.
    Range,
    /// The copy that has that modulus in place of the source's.
    Modulus,
    /// A copy with a larger infinity.
    Infinity,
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
    /// A few small inputs of the same problem.
    small_inputs: &'a dyn Fn() -> Vec<Vec<u8>>,
}

/// How a problem's answers are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    One,
    SeveralWithChecker,
    SeveralWithoutChecker,
}

/// What a problem's statement says of its answers.
#[derive(Clone, Default)]
pub struct Stated {
    pub modulus: Option<Modulus>,
    /// The numbers in its story, its output section and its samples' answers. `None` if there is no statement.
    pub numbers: Option<Vec<i128>>,
}

pub struct SelfChecks<'a> {
    program: Program,
    copies: Copies<'a>,
    record: Record,
    answers: Answers,
    uses_chance: bool,
    stated: Stated,
    foreign: Option<modulus::Foreign>,
    infinities: Vec<infinity::Infinity>,
    /// Only samples say that an input is made of test cases.
    pub has_guessed_layout: bool,
}

impl<'a> SelfChecks<'a> {
    pub fn new(program: Program, answers: Answers, stated: Stated, build: Build<'a>) -> Self {
        let (texts, used_code) = (program.sources().texts, program.used_code());
        let named = stated.numbers.as_deref().unwrap_or_default();
        // Elsewhere a larger number would need another type.
        let takes_any_number =
            program.language().is_like_c() || !program.language().has_fixed_width;
        Self {
            infinities: if takes_any_number {
                infinity::candidates(texts, used_code, named)
            } else {
                Vec::new()
            },
            uses_chance: chance::is_used_in(used_code),
            foreign: stated
                .modulus
                .and_then(|modulus| modulus::foreign(texts, used_code, modulus.value)),
            stated,
            copies: Copies::new(program.clone(), build),
            program,
            record: Record::default(),
            answers,
            has_guessed_layout: false,
        }
    }

    /// Builds the copies that every input needs, for as long as they are wanted.
    pub fn prepare(&self, is_wanted: impl Fn() -> bool) {
        if self.is_of_java() {
            self.copies.watched();
            return;
        }
        self.copies.checked();
        for widening in [Widening::To64, Widening::Floats] {
            if is_wanted() {
                self.copies.wide(widening);
            }
        }
    }

    pub fn has_copies(&self) -> bool {
        self.has_sanitizers() || self.is_of_java()
    }

    fn has_sanitizers(&self) -> bool {
        self.program.language().has_checked_build()
    }

    /// Whether something that once counted as a proof no longer would.
    pub fn has_withdrawn_a_proof(&self) -> bool {
        self.record.has_lost_trust()
    }

    fn is_of_java(&self) -> bool {
        self.program.language().grammar == Some(Grammar::Java)
    }

    /// Whether any check suits the program on an input of one test case.
    pub fn has_checks(&self) -> bool {
        self.has_copies() || self.has_modulus() || !self.infinities.is_empty()
    }

    fn has_modulus(&self) -> bool {
        self.foreign.is_some() || self.stated.modulus.is_some_and(|modulus| modulus.is_whole_answer)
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
        is_mismatch: bool,
    ) -> Result<Option<Cause>> {
        self.record.note_a_find();
        let exam = Exam::new(self, subject, run, Call { answer, ..Call::EXACT })?;
        let thrown = exam.thrown();
        // C++ names no line, and may throw only because memory is spoilt.
        let cause = match thrown {
            Some(cause) if cause.line.is_some() || cause.kind == Kind::Stack => Some(cause),
            _ if is_mismatch => exam.cause_of_mismatch()?.map(|evidence| evidence.cause),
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
}
