use super::*;
use crate::engine::Class;
use crate::engine::{Cases, Made, Passed, WithoutRepeats};
use crate::session::{Next, ReplayResult, Status};

fn rare(digits: &[u8]) -> bool {
    digits.starts_with(&[7, 7])
}

fn index(outcome: &Outcome) -> Option<u64> {
    outcome.evidence.findings().first()?.origin.number()
}

#[test]
fn the_lowest_failing_case_wins_however_many_workers_there_are() {
    let first = (0..).find(|&index| rare(&generated(index).0)).unwrap();
    for jobs in [1, 2, 7] {
        let outcome = Rig { jobs, ..Rig::new(wrong_if(rare)) }.search();
        assert_eq!(
            (index(&outcome), outcome.evidence.tally().unwrap().compared),
            (Some(first), first + 1)
        );
        assert_eq!(counterexample(&outcome), "77");
    }
}

#[test]
fn the_shards_together_run_every_case_once() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let rig = Rig::new(wrong_if(move |digits| {
        log.lock().unwrap().push(digits.to_vec());
        false
    }));
    let counts = [0, 1, 2].map(|remainder| {
        let selection =
            Selection { iters: Some(100), shard: Shard { remainder, parts: 3 }, ..SELECTION };
        rig.search_with(&selection, true).evidence.tally().unwrap().compared
    });
    let mut whole: Vec<_> = (0..100).map(|index| generated(index).0).collect();
    whole.sort();
    seen.lock().unwrap().sort();
    assert_eq!((counts, &*seen.lock().unwrap()), ([34, 33, 33], &whole));
}

#[test]
fn a_clean_run_counts_what_it_covered() {
    let selection = Selection { size: Size::Mixed, iters: Some(10_000), ..SELECTION };
    let outcome = Rig::new(right()).search_with(&selection, true);
    let tally = outcome.evidence.tally().unwrap();
    assert_eq!((outcome.status, tally.compared), (Status::Agreed, 10_000));
    assert_eq!((tally.by_reference, tally.largest.0), ([10_000, 0, 0], 12));
    assert_eq!(
        (tally.by_class.iter().sum::<u64>(), tally.by_answer.iter().sum()),
        (10_000, 10_000)
    );
    assert_eq!(tally.by_class[Class::Large as usize..], [178, 32]);
    assert!((2_000..2_800).contains(&tally.by_class[Class::Medium as usize]));
    assert!(!tally.answers.are_nearly_all_alike());
    let constant = || scripted(|_, _| says(3));
    assert!(
        Rig::against(constant(), constant())
            .search()
            .evidence
            .tally()
            .unwrap()
            .answers
            .are_nearly_all_alike()
    );
}

#[test]
fn large_cases_take_their_turns_in_order_and_thin_out_after_the_default_run() {
    let draws = || (0..60_000).map(|index| Draw::new(0, Size::Mixed, index));
    let largest: Vec<_> = draws().filter(|draw| draw.class == Class::Max).collect();
    assert!(largest.iter().map(|draw| draw.turn).eq(0..36));
    assert_eq!([0, 1, 32, 33].map(|at| largest[at].index), [2_000, 2_251, 10_000, 26_381]);
    assert!(draws().take(300).all(|draw| draw.class == Class::Small));
    let late_medium = draws().skip(10_000).filter(|draw| draw.class == Class::Medium).count();
    assert!((4_500..5_500).contains(&late_medium));
}

/// Its candidate takes a second a case. One worker, so that the seconds add up as they would.
fn slow_rig() -> Rig {
    let clock = SetClock::new();
    let passing = clock.clone();
    let candidate = scripted(move |digits, _| {
        passing.advance(Duration::from_secs(1));
        says(sum(digits))
    });
    Rig { clock, jobs: 1, ..Rig::new(candidate) }
}

fn for_seconds(seconds: u64) -> Selection {
    Selection { iters: None, time: Some(Duration::from_secs(seconds)), ..SELECTION }
}

#[test]
fn a_search_for_a_time_goes_on_to_its_floor_but_for_no_more_than_three_times_as_long() {
    let ended = |selection: Selection| {
        let outcome = slow_rig().search_with(&selection, true);
        (outcome.status, outcome.evidence.tally().unwrap().compared)
    };
    assert_eq!(ended(for_seconds(300)), (Status::Agreed, 300));
    assert_eq!(ended(for_seconds(70)), (Status::Agreed, 202));
    assert_eq!(ended(for_seconds(9)), (Status::Undecided, 27));
    assert_eq!(ended(Selection { iters: Some(9), ..SELECTION }), (Status::Agreed, 9));
}

