//! What real solutions do, and the verdict that each gets, warm and cold.

use serde_json::Value;

use crate::sandbox::*;

fn passes(middle: &str) {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo(middle));
    both_ways(|how| sandbox.echo(&format!("a.c {how}")).passes());
}

/// The program does `fault` from 5 up, so that is where shrinking must end.
fn fails(fault: &str, flags: &str, verdict: &str, check: impl Fn(&Value)) {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo(&format!("if (n >= 5) {{ {fault} }}")));
    both_ways(|how| {
        let failure = sandbox.echo(&format!("a.c {flags} {how}")).failure(verdict);
        assert_eq!(failure["input"], "5\n");
        check(&failure);
    });
}

#[test]
fn the_judges_macros_are_defined() {
    passes(
        "#if !defined ONLINE_JUDGE || !defined BOJ\nfreopen(\"input.txt\", \"r\", stdin); n = 0;\n#endif",
    );
}

#[test]
fn deep_recursion_and_large_local_arrays_have_room() {
    let sandbox = Sandbox::with_echo_problem();
    let deep = "int deep(int d) { volatile char pad[40]; pad[0] = 0; return d ? deep(d - 1) + pad[0] : 0; }\n";
    let local = "volatile char local[12 << 20]; local[0] = 0; n += deep(1000000) + local[0];";
    sandbox.file("a.c", deep.to_owned() + &c_echo(local));
    both_ways(|how| {
        let line = format!("stress {} a.c {how}", ECHO.replace("60", "6"));
        sandbox.shell(&line).passes();
        sandbox.shell(&format!("ulimit -s 100000; {line}")).passes();
    });
}

#[test]
fn odd_names_and_line_ends_never_reach_a_shell() {
    let sandbox = Sandbox::with_echo_problem();
    for name in ["2438 - 별 찍기.c", "-o.c", "$(touch pwned) `x` 'q' #{out}.c"] {
        sandbox.file(name, c_echo("").replace('\n', "\r\n"));
        both_ways(|how| {
            Ran::of(sandbox.stress(&format!("{ECHO} {how} --")).arg(name)).passes();
        });
    }
    assert!(!sandbox.path("pwned").exists());
}

#[test]
fn untidy_output_and_a_flood_of_stderr_are_no_fault() {
    passes("printf(\"\\r\\n  %d \\t\\r\\n \", n); return 0;");
    passes("static char noise[10 << 20]; if (n == 1) fwrite(noise, 1, sizeof noise, stderr);");
}

#[test]
fn a_program_need_not_read_a_large_input() {
    let sandbox = Sandbox::new();
    sandbox.file("p.spec", "n\na[400000]\nwhere 1 <= n <= 9; 1e9 <= a <= 2e9");
    sandbox.file("same.c", c_echo("")).file("a.c", c_echo("fclose(stdin);"));
    both_ways(|how| sandbox.run(&format!("{} a.c {how}", ECHO.replace("60", "2"))).passes());
}

#[test]
fn no_output_or_binary_output_is_a_wrong_answer() {
    fails("return 0;", "", "wrong-answer", |failure| assert_eq!(failure["actual"], ""));
    fails("puts(\"\\xff\\x1b[2J\");", "", "wrong-answer", |failure| {
        assert_mentions(&failure["actual"], "\u{fffd}");
    });
}

#[test]
fn endless_output_meets_the_output_limit() {
    fails("for (;;) puts(\"again and again\");", "--output-limit 1M", "output-limit", |failure| {
        assert!(failure["actual"].as_str().unwrap().len() < 10_000);
    });
}

#[test]
fn a_crash_names_its_signal_and_shows_the_end_of_stderr() {
    let crashes = [
        ("*(volatile int *)0 = 1;", "SIGSEGV"),
        ("abort();", "SIGABRT"),
        ("return 3;", "exit code 3"),
    ];
    for (crash, name) in crashes {
        fails(&format!("fputs(\"last words\", stderr); {crash}"), "", "runtime-error", |failure| {
            assert_mentions(&failure["detail"], name);
            assert_eq!(failure["stderr"], "last words");
        });
    }
}

#[test]
fn only_memory_that_is_touched_counts() {
    let array = "static volatile char big[200 << 20];";
    let touch = format!("{array} for (long i = 0; i < sizeof big; i += 4096) big[i] = 1;");
    fails(&touch, "--memory-limit 32M", "memory-limit", |_| {});
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo(&format!("{array} big[n] = 1;")));
    both_ways(|how| sandbox.echo(&format!("a.c --memory-limit 32M {how}")).passes());
}

