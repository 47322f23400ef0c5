//! What a run's counts say that does not change its outcome.

use super::Session;
use super::evidence::Searched;
use super::finding::Finding;
use super::plan::FEWEST_COMPARED;
use crate::engine::{Checker, Class, Judge, Problem, Selection, Size, SizeLimit, Tally};
use crate::text::{grouped, quotations};
use crate::warning::Warning;
use crate::warning::WarningKind::{self, *};

/// Fewer cases than this may well repeat by chance.
const TELLING_RUN: u64 = 30;
/// After this many tries at the limits, one should have got there; after the second, every count.
const TRIES_AT_LIMITS: (u64, u64) = (3, 24);
/// Beyond this many other answers, it is no matter that most are alike.
const ENOUGH_OTHER_ANSWERS: u64 = 30;

fn warning(kind: WarningKind, message: impl Into<String>) -> Warning {
    Warning { kind, message: message.into() }
}

pub fn of_search<P: Problem>(
    session: &Session<'_, P>,
    judge: &Judge<'_, P::Case>,
    searched: &Searched,
) -> Vec<Warning> {
    if let Some(finding) = searched.findings.first() {
        return of_finding(finding, judge.checker);
    }
    let Searched { tally, guided, order, .. } = searched;
    let mut warnings = of_trials(tally, judge.oracle.is_some());
    if !searched.is_exhaustive() && order.case.is_none() {
        warnings.extend(of_inputs(session.problem, &order.selection, tally));
        // An interactor's log is often the same word for every case.
        if !searched.is_interactive {
            warnings.extend(of_answers(tally, guided));
        }
    }
    if !session.grounds.unchecked.is_empty() && !session.grounds.are_rules_from_samples {
        let promises = quotations(&session.grounds.unchecked).replace("\n ", "");
        warnings
            .push(warning(UnreadRule, format!("the inputs were not held to {}", promises.trim())));
    }
    // Codeforces and AtCoder give no language more time.
    if session.grounds.judge.is_none()
        && let Some(limit) = searched.judges_limit.filter(|&limit| searched.slowest() > limit)
    {
        let message = format!(
            "one case took {:.1?}, which is over the problem's {limit:?} and passed only by the extra time that \
             its language gets here; name your judge with --judge, or if it gives none, add --time-limit {limit:?}",
            searched.slowest()
        );
        warnings.push(warning(OverTheLimit, message));
    }
    warnings
}

pub fn of_trials(tally: &Tally, has_reference: bool) -> Vec<Warning> {
    let total = grouped(tally.cases() + tally.discarded);
    let mut warnings = Vec::new();
    if has_reference
        && tally.unjudged > tally.compared
        && (1..FEWEST_COMPARED).contains(&tally.compared)
    {
        warnings.push(warning(MostlyUnjudged, format!(
            "most cases ({} of {total}) were too large for the reference and went unjudged; make \
             them smaller (with a spec, as in --max n=8)",
            grouped(tally.unjudged)
        )));
    }
    if tally.discarded > tally.compared && tally.compared > 0 {
        warnings.push(warning(
            MostlyRefused,
            format!(
                "the reference called most cases invalid ({} of {total}); state the promise in the \
             spec, or keep it in a generator",
                grouped(tally.discarded)
            ),
        ));
    }
    warnings
}

pub fn of_inputs<P: Problem>(problem: &P, selection: &Selection, tally: &Tally) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let (cases, distinct) = (tally.cases() + tally.repeats, tally.distinct.count());
    // Drawn cases repeat only where there are few inputs, and then they have all been tried.
    if problem.has_generator() && cases >= TELLING_RUN && distinct * 10 <= cases {
        let what = match distinct {
            1 => format!("the {} cases are all alike", grouped(cases)),
            _ => format!("only {} of the {} cases differ", grouped(distinct), grouped(cases)),
        };
        warnings.push(warning(
            RepeatedInputs,
            format!("{what}, so the generator may not heed its seed, or have narrow ranges"),
        ));
    }
    let refused = tally.refused.by_validator * 100 / (tally.refused.by_validator + cases).max(1);
    if refused >= 90 && cases >= TELLING_RUN {
        warnings.push(warning(MostlyRefused, format!(
            "the validator refused {refused}% of the inputs drawn, so those that it kept are few \
             in kind; tighten the spec, or give a --generator"
        )));
    }
    if let Some(what) = shortfall(problem, selection, tally) {
        let advice = match (problem.has_size_classes(), tally.asked_at_limits) {
            (false, _) => "add a generator of large cases, or let the spec make them",
            (true, 0) => "search for longer, or add --size max",
            _ if tally.refused.by_validator + tally.discarded > 0 => {
                "larger ones were refused, so tighten the spec or give a --generator"
            }
            _ => "-v shows which rule is in the way; restate it, or give a --generator",
        };
        warnings.push(warning(SmallInputs, format!("{what}; {advice}")));
    }
    warnings
}

pub fn of_answers(tally: &Tally, guided: &Tally) -> Option<Warning> {
    let (usual, others) = tally.answers.usual()?;
    let is_dull =
        others + guided.answers.other_than(usual) < ENOUGH_OTHER_ANSWERS && !usual.is_empty();
    let message = "nearly every case had the same answer, so this run says little; check the reference, \
                   and give inputs on which the answer varies (by --max, a rule or a generator)";
    is_dull.then(|| warning(OneAnswer, message))
}

/// How the cases fell far short of the limits, where the user did not ask for that.
fn shortfall<P: Problem>(problem: &P, selection: &Selection, tally: &Tally) -> Option<String> {
    let is_short = |&(size, &seen): &(&SizeLimit, &u64)| (seen + 1) * 10 < size.limit;
    let short = problem.size_limits().iter().zip(&tally.sizes).filter(is_short);
    let short: Vec<String> = short
        .map(|(size, &seen)| {
            format!("{} reached only {} of {}", size.name, grouped(seen), grouped(size.limit))
        })
        .collect();
    let was_cut_short = selection.time.is_some() && selection.size == Size::Mixed;
    let none_got_there = tally.by_class[Class::Max as usize] == 0
        && (short.len() == tally.sizes.len() || problem.has_size_classes());
    let is_telling = tally.asked_at_limits >= TRIES_AT_LIMITS.1
        || none_got_there && (tally.asked_at_limits >= TRIES_AT_LIMITS.0 || was_cut_short);
    (is_telling && !short.is_empty())
        .then(|| format!("no case came near the limits: {}", short.join(", ")))
}

pub fn of_finding<C>(finding: &Finding, checker: &dyn Checker<C>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if finding.is_narrow {
        let message = "this input is within twice the time limit, so a faster judge may pass it";
        warnings.push(warning(NarrowTimeOut, message));
    }
    if let (Some((answer, _)), Some(_)) = (&finding.expected, &finding.objection)
        && checker.differs_only_in_case(answer, &finding.actual)
    {
        let message =
            "the outputs differ only in case; if the judge allows that, give --ignore-case";
        warnings.push(warning(NearMiss, message));
    }
    warnings
}
