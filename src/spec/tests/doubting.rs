use super::*;

fn doubts(spec: &str) -> Vec<String> {
    let spec = Spec::new("a.spec", spec, &[]).unwrap_or_else(|error| panic!("{error:#}"));
    spec.doubts.iter().map(|doubt| doubt.render("a.spec", &spec.source)).collect()
}

const WORDS: &str = "n\nn lines: s[1..9]\nwhere 1 <= n <= 9; s in [a-z]; ";
const ROWS: &str = "n\nn lines: p[n]\nwhere 1 <= n <= 9; 1 <= p <= 99; ";
const FOUR: &str = "n\nn lines: a b c d\nwhere 1 <= n, a, b, c, d <= 99; ";
const TWO: &str = "s[3] t[3]\nwhere s, t in [a-z]; ";
const ONE: &str = "x\nwhere x in ";
const LIMIT: &str = "x\nwhere 1 <= x <= ";

#[test]
fn a_likelier_reading_is_named_and_the_spelling_that_is_offered_is_not_doubted() {
    let spellings = [
        (ONE, "[1-100]", "1 <= x <= 100"),
        (ONE, "[1,100]", "1 <= x <= 100"),
        (ONE, "[-5, 5]", "-5 <= x <= 5"),
        (ONE, "[1..10^9]", "1 <= x <= 10^9"),
        (ONE, "[1-n]", "1 <= x <= n"),
        (ONE, "[1, 2, 4]", "{1, 2, 4}"),
        (ONE, "[a-z, A-Z]", "[a-zA-Z]"),
        (ONE, "['L', 'R']", "[LR]"),
        (ONE, "[L|R]", "[LR]"),
        (ONE, "[yes, no]", "{\"yes\", \"no\"}"),
        (ONE, "[a..z]", "[a-z]"),
        (ONE, "[A-z]", "[A-Za-z0-9]"),
        (ONE, "[\\d]", "[0-9]"),
        (ONE, "[^#]", "all other"),
        (ONE, "[a-z ]", "spaces"),
        (LIMIT, "100.000", "100000"),
        (LIMIT, "1.0", "fraction"),
        (LIMIT, "105", "10^5"),
        (LIMIT, "10e5", "1e5"),
        (WORDS, "distinct s", "whole words"),
        (WORDS, "sorted s", "sorted s[i]"),
        (ROWS, "permutation p", "permutation p[i]"),
        (FOUR, "distinct a, b", "distinct (a,b)"),
        (FOUR, "a != b != c", "b != c"),
        (FOUR, "a < b, c < d", "a < b; c < d"),
        (TWO, "s != t", "whole strings"),
        (TWO, "s <= 100", "len(s)"),
    ];
    for (start, written, other) in spellings {
        let [doubt] = &doubts(&format!("{start}{written}"))[..] else { panic!("{written}") };
        let (reading, rest) = doubt.split_once("`. For ").unwrap();
        assert!(reading.contains(written) && rest.contains(other), "{doubt}");
        let offered = reading.split_once("write `").unwrap().1;
        assert_eq!(doubts(&format!("{start}{offered}")), [""; 0], "{doubt}");
    }
    for (spec, other) in [
        ("n\na[1..n]\nwhere 1 <= n, a <= 9", "a.spec:2: `a[1..n]` is read as any length"),
        ("n\na[0..n-1]\nwhere 1 <= n, a <= 9", "write `a[n]`"),
        ("n\np[2..n]\nwhere 2 <= n, p <= 9", "write `p[n-1]`"),
        ("x\nwhere x in {1-5}", "1 <= x <= 5"),
        ("x\nwhere x in {1,000}", "thousands"),
    ] {
        assert!(doubts(spec).concat().contains(other), "{spec}");
    }
}

#[test]
fn plain_spellings_are_not_doubted() {
    let sets = [
        "[0-9]", "[0-9a-f]", "[01]", "[1-9]", "[.#]", "[()]", "[+-*/]", "[<>^v]", "[^v<>]", "[|-]",
        "[-|+]", "[,.a-z]", "[!-~]", "[0-9+-]", "[1-9.]", "[.|#]",
    ];
    let others = [
        "n\na[1..1e9]\nwhere 1 <= n, a <= 9; len(a) <= n".to_owned(),
        format!("{LIMIT}1,000 <= 2,500; x <= 2.5e5; x <= 10^9+7"),
        format!("{ROWS}distinct p; permutation p[i]"),
        format!("{FOUR}1 <= a, b <= n; distinct (a,b)"),
    ];
    for spec in sets
        .map(|set| format!("{ONE}{set}"))
        .into_iter()
        .chain(others)
        .chain(SPECS.map(String::from))
    {
        assert_eq!(doubts(&spec), [""; 0], "{spec}");
    }
}

#[test]
fn a_comma_that_may_group_thousands_or_part_rules_is_refused() {
    let error = try_problem("n m\nwhere 1<=n<=5,100<=m<=1e9", &[]).err().unwrap().to_string();
    assert!(error.contains("write 5; 100 for two rules, or 5100 for one number"), "{error}");
}

#[test]
fn rules_are_exact_beyond_128_bits() {
    let rules = [
        ("a*b*c >= 2", true),
        ("a*b*c <= 1e30", false),
        ("a*b*c > a*b*(c-1)", true),
        ("a*b*c % 7 = 1", true),
        ("abs(0 - a*b*c) / (a*b) = c", true),
        ("a <= 2^b - 1", true),
        ("2^b < a", false),
    ];
    let input = format!("{0} {0} {0}\n", 10u64.pow(18));
    for (rule, holds) in rules {
        let problem = problem(&format!("a b c\nwhere 1 <= a, b, c <= 1e18; {rule}"));
        assert_eq!(problem.validate(input.as_bytes()).is_ok(), holds, "{rule}");
    }
}
