//! Edits of a slip that one line makes several times, as in `x < w && y < h`.

use std::collections::BTreeMap;

use super::{Candidate, Kind};
use crate::program::edits::Edit;

/// How much less likely the joint edit is than its least likely part.
const FIT: f64 = 0.3;

/// What the parts of one joint edit have in common, beside their line and their kind.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness<'a> {
    /// The text before and after.
    Change(&'a str, &'a str),
    /// Each part is the so-manyth choice for its own place.
    Rank(usize),
}

/// `singles` has the likeliest first.
pub fn joined(source: &str, singles: &[Candidate]) -> Vec<Candidate> {
    let mut ranks = BTreeMap::<(usize, Kind), usize>::new();
    let mut groups = BTreeMap::<(usize, Kind, Likeness<'_>), Vec<&Candidate>>::new();
    for single @ Candidate { edit, kind, .. } in singles {
        let likeness = match kind {
            Kind::Strictness | Kind::Comparison | Kind::Operator | Kind::NearNumber => {
                Likeness::Change(&source[edit.span.clone()], &edit.text)
            }
            Kind::LargerArray | Kind::Initialisation | Kind::Word => {
                let rank = ranks.entry((edit.span.start, *kind)).or_default();
                *rank += 1;
                Likeness::Rank(*rank)
            }
            _ => continue,
        };
        groups.entry((single.line(), *kind, likeness)).or_default().push(single);
    }
    groups.into_values().filter_map(|parts| joint(source, parts)).collect()
}

/// `None` unless there are several parts, which lie apart in one statement.
fn joint(source: &str, mut parts: Vec<&Candidate>) -> Option<Candidate> {
    parts.sort_by_key(|part| part.edit.span.start);
    let [first, .., last] = parts[..] else { return None };
    let span = first.edit.span.start..last.edit.span.end;
    let (mut text, mut done) = (String::new(), span.start);
    for Candidate { edit, .. } in &parts {
        let between = source.get(done..edit.span.start).filter(|text| !text.contains(';'))?;
        text.extend([between, &edit.text]);
        done = edit.span.end;
    }
    let odds = FIT * parts.iter().map(|part| part.odds).fold(f64::MAX, f64::min);
    let (kind, lines) = (first.kind, first.lines.clone());
    Some(Candidate { edit: Edit::new(0, span.clone(), text), kind, odds, reach: span, lines })
}
