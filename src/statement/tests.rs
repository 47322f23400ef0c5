//! The statements here are written for these tests, in the styles of several judges.

use proptest::prelude::*;

use super::*;

fn drafted(text: &str, samples: &[&str]) -> Draft {
    let samples: Vec<String> = samples.iter().map(|it| it.replace('/', "\n") + "\n").collect();
    let statement = (!text.is_empty()).then(|| Statement::new(text).unwrap());
    draft(statement.as_ref(), &samples).unwrap()
}

#[track_caller]
fn reads(text: &str, samples: &[&str], spec: &str) {
    let Draft { source, flaws, .. } = drafted(text, samples);
    assert_eq!((source.trim_end(), flaws), (spec, Vec::new()));
}

fn with_block(constraints: &str, block: &str) -> String {
    let bullets: String = constraints.split(" & ").map(|it| format!("- {it}\n")).collect();
    format!(
        "Constraints\n{bullets}\nInput\nThe input has this format:\n{}\nOutput\nPrint it.",
        block.replace('/', "\n")
    )
}

#[test]
fn a_format_block_with_its_constraints() {
    reads(
        &with_block(
            r"2 \leq N \leq 2 \times 10^5 & 1 \le u_i, v_i \le N & |W_i| \leq 10^9 (1 \leq i \leq N) & The given graph is a tree. & All values are integers.",
            r"N/W_1 W_2 \ldots W_N/u_1 v_1/\vdots/u_{N-1} v_{N-1}",
        ),
        &["3/5 -1 2/1 2/3 2"],
        "N\nW[N]\nN-1 lines: u v\nwhere 2 <= N <= 2*10^5; |W| <= 10^9; tree (u,v) on 1..N",
    );
    reads(
        &with_block(
            "1 ≤ H, W ≤ 1,000 & c_{i,j} is `.` or `#`. & c_{1,1} is `.`.",
            "H W/c_{11}c_{12}...c_{1W}/:/c_{H1}c_{H2}...c_{HW}",
        ),
        &["2 2/.#/#."],
        "H W\nH lines: c[W]\nwhere 1 <= H, W <= 1000; c[1][1] = '.'; c in [.#]",
    );
    reads(
        &with_block(
            "1 \\le T \\le 50 & 1 \\le N \\le 99 & S is a string of length N consisting of `A` and `B`. & The sum of N over all test cases is at most 500.",
            "T/\\mathrm{case}_1/\\vdots/\\mathrm{case}_T/Each case looks like this:/N/S",
        ),
        &["1/2/AB"],
        "T\nT cases:\n  N\n  S[N]\nwhere 1 <= T <= 50; 1 <= N <= 99; total(N) <= 500; S in [AB]",
    );
    reads(
        &with_block(
            "1 \\le Q \\le 9 & 1 \\le l \\le r \\le 9 & 0 \\le x \\le 5",
            "Q/query_1/:/query_Q/Each query is one of these:/1 l r/2 x",
        ),
        &["2/1 2 3/2 0"],
        "Q\nQ lines: one of\n  1 l r\n  2 x\nwhere 1 <= Q <= 9; 1 <= l <= r <= 9; 0 <= x <= 5",
    );
}

#[test]
fn a_rule_for_one_form_leaves_the_others_alone() {
    reads(
        &with_block(
            "1 \\le Q \\le 9 & In a type 1 query, 1 \\le u < v \\le 9. & In a type 2 query, 0 \\le v \\le 5.",
            "Q/query_1/:/query_Q/Each is one of these:/1 u v/2 v",
        ),
        &["2/1 2 3/2 0"],
        "Q\nQ lines: one of\n  1 u v_1\n  2 v_2\nwhere 1 <= Q <= 9; 1 <= u < v_1 <= 9; 0 <= v_2 <= 5",
    );
}

#[test]
fn prose_with_cases_and_promises() {
    reads(
        "Input\nThe first line contains one integer $$$t$$$ ($$$1 \\le t \\le 10^4$$$) — the number of test cases.\n\
         The first line of each test case contains two integers n and m (1 ≤ n ≤ 100, 0 ≤ m ≤ 200).\n\
         The second line contains n distinct integers a_1, a_2, …, a_n (1 ≤ a_i ≤ 10^9).\n\
         Each of the next m lines contains two integers l_j and r_j (1 ≤ l_j ≤ r_j ≤ n).\n\
         It is guaranteed that the sum of n over all test cases does not exceed 1000.",
        &[],
        "t\nt cases:\n  n m\n  a[n]\n  m lines: l r\nwhere 1 <= t <= 10^4; 1 <= n <= 100; 0 <= m <= 200; 1 <= a <= 10^9; distinct a; 1 <= l <= r <= n\n  total(n) <= 1000",
    );
}

