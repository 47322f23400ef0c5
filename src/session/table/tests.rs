//! Decisions from made-up results.

use super::*;
use crate::engine::Verdict::*;
use crate::package::setter::{ANY_FAILURE, CRASH, TOO_SLOW, WRONG};

fn row(label: &Label, on_tests: &[Verdict], on_new_case: Option<Verdict>) -> Row {
    Row {
        on_tests: on_tests.to_vec(),
        is_tested: true,
        on_new_case,
        ..Row::new(String::new(), label.clone())
    }
}

fn accepted() -> Label {
    Label::right("accepted")
}

fn brute() -> Label {
    Label::right("brute").permitting(TOO_SLOW)
}

#[test]
fn a_label_means_the_verdicts_that_it_permits_and_requires() {
    let wrong = Label::wrong("wrong").requiring(WRONG);
    let slow = Label::wrong("slow").requiring(TOO_SLOW).permitting(WRONG);
    let failed = Label::wrong("failed").requiring(&[CheckerFailure]);
    let table = [
        (accepted(), &[][..], None, Standing::Ok),
        (accepted(), &[TimeLimit], None, Standing::Forbidden(TimeLimit)),
        (accepted(), &[], Some(TimeLimit), Standing::Forbidden(TimeLimit)),
        (accepted(), &[CheckerFailure], None, Standing::Undecided),
        (brute(), &[TimeLimit], Some(TimeLimit), Standing::Ok),
        (brute(), &[TimeLimit], Some(WrongAnswer), Standing::Forbidden(WrongAnswer)),
        (brute().requiring(CRASH), &[], None, Standing::Uncaught),
        (wrong.clone(), &[WrongAnswer], None, Standing::Ok),
        (wrong.clone(), &[WrongAnswer, RuntimeError], None, Standing::Forbidden(RuntimeError)),
        (wrong.clone(), &[CheckerFailure, WrongAnswer], None, Standing::Ok),
        (wrong.clone(), &[CheckerFailure], None, Standing::Undecided),
        (wrong.clone(), &[], None, Standing::Uncaught),
        (wrong.clone(), &[], Some(RuntimeError), Standing::Uncaught),
        (wrong, &[], Some(CheckerFailure), Standing::Undecided),
        (slow.clone(), &[WrongAnswer, TimeLimit], None, Standing::Ok),
        (slow, &[WrongAnswer], None, Standing::Uncaught),
        (failed, &[CheckerFailure], None, Standing::Ok),
    ];
    for (label, on_tests, on_new_case, standing) in table {
        let name = &label.name;
        let found = row(&label, on_tests, on_new_case).standing();
        assert_eq!(found, standing, "{name}: {on_tests:?}, {on_new_case:?}");
    }
}

#[test]
fn tests_go_on_only_while_they_can_change_the_standing() {
    let wrong = Label::wrong("wrong").requiring(WRONG);
    let crash = Label::wrong("crash").requiring(CRASH).permitting(ANY_FAILURE);
    let goes_on = |label: &Label, seen: &[Verdict]| row(label, seen, None).needs_more_tests();
    assert!(goes_on(&wrong, &[WrongAnswer]) && goes_on(&crash, &[WrongAnswer, TimeLimit]));
    assert!(!goes_on(&wrong, &[TimeLimit]) && !goes_on(&crash, &[RuntimeError]));
    assert!(goes_on(&brute(), &[]) && !goes_on(&brute(), &[TimeLimit]));
    assert_eq!(
        row(&crash, &[WrongAnswer, RuntimeError], None).verdict_on_tests(),
        Some(RuntimeError)
    );
}

#[test]
fn the_reference_is_the_first_that_never_failed_or_else_one_that_is_only_slow() {
    let wrong = || row(&accepted(), &[], Some(WrongAnswer));
    let slow = || row(&accepted(), &[TimeLimit], None);
    let uncaught = || row(&Label::wrong("wrong").requiring(WRONG), &[], None);
    assert_eq!(reference(&[wrong(), slow(), row(&brute(), &[], None), uncaught()]), Some(2));
    assert_eq!(reference(&[wrong(), slow(), slow(), uncaught()]), Some(1));
    assert_eq!(reference(&[wrong(), uncaught()]), None);
}

/// Of outputs that are numbers, for a checker with this rule.
fn vote(outputs: &[Option<u8>], takes: fn(u8, u8) -> bool) -> Option<(usize, usize, usize)> {
    let against = |answer: &Option<u8>| {
        let is_taken =
            |output: &Option<u8>| answer.zip(*output).is_some_and(|(one, other)| takes(one, other));
        outputs.iter().map(is_taken).collect()
    };
    let vote = Vote::count(&Vec::from_iter(outputs.iter().map(against)))?;
    Some((vote.winner, vote.support, vote.dissent))
}

#[test]
fn the_majority_wins_and_a_tie_goes_to_the_first() {
    let equal = |answer, output| answer == output;
    assert_eq!(vote(&[Some(1), Some(2), Some(2)], equal), Some((1, 2, 1)));
    assert_eq!(vote(&[Some(1), Some(2)], equal), Some((0, 1, 1)));
    assert_eq!(vote(&[None, Some(2)], equal), Some((1, 1, 0)));
    assert_eq!(vote(&[None, None], equal), None);
    assert_eq!(vote(&[Some(1), Some(1)], |_, _| false), None);
}

#[test]
fn a_better_answer_beats_any_number_of_worse_ones() {
    let at_least = |answer, output| output >= answer;
    assert_eq!(vote(&[Some(1), Some(1), Some(2)], at_least), Some((2, 1, 0)));
}

#[test]
fn a_solution_that_lost_only_a_tie_still_has_a_say() {
    let lost = |support| Row {
        vote: Some(Vote { winner: 0, support, dissent: 1 }),
        ..row(&accepted(), &[], Some(WrongAnswer))
    };
    assert!(lost(1).has_a_say() && !lost(2).has_a_say());
}
