use super::*;

/// The spec must take the `|`-separated inputs of `valid`, and none of `invalid`. A `/` ends a line.
#[track_caller]
fn means(spec: &str, valid: &str, invalid: &str) {
    let problem = problem(spec);
    for (inputs, is_valid) in [(valid, true), (invalid, false)] {
        for input in inputs.split('|') {
            let read = problem.read(input.replace('/', "\n").as_bytes(), &Events::ignored());
            assert_eq!(read.is_ok(), is_valid, "{spec}\non {input}: {:?}", read.err());
        }
    }
    for (size, index) in (0..60).map(|index| (Size::Small, index)).chain([(Size::Max, 0)]) {
        let input = try_generate(&problem, size, index).unwrap_or_else(|error| panic!("{error:#}"));
        problem.validate(input.as_bytes()).unwrap();
    }
}

#[test]
fn latex_means_what_it_shows() {
    means(
        "N\nA_1 A_2 \\ldots A_N\nwhere $1 \\le N \\leq 2\\,000$.\n$1 \\le A_i \\le 1.5 \\times 10^{5}$ $(1 \\le i \\le N)$",
        "2/1 150000",
        "2/1 150001|1/0|2/1",
    );
    means("n m\nwhere 1 <= n <= 9; 0 <= m <= n(n-1)/2", "4 6", "4 7");
    means("H W\nwhere 1 <= H, W; HW <= 12", "3 4", "3 5");
    means("x_{1} x_2\nwhere 1 <= x_1 < x_{2} <= 9", "1 2", "2 2");
    means("x y\nwhere |x|, |y| \\le 5; |x - y| \\ne 1", "-5 5", "-6 0|2 3");
    means("S\nwhere 2 <= |S| <= 3; S in [ab]", "ab|aba", "a|abab");
    means("n\nn lines: s\nwhere 1 <= n <= 9; s in [ab]; \\sum |s_i| <= 4", "2/ab/ba", "2/ab/bab");
    means("n\na[n]\nwhere 1 <= n, a <= 9; \\sum_{i=1}^{n} a_i <= 9", "2/4 5", "2/5 5");
    means(
        "n m\ng[n][m]\nwhere 1 <= n, m <= 3; 0 <= g_{i,j} <= 1; g_{1,1} = 0",
        "1 2/0 1",
        "1 2/1 1|1 1/2",
    );
    means(
        "q\nq lines: one of\n 1 l r\n 2 x\nwhere 1 <= q, x <= 9; 1 <= l <= r <= 9",
        "2/1 1 2/2 5",
        "1/3 1",
    );
}

#[test]
fn a_fraction_is_exact() {
    means("n k\nwhere 1 <= n <= 9; \\frac{n}{2} <= k <= 9", "5 3|4 2", "5 2");
    means("n k\nwhere 1 <= n <= 9; 0 <= k < \\frac{n}{2}", "5 2|4 1", "4 2");
    means("n m k\nwhere 1 <= n, m <= 9; 0 <= k <= \\frac{n}{m}", "7 2 3", "7 2 4");
    means("n k\nwhere 1 <= n <= 9; k = \\lceil n/2 \\rceil", "5 3|4 2", "5 2");
    means(
        "x y\nwhere decimal x places 2; 10^{-2} <= x <= y/2 + 0.5; 1 <= y <= 4",
        "1.5 2|.01 1|2.500 4",
        "1.51 2|0 1|0.015 1|1e0 2",
    );
}

#[test]
fn indices_run_as_written() {
    means("n\nx[n]\nwhere 1 <= n <= 5; 0 < x_1 < ... < x_n < 9", "1/8|2/1 8", "1/9|1/0|2/1 9");
    means(
        "n\np_2 \\dots p_n\nwhere 2 <= n <= 50; 1 <= p_i < i (2 <= i <= n)",
        "3/1 2",
        "3/1 3|3/2 1|3/1 1 1",
    );
    means(
        "n\na_0, a_1, ..., a_{n-1}\nwhere 1 <= n <= 50; 0 <= a_i <= i; a_0 = 0",
        "3/0 1 2",
        "2/0 2|1/1",
    );
    means(
        "n\na_1 ... a_n\nwhere 1 <= n <= 9; 1 <= a_1 < a_2 < ... < a_n <= 20",
        "2/1 20",
        "2/2 2|1/21|1/0",
    );
    means(
        "n\na[n]\nwhere 1 <= n <= 9; 1 <= a_1, ..., a_n <= 5; a_1 + ... + a_n <= 9",
        "2/4 5",
        "2/5 5|1/6",
    );
}

#[test]
fn a_guard_limits_where_a_rule_holds() {
    means("n\na[n]\nwhere 1 <= n <= 9; 0 <= a <= 9; a_i > 0 (2 <= i <= n)", "2/0 1", "2/1 0");
    means("n\na[n]\nwhere 1 <= n <= 9; 0 <= a <= 9; a_i > 0 (1 <= i <= n-1)", "2/1 0", "2/0 1");
    means("n\na[n]\nwhere 1 <= n, a <= 2e4; a_i != a_j (i != j)", "2/1 2", "3/1 2 1");
    means(
        "n\nn lines: x y\nwhere 1 <= n, x, y <= 1e4; (x_i,y_i) != (x_j,y_j) (1 <= i < j <= n)",
        "2/1 1/1 2",
        "2/1 2/1 2",
    );
    means(
        "n\nn lines: u_i v_i\nwhere 1 <= n <= 9; 1 <= u_i < v_i <= 9 (1 <= i <= n)",
        "1/1 2",
        "1/2 2",
    );
}

#[test]
fn alternatives_functions_and_whole_strings() {
    means("x\nwhere x = 0 or 5 <= x <= 9", "0|5|9", "1|4|10|-1");
    means("x y\nwhere x = 1 or 2; 0 <= y <= 9; x = 1 and y = 0 or y > 5", "1 0|2 6", "2 0|3 6");
    means("a b\nwhere 1 <= a, b <= 1e9; gcd(a,b) = 1000", "1000 3000", "2000 4000");
    means("n\na[n]\nwhere 2 <= n <= 99; 1 <= a <= 1e9; gcd(a) = 6", "2/12 18", "2/12 24");
    means("s[1..4]\nwhere s in [noe]; s != \"none\"", "non|neon", "none");
    means("s[1..4]\nwhere s in [ab]; s != \"a\"", "bb", "ba");
}

#[test]
fn new_keywords_are_still_names() {
    means(
        "prime number or each words\nwhere 1 <= prime, number, or <= 9; each in {1}; prime < number; words = or",
        "1 2 3 1 3",
        "2 2 3 1 3",
    );
    means("n\nwords[n]\nwhere 1 <= n, words <= 9; distinct words", "2/1 2", "2/1 1");
}

#[test]
fn a_part_of_an_array_is_not_taken_for_the_whole() {
    for rule in ["a_1 + ... + a_k <= 9", "\\sum_{i=1}^{k} a_i <= 9", "a_2 < ... < a_n"] {
        let spec = format!("n k\na[n]\nwhere 1 <= k <= n <= 9; 1 <= a <= 9; {rule}");
        let error = format!("{:#}", try_problem(&spec, &[]).err().unwrap());
        assert!(error.contains("not the whole") || error.contains("only a part"), "{error}");
    }
}
