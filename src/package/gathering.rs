//! Gives a problem one folder of the corpus, with all its saved cases and none of another's.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Definition;
use super::history::{History, Occasion, User};
use super::home::{Home, fit_for_a_corpus};
use super::listing::{File, folder_name, stem_of};
use super::names::key;
use super::past::Past;
use crate::builtin::BuiltinId;
use crate::corpus::{Folder, StoredCase};
use crate::events::Events;
use crate::input::{Stamp, entries, folder_of};
use crate::text::counted;
use crate::warning::WarningKind;

/// Who has saved a case.
#[derive(Clone, Copy, PartialEq)]
enum Signer {
    ThisProblem,
    /// A problem that is no longer where it was, and so may be this one.
    MovedProblem,
    Another,
    Person,
}

impl Home {
    /// Whether one of the problem's solutions has this name, after which version 0.3 could name a corpus.
    fn has_solution(&self, name: &str) -> bool {
        let Some(files) = &self.files else { return false };
        let own = files.claim.own.iter().filter(|file| file.is_solution()).map(|file| &file.key);
        own.chain(files.claim.keys.first()).any(|own| *own == key(name))
    }

    /// Whether this is the name of a whole folder, whose corpus may hold the cases of all its problems.
    fn is_of_a_whole_folder(&self, name: &str) -> bool {
        let of_folder = self.files.iter().map(|files| fit_for_a_corpus(&folder_name(&files.path)));
        let mut names = of_folder.chain(self.of_generator.iter().map(|home| home.name.clone()));
        name != self.name && names.any(|whole| whole == name)
    }

    fn signer(&self, case: &StoredCase, root: &Path, name: &str) -> Signer {
        let about = case.about().unwrap_or_default();
        let Some(problem) = &about.problem else { return Signer::Person };
        let solver = stem_of(about.solver.as_deref().unwrap_or_default().as_ref());
        let mut owners =
            self.owner.iter().chain(self.of_generator.iter().flat_map(|home| &home.owner));
        if self.is_of_a_whole_folder(name) && !self.has_solution(&solver) {
            Signer::Another
        } else if !root.join(problem).exists() {
            Signer::MovedProblem
        } else if owners.any(|owner| owner.rival_in(&about, root).is_none()) {
            Signer::ThisProblem
        } else {
            Signer::Another
        }
    }

    fn signed_cases(&self, root: &Path, name: &str) -> Result<Vec<(Signer, StoredCase)>> {
        let cases = Folder::new(root, name, None)?.cases()?.into_iter();
        Ok(cases.map(|case| (self.signer(&case, root, name), case)).collect())
    }

    /// A folder that has this problem's cases, else one whose cases may be its, else the first that is free.
    fn choose(&self, root: &Path) -> Result<String> {
        let mut names = self.longer_and_longer_names();
        names.splice(1..1, self.other_name.clone());
        let mut ranked = Vec::new();
        for (at, name) in names.into_iter().enumerate() {
            let cases = self.signed_cases(root, &name)?;
            let has = |wanted| cases.iter().any(|(signer, _)| *signer == wanted);
            let rank = match cases.is_empty() {
                _ if has(Signer::Another) => continue,
                _ if has(Signer::ThisProblem) => 0,
                false => 1,
                true if at == 1 && self.other_name.is_some() => continue,
                true => 2,
            };
            ranked.push((rank, at, name));
        }
        Ok(ranked.into_iter().min().map_or(self.name.clone(), |(_, _, name)| name))
    }

    /// Moves this problem's cases here from a folder that an earlier version named after a try or a whole folder.
    fn gather(&self, root: &Path, name: &str, home: &Folder, events: &Events) -> Result<()> {
        let cases = self.signed_cases(root, name)?;
        let has = |wanted| cases.iter().any(|(signer, _)| *signer == wanted);
        let is_shared = self.is_of_a_whole_folder(name)
            && self.files.as_ref().is_some_and(|files| files.claim.has_several);
        let is_all_ours = !has(Signer::Another)
            && (has(Signer::ThisProblem) || has(Signer::MovedProblem) || !is_shared);
        let mut moved = 0;
        for (signer, case) in &cases {
            if *signer == Signer::ThisProblem || is_all_ours {
                moved += u64::from(home.take_over(case)?);
            }
        }
        let (from, to) = (root.join(name).display().to_string(), home.path().display().to_string());
        if moved > 0 {
            let moved = counted(moved, "saved case");
            events.note(format!(
                "moved {moved} from {from} to {to}, which all solutions of this problem share"
            ));
        }
        if self.is_of_a_whole_folder(name) && !is_all_ours && has(Signer::Person) {
            let message = format!(
                "nothing says whose the cases that you put in {from} are, so they are not run; move those of this problem to {to}"
            );
            events.warn(WarningKind::SharedFile, message);
        }
        Ok(())
    }
}

impl Definition {
    /// The problem's folder in the corpus at `root`.
    pub(super) fn find_corpus(&self, root: &Path, events: &Events) -> Result<Folder> {
        let home = &self.home;
        if self.settings.name.is_some() || home.owner.is_none() {
            return Folder::new(root, &self.name, home.owner.clone());
        }
        let corpus = Folder::new(root, &home.choose(root)?, home.owner.clone())?;
        for name in entries(root)?.iter().map(|path| folder_name(path)) {
            let is_former = home.is_of_a_whole_folder(&name) || home.has_solution(&name);
            if is_former && name != corpus.name() && BuiltinId::named(&name).is_none() {
                home.gather(root, &name, &corpus, events)?;
            }
        }
        Ok(corpus)
    }

    /// The problem that a saved case is for, as against the one that a run is about `now`.
    pub(super) fn user_of_case(&self, case: &StoredCase, now: &Occasion) -> Option<User> {
        let by_history =
            self.home.files.as_ref().and_then(|files| files.history.user_of(&case.path, now));
        let is_same = || Some(case.about()?.identity?.is_same_problem(now.identity.as_ref()?));
        by_history.or_else(|| {
            is_same().map(|is_same| if is_same { User::ThisProblem } else { User::Another })
        })
    }

    /// Finds the problem's folder in the corpus, and puts away the cases of one that had its name before.
    pub fn settle(&mut self, root: &Path, events: &Events) -> Result<()> {
        let corpus = self.find_corpus(root, events)?;
        corpus.check_owner()?;
        self.name = corpus.name().to_owned();
        let mut now =
            self.home.files.as_ref().map(|files| files.occasion.clone()).unwrap_or_default();
        now.identity = self.identity.clone();
        let mut outdated = corpus.cases()?;
        outdated.retain(|case| {
            self.user_of_case(case, &now).is_some_and(|user| user != User::ThisProblem)
        });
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

    /// Records that the files and the saved cases have run with this problem.
    pub fn remember(&self, root: &Path) {
        let Some(files) = &self.home.files else { return };
        let cases = Folder::new(root, &self.name, None).and_then(|corpus| corpus.cases());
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
