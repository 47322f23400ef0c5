//! Rewrites C or C++ with wider numbers. The copy may not compile, or may mean something else, so it
//! counts only for as long as it agrees with the original wherever nothing overflows.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widening {
    /// `int` gets 64 bits. Unsigned types are left, since their wrapping is meant.
    To64,
    /// Every signed type gets 128 bits, which only C++'s streams can be taught to print.
    To128,
    /// `float` and `double` become `long double`.
    Floats,
}

/// One word each, so that `int(x)` stays a cast.
const INT_64: &str = "__typeof__(0LL)";
const LONG_DOUBLE: &str = "__typeof__(0.0L)";
const STREAMS_FOR_128: &str = include_str!("wide_streams.h");
const SIGNED_ALIASES: [&str; 4] = ["int64_t", "int_fast64_t", "intmax_t", "ptrdiff_t"];
const SIGNED_LIMITS: [&str; 10] = [
    "INT_MAX",
    "INT_MIN",
    "INT32_MAX",
    "INT32_MIN",
    "LLONG_MAX",
    "LLONG_MIN",
    "INT64_MAX",
    "INT64_MIN",
    "LONG_MAX",
    "LONG_MIN",
];
const REAL_FUNCTIONS: [&str; 20] = [
    "sqrt", "cbrt", "pow", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos",
    "atan", "atan2", "hypot", "floor", "ceil", "round", "fabs", "fmod",
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let basic = "(?:signed|unsigned|short|long|int|char|float|double)";
    let alternatives = [
        // Comments, directives, characters, and the places where only an int or a plain 0 will do.
        r"//.*|/\*(?s:.*?)\*/|#\s*(?:include|pragma|if|elif|line|error).*|'(?:\\.|[^'\\\n])+'",
        r"\w+\s+main\s*\([^)]*\)|operator\s*(?:\+\+|--)\s*\(\s*int\s*\)|\b(?:tie|time)\s*\(\s*0\s*\)",
        r"(?<own>#\s*define\s+int\s+(?:long long(?: int)?|ll|LL|int64_t)\b)",
        r#"(?<string>"(?:\\.|[^"\\\n])*")"#,
        &format!(r"(?<basic>\b{basic}(?:[ \t]+{basic})*\b)"),
        r"(?<number>(?:\b\d|\.\d)(?:[eE][+-]|[\w.'])*)",
        r"(?:std::)?(?<name>\w+)(?<call>\s*\()?",
    ];
    Regex::new(&alternatives.join("|")).expect("a valid pattern")
});
static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%|(?<start>%[-+ 0#*\d.]*)(?:(?<integer>[di])|l?(?<real>[feg]))")
        .expect("a valid pattern")
});

impl Widening {
    /// Java has a rewriter of its own, for the first kind alone.
    pub const LANGUAGES: [&str; 3] = ["c", "c++", "java"];

