//! Reads what the sanitizers of a checked build have reported.

use std::path::MAIN_SEPARATOR;

use super::cause::Kind;
use crate::program::traceback::lines_in;

/// What an uninitialised `int` and `long long` hold in the build that fills them with a pattern.
const FILLED_INDICES: [&str; 6] = [
    "-16843010",
    "-72340172838076674",
    "-1431655766",
    "-6148914691236517206",
    "-1094795586",
    "-4702111234474983746",
];
const OVERFLOWS: [&str; 5] =
    ["signed integer overflow", "negation of", "division of", "shift exponent", "attempt to "];

/// Words of a report, the kind of fault, what to call it, and whether it is one even where the answer is right.
const MEANINGS: [(&str, Kind, &str, bool); 16] = [
    ("out-of-bounds index", Kind::OutOfBounds, "out of bounds", true),
    (
        "in an empty container",
        Kind::OutOfBounds,
        "an element is taken from an empty container",
        true,
    ),
    ("out of bounds", Kind::OutOfBounds, "out of bounds", true),
    ("-buffer-overflow", Kind::OutOfBounds, "out of bounds", true),
    ("-buffer-underflow", Kind::OutOfBounds, "out of bounds", true),
    ("container-overflow", Kind::OutOfBounds, "out of bounds", true),
    ("size()", Kind::OutOfBounds, "out of bounds", true),
    ("empty()", Kind::OutOfBounds, "an element is taken from an empty container", true),
    ("heap-use-after-free", Kind::UndefinedBehaviour, "memory is used after it was freed", true),
    ("stack-use-after-scope", Kind::UndefinedBehaviour, "a variable is used after its end", true),
    (
        "without returning a value",
        Kind::UndefinedBehaviour,
        "no value is returned by the function",
        true,
    ),
    ("assertion", Kind::UndefinedBehaviour, "a rule of the standard library is broken", true),
    ("double-free", Kind::UndefinedBehaviour, "memory is freed twice", false),
    ("stack-overflow", Kind::Stack, "stack overflow", false),
    ("FPE", Kind::DivisionByZero, "division by zero", false),
    ("SEGV", Kind::OutOfBounds, "invalid memory access", false),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// Without addresses.
    pub words: String,
    /// In the solution's source.
    pub line: Option<u32>,
    /// Where the report places it, which may be in a header.
    pub site: String,
}

pub struct Meaning {
    pub kind: Kind,
    pub name: &'static str,
    pub is_proof: bool,
}

impl Sighting {
    pub fn meaning(&self) -> Option<Meaning> {
        let &(_, kind, name, is_proof) = MEANINGS.iter().find(|row| self.words.contains(row.0))?;
        // The index is the fault of the fill, so the other check should name it.
        let is_filled = FILLED_INDICES.iter().any(|value| self.words.contains(value));
        (!is_filled).then_some(Meaning { kind, name, is_proof })
    }

    pub fn is_a_shift(&self) -> bool {
        self.words.starts_with("shift exponent")
    }

    pub fn is_of_64_bits(&self) -> bool {
        self.words.contains("long")
    }
}

#[derive(Default)]
pub struct Sightings {
    /// The program went on after these.
    pub overflows: Vec<Sighting>,
    /// The one that ended it.
    pub last: Option<Sighting>,
}

/// The site and the words, if this line opens a report.
fn opening<'a>(line: &'a str, next: &'a str) -> Option<(&'a str, String)> {
    if let Some((site, words)) = line.split_once(": runtime error: ") {
        return Some((site, words.to_owned()));
    }
    // The library's assertions are quoted so, and the user's own with a backtick.
    if let Some((_, rest)) = line.split_once(": Assertion '") {
        return Some(("", format!("the library's assertion '{}", rest.trim_end_matches('.'))));
    }
    if let Some((_, site)) =
        line.split_once(" panicked at ").filter(|_| next.ends_with("with overflow"))
    {
        return Some((site, next.to_owned()));
    }
    let (_, rest) = line.split_once("ERROR: AddressSanitizer: ")?;
    Some(("", rest.split([' ', ':']).find(|word| *word != "attempting")?.to_owned()))
}

fn line_of(text: &str, file: &str) -> Option<u32> {
    lines_in(text, &format!("{MAIN_SEPARATOR}{file}:")).next()
}

/// The library's debug mode wraps its report over several lines, and names none of the user's.
fn of_debug_mode(text: &str) -> Option<Sighting> {
    let (_, report) = text.split_once("rror: attempt to")?;
    let words = Vec::from_iter(report.split('.').next()?.split_whitespace()).join(" ");
    Some(Sighting { words: format!("an attempt to {words}"), line: None, site: String::new() })
}

/// `file` is the name of the solution's source.
pub fn read(stderr: &[u8], file: &str) -> Sightings {
    let (text, mut sightings) = (String::from_utf8_lossy(stderr), Sightings::default());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let opened =
            opening(line, lines.peek().unwrap_or(&"")).filter(|_| sightings.last.is_none());
        if let Some((site, words)) = opened {
            let sighting = Sighting { words, line: None, site: site.to_owned() };
            match OVERFLOWS.iter().any(|start| sighting.words.starts_with(start)) {
                true => sightings.overflows.push(sighting),
                false => sightings.last = Some(sighting),
            }
        }
        // The first of the solution's lines in a report is the innermost.
        if let Some(open) = sightings.last.as_mut().or(sightings.overflows.last_mut()) {
            open.line = open.line.or_else(|| line_of(line, file));
        }
    }
    sightings.last = sightings.last.or_else(|| of_debug_mode(&text));
    sightings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_report_gets_its_own_innermost_line() {
        let stderr = "debug\n/lib/numeric.h:141:9: runtime error: signed integer overflow: 2 + 1 in type 'long int'\n\
            #0 0x1 in accumulate /lib/numeric.h:141\n#1 0x2 in main /p/d.cpp:7\n\
            /lib/vector.h:9: operator[]: Assertion '__n < this->size()' failed.\n\
            ==1==ERROR: AddressSanitizer: ABRT on unknown address\n#4 0x3 in f /p/d.cpp:14\n#5 0x4 in main /p/d.cpp:20";
        let Sightings { overflows, last } = read(stderr.as_bytes(), "d.cpp");
        assert_eq!(
            (overflows.len(), overflows[0].line, overflows[0].is_of_64_bits()),
            (1, Some(7), true)
        );
        let last = last.unwrap();
        assert_eq!((last.line, last.meaning().unwrap().kind), (Some(14), Kind::OutOfBounds));
    }

    #[test]
    fn a_users_assert_and_a_filled_index_are_no_findings_of_the_sanitizer() {
        let reports = [
            "main: /p/d.c:3: main: Assertion `size()' failed.\n==1==ERROR: AddressSanitizer: ABRT on unknown address",
            "/p/d.c:3:1: runtime error: index -16843010 out of bounds for type 'int [5]'",
        ];
        for stderr in reports {
            assert!(read(stderr.as_bytes(), "d.c").last.unwrap().meaning().is_none(), "{stderr}");
        }
    }
}
