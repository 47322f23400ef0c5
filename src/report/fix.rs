//! What `stress fix` adds to the report of a search.

use std::path::Path;

use anstyle::Style;

use super::pass;
use super::terminal::{DOUBT, GOOD, row, safe};
use crate::fix::{Change, Closest, Fix, Lead, Repair};
use crate::session::Status;
use crate::text::{clip, counted, excerpt};

const WIDTH: usize = 14;

fn shown(line: &str) -> String {
    clip(line.trim().as_bytes())
}

/// The indentation is shown only where that is what changes.
fn before_and_after(Change { before, after, .. }: &Change) -> String {
    let show = |line: &str| match before.trim() == after.trim() {
        true => clip(line.as_bytes()),
        false => shown(line),
    };
    row("before", WIDTH, &show(before)) + &row("after", WIDTH, &show(after))
}

fn headline(style: Style, word: &str, rest: &str) -> String {
    format!("{style}{word}{style:#} {}\n\n", safe(rest))
}

fn evidence_for(fix: &Fix) -> String {
    let mut text = before_and_after(&fix.change) + "\n";
    let rows =
        fix.pass.evidence.searched().map_or(Vec::new(), |searched| pass::rows(searched, false));
    text.extend(rows.into_iter().map(|(label, value)| row(label, WIDTH, &safe(value))));
    let others =
        fix.others.iter().map(|other| format!("line {}: {}", other.line, shown(&other.after)));
    let others = Vec::from_iter(others).join("\n");
    if !others.is_empty() {
        text += &row("other edits", WIDTH, &others);
    }
    text + match fix.pass.status {
        Status::Agreed => {
            "\nThis is evidence and not proof, so check that the edit makes sense to you.\n"
        }
        _ => {
            "\nThis only shows that the self-checks find nothing more. No answer has been compared.\n"
        }
    }
}

/// The whole report, once the fix has been written.
pub fn applied(name: &str, fix: &Fix, backup: &Path) -> String {
    let (style, word) =
        if fix.pass.status == Status::Agreed { (GOOD, "FIXED") } else { (DOUBT, "EDITED") };
    let rest =
        format!("line {} of {name}; the old source is in {}", fix.change.line, backup.display());
    headline(style, word, &rest) + &evidence_for(fix)
}

fn lead(Lead { line, text, closest }: &Lead) -> String {
    let mut lines = shown(text);
    if let Some(Closest { after, mended, failing, spoilt }) = closest {
        let harm = if *spoilt == 0 { "" } else { ", and spoils others" };
        let inputs = counted(*failing as u64, "failing input");
        lines += &format!("\n{}   (mends {mended} of {inputs}{harm})", shown(after));
    } else {
        lines += "\n(it has a part in the result)";
    }
    row(&format!("line {line}"), WIDTH, &lines)
}

/// It follows the counterexample. `apply` is the command that would write the fix.
pub fn proposed(repair: &Repair, apply: Option<&str>) -> String {
    let name = &repair.solution;
    if let Some(refusal) = &repair.refusal {
        return format!("No edit was tried: {}.\n", safe(refusal));
    }
    if let Some(fix) = &repair.fix {
        let rest = format!("to line {} of {name} passes:", fix.change.line);
        let apply = apply.map_or(String::new(), |command| row("Apply", 8, command));
        return headline(GOOD, "ONE EDIT", &rest) + &evidence_for(fix) + &apply;
    }
    let untried = match repair.untried {
        0 => String::new(),
        count => format!(", and {} were not", crate::text::grouped(count)),
    };
    let verb = if repair.tried == 1 { "was" } else { "were" };
    let mut text = match &repair.unproved {
        Some((change, why)) => {
            let rest = format!(
                "has earned a pass. The best, to line {} of {name}, is undecided:",
                change.line
            );
            headline(DOUBT, "NO EDIT", &rest)
                + &before_and_after(change)
                + &row("Why", WIDTH, &safe(why))
        }
        None => {
            let rest = format!(
                "was found that mends {name}: {} {verb} tried{untried}.",
                counted(repair.tried, "edit")
            );
            headline(DOUBT, "NO EDIT", &rest).trim_end().to_owned() + "\n"
        }
    };
    if repair.lacks_time {
        text += "To try edits for longer, give a longer --time. At 30s, edits get two minutes.\n";
    }
    if !repair.leads.is_empty() {
        text += "\nThese lines came closest:\n\n";
        text.extend(repair.leads.iter().map(lead));
    }
    if let Some(near) = &repair.near {
        text += &format!(
            "\nIt is right on this input, which is one step from the failing one:\n\n{}\n",
            excerpt(near)
        );
    }
    text
}
