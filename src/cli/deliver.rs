//! An outcome, in each form that the flags ask for.

use std::time::Duration;

use anyhow::Result;

use super::args::TestArgs;
use super::console;
use crate::fix::Repair;
use crate::interrupt::Interrupted;
use crate::program::Cache;
use crate::report::Commands;
use crate::session::{Evidence, Outcome, Status, conclude};
use crate::{interrupt, report};

/// After Ctrl-C, how long a solver that cannot be stopped may delay the end.
const GRACE: Duration = Duration::from_secs(3);

/// An error before the engine starts is evidence too, so that every report format shows it.
pub fn as_evidence(result: Result<Evidence>, args: &TestArgs) -> Evidence {
    result.unwrap_or_else(|error| Evidence {
        problem: args.problem.problem.clone().unwrap_or_default(),
        errors: if interrupt::raised() { Vec::new() } else { vec![format!("{error:#}")] },
        interrupted: interrupt::raised(),
        ..Evidence::default()
    })
}

/// Ctrl-C and SIGTERM ask the run to stop. `last_words` are for one that does not do so in time.
pub fn stop_on_signals(last_words: impl Fn() + Send + 'static) {
    // The run itself normally reports long before the grace is over.
    // If this fails, a signal ends the process at once; the keepers and the janitor still clean up.
    _ = ctrlc::set_handler(move || {
        interrupt::raise();
        std::thread::sleep(GRACE);
        last_words();
        std::process::exit(Status::Interrupted.exit_code().into());
    });
}

/// The run can then save and report what it has.
pub fn stop_gracefully_on_signals(args: &TestArgs) {
    let args = args.clone();
    stop_on_signals(move || {
        let outcome = conclude(as_evidence(Err(Interrupted.into()), &args), false);
        _ = deliver(&outcome, &args, &Commands::default(), None);
    });
}

fn for_a_person(
    outcome: &Outcome,
    args: &TestArgs,
    commands: &Commands,
    repair: Option<&Repair>,
) -> String {
    let keep = |output: &[u8]| Cache::open().and_then(|cache| cache.keep_output(output)).ok();
    let extras =
        report::terminal::Extras { commands, is_verbose: args.problem.verbose, keep_output: &keep };
    let mut parts = vec![report::terminal::render(outcome, &extras)];
    parts.extend(repair.map(|repair| report::fix::proposed(repair, commands.apply.as_deref())));
    parts.join("\n")
}

/// Once a fix has been written, the outcome is that of the mended source.
pub fn deliver(
    outcome: &Outcome,
    args: &TestArgs,
    commands: &Commands,
    repair: Option<&Repair>,
) -> Result<Status> {
    let applied = repair.and_then(Repair::applied);
    let outcome = applied.map_or(outcome, |(_, fix, _)| &fix.pass);
    let (mut status, mut has_shown_warnings) = (outcome.status, false);
    if args.json {
        console::print(report::json::render(outcome, commands, repair).as_bytes())?;
    } else if let Some((solution, fix, backup)) = applied {
        console::print_styled(&report::fix::applied(solution, fix, backup))?;
    } else {
        let text = for_a_person(outcome, args, commands, repair);
        has_shown_warnings = !text.is_empty();
        console::print_styled(&text)?;
    }
    if !has_shown_warnings {
        outcome.warnings.iter().for_each(console::warn);
    }
    outcome.evidence.complaints().for_each(|complaint| console::complain(&complaint));
    if let Some(path) = &args.junit
        && let Err(error) = report::junit::write(outcome, commands, path)
    {
        console::complain(&format!("cannot write {}: {error:#}", path.display()));
        status = if status.exit_code() == 0 { Status::Error } else { status };
    }
    Ok(status)
}
