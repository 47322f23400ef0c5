use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(spec: &str, input: &str) -> Result<String, String> {
    let read = problem(spec).read(input.as_bytes(), &Events::ignored());
    read.map(|document| text(&document)).map_err(|error| format!("{error:#}"))
}

#[test]
fn each_rule_accepts_what_keeps_it_and_names_itself_when_broken() {
    let (pair, array) = ("a b\nwhere 0 <= a, b <= 99", "n\na[n]\nwhere 0 <= n <= 9; 0 <= a <= 9");
    let edges = "n m\nm lines: u v\nwhere 1 <= n, m <= 9";
    let grid = "n\nn lines: g[n]\nwhere 1 <= n <= 9";
    let rules = [
        (pair, "a != b", "1 2", "2 2"),
        (pair, "a ≠ 2*b + 1", "4 2", "5 2"),
        (pair, "abs(a - b) % 3 = 1", "2 6", "2 7"),
        (pair, "max(a, b) / 2 < min(a, b)", "5 3", "6 3"),
        (pair, "(a, b) != (1, 2)", "1 3", "1 2"),
        (pair, "a in {2, 3, 5}", "5 0", "4 0"),
        (array, "distinct a", "2\n1 2", "3\n1 2 1"),
        (array, "sorted a", "3\n1 1 2", "2\n2 1"),
        (array, "permutation a", "3\n3 1 2", "3\n3 1 4"),
        (array, "a[i] < a[i+1]", "2\n1 2", "3\n1 2 2"),
        (array, "a[1] = a[n]", "3\n1 2 1", "2\n1 2"),
        (array, "sum(a) <= 10", "2\n5 5", "2\n5 6"),
        (array, "count(a, 7) = 1", "2\n7 1", "2\n7 7"),
        (array, "a[i] <= i", "3\n1 2 3", "3\n1 3 3"),
        (edges, "tree (u,v) on 1..n", "3 2\n1 2\n3 2", "4 3\n1 2\n2 3\n3 1"),
        (edges, "simple graph (u,v) on 1..n", "3 1\n2 1", "3 2\n1 2\n2 1"),
        (edges, "simple digraph (u,v) on 1..n", "2 2\n1 2\n2 1", "2 1\n2 2"),
        (edges, "connected graph (u,v) on 1..n", "2 2\n1 1\n2 1", "3 2\n1 2\n2 1"),
        (edges, "dag (u,v) on 1..n", "3 3\n3 1\n1 2\n3 2", "3 3\n1 2\n2 3\n3 1"),
        (grid, "g in [.#] once [S]", "2\n.S\n##", "2\nS.\n.S"),
        (grid, "g in [.#] border [#]", "3\n###\n#.#\n###", "3\n###\n#..\n###"),
        (grid, "g in [.#]; path g from (1,1) to (n,n) avoiding [#]", "2\n..\n#.", "2\n.#\n#."),
        (grid, "g in [01]; g[i][j] = g[j][i]", "2\n01\n10", "2\n01\n00"),
        ("t\nt cases: n\nwhere 1 <= t, n <= 9", "total(n) <= 9", "2\n4\n5", "2\n5\n5"),
    ];
    for (start, rule, keeps, breaks) in rules {
        let spec = format!("{start}; {rule}");
        assert_eq!(read(&spec, keeps), Ok(format!("{keeps}\n")), "{rule}");
        let error = read(&spec, breaks).unwrap_err();
        assert!(error.contains(rule.rsplit("; ").next().unwrap()), "{rule}: {error}");
    }
}

