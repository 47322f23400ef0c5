//! Tells whose each file is, in a folder that may hold a whole contest.
//!
//! A problem is known by its *stem*: `d` for `d.cpp`, `d.html`, `d_brute.py` and `d_1.in`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::input::{entries, folder_of};
use crate::program::language;
use crate::statement;

/// What follows a stem in the name of one of its programs.
const ROLES: [&str; 6] = ["brute", "naive", "gen", "check", "validator", "interactor"];
/// These start the names of a single problem's files.
const COMMON_NAMES: [&str; 13] = [
    "sol",
    "solution",
    "main",
    "correct",
    "wrong",
    "slow",
    "rejected",
    "singlegen",
    "statement",
    "problem",
    "generator",
    "checker",
    "bruteforce",
];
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

fn may_be_a_statement(path: &Path) -> bool {
    STATEMENT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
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

/// Whether it names a role in one problem, as `sol2` and `gen_tree` do. `problemA` and `genes` are
/// told from those by their parts.
fn is_common(stem: &str, has_parts: bool) -> bool {
    let word = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    let mut names = ROLES.iter().chain(&COMMON_NAMES);
    names.any(|name| if has_parts { word == *name } else { stem.starts_with(name) })
}

/// `d` for `d_1.in` and `d_input1.txt`.
fn before_number(stem: &str) -> Option<&str> {
    let (before, last) = stem.rsplit_once('_')?;
    last.trim_start_matches("input").parse::<u32>().is_ok().then_some(before)
}

/// The stem of the problem whose part the file would be. No text is read, since there may be hundreds.
fn part_of(path: &Path) -> Option<String> {
    let stem = stem_of(path);
    if is_source(path) {
        return before_role(&stem).map(str::to_owned);
    }
    let is_a = |extensions: &[&str]| extensions.iter().any(|kind| has_extension(path, kind));
    match before_number(&stem).filter(|_| is_a(&["in", "txt"])) {
        Some(before) => Some(before.to_owned()),
        None => (may_be_a_statement(path) || is_a(&["spec", "toml"])).then_some(stem),
    }
}

/// What comes before each `.` and `_` of a name, the longest first.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices(['.', '_']).map(|(end, _)| &name[..end])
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
    paths.retain(|path| may_be_a_statement(path) && statement::load(path).is_ok());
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
        let with_parts: BTreeSet<String> = files.iter().filter_map(|path| part_of(path)).collect();
        let stems_of = |is_wanted: &dyn Fn(&Path) -> bool| -> BTreeSet<String> {
            files.iter().filter(|path| is_wanted(path)).map(|path| stem_of(path)).collect()
        };
        let mut sources = stems_of(&is_source);
        let has_programs = |stem: &str| sources.iter().any(|name| before_role(name) == Some(stem));
        let is_named_by_problem = has_programs(&stem_of(solution));
        sources.retain(|stem| {
            before_role(stem).is_none() && !is_common(stem, with_parts.contains(stem))
        });
        // `d_fast.cpp` is another try at `d`, unless it has files of its own.
        let problem_of = |stem: &String| {
            let base = starts(stem).find(|base| sources.contains(*base));
            base.filter(|_| !with_parts.contains(stem)).unwrap_or(stem).to_owned()
        };
        let own = problem_of(&stem_of(solution));
        let mut others: BTreeSet<String> = sources.iter().map(problem_of).collect();
        // A problem may have been pasted, or its samples fetched, before it has a source.
        let specs = stems_of(&|path| has_extension(path, "spec"));
        let pages = stems_of(&may_be_a_statement);
        others.extend(specs.intersection(&pages).filter(|stem| !is_common(stem, true)).cloned());
        if is_letter(&own) {
            let is_apart = |stem: &&String| with_parts.contains(&own) || !specs.contains(*stem);
            others
                .extend(with_parts.iter().filter(|stem| is_letter(stem)).filter(is_apart).cloned());
        }
        others.retain(|stem| *stem != own && Some(stem) != reference.map(stem_of).as_ref());
        let is_a_problem =
            |stem: &String| with_parts.contains(stem) || is_letter(stem) && is_letter(&own);
        let is_mixed = others.iter().any(is_a_problem) || is_letter(&own) && is_named_by_problem;
        Self { own: Some(own), others, is_mixed }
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
        let known =
            |stem: &str| self.own.as_ref().filter(|own| *own == stem).or(self.others.get(stem));
        let name = normal(path);
        // `d1.in` is a sample of `d`, but `d1.spec` is another problem's.
        let numbered = name.strip_suffix(".in").map(|stem| stem.trim_end_matches(char::is_numeric));
        starts(&name).chain(numbered.filter(|stem| is_letter(stem))).find_map(known)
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
            ("d.py", "+d.py +d.spec -c_1.in -d1_1.in +d2.in", true),
            ("d.py", "+d.py -test.py test1.in", false),
            ("problemB.py", "+problemB.py -problemA.py -problemA.spec -problemA_brute.py", true),
            ("genes.cpp", "+genes.cpp +genes_brute.py", false),
        ];
        for (solution, files, is_mixed) in folders {
            let names: Vec<&str> =
                files.split(' ').map(|name| name.trim_start_matches(['+', '-'])).collect();
            assert_eq!(sorted(solution, &names.join(" ")), (files.to_owned(), is_mixed));
        }
    }
}
