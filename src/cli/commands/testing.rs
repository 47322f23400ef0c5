//! The commands that give a verdict: the search, `slowest`, `replay` and `shrink`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::inputs::{seed_or_random, with_input};
use crate::builtin::BuiltinId;
use crate::cli::args::{ProblemArgs, SearchArgs, SubjectArgs, TestArgs};
use crate::cli::deliver::as_outcome;
use crate::corpus::Folder;
use crate::engine::{DEFAULT_ITERS, Plan, Shard};
use crate::events::Events;
use crate::package::Package;
use crate::program::Cache;
use crate::session::{self, Outcome, Purpose, Status, Task};
use crate::text::counted;

pub const SLOWEST_ITERS: u64 = 100;
const CHECK_TIME: Duration = Duration::from_secs(30);

fn test(
    task: Task<'_>,
    args: &TestArgs,
    problem: &ProblemArgs,
    events: &Events,
) -> Result<Outcome> {
    let request = args.request(match task {
        Task::Search { .. } => Purpose::Search,
        Task::Slowest(_) => Purpose::Slowest,
        Task::Replay => Purpose::Replay,
        Task::Check { .. } => Purpose::Check,
        Task::Shrink { .. } => Purpose::Shrink,
    })?;
    let mut problem = problem.clone();
    problem.settings.reference = args.subject.brute.clone().or(problem.settings.reference);
    let package = problem.package(&request, events)?;
    session::open(&package, &request, events)?.test(
        task,
        &corpus(&package, args, events)?,
        request.jobs,
    )
}

/// A setter's package is never written into unasked, though the run be started inside it.
fn corpus(package: &Package, args: &TestArgs, events: &Events) -> Result<PathBuf> {
    let folder = package
        .folder
        .as_ref()
        .filter(|_| package.setter.is_some() && args.corpus == Path::new("corpus"));
    if !folder.is_some_and(|it| {
        it.canonicalize()
            .is_ok_and(|it| std::env::current_dir().is_ok_and(|here| here.starts_with(it)))
    }) {
        return Ok(args.corpus.clone());
    }
    let corpus = Cache::open()?.folder().with_file_name("gridstress-corpus");
    events.note(format!(
        "the corpus is {}, outside the package; --corpus names another",
        corpus.display()
    ));
    Ok(corpus)
}

pub fn check(args: &SearchArgs, export: Option<&Path>, events: &Events) -> Result<Outcome> {
    let mut test_args = args.test.clone();
    let SubjectArgs { program, brute, solver, command, .. } = &mut test_args.subject;
    ensure!(
        brute.is_none() && solver.is_none() && command.is_none(),
        "check takes one package, and runs the solutions in it"
    );
    let folder = program
        .take()
        .or(args.test.problem.problem.clone().map(PathBuf::from))
        .context("which package? Name its folder")?;
    ensure!(folder.is_dir(), "{} is not a folder; unpack a package first", folder.display());
    let folder = if folder.to_str().and_then(BuiltinId::named).is_some() {
        Path::new(".").join(folder)
    } else {
        folder
    };
    test_args.problem.problem =
        Some(folder.to_str().context("the package's path is not UTF-8")?.to_owned());
    let plan = plan(args, DEFAULT_ITERS, events);
    let plan = Plan { time: plan.time.or(args.iters.is_none().then_some(CHECK_TIME)), ..plan };
    test(Task::Check { plan, export }, &test_args, &test_args.problem, events)
}

fn plan(args: &SearchArgs, default_iters: u64, events: &Events) -> Plan {
    Plan {
        seed: seed_or_random(&args.cases, events),
        size: args.cases.size,
        iters: args.iters.or(args.time.is_none().then_some(default_iters)),
        time: args.time,
        shard: args.shard.unwrap_or(Shard::WHOLE),
    }
}

pub fn search(args: &SearchArgs, events: &Events) -> Result<Outcome> {
    let plan = plan(args, DEFAULT_ITERS, events);
    test(Task::Search { plan, fresh: args.fresh }, &args.test, &args.test.problem, events)
}

pub fn slowest(args: &SearchArgs, events: &Events) -> Result<Outcome> {
    test(Task::Slowest(plan(args, SLOWEST_ITERS, events)), &args.test, &args.test.problem, events)
}

pub fn shrink(path: &Path, args: &TestArgs, events: &Events) -> Result<Outcome> {
    let bytes = &with_input(Some(path), |bytes| Ok(bytes.to_vec()))?;
    test(Task::Shrink { path, bytes }, args, &args.problem, events)
}

pub fn replay(args: &TestArgs, events: &Events) -> Result<Outcome> {
    let ProblemArgs { problem, settings, .. } = &args.problem;
    let is_named = problem.is_some()
        || [&settings.generator, &settings.statement, &args.subject.program]
            .iter()
            .any(|it| it.is_some());
    let mut outcome = if is_named {
        test(Task::Replay, args, &args.problem, events)?
    } else {
        replay_whole_corpus(args, events)?
    };
    let is_empty = outcome.status() == Status::Survived && outcome.stored.is_empty();
    if outcome.tally.compared == 0 && outcome.status() == Status::Agreed || is_empty {
        let why = match outcome.tally.unjudged {
            0 if !outcome.stored.is_empty() => "the spec refuses every saved case".to_owned(),
            0 => format!("there are no cases in {}", args.corpus.join(&outcome.problem).display()),
            cases => format!("the reference gave no answer to {}", counted(cases, "saved case")),
        };
        outcome.errors.push(format!("nothing was compared: {why}"));
    }
    Ok(outcome)
}

fn replay_whole_corpus(args: &TestArgs, events: &Events) -> Result<Outcome> {
    let subject = &args.subject;
    if subject.command.is_some() || subject.solver.is_some() {
        bail!("a program or solver is for one problem; say which with --problem");
    }
    let root = &args.corpus;
    ensure!(root.is_dir(), "there is no corpus at {}; name one with --corpus", root.display());
    let mut whole = Outcome::default();
    for path in crate::input::entries(root)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if BuiltinId::named(&name).is_some_and(|which| which.facts().name == name) {
            let problem = ProblemArgs { problem: Some(name), ..args.problem.clone() };
            whole.absorb(as_outcome(test(Task::Replay, args, &problem, events), args));
        } else if path.extension().is_some_and(|extension| extension == "in") {
            whole
                .errors
                .push(format!("{}: not run, because it is in no problem's folder", path.display()));
        } else if let cases @ 1.. =
            Folder::new(root, &name, None).and_then(|folder| folder.cases())?.len()
        {
            whole.errors.push(format!(
                "{}: {} not run, because this is not a built-in problem; replay it by naming your program, and --problem if you gave that",
                path.display(),
                counted(cases as u64, "case"),
            ));
        }
    }
    Ok(whole)
}
