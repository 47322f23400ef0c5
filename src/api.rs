//! The library's interface: one function against another.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::engine::{
    Case, DEFAULT_ITERS, Function, Input, Oracle, Output, SEED_LIMIT, Selection, Shard, Size,
    Solver, random_seed,
};
use crate::events::Events;
use crate::helpers::Generators;
use crate::package::{Definition, Settings};
use crate::report::{Commands, terminal};
use crate::session::plan::Order;
use crate::session::{Evidence, Harness, Request, Setup, Status, Workplace, all_cores, conclude};
use crate::user_problem::{Seeds, UserProblem};

/// Functions that parse text cost about this many times what a built-in solver does.
const TEXT_WEIGHT: u64 = 4;

/// A differential test of two functions, on the inputs that a spec describes.
#[derive(Clone, Debug)]
#[must_use = "a test does nothing until it is run"]
pub struct Test {
    name: String,
    spec: String,
    caps: Vec<String>,
    iters: u64,
    seed: Option<u64>,
    corpus: PathBuf,
    strict: bool,
}

/// Why a test did not pass. Both `Display` and `Debug` give the report, so `unwrap` shows it.
#[non_exhaustive]
pub enum Error {
    /// The candidate disagreed with the reference, or panicked.
    Failed(Box<Counterexample>),
    /// The spec is wrong, the reference panicked, a saved case is stale, or the run is undecided.
    NoVerdict(String),
}

/// The smallest failing input that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The text that both functions were given.
    pub input: String,
    /// The reference's answer.
    pub expected: String,
    /// The candidate's answer; empty if it panicked.
    pub actual: String,
    /// Where the input is saved, unless the corpus could not be written.
    pub path: Option<PathBuf>,
    report: String,
}

impl Test {
    /// `name` is the test's folder in the corpus, and `spec` is the text of a spec.
    pub fn new(name: &str, spec: &str) -> Self {
        Self {
            name: name.to_owned(),
            spec: spec.to_owned(),
            caps: Vec::new(),
            iters: DEFAULT_ITERS,
            seed: None,
            corpus: "corpus".into(),
            strict: false,
        }
    }

    /// How many cases to generate: 10,000 by default.
    pub fn iters(self, iters: u64) -> Self {
        Self { iters, ..self }
    }

    /// A number below 2⁵³. By default each run has a new one, which a failure's report names.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Generates no value of `variable` above `limit`. Functions have no time limit, so cap
    /// whatever makes the reference slow.
    pub fn max(mut self, variable: &str, limit: i64) -> Self {
        self.caps.push(format!("{variable}={limit}"));
        self
    }

    /// Where counterexamples are kept: `./corpus` by default.
    pub fn corpus(self, folder: impl Into<PathBuf>) -> Self {
        Self { corpus: folder.into(), ..self }
    }

    /// Makes a pass with warnings an [`Error::NoVerdict`]. Otherwise they are only printed to stderr.
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Gives both functions each input's text, on all cores, and compares what they return token
    /// by token. Returns how many generated cases agreed.
    pub fn run<A: Display + 'static, B: Display>(
        &self,
        reference: impl Fn(&str) -> A + Send + Sync + 'static,
        candidate: impl Fn(&str) -> B + Sync,
    ) -> Result<u64, Error> {
        let evidence = self
            .search(reference, candidate)
            .map_err(|error| Error::NoVerdict(format!("{error:#}")))?;
        let outcome = conclude(evidence, self.strict);
        let (evidence, commands) = (&outcome.evidence, &Commands::default());
        let warnings = outcome.warnings.iter().map(|warning| format!("warning: {warning}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match (outcome.status, evidence.findings().first()) {
            (Status::Failed, Some(finding)) => Err(Error::Failed(Box::new(Counterexample {
                input: text(&finding.input),
                expected: finding
                    .expected
                    .as_ref()
                    .map_or(String::new(), |(answer, _)| text(answer.trim_ascii_end())),
                actual: text(finding.actual.trim_ascii_end()),
                path: finding.path.clone().ok(),
                report: terminal::plain_finding(finding, &outcome.warnings, commands),
            }))),
            (Status::Agreed, _) => {
                warnings.for_each(|warning| eprintln!("{warning}"));
                Ok(evidence.tally().map_or(0, |tally| tally.compared))
            }
            (Status::Undecided, _) => Err(Error::NoVerdict(terminal::plain(&outcome, commands))),
            _ => Err(Error::NoVerdict(
                Vec::from_iter(evidence.complaints().chain(warnings)).join("\n"),
            )),
        }
    }

    fn search<A: Display + 'static, B: Display>(
        &self,
        reference: impl Fn(&str) -> A + Send + Sync + 'static,
        candidate: impl Fn(&str) -> B + Sync,
    ) -> anyhow::Result<Evidence> {
        let seed = self.seed.unwrap_or_else(random_seed);
        anyhow::ensure!(seed < SEED_LIMIT, "the seed must be below 2^53");
        let definition = Definition {
            name: self.name.clone(),
            spec_text: Some(self.spec.clone()),
            settings: Settings { max: self.caps.clone(), ..Settings::default() },
            ..Definition::default()
        };
        let (events, spec) =
            (&Events::ignored(), definition.spec()?.expect("it has a spec's text"));
        let unread = spec.unread.clone();
        let problem =
            UserProblem::new(Generators::new(Vec::new(), events), None, Seeds::Samples(&[]))
                .with_spec(spec, false, events);
        let setup = Setup {
            unread,
            candidate: Some(Box::new(on_text("the candidate", candidate))),
            oracle: Some(Oracle::single(Box::new(on_text("function", reference)))),
            ..Setup::new(&definition, &Request::default(), problem, Default::default(), events)
        };
        let selection = Selection {
            seed,
            size: Size::Mixed,
            iters: Some(self.iters),
            time: None,
            shard: Shard::WHOLE,
        };
        setup.search(
            &Order { selection, is_fresh: false, case: None },
            &Workplace { corpus: self.corpus.clone(), jobs: all_cores() },
        )
    }
}

fn on_text<C: Case, T: Display, F: Fn(&str) -> T + Sync>(
    name: &str,
    solve: F,
) -> impl Solver<C> + use<C, T, F> {
    Function::new(name, TEXT_WEIGHT, move |input: &Input<'_, C>| {
        Output::Text(format!("{}\n", solve(&String::from_utf8_lossy(input.text()))).into_bytes())
    })
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Failed(counterexample) => &counterexample.report,
            Self::NoVerdict(message) => message,
        })
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Error {}
