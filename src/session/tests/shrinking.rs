use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::engine::Minimal;
use crate::session::{Origin, Status};

const ONLY_EDITS: Toy = Toy { fresh: false, enumerates: false, ..TOY };

fn shrunk(problem: Toy, candidate: Scripted, input: &str) -> (String, Minimal) {
    let outcome = Rig { problem, ..Rig::new(candidate) }.shrink(input);
    (counterexample(&outcome).to_owned(), outcome.evidence.findings()[0].minimal.clone())
}

fn exhaustive(tried: u64) -> Minimal {
    Minimal::Exhaustive { tried, cap: None }
}

#[test]
fn edits_run_to_a_fixpoint_and_claim_only_that() {
    let candidate = || wrong_if(|digits| digits.iter().filter(|&&digit| digit > 4).count() > 2);
    let long = "1928374650".repeat(300);
    assert_eq!(shrunk(ONLY_EDITS, candidate(), &long), ("555".into(), Minimal::Local));
    assert_eq!(shrunk(TOY, candidate(), &long), ("555".into(), exhaustive(110)));
}

#[test]
fn a_later_pass_can_reopen_an_earlier_one() {
    let candidate = wrong_if(|digits| digits == [9, 9] || digits == [1, 9] || digits == [1]);
    assert_eq!(shrunk(ONLY_EDITS, candidate, "99").0, "1");
}

#[test]
fn a_hurry_does_not_leave_a_long_input_barely_tried() {
    // Only the fifteenth edit works, and those before it outlast a pass's time.
    let (long, shorter) = ([[9; 100].as_slice(), &[0; 700]].concat(), [0; 700]);
    let text: String = long.iter().map(u8::to_string).collect();
    let clock = SetClock::new();
    let passing = clock.clone();
    let candidate = wrong_if(move |digits| {
        passing.advance(Duration::from_millis(if digits[0] == 9 { 100 } else { 0 }));
        digits == long || digits == shorter
    });
    let rig = Rig { problem: ONLY_EDITS, clock, ..Rig::new(candidate) };
    let outcome = rig.session(|session| {
        Session { is_hurried: true, ..session }.shrink(
            &rig.judge(),
            "given".as_ref(),
            text.as_bytes(),
        )
    });
    assert_eq!(counterexample(&outcome).len(), 700);
}

#[test]
fn an_invalid_input_is_never_accepted() {
    let problem = Toy { shortest: 3, ..TOY };
    assert_eq!(shrunk(problem, wrong_if(|_| true), "98765"), ("000".into(), exhaustive(0)));
}

#[test]
fn fresh_cases_and_enumeration_each_escape_a_local_minimum() {
    let candidate = || wrong_if(|digits| digits == [1, 2, 3, 4] || digits == [8, 8]);
    assert_eq!(shrunk(ONLY_EDITS, candidate(), "1234").0, "1234");
    assert_eq!(shrunk(Toy { fresh: true, ..ONLY_EDITS }, candidate(), "1234").0, "88");
    let enumerated = shrunk(Toy { enumerates: true, ..ONLY_EDITS }, candidate(), "1234");
    assert_eq!(enumerated, ("88".into(), exhaustive(10)));
}

#[test]
fn shrinking_keeps_the_verdict_and_the_signal() {
    let candidate = || {
        scripted(|digits, _| match digits.len() {
            1 => says(-1),
            2 => fails(Verdict::RuntimeError, Signature::Signal(6)),
            _ => fails(Verdict::RuntimeError, Signature::Signal(11)),
        })
    };
    assert_eq!(shrunk(TOY, candidate(), "98765").0, "000");
    assert_eq!(shrunk(TOY, candidate(), "98").0, "00");
}

#[test]
fn minimality_is_not_claimed_over_inputs_that_could_not_be_judged() {
    for (run, note) in [
        (fails(Verdict::TimeLimit, Signature::Other), ""),
        (fails(Verdict::RuntimeError, Signature::Exit(1)), "passed over"),
    ] {
        let reference = right_except(|digits| digits == [4], run);
        let rig = Rig::against(reference, wrong_if(|digits| digits.len() > 1));
        let outcome = rig.shrink("987");
        assert_eq!(
            (counterexample(&outcome), &outcome.evidence.findings()[0].minimal),
            ("00", &Minimal::Local)
        );
        assert_eq!(
            rig.notes().lines().filter(|line| line.contains(note)).count(),
            note.len().min(1)
        );
    }
}

#[test]
fn a_step_that_fails_only_warm_is_refused() {
    let candidate = warm(scripted(|digits, call| {
        says(sum(digits) + i64::from(!call.exact || digits.len() > 2))
    }));
    assert_eq!(shrunk(TOY, candidate, "98765"), ("000".into(), exhaustive(110)));
}

#[test]
fn a_time_or_memory_failure_stays_well_clear_of_the_limit() {
    for verdict in [Verdict::TimeLimit, Verdict::MemoryLimit] {
        let candidate = scripted(move |digits, call| match digits.len() {
            length if length >= if call.margin { 8 } else { 4 } => fails(verdict, Signature::Other),
            _ => says(sum(digits)),
        });
        assert_eq!(shrunk(ONLY_EDITS, candidate, &"0".repeat(32)).0.len(), 8);
    }
}

#[test]
fn passing_with_a_margin_of_memory_proves_no_minimality() {
    let candidate =
        right_except(|digits| digits.len() > 1, fails(Verdict::MemoryLimit, Signature::Other));
    assert_eq!(shrunk(TOY, candidate, "987"), ("00".into(), Minimal::Local));
}

