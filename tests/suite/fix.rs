//! `stress fix` offers only an edit that has survived a search, and otherwise the next best things.

use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::*;

/// The hour lifts the hunt's own half minute, which a busy machine would use up before an edit's turn.
const UNHURRIED: &str = "fix d --seed 1 --time 1h";
const FIX: &str = "fix d --seed 1 --time 1h --iters 300 --size small --no-self-check";
const SPEC: &str = "n k\na[n]\nwhere 1 <= n <= 8; 1 <= k <= 9; 1 <= a <= 9";
const READ: &str = "n, k = map(int, input().split())\na = list(map(int, input().split()))\n";

/// The problem is to count the numbers that are at least k.
fn with_solution(name: &str, source: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", SPEC).file(name, source);
    sandbox.file("d_brute.py", format!("{READ}print(sum(x >= k for x in a))\n"));
    sandbox
}

fn fix_of(sandbox: &Sandbox) -> Value {
    sandbox.run(&format!("{FIX} --json")).exits(1).json()["fix"].take()
}

#[test]
fn a_script_gets_the_edit_that_a_person_would_write_and_is_left_as_it_is() {
    let source =
        format!("{READ}count = 0\nfor x in a:\n    if x > k:\n        count += 1\nprint(count)\n");
    let sandbox = with_solution("d.py", &source);
    sandbox.run("d --iters 300").exits(1).prints("\nFix     ").prints("stress fix d\n");
    let fix = fix_of(&sandbox);
    assert_eq!(
        [&fix["line"], &fix["before"], &fix["after"]],
        [&json!(5), &json!("    if x > k:"), &json!("    if x >= k:")]
    );
    assert_eq!(fix["cases"], 300);
    assert!(
        fix["others"].as_array().unwrap().iter().any(|other| other["after"] == "    if x + 1 > k:")
    );
    assert_eq!((sandbox.read("d.py"), sandbox.cases("corpus/d").len()), (source, 1));
}

#[test]
fn the_edit_that_was_offered_is_tried_first_when_it_is_applied() {
    let source = format!("{READ}print(sum(x > k for x in a))  # the offer is remembered\n");
    let sandbox = with_solution("d.py", &source).with_own_cache();
    assert_eq!(fix_of(&sandbox)["line"], 3);
    let again = sandbox.run(&format!("{FIX} --apply -v")).exits(0);
    assert!(again.notes("the edit that was offered before goes first").stdout.contains("x >= k"));
}

#[test]
fn a_list_that_the_last_test_case_has_filled_is_cleared() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "t\nt cases:\n    x\nwhere 1 <= t <= 5; 1 <= x <= 99");
    let program = |head: &str| {
        format!(
            "seen = []\nfor _ in range(int(input())):\n    {head}x = int(input())\n    seen.append(x * x)\n    seen.append(x)\n    print(sum(seen))\n"
        )
    };
    sandbox.file("d.py", program("")).file("d_brute.py", program("seen = []; "));
    assert_eq!(fix_of(&sandbox)["after"], "    seen.clear(); x = int(input())");
}

#[test]
fn a_short_input_that_is_rightly_slow_does_not_refute_the_fix() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 300").file("corpus/d/mine.in", "5\n");
    let slow = "import time\nn = int(input())\nstart = time.process_time()\n\
        while n == 300 and time.process_time() < start + 0.7: pass\n";
    sandbox.file("d.py", format!("{slow}print(n > 5)\n"));
    sandbox.file("d_brute.py", "print(int(input()) >= 5)\n");
    assert_eq!(fix_of(&sandbox)["after"], "print(n >= 5)");
}

#[test]
fn applying_changes_only_that_line_and_keeps_a_copy() {
    let source = format!("\u{feff}# 별\n{READ}print(sum(x > k for x in a))").replace('\n', "\r\n");
    let sandbox = with_solution("d.py", &source);
    // An untidy saved case is tidied for the mended source too.
    sandbox.file("corpus/d/mine.in", "Sample Input 1\r\n2, 5\r\n1, 9");
    let ran = sandbox.run(&format!("{FIX} --apply")).exits(0).prints("evidence and not proof");
    assert!(
        ran.stdout.starts_with("FIXED line 4 of d.py; the old source is in d.py.bak"),
        "{ran:?}"
    );
    assert_eq!(
        [sandbox.read("d.py"), sandbox.read("d.py.bak")],
        [source.replace('>', ">="), source]
    );
    let again = sandbox.run(&format!("{FIX} --apply --json")).exits(0).json();
    assert!(again["fix"].is_null() && !sandbox.path("d.py.bak.bak").exists());
}

