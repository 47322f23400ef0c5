//! Programs that read and write named files, as USACO's once did.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, bail};
use rustc_hash::FxBuildHasher;

use super::Program;
use super::execute::are_alike;
use super::language::Language;
use super::process::{Files, Job};
use super::syntax::parts::literals;
use crate::engine::{Call, Run, Verdict};

const INPUT_ENDINGS: [&str; 4] = [".in", ".inp", ".txt", ".dat"];
const OUTPUT_ENDINGS: [&str; 3] = [".out", ".ans", ".ok"];
const MOST_NAMES: usize = 40;
/// How long to wait for a run with the files, and for one without. The gap keeps a slow run from passing for either.
const WAITS: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(1)];

/// Whether a program's outputs have varied while it had no files, which shows that it needs none.
#[derive(Default)]
pub(super) struct Outputs {
    /// There is one for each kind of start, since unread variables hold other values in each.
    first: [OnceLock<u64>; 3],
    have_varied: OnceLock<()>,
}

impl Outputs {
    pub(super) fn add(&self, run: &Run) {
        if run.fault.is_none() && self.have_varied.get().is_none() {
            let hash = FxBuildHasher.hash_one(run.output.bytes());
            if *self.first[run.start as usize].get_or_init(|| hash) != hash {
                _ = self.have_varied.set(());
            }
        }
    }
}

/// The file names in a source, whole or put together as in `name + ".in"`.
fn named_in(text: &str, language: &Language) -> Files {
    let is_plain = |word: &&str| {
        word.len() < 64 && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let words: Vec<&str> = literals(text, language.comments).filter(is_plain).collect();
    let ends = |word: &str, endings: &[&str]| {
        endings.iter().any(|ending| word.to_lowercase().ends_with(ending))
    };
    let mut names = BTreeSet::new();
    for word in
        words.iter().filter(|word| ends(word, &INPUT_ENDINGS) || ends(word, &OUTPUT_ENDINGS))
    {
        let stems = words.iter().filter(|stem| !stem.is_empty() && !stem.contains('.'));
        match word.starts_with('.') {
            true => names.extend(stems.take(MOST_NAMES).map(|stem| format!("{stem}{word}"))),
            false => _ = names.insert(word.to_string()),
        }
    }
    let is_output =
        |name: &String| ends(name, &OUTPUT_ENDINGS) || name.to_lowercase().starts_with("out");
    let (outputs, inputs) = names.into_iter().partition(is_output);
    Files { inputs, outputs, prefers_stdout: true }
}

impl Program {
    /// A cold run in which each input file that the source names holds the input too, as at its owner's.
    pub fn run_with_own_files(&self, stdin: &[u8]) -> Result<Run> {
        let named = named_in(self.text(), self.built.language);
        let in_scratch = (!self.environment.stays_in_current_folder).then_some(&named);
        let files = self.files.as_ref().or(in_scratch);
        self.execute(&Job { stdin, files, ..Job::default() }, Call::EXACT)
    }

    /// Most such names are in code that a judge never runs, so it is tried with the files and without.
    pub(super) fn require_no_files(&self, stdin: &[u8]) -> Result<()> {
        let mut files = named_in(self.text(), self.built.language);
        files.inputs.retain(|name| !self.built.files.iter().any(|own| own.join(name).exists()));
        if self.environment.stays_in_current_folder
            || self.files.is_some()
            || files.inputs.len() + files.outputs.len() == 0
            || self.outputs.have_varied.get().is_some()
        {
            return Ok(());
        }
        let run = |files: Option<&Files>| {
            let call = Call { wait: Some(WAITS[usize::from(files.is_none())]), ..Call::EXACT };
            self.execute(&Job { stdin, files, ..Job::default() }, call)
        };
        let with = run(Some(&files))?;
        if with.fault.as_ref().is_some_and(|fault| fault.verdict == Verdict::TimeLimit) {
            return Ok(());
        }
        let without = run(None)?;
        if are_alike(&with, &without)
            || !are_alike(&with, &run(Some(&files))?)
            || !are_alike(&without, &run(None)?)
        {
            return Ok(());
        }
        // A program that takes a file only if it is there still heeds the standard streams.
        let call = Call { wait: Some(WAITS[0]), ..Call::EXACT };
        if without.output != self.execute(&Job::default(), call)?.output {
            return Ok(());
        }
        // Of several guesses, the one that it needs.
        let suffices = |name: &&String| {
            let only = Files { inputs: vec![name.to_string()], ..files.clone() };
            run(Some(&only)).is_ok_and(|run| are_alike(&run, &with))
        };
        let input = files.inputs.iter().find(suffices);
        let stem = |name: &str| name.split('.').next().map(str::to_owned);
        let output = files
            .outputs
            .iter()
            .min_by_key(|name| stem(name) != input.and_then(|input| stem(input)));
        let flags = [("--input-file", input), ("--output-file", output)]
            .map(|(flag, name)| name.map_or(String::new(), |name| format!(" {flag} {name}")));
        let (name, judge) = (&self.name, self.built.judge);
        if self.text().contains("ONLINE_JUDGE") && !judge.macros.contains(&"ONLINE_JUDGE") {
            let judge = judge.title;
            bail!(
                "{name} opens files unless ONLINE_JUDGE is defined, and {judge} does not define it; write #ifdef LOCAL, or remove that code"
            );
        }
        bail!("{} uses files in place of the standard streams; give{}", self.name, flags.concat())
    }
}
