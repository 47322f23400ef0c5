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
    /// The sample as a problem of its own, to look for on a page that is pasted later.
    alone: Identity,
    /// It is one of the statement's, or there is no statement, so it is no test of the user's own making.
    is_official: bool,
}

/// The problem that a file last ran with.
#[derive(Clone, Copy, PartialEq)]
pub enum User {
    ThisProblem,
    /// There was no page then, and the solution has been rewritten since. That is enough to set aside
    /// a stored answer, which could accuse a right solution, but not a helper, which the samples test.
    PerhapsAnother,
    Another,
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
                alone: Identity::new("", [(&input[..], &answer[..])].into_iter()),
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

    /// Whether the problem's page has this sample.
    pub fn has_sample(&self, sample: &StoredCase) -> bool {
        let (Some(identity), Ok(input), Ok(answer)) =
            (&self.identity, sample.input(), sample.answer())
        else {
            return false;
        };
        identity.has_sample(&input, &answer.unwrap_or_default())
    }

    /// Which problem an earlier occasion was about. `None` if nothing shows either way.
    fn user_on(&self, earlier: &Self) -> Option<User> {
        let gone = earlier.solution_lines.difference(&self.solution_lines).count();
        let is_rewritten = !self.solution_lines.is_empty()
            && gone >= (earlier.solution_lines.len() / 5).clamp(1, LINES_OF_A_REWRITE);
        // A typo is in the input or in the answer, and not in both.
        if let (Some(old), Some(new)) = (&earlier.first_sample, &self.first_sample)
            && old.is_official
            && old.name == new.name
            && old.input != new.input
            && old.answer != new.answer
            && is_rewritten
            && !(new.is_official && self.identity.is_some())
        {
            return Some(User::Another);
        }
        let identity = self.identity.as_ref()?;
        let old_sample =
            earlier.first_sample.as_ref().map(|sample| identity.is_same_problem(&sample.alone));
        match (&earlier.identity, old_sample) {
            (Some(old), _) if !identity.is_same_problem(old) => Some(User::Another),
            (Some(_), _) | (None, Some(true)) => Some(User::ThisProblem),
            (None, _) if !is_rewritten => None,
            (None, Some(false)) => Some(User::Another),
            (None, None) => Some(User::PerhapsAnother),
        }
    }
}

impl History {
    pub fn of(folder: &Path) -> Self {
        let name = format!("history-{}.json", corpus::id(whole_path(folder).as_bytes()));
        let file = Cache::open().ok().map(|cache| cache.folder().join(name));
        let read = |file: &PathBuf| parse_file(file, |text| Ok(serde_json::from_str(text)?)).ok();
        Self { uses: file.as_ref().and_then(read).unwrap_or_default(), file }
    }

    /// `None` if the file has not run since it was saved, or nothing shows with which problem.
    pub fn user_of(&self, path: &Path, now: &Occasion) -> Option<User> {
        if self.uses.is_empty() {
            return None;
        }
        let (name, stamp) = (whole_path(path), Stamp::of(path)?);
        let last = self.uses.iter().find(|earlier| earlier.files.get(&name) == Some(&stamp))?;
        now.user_on(&last.occasion)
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