#[test]
fn a_given_input_that_cannot_be_edited_is_kept() {
    let problem = Toy { unshrinkable: true, ..TOY };
    assert_eq!(shrunk(problem, wrong_if(|_| true), "987").0, "987");
}

#[test]
fn a_program_that_always_times_out_is_waited_for_only_a_few_times() {
    let waits = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&waits);
    let candidate = scripted(move |digits, _| match digits.len() {
        ..30 => says(sum(digits)),
        _ => {
            counter.fetch_add(1, Relaxed);
            fails(Verdict::TimeLimit, Signature::Other)
        }
    });
    let (input, minimal) = shrunk(TOY, candidate, &"9".repeat(900));
    assert_eq!(minimal, Minimal::Partial);
    assert!(input.len() < 60 && waits.load(Relaxed) <= 12, "{input} {waits:?}");
}

#[test]
fn the_budget_counts_calls_so_every_machine_stops_at_the_same_place() {
    let results = [1, 2, 5].map(|jobs| {
        let costly = Scripted { cost: 20_000_000, ..wrong_if(|digits| sum(digits) > 200) };
        let outcome = Rig { jobs, ..Rig::new(costly) }.shrink(&"2468".repeat(30));
        (counterexample(&outcome).to_owned(), outcome.evidence.findings()[0].minimal.clone())
    });
    assert!(results[0].0.len() < 60 && results[0].1 == Minimal::Partial, "{results:?}");
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn without_a_way_to_check_edits_the_shortest_generated_failure_is_reported() {
    let problem = Toy { unshrinkable: true, ..TOY };
    let outcome = Rig { problem, ..Rig::new(wrong_if(|digits| sum(digits) > 24)) }.search();
    let finding = &outcome.evidence.findings()[0];
    assert_eq!(
        (finding.size.as_str(), &finding.minimal),
        ("3", &Minimal::Unshrunk(Some("a reason")))
    );
    let Origin::Generated { seed, .. } = finding.origin else { panic!("it was generated") };
    let index = finding.origin.number().unwrap();
    let regenerated = TOY.generate(&mut Draw::new(seed, Size::Small, index), None).unwrap();
    assert_eq!(regenerated.text(), finding.input);
}

#[test]
fn the_original_is_reported_if_the_shrunk_input_stops_failing() {
    let calls = AtomicU32::new(0);
    let candidate = wrong_if(move |digits| {
        digits == [1, 2] || digits == [1] && calls.fetch_add(1, Relaxed) < 2
    });
    let rig = Rig { problem: ONLY_EDITS, jobs: 1, ..Rig::new(candidate) };
    assert_eq!(counterexample(&rig.shrink("12")), "12");
    assert!(rig.notes().contains("did not fail again"));
}

#[test]
fn an_input_that_passes_is_not_shrunk_or_saved() {
    let rig = Rig::new(right());
    assert_eq!(rig.shrink("123").status, Status::Agreed);
    assert!(rig.corpus().cases().unwrap().is_empty());
}

#[test]
fn each_stage_hands_its_result_on_to_the_next() {
    // Only a fresh case gets from six digits to few enough to enumerate.
    let candidate = wrong_if(|digits| digits == [1; 6] || digits == [8, 8]);
    assert_eq!(shrunk(TOY, candidate, "111111"), ("88".into(), exhaustive(10)));
}

#[test]
fn a_time_out_on_a_tiny_input_is_found_without_stepping_down_to_it() {
    let candidate = right_except(
        |digits| digits == [7] || digits.len() > 2,
        fails(Verdict::TimeLimit, Signature::Other),
    );
    assert_eq!(shrunk(TOY, candidate, "9999"), ("7".into(), exhaustive(0)));
}

#[test]
fn costly_programs_get_a_bounded_number_of_calls() {
    let calls = |problem: Toy, input: String, is_hit: fn(&[u8]) -> bool| {
        let calls = Arc::new(AtomicU32::new(0));
        let counter = Arc::clone(&calls);
        let counting = wrong_if(move |digits| {
            counter.fetch_add(1, Relaxed);
            is_hit(digits)
        });
        let candidate = Scripted { cost: 20_000_000, ..counting };
        Rig { problem, jobs: 1, ..Rig::new(candidate) }.shrink(&input);
        calls.load(Relaxed)
    };
    // Two runs find and confirm the failure. Then two passes get ten calls each, and fresh cases seven.
    let original = |digits: &[u8]| digits.len() == 90 && sum(digits) == 450;
    assert_eq!(calls(TOY, "123456789".repeat(10), original), 2 + 2 * 10 + 7);
    // A thousand smaller inputs are too many to enumerate.
    assert_eq!(
        calls(Toy { edits: false, fresh: false, ..TOY }, "1234".into(), |digits| digits.len() == 4),
        2
    );
    // The edits' budget is 125 calls, and each accepted one is run twice.
    let with_progress = calls(ONLY_EDITS, "9".repeat(3_000), |digits| {
        digits.len() > 2 && digits.len() % 2 == 0 || digits.len() > 9
    });
    assert!((20..=2 * 125 + 3).contains(&with_progress), "{with_progress}");
}

#[test]
fn a_smaller_input_that_comes_near_the_time_limit_proves_no_minimality() {
    let minimal = |milliseconds: u64| {
        let script = scripted(move |digits, _| match digits {
            [_] => Run {
                time: Duration::from_millis(if digits == [9] { milliseconds } else { 0 }),
                ..says(sum(digits))
            },
            _ => fails(Verdict::TimeLimit, Signature::Other),
        });
        shrunk(TOY, Scripted { time_limit: Some(Duration::from_secs(1)), ..script }, "00").1
    };
    assert_eq!([minimal(500), minimal(600)], [exhaustive(10), Minimal::Local]);
}
