//! Many cases run in one process, and each sees what a new process would.

use crate::sandbox::*;

const LEFT_THE_QUICK_PATH: &str = "a fork for each case";

/// Ways to read the number and to print it.
const STREAMS: &[&str] = &[
    "print(open(0).read().strip())",
    "import os\nos.write(1, os.read(0, os.fstat(0).st_size))\nos.close(0)\nos.close(1)",
    "import mmap\nprint(int(mmap.mmap(0, 0, access=mmap.ACCESS_READ).read()))",
    "out = open(1, 'w')\ndef main():\n    out.write(input())\nmain()",
    "with open('/dev/stdout', 'w') as out:\n    out.write(open('/dev/stdin').read())",
    "import sys\nn = ''\nwhile n[-1:] != '\\n' and len(n) < 4:\n    n += sys.stdin.read(1)\nprint(n)",
    "import builtins\nbuiltins.input = open(0).readline\nprint(int(input()))",
    "from reader import read\nprint(read())",
    "print(input())\nexit()\nprint('more')",
    "import sys\nprint(input(), file=sys.stdout)\nprint('noise', file=sys.stderr)\nsys.stdout.close()",
    "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(int(sys.stdin.buffer.read()))",
    "import atexit, io, os, sys\nsys.stdout = kept = io.StringIO()\n\
     atexit.register(lambda: os.write(1, kept.getvalue().encode()))\nprint(input())",
    "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(input())).start()",
];

/// Each notices in `seen` whether an earlier case has run, by state that is put back.
const PUT_BACK: &[&str] = &[
    "seen = 'later' in globals()\nlater = 1",
    "import math\nseen = hasattr(math, 'x')\nmath.x = 1",
    "import math\nseen = not hasattr(math, 'tau')\ndel math.tau",
    "import builtins\nseen = abs(-1) != 1\nbuiltins.abs = lambda x: x",
    "seen = getattr(__import__('heapq').merge, 'x', 0)\nsetattr(__import__('heapq').merge, 'x', 1)",
    "from collections import Counter\nseen = hasattr(Counter, 'x')\nCounter.x = 1",
    "import collections.abc\nseen = hasattr(collections.abc.Set, 'x')\ncollections.abc.Set.x = 1",
    "import sys\nseen = 'x' in sys.modules or 'x' in sys.path\nsys.modules['x'] = sys\nsys.path.append('x')",
    "import sys\nseen = sys.getrecursionlimit() != 1000\nsys.setrecursionlimit(5000)",
    "import sys\nseen = 0\nif hasattr(sys, 'set_int_max_str_digits'):\n    seen = sys.get_int_max_str_digits() == 0\n    sys.set_int_max_str_digits(0)",
    "import decimal\nseen = decimal.getcontext().prec != 28\ndecimal.getcontext().prec = 5",
    "import atexit\nseen = 0\natexit.register(print)",
    "import gc\nseen = not gc.isenabled()\ngc.disable()",
    "import random\nseen = random.random() == random.Random(1).random()\nrandom.seed(1)",
    "import threading\nseen = threading.stack_size(1 << 20) != 0",
    "import warnings\nseen = any(rule[2] is Warning for rule in warnings.filters)\nwarnings.simplefilter('error')",
    "from _thread import get_ident\nimport fractions, random\nseen = 0",
    "import own\nseen = len(own.kept)\nown.kept.append(1)",
    "import sys\nseen = hasattr(sys.stdout.buffer, 'x')\nsys.stdout.buffer.x = 1",
    "import sys\nseen = sys.stdin.tell()",
    "import sys\nseen = sys.stdout.line_buffering\nsys.stdout.reconfigure(line_buffering=True)",
];

