//! Results to stdout; notes and the progress bar to stderr.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use super::progress::{self, BAR};
use crate::events::{Event, Events};
use crate::text::{clip, excerpt, lines, visible};
use crate::warning::Warning;

static IS_WATCHED: AtomicBool = AtomicBool::new(false);

struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            labelled("log", AnsiColor::BrightBlack, &record.args().to_string());
        }
    }

    fn flush(&self) {}
}

pub fn start_log() {
    _ = log::set_logger(&Log).map(|()| log::set_max_level(log::LevelFilter::Debug));
}

/// Before they are shrunk, even where there is no terminal, as in an editor's pane.
pub fn show_failures_at_once() {
    IS_WATCHED.store(true, Ordering::Relaxed);
}

/// Shows notes and progress.
pub fn events() -> Events {
    Events::new(|event| match event {
        Event::Note(text) => labelled("note", AnsiColor::Cyan, text),
        // Only someone who is watching gains by seeing it before the report.
        Event::Found { input, expected, actual, detail }
            if !BAR.is_hidden() || IS_WATCHED.load(Ordering::Relaxed) =>
        {
            let mut text = format!("this fails, and is being shrunk\n{}\n", excerpt(input));
            text.extend(expected.map(|answer| format!("expected  {}\n", glance(answer))));
            text += &format!("got       {}\n{detail}", glance(actual));
            labelled("found", AnsiColor::Red, &text);
        }
        _ => progress::update(&event),
    })
}

/// The first line of an output.
fn glance(output: &[u8]) -> String {
    let mut lines = lines(output);
    let first = clip(lines.next().unwrap_or(b"(nothing)"));
    if lines.next().is_some() { first + " …" } else { first }
}

fn labelled(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    let text = visible(text.trim_end().as_bytes());
    // With stderr closed there is nowhere left to complain.
    progress::above(|| _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {text}"));
}

pub fn warn(warning: &Warning) {
    caution(&warning.to_string());
}

/// For what is no result, and no news either.
pub fn show(text: &str) {
    progress::erase();
    _ = write!(io::stderr(), "{}", visible(text.as_bytes()));
}

pub fn caution(text: &str) {
    labelled("warning", AnsiColor::Yellow, text);
}

pub fn complain(text: &str) {
    progress::erase();
    labelled("error", AnsiColor::Red, text);
}

/// A reader that has seen enough, as `head` has, is no error.
fn write_result(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    progress::erase();
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    write_result(io::stdout().lock(), bytes)
}

/// Drops the colours in a pipe, or under `NO_COLOR`.
pub fn print_styled(text: &str) -> Result<()> {
    write_result(anstream::stdout().lock(), text.as_bytes())
}