#[test]
fn a_broken_rule_gives_its_place_and_values() {
    let error = read(SPECS[2], "2 2\n5 5\nset 1 9\nsum 2 1").unwrap_err();
    for words in ["line 4", "1 <= l <= r <= n", "= 2", "= 1"] {
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn rules_may_be_punctuated_as_in_a_statement() {
    let pasted = [
        "1 <= n <= 9, 1 <= k <= n, 0 <= a <= 7",
        "(1≤n≤9, 1≤k≤n), (0≤a≤7),",
        "1 <= k <= n, n <= 9, a <= 7, 0 <= a",
        "1 <= n, k <= 9, k <= n, a in {0, 6, 7}, distinct a",
        "1 <= k <= n <= 9; 0 <= a <= 7, -k <= a, sorted a",
    ];
    for rules in pasted {
        let spec = format!("n k\na[n]\nwhere {rules}");
        assert!(read(&spec, "3 2\n0 6 7").is_ok(), "{rules}");
        assert!(
            read(&spec, "3 4\n0 6 7").is_err() && read(&spec, "3 2\n0 6 8").is_err(),
            "{rules}"
        );
    }
}

#[test]
fn a_chain_bounds_its_ends_even_when_its_middle_is_empty() {
    assert!(read("n m\na[m]\nwhere 1 <= a <= n <= 9; 0 <= m <= 9", "0 0\n\n").is_err());
}

#[test]
fn an_untidy_input_is_read_but_does_not_validate() {
    let untidy = "\u{feff}Sample Input 1\r\n\r\n2,\t1\r\n 5;\u{a0}-5 \r\nSUM 1 2";
    assert_eq!(read(SPECS[2], untidy).unwrap(), "2 1\n5 -5\nsum 1 2\n");
    assert!(problem(SPECS[2]).validate(untidy.as_bytes()).is_err());
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    assert!(read(SPECS[4], "999999999999999\n1").unwrap_err().contains("64 MiB"));
    assert!(read(SPECS[4], "-1\n1").unwrap_err().contains("n = -1"));
}

#[test]
fn a_mistake_in_a_spec_gets_a_caret_and_a_hint() {
    let nested = format!("n\nwhere 1 <= n <= {}9{}", "(".repeat(5_000), ")".repeat(5_000));
    let deep = (0..40).map(|depth| " ".repeat(depth) + "2 times:\n").collect::<String>();
    let mistakes = [
        ("n\na[n]", "where"),
        ("n\na[m]\nwhere 1 <= n, a <= 9", "m is not"),
        ("count\nwhere 1 <= cuont <= 9", "count"),
        ("n\na[n]\nwhere 1 <= n <= 9", "a "),
        ("n\nwhere 5 <= n <= 3", "5 <= n <= 3"),
        ("a[2]\nwhere 1 <= a <= 9; a[0] = 1", "start at 1"),
        ("n n\nwhere 1 <= n <= 9", "n "),
        ("n\nwhere 0.5 <= n <= 9", "whole"),
        ("lines until eof: a\nb\nwhere 1 <= a, b <= 9", "until eof"),
        ("n\na[n]\nwhere 1e9 <= n <= 2e9; 1 <= a <= 9", "64 MiB"),
        (&nested, "deep"),
        (&format!("{deep}{}n\nwhere 1 <= n <= 9", " ".repeat(40)), "deep"),
    ];
    for (spec, words) in mistakes {
        let error = try_problem(spec, &[]).err().unwrap_or_else(|| panic!("{spec}")).to_string();
        assert!([words, "^", "hint", "a.spec"].iter().all(|part| error.contains(part)), "{error}");
    }
}

const WORDS: &str = "n m a g i j u v t 0 1 -1 2 1e9 1e18 1e30 2^99 <= < = != + - * / % ^ ( ) [ ] \
    { } , ; .. : \" ' # lines cases times until eof blank where in once border sum( min( count( \
    total( len( abs( distinct sorted permutation tree dag path [a-z] [] é \n \t a[i] g[i][j]";

/// Replaces, inserts or removes a few words.
fn mutated(text: &str, changes: &[(usize, usize, u8)]) -> String {
    let vocabulary: Vec<&str> = WORDS.split(' ').collect();
    let mut words: Vec<&str> = text.split(' ').collect();
    for &(at, word, how) in changes {
        let (at, word) = (at % words.len(), vocabulary[word % vocabulary.len()]);
        match how % 4 {
            0 => words.insert(at, word),
            1 if words.len() > 1 => _ = words.remove(at),
            _ => words[at] = word,
        }
    }
    words.join(" ")
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases * 12,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_spec_is_refused_or_generates_valid_inputs(
        which in 0..SPECS.len(),
        changes in prop::collection::vec(any::<(usize, usize, u8)>(), 1..4),
        index in 0..200u64,
    ) {
        let spec = mutated(SPECS[which], &changes);
        if let Ok(problem) = try_problem(&spec, &[])
            && let Ok(input) = try_generate(&problem, Size::Small, index)
        {
            prop_assert!(problem.validate(input.as_bytes()).is_ok(), "{spec}\n{input}");
        }
    }

    #[test]
    fn any_input_is_refused_or_has_a_valid_canonical_form(
        which in 0..SPECS.len(),
        changes in prop::collection::vec(any::<(usize, usize, u8)>(), 1..3),
        index in 0..200u64,
    ) {
        let problem = problem(SPECS[which]);
        let input = mutated(&try_generate(&problem, Size::Small, index).unwrap(), &changes);
        if let Ok(document) = problem.read(input.as_bytes(), &Events::ignored()) {
            prop_assert!(problem.validate(&document.text()).is_ok(), "{input}");
        }
    }

    #[test]
    fn random_text_is_no_spec_and_says_so(text in "\\PC{0,40}") {
        prop_assert!(try_problem(&text, &[]).is_err());
    }
}
