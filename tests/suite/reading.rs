//! What `stress spec` makes of statements. All of them are written for these tests.

use std::fs;

use crate::sandbox::*;

fn spec(statement: &str, samples: &[&str]) -> Ran {
    let sandbox = Sandbox::new();
    let mut arguments = "spec s.txt".to_owned();
    for (number, sample) in samples.iter().enumerate() {
        sandbox.file(&format!("{number}.in"), sample.replace('/', "\n") + "\n");
        arguments += &format!(" --sample {number}.in");
    }
    let arguments = if statement.is_empty() { arguments.replace("s.txt", "") } else { arguments };
    sandbox.file("s.txt", statement).run(&arguments)
}

#[track_caller]
fn reads(statement: &str, samples: &[&str], expected: &str) {
    let ran = spec(statement, samples).exits(0);
    let lines = ran.stdout.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(lines.collect::<Vec<_>>().join("\n"), expected);
}

/// In AtCoder's style.
fn with_block(constraints: &str, block: &str) -> String {
    let bullets: String = constraints.split(" & ").map(|line| format!("- {line}\n")).collect();
    let block = block.replace('/', "\n");
    format!("Constraints\n{bullets}\nInput\nThe input has this format:\n{block}\nOutput\nPrint it.")
}

/// Each file's name, and all that `stress spec` says of it.
fn drafts(folder: &str) -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    let draft = |path: &std::path::PathBuf| {
        let ran = Ran::of(sandbox.stress("spec").arg(path));
        (path.file_name().unwrap().to_str().unwrap().to_owned(), ran.stdout + &ran.stderr)
    };
    listing(format!("{PROJECT}/tests/statements/{folder}").as_ref()).iter().map(draft).collect()
}

fn titled(drafts: &[(String, String)]) -> String {
    drafts.iter().map(|(name, draft)| format!("== {name}\n{draft}\n")).collect()
}

#[test]
fn every_form_of_a_page_gives_the_same_draft() {
    let mut drafts = drafts("forms");
    drafts.iter_mut().for_each(|(name, _)| name.truncate(name.find('.').unwrap()));
    drafts.dedup();
    assert_eq!(drafts.len(), 5, "{}", titled(&drafts));
    insta::assert_snapshot!("judges", titled(&drafts));
}

#[test]
fn statements_that_are_easy_to_misread_give_the_exact_rule_or_say_unread() {
    insta::assert_snapshot!("faults", titled(&drafts("faults")));
}

fn rules(input: &str) -> Vec<String> {
    let ran = spec(&format!("Input\n{input}\nOutput\nPrint the answer."), &[]);
    let (_, rules) = ran.stdout.split_once("where ").unwrap_or_else(|| panic!("{ran:?}"));
    let rules = rules.split([';', '\n']).map(str::trim).filter(|rule| !rule.is_empty());
    let rules: Vec<String> =
        rules.map(|rule| if rule.starts_with("unread") { "unread" } else { rule }.into()).collect();
    assert_eq!(ran.code == Some(0), !rules.contains(&"unread".into()), "{ran:?}");
    rules
}

