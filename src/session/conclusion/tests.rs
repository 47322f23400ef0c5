use super::*;
use crate::engine::{
    Answer, Failure, Fault, Objection, Output, Selection, Shard, Signature, Size, Verdict,
};
use crate::helpers::JunkTrial;
use crate::session::doubts::{Observation, of_failure};
use crate::session::evidence::{Grounds, Searched, StageResult};
use crate::session::plan::{self, Means, Order, Source};
use crate::warning::WarningKind::*;

/// A ten-second search that has met every floor, with some of its evidence changed.
fn concluded(change: impl FnOnce(&mut Searched, &mut Grounds)) -> (u8, Vec<WarningKind>) {
    let selection =
        Selection { seed: 1, size: Size::Mixed, iters: None, time: None, shard: Shard::WHOLE };
    let order = Order { selection, is_fresh: false, case: None }.with_default_length(true);
    let means = Means {
        is_program: true,
        has_size_classes: true,
        has_self_checks: true,
        ..Means::default()
    };
    let (mut searched, mut grounds) =
        (Searched { order, ..Searched::default() }, Grounds::default());
    let done = |stage| StageResult {
        reached: 0,
        took: Default::default(),
        stage,
        done: u64::MAX,
        is_finished: false,
        has_run_out_of_time: true,
    };
    searched.stages = plan::stages(&order, &means).into_iter().map(done).collect();
    (searched.references, searched.tally.compared) = (vec!["brute".to_owned()], 200);
    change(&mut searched, &mut grounds);
    let outcome = conclude(
        Evidence { grounds, work: Work::Search(Box::new(searched)), ..Evidence::default() },
        false,
    );
    (outcome.status.exit_code(), outcome.doubts.iter().map(|doubt| doubt.kind).collect())
}

#[test]
fn a_pass_needs_each_floor() {
    assert_eq!(concluded(|_, _| {}), (0, vec![]));
    assert_eq!(concluded(|searched, _| searched.was_cut_short = true), (2, vec![FewCases]));
    assert_eq!(concluded(|searched, _| searched.tally.compared = 199), (2, vec![FewCases]));
    assert_eq!(
        concluded(|searched, _| (searched.tally.compared, searched.tally.test_cases) = (3, 600)).0,
        0
    );
    for at in 0..13 {
        let mut wanted = (0, vec![]);
        let unrun = concluded(|searched, _| {
            let StageResult { stage, done, .. } = &mut searched.stages[at];
            *done = 0;
            if matches!(stage.floor, plan::Floor::Run(1..)) {
                let is_stored = matches!(stage.source, Source::Samples | Source::Saved)
                    && !stage.is_self_checked;
                wanted = (2, vec![if is_stored { Skipped } else { FewCases }]);
            }
        });
        assert_eq!(unrun, wanted, "stage {at}");
    }
}

#[test]
fn a_pass_needs_parts_that_work_and_limits_that_are_known() {
    let lax = JunkTrial { accepted: Some("junk".to_owned()), ..JunkTrial::default() };
    assert_eq!(concluded(|searched, _| searched.junk = Some(lax)), (2, vec![LaxChecker]));
    assert_eq!(
        concluded(|_, grounds| grounds.guesses.push("the limits".to_owned())),
        (2, vec![GuessedRules])
    );
    assert_eq!(concluded(|_, grounds| grounds.unchecked.push("a promise".to_owned())), (0, vec![]));
    let alone = |compared, wants_no_reference| {
        concluded(|searched, grounds| {
            (searched.tally.compared, searched.tally.unjudged) = (compared, 300 - compared);
            (grounds.lacks_reference, grounds.wants_no_reference) = (true, wants_no_reference);
            searched.references.clear();
        })
    };
    assert_eq!(
        [alone(0, false), alone(0, true), alone(300, false)],
        [(2, vec![NoReference]), (0, vec![]), (0, vec![])]
    );
}

