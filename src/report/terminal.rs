//! The report for a person.

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};

use super::{Commands, outputs};
use crate::engine::{ANSWER_KINDS, Class, Minimal, Objection};
use crate::session::{Finding, Origin, Outcome, ReplayResult, Status};
use crate::text::{self, counted, grouped, visible};

const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();

/// What a report shows beyond the outcome itself.
pub struct Extras<'a> {
    pub commands: &'a Commands,

    /// Stores an output that is too long to show, and says where.
    pub keep_output: &'a dyn Fn(&[u8]) -> Option<PathBuf>,
}

/// One finding without colour, for a file or a panic message.
pub fn plain_finding(found: &Finding, commands: &Commands) -> String {
    let extras = Extras { commands, keep_output: &|_| None };
    anstream::adapter::strip_str(&(finding(found, &extras) + &again(found, commands))).to_string()
}

fn safe(text: impl std::fmt::Display) -> String {
    visible(text.to_string().as_bytes())
}

/// A label, with the lines of its value aligned beside it.
fn row(label: &str, width: usize, value: &str) -> String {
    format!("{label:<width$}{}\n", value.replace('\n', &format!("\n{:width$}", "")))
}

pub fn render(outcome: &Outcome, extras: &Extras<'_>) -> String {
    let mut text =
        outcome.findings.iter().map(|found| finding(found, extras)).collect::<Vec<_>>().join("\n");
    if let Some(last) = outcome.findings.last() {
        text += &again(last, extras.commands);
    }
    let is_replay = outcome.seed.is_none() && !outcome.stored.is_empty();
    if is_replay {
        let gap = if text.is_empty() { "" } else { "\n" };
        text += &format!("{gap}{}", replay_summary(outcome));
    } else if outcome.findings.is_empty() && outcome.errors.is_empty() {
        text += &coverage(outcome);
    }
    text
}

fn finding(finding: &Finding, extras: &Extras<'_>) -> String {
    let mut text = format!("{}\n\n", headline(finding));
    // With no file to point to, abridging would lose the counterexample.
    let whole = finding.path.is_err() || text::fits(&finding.input);
    text += &if whole { visible(&finding.input) } else { text::excerpt(&finding.input) + "\n" };
    if let (false, Ok(path)) = (whole, &finding.path) {
        _ = writeln!(text, "(the whole input is in {})", safe(path.display()));
    }
    _ = writeln!(text, "\n{}", comparison(finding, extras));
    if let Some(picture) = &finding.picture {
        _ = writeln!(text, "{}", super::drawing::render(picture));
    }
    text += &minimality(finding);
    match (&finding.path, &finding.origin) {
        (Ok(_), Origin::Saved) => text,
        (Ok(path), _) => text + &row("Saved", 8, &safe(path.display())),
        (Err(reason), _) => text + &format!("Not saved: {}\n", safe(reason)),
    }
}

fn again(finding: &Finding, commands: &Commands) -> String {
    let replay = commands.replay.as_ref().filter(|_| finding.path.is_ok());
    let lines = replay.into_iter().chain(&commands.from_scratch).zip(["Again", "Redo"]);
    lines.map(|(command, label)| row(label, 8, command)).collect()
}

fn headline(finding: &Finding) -> String {
    let verdict = finding.fault.verdict.name().replace('-', " ").to_uppercase();
    let place = match (&finding.origin, &finding.path) {
        (Origin::Generated { seed, index }, _) => format!("on case {index} of seed {seed}"),
        (Origin::File(path), _) => format!("on {}", safe(path.display())),
        (Origin::Saved, path) => {
            format!(
                "from {} on {}",
                safe(&finding.solver),
                safe(path.clone().unwrap_or_default().display())
            )
        }
    };
    let size = match (&finding.minimal, finding.size == finding.original_size) {
        (Minimal::Unshrunk(_), _) | (_, true) => finding.size.clone(),
        _ => format!("shrunk from {} to {}", finding.original_size, finding.size),
    };
    format!("{BAD}{verdict}{BAD:#} {place}, {size}")
}

fn comparison(finding: &Finding, extras: &Extras<'_>) -> String {
    let token = match finding.objection {
        Some(Objection::Token(token)) => Some(token),
        _ => None,
    };
    let show = |label: &str, output: &[u8], source: Option<&str>| {
        let outputs::Shown { mut lines, abridged } = outputs::show(output, token);
        match (source.map(safe), lines.as_mut_slice()) {
            (Some(source), [only]) => *only += &format!("  ({source})"),
            (Some(source), _) => lines.push(format!("({source})")),
            (None, _) => {}
        }
        let kept = abridged.then(|| (extras.keep_output)(output)).flatten();
        lines.extend(kept.map(|path| format!("(all of it is in {})", safe(path.display()))));
        row(label, 10, &lines.join("\n"))
    };
    let mut text = String::new();
    if let Some((answer, source)) = &finding.expected {
        text += &show("expected", answer, Some(source));
    }
    text += &show("got", &finding.actual, None);
    if let Some(Objection::Message(message)) = &finding.objection {
        text += &row("checker", 10, &safe(message));
    }
    if !finding.fault.detail.is_empty() {
        text += &row("cause", 10, &safe(&finding.fault.detail));
    }
    if !finding.stderr.trim_ascii().is_empty() {
        text += &row("stderr", 10, &text::ending(&finding.stderr));
    }
    text
}

