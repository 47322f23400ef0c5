//! Users' programs: built for their language, run within limits, and warm where that is safe.

pub mod allowance;
pub mod build;

mod effort;
mod fault;
mod files;
mod guide;
mod jvm;
pub mod language;
mod machine;
pub mod source;

pub mod process;
mod sanitizer;
mod talk;
pub mod traceback;
pub mod warm;

use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use log::debug;

pub use self::allowance::{LimitOrigin, MEGABYTE, Role, StatedLimits};
use self::build::Built;
pub use self::build::cache::Cache;
pub use self::build::folder::Overlay;
pub use self::build::{Builder, Fill, Mode, Source, Widening};
use self::effort::Effort;
pub use self::effort::EffortClock;
pub use self::fault::crash_kind;
pub use self::guide::ProgramGuide;
use self::language::Words;
pub use self::language::{LANGUAGES, Language};
pub use self::machine::require_room;
pub use self::process::os::Crash;
use self::process::os::{Native, System};
pub use self::process::{Argument, Job};
use self::process::{Environment, Files, Finished, Limits, Runner, Running, Stop, Unserved};
pub use self::talk::Talk;
pub use self::warm::Trust;
use crate::engine::{Call, Case, Input, IsFine, Output, Run, Solver, Verdict};
use crate::events::{Event, Events};
use crate::warning::WarningKind;

/// On larger inputs the start is no longer what takes the time.
const LARGEST_WARM_INPUT: usize = 256 << 10;
/// How long a program that is only waited for briefly may take to load.
const START_ALLOWANCE: Duration = Duration::from_millis(250);
const LARGEST_HALVED_STACK: u64 = 512 * MEGABYTE;
const SANITIZED_COST_FACTOR: u64 = 8;

const OF_EVERY_SHELL: [&str; 6] = ["", "_", "PATH", "HOME", "PWD", "TMPDIR"];

/// A copy shares the build and the processes, and may have other limits or arguments.
#[derive(Clone)]
pub struct Program {
    name: String,
    source: Source,
    built: Arc<Built>,
    role: Role,
    limits: Limits,
    environment: Environment,
    /// Set if it reads and writes named files.
    files: Option<Files>,
    /// A helper's own arguments. It may have several lists, as for each group of a package's tests.
    argument_lists: Vec<Vec<String>>,
    events: Events,
    trust: Arc<Trust>,
    effort: Arc<Effort>,
    outputs: Arc<files::Outputs>,
    noted_depth: Arc<Once>,
    /// One for each worker, made when first needed.
    runners: Arc<[Mutex<Option<Runner>>]>,
}

