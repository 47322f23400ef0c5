//! What is taken from a page besides its spec: samples, limits, the way of judging, and nothing else.

use crate::sandbox::*;

const RUN: &str = "d --seed 1 --iters 60 --no-self-check";
const ONE_NUMBER: &str = "Input\nThe only line contains an integer n (1 ≤ n ≤ 1000).\n";

fn page(story: &str, output: &str, answer: &str) -> String {
    format!("{story}\n{ONE_NUMBER}Output\n{output}\nSample Input\n7\nSample Output\n{answer}\n")
}

fn folder(page: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("d.txt", page).file("d.py", solution);
    sandbox
}

#[test]
fn samples_in_a_table_are_read() {
    let tables = [
        (
            "d.md",
            "## Input\nThe only line contains $n$ ($1 \\le n \\le 9$).\n## Examples\n| input | output |\n|-|-|\n| 3 | 27 |\n",
        ),
        (
            "d.html",
            "<h2>Input</h2><p>The only line contains n (0 ≤ n ≤ 9).<h2>Examples</h2>\
             <table><tr><th>stdin<th>stdout<tr><td><pre>0</pre><td><pre>0</pre></table>\
             <p>Another:<table><tr><td>3<td>27</table>",
        ),
    ];
    for (name, table) in tables {
        let sandbox = Sandbox::new();
        sandbox.file(name, table).file("d.c", c_echo("n *= 3;"));
        sandbox.run(RUN).exits(1).prints("on sample ").prints("27");
    }
}

#[test]
fn a_part_that_cannot_be_read_gives_no_pass_until_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.file("d.c", c_echo("")).file("d_brute.c", c_echo(""));
    sandbox.file("d.txt", format!("{ONE_NUMBER}Output\nPrint n.\nExamples\nSee the picture.\n"));
    sandbox.run(RUN).exits(2).prints("without its examples");
    sandbox.file("d.txt", page("Time limit: a moment", "Print n.", "7"));
    sandbox.run(RUN).exits(2).prints("without its time limit");
    sandbox.run(&format!("{RUN} --time-limit 1s")).exits(0);
}

#[test]
fn an_empty_line_of_every_sample_is_in_every_input() {
    let page = "Input\nThe first line contains x (1 ≤ x ≤ 9). The last line contains y (1 ≤ y ≤ 9).\n\
        Output\nPrint x + y.\nSample Input\n4\n\n5\nSample Output\n9\n";
    let solution = "x, blank, y = open(0).read().splitlines()\nprint(int(x) + int(y))\n";
    folder(page, solution).run(&format!("{RUN} --no-reference")).exits(0);
}

#[test]
fn a_copy_with_an_empty_line_after_every_line_has_none_in_its_samples() {
    let page = "Input\nThe first line contains x (1 ≤ x ≤ 9). The last line contains y (1 ≤ y ≤ 9).\n\
        Output\nPrint x + y.\nSample Input\n4\n5\nSample Output\n9\n";
    let solution = "print(int(input()) + int(input()))\n";
    folder(&page.replace('\n', "\n\n"), solution).run(&format!("{RUN} --no-reference")).exits(0);
}

#[test]
fn an_answer_of_several_lines_is_compared_whole() {
    let page = page("", "Print n, and then 2n.", "7\n14\nNote\nTwice 7 is 14.");
    folder(&page, "print(input())").run(RUN).exits(1).prints("on sample 1");
}

#[test]
fn several_answers_are_seen_wherever_they_are_allowed() {
    let pages = [
        page("Find any multiple of n.", "Print the multiple.", "21"),
        page("", "Print one such multiple of n.", "21"),
        page("", "Print a multiple of n. You do not have to minimize it.", "21"),
        page("", "Print a multiple of n. You don't have to minimize it.", "21"),
        page("", "Print n lines. All values that you print must differ.", "21"),
        page("", "Print a multiple x (1 ≤ x ≤ 10^9) of n.", "21"),
        page("", "If n is 1, print -1. Otherwise, print n integers.", "21"),
        page("", "Print two integers a and b such that a - b = n.", "8 1"),
        page("", "Print any point, with an error of at most 10^-6.", "1.5"),
        page("", "Print a multiple of n.", "21\nNote\n14 would also be accepted."),
    ];
    for page in pages {
        folder(&page, "print(input())").run(RUN).exits(2).prints("[no-checker]");
    }
    let outputs = [
        "Print 3n. Do not print any spaces.",
        "Print the number of ways to take the coins in any order.",
        "Print 7n/7 + 0.3 for the points within distance 0.5.",
    ];
    for output in outputs {
        folder(&page("", output, "7.3"), "print(input())").run(RUN).exits(1);
    }
}

