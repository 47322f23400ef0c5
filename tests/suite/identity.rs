//! A failure stays the same failure while it shrinks, and what is claimed of it is true.

use crate::sandbox::*;

const SHRINK: &str =
    "shrink --problem p.spec --reference same.c --input big.in --json --no-self-check";

#[test]
#[ignore = "a slow toolchain"]
fn an_exception_keeps_its_type_and_its_line() {
    let java = "public class A { public static void main(String[] a) {\n\
                int n = new java.util.Scanner(System.in).nextInt();\n\
                if (n >= 50) n = a[n].length();\n\
                if (n >= 5) n = a[n].length();\nSystem.out.println(n / (n - n)); } }";
    let programs = [
        (
            "python3",
            "a.py",
            "n = int(input())\nif n >= 50: [][0]\nif n >= 5: [][0]\n1 // 0",
            "IndexError at a.py:2",
        ),
        (
            "python3",
            "a.py",
            "n = int(input())\n[][0] if n >= 50 else 1 // 0",
            "IndexError at a.py:2",
        ),
        ("javac", "a.java", java, "BoundsException at A.java:3"),
        (
            "cc",
            "a.c",
            &format!("#include <assert.h>\n{}", c_echo("assert(n < 50);\nassert(!n);")),
            "at a.c:9",
        ),
    ];
    let sandbox = Sandbox::with_echo_problem();
    for (_, name, source, words) in programs.into_iter().filter(|(tool, ..)| has(tool)) {
        sandbox.file(name, source).file("big.in", "900\n");
        let failure = sandbox.run(&format!("{SHRINK} {name}")).failure("runtime-error");
        assert_eq!(failure["input"], "50\n");
        assert_mentions(&failure["detail"], words);
    }
}

#[test]
#[ignore = "a slow toolchain"]
fn a_sanitizers_finding_is_kept() {
    let sandbox = Sandbox::with_echo_problem();
    let faults = "volatile int large = 2147483598; large += n;\nvolatile char *volatile p = malloc(1); p[n] = 0;";
    sandbox.file("a.c", c_echo(faults)).file("big.in", "900\n");
    assert_eq!(
        sandbox.run(&format!("{SHRINK} a.c --sanitize")).failure("runtime-error")["input"],
        "50\n"
    );
}

#[test]
fn an_input_that_always_fails_is_not_traded_for_one_that_sometimes_does() {
    let sandbox = Sandbox::with_echo_problem();
    // Counts its runs, and fails two in three of them where it does not always.
    let count = format!("FILE *log = fopen({:?}, \"a\"); fputc(0, log);", sandbox.path("log"));
    let search = format!("{SHRINK} a.c --jobs 1 --cold");
    sandbox.file("a.c", c_echo(&format!("{count} n += n == 900 || ftell(log) % 3;")));
    let ran = sandbox.file("big.in", "900\n").run(&search).notes("did not fail again on ");
    assert_eq!(ran.failure("wrong-answer")["input"], "900\n");

    let failure = sandbox.file("log", "").file("big.in", "800\n").run(&search).failure("flaky");
    assert_mentions(&failure["detail"], " runs, and a pass on the rest");
}

#[test]
fn a_claim_about_the_ends_of_ranges_holds_for_counts_and_letters_too() {
    let sandbox = Sandbox::new();
    let problems = [
        (
            "n k\na[n-k]\nwhere 1 <= k <= n <= 50; 0 <= a <= 1",
            "3 1\n0 0\n",
            "grep -c -e '^50 50' -e '^3 1$'",
            "50 50\n\n",
        ),
        ("s[1..9]\nwhere s in [a-z]", "aaa\n", "grep -c -e '^z$' -e aaa", "z\n"),
    ];
    sandbox.file("same.c", "int puts(const char *); int main(void) { puts(\"0\"); }");
    for (spec, input, command, smallest) in problems {
        sandbox.file("p.spec", spec).file("big.in", input);
        let failure =
            sandbox.run(&format!("{SHRINK} --command \"{command}; true\"")).failure("wrong-answer");
        assert_eq!(failure["input"], smallest);
    }
}
