//! A problem with its solvers, ready to run. Here the type of its cases is erased, once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::audit::{Audit, Audited, Watched, Witnesses};
use super::check::{Check, Referee};
use super::outcome::{Lack, Outcome, Status, Work};
use super::parts::Parts;
use super::programs::{Request, SelfCheck, rebuild};
use super::{Session, doubts};
use crate::builtin::BuiltinId;
use crate::corpus::Folder;
use crate::engine::{
    Call, Case, Checker, Class, CrossExam, Draw, Gated, Guide, Input, Judge, Oracle, Problem,
    Selection, Size, Solver, Stopwatch, Tokens, WallClock,
};
use crate::events::Events;
use crate::grid::picture::Picture;
use crate::helpers::{InteractorDecides, ProgramChecker, Protocol};
use crate::package::{Package, Part, RuleSource, folder_of};
use crate::program::{EffortClock, Program, Source};
use crate::self_check::{Answers, CheckedReference, SelfChecked, SelfChecks};
use crate::warning::WarningKind;

/// Where a command that gives a verdict keeps its cases, and with how many workers it runs.
pub struct Workplace {
    pub corpus: PathBuf,
    pub jobs: usize,
}

pub trait Harness {
    fn search(&self, selection: &Selection, fresh: bool, place: &Workplace) -> Result<Outcome>;
    fn slowest(&self, selection: &Selection, place: &Workplace) -> Result<Outcome>;
    fn replay(&self, place: &Workplace) -> Result<Outcome>;
    fn shrink(&self, path: &Path, bytes: &[u8], place: &Workplace) -> Result<Outcome>;
    fn check(
        &self,
        selection: &Selection,
        export: Option<&Path>,
        place: &Workplace,
    ) -> Result<Outcome>;
    /// An error that is a [`super::Flaw`] is the fault of the parts that are on trial.
    fn audit(&self, witnesses: &Witnesses<'_>, place: &Workplace) -> Result<Audited>;
    /// The answer, and how long the solver took.
    fn solve(&self, input: &[u8]) -> Result<(Vec<u8>, Duration)>;
    fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>>;
    fn validate(&self, input: &[u8]) -> Result<()>;
}

pub struct Setup<'a, P: Problem> {
    pub package: &'a Package,
    pub request: Request,
    pub events: &'a Events,
    pub problem: P,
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
    (package, request, parts): (&'a Package, &Request, &Parts),
    stopwatch: Option<Arc<Stopwatch<'static>>>,
) -> SelfChecks<'a> {
    let answers = match &parts.checker {
        Some(_) => Answers::SeveralWithChecker,
        None if package.lacks_checker() => Answers::SeveralWithoutChecker,
        None => Answers::One,
    };
    let (original, request) = (program.clone(), request.clone());
    let build = move |mode| {
        let build = || rebuild(&original, mode, package, &request);
        stopwatch.as_ref().map_or_else(build, |stopwatch| stopwatch.paused(build))
    };
    let mut checks = SelfChecks::new(program.clone(), answers, Box::new(build));
    checks.has_guessed_layout = package.rule_source == RuleSource::Samples;
    checks
}

fn checker<C: Case>(package: &Package, parts: &Parts, events: &Events) -> Box<dyn Checker<C>> {
    let settings = &package.settings;
    let is_kattis = settings.protocol == Some(Protocol::Kattis);
    let [absolute, relative] = settings.tolerances();
    match (&parts.checker, &parts.interactor) {
        (Some(program), _) => {
            let mut checker =
                ProgramChecker::new(program.clone(), settings.protocol.unwrap_or_default());
            checker.takes_answer = !package.has_cph_checker;
            Box::new(checker)
        }
        (None, Some(_)) => Box::new(InteractorDecides),
        (None, None) => Box::new(Tokens {
            absolute,
            relative,
            exact_spaces: settings.exact_spaces,
            exact_ends: is_kattis && package.setter.is_some(),
            // As that judge's default comparison does.
            ignore_case: settings.ignore_case
                || is_kattis
                    && package.setter.as_ref().is_none_or(|setter| !setter.is_case_sensitive),
            events: Some((events.clone(), Once::new())),
        }),
    }
}

