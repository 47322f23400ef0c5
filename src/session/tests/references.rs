use super::*;
use crate::engine::{Phase, Reply};

#[test]
fn the_trusted_solver_answers_what_it_can_afford_and_the_sprinter_only_in_haste() {
    let saying = |number| Box::new(scripted(move |_, _| says(number)));
    let affordable = |case: &Digits, _| case.0.len() < 2;
    let reference = Oracle::tiered(saying(0), affordable, saying(1), Some(saying(2)));
    let who = |length: usize, phase| match reference
        .answer(&Input::new(&Digits(vec![0; length])), Call::EXACT, phase)
        .unwrap()
    {
        Reply::Answer(answer) if answer.output == says(answer.source? as i64).output => {
            answer.source
        }
        _ => None,
    };
    let phases = [Phase::Shrink, Phase::Search, Phase::Report];
    assert_eq!(phases.map(|phase| who(1, phase)), [Some(0); 3]);
    assert_eq!(phases.map(|phase| who(2, phase)), [Some(2), Some(1), Some(1)]);
    assert_eq!(reference.names(), ["scripted"; 3]);
}

#[test]
fn a_reference_gets_no_margin_and_its_whole_time_only_for_a_reported_case() {
    let script =
        scripted(|_, call| says(i64::from(call.margin) * 10 + i64::from(call.wait.is_some())));
    let reference =
        Oracle::single(Box::new(Scripted { time_limit: Some(Duration::from_secs(1)), ..script }));
    for (phase, is_hurried) in [(Phase::Search, 1), (Phase::Report, 0)] {
        let reply = reference.answer(
            &Input::new(&generated(0)),
            Call { margin: true, ..Call::EXACT },
            phase,
        );
        assert!(
            matches!(reply.unwrap(), Reply::Answer(answer) if answer.output == says(is_hurried).output)
        );
    }
}

#[test]
fn a_wrong_answer_stands_when_the_reference_is_too_slow_the_second_time() {
    let reference = scripted(|digits, call| match call.exact && digits.len() > 1 {
        true => fails(Verdict::TimeLimit, Signature::Other),
        false => says(sum(digits)),
    });
    let rig = Rig::against(warm(reference), wrong_if(|digits| digits.len() > 1));
    assert_eq!(rig.search().evidence.findings().len(), 1);
}

#[test]
fn a_reference_that_cannot_vouch_is_not_given_its_whole_time() {
    let waits = Arc::new(Mutex::new(0));
    let counter = Arc::clone(&waits);
    let script = scripted(move |digits, call| match digits.len() {
        ..6 => fails(Verdict::RuntimeError, Signature::Exit(77)),
        6..12 => says(sum(digits)),
        _ => {
            *counter.lock().unwrap() += u32::from(call.wait.is_none());
            fails(Verdict::TimeLimit, Signature::Other)
        }
    });
    let reference = Scripted { time_limit: Some(Duration::from_secs(1)), ..script };
    let crash = fails(Verdict::RuntimeError, Signature::Exit(1));
    let rig = Rig::against(reference, right_except(|digits| digits.len() == 12, crash));
    assert!(complaints(&rig.shrink("1")).contains("not a valid input"));
    assert_eq!(
        (rig.search().status, *waits.lock().unwrap()),
        (crate::session::Status::Undecided, 0)
    );
}

#[test]
fn a_reference_that_calls_a_sample_invalid_stops_the_run() {
    let picky =
        right_except(|digits| digits == [1], fails(Verdict::RuntimeError, Signature::Exit(77)));
    let mut rig = Rig::against(picky, right());
    rig.samples.push(StoredCase::sample(
        rig.store("1.in", "1"),
        vec![rig.store("1.out", "1")],
        None,
    ));
    assert!(complaints(&rig.search()).contains("not a valid input"));
}
