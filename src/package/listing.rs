//! Tells whose each file is, in a folder that may hold many problems. It goes by names, and reads no text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::editors::{self, DataFile};
use super::names::{is_attempt, is_capitalised, is_label, is_title, key, without_number, words};
use super::roles::{Part, Role, RoleWord, role_word};
use super::samples;
use crate::input::files_in;
use crate::program::language;
use crate::system;

/// No file of these kinds is a program, though a drive of Windows marks them all as executable.
pub const NOT_PROGRAMS: [&str; 11] =
    ["in", "out", "ans", "txt", "spec", "md", "h", "o", "class", "bak", "log"];

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    /// Its name without the extension, and that as a key.
    pub stem: String,
    pub key: String,
    pub role: Role,
    /// The word of its name that says its role.
    pub word: Option<&'static RoleWord>,
    /// The key of its problem; empty if it is named for none.
    pub owner: String,
    pub is_source: bool,
}

pub struct Listing {
    pub folder: PathBuf,
    pub folder_key: String,
    pub files: Vec<File>,
    pub editors_files: Vec<DataFile>,
    /// The keys of the sources, of the statements and specs, and of the sources that an editor has data for.
    sources: BTreeSet<String>,
    described: BTreeSet<String>,
    fetched: BTreeSet<String>,
    pub statements: BTreeSet<String>,
    /// The user has named the folder as one problem, so no name in it is a title.
    pub is_one_problem: bool,
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Without the `./` of a file in the current folder.
pub fn as_typed(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name of a folder, even one written as `.`.
pub fn folder_name(folder: &Path) -> String {
    let named = if folder.file_name().is_some() {
        folder.to_owned()
    } else {
        folder.canonicalize().unwrap_or_default()
    };
    name_of(&named)
}

/// The folder, and those in which a problem of it may have samples or an editor's data.
pub fn watched_folders(folder: &Path) -> Vec<PathBuf> {
    samples::FOLDERS
        .iter()
        .map(|nested| folder.join(nested))
        .chain(editors::folders(folder))
        .collect()
}

impl File {
    /// Any file that is nothing else counts as a solution, until its name is looked at.
    fn new(path: PathBuf, is_source: bool) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let role = match extension.to_str().unwrap_or_default() {
            _ if is_source => Role::Solution,
            _ if samples::answer_paths(&path).is_some() => Role::Sample,
            "html" | "htm" | "md" | "txt" => Role::Statement,
            "spec" => Role::Part(Part::Spec),
            "toml" => Role::Settings,
            _ => Role::Solution,
        };
        let stem = stem_of(&path);
        Self { key: key(&stem), owner: key(&stem), stem, path, role, word: None, is_source }
    }

    /// Of two files for one role, the lesser is taken.
    pub fn preference(&self) -> (Option<usize>, &str) {
        (self.word.and_then(RoleWord::place_in_table), &self.key)
    }

    pub fn is_solution(&self) -> bool {
        self.is_source && self.role == Role::Solution
    }

    pub fn is_executable(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        NOT_PROGRAMS.iter().all(|&other| extension != other) && system::is_executable(&self.path)
    }
}

impl Listing {
    /// The `solution` is listed as a source, though it be none or not exist.
    pub fn of(folder: &Path, solution: Option<&Path>, is_one_problem: bool) -> Result<Self> {
        let mut paths = files_in(folder)?;
        let solution = solution.and_then(Path::file_name).map(|name| folder.join(name));
        paths.extend(solution.clone().filter(|solution| !paths.contains(solution)));
        for nested in samples::FOLDERS {
            paths.extend(
                files_in(&folder.join(nested))?
                    .into_iter()
                    .filter(|path| samples::answer_paths(path).is_some()),
            );
        }
        let is_source = |path: &PathBuf| {
            language::by_extension(path).is_some() || Some(path) == solution.as_ref()
        };
        let files =
            Vec::from_iter(paths.iter().map(|path| File::new(path.clone(), is_source(path))));
        let keys_of = |is_wanted: fn(&File) -> bool| {
            files.iter().filter(|file| is_wanted(file)).map(|file| file.key.clone()).collect()
        };
        let editors_files = editors::list(folder);
        let mut listing = Self {
            folder: folder.to_owned(),
            folder_key: key(&folder_name(folder)),
            sources: keys_of(|file| file.is_source),
            described: keys_of(|file| {
                matches!(file.role, Role::Statement | Role::Part(Part::Spec))
            }),
            statements: keys_of(|file| file.role == Role::Statement),
            fetched: editors_files.iter().filter_map(DataFile::source_key).collect(),
            files: Vec::new(),
            editors_files,
            is_one_problem,
        };
        listing.files = files.into_iter().map(|file| listing.identified(file)).collect();
        Ok(listing)
    }

