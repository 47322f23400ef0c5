use std::fmt::Write;

use super::Guess;
use super::stock::Stock;
use crate::document::edits::passes;
use crate::engine::{Case, Dice};
use crate::infer::parse;

fn numbers(count: usize, most: usize, dice: &mut Dice) -> String {
    let words: Vec<_> = (0..count).map(|_| dice.between(1, most).to_string()).collect();
    words.join(" ") + "\n"
}

/// Every edit of `input`, given the structure that the generator's outputs show.
fn edits(generator: impl Fn(&mut Dice) -> String, input: &str) -> Vec<String> {
    let samples: Vec<_> = (0..40).map(|seed| generator(&mut Dice::new(seed, 0)).into()).collect();
    let document = parse(&Guess::new(&samples, &[]).expect("a layout").layout, input.as_bytes())
        .expect("a fit");
    let passes = passes(&document);
    let all = passes.iter().flat_map(|pass| (0..pass.count).filter_map(|number| pass.get(number)));
    all.map(|edit| String::from_utf8(edit.text()).unwrap()).collect()
}

#[track_caller]
fn assert_offers(edits: &[String], wanted: &str) {
    assert!(edits.iter().any(|edit| edit == wanted), "{wanted:?} is not among {edits:?}");
}

#[test]
fn a_count_goes_down_with_its_elements_and_values_merge() {
    let array = |dice: &mut Dice| {
        let length = dice.between(1, 9);
        format!("{length}\n{}", numbers(length, 1_000, dice))
    };
    let edits = edits(array, "3\n500 40 7\n");
    assert_offers(&edits, "2\n500 7\n");
    assert_offers(&edits, "2\n540 7\n");
    assert_offers(&edits, "3\n494 34 1\n");
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let grid = |dice: &mut Dice| {
        let (rows, columns) = (dice.between(1, 6), dice.between(1, 6));
        let mut row = || (0..columns).map(|_| dice.pick(&['.', '#'])).collect::<String>() + "\n";
        format!("{rows} {columns}\n{}", (0..rows).map(|_| row()).collect::<String>())
    };
    let edits = edits(grid, "2 3\n#.#\n..#\n");
    assert_offers(&edits, "2 2\n##\n.#\n");
    assert_offers(&edits, "1 3\n..#\n");
}

#[test]
fn a_tree_edge_is_contracted_and_the_vertices_renumbered() {
    let tree = |dice: &mut Dice| {
        let count = dice.between(2, 9);
        (2..=count).fold(format!("{count}\n"), |text, child| {
            format!("{text}{} {child}\n", dice.between(1, child - 1))
        })
    };
    assert_offers(&edits(tree, "4\n1 2\n2 3\n3 4\n"), "3\n1 2\n2 3\n");
    assert_offers(&edits(tree, "4\n1 2\n2 3\n2 4\n"), "3\n1 2\n1 3\n");
}

#[test]
fn queries_follow_the_positions_that_they_name() {
    let queries = |dice: &mut Dice| {
        let (length, count) = (dice.between(1, 9), dice.between(1, 5));
        let mut text = format!("{length} {count}\n{}", numbers(length, 99, dice));
        for _ in 0..count {
            text += &match dice.one_in(2) {
                true => format!("get {}", numbers(1, length, dice)),
                false => format!("swap {}", numbers(2, length, dice)),
            };
        }
        text
    };
    let edits = edits(queries, "4 2\n50 60 70 80\nswap 2 4\nget 3\n");
    assert_offers(&edits, "3 2\n60 70 80\nswap 1 3\nget 2\n");
    assert_offers(&edits, "4 1\n50 60 70 80\nget 3\n");
}

#[test]
fn whole_cases_are_dropped_whether_counted_or_closed_by_a_line() {
    let cases = |count: usize, dice: &mut Dice| {
        (0..count).fold(String::new(), |mut text, _| {
            let length = dice.between(1, 6);
            write!(text, "{length}\n{}", numbers(length, 50, dice)).unwrap();
            text
        })
    };
    let counted = |dice: &mut Dice| {
        let count = dice.between(1, 4);
        format!("{count}\n{}", cases(count, dice))
    };
    let closed = |dice: &mut Dice| cases(dice.between(1, 4), dice) + "0\n";
    assert_offers(&edits(counted, "2\n1\n9\n2\n7 8\n"), "1\n2\n7 8\n");
    assert_offers(&edits(closed, "1\n9\n2\n7 8\n0\n"), "2\n7 8\n0\n");
}