#[test]
fn an_edit_that_only_suits_the_saved_case_is_refuted_and_one_that_loops_is_stopped() {
    let body = "count = i = 0\nwhile i < n:\n    count += a[i] >= k\n    i += 1\nprint(count + (n == 7 and k == 3))\n";
    let sandbox = with_solution("d.py", format!("{READ}{body}"));
    sandbox.file("corpus/d/mine.in", "7 3\n1 1 1 1 1 1 1\n");
    let fix = fix_of(&sandbox);
    sandbox.file(
        "d.py",
        sandbox
            .read("d.py")
            .replace(fix["before"].as_str().unwrap(), fix["after"].as_str().unwrap()),
    );
    sandbox.run("d --seed 7 --iters 3000 --size small").exits(0);
    assert_eq!(sandbox.cases("corpus/d").len(), 1);
}

#[test]
fn in_cpp_an_argument_of_a_macro_is_edited_and_what_does_not_compile_is_dropped() {
    if !has("g++") {
        return;
    }
    let source = "#include <cstdio>\n#define rep(i, n) for (int i = 0; i < (n); i++)\n\
        #define READ(x) int x; scanf(\"%d\", &x)\nvoid add(int &to, bool is) { to += is; }\n\
        int main(int c, char **) {\n  if (c > 1) return 1;\n  READ(n); READ(k);\n  int count = 0;\n  rep(i, n - 1) {\n    READ(x);\n\
        add(count, x >= k);\n  }\n  printf(\"%d\\n\", count);\n}\n";
    assert_eq!(fix_of(&with_solution("d.cpp", source))["after"], "  rep(i, n) {");
}

#[test]
fn in_c_a_global_that_is_too_small_is_mended_with_no_reference() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 50");
    let main =
        "int main(void) {\nint n; scanf(\"%d\", &n);\nseen[n]++;\nprintf(\"%d\\n\", seen[n]);\n}\n";
    sandbox.file("d.c", format!("#include <stdio.h>\nint seen[50];\n{main}"));
    let ran = sandbox.run(&format!("{UNHURRIED} --iters 300 --apply")).exits(0);
    assert!(ran.prints("No answer has been compared").stdout.starts_with("EDITED line 2"));
    assert!(sandbox.read("d.c").contains("int seen[55];"));
}

#[test]
fn with_no_reference_a_number_that_is_no_size_is_not_changed_to_silence_a_check() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 50");
    sandbox.file("d.c", c_echo("int *a = calloc(n, sizeof n);\nif (n > 40) n += a[n];"));
    let report =
        sandbox.run(&format!("{UNHURRIED} --iters 300 --no-reference --json")).exits(1).json();
    assert!(
        report["failures"][0]["cause"]["kind"] == "out-of-bounds" && report["fix"].is_null(),
        "{report}"
    );
}

#[test]
#[ignore = "Java is built four times"]
fn java_is_edited_in_one_jvm_though_edits_loop_and_the_program_exits() {
    if !has("javac") {
        return;
    }
    let source = "import java.util.Scanner;\npublic class Main {\n\
        static int read(Scanner in) {\nbyte sign = 1;\nwhile (true) {\nif (!in.hasNextInt()) continue;\nreturn sign * in.nextInt();\n}\n}\n  public static void main(String args[]) {\n\
        Scanner in = new Scanner(System.in);\nint n = in.nextInt(), k = in.nextInt(), count = args.length, i = 0;\n\
        int[] a = new int[n];\nfor (int j = 0; j < n; j++) a[j] = read(in);\n\
        while (i < n) {\nif (a[i] >= n) count++;\ni++;\n}\nSystem.out.println(count);\nSystem.exit(0);\n}\n}\n";
    let ran = with_solution("d.java", source)
        .run(&format!("{UNHURRIED} --iters 40 --size small --no-self-check --json -v"));
    assert!(!ran.stderr.contains(", 0 do not compile"), "{ran:?}");
    assert_eq!(ran.json()["fix"]["after"], "if (a[i] >= k) count++;", "{ran:?}");
    ran.exits(1);
}

#[test]
fn where_no_edit_mends_it_the_closest_lines_and_a_passing_neighbour_are_shown() {
    let body =
        "b = set(a)\nlarge = [x for x in b if x > k]\nif n > 99:\n    n += 1\nprint(len(large))\n";
    let sandbox = with_solution("d.py", format!("{READ}{body}"));
    let report = sandbox.run(&format!("{FIX} --apply --json")).exits(1).json();
    assert!(report["fix"].is_null() && report["suspect_lines"][0] == 4, "{report}");
    assert!(!report["suspect_lines"].as_array().unwrap().contains(&json!(6)), "{report}");
    assert_ne!(report["near"], report["failures"][0]["input"]);
    sandbox.file("near.txt", report["near"].as_str().unwrap());
    sandbox.run("shrink d near.txt").exits(0);
    assert!(!sandbox.path("d.py.bak").exists());
}

