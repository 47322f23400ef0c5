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
            "<h2>Input</h2><p>The only line contains n (1 ≤ n ≤ 9).<h2>Examples</h2>\
             <table><tr><th>stdin<th>stdout<tr><td><pre>3</pre><td><pre>27</pre></table>",
        ),
    ];
    for (name, table) in tables {
        let sandbox = Sandbox::new();
        sandbox.file(name, table).file("d.c", c_echo("n *= 3;"));
        sandbox.run(RUN).exits(1).prints("on sample 1").prints("27");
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
        page("", "Print a multiple of n.", "21\nNote\n14 would also be accepted."),
    ];
    for page in pages {
        folder(&page, "print(input())").run(RUN).exits(2).prints("[no-checker]");
    }
    let page = page("", "Print 3n. Do not print any spaces.", "21");
    folder(&page, "print(input())").run(RUN).exits(1);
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
    let page = "Input\nThe first line contains n (1 ≤ n ≤ 9).\nOutput\nPrint n.\n\
        Sample Input\n2 x\n#.# 1.5.2\n7\nq q q q\n.\nSample Output\n2\n";
    let sandbox = folder(page, "print(input()[0])");
    let ran = sandbox.run(RUN).exits(2);
    assert!(!ran.stdout.contains("WRONG"), "{}", ran.stdout);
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