#[test]
fn of_several_answers_the_sample_may_have_a_third() {
    let sandbox = folder(&page("", "Print any multiple of n.", "21"), "print(input())");
    sandbox.file("d_brute.py", "print(2 * int(input()))");
    sandbox.run(RUN).doubts("[no-checker]");
}

#[test]
fn another_order_is_a_suspect_unless_an_order_is_asked_for() {
    let solution = "print(input(), 1)";
    folder(&page("", "Print the divisors of n.", "1 7"), solution).run(RUN).doubts("their order");
    folder(&page("", "Print its divisors in increasing order.", "1 7"), solution).run(RUN).exits(1);
}

#[test]
fn a_tolerance_covers_fractions_and_not_integers() {
    let page =
        page("", "Print n + 10^9 and n/2. Your answer must be within 10^-6.", "1000000007 3.5");
    let solution = "n = int(input())\nprint(n + 10**9, n / 2 + 1e-8)";
    folder(&page, solution).run(&format!("{RUN} --no-reference")).exits(0);
    folder(&page, &solution.replace("10**9", "10**9 + 1")).run(RUN).exits(1);
}

#[test]
fn a_guess_takes_in_what_the_sources_name_and_gives_no_pass() {
    let page = "Input\nThe only line contains a title s (1 ≤ |s| ≤ 20), as it is printed.\n\
        Output\nPrint its length.\nSample Input\nemma\nSample Output\n4\n";
    let sandbox = folder(page, "print(len(input().strip('!')))");
    sandbox.file("d_brute.py", "print(len(input()))");
    sandbox.run(RUN).doubts("!");
    sandbox.file("d.py", "print(len(input()))");
    sandbox.run(RUN).exits(2).prints("[guessed-rules]");
}

#[test]
fn a_draft_that_refuses_every_sample_makes_no_inputs() {
    let page = "입력\nN, M, K를 읽는다. (1 ≤ K ≤ N, M ≤ 90)\n이어서 N줄의 지도를 읽는다. 한 줄의 길이는 M이다.\n\
        출력\nN을 출력한다.\n예제 입력 1\n3 3 1\n..#\n#..\n.#.\n예제 출력 1\n3\n";
    folder(page, "print(input()[0])").run(RUN).refuses("fits none of its samples");
}

#[test]
fn a_suspect_has_the_shape_of_the_samples_if_it_can() {
    let page = "Input\nThe only line contains the name of a square.\nOutput\nPrint it.\n\
        Sample Input\ne4\nSample Output\ne4\n";
    let sandbox = folder(page, "print(input().replace('1', '2'))");
    sandbox.file("d_brute.py", "print(input())");
    let suspect = sandbox.run("d --seed 1 --json --no-self-check").suspect("unread-rule");
    assert!(
        matches!(suspect["input"].as_str().unwrap().as_bytes(), [b'a'..=b'z', b'1', b'\n']),
        "{suspect}"
    );
}

#[test]
fn the_story_promises_only_in_words_that_limit() {
    let is_complete = |story: &str| {
        Sandbox::new().file("d.txt", page(story, "Print n.", "7")).run("spec d.txt").code == Some(0)
    };
    assert!(is_complete("It is known that Ann has n cats."));
    assert!(is_complete("Choose two distinct cats."));
    assert!(!is_complete("It is known that the first cat is the lightest."));
    assert!(!is_complete("You may assume that the answer is small."));
    assert!(!is_complete("In all tests the cats can be fed."));
}

#[test]
fn words_of_a_site_within_the_problem_cut_nothing() {
    let page = page(
        "Press Logout after n minutes.",
        "Print it.",
        "Login\nLogout\nNote\nCopyright is dear.\nSo it is.",
    );
    let sandbox = Sandbox::new();
    sandbox.file("page", &page).run("paste d page").exits(0);
    assert_eq!(sandbox.read("d.txt"), page);
}

