use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::bombs::Site;
use super::frog::Pond;
use super::vikings::Map;
use super::*;
use crate::engine::{Case, Draw, Problem, Size};
use crate::events::Events;

fn case<B: Builtin>(seed: u64, size: Size, index: u64) -> B {
    GridProblem::<B>::default().generate(&mut Draw::new(seed, size, index), None).unwrap()
}

/// The start of a default search, without its largest cases.
pub fn cases<B: Builtin>(count: u64) -> impl Iterator<Item = B> {
    (0..count).map(|index| case::<B>(1, Size::Mixed, index)).filter(|case| case.elements() < 5_000)
}

fn read<B: Builtin>(text: &[u8]) -> anyhow::Result<B> {
    GridProblem::<B>::default().read(text, &Events::ignored())
}

fn shown(case: &impl Case) -> String {
    String::from_utf8(case.text()).unwrap()
}

fn all_up_to<B: Builtin>(most_cells: usize) -> impl Iterator<Item = B> {
    let sides = (1..=most_cells)
        .flat_map(move |rows| (1..=most_cells / rows).map(move |columns| (rows, columns)));
    sides
        .filter(|(rows, columns)| rows * columns >= B::FACTS.fewest_cells)
        .map(|(rows, columns)| B::all_of_size(rows, columns).unwrap())
        .flat_map(|family| (0..family.count).filter_map(move |number| family.get(number)))
        .filter(B::is_valid)
}

fn agree_on<B: Builtin>(cases: impl Iterator<Item = B>) -> usize {
    let check = |case: &B| {
        let expected = case.naive();
        assert_eq!([case.textbook(), case.fast()], [expected.clone(), expected], "{}", shown(case));
    };
    cases.inspect(check).count()
}

#[test]
fn the_correct_solvers_agree_on_every_tiny_grid() {
    assert!(agree_on(all_up_to::<Map>(10)) > 400_000);
    assert!(agree_on(all_up_to::<Pond>(5)) > 150_000);
    assert!(agree_on(all_up_to::<Site>(16)) > 200_000);
}

#[test]
fn the_correct_solvers_agree_on_large_grids_that_naive_can_afford() {
    fn check<B: Builtin>() {
        let large = (0..150).map(|index| case::<B>(5, Size::Large, index));
        assert!(agree_on(large.filter(|case| case.naive_cost() < 30_000_000)) > 50);
    }
    check::<Map>();
    check::<Pond>();
    check::<Site>();
}

#[test]
fn enumeration_lists_each_grid_once() {
    let distinct = |texts: Vec<Vec<u8>>| {
        assert_eq!(texts.iter().collect::<std::collections::HashSet<_>>().len(), texts.len());
        texts.len()
    };
    // Markers in 3! ways on 1×3 and 3×1; in 4·3·2 ways, times sea or island, on three shapes of 4.
    assert_eq!(distinct(all_up_to::<Map>(4).map(|map| map.text()).collect()), 2 * 6 + 3 * 48);
    assert_eq!(distinct(all_up_to::<Pond>(2).map(|pond| pond.text()).collect()), 1 + 2 * 16);
    assert_eq!(distinct(all_up_to::<Site>(4).map(|site| site.text()).collect()), 1 + 2 + 4 + 16);
}

/// The statement's own rule: clear sets of squares, the smallest sets first, and walk.
fn fewest_squares(text: &str) -> i64 {
    let mut words = text.split_whitespace();
    let [rows, columns, side] = [(); 3].map(|()| words.next().unwrap().parse::<usize>().unwrap());
    let bit = |row: usize, column: usize| 1u64 << (row * (columns + 1) + column);
    let mut free = 0;
    for (row, line) in words.enumerate() {
        line.match_indices('.').for_each(|(column, _)| free |= bit(row, column));
    }
    let square = |top: usize, left: usize| {
        (0..side * side).fold(0, |cells, at| cells | bit(top + at / side, left + at % side))
    };
    let squares: Vec<u64> = (0..=rows - side)
        .flat_map(|top| (0..=columns - side).map(move |left| square(top, left)))
        .collect();
    let is_open = |&free: &u64| {
        let step = |at: u64| at | at << 1 | at >> 1 | at << (columns + 1) | at >> (columns + 1);
        (0..rows * columns).fold(1, |at, _| step(at) & free) & bit(rows - 1, columns - 1) != 0
    };
    let mut cleared = std::collections::BTreeSet::from([free]);
    let mut blasts = 0;
    while !cleared.iter().any(is_open) {
        cleared = cleared.iter().flat_map(|free| squares.iter().map(move |s| free | s)).collect();
        blasts += 1;
    }
    blasts
}

