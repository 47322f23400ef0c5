//! What a problem consists of, as data: flags, merged once with what its files say.

mod contest;
pub mod cph;
mod drafted;
mod folder;
mod icpc;
mod names;
mod part;
mod polygon;
pub mod setter;
mod settings;
pub mod starter;
mod testcase_ac;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
pub use contest::{own_statements, source_named};
pub use drafted::{Need, RuleSource};
pub use part::{MODEL_WRITTEN, Part};
pub use settings::{Settings, Words};

use self::setter::{Labelled, Setter};
use crate::builtin::{BuiltinId, Facts};
use crate::corpus::{Folder, Owner, StoredCase};
use crate::events::Events;
use crate::input::folder_of;
use crate::program::{Language, MEGABYTE, Overlay, StatedLimits};
use crate::spec::Spec;
use crate::statement::INTERACTIVE;
use crate::text::counted;

#[derive(Default)]
pub struct Package {
    pub name: String,
    pub builtin: Option<BuiltinId>,
    /// Set if the parts were found in a folder.
    pub folder: Option<PathBuf>,
    pub owner: Option<Owner>,
    /// Its files go by its solution's name, or its folder has other problems too.
    pub is_one_of_a_contest: bool,
    /// Those of the folder's files that go by the solution's name, unless its settings name them.
    pub own_files: Vec<PathBuf>,
    /// If it is named after its solution: the name and the owner that its whole folder would have.
    pub of_folder: Option<(String, Option<Owner>)>,
    pub settings: Settings,
    /// The problem's own, which get each language's allowance.
    pub limits: StatedLimits,
    /// A spec that is in no file.
    pub spec_text: Option<String>,
    pub rule_source: RuleSource,
    pub generators: Vec<PathBuf>,
    /// Programs that print one fixed case.
    pub single_generators: Vec<PathBuf>,
    pub samples: Vec<StoredCase>,
    pub setter: Option<Setter>,
    pub overlay: Overlay,
    /// For `check`, the right ones first.
    pub solutions: Vec<Labelled>,
    /// What a check has to say that it leaves out.
    pub left_out: Vec<String>,
    /// The editor's file that has some of them.
    pub prob: Option<PathBuf>,
    /// The editor's file says so.
    pub is_interactive: bool,
    /// The checker is given no answer, as cph gives it none.
    pub has_cph_checker: bool,
    /// The folder says that several answers can be right.
    pub needs_checker: bool,
    /// The problem has no input, and so one case.
    pub is_output_only: bool,
    /// For sources whose extension does not say all.
    pub languages: Vec<(PathBuf, &'static Language, Option<&'static str>)>,
}

/// A folder may well be called frog.
fn unreserved(name: &str) -> String {
    match BuiltinId::named(&name.to_lowercase()) {
        Some(_) => format!("own-{name}"),
        None => name.to_owned(),
    }
}

impl Package {
    /// `problem` is a built-in name, a folder or a spec. Without it or a generator, it is `program`'s folder.
    pub fn open(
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

        let mut package = match (problem.map(Path::new), flags.generator.clone()) {
            (Some(path), _) if path.is_dir() => folder::open(path, program, false, flags, events)?,
            (Some(path), _) if path.exists() && flags.statement.is_some() => {
                bail!(
                    "--statement drafts a spec, and {} is one already; give only one of them",
                    path.display()
                )
            }
            (Some(path), _) if path.exists() => Self {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                owner: Some(Owner { problem: path.to_owned(), reference: None }),
                settings: Settings { spec: Some(path.to_owned()), ..flags },
                ..Self::default()
            },
            (Some(name), _) => bail!(
                "there is no problem, spec or folder named {name:?}; the built-in problems are {}",
                BuiltinId::names()
            ),
            (None, Some(generator)) => Self {
                name: folder::name(&Path::new(".").join(&generator).with_file_name(""))
                    .trim_start_matches('.')
                    .to_owned(),
                owner: Some(Owner { problem: generator, reference: flags.reference.clone() }),
                settings: flags,
                ..Self::default()
            },
            (None, None) if program.is_some() || flags.statement.is_some() => {
                Self::beside(program, flags, events)?
            }
            (None, None) => bail!(
                "which problem? Name a program, or give --problem ({}, a .spec file or a folder), --statement or --generator",
                BuiltinId::names()
            ),
        };
        package.name = package.settings.name.clone().unwrap_or(package.name);
        package.prefer_named_generator();
        if let Some(prob) = package.prob.as_ref().filter(|_| package.is_interactive) {
            ensure!(package.settings.interactor.is_some(), "{}: {INTERACTIVE}", prob.display());
        }
        package.label_the_reference();
        package.draft_if_needed(need, events)?;
        let Settings { spec, max, .. } = &package.settings;
        let may_draft =
            package.spec_text.is_some() || need != Need::NewInputs && package.generators.is_empty();
        ensure!(
            spec.is_some() || may_draft || max.is_empty(),
            "--max caps a variable of a spec, and this problem has no spec"
        );
        ensure!(
            package.generators.is_empty() || max.is_empty(),
            "--max, or max in problem.toml, caps what a spec generates, and here a generator makes the cases"
        );
        Ok(package)
    }

    /// Only the files that a solution has beside it, whatever they lack. It need not exist yet.
    pub fn files_beside(solution: &Path, events: &Events) -> Result<Self> {
        let folder = folder_of(solution);
        let mut package = folder::open(folder, Some(solution), true, Settings::default(), events)?;
        package.prefer_named_generator();
        // No corpus is opened, so the folder's own name need not be fit for one.
        package.name = "unsaved".to_owned();
        Ok(package)
    }

