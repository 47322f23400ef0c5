//! The table of a search that found nothing: a row or two for each kind of stage in its plan.

use crate::engine::{ANSWER_KINDS, Class, Tally};
use crate::session::Searched;
use crate::session::plan::Source;
use crate::text::{counted, grouped};

/// A label, and its value. An empty value leaves the row out.
type Row = (&'static str, String);

/// As in "3 small, 1 large", without what there is none of.
fn counts<'a>(items: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    let present = items.into_iter().filter(|&(_, count)| count > 0);
    Vec::from_iter(present.map(|(name, count)| format!("{} {name}", grouped(count)))).join(", ")
}

/// `values` are the greatest of the problem's landmarks, and `largest` is for one that has none.
fn up_to(searched: &Searched, values: &[u64], largest: &str) -> String {
    let named = searched.landmarks.iter().zip(values);
    let named = Vec::from_iter(named.map(|(name, &value)| format!("{name} = {}", grouped(value))));
    match named.is_empty() {
        true if largest.is_empty() => String::new(),
        true => format!(", up to {largest}"),
        false => format!(", up to {}", named.join(", ")),
    }
}

fn judges(searched: &Searched) -> String {
    let tally = &searched.tally;
    let other = if searched.is_interactive { "the interactor" } else { "the checker alone" };
    let references = searched.references.iter().map(String::as_str).zip(tally.by_reference);
    let mut all = Vec::from_iter(references.chain([(other, tally.compared - tally.answered())]));
    all.retain(|&(_, count)| count > 0);
    match all[..] {
        [(only, _)] => only.to_owned(),
        _ => crate::text::listed(
            all.iter().map(|(name, count)| format!("{name} ({})", grouped(*count))),
        ),
    }
}

fn compared(searched: &Searched) -> String {
    let tally = &searched.tally;
    let inputs = match tally.compared {
        0 => return "nothing".to_owned(),
        _ if searched.is_exhaustive() && tally.unjudged == 0 => {
            format!(
                "every input that the spec allows, {} in all,",
                grouped(searched.all_inputs.unwrap_or(0))
            )
        }
        inputs if tally.test_cases > inputs => {
            format!(
                "{}, holding {},",
                counted(inputs, "input"),
                counted(tally.test_cases, "test case")
            )
        }
        inputs => counted(inputs, "input"),
    };
    let reach = up_to(searched, &tally.judged_landmarks, &tally.largest_judged.1);
    format!("{inputs} with {}{reach}", judges(searched))
}

fn only_run(searched: &Searched) -> String {
    let (tally, mut lines) = (&searched.tally, Vec::new());
    if tally.unjudged > 0 {
        let reach = up_to(searched, &tally.landmarks, &tally.largest.1);
        lines.push(format!("{}{reach}, for crashes and limits", counted(tally.unjudged, "input")));
    }
    lines.extend(
        searched
            .reach
            .iter()
            .map(|flaw| format!("the reference is not trusted on larger inputs: {flaw}")),
    );
    lines.join("\n")
}

fn self_checked(searched: &Searched) -> String {
    let (Some(coverage), tally) = (&searched.self_checks, &searched.self_checked) else {
        return String::new();
    };
    let mut lines = Vec::new();
    if !coverage.ran.is_empty() {
        let (inputs, reach) =
            (counted(tally.cases(), "input"), up_to(searched, &tally.landmarks, &tally.largest.1));
        lines.push(format!("{inputs}{reach}: {}", coverage.ran.join(", ")));
    }
    if coverage.unfinished > 0 {
        lines.push(format!(
            "the sanitized build was too slow for {} of them",
            grouped(coverage.unfinished)
        ));
    }
    if !coverage.unavailable.is_empty() {
        lines.push(format!("unavailable here: {}", coverage.unavailable.join(", ")));
    }
    lines.join("\n")
}

fn guided(tally: &Tally) -> String {
    match (tally.cases(), tally.compared) {
        (0, _) => String::new(),
        (cases, compared) if compared == cases => counted(cases, "more input"),
        (cases, compared) => {
            format!("{}, {} of them compared", counted(cases, "more input"), grouped(compared))
        }
    }
}

fn junk(searched: &Searched) -> Row {
    let rejected = searched.junk.as_ref().map_or(0, |junk| junk.rejected);
    let (label, what) = if searched.is_interactive {
        ("interactor", "wrong dialogue")
    } else {
        ("checker", "spoilt output")
    };
    (
        label,
        if rejected > 0 { format!("rejected {}", counted(rejected, what)) } else { String::new() },
    )
}

fn slowest(searched: &Searched) -> String {
    let time = searched.slowest();
    match (searched.judges_limit, searched.time_limit) {
        _ if time.is_zero() => String::new(),
        (Some(limit), _) => format!("{time:.1?} of the judge's {limit:?}"),
        (None, Some(limit)) => format!("{time:.1?} of the {limit:?} allowed"),
        (None, None) => format!("{time:.1?}"),
    }
}

fn answers(tally: &Tally) -> String {
    let kinds = ANSWER_KINDS.into_iter().zip(tally.by_answer).filter(|&(_, count)| count > 0);
    let share = |(name, count): (&str, u64)| match count * 100 / tally.answered() {
        0 => format!("{name} (<1%)"),
        percent => format!("{name} ({percent}%)"),
    };
    Vec::from_iter(kinds.map(share)).join(", ")
}

fn details(searched: &Searched) -> [Row; 6] {
    let Searched { tally, guided, elapsed, .. } = searched;
    let distinct = if tally.distinct.is_exact() { "distinct" } else { "distinct, by estimate" };
    let refused = [
        ("draws by a rule", tally.refused.by_rule),
        ("by the validator", tally.refused.by_validator),
    ];
    let rate = (tally.cases() + guided.cases()) as f64 / elapsed.as_secs_f64().max(1e-6);
    [
        (
            "inputs",
            counts([
                (distinct, tally.distinct.count().min(tally.cases())),
                ("repeats skipped", tally.repeats),
            ]),
        ),
        ("sizes", counts(Class::NAMES.into_iter().zip(tally.by_class))),
        ("discarded", counts([("that the reference called invalid", tally.discarded)])),
        ("refused", counts(refused)),
        ("answers", answers(tally)),
        ("rate", format!("{} cases a second, for {elapsed:.1?}", grouped(rate as u64))),
    ]
}

pub fn rows(searched: &Searched, is_verbose: bool) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for stage in searched.stages.iter().map(|result| &result.stage) {
        let own = match stage.source {
            _ if stage.is_self_checked => vec![("self-checked", self_checked(searched))],
            Source::Samples | Source::Saved => {
                vec![("stored", counts([("passed first", searched.stored_passes())]))]
            }
            Source::Junk => vec![junk(searched)],
            Source::Steered | Source::Guided => vec![("guided", guided(&searched.guided))],
            Source::Listed
            | Source::Swept
            | Source::Climbing
            | Source::Numbered
            | Source::Packed => {
                vec![("compared", compared(searched)), ("only run", only_run(searched))]
            }
        };
        if !rows.contains(&own[0]) {
            rows.extend(own);
        }
    }
    rows.push(("slowest", slowest(searched)));
    if is_verbose {
        rows.extend(details(searched));
    }
    rows.retain(|(_, value)| !value.is_empty());
    rows
}
