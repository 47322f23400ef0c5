//! The reasons for which [the conclusion](super::conclusion) is undecided, in words.

use std::time::Duration;

use super::conclusion::{Doubt, Next};
use super::evidence::{Evidence, Grounds, Searched, Work};
use super::plan::{FEWEST_COMPARED, Source};
use crate::engine::{
    Answer, Class, Failure, Output, Signature, Size, Start, Tally, Verdict, tokens,
};
use crate::text::{counted, grouped, quotations};
use crate::warning::WarningKind::*;

/// Under `--iters`, one case in this many has to be compared, up to this many.
const ITERS_PER_COMPARED: u64 = 10;
const FEWEST_COMPARED_ITERS: u64 = 30;
/// Where nearly all answers are alike, a pass needs this many others.
const FEWEST_OTHER_ANSWERS: u64 = 3;
/// A generator that gives fewer different inputs than this has tested next to nothing.
const FEWEST_DISTINCT: u64 = 5;

/// One failure, and what else was known when it happened.
pub struct Observation<'a> {
    pub failure: &'a Failure,
    pub is_vouched_for: bool,
    /// The reference has called other inputs invalid.
    pub may_be_refused: bool,
    /// Printing nothing has been seen to be a right answer.
    pub are_blanks_answers: bool,
    /// The user has a reference that is cross-examined.
    pub has_examined_reference: bool,
    /// The tolerance under which the output would pass, if none is known.
    pub rounding: Option<String>,
    pub inherited_limit: Option<String>,
}

/// `None` if the failure is a proof.
pub fn of_failure(seen: &Observation<'_>, grounds: &Grounds) -> Option<Doubt> {
    let Failure { fault, expected, objection, is_narrow, reprieve, .. } = seen.failure;
    if !seen.is_vouched_for && !grounds.unchecked.is_empty() {
        return Some(of_validity(grounds));
    }
    if !seen.is_vouched_for && seen.may_be_refused && expected.is_none() {
        let message =
            "the reference calls some inputs invalid, and is too slow to say whether this one is";
        return Some(Doubt::new(
            ValidityUnknown,
            message,
            format!("add a validator{}", grounds.named("validator")),
        ));
    }
    if let Some(message) = &grounds.foreign_format {
        return Some(Doubt::new(WindowsOnly, message, "change that, and run it again"));
    }
    if let (Some(message), Verdict::RuntimeError) = (&seen.inherited_limit, fault.verdict) {
        return Some(Doubt::new(
            InheritedLimit,
            message,
            "run this input where that does not apply",
        ));
    }
    if fault.signature == Signature::Suspicion {
        let message =
            "no answer is known that could show whether this changes the result for the worse";
        return Some(Doubt::new(
            LikelyFault,
            message,
            "check the answer to this input, or mend the cause; --no-self-check accepts it",
        ));
    }
    if fault.verdict == Verdict::Flaky && seen.failure.start == Start::Reused {
        let message = "it failed only once, in a process that earlier cases had used, so they may be to blame";
        return Some(Doubt::new(
            Unrepeated,
            message,
            "search again with --cold, which gives each case a process of its own",
        ));
    }
    if let Some(message) = reprieve {
        let advice = "submit it as PyPy, and test it so with --language pypy; --language python holds it to CPython";
        return Some(Doubt::new(NeedsPypy, message, advice));
    }
    if let (Some(name), Verdict::WrongAnswer) = (&grounds.narrow_long_double, fault.verdict)
        && fault.signature != Signature::SelfCheck
    {
        let message = format!(
            "{name} uses long double, which has fewer digits on this machine than on a judge"
        );
        return Some(Doubt::new(
            UnlikeTheJudge,
            message,
            "run this input on the judge, or on an x86 machine",
        ));
    }
    if *is_narrow && !grounds.has_own_time_limit {
        let message = "it takes less than twice the time limit, so a faster judge may pass it";
        return Some(Doubt::new(
            NarrowTimeOut,
            message,
            "make it faster, or say with --time-limit what is too slow on this machine",
        ));
    }
    objection.as_ref().and(expected.as_ref()).and_then(|answer| of_answer(answer, seen, grounds))
}

