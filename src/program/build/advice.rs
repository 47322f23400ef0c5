//! Sources that would build into another program than was meant, and what to do about a failed build.

use std::path::Path;

use anyhow::{Error, Result, anyhow, ensure};

use super::Built;
use crate::input::{NOT_UTF8, decode};
use crate::program::language::{Language, Tool};
use crate::program::process::os::{Native, System};
use crate::program::snapshot::Snapshot;
use crate::program::source::{Part, parts};

const LIBRARIES: [(&str, &str); 4] = [
    (
        "atcoder/",
        "get the AtCoder Library from github.com/atcoder/ac-library, and give its folder with --include",
    ),
    (
        "testlib.h",
        "get it from github.com/MikeMirzayanov/testlib, and put it beside the source or in an --include folder",
    ),
    ("boost/", "install Boost, such as libboost-dev"),
    ("ext/", "it is part of GCC's library, so install g++ and set CXX to it"),
];

const SIGNS_OF_A_MISSING_CRATE: [&str; 4] =
    ["unlinked crate", "undeclared crate", "missing crate", "can't find crate"];

/// Whether the word is a `long`, or takes one, though it does not say so.
fn implies_long(word: &str) -> bool {
    const NAMES: [&str; 6] = ["LONG_MAX", "LONG_MIN", "ULONG_MAX", "atol", "stol", "stoul"];
    const BUILT_INS: [&str; 5] = ["clzl", "ctzl", "ffsl", "parityl", "popcountl"];
    let digits = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let is_literal = digits.parse::<u64>().is_ok() && word.matches(['l', 'L']).count() == 1;
    is_literal
        || NAMES.contains(&word)
        || word.strip_prefix("__builtin_").is_some_and(|name| BUILT_INS.contains(&name))
}

fn has_bare_long(text: &str, language: &Language) -> bool {
    let code = parts(text, language.comments).into_iter().filter(|(part, _)| *part == Part::Code);
    // With its point, 0.5L is no whole number.
    let is_gap = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '.';
    let words = code.flat_map(|(_, code)| code.split(is_gap));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let mut types =
        words.chunk_by(|word, next| *word == "long" && ["long", "double"].contains(next));
    types.any(|words| words == ["long"]) || words.iter().any(|word| implies_long(word))
}

/// What the source uses that means one thing on Windows and another elsewhere, and what to write.
pub fn portability(built: &Built) -> Option<&'static str> {
    let Built { text, language, .. } = built;
    if Native::HAS_MINGW {
        let is_narrow = ["c", "c++"].contains(&language.name) && has_bare_long(text, language);
        return is_narrow.then_some(
            "long, which has 32 bits on Windows and 64 on most judges; write long long or int, and 1LL for 1L",
        );
    }
    let is_foreign = text.contains("%I64") && !text.contains("%ll");
    is_foreign.then_some("%I64d, which means a 64-bit number only on Windows; write %lld")
}

pub fn check_source(bytes: &[u8], language: &Language) -> Result<()> {
    let text = decode(bytes);
    let matters = |(part, text): (Part, &str)| match part {
        // A character of GBK or Shift JIS may end in a backslash's byte, which joins the next line to the comment.
        Part::Comment => text.trim_end().ends_with("\u{fffd}\\"),
        _ => text.contains(char::REPLACEMENT_CHARACTER),
    };
    let is_readable = match (str::from_utf8(bytes), language.encoding_mark) {
        (Ok(text), _) => {
            !text.starts_with('\0') && !text.get(1..).is_some_and(|rest| rest.starts_with('\0'))
        }
        (_, Some(mark)) => {
            text.lines().take(2).any(|line| line.starts_with('#') && line.contains(mark))
        }
        // Only a copy can be made UTF-8 for the compiler.
        _ if encoding_rs::Encoding::for_bom(bytes).is_some_and(|(_, length)| length == 2) => {
            language.copy_as.is_some()
        }
        _ => !parts(&text, language.comments).into_iter().any(matters),
    };
    ensure!(is_readable, NOT_UTF8);
    let Tool { variable, names, .. } = language.tool;
    let first_line = text.lines().next().unwrap_or("");
    let names_version_2 = first_line.starts_with("#!")
        && ["python2", "pypy2"].iter().any(|name| first_line.contains(name));
    ensure!(
        !names_version_2 || std::env::var_os(variable).is_some(),
        "its first line asks for Python 2, which {} would run wrongly; install that and set {variable} to it, or remove the line",
        names[0]
    );
    Ok(())
}

