//! What the new files have passed, and what no check could show.

use std::path::Path;

use super::files::Written;
use super::task::Task;
use crate::package::Part;
use crate::session::Audited;
use crate::text::{counted, quotations};

fn of_brute_force(audited: &Audited) -> String {
    let Audited { samples, samples_answered, answered, agreed, discarded, .. } = *audited;
    let mut text = format!("passes {samples_answered} of {}", counted(samples, "sample"));
    if samples_answered < samples {
        text += " (the rest are beyond it)";
    }
    if discarded > 0 {
        text += &format!(", calls {} invalid", counted(discarded, "input"));
    }
    match agreed {
        0 => format!("{text}, and answers {}", counted(answered, "input")),
        _ => {
            format!("{text}, and agrees with a second brute force on {}", counted(agreed, "input"))
        }
    }
}

fn evidence(task: &Task, part: Part, audited: &Audited) -> String {
    let Audited { samples, inputs, answered, spoilt, .. } = *audited;
    match part {
        Part::Spec | Part::Validator => {
            format!(
                "accepts {} and {}",
                counted(samples, "sample"),
                counted(inputs, "generated input")
            )
        }
        Part::Generator => format!("made {}", counted(inputs, "valid input")),
        Part::Interactor => format!("rejects {}", counted(spoilt, "senseless dialogue")),
        Part::Reference if task.is_interactive => {
            format!("is accepted on {}", counted(answered, "input"))
        }
        Part::Reference => of_brute_force(audited),
        Part::Checker => {
            format!("accepts the right answers, and rejects {}", counted(spoilt, "spoilt one"))
        }
    }
}

pub fn lines(task: &Task, audited: &Audited, written: &Written) -> String {
    let mut text = String::new();
    for (part, path) in &written.files {
        text += &format!("Wrote {}, which {}.\n", short(path), evidence(task, *part, audited));
    }
    for (old, backup) in &written.backups {
        text += &format!("The old {} is now {}.\n", short(old), short(backup));
    }
    text
}

fn short(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

fn cautions(task: &Task, part: Part, audited: &Audited, written: &Written) -> Vec<String> {
    let is_written = |wanted: Part| written.files.iter().any(|(part, _)| *part == wanted);
    let doubts = [
        (
            part == Part::Reference && !task.is_interactive && audited.agreed == 0,
            "no second, different brute force has confirmed it, and samples are weak evidence; for that, delete it, \
             send the prompt to two new chats, and give --reply for each",
        ),
        (
            part == Part::Reference && audited.discarded > audited.answered,
            "it calls most generated inputs invalid, so they break a promise that nothing else enforces; add a rule or a validator",
        ),
        (
            part == Part::Checker && audited.alternatives == 0,
            "it has met only one right output for each input, so it may reject the others; read it",
        ),
        (
            part == Part::Checker && audited.ignores_order,
            "it accepts every output with two words swapped, so if their order matters, it misses a condition; read it",
        ),
        (
            part == Part::Validator && audited.refused == 0 && !is_written(Part::Generator),
            "it has refused no input that the spec allows, so it may not check the promise; read it",
        ),
        (
            part == Part::Interactor && audited.answered == 0,
            "the reply had no solution, so nothing has shown that it accepts a right one; read it",
        ),
        (
            part == Part::Spec && !task.unread.is_empty() && !is_written(Part::Validator),
            &format!(
                "no check can show that it keeps these promises; look for each in it:\n{}",
                quotations(&task.unread)
            ),
        ),
    ];
    doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}

pub fn warnings(task: &Task, audited: &Audited, written: &Written) -> Vec<String> {
    let mut warnings = Vec::new();
    for (part, path) in &written.files {
        warnings.extend(
            cautions(task, *part, audited, written)
                .iter()
                .map(|text| format!("{}: {text}", short(path))),
        );
    }
    warnings
}
