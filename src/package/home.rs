//! Which folder of the corpus is a problem's. All its solutions share that one, and no other problem does.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::Folder;
use super::history::History;
use super::listing::{File, folder_name, stem_of};
use super::names::key;
use super::past::Past;
use super::resolve::Naming;
use super::roles::{Part, Role, role_word};
use super::{Definition, Settings};
use crate::builtin::BuiltinId;
use crate::corpus::{self, Identity, Owner, StoredCase};
use crate::events::Events;
use crate::input::{Stamp, entries, folder_of};
use crate::text::counted;
use crate::warning::WarningKind;

#[derive(Default)]
pub struct Home {
    /// The names that it would like, the best first.
    names: Vec<String>,
    pub owner: Option<Owner>,
    /// Set where a solution names the problem.
    pub files: Option<Box<Folder>>,
    /// The name and the owner of a corpus that `--generator` has given to this problem.
    of_generator: Option<(String, Owner)>,
}

/// Whose a saved case is.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Ours,
    Anothers,
    /// A person has put it there.
    Unsigned,
}

/// A folder may well be called frog, or start with a dot.
fn fit_for_a_corpus(name: &str) -> String {
    let name = name.trim_start_matches('.');
    if BuiltinId::named(&name.to_lowercase()).is_some() {
        format!("own-{name}")
    } else {
        name.to_owned()
    }
}

impl Home {
    pub fn new(
        naming: Naming<'_>,
        flags: &Settings,
        files: Option<Folder>,
        identity: Option<Identity>,
    ) -> Self {
        let owned_by = |problem: &Path| Owner {
            problem: problem.to_owned(),
            reference: None,
            identity: identity.clone(),
        };
        let of_generator = flags.generator.as_ref().map(|path| {
            (
                fit_for_a_corpus(&folder_name(folder_of(path))),
                Owner { reference: flags.reference.clone(), ..owned_by(path) },
            )
        });
        let statement = flags.statement.as_deref().filter(|path| stem_of(path) != "statement");
        let (names, owner) = match (naming, statement, &files, &of_generator) {
            (Naming::Folder(path), ..) => {
                return Self {
                    names: vec![folder_name(path)],
                    owner: Some(owned_by(path)),
                    ..Self::default()
                };
            }
            (Naming::Spec(path), ..) => {
                return Self {
                    names: vec![stem_of(path)],
                    owner: Some(owned_by(path)),
                    ..Self::default()
                };
            }
            (_, Some(path), files, _)
                if files.as_ref().is_none_or(|files| !files.claim.is_own_name(path)) =>
            {
                return Self {
                    names: vec![fit_for_a_corpus(&stem_of(path))],
                    owner: Some(owned_by(path)),
                    ..Self::default()
                };
            }
            (Naming::Flags, _, _, Some((name, owner))) => (vec![name.clone()], owner.clone()),
            (Naming::Solution(path), _, Some(files), Some((name, owner))) if files.is_bare() => {
                (vec![name.clone(), stem_of(path)], owner.clone())
            }
            (_, _, Some(files), _) => (files.corpus_names(), owned_by(&files.path)),
            (Naming::Solution(path), ..) => {
                (vec![folder_name(folder_of(path))], owned_by(folder_of(path)))
            }
            (Naming::Flags, ..) => {
                let folder = folder_of(flags.statement.as_deref().unwrap_or(".".as_ref()));
                (vec![folder_name(folder)], owned_by(folder))
            }
        };
        Self {
            names: names.iter().map(|name| fit_for_a_corpus(name)).collect(),
            owner: Some(owner),
            files: files.map(Box::new),
            of_generator,
        }
    }

    pub fn usual_name(&self) -> String {
        self.names.first().cloned().unwrap_or_default()
    }