#[test]
fn a_loop_or_a_sleep_meets_the_time_limit() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("loop.c", c_echo("for (volatile int spin = n == 1; spin;) {}"));
    sandbox.file("sleep.c", c_echo("if (n == 1) sleep(1000);"));
    for (program, words) in [("loop.c", "CPU time"), ("sleep.c", "asleep")] {
        both_ways(|how| {
            let ran = sandbox.echo(&format!("{program} --time-limit 100ms {how}"));
            assert_mentions(&ran.failure("time-limit")["detail"], words);
        });
    }
}

/// Does `fault` the first time that any run of the program sees a 3.
fn once(sandbox: &Sandbox, fault: &str) {
    let mark = sandbox.path("armed");
    sandbox.file("armed", "");
    sandbox.file("a.c", c_echo(&format!("if (n == 3 && !unlink({mark:?})) {{ {fault} }}")));
}

#[test]
fn a_time_out_that_does_not_repeat_alone_does_not_count() {
    let sandbox = Sandbox::with_echo_problem();
    both_ways(|how| {
        once(&sandbox, "for (volatile int spin = 1; spin;) {}");
        sandbox.echo(&format!("a.c --time-limit 200ms {how}")).passes();
        assert!(!sandbox.path("armed").exists());
    });
}

#[test]
fn a_failure_that_happens_once_is_flaky_and_saved_as_it_is() {
    let sandbox = Sandbox::with_echo_problem();
    both_ways(|how| {
        once(&sandbox, "n++;");
        let failure = sandbox.echo(&format!("a.c --jobs 1 {how}")).failure("flaky");
        assert_eq!(failure["minimal"], "unshrunk");
        assert_eq!(sandbox.cases("corpus/p"), ["3\n"]);
    });
}

#[test]
fn a_build_is_reused_until_a_header_the_flags_or_the_source_change() {
    let sandbox = Sandbox::with_echo_problem();
    let source = format!("#include \"my error.h\"\n{}", c_echo("n += ERROR;"));
    let header = |error: u8| format!("#ifndef ERROR\n#define ERROR {error}\n#endif\n");
    sandbox.file("a.c", &source).file("lib/my error.h", header(0));
    let run = || sandbox.echo("a.c --include lib");
    run().notes("building a.c").passes();
    assert!(!run().stderr.contains("building"));
    sandbox.file("lib/my error.h", header(1));
    run().failure("wrong-answer");
    Ran::of(sandbox.stress(&format!("{ECHO} a.c --include lib")).env("CFLAGS", "-DERROR=0"))
        .passes();
    sandbox.file("a.c", source.replace("n += ERROR;", ""));
    run().passes();
}

#[test]
fn a_program_that_cannot_be_built_gives_no_verdict() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("n = undeclared_thing;")).file("a.cpp", "").file("a.txt", "");
    let ran = sandbox.echo("a.c").refuses("undeclared_thing");
    assert_eq!(ran.json()["status"], "error");
    Ran::of(sandbox.stress(&format!("{ECHO} a.cpp")).env("CXX", "no-such-g++"))
        .refuses("install g++");
    sandbox.echo("a.txt").refuses("known language");
    sandbox.echo("absent.c").refuses("absent.c");
}

#[test]
fn each_case_gets_an_empty_working_folder_that_is_removed() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox
        .file("a.c", c_echo("n += !access(\"mine\", F_OK); fputs(\"x\", fopen(\"mine\", \"w\"));"));
    both_ways(|how| sandbox.echo(&format!("a.c {how}")).passes());
    assert!(!sandbox.path("mine").exists() && listing(&sandbox.path(".tmp")).is_empty());
}

#[test]
fn executables_and_command_lines_are_programs_too() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.shell("cc -o built same.c").exits(0);
    sandbox.echo("built").passes();
    sandbox.echo("--command './built | cat'").passes();
    assert_eq!(sandbox.echo("--command 'tr 2 3'").failure("wrong-answer")["input"], "2\n");
    sandbox.echo("--command ./no-such-program").refuses("no-such-program");
}

#[test]
#[ignore = "a slow toolchain"]
fn sanitizers_point_at_the_line() {
    let sandbox = Sandbox::with_echo_problem();
    let faults = [
        ("volatile char *volatile p = malloc(5); p[n] = 0;", "heap-buffer-overflow"),
        ("volatile int large = 2147483643; large += n;", "signed integer overflow"),
    ];
    for (fault, words) in faults {
        sandbox.file("a.c", c_echo(&format!("if (n < 9) {{ {fault} }}")));
        both_ways(|how| {
            let failure = sandbox.echo(&format!("a.c --sanitize {how}")).failure("runtime-error");
            assert_eq!(failure["input"], "5\n");
            [words, "a.c:8", fault]
                .iter()
                .for_each(|part| assert_mentions(&failure["detail"], part));
        });
    }
    sandbox.file("a.c", c_echo("char *volatile leak = malloc(5);"));
    sandbox.echo("a.c --sanitize").passes();
}

