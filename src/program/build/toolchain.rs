//! Finds a language's tools, and fills in the blanks of its commands.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::language::{Tool, Words};
use crate::program::process::{Environment, Finished, Job, Limits, Runner};

/// What each `{name}` of a command stands for.
#[derive(Clone, Default)]
pub struct Blanks(Vec<(&'static str, Vec<OsString>)>);

impl Blanks {
    pub fn set(
        &mut self,
        name: &'static str,
        words: impl IntoIterator<Item = impl Into<OsString>>,
    ) {
        self.0.retain(|(known, _)| *known != name);
        self.0.push((name, words.into_iter().map(Into::into).collect()));
    }

    fn get(&self, name: &str) -> &[OsString] {
        self.0.iter().find(|(known, _)| *known == name).map_or(&[], |(_, words)| words)
    }

    /// A blank that is a whole word may become any number of words. What is filled in is never
    /// looked at again, so a file name may hold anything.
    pub fn fill(&self, command: Words) -> Vec<OsString> {
        let fill_word =
            |word: &str| match word.strip_prefix('{').and_then(|word| word.strip_suffix('}')) {
                Some(name) if !name.contains('}') => self.get(name).to_vec(),
                _ => {
                    let mut filled = OsString::new();
                    for (at, part) in word.split(['{', '}']).enumerate() {
                        match at % 2 {
                            0 => filled.push(part),
                            _ => self.get(part).iter().for_each(|value| filled.push(value)),
                        }
                    }
                    vec![filled]
                }
            };
        command.iter().copied().flat_map(fill_word).collect()
    }
}

/// The words of an environment variable, split as a shell would.
pub fn words_of(variable: &str) -> Result<Vec<String>> {
    let text = std::env::var(variable).unwrap_or_default();
    shlex::split(&text).with_context(|| format!("{variable} has an unclosed quote"))
}

/// The tool's path, and any arguments that its variable adds.
pub fn find(tool: &Tool) -> Result<Vec<OsString>> {
    let Tool { variable, names, package } = tool;
    let locate =
        |name: &str| which::which(name).ok().and_then(|path| std::path::absolute(path).ok());
    let whole = std::env::var(variable).ok().and_then(|value| locate(&value));
    let chosen = if whole.is_some() { Vec::new() } else { words_of(variable)? };
    let advice = || match chosen.first() {
        Some(name) => anyhow!(
            "{variable} names {name}, which was not found; install {package}, or unset {variable}"
        ),
        None => anyhow!("{} was not found; install {package}, or set {variable}", names[0]),
    };
    let usual = || names.iter().copied().find_map(locate);
    let path = whole
        .or_else(|| chosen.first().map_or_else(usual, |name| locate(name)))
        .ok_or_else(advice)?;
    Ok([path.into()].into_iter().chain(chosen.into_iter().skip(1).map(OsString::from)).collect())
}

/// Runs a compiler, contained like any program so that it cannot outlive an interrupted run.
pub fn run_tool(command: Vec<OsString>) -> Result<Finished> {
    let limits = Limits::new(Duration::from_secs(300), 8 << 30, 64 << 20);
    let environment = Environment { stays_in_current_folder: true, ..Environment::default() };
    let tool = PathBuf::from(&command[0]);
    let finished =
        Runner::new(environment)?.start_cold(command, &Job::default(), limits)?.wait(&|| false);
    finished.with_context(|| format!("cannot run {}", tool.display()))
}
