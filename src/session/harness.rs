//! A problem with its solvers, ready to run. Here the type of its cases is erased, once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::audit::{Audit, Audited, Watched, Witnesses};
use super::check::{Check, Referee};
use super::evidence::{Evidence, Grounds};
use super::parts::Parts;
use super::plan::Order;
use super::programs::{Request, rebuild};
use super::workbench::{Bench, Loan};
use super::{Session, debug};
use crate::builtin::BuiltinId;
use crate::corpus::Folder;
use crate::engine::{
    Call, Case, Checker, Class, CrossExam, Draw, Gated, Guide, Input, Judge, Oracle, Problem,
    Selection, Size, Solver, Stopwatch, Tokens, WallClock,
};
use crate::events::Events;
use crate::grid::picture::Picture;
use crate::helpers::{InteractorDecides, ProgramChecker, Protocol};
use crate::input::folder_of;
use crate::package::{Definition, Part, RuleSource};
use crate::program::{EffortClock, Program, Recipe, Source, require_room};
use crate::self_check::{Answers, CheckedReference, SelfChecked, SelfChecks};
use crate::statement::is_a_guess;
use crate::warning::WarningKind;

const UNSEEN_PROMISES: &str = "every promise of the statement that its samples do not show";

/// Where a command that gives a verdict keeps its cases, and with how many workers it runs.
pub struct Workplace {
    pub corpus: PathBuf,
    pub jobs: usize,
}

pub trait Harness {
    fn search(&self, order: &Order, place: &Workplace) -> Result<Evidence>;
    fn slowest(&self, selection: &Selection, place: &Workplace) -> Result<Evidence>;
    fn replay(&self, place: &Workplace) -> Result<Evidence>;
    fn shrink(&self, path: &Path, bytes: &[u8], place: &Workplace) -> Result<Evidence>;
    fn check(
        &self,
        selection: &Selection,
        export: Option<&Path>,
        place: &Workplace,
    ) -> Result<Evidence>;
    /// An error that is a [`super::Flaw`] is the fault of the parts that are on trial.
    fn audit(&self, witnesses: &Witnesses<'_>, place: &Workplace) -> Result<Audited>;
    /// Lends the problem to `work`, which runs on the workers. The evidence has only its error, if any.
    fn lend(&self, place: &Workplace, work: Loan<'_>) -> Result<Evidence>;
    /// The answer, and how long the solver took.
    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)>;
    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>>;
    fn validate(&self, input: &[u8]) -> Result<()>;
}

pub struct Setup<'a, P: Problem> {
    pub definition: &'a Definition,
    pub request: Request,
    pub events: &'a Events,
    pub problem: P,
    /// The `unread` lines of its spec.
    pub unread: Vec<String>,
    pub parts: Parts,
    pub candidate: Option<Box<dyn Solver<P::Case> + 'a>>,
    /// Further solvers for a replay to check.
    pub second_opinions: Vec<Gated<P::Case>>,
    pub oracle: Option<Oracle<P::Case>>,
    pub checker: Box<dyn Checker<P::Case>>,
    pub picture: fn(&P::Case) -> Option<Picture>,
    pub self_checks: Option<SelfChecks<'a>>,
    /// Set for a reference that is a user's own program, and so may be sloppy.
    pub reference_checks: Option<SelfChecks<'a>>,
    /// The time of a search, which stands still while a copy that it needs is built.
    pub stopwatch: Arc<Stopwatch<'static>>,
}

/// With a `stopwatch`, the copies are built in nobody's time.
fn self_checks<'a>(
    program: &Program,
    (definition, request, parts): (&'a Definition, &Request, &Parts),
    stopwatch: Option<Arc<Stopwatch<'static>>>,
) -> SelfChecks<'a> {
    let answers = match &parts.checker {
        Some(_) => Answers::SeveralWithChecker,
        None if definition.lacks_checker() => Answers::SeveralWithoutChecker,
        None => Answers::One,
    };
    let (original, request) = (program.clone(), request.clone());
    let build = move |recipe: &dyn Fn() -> Result<Recipe>| {
        let build = || rebuild(&original, &recipe()?, definition, &request);
        stopwatch.as_ref().map_or_else(build, |stopwatch| stopwatch.paused(build))
    };
    let stated = definition.statement.as_ref().map(|statement| statement.judging.stated.clone());
    let mut checks =
        SelfChecks::new(program.clone(), answers, stated.unwrap_or_default(), Box::new(build));
    checks.has_guessed_layout = definition.rule_source == RuleSource::Samples;
    checks
}

