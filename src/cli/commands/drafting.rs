//! The commands that write a problem down: `spec` and `init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::inputs::with_input;
use crate::cli::{again, console};
use crate::events::Events;
use crate::infer::Clues;
use crate::input::{folder_of, with_text};
use crate::package::{editors, starter};
use crate::session::Status;
use crate::statement::{self, Draft, Statement};
use crate::text::counted;

fn load(path: &Path) -> Result<Statement> {
    if path == "-" { with_input(None, Statement::of_bytes) } else { statement::load(path) }
}

fn sample_texts(path: &Path) -> Result<Vec<String>> {
    let as_text = |bytes: &[u8]| with_text(bytes, |text| Ok(text.to_owned()));
    if editors::is_prob(path) {
        let samples = editors::read(path, folder_of(path))?.samples;
        return samples.iter().map(|sample| as_text(&sample.input()?)).collect();
    }
    Ok(vec![with_input(Some(path), as_text)?])
}

/// Says what the draft's own text does not, and whether it is complete.
pub fn review(draft: &Draft, statement: Option<&Statement>, events: &Events) -> Status {
    if let Some(sentence) = statement.and_then(|statement| statement.judging.allows_any.as_ref()) {
        events.note(format!(
            "several answers are right, so the problem needs a checker: \"{sentence}\""
        ));
    }
    if !draft.unread.is_empty() {
        console::complain(&format!(
            "the draft is incomplete; replace its {} with rules, delete any that adds nothing, or give a --validator",
            counted(draft.unread.len() as u64, "unread line")
        ));
    }
    draft.flaw.iter().for_each(|flaw| console::complain(flaw));
    let gaps = statement.map_or(Vec::new(), Statement::gaps);
    for gap in &gaps {
        console::complain(&format!("{gap} could not be read; mend that part of the page"));
    }
    if draft.is_complete() && gaps.is_empty() { Status::Agreed } else { Status::Error }
}

/// What stands above a draft. Each setting follows the `label`.
pub fn comments(statement: Option<&Statement>, label: &str) -> String {
    let Some(Statement { judging, .. }) = statement else {
        return "# These rules are guessed from the samples alone.\n".to_owned();
    };
    let settings = judging.settings().into_iter();
    settings.map(|(key, value)| format!("# {label}{key} = {value}\n")).collect()
}

pub fn spec(path: Option<&Path>, samples: &[PathBuf], events: &Events) -> Result<Status> {
    ensure!(path.is_some() || !samples.is_empty(), "name a statement, or give --sample");
    let statement = path.map(load).transpose()?;
    let samples =
        samples.iter().map(|path| sample_texts(path)).collect::<Result<Vec<_>>>()?.concat();
    let draft = statement::draft(statement.as_ref(), &samples, Clues::default())?;
    let comments = comments(statement.as_ref(), "For problem.toml: ");
    console::print((comments + &draft.source).as_bytes())?;
    Ok(review(&draft, statement.as_ref(), events))
}

pub fn init(
    folder: &Path,
    statement: Option<&Path>,
    is_interactive: bool,
    events: &Events,
) -> Result<()> {
    let advice = match statement {
        Some(path) => {
            let statement = load(path)?;
            let draft = statement::draft(Some(&statement), &[], Clues::default())
                .with_context(|| path.display().to_string())?;
            starter::write_drafted(folder, &statement, &draft)?;
            review(&draft, Some(&statement), events);
            "Check input.spec there, add your programs as sol and brute, and run"
        }
        None => starter::write(folder, is_interactive).map(|()| "Edit the files there, and run")?,
    };
    let command = format!("{} --problem {}", again::own_name(), again::problem_path(folder));
    console::print(format!("{advice}\n\n    {command}\n").as_bytes())
}
