//! `stress paste`: the copied page becomes a problem's statement.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::drafting::{comments, review};
use super::inputs::with_input;
use crate::cli::args::CORPUS;
use crate::cli::{again, clipboard, console};
use crate::events::{Event, Events};
use crate::infer::Clues;
use crate::input::{folder_of, with_text, write_file};
use crate::package::{Definition, backup_of, source_named};
use crate::program::language;
use crate::session::Status;
use crate::statement::{self, Draft, Form, Statement, problems_in};
use crate::system::is_input_redirected;
use crate::text::{counted, visible};

/// Each problem of the copied page, with its letter.
fn copied_problems(file: Option<&Path>) -> Result<Vec<(Option<String>, String)>> {
    if file.is_some() || is_input_redirected()? {
        return with_input(file, problems_in);
    }
    let text = clipboard::read()?;
    ensure!(
        !text.trim().is_empty(),
        "the clipboard is empty; select the problem's whole page in your browser, and copy it"
    );
    problems_in(text.as_bytes()).context("the clipboard")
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

/// Saves a problem's page, and its draft if that needs mending. Returns the page's file, and any draft.
fn keep(
    stem: &Path,
    page: &str,
    statement: &Statement,
    force: bool,
    events: &Events,
) -> Result<(PathBuf, Result<Draft>)> {
    let draft = statement::draft(Some(statement), &[], Clues::default());
    // `stress assist` can use a page that gives no draft, but it is not worth the one that is there.
    let path = save(stem, page.as_bytes(), statement, force && draft.is_ok(), events)?;
    let spec = stem.with_added_extension("spec");
    match &draft {
        Ok(_) if spec.exists() && !force => {
            events.note(format!("{} is kept, and is used in place of this draft", spec.display()))
        }
        Ok(draft) if spec.exists() || !draft.is_complete() => {
            replace(&spec, draft.annotated.as_bytes(), events)?;
            events.note(format!("the draft is in {}, where you can edit it", spec.display()));
        }
        _ => {}
    }
    Ok((path, draft))
}

fn paste_one(stem: &Path, page: &str, force: bool, events: &Events) -> Result<Status> {
    let statement = Statement::of_bytes(page.as_bytes())?;
    let (path, draft) = keep(stem, page, &statement, force, events)?;
    let draft = draft.inspect_err(|_| offer_assist(stem, events));
    let draft = draft
        .with_context(|| format!("{} is saved, but no spec could be drafted", path.display()))?;
    console::print(
        visible((comments(Some(&statement), "") + &draft.annotated).as_bytes()).as_bytes(),
    )?;
    let status = review(&draft, Some(&statement), events);
    if !draft.is_complete() {
        offer_assist(stem, events);
    }
    Ok(status)
}

/// What became of one problem of a round, and whether it is ready to run.
fn paste_quietly(letter: &str, page: &str, force: bool, events: &Events) -> Result<(String, bool)> {
    let (stem, statement) =
        (stem_of(letter.as_ref(), "paste")?, Statement::of_bytes(page.as_bytes())?);
    let listener = events.clone();
    // The problem's line already says what was saved, so only notes on other files are passed on.
    let moves = &Events::new(move |event| match event {
        Event::Note(text) if text.starts_with("saved ") || text.starts_with("the draft is in ") => {
        }
        event => listener.emit(event),
    });
    let (path, draft) = keep(&stem, page, &statement, force, moves)?;
    let mut parts = vec![counted(statement.samples().len() as u64, "sample")];
    match &draft {
        _ if statement.judging.is_interactive => parts.push("needs an interactor".to_owned()),
        Ok(draft) if draft.is_complete() => {}
        Ok(_) => parts.push(format!("mend {}", stem.with_added_extension("spec").display())),
        Err(_) => parts.push("needs a spec".to_owned()),
    }
    let gaps = statement.gaps();
    let is_ready = parts.len() == 1 && gaps.is_empty();
    parts.extend(gaps.into_iter().map(|gap| format!("{gap} could not be read")));
    parts.extend(statement.judging.allows_any.is_some().then(|| "needs a checker".to_owned()));
    Ok((format!("{}  {}: {}", path.display(), statement.title, parts.join(", ")), is_ready))
}

pub fn run(
    name: Option<&Path>,
    file: Option<&Path>,
    force: bool,
    events: &Events,
) -> Result<Status> {
    // In `stress paste round.html`, the only argument is the page.
    let is_a_page = |name: &Path| {
        file.is_none()
            && name.is_file()
            && name.extension().is_some()
            && language::by_extension(name).is_none()
    };
    let (name, file) = if name.is_some_and(is_a_page) { (None, name) } else { (name, file) };
    let stem = name.map(|name| stem_of(name, "paste")).transpose()?;
    let mut problems = copied_problems(file)?;
    if let Some((name, stem)) = name.zip(stem) {
        let is_meant =
            |letter: &String| name.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(letter));
        if problems.len() > 1 {
            problems.retain(|(letter, _)| letter.as_ref().is_some_and(is_meant));
        }
        let [(_, page)] = &problems[..] else {
            bail!(
                "this page holds several problems; run stress paste with no name, or with one's letter"
            )
        };
        return paste_one(&stem, page, force, events);
    }
    let letters = problems.iter().map(|(letter, _)| letter.as_deref().map(str::to_lowercase));
    let letters = Option::<Vec<String>>::from_iter(letters)
        .context("this page has no lettered title; name the problem, as in stress paste d")?;
    ensure!(
        BTreeSet::from_iter(&letters).len() == letters.len(),
        "two problems of this page have one letter; copy one round at a time"
    );
    let mut status = Status::Agreed;
    for (letter, (_, page)) in letters.iter().zip(&problems) {
        let pasted = paste_quietly(letter, page, force, events);
        let (line, is_ready) =
            pasted.unwrap_or_else(|error| (format!("{letter} is not saved: {error:#}"), false));
        console::print(format!("{}\n", visible(line.as_bytes())).as_bytes())?;
        if !is_ready {
            status = Status::Error;
        }
    }
    Ok(status)
}