/// Why an output that differs from this answer may yet be right.
fn of_answer(answer: &Answer, seen: &Observation<'_>, grounds: &Grounds) -> Option<Doubt> {
    if answer.is_unexamined && seen.has_examined_reference {
        let message =
            "version 0.3 saved this answer from a brute force, and today's cannot confirm it";
        let advice =
            "if the answer is right, rename the case to keep it as your own; if not, delete it";
        return Some(Doubt::new(UnconfirmedAnswer, message, advice));
    }
    if answer.source.is_some()
        && !seen.are_blanks_answers
        && answer.output.bytes().trim_ascii().is_empty()
    {
        let message =
            "the reference printed nothing, and that has not been seen to be a right answer";
        return Some(Doubt::new(
            BlankAnswer,
            message,
            "check that the reference prints its answer to standard output",
        ));
    }
    if grounds.lacks_checker {
        let message =
            "the problem has several right answers, and no checker says whether this is one";
        return Some(Doubt::new(
            NoChecker,
            message,
            format!("write a checker{}", grounds.named("check")),
        ));
    }
    let [expected, actual] = [&answer.output, &seen.failure.actual].map(Output::bytes);
    let [mut expected, mut actual] = [&expected, &actual].map(|text| Vec::from_iter(tokens(text)));
    let are_in_one_order = expected == actual;
    [&mut expected, &mut actual].into_iter().for_each(|words| words.sort_unstable());
    if grounds.leaves_order_open
        && !grounds.has_judging_program
        && expected == actual
        && !are_in_one_order
    {
        let message = "the outputs differ only in their order, and the statement does not seem to ask for one";
        let advice = format!(
            "if it does, your program is wrong; if not, write a checker{}",
            grounds.named("check")
        );
        return Some(Doubt::new(NoChecker, message, advice));
    }
    let advice =
        format!("give the judge's tolerance, as in --eps {}, or --eps 0", seen.rounding.as_ref()?);
    Some(Doubt::new(
        NearMiss,
        "the outputs differ only by a rounding, and no tolerance is known",
        advice,
    ))
}

fn of_validity(grounds: &Grounds) -> Doubt {
    if grounds.are_rules_from_samples {
        let message =
            "the rules are guessed from the samples alone, so this input may break a promise";
        return Doubt::new(
            GuessedRules,
            message,
            "copy the problem's page and run stress paste, or write a spec",
        );
    }
    let message =
        format!("nothing has checked that this input keeps\n{}", quotations(&grounds.unchecked));
    let advice = format!(
        "if it does, your program is wrong; if not, write that as a rule in the spec, or add a validator{}",
        grounds.named("validator")
    );
    Doubt::new(UnreadRule, message, advice)
}

/// Why a run in which nothing failed is no pass.
pub fn of_pass(evidence: &Evidence) -> Vec<Doubt> {
    let Evidence { grounds, work, warnings, .. } = evidence;
    let (Work::Search(_) | Work::Replay(_) | Work::Shrink(_), Some(tally)) =
        (work, evidence.tally())
    else {
        return Vec::new();
    };
    let mut doubts = Vec::new();
    let said =
        |kind| warnings.iter().find(|warning| warning.kind == kind).map(|warning| &warning.message);
    if let Some(message) = said(EmptyDialogue) {
        doubts.push(Doubt::new(
            EmptyDialogue,
            message,
            "check that the interactor talks on its standard streams",
        ));
    } else if let Some(accepted) =
        said(LaxChecker).or(evidence.junk().and_then(|junk| junk.accepted.as_ref()))
    {
        doubts.push(Doubt::new(
            LaxChecker,
            accepted,
            "make it exit with 1 on a wrong output, whatever it prints",
        ));
    }
    let coverage = evidence.searched().and_then(|searched| searched.self_checks.as_ref());
    if let Some(message) = coverage.and_then(|coverage| coverage.foreign_modulus.as_ref()) {
        doubts.push(Doubt::new(
            WrongModulus,
            message,
            "use the statement's; --no-self-check accepts it",
        ));
    }
    if evidence.lacks_answers() && !grounds.wants_no_reference {
        let message = "nothing failed, but there is no reference to find wrong answers with";
        let advice = format!(
            "write a brute force{}; --no-reference accepts this run",
            grounds.named("brute")
        );
        doubts.push(Doubt::new(NoReference, message, advice));
    }
    let nothing_compared = of_comparisons(tally, evidence);
    let Work::Search(searched) = work else {
        doubts.extend(nothing_compared);
        return doubts;
    };
    doubts.extend(of_floors(searched, grounds).or(nothing_compared));
    if searched.was_cut_short {
        let message = "the search stopped at a suspect, which did not hold up when it was shrunk";
        doubts.push(Doubt::new(FewCases, message, "run it again, with another seed"));
    }
    if !grounds.gaps.is_empty() {
        let message = format!("the statement was read without {}", grounds.gaps.join(" and "));
        let advice = "mend that part of the saved page, or give it by sample files, --time-limit or --memory-limit";
        doubts.push(Doubt::new(UnreadPage, message, advice));
    }
    if !grounds.guesses.is_empty() {
        let message = format!("the inputs stayed within\n{}", quotations(&grounds.guesses));
        doubts.push(Doubt::new(GuessedRules, message, "give the real ones in the spec, and delete its unread line; stress paste saves a spec to edit"));
    }
    if !searched.is_exhaustive() {
        doubts.extend(of_variety(searched, evidence));
    }
    doubts
}