impl<'a, P: Problem> Setup<'a, P> {
    /// Its solvers are the programs among the parts.
    pub fn new(
        package: &'a Package,
        request: &Request,
        problem: P,
        parts: Parts,
        events: &'a Events,
    ) -> Self {
        let (stopwatch, context) =
            (Arc::new(Stopwatch::new(&WallClock)), (package, request, &parts));
        let (mut own_checks, mut reference_checks) = (None, None);
        if parts.interactor.is_none() && request.self_check != SelfCheck::Nothing {
            own_checks =
                parts.candidate.as_ref().map(|program| self_checks(program, context, None));
        }
        // A setter has vouched for a package's solutions.
        if parts.interactor.is_none() && package.setter.is_none() {
            let checks = |program| self_checks(program, context, Some(Arc::clone(&stopwatch)));
            reference_checks = parts.reference.as_ref().map(checks);
        }
        Self {
            candidate: parts.candidate.clone().map(|program| parts.solver(program) as _),
            oracle: parts.reference.clone().map(|program| Oracle::single(parts.solver(program))),
            checker: checker(package, &parts, events),
            second_opinions: Vec::new(),
            picture: |_| None,
            self_checks: own_checks,
            reference_checks,
            stopwatch,
            request: request.clone(),
            package,
            events,
            problem,
            parts,
        }
    }

    fn session(&self, place: &Workplace) -> Result<Session<'_, P>> {
        let Self { package, parts, .. } = self;
        ensure!(
            package.builtin.is_some() || BuiltinId::named(&package.name.to_lowercase()).is_none(),
            "the name {} is reserved for a built-in problem; give yours another with --name",
            package.name
        );
        let has_programs =
            parts.candidate.is_some() || parts.reference.is_some() || !parts.solutions.is_empty();
        Ok(Session {
            problem: &self.problem,
            samples: &parts.samples,
            has_trusted_samples: package.setter.is_some(),
            rule_source: package.rule_source,
            lacks_checker: package.lacks_checker(),
            has_model_reference: package
                .model_written()
                .iter()
                .any(|(part, _)| *part == Part::Reference),
            corpus: Folder::new(&place.corpus, &package.name, package.owner.clone())?,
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
            is_self_checking: self.request.self_check == SelfCheck::Faults,
        })
    }

    /// Gives `work` a session, and the judge of the candidate.
    fn testing(
        &self,
        place: &Workplace,
        work: impl FnOnce(&Session<'_, P>, &Judge<'_, P::Case>) -> Outcome,
    ) -> Result<Outcome> {
        let (session, checker) = (self.session(place)?, &*self.checker);
        let candidate = self.candidate.as_deref().context("nothing to test")?;
        let judge = Judge::new(candidate, self.oracle.as_ref(), checker);
        let Some((checks, oracle)) = self.reference_checks.as_ref().zip(judge.oracle) else {
            return Ok(work(&session, &judge));
        };
        let checked = SelfChecked { checks, problem: &self.problem, checker, cross_exam: None };
        let reference = &CheckedReference::new(checked, session.shortest_sample());
        let cross_exam = Some(&CrossExam::new(oracle.solver().name(), reference));
        Ok(work(&Session { reference: Some(reference), ..session }, &Judge { cross_exam, ..judge }))
    }

    /// Adds what only the parts know.
    fn completed(&self, mut outcome: Outcome) -> Outcome {
        outcome.errors.extend_from_slice(&self.parts.errors);
        outcome.variables = self.parts.variables();
        outcome.credit_models(self.package.model_written());
        if self.parts.interactor.is_some() {
            // An interactor's log is often the same word for every case.
            outcome.warnings.retain(|warning| warning.kind != WarningKind::OneAnswer);
            if let Work::Search(searched) = &mut outcome.work {
                searched.is_interactive = true;
            }
        }
        outcome
    }

    /// `stress assist` goes by a solution's name, so it is of no use to a problem that is given otherwise.
    fn lack(&self, outcome: &Outcome) -> Option<Lack> {
        let Package { settings, folder, setter, .. } = self.package;
        let Some(Source::File(solution)) = &self.request.program else { return None };
        let is_beside = folder.as_deref() == Some(folder_of(solution)) && setter.is_none();
        let has_warned = |kind| outcome.warnings.iter().any(|warning| warning.kind == kind);
        let lacking = [
            (Part::Spec, has_warned(WarningKind::UnreadRule) && settings.validator.is_none()),
            (Part::Reference, outcome.has_survived && !settings.no_reference),
            (Part::Checker, has_warned(WarningKind::NoChecker)),
        ];
        let parts = Vec::from_iter(lacking.into_iter().filter(|lack| lack.1).map(|(part, _)| part));
        let has_statement = settings.statement.is_some();
        (is_beside && !parts.is_empty()).then(|| Lack {
            parts,
            solution: solution.clone(),
            has_statement,
        })
    }

    /// The same for a command whose pass says that the answers were right.
    fn concluded(&self, outcome: Outcome) -> Outcome {
        let mut outcome = self.completed(outcome);
        let is_all_judged = outcome.tally().is_none_or(|tally| tally.unjudged == 0);
        let is_judged = self.oracle.is_some() || self.parts.interactor.is_some() && is_all_judged;
        if !is_judged && outcome.status() == Status::Agreed {
            let solution =
                self.parts.candidate.as_ref().filter(|_| self.package.is_one_of_a_contest);
            let stem = solution.and_then(|program| Path::new(program.name()).file_stem()?.to_str());
            outcome.end_without_reference(self.package.settings.no_reference, stem);
        }
        outcome.lack = self.lack(&outcome);
        outcome
    }
}