#[test]
fn what_cannot_be_mended_gets_one_sentence_and_is_not_advertised() {
    let wrong = format!("{READ}print(sum(x > k for x in a))\n");
    let sandbox = with_solution("d.py", &wrong);
    let command = "--problem d.spec --reference d_brute.py --iters 99 --command 'python3 d.py'";
    sandbox
        .run(&format!("fix {command}"))
        .exits(1)
        .prints("No edit was tried: python3 d.py is not a source");
    sandbox.file("d_1.in", "1 1\n1\n").file("d_1.ans", "1\n");
    let alone = "d --no-reference --fresh";
    assert!(!sandbox.run(alone).exits(1).stdout.contains("stress fix"));
    sandbox.run(&format!("fix {alone}")).exits(1).prints("so write a brute force as d_brute.py.");
    with_solution("d.py", format!("import os\nwords = 'true'\nos.system(words)\n{wrong}"))
        .run(FIX)
        .exits(1)
        .prints("No edit was tried: line 3 runs a command");
    let sandbox = with_solution("d.py", &wrong);
    sandbox.file("d.spec", format!("{SPEC}\nunread \"The numbers are lucky.\""));
    sandbox.run(FIX).doubts("No edit was tried: this is only a suspect");
}

#[test]
fn an_interruption_shows_the_best_edit_so_far_and_writes_nothing() {
    let source = format!("{READ}print(sum(x > k for x in a))\n");
    let sandbox = with_solution("d.py", &source);
    let [out, log] = [".tmp/out", ".tmp/log"].map(|name| File::create(sandbox.path(name)).unwrap());
    let mut command = sandbox.stress("fix d --apply --time 1h --size small -v");
    let mut fixing = command.stdout(out).stderr(log).spawn().unwrap();
    wait_until("a survivor", || sandbox.read(".tmp/log").contains("an edit has survived"));
    sandbox.shell(&format!("kill -INT {}", fixing.id())).exits(0);
    assert_eq!(fixing.wait().unwrap().code(), Some(130));
    let report = sandbox.read(".tmp/out");
    assert!(report.contains("NO EDIT has earned a pass") && report.contains("x >= k"), "{report}");
    assert_eq!(sandbox.read("d.py"), source);
}

#[test]
fn a_loop_that_never_ends_is_mended() {
    let body = "a.sort()\nlow, high = -1, n - 1\nwhile low < high:\n    middle = (low + high) // 2\n\
        \x20   if a[middle] < k:\n        low = middle\n    else:\n        high = middle - 1\nprint(n - 1 - low)\n";
    let sandbox = with_solution("d.py", format!("{READ}{body}"));
    sandbox.file("corpus/d/mine.in", "2 5\n1 1\n");
    let report = sandbox.run(&format!("{FIX} --time-limit 300ms --json")).exits(1).json();
    assert_eq!(report["failures"][0]["verdict"], "time-limit");
    assert_eq!(report["fix"]["after"], "    middle = (low + high + 1) // 2");
}

#[test]
fn a_solution_that_talks_to_an_interactor_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "secret\nwhere 1 <= secret <= 16");
    let judge = "import sys\nsecret = int(open(sys.argv[1]).read())\nfor _ in range(5):\n    sign, x = input().split()\n\
        \x20   if sign == '!':\n        sys.exit(int(x) != secret)\n    print(int(secret <= int(x)), flush=True)\nsys.exit(1)\n";
    let solution = "low, high = 1, 16\nwhile low < high:\n    middle = (low + high) // 2\n    print('?', middle, flush=True)\n\
        \x20   if input() == '1':\n        high = middle - 1\n    else:\n        low = middle + 1\nprint('!', low, flush=True)\n";
    sandbox.file("d_interactor.py", judge).file("d.py", solution);
    let report = sandbox.run(&format!("{UNHURRIED} --json")).exits(1).json();
    assert_eq!(report["fix"]["after"], "        high = middle", "{report}");
}

#[test]
fn a_branch_that_the_counterexample_skips_can_be_made_to_run() {
    let body = "count = 0\nfor x in a:\n    if x == k:\n        print(end='')\n    elif x >= k:\n        count += 1\nprint(count)\n";
    let sandbox = with_solution("d.py", format!("{READ}{body}"));
    let fix = fix_of(&sandbox);
    let all = [&[fix.clone()][..], fix["others"].as_array().unwrap()].concat();
    assert!(all.iter().any(|edit| edit["after"] == "    if x >= k:"), "{fix}");
}

#[test]
fn an_input_that_breaks_a_promise_and_crashes_both_programs_refutes_no_edit() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "a b\nwhere 0 <= a <= 999; 0 <= b <= 999\nunread \"The number b is not a multiple of 100.\"");
    let program = "a, b = map(int, input().split())\nprint(a // (b % 100))\n";
    sandbox.file("d.py", program.replace("//", "/")).file("d_brute.py", program);
    sandbox.file("d_1.in", "7 2\n").file("d_1.ans", "3\n");
    sandbox.run(FIX).exits(1).prints("after         print(a // (b % 100))");
}
