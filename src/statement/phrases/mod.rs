//! The phrases that the reader knows, as rows of tables over shared classes of words.

mod claims;
mod classes;
mod frames;
mod layout;

use std::sync::LazyLock;

pub use classes::CLASSES;

use super::facts::Meaning;
use super::pattern::{Found, Pattern};
use super::tokens::Token;

/// A pattern, an example that it takes, a near miss that it does not, and what it means. In both
/// texts, what follows `‖` is only looked at.
#[cfg_attr(not(test), expect(dead_code, reason = "only the tests run the examples"))]
pub struct Row(
    pub &'static str,
    pub &'static str,
    pub &'static str,
    pub fn(&Found) -> Vec<Meaning>,
);

pub static ROWS: LazyLock<Vec<(Pattern, &Row)>> = LazyLock::new(|| {
    let rows = [layout::ROWS, claims::ROWS, frames::ROWS].into_iter().flatten();
    rows.map(|row| (Pattern::new(row.0), row)).collect()
});

/// A pattern that is compiled once.
macro_rules! class {
    ($source:expr) => {
        std::sync::LazyLock::new(|| $crate::statement::pattern::Pattern::new($source))
    };
}
pub(super) use class;

/// The meaning and the end of the longest phrase that starts there. The earlier row wins a tie.
pub fn phrase_at(tokens: &[Token], start: usize) -> Option<(Vec<Meaning>, usize)> {
    let matches =
        ROWS.iter().filter_map(|(pattern, row)| Some((pattern.longest(tokens, start)?, row)));
    let (found, row) = matches.rev().max_by_key(|(found, _)| found.end)?;
    Some((row.3(&found), found.end))
}

/// Whether the class of words matches anywhere.
pub fn mentions(class: &LazyLock<Pattern>, tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|start| class.longest(tokens, start).is_some())
}

fn nothing(_: &Found) -> Vec<Meaning> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statement::page::Line;
    use crate::statement::tokens::tokens;

    fn takes(pattern: &Pattern, text: &str) -> bool {
        let lexed = |text: &str| tokens(&Line::of_prose(text)).1;
        let own = lexed(text.split(" ‖").next().unwrap()).len();
        pattern.longest(&lexed(&text.replace("‖ ", "")), 0).is_some_and(|found| found.end == own)
    }

    #[test]
    fn each_row_takes_its_example_and_not_its_near_miss() {
        let is_wrong =
            |(pattern, row): &&(Pattern, &Row)| !takes(pattern, row.1) || takes(pattern, row.2);
        let wrong: Vec<_> = ROWS.iter().filter(is_wrong).map(|(_, row)| (row.1, row.2)).collect();
        assert_eq!(wrong, []);
    }
}
