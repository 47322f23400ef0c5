//! What a pass of the short form proves, in a few lines.

use crate::session::Searched;
use crate::text::{counted, grouped};

/// `values` are the greatest of the problem's landmarks, and `largest` is for one that has none.
fn up_to(searched: &Searched, values: &[u64], largest: &str) -> String {
    let named = searched.landmarks.iter().zip(values);
    let named = Vec::from_iter(named.map(|(name, &value)| format!("{name} = {}", grouped(value))));
    match named.is_empty() {
        true => format!(", up to {largest}"),
        false => format!(", up to {}", named.join(", ")),
    }
}

fn compared(searched: &Searched) -> String {
    let Searched { tally, guided, .. } = searched;
    let stored = searched.stored_passes();
    let stored = match stored {
        0 => None,
        1 => Some("1 sample or saved case".to_owned()),
        _ => Some(format!("{stored} samples and saved cases")),
    };
    let judge = match searched.references.first() {
        Some(reference) => reference,
        None if searched.is_interactive => "the interactor",
        None => "the checker alone",
    };
    let mut inputs = counted(tally.compared + guided.compared, "input");
    if searched.is_exhaustive && tally.unjudged == 0 {
        inputs = format!("every input that the spec allows, {} in all,", grouped(tally.compared));
    } else if tally.test_cases > tally.compared {
        inputs +=
            &format!(", holding {},", counted(tally.test_cases + guided.compared, "test case"));
    }
    let reach = up_to(searched, &tally.judged_landmarks, &tally.largest_judged.1);
    let new = (tally.compared > 0).then(|| format!("{inputs} with {judge}{reach}"));
    let all = Vec::from_iter(new.into_iter().chain(stored));
    if all.is_empty() { "nothing".to_owned() } else { all.join("\n") }
}

fn unjudged(searched: &Searched) -> Option<String> {
    let Searched { tally, guided, .. } = searched;
    let count = Some(tally.unjudged + guided.unjudged).filter(|&count| count > 0)?;
    let reach = up_to(searched, &tally.landmarks, &tally.largest.1);
    Some(format!("{}{reach}, for crashes and limits", counted(count, "input")))
}

pub fn self_checked(searched: &Searched) -> Option<String> {
    let (coverage, tally) = (searched.self_checks.as_ref()?, &searched.self_checked);
    let reach = up_to(searched, &tally.landmarks, &tally.largest.1);
    let mut ran =
        format!("{}{reach}: {}", counted(tally.cases(), "input"), coverage.ran.join(", "));
    if coverage.unfinished > 0 {
        ran += &format!(
            "\nthe sanitized build was too slow for {} of them",
            grouped(coverage.unfinished)
        );
    }
    let unavailable = format!("unavailable here: {}", coverage.unavailable.join(", "));
    let lines = [(ran, &coverage.ran), (unavailable, &coverage.unavailable)];
    let lines = Vec::from_iter(
        lines.into_iter().filter(|(_, names)| !names.is_empty()).map(|(line, _)| line),
    );
    Some(if lines.is_empty() {
        "nothing, since none suits this program".to_owned()
    } else {
        lines.join("\n")
    })
}

fn slowest(searched: &Searched) -> Option<String> {
    let time = Some(searched.slowest()).filter(|time| !time.is_zero())?;
    Some(match (searched.judges_limit, searched.time_limit) {
        (Some(limit), _) => format!("{time:.1?} of the judge's {limit:?}"),
        (None, Some(limit)) => format!("{time:.1?} of the {limit:?} allowed"),
        (None, None) => format!("{time:.1?}"),
    })
}

/// A label and a value for each thing that there is to say.
pub fn rows(searched: &Searched) -> Vec<(&'static str, String)> {
    let rows = [
        ("compared", Some(compared(searched))),
        ("only run", unjudged(searched)),
        ("self-checked", self_checked(searched)),
        ("slowest", slowest(searched)),
    ];
    rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