    fn integer(self) -> &'static str {
        if self == Self::To128 { "__int128" } else { INT_64 }
    }

    fn of_type(self, words: &str) -> Option<String> {
        let has = |word: &str| words.split_whitespace().any(|other| other == word);
        let is_real = has("float") || has("double");
        let is_plain_signed = !is_real && !["unsigned", "short", "char"].into_iter().any(has);
        let is_widened = match self {
            Self::Floats => return is_real.then(|| LONG_DOUBLE.to_owned()),
            Self::To64 => is_plain_signed && has("int") && !has("long"),
            Self::To128 => is_plain_signed && (has("int") || has("long")),
        };
        is_widened.then(|| self.integer().to_owned())
    }

    fn of_number(self, number: &str) -> Option<String> {
        let is_hexadecimal = number.starts_with("0x") || number.starts_with("0X");
        let is_real = number.contains('.') || !is_hexadecimal && number.contains(['e', 'E']);
        if is_real {
            let digits = number.trim_end_matches(['f', 'F', 'l', 'L']);
            return (self == Self::Floats).then(|| format!("{digits}L"));
        }
        // What memset(a, 0x3f, sizeof a) leaves in each element.
        let is_filling = number.eq_ignore_ascii_case("0x3f3f3f3f");
        match self {
            _ if number.contains(['u', 'U']) => None,
            Self::To64 if is_filling => Some("0x3f3f3f3f3f3f3f3fLL".to_owned()),
            Self::To64 => (!number.ends_with(['l', 'L'])).then(|| format!("{number}LL")),
            Self::To128 => Some(format!("((__int128){number})")),
            Self::Floats => None,
        }
    }

    fn of_name(self, name: &str, call: Option<&str>) -> Option<String> {
        let rest = call.unwrap_or_default();
        match self {
            Self::Floats => {
                call.filter(|_| REAL_FUNCTIONS.contains(&name)).map(|call| format!("{name}l{call}"))
            }
            _ if SIGNED_LIMITS.contains(&name)
                && (self == Self::To128 || !name.contains(['L', '6'])) =>
            {
                Some(format!("(({}){name}){rest}", self.integer()))
            }
            _ if name == "int32_t" || self == Self::To128 && SIGNED_ALIASES.contains(&name) => {
                Some(format!("{}{rest}", self.integer()))
            }
            _ => None,
        }
    }

    fn of_format(self, string: &str) -> String {
        let widened = |found: &Captures<'_>| match (self, found.name("integer"), found.name("real"))
        {
            (Self::To64, Some(_), _) => format!("{}lld", &found["start"]),
            (Self::Floats, _, Some(letter)) => format!("{}L{}", &found["start"], letter.as_str()),
            _ => found[0].to_owned(),
        };
        CONVERSION.replace_all(string, widened).into_owned()
    }

    /// `None` if the source has nothing to widen, or cannot be widened so.
    pub fn apply(self, source: &str) -> Option<String> {
        let uses_formats = ["printf", "scanf"].iter().any(|name| source.contains(name));
        let mut has_widened = false;
        let rewritten = TOKEN.replace_all(source, |token: &Captures<'_>| {
            let group = |name: &str| token.name(name).map(|found| found.as_str());
            let widened = (group("basic").and_then(|words| self.of_type(words)))
                .or_else(|| self.of_name(group("name")?, group("call")));
            has_widened |= widened.is_some();
            widened
                .or_else(|| self.of_number(group("number")?))
                .or_else(|| {
                    group("string").filter(|_| uses_formats).map(|text| self.of_format(text))
                })
                .or_else(|| group("own").filter(|_| self != Self::Floats).map(|_| String::new()))
                .unwrap_or_else(|| token[0].to_owned())
        });
        match self {
            Self::To64 => Some(rewritten.into_owned()),
            Self::To128 if uses_formats || source.contains("memset") && source.contains("0x3f") => {
                None
            }
            Self::To128 => Some(format!("{STREAMS_FOR_128}{rewritten}")),
            Self::Floats => has_widened.then(|| rewritten.into_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Widening::*;

    #[test]
    fn only_signed_ints_their_literals_and_their_formats_get_64_bits() {
        let source = "#include <int.h>\n#define int long long\nint main(int c) { int a2 = 1'000 + 1e3 + 2u + 3LL + 'i'; // int\n\
            unsigned int b; long int d; printf(\"int %5d%%d%lld\", int(INT_MAX)); cin.tie(0); }";
        let wide = "#include <int.h>\n\nint main(int c) { W a2 = 1'000LL + 1e3 + 2u + 3LL + 'i'; // int\n\
            unsigned int b; long int d; printf(\"int %5lld%%d%lld\", W(((W)INT_MAX))); cin.tie(0); }";
        assert_eq!(To64.apply(source).unwrap().replace(super::INT_64, "W"), wide);
    }

    #[test]
    fn reals_are_widened_only_where_there_are_some() {
        let wide =
            Floats.apply("double x = std::sqrt(n) + .5f + 1e-9; int log; printf(\"%.3lf\", x);");
        assert_eq!(
            wide.unwrap().replace(super::LONG_DOUBLE, "W"),
            "W x = sqrtl(n) + .5L + 1e-9L; int log; printf(\"%.3Lf\", x);"
        );
        assert_eq!(Floats.apply("int n = 1e9;"), None);
    }

    #[test]
    fn formats_cannot_print_128_bits() {
        assert_eq!(To128.apply("long long a; scanf(\"%lld\", &a);"), None);
        assert!(To128.apply("long long a = 1;").unwrap().ends_with("__int128 a = ((__int128)1);"));
    }
}
