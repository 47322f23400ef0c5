//! Brute forces as students write them: a right solution is never blamed for what they get wrong.

use crate::sandbox::*;

const SEARCH: &str = "d --seed 1 --iters 300 --no-self-check";

/// Reads `n` and `a`, whose values add up to `sum`, and prints that after doing `middle` on line 6.
pub fn c_sum(array: &str, middle: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\nlong long sum; {array};\nint main(void) {{ int n; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ long long x; scanf(\"%lld\", &x); a[i] = x; sum += a[i]; }}\n\
         {middle}\nprintf(\"%lld\\n\", sum); }}\n"
    )
}

pub const ROOMY: &str = "long long a[1000]";

/// A problem whose answer is the sum of an array, with a right solution.
pub fn sums(most: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", format!("n\na[n]\nwhere 1 <= n <= 1000; 1 <= a <= {most}"));
    sandbox.file("d.c", c_sum(ROOMY, ""));
    sandbox
}

#[track_caller]
fn assert_has_met_its_reach(sandbox: &Sandbox, how: &str) {
    sandbox.run(&format!("{SEARCH} -v")).exits(0).notes(how);
    assert!(!sandbox.path("corpus/d").exists() || sandbox.cases("corpus/d").is_empty());
}

#[test]
fn a_reference_that_gives_up_on_large_inputs_is_trusted_below_them() {
    let sandbox = sums("1e18 / 1000");
    let flaws = [
        (ROOMY, "assert(n <= 20);", "it fails (SIGABRT"),
        (ROOMY, "if (n > 20) return 0;", "it prints nothing"),
        (ROOMY, "if (n > 20) return 1;", "it fails (exit code 1"),
        ("int a[1000]", "", "does not fit in an int"),
        (
            ROOMY,
            "int low = 0; for (int i = 0; i < n; i++) if (a[i] > 2e9) return 0; else low += a[i]; sum = low;",
            "it prints nothing",
        ),
        (
            ROOMY,
            "sum = 0; for (int i = 0; i < n; i++) if ((1 << n) > 1 << i || i > 7) sum += a[i];",
            "overflow at ./d_brute.c:6",
        ),
        (
            ROOMY,
            "static volatile long long b[12], c[12]; volatile int most = n; for (int i = 0; i < most && i < 20; i++) b[i] = a[i]; sum += n > 12 && c[0] >= 0;",
            "out of bounds at ./d_brute.c:6",
        ),
    ];
    for (array, middle, how) in flaws {
        assert_has_met_its_reach(sandbox.file("d_brute.c", c_sum(array, middle)), how);
    }
}

#[test]
fn a_fault_within_its_reach_is_still_proved() {
    let sandbox = sums("1e9");
    sandbox.file(
        "d_brute.c",
        c_sum(ROOMY, "sum = 0; int low = 0; while (n--) low += (int) a[n]; sum = low;"),
    );
    assert_has_met_its_reach(&sandbox, "overflow at ./d_brute.c:6");
    sandbox.file("d.c", c_sum(ROOMY, "sum += n > 14;"));
    let failure = sandbox.run(&format!("{SEARCH} --json")).failure("wrong-answer");
    assert_eq!((&failure["expected"], &failure["actual"]), (&"15".into(), &"16".into()));
}

#[test]
fn a_shift_that_wraps_round_unseen_is_told_by_the_slow_inputs_below_it() {
    let sandbox = Sandbox::new();
    sandbox.file("d.spec", "n\nwhere 1 <= n <= 31").file("d.c", c_echo("")).file("in.txt", "31");
    let masks = "volatile int most = 0; for (int mask = 0; mask < 1 << n; mask++) most = 32 - __builtin_clz(mask | 1); n = most;";
    sandbox.file("d_brute.c", c_echo(masks));
    sandbox
        .run("shrink d --input in.txt --no-self-check -v")
        .exits(2)
        .notes("and yet answers at once");
    assert!(!sandbox.path("corpus").exists());
}

#[test]
#[ignore = "a slow toolchain"]
fn a_java_reference_overflows_in_its_arrays_and_results_too() {
    if has("javac") {
        let source = "import java.util.*;\npublic class Main { static final int ONE = 3 - 2; static int[] best = new int[2];\n\
            static int total(int[] a, int at) { if (at == a.length) return (int) 0L;\n\
            return a[at] /* + */ + total(a, at + ONE); }\n\
            public static void main(String[] words) { Scanner in = new Scanner(System.in); int[] a = new int[in.nextInt()];\n\
            for (int i = 0; i < a.length; ) a[i++] += in.nextInt(); char c = 'a' + 1; switch (c) { case 'a' + ONE: default: }\n\
            best[ONE << 0] += (int) (1L * total(a, 0)); System.out.println(\"\" + best[1]); } }";
        assert_has_met_its_reach(
            sums("1e9").file("d_brute.java", source),
            "overflow at ./d_brute.java:4",
        );
    }
}

#[test]
fn a_reference_that_fails_on_a_tiny_input_is_named_with_its_line() {
    let sandbox = sums("1e9");
    let flaws = [
        ("sum += a[n - 3] + (n == 2);", "out of bounds at ./d_brute.c:6"),
        ("sum /= n - 2 ? 1 : getchar() - 10;", "division by zero at ./d_brute.c:6"),
        ("assert(n != 2);", "at ./d_brute.c:6"),
    ];
    for (middle, cause) in flaws {
        sandbox.file("d_brute.c", c_sum(ROOMY, middle)).run(SEARCH).refuses(cause);
    }
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn a_sample_may_be_beyond_a_reference_unless_it_answers_larger_inputs() {
    let sandbox = sums("1e9");
    sandbox.file("d_1.in", format!("12\n{}\n", ["1"; 12].join(" "))).file("d_1.ans", "12\n");
    sandbox.file("d_brute.c", c_sum(ROOMY, "assert(n <= 10);")).run(SEARCH).exits(0);
    sandbox.file("d_brute.c", c_sum(ROOMY, "assert(n != 12 || sum != 12);"));
    sandbox.run(SEARCH).refuses("answers larger inputs, and yet on ./d_1.in");
    sandbox.file("d_brute.c", c_sum(ROOMY, "sum += n == 12;"));
    sandbox.run(SEARCH).refuses("but the sample's answer is\n12");
}

#[test]
fn an_overflow_that_both_programs_share_is_the_solutions_fault() {
    let sandbox = sums("1e9");
    let narrow = c_sum(ROOMY, "int low = 0; while (n--) low += (int) a[n]; sum = low;");
    sandbox.file("d.c", &narrow).file("d_brute.c", &narrow);
    let failure = sandbox.run("d --seed 1 --iters 60 --json").failure("wrong-answer");
    assert_mentions(&failure["cause"]["message"], "overflow at d.c:6");
    assert!(failure["expected"].is_null(), "{failure}");
}

#[test]
fn a_reference_may_overflow_in_a_hash() {
    let sandbox = sums("1e9");
    let hash =
        "volatile long long hash = sum; for (int at = 0; at < 9; at++) hash = hash * 1000003 + at;";
    sandbox.file("d_brute.c", c_sum(ROOMY, hash)).file("d.c", c_sum(ROOMY, "sum += n == 2;"));
    sandbox.file("d_1.in", "1\n7\n").file("d_1.ans", "7\n");
    assert_eq!(
        sandbox.run(&format!("{SEARCH} --json")).failure("wrong-answer")["input"],
        "2\n1 1\n"
    );
}