#[test]
fn a_count_is_not_taken_from_the_wrong_noun() {
    reads(
        "Input\nThe input consists of a single line containing two integers n and k (1 ≤ n ≤ 9, 1 ≤ k ≤ 10^18).",
        &[],
        "n k\nwhere 1 <= n <= 9; 1 <= k <= 10^18",
    );
    reads(
        "Input\nThe first line has n (1 ≤ n ≤ 9). The next line has n integer h_i (0 ≤ h_i ≤ 5). They are sorted in non-increasing order.",
        &[],
        "n\nh[n]\nwhere 1 <= n <= 9; 0 <= h <= 5; h[i] >= h[i+1]",
    );
}

#[test]
fn prose_with_a_list_of_constraints_and_an_example() {
    let text = "Time limit: 1.00 s\nMemory limit: 512 MB\nCount the ponds.\nInput\nThe first input line has two integers n and m: the height and width.\n\
        Then there are n lines of m characters describing the map. Each character is either . (water) or # (land).\nOutput\nPrint one integer.\n\
        Constraints\n1 \\le n,m \\le 1000\nExample\nInput:\n2 3\n.#.\n###\n\nOutput:\n2\n\nExplanation: two ponds.";
    reads(text, &[], "n m\nn lines: s[m]\nwhere 1 <= n, m <= 1000; s in [.#]");
    let statement = Statement::new(text).unwrap();
    assert_eq!(statement.samples()[0].answer.as_deref(), Some("2\n"));
    assert_eq!(
        statement.judging.settings()[..2],
        [("time-limit", "\"1000ms\"".into()), ("memory-limit", "\"512M\"".into())]
    );
}

#[test]
fn forms_and_characters_inside_a_sentence() {
    reads(
        "Input\nThe first line has an integer q. Finally, there are q lines describing the steps. Each line has two or three integers: \
         either \"1 k\" or \"2 a b\".\nConstraints\n1 ≤ q, k ≤ 9\n1 ≤ a ≤ b ≤ 9",
        &[],
        "q\nq lines: one of\n  1 k\n  2 a b\nwhere 1 <= q, k <= 9; 1 <= a <= b <= 9",
    );
    reads(
        "Input\nThe first line has two integers n and m (2 ≤ n, m ≤ 9). Then there are n lines of m characters. Each character is \
         . (grass), # (rock), A (you), or B (home). There is exactly one A and one B in the input.",
        &[],
        "n m\nn lines: s[m]\nwhere 2 <= n, m <= 9; count(s, 'A') = 1; count(s, 'B') = 1; s in [.#AB]",
    );
}

#[test]
fn limits_in_the_legend_and_named_files() {
    let text = "There are $N$ goats ($1 \\leq N \\leq 10^5$) in a field.\n\nINPUT FORMAT (file goats.in):\nThe first line contains $N$. \
        The next $N$ lines each contain the weight of a goat, an integer in the range $0 \\ldots 10^6$.\n\
        OUTPUT FORMAT (file goats.out):\nPrint the total.\nSAMPLE INPUT:\n2\n7\n0\nSAMPLE OUTPUT:\n7\n";
    reads(text, &[], "N\nN lines: x\nwhere 0 <= x <= 10^6; 1 <= N <= 10^5");
    assert_eq!(Statement::new(text).unwrap().judging.output_file.as_deref(), Some("goats.out"));
}

