//! The command line's grammar.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::events::Events;
use anyhow::{Result, bail};
use clap::builder::{PathBufValueParser, Resettable, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};

use super::commands::assist::AssistArgs;
use super::help::EXAMPLES;
use super::values;
use crate::engine::{Shard, Size};
use crate::package::{Definition, Settings, source_named};
use crate::program::Source;
use crate::session::plan::CaseName;
use crate::session::{Needs, Request, all_cores};
use crate::units;

pub const CORPUS: &str = "corpus";

/// Finds an input on which a solution disagrees with a reference, shrinks it, and saves it.
#[derive(Parser)]
#[command(name = "stress", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    disable_help_subcommand = true
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the saved cases: one problem's, or the whole corpus
    Replay {
        /// Also show what the solution prints when it is built with LOCAL and DEBUG
        #[arg(long)]
        debug: bool,
        #[command(flatten)]
        test: TestArgs,
    },
    /// Search, and then look for one edit that makes the solution pass
    Fix {
        /// Write the edit into the source; the old one is kept as .bak
        #[arg(long)]
        apply: bool,
        #[command(flatten)]
        search: SearchArgs,
    },
    /// Shrink a failing input that you already have
    #[command(mut_arg("brute", |arg| {
        let help = "The failing input or, beside --input, the reference";
        arg.value_name("FILE").help(help).conflicts_with(Resettable::Reset)
    }))]
    Shrink {
        /// The failing input; - for standard input
        #[arg(long, value_name = "FILE")]
        input: Option<PathBuf>,
        #[command(flatten)]
        test: TestArgs,
    },
    /// Find the input that takes a program longest, and how its time grows [default: 100 cases at the limits]
    #[command(mut_arg("size", |size| size.default_value("max")))]
    Slowest(SearchArgs),
    /// Run every labelled solution of a package, and find the tests that it lacks [default: --time 30s]
    #[command(mut_arg("program", |arg| arg.value_name("PACKAGE").help("An ICPC or Polygon package, or a problem folder")))]
    #[command(mut_arg("brute", |arg| arg.hide(true)))]
    Check {
        /// Write tests there that kill what the package's own let through
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
        #[command(flatten)]
        search: SearchArgs,
    },
    /// Print only the answer to an input
    Solve {
        /// The input [default: standard input]
        file: Option<PathBuf>,
        /// A built-in solver or mistake [default: fast, or your problem's reference]
        #[arg(long, value_name = "S")]
        solver: Option<String>,
        /// Also print the solver's own time in nanoseconds, to stderr; the benchmarks read it
        #[arg(long, hide = true)]
        timing: bool,
        #[command(flatten)]
        problem: ProblemArgs,
    },
    /// Draw the answer to an input of a built-in problem
    Explain {
        /// The input [default: standard input]
        file: Option<PathBuf>,
        /// vikings, frog or bombs
        #[arg(long, value_name = "P")]
        problem: String,
        /// Write the picture to this file, as SVG
        #[arg(long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(values::report_path))]
        svg: Option<PathBuf>,
    },
    /// Print one case of a search
    Gen {
        /// Which case, from 0
        #[arg(long, value_name = "I", default_value_t = 0, value_parser = values::index)]
        index: u64,
        #[command(flatten)]
        cases: CaseArgs,
        #[command(flatten)]
        problem: ProblemArgs,
    },
    /// Check that a judge would accept an input exactly as it is
    Validate {
        /// The input [default: standard input]
        file: Option<PathBuf>,
        #[command(flatten)]
        problem: ProblemArgs,
    },
    /// List the built-in problems, their solvers and their mistakes
    List,
    /// Start a problem folder that runs as it is
    Init {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Draft its spec, samples and limits from this statement
        #[arg(long, value_name = "FILE")]
        statement: Option<PathBuf>,
        /// Start an interactive problem, with an interactor to edit
        #[arg(long, conflicts_with = "statement")]
        interactive: bool,
    },
    /// Save the page that you have copied as a problem's statement, and show its draft
    Paste {
        /// Your solution's name, such as d for d.cpp [default: each problem's letter, for a whole round's page]
        name: Option<PathBuf>,
        /// A saved page, to take in place of the clipboard or standard input
        #[arg(value_hint = ValueHint::FilePath)]
        page: Option<PathBuf>,
        /// Replace the statement and the spec of the same problem; the old ones are kept as .bak
        #[arg(long)]
        force: bool,
    },
    /// Have your own language model write what a solution lacks, such as a brute force, and check it
    Assist(AssistArgs),
    /// Print a spec drafted from a statement, from samples, or from both
    Spec {
        /// Text, Markdown or a saved page; - for standard input
        statement: Option<PathBuf>,
        /// A sample's input, or a .prob file of cph; may be repeated
        #[arg(long, value_name = "FILE")]
        sample: Vec<PathBuf>,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How many cases to generate [default: 10000 for a built-in solver, or no limit with --time]
    #[arg(long, value_name = "N", value_parser = values::index)]
    pub iters: Option<u64>,
    /// Search for this long; with --iters, whichever ends first [default for a program, without --iters: 10s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub cases: CaseArgs,
    /// Run only the K-th of N disjoint parts of the cases
    #[arg(long, value_name = "K/N", requires = "seed", value_parser = values::shard)]
    pub shard: Option<Shard>,
    /// Run only this generated case, as a report's Redo names it, however long that takes
    #[arg(long, value_name = "CASE", requires = "seed", conflicts_with_all = ["iters", "shard"])]
    pub case: Option<CaseName>,
    /// Do not replay the problem's saved cases first
    #[arg(long)]
    pub fresh: bool,
    /// Run again whenever one of the problem's files is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub test: TestArgs,
}

