//! Results to stdout; notes and the progress bar to stderr.

use std::io::{self, ErrorKind, Write};
use std::sync::{LazyLock, Mutex, Once};
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::events::{Event, Events};
use crate::text::{grouped, visible};
use crate::warning::Warning;

const COUNTED: &str = "{bar:30} {human_pos}/{human_len} cases, {rate} a second, {eta} left";
const ENDLESS: &str = "{spinner} {human_pos} cases, {rate} a second, {elapsed} so far";
const SHRINKING: &str = "{spinner} shrinking: {msg}";

static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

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

/// Shows notes and progress, and warnings as they arise.
pub fn events() -> Events {
    let bar = &*BAR;
    let show = |bar: &ProgressBar, template: &str| {
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            _ = out.write_str(&grouped(state.per_sec() as u64))
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .expect("a valid template")
                .with_key("rate", rate),
        );
        // This target draws nothing unless stderr is a terminal.
        bar.set_draw_target(ProgressDrawTarget::stderr());
        // The bar's own ticker would panic where no thread can be started.
        static TICKER: Once = Once::new();
        let tick = || loop {
            std::thread::sleep(Duration::from_millis(120));
            if !BAR.is_finished() {
                BAR.tick();
            }
        };
        if !bar.is_hidden() {
            TICKER.call_once(|| _ = std::thread::Builder::new().spawn(tick));
        }
    };
    Events::new(move |event| match event {
        Event::Note(text) => labelled("note", AnsiColor::Cyan, text),
        Event::Warning(warning) => warn(warning),
        Event::Searching { total } => {
            bar.reset();
            bar.set_length(total.unwrap_or(0));
            show(bar, if total.is_some() { COUNTED } else { ENDLESS });
        }
        Event::Searched(cases) => bar.inc(cases),
        Event::Shrinking(size) => {
            if bar.message().is_empty() {
                show(bar, SHRINKING);
            }
            bar.set_message(size.to_owned());
        }
        Event::Finished => bar.finish_and_clear(),
    })
}

fn labelled(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    let text = visible(text.trim_end().as_bytes());
    // With stderr closed there is nowhere left to complain.
    _ = BAR.suspend(|| writeln!(anstream::stderr(), "{style}{label}:{style:#} {text}"));
}

/// Each is shown once.
pub fn warn(warning: &Warning) {
    static SHOWN: Mutex<Vec<Warning>> = Mutex::new(Vec::new());
    let mut shown = SHOWN.lock().expect("no holder panics");
    if !shown.contains(warning) {
        shown.push(warning.clone());
        labelled("warning", AnsiColor::Yellow, &warning.to_string());
    }
}

pub fn complain(text: &str) {
    labelled("error", AnsiColor::Red, text);
}

/// A reader that has seen enough, as `head` has, is no error.
fn write_result(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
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
