//! From a command line to a definition. The layers are, from the strongest: the flags, `d.toml` or
//! `problem.toml`, the names of the files, the editor's data or a setter's package, and the statement.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::claim::Claim;
use super::files::ProblemFiles;
use super::home::Home;
use super::listing::Listing;
use super::lookup::newest_first;
use super::roles::{Part, Role, RoleWord};
use super::{Definition, Need, Settings, labelled};
use crate::builtin::{BuiltinId, Facts};
use crate::events::Events;
use crate::input::folder_of;
use crate::program::{MEGABYTE, StatedLimits};
use crate::statement::INTERACTIVE;

/// How the user has said which problem it is.
#[derive(Clone, Copy)]
pub enum Naming<'a> {
    /// All the files in the folder are the problem's.
    Folder(&'a Path),
    /// The files that are named as the spec is.
    Spec(&'a Path),
    Solution(&'a Path),
    /// There is only a generator or a statement.
    Flags,
}

impl<'a> Naming<'a> {
    fn new(problem: Option<&'a str>, program: Option<&'a Path>, flags: &Settings) -> Result<Self> {
        Ok(match (problem.map(Path::new), program) {
            (Some(path), _) if path.is_dir() => Self::Folder(path),
            (Some(path), _) if path.exists() => {
                let name = path.display();
                ensure!(
                    flags.statement.is_none(),
                    "--statement drafts a spec, and {name} is one already; give only one of them"
                );
                Self::Spec(path)
            }
            (Some(name), _) => bail!(
                "there is no problem, spec or folder named {name:?}; the built-in problems are {}",
                BuiltinId::names()
            ),
            (None, Some(program)) => {
                let name = program.display();
                ensure!(
                    program.exists(),
                    "there is no program {name}, and no source of that name; check its spelling and its folder"
                );
                Self::Solution(program)
            }
            (None, None) if flags.generator.is_some() || flags.statement.is_some() => Self::Flags,
            (None, None) => bail!(
                "which problem? Name a program, or give --problem ({}, a .spec file or a folder), --statement or --generator",
                BuiltinId::names()
            ),
        })
    }
}

impl Definition {
    /// `problem` is a built-in name, a folder or a spec. Without it, the problem is that of `program`.
    pub fn resolve(
        problem: Option<&str>,
        program: Option<&Path>,
        flags: Settings,
        need: Need,
        events: &Events,
    ) -> Result<Self> {
        if let Some(folder) = flags.include.iter().find(|folder| !folder.is_dir()) {
            bail!("--include {} is not a folder", folder.display());
        }
        if let Some(id) = problem.and_then(BuiltinId::named) {
            return Self::of_builtin(id, flags);
        }
        let mut definition =
            Self::of_files(Naming::new(problem, program, &flags)?, program, &flags, events)?;
        // A generator and a reference can compare solutions offline, as a spec can.
        let Self { settings, generators, .. } = &definition;
        let is_offline =
            settings.spec.is_some() || !generators.is_empty() && settings.reference.is_some();
        ensure!(
            !definition.is_interactive
                || settings.interactor.is_some()
                || is_offline && settings.statement.is_some(),
            INTERACTIVE
        );
        definition.draft_if_needed(need, events)?;
        let Self { settings: Settings { spec, max, .. }, generators, spec_text, .. } = &definition;
        let may_draft = spec_text.is_some() || need != Need::NewInputs && generators.is_empty();
        ensure!(
            spec.is_some() || may_draft || max.is_empty(),
            "--max caps a variable of a spec, and this problem has no spec"
        );
        ensure!(
            generators.is_empty() || max.is_empty(),
            "--max, or max in problem.toml, caps what a spec generates, and here a generator makes the cases"
        );
        Ok(definition)
    }

    /// What the files beside a solution say, whatever they lack. The solution need not exist yet.
    pub fn beside(solution: &Path, events: &Events) -> Result<Self> {
        Self::of_files(Naming::Solution(solution), Some(solution), &Settings::default(), events)
    }

    fn of_files(
        naming: Naming<'_>,
        program: Option<&Path>,
        flags: &Settings,
        events: &Events,
    ) -> Result<Self> {
        let mut definition = Self::default();
        let spec = if let Naming::Spec(path) = naming { Some(path.to_owned()) } else { None };
        definition.add(
            Self::of_settings(Settings {
                spec,
                solution: program.map(Path::to_owned),
                ..flags.clone()
            }),
            "the command line",
        );
        let mut folder = match naming {
            Naming::Folder(path) => definition.add_folder(path, program, naming, flags, events)?,
            Naming::Solution(path) => {
                definition.add_folder(folder_of(path), program, naming, flags, events)?
            }
            Naming::Spec(path) => definition.add_folder(
                folder_of(path),
                Some(&path.with_extension("")),
                naming,
                flags,
                events,
            )?,
            Naming::Flags => None,
        };
        // These flags replace a part of another name.
        if flags.statement.is_some() {
            definition.settings.spec = None;
        }
        if flags.has_tolerance() || flags.ignore_case || flags.exact_spaces {
            definition.settings.checker = None;
        }
        definition.add_statement(folder.as_mut().and_then(|folder| folder.page.take()), events)?;
        if let Some(folder) = &folder {
            folder.warn_of_unused(&mut definition, events);
            let named = flags.parts();
            definition.own_files = folder
                .claim
                .own
                .iter()
                .map(|file| file.path.clone())
                .filter(|path| !named.contains(path))
                .collect();
        }
        // testcase.ac ignores such a problem's cases and validator.
        if definition.is_output_only {
            (definition.spec_text, definition.settings.validator) =
                (Some("blank\nwhere".to_owned()), None);
            (definition.generators, definition.single_generators, definition.samples) =
                Default::default();
        }
        labelled::add_the_reference(&mut definition);
        definition.home = Home::new(naming, flags, folder, &definition.identity);
        definition.name = definition.settings.name.clone().unwrap_or(definition.home.name.clone());
        Ok(definition)
    }

    /// Returns the folder's files, unless it is a setter's package.
    fn add_folder(
        &mut self,
        path: &Path,
        solution: Option<&Path>,
        naming: Naming<'_>,
        flags: &Settings,
        events: &Events,
    ) -> Result<Option<ProblemFiles>> {
        let listing = Listing::of(path, solution, matches!(naming, Naming::Folder(_)))?;
        let solution = solution.or_else(|| usual_solution(&listing));
        let mut claim = Claim::new(&listing, solution, &flags.parts());
        if let Naming::Spec(_) = naming {
            (claim.unnamed, claim.contested) = Default::default();
        } else {
            self.folder = Some(path.to_owned());
            let has = |role| !claim.pick(role).is_empty();
            let has_own_ways = has(Role::Settings)
                || has(Role::Part(Part::Spec))
                || has(Role::Part(Part::Generator)) && has(Role::Part(Part::Reference));
            if !has_own_ways && labelled::marker(path).is_some() {
                return labelled::add_package(self, &listing, events).map(|()| None);
            }
        }
        let mut folder = ProblemFiles::read(&listing, solution, claim)?;
        if matches!(naming, Naming::Solution(_)) && flags.statement.is_none() {
            folder.drop_outdated(events);
        }
        folder.complete(self, &listing, events)?;
        self.settings.solution.take_if(|_| matches!(naming, Naming::Spec(_)));
        Ok(Some(folder))
    }

    fn of_builtin(id: BuiltinId, settings: Settings) -> Result<Self> {
        let Facts { name, milliseconds, megabytes, .. } = id.facts();
        let own_flags = [
            ("--generator", settings.generator.is_some()),
            ("--validator", settings.validator.is_some()),
            ("--statement", settings.statement.is_some()),
            ("--no-reference", settings.no_reference),
            ("--interactor", settings.interactor.is_some()),
            ("--generator-args", settings.generator_args.is_some()),
            ("--validator-args", settings.validator_args.is_some()),
            ("--max", !settings.max.is_empty()),
            ("--name", settings.name.as_ref().is_some_and(|given| given != name)),
        ];
        if let Some((flag, _)) = own_flags.into_iter().find(|&(_, given)| given) {
            bail!(
                "{flag} is for your own problems, and {name} is built in; write ./{name} to mean a folder"
            );
        }
        let (time, memory) = (Duration::from_millis(milliseconds), megabytes * MEGABYTE);
        let limits =
            StatedLimits { time: Some(time), memory: Some(memory), ..StatedLimits::default() };
        Ok(Self { name: name.to_owned(), builtin: Some(id), settings, limits, ..Self::default() })
    }
}

/// The solution that is tested where no program is named: `sol`, or else `main`.
fn usual_solution(listing: &Listing) -> Option<&Path> {
    let is_usual = |word: &RoleWord| ["sol", "solution", "solve", "main"].contains(&word.word);
    let named = listing.files.iter().filter(|file| file.word.is_some_and(is_usual));
    let mut programs = Vec::from_iter(named.filter(|file| file.is_source || file.is_executable()));
    newest_first(&mut programs);
    programs
        .into_iter()
        .min_by_key(|file| (!file.is_source, file.preference()))
        .map(|file| &*file.path)
}
