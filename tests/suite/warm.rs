//! Warm start never changes a verdict.

use crate::languages::JAVA;
use crate::sandbox::*;

#[test]
fn every_case_sees_fresh_state() {
    let java = JAVA.replace("public static", "static int calls; public static");
    let programs = [
        ("cc", "a.c", c_echo("static int calls; n += calls++;")),
        ("cc", "b.c", "#include <stdio.h>\nint read, write, fork;\n\
            __attribute__((constructor(101))) void early(void) { scanf(\"%d\", &read); }\n\
            int main(void) { printf(\"%d\", read); }".to_owned()),
        ("python3", "a.py", "import math, sys\nprint(int(input()) + hasattr(math, 'seen') + len(sys.argv) - 1)\nmath.seen = 1".to_owned()),
        ("javac", "a.java", java.replace("FAULT", "n += calls++ + a.length;")),
    ];
    let sandbox = Sandbox::with_echo_problem();
    for (_, name, source) in programs.into_iter().filter(|(tool, ..)| has(tool)) {
        sandbox.file(name, source).echo(name).passes();
    }
}

#[test]
fn cases_share_one_started_program_unless_cold() {
    let sandbox = Sandbox::with_echo_problem();
    // The address of main's frame is chosen at random for each start, and kept by a fork.
    let log = format!("fprintf(fopen({:?}, \"a\"), \"%p\\n\", (void *)&n);", sandbox.path("log"));
    sandbox.file("a.c", c_echo(&log));
    let starts = |how: &str| {
        sandbox.file("log", "").echo(&format!("a.c --jobs 1 {how}")).passes();
        sandbox.read("log").lines().collect::<std::collections::HashSet<_>>().len()
    };
    let (warm, cold) = (starts(""), starts("--cold"));
    assert!(warm < 12 && (cold > 50 || cold == 1), "{warm} {cold}");
}

#[test]
fn unseeded_generators_differ_from_case_to_case() {
    let generators = [
        ("python3", "gen.py", "import random\nprint(random.randrange(10**9))"),
        ("pypy3", "gen.pypy", "import random\nprint(random.randrange(10**9))"),
        (
            "javac",
            "gen.java",
            "class G { public static void main(String[] a) { System.out.println((int) (Math.random() * 1e9)); } }",
        ),
    ];
    for (_, name, source) in generators.into_iter().filter(|(tool, ..)| has(tool)) {
        let sandbox = Sandbox::with_echo_problem();
        let search = "--name p --reference same.c --command 'tee -a log' --iters 40 --json";
        sandbox.file(name, source).run(&format!("--generator {name} {search}")).passes();
        assert!(sandbox.read("log").lines().collect::<std::collections::HashSet<_>>().len() > 38);
    }
}

#[test]
#[ignore = "a slow toolchain"]
fn what_a_shared_jvm_cannot_serve_still_passes() {
    if has("javac") {
        let sandbox = Sandbox::with_echo_problem();
        let raw = "new java.io.FileInputStream(java.io.FileDescriptor.in)";
        let programs = [
            JAVA.replace("FAULT", "System.out.println(n); System.exit(0);"),
            JAVA.replace("System.in", raw).replace("FAULT", "new java.io.FileInputStream(java.io.FileDescriptor.in).close();"),
            JAVA.replace("FAULT", "int m = n; new Thread(null, () -> System.out.println(m), \"\", 1 << 26).start(); if (n > 0) return;"),
        ];
        for program in programs {
            sandbox
                .file("a.java", program)
                .run(&format!("{} a.java", ECHO.replace("60", "12")))
                .exits(0);
        }
    }
}

#[test]
fn a_program_that_fails_only_warm_carries_on_cold_with_a_note() {
    let sandbox = Sandbox::with_echo_problem();
    for when in ["1", "n > 3"] {
        sandbox.file("a.c", c_echo(&format!("n += {when} && getenv(\"_TRESS_WARM\");")));
        sandbox.echo("a.c").exits(0).notes("runs cold");
    }
}

#[test]
fn a_failure_that_warm_start_would_hide_is_found() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("n += !getenv(\"_TRESS_WARM\");"));
    assert_eq!(sandbox.echo("a.c").failure("wrong-answer")["input"], "1\n");
}

#[test]
fn a_generator_that_is_seeded_by_an_address_varies_as_it_would_cold() {
    let sandbox = Sandbox::with_echo_problem();
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n\
                     int main(void) { srand((long)malloc(1) >> 12); printf(\"%d\\n\", rand()); }";
    let distinct = |how: &str| {
        let search =
            "--generator gen.c --name p --reference same.c --command cat --iters 60 --json";
        sandbox.file("gen.c", generator).run(&format!("{search} {how}")).json()["distinct"].as_u64()
    };
    // Where addresses are not random, there is nothing to hide.
    assert!(distinct("") > Some(50) || distinct("--cold") == Some(1));
}

#[test]
fn forks_do_not_all_share_one_hash_seed() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        let log = format!("print(hash('a'), file=open({:?}, 'a'))", sandbox.path("log"));
        sandbox.file("a.py", format!("{log}\nprint(input())"));
        let mut search = sandbox.stress(&format!("{} a.py --jobs 1", ECHO.replace("60", "300")));
        Ran::of(search.env_remove("PYTHONHASHSEED")).passes();
        assert!(sandbox.read("log").lines().collect::<std::collections::HashSet<_>>().len() > 6);
    }
}
