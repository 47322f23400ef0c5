//! Runs the user's generator programs.

use std::hash::BuildHasher;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxBuildHasher;

use super::run::account;
use crate::engine::{Dice, Draw, Verdict};
use crate::events::Events;
use crate::input::MAX_INPUT_BYTES;
use crate::program::{Argument, Job, Program};

/// testlib takes a seed below this.
const ARGUMENT_LIMIT: u64 = 1_000_000_000;
/// This many equal outputs, and no others, mean that a generator ignores its seed.
const TELLING_REPEATS: usize = 8;

/// The user's generators, which take the cases in turn.
pub struct Generators {
    programs: Vec<Program>,
    events: Events,
    first_outputs: Mutex<Vec<u64>>,
}

impl Generators {
    pub fn new(programs: Vec<Program>, events: &Events) -> Self {
        Self { programs, events: events.clone(), first_outputs: Mutex::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub fn cost(&self, elements: u64) -> u64 {
        self.programs.first().map_or(0, |program| program.cost(elements))
    }

    /// The generator's name with its argument, and what it printed.
    pub fn run(&self, draw: &Draw) -> Result<(String, Vec<u8>)> {
        ensure!(
            !self.is_empty(),
            "nothing makes inputs: give --generator, or put a *.spec or a gen* program in the problem's folder"
        );
        let program = &self.programs[(draw.index % self.programs.len() as u64) as usize];
        // Consecutive arguments never repeat; each seed starts them somewhere else.
        let argument = (Dice::new(draw.seed, 0).below(ARGUMENT_LIMIT as usize) as u64
            + draw.index % ARGUMENT_LIMIT)
            % ARGUMENT_LIMIT;
        let run = || {
            output_of(program, &[Argument::Text(argument.to_string())])
                .with_context(|| format!("with the argument {argument}"))
        };
        let printed = run()?;
        let mut first_outputs = self.first_outputs.lock().expect("no holder panics");
        if first_outputs.len() < TELLING_REPEATS {
            first_outputs.push(FxBuildHasher.hash_one(&printed));
            if first_outputs.len() == TELLING_REPEATS
                && first_outputs.iter().all(|&hash| hash == first_outputs[0])
            {
                self.events.note(format!("warning: the cases are all alike, so {} may be ignoring its seed, which is its first argument", program.name()));
            }
            if first_outputs.len() == TELLING_REPEATS && run()? != printed {
                self.events.note(format!("{} prints different cases for the same argument, so a seed will not repeat this run", program.name()));
            }
        }
        Ok((format!("{} {argument}", program.name()), printed))
    }
}

/// What a generator prints.
pub fn output_of(generator: &Program, arguments: &[Argument<'_>]) -> Result<Vec<u8>> {
    let run =
        generator.execute_confirmed(&Job { stdin: b"", arguments }, |run| run.fault.is_none())?;
    let (name, text) = (generator.name(), run.output.bytes());
    match &run.fault {
        Some(fault) if fault.verdict == Verdict::OutputLimit => {
            bail!("the generator {name} printed more than {} MiB", MAX_INPUT_BYTES >> 20)
        }
        Some(_) => bail!("the generator {name} failed {}", account(&run)),
        None if text.is_empty() => bail!("the generator {name} printed nothing"),
        None => Ok(text.into_owned()),
    }
}