fn checker<C: Case>(
    definition: &Definition,
    parts: &Parts,
    events: &Events,
) -> Box<dyn Checker<C>> {
    let settings = &definition.settings;
    let is_kattis = settings.protocol == Some(Protocol::Kattis);
    let [absolute, relative] = settings.tolerances();
    match (&parts.checker, &parts.interactor) {
        (Some(program), _) => {
            let mut checker =
                ProgramChecker::new(program.clone(), settings.protocol.unwrap_or_default());
            checker.takes_answer = !definition.has_cph_checker;
            Box::new(checker)
        }
        (None, Some(_)) => Box::new(InteractorDecides),
        (None, None) => Box::new(Tokens {
            absolute,
            relative,
            has_exact_integers: definition.has_drafted_tolerance,
            exact_spaces: settings.exact_spaces,
            exact_ends: is_kattis && definition.setter.is_some(),
            // As that judge's default comparison does.
            ignore_case: settings.ignore_case
                || is_kattis
                    && definition.setter.as_ref().is_none_or(|setter| !setter.is_case_sensitive),
            events: Some((events.clone(), Once::new())),
        }),
    }
}

impl<'a, P: Problem> Setup<'a, P> {
    /// Its solvers are the programs among the parts.
    pub fn new(
        definition: &'a Definition,
        request: &Request,
        problem: P,
        parts: Parts,
        events: &'a Events,
    ) -> Self {
        let (stopwatch, context) =
            (Arc::new(Stopwatch::new(&WallClock)), (definition, request, &parts));
        let (mut own_checks, mut reference_checks) = (None, None);
        if parts.interactor.is_none() && request.self_check {
            own_checks =
                parts.candidate.as_ref().map(|program| self_checks(program, context, None));
        }
        // A setter has vouched for a package's solutions.
        if parts.interactor.is_none() && definition.setter.is_none() {
            let checks = |program| self_checks(program, context, Some(Arc::clone(&stopwatch)));
            reference_checks = parts.reference.as_ref().map(checks);
        }
        Self {
            candidate: parts.candidate.clone().map(|program| parts.solver(program) as _),
            oracle: parts.reference.clone().map(|program| Oracle::single(parts.solver(program))),
            checker: checker(definition, &parts, events),
            second_opinions: Vec::new(),
            picture: |_| None,
            unread: Vec::new(),
            self_checks: own_checks,
            reference_checks,
            stopwatch,
            request: request.clone(),
            definition,
            events,
            problem,
            parts,
        }
    }

    fn grounds(&self) -> Grounds {
        let Self { definition, parts, request, .. } = self;
        let (settings, are_rules_from_samples) =
            (&definition.settings, definition.rule_source == RuleSource::Samples);
        let unchecked = match parts.validator {
            _ if are_rules_from_samples => vec![UNSEEN_PROMISES.to_owned()],
            Some(_) => Vec::new(),
            None => self.unread.clone(),
        };
        let do_guesses_narrow = settings.statement.is_some() && parts.generators.is_empty();
        let solution = match &request.program {
            Some(Source::File(path))
                if definition.folder.as_deref() == Some(folder_of(path))
                    && definition.setter.is_none() =>
            {
                Some(path.clone())
            }
            _ => None,
        };
        Grounds {
            unchecked,
            are_rules_from_samples,
            guesses: self
                .unread
                .iter()
                .filter(|line| do_guesses_narrow && is_a_guess(line))
                .cloned()
                .collect(),
            gaps: definition.gaps(),
            leaves_order_open: definition
                .statement
                .as_ref()
                .is_some_and(|statement| statement.judging.leaves_order_open),
            lacks_reference: self.oracle.is_none(),
            wants_no_reference: settings.no_reference,
            lacks_checker: definition.lacks_checker(),
            has_judging_program: parts.checker.is_some() || parts.interactor.is_some(),
            has_own_time_limit: settings.time_limit.is_some(),
            is_program: parts.candidate.is_some(),
            is_editable: parts.candidate.as_ref().is_some_and(Program::is_editable),
            foreign_format: self.events.warned_of(WarningKind::WindowsOnly),
            judge: settings.judge,
            narrow_long_double: (parts.candidate.iter().chain(&parts.reference))
                .find(|program| program.has_narrow_long_double())
                .map(|program| program.name().to_owned()),
            solution,
            has_statement: settings.statement.is_some(),
            time_used: Vec::new(),
        }
    }

