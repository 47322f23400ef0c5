//! The files of one problem, out of all those in its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::listing::{File, Listing, stem_of};
use super::lookup::{has_title, newest_first, problems_called, title_of_page};
use super::names::{is_label, key, short_keys};
use super::roles::{Part, Role};

/// So many other sources are a collection of problems, whatever they are called.
const FEWEST_IN_A_COLLECTION: usize = 12;

#[derive(Default)]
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
    /// The folder has a solution that is no try at this one, and that the unnamed files may be for.
    pub has_other_solutions: bool,
}

impl Claim {
    /// The files that flags have `named` are of this problem, whatever they are called.
    pub fn new(listing: &Listing, solution: Option<&Path>, named: &[PathBuf]) -> Self {
        let solution = listing.files.iter().find(|file| {
            file.is_source && file.path.file_name() == solution.and_then(Path::file_name)
        });
        let problem = solution.map_or(String::new(), |file| problem_of(listing, file));
        let mut sources =
            solution.into_iter().chain(listing.files.iter().filter(|file| file.is_source));
        let name = sources.find(|file| file.key == problem).map_or(&problem, |file| &file.stem);
        let mut claim = Self { name: name.clone(), ..Self::default() };
        claim
            .keys
            .extend(solution.map(|file| file.key.clone()).into_iter().chain([problem.clone()]));
        claim.keys.retain(|key| !key.is_empty());
        for short in short_keys(name) {
            claim.take_short_key(listing, short);
        }
        // An editor saves samples for each try, and they serve every try.
        let tries = listing.solutions().filter(|file| file.owner == problem);
        let tries = BTreeSet::from_iter(tries.map(|file| &file.key));
        let mut others = Vec::new();
        for file in &listing.files {
            let is_the_solution = solution.is_some_and(|solution| solution.path == file.path);
            let files = if claim.keys.contains(&file.owner)
                || file.role == Role::Sample && tries.contains(&file.owner)
            {
                &mut claim.own
            } else if is_unnamed(listing, file, name) {
                &mut claim.unnamed
            } else {
                others.push(file);
                continue;
            };
            files.extend(is_usable(file, is_the_solution).then(|| file.clone()));
        }
        others.retain(|file| named.iter().all(|path| path.file_name() != file.path.file_name()));
        claim.has_several = has_several(listing, name, &others);
        claim.has_other_solutions = listing.solutions().any(|file| !claim.is_own(&file.path));
        claim
    }

    /// `c.md` and `c_brute.py` serve `C_Lanterns.cpp` if the page has that title, or no other source has that letter.
    fn take_short_key(&mut self, listing: &Listing, short: String) {
        let files =
            listing.files.iter().filter(|file| file.owner == short && file.role != Role::Solution);
        let files = Vec::from_iter(files);
        if files.is_empty() || self.keys.contains(&short) {
            return;
        }
        match title_of_page(listing, &short).and_then(|title| has_title(&self.name, &title)) {
            Some(true) => self.keys.push(short),
            _ if listing.has_source(&short) => {}
            None if problems_called(listing, &short).len() == 1 => self.keys.push(short),
            _ => self.contested.extend(files.into_iter().cloned()),
        }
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
        let distance =
            |file: &File| self.keys.iter().position(|key| *key == file.owner).unwrap_or(usize::MAX);
        let rank = |file: &File| (distance(file), !file.is_source);
        let best = files.iter().map(|file| rank(file)).min();
        files.retain(|file| Some(rank(file)) == best);
        newest_first(&mut files);
        files.sort_by_key(|file| file.preference());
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

fn is_numbered(name: &str) -> bool {
    !short_keys(name).is_empty()
}

/// Whether the file is named for no problem, as a problem called `name` sees it.
fn is_unnamed(listing: &Listing, file: &File, name: &str) -> bool {
    // A spec or a sample may have any name, such as `input.spec` or `g1_01.in`.
    if !matches!(file.role, Role::Part(Part::Spec) | Role::Sample) {
        return file.owner.is_empty();
    }
    let is_pasted = listing.statements.contains(&file.owner)
        && !["problem", "statement", "input"].contains(&&*file.owner);
    let is_of_the_contest = is_numbered(&file.owner) && is_numbered(name);
    listing.is_one_problem || !(listing.has_source(&file.owner) || is_pasted || is_of_the_contest)
}

/// A solution is not its own helper, unless it is plainly the folder's brute force that is being tested.
fn is_usable(file: &File, is_the_solution: bool) -> bool {
    match (file.role, file.word) {
        (Role::Solution, _) => file.is_source,
        (_, Some(word)) if is_the_solution => file.owner.is_empty() && !word.is_weak,
        (_, Some(_)) => file.is_source || file.is_executable(),
        (_, None) => true,
    }
}

/// `others` are the files that are named for other problems than this one.
fn has_several(listing: &Listing, name: &str, others: &[&File]) -> bool {
    if listing.is_one_problem || !name.is_empty() && key(name) == listing.folder_key {
        return false;
    }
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
