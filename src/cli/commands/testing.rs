//! The commands that give a verdict: the search, `slowest`, `replay` and `shrink`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::inputs::{seed_or_random, with_input};
use crate::builtin::BuiltinId;
use crate::cli::args::{CORPUS, ProblemArgs, SearchArgs, SubjectArgs, TestArgs};
use crate::cli::deliver::as_evidence;
use crate::corpus::Folder;
use crate::engine::{Selection, Shard};
use crate::events::Events;
use crate::package::{Definition, Need};
use crate::program::{Cache, language};
use crate::session::plan::Order;
use crate::session::{self, Evidence, Harness, Needs, Request, Solvers, Work, Workplace};
use crate::text::counted;

pub const SLOWEST_ITERS: u64 = 100;
const CHECK_TIME: Duration = Duration::from_secs(30);

/// Builds what a command needs, and then gives it the problem and its harness.
pub fn test(
    request: &Request,
    args: &TestArgs,
    events: &Events,
    command: impl FnOnce(&Definition, &dyn Harness, &Workplace) -> Result<Evidence>,
) -> Result<Evidence> {
    let mut definition = args.definition(request, events)?;
    let place = Workplace { corpus: corpus(&definition, args, events)?, jobs: request.jobs };
    definition.settle(&place.corpus, events)?;
    let evidence = command(&definition, &*session::open(&definition, request, events)?, &place)?;
    // A helper that the samples have refuted may be for the problem that is pasted next.
    if evidence.complaints().next().is_none() {
        definition.remember(&place.corpus);
    }
    Ok(evidence)
}

/// A setter's package is never written into unasked, though the run be started inside it.
fn corpus(definition: &Definition, args: &TestArgs, events: &Events) -> Result<PathBuf> {
    let is_inside = |folder: &PathBuf| {
        let (folder, here) = (folder.canonicalize(), Path::new(".").canonicalize());
        folder.is_ok_and(|folder| here.is_ok_and(|here| here.starts_with(folder)))
    };
    let is_default = args.corpus == Path::new(CORPUS);
    if definition.setter.is_none() || !is_default || !definition.folder.iter().any(is_inside) {
        return Ok(args.corpus.clone());
    }
    let corpus = Cache::open()?.folder().with_file_name("gridstress-corpus");
    events.note(format!(
        "the corpus is {}, outside the package; --corpus names another",
        corpus.display()
    ));
    Ok(corpus)
}

pub fn check(args: &SearchArgs, export: Option<&Path>, events: &Events) -> Result<Evidence> {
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
    let mut selection = selection(args, events)?;
    if selection.iters.is_none() {
        selection.time.get_or_insert(CHECK_TIME);
    }
    let needs = Needs { samples: true, ..Needs::of(Solvers::Labelled, Need::NewInputs) };
    test(&test_args.request(needs, events)?, &test_args, events, |_, harness, place| {
        harness.check(&selection, export, place)
    })
}

fn as_typed(args: &SearchArgs, events: &Events) -> Selection {
    Selection {
        seed: seed_or_random(&args.cases, events),
        size: args.cases.size,
        iters: args.iters,
        time: args.time,
        shard: args.shard.unwrap_or(Shard::WHOLE),
    }
}

pub fn refuse_watch(args: &SearchArgs) -> Result<()> {
    ensure!(!args.watch, "--watch is only for a plain search; drop it");
    Ok(())
}

/// The cases of a command that is no plain search.
fn selection(args: &SearchArgs, events: &Events) -> Result<Selection> {
    refuse_watch(args)?;
    ensure!(args.case.is_none(), "--case is only for a plain search; drop it");
    Ok(as_typed(args, events))
}

/// What a plain search is asked to do, and what it has to build.
pub fn order_and_request(args: &SearchArgs, events: &Events) -> Result<(Order, Request)> {
    let order = Order { selection: as_typed(args, events), is_fresh: args.fresh, case: args.case };
    let needs = Needs { samples: true, ..Needs::of(Solvers::Candidate, Need::NewInputs) };
    let has_default_time = args.time.is_none() || args.case.is_some();
    Ok((order, Request { has_default_time, ..args.test.request(needs, events)? }))
}