/// The reference has answered too few of the cases that were run.
fn of_comparisons(tally: &Tally, evidence: &Evidence) -> Option<Doubt> {
    let mut fewest = 1;
    if let Some(searched) = evidence.searched().filter(|searched| !searched.is_exhaustive()) {
        let selection = &searched.order.selection;
        if matches!(selection.size, Size::Small | Size::Mixed) {
            let of_iters =
                |iters: u64| (iters / ITERS_PER_COMPARED).clamp(1, FEWEST_COMPARED_ITERS);
            fewest = selection.total().map_or(FEWEST_COMPARED, of_iters);
        }
        fewest = fewest.min(tally.cases() + tally.discarded).max(1);
    }
    let compared =
        if evidence.lacks_answers() { tally.cases() } else { tally.test_cases.max(tally.compared) };
    if compared >= fewest {
        // Where nothing is the usual answer, a sample or a steered case has another.
        let has_other_answers = evidence.searched().is_some_and(|searched| {
            searched.other_answer.is_some() || searched.guided.blank < searched.guided.compared
        });
        let is_silent = tally.blank == tally.compared
            && !has_other_answers
            && tally.compared > 0
            && !evidence.grounds.has_judging_program;
        let message = "nothing was compared: the reference printed nothing on every case";
        return is_silent.then(|| {
            Doubt::new(
                BlankAnswer,
                message,
                "check that it prints its answer to standard output, and not to a file",
            )
        });
    }
    let what = match compared {
        0 => "nothing was compared".to_owned(),
        _ => format!("only {} could be compared", counted(compared, "case")),
    };
    let (why, advice) = match evidence.reach() {
        _ if tally.discarded > tally.unjudged => (
            "the reference exited with 77, or crashed on a guessed input, on the others".to_owned(),
            "state its promise in the spec, or keep it in a generator",
        ),
        Some(flaw) if compared == 0 => {
            (format!("the reference fails: {flaw}"), "mend the reference")
        }
        Some(flaw) => {
            (format!("the reference fails on larger inputs: {flaw}"), "mend the reference")
        }
        None if tally.unjudged > 0 => (
            "the reference ran out of time, memory or stack".to_owned(),
            "make the cases smaller (with a spec, by --max), or the reference faster",
        ),
        None => ("there were no cases to run".to_owned(), "ask for at least one"),
    };
    Some(Doubt::new(FewCases, format!("{what}: {why}"), advice))
}

/// The first floor that the time ran out on.
fn of_floors(searched: &Searched, grounds: &Grounds) -> Option<Doubt> {
    let short = searched
        .stages
        .iter()
        .find(|result| result.has_run_out_of_time && searched.below_floor(result) > 0)?;
    let (stage, lacking) = (&short.stage, searched.below_floor(short));
    let (kind, what) = match stage.source {
        _ if stage.is_self_checked => (FewCases, "the self-checks were done".to_owned()),
        Source::Samples => {
            (Skipped, format!("all the samples were run; {} were", grouped(short.done)))
        }
        Source::Saved => {
            (Skipped, format!("all the saved cases were run; {} were", grouped(short.done)))
        }
        Source::Steered => (OneAnswer, "inputs with another answer were found".to_owned()),
        _ if stage.class == Some(Class::Max) => {
            (FewCases, "a case at the limits was run".to_owned())
        }
        _ if searched.compared() < FEWEST_COMPARED => (
            FewCases,
            format!(
                "{FEWEST_COMPARED} test cases were compared; {} were",
                grouped(searched.compared())
            ),
        ),
        _ => (FewCases, format!("another {} could be run", counted(lacking, "case"))),
    };
    let mut message = format!("the time ran out before {what}");
    if let Some((name, time)) = grounds.time_used.iter().max_by_key(|(_, time)| time) {
        message += &format!("\n{name} used {time:.1?} in {:.1?}", searched.elapsed);
        if grounds.time_used.iter().map(|(_, time)| *time).sum::<Duration>() < searched.elapsed / 2
        {
            message += ", so the machine was busy too";
        }
    }
    // The floors get three times this, which leaves room for those that were not reached.
    let factor = FEWEST_COMPARED.div_ceil(searched.compared().max(1)).max(2);
    Some(Doubt { kind, message, next: Next::SearchFor(searched.elapsed * factor as u32) })
}

/// The inputs or their answers were too much alike to show anything.
fn of_variety(searched: &Searched, evidence: &Evidence) -> Option<Doubt> {
    let Searched { tally, guided, other_answer, .. } = searched;
    let repeats = evidence.warnings.iter().find(|warning| warning.kind == RepeatedInputs);
    if let Some(warning) = repeats
        && (searched.is_unrepeatable || tally.distinct.count() < FEWEST_DISTINCT)
    {
        return Some(Doubt::new(
            RepeatedInputs,
            &warning.message,
            "seed the generator from its first argument; if the problem has no more inputs, write a spec",
        ));
    }
    let (usual, others) = tally.answers.usual()?;
    if others + guided.answers.other_than(usual) >= FEWEST_OTHER_ANSWERS {
        return None;
    }
    let message = format!(
        "nearly every answer was {}, and too few inputs were found whose answer is {} or any other",
        if usual.is_empty() {
            "empty".to_owned()
        } else {
            String::from_utf8_lossy(usual).to_uppercase()
        },
        other_answer.as_ref()?
    );
    let advice = format!(
        "add a sample that has another answer, or a generator of such inputs{}",
        evidence.grounds.named("gen")
    );
    Some(Doubt::new(OneAnswer, message, advice))
}
