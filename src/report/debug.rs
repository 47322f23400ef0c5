//! What `replay --debug` adds to a report.

use super::terminal::{Extras, row, safe};
use crate::session::Debugged;
use crate::text::{clip, lines};

/// Debug output is read at length, so more of it is shown than of an answer.
const MOST_LINES: usize = 200;

fn stream(label: &str, text: &str, extras: &Extras<'_>) -> String {
    let mut shown = Vec::from_iter(lines(text.as_bytes()).take(MOST_LINES).map(clip));
    if text.trim().is_empty() {
        shown = vec!["(nothing)".to_owned()];
    }
    if lines(text.as_bytes()).count() > MOST_LINES || shown.iter().any(|line| line.ends_with('…'))
    {
        let kept = (extras.keep_output)(text.as_bytes());
        shown.push(kept.map_or("…".to_owned(), |path| {
            format!("(all of it is in {})", safe(path.display()))
        }));
    }
    row(label, 10, &shown.join("\n"))
}

pub fn render(Debugged { path, stdout, stderr, fault }: &Debugged, extras: &Extras<'_>) -> String {
    let mut text = format!("With LOCAL and DEBUG defined, it prints this on {}:\n\n", safe(path));
    text += &(stream("stdout", stdout, extras) + &stream("stderr", stderr, extras));
    text.extend(fault.iter().map(|fault| row("detail", 10, &safe(fault))));
    text
}
