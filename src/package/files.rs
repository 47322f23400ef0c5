//! What a problem's folder says of it: its settings, its files' names and its editor's data, as layers.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::claim::Claim;
use super::history::{History, Occasion, User};
use super::listing::{File, Listing, as_typed, stem_of};
use super::lookup::newest_first;
use super::roles::{Part, Role};
use super::{Definition, Settings, editors, labelled, samples, testcase_ac};
use crate::corpus::StoredCase;
use crate::events::Events;
use crate::input::{Stamp, parse_file};
use crate::statement::{self, Statement};
use crate::warning::WarningKind;

/// One problem's files, each read once.
pub struct ProblemFiles {
    pub path: PathBuf,
    pub solution: Option<PathBuf>,
    pub claim: Claim,
    /// The files that last ran with another problem, and so are left out of the claim.
    pub outdated: Vec<File>,
    pub page: Option<(PathBuf, Statement)>,
    editor: Option<(PathBuf, Definition)>,
    samples: Vec<StoredCase>,
    pub history: History,
    pub occasion: Occasion,
    /// Those of all these files, from before they were read.
    pub stamps: Vec<(PathBuf, Stamp)>,
}

fn shown(path: &Path) -> String {
    as_typed(path).display().to_string()
}

/// People call their own stress loops `check` too. A checker has to take the names of its files.
fn is_a_stress_loop(file: &File) -> bool {
    let signs = ["argv", "args", "testlib", "main(int", "main (int"];
    let takes_arguments = |text: &str| Ok(signs.iter().any(|sign| text.contains(sign)));
    file.key.starts_with("check")
        && !file.key.starts_with("checker")
        && !(file.is_source && parse_file(&file.path, takes_arguments).unwrap_or(true))
}

impl ProblemFiles {
    pub fn read(listing: &Listing, solution: Option<&Path>, claim: Claim) -> Result<Self> {
        let data_file = editors::choose(&listing.editors_files, solution, &claim.keys);
        let helpers =
            claim.files().filter(|file| file.role != Role::Solution).map(|file| &*file.path);
        let stamps = helpers
            .chain(data_file)
            .filter_map(|path| Some((path.to_owned(), Stamp::of(path)?)))
            .collect();
        // A text that is no statement is the user's notes.
        let mut pages =
            Vec::from_iter(claim.own.iter().filter(|file| file.role == Role::Statement));
        pages.extend(claim.pick(Role::Statement).into_iter().filter(|file| file.owner.is_empty()));
        newest_first(&mut pages);
        let page = pages
            .iter()
            .find_map(|file| Some((file.path.clone(), statement::load(&file.path).ok()?)));
        let editor = data_file
            .map(|path| anyhow::Ok((path.to_owned(), editors::read(path, &listing.folder)?)));
        let inputs = claim.files().filter(|file| file.role == Role::Sample);
        Ok(Self {
            path: listing.folder.clone(),
            solution: solution.map(Path::to_owned),
            samples: inputs.filter_map(|file| samples::read(&file.path)).collect(),
            editor: editor.transpose()?,
            outdated: Vec::new(),
            history: History::default(),
            occasion: Occasion::default(),
            claim,
            page,
            stamps,
        })
    }

    /// Leaves out the files of a problem that had this name before.
    pub fn drop_outdated(&mut self, events: &Events) {
        let mut left_out = Vec::new();
        if let (Some((page, statement)), Some((data_file, fetched))) = (&self.page, &self.editor)
            && fetched
                .identity
                .as_ref()
                .is_some_and(|fetched| !fetched.is_same_problem(&statement.identity))
        {
            left_out.push(
                if Stamp::of(page) < Stamp::of(data_file) { page } else { data_file }.clone(),
            );
            self.leave_out(&left_out);
        }
        self.history = History::of(&self.path);
        let now = self.occasion_now();
        // The folder's own settings may be for all that it ever holds.
        let is_exempt = |path: &Path| path.ends_with("problem.toml");
        let is_outdated = |path: &&PathBuf| match self.history.user_of(path, &now) {
            Some(User::Another) => !is_exempt(path),
            Some(User::PerhapsAnother) => {
                self.samples.iter().any(|sample| sample.path == **path && !now.has_sample(sample))
            }
            _ => false,
        };
        left_out.extend(self.stamps.iter().map(|(path, _)| path).filter(is_outdated).cloned());
        self.leave_out(&left_out);
        self.occasion = self.occasion_now();
        if !left_out.is_empty() {
            let names = Vec::from_iter(left_out.iter().map(|path| shown(path))).join(", ");
            events.note(format!("another problem had this name before, so its files are not used: {names}; save one again if it is for this problem"));
        }
    }

    fn occasion_now(&self) -> Occasion {
        let of_page = self.page.as_ref().map(|(_, statement)| statement.identity.clone());
        let identity =
            of_page.or(self.editor.as_ref().and_then(|(_, fetched)| fetched.identity.clone()));
        Occasion::new(
            identity,
            self.samples.iter().find(|sample| sample.has_answer()),
            self.solution.as_deref(),
        )
    }

    fn leave_out(&mut self, paths: &[PathBuf]) {
        for files in [&mut self.claim.own, &mut self.claim.unnamed] {
            self.outdated.extend(files.extract_if(.., |file| paths.contains(&file.path)));
        }
        self.page.take_if(|(path, _)| paths.contains(path));
        self.editor.take_if(|(path, _)| paths.contains(path));
        self.samples.retain(|sample| !paths.contains(&sample.path));
        self.stamps.retain(|(path, _)| !paths.contains(path));
    }

    /// What its files are, or should be, named after.
    pub fn name(&self) -> String {
        match &self.solution {
            Some(solution) if self.claim.name.is_empty() => stem_of(solution),
            _ => self.claim.name.clone(),
        }
    }