impl Program {
    pub fn new(
        source: Source,
        built: Built,
        role: Role,
        limits: Limits,
        jobs: usize,
        events: &Events,
    ) -> Self {
        let sanitizers = sanitizer::ENVIRONMENT
            .into_iter()
            .filter(|(name, _)| built.sanitized && std::env::var_os(name).is_none());
        // A judge's Python buffers its output, and so hangs where a flush is missing.
        let buffering = (!role.is_helper()).then_some(("PYTHONUNBUFFERED", ""));
        Self {
            name: source.name(),
            files: None,
            argument_lists: vec![Vec::new()],
            events: events.clone(),
            environment: Environment {
                variables: sanitizers.chain(buffering).collect(),
                files: built.files.clone(),
                stays_in_current_folder: matches!(source, Source::Command(_)),
            },
            trust: Trust::new(&source.name(), built.warm.is_some(), events).into(),
            effort: Effort::new(source.name()).into(),
            outputs: Arc::default(),
            noted_depth: Once::new().into(),
            runners: (0..jobs).map(|_| Mutex::default()).collect(),
            source,
            built: built.into(),
            role,
            limits,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// With the allowances for its language and its sanitizers.
    pub fn allowed(&self, time: Duration) -> Duration {
        allowance::for_sanitizers(&self.built, allowance::for_language(&self.built, time))
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { limits: Limits::new(time, self.limits.memory, self.limits.output), ..self.clone() }
    }

    /// Without warm start.
    pub fn cold(self) -> Self {
        Self { trust: Trust::new(&self.name, false, &self.events).into(), ..self }
    }

    /// Another copy, with processes of its own.
    pub fn with_variables(&self, variables: &[(&'static str, &'static str)]) -> Self {
        let mut copy = self.clone();
        copy.environment.variables.extend(variables);
        copy.runners = self.runners.iter().map(|_| Mutex::default()).collect();
        copy
    }

    /// A recursion that would have used up the memory then crashes it instead.
    pub fn with_half_the_stack(&self) -> Self {
        let stack = Some(self.limits.memory.min(LARGEST_HALVED_STACK) / 2);
        Self { limits: Limits { stack, ..self.limits }, ..self.clone() }
    }

    /// Its source, or its command line.
    pub fn text(&self) -> &str {
        &self.built.text
    }

    /// The place of this line of its source, and the line's text.
    pub fn quote(&self, line: u32) -> Option<String> {
        let code = self.text().lines().nth((line as usize).checked_sub(1)?)?;
        Some(format!("{}:{line}: {}", self.name, crate::text::clip(code.trim().as_bytes())))
    }

    /// Only the first warning of this kind is kept, since each run of the program may give another.
    pub fn warn_once(&self, kind: WarningKind, message: String) {
        if self.events.warned_of(kind).is_none() {
            self.events.warn(kind, message);
        }
    }

    /// The time that its runs have taken so far, asleep or not.
    pub fn time_used(&self) -> Duration {
        self.effort.time()
    }

    /// The string literals of its source.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        source::literals(self.text(), self.language().comments)
    }

    pub fn language(&self) -> &'static Language {
        self.built.language
    }