#[test]
fn each_size_gets_its_share_and_a_case_at_the_limits_is_run_though_the_time_is_up() {
    for (seconds, by_class) in [(1_080, [502, 100, 70, 408]), (70, [201, 0, 0, 1])] {
        let selection = Selection { size: Size::Mixed, ..for_seconds(seconds) };
        assert_eq!(
            slow_rig().search_with(&selection, true).evidence.tally().unwrap().by_class,
            by_class
        );
    }
}

#[test]
fn every_sample_and_saved_case_is_run_or_the_result_is_undecided() {
    let mut rig = slow_rig();
    for number in 0..8 {
        rig.store(&format!("toy/{number}.in"), "12");
        rig.samples.push(StoredCase::quoted("page".as_ref(), number, "34", Some("7".to_owned())));
    }
    assert_eq!(rig.search_with(&for_seconds(6), false).evidence.stored().len(), 16);
    let doubt = rig.search_with(&for_seconds(4), false).doubts.remove(0);
    assert_eq!(doubt.message, "the time ran out before all the saved cases were run; 4 were");
    assert!(matches!(doubt.next, Next::SearchFor(time) if time > Duration::from_secs(20)));
}

#[test]
fn comparing_nothing_is_no_pass() {
    let none = Selection { iters: Some(0), ..SELECTION };
    assert!(
        Rig::new(right()).search_with(&none, true).doubts[0].message.contains("no cases to run")
    );
    for (run, words) in [
        (fails(Verdict::TimeLimit, Signature::Other), "ran out of time"),
        (fails(Verdict::RuntimeError, Signature::Exit(77)), "77"),
    ] {
        let outcome = Rig::against(right_except(|_| true, run), right()).search();
        assert!(outcome.status == Status::Undecided && outcome.doubts[0].message.contains(words));
    }
}

#[test]
fn only_the_shrunk_case_stays_saved_and_it_answers_first_next_time() {
    let rig = Rig::new(wrong_if(rare));
    let path = rig.search().evidence.findings()[0].path.clone().unwrap();
    assert_eq!(rig.corpus().cases().unwrap().len(), 1);
    assert_eq!(std::fs::read(path.with_extension("out")).unwrap(), b"14\n");
    let about = std::fs::read_to_string(
        path.with_file_name("about").join(path.with_extension("toml").file_name().unwrap()),
    );
    for key in
        ["verdict = \"wrong-answer\"", "seed = 1", "index = ", "solver = ", "printed = \"15\""]
    {
        assert!(about.as_ref().unwrap().contains(key), "{key}");
    }

    rig.store("toy/longer.in", "7701");
    let again = rig.search_with(&SELECTION, false);
    assert_eq!(
        (counterexample(&again), index(&again), again.evidence.tally().unwrap().compared),
        ("77", None, 0)
    );
}

#[test]
fn an_earlier_copy_of_the_case_with_another_answer_is_pointed_out() {
    let rig = Rig::new(wrong_if(rare));
    let path = rig.search().evidence.findings()[0].path.clone().unwrap();
    assert_eq!(rig.notes(), "");
    std::fs::write(path.with_extension("out"), "15").unwrap();
    rig.search();
    assert!(rig.notes().contains("stale"));
}

#[test]
fn the_failure_is_on_disk_before_shrinking_starts() {
    let mut rig = Rig::new(right());
    let corpus = rig.corpus();
    rig.candidate = wrong_if(move |digits| {
        assert!(digits.len() == 4 || !corpus.cases().unwrap().is_empty());
        rare(digits)
    });
    assert_eq!(counterexample(&rig.shrink("7712")), "77");
}

#[test]
fn a_replay_goes_on_past_failures_and_flaws() {
    let rig = Rig::new(wrong_if(rare));
    let files = [
        ("a.in", "1"),
        ("a.out", "1"),
        ("b.in", "1x"),
        ("c.in", "771"),
        ("c.ans", "15"),
        ("d.in", "1111"),
        ("d.out", "5"),
        ("e.in", "77111"),
        ("f.in", "111111"),
    ];
    files.iter().for_each(|(name, text)| _ = rig.store(&format!("toy/{name}"), text));
    let outcome = rig.session(|session| session.replay(&rig.judge(), &[]));
    let results: Vec<_> = outcome.evidence.stored().iter().map(|stored| &stored.result).collect();
    use ReplayResult::{Failed, Flawed, Passed};
    assert!(matches!(results[..], [Passed, Flawed(_), Failed, Flawed(_), Failed, Passed]));
    assert_eq!((outcome.status, outcome.evidence.findings().len()), (Status::Failed, 2));
    assert!(complaints(&outcome).contains("d.in: the stored answer is stale"));
}

