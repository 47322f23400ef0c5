//! Parsers for the values of flags.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use crate::engine::{SEED_LIMIT, Shard};
use crate::program::LANGUAGES;

pub fn index(text: &str) -> Result<u64, String> {
    text.parse()
        .ok()
        .filter(|&number| number < SEED_LIMIT)
        .ok_or_else(|| "expected a whole number below 2^53".to_owned())
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let parse = || {
        let (part, parts) = text.split_once('/')?;
        let (part, parts): (u32, u32) = (part.parse().ok()?, parts.parse().ok()?);
        (1..=parts)
            .contains(&part)
            .then(|| Shard { remainder: u64::from(part - 1), parts: parts.into() })
    };
    parse().ok_or_else(|| "expected K/N with K from 1 to N, such as 2/8".to_owned())
}

/// With its file name forgotten, the flag would take the next argument: a program or an input.
pub fn report_path(path: PathBuf) -> Result<PathBuf, String> {
    let mut first = [b'<'];
    if path.is_file() {
        _ = File::open(&path).and_then(|mut file| file.read(&mut first));
    }
    (first == *b"<")
        .then_some(path)
        .ok_or_else(|| "that file holds something else, which would be lost".to_owned())
}

pub fn language() -> PossibleValuesParser {
    LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().into()
}