    pub fn dialect(&self) -> Option<&'static str> {
        self.built.dialect
    }

    /// What crash reports call its source.
    pub fn file_name(&self) -> &str {
        &self.built.file_name
    }

    pub fn run_text(&self, stdin: &[u8], call: Call<'_>) -> Result<Run> {
        self.execute(&self.job(stdin), call).inspect(|run| self.outputs.add(run))
    }

    /// Ends the processes that it keeps between cases.
    pub fn rest(&self) {
        (0..self.runners.len()).for_each(|worker| *self.runner(worker) = None);
    }

    pub fn with_arguments(self, lists: Vec<Vec<String>>) -> Self {
        if lists.is_empty() { self } else { Self { argument_lists: lists, ..self } }
    }

    /// There is at least one.
    pub fn argument_lists(&self) -> &[Vec<String>] {
        &self.argument_lists
    }

    pub fn with_files(self, input: Option<String>, output: Option<String>) -> Result<Self> {
        if input.is_none() && output.is_none() {
            return Ok(self);
        }
        ensure!(
            !self.environment.stays_in_current_folder,
            "--command runs in the current folder, where cases would share their files; name the program"
        );
        let (inputs, outputs) = (input.into_iter().collect(), output.into_iter().collect());
        Ok(Self { files: Some(Files { inputs, outputs, prefers_stdout: false }), ..self })
    }

    /// The environment variables that may change what it does.
    pub fn variables(&self) -> Vec<String> {
        let Built { language, text, .. } = &*self.built;
        let own = [language.tool.variable, language.flags_variable, "STRESS_PORTABLE"];
        let named: Vec<&str> = match self.source {
            Source::Command(_) => {
                text.split('$').skip(1).map(|rest| rest.trim_start_matches('{')).collect()
            }
            Source::File(_) if text.contains("env") => self.literals().collect(),
            Source::File(_) => Vec::new(),
        };
        let named = named
            .into_iter()
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
        let all = own.into_iter().chain(language.variables.iter().copied()).chain(named);
        all.filter(|name| !OF_EVERY_SHELL.contains(name)).map(str::to_owned).collect()
    }

    fn job<'a>(&'a self, stdin: &'a [u8]) -> Job<'a> {
        Job { stdin, files: self.files.as_ref(), ..Job::default() }
    }

    /// See [`Solver::cost`].
    pub fn cost(&self, elements: u64) -> u64 {
        let (cold, warm, per_value) = self.built.language.cost;
        let nanoseconds =
            1_000 * if self.trust.is_warm() { warm } else { cold } + per_value * elements;
        nanoseconds / 10 * if self.built.sanitized { SANITIZED_COST_FACTOR } else { 1 }
    }

    pub fn execute(&self, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        if self.built.is_seeded_at_start
            && let Some(runner) = &mut *self.runner(self.own_runner())
        {
            runner.retire_old_server(warm::lifetime)?;
        }
        let run_here = |call| self.run_on(self.own_runner(), job, call);
        let run = run_here(call)?;
        let has_ended = |run: &Run| {
            run.fault.as_ref().is_none_or(|fault| fault.verdict == Verdict::RuntimeError)
        };
        if !(run.provisional && has_ended(&run) && self.trust.is_on_probation()) {
            return Ok(run);
        }
        let cold = run_here(Call { exact: true, ..call })?;
        if !has_ended(&cold) || are_alike(&run, &cold) {
            return Ok(cold);
        }
        // Where chance made them differ, the first is passed on, so that failing once is seen.
        if !are_alike(&run, &run_here(call)?) {
            return Ok(run);
        }
        // Either a fork is wrong, or it hides what varies from start to start, such as addresses.
        self.trust.give_up(warm::DIFFERS);
        Ok(cold)
    }

    /// A run that is fine, or else exact.
    pub fn execute_confirmed(&self, job: &Job<'_>, is_fine: impl Fn(&Run) -> bool) -> Result<Run> {
        let run = self.execute(job, Call::QUICK)?;
        if is_fine(&run) || !run.provisional {
            return Ok(run);
        }
        let cold = self.execute(job, Call::EXACT)?;
        if is_fine(&cold) {
            self.blames_warm_start(job, &|run| Ok(is_fine(run)))?;
        }
        Ok(cold)
    }

    /// Any one worker's server may be the spoiled one, so each is tried.
    fn blames_warm_start(&self, job: &Job<'_>, is_fine: IsFine<'_>) -> Result<bool> {
        let warm = (0..self.runners.len()).map(|worker| self.run_on(worker, job, Call::QUICK));
        self.trust.is_to_blame(warm, || self.run_on(self.own_runner(), job, Call::EXACT), is_fine)
    }

    fn runner(&self, worker: usize) -> MutexGuard<'_, Option<Runner>> {
        self.runners[worker].lock().expect("no holder panics")
    }

    fn own_runner(&self) -> usize {
        rayon::current_thread_index().unwrap_or(0) % self.runners.len()
    }

    fn run_on(&self, worker: usize, job: &Job<'_>, call: Call<'_>) -> Result<Run> {
        let mut slot = self.runner(worker);
        let runner = match &mut *slot {
            Some(runner) => runner,
            empty => empty.insert(Runner::new(self.environment.clone())?),
        };
        let limits = self.limits_for(call);
        let warm = self.try_warm(runner, job, call, limits)?;
        let provisional = warm.is_some();
        let finished = match warm {
            Some(finished) => finished,
            None => {
                let running =
                    runner.start_cold(self.command(self.built.run, limits, ""), job, limits);
                running
                    .and_then(|running| self.await_run(running, call))
                    .with_context(|| format!("cannot run {}", self.name))?
            }
        };
        self.run_of(finished, call, provisional)
    }

    fn run_of(&self, finished: Finished, call: Call<'_>, provisional: bool) -> Result<Run> {
        self.effort.add(finished.cpu, finished.asleep);
        if let Source::Command(line) = &self.source
            && Native::is_shells_refusal(line, &finished)
        {
            bail!("cannot run {}: {}", self.name, crate::text::ending(&finished.stderr));
        }
        if !provisional {
            self.excuse(&finished)?;
        }
        Ok(Run {
            fault: self.fault(&finished),
            // What a search waits for includes sleep.
            time: finished.cpu + if call.wait.is_some() { finished.asleep } else { Duration::ZERO },
            output: Output::Text(finished.stdout),
            stderr: finished.stderr,
            transcript: None,
            provisional,
        })
    }

    /// Only a run that is slow enough to be looked at is announced.
    fn await_run(&self, running: Running<'_>, call: Call<'_>) -> Result<Finished> {
        let announced = std::cell::OnceCell::new();
        let finished = running.wait(&|| {
            announced.get_or_init(|| {
                self.events.emit(Event::Waiting(&format!("waiting for {}", self.name)))
            });
            (call.abandoned)()
        });
        announced.get().inspect(|()| self.events.emit(Event::Waiting("")));
        finished
    }

    /// `None` if this run has to be cold.
    fn try_warm(
        &self,
        runner: &mut Runner,
        job: &Job<'_>,
        call: Call<'_>,
        limits: Limits,
    ) -> Result<Option<Finished>> {
        let Some(warm) = self.built.warm.filter(|_| self.trust.is_warm()) else { return Ok(None) };
        if call.exact || call.margin || job.stdin.len() > LARGEST_WARM_INPUT {
            let why = if call.exact || call.margin {
                "the run must be exact"
            } else {
                "the input is large"
            };
            debug!("{} runs cold: {why}", self.name);
            return Ok(None);
        }
        let server = |pipes: &str| (self.command(warm.serve, self.limits, pipes), self.limits);
        let finished = match self.await_run(runner.start_warm(server, job, limits)?, call) {
            Err(error) if error.is::<Unserved>() => {
                self.trust.give_up(&error.to_string());
                return Ok(None);
            }
            finished => finished?,
        };
        // A fork is spared the time and memory of starting, which may decide such a case.
        let is_near_a_limit =
            finished.cpu > limits.time / 2 || finished.peak_bytes > limits.memory / 2;
        let is_doubtful = match finished.stop {
            Some(stop) => stop == Stop::Memory && warm.shares_memory,
            None => is_near_a_limit && call.wait.is_none(),
        };
        if is_doubtful {
            debug!("{} runs again cold: the warm run used over half of a limit", self.name);
            return Ok(None);
        }
        Ok(Some(finished))
    }

    fn limits_for(&self, call: Call<'_>) -> Limits {
        let mut limits = self.limits;
        // Timing varies by up to a factor of two between runs, and memory by less.
        if call.margin {
            (limits.time, limits.memory) = (limits.time * 2, limits.memory / 2 * 3);
        }
        if let Some(wait) = call.wait {
            limits.time = limits.time.min(wait);
            limits.asleep = limits.time + START_ALLOWANCE;
        }
        limits
    }

    fn command(&self, words: Words, limits: Limits, pipes: &str) -> Vec<OsString> {
        let megabytes = (limits.memory / MEGABYTE).max(16);
        let mut blanks = self.built.blanks.clone();
        blanks.set("megabytes", [megabytes.to_string()]);
        blanks.set("half", [(megabytes / 2).to_string()]);
        blanks.set("stack_kb", [(megabytes.min(1_024) * 1_024).to_string()]);
        blanks.set("pipes", [pipes]);
        blanks.fill(words)
    }
}

fn are_alike(one: &Run, other: &Run) -> bool {
    let signature = |run: &Run| run.fault.as_ref().map(|fault| fault.signature);
    one.output == other.output && signature(one) == signature(other)
}

impl<C: Case> Solver<C> for Program {
    fn name(&self) -> &str {
        self.name()
    }

    fn run(&self, input: &Input<'_, C>, call: Call<'_>) -> Result<Run> {
        self.run_text(input.text(), call)
    }

    fn cost(&self, elements: u64) -> u64 {
        self.cost(elements)
    }

    fn time_limit(&self) -> Option<Duration> {
        Some(self.limits.time)
    }

    fn check_setup(&self, input: &Input<'_, C>) -> Result<()> {
        self.require_no_files(input.text())
    }

    fn retracts(&self, input: &Input<'_, C>, is_fine: IsFine<'_>) -> Result<bool> {
        self.blames_warm_start(&self.job(input.text()), is_fine)
    }
}
