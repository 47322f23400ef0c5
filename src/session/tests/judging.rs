use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::engine::{Minimal, Phase};
use crate::session::Status;
use crate::session::Work;
use crate::warning::WarningKind;

/// Gives `run` on the calls that `is_hit` picks, by their number from 0.
fn on_calls(is_hit: fn(u32, bool) -> bool, run: Run) -> Scripted {
    let calls = AtomicU32::new(0);
    scripted(move |digits, call| match is_hit(calls.fetch_add(1, Relaxed), call.exact) {
        true => run.clone(),
        false => says(sum(digits)),
    })
}

fn crash() -> Run {
    fails(Verdict::RuntimeError, Signature::Signal(11))
}

fn verdict(outcome: &Outcome) -> Verdict {
    outcome.evidence.findings()[0].fault.verdict
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_stays_unshrunk() {
    for start in [std::convert::identity, warm] {
        let outcome = Rig::new(start(on_calls(|call, _| call == 50, says(-1)))).search();
        assert_eq!(verdict(&outcome), Verdict::Flaky);
        assert_eq!(outcome.evidence.findings()[0].minimal, Minimal::Unshrunk(None));
    }
}

#[test]
fn a_time_out_that_does_not_repeat_alone_is_forgiven() {
    let slow = fails(Verdict::TimeLimit, Signature::Other);
    let outcome = Rig::new(on_calls(|call, _| call == 50, slow)).search();
    assert_eq!(
        (outcome.status, outcome.evidence.tally().unwrap().compared),
        (Status::Agreed, 2_000)
    );
}

#[test]
fn a_narrow_time_out_is_reported_only_if_no_clear_failure_follows_soon() {
    let limit = Duration::from_secs(1);
    let run = |is_narrow: fn(&[u8]) -> bool, is_clear: fn(&[u8]) -> bool| {
        let candidate = scripted(move |digits, call| match (is_narrow(digits), call.margin) {
            _ if is_clear(digits) => fails(Verdict::TimeLimit, Signature::Other),
            (true, false) => fails(Verdict::TimeLimit, Signature::Other),
            (true, true) => Run { time: limit * 3 / 2, ..says(sum(digits)) },
            _ => says(sum(digits)),
        });
        let rig = Rig::new(Scripted { time_limit: Some(limit), ..candidate });
        let Work::Search(mut searched) = rig.search().evidence.work else {
            panic!("it is a search")
        };
        searched.findings.remove(0)
    };
    let first = |digits: &[u8]| digits == generated(0).0;
    assert_eq!(run(first, |digits| digits == [7]).input, b"7\n");
    assert!(!run(|_| true, |digits| digits == generated(8).0).is_narrow);
    for narrow in [run(first, |_| false), run(|_| true, |digits| digits == generated(9).0)] {
        assert_eq!((narrow.input, narrow.minimal), (generated(0).text(), Minimal::Unshrunk(None)));
        assert!(narrow.fault.detail.contains("it took 1.50s"));
    }
}

#[test]
fn a_failure_that_only_warm_start_causes_turns_it_off() {
    for run in [says(-1), fails(Verdict::TimeLimit, Signature::Other)] {
        let rig = Rig::new(warm(on_calls(|call, cold| call > 50 && !cold, run)));
        assert_eq!(
            (rig.search().status, rig.candidate.trust.start()),
            (Status::Agreed, Start::Cold)
        );
    }
}

#[test]
fn a_program_that_also_fails_cold_at_times_is_not_excused_by_warm_start() {
    let candidate = warm(on_calls(|call, cold| !cold || call > 4, says(-1)));
    assert_eq!(verdict(&Rig { jobs: 1, ..Rig::new(candidate) }.search()), Verdict::Flaky);
}

#[test]
fn a_warm_failure_is_not_flaky_when_another_worker_has_just_gone_cold() {
    let rig = Rig::new(warm(on_calls(|_, cold| !cold, says(-1))));
    let judge = rig.judge();
    let case = generated(0);
    let input = Input::new(&case);
    let failure = judge.try_case(&input, Call::QUICK, Phase::Search).unwrap().failure().unwrap();
    rig.candidate.trust.give_up(Start::Warm, "");
    assert!(judge.confirm(&input, failure, Phase::Report).unwrap().failure().is_none());
}

#[test]
fn one_failure_in_reused_memory_is_a_suspect_unless_a_fork_fails_too() {
    let search = |fails_on: fn(u32, bool) -> bool| {
        let trust = Trust::new("", &[Start::Warm, Start::Reused], &Events::ignored()).into();
        let candidate = Scripted { trust, ..on_calls(fails_on, says(-1)) };
        let rig = Rig { jobs: 1, ..Rig::new(candidate) };
        (rig.search().status, rig.candidate.trust.start())
    };
    assert_eq!(search(|call, _| call == 20), (Status::Undecided, Start::Warm));
    assert_eq!(search(|call, _| call % 200 == 19), (Status::Failed, Start::Warm));
}

#[test]
fn cases_at_the_limits_always_run_cold() {
    let rig = Rig::new(warm(on_calls(|_, cold| cold, crash())));
    assert_eq!(rig.search().status, Status::Agreed);
    let outcome = rig.search_with(&Selection { size: Size::Max, ..SELECTION }, true);
    assert_eq!(verdict(&outcome), Verdict::RuntimeError);
}

#[test]
fn a_reference_that_warm_start_upsets_causes_no_counterexample() {
    for run in [says(-1), crash()] {
        let reference = warm(on_calls(|call, cold| call > 50 && !cold, run));
        let trust = Arc::clone(&reference.trust);
        let rig = Rig::against(reference, right());
        assert_eq!(rig.search().status, Status::Agreed);
        assert_eq!(trust.start(), Start::Cold);
    }
}

#[test]
fn a_reference_that_wavers_or_crashes_gives_no_verdict() {
    let wavering = Rig::against(on_calls(|call, _| call == 50, says(-1)), right()).search();
    assert!(wavering.evidence.findings().is_empty());
    assert!(complaints(&wavering).contains("two different answers"));

    let crashing = Rig::against(right_except(|digits| digits == [4], crash()), right()).search();
    assert!(complaints(&crashing).ends_with("on this input:\n4"), "{}", complaints(&crashing));
}

#[test]
fn an_input_that_the_reference_calls_invalid_is_never_reported() {
    let picky = || right_except(|d| d.len() < 3, fails(Verdict::RuntimeError, Signature::Exit(77)));
    let outcome = Rig::against(picky(), right_except(|d| d.len() < 3, crash())).search();
    assert_eq!(outcome.status, Status::Agreed);
    assert_eq!(
        outcome.evidence.tally().unwrap().compared + outcome.evidence.tally().unwrap().discarded,
        2_000
    );

    let rig = Rig::against(picky(), right_except(|digits| digits.contains(&5), crash()));
    assert_eq!(counterexample(&rig.shrink("123456")), "050");
    assert!(complaints(&rig.shrink("5")).contains("not a valid input"));
}

#[test]
fn a_slow_reference_is_spared_and_the_candidate_is_still_run() {
    let time_outs = Arc::new(AtomicU32::new(0));
    let reference = || {
        let counter = Arc::clone(&time_outs);
        let script = scripted(move |digits, _| match digits.len() {
            ..8 => says(sum(digits)),
            _ => {
                counter.fetch_add(1, Relaxed);
                fails(Verdict::TimeLimit, Signature::Other)
            }
        });
        Scripted { time_limit: Some(Duration::from_secs(1)), ..script }
    };
    let outcome = Rig::against(reference(), wrong_if(|digits| digits.len() > 8)).search();
    assert_eq!(outcome.status, Status::Agreed);
    assert!(
        outcome.evidence.tally().unwrap().unjudged > 700
            && outcome.evidence.tally().unwrap().compared > 1_000
    );
    assert!(time_outs.load(Relaxed) < 20);

    let outcome = Rig::against(reference(), right_except(|d| d.len() > 9, crash())).search();
    assert_eq!(counterexample(&outcome), "0000000000");
    assert!(outcome.evidence.findings()[0].expected.is_none());
}

#[test]
fn a_crash_on_an_input_that_nothing_vouches_for_is_only_a_suspect() {
    let reference = scripted(|digits, _| match digits.len() {
        ..6 => fails(Verdict::RuntimeError, Signature::Exit(77)),
        6..12 => says(sum(digits)),
        _ => fails(Verdict::TimeLimit, Signature::Other),
    });
    let candidate = right_except(|digits| digits.len() == 12 && digits[0] == 7, crash());
    let outcome = Rig::against(reference, candidate).search();
    assert_eq!(
        (outcome.status, outcome.doubts[0].kind),
        (Status::Undecided, WarningKind::ValidityUnknown)
    );
}

#[test]
fn a_time_out_is_confirmed_by_one_longer_run_and_another_fault_by_a_plain_one() {
    use Verdict::{RuntimeError, TimeLimit};
    let confirmed = |first: Verdict, with_margin: Verdict, plain: Verdict| {
        let candidate = scripted(move |_, call| {
            fails(if call.margin { with_margin } else { plain }, Signature::Other)
        });
        let rig = Rig::new(candidate);
        let judge = rig.judge();
        let case = generated(0);
        let input = Input::new(&case);
        let mut failure =
            judge.try_case(&input, Call::QUICK, Phase::Search).unwrap().failure().unwrap();
        failure.fault.verdict = first;
        judge.confirm(&input, failure, Phase::Report).unwrap().failure().unwrap().fault.verdict
    };
    assert_eq!(confirmed(TimeLimit, TimeLimit, RuntimeError), TimeLimit);
    assert_eq!(confirmed(TimeLimit, RuntimeError, TimeLimit), TimeLimit);
    assert_eq!(confirmed(TimeLimit, RuntimeError, RuntimeError), RuntimeError);
    assert_eq!(confirmed(RuntimeError, RuntimeError, TimeLimit), TimeLimit);
}

#[test]
fn without_an_oracle_a_crash_is_still_found_and_shrunk() {
    let rig = Rig::new(right_except(|digits| digits.contains(&7), crash()));
    let outcome = rig.session(|session| {
        session.search(
            &Judge { oracle: None, ..rig.judge() },
            None,
            &Order { selection: SELECTION, ..Order::default() },
        )
    });
    assert_eq!(counterexample(&outcome), "7");
    assert!(outcome.evidence.findings()[0].expected.is_none());
}
