//! A solution and an interactor, run against each other.

use std::path::Path;

use anyhow::{Context, Result};

use super::Program;
use super::process::dialogue::{SOLUTION, converse};
use super::process::os::Status;
use super::process::{Job, Runner, Stop};
use crate::engine::{Call, Run, Start};
use crate::warning::WarningKind;

pub struct Talk {
    /// With the transcript.
    pub solution: Run,
    pub interactor: Run,
    pub solution_ended_first: bool,
}

impl Program {
    /// `accepts` is given the interactor's exit code.
    pub fn talk_to(
        &self,
        interactor: &Self,
        job: &Job<'_>,
        accepts: fn(i32) -> bool,
        call: Call<'_>,
    ) -> Result<Talk> {
        self.unedited(|own| {
            interactor
                .unedited(|other| self.talk_from([own, other], interactor, job, accepts, call))
        })
    }

    fn talk_from(
        &self,
        copies: [Option<&Path>; 2],
        interactor: &Self,
        job: &Job<'_>,
        accepts: fn(i32) -> bool,
        call: Call<'_>,
    ) -> Result<Talk> {
        let programs = [self, interactor];
        let mut slots = programs.map(|program| program.runner(program.own_runner()));
        let own_job = Job { arguments: &self.arguments, ..Job::default() };
        let (jobs, calls) = ([&own_job, job], [call, Call::EXACT]);
        let mut parties = Vec::new();
        for (at, slot) in slots.iter_mut().enumerate() {
            let (program, limits) = (programs[at], programs[at].limits_for(calls[at]));
            let runner = match &mut **slot {
                Some(runner) => runner,
                empty => empty.insert(Runner::new(program.environment.clone())?),
            };
            let started = runner.start_talking(
                program.command(program.built.run, copies[at], limits, &[]),
                jobs[at],
                limits,
            );
            parties.push(started.with_context(|| format!("cannot run {}", program.name))?);
        }
        let parties = parties.try_into().ok().context("a dialogue has two sides")?;
        let is_accepting = |status| matches!(status, Status::Exit(code) if accepts(code));
        let dialogue = converse(parties, &is_accepting, call.abandoned)
            .with_context(|| format!("cannot run {} with {}", self.name, interactor.name))?;
        let [own, other] = dialogue.finished;
        if dialogue.transcript.is_empty() && own.status.success() && is_accepting(other.status) {
            let message = format!(
                "{} accepted {} though neither had printed anything",
                interactor.name, self.name
            );
            self.events.warn(WarningKind::EmptyDialogue, message);
        }
        let is_stuck = matches!(own.stop, Some(Stop::Deadlock | Stop::Asleep));
        let mut solution =
            Run { transcript: Some(dialogue.transcript), ..self.run_of(own, call, Start::Cold)? };
        if let Some(fault) = solution.fault.as_mut().filter(|_| is_stuck) {
            fault.detail += "; does it flush its output after each line?";
            // So that shrinking does not slide from this into a slow run, or back.
            fault.site = "flush".to_owned();
        }
        Ok(Talk {
            solution,
            interactor: interactor.run_of(other, Call::EXACT, Start::Cold)?,
            solution_ended_first: dialogue.first == SOLUTION,
        })
    }
}
