//! Checkers as judges run them.

use crate::sandbox::*;

/// `body` sees the input `n`, the output `got`, and the file `out` just after that.
fn checker(body: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\nint main(int c, char **v) {{ int n, got = 0; \
         fscanf(fopen(v[1], \"r\"), \"%d\", &n); FILE *out = fopen(v[2], \"r\"); \
         fscanf(out, \"%d\", &got); {body} }}"
    )
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("right.c", c_echo("")).file("wrong.c", c_echo("n += n > 2;"));
    sandbox
}

#[test]
fn a_partial_score_or_a_failed_assert_is_a_wrong_answer() {
    let sandbox = sandbox();
    let rejections = [
        r#"if (got != n) fputs("points 0.5 half\n", stderr); return got != n ? 7 : 0;"#,
        r#"fprintf(stderr, "points %d\n", got != n ? 40 : 100); return 7;"#,
        r#"if (got != n) fputs("partially correct (0) no\n", stderr); return 0;"#,
        r#"if (got != n) fputs("partially correct (3) no\n", stderr); return got != n ? 3 : 0;"#,
        "assert(got == n);",
    ];
    for body in rejections {
        sandbox.file("c.c", checker(body)).echo("--checker c.c right.c").passes();
        assert_eq!(sandbox.echo("--checker c.c wrong.c").failure("wrong-answer")["input"], "3\n");
    }
}

#[test]
fn a_python_checker_rejects_by_assert_and_breaks_by_any_other_exception() {
    if has("python3") {
        let sandbox = sandbox();
        let start = "import sys\nn, got = (int(open(name).read()) for name in sys.argv[1:3])\n";
        sandbox.file("c.py", format!("{start}assert n == got, 'not n'"));
        assert_mentions(
            &sandbox.echo("--checker c.py wrong.c").failure("wrong-answer")["detail"],
            "not n",
        );
        sandbox.file("c.py", format!("{start}[0][got - n]"));
        sandbox.echo("--checker c.py wrong.c").refuses("IndexError").notes("fail an assert");
    }
}

#[test]
fn a_testlib_checker_may_insist_on_either_ending_and_a_kattis_one_sees_the_output_untouched() {
    let sandbox = sandbox();
    sandbox.file("blank.c", c_echo("printf(\"%d \\n\\n\", n); return 0;"));
    for end in ["getc(out) != EOF", "getc(out) != 10 || getc(out) != EOF"] {
        sandbox.file("c.c", checker(&format!("return got != n || {end};")));
        sandbox.echo("--checker c.c blank.c").passes();
        sandbox.echo("--checker c.c wrong.c").failure("wrong-answer");
    }
    sandbox.file("k.c", c_echo("return getchar() == 10 ? 42 : 43;"));
    sandbox.echo("--checker k.c --protocol kattis blank.c").failure("wrong-answer");
}

#[test]
fn kattiss_default_comparison_ignores_case() {
    let sandbox = sandbox();
    sandbox.file("same.c", c_echo("puts(\"YES\");")).file("a.c", c_echo("puts(\"Yes\");"));
    sandbox.echo("a.c --protocol kattis").passes();
    sandbox.echo("a.c").failure("wrong-answer");
}

#[test]
#[ignore = "it waits out many time limits"]
fn a_checker_that_needs_no_answer_judges_what_the_reference_cannot() {
    let sandbox = sandbox();
    sandbox.file("same.c", c_echo("for (volatile int spin = n > 1; spin;) {}"));
    let search = "--checker c.c --time-limit 50ms";
    sandbox.file("c.c", checker("return got != n;")).echo(&format!("{search} right.c")).passes();
    // Each edit waits for the reference to time out, so a hurried shrink can end by the clock.
    let failure = sandbox.echo(&format!("{search} wrong.c --thorough")).failure("wrong-answer");
    assert!(failure["input"] == "3\n" && failure["expected"].is_null(), "{failure}");

    sandbox.file("c.c", checker("n = 0; fscanf(fopen(v[3], \"r\"), \"%d\", &n); return got != n;"));
    let report = sandbox.echo(&format!("{search} right.c")).exits(0).json();
    assert_eq!(kinds(&report), ["mostly-unjudged"]);
}
