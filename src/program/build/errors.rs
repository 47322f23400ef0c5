//! Reads a compiler's errors: whether another dialect could mend them, and what to show first.

use crate::text;

const SHOWN_LINES: usize = 40;
/// How GCC and clang word a slip of the hand.
const SLIPS: [&str; 9] = [
    "expected ';'",
    "expected ',' or ';'",
    "expected ')'",
    "expected '}'",
    "expected ']'",
    "expected initializer",
    "expected declaration before '}'",
    "missing terminating",
    "stray '",
];
/// An older dialect takes these for slips.
const NEWER_SYNTAX: [&str; 14] = [
    "concept",
    "requires",
    "consteval",
    "constinit",
    "co_",
    "<=>",
    "this auto",
    "using enum",
    "char8_t",
    "ranges",
    "span",
    "explicit(",
    "typeof",
    "[[",
];
/// The standard library has no shorter name.
const SHORTEST_NEW_NAME: usize = 4;

#[derive(Debug, thiserror::Error)]
#[error("{shown}")]
pub struct CompileError {
    pub(super) shown: String,
    /// All that the compiler has said.
    pub messages: String,
}

fn is_error(line: &str) -> bool {
    line.contains("error: ") || line.starts_with("error")
}

pub fn is_unknown_option(messages: &str) -> bool {
    ["unrecognized command", "invalid value"].iter().any(|words| messages.contains(words))
        && messages.contains("-std=")
}

/// Whether the first error would be the same in every dialect.
pub fn is_plain_mistake(messages: &str, source: &str) -> bool {
    let messages = messages.replace(['‘', '’'], "'");
    let Some(first) = messages.lines().find(|line| is_error(line)) else { return false };
    let undeclared = ["was not declared", "undeclared"].iter().any(|words| first.contains(words));
    let is_own_name = |name: &str| {
        name.len() < SHORTEST_NEW_NAME || name.starts_with(|first: char| first.is_ascii_uppercase())
    };
    let is_slip = SLIPS.iter().any(|slip| first.contains(slip))
        || undeclared && first.split('\'').nth(1).is_some_and(is_own_name);
    // Advice such as "only available with -std=c++20".
    let names_a_dialect = messages.contains("-std=") || messages.contains("C++2");
    is_slip && !names_a_dialect && !NEWER_SYNTAX.iter().any(|word| source.contains(word))
}

/// From the first error on, after the user's line that led to it. Warnings before it only distract.
pub fn first_error_first(messages: &str) -> String {
    let lines: Vec<&str> = messages.lines().collect();
    // A linker, or Python, says what is wrong before its line with that word.
    let is_a_compilers = |line: &&str| {
        line.contains(": error: ")
            && !line.contains("ld returned")
            && !line.contains("linker command")
    };
    let (before, from_error) = lines.split_at(lines.iter().position(is_a_compilers).unwrap_or(0));
    let shown = before
        .iter()
        .filter(|line| line.contains("required from here"))
        .chain(from_error)
        .take(SHOWN_LINES);
    shown.map(|line| text::visible(line.as_bytes())).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_dialect_accepts_is_a_plain_mistake() {
        let errors = [
            ("expected ‘;’ before ‘cout’", "cin >> n", true),
            ("'ans' was not declared in this scope", "", true),
            ("use of undeclared identifier 'MOD'", "", true),
            ("‘ssize’ was not declared in this scope", "", false),
            ("expected ';' before 'requires'", "requires", false),
            ("expected ';' before 'x'\nnote: only available with -std=c++20", "", false),
            ("reference to ‘data’ is ambiguous", "", false),
        ];
        for (error, source, is_plain) in errors {
            let messages = format!("a.cpp: In function 'main':\na.cpp:5:9: error: {error}");
            assert_eq!(is_plain_mistake(&messages, source), is_plain, "{error}");
        }
    }

    #[test]
    fn warnings_before_the_first_error_are_dropped() {
        let messages = "a.c:1: warning: unused\n 1 | int x;\na.c:9:   required from here\nb.h:2: error: no\n 2 | y";
        assert_eq!(
            first_error_first(messages),
            "a.c:9:   required from here\nb.h:2: error: no\n 2 | y"
        );
    }
}
