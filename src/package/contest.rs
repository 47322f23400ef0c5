//! Tells whose each file is, in a folder that may hold a whole contest.
//!
//! A problem is known by its *stem*: `d` for `d.cpp`, `d.html`, `d_brute.py` and `d_1.in`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::input::entries;
use crate::program::language;
use crate::statement;

/// What follows a stem in the name of one of its programs.
const ROLES: [&str; 6] = ["brute", "naive", "gen", "check", "validator", "interactor"];
/// These start the names of a single problem's files, and so are no problem's stem.
const COMMON_NAMES: [&str; 9] =
    ["sol", "main", "correct", "wrong", "slow", "rejected", "singlegen", "statement", "problem"];
/// In the order in which they are preferred.
const STATEMENT_EXTENSIONS: [&str; 3] = ["html", "md", "txt"];

/// A file's name, as names are compared.
pub fn normal(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_")
}

fn stem_of(path: &Path) -> String {
    normal(path.file_stem().unwrap_or_default().as_ref())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_source(path: &Path) -> bool {
    language::by_extension(path).is_some()
}

fn is_statement(path: &Path) -> bool {
    STATEMENT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
        && statement::load(path).is_ok()
}

/// As contests number their problems: `d`, `d1` or `1850d`. Later letters are names, as `p` is.
fn is_letter(stem: &str) -> bool {
    let letters = stem.trim_matches(|character: char| character.is_ascii_digit());
    matches!(letters.as_bytes(), [b'a'..=b'o'])
}

/// `d` for `d_brute2`.
fn before_role(stem: &str) -> Option<&str> {
    let ends = ROLES.iter().filter_map(|role| stem.rfind(&format!("_{role}")));
    ends.max().map(|end| &stem[..end])
}

fn is_common(stem: &str) -> bool {
    ROLES.iter().chain(&COMMON_NAMES).any(|start| stem.starts_with(start))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}

/// The files that are named `stem`, with any extension.
fn named(stem: &Path) -> Vec<PathBuf> {
    let files = entries(folder_of(stem)).unwrap_or_default().into_iter();
    let matching = files.filter(|path| path.is_file() && stem_of(path) == normal(stem));
    matching.filter_map(|path| Some(stem.with_file_name(path.file_name()?))).collect()
}

/// `d.html`, `d.md` and `d.txt` for the stem `d`, apart from other texts of the user's.
pub fn own_statements(stem: &Path) -> Vec<PathBuf> {
    let mut paths = named(stem);
    paths.retain(|path| is_statement(path));
    paths
        .sort_by_key(|path| STATEMENT_EXTENSIONS.iter().position(|kind| has_extension(path, kind)));
    paths
}

/// The source that `stress d` means, if there is one.
pub fn source_named(name: &Path) -> Result<Option<PathBuf>> {
    let mut sources = named(name);
    sources.retain(|path| is_source(path));
    // The very spelling goes before another case of it, and C++ before another language.
    let preferences: [&dyn Fn(&Path) -> bool; 2] =
        [&|path| path.file_stem() == name.file_name(), &|path| has_extension(path, "cpp")];
    for is_preferred in preferences {
        if sources.iter().any(|path| is_preferred(path)) {
            sources.retain(|path| is_preferred(path));
        }
    }
    if let [first, second, ..] = sources.as_slice() {
        bail!(
            "{} may mean {} or {}; name the file",
            name.display(),
            first.display(),
            second.display()
        );
    }
    Ok(sources.pop())
}

/// A folder, as one solution sees it.
#[derive(Default)]
pub struct Contest {
    /// The solution's stem. Without a solution, every file is shared.
    own: Option<String>,
    /// The stems of the folder's other problems.
    others: BTreeSet<String>,
    /// It plainly holds several problems.
    pub is_mixed: bool,
}

impl Contest {
    /// A reference that the user names is of this problem, whatever it is called.
    pub fn new(files: &[PathBuf], solution: &Path, reference: Option<&Path>) -> Self {
        let has_parts = |stem: &str| files.iter().any(|path| is_part_of(stem, path));
        let mut stems = BTreeSet::new();
        for path in files {
            let stem = stem_of(path);
            match before_role(&stem).filter(|_| is_source(path)) {
                // `my_brute.py` shows no problem named `my`.
                Some(problem) => is_letter(problem) && stems.insert(problem.to_owned()),
                _ if is_source(path) && !is_common(&stem) => stems.insert(stem),
                // So that the solution genes.cpp is not taken for a generator.
                _ if !stem.starts_with("statement") && is_statement_of_a_part(path, files) => {
                    stems.insert(stem)
                }
                _ => false,
            };
        }
        // `d_fast.cpp` is another try at `d`, unless it has files of its own.
        let variants: Vec<String> = (stems.iter().filter(|stem| !has_parts(stem)))
            .filter(|stem| stems.iter().any(|base| stem.starts_with(&format!("{base}_"))))
            .cloned()
            .collect();
        stems.retain(|stem| !variants.contains(stem));
        let mut own = stem_of(solution);
        if !has_parts(&own) {
            let base = stems.iter().rfind(|base| own.starts_with(&format!("{base}_")));
            own = base.cloned().unwrap_or(own);
        }
        stems.retain(|stem| *stem != own && Some(stem) != reference.map(stem_of).as_ref());
        if is_letter(&own) && has_parts(&own) {
            let specs = files.iter().filter(|path| has_extension(path, "spec"));
            stems.extend(specs.map(|path| stem_of(path)).filter(|s| is_letter(s) && *s != own));
        }
        let is_a_problem = |stem: &String| has_parts(stem) || is_letter(stem) && is_letter(&own);
        let has_programs = |path: &PathBuf| before_role(&stem_of(path)) == Some(&own);
        let is_mixed =
            stems.iter().any(is_a_problem) || is_letter(&own) && files.iter().any(has_programs);
        Self { own: Some(own), others: stems, is_mixed }
    }

    /// For a folder that the user has named as one problem, where no file is another's.
    pub fn of_one_problem(solution: &Path) -> Self {
        // A program that is named for a role keeps it, as when the brute force itself is run.
        let own = Some(stem_of(solution))
            .filter(|stem| !ROLES.iter().chain(&["correct"]).any(|role| stem.starts_with(role)));
        Self { own, ..Self::default() }
    }

    /// The longest known stem that the file's name starts with.
    fn owner(&self, path: &Path) -> Option<&String> {
        let name = normal(path);
        // `d1.in` is a sample of `d`, but `d1.spec` is another problem's.
        let is_sample = has_extension(path, "in");
        let starts = |stem: &&String| {
            name.strip_prefix(stem.as_str()).is_some_and(|rest| {
                rest.starts_with(['.', '_']) || is_sample && rest.starts_with(char::is_numeric)
            })
        };
        self.own.iter().chain(&self.others).filter(starts).max_by_key(|stem| stem.len())
    }

    pub fn stem(&self) -> Option<&str> {
        self.own.as_deref()
    }

    pub fn is_own(&self, path: &Path) -> bool {
        self.own.is_some() && self.owner(path) == self.own.as_ref()
    }

    pub fn is_foreign(&self, path: &Path) -> bool {
        self.owner(path).is_some() && !self.is_own(path)
    }

    /// The solution's own file with this extension.
    pub fn own_file(&self, files: &[PathBuf], extension: &str) -> Option<PathBuf> {
        let is_wanted =
            |path: &&PathBuf| Some(stem_of(path)) == self.own && has_extension(path, extension);
        files.iter().find(is_wanted).cloned()
    }
}

/// Whether the file is one of a problem's own, apart from its solution.
fn is_part_of(stem: &str, path: &Path) -> bool {
    let name = stem_of(path);
    let is_numbered = |rest: &str| rest.trim_start_matches("input").starts_with(char::is_numeric);
    let is_sample =
        !is_source(path) && name.strip_prefix(&format!("{stem}_")).is_some_and(is_numbered);
    let is_named_so = name == stem
        && (has_extension(path, "spec") || has_extension(path, "toml") || is_statement(path));
    is_sample || is_named_so || before_role(&name) == Some(stem)
}

/// Only a text that shares its stem with a source or a spec is read, since others may be huge inputs.
fn is_statement_of_a_part(path: &Path, files: &[PathBuf]) -> bool {
    let is_part = |other: &PathBuf| {
        (is_source(other) || has_extension(other, "spec")) && stem_of(other) == stem_of(path)
    };
    STATEMENT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
        && files.iter().any(is_part)
        && is_statement(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file as its name, after `+` if it is the solution's own and `-` if it is another's.
    fn sorted(solution: &str, names: &str) -> (String, bool) {
        let files: Vec<PathBuf> = names.split(' ').map(PathBuf::from).collect();
        let contest = Contest::new(&files, solution.as_ref(), None);
        let marked = |path: &PathBuf| match (contest.is_own(path), contest.is_foreign(path)) {
            (true, _) => format!("+{}", path.display()),
            (_, true) => format!("-{}", path.display()),
            _ => path.display().to_string(),
        };
        (files.iter().map(marked).collect::<Vec<_>>().join(" "), contest.is_mixed)
    }

    #[test]
    fn a_file_belongs_to_the_longest_stem_that_it_starts_with() {
        let folders = [
            (
                "d.cpp",
                "+D.spec +d-Brute.py -d1.cpp -d1.spec -d1_1.in +d_1.in -c.py -c2.in gen.py",
                true,
            ),
            ("d.cpp", "+d.cpp +d.spec -a.spec p.spec", true),
            ("d_fast.cpp", "+d.cpp +d_fast.cpp +d.spec brute.py", false),
            ("two_sum.py", "+two_sum.py +two_sum.spec -two.py -two.spec", true),
            ("sol2.cpp", "sol.cpp sol.spec +sol2.cpp brute.py gen_brute.py 1.in", false),
            ("a.c", "+a.c -same.c p.spec", false),
            ("genes.cpp", "+genes.cpp +genes_brute.py", false),
        ];
        for (solution, files, is_mixed) in folders {
            let names: Vec<&str> =
                files.split(' ').map(|name| name.trim_start_matches(['+', '-'])).collect();
            assert_eq!(sorted(solution, &names.join(" ")), (files.to_owned(), is_mixed));
        }
    }
}