    fn session(&self, place: &Workplace) -> Result<Session<'_, P>> {
        let Self { definition, parts, .. } = self;
        ensure!(
            definition.builtin.is_some()
                || BuiltinId::named(&definition.name.to_lowercase()).is_none(),
            "the name {} is reserved for a built-in problem; give yours another with --name",
            definition.name
        );
        let has_programs =
            parts.candidate.is_some() || parts.reference.is_some() || !parts.solutions.is_empty();
        let is_exact = definition.settings.time_limit.is_some() || self.request.sanitize;
        Ok(Session {
            problem: &self.problem,
            samples: &parts.samples,
            has_trusted_samples: definition.setter.is_some(),
            rule_source: definition.rule_source,
            grounds: self.grounds(),
            judges_limit: if is_exact || P::IS_BUILT_IN { None } else { definition.limits.time },
            printed_words: parts.printed_words(),
            junk_solutions: parts
                .junk_solutions
                .iter()
                .map(|program| parts.solver(program.clone()))
                .collect(),
            habits: OnceLock::new(),
            has_model_reference: definition
                .model_written()
                .iter()
                .any(|(part, _)| *part == Part::Reference),
            corpus: Folder::new(&place.corpus, &definition.name, definition.home.owner.clone())?,
            jobs: place.jobs,
            events: self.events,
            clock: &WallClock,
            stopwatch: &self.stopwatch,
            effort: &EffortClock,
            reference: None,
            picture: self.picture,
            // Functions are quick enough to get the whole budget, and so the same result on every machine.
            is_hurried: has_programs && !self.request.thorough,
            is_shrinking_timed: !self.request.has_default_time,
            self_checks: self.self_checks.as_ref(),
        })
    }

    /// Gives `work` a session, and the judge of the candidate.
    fn testing(
        &self,
        place: &Workplace,
        work: impl FnOnce(&Session<'_, P>, &Judge<'_, P::Case>) -> Evidence,
    ) -> Result<Evidence> {
        let (session, checker) = (self.session(place)?, &*self.checker);
        let candidate = self.candidate.as_deref().context("nothing to test")?;
        let judge = Judge::new(candidate, self.oracle.as_ref(), checker);
        let Some((checks, oracle)) = self.reference_checks.as_ref().zip(judge.oracle) else {
            return Ok(self.completed(work(&session, &judge)));
        };
        let checked = SelfChecked { checks, problem: &self.problem, checker, cross_exam: None };
        let reference = &CheckedReference::new(checked, session.shortest_sample());
        let cross_exam = Some(&CrossExam::new(oracle.solver().name(), reference));
        let session = Session { reference: Some(reference), ..session };
        Ok(self.completed(work(&session, &Judge { cross_exam, ..judge })))
    }

    /// Adds what only the parts know.
    fn completed(&self, mut evidence: Evidence) -> Evidence {
        let programs = || self.parts.programs();
        evidence.errors.extend_from_slice(&self.parts.errors);
        evidence.variables = programs().flat_map(Program::variables).collect();
        evidence.grounds.time_used =
            programs().map(|program| (program.name().to_owned(), program.time_used())).collect();
        evidence.credit_models(self.definition.model_written());
        // A program that cannot write fails, and a check that cannot be built passes.
        if programs().next().is_some()
            && let Err(error) = require_room()
        {
            return Evidence {
                problem: evidence.problem,
                errors: vec![format!("{error:#}")],
                ..Evidence::default()
            };
        }
        evidence
    }
}

