//! The files of one problem, out of all those in its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::listing::{File, Listing, stem_of};
use super::lookup::{newest_first, problems_called};
use super::names::{is_label, key, short_keys};
use super::roles::{Part, ROLE_WORDS, Role};

/// So many other sources are a collection of problems, whatever they are called.
const FEWEST_IN_A_COLLECTION: usize = 12;

pub struct Claim {
    /// The problem's name, as its files spell it. Empty if the folder is all that names it.
    pub name: String,
    /// The keys that its files go by: the solution's, the problem's, and then any short ones.
    pub keys: Vec<String>,
    /// The files that are named for it, and those that are named for no problem.
    pub own: Vec<File>,
    pub unnamed: Vec<File>,
    /// Files such as `c_brute.py`, where several problems start with that letter.
    pub contested: Vec<File>,
    /// The folder plainly holds several problems, so the unnamed files are not used.
    pub has_several: bool,
}

impl Claim {
    /// The files that flags have `named` are of this problem, whatever they are called.
    pub fn new(listing: &Listing, solution: Option<&Path>, named: &[PathBuf]) -> Self {
        let solution = listing.files.iter().find(|file| {
            file.is_source && file.path.file_name() == solution.and_then(Path::file_name)
        });
        let problem = solution.map_or(String::new(), |file| problem_of(listing, file));
        let spelling = listing.files.iter().find(|file| file.is_source && file.key == problem);
        let name = solution
            .filter(|file| file.key == problem)
            .or(spelling)
            .map_or(problem.clone(), |file| file.stem.clone());
        let mut keys = Vec::from_iter(solution.map(|file| file.key.clone()));
        keys.push(problem.clone());
        let mut contested = Vec::new();
        for short in short_keys(&name).into_iter().filter(|short| !listing.has_source(short)) {
            let files = listing
                .files
                .iter()
                .filter(|file| file.owner == short && file.role != Role::Solution);
            if files.clone().next().is_some() {
                match problems_called(listing, &short)[..] {
                    [only] if only.owner == problem => keys.push(short),
                    [_] => {}
                    _ => contested.extend(files.cloned()),
                }
            }
        }
        keys.retain(|key| !key.is_empty());
        // An editor saves samples for each try, and they serve every try.
        let tries = BTreeSet::from_iter(
            listing.solutions().filter(|file| file.owner == problem).map(|file| &file.key),
        );
        let is_own = |file: &&File| {
            keys.contains(&file.owner) || file.role == Role::Sample && tries.contains(&file.owner)
        };
        // A spec is often called `input.spec`, or `p.spec` beside any solution.
        let is_unnamed = |file: &&File| match file.role {
            Role::Part(Part::Spec) | Role::Sample if listing.is_one_problem => true,
            Role::Part(Part::Spec) => {
                let are_both_labels = is_label(&file.key) && is_label(&problem);
                !(listing.has_source(&file.key) || is_pasted(listing, file) || are_both_labels)
            }
            _ => file.owner.is_empty(),
        };
        let is_usable = |file: &&File| match file.role {
            Role::Solution => file.is_source,
            _ if Some(&file.path) == solution.map(|file| &file.path) => {
                file.word.is_some_and(|word| !ROLE_WORDS[word].is_weak)
            }
            _ => file.is_source || file.word.is_none() || file.is_executable(),
        };
        let (own, rest): (Vec<&File>, Vec<&File>) = listing.files.iter().partition(is_own);
        let (unnamed, mut others): (Vec<&File>, Vec<&File>) =
            rest.into_iter().partition(is_unnamed);
        others.retain(|file| named.iter().all(|path| path.file_name() != file.path.file_name()));
        let [own, unnamed] =
            [own, unnamed].map(|files| files.into_iter().filter(is_usable).cloned().collect());
        let has_several = has_several(listing, &name, &others);
        Self { name, keys, own, unnamed, contested, has_several }
    }

    /// The files that are in use, or would be if no better one were there.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.own.iter().chain(if self.has_several { &[][..] } else { &self.unnamed })
    }

    pub fn is_own(&self, path: &Path) -> bool {
        self.own.iter().any(|file| file.path == path)
    }

    pub fn is_own_name(&self, path: &Path) -> bool {
        self.keys.contains(&key(&stem_of(path)))
    }

    /// The files for a role, the best first. A file that is named for the problem hides the unnamed ones,
    /// and a source hides an executable, which is probably an old build of it.
    pub fn pick(&self, role: Role) -> Vec<&File> {
        let mut files = Vec::from_iter(self.files().filter(|file| file.role == role));
        let rank = |file: &File| {
            (
                self.keys.iter().position(|key| *key == file.owner).unwrap_or(usize::MAX),
                !file.is_source,
            )
        };
        let best = files.iter().map(|file| rank(file)).min();
        files.retain(|file| Some(rank(file)) == best);
        newest_first(&mut files);
        files.sort_by_key(|file| (file.word, &file.key));
        files.dedup_by(|one, other| one.is_source && one.key == other.key);
        files
    }
}

/// `sol.py` is a try at the problem that `main.md` or the folder's namesake describes.
fn problem_of(listing: &Listing, solution: &File) -> String {
    if !solution.owner.is_empty() {
        return solution.owner.clone();
    }
    let is_host = |file: &&File| {
        !file.owner.is_empty()
            && (file.word.is_some() && file.owner == file.key || file.key == listing.folder_key)
    };
    listing.solutions().find(is_host).map_or(String::new(), |file| file.owner.clone())
}

/// Whether `stress paste` has left this spec beside its statement.
fn is_pasted(listing: &Listing, spec: &File) -> bool {
    listing.statements.contains(&spec.key)
        && !["problem", "statement", "input"].contains(&spec.key.as_str())
}

/// `others` are the files that are named for other problems than this one.
fn has_several(listing: &Listing, name: &str, others: &[&File]) -> bool {
    if listing.is_one_problem || !name.is_empty() && key(name) == listing.folder_key {
        return false;
    }
    let is_numbered = |name: &str| !short_keys(name).is_empty();
    let is_of_a_contest = is_numbered(name);
    let shows_a_problem = |file: &&File| match file.role {
        Role::Solution => {
            file.is_source
                && (listing.is_fetched(&file.key) || is_of_a_contest && is_numbered(&file.stem))
        }
        Role::Part(Part::Spec) => true,
        _ => listing.has_source(&file.owner) || is_of_a_contest && is_label(&file.owner),
    };
    let sources = others.iter().filter(|file| file.is_solution()).count();
    others.iter().any(shows_a_problem) || !name.is_empty() && sources >= FEWEST_IN_A_COLLECTION
}