fn minimality(finding: &Finding) -> String {
    let unit = finding.unit;
    let sentence = match &finding.minimal {
        Minimal::Exhaustive { tried: 0, cap: None } => format!("No valid input has fewer {unit}."),
        Minimal::Exhaustive { tried, cap } => {
            let cap = cap.as_ref().map_or(String::new(), |cap| format!(", with {}", safe(cap)));
            let all = if *tried == 1 {
                "the only one was".to_owned()
            } else {
                format!("all {} were", grouped(*tried))
            };
            format!("No input with fewer {unit} fails this way: {all} tried{cap}.")
        }
        Minimal::Local => {
            "No edit makes it smaller, though a smaller failing input may exist.".to_owned()
        }
        Minimal::Partial => "Shrinking stopped early, so a smaller input may fail too.".to_owned(),
        Minimal::Unshrunk(Some(reason)) => {
            format!("Not shrunk; it is the shortest failure seen. {reason}")
        }
        Minimal::Unshrunk(None) => return String::new(),
    };
    sentence + "\n"
}

fn replay_summary(outcome: &Outcome) -> String {
    let count = |wanted: fn(&ReplayResult) -> bool| {
        outcome.stored.iter().filter(|stored| wanted(&stored.result)).count() as u64
    };
    let parts = [
        ("passed", count(|result| *result == ReplayResult::Passed)),
        ("failed", count(|result| *result == ReplayResult::Failed)),
        ("had no answer to compare", count(|result| *result == ReplayResult::Unjudged)),
        ("could not be used", count(|result| matches!(result, ReplayResult::Flawed(_)))),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{} {what}", grouped(*count)))
        .collect();
    format!(
        "{} on {}: {}\n",
        status_word(outcome),
        counted(outcome.stored.len() as u64, "saved case"),
        parts.join(", ")
    )
}

fn status_word(outcome: &Outcome) -> String {
    match outcome.status() {
        Status::Agreed => format!("{GOOD}AGREED{GOOD:#}"),
        Status::Failed => format!("{BAD}FAILED{BAD:#}"),
        Status::Error => format!("{BAD}NO VERDICT{BAD:#}"),
        Status::Interrupted => format!("{BAD}INTERRUPTED{BAD:#}"),
    }
}

fn coverage(outcome: &Outcome) -> String {
    let tally = &outcome.tally;
    let Some(seed) = outcome.seed else {
        let what =
            if outcome.interrupted { "" } else { " on this input, so there is nothing to shrink" };
        return format!("{}{what}\n", status_word(outcome));
    };
    let (candidate, problem) = (safe(&outcome.candidate), safe(&outcome.problem));
    let mut text = format!(
        "{} on {} of seed {seed}: {candidate} on {problem}\n\n",
        status_word(outcome),
        counted(tally.compared, "case")
    );
    let mut list = |label: &str,
                    items: &mut dyn Iterator<Item = (&str, u64)>,
                    show: &dyn Fn(&str, u64) -> String| {
        let items: Vec<String> =
            items.filter(|&(_, count)| count > 0).map(|(name, count)| show(name, count)).collect();
        if !items.is_empty() {
            text += &row(label, 11, &items.join(", "));
        }
    };
    let plain = |name: &str, count: u64| format!("{} {}", grouped(count), safe(name));
    let share = |name: &str, count: u64| match count * 100 / tally.compared {
        0 => format!("{name} (<1%)"),
        percent => format!("{name} ({percent}%)"),
    };
    list("sizes", &mut Class::NAMES.into_iter().zip(tally.by_class), &plain);
    list(
        "judged by",
        &mut outcome.references.iter().map(String::as_str).zip(tally.by_reference),
        &|name, count| format!("{} {}", safe(name), grouped(count)),
    );
    list(
        "unjudged",
        &mut [("too slow for the reference, so only run for crashes and limits", tally.unjudged)]
            .into_iter(),
        &plain,
    );
    list(
        "discarded",
        &mut [("that the reference called invalid", tally.discarded)].into_iter(),
        &plain,
    );
    list("answers", &mut ANSWER_KINDS.into_iter().zip(tally.by_answer), &share);
    let passed =
        outcome.stored.iter().filter(|stored| stored.result == ReplayResult::Passed).count();
    list("stored", &mut [("passed first", passed as u64)].into_iter(), &plain);
    if tally.largest.0 > 0 {
        text += &row("largest", 11, &tally.largest.1);
    }
    if !tally.slowest.is_zero() {
        let limit =
            outcome.time_limit.map_or(String::new(), |limit| format!(" of the {limit:?} allowed"));
        text += &row("slowest", 11, &format!("{:.1?}{limit}", tally.slowest));
    }
    let rate = (tally.compared + tally.unjudged) as f64 / outcome.elapsed.as_secs_f64().max(1e-6);
    text + &row(
        "rate",
        11,
        &format!("{} cases a second, for {:.1?}", grouped(rate as u64), outcome.elapsed),
    )
}