pub fn search(args: &SearchArgs, events: &Events) -> Result<Evidence> {
    let (order, request) = order_and_request(args, events)?;
    test(&request, &args.test, events, |_, harness, place| harness.search(&order, place))
}

pub fn slowest(args: &SearchArgs, events: &Events) -> Result<Evidence> {
    let mut selection = selection(args, events)?;
    if selection.time.is_none() {
        selection.iters.get_or_insert(SLOWEST_ITERS);
    }
    let needs = Needs::of(Solvers::Candidate, Need::NewInputs);
    test(&args.test.request(needs, events)?, &args.test, events, |_, harness, place| {
        harness.slowest(&selection, place)
    })
}

pub fn shrink(input: Option<&Path>, args: &TestArgs, events: &Events) -> Result<Evidence> {
    let args = &mut args.clone();
    // In `stress shrink d FILE`, the second name is the input.
    let is_an_input = |path: &mut PathBuf| language::by_extension(path).is_none();
    let path = input.map(Path::to_owned).or_else(|| args.subject.brute.take_if(is_an_input));
    let path = &path
        .context("which input? Name its file after the program, as in stress shrink d input.txt")?;
    let settings = &args.problem.settings;
    ensure!(
        args.subject.brute.is_none() || settings.reference.is_none() && !settings.no_reference,
        "the reference is given twice; drop the second program's name, or the flag"
    );
    let bytes = &with_input(Some(path), |bytes| Ok(bytes.to_vec()))?;
    let needs = Needs { shrinks: true, ..Needs::of(Solvers::Candidate, Need::Validity) };
    test(&args.request(needs, events)?, args, events, |_, harness, place| {
        harness.shrink(path, bytes, place)
    })
}

fn replay_one_problem(args: &TestArgs, debug: bool, events: &Events) -> Result<Evidence> {
    let needs = Needs::of(Solvers::Candidate, Need::Validity);
    let request = Request { debug, ..args.request(needs, events)? };
    test(&request, args, events, |_, harness, place| harness.replay(place))
}

pub fn replay(args: &TestArgs, debug: bool, events: &Events) -> Result<Evidence> {
    let ProblemArgs { problem, settings, .. } = &args.problem;
    let is_named = problem.is_some()
        || [&settings.generator, &settings.statement, &args.subject.program]
            .iter()
            .any(|path| path.is_some());
    ensure!(is_named || !debug, "--debug shows what your own program prints; name one");
    let mut evidence = if is_named {
        replay_one_problem(args, debug, events)?
    } else {
        replay_whole_corpus(args, events)?
    };
    let Work::Replay(replayed) = &evidence.work else { return Ok(evidence) };
    if replayed.tally.cases() == 0
        && evidence.complaints().next().is_none()
        && !evidence.interrupted
    {
        let why = match replayed.stored.len() {
            0 => format!("there are no cases in {}", args.corpus.join(&evidence.problem).display()),
            _ => "the spec refuses every saved case".to_owned(),
        };
        evidence.errors.push(format!("nothing was compared: {why}"));
    }
    Ok(evidence)
}

fn replay_whole_corpus(args: &TestArgs, events: &Events) -> Result<Evidence> {
    let subject = &args.subject;
    if subject.command.is_some() || subject.solver.is_some() {
        bail!("a program or solver is for one problem; say which with --problem");
    }
    let root = &args.corpus;
    ensure!(root.is_dir(), "there is no corpus at {}; name one with --corpus", root.display());
    let mut whole = Evidence { work: Work::Replay(Box::default()), ..Evidence::default() };
    for path in crate::input::entries(root)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if BuiltinId::named(&name).is_some_and(|which| which.facts().name == name) {
            let mut own = args.clone();
            own.problem.problem = Some(name);
            whole.absorb(as_evidence(replay_one_problem(&own, false, events), args));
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