    /// Whether its files go by its solution's name, or the folder has other problems too.
    pub fn is_named(&self) -> bool {
        let is_fetched = self.occasion.identity.is_some() && self.first(Role::Statement).is_none();
        self.claim.has_several
            || is_fetched
            || self.claim.own.iter().any(|file| file.role != Role::Solution)
    }

    pub fn first(&self, role: Role) -> Option<PathBuf> {
        self.claim.pick(role).first().map(|file| file.path.clone())
    }

    fn all(&self, role: Role) -> Vec<PathBuf> {
        self.claim.pick(role).into_iter().map(|file| file.path.clone()).collect()
    }

    fn by_names(&mut self, above: &Settings, events: &Events) -> Result<Definition> {
        let mut specs = self.all(Role::Part(Part::Spec));
        let has_own_page = self.page.as_ref().is_some_and(|(path, _)| self.claim.is_own(path));
        if specs.len() > 1 && (has_own_page || above.spec.is_some() || above.statement.is_some()) {
            specs.clear();
        }
        ensure!(
            specs.len() < 2,
            "{} has several specs; choose one with spec = \"...\" in problem.toml, or name it after your solution",
            self.path.display()
        );
        let unread_page = self.first(Role::Statement).filter(|path| !self.claim.is_own(path));
        let checkers = self.claim.pick(Role::Part(Part::Checker));
        let mut settings = Settings {
            spec: specs.pop(),
            statement: self.page.as_ref().map(|(path, _)| path.clone()).or(unread_page),
            reference: self.first(Role::Part(Part::Reference)),
            validator: self.first(Role::Part(Part::Validator)),
            interactor: self.first(Role::Part(Part::Interactor)),
            checker: checkers
                .into_iter()
                .find(|file| !is_a_stress_loop(file))
                .map(|file| file.path.clone()),
            solution: self.solution.clone(),
            ..Settings::default()
        };
        // Solutions are often compared offline, on the interactor's input, with the interactor left beside them.
        let has_reference = settings.reference.is_some() || above.reference.is_some();
        if let Some(path) = settings
            .interactor
            .take_if(|path| has_reference && above.interactor.is_none() && !self.claim.is_own(path))
        {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            events.note(format!("{name} is not used, since there is a reference; to use both, put interactor = {name:?} in problem.toml"));
        }
        Ok(Definition {
            generators: self.all(Role::Part(Part::Generator)),
            single_generators: self.all(Role::FixedCase),
            samples: std::mem::take(&mut self.samples),
            ..Definition::of_settings(settings)
        })
    }

    /// Adds its layers below those that the definition has.
    pub fn complete(
        &mut self,
        definition: &mut Definition,
        listing: &Listing,
        events: &Events,
    ) -> Result<()> {
        if let Some(path) = self.first(Role::Settings) {
            let settings: Settings = parse_file(&path, |text| Ok(toml::from_str(text)?))?;
            let limits = settings.limits();
            definition.add(
                Definition { limits, ..Definition::of_settings(settings.of_folder(&self.path)) },
                &shown(&path),
            );
        }
        let with_answers = |(path, _): &(PathBuf, Stamp)| {
            [vec![path.clone()], samples::answer_paths(path).unwrap_or_default()].concat()
        };
        definition.found = self.stamps.iter().flat_map(with_answers).collect();
        let by_names = self.by_names(&definition.settings, events)?;
        definition.add(by_names, "the names of the files");
        definition.add(labelled::in_folder(listing), "the names of the files");
        definition.left_out.extend(labelled::unread_package(&self.path));
        if let Some((path, mut fetched)) = self.editor.take() {
            fetched.settings.checker.take_if(|_| definition.settings.has_tolerance());
            definition.add(fetched, &shown(&path));
        }
        definition.add(testcase_ac::read(&self.path)?, "metadata.yaml");
        Ok(())
    }

    /// Says how to name the files that might have filled a part which the problem lacks.
    pub fn warn_of_unused(&self, definition: &mut Definition, events: &Events) {
        let Claim { unnamed, contested, has_several, .. } = &self.claim;
        let (has_page, has_samples) =
            (definition.settings.statement.is_some(), !definition.samples.is_empty());
        let is_lacking = |file: &&File| match file.role {
            Role::Part(Part::Spec | Part::Generator) | Role::Statement if has_page => false,
            Role::Part(part) => definition.files_of(part).is_empty(),
            Role::Sample => !has_samples && !has_page,
            Role::Statement => true,
            Role::Settings => self.first(Role::Settings).is_none(),
            Role::Solution | Role::FixedCase => false,
        };
        let mut unused = Vec::from_iter(
            contested
                .iter()
                .chain(if *has_several { &unnamed[..] } else { &[] })
                .filter(is_lacking),
        );
        // Without a statement, only that checker could show that several answers are right.
        definition.needs_checker |=
            !has_page && unused.iter().any(|file| file.role == Role::Part(Part::Checker));
        unused.dedup_by_key(|file| file.role);
        let stem = self.name();
        let renaming = |file: &&File| {
            let extension = file.path.extension().unwrap_or_default().to_string_lossy();
            let name = match file.role {
                Role::Part(part) => part.file_name(&stem, &extension),
                Role::Sample => format!("{stem}_1.in"),
                _ => format!("{stem}.{extension}"),
            };
            format!("{} to {}", shown(&file.path), name.trim_end_matches('.'))
        };
        if !unused.is_empty() {
            let renamings = Vec::from_iter(unused.iter().map(renaming)).join(", ");
            let message = format!(
                "this folder holds several problems, so a file is used only if its name says whose it is; for {stem}, rename {renamings}"
            );
            events.warn(WarningKind::SharedFile, message);
        }
    }
}
