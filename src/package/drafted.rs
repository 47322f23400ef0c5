//! A problem that has neither a spec nor a generator gets a spec from its statement, or else its samples.

use anyhow::{Context, Result};

use super::Package;
use crate::corpus::StoredCase;
use crate::events::Events;
use crate::input::with_text;
use crate::statement::{self, Draft, Judging, Statement};
use crate::units::Tolerance;
use crate::warning::WarningKind;

/// What a command needs to know about inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// It only runs those that it is given.
    Nothing,
    /// A guess would refuse valid ones.
    Validity,
    NewInputs,
}

impl Package {
    /// What the user has said goes before what the statement says.
    fn adopt(&mut self, judging: &Judging) {
        let (settings, limits) = (&mut self.settings, &mut self.limits);
        (limits.time, limits.memory) =
            (limits.time.or(judging.time_limit), limits.memory.or(judging.memory_limit));
        if !settings.has_tolerance() {
            (settings.abs_eps, settings.rel_eps) =
                (judging.absolute_error.map(Tolerance), judging.relative_error.map(Tolerance));
        }
        settings.ignore_case |= judging.ignores_case;
        settings.input_file = settings.input_file.take().or(judging.input_file.clone());
        settings.output_file = settings.output_file.take().or(judging.output_file.clone());
        self.needs_checker |= judging.allows_any.is_some();
    }

    fn draft_from(&self, statement: Option<&Statement>) -> Result<Draft> {
        let text = |sample: &StoredCase| with_text(&sample.input()?, |text| Ok(text.to_owned()));
        let texts =
            self.samples.iter().map(|it| text(it).with_context(|| it.path.display().to_string()));
        statement::draft(statement, &texts.collect::<Result<Vec<_>>>()?)
    }

    pub fn draft_if_needed(&mut self, need: Need, events: &Events) -> Result<()> {
        let has_cases =
            self.settings.spec.is_some() || self.spec_text.is_some() || self.builtin.is_some();
        let Some(path) = self.settings.statement.clone() else {
            let is_bare = !has_cases
                && self.generators.is_empty()
                && self.settings.validator.is_none()
                && self.setter.is_none();
            if need == Need::NewInputs && is_bare && !self.samples.is_empty() {
                let source = self.draft_from(None)?.source;
                events.warn(WarningKind::GuessedRules, format!(
                    "the rules are guessed from the samples alone, so inputs stay as small as those, and may break \
                     a promise; save the statement beside them as statement.txt, or correct this spec:\n{}",
                    source.trim_end()
                ));
                self.spec_text = Some(source);
            }
            return Ok(());
        };
        let statement = statement::load(&path)?;
        self.adopt(&statement.judging);
        if need != Need::Nothing {
            let draft =
                self.draft_from(Some(&statement)).with_context(|| path.display().to_string())?;
            let judged: String = statement
                .judging
                .settings()
                .iter()
                .map(|(key, value)| format!("\n# {key} = {value}"))
                .collect();
            events.note(format!(
                "the spec is drafted from {}:\n{}{judged}",
                path.display(),
                draft.source.trim_end()
            ));
            self.spec_text = Some(draft.source);
        }
        let quoted = statement
            .samples()
            .iter()
            .zip(1..)
            .map(|(it, at)| StoredCase::quoted(&path, at, &it.input, it.answer.clone()));
        self.samples.extend(quoted);
        Ok(())
    }
}
