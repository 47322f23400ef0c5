//! Runs the user's generator programs.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxBuildHasher;

use super::run::{account, as_arguments};
use crate::engine::{Dice, Draw, Verdict};
use crate::events::Events;
use crate::input::MAX_INPUT_BYTES;
use crate::program::{Argument, Job, Program};
use crate::warning::WarningKind;

const SEED: &str = "{seed}";
/// testlib takes a seed below this.
const ARGUMENT_LIMIT: u64 = 1_000_000_000;
/// After this long, a generator that is seeded from the time in seconds prints something else.
const CLOCK_TICK: Duration = Duration::from_millis(1_050);

/// The user's generators, which take the cases in turn.
pub struct Generators {
    programs: Vec<(Program, OnceLock<FirstRun>)>,
    events: Events,
}

/// A generator has failed, for the reason that this holds.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoInputs(pub &'static str);

impl NoInputs {
    pub const NO_SOURCE: Self = Self(
        "nothing makes inputs: copy the problem's page and run stress paste with your solution's name, or add a spec, samples or a generator",
    );
}

struct FirstRun {
    argument: u64,
    hash: u64,
    at: Instant,
}

impl Generators {
    pub fn new(programs: Vec<Program>, events: &Events) -> Self {
        let programs = programs.into_iter().map(|program| (program, OnceLock::new())).collect();
        Self { programs, events: events.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub fn cost(&self, elements: u64) -> u64 {
        self.programs.first().map_or(0, |(program, _)| program.cost(elements))
    }

    /// The generator's name with its argument, and what it printed.
    pub fn run(&self, draw: &Draw) -> Result<(String, Vec<u8>)> {
        ensure!(!self.is_empty(), NoInputs::NO_SOURCE);
        let (program, first) = &self.programs[(draw.index % self.programs.len() as u64) as usize];
        // Consecutive arguments never repeat; each seed starts them somewhere else.
        let start = Dice::new(draw.seed, 0).below(ARGUMENT_LIMIT as usize) as u64;
        let argument = (start + draw.index % ARGUMENT_LIMIT) % ARGUMENT_LIMIT;
        let printed = output_for(program, argument)?;
        first.get_or_init(|| FirstRun {
            argument,
            hash: FxBuildHasher.hash_one(&printed),
            at: Instant::now(),
        });
        Ok((format!("{} {}", program.name(), words(program, argument).join(" ")), printed))
    }

    /// Whether each prints again what it printed first. Any that does not is warned of.
    pub fn are_repeatable(&self) -> Result<bool> {
        let mut are_repeatable = true;
        for (program, first) in &self.programs {
            let Some(first) = first.get() else { continue };
            let is_alike = |argument| {
                anyhow::Ok(FxBuildHasher.hash_one(output_for(program, argument)?) == first.hash)
            };
            let wait = CLOCK_TICK.saturating_sub(first.at.elapsed());
            if !wait.is_zero() && is_alike(first.argument ^ 1)? && is_alike(first.argument ^ 2)? {
                std::thread::sleep(wait);
            }
            if !is_alike(first.argument)? {
                let message = format!(
                    "{} prints different cases for the same argument, so no seed repeats this run; \
                     seed it from its first argument alone",
                    program.name()
                );
                self.events.warn(WarningKind::UnrepeatableGenerator, message);
                are_repeatable = false;
            }
        }
        Ok(are_repeatable)
    }
}

/// The seed also picks one of the generator's lists of arguments.
fn words(generator: &Program, seed: u64) -> Vec<String> {
    let lists = generator.argument_lists();
    let list = &lists[Dice::new(seed, 0).below(lists.len())];
    let last = list.iter().all(|word| !word.contains(SEED)).then_some(SEED);
    list.iter()
        .map(String::as_str)
        .chain(last)
        .map(|word| word.replace(SEED, &seed.to_string()))
        .collect()
}

fn output_for(generator: &Program, seed: u64) -> Result<Vec<u8>> {
    let words = words(generator, seed);
    let plural = if words.len() > 1 { "s" } else { "" };
    output_of(generator, &as_arguments(&words))
        .with_context(|| format!("with the argument{plural} {}", words.join(" ")))
}

/// What a generator prints.
pub fn output_of(generator: &Program, arguments: &[Argument<'_>]) -> Result<Vec<u8>> {
    let run = generator
        .execute_confirmed(&Job { arguments, ..Job::default() }, |run| run.fault.is_none())?;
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
