//! Regular expressions, with short names for the parts that many share.

use regex_lite::Regex;

const INDEX: &str = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]";

/// `{I}` is a subscript, `{V}` a name with any subscripts, `{E}` an expression without spaces, and
/// `{Q}` a quoted text.
pub fn compile(pattern: &str) -> Regex {
    let pattern = pattern
        .replace("{V}", "[A-Za-z][A-Za-z0-9_]*(?:{I})*")
        .replace("{E}", r"-?(?:\w|{I}|\|[^| ]+\||\([^() ]*(?:, [^() ]+)*\))(?:\w|[-+*/^.]\w|[-+*/^]?(?:{I}|\|[^| ]+\||\([^() ]*(?:, [^() ]+)*\)))*")
        .replace("{I}", INDEX)
        .replace("{Q}", "[\u{e000}-\u{e07f}]+");
    Regex::new(&pattern).expect("the patterns are constants")
}

/// Compiled on first use.
macro_rules! re {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| $crate::statement::pattern::compile($pattern));
        &*REGEX
    }};
}

pub(super) use re;
