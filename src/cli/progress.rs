//! The progress bar, which draws only where stderr is a terminal.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, Once};
use std::thread::ThreadId;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::events::Event;
use crate::text::{grouped, visible};

const COUNTED: &str = "{bar:20} {human_pos}/{human_len} cases, {rate} a second {wide_msg}";
const ENDLESS: &str = "{spinner} {human_pos} cases, {rate} a second, {elapsed} so far {wide_msg}";
const EDITING: &str = "{bar:20} {human_pos}/{human_len} edits {wide_msg}";
const SHRINKING: &str = "{spinner} shrinking: {prefix} {wide_msg}";
const PREPARING: &str = "{spinner} {wide_msg}";
const TICK: Duration = Duration::from_millis(120);

pub static BAR: LazyLock<ProgressBar> =
    LazyLock::new(|| ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()));

/// What each thread is waiting for, the longest wait first.
static WAITS: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());
static IS_SHOWN: AtomicBool = AtomicBool::new(false);

fn show(template: &str) {
    let rate = |state: &ProgressState, out: &mut dyn fmt::Write| {
        _ = out.write_str(&grouped(state.per_sec() as u64))
    };
    BAR.set_style(
        ProgressStyle::with_template(template).expect("a valid template").with_key("rate", rate),
    );
    // The bar's own ticker would panic where no thread can be started.
    static TICKER: Once = Once::new();
    let tick = || loop {
        std::thread::sleep(TICK);
        let waits = WAITS.lock().expect("no holder panics");
        if IS_SHOWN.load(Relaxed) {
            BAR.set_message(waits.first().map_or(String::new(), |wait| format!("({})", wait.1)));
        }
    };
    IS_SHOWN.store(true, Relaxed);
    TICKER.call_once(|| _ = std::thread::Builder::new().spawn(tick));
}

/// Keeps the bar out of the way of what `print` prints.
pub fn above(print: impl FnOnce()) {
    // Suspending a bar that was never shown would draw it.
    if IS_SHOWN.load(Relaxed) { BAR.suspend(print) } else { print() }
}

pub fn erase() {
    // Held so that no tick draws it again.
    let _waits = WAITS.lock().expect("no holder panics");
    if IS_SHOWN.swap(false, Relaxed) {
        BAR.finish_and_clear();
    }
}

pub fn update(event: &Event<'_>) {
    if BAR.is_hidden() {
        return;
    }
    let start = |template: &str| {
        show(template);
        BAR.reset();
    };
    match *event {
        Event::Searching { total } => {
            start(if total.is_some() { COUNTED } else { ENDLESS });
            BAR.set_length(total.unwrap_or(0));
        }
        Event::Editing { total } => {
            start(EDITING);
            BAR.set_length(total);
        }
        Event::Searched(cases) => BAR.inc(cases),
        Event::Shrinking(size) => {
            start(SHRINKING);
            BAR.set_prefix(size.to_owned());
        }
        Event::Waiting(what) => {
            if !IS_SHOWN.load(Relaxed) && !what.is_empty() {
                start(PREPARING);
            }
            let (own, mut waits) =
                (std::thread::current().id(), WAITS.lock().expect("no holder panics"));
            waits.retain(|wait| wait.0 != own);
            if !what.is_empty() {
                waits.push((own, visible(what.as_bytes())));
            }
        }
        Event::Finished => erase(),
        _ => {}
    }
}
