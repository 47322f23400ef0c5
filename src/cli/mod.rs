//! The `stress` command.

mod again;
mod args;
mod clipboard;
mod commands;
mod console;
mod deliver;
mod help;
mod progress;
mod quoting;
mod values;
mod watch;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use self::args::{Cli, Command, TestArgs};
use self::commands::{assist, drafting, explain, fix, inputs, list, paste, testing};
use self::deliver::{as_evidence, stop_gracefully_on_signals};
use crate::events::Events;
use crate::fix::Repair;
use crate::interrupt::Interrupted;
use crate::program::process::os::{Native, System};
use crate::session::{Evidence, Status, conclude};
use crate::{report, system};

/// The body of the binary's `main`; not for other callers.
pub fn run_command_line() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let result = match Native::run_as_helper(&arguments) {
        Some(result) => result.map(|()| Status::Agreed),
        None => Native::with_janitor(|| system::with_usual_stack(|| run(&arguments))),
    };
    let status = result.unwrap_or_else(|error| {
        if error.is::<Interrupted>() {
            return Status::Interrupted;
        }
        console::complain(&format!("{error:#}"));
        Status::Error
    });
    ExitCode::from(status.exit_code())
}

fn run(arguments: &[OsString]) -> Result<Status> {
    match help::fitted(Cli::command(), arguments).try_get_matches_from(arguments) {
        Ok(matches) => dispatch(&matches),
        Err(error) => Ok(usage(&error, arguments.iter().any(|argument| argument == "--json"))),
    }
}

fn usage(error: &clap::Error, json: bool) -> Status {
    _ = error.print();
    if !error.use_stderr() {
        return Status::Agreed;
    }
    if json {
        let outcome =
            conclude(Evidence { errors: vec![error.to_string()], ..Evidence::default() }, false);
        _ = console::print(
            report::json::render(&outcome, &report::Commands::default(), None).as_bytes(),
        );
    }
    Status::Error
}

/// Runs a command that gives a verdict. An error or a panic is evidence too, so that every report shows it.
fn gather(args: &TestArgs, events: &Events, run: impl FnOnce() -> Result<Evidence>) -> Evidence {
    stop_gracefully_on_signals(args);
    let unforeseen = |_| Err(anyhow!("stress itself failed, which says nothing of your program"));
    let mut evidence =
        as_evidence(catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(unforeseen), args);
    evidence.warnings.extend(events.take_warnings());
    evidence
}

fn dispatch(matches: &ArgMatches) -> Result<Status> {
    let (cli, events) = (Cli::from_arg_matches(matches)?, &console::events());
    let matches = matches.subcommand().map_or(matches, |(_, inner)| inner);
    if let Ok(Some(true)) = matches.try_get_one("verbose") {
        console::start_log();
    }
    let report = |args: &TestArgs, evidence: Evidence, repair: Option<&Repair>| {
        let outcome = conclude(evidence, args.problem.strict);
        deliver::deliver(&outcome, args, &again::commands(matches, &outcome), repair)
    };
    let test = |args: &TestArgs, run: &dyn Fn() -> Result<Evidence>| {
        report(args, gather(args, events, run), None)
    };
    match cli.command {
        None if cli.search.watch => {
            let args = &cli.search.test;
            let search = &|| gather(args, events, || testing::search(&cli.search, events));
            return watch::run(args, search, &|evidence| report(args, evidence, None), events);
        }
        None => return test(&cli.search.test, &|| testing::search(&cli.search, events)),
        Some(Command::Replay { debug, test: args }) => {
            return test(&args, &|| testing::replay(&args, debug, events));
        }
        Some(Command::Fix { apply, search }) => {
            let (args, mut repair) = (&search.test, None);
            let evidence = gather(args, events, || fix::run(&search, apply, &mut repair, events));
            return report(args, evidence, repair.as_ref());
        }
        Some(Command::Slowest(search)) => {
            return test(&search.test, &|| testing::slowest(&search, events));
        }
        Some(Command::Check { export, search }) => {
            return test(&search.test, &|| testing::check(&search, export.as_deref(), events));
        }
        Some(Command::Shrink { input, test: args }) => {
            return test(&args, &|| testing::shrink(input.as_deref(), &args, events));
        }
        Some(Command::Solve { file, solver, timing, problem }) => {
            inputs::solve(file.as_deref(), solver, timing, &problem, events)?
        }
        Some(Command::Gen { index, cases, problem }) => {
            inputs::generate(index, &cases, &problem, events)?
        }
        Some(Command::Validate { file, problem }) => {
            inputs::validate(file.as_deref(), &problem, events)?
        }
        Some(Command::Explain { file, problem, svg }) => {
            explain::run(&problem, file.as_deref(), svg.as_deref(), events)?
        }
        Some(Command::List) => console::print(list::render().as_bytes())?,
        Some(Command::Init { folder, statement, interactive }) => {
            drafting::init(&folder, statement.as_deref(), interactive, events)?
        }
        Some(Command::Spec { statement, sample }) => {
            return drafting::spec(statement.as_deref(), &sample, events);
        }
        Some(Command::Paste { name, page, force }) => {
            return paste::run(name.as_deref(), page.as_deref(), force, events);
        }
        Some(Command::Assist(args)) => return assist::run(&args, events),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stress", &mut script);
            console::print(&script)?;
        }
    }
    let is_strict = matches!(matches.try_get_one("strict"), Ok(Some(true)));
    let warnings = events.take_warnings();
    warnings.iter().for_each(console::warn);
    Ok(if is_strict && !warnings.is_empty() { Status::Error } else { Status::Agreed })
}
