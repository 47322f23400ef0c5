//! Compiles a source in the first dialect that accepts it.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::toolchain::{Blanks, run_tool};
use super::{COLD_ONLY, DIALECT, advice, errors};
use crate::program::language::Language;
use crate::program::process::Finished;

/// How the linkers of GCC, clang and Rust say that they have failed.
const LINK_FAILURES: [&str; 3] = ["ld returned", "linker command", "linking with"];
/// MinGW keeps what `std::println` needs in a library of its own.
const IN_EXPERIMENTAL_LIBRARY: &str = "__write_to_terminal";

/// Where linking fails, it gives up linking statically, and only then the warm server.
fn compile_and_link(language: &Language, blanks: &mut Blanks, out: &Path) -> Result<Finished> {
    let says = |finished: &Finished, words: &str| {
        !finished.status.success()
            && memchr::memmem::find(&finished.stderr, words.as_bytes()).is_some()
    };
    let mut finished = run_tool(blanks.fill(language.compile))?;
    if says(&finished, IN_EXPERIMENTAL_LIBRARY) {
        blanks.set("extra", blanks.fill(&["{extra}", "-lstdc++exp"]));
        finished = run_tool(blanks.fill(language.compile))?;
    }
    for part in ["static", "link"] {
        if !blanks.get(part).is_empty() && LINK_FAILURES.iter().any(|words| says(&finished, words))
        {
            blanks.set(part, [""; 0]);
            if part == "link" {
                fs::write(out.join(COLD_ONLY), "")?;
            }
            finished = run_tool(blanks.fill(language.compile))?;
        }
    }
    Ok(finished)
}

/// If none compiles, the error is the shortest: the one from the dialect that fits best.
pub fn try_dialects(
    language: &Language,
    dialects: &[&str],
    source: &str,
    mut blanks: Blanks,
    out: &Path,
) -> Result<()> {
    let mut messages = Vec::new();
    for dialect in dialects {
        blanks.set("dialect", dialect.split(' '));
        let finished = compile_and_link(language, &mut blanks, out)?;
        if finished.status.success() {
            return Ok(fs::write(out.join(DIALECT), dialect)?);
        }
        let message =
            String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
        let is_hopeless = errors::is_plain_mistake(&message, source);
        messages.push(message);
        if is_hopeless {
            break;
        }
    }
    // An old compiler's ignorance of a dialect says nothing of the source.
    let rank = |message: &String| (errors::is_unknown_option(message), message.len());
    let shortest = messages.into_iter().min_by_key(rank).unwrap_or_default();
    let shown = errors::first_error_first(&shortest) + &advice::for_failure(&shortest);
    bail!(errors::CompileError { shown, messages: shortest })
}