    /// The names that it would like, and then the first after those of the folders above it: `2002-b`.
    fn candidates(&self, owner: &Owner) -> Vec<String> {
        let (mut names, mut name) = (self.names.clone(), self.usual_name());
        let place = dunce::canonicalize(&owner.problem).unwrap_or_default();
        let folders = place.ancestors().filter(|path| path.is_dir()).filter_map(Path::file_name);
        for folder in folders
            .map(|folder| folder.to_string_lossy())
            .skip_while(|folder| *folder == name.clone())
            .collect::<Vec<_>>()
        {
            name = fit_for_a_corpus(&format!("{folder}-{name}"));
            names.push(name.clone());
        }
        names
    }

    /// The keys of the problem's solutions, after each of which version 0.3 could name a corpus.
    fn solution_keys(&self) -> Vec<&str> {
        let claims = self.files.iter().map(|files| &files.claim);
        claims
            .flat_map(|claim| {
                claim
                    .own
                    .iter()
                    .filter(|file| file.is_solution())
                    .map(|file| &*file.key)
                    .chain(claim.keys.first().map(|key| &**key))
            })
            .collect()
    }

    /// Whether this is the name of a whole folder, whose corpus may hold the cases of all its problems.
    fn is_of_a_whole_folder(&self, name: &str) -> bool {
        let of_folder = self.files.iter().map(|files| fit_for_a_corpus(&folder_name(&files.path)));
        let mut names = of_folder.chain(self.of_generator.iter().map(|(name, _)| name.clone()));
        name != self.usual_name() && names.any(|whole| whole == name)
    }

    fn cases_in(&self, root: &Path, name: &str) -> Result<Vec<(StoredCase, Whose)>> {
        let whose = |case: &StoredCase| {
            let Some(about) = case.about().filter(|about| about.problem.is_some()) else {
                return Whose::Unsigned;
            };
            let mut owners =
                self.owner.iter().chain(self.of_generator.iter().map(|(_, owner)| owner));
            let solver = key(&stem_of(about.solver.as_deref().unwrap_or_default().as_ref()));
            let is_of_a_sibling =
                self.is_of_a_whole_folder(name) && !self.solution_keys().contains(&&*solver);
            if !is_of_a_sibling && owners.any(|owner| owner.rival_in(&about, root).is_none()) {
                Whose::Ours
            } else {
                Whose::Anothers
            }
        };
        let cases = corpus::Folder::new(root, name, None)?.cases()?;
        Ok(cases.into_iter().map(|case| (case.clone(), whose(&case))).collect())
    }

    /// The first name whose folder has this problem's cases, or else the first that no other problem has.
    fn choose(&self, root: &Path, owner: &Owner) -> Result<String> {
        let mut free = Vec::new();
        for name in self.candidates(owner) {
            let cases = self.cases_in(root, &name)?;
            let has = |wanted| cases.iter().any(|(_, whose)| *whose == wanted);
            if has(Whose::Anothers) {
                continue;
            }
            if has(Whose::Ours) || has(Whose::Unsigned) && self.names.contains(&name) {
                return Ok(name);
            }
            free.push(name);
        }
        Ok(free.into_iter().next().unwrap_or(self.usual_name()))
    }

    /// Moves this problem's cases from the folders that earlier versions named after a try or a whole folder.
    fn gather(&self, root: &Path, home: &corpus::Folder, events: &Events) -> Result<()> {
        let (keys, has_several) = (
            self.solution_keys(),
            self.files.as_ref().is_some_and(|files| files.claim.has_several),
        );
        for name in
            entries(root)?.iter().map(|path| folder_name(path)).filter(|name| name != home.name())
        {
            let is_of_a_folder = self.is_of_a_whole_folder(&name);
            if !is_of_a_folder && !keys.contains(&&*key(&name)) || BuiltinId::named(&name).is_some()
            {
                continue;
            }
            let cases = self.cases_in(root, &name)?;
            let count = |wanted| cases.iter().filter(|(_, whose)| *whose == wanted).count();
            let is_all_ours = count(Whose::Anothers) == 0
                && (count(Whose::Ours) > 0 || !(is_of_a_folder && has_several));
            let (from, to) = (root.join(&name), home.path());
            let mut moved = 0;
            for (case, _) in cases.iter().filter(|(_, whose)| *whose == Whose::Ours || is_all_ours)
            {
                moved += u64::from(home.take_over(case)?);
            }
            if moved > 0 {
                events.note(format!(
                    "moved {} from {} to {}, which all solutions of this problem share",
                    counted(moved, "saved case"),
                    from.display(),
                    to.display()
                ));
            }
            if is_of_a_folder && !is_all_ours && count(Whose::Unsigned) > 0 {
                let message = format!(
                    "nothing says whose the cases that you put in {} are, so they are not run; move those of this problem to {}",
                    from.display(),
                    to.display()
                );
                events.warn(WarningKind::SharedFile, message);
            }
        }
        Ok(())
    }
}

