//! What a search that found nothing covered.

use crate::engine::{ANSWER_KINDS, Class};
use crate::session::Searched;
use crate::text::grouped;

/// A label and a value for each thing that there is to say.
pub fn rows(searched: &Searched) -> Vec<(&'static str, String)> {
    let tally = &searched.tally;
    let list = |items: &mut dyn Iterator<Item = (&str, u64)>,
                show: &dyn Fn(&str, u64) -> String| {
        let items = items.filter(|&(_, count)| count > 0).map(|(name, count)| show(name, count));
        items.collect::<Vec<_>>().join(", ")
    };
    let plain = |name: &str, count: u64| format!("{} {name}", grouped(count));
    let one = |name: &str, count: u64| list(&mut [(name, count)].into_iter(), &plain);
    let share = |name: &str, count: u64| match count * 100 / tally.answered() {
        0 => format!("{name} (<1%)"),
        percent => format!("{name} ({percent}%)"),
    };
    let cases = tally.cases();
    let distinct = if tally.distinct.is_exact() { "distinct" } else { "distinct, by estimate" };
    let references = searched.references.iter().map(String::as_str).zip(tally.by_reference);
    let judges = &mut references.chain([(
        if searched.is_interactive { "the interactor" } else { "the checker alone" },
        tally.compared - tally.answered(),
    )]);
    let refused = [
        ("draws by a rule", tally.refused.by_rule),
        ("by the validator", tally.refused.by_validator),
    ];
    let largest = match &tally.largest_judged {
        (1.., judged) if tally.largest_judged != tally.largest => {
            format!("{}, and {judged} among the judged", tally.largest.1)
        }
        _ => tally.largest.1.clone(),
    };
    let slowest = match searched.time_limit {
        _ if tally.slowest.is_zero() => String::new(),
        Some(limit) => format!("{:.1?} of the {limit:?} allowed", tally.slowest),
        None => format!("{:.1?}", tally.slowest),
    };
    let all = cases + searched.guided.cases();
    let rate = grouped((all as f64 / searched.elapsed.as_secs_f64().max(1e-6)) as u64);
    let why_unjudged = if searched.references.is_empty() {
        "with no reference"
    } else {
        "too slow for the reference"
    };
    let mut rows = vec![
        (
            "inputs",
            one(
                if searched.is_exhaustive { "in all, and each was tried" } else { distinct },
                tally.distinct.count().min(cases),
            ),
        ),
        ("test cases", one("within the judged inputs", tally.test_cases)),
        ("sizes", list(&mut Class::NAMES.into_iter().zip(tally.by_class), &plain)),
        ("judged by", list(judges, &|name, count| format!("{name} {}", grouped(count)))),
        (
            "unjudged",
            one(&format!("{why_unjudged}, so only run for crashes and limits"), tally.unjudged),
        ),
        ("discarded", one("that the reference called invalid", tally.discarded)),
        ("refused", list(&mut refused.into_iter(), &plain)),
        ("answers", list(&mut ANSWER_KINDS.into_iter().zip(tally.by_answer), &share)),
        (
            "guided",
            list(
                &mut [
                    ("more were judged", searched.guided.compared),
                    ("not", searched.guided.unjudged),
                ]
                .into_iter(),
                &plain,
            ),
        ),
        ("self-check", super::proof::self_checked(searched).unwrap_or_default()),
        ("stored", one("passed first", searched.stored_passes())),
        ("largest", largest),
        ("slowest", slowest),
        ("rate", format!("{rate} cases a second, for {:.1?}", searched.elapsed)),
    ];
    rows.retain(|(_, value)| !value.is_empty());
    rows
}