/// The same, by state that only a new process is sure to lack.
const FOR_A_FORK: &[&str] = &[
    "import os\nseen = 'X' in os.environ\nos.environ['X'] = '1'",
    "from os import *\nseen = getcwd() == '/'\nchdir('/')",
    "import numbers\nseen = isinstance('', numbers.Number)\nnumbers.Number.register(str)",
    "import heapq\nseen = heapq.nsmallest.__defaults__ != (None,)\nheapq.nsmallest.__defaults__ = (abs,)",
    "import signal\nseen = signal.alarm(1000)",
    "import sys\nseen = sys.gettrace() is not None\nsys.settrace(lambda *_: None)",
    "import decimal\nseen = decimal.DefaultContext.prec != 28\ndecimal.DefaultContext.prec = 5",
    "import threading, time\nseen = threading.active_count() > 1\n\
     threading.Thread(target=time.sleep, args=[1000], daemon=True).start()",
    "import atexit, os, sys\nseen = 0\natexit.register(lambda: (sys.stdout.flush(), os._exit(0)))",
    "import time\nseen = time.process_time() < 0",
];

fn with_seen(script: &str) -> String {
    format!("{script}\nprint(int(input()) + seen)")
}

/// The log of a search that has passed, without giving up warm start altogether.
fn log_of(sandbox: &Sandbox, name: &str, source: &str) -> String {
    let ran = sandbox.file(name, source).echo(&format!("{name} --jobs 1 -v"));
    assert!(ran.code == Some(0) && !ran.stderr.contains("now runs cold"), "{source}\n{ran:?}");
    ran.stderr
}

fn with_own_modules(sandbox: &Sandbox) {
    sandbox.file("own.py", "kept = []");
    sandbox.file("reader.py", "file = open(0)\ndef read():\n    return int(file.readline())");
}

fn assert_stay_quick(name: &str, sources: impl IntoIterator<Item = String>) {
    let sandbox = Sandbox::with_echo_problem();
    with_own_modules(&sandbox);
    for source in sources {
        let log = log_of(&sandbox, name, &source);
        assert!(!log.contains(LEFT_THE_QUICK_PATH), "{source}\n{log}");
    }
}

#[test]
fn the_streams_are_real_however_a_script_uses_them() {
    if has("python3") {
        assert_stay_quick("a.py", STREAMS.iter().map(|&script| script.to_owned()));
    }
}

#[test]
fn what_a_script_changes_is_put_back() {
    if has("python3") {
        assert_stay_quick("a.py", PUT_BACK.iter().map(|script| with_seen(script)));
    }
}

#[test]
#[ignore = "a slow toolchain"]
fn pypy_and_the_newest_python_share_a_process_too() {
    let scripts = || {
        STREAMS
            .iter()
            .map(|&script| script.to_owned())
            .chain(PUT_BACK.iter().map(|script| with_seen(script)))
    };
    if has("pypy3 python3.14") {
        assert_stay_quick("a.pypy", scripts());
        let sandbox = Sandbox::with_echo_problem();
        with_own_modules(&sandbox);
        for script in scripts() {
            let mut search = sandbox.file("a.py", &script).stress(&format!("{ECHO} a.py -v"));
            let log = Ran::of(search.env("PYTHON", "python3.14")).exits(0).stderr;
            assert!(!log.contains(LEFT_THE_QUICK_PATH), "{script}\n{log}");
        }
    }
}

#[test]
fn what_cannot_be_put_back_sends_a_script_to_a_fork_before_it_is_seen() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        for script in FOR_A_FORK {
            let log = log_of(&sandbox, "a.py", &with_seen(script));
            assert!(
                log.contains(&format!("cannot serve, so it now gets {LEFT_THE_QUICK_PATH}")),
                "{script}\n{log}"
            );
        }
    }
}

#[test]
fn a_script_may_recurse_as_deep_as_it_could_cold_and_no_deeper() {
    if has("python3") {
        let script = "def depth():\n    try:\n        return 1 + depth()\n    except RecursionError:\n        return 1\n\
                      print(input())\nprint(depth(), file=open(LOG, 'a'))";
        let sandbox = Sandbox::with_echo_problem();
        for start in ["", "import signal\n"] {
            let log = format!("{start}LOG = {:?}\n{script}", sandbox.path("log"));
            log_of(&sandbox, "a.py", &log);
        }
        // The interpreter counts its call of a script as a level until it has made that call a few times.
        assert!(sandbox.read("log").lines().all(|depth| ["998", "999"].contains(&depth)));
    }
}

