//! What a problem takes from its statement: samples, limits and, unless it has one, a spec.

use std::path::Path;

use anyhow::{Context, Result, bail};
use log::debug;

use super::Package;
use crate::corpus::StoredCase;
use crate::events::Events;
use crate::input::with_text;
use crate::statement::{self, Draft, Judging, Statement};
use crate::units::Tolerance;
use crate::warning::WarningKind;

/// What a command needs to know about inputs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Need {
    /// It only runs those that it is given.
    #[default]
    Nothing,
    /// A guess would refuse valid ones.
    Validity,
    NewInputs,
}

/// Where the rules for inputs come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum RuleSource {
    /// The user wrote them, or they are built in.
    #[default]
    Written,
    Statement,
    Samples,
}

/// The report quotes what is unread.
fn as_shown(draft: &Draft, judging: &Judging) -> String {
    let rules = draft.source.lines().filter(|line| !line.starts_with("  unread \""));
    let settings = judging.settings().into_iter().map(|(key, value)| format!("# {key} = {value}"));
    Vec::from_iter(rules.map(str::to_owned).chain(settings)).join("\n")
}

impl Package {
    /// It has a generator of its own and a validator, which know more than an incomplete draft.
    fn needs_no_spec(&self) -> bool {
        let has_own_generator = !self.generators.is_empty() && self.settings.generator.is_none();
        has_own_generator && self.settings.validator.is_some()
    }

    /// What the user has said goes before what the statement says.
    fn adopt(&mut self, judging: &Judging) {
        let (settings, limits) = (&mut self.settings, &mut self.limits);
        limits.time = limits.time.or(judging.time_limit);
        limits.memory = limits.memory.or(judging.memory_limit);
        if !settings.has_tolerance() {
            settings.abs_eps = judging.absolute_error.map(Tolerance);
            settings.rel_eps = judging.relative_error.map(Tolerance);
        }
        settings.ignore_case |= judging.ignores_case;
        settings.input_file = settings.input_file.take().or(judging.input_file.clone());
        settings.output_file = settings.output_file.take().or(judging.output_file.clone());
        self.needs_checker |= judging.allows_any.is_some();
    }

    pub fn draft_from(&self, statement: Option<&Statement>) -> Result<Draft> {
        let text = |sample: &StoredCase| {
            with_text(&sample.input()?, |text| Ok(text.to_owned()))
                .with_context(|| sample.path.display().to_string())
        };
        statement::draft(statement, &self.samples.iter().map(text).collect::<Result<Vec<_>>>()?)
    }

    pub fn draft_if_needed(&mut self, need: Need, events: &Events) -> Result<()> {
        match self.settings.statement.clone() {
            Some(path) if self.settings.spec.is_some() => self.read_beside_spec(&path, events),
            Some(path) => self.draft_from_statement(&path, need, events)?,
            None if need == Need::NewInputs => self.guess_from_samples(events)?,
            None => {}
        }
        Ok(())
    }

    fn guess_from_samples(&mut self, events: &Events) -> Result<()> {
        let is_bare = self.settings.spec.is_none()
            && self.spec_text.is_none()
            && self.generators.is_empty()
            && self.settings.validator.is_none()
            && self.setter.is_none();
        if is_bare && !self.samples.is_empty() {
            let source = self.draft_from(None)?.source;
            debug!("the spec is guessed from the samples:\n{source}");
            let message = "the rules are guessed from the samples alone, so inputs stay as small as those; \
                           copy the problem's page and run stress paste";
            events.warn(WarningKind::GuessedRules, message);
            (self.spec_text, self.rule_source) = (Some(source), RuleSource::Samples);
        }
        Ok(())
    }

    fn draft_from_statement(&mut self, path: &Path, need: Need, events: &Events) -> Result<()> {
        let statement = statement::load(path)?;
        let is_interactive = statement.judging.is_interactive;
        if is_interactive && self.settings.interactor.is_none() {
            bail!("{}: {}", path.display(), statement::INTERACTIVE);
        }
        self.adopt(&statement.judging);
        if need != Need::Nothing {
            let draft = self.draft_from(Some(&statement));
            if draft.as_ref().is_ok_and(Draft::is_complete) || !self.needs_no_spec() {
                let draft = draft.with_context(|| path.display().to_string())?;
                debug!(
                    "the spec is drafted from {}:\n{}",
                    path.display(),
                    as_shown(&draft, &statement.judging)
                );
                (self.spec_text, self.rule_source) = (Some(draft.source), RuleSource::Statement);
            } else {
                let name = path.display();
                events.note(format!(
                    "{name} cannot be read in full, so the validator alone says what is valid"
                ));
            }
        }
        self.take_samples(path, &statement);
        Ok(())
    }

    /// The spec replaces only the rules, so a statement that cannot be read stops nothing.
    pub fn read_beside_spec(&mut self, path: &Path, events: &Events) {
        match statement::load(path) {
            Ok(statement) => {
                self.adopt(&statement.judging);
                self.take_samples(path, &statement);
            }
            Err(error) => events.note(format!("{error:#}; only the spec is used")),
        }
    }

    /// Those of an interactive problem are dialogues, and no inputs.
    fn take_samples(&mut self, path: &Path, statement: &Statement) {
        if statement.judging.is_interactive {
            return;
        }
        for (sample, number) in statement.samples().iter().zip(1..) {
            let mut case = StoredCase::quoted(path, number, &sample.input, sample.answer.clone());
            (case.is_of_statement, case.is_open_ended) = (true, sample.is_open_ended);
            self.samples.push(case);
        }
    }
}
