//! The commands that give a verdict: the search, `replay` and `shrink`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::{ProblemArgs, SearchArgs, TestArgs};
use super::console::{self, Console};
use super::inputs::{Named, seed_or_random};
use super::setup::{self, Purpose, Setup, Task};
use super::workshop::Workshop;
use super::{again, explain};
use crate::builtin::BuiltinId;
use crate::corpus::Folder;
use crate::engine::judge::Judge;
use crate::engine::problem::Problem;
use crate::engine::schedule::DEFAULT_ITERS;
use crate::engine::search::{Plan, Shard};
use crate::events::Events;
use crate::interrupt;
use crate::program::build::cache::Cache;
use crate::report::{self, Commands};
use crate::session::Session;
use crate::session::outcome::{Outcome, Status};
use crate::text::counted;

enum Job<'a> {
    Search { plan: Plan, fresh: bool },
    Replay,
    Shrink { path: &'a Path, bytes: &'a [u8] },
}

struct Test<'a> {
    job: Job<'a>,
    args: &'a TestArgs,
    events: &'a Events,
}

impl Task for Test<'_> {
    type Output = Outcome;

    fn purpose(&self) -> Purpose {
        match self.job {
            Job::Search { .. } => Purpose::Search,
            Job::Replay => Purpose::Replay,
            Job::Shrink { .. } => Purpose::Shrink,
        }
    }

    fn run<P: Problem>(self, setup: Setup<P>) -> Result<Outcome> {
        let judge = Judge {
            candidate: setup.candidate.as_deref().context("nothing to test")?,
            oracle: setup.reference.as_ref(),
            checker: &*setup.checker,
        };
        let corpus = &Folder::new(&self.args.corpus(), &setup.name, setup.owner)?;
        let session = Session {
            problem: &setup.problem,
            judge,
            samples: &setup.samples,
            corpus,
            jobs: self.args.jobs(),
            events: self.events,
        };
        Ok(match self.job {
            Job::Search { plan, fresh } => session.search(&plan, fresh),
            Job::Replay => session.replay(&setup.second_opinions),
            Job::Shrink { path, bytes } => session.shrink(path, bytes),
        })
    }
}

/// An error before the engine starts is an outcome too, so that every report format shows it.
fn as_outcome(result: Result<Outcome>, args: &TestArgs) -> Outcome {
    result.unwrap_or_else(|error| Outcome {
        problem: args.problem.problem.clone().unwrap_or_default(),
        errors: if interrupt::raised() { Vec::new() } else { vec![format!("{error:#}")] },
        interrupted: interrupt::raised(),
        ..Outcome::default()
    })
}

fn test(job: Job<'_>, args: &TestArgs, problem: &ProblemArgs, events: &Events) -> Outcome {
    let workshop = Workshop::new(problem, &args.subject, args.jobs(), events);
    as_outcome(setup::run(&workshop, Test { job, args, events }), args)
}

fn handle_signals(args: &TestArgs) {
    let args = args.clone();
    super::stop_gracefully_on_signals(move || {
        _ = deliver(
            &as_outcome(Err(interrupt::Interrupted.into()), &args),
            &args,
            &Commands::default(),
        );
    });
}

pub fn search(args: &SearchArgs, console: &Console) -> Result<Status> {
    handle_signals(&args.test);
    let plan = Plan {
        seed: seed_or_random(&args.cases, &console.events),
        size: args.cases.size,
        iters: args.iters.or(args.time.is_none().then_some(DEFAULT_ITERS)),
        time: args.time,
        shard: args.shard.unwrap_or(Shard::WHOLE),
    };
    let outcome = test(
        Job::Search { plan, fresh: args.fresh },
        &args.test,
        &args.test.problem,
        &console.events,
    );
    deliver(&outcome, &args.test, &again::commands(&args.test, Some(&plan), &outcome))
}

pub fn shrink(path: &Path, args: &TestArgs, console: &Console) -> Result<Status> {
    let bytes = Named(Some(path)).parse(|bytes| Ok(bytes.to_vec()));
    handle_signals(args);
    let outcome = as_outcome(
        bytes.map(|bytes| {
            test(Job::Shrink { path, bytes: &bytes }, args, &args.problem, &console.events)
        }),
        args,
    );
    deliver(&outcome, args, &again::commands(args, None, &outcome))
}

pub fn replay(args: &TestArgs, console: &Console) -> Result<Status> {
    handle_signals(args);
    let mut outcome = match (&args.problem.problem, &args.problem.generator) {
        (None, None) => as_outcome(replay_whole_corpus(args, &console.events), args),
        _ => test(Job::Replay, args, &args.problem, &console.events),
    };
    if outcome.tally.compared == 0 && outcome.status() == Status::Agreed {
        let folder = args.corpus().join(&outcome.problem);
        outcome.errors.push(match outcome.tally.unjudged {
            0 => format!("nothing was compared: there are no cases in {}", folder.display()),
            cases => format!(
                "nothing was compared: the reference gave no answer to {}",
                counted(cases, "saved case")
            ),
        });
    }
    deliver(&outcome, args, &again::commands(args, None, &outcome))
}

fn replay_whole_corpus(args: &TestArgs, events: &Events) -> Result<Outcome> {
    let subject = &args.subject;
    if subject.program.is_some() || subject.command.is_some() || subject.solver.is_some() {
        bail!("a program or solver is for one problem; say which with --problem");
    }
    let root = args.corpus();
    ensure!(root.is_dir(), "there is no corpus at {}; name one with --corpus", root.display());
    let mut whole = Outcome::default();
    for path in crate::input::entries(&root)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if BuiltinId::named(&name).is_some_and(|which| which.facts().name == name) {
            whole.absorb(test(
                Job::Replay,
                args,
                &ProblemArgs { problem: Some(name), ..args.problem.clone() },
                events,
            ));
        } else if path.extension().is_some_and(|extension| extension == "in") {
            whole
                .errors
                .push(format!("{}: not run, because it is in no problem's folder", path.display()));
        } else if let cases @ 1.. =
            Folder::new(&root, &name, None).and_then(|folder| folder.cases())?.len()
        {
            whole.errors.push(format!(
                "{}: {} not run, because this is not a built-in problem; replay it with --problem and your program",
                path.display(),
                counted(cases as u64, "case"),
            ));
        }
    }
    Ok(whole)
}

fn deliver(outcome: &Outcome, args: &TestArgs, commands: &Commands) -> Result<Status> {
    let mut status = outcome.status();
    if args.json {
        console::print(report::json::render(outcome, commands).as_bytes())?;
    } else {
        let keep = |output: &[u8]| Cache::open().and_then(|cache| cache.keep_output(output)).ok();
        let extras =
            report::terminal::Extras { commands, drawing: &explain::drawing, keep_output: &keep };
        console::print_styled(&report::terminal::render(outcome, &extras))?;
    }
    for warning in report::warnings(outcome) {
        Console::new().events.note(warning);
    }
    outcome.complaints().for_each(|complaint| console::complain(&complaint));
    if let Some(path) = &args.junit
        && let Err(error) = report::junit::write(outcome, commands, path)
    {
        console::complain(&format!("cannot write {}: {error:#}", path.display()));
        status = if status == Status::Agreed { Status::Error } else { status };
    }
    Ok(status)
}
