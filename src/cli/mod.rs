//! The `stress` command.

mod again;
mod args;
mod console;
mod explain;
mod inputs;
mod list;
mod setup;
mod testing;
mod values;
mod workshop;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use self::console::Console;
use crate::interrupt::{self, Interrupted};
use crate::program::process::keeper;
use crate::report;
use crate::session::outcome::{Outcome, Status};

/// After Ctrl-C, how long a solver that cannot be stopped may delay the end.
const GRACE: Duration = Duration::from_secs(3);

fn exit_code(status: Status) -> u8 {
    match status {
        Status::Agreed => 0,
        Status::Failed => 1,
        Status::Error => 2,
        Status::Interrupted => 130,
    }
}

/// The body of the binary's `main`; not for other callers.
pub fn run_command_line() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let result = match arguments.get(1) {
        Some(first) if first == keeper::COMMAND => {
            keeper::run(&arguments[2..]).map(|()| Status::Agreed)
        }
        _ => match Cli::try_parse_from(&arguments) {
            Ok(cli) => dispatch(cli),
            Err(error) => Ok(usage(&error, arguments.iter().any(|argument| argument == "--json"))),
        },
    };
    ExitCode::from(exit_code(result.unwrap_or_else(|error| {
        if error.is::<Interrupted>() {
            return Status::Interrupted;
        }
        console::complain(&format!("{error:#}"));
        Status::Error
    })))
}

fn usage(error: &clap::Error, json: bool) -> Status {
    _ = error.print();
    if !error.use_stderr() {
        return Status::Agreed;
    }
    if json {
        let outcome = Outcome { errors: vec![error.to_string()], ..Outcome::default() };
        _ = console::print(report::json::render(&outcome, &report::Commands::default()).as_bytes());
    }
    Status::Error
}

fn dispatch(cli: Cli) -> Result<Status> {
    let console = Console::new();
    match cli.command {
        None => return testing::search(&cli.search, &console),
        Some(Command::Replay(test)) => return testing::replay(&test, &console),
        Some(Command::Shrink { input, test }) => return testing::shrink(&input, &test, &console),
        Some(Command::Solve { file, solver, timing, problem }) => {
            return inputs::solve(file.as_deref(), solver, timing, &problem, &console);
        }
        Some(Command::Gen { index, cases, problem }) => {
            inputs::generate(index, &cases, &problem, &console)?
        }
        Some(Command::Validate { file, problem }) => {
            inputs::validate(file.as_deref(), &problem, &console)?
        }
        Some(Command::Explain { file, problem, svg }) => {
            explain::run(&problem, file.as_deref(), svg.as_deref(), &console)?
        }
        Some(Command::List) => console::print(list::render().as_bytes())?,
        Some(Command::Init { folder }) => {
            crate::package::starter::write(&folder)?;
            let command =
                format!("{} --problem {}", again::own_name(), again::problem_path(&folder));
            console::print(format!("Edit the files there, and run\n\n    {command}\n").as_bytes())?;
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stress", &mut script);
            console::print(&script)?;
        }
    }
    Ok(Status::Agreed)
}

/// Ctrl-C and SIGTERM ask the run to stop, so that it can save and report what it has.
fn stop_gracefully_on_signals(before_giving_up: impl Fn() + Send + 'static) {
    // If this fails, a signal ends the process at once; the keepers still clean up.
    _ = ctrlc::set_handler(move || {
        interrupt::raise();
        std::thread::sleep(GRACE);
        before_giving_up();
        std::process::exit(exit_code(Status::Interrupted).into());
    });
}
