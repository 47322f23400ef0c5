//! A precompiled `bits/stdc++.h`. Making it takes as long as two builds, so that waits until a
//! second run needs it: by then the user is editing and running again.

use std::fs;
use std::path::PathBuf;

use anyhow::ensure;

use super::cache::{Cache, Key};
use super::language::Language;
use super::toolchain::{Blanks, run_tool};
use crate::text::lines;

/// A precompiled header serves only the first `#include` of it. A later one finds this beside it.
const ONWARD: &str = "#include_next <bits/stdc++.h>\n";

/// A folder with our own `bits/stdc++.h`, to be searched after the compiler's.
pub fn stand_in(cache: &Cache) -> anyhow::Result<PathBuf> {
    const HEADER: &str = include_str!("stdc++.h");
    cache.find_or_build(&Key::default().with(HEADER), |out| {
        fs::create_dir_all(out.join("include/bits"))?;
        Ok(fs::write(out.join("include/bits/stdc++.h"), HEADER)?)
    })
}

/// The header folder that holds it, if it is of use to `source`.
pub fn precompiled(
    cache: &Cache,
    language: &Language,
    source: &[u8],
    blanks: &Blanks,
    tool_key: Key,
) -> Option<PathBuf> {
    let (include, compile) = language.prelude?;
    // A macro or a pragma before it could change what the header means.
    let first = lines(source).map(<[u8]>::trim_ascii).find(|line| line.starts_with(b"#"))?;

    let mut blanks = blanks.clone();
    blanks.set("dialect", language.dialects.first());
    ["source", "out"].into_iter().for_each(|name| blanks.set(name, [""]));
    let key = tool_key.with(ONWARD).with_words(blanks.fill(compile));
    let essence =
        |line: &[u8]| Vec::from_iter(line.iter().copied().filter(|byte| !b" <>\"".contains(byte)));
    let is_first = essence(first) == essence(include.as_bytes());
    if !is_first || !cache.was_wanted_before(&key) {
        return None;
    }
    let built = cache.find_or_build(&key, |out| {
        fs::create_dir(out.join("bits"))?;
        fs::write(out.join("bits/stdc++.h"), ONWARD)?;
        fs::write(out.join("prelude.h"), include)?;
        blanks.set("source", [out.join("prelude.h")]);
        blanks.set("out", [out]);
        ensure!(run_tool(blanks.fill(compile))?.status.success(), "it does not compile");
        Ok(())
    });
    built.ok()
}