#[test]
fn a_saved_page_gives_each_formula_once() {
    let page = "<html><head><title>Input</title><style>p{}</style></head><body><div class=\"section-title\">Input</div>\
        <p>The only line contains an integer <i>n</i> (<span class=\"MathJax\">1≤n≤105</span><script type=\"math/tex\">1 \\le n \\le 10^5</script>) \
        and an integer <i>k</i> (0&thinsp;&lt;&thinsp;<i>k</i> &le; 10<sup>9</sup>).</p><h3>Output</h3><p>Print YES or NO in any case.</p>\
        <div>Examples</div><div>Input<div class=\"input-output-copier\">Copy</div></div><pre><div>3 4</div></pre><div>Output</div><pre>\nYES\n</pre></body></html>";
    reads(page, &[], "n k\nwhere 1 <= n <= 10^5; 0 < k <= 10^9");
    let statement = Statement::new(page).unwrap();
    assert_eq!(
        (statement.samples()[0].input.as_str(), statement.judging.ignores_case),
        ("3 4\n", true)
    );
}

#[test]
fn other_languages_yield_their_formulas() {
    let korean = drafted(
        "입력\n첫째 줄에 N과 K가 주어진다. (1 ≤ K ≤ N ≤ 100,000)\n출력\n답을 출력한다.\n예제 입력 1\n5 2\n예제 출력 1\n3",
        &[],
    );
    assert!(korean.source.contains("N K\nwhere 1 <= K <= N <= 100000"), "{}", korean.source);
    let japanese = "制約\n- 1 ≦ N ≦ 50\n- 0 ≦ A_i ≦ 9\n- 入力は全て整数である\n入力\n入力は次の形式で与えられる。\nN\nA_1 … A_N\n出力\n答え";
    reads(japanese, &["2/0 9"], "N\nA[N]\nwhere 1 <= N <= 50; 0 <= A <= 9");
}

#[test]
fn nothing_is_dropped_in_silence() {
    let promises = [
        "The answer is unique.",
        "The sum of A is between 1 and 50.",
        "If N is even, A_1 = 1.",
        "1 \\le (the number of zeros) \\le N",
        "A_i is not a square.",
        "N \\le 1",
    ];
    for promise in promises {
        let draft = drafted(
            &with_block(
                &format!("1 \\le N \\le 9 & 0 \\le A_i \\le 9 & {promise}"),
                "N/A_1 ... A_N",
            ),
            &["2/1 3"],
        );
        assert!(
            draft.source.contains("unread \"") && !draft.flaws.is_empty(),
            "{promise}\n{}",
            draft.source
        );
    }
    let lost = "Input\nThe first line contains an integer q (1 ≤ q ≤ 9). The next q lines are the moves described above.";
    assert!(drafted(lost, &[]).source.contains("unread \"The next q lines"));
}

#[test]
fn a_flattened_power_is_pointed_out() {
    let draft = drafted(
        "Input\nThe first line contains n (1 ≤ n ≤ 2·105). The next line contains n integers a1, a2, ..., an (0 ≤ ai ≤ 109).",
        &[],
    );
    assert!(
        draft.source.ends_with("n\na[n]\nwhere 1 <= n <= 2*10^5; 0 <= a <= 10^9\n"),
        "{}",
        draft.source
    );
    assert!(draft.remarks[0].contains("105") && draft.remarks[1].contains("109"));
}

#[test]
fn samples_choose_among_readings() {
    let text = with_block("1 \\le N \\le 9 & 0 \\le d_i \\le 1", "N/d_1 d_2 ... d_N");
    reads(&text, &["3/1 0 1"], "N\nd[N]\nwhere 1 <= N <= 9; 0 <= d <= 1");
    reads(&text, &["3/101"], "N\nd[N]\nwhere 1 <= N <= 9; d in [01]");
    reads(&text, &["3/1/0/1"], "N\nN lines: d\nwhere 1 <= N <= 9; 0 <= d <= 1");
    assert!(!drafted(&text, &["3/1 0 7"]).flaws.is_empty());
}

#[test]
fn tolerances_and_several_answers_are_noticed() {
    let judging = |output: &str| {
        Statement::new(&format!("Input\nOne integer n.\nOutput\n{output}")).unwrap().judging
    };
    let both = judging("An absolute or relative error of at most $10^{-6}$ is accepted.");
    assert_eq!(both.settings(), [("eps", "1e-6".to_owned())]);
    assert_eq!(
        judging("The absolute error must not exceed 1e-4.").settings(),
        [("abs-eps", "1e-4".to_owned())]
    );
    assert!(judging("If there are several, print any of them.").allows_any.is_some());
    assert!(judging("You may print each letter in any case.").allows_any.is_none());
}