#[test]
fn a_replay_asks_the_other_solvers_where_they_are_affordable() {
    let rig = Rig::new(right());
    rig.store("toy/short.in", "77");
    rig.store("toy/long.in", "7700");
    let outcome = rig.session(|session| {
        session
            .replay(&rig.judge(), &[(Box::new(wrong_if(rare)), |case: &Digits| case.0.len() < 3)])
    });
    assert_eq!(counterexample(&outcome), "77");
    assert!(rig.notes().contains("long.in: too large"));
}

#[test]
fn samples_come_first_and_the_reference_must_agree_with_them() {
    let mut rig = Rig::new(wrong_if(rare));
    let answer = rig.store("1.out", "17");
    rig.samples.push(StoredCase::sample(rig.store("1.in", "773"), vec![answer], None));
    let outcome = rig.search();
    assert_eq!((counterexample(&outcome), index(&outcome)), ("77", None));

    rig.store("1.out", "18");
    let outcome = rig.search();
    assert_eq!(outcome.status, Status::Error);
    assert!(complaints(&outcome).contains("the sample's answer is\n18"));
}

#[test]
fn a_running_case_is_abandoned_for_an_earlier_failure_but_never_for_a_later_one() {
    let second_runs = Arc::new(std::sync::OnceLock::new());
    let candidate = scripted(move |digits, call| {
        let wait_until = |is_so: &dyn Fn() -> bool| {
            assert!((0..20_000).any(|_| {
                std::thread::sleep(Duration::from_millis(1));
                is_so()
            }));
        };
        if digits == generated(1).0 {
            _ = second_runs.set(());
            wait_until(call.abandoned);
        } else if digits == generated(0).0 {
            wait_until(&|| second_runs.get().is_some());
            assert!(!(call.abandoned)());
        }
        says(sum(digits) + i64::from(digits == generated(0).0))
    });
    let rig = Rig { problem: Toy { fresh: false, ..TOY }, ..Rig::new(candidate) };
    assert_eq!(index(&rig.search()), Some(0));
}

#[test]
fn a_case_that_another_run_withdraws_during_a_replay_is_no_flaw() {
    let mut rig = Rig::new(right());
    rig.store("toy/first.in", "1");
    let later = rig.store("toy/later.in", "111");
    rig.candidate = wrong_if(move |_| std::fs::remove_file(&later).is_err());
    let outcome = rig.session(|session| session.replay(&rig.judge(), &[]));
    assert_eq!((outcome.status, outcome.evidence.stored().len()), (Status::Agreed, 1));
}

/// The digits 0 to 4, again and again.
struct Cycle;

impl Cases<Digits> for Cycle {
    fn make(&self, position: u64, _: Option<Digits>) -> Result<Option<Made<Digits>>> {
        Ok(Some(Made::quick(Digits(vec![(position % 5) as u8]), position)))
    }

    fn name(&self, _: u64) -> String {
        String::new()
    }
}

#[test]
fn an_input_that_has_passed_is_skipped_until_its_pass_is_forgotten() {
    let passed = Passed::default();
    let cases = WithoutRepeats::new(&Cycle, &passed, true);
    let is_run = |&position: &u64| {
        let made = cases.make(position, None).unwrap();
        made.inspect(|made| cases.passed(position, &Input::new(&made.case)).unwrap()).is_some()
    };
    assert_eq!((Vec::from_iter((0..12).filter(is_run)), cases.repeats()), (vec![0, 1, 2, 3, 4], 7));
    cases.forget_from(3);
    assert_eq!((Vec::from_iter((3..7).filter(is_run)), cases.repeats()), (vec![3, 4], 2));
}

#[test]
fn a_narrow_time_out_that_has_used_up_the_time_is_still_followed_by_a_look_for_a_clear_one() {
    let (clock, limit) = (SetClock::new(), Duration::from_secs(10));
    let passing = clock.clone();
    let candidate = scripted(move |digits, call| {
        let is_narrow = digits == generated(0).0;
        passing.advance(if is_narrow { limit } else { Duration::ZERO });
        match (is_narrow, call.margin) {
            (true, true) => Run { time: limit * 3 / 2, ..says(sum(digits)) },
            _ => fails(Verdict::TimeLimit, Signature::Other),
        }
    });
    let rig = Rig { clock, jobs: 1, ..Rig::new(Scripted { time_limit: Some(limit), ..candidate }) };
    assert_eq!(rig.search_with(&for_seconds(5), true).status, Status::Failed);
}
