//! `stress paste`: the copied page becomes a problem's statement.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::drafting::{comments, review};
use super::inputs::with_input;
use crate::cli::{again, clipboard, console};
use crate::events::Events;
use crate::input::with_text;
use crate::package::own_statements;
use crate::program::language;
use crate::session::Status;
use crate::statement::{self, Form, Statement};
use crate::system::is_input_redirected;
use crate::text::visible;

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

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    crate::input::write_file(path, bytes)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Returns the file that has the page.
fn save(stem: &Path, page: &[u8], force: bool, events: &Events) -> Result<PathBuf> {
    let mut earlier = own_statements(stem);
    if let Some(same) = earlier.first().filter(|old| fs::read(old).is_ok_and(|old| old == page)) {
        return Ok(same.clone());
    }
    let path = stem.with_added_extension(with_text(page, |text| Ok(Form::of(text)))?.extension());
    if let Some(taken) = earlier.iter().chain([&path]).find(|taken| taken.exists()) {
        ensure!(force, "{} is already there; add --force to replace it", taken.display());
    }
    write(&path, page)?;
    earlier.retain(|old| *old != path);
    for old in earlier {
        fs::remove_file(&old).with_context(|| format!("cannot remove {}", old.display()))?;
        events.note(format!("removed {}, which this page replaces", old.display()));
    }
    Ok(path)
}

fn offer_assist(stem: &Path, events: &Events) {
    let command = again::assist_command(stem);
    events.note(format!("outside a rated contest, a language model can write the spec: {command}"));
}

/// `name` may be that of the solution's source.
pub fn stem_of(name: &Path, command: &str) -> Result<PathBuf> {
    let is_source = language::by_extension(name).is_some();
    let stem = if is_source { name.with_extension("") } else { name.to_owned() };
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
        // `stress assist` can use such a page, but it is not worth the one that is there.
        Err(error) if own_statements(&stem).is_empty() => {
            let path = save(&stem, &page, false, events)?;
            offer_assist(&stem, events);
            return Err(
                error.context(format!("{} is saved, but no spec could be drafted", path.display()))
            );
        }
        Err(error) => return Err(error),
    };
    let path = save(&stem, &page, force, events)?;
    let annotated = comments(Some(&statement), "") + &draft.annotated;
    console::print(visible(annotated.as_bytes()).as_bytes())?;
    let samples = crate::text::counted(statement.samples().len() as u64, "sample");
    events.note(format!("saved {}, with {samples}", path.display()));
    let spec = stem.with_added_extension("spec");
    let status = review(&draft, Some(&statement), events);
    if spec.exists() && !force {
        events.note(format!("{} is kept, and is used in place of this draft", spec.display()));
    } else if spec.exists() || status != Status::Agreed {
        write(&spec, draft.annotated.as_bytes())?;
        events.note(format!("the draft is in {}, where you can edit it", spec.display()));
    }
    if status != Status::Agreed {
        offer_assist(&stem, events);
    }
    Ok(status)
}
