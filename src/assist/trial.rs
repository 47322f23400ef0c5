//! Puts a reply's files to the test, in a folder of their own.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::prompt;
use super::reply::{Block, Blocks};
use super::task::Task;
use crate::events::{Event, Events};
use crate::package::{Definition, Need, Part};
use crate::program::{Role, Source, scratch_folder};
use crate::session::{self, Audited, Flaw, Needs, Request, Solvers, Witnesses, Workplace, blame};
use crate::text::excerpt;
use crate::warning::WarningKind;

fn request() -> Request {
    let needs = Needs::of(Solvers::Judges, Need::NewInputs);
    Request { needs, jobs: session::all_cores(), ..Request::default() }
}

/// Builds the user's own programs, so that no model is asked to mend those.
pub fn build_own_parts(task: &Task, events: &Events) -> Result<()> {
    let definition = &task.definition_beside(&Blocks::new())?;
    let kept = Part::ALL.into_iter().filter(|&part| part != Part::Spec && !task.takes(part));
    let sources = kept.flat_map(|part| definition.files_of(part)).cloned().map(Source::File);
    session::build(definition, &request(), [(sources.collect(), Role::Helper)], events).map(drop)
}

fn stage(folder: &Path, task: &Task, part: Part, block: &Block) -> Result<PathBuf> {
    let path = folder.join(block.file_name(&task.file_stem(), part));
    fs::write(&path, block.file_text())?;
    Ok(path)
}

/// What can be told without an input.
fn check_spec(task: &Task, definition: &Definition, block: &Block) -> Result<()> {
    let unread = definition.spec()?.map_or(Vec::new(), |spec| spec.unread);
    ensure!(
        unread.is_empty() || definition.settings.validator.is_some(),
        "the spec has an unread line, and there is no validator to enforce it"
    );
    if let Some((name, limit)) = task.sure_rules().and_then(|sure| sure.narrowed_by(&block.code)) {
        bail!(
            "the statement lets {name} reach {limit}, and the spec keeps it far from that; give the real limits"
        );
    }
    Ok(())
}

fn check_inputs(task: &Task, blocks: &Blocks, inputs: &[Vec<u8>]) -> Result<()> {
    if blocks.contains_key(&Part::Generator) {
        let is_varied = inputs.iter().any(|input| *input != inputs[0]);
        ensure!(
            is_varied,
            "the generator prints this input for every seed:\n{}",
            excerpt(&inputs[0])
        );
    }
    // An interactor's input is not the one that the statement describes.
    let sure =
        task.sure_rules().filter(|_| task.needed.contains(&Part::Spec) && !task.is_interactive);
    if let Some((input, sentence)) = sure.and_then(|sure| sure.first_broken(inputs)) {
        bail!(
            "this input is generated:\n{}\nbut it breaks the statement's \"{sentence}\"",
            excerpt(input)
        );
    }
    Ok(())
}

/// `folders` are for the files, and for the second brute force.
fn audit(
    task: &Task,
    blocks: &Blocks,
    second: Option<&Block>,
    folders: [&Path; 2],
    events: &Events,
) -> Result<Audited> {
    let mut definition = task.definition_beside(blocks)?;
    for (&part, block) in blocks {
        definition.set_file(part, Some(stage(folders[0], task, part, block)?));
    }
    if let Some(spec) = blocks.get(&Part::Spec) {
        check_spec(task, &definition, spec).map_err(blame(Flaw::InFiles))?;
    }
    definition.draft_if_needed(Need::NewInputs, events)?;
    let request = &request();
    let harness = session::open(&definition, request, events).map_err(blame(Flaw::InFiles))?;
    let ambiguity = events
        .take_warnings()
        .into_iter()
        .find(|warning| warning.kind == WarningKind::AmbiguousSpec);
    if let Some(warning) = ambiguity.filter(|_| blocks.contains_key(&Part::Spec)) {
        bail!(Flaw::InFiles(warning.message));
    }
    let second = second.map(|block| stage(folders[1], task, Part::Reference, block)).transpose()?;
    let sources = [(Vec::from_iter(second.map(Source::File)), Role::Reference)];
    let [second] =
        session::build(&definition, request, sources, events).map_err(blame(Flaw::InSecond))?;
    let witnesses = &Witnesses {
        written: &Vec::from_iter(blocks.keys().copied()),
        second: second.first(),
        ignores_case: definition.settings.ignore_case,
        check_inputs: &|inputs| check_inputs(task, blocks, inputs),
    };
    harness.audit(witnesses, &Workplace { corpus: folders[0].to_owned(), jobs: request.jobs })
}

/// An error that is a [`Flaw`] is for a model to mend.
pub fn run(
    task: &Task,
    blocks: &Blocks,
    second: Option<&Block>,
    events: &Events,
) -> Result<Audited> {
    let missing = task.missing_from(blocks);
    ensure!(missing.is_empty(), Flaw::InFiles(prompt::missing(&missing)));
    let folders = [scratch_folder()?, scratch_folder()?];
    let folders = folders.each_ref().map(|folder| folder.path());
    // Its notes and warnings are about files that the user does not have yet.
    let listener = events.clone();
    let progress = &Events::new(move |event| match event {
        Event::Note(_) | Event::Found { .. } => {}
        progress => listener.emit(progress),
    });
    let audited =
        events.during("checking the reply", || audit(task, blocks, second, folders, progress));
    events.emit(Event::Finished);
    let without_folders = |text: String| {
        folders.iter().fold(text, |text, folder| {
            text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
        })
    };
    audited.map_err(|error| match error.downcast::<Flaw>() {
        Ok(flaw) => flaw.map_text(without_folders).into(),
        Err(error) => error,
    })
}
