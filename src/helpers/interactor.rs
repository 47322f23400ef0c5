//! Interactive problems: the case is the interactor's input file, and the verdict follows who ended first.

use std::time::Duration;

use anyhow::{Result, bail};

use super::checker::{Ruling, heed_words, remark, ruling};
use super::run::{KATTIS_ACCEPTS, Protocol, as_arguments};
use crate::engine::{
    Alone, Call, Case, Checker, Fault, Input, Objection, Output, Run, Solver, Verdict,
};
use crate::program::process::Files;
use crate::program::{Argument, Job, Program, Talk};
use crate::text::excerpt;

/// What testlib calls `tout`. It is the output that a checker gets.
const LOG: &str = "log.txt";

#[derive(Clone)]
pub struct Interactor {
    pub program: Program,
    pub protocol: Protocol,
}

/// A solution together with the interactor that it talks to.
pub struct Interactive {
    pub solution: Program,
    pub interactor: Interactor,
}

/// Stands in for a checker where the interactor's verdict is the last word.
pub struct InteractorDecides;

impl Interactive {
    fn talk(&self, input: &[u8], answer: Option<&[u8]>, call: Call<'_>) -> Result<Talk> {
        let Interactor { program, protocol } = &self.interactor;
        let mut arguments = vec![Argument::File(input)];
        let accepts: fn(i32) -> bool = match protocol {
            Protocol::Testlib => {
                arguments.push(Argument::Text(LOG.to_owned()));
                arguments.extend(answer.map(Argument::File));

                |code| code == 0
            }
            Protocol::Kattis => {
                arguments.extend([
                    Argument::File(answer.unwrap_or(b"")),
                    Argument::FolderWith("judgemessage.txt"),
                ]);
                |code| code == KATTIS_ACCEPTS
            }
        };
        arguments.extend(as_arguments(&program.argument_lists()[0]));
        let files =
            Files { inputs: Vec::new(), outputs: vec![LOG.to_owned()], prefers_stdout: false };
        self.solution.talk_to(
            program,
            &Job { arguments: &arguments, files: Some(&files), ..Job::default() },
            accepts,
            call,
        )
    }
}

impl<C: Case> Solver<C> for Interactive {
    fn name(&self) -> &str {
        Program::name(&self.solution)
    }

    fn run(&self, input: &Input<'_, C>, call: Call<'_>) -> Result<Run> {
        let (answer, Interactor { program, protocol }) =
            (call.answer.map(Output::bytes), &self.interactor);
        let Talk { solution, interactor, solution_ended_first } =
            self.talk(input.text(), answer.as_deref(), call)?;
        let fault = match ruling(*protocol, &interactor) {
            _ if solution_ended_first && solution.fault.is_some() => solution.fault,
            Ruling::Accepts => {
                heed_words(program, &interactor.stderr);
                solution.fault
            }
            Ruling::Rejects | Ruling::Scores(0.0) => {
                let words = Some(remark(program, &interactor.stderr))
                    .filter(|words| !words.trim().is_empty());
                Some(Fault::new(
                    Verdict::WrongAnswer,
                    words.unwrap_or("the interactor rejects it".to_owned()),
                ))
            }
            Ruling::Scores(_) => bail!(
                "the interactor {} gives points, and scoring is not supported {}",
                program.name(),
                protocol.account(&interactor)
            ),
            Ruling::Broke => bail!(
                "the interactor {} failed {}\ninput:\n{}\ndialogue:\n{}To reject a solution, even one that stops early, exit with {}.",
                program.name(),
                protocol.account(&interactor),
                excerpt(input.text()),
                solution.transcript.unwrap_or_default(),
                if *protocol == Protocol::Kattis { 43 } else { 1 },
            ),
        };
        // A Kattis answer file is the problem's own, and no run makes one.
        let output = if *protocol == Protocol::Kattis {
            Output::Text(answer.unwrap_or_default().into_owned())
        } else {
            interactor.output
        };
        Ok(Run { output, fault, ..solution })
    }

    fn reprieve(&self, input: &Input<'_, C>, answer: Option<&Output>) -> Result<Option<String>> {
        self.solution.reprieve(|solution, call| {
            let pair = Self { solution: solution.clone(), interactor: self.interactor.clone() };
            pair.run(input, Call { answer, ..call })
        })
    }

    fn cost(&self, elements: u64) -> u64 {
        Program::cost(&self.solution, elements) + self.interactor.program.cost(elements)
    }

    fn time_limit(&self) -> Option<Duration> {
        Solver::<C>::time_limit(&self.solution)
    }
}

impl<C> Checker<C> for InteractorDecides {
    fn objection(&self, _: &Input<'_, C>, _: &Output, _: &Output) -> Result<Option<Objection>> {
        Ok(None)
    }

    fn judge_alone(&self, _: &Input<'_, C>, _: &Output) -> Result<Alone> {
        Ok(Alone::Right)
    }

    fn needs_answers(&self) -> bool {
        false
    }
}