#[derive(Args)]
pub struct CaseArgs {
    /// A number below 2^53 [default: random, and printed]
    #[arg(long, value_name = "S", value_parser = values::index)]
    pub seed: Option<u64>,
    /// How large the cases are
    #[arg(long, value_name = "Z", default_value = "mixed")]
    pub size: Size,
}

/// What a search, a replay and a shrink have in common.
#[derive(Args, Clone)]
pub struct TestArgs {
    #[command(flatten)]
    pub subject: SubjectArgs,
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// Where counterexamples are kept
    #[arg(long, value_name = "DIR", default_value = CORPUS, help_heading = "Results")]
    pub corpus: PathBuf,
    /// Spend the whole budget on a smaller input, and on proving it minimal
    #[arg(long, help_heading = "Results")]
    pub thorough: bool,
    /// Print one JSON object in place of the report
    #[arg(long, help_heading = "Results")]
    pub json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    #[arg(value_parser = PathBufValueParser::new().try_map(values::report_path))]
    pub junit: Option<PathBuf>,
    /// How many cases run at once [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Running programs", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "What to test")]
pub struct SubjectArgs {
    /// A source file, its name without the extension, its letter, its folder, or an executable [default: the built-in fast solver]
    #[arg(group = "subject")]
    pub program: Option<PathBuf>,
    /// The same as --reference
    #[arg(value_name = "REFERENCE", conflicts_with_all = ["reference", "no_reference"])]
    pub brute: Option<PathBuf>,
    /// A built-in solver or mistake; see `stress list`
    #[arg(long, value_name = "S", group = "subject")]
    pub solver: Option<String>,
    /// Any command line, run by the shell in the current folder
    #[arg(long, value_name = "CMD", group = "subject", value_hint = ValueHint::CommandString)]
    pub command: Option<String>,
    /// PROGRAM's language, where its extension does not say
    #[arg(long, value_name = "NAME", value_parser = values::language())]
    pub language: Option<String>,
    /// Build PROGRAM with ASan, UBSan and the standard library's assertions
    #[arg(long)]
    pub sanitize: bool,
    /// Also look for faults that need no reference [default]
    #[arg(long, overrides_with = "no_self_check")]
    pub self_check: bool,
    /// Do not, and do not look for a counterexample's cause
    #[arg(long)]
    pub no_self_check: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The problem")]
pub struct ProblemArgs {
    /// vikings, frog, bombs, a .spec file, or a problem folder
    #[arg(long, alias = "spec", value_name = "P", value_hint = ValueHint::AnyPath)]
    pub problem: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
    /// Start a new process for every case
    #[arg(long, help_heading = "Running programs")]
    pub cold: bool,
    /// Log why cases are skipped, drawn again or run cold, and what each shrink pass gains
    #[arg(short, long, help_heading = "Results")]
    pub verbose: bool,
    /// Exit with 2, not 0, if there is any warning
    #[arg(long, help_heading = "Results")]
    pub strict: bool,
}

impl ProblemArgs {
    pub fn definition(&self, request: &Request, events: &Events) -> Result<Definition> {
        let program =
            if let Some(Source::File(path)) = &request.program { Some(&**path) } else { None };
        Definition::resolve(
            self.problem.as_deref(),
            program,
            self.settings.clone(),
            request.needs.inputs,
            events,
        )
    }

    /// `d` is `d.cpp`, even beside an old build of it. `./d` is that build.
    pub fn program(&self, name: &Path, events: &Events) -> Result<PathBuf> {
        let names_its_problem = self.problem.is_none() && self.settings.generator.is_none();
        let is_a_path = name.starts_with(".") || name.is_absolute() || !names_its_problem;
        let is_meant = name.is_file() && (is_a_path || name.extension().is_some());
        // Beside --problem, a folder is a program of several files.
        if is_meant || self.problem.is_some() && name.is_dir() {
            return Ok(name.to_owned());
        }
        Ok(source_named(name, events)?.unwrap_or(name.to_owned()))
    }

    pub fn request(&self, needs: Needs) -> Request {
        Request { needs, cold: self.cold, ..Request::default() }
    }
}

impl TestArgs {
    pub fn definition(&self, request: &Request, events: &Events) -> Result<Definition> {
        let mut problem = self.problem.clone();
        let brute = self.subject.brute.as_deref().map(|name| problem.program(name, events));
        problem.settings.reference = brute.transpose()?.or(problem.settings.reference);
        problem.definition(request, events)
    }

    pub fn request(&self, needs: Needs, events: &Events) -> Result<Request> {
        let SubjectArgs { program, solver, command, language, sanitize, .. } = self.subject.clone();
        let program = program.map(|name| self.problem.program(&name, events)).transpose()?;
        let is_a_problem = |path: &&PathBuf| {
            path.is_dir() && self.problem.problem.is_none()
                || path.extension().is_some_and(|ending| ending == "spec")
        };
        if let Some(path) = program.as_ref().filter(is_a_problem) {
            bail!("{0} is no program; did you mean --problem {0}?", path.display());
        }
        Ok(Request {
            program: program.map(Source::File).or(command.map(Source::Command)),
            solver,
            language: language.as_deref().and_then(crate::program::language::by_name),
            sanitize,
            self_check: !self.subject.no_self_check,
            thorough: self.thorough,
            jobs: self.jobs.map_or_else(all_cores, usize::from),
            ..self.problem.request(needs)
        })
    }
}
