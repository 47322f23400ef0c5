//! Tries the parts of a problem that nobody vouches for, on its samples and against each other.

mod answers;
mod duel;
mod watched;

use anyhow::{Context, Result, anyhow, ensure};

pub use self::watched::Watched;
use super::Session;
use super::parts::Parts;
use crate::engine::{Case, Draw, Oracle, Problem, Size};
use crate::helpers::JunkTrial;
use crate::interrupt::{self, Interrupted};
use crate::package::Part;
use crate::program::Program;
use crate::text::excerpt;

/// Every audit has the same cases, so that a mended file meets the input that it failed on.
const SEED: u64 = 1;
const NONSENSE: &str = "?!? ~\n-0 ?!?\n";
const GENERATED: [(Size, u64); 3] = [(Size::Small, 200), (Size::Large, 3), (Size::Max, 3)];

/// What an audit holds against the files. Any other error is not theirs.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("{0}")]
    InFiles(String),
    #[error("the second brute force: {0}")]
    InSecond(String),
    #[error("{0}")]
    InEither(String),
    #[error(
        "two brute forces disagree on this input:\n{input}\nThe first prints:\n{first}\nThe second prints:\n{second}{remark}"
    )]
    Disagreement { input: String, first: String, second: String, remark: String },
}

impl Flaw {
    /// Edits what programs and their tools have said.
    pub fn map_text(self, edit: impl Fn(String) -> String) -> Self {
        match self {
            Self::InFiles(text) => Self::InFiles(edit(text)),
            Self::InSecond(text) => Self::InSecond(edit(text)),
            Self::InEither(text) => Self::InEither(edit(text)),
            Self::Disagreement { input, first, second, remark } => {
                Self::Disagreement { input, first, second, remark: edit(remark) }
            }
        }
    }
}

/// Makes the error a flaw of this kind, unless the user has interrupted the run.
pub fn blame(kind: fn(String) -> Flaw) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |error| {
        if error.is::<Interrupted>() || error.is::<Flaw>() {
            return error;
        }
        kind(format!("{error:#}")).into()
    }
}

/// What the files have passed.
#[derive(Default)]
pub struct Audited {
    pub samples: u64,
    /// Generated ones, of every size.
    pub inputs: u64,
    /// The draws that the validator turned down on the way.
    pub refused: u64,
    /// The samples that the reference could afford.
    pub samples_answered: u64,
    /// The generated cases that it answered, and those that the second one did too.
    pub answered: u64,
    pub agreed: u64,
    /// The generated cases that it called invalid.
    pub discarded: u64,
    /// The right outputs that the checker accepted though they are not the answer.
    pub alternatives: u64,
    /// The wrong outputs that the checker or the interactor rejected.
    pub spoilt: u64,
    /// The checker accepted every output with two words swapped.
    pub ignores_order: bool,
}

impl Audited {
    fn add(&mut self, junk: JunkTrial) -> Result<()> {
        self.spoilt += junk.rejected;
        self.ignores_order |= junk.ignores_order;
        junk.accepted.map_or(Ok(()), |accepted| Err(anyhow!(accepted)))
    }
}

/// Who else has a say in an audit.
pub struct Witnesses<'a> {
    /// The parts that are on trial.
    pub written: &'a [Part],
    /// Another reference, which was written apart from the first.
    pub second: Option<&'a Program>,
    /// The statement accepts "yes" and "no" in any case.
    pub ignores_case: bool,
    /// Holds generated inputs to what else is known of the problem.
    pub check_inputs: &'a (dyn Fn(&[Vec<u8>]) -> Result<()> + Sync),
}

pub struct Audit<'a, 'session, P: Problem> {
    pub session: &'a Session<'session, P>,
    pub parts: &'a Parts,
    pub oracle: Option<&'a Oracle<P::Case>>,
    pub checker: &'a Watched<'a, P::Case>,
    pub witnesses: &'a Witnesses<'a>,
}

impl<P: Problem> Audit<'_, '_, P> {
    pub fn run(&self) -> Result<Audited> {
        let mut audited = Audited::default();
        super::on_workers(self.session.jobs, &mut || {
            self.check_all(&mut audited).map(|()| Vec::new())
        })?;
        Ok(audited)
    }

    fn is_written(&self, part: Part) -> bool {
        self.witnesses.written.contains(&part)
    }

    /// An error is a flaw if one of the `suspects` is on trial, and otherwise the user's.
    fn blame_among<T>(&self, suspects: &[Part], result: Result<T>) -> Result<T> {
        match suspects.iter().any(|&part| self.is_written(part)) {
            true => result.map_err(blame(Flaw::InFiles)),
            false => result,
        }
    }

    fn check_all(&self, audited: &mut Audited) -> Result<()> {
        self.blame_among(&Part::OF_INPUTS, self.check_inputs(audited))?;
        if self.is_written(Part::Interactor) {
            self.check_interactor(audited).map_err(blame(Flaw::InFiles))?;
        }
        self.check_answers(audited)
    }

    fn generated(&self, size: Size, index: u64) -> Result<P::Case> {
        interrupt::check()?;
        self.session.problem.generate(&mut Draw::on(&P::SCHEDULE, SEED, size, index), None)
    }

    fn check_inputs(&self, audited: &mut Audited) -> Result<()> {
        // The user's own spec may be narrower than a sample on purpose.
        let samples = match self.is_written(Part::Spec) {
            true => self.session.samples.iter().collect(),
            false => self.session.usable_samples()?,
        };
        for sample in samples {
            let input = excerpt(&sample.input()?);
            let refusal = || format!("this sample is refused:\n{input}\nThe reason");
            self.session.read_sample(sample).with_context(refusal)?;
            audited.samples += 1;
        }
        let (problem, mut inputs) = (self.session.problem, Vec::new());
        ensure!(
            problem.read(NONSENSE.as_bytes(), self.session.events).is_err()
                || !self.is_written(Part::Validator),
            "the validator accepts this input:\n{NONSENSE}"
        );
        for (size, count) in GENERATED {
            for index in 0..count {
                interrupt::check()?;
                let draw = &mut Draw::on(&P::SCHEDULE, SEED, size, index);
                inputs.push(problem.generate(draw, None).context("no input could be made")?.text());
                audited.refused += draw.refused.by_validator;
            }
        }
        audited.inputs = inputs.len() as u64;
        (self.witnesses.check_inputs)(&inputs)
    }
}
