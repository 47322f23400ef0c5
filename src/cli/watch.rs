//! `--watch`: a search that starts afresh whenever one of its problem's files is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use notify::{RecursiveMode, Watcher};

use super::args::TestArgs;
use super::console;
use crate::events::Events;
use crate::input::{Stamp, folder_of};
use crate::interrupt;
use crate::package::watched_folders;
use crate::program::{Snapshot, Source};
use crate::session::{Evidence, Needs, Status};

/// Known files are also looked at this often, since a network drive, or Windows under WSL, sends no events.
const POLL: Duration = Duration::from_millis(200);
/// An editor saves in several steps.
const TIME_TO_SAVE: Duration = Duration::from_millis(30);

/// The files that a run would use now, or why it could not start.
#[derive(Default, PartialEq)]
struct Watched {
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    error: Option<String>,
}

impl Watched {
    fn now(args: &TestArgs) -> Self {
        let mut files = Vec::new();
        let error = list_files(args, &mut files).err().map(|error| format!("{error:#}"));
        let mut stamps = BTreeMap::new();
        for file in files {
            let imports = Snapshot::take(&file).ok();
            let paths = imports.iter().flat_map(Snapshot::files).skip(1).map(|(path, _)| path);
            stamps.extend(paths.chain([&*file]).map(|path| (path.to_owned(), Stamp::of(path))));
        }
        Self { stamps, error }
    }

    fn has_known_change(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Waits for a save, and returns the file's name. `None` if the user has pressed Ctrl-C.
    fn next_save(&self, args: &TestArgs, changes: &Receiver<()>) -> Option<String> {
        while !interrupt::raised() {
            if changes.recv_timeout(POLL).is_err() && !self.has_known_change() {
                continue;
            }
            std::thread::sleep(TIME_TO_SAVE);
            changes.try_iter().count();
            let now = Self::now(args);
            if now != *self {
                let saved =
                    now.stamps.iter().find(|(path, stamp)| self.stamps.get(*path) != Some(stamp));
                let name =
                    saved.and_then(|(path, _)| path.file_name()).unwrap_or("a file".as_ref());
                return Some(name.to_string_lossy().into_owned());
            }
        }
        None
    }
}

fn list_files(args: &TestArgs, files: &mut Vec<PathBuf>) -> Result<()> {
    let events = &Events::ignored();
    let request = args.request(Needs::default(), events)?;
    if let Some(Source::File(path)) = &request.program {
        files.push(path.clone());
    }
    let definition = args.definition(&request, events)?;
    files.extend(
        definition.files().chain(&definition.settings.solution).chain(&definition.found).cloned(),
    );
    Ok(())
}

/// Runs `search` and gives `report` its evidence, again after each save, until Ctrl-C.
pub fn run(
    args: &TestArgs,
    search: &dyn Fn() -> Evidence,
    report: &dyn Fn(Evidence) -> Result<Status>,
    events: &Events,
) -> Result<Status> {
    let (sender, mut changes) = channel();
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // A run's own reading is an event too.
        if event.is_ok_and(|event| !event.kind.is_access()) {
            _ = sender.send(());
        }
    });
    let mut watcher = watcher.context("cannot watch files")?;
    console::show_failures_at_once();
    loop {
        let watched = Watched::now(args);
        let named = args.subject.program.as_deref().unwrap_or(Path::new(""));
        ensure!(
            !watched.stamps.is_empty() || watched.error.is_some(),
            "--watch needs a file to watch; name your solution"
        );
        let folders = BTreeSet::from_iter(
            watched.stamps.keys().map(|path| &**path).chain([named]).map(folder_of),
        );
        for folder in folders.into_iter().flat_map(watched_folders) {
            // One that does not exist yet is tried again after the next save.
            _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
        let is_overtaken = &AtomicBool::new(false);
        let (saved, returned) = std::thread::scope(|scope| {
            let waiter = scope.spawn(move || {
                let saved = watched.next_save(args, &changes);
                is_overtaken.store(saved.is_some(), Ordering::SeqCst);
                interrupt::raise();
                (saved, changes)
            });
            let evidence = search();
            if !is_overtaken.load(Ordering::SeqCst) {
                match report(evidence) {
                    Ok(Status::Interrupted) => {}
                    Ok(_) => events.note("waiting for a save; Ctrl-C ends this"),
                    Err(error) => console::complain(&format!("{error:#}")),
                }
            }
            waiter.join().expect("the waiter does not panic")
        });
        let Some(saved) = saved else { return Ok(Status::Interrupted) };
        changes = returned;
        interrupt::lower();
        console::show("\n");
        events.note(format!("{saved} has changed, so the run starts afresh"));
    }
}
