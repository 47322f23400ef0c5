//! `stress slowest`, and what a time-out's report says of its family.

use crate::sandbox::*;

/// Insertion sort, which is quadratic unless the array is nearly sorted.
fn sorting(most: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("p.spec", format!("n\na[n]\nwhere 1 <= n <= {most}; 1 <= a <= 1e9"));
    sandbox.file(
        "sort.c",
        "#include <stdio.h>\nvolatile int a[400001];\nint main(void) { int n, x, j; scanf(\"%d\", &n); \
         for (int i = 0; i < n; i++) { scanf(\"%d\", &x); for (j = i; j && a[j - 1] > x; j--) a[j] = a[j - 1]; \
         a[j] = x; } printf(\"%d\\n\", a[0]); }",
    );
    sandbox
}

#[test]
fn the_costliest_case_can_be_printed_again_and_nothing_is_saved() {
    let sandbox = sorting("2000");
    let slowest = "slowest --problem p.spec sort.c --seed 1 --iters 12";
    let report = sandbox.run(&format!("{slowest} --json")).exits(0).json();
    assert!(report["time"].is_f64() && report["unjudged"] == 12);
    assert!(report["input"].as_str().unwrap().len() > 2_000);

    let ran = sandbox
        .run(slowest)
        .exits(0)
        .prints("SLOWEST is case")
        .prints("12 cases, 0 with an answer")
        .prints("in small");
    let command = ran.stdout.lines().find_map(|line| line.strip_prefix("Print")).unwrap();
    let printed = sandbox.shell(command).exits(0);
    assert!(ran.stdout.contains(&printed.stdout[..40]));
    assert!(!sandbox.path("corpus").exists());
}

#[test]
#[ignore = "a long search"]
fn a_time_out_is_saved_and_shown_with_a_small_input_of_its_family() {
    let sandbox = sorting("4e5");
    let ran = sandbox.run("slowest --problem p.spec sort.c --seed 1 --time-limit 200ms").exits(1);
    ran.prints("TIME LIMIT")
        .prints("Saved")
        .prints("shape     a: ")
        .prints("in small")
        .prints("slowest --seed 1");
}

#[test]
fn a_generator_that_repeats_itself_is_a_warning_here_too() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("gen.c", "#include <stdio.h>\nint main(void) { puts(\"7\"); }");
    let slowest = "slowest --generator gen.c same.c --name p --iters 300 --json";
    let report = sandbox.run(slowest).exits(0).json();
    assert_eq!(report["warnings"][0]["kind"], "repeated-inputs");
    assert!(report["input"] == "7\n" && report["growth"].is_null());
}
