//! What a run's counts say against trusting it.

use anyhow::{Result, bail};

use super::outcome::{Finding, Searched};
use crate::engine::{
    Case, Checker, Class, Judge, Objection, Problem, Selection, Size, SizeLimit, Tally,
};
use crate::text::{counted, grouped};
use crate::warning::Warning;
use crate::warning::WarningKind::{self, *};

/// Fewer cases than this may well repeat, or share one answer, by chance.
const TELLING_RUN: u64 = 30;
/// After this many tries at the limits, one should have got there; after the second, every count.
const TRIES_AT_LIMITS: (u64, u64) = (3, 24);

fn percent(part: u64, whole: u64) -> u64 {
    part * 100 / whole.max(1)
}

fn doubt(kind: WarningKind, message: String) -> Warning {
    Warning { kind, message }
}

/// A run that compared nothing is no pass.
pub fn require_comparisons<C: Case>(judge: &Judge<'_, C>, tally: &Tally) -> Result<()> {
    let why = match tally {
        Tally { unjudged: 1.., .. } if judge.oracle.is_none() => return Ok(()),
        Tally { compared: 1.., .. }
            if tally.blank < tally.compared || !judge.checker.needs_answers() =>
        {
            return Ok(());
        }
        Tally { compared: 1.., .. } => {
            "the reference printed nothing on every case; does it write to a file?"
        }
        Tally { unjudged: 1.., .. } => {
            "the reference ran out of time, memory or stack on every case; make the cases smaller \
             (with a spec, by --max), or raise --time-limit"
        }
        Tally { discarded: 1.., .. } => {
            "the reference exited with 77, for an invalid input, on every case"
        }
        _ => "there were no cases to run",
    };
    bail!("nothing was compared: {why}")
}

/// Of any cases that passed, generated or saved, and of the guided ones after them.
pub fn of_trials(tally: &Tally, guided: &Tally, has_reference: bool) -> Vec<Warning> {
    let total = grouped(tally.cases() + tally.discarded);
    let mut doubts = Vec::new();
    if has_reference && tally.unjudged > tally.compared {
        doubts.push(doubt(MostlyUnjudged, format!(
            "most cases ({} of {total}) were too large for the reference and went unjudged; make \
             them smaller (with a spec, as in --max n=8)",
            grouped(tally.unjudged)
        )));
    }
    let validity_unknown = tally.validity_unknown + guided.validity_unknown;
    if validity_unknown > 0 {
        doubts.push(doubt(
            ValidityUnknown,
            format!(
                "the program crashed or hit a limit on {}, but the reference was too slow to say \
             whether that input is valid; a --validator can",
                counted(validity_unknown, "unjudged case")
            ),
        ));
    }
    if tally.discarded > tally.compared {
        doubts.push(doubt(
            MostlyRefused,
            format!(
                "the reference called most cases invalid ({} of {total}); state the promise in the \
             spec, or keep it in a generator",
                grouped(tally.discarded)
            ),
        ));
    }
    doubts
}

/// Of the inputs and answers of a search that found nothing.
pub fn of_search<P: Problem>(problem: &P, selection: &Selection, tally: &Tally) -> Vec<Warning> {
    let mut doubts = Vec::new();
    let (cases, distinct) = (tally.cases(), tally.distinct.count());
    // Drawn cases repeat only where there are few inputs, and then they have all been tried.
    if problem.has_generator() && cases >= TELLING_RUN && distinct * 10 <= cases {
        let what = match distinct {
            1 => format!("the {} cases are all alike", grouped(cases)),
            _ => format!("only {} of the {} cases differ", grouped(distinct), grouped(cases)),
        };
        doubts.push(doubt(
            RepeatedInputs,
            format!(
                "{what}; unless the problem has no more inputs, seed the generator from its first \
             argument and widen its ranges"
            ),
        ));
    }
    let refused = percent(tally.refused.by_validator, tally.refused.by_validator + cases);
    if refused >= 90 && cases >= TELLING_RUN {
        doubts.push(doubt(MostlyRefused, format!(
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
        doubts.push(doubt(SmallInputs, format!("{what}; {advice}")));
    }
    let is_silent = tally.blank == tally.answered();
    if tally.answered() >= TELLING_RUN && tally.answers_are_all_alike() && !is_silent {
        doubts.push(doubt(
            OneAnswer,
            "nearly every case had the same answer, so this run says little; check the reference, \
             and give inputs on which the answer varies (by --max, a rule or a generator)"
                .to_owned(),
        ));
    }
    doubts
}

/// Of a search that its time ended, with nothing found.
pub fn of_few_comparisons(selection: &Selection, tally: &Tally, guided: &Tally) -> Option<Warning> {
    let compared = tally.compared.max(tally.test_cases) + guided.compared;
    let message = format!(
        "there was time to compare only {}, so this pass says little; search for longer with --time",
        counted(compared, "answer")
    );
    (selection.iters.is_none() && (1..TELLING_RUN).contains(&compared))
        .then(|| doubt(FewCases, message))
}

/// How the cases fell far short of the limits, where the selection did not ask for that.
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

pub fn of_finding<C>(finding: &Finding, checker: &dyn Checker<C>, tally: &Tally) -> Vec<Warning> {
    let is_blank =
        finding.expected.as_ref().is_some_and(|(answer, _)| answer.trim_ascii().is_empty());
    let mut doubts = Vec::new();
    if is_blank
        && tally.blank == tally.answered()
        && matches!(finding.objection, Some(Objection::Token(_)))
    {
        doubts.push(doubt(
            BlankAnswer,
            "the reference printed nothing, here and on every case before; check that it writes \
             to standard output"
                .to_owned(),
        ));
    }
    doubts.extend(of_narrow_time_out(finding));
    if let (Some((answer, _)), Some(_)) = (&finding.expected, &finding.objection) {
        doubts.extend(
            checker.near_miss(answer, &finding.actual).map(|advice| doubt(NearMiss, advice)),
        );
    }
    doubts
}

/// Codeforces and AtCoder give no language more time.
pub fn of_allowance(searched: &Searched) -> Option<Warning> {
    let (time, limit) = (searched.slowest(), searched.judges_limit?);
    let message = format!(
        "one case took {time:.1?}, which is over the problem's {limit:?} and passed only by the extra time that \
         its language gets here; if your judge gives none, find that case with --time-limit {limit:?}"
    );
    (time > limit && searched.finding.is_none()).then(|| doubt(OverTheLimit, message))
}

pub fn of_narrow_time_out(finding: &Finding) -> Option<Warning> {
    let message = "this input is within twice the time limit, so a faster judge may pass it; \
                   lower --time-limit to look for a clearer one";
    finding.is_narrow.then(|| doubt(NarrowTimeOut, message.to_owned()))
}