impl<P: Problem> Harness for Setup<'_, P> {
    fn search(&self, selection: &Selection, fresh: bool, place: &Workplace) -> Result<Outcome> {
        let only_case = Selection { iters: Some(selection.shard.parts), ..*selection };
        let selection = if self.package.is_output_only { &only_case } else { selection };
        let guide = self.parts.candidate.as_ref().filter(|_| !P::IS_BUILT_IN);
        let guide = guide.map(|program| self.parts.guide(program, self.package, &self.request));
        let guide = guide.as_ref().map(|guide| guide as &dyn Guide);
        let mut outcome =
            self.testing(place, |session, judge| session.search(judge, guide, selection, fresh))?;
        let is_exact = self.package.settings.time_limit.is_some() || self.request.sanitize;
        if let Work::Search(searched) = &mut outcome.work
            && !P::IS_BUILT_IN
        {
            searched.judges_limit = self.package.limits.time.filter(|_| !is_exact);
            outcome.warnings.extend(doubts::of_allowance(searched));
        }
        Ok(self.concluded(outcome))
    }

    fn slowest(&self, selection: &Selection, place: &Workplace) -> Result<Outcome> {
        Ok(self.completed(self.testing(place, |session, judge| session.slowest(judge, selection))?))
    }

    fn replay(&self, place: &Workplace) -> Result<Outcome> {
        Ok(self.concluded(self.testing(place, |session, judge| {
            session.with_self_checks(judge, |judge| session.replay(judge, &self.second_opinions))
        })?))
    }

    fn shrink(&self, path: &Path, bytes: &[u8], place: &Workplace) -> Result<Outcome> {
        Ok(self.concluded(self.testing(place, |session, judge| {
            session.with_self_checks(judge, |judge| session.shrink(judge, path, bytes))
        })?))
    }

    fn check(
        &self,
        selection: &Selection,
        export: Option<&Path>,
        place: &Workplace,
    ) -> Result<Outcome> {
        let Self { package, request, parts, .. } = self;
        if P::IS_BUILT_IN {
            bail!("{} is built in, and has no labelled solutions to check", package.name);
        }
        if parts.solutions.is_empty() {
            bail!(parts.errors.first().cloned().unwrap_or("no solution can be run".to_owned()));
        }
        let check = Check {
            session: &self.session(place)?,
            parts,
            referee: Referee { checker: &*self.checker, witness: None },
            guide: &|program| parts.guide(program, package, request),
            selection,
            setter: package.setter.as_ref(),
        };
        Ok(self.completed(check.run(export)))
    }

    fn audit(&self, witnesses: &Witnesses<'_>, place: &Workplace) -> Result<Audited> {
        if P::IS_BUILT_IN {
            bail!("{} is built in, and lacks nothing", self.package.name);
        }
        let (session, parts, checker) =
            (&self.session(place)?, &self.parts, &Watched::new(&*self.checker));
        Audit { session, parts, oracle: self.oracle.as_ref(), checker, witnesses }.run()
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
