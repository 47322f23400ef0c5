use super::*;

const TIMED: Selection =
    Selection { seed: 7, size: Size::Mixed, iters: None, time: None, shard: Shard::WHOLE };

fn program() -> Means {
    let all = Means {
        is_program: true,
        has_reference: true,
        has_size_classes: true,
        rungs: 90,
        low_rungs: 30,
        has_checks_for_any_size: true,
        ..Means::default()
    };
    Means { can_guide: true, has_self_checks: true, ..all }
}

fn planned(selection: Selection, case: Option<&str>, means: &Means) -> Vec<Stage> {
    let order = Order { selection, is_fresh: false, case: case.map(|name| name.parse().unwrap()) };
    stages(&order.with_default_length(means.is_program), means)
}

/// A self-checked stage has a star.
fn names(stages: &[Stage]) -> String {
    let name = |stage: &Stage| {
        let name = stage.class.map_or(format!("{:?}", stage.source), |class| format!("{class:?}"));
        name + if stage.is_self_checked { "*" } else { "" }
    };
    Vec::from_iter(stages.iter().map(name)).join(" ")
}

#[test]
fn a_program_gets_ten_seconds_and_every_stage_and_a_function_its_numbered_cases() {
    let means = Means { can_pack: true, has_judging_program: true, ..program() };
    assert_eq!(
        names(&planned(TIMED, None, &means)),
        "Samples Saved Climbing Packed Small Swept Climbing Medium Large Max Junk Samples* Small* Saved* Medium* Large* Max* \
         Steered Guided Packed Small Medium Max"
    );
    let of_function = planned(TIMED, None, &Means::default());
    assert_eq!(
        (names(&of_function).as_str(), of_function[2].positions.end),
        ("Samples Saved Numbered", 10_000)
    );
    let order = Order { selection: TIMED, is_fresh: true, case: None };
    assert_eq!(order.with_default_length(true).selection.time, Some(Duration::from_secs(10)));
}

#[test]
fn the_essentials_are_floors_however_short_the_time() {
    let hurried = Selection { time: Some(Duration::from_millis(1)), ..TIMED };
    let mut stages = planned(hurried, None, &Means { own_saved_cases: 3, ..program() });
    stages.retain(|stage| stage.floor != Floor::Run(0));
    assert_eq!(
        names(&stages),
        "Samples Saved Climbing Small Max Samples* Small* Saved* Max* Steered"
    );
    assert_eq!(
        [0, 1, 3].map(|at| stages[at].floor),
        [Floor::Run(u64::MAX), Floor::Run(u64::MAX), Floor::Compared(200)]
    );
}

#[test]
fn shards_together_run_the_same_guided_pools_as_one_search() {
    let pools = |shard| {
        let stages = guided(&Selection { iters: Some(45_000), shard, ..TIMED });
        Vec::from_iter(stages.iter().map(|stage| (stage.seed, stage.positions.end)))
    };
    let mut together = [0, 1, 2].map(|remainder| pools(Shard { remainder, parts: 3 })).concat();
    together.sort_unstable();
    assert_eq!(together, pools(Shard::WHOLE));
    assert_eq!(together, Vec::from_iter((7..12).map(|seed| (seed, 2_250))));
}

#[test]
fn a_small_space_that_was_tried_whole_needs_no_other_cases() {
    let mut stages = planned(TIMED, None, &Means { listed: Some(40), ..program() });
    let swept =
        Progress { has_tried_every_input: true, are_answers_alike: true, ..Progress::default() };
    stages.retain(|stage| stage.is_wanted(Progress { has_tried_the_list: true, ..swept }));
    assert_eq!(names(&stages), "Samples Saved Listed Samples* Listed* Saved*");
    stages = planned(TIMED, None, &program());
    stages.retain(|stage| stage.is_wanted(swept));
    assert_eq!(names(&stages), "Samples Saved Samples* Small* Saved* Medium* Large* Max*");
}

#[test]
fn a_check_that_needs_only_small_inputs_gets_no_time_for_large_ones() {
    let mut stages = planned(TIMED, None, &Means { has_checks_for_any_size: false, ..program() });
    stages.retain(|stage| stage.is_self_checked);
    assert_eq!(names(&stages), "Samples* Small* Saved*");
}

#[test]
fn a_longer_search_has_more_cases_at_the_limits_before_its_surplus() {
    let at_the_limits = |seconds| {
        let stages = planned(
            Selection { time: Some(Duration::from_secs(seconds)), ..TIMED },
            None,
            &program(),
        );
        stages.iter().find(|stage| stage.class == Some(Class::Max)).unwrap().positions.end
    };
    assert_eq!([1, 10, 60].map(at_the_limits), [80, 80, 480]);
}

#[test]
fn a_named_case_is_run_whatever_the_time() {
    let hurried = Selection { time: Some(Duration::from_millis(1)), ..TIMED };
    for (name, positions) in
        [("packed:220", 220..221), ("guided:57:200", 0..58), ("climbing:6", 6..7)]
    {
        let stages = planned(hurried, Some(name), &program());
        assert_eq!((stages.len(), &stages[2].positions), (3, &positions));
        assert_eq!(name.parse::<CaseName>().unwrap().to_string(), name);
    }
    assert_eq!(
        names(&planned(hurried, Some("38"), &program())),
        "Samples Saved Numbered Samples* Numbered* Numbered*"
    );
    assert!(
        ["", "saved:1", "packed", "-1", "guided:1:2:3"]
            .iter()
            .all(|name| name.parse::<CaseName>().is_err())
    );
}
