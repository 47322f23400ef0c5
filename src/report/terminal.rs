//! The report for a person.

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};

use super::{Commands, models, outputs, pass};
use crate::engine::{Minimal, Objection, Verdict};
use crate::session::plan::Source;
use crate::session::{
    Checked, Cost, Doubt, Finding, Origin, Outcome, ReplayResult, Searched, Standing, Status, Work,
};
use crate::text::{self, counted, grouped, visible};
use crate::warning::Warning;

const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();

pub(super) const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
const TABLE_WIDTH: usize = 14;

/// What a report shows beyond the outcome itself.
pub struct Extras<'a> {
    pub commands: &'a Commands,
    pub is_verbose: bool,
    /// Stores a text that is too long to show, and says where.
    pub keep_output: &'a dyn Fn(&[u8]) -> Option<PathBuf>,
}

fn plainly(commands: &Commands, write: impl FnOnce(&Extras<'_>) -> String) -> String {
    let text = write(&Extras { commands, is_verbose: true, keep_output: &|_| None });
    anstream::adapter::strip_str(&text).to_string()
}

/// One finding without colour, for a file or a panic message.
pub fn plain_finding(found: &Finding, warnings: &[Warning], commands: &Commands) -> String {
    plainly(commands, |extras| {
        finding(found, warnings, extras) + &again(found, commands) + &listed(warnings)
    })
}

/// The whole report without colour.
pub fn plain(outcome: &Outcome, commands: &Commands) -> String {
    plainly(commands, |extras| render(outcome, extras))
}

pub(super) fn safe(text: impl std::fmt::Display) -> String {
    visible(text.to_string().as_bytes())
}

/// A label, with the lines of its value aligned beside it.
pub(super) fn row(label: &str, width: usize, value: &str) -> String {
    format!("{label:<width$}{}\n", value.replace('\n', &format!("\n{:width$}", "")))
}

fn check(outcome: &Outcome, checked: &Checked, extras: &Extras<'_>) -> String {
    let mut text = String::new();
    for solution in &checked.rows {
        let Some(found) = &solution.finding else { continue };
        let is_missed = solution.standing() == Standing::Uncaught && solution.on_tests.is_empty();
        let name = safe(&solution.name);
        let lead = if is_missed {
            format!("The tests miss {name}. This input catches it:\n")
        } else {
            format!("{name}: ")
        };
        _ = writeln!(text, "{lead}{}", finding(found, &[], extras));
    }
    let ok = checked.rows.iter().filter(|row| row.standing() == Standing::Ok).count();
    _ = writeln!(
        text,
        "{}\n{}: {ok} of {} ok, on {} and {} of seed {}{}",
        super::check::table(checked),
        status_word(outcome),
        counted(checked.rows.len() as u64 + checked.unbuilt, "solution"),
        counted(checked.tests, "test"),
        counted(checked.tally.cases() + checked.guided.cases(), "new case"),
        checked.seed,
        warned(&outcome.warnings)
    );
    text.extend(checked.exported.iter().map(|path| row("Exported", 10, &safe(path.display()))));
    text
}

/// Empty if an error came before there was anything to show.
pub fn render(outcome: &Outcome, extras: &Extras<'_>) -> String {
    let (Outcome { evidence, warnings, .. }, commands) = (outcome, extras.commands);
    let (proofs, suspects): (Vec<_>, Vec<_>) =
        evidence.findings().iter().partition(|found| found.doubt.is_none());
    let mut parts = Vec::from_iter(proofs.iter().map(|found| finding(found, warnings, extras)));
    if let (Some(text), Some(last)) = (parts.last_mut(), proofs.last()) {
        *text += &again(last, commands);
        text.extend(commands.fix.iter().map(|command| row("Fix", 8, command)));
    }
    parts.extend(
        suspects.iter().map(|found| finding(found, warnings, extras) + &again(found, commands)),
    );
    let has_ended_well = parts.is_empty() && evidence.errors.is_empty();
    let mut summary = match &evidence.work {
        Work::Check(checked) => check(outcome, checked, extras),
        Work::Search(searched) | Work::Slowest(searched) => match &searched.cost {
            Some(cost) if parts.is_empty() => slowest(outcome, searched, cost, commands),
            Some(cost) => family(cost),
            None if has_ended_well => coverage(outcome, searched, extras),
            None => String::new(),
        },
        Work::Replay(replayed) if !replayed.stored.is_empty() => replay_summary(outcome),
        Work::Shrink(_) if has_ended_well && !evidence.interrupted => format!(
            "{} on this input, so there is nothing to shrink{}\n",
            status_word(outcome),
            warned(warnings)
        ),
        _ if has_ended_well => format!("{}{}\n", status_word(outcome), warned(warnings)),
        _ => String::new(),
    };
    // A suspect has given its own reason.
    if parts.is_empty()
        && evidence
            .rows()
            .iter()
            .all(|row| row.finding.as_ref().is_none_or(|found| found.doubt.is_none()))
    {
        summary += &reasons(&outcome.doubts, commands, TABLE_WIDTH);
    }
    parts.extend((!summary.is_empty()).then_some(summary));
    parts.extend(evidence.debugged.as_ref().map(|debugged| super::debug::render(debugged, extras)));
    if let (true, Some(command)) = (extras.is_verbose, &commands.assist) {
        parts.push(format!(
            "Outside a rated contest, a language model can write what is lacking: {command}\n"
        ));
    }
    if parts.is_empty() { String::new() } else { parts.join("\n") + &listed(warnings) }
}

/// Why a run is undecided, and the step that would settle the weightiest reason.
fn reasons(doubts: &[Doubt], commands: &Commands, width: usize) -> String {
    let why = doubts
        .iter()
        .map(|doubt| row("Why", width, &safe(format!("{} [{}]", doubt.message, doubt.kind))));
    let next = doubts.first().map(|doubt| row("Next", width, &safe(commands.step(&doubt.next))));
    why.chain(next).collect()
}

fn input(finding: &Finding, extras: &Extras<'_>) -> String {
    if text::fits(&finding.input) {
        return visible(&finding.input);
    }
    match finding.path.clone().ok().or_else(|| (extras.keep_output)(&finding.input)) {
        Some(path) => format!(
            "{}\n(the whole input is in {})\n",
            text::excerpt(&finding.input),
            safe(path.display())
        ),
        // With no file to point to, abridging would lose the counterexample.
        None => visible(&finding.input),
    }
}

fn finding(finding: &Finding, warnings: &[Warning], extras: &Extras<'_>) -> String {
    let mut text =
        format!("{}{}\n\n{}", headline(finding), warned(warnings), input(finding, extras));
    _ = writeln!(text, "\n{}", comparison(finding, extras));
    if let Some(picture) = &finding.picture {
        _ = writeln!(text, "{}", super::drawing::render(picture));
    }
    text += &safe(models::of_finding(finding));
    text += &minimality(finding, extras.is_verbose);
    if let Some(smaller) = &finding.unchecked_input {
        let (smaller, promises) =
            (text::excerpt(smaller), safe(text::quotations(&finding.unchecked)));
        _ = writeln!(text, "This smaller input fails too, if it keeps\n{promises}\n\n{smaller}\n");
    }
    match (&finding.doubt, &finding.path, &finding.origin) {
        (Some(doubt), ..) => text + &reasons(std::slice::from_ref(doubt), extras.commands, 8),
        (_, Ok(_), Origin::Saved(_)) => text,
        (_, Ok(path), _) => text + &row("Saved", 8, &safe(path.display())),
        (_, Err(reason), _) => text + &format!("Not saved: {}\n", safe(reason)),
    }
}

fn again(finding: &Finding, commands: &Commands) -> String {
    let replay = commands.replay.as_ref().filter(|_| finding.path.is_ok());
    let lines = replay.into_iter().chain(commands.redo_of(finding)).zip(["Again", "Redo"]);
    lines.map(|(command, label)| row(label, 8, command)).collect()
}

fn headline(finding: &Finding) -> String {
    let place = match &finding.origin {
        Origin::Generated { seed, name } => match name.source {
            Source::Listed | Source::Swept => "on one of the problem's few inputs".to_owned(),
            Source::Numbered => format!("on case {} of seed {seed}", name.index),
            source => format!("on a {source} case of seed {seed}"),
        },
        Origin::File(path) => format!("on {}", safe(path.display())),
        Origin::Saved(path) => {
            format!("from {} on {}", safe(&finding.solver), safe(path.display()))
        }
    };
    let size = match (&finding.minimal, finding.size == finding.original_size) {
        (_, true) if finding.is_shrunk && matches!(finding.origin, Origin::File(_)) => {
            format!("simplified to {}", finding.size)
        }
        (Minimal::Unshrunk(_), _) | (_, true) => finding.size.clone(),
        _ => format!("shrunk from {} to {}", finding.original_size, finding.size),
    };
    let verdict = finding.fault.verdict.name().replace('-', " ");
    match finding.doubt {
        Some(_) => format!("{DOUBT}UNDECIDED{DOUBT:#}: suspected {verdict} {place}, {size}"),
        None => format!("{BAD}{}{BAD:#} {place}, {size}", verdict.to_uppercase()),
    }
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
    if let Some(transcript) = &finding.transcript {
        text += &row(
            "dialogue",
            10,
            &safe(if transcript.is_empty() { "(nothing was said)" } else { transcript.trim_end() }),
        );
    }
    if finding.transcript.is_none() || finding.objection.is_some() {
        text.extend(
            finding
                .expected
                .as_ref()
                .map(|(answer, source)| show("expected", answer, Some(source))),
        );
        text += &show("got", &finding.actual, None);
    }
    if let Some(Objection::Message(message) | Objection::Failure(message)) = &finding.objection
        && !message.is_empty()
    {
        text += &row("checker", 10, &safe(message));
    }
    if !finding.fault.detail.is_empty() {
        text += &row("detail", 10, &safe(&finding.fault.detail));
    }
    text.extend(finding.cause.iter().map(|cause| row("cause", 10, &safe(&cause.message))));
    if !finding.stderr.trim_ascii().is_empty() {
        text += &row("stderr", 10, &text::ending(&finding.stderr));
    }
    text
}

/// The fine print of a claim is only for `-v`.
fn minimality(finding: &Finding, is_verbose: bool) -> String {
    let unit = finding.unit;
    let sentence = match &finding.minimal {
        Minimal::Exhaustive { cap: None, .. } if !is_verbose => {
            "No shorter input fails this way.".to_owned()
        }
        Minimal::Exhaustive { .. } | Minimal::Local if !is_verbose => return String::new(),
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
        Minimal::Partial if finding.fault.verdict == Verdict::Flaky => {
            "It fails only at times, so a smaller input may fail too.".to_owned()
        }
        Minimal::Partial => {
            "Shrinking stopped early, so a smaller input may fail too. --thorough goes further."
                .to_owned()
        }
        Minimal::Unshrunk(Some(reason)) => {
            let seen = if finding.origin.number().is_some() {
                "; it is the shortest failure seen"
            } else {
                ""
            };
            format!("Not shrunk{seen}. {reason}")
        }
        Minimal::Unshrunk(None) => return String::new(),
    };
    sentence + "\n"
}

fn slowest(outcome: &Outcome, searched: &Searched, cost: &Cost, commands: &Commands) -> String {
    let tally = &searched.tally;
    let limit =
        searched.time_limit.map_or(String::new(), |limit| format!(" of the {limit:?} allowed"));
    let rows = [
        row("time", 10, &format!("{:.1?}{limit}", tally.slowest)),
        row(
            "tried",
            10,
            &format!(
                "{}, {} with an answer to compare",
                counted(tally.cases(), "case"),
                grouped(tally.compared)
            ),
        ),
        family(cost),
        commands.from_scratch.as_ref().map_or(String::new(), |command| row("Print", 10, command)),
    ];
    format!(
        "SLOWEST is case {} of seed {}, {}{}\n\n{}\n\n{}",
        cost.index,
        searched.order.selection.seed,
        cost.size,
        warned(&outcome.warnings),
        text::excerpt(&cost.input),
        rows.concat()
    )
}

fn family(cost: &Cost) -> String {
    let steps: Vec<String> =
        cost.steps.iter().map(|(size, time)| format!("{time:.0?} for {size}")).collect();
    let rows = [
        ("shape", Some(safe(&cost.shape)).filter(|shape| !shape.is_empty())),
        ("in small", cost.example.as_ref().map(|text| visible(text.trim_ascii_end()))),
        ("growth", cost.growth.map(|power| format!("about size^{power:.1}: {}", steps.join(", ")))),
    ];
    rows.into_iter().filter_map(|(label, value)| Some(row(label, 10, &value?))).collect()
}

fn replay_summary(outcome: &Outcome) -> String {
    let count = |wanted: fn(&ReplayResult) -> bool| {
        outcome.evidence.stored().iter().filter(|stored| wanted(&stored.result)).count() as u64
    };
    let parts = [
        ("passed", count(|result| *result == ReplayResult::Passed)),
        ("failed", count(|result| *result == ReplayResult::Failed)),
        ("suspected", count(|result| *result == ReplayResult::Suspect)),
        ("had no answer to compare", count(|result| *result == ReplayResult::Unjudged)),
        ("skipped", count(|result| *result == ReplayResult::Skipped)),
        ("could not be used", count(|result| matches!(result, ReplayResult::Flawed(_)))),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{} {what}", grouped(*count)))
        .collect();
    format!(
        "{} on {}{}: {}\n",
        status_word(outcome),
        counted(outcome.evidence.stored().len() as u64, "saved case"),
        warned(&outcome.warnings),
        parts.join(", ")
    )
}

fn status_word(outcome: &Outcome) -> String {
    match outcome.status {
        Status::Agreed => format!("{GOOD}AGREED{GOOD:#}"),
        Status::Survived => format!("{DOUBT}SURVIVED{DOUBT:#}"),
        Status::Failed => format!("{BAD}FAILED{BAD:#}"),
        Status::Undecided => format!("{DOUBT}UNDECIDED{DOUBT:#}"),
        Status::Error => format!("{BAD}NO VERDICT{BAD:#}"),
        Status::Interrupted => format!("{BAD}INTERRUPTED{BAD:#}"),
    }
}

fn coverage(outcome: &Outcome, searched: &Searched, extras: &Extras<'_>) -> String {
    let (status, warned, seed) =
        (status_word(outcome), warned(&outcome.warnings), searched.order.selection.seed);
    let (candidate, problem, tally) =
        (safe(&searched.candidate), safe(&outcome.evidence.problem), &searched.tally);
    let cases = counted(
        if outcome.evidence.lacks_answers() { tally.cases() } else { tally.compared },
        "case",
    );
    let mut rows = pass::rows(searched, extras.is_verbose);
    rows.extend(models::of_pass(outcome).map(|files| ("rests on", files)));
    if let (Status::Agreed | Status::Survived, Some(command)) =
        (outcome.status, &extras.commands.further)
    {
        rows.push(("Further", command.clone()));
    }
    let rows: String =
        rows.into_iter().map(|(label, value)| row(label, TABLE_WIDTH, &safe(value))).collect();
    let joint = if outcome.status == Status::Undecided { "after" } else { "on" };
    format!("{status} {joint} {cases} of seed {seed}{warned}: {candidate} on {problem}\n\n{rows}")
}

/// For a headline.
fn warned(warnings: &[Warning]) -> String {
    match warnings.len() as u64 {
        0 => String::new(),
        count => format!(", with {DOUBT}{}{DOUBT:#}", counted(count, "warning")),
    }
}

fn listed(warnings: &[Warning]) -> String {
    let lines =
        warnings.iter().map(|warning| format!("{DOUBT}warning:{DOUBT:#} {}\n", safe(warning)));
    if warnings.is_empty() { String::new() } else { format!("\n{}", lines.collect::<String>()) }
}