    fn identified(&self, mut file: File) -> File {
        match file.role {
            Role::Solution => match self.named_role(&file) {
                Some((owner, word)) => {
                    (file.owner, file.word, file.role) = (owner, Some(word), word.role)
                }
                None => file.owner = self.problem_of(&file.stem),
            },
            Role::Sample => file.owner = self.owner_of_sample(&file.stem),
            Role::Statement if file.key == "statement" => file.owner.clear(),
            Role::Settings if file.key == "problem" => file.owner.clear(),
            _ => {}
        }
        // A solution with a statement or a spec of its own is a problem of its own, whatever it is called.
        if file.is_solution() && self.described.contains(&file.key) {
            file.owner = file.key.clone();
        }
        file
    }

    pub fn has_source(&self, key: &str) -> bool {
        self.sources.contains(key)
    }

    fn is_known(&self, key: &str) -> bool {
        self.sources.contains(key) || self.described.contains(key)
    }

    /// The problem and the role's word in a name such as `d_brute`, `gen_d` or `checker`.
    fn named_role(&self, file: &File) -> Option<(String, &'static RoleWord)> {
        let words = words(&file.stem);
        let is_helper =
            |name: &str| role_word(name).is_some_and(|word| word.role != Role::Solution);
        if let [(_, first), (_, name)] = words[..]
            && is_helper(first)
            && role_word(name).is_none()
            && self.has_source(&key(name))
        {
            return Some((key(name), role_word(first)?));
        }
        // In `sol_brute`, the first word names the problem.
        for at in (1..words.len()).chain(0..words.len().min(1)) {
            let Some(word) = role_word(words[at].1) else { continue };
            let owner = key(words[at].0);
            let has_owner =
                at == 0 || !is_helper(&owner) && (self.is_known(&owner) || is_label(&owner));
            if has_owner && !self.is_of_a_title(file, word, &words[at..]) {
                return Some((owner, word));
            }
        }
        None
    }

    /// `A_Good_Pairs` is a title, and so is `B_Generator` unless there is a `B` for it to serve.
    /// `rest` is the name from the role's word on.
    fn is_of_a_title(&self, file: &File, word: &RoleWord, rest: &[(&str, &str)]) -> bool {
        let (before, text) = rest[0];
        let is_further =
            |word: &str| !without_number(word).is_empty() && !word.eq_ignore_ascii_case("force");
        let has_further_words = rest[1..].iter().any(|(_, word)| is_further(word));
        let looks_like_one =
            is_capitalised(text) && !before.ends_with("__") && !self.is_one_problem;
        if has_further_words {
            return looks_like_one || word.is_weak;
        }
        looks_like_one
            && !before.is_empty()
            && (!self.is_known(&key(before)) || self.is_fetched(&file.key))
    }

    /// `d` for `d_fast`, which is another try at it. Any other source is a problem of its own.
    fn problem_of(&self, stem: &str) -> String {
        let (words, own) = (words(stem), key(stem));
        for at in (1..words.len()).rev() {
            let (base, rest) = (key(words[at].0), &words[at..]);
            // `A_Copy` and `Range_Sum_2` may be titles, as they surely are if an editor has fetched them.
            let may_be_a_title = rest.iter().all(|(_, word)| !word.starts_with(char::is_lowercase));
            let is_a_try = match (self.has_source(&base), self.described.contains(&base)) {
                (true, _) if is_label(&base) && !is_title(words[at].0, rest) => true,
                (true, _) => is_attempt(rest) && !(may_be_a_title && self.fetched.contains(&own)),
                (false, is_described) => is_described && is_attempt(rest) && !may_be_a_title,
            };
            if is_a_try {
                return base;
            }
        }
        // cf-tool names a second try `a1.cpp`, in the folder `a`.
        let base = without_number(&own);
        if base == self.folder_key && self.has_source(base) { base.to_owned() } else { own }
    }

    /// `d` for `d_1`, `d_input1` and `d2`; nobody for `sample-1` and `in1`.
    fn owner_of_sample(&self, stem: &str) -> String {
        let (words, own) = (words(stem), key(stem));
        // The source that an editor saved `B_Title_1.in` or `c_1.in` for may be gone.
        let is_owner = |at: &usize| {
            let (start, is_last) = (words[*at].0, *at == words.len() - 1);
            let has_letter = words[0].1.contains(char::is_alphabetic) && is_label(&key(words[0].1));
            self.is_known(&key(start))
                || has_letter && (*at == 1 || is_last && is_title(words[0].1, &words[1..*at]))
        };
        let numbered = without_number(&own);
        match (1..words.len()).rev().find(is_owner) {
            _ if self.is_known(&own) => own,
            Some(at) => key(words[at].0),
            None if is_label(numbered) && self.is_known(numbered) => numbered.to_owned(),
            None => String::new(),
        }
    }

    pub fn solutions(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.is_solution())
    }

    pub fn is_fetched(&self, key: &str) -> bool {
        self.fetched.contains(key)
    }
}
