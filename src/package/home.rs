//! What a problem's folder in the corpus may be called, and who signs its cases.

use std::path::Path;

use super::Settings;
use super::files::ProblemFiles;
use super::listing::{folder_name, stem_of};
use super::resolve::Naming;
use super::roles::{Part, Role, role_word};
use crate::builtin::BuiltinId;
use crate::corpus::{Identity, Owner};
use crate::input::folder_of;

#[derive(Default)]
pub struct Home {
    /// The name for a new corpus.
    pub name: String,
    /// The name that the problem has when it is given in another way. It is used if its cases are there.
    pub(super) other_name: Option<String>,
    pub owner: Option<Owner>,
    /// The problem's files, if a solution names it.
    pub(super) files: Option<Box<ProblemFiles>>,
    /// The home that `--generator` alone would give.
    pub(super) of_generator: Option<Box<Home>>,
}

/// A folder may well be called frog, or start with a dot.
pub fn fit_for_a_corpus(name: &str) -> String {
    let name = name.trim_start_matches('.');
    match BuiltinId::named(&name.to_lowercase()) {
        Some(_) => format!("own-{name}"),
        None => name.to_owned(),
    }
}

/// Whether nothing in the folder says which problem its solution is for.
fn is_bare(files: &ProblemFiles) -> bool {
    let describes =
        |role| matches!(role, Role::Statement | Role::Part(Part::Spec | Part::Generator));
    !files.is_named() && !files.claim.files().any(|file| describes(file.role))
}

impl Home {
    pub fn new(
        naming: Naming<'_>,
        flags: &Settings,
        files: Option<ProblemFiles>,
        identity: &Option<Identity>,
    ) -> Self {
        let mut home = match naming {
            Naming::Folder(path) => Self::of_folder(path, files),
            Naming::Spec(path) => Self::named(stem_of(path), path),
            Naming::Solution(_) | Naming::Flags => Self::of_flags_or_files(naming, flags, files),
        };
        home.owner.iter_mut().for_each(|owner| owner.identity = identity.clone());
        home
    }

    fn named(name: String, problem: &Path) -> Self {
        let owner = Owner { problem: problem.to_owned(), reference: None, identity: None };
        Self { name, owner: Some(owner), ..Self::default() }
    }

    fn of_folder(path: &Path, files: Option<ProblemFiles>) -> Self {
        let has_its_solution = |files: &ProblemFiles| {
            files.solution.as_deref().is_some_and(|solution| folder_of(solution) == path)
        };
        let other_name =
            files.filter(has_its_solution).map(|files| fit_for_a_corpus(&files.name()));
        Self { other_name, ..Self::named(folder_name(path), path) }
    }

    fn of_flags_or_files(
        naming: Naming<'_>,
        flags: &Settings,
        files: Option<ProblemFiles>,
    ) -> Self {
        let after_folder_of = |file: &Path, problem: &Path| {
            Self::named(fit_for_a_corpus(&folder_name(folder_of(file))), problem)
        };
        let is_of_the_solution =
            |path: &Path| files.as_ref().is_some_and(|files| files.claim.is_own_name(path));
        if let Some(path) = &flags.statement
            && stem_of(path) != "statement"
            && !is_of_the_solution(path)
        {
            return Self::named(fit_for_a_corpus(&stem_of(path)), path);
        }
        let mut of_generator = flags.generator.as_ref().map(|path| after_folder_of(path, path));
        of_generator
            .iter_mut()
            .flat_map(|home| &mut home.owner)
            .for_each(|owner| owner.reference = flags.reference.clone());
        match (files, of_generator) {
            (Some(files), Some(home)) if is_bare(&files) => {
                Self { files: Some(Box::new(files)), ..home }
            }
            (Some(files), of_generator) => {
                Self { of_generator: of_generator.map(Box::new), ..Self::of_files(files) }
            }
            (None, Some(home)) => home,
            (None, None) => {
                let file = if let Naming::Solution(path) = naming {
                    Some(path)
                } else {
                    flags.statement.as_deref()
                };
                let file = file.unwrap_or("".as_ref());
                after_folder_of(file, folder_of(file))
            }
        }
    }

    fn of_files(files: ProblemFiles) -> Self {
        let [folder, own] =
            [folder_name(&files.path), files.name()].map(|name| fit_for_a_corpus(&name));
        // Each of a contest's folders has a `main`.
        let is_usual = role_word(&own).is_some() && files.path != Path::new(".");
        let (name, other_name) = match files.claim.has_several {
            true => (own, None),
            false if is_usual || !files.is_named() => (folder, Some(own)),
            false => (own, Some(folder)),
        };
        let home = Self::named(name, &files.path);
        Self { other_name, files: Some(Box::new(files)), ..home }
    }

    /// Its name, and then that after those of the folders above it, as in `2002-b`.
    pub(super) fn longer_and_longer_names(&self) -> Vec<String> {
        let place = self
            .owner
            .as_ref()
            .and_then(|owner| dunce::canonicalize(&owner.problem).ok())
            .unwrap_or_default();
        let name_of = |path: &Path| if path.is_dir() { folder_name(path) } else { stem_of(path) };
        let mut names = vec![self.name.clone()];
        for above in
            place.ancestors().map(name_of).filter(|above| !above.is_empty() && *above != self.name)
        {
            names.push(fit_for_a_corpus(&format!("{above}-{}", names[names.len() - 1])));
        }
        names
    }
}
