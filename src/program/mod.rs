//! Users' programs: built for their language, run within limits, and warm where that is safe.

pub mod allowance;
mod batches;
pub mod build;
pub mod constants;
mod copies;
pub mod edits;
mod effort;
mod execute;
mod fault;
mod files;
mod guide;
mod jvm;
pub mod language;
mod machine;
pub mod online_judge;
pub mod process;
mod pypy;
pub mod sanitizer;
mod snapshot;
pub mod syntax;
mod talk;
pub mod traceback;
pub mod warm;

use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::Duration;

use anyhow::{Result, ensure};

pub use self::allowance::{LimitOrigin, MEGABYTE, Role, StatedLimits};
use self::build::Built;
pub use self::build::cache::Cache;
pub use self::build::folder::Overlay;
pub use self::build::recipe::{Fill, Profile, Recipe};
use self::build::toolchain::AS_ON_A_JUDGE;
pub use self::build::{Builder, CompileError, Compiler, Source};
pub use self::edits::Widening;
use self::effort::Effort;
pub use self::effort::EffortClock;
pub use self::fault::crash_kind;
pub use self::guide::ProgramGuide;
pub use self::language::{LANGUAGES, Language};
pub use self::machine::require_room;
pub use self::online_judge::OnlineJudge;
pub use self::process::os::Crash;
pub use self::process::{Argument, Job, scratch_folder};
use self::process::{Environment, Files, Limits, Runner};
pub use self::snapshot::Snapshot;
pub use self::talk::Talk;
pub use self::warm::Trust;
use crate::engine::{Call, Case, Input, IsFine, Output, Run, Solver, Start};
use crate::events::Events;
use crate::warning::WarningKind;

