//! Our fault, a helper's or the machine's is no verdict on the solution, and nothing is saved.

use crate::sandbox::*;

#[test]
fn a_validator_that_crashes_is_broken_but_one_that_aborts_says_no() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("n += n > 5;"));
    for signal in ["SIGSEGV", "SIGFPE"] {
        sandbox.file("v.c", c_echo(&format!("if (n > 5) raise({signal});")));
        sandbox.echo("--validator v.c a.c").refuses("the validator v.c is broken").notes(signal);
    }
    sandbox.file("v.c", c_echo("if (n > 5) abort();")).echo("--validator v.c a.c").exits(0);
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn an_inherited_limit_is_named() {
    let sandbox = Sandbox::with_echo_problem();
    let deep = "int deep(int d) { volatile char pad[100]; pad[0] = 0; return d ? deep(d - 1) + pad[0] : 0; }\n";
    let limited = [
        ("-s 8192", "n += deep(200000);", "ulimit -s"),
        ("-v 3000000", "volatile char *p = malloc(3L << 30); *p = 0;", "ulimit -v"),
        ("-f 4000", "for (int i = 0; i < 5000000; i++) putchar(32);", "ulimit -f"),
    ];
    for (limit, middle, words) in limited {
        sandbox.file("a.c", deep.to_owned() + &c_echo(middle));
        let search = format!("stress {} a.c --jobs 1", ECHO.replace("60", "2"));
        sandbox.shell(&format!("ulimit -S {limit}; {search}")).passes();
        sandbox.shell(&format!("ulimit {limit}; {search}")).refuses(words);
    }
    assert!(!sandbox.path("corpus").exists());

    sandbox.file("a.c", c_echo("*(volatile int *)0 = 1;"));
    sandbox.shell(&format!("ulimit -s 65536; stress {ECHO} a.c")).suspect("inherited-limit");
}

#[test]
fn too_few_processes_is_no_panic() {
    let try_limit = |limit: u32| {
        let sandbox = Sandbox::with_echo_problem();
        // The limit does not bind root, and counts all of a user's processes.
        let id = 54_320 + limit;
        let user =
            format!("[ $(id -u) = 0 ] && as='setpriv --reuid {id} --regid {id} --clear-groups'");
        sandbox.shell(&format!("cp {STRESS} . && chmod -R a+rwX .")).exits(0);
        let run = format!("$as bash -c 'ulimit -u {limit}; exec ./stress {ECHO} --command cat'");
        let ran = sandbox.shell(&format!("{user}; {run}")).refuses("ulimit -u");
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
    };
    if has("bash setpriv") {
        // A compiler sleeps for seconds before it gives up on starting a process.
        std::thread::scope(|scope| {
            for limit in [1, 2, 4, 6] {
                scope.spawn(move || try_limit(limit));
            }
        });
    }
}

#[test]
fn a_source_that_is_not_utf8_is_refused_where_that_matters() {
    let sandbox = Sandbox::with_echo_problem();
    let java = crate::languages::JAVA;
    let sources = [
        ("cc", "a.c", c_echo("puts(\"@\");"), false),
        ("cc", "a.c", c_echo("// @\n/* @ */"), true),
        ("javac", "a.java", java.replace("FAULT", "System.out.println(\"@\");"), false),
        ("javac", "a.java", java.replace("FAULT", "/* @ */"), true),
        ("python3", "a.py", "# @\nprint(input())".to_owned(), false),
        ("python3", "a.py", "# coding: cp949\n# @\nprint(input())".to_owned(), true),
    ];
    for (_, name, source, is_fine) in sources.into_iter().filter(|(tool, ..)| has(tool)) {
        let bytes = source.split('@').map(str::as_bytes).collect::<Vec<_>>().join(&b"\xb0\xa1"[..]);
        let ran = sandbox.file(name, bytes).run(&format!("{} {name}", ECHO.replace("60", "2")));
        if is_fine { ran.passes() } else { _ = ran.refuses("save it as UTF-8") }
    }
}

#[test]
fn what_is_missing_is_named_with_what_to_do() {
    let sandbox = Sandbox::with_echo_problem();
    let sources = [
        ("g++", "a.cpp", "#include <atcoder/all>", "AtCoder Library"),
        (
            "cc",
            "a.c",
            "#include \"mine.h\"",
            "mine.h was not found: give its folder with --include",
        ),
        ("python3", "a.py", "#!/usr/bin/env python2\nprint(input() / 2)", "set PYTHON"),
        ("python3", "a.py", "import no_such_library", "not installed here"),
    ];
    for (_, name, source, words) in sources.into_iter().filter(|(tool, ..)| has(tool)) {
        sandbox.file(name, source).echo(name).refuses(words);
    }
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn a_program_that_uses_files_is_told_to_say_so_and_then_gets_its_true_verdict() {
    let sandbox = Sandbox::with_echo_problem();
    let source =
        |start: &str, fault: &str| c_echo(fault).replace("int n;", &format!("{start}\nint n;"));
    let starts = [
        "freopen(\"cow.in\", \"r\", stdin); freopen(\"cow.out\", \"w\", stdout);",
        "freopen(\"cow\" \".in\", \"r\", stdin); freopen(\"cow\" \".out\", \"w\", stdout);",
    ];
    let flags = "--input-file cow.in --output-file cow.out";
    for start in starts {
        sandbox.file("a.c", source(start, "")).echo("a.c").refuses(flags);
        assert!(!sandbox.path("corpus").exists());
        both_ways(|how| sandbox.echo(&format!("a.c {flags} {how}")).passes());
    }
    sandbox.run("--problem p.spec --reference a.c same.c").refuses(flags);
    sandbox.file("a.c", source(starts[0], "n += n > 6;"));
    assert_eq!(sandbox.echo(&format!("a.c {flags}")).failure("wrong-answer")["input"], "7\n");
    sandbox.file(
        "a.c",
        source(&format!("if (fopen(\"cow.in\", \"r\")) {{ {} }}", starts[0]), "n += n > 6;"),
    );
    sandbox.echo("a.c").failure("wrong-answer");
    sandbox.echo("a.c --output-file ../x").refuses("without a folder");
}

#[test]
fn a_file_that_is_read_only_if_it_is_there_hides_no_failure() {
    let sandbox = Sandbox::with_echo_problem();
    let debugging = "if (fopen(\"input.txt\", \"r\")) puts(\"debug\");";
    for (fault, input) in [("n++;", "1\n"), ("if (n > 6) return 0;", "7\n")] {
        sandbox.file("a.c", c_echo(&format!("{debugging} {fault}")));
        assert_eq!(sandbox.echo("a.c").failure("wrong-answer")["input"], input);
    }
}