    fn prefer_named_generator(&mut self) {
        if let Some(only) = &self.settings.generator {
            self.generators = vec![only.clone()];
        }
    }

    /// One that the user has named is the first solution of a check.
    fn label_the_reference(&mut self) {
        let Some(path) = self.settings.reference.clone().filter(|_| !self.solutions.is_empty())
        else {
            return;
        };
        let is_same =
            |solution: &Labelled| solution.path.canonicalize().ok() == path.canonicalize().ok();
        if !self.solutions.iter().any(is_same) {
            self.solutions.insert(0, Labelled { path, label: folder::brute_force() });
        }
    }

    /// One folder may hold a whole contest, so a file that describes just one problem gives it its name.
    fn beside(program: Option<&Path>, flags: Settings, events: &Events) -> Result<Self> {
        let statement = flags.statement.clone();
        let mut package = match program {
            Some(program) => {
                ensure!(
                    program.exists(),
                    "there is no program {}, and no source of that name; check its spelling and its folder",
                    program.display()
                );
                folder::open(folder_of(program), Some(program), true, flags, events)?
            }
            None => Self {
                name: folder::name(folder_of(statement.as_deref().unwrap_or(".".as_ref()))),
                settings: flags,
                ..Self::default()
            },
        };
        let is_pasted = |path: &&PathBuf| path.file_stem() == program.and_then(Path::file_stem);
        let statement = statement.or(package.settings.statement.iter().find(is_pasted).cloned());
        let own_file = statement
            .as_deref()
            .filter(|path| path.file_stem().is_some_and(|stem| stem != "statement"));
        let is_bare = package.settings.spec.is_none() && package.generators.is_empty();
        if let Some(file) = own_file.or(program.filter(|_| package.prob.is_some() && is_bare)) {
            package.name_after(file);
        } else if let Some(program) = program.filter(|_| package.is_one_of_a_contest) {
            package.of_folder = Some((unreserved(&package.name), package.owner.clone()));
            package.name_after(program);
        }
        package.name = unreserved(&package.name);
        Ok(package)
    }

    fn name_after(&mut self, file: &Path) {
        self.name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.owner = Some(Owner { problem: file.to_owned(), reference: None });
    }

    /// Goes on with a corpus that is named after the whole folder, if that holds this solution's cases.
    pub fn keep_folders_corpus(&mut self, root: &Path, solution: &str) -> Result<()> {
        let Some((name, owner)) = self.of_folder.take().filter(|_| self.settings.name.is_none())
        else {
            return Ok(());
        };
        let Ok(corpus) = Folder::new(root, &name, owner.clone()) else { return Ok(()) };
        if corpus.check_owner().is_ok() && corpus.may_have_cases_of(solution)? {
            (self.name, self.owner) = (name, owner);
        }
        Ok(())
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

    /// Whether a right answer may differ from the reference's, with nothing to tell that it is right.
    pub fn lacks_checker(&self) -> bool {
        self.needs_checker && self.settings.checker.is_none() && !self.settings.has_tolerance()
    }

    /// Whether the spec makes cases beside a generator's, so that the statement's limits are reached.
    /// A spec that someone wrote to go with a validator may allow few valid ones.
    pub fn does_spec_add_cases(&self) -> bool {
        let is_loose = self.rule_source == RuleSource::Written && self.settings.validator.is_some();
        self.settings.statement.is_some() && self.settings.interactor.is_none() && !is_loose
    }

    pub fn spec(&self) -> Result<Option<Spec>> {
        let caps = &self.settings.max;
        match (&self.spec_text, &self.settings.spec) {
            (Some(text), _) => Spec::new("the draft", text, caps).map(Some),
            (None, path) => path.as_deref().map(|path| crate::spec::load(path, caps)).transpose(),
        }
    }

    /// What was picked from a folder, so that a wrong pick does not go unnoticed.
    pub fn summary(&self, tests_own_solution: bool, uses_reference: bool) -> Option<String> {
        let (folder, settings) = (self.folder.as_ref()?, &self.settings);
        let role = |role: &str, paths: &[PathBuf]| {
            let name =
                |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).display().to_string();
            let names: Vec<String> = paths.iter().map(name).collect();
            (!names.is_empty()).then(|| format!("{role} {}", names.join(" and ")))
        };
        let solution =
            role("solution", settings.solution.as_slice()).filter(|_| tests_own_solution);
        let validators = self.setter.iter().flat_map(|setter| &setter.validators);
        let picks = [
            role("spec", settings.spec.as_slice()),
            role("statement", settings.statement.as_slice()),
            role("generator", &self.generators),
            role("reference", settings.reference.as_slice()).filter(|_| uses_reference),
            role("validator", settings.validator.as_slice()),
            role("validator", &Vec::from_iter(validators.map(|helper| helper.path.clone()))),
            role("interactor", settings.interactor.as_slice()),
            role("checker", settings.checker.as_slice()),
            solution.map(|pick| pick + " (name another program to test that)"),
            (!self.samples.is_empty()).then(|| {
                counted(
                    self.samples.len() as u64,
                    if self.setter.is_some() { "test" } else { "sample" },
                )
            }),
            role("a fixed case from", &self.single_generators),
        ];
        let picks = picks.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let place = if folder == "." { Path::new("this folder") } else { folder };
        (!picks.is_empty()).then(|| format!("in {}: {picks}", place.display()))
    }
}