#[test]
fn one_answer_is_no_pass_where_there_are_known_to_be_others() {
    let answered = |others: usize, other_answer: Option<&str>| {
        concluded(|searched, _| {
            (0..200).for_each(|_| searched.tally.answers.add(b"NO\nNO\n"));
            (0..others).for_each(|_| searched.guided.answers.add(b"NO\nYES\n"));
            searched.other_answer = other_answer.map(str::to_owned);
        })
    };
    assert_eq!(answered(0, Some("YES")), (2, vec![OneAnswer]));
    assert_eq!([answered(3, Some("YES")).0, answered(0, None).0], [0, 0]);
}

/// The doubt of a wrong answer, with something about it changed.
fn doubted(
    change: impl FnOnce(&mut Failure, &mut Grounds),
    seen: impl FnOnce(&mut Observation<'_>),
) -> Option<WarningKind> {
    let (stderr, transcript, is_narrow, time, start) = Default::default();
    let expected = Some(Answer { source: Some(0), ..Answer::stored(b"1") });
    let (fault, actual, objection) =
        (Fault::new(Verdict::WrongAnswer, ""), Output::Number(2), Some(Objection::Token(0)));
    let mut failure = Failure {
        fault,
        expected,
        actual,
        objection,
        stderr,
        transcript,
        is_narrow,
        reprieve: None,
        time,
        start,
    };
    let mut grounds = Grounds::default();
    change(&mut failure, &mut grounds);
    let (is_vouched_for, may_be_refused, are_blanks_answers, rounding, inherited_limit) =
        Default::default();
    let mut observation = Observation {
        failure: &failure,
        is_vouched_for,
        may_be_refused,
        are_blanks_answers,
        has_examined_reference: true,
        rounding,
        inherited_limit,
    };
    seen(&mut observation);
    of_failure(&observation, &grounds).map(|doubt| doubt.kind)
}

#[test]
fn a_failure_is_a_proof_only_on_a_valid_input() {
    let unread =
        |_: &mut Failure, grounds: &mut Grounds| grounds.unchecked.push("a promise".to_owned());
    let unanswered = |failure: &mut Failure, _: &mut Grounds| failure.expected = None;
    assert_eq!(
        [doubted(|_, _| {}, |_| {}), doubted(unread, |seen| seen.is_vouched_for = true)],
        [None, None]
    );
    assert_eq!(doubted(unread, |_| {}), Some(UnreadRule));
    assert_eq!(doubted(unanswered, |seen| seen.may_be_refused = true), Some(ValidityUnknown));
}

#[test]
fn a_mismatch_is_a_proof_only_against_the_one_right_answer() {
    let blank = |failure: &mut Failure, _: &mut Grounds| {
        failure.expected.as_mut().unwrap().output = Output::Word("")
    };
    assert_eq!(
        [doubted(blank, |_| {}), doubted(blank, |seen| seen.are_blanks_answers = true)],
        [Some(BlankAnswer), None]
    );
    assert_eq!(doubted(|_, grounds| grounds.lacks_checker = true, |_| {}), Some(NoChecker));
    assert_eq!(
        doubted(
            |failure, grounds| (failure.objection, grounds.lacks_checker) = (None, true),
            |_| {}
        ),
        None
    );
    assert_eq!(doubted(|_, _| {}, |seen| seen.rounding = Some("1e-6".to_owned())), Some(NearMiss));
}

#[test]
fn a_likely_fault_or_a_narrow_time_out_is_no_proof() {
    assert_eq!(
        doubted(|failure, _| failure.fault.signature = Signature::Suspicion, |_| {}),
        Some(LikelyFault)
    );
    let narrow = |is_own| {
        doubted(
            |failure, grounds| (failure.is_narrow, grounds.has_own_time_limit) = (true, is_own),
            |_| {},
        )
    };
    assert_eq!([narrow(false), narrow(true)], [Some(NarrowTimeOut), None]);
}
