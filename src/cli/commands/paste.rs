//! `stress paste`: the copied page becomes a problem's statement.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::drafting::{comments, review};
use super::inputs::with_input;
use crate::cli::args::CORPUS;
use crate::cli::{again, clipboard, console};
use crate::events::Events;
use crate::input::{folder_of, with_text, write_file};
use crate::package::{Definition, backup_of, source_named};
use crate::program::language;
use crate::session::Status;
use crate::statement::{self, Form, Statement};
use crate::system::is_input_redirected;
use crate::text::{counted, visible};

/// The page as it was copied, and what it says.
fn copied_page(file: Option<&Path>) -> Result<(Vec<u8>, Statement)> {
    if file.is_some() || is_input_redirected()? {
        return with_input(file, |bytes| Ok((bytes.to_vec(), Statement::of_bytes(bytes)?)));
    }
    let text = clipboard::read()?;
    ensure!(
        !text.trim().is_empty(),
        "the clipboard is empty; select the problem's whole page in your browser, and copy it"
    );
    let statement = Statement::of_bytes(text.as_bytes()).context("the clipboard")?;
    Ok((text.into_bytes(), statement))
}

fn keep_a_copy(path: &Path, events: &Events) -> Result<()> {
    let backup = backup_of(path);
    let copied = fs::read(path).and_then(|old| write_file(&backup, old));
    copied.with_context(|| format!("cannot keep a copy of {}", path.display()))?;
    events.note(format!("the old {} is kept as {}", path.display(), backup.display()));
    Ok(())
}

fn replace(path: &Path, bytes: &[u8], events: &Events) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    if path.exists() {
        keep_a_copy(path, events)?;
    }
    write_file(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Of the files that are named `stem`, whether or not a source is.
fn definition_of(stem: &Path) -> Result<Definition> {
    let events = &Events::ignored();
    let is_namesake = |source: &PathBuf| {
        source
            .file_stem()
            .zip(stem.file_name())
            .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    };
    let source = source_named(stem, events).ok().flatten().filter(is_namesake);
    Definition::beside(&source.unwrap_or(stem.with_added_extension("cpp")), events)
}

/// Returns the file that has the problem's page.
fn save(
    stem: &Path,
    page: &[u8],
    statement: &Statement,
    force: bool,
    events: &Events,
) -> Result<PathBuf> {
    let path = stem.with_added_extension(with_text(page, |text| Ok(Form::of(text)))?.extension());
    if !force && path.exists() && statement::load(&path).is_err() {
        bail!(
            "{} is already there, and is no statement; add --force to replace it and keep a copy",
            path.display()
        );
    }
    definition_of(stem)?.make_way_for(statement, CORPUS.as_ref(), events)?;
    let earlier = definition_of(stem)?
        .own_statement()
        .and_then(|old| Some(stem.with_file_name(old.file_name()?)));
    match earlier {
        Some(earlier) if !force => {
            if fs::read(&earlier).is_ok_and(|old| old != page) {
                events.note(format!(
                    "{} has this problem already, and is kept; --force replaces it",
                    earlier.display()
                ));
            }
            return Ok(earlier);
        }
        Some(earlier) if earlier != path => {
            keep_a_copy(&earlier, events)?;
            replace(&path, page, events)?;
            fs::remove_file(&earlier)
                .with_context(|| format!("cannot remove {}", earlier.display()))?;
        }
        _ => replace(&path, page, events)?,
    }
    events.note(format!(
        "saved {}, with {}",
        path.display(),
        counted(statement.samples().len() as u64, "sample")
    ));
    Ok(path)
}

fn offer_assist(stem: &Path, events: &Events) {
    let command = again::assist_command(stem);
    events.note(format!("outside a rated contest, a language model can write the spec: {command}"));
}

/// What the problem's files are named after. `name` may be that of the solution's source, or of its folder.
pub fn stem_of(name: &Path, command: &str) -> Result<PathBuf> {
    let stem = match source_named(name, &Events::ignored()) {
        _ if language::by_extension(name).is_some() => name.with_extension(""),
        Ok(Some(source)) if folder_of(&source) != folder_of(name) => source.with_extension(""),
        // A download tool makes the folder before there is a source in it.
        Ok(None) if name.is_dir() && name.file_name().is_some() => name.join("main"),
        _ => name.to_owned(),
    };
    ensure!(
        stem.file_name().is_some(),
        "name the problem as its solution is named, as in stress {command} d"
    );
    Ok(stem)
}

pub fn run(name: &Path, file: Option<&Path>, force: bool, events: &Events) -> Result<Status> {
    let stem = stem_of(name, "paste")?;
    let (page, statement) = copied_page(file)?;
    let draft = match statement::draft(Some(&statement), &[]) {
        Ok(draft) => draft,
        // `stress assist` can use such a page.
        Err(error) => {
            let path = save(&stem, &page, &statement, false, events)?;
            offer_assist(&stem, events);
            return Err(
                error.context(format!("{} is saved, but no spec could be drafted", path.display()))
            );
        }
    };
    let annotated = comments(Some(&statement), "") + &draft.annotated;
    console::print(visible(annotated.as_bytes()).as_bytes())?;
    save(&stem, &page, &statement, force, events)?;
    let spec = stem.with_added_extension("spec");
    let status = review(&draft, Some(&statement), events);
    if spec.exists() && !force {
        events.note(format!("{} is kept, and is used in place of this draft", spec.display()));
    } else if spec.exists() || status != Status::Agreed {
        replace(&spec, draft.annotated.as_bytes(), events)?;
        events.note(format!("the draft is in {}, where you can edit it", spec.display()));
    }
    if status != Status::Agreed {
        offer_assist(&stem, events);
    }
    Ok(status)
}
