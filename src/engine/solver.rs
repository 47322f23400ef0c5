//! What the engine needs from anything that answers a case: a function or a program.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::time::Duration;

use anyhow::Result;

use super::Case;

pub trait Solver<C>: Sync {
    fn name(&self) -> &str;

    /// A crash or a time-out is a [`Run`]; an `Err` means that the harness could not run it.
    fn run(&self, input: &Input<'_, C>, call: Call<'_>) -> Result<Run>;

    /// Whether [`Self::run_batch`] is quicker than a call for each input.
    fn takes_batches(&self) -> bool {
        false
    }

    /// The runs of the first few inputs, or of none. A run that is slow or fails ends the batch.
    fn run_batch(&self, _inputs: &[&[u8]], _: Call<'_>) -> Result<Vec<Run>> {
        Ok(Vec::new())
    }

    /// The nominal price of a call, in units of about ten nanoseconds. It is an estimate that is
    /// the same on every machine, never a measurement.
    fn cost(&self, elements: u64) -> u64;

    fn time_limit(&self) -> Option<Duration> {
        None
    }

    /// Called before a failure on this input is reported. An `Err` says that the solver was not run
    /// as it expects, so that nothing it printed counts.
    fn check_setup(&self, _: &Input<'_, C>) -> Result<()> {
        Ok(())
    }

    /// It has timed out on this input, whose answer an interactor may read. Why it need not do so on its judge.
    fn reprieve(&self, _: &Input<'_, C>, _answer: Option<&Output>) -> Result<Option<String>> {
        Ok(None)
    }

    /// How its quick runs are started at present.
    fn start(&self) -> Start {
        Start::Cold
    }

    /// How often one of its shortcuts has been seen to change a result, which casts doubt on earlier passes.
    fn discredited(&self) -> u64 {
        0
    }

    /// A provisional run of this input was not fine, and an exact one was.
    /// True if the way in which it was started is to blame, which the solver then gives up.
    fn retracts(&self, _: &Input<'_, C>, _: Start, _is_fine: IsFine<'_>) -> Result<bool> {
        Ok(false)
    }
}

pub type IsFine<'a> = &'a dyn Fn(&Run) -> Result<bool>;

/// A case whose text is printed at most once, and only if something reads it.
pub struct Input<'a, C> {
    pub case: &'a C,
    text: OnceCell<Vec<u8>>,
}

impl<'a, C: Case> Input<'a, C> {
    pub fn new(case: &'a C) -> Self {
        Self { case, text: OnceCell::new() }
    }

    /// `text` is the case's own, if it has been printed already.
    pub fn with_text(case: &'a C, text: Option<Vec<u8>>) -> Self {
        Self { case, text: text.map_or_else(OnceCell::new, OnceCell::from) }
    }

    pub fn text(&self) -> &[u8] {
        self.text.get_or_init(|| self.case.text())
    }
}

/// How to run a solver this once.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Exactly as the judge would, without shortcuts.
    pub exact: bool,
    /// With looser time and memory limits, so that a failure is well clear of the real ones.
    pub margin: bool,
    /// A shorter time limit than the solver's own.
    pub wait: Option<Duration>,
    /// The case's answer, which an interactor may read.
    pub answer: Option<&'a Output>,
    /// Turns true when the result is no longer wanted.
    pub abandoned: &'a dyn Fn() -> bool,
}

impl Call<'static> {
    pub const QUICK: Self =
        Self { exact: false, margin: false, wait: None, answer: None, abandoned: &|| false };
    pub const EXACT: Self = Self { exact: true, ..Self::QUICK };
}

/// What a solver printed. Built-in solvers answer without formatting anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Number(i64),
    Word(&'static str),
    Text(Vec<u8>),
}

impl Output {
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Number(number) => format!("{number}\n").into_bytes().into(),
            Self::Word(word) => format!("{word}\n").into_bytes().into(),
            Self::Text(text) => text.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub output: Output,
    pub fault: Option<Fault>,
    /// Only the end of a long stderr is kept.
    pub stderr: Vec<u8>,
    /// Of an interactive run.
    pub transcript: Option<String>,
    pub time: Duration,
    pub start: Start,
}

/// How a program was started for a case, from the slowest way to the quickest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// As a judge would.
    #[default]
    Cold,
    /// By a server that gives each case a fork or a class loader of its own.
    Warm,
    /// In memory that earlier cases have used, and that was put back after each.
    Reused,
}

impl Start {
    /// Such a run counts against nobody until an exact one bears it out.
    pub fn is_provisional(self) -> bool {
        self != Self::Cold
    }
}

/// Why a run failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub verdict: Verdict,
    pub signature: Signature,
    /// What it threw or a sanitizer found, and on which line, where it said.
    pub site: String,
    pub detail: String,
}

/// How a crashed program ended. Shrinking keeps this, so as not to slide into another bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    Exit(i32),
    Signal(i32),
    /// It ended well, and a check that needs no answer has proved a fault.
    SelfCheck,
    /// Such a check has seen a likely fault, and cannot prove it.
    Suspicion,
    Other,
}

impl Signature {
    pub fn is_of_a_self_check(self) -> bool {
        matches!(self, Self::SelfCheck | Self::Suspicion)
    }
}

impl Fault {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, signature: Signature::Other, site: String::new(), detail: detail.into() }
    }

    /// A reference exits so to say that the input breaks one of the statement's promises.
    pub fn calls_input_invalid(&self) -> bool {
        self.signature == Signature::Exit(77)
    }

    pub fn same_kind(&self, other: &Self) -> bool {
        (self.verdict, self.signature, &self.site) == (other.verdict, other.signature, &other.site)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Flaky,
    /// The checker broke on the output, or found it better than the answer. Only a check goes on after this.
    CheckerFailure,
}

impl Verdict {
    pub fn is_too_costly(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::Flaky => "flaky",
            Self::CheckerFailure => "checker-failure",
        }
    }
}

/// A solver, and whether it can be run on a case in seconds.
pub type Gated<C> = (BoxedSolver<C>, fn(&C) -> bool);

pub type BoxedSolver<C> = Box<dyn Solver<C> + Send>;