#[test]
fn all_of_a_compiled_programs_memory_is_put_back() {
    let middles = [
        "static int few[9], many[1 << 24], set = 1; n += few[3]++ + many[n * 9973]++ + many[1 << 23]++ + --set;",
        "char *volatile kept = malloc(100000); n += kept[99999]++; kept = malloc(100000); n += kept[50000]++;",
        "char *volatile kept = malloc(100 << 20); memset(kept, 1, 5 << 20);",
        "volatile char deep[1 << 20]; n += deep[9]++ + deep[sizeof deep - 60000]++;",
        "n += rand() != 1804289383; printf(\"%d\", n); fflush(stdout); _exit(0);",
    ];
    assert_stay_quick("a.c", middles.map(c_echo));
}

#[test]
fn a_system_call_that_would_outlast_its_case_sends_a_compiled_program_to_a_fork() {
    let sandbox = Sandbox::with_echo_problem();
    for middle in [
        "n += signal(SIGUSR1, SIG_IGN) != SIG_DFL;",
        "n += dup(0) > 20;",
        "if (n > 500) fclose(stdin);",
        "extern long clock(void); n += clock() < 0;",
        "n += alarm(1000);",
    ] {
        let log = log_of(&sandbox, "a.c", &c_echo(middle));
        assert!(
            log.contains(&format!("cannot serve, so it now gets {LEFT_THE_QUICK_PATH}")),
            "{middle}\n{log}"
        );
    }
}

#[test]
fn scripts_share_a_process_on_a_system_without_fork_servers() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        let script =
            format!("print(hash('a'), file=open({:?}, 'a'))\nprint(input())", sandbox.path("log"));
        let portable = |name: &str, script: &str| {
            let mut search = sandbox.file(name, script).stress(&format!("{ECHO} {name} --jobs 1"));
            Ran::of(search.env("STRESS_PORTABLE", "1").env_remove("PYTHONHASHSEED"))
        };
        portable("a.py", &script).passes();
        assert!(std::collections::BTreeSet::from_iter(sandbox.read("log").lines()).len() < 12);
        portable("b.py", &with_seen(FOR_A_FORK[0])).exits(0).notes("now runs cold");
    }
}

#[test]
fn a_hang_a_crash_or_a_runaway_within_a_batch_is_found_on_its_own_case() {
    let faults = [
        ("a.py", "while n == 777: pass", "time-limit"),
        ("a.py", "n == 777 and exit(3)", "runtime-error"),
        ("a.py", "kept = []\nwhile n == 777: kept.append([0] * 99999)", "memory-limit"),
        ("a.py", "while n == 777: print('y' * 999)", "output-limit"),
        ("a.py", "n += n == 777", "wrong-answer"),
        ("a.c", "while (n == 777) sleep(1);", "time-limit"),
        ("a.c", "if (n == 777) *(volatile int *)8 = 0;", "runtime-error"),
        ("a.c", "if (n == 777) abort();", "runtime-error"),
        ("a.c", "n += n == 777;", "wrong-answer"),
    ];
    let sandbox = Sandbox::with_echo_problem();
    for (name, fault, verdict) in faults.into_iter().filter(|_| has("python3")) {
        let source = if name == "a.c" {
            c_echo(fault)
        } else {
            format!("n = int(input())\n{fault}\nprint(n)")
        };
        let limits = if verdict == "time-limit" {
            "--time-limit 100ms"
        } else {
            "--memory-limit 64M --output-limit 1M"
        };
        let search = format!("{} {name} {limits} -v", ECHO.replace("--iters 60", "--time 60s"));
        let ran = sandbox.file(name, source).run(&search);
        assert!(!ran.stderr.contains(LEFT_THE_QUICK_PATH), "{fault}\n{}", ran.stderr);
        assert_eq!(ran.failure(verdict)["input"], "777\n", "{fault}");
    }
}