#[test]
fn a_tolerance_is_for_numbers_only() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("near.c", c_echo("printf(\"%.9f\", n + 1e-8); return 0;"));
    sandbox.echo("near.c").suspect("near-miss");
    sandbox.echo("near.c --eps 0").failure("wrong-answer");
    sandbox.echo("near.c --eps 1e-6").passes();
    sandbox.echo("near.c --eps 1e6").refuses("1e-6");
    for word in ["inf", "nan"] {
        sandbox.echo(&format!("--command 'echo {word}' --eps 1e-6")).failure("wrong-answer");
    }
}

/// `.ci/run` repeats all of these tests so.
#[test]
#[ignore = "it waits out many time limits"]
fn the_portable_system_tells_a_loop_from_a_sleep_and_limits_memory() {
    let sandbox = Sandbox::with_echo_problem();
    let faults = [
        ("for (volatile int spin = 1; spin;) {}", "time-limit", "CPU time"),
        ("sleep(1000);", "time-limit", "asleep"),
        (
            "for (long i = 0; i < 99; i++) ((volatile char *)memset(malloc(1 << 20), n, 1 << 20))[n]; sleep(1000);",
            "memory-limit",
            "32 MiB",
        ),
    ];
    for (fault, verdict, words) in faults {
        sandbox.file("a.c", c_echo(&format!("if (n == 1) {{ {fault} }}")));
        let mut search =
            sandbox.stress(&format!("{ECHO} a.c --time-limit 200ms --memory-limit 32M"));
        let failure =
            Ran::of(search.env("STRESS_PORTABLE", "1").env("CFLAGS", "-O0")).failure(verdict);
        assert_mentions(&failure["detail"], words);
    }
}

#[test]
fn an_edit_to_a_header_on_a_system_path_is_built() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", format!("#include <library.h>\n{}", c_echo("n += OFF;")));
    let run = |off: u8| {
        sandbox.file("system/library.h", format!("#define OFF {off}\n"));
        let mut search = sandbox.stress(&format!("{ECHO} a.c"));
        Ran::of(search.env("C_INCLUDE_PATH", sandbox.path("system"))).code
    };
    assert_eq!([run(0), run(1)], [Some(0), Some(1)]);
}

#[test]
fn a_reference_whose_thread_dies_gives_no_answer() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("b.py", "import threading\nthreading.Thread(target=lambda: print([][0])).start()");
    sandbox.run("--problem p.spec same.c b.py --iters 5").refuses("IndexError");
}

#[test]
fn a_solution_whose_thread_dies_has_crashed_though_it_exits_with_0() {
    let sandbox = Sandbox::with_echo_problem();
    let source = "import threading\nn = int(input())\nprint(n)\ndef go():\n    go()\n\
        if n > 4: threading.Thread(target=go).start()";
    let search = "--problem p.spec a.py same.c --seed 1 --iters 60 --json";
    let failure = sandbox.file("a.py", source).run(search).failure("runtime-error");
    assert_eq!((&failure["input"], &failure["cause"]["line"]), (&"5\n".into(), &5.into()));
    assert_mentions(&failure["detail"], "one of its threads died with RecursionError");
}

#[test]
fn a_comment_in_gbk_that_swallows_the_next_line_is_named() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", [b"// \xd5\\\n", c_echo("").as_bytes()].concat());
    sandbox.echo("a.c").refuses("save it as UTF-8");
}

#[test]
fn a_missing_crate_comes_with_advice() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.rs", "use proconio::input;\nfn main() {}");
    sandbox.echo("a.rs").refuses("build it with cargo");
}

#[test]
fn a_soft_limit_on_open_files_is_lifted() {
    Sandbox::with_echo_problem()
        .file("a.c", c_echo(""))
        .shell(&format!("ulimit -Sn 16; stress {ECHO} a.c"))
        .passes();
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let sandbox = Sandbox::with_echo_problem();
    let ran = sandbox.file("a.c", c_echo(r#"printf("\xc2\x9b\xe2\x80\xae");"#)).echo("a.c");
    assert!(ran.stdout.is_ascii());
    assert_eq!(ran.failure("wrong-answer")["actual"], "\u{9b}\u{202e}1");
}