#[test]
fn each_wording_adds_its_rule_or_nothing_or_is_unread() {
    let table = fs::read_to_string(format!("{PROJECT}/tests/statements/wordings.txt")).unwrap();
    let mut wrong = Vec::new();
    for (input, rows) in table.split("\n= ").skip(1).filter_map(|part| part.split_once('\n')) {
        let before = rules(input);
        for (sentence, expected) in rows.lines().filter_map(|row| row.split_once(" ⇒ ")) {
            let mut added = rules(&format!("{input} {sentence}"));
            added.retain(|rule| !before.contains(rule));
            let added = if added.is_empty() { "nothing".to_owned() } else { added.join("; ") };
            if added != expected {
                wrong.push(format!("{sentence} ⇒ {added}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn format_blocks_with_their_constraints() {
    reads(
        &with_block(
            r"2 \leq N \leq 2 \times 10^5 & 1 \le u_i, v_i \le N & |W_i| \leq 10^9 (1 \leq i \leq N) & The given graph is a tree.",
            r"N/W_1 W_2 \ldots W_N/u_1 v_1/\vdots/u_{N-1} v_{N-1}",
        ),
        &["3/5 -1 2/1 2/3 2"],
        "N\nW[N]\nN-1 lines: u v\nwhere 2 <= N <= 2*10^5; 1 <= u, v <= N; |W| <= 10^9; tree (u,v) on 1..N",
    );
    reads(
        &with_block(
            "1 ≤ H, W ≤ 1,000 & c_{i,j} is `.` or `#`. & c_{1,1} is `.`.",
            "H W/c_{11}c_{12}...c_{1W}/:/c_{H1}c_{H2}...c_{HW}",
        ),
        &["2 2/.#/#."],
        "H W\nH lines: c[W]\nwhere 1 <= H, W <= 1000; c in [.#]; c[1][1] = '.'",
    );
    reads(
        &with_block(
            r"1 \le T \le 50 & 1 \le N \le 99 & S is a string of length N consisting of `A` and `B`. & The sum of N over all test cases is at most 500.",
            r"T/\mathrm{case}_1/\vdots/\mathrm{case}_T/Each case looks like this:/N/S",
        ),
        &["1/2/AB"],
        "T\nT cases:\n  N\n  S[N]\nwhere 1 <= T <= 50; 1 <= N <= 99; S in [AB]; total(N) <= 500",
    );
    reads(
        &with_block(
            r"2 \le N \le 9 & 0 \le A_{i,j} \le 5",
            r"N/A_{1,2} A_{1,3} \dots A_{1,N}/A_{2,3} \dots A_{2,N}/\vdots/A_{N-1,N}",
        ),
        &["3/1 0/5"],
        "N\nN-1 lines: A[N-i]\nwhere 2 <= N <= 9; 0 <= A <= 5",
    );
    reads(
        &with_block(r"2 \le N \le 9 & 1 \le P_i < i", r"N/P_2 P_3 \dots P_N"),
        &["3/1 2"],
        "N\nP[N-1]\nwhere 2 <= N <= 9; 1 <= P[i] < i+1",
    );
}

#[test]
fn a_typed_block_may_spell_its_dots_in_any_way() {
    let limits = "1 ≤ N ≤ 9 & 1 ≤ x_i, y_i ≤ 5";
    for dots in [":  ", " : :", "./././", "...", "$\\vdots \\ \\ \\vdots$"] {
        let statement = with_block(limits, &format!("N/x_1 y_1/{dots}/x_N y_N"));
        reads(&statement, &[], "N\nN lines: x y\nwhere 1 <= N <= 9; 1 <= x, y <= 5");
    }
    for dots in ["..", "......"] {
        let statement = with_block("1 ≤ N ≤ 9 & 0 ≤ x_i ≤ 5", &format!("N/x_1 x_2 {dots} x_N"));
        reads(&statement, &[], "N\nx[N]\nwhere 1 <= N <= 9; 0 <= x <= 5");
    }
    let statement =
        with_block("1 ≤ N ≤ 9 & The length of s is N. & s consists of `o` and `x`.", "N/s");
    reads(&statement, &[], "N\ns[N]\nwhere 1 <= N <= 9; s in [ox]");
}

#[test]
fn a_unique_value_in_the_story_makes_nothing_distinct() {
    let statement = with_block("1 ≤ N ≤ 9 & 1 ≤ A_i ≤ 5", "N/A_1 A_2 … A_N");
    let story = "There is a unique integer z with that property.";
    reads(&format!("{story}\n{statement}"), &["2/1 2"], "N\nA[N]\nwhere 1 <= N <= 9; 1 <= A <= 5");
}

#[test]
fn a_space_at_the_end_of_every_line_changes_nothing() {
    let page =
        fs::read_to_string(format!("{PROJECT}/tests/statements/forms/codeforces.txt")).unwrap();
    assert_eq!(spec(&page.replace('\n', " \n"), &[]).exits(0).stdout, spec(&page, &[]).stdout);
}

#[test]
fn a_minus_may_stand_apart_from_its_number() {
    let statement =
        "Input\nThe only line contains an integer a ( - 50 ≤ a ≤ 50).\nOutput\nPrint it.";
    reads(statement, &[], "a\nwhere -50 <= a <= 50");
}

#[test]
fn a_rule_for_one_form_of_query_leaves_the_others_alone() {
    reads(
        &with_block(
            r"1 \le N, Q \le 9 & In a type 1 query, 1 \le u < v \le N. & In a type 2 query, 0 \le v \le 5. & There is at least one query of type 2.",
            "N Q/query_1/:/query_Q/Each is one of these:/1 u v/2 v",
        ),
        &["3 2/1 2 3/2 0"],
        "N Q\nQ lines: one of\n  1 u v\n  2 v2\nwhere 1 <= N, Q <= 9; 1 <= u; u < v; v <= N; 0 <= v2 <= 5; some \"2\"",
    );
}

#[test]
fn a_chain_over_rows_that_may_be_none_does_not_raise_a_limit() {
    let text = with_block("1 ≤ N ≤ 9 & 0 ≤ M ≤ 9 & 1 ≤ u_i < v_i ≤ N", "N M/u_1 v_1/:/u_M v_M");
    spec(&text, &["2 1/1 2", "1 0"]).exits(0);
}

#[test]
fn prose_gives_lines_and_their_names() {
    reads(
        "Input\nThe input consists of a single line containing two integers n and k (1 ≤ n ≤ 9, 1 ≤ k ≤ 10^18).",
        &[],
        "n k\nwhere 1 <= n <= 9; 1 <= k <= 10^18",
    );
    reads(
        "Input\nThe first line has two integers n and m (2 ≤ n, m ≤ 9). Then there are n lines of m characters. Each character is \
         . (grass), # (rock), A (you), or B (home). There is exactly one A and one B in the input.",
        &[],
        "n m\nn lines: s[m]\nwhere 2 <= n, m <= 9; s in [.#AB]; count(s,'A') = 1; count(s,'B') = 1",
    );
    reads(
        "Input\nThe only line has a string of length n consisting of characters a–z.\nConstraints\n1 ≤ n ≤ 50",
        &["abc"],
        "s\nwhere s in [a-z]; 1 <= |s| <= 50",
    );
    reads(
        "Input\nEach line contains two integers a and b (1 ≤ a, b ≤ 9). The input ends with a line containing 0 0.",
        &["1 2/0 0"],
        "cases until \"0 0\":\n  a b\nwhere 1 <= a, b <= 9",
    );
    let lost = "Input\nThe first line contains an integer q (1 ≤ q ≤ 9). The next q lines contain the moves.";
    spec(lost, &[]).exits(2).prints("unread \"The next q lines");
}

#[test]
fn a_power_that_may_or_may_not_be_lost_is_unread() {
    let text = |limit: &str| {
        format!(
            "Input\nThe first line contains n (1≤n≤2⋅105). The next line contains n integers a1,…,an (0≤ai{limit})."
        )
    };
    reads(&text("≤109"), &[], "n\na[n]\nwhere 1 <= n <= 2*10^5; 0 <= a <= 10^9");
    spec(&text("≤230"), &[]).exits(2).prints("unread \"230 is read as 230, but may be 2^30\"");
}

#[test]
fn the_story_suggests_only_what_it_says_is_given() {
    let rules = |story: &str| {
        let input = "The first line contains n (1 ≤ n ≤ 9). The next line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 9).";
        let ran = spec(&format!("{story}\nInput\n{input}"), &["3/1 2 3"]);
        ran.stdout.split_once("1 <= a <= 9").unwrap().1.trim().to_owned()
    };
    assert_eq!(rules("You are given a sorted array a."), "; sorted a");
    assert_eq!(
        rules("You are given an odd integer n and a permutation a."),
        "; n % 2 = 1; permutation a"
    );
    assert_eq!(rules("Assume that all a_i are distinct."), "; distinct a");
    assert!(rules("You are given an almost sorted array a.").starts_with("unread"));
    assert!(rules("Each of the cows stands at a distinct place.").starts_with("unread"));
    assert_eq!(rules("Find the length of the longest sorted part."), "");
    assert!(
        rules("It is guaranteed that a can be sorted under these operations.").contains("unread")
    );
}

#[test]
fn a_graph_is_put_on_its_edges_and_not_on_the_queries() {
    let text = |count: &str| {
        let block = format!("N M {count}/L_1 R_1/:/L_{count} R_{count}/U_1 V_1/:/U_M V_M");
        with_block(
            &format!(
                "2 ≤ N, M, {count} ≤ 9 & 1 ≤ L_i, R_i, U_i, V_i ≤ N & The graph is connected."
            ),
            &block,
        )
    };
    spec(&text("Q"), &[]).exits(0).prints("connected graph (U,V)");
    spec(&text("K"), &[]).exits(2).prints("unread \"The graph is connected.\"");
}

#[test]
fn other_languages_yield_their_formulas() {
    let japanese = "制約\n- 1 ≦ N ≦ 50\n- 0 ≦ A_i ≦ 9\n- 入力は全て整数である\n入力\n入力は次の形式で与えられる。\nN\nA_1 … A_N\n出力\n答え";
    reads(japanese, &["2/0 9"], "N\nA[N]\nwhere 1 <= N <= 50; 0 <= A <= 9");
}

#[test]
fn samples_choose_among_layouts_and_test_each_rule() {
    let text = with_block(r"1 \le N \le 9 & 0 \le d_i \le 1", "N/d_1 d_2 ... d_N");
    reads(&text, &["3/1 0 1"], "N\nd[N]\nwhere 1 <= N <= 9; 0 <= d <= 1");
    reads(&text, &["3/101"], "N\nd[N]\nwhere 1 <= N <= 9; d in [01]");
    reads(&text, &["3/1/0/1"], "N\nN lines: d\nwhere 1 <= N <= 9; 0 <= d <= 1");
    spec(&text, &["3/1 0 7"]).exits(2).prints("unread \"A sample breaks 0 ≤ d_i ≤ 1\"");
}

#[test]
fn tolerances_and_several_answers_are_noticed() {
    let with = |output: &str| {
        spec(&format!("Input\nThe only line contains n (1 ≤ n ≤ 9).\nOutput\n{output}"), &[])
    };
    with("An absolute or relative error of at most $10^{-6}$ is accepted.").prints(": eps = 1e-6");
    for amount in ["1e-4", "$10 ^{ - 4}$", "$10^{\u{2009}-\u{2009}4}$", "10^( -4 )", "10^{–4}"] {
        with(&format!("The absolute error must not exceed {amount}.")).prints(": abs-eps = 1e-4");
    }
    with("If there are several, print any of them.").notes("needs a checker");
    assert_eq!(with("You may print each letter in any case.").prints("ignore-case").stderr, "");
}

#[test]
fn samples_alone_keep_what_all_of_them_obey() {
    reads(
        "",
        &["4/3 1 4 2", "5/2 5 1 3 4"],
        "n\na[n]\nwhere 1 <= n <= 100; 1 <= a <= n; permutation a",
    );
    reads(
        "",
        &["4/10 20 20 70", "3/15 15 40"],
        "n\na[n]\nwhere 1 <= n <= 100; 1 <= a <= 700; sorted a",
    );
    spec("", &["4/1 2/3 1/3 4", "3/2 3/2 1"]).exits(0).prints("tree (x,y) on 1..n");
    reads("", &["5", "100", "8"], "n\nwhere 1 <= n <= 1000");
    spec("", &["abba", "bcb"]).exits(0).prints("s in [a-z]");
    spec("", &["1.50", "-0.25"]).exits(0).prints("places 2");
}

#[test]
fn a_statement_in_another_encoding_is_refused_where_a_sign_is_lost() {
    for sign in [&b"<= 2\xb710^9"[..], b"\xa1\xc2 100"] {
        let text =
            [b"Input\nThe first line contains one integer n (1 <= n ", sign, b").\n"].concat();
        Sandbox::new().file("s.txt", text).run("spec s.txt").refuses("save it as UTF-8");
    }
}

#[test]
fn a_long_statement_is_read_or_refused() {
    let line = "The first line contains an integer n (1 <= n <= 9).";
    reads(&format!("Input\n{}{line}", "\n".repeat(300_000)), &[], "n\nwhere 1 <= n <= 9");
    let names: Vec<String> = (0..120).map(|number| format!("x{number}")).collect();
    spec(&format!("Input\nThe first line contains {}.", names.join(", ")), &[])
        .refuses("over 100 values");
    for tangle in ["a(".repeat(60), r"\frac".repeat(2_000), "x_{ab×c} a_{ij".to_owned()] {
        reads(&format!("Let ${tangle}$ be.\nInput\n{line}"), &[], "n\nwhere 1 <= n <= 9");
    }
    spec(&format!("Input\n{}", line.repeat(400)), &[]).refuses("over 16 KiB");
}

/// As MathJax 3 draws it: each character is an empty element with its code in a class.
fn drawn(kind: &str, text: &str) -> String {
    let glyph = |character: char| format!("<mjx-c class=\"mjx-c{:X}\"></mjx-c>", character as u32);
    format!("<mjx-{kind}>{}</mjx-{kind}>", text.chars().map(glyph).collect::<String>())
}

#[test]
fn a_copy_of_mathjax_3_has_only_drawn_characters() {
    let [base, power] = [drawn("mn", "10"), drawn("mn", "5")];
    let limit = format!("<mjx-msup>{base}<mjx-script>{power}</mjx-script></mjx-msup>");
    let formula = format!("<mjx-container>{}{limit}</mjx-container>", drawn("mi", "1≤𝑛≤"));
    let page = format!(
        "<html><h2>Input</h2><p>The only line contains an integer n ({formula}).</p><h2>Output</h2></html>"
    );
    reads(&page, &[], "n\nwhere 1 <= n <= 10^5");
}

#[test]
fn a_row_goes_on_in_the_next_sentence() {
    reads(
        "Input\nThe first line contains n (1 ≤ n ≤ 9). Each of the next n lines begins with an integer k_i (1 ≤ k_i ≤ 5). \
         Then k_i integers a_{i,j} (1 ≤ a_{i,j} ≤ 7) follow.",
        &["2/1 4/2 7 3"],
        "n\nn lines: k a[k]\nwhere 1 <= n <= 9; 1 <= k <= 5; 1 <= a <= 7",
    );
}