const LARGEST_HALVED_STACK: u64 = 512 * MEGABYTE;
/// A stack that is linked into a program cannot be halved, and is as large as the largest that can.
const ROOM_FOR_A_FIXED_STACK: u64 = 2 * LARGEST_HALVED_STACK;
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
    /// What a solution is given on every run.
    arguments: Arc<[Argument<'static>]>,
    events: Events,
    trust: Arc<Trust>,
    effort: Arc<Effort>,
    outputs: Arc<files::Outputs>,
    noted_depth: Arc<Once>,
    /// One for each worker, made when first needed.
    runners: Arc<[Mutex<Option<Runner>>]>,
    /// The runners are replaced once, when its files have been edited.
    noticed_edit: Arc<Once>,
    used_code: Arc<OnceLock<Vec<String>>>,
    /// It is a Python script that its owner could as well send to the judge as PyPy.
    pub may_use_pypy: bool,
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
        let sanitizers = sanitizer::HALTING
            .into_iter()
            .filter(|(name, _)| built.sanitized && std::env::var_os(name).is_none());
        // A judge's Python buffers its output, and so hangs where a flush is missing.
        let buffering = (!role.is_helper()).then_some(("PYTHONUNBUFFERED", ""));
        Self {
            name: source.name(),
            files: None,
            argument_lists: vec![Vec::new()],
            arguments: Arc::default(),
            events: events.clone(),
            environment: Environment {
                variables: sanitizers.chain(buffering).chain(AS_ON_A_JUDGE).collect(),
                files: built.files.clone(),
                stays_in_current_folder: matches!(source, Source::Command(_)),
            },
            trust: Trust::new(&source.name(), &built.starts(), events).into(),
            effort: Effort::new(source.name()).into(),
            outputs: Arc::default(),
            noted_depth: Once::new().into(),
            runners: (0..jobs).map(|_| Mutex::default()).collect(),
            noticed_edit: Once::new().into(),
            used_code: Arc::default(),
            may_use_pypy: false,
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

    pub fn role(&self) -> Role {
        self.role
    }

    /// The cache that it was built in, which knows what this run has asked for.
    pub fn cache(&self) -> Option<&Arc<Cache>> {
        self.built.cache.as_ref()
    }

    pub fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        self.built.snapshot.as_ref()
    }

    /// With the allowances for its language and its sanitizers.
    pub fn allowed(&self, time: Duration) -> Duration {
        allowance::for_sanitizers(&self.built, allowance::for_language(&self.built, time))
    }

    pub fn time_limit(&self) -> Duration {
        self.limits.time
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        let Limits { memory, output, stack, .. } = self.limits;
        Self { limits: Limits { stack, ..Limits::new(time, memory, output) }, ..self.clone() }
    }

    /// Without warm start.
    pub fn cold(self) -> Self {
        Self { trust: Trust::new(&self.name, &[], &self.events).into(), ..self }
    }

    /// It keeps its present start and its servers, whatever its runs do. That suits only runs that accuse nobody.
    pub fn unsupervised(self) -> Self {
        Self { trust: self.trust.settled().into(), ..self }
    }

    /// A copy that gets these words on every run.
    pub fn given(&self, words: impl IntoIterator<Item = String>) -> Self {
        Self { arguments: words.into_iter().map(Argument::Text).collect(), ..self.clone() }
    }

    /// Another copy, with processes of its own.
    pub fn with_variables(&self, variables: &[(&'static str, &'static str)]) -> Self {
        let mut copy = self.clone();
        copy.environment.variables.extend(variables);
        copy.runners = self.runners.iter().map(|_| Mutex::default()).collect();
        copy.noticed_edit = Once::new().into();
        copy
    }

    /// A recursion that would have used up the memory then crashes it instead.
    pub fn with_half_the_stack(&self) -> Self {
        let stack = Some(self.limits.memory.min(LARGEST_HALVED_STACK) / 2);
        let memory = self.limits.memory.max(ROOM_FOR_A_FIXED_STACK);
        Self { limits: Limits { stack, memory, ..self.limits }, ..self.clone() }
    }

    /// Its source, or its command line.
    pub fn text(&self) -> &str {
        &self.built.texts[0]
    }

    pub fn compiler(&self) -> Compiler {
        self.built.compiler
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
        syntax::parts::literals(self.text(), self.language().comments)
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
        let (language, text) = (self.language(), self.text());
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
        Job { stdin, arguments: &self.arguments, files: self.files.as_ref(), batch: &[] }
    }

    /// See [`Solver::cost`].
    pub fn cost(&self, elements: u64) -> u64 {
        let (cold, warm, per_value) = self.built.language.cost;
        let nanoseconds = 1_000 * if self.trust.start().is_provisional() { warm } else { cold }
            + per_value * elements;
        nanoseconds / 10 * if self.built.sanitized { SANITIZED_COST_FACTOR } else { 1 }
    }
}

impl<C: Case> Solver<C> for Program {
    fn name(&self) -> &str {
        self.name()
    }

    fn run(&self, input: &Input<'_, C>, call: Call<'_>) -> Result<Run> {
        self.run_text(input.text(), call)
    }

    fn takes_batches(&self) -> bool {
        self.takes_batches()
    }

    fn run_batch(&self, inputs: &[&[u8]], call: Call<'_>) -> Result<Vec<Run>> {
        let runs = self.execute_batch(inputs, call)?;
        runs.iter().for_each(|run| self.outputs.add(run));
        Ok(runs)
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

    fn reprieve(&self, input: &Input<'_, C>, _: Option<&Output>) -> Result<Option<String>> {
        self.reprieve(|program, call| program.run_text(input.text(), call))
    }

    fn start(&self) -> Start {
        self.trust.start()
    }

    fn discredited(&self) -> u64 {
        self.trust.discredited()
    }

    fn retracts(&self, input: &Input<'_, C>, start: Start, is_fine: IsFine<'_>) -> Result<bool> {
        self.blames_warm_start(&self.job(input.text()), start, is_fine)
    }
}
