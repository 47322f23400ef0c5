//! What one solution lacks, and which of its files a reply may replace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::reply::Blocks;
use super::text;
use crate::events::Events;
use crate::infer::Clues;
use crate::input::read_file;
use crate::package::{Definition, Part, source_named};
use crate::statement::{self, Draft, SureRules};

pub struct Task {
    /// It need not exist.
    pub solution: PathBuf,
    /// With its folder. The new files are named after it.
    pub stem: PathBuf,
    pub statement: PathBuf,
    /// The statement and the samples, as a model gets them.
    pub text: String,
    /// The statement's lines that `text` lacks, since the solution has them too.
    pub withheld: Vec<String>,
    pub draft: Option<Draft>,
    pub is_interactive: bool,
    /// The promises that neither the draft nor the user's spec enforces.
    pub unread: Vec<String>,
    pub needed: Vec<Part>,
    /// The model adds these if it finds that the problem needs them.
    pub optional: Vec<Part>,
    /// The files that a new one for the same part replaces.
    pub replaceable: Vec<(Part, PathBuf)>,
    /// The text of the spec that `stress paste` leaves, if it leaves one.
    pasted_draft: Option<String>,
}

impl Task {
    /// With `force`, the solution's own files count as lacking too.
    pub fn new(name: &Path, force: bool) -> Result<Self> {
        let events = &Events::ignored();
        let solution =
            source_named(name, events).ok().flatten().unwrap_or(name.with_added_extension("cpp"));
        let definition = Definition::beside(&solution, events)?;
        let (path, statement) =
            definition.settings.statement.clone().zip(definition.statement.as_ref()).with_context(
                || {
                    format!(
                        "{0} has no statement; copy the problem's page, and run stress paste {0}",
                        name.display()
                    )
                },
            )?;
        let stem = match path.file_stem().filter(|stem| !stem.eq_ignore_ascii_case("statement")) {
            Some(own) if definition.is_own(&path) => name.with_file_name(own),
            _ => name.to_owned(),
        };
        let pasted = statement::draft(Some(statement), &[], Clues::default())
            .ok()
            .filter(|draft| !draft.is_complete());
        let (text, withheld) = text::for_a_model(statement, &definition)?;
        let mut task = Self {
            text,
            withheld,
            draft: definition.draft().ok(),
            is_interactive: definition.is_interactive,
            pasted_draft: pasted.map(|draft| draft.annotated),
            solution,
            stem,
            statement: path,
            unread: Vec::new(),
            needed: Vec::new(),
            optional: Vec::new(),
            replaceable: Vec::new(),
        };
        for part in Part::ALL {
            for file in definition.files_of(part) {
                if force && definition.is_own(file) || task.is_pasted_draft(file) {
                    task.replaceable.push((part, file.clone()));
                }
            }
        }
        task.want_inputs(&definition)?;
        task.want_judges(&definition, statement.judging.allows_any.is_some());
        Ok(task)
    }

    /// Nobody has edited it, as of now.
    pub fn is_pasted_draft(&self, file: &Path) -> bool {
        let is_same = |draft: &String| read_file(file).is_ok_and(|text| text == draft.as_bytes());
        self.pasted_draft.as_ref().is_some_and(is_same)
    }

    fn is_open(&self, definition: &Definition, part: Part) -> bool {
        let is_replaceable = |file: &PathBuf| self.replaceable.contains(&(part, file.clone()));
        definition.files_of(part).iter().all(is_replaceable)
    }

    fn offer(&mut self, definition: &Definition, parts: &[Part]) {
        let open = Vec::from_iter(parts.iter().filter(|&&part| self.is_open(definition, part)));
        self.optional.extend(open);
    }

    fn want_inputs(&mut self, definition: &Definition) -> Result<()> {
        let has_validator = !self.is_open(definition, Part::Validator);
        if !self.is_open(definition, Part::Spec) {
            self.unread = definition.spec()?.map_or(Vec::new(), |spec| spec.unread);
            if !self.unread.is_empty() && !has_validator {
                self.needed.push(Part::Validator);
                self.offer(definition, &[Part::Generator]);
            }
            return Ok(());
        }
        let has_generator = !self.is_open(definition, Part::Generator);
        let is_settled = match &self.draft {
            _ if has_generator && has_validator => true,
            Some(draft) if self.is_interactive => draft.unread.is_empty() && has_generator,
            Some(draft) => draft.is_complete() || draft.flaw.is_none() && has_validator,
            None => false,
        };
        if !is_settled {
            self.unread = self.sure_rules().map_or(Vec::new(), |sure| sure.unread.clone());
            self.needed.push(Part::Spec);
            self.offer(definition, &[Part::Validator, Part::Generator]);
        }
        Ok(())
    }

    fn want_judges(&mut self, definition: &Definition, allows_any: bool) {
        if self.is_interactive {
            if self.is_open(definition, Part::Interactor) {
                self.needed.push(Part::Interactor);
                self.offer(definition, &[Part::Reference]);
            }
            return;
        }
        if self.is_open(definition, Part::Reference) && !definition.settings.no_reference {
            self.needed.push(Part::Reference);
        }
        let needs_checker =
            allows_any || definition.needs_checker && !definition.settings.has_tolerance();
        if needs_checker && self.is_open(definition, Part::Checker) {
            self.needed.push(Part::Checker);
        } else if !self.needed.is_empty() {
            // The reader knows only the usual ways to say that several answers are right.
            self.offer(definition, &[Part::Checker]);
        }
    }

    pub fn takes(&self, part: Part) -> bool {
        self.needed.contains(&part) || self.optional.contains(&part)
    }

    pub fn file_stem(&self) -> String {
        self.stem.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn sure_rules(&self) -> Option<&SureRules> {
        self.draft.as_ref()?.sure.as_ref()
    }

    /// A spec that was asked for goes even if a generator and a validator take its place.
    pub fn replaced_by<'a>(
        &'a self,
        blocks: &'a Blocks,
    ) -> impl Iterator<Item = &'a (Part, PathBuf)> {
        let goes = |part: &Part| blocks.contains_key(part) || self.needed.contains(part);
        self.replaceable.iter().filter(move |(part, _)| goes(part))
    }

    /// The folder's files, without those that give way to `blocks`.
    pub fn definition_beside(&self, blocks: &Blocks) -> Result<Definition> {
        let mut definition = Definition::beside(&self.solution, &Events::ignored())?;
        self.replaced_by(blocks).for_each(|&(part, _)| definition.set_file(part, None));
        Ok(definition)
    }

    /// The parts that `blocks` still lack.
    pub fn missing_from(&self, blocks: &Blocks) -> Vec<Part> {
        let has = |part| blocks.contains_key(&part) || !self.takes(part);
        let mut missing = Vec::from_iter(self.needed.iter().copied().filter(|&part| !has(part)));
        // Nothing else could say whether a shrunk case keeps the generator's promise.
        if blocks.contains_key(&Part::Generator) {
            missing.retain(|&part| part != Part::Spec && part != Part::Validator);
            missing.extend((!has(Part::Validator)).then_some(Part::Validator));
        }
        missing
    }
}
