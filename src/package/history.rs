//! Which problem each of a folder's files last ran with, so that none of them goes on to judge another.
//!
//! It is kept in the cache, since a run writes nothing into the user's folder but the corpus.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::corpus::{self, Identity, StoredCase};
use crate::input::{Stamp, parse_file, read_file, write_file};
use crate::program::Cache;

/// A fix replaces fewer lines of a solution than this, and fewer than a fifth of them.
const LINES_OF_A_REWRITE: usize = 4;

/// What shows which problem a run is about.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Occasion {
    pub identity: Option<Identity>,
    /// An editor that fetches a problem writes over the first sample's files, and leaves no other sign.
    first_sample: Option<FirstSample>,
    solution_lines: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct FirstSample {
    name: String,
    input: String,
    answer: String,
    /// It is one of the statement's, or there is no statement, so it is no test of the user's own making.
    is_official: bool,
}

#[derive(Default)]
pub struct History {
    file: Option<PathBuf>,
    uses: Vec<Use>,
}

#[derive(Serialize, Deserialize)]
struct Use {
    occasion: Occasion,
    files: BTreeMap<String, Stamp>,
}

fn whole_path(path: &Path) -> String {
    path.canonicalize().unwrap_or_default().to_string_lossy().into_owned()
}

impl Occasion {
    pub fn new(
        identity: Option<Identity>,
        first_sample: Option<&StoredCase>,
        solution: Option<&Path>,
    ) -> Self {
        let described = |sample: &StoredCase| {
            let (input, answer) = (sample.input().ok()?, sample.answer().ok()??);
            Some(FirstSample {
                name: whole_path(&sample.path),
                is_official: identity
                    .as_ref()
                    .is_none_or(|known| known.has_sample(&input, &answer)),
                input: corpus::id_of_lines(input.trim_ascii()),
                answer: corpus::id_of_lines(answer.trim_ascii()),
            })
        };
        let text = solution.and_then(|path| read_file(path).ok()).unwrap_or_default();
        let lines = crate::text::lines(&text).map(<[u8]>::trim_ascii);
        Self {
            first_sample: first_sample.and_then(described),
            solution_lines: lines.map(corpus::id).collect(),
            identity,
        }
    }

    /// `None` if nothing shows either way.
    fn is_another_problem_than(&self, earlier: &Self) -> Option<bool> {
        let gone = earlier.solution_lines.difference(&self.solution_lines).count();
        let is_rewritten = gone >= (earlier.solution_lines.len() / 5).clamp(1, LINES_OF_A_REWRITE);
        // A typo is in the input or in the answer, and not in both.
        if let (Some(old), Some(new)) = (&earlier.first_sample, &self.first_sample)
            && old.is_official
            && old.name == new.name
            && old.input != new.input
            && old.answer != new.answer
            && is_rewritten
            && !(new.is_official && self.identity.is_some())
        {
            return Some(true);
        }
        Some(!self.identity.as_ref()?.is_same_problem(earlier.identity.as_ref()?))
    }
}

impl History {
    pub fn of(folder: &Path) -> Self {
        let name = format!("history-{}.json", corpus::id(whole_path(folder).as_bytes()));
        let file = Cache::open().ok().map(|cache| cache.folder().join(name));
        let read = |file: &PathBuf| parse_file(file, |text| Ok(serde_json::from_str(text)?)).ok();
        Self { uses: file.as_ref().and_then(read).unwrap_or_default(), file }
    }

    /// Whether the file last ran with another problem. `None` if it has not run since it was saved, or nothing shows.
    pub fn is_of_another(&self, path: &Path, now: &Occasion) -> Option<bool> {
        if self.uses.is_empty() {
            return None;
        }
        let (name, stamp) = (whole_path(path), Stamp::of(path)?);
        let last = self.uses.iter().find(|earlier| earlier.files.get(&name) == Some(&stamp))?;
        now.is_another_problem_than(&last.occasion)
    }

    /// Notes that the files have run on this occasion, as they were when they had these stamps.
    pub fn record(
        folder: &Path,
        occasion: &Occasion,
        files: impl Iterator<Item = (PathBuf, Stamp)>,
    ) {
        let Self { file: Some(file), mut uses } = Self::of(folder) else { return };
        let files = BTreeMap::from_iter(files.map(|(path, stamp)| (whole_path(&path), stamp)));
        for earlier in &mut uses {
            earlier.files.retain(|name, stamp| {
                !files.contains_key(name) && Stamp::of(name.as_ref()) == Some(*stamp)
            });
        }
        uses.push(Use { occasion: occasion.clone(), files });
        uses.retain(|earlier| !earlier.files.is_empty());
        // Without the record, an old helper is still checked against the samples.
        _ = serde_json::to_vec(&uses).map(|json| write_file(&file, json));
    }
}