#[test]
fn the_teleport_equals_trying_every_set_of_squares() {
    let drawn = cases::<Site>(3_000).filter(|site| site.elements() <= 25 && site.elements() > 12);
    let roomy = drawn.filter(|site| !shown(site).lines().next().unwrap().ends_with(" 1"));
    for site in all_up_to::<Site>(12).chain(roomy) {
        let text = shown(&site);
        assert_eq!(site.naive(), Output::Number(fewest_squares(&text)), "{text}");
    }
}

#[test]
fn small_vikings_grids_are_often_yes_and_often_no() {
    let wins = (0..5_000)
        .filter(|&index| case::<Map>(3, Size::Small, index).fast() == Output::Word("YES"))
        .count();
    assert!((1_500..=3_500).contains(&wins), "{wins}");
}

#[test]
fn a_default_run_has_every_shape_at_the_limits() {
    fn check<B: Builtin>() {
        let draws = (0..10_000).map(|index| Draw::new(0, Size::Mixed, index));
        let largest: Vec<_> =
            draws.filter(|draw| draw.class == crate::engine::Class::Max).collect();
        let shapes = GridProblem::<B>::shape_names().len();
        assert!(largest.len() >= shapes);
        for draw in &largest[..shapes] {
            let case = case::<B>(0, Size::Mixed, draw.index);
            assert_eq!(case.elements(), B::FACTS.longest_side.pow(2) as u64);
            assert_eq!(read::<B>(&case.text()).unwrap().text(), case.text());
        }
    }
    check::<Map>();
    check::<Pond>();
    check::<Site>();
}

/// Saved commands name a seed and an index, so an upgrade of rand must not move them.
#[test]
fn a_seed_still_means_the_same_cases() {
    fn digest<B: Builtin>() -> String {
        use sha2::Digest;
        let texts: Vec<_> =
            (0..=2_000).map(|index| case::<B>(7, Size::Mixed, index).text()).collect();
        hex::encode(&sha2::Sha256::digest(texts.concat())[..6])
    }
    assert_eq!(shown(&case::<Map>(7, Size::Mixed, 41)), "3 8\n......IY\nIIIIIITI\n...V...I\n");
    assert_eq!(
        [digest::<Map>(), digest::<Pond>(), digest::<Site>()],
        ["a017c35dacb2", "3514f069b0e1", "4a7103c0673c"]
    );
}

#[test]
fn a_used_case_leaves_no_trace_in_the_next() {
    fn check<B: Builtin>() {
        for (index, spare) in (0..).zip(cases::<B>(700)) {
            let reused =
                GridProblem::default().generate(&mut Draw::new(9, Size::Small, index), Some(spare));
            assert_eq!(reused.unwrap().text(), case::<B>(9, Size::Small, index).text());
        }
    }
    check::<Map>();
    check::<Pond>();
    check::<Site>();
}

fn survives_printing_and_editing<B: Builtin>(seed: u64, index: u64) {
    let (problem, case) = (GridProblem::<B>::default(), case::<B>(seed, Size::Small, index));
    problem.validate(&case.text()).unwrap();
    for pass in problem.passes(&case) {
        let numbers = (0..pass.count).step_by(pass.count as usize / 40 + 1);
        for edit in numbers.filter_map(|number| pass.get(number)) {
            if problem.is_valid(&edit).unwrap() {
                assert_eq!(shown(&read::<B>(&edit.text()).unwrap()), shown(&edit));
                assert_eq!(edit.fast(), edit.naive());
            }
        }
    }
}

fn is_read_or_refused<B: Builtin>(bytes: &[u8]) {
    match read::<B>(bytes) {
        Ok(case) => GridProblem::<B>::default().validate(&case.text()).unwrap(),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn cases_and_their_accepted_edits_are_valid_inputs(seed in 0..1u64 << 53, index in 0..500u64) {
        survives_printing_and_editing::<Map>(seed, index);
        survives_printing_and_editing::<Pond>(seed, index);
        survives_printing_and_editing::<Site>(seed, index);
    }

    #[test]
    fn no_bytes_make_a_reader_panic(index in 0..200u64, at: usize, noise in noise()) {
        let spoiled = |mut text: Vec<u8>| {
            let at = at % text.len();
            text.splice(at..=at, noise.iter().copied());
            text
        };
        is_read_or_refused::<Map>(&spoiled(case::<Map>(1, Size::Small, index).text()));
        is_read_or_refused::<Pond>(&spoiled(case::<Pond>(1, Size::Small, index).text()));
        is_read_or_refused::<Site>(&spoiled(case::<Site>(1, Size::Small, index).text()));
        is_read_or_refused::<Pond>(&noise);
    }
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        prop::collection::vec(any::<u8>(), 0..20),
        "[-0-9 \n\r\t,;.#IYVTé\u{a0}]{0,25}".prop_map(String::into_bytes),
    ]
}
