//! The commands that write a problem down: `spec` and `init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::inputs::with_input;
use crate::cli::{again, console};
use crate::events::Events;
use crate::input::with_text;
use crate::package::{cph, starter};
use crate::session::Status;
use crate::statement::{self, Draft, Statement};

fn load(path: &Path) -> Result<Statement> {
    if path == "-" { with_input(None, Statement::of_bytes) } else { statement::load(path) }
}

fn sample_texts(path: &Path) -> Result<Vec<String>> {
    if cph::is_prob(path) {
        return Ok(cph::read(path)?.tests.into_iter().map(|test| test.input).collect());
    }
    with_input(Some(path), |bytes| with_text(bytes, |text| Ok(vec![text.to_owned()])))
}

/// Says what the user must look at, and whether the draft is complete.
fn review(draft: &Draft, statement: Option<&Statement>, events: &Events) -> Status {
    draft.remarks.iter().for_each(|remark| events.note(remark));
    if let Some(sentence) = statement.and_then(|it| it.judging.allows_any.as_ref()) {
        events.note(format!(
            "several answers are right, so the problem needs a checker: \"{sentence}\""
        ));
    }
    draft.flaws.iter().for_each(|flaw| console::complain(flaw));
    if draft.flaws.is_empty() { Status::Agreed } else { Status::Error }
}

pub fn spec(path: Option<&Path>, samples: &[PathBuf], events: &Events) -> Result<Status> {
    ensure!(path.is_some() || !samples.is_empty(), "name a statement, or give --sample");
    let statement = path.map(load).transpose()?;
    let samples =
        samples.iter().map(|path| sample_texts(path)).collect::<Result<Vec<_>>>()?.concat();
    let draft = statement::draft(statement.as_ref(), &samples)?;
    let mut comments = Vec::new();
    match &statement {
        Some(Statement { judging, .. }) => {
            comments.extend(
                judging
                    .settings()
                    .iter()
                    .map(|(key, value)| format!("For problem.toml: {key} = {value}")),
            );
            comments.extend(
                judging
                    .allows_any
                    .as_ref()
                    .map(|_| "Several answers are right, so it needs a checker.".to_owned()),
            );
        }
        None => comments.push("These rules are guessed from the samples alone.".to_owned()),
    }
    let text: String = comments.iter().map(|comment| format!("# {comment}\n")).collect();
    console::print((text + &draft.source).as_bytes())?;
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
            let draft = statement::draft(Some(&statement), &[])
                .with_context(|| path.display().to_string())?;
            starter::write_drafted(folder, &statement, &draft)?;
            review(&draft, Some(&statement), events);
            "Check input.spec there, add your sol* and brute* programs, and run"
        }
        None => starter::write(folder, is_interactive).map(|()| "Edit the files there, and run")?,
    };
    let command = format!("{} --problem {}", again::own_name(), again::problem_path(folder));
    console::print(format!("{advice}\n\n    {command}\n").as_bytes())
}