#[test]
fn a_reference_that_dies_within_a_batch_loses_no_other_case() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        sandbox.file(
            "slow.py",
            "n = int(input())\nwhile n == 1000: pass\nn % 100 == 7 and exit(77)\nprint(n)",
        );
        let report = sandbox
            .run("--problem p.spec --reference slow.py same.c --time 60s --json --no-self-check")
            .exits(0)
            .json();
        assert_eq!((&report["cases"], &report["discarded"]), (&989.into(), &10.into()), "{report}");
    }
}

#[test]
fn a_file_that_one_case_leaves_is_gone_for_the_next() {
    if has("python3") {
        let script = "import os\nn = int(input())\nprint(n + os.path.exists('left'))\nn > 500 and open('left', 'w')";
        let sandbox = Sandbox::with_echo_problem();
        let ran = sandbox
            .file("a.py", script)
            .run(&format!("{} a.py -v", ECHO.replace("--iters 60", "--time 60s")));
        assert!(!ran.exits(0).notes("it leaves files behind").stderr.contains(LEFT_THE_QUICK_PATH));
    }
}

#[test]
fn a_quick_case_that_breaks_the_memory_limit_is_not_lost_among_its_batch() {
    // Huge pages are filled so quickly that the batch goes on after this case.
    let middle = "#include <sys/mman.h>\nif (n == 777) {\n\
        volatile char *all = mmap(0, 20 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n\
        #ifdef MADV_HUGEPAGE\nmadvise((char *)all, 20 << 20, MADV_HUGEPAGE);\n#endif\n\
        for (int at = 0; at < 20 << 20; at += 4096) all[at] = 1;\n}";
    let sandbox = Sandbox::with_echo_problem();
    let search = format!("{} a.c --memory-limit 16M", ECHO.replace("--iters 60", "--time 60s"));
    assert_eq!(
        sandbox.file("a.c", c_echo(middle)).run(&search).failure("memory-limit")["input"],
        "777\n"
    );
}

#[test]
fn a_small_program_fits_the_smallest_memory_limit_however_it_is_started() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("n += 0;"));
    for start in ["", "--cold"] {
        sandbox.run(&format!("{ECHO} a.c --memory-limit 4M {start}")).exits(0);
    }
}

#[test]
fn a_failure_that_happens_once_in_a_shared_process_is_a_suspect() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        let script = format!(
            "import os\nn, mark = int(input()), {:?}\nif n == 777 and not os.path.exists(mark):\n    n += open(mark, 'w').write('x')\nprint(n)",
            sandbox.path("mark")
        );
        let ran = sandbox
            .file("a.py", script)
            .run(&format!("{} a.py", ECHO.replace("--iters 60", "--time 60s")));
        assert_eq!(ran.suspect("unrepeated")["input"], "777\n");
        // The first cases are also held against cold runs, which must not excuse it.
        std::fs::remove_file(sandbox.path("mark")).unwrap();
        sandbox
            .file("a.py", sandbox.read("a.py").replace("n == 777 and ", ""))
            .echo("a.py --jobs 1")
            .suspect("unrepeated");
    }
}

#[test]
fn a_list_is_tried_again_once_its_shared_process_is_seen_to_have_hidden_something() {
    if has("python3") {
        // No name in the script leads to the class that it changes. Alone it is wrong on 100, and after other cases from 500 on.
        let script = "import collections\nkind = type(collections.UserList()).__mro__[1]\nkind.runs = getattr(kind, 'runs', 0) + 1\n\
                      n = int(input())\nprint(n + (n == 100 and kind.runs == 1), *[0] * (500 <= n <= 900 and kind.runs > 1))";
        let sandbox = Sandbox::with_echo_problem();
        let search = format!("{} a.py --jobs 1", ECHO.replace("--iters 60", "--time 60s"));
        assert_eq!(
            sandbox.file("a.py", script).run(&search).failure("wrong-answer")["input"],
            "100\n"
        );
    }
}

#[test]
fn a_hang_that_outlasts_its_stage_is_still_judged() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("a.c", c_echo("while (*(volatile int *)&n == 77) {}"));
    let search = format!("{} a.c --time-limit 3s", ECHO.replace("--iters 60", "--time 3s"));
    assert_eq!(sandbox.run(&search).failure("time-limit")["input"], "77\n");
}