#[test]
fn a_list_of_tasks_after_the_last_answer_accuses_nobody() {
    let page = page(
        "Jo\nEcho\nTask Submit Results\nTime limit: 1,500 ms\nMemory limit: 65,536 KB",
        "Print n.",
        "7",
    );
    let sandbox = Sandbox::new();
    sandbox
        .file("page", page + "Easy Problems\nEcho\nYour submissions\nPRIVATE\n")
        .file("d.c", c_echo(""));
    sandbox.run("paste d page").exits(0).prints("1500ms").prints("64M");
    assert!(sandbox.read("d.txt").starts_with("Echo") && sandbox.read("d.txt").ends_with("Echo"));
    sandbox.run(&format!("{RUN} --no-reference")).exits(0);
}

fn html_problem(letter: &str, title: &str, limit: u32) -> String {
    format!(
        "<div class=\"problem\"><div class=\"title\">{letter}. {title}</div><div>time limit per test 2 seconds</div>\
         <p>Say it back.<h3>Input</h3><p>The only line contains n (1 ≤ n ≤ {limit}).<h3>Output</h3><p>Print n.\
         <h3>Sample Input</h3><pre>3</pre><h3>Sample Output</h3><pre>3</pre></div>"
    )
}

fn on_a_site(problems: &str) -> String {
    format!(
        "<html><body><div>Hello, PRIVATE | <a>Logout</a></div><div>Last submissions: PRIVATE</div>\
         <div>{problems}</div><div>PRIVATE Copyright 2020</div></body></html>"
    )
}

#[test]
fn only_the_problem_is_saved_or_put_in_a_prompt() {
    let text = format!(
        "PRIVATE | Logout\nD. Echo\ntime limit per test\n1 second\n{}Copyright 2020\nPRIVATE\n",
        page("Say it back.", "Print n.", "7")
    );
    for (copied, saved) in [(on_a_site(&html_problem("D", "Echo", 9)), "d.html"), (text, "d.txt")] {
        let sandbox = Sandbox::new();
        sandbox.file("page", &copied).file("d.c", c_echo("")).run("paste d page").exits(0);
        let kept = sandbox.read(saved);
        sandbox.file(saved, &copied);
        for text in [kept, sandbox.run("assist d --prompt").stdout] {
            assert!(text.contains("Say it back.") && !text.contains("PRIVATE"), "{text}");
        }
    }
}

#[test]
fn a_whole_round_is_pasted_with_one_line_for_each_problem() {
    let html = on_a_site(&(html_problem("A", "Low", 9) + &html_problem("B", "High", 99)));
    let text =
        format!("A - Low\n{}B - High\n{}", page("", "Print n.", "7"), page("", "Say n.", "7"));
    for (round, extension) in [(html, "html"), (text, "txt")] {
        let sandbox = Sandbox::new();
        sandbox.file("page", round).file("b.c", c_echo("if (n > 50) n++;"));
        let lines = sandbox.shell("stress paste < page").exits(0).stdout;
        assert_eq!(lines, format!("a.{extension}  Low: 1 sample\nb.{extension}  High: 1 sample\n"));
        assert!(!sandbox.read(&format!("a.{extension}")).contains("High"));
        sandbox.file("b_brute.c", c_echo("")).run("b --seed 1").exits(1).prints("\n51\n");
        sandbox.shell("stress paste z < page").refuses("several problems");
    }
}

#[test]
fn a_page_with_no_letter_needs_a_name() {
    let sandbox = Sandbox::new();
    sandbox.file("page", page("", "Print n.", "7"));
    sandbox.shell("stress paste < page").refuses("stress paste d");
}

#[test]
fn formulas_side_by_side_stay_apart() {
    let page = "<h3>Constraints</h3><p><var>1 \\le N \\le 9</var><p><var>s_i</var> is a lowercase English letter.\
        <h3>Input</h3><pre><var>N</var>\n<var>s_1</var><var>\\ldots</var><var>s_N</var></pre>";
    Sandbox::new().file("d.html", page).run("spec d.html").exits(0).prints("s[N]");
}