impl Folder {
    /// Nothing in it says which problem its solution is for.
    fn is_bare(&self) -> bool {
        let describes =
            |role| matches!(role, Role::Statement | Role::Part(Part::Spec | Part::Generator));
        !self.is_named() && !self.claim.files().any(|file| describes(file.role))
    }

    /// Its files go by its solution's name, or the folder has other problems too.
    fn is_named(&self) -> bool {
        let is_part = |role| role != Role::Solution;
        self.claim.has_several
            || self.occasion.identity.is_some() && self.first(Role::Statement).is_none()
            || self.claim.own.iter().any(|file| is_part(file.role))
    }

    fn corpus_names(&self) -> Vec<String> {
        let (folder, own) = (folder_name(&self.path), self.name());
        // Each of a contest's folders has a `main`.
        let is_usual = role_word(&own).is_some() && self.path != Path::new(".");
        match self.claim.has_several {
            true => vec![own],
            false if is_usual || !self.is_named() => vec![folder, own],
            false => vec![own, folder],
        }
    }
}

impl Definition {
    /// Names its folder in the corpus at `root`, and returns that.
    pub(super) fn find_home(&mut self, root: &Path, events: &Events) -> Result<corpus::Folder> {
        if let (Some(owner), None) = (&self.home.owner, &self.settings.name) {
            self.name = self.home.choose(root, owner)?;
        }
        let home = corpus::Folder::new(root, &self.name, self.home.owner.clone())?;
        if self.settings.name.is_none() && self.home.files.is_some() {
            self.home.gather(root, &home, events)?;
        }
        Ok(home)
    }

    /// Finds its folder in the corpus, and puts away the cases of a problem that had its name before.
    pub fn settle(&mut self, root: &Path, events: &Events) -> Result<()> {
        let home = self.find_home(root, events)?;
        home.check_owner()?;
        let is_outdated = |case: &StoredCase| {
            let by_history = self
                .home
                .files
                .as_ref()
                .and_then(|files| files.history.is_of_another(&case.path, &files.occasion));
            by_history.or_else(|| case.is_of_another(self.identity.as_ref()?)) == Some(true)
        };
        let outdated = Vec::from_iter(home.cases()?.into_iter().filter(is_outdated));
        if !outdated.is_empty() {
            let past = Past::new(self.folder.as_deref().unwrap_or(folder_of(root)), &self.name);
            past.take_cases(&outdated)?;
            let count = counted(outdated.len() as u64, "saved case");
            events.note(format!(
                "another problem had this name before; moved its {count} to {}",
                past.shown()
            ));
        }
        Ok(())
    }

    /// Notes that its files and its saved cases have run with this problem.
    pub fn remember(&self, root: &Path) {
        let Some(files) = &self.home.files else { return };
        let cases = corpus::Folder::new(root, &self.name, None).and_then(|home| home.cases());
        let stamped = |path: PathBuf| Stamp::of(&path).map(|stamp| (path, stamp));
        let cases = cases.into_iter().flatten().filter_map(|case| stamped(case.path));
        // An old build of a helper goes with its source.
        let used = Vec::from_iter(self.files().map(|path| stem_of(path)));
        let is_idle = |file: &&File| file.word.is_some() && !used.contains(&file.stem);
        let idle = Vec::from_iter(files.claim.files().filter(is_idle).map(|file| &file.path));
        let ran = files.stamps.iter().filter(|(path, _)| !idle.contains(&path)).cloned();
        History::record(&files.path, &files.occasion, ran.chain(cases));
    }
}