#[test]
fn two_samples_of_small_numbers_are_enough_for_lists_and_then_queries() {
    // So many counts fit by chance that trying every arrangement of them would not end.
    let samples =
        ["5\n0\n1 1\n1 2\n2 1 3\n1 3\n7\n2\n1\n1\n3\n2\n4\n5\n", "3\n0\n1 1\n1 1\n4\n2\n1\n1\n3\n"];
    let layout = Guess::new(&samples.map(Vec::from), &[]).expect("a layout").layout;
    assert!(parse(&layout, b"4\n0\n0\n0\n3 1 2 3\n2\n4\n1\n").is_some());
}

type OfColumns = fn(&[Vec<i128>]) -> bool;

fn guessed(examples: &[&str], is_valid: Option<OfColumns>) -> String {
    let examples: Vec<Vec<u8>> =
        examples.iter().map(|text| text.replace('/', "\n").into()).collect();
    let ask = |document: &crate::document::Document| is_valid.unwrap()(&document.columns);
    let guess = Guess::new(&examples, &[]).unwrap();
    let validator = is_valid.map(|_| &ask as _);
    let rules = guess.rules(validator);
    let widest = validator.and_then(|is_valid| guess.at_the_limits(&rules, is_valid));
    guess.spec(&widest.unwrap_or(rules)).trim_end().replace('\n', "/")
}

#[test]
fn examples_alone_keep_what_all_of_them_obey() {
    for (examples, spec) in [
        (&["4/3 1 4 2", "5/2 5 1 3 4"][..], "n/a[n]/where 1 <= n <= 5; 1 <= a <= n; permutation a"),
        (&["4/10 20 20 70", "3/15 15 40"], "n/a[n]/where 1 <= n <= 4; 10 <= a <= 70; sorted a"),
        (&["5", "100", "8"], "n/where 5 <= n <= 100"),
        (&["abba", "bcb"], "s/where s in [abc]; 1 <= len(s) <= 4"),
        (&["1.50", "-0.25"], "n/where decimal n places 2; -0.25 <= n <= 1.50"),
    ] {
        assert_eq!(guessed(examples, None).replace("1 <= |s|; ", ""), spec);
    }
    assert!(guessed(&["4/1 2/3 1/3 4", "3/2 3/2 1"], None).ends_with("tree (x,y) on 1..n"));
}

#[test]
fn a_validator_keeps_the_guesses_that_it_enforces_and_refutes_the_rest() {
    fn is_permutation(columns: &[Vec<i128>]) -> bool {
        let n = columns[0][0];
        n <= 50 && (1..=n).all(|value| columns[1].contains(&value))
    }
    fn is_within(columns: &[Vec<i128>]) -> bool {
        columns[0][0] <= 50 && columns[1].iter().all(|value| (1..=columns[0][0]).contains(value))
    }
    let examples = ["4/3 1 4 2", "5/2 5 1 3 4"];
    assert!(guessed(&examples, Some(is_permutation)).ends_with("permutation a"));
    assert_eq!(guessed(&examples, Some(is_within)), "n/a[n]/where 1 <= n <= 50; 1 <= a <= n");
}

fn stock(samples: &[&str], is_valid: fn(&str) -> bool) -> Vec<String> {
    let samples: Vec<Vec<u8>> = samples.iter().map(|text| text.replace('/', "\n").into()).collect();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    let stock = Stock::gather(&samples, &|document| is_valid(&text(document.text()))).unwrap();
    stock.inputs.iter().map(|input| text(input.text())).collect()
}

#[test]
fn a_layout_whose_count_may_not_vary_gives_way_to_one_with_a_limit_for_each_line() {
    let is_valid = |input: &str| {
        let numbers: Vec<i128> =
            input.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let limits = [[1_000_000; 3], [50; 3], [9; 3]].concat();
        numbers.len() == 9
            && numbers.iter().zip(limits).all(|(value, most)| (0..=most).contains(value))
    };
    let inputs = stock(&["11 13 17/5 2 4/0 0 0/", "941 947 977/40 30 20/1 2 9/"], is_valid);
    assert!(inputs.iter().all(|input| is_valid(input)));
    assert!(inputs.iter().any(|input| input.find(' ') >= Some(6)), "{inputs:?}");
}

#[test]
fn characters_beyond_the_samples_are_used_if_the_validator_knows_an_alphabet() {
    let samples = ["3/NEN/", "4/EENE/"];
    let knows = |input: &str| {
        input.lines().nth(1).is_some_and(|line| line.chars().all(|c| "NESW".contains(c)))
    };
    let has_west = |inputs: Vec<String>| inputs.iter().any(|input| input.contains('W'));
    assert!(has_west(stock(&samples, knows)));
    assert!(!has_west(stock(&samples, |_| true)));
}