impl<P: Problem> Harness for Setup<'_, P> {
    fn search(&self, order: &Order, place: &Workplace) -> Result<Evidence> {
        let mut order = order.with_default_length(self.parts.candidate.is_some());
        if self.definition.is_output_only {
            order.selection.iters = Some(order.selection.shard.parts);
        }
        let guide = self.parts.candidate.as_ref().filter(|_| !P::IS_BUILT_IN);
        let guide = guide.map(|program| self.parts.guide(program, self.definition, &self.request));
        let guide = guide.as_ref().map(|guide| guide as &dyn Guide);
        self.testing(place, |session, judge| session.search(judge, guide, &order))
    }

    fn slowest(&self, selection: &Selection, place: &Workplace) -> Result<Evidence> {
        self.testing(place, |session, judge| session.slowest(judge, selection))
    }

    fn replay(&self, place: &Workplace) -> Result<Evidence> {
        let mut evidence = self.testing(place, |session, judge| {
            session
                .with_self_checks(true, judge, |judge| session.replay(judge, &self.second_opinions))
        })?;
        if self.request.debug && !evidence.interrupted {
            match debug::run(&evidence, &self.parts, self.definition, &self.request) {
                Ok(debugged) => evidence.debugged = debugged,
                Err(error) => evidence.errors.push(format!("{error:#}")),
            }
        }
        Ok(evidence)
    }

    fn shrink(&self, path: &Path, bytes: &[u8], place: &Workplace) -> Result<Evidence> {
        self.testing(place, |session, judge| {
            session.with_self_checks(true, judge, |judge| session.shrink(judge, path, bytes))
        })
    }

    fn check(
        &self,
        selection: &Selection,
        export: Option<&Path>,
        place: &Workplace,
    ) -> Result<Evidence> {
        let Self { definition, request, parts, .. } = self;
        if P::IS_BUILT_IN {
            bail!("{} is built in, and has no labelled solutions to check", definition.name);
        }
        if parts.solutions.is_empty() {
            bail!(parts.errors.first().cloned().unwrap_or("no solution can be run".to_owned()));
        }
        let check = Check {
            session: &self.session(place)?,
            parts,
            referee: Referee { checker: &*self.checker, witness: None },
            guide: &|program| parts.guide(program, definition, request),
            selection,
            setter: definition.setter.as_ref(),
        };
        Ok(self.completed(check.run(export)))
    }

    fn audit(&self, witnesses: &Witnesses<'_>, place: &Workplace) -> Result<Audited> {
        if P::IS_BUILT_IN {
            bail!("{} is built in, and lacks nothing", self.definition.name);
        }
        let (session, parts, checker) =
            (&self.session(place)?, &self.parts, &Watched::new(&*self.checker));
        Audit { session, parts, oracle: self.oracle.as_ref(), checker, witnesses }.run()
    }

    fn lend(&self, place: &Workplace, work: Loan<'_>) -> Result<Evidence> {
        let parts = &self.parts;
        self.testing(place, |session, judge| {
            let bench = Bench { session, judge, parts };
            session.run(&mut || work(&bench).map(|()| Vec::new()))
        })
    }

    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)> {
        let case = self.problem.read(input, self.events)?;
        let solver = self.candidate.as_deref().or(self.oracle.as_ref().map(Oracle::solver));
        let (solver, start) = (solver.context("no solver")?, Instant::now());
        let run = solver.run(&Input::new(&case), Call::EXACT)?;
        match (run.fault, start.elapsed()) {
            (Some(fault), _) => bail!("{} failed: {}", solver.name(), fault.detail),
            (None, time) => Ok((run.output.bytes().into_owned(), time)),
        }
    }

    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>> {
        let draw = &mut Draw::on(&P::SCHEDULE, seed, size, index);
        let case = self.problem.generate(draw, None)?;
        if draw.class == Class::Max
            && self.problem.has_size_classes()
            && self.problem.extent(&case, draw.class).class < Class::Large
        {
            let message = format!(
                "this case has only {}, far below the limits; -v shows what was in the way",
                case.size_label()
            );
            self.events.warn(WarningKind::SmallInputs, message);
        }
        Ok(case.text())
    }

    fn validate(&self, input: &[u8]) -> Result<()> {
        self.problem.validate(input)
    }
}
