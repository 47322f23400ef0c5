//! From a counterexample to one edit that mends the solution.

mod code;
mod edits;
mod mutants;

use self::code::Lines;
use crate::program::edits::Edit;

/// A whole line, before and after an edit.
#[derive(Clone, serde::Serialize)]
pub struct Change {
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl Change {
    fn of(source: &str, edit: &Edit) -> Self {
        let lines = Lines::of(source);
        let whole = lines.around(edit.span.start);
        let after =
            [&source[whole.start..edit.span.start], &edit.text, &source[edit.span.end..whole.end]];
        let [before, after] =
            [&source[whole], &after.concat()].map(|line| line.trim_end_matches('\r').to_owned());
        Self { line: lines.number_at(edit.span.start), before, after }
    }
}