#[test]
fn samples_alone_keep_what_all_of_them_obey() {
    reads("", &["4/3 1 4 2", "5/2 5 1 3 4"], "n\na[n]\nwhere 1 <= n <= 5; permutation a");
    reads(
        "",
        &["4/10 20 20 70", "3/15 15 40"],
        "n\na[n]\nwhere 1 <= n <= 4; 10 <= a <= 70; sorted a",
    );
    reads(
        "",
        &["4/1 2/3 1/3 4", "3/2 3/2 1"],
        "n\nn-1 lines: x y\nwhere 2 <= n <= 4; tree (x,y) on 1..n",
    );
    reads("", &["5", "100", "8"], "n\nwhere 5 <= n <= 100");
    reads("", &["abba", "bcb"], "s\nwhere 1 <= |s| <= 4; s in [abc]");
    reads("", &["1.50", "-0.25"], "s\nwhere decimal s places 2; -0.25 <= s <= 1.50");
}

const PIECES: [&str; 44] = [
    "Input\n",
    "Constraints\n",
    "\n",
    " ",
    "The first line contains ",
    "two integers ",
    "n ",
    "a_i",
    "a_1 ",
    "a_{n}",
    "_",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "|",
    "…",
    "\\le ",
    "\\frac",
    "1",
    "10^",
    "99999999999",
    ",",
    ". ",
    "`",
    "\"",
    "$",
    "Each of the next n lines contains ",
    "é",
    "한",
    "distinct ",
    "a permutation of ",
    "string s of length ",
    "- ",
    "is a tree",
    "or ",
    "=",
    ":\n",
    "<sup>",
    "</p>",
    "\\",
    "i",
];

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|all| all.concat())
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases / 2,
        ..ProptestConfig::default()
    }
}

const SPEC_PIECES: [&str; 44] = [
    "n",
    "a",
    "s",
    "a_i",
    "a_1 ",
    "a_n",
    "a_{",
    "}",
    "{",
    "(",
    ")",
    "[",
    "]",
    "|",
    "...",
    "\\frac",
    "\\sum",
    "_",
    "^",
    "10",
    "0.5",
    "1e-3",
    "1e30",
    " <= ",
    " < ",
    " != ",
    " = ",
    " or ",
    " and ",
    ",",
    "; ",
    "-",
    "*",
    "/",
    "i",
    "gcd",
    "prime ",
    "number ",
    "balanced ",
    "distinct ",
    "each ",
    "words ",
    "\"ab\"",
    "decimal a places 2;",
];

proptest! {
    #![proptest_config(seeded())]

    /// A complete draft is a spec, and drafting again from the same text gives the same one.
    #[test]
    fn any_text_gives_an_error_or_a_draft_that_reads_back(text in soup(&PIECES)) {
        let text = format!("Input\nThe first line contains n (1 ≤ n ≤ 9).\n{text}");
        if let Ok(statement) = Statement::new(&text) && let Ok(first) = draft(Some(&statement), &[]) {
            prop_assert!(!first.flaws.is_empty() || Spec::new("a", &first.source, &[]).is_ok());
            prop_assert_eq!(first.source, draft(Some(&statement), &[]).unwrap().source);
        }
    }

    #[test]
    fn any_samples_give_an_error_or_a_draft_that_accepts_them(samples in prop::collection::vec("([0-4ab]{1,2}[ \n]){1,8}", 1..5)) {
        if let Ok(draft) = draft(None, &samples) && draft.flaws.is_empty() {
            prop_assert!(trial(&draft.source, &samples).is_ok(), "{}", draft.source);
        }
    }

    /// What a spec prints, it reads back as the same input.
    #[test]
    fn any_rule_gives_an_error_or_inputs_that_read_back(rule in soup(&SPEC_PIECES), cut in 0..14usize) {
        let rule: String = rule.chars().take(3 * cut).collect();
        let source = format!("n\na_1 ... a_n\ns[1..4]\nwhere 1 <= n, a <= 9; s in [01()]; {rule}");
        if let Ok(spec) = Spec::new("a", &source, &[]) {
            let problem = SpecProblem::new(spec, Vec::new(), None, &Events::ignored());
            if let Ok(case) = problem.generate(&mut Draw::new(1, Size::Small, 0), None) {
                prop_assert!(problem.validate(&crate::engine::Case::text(&case)).is_ok());
            }
        }
    }
}