/// Refuses a class as LeetCode has it, which only that site's hidden code calls.
pub fn require_main(snapshot: &Snapshot, language: &Language) -> Result<()> {
    let texts = Vec::from_iter(snapshot.files().map(|(_, bytes)| decode(bytes)));
    let parts = texts.iter().flat_map(|text| parts(text, language.comments));
    let code = parts.filter(|(part, _)| *part == Part::Code).map(|(_, code)| code);
    let is_gap = |sign: char| !sign.is_alphanumeric() && sign != '_';
    let words =
        Vec::from_iter(code.flat_map(|code| code.split(is_gap)).filter(|word| !word.is_empty()));
    let has_class = words.windows(2).any(|pair| matches!(pair, ["class" | "impl", "Solution"]));
    let has = |signs: &[&str]| words.iter().any(|word| signs.contains(word));
    // A script needs no main, but it has to read its input.
    let is_script = language.run.contains(&"{source}");
    let is_program =
        has(&["main"]) || is_script && has(&["input", "stdin", "open", "read", "readFileSync"]);
    ensure!(
        is_program || !has_class,
        "it has a class Solution and no main, as on LeetCode; add a main that reads the input, calls the class and prints the answer"
    );
    Ok(())
}

/// In place of javac's errors, if they name a class or a package that lies beside the source.
pub fn for_several_files(error: Error, source: &Path) -> Error {
    let messages = error.to_string();
    let other = messages.lines().find_map(|line| {
        let name = match Vec::from_iter(line.split_whitespace())[..] {
            [.., "package", package, "does", "not", "exist"] => package.replace('.', "/"),
            ["symbol:", "class" | "variable", class] => format!("{class}.java"),
            _ => return None,
        };
        Some(source.with_file_name(name)).filter(|other| other.exists() && other != source)
    });
    let Some(other) = other else { return error };
    anyhow!(
        "{} uses {}, and a Java program must be one file, as on a judge; copy the classes that it needs into it",
        source.display(),
        other.display()
    )
}

/// A line to add to the compiler's messages, if they say that something is missing.
pub fn for_failure(messages: &str) -> String {
    if messages.contains("Resource temporarily unavailable") {
        return format!("\n{}", crate::program::process::NO_PROCESS);
    }
    if SIGNS_OF_A_MISSING_CRATE.iter().any(|sign| messages.contains(sign)) {
        return "\nA Rust source is built without crates; build it with cargo, and name the executable".to_owned();
    }
    let missing = messages.lines().find_map(|line| {
        let rest = line.split_once("fatal error: ")?.1;
        rest.strip_suffix(": No such file or directory")
            .or_else(|| rest.strip_prefix('\'')?.strip_suffix("' file not found"))
    });
    let Some(header) = missing else { return String::new() };
    let known = LIBRARIES.iter().find(|(start, _)| header.starts_with(start));
    format!(
        "\n{header} was not found: {}",
        known.map_or("give its folder with --include", |known| known.1)
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_long_that_stands_alone_is_narrow() {
        let cpp = crate::program::language::by_name("c++").unwrap();
        assert!(!super::has_bare_long("long long a; long double b; int along; // a long day", cpp));
        assert!(super::has_bare_long("long long a; unsigned long int b;", cpp));
        for code in ["1L << 40", "1ul << k", "best = LONG_MAX", "__builtin_popcountl(x)"] {
            assert!(super::has_bare_long(code, cpp), "{code}");
        }
        for code in ["1LL << 40", "0.5L + 1e9L", "LLONG_MAX", "__builtin_popcountll(x)", "a[l]"] {
            assert!(!super::has_bare_long(code, cpp), "{code}");
        }
    }
}
