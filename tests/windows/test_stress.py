"""What stress.exe does on Windows or under Wine. It needs itself, g++ and python in PATH."""

import hashlib
import json
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
STRESS = shutil.which("stress") or "stress"
ECHO = "--problem p.spec --reference same.cpp --seed 1 --iters 30 --fresh --json --no-self-check"


def cpp(middle: str, before: str = "") -> str:
    """A program that reads n, does `middle`, and prints n."""
    headers = "".join(
        f"#include <{name}>\n" for name in ["cassert", "cstdio", "cstdlib", "cstring"]
    )
    body = f'int n; scanf("%d", &n);\n{middle}\nprintf("%d\\n", n);'
    return f"{headers}{before}\nint main() {{\n{body} }}\n"


class Sandbox(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="my задачи 題 ", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def stress(self, line: str, code: int, *more: str) -> str:
        command = [STRESS, *line.split(), *more]
        ran = subprocess.run(command, cwd=self.folder, input=b"", capture_output=True, check=False)
        self.assertEqual(ran.returncode, code, (ran.stdout + ran.stderr).decode())
        return ran.stdout.decode()

    def failure(self, line: str, verdict: str, *more: str) -> Any:
        failure = json.loads(self.stress(line, 1, *more))["failures"][0]
        self.assertEqual(failure["verdict"], verdict, failure)
        return failure


class BuiltIn(Sandbox):
    def test_the_main_job_and_replay(self) -> None:
        self.assertIn("AGREED on 100,000 cases", self.stress("--problem frog --iters 100000", 0))
        self.assertIn("AGREED", self.stress("replay --corpus", 0, str(PROJECT / "corpus")))

    def test_a_seed_gives_the_cases_that_it_gives_on_linux(self) -> None:
        for line in (PROJECT / "tests/windows/cases.txt").read_text().splitlines():
            digest, command = line.split(" ", 1)
            case = self.stress(command, 0).encode()
            self.assertEqual(hashlib.sha256(case).hexdigest()[:12], digest, command)


class Verdicts(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.write("p.spec", "n\nwhere 1 <= n <= 3\n")
        self.write("same.cpp", cpp(""))

    def fails(self, middle: str, verdict: str, flags: str = "", before: str = "") -> Any:
        self.write("d.cpp", cpp(f"if (n == 2) {{ {middle} }}", before))
        return self.failure(f"{ECHO} d.cpp {flags}", verdict)

    def test_a_wrong_answer_is_saved_as_on_any_system(self) -> None:
        failure = self.fails("n++;", "wrong-answer")
        saved = self.folder / failure["path"]
        self.assertEqual(
            (saved.read_bytes(), saved.with_suffix(".out").read_bytes()), (b"2\n", b"2\n")
        )
        about = (saved.parent / "about" / saved.name).with_suffix(".toml").read_text()
        self.assertIn('problem = "../p.spec"', about)

    def test_crashes_have_names(self) -> None:
        crashes = [
            ("*(volatile int *)0 = 1;", "invalid memory access"),
            ("volatile int zero = 0; n /= zero;", "division by zero"),
            ("assert(n != 2);", "d.cpp:8"),
            ("return -1;", "exit code -1"),
        ]
        for code, name in crashes:
            self.assertIn(name, self.fails(code, "runtime-error")["detail"])

    def test_a_loop_meets_the_time_limit(self) -> None:
        self.fails("for (volatile unsigned i = 0;; i = i + 1);", "time-limit", "--time-limit 300ms")

    def test_only_memory_that_is_touched_counts(self) -> None:
        array = 'char big[300 << 20]; extern "C" void __stdcall Sleep(unsigned long);'
        failure = self.fails(
            "memset(big, 1, sizeof big); Sleep(500);", "memory-limit", "--memory-limit 64M", array
        )
        self.assertEqual(failure["input"], "2\n")

    def test_endless_output_meets_the_output_limit(self) -> None:
        self.fails('for (;;) puts("0123456789");', "output-limit", "--output-limit 64K")

    def test_a_failure_that_happens_once_is_flaky(self) -> None:
        mark = str(self.folder / "mark")
        self.write(
            "d.py",
            "import os\nn = input()\n"
            f"print(n if os.path.exists({mark!r}) else 0)\nopen({mark!r}, 'w')",
        )
        self.failure(f"{ECHO} d.py --jobs 1 --cold", "flaky")
        Path(mark).unlink()
        self.assertIn('"kind":"unrepeated"', self.stress(f"{ECHO} d.py --jobs 1", 2))

    def test_deep_recursion_has_room(self) -> None:
        deep = (
            "int deep(int d) { volatile char room[999]; room[0] = 0; "
            "return d ? deep(d - 1) + room[0] : 0; }"
        )
        self.write("d.cpp", cpp("n += deep(100000);", deep))
        self.stress(f"{ECHO} d.cpp", 0)

    def test_a_compile_error_is_the_sources_own_in_an_old_compiler_too(self) -> None:
        self.write("d.cpp", cpp("undeclared_name++;"))
        self.assertIn("undeclared_name", json.loads(self.stress(f"{ECHO} d.cpp", 2))["message"])

    def test_a_command_line_is_run_by_the_shell(self) -> None:
        self.failure(f"{ECHO} --command", "wrong-answer", 'python -c "print(input() * 2)"')
        self.stress(f"{ECHO} --command no-such-program", 2)

    def test_a_program_in_the_current_folder_fails_as_itself(self) -> None:
        self.write("fails.bat", "@exit /b 1")
        self.failure(f"{ECHO} --command fails.bat", "runtime-error")
        self.stress(f"{ECHO} --command ./fails.bat", 2)

    def test_a_time_out_after_many_lines_is_doubted(self) -> None:
        self.write(
            "d.cpp",
            cpp(
                'for (n = 0; n < 20000; n++) puts("1"); fflush(stdout); '
                "for (volatile int i = 0;; i = 0);"
            ),
        )
        self.assertIn("as endl does", self.stress(f"{ECHO} d.cpp --time-limit 500ms", 1))

    def test_what_only_windows_refuses_is_no_counterexample(self) -> None:
        self.write("d.py", "import threading\nthreading.stack_size(1 << 29)\nprint(input())")
        self.assertIn("less than 256 MB", self.stress(f"{ECHO} d.py", 2))
        # Wine has that file, so the error is made here.
        self.write("d.py", "raise FileNotFoundError(2, 'No such file or directory', '/dev/stdin')")
        self.assertIn("which Windows lacks", self.stress(f"{ECHO} d.py", 2))

    def test_long_has_the_judges_width(self) -> None:
        self.write("d.cpp", cpp("n += sizeof(long) - 8;"))
        self.stress(f"{ECHO} d.cpp", 0)
        self.stress(f"{ECHO} d.cpp --judge codeforces", 1)

    def test_again_is_quoted_for_powershell(self) -> None:
        self.write("it's.py", "print(0)")
        self.assertIn("'it''s.py'", self.failure(f"{ECHO} it's.py", "wrong-answer")["again"])


class OwnProblems(Sandbox):
    def test_the_walk_through(self) -> None:
        example = PROJECT / "examples/shelves"
        wrong = (example / "sol.cpp").read_text()
        self.write("d.cpp", wrong)
        shutil.copy(example / "brute.py", self.folder / "d_brute.py")
        self.stress("paste d", 0, str(example / "statement.md"))
        self.assertIn("\n2 2\n1 1\n", self.stress("d --seed 2", 1))
        self.write("d.cpp", wrong.replace(">= width", "> width"))
        passed = self.stress("d --seed 1", 0)
        self.assertRegex(passed, r"self-checked .*bounds")

    def test_an_edit_is_chosen_at_run_time(self) -> None:
        self.write("p.spec", "n\nwhere 1 <= n <= 3\n")
        self.write("same.cpp", cpp(""))
        self.write("d.cpp", cpp("if (n >= 3) n = 9;"))
        self.write("e.py", "n = int(input())\nif n >= 3:\n    n = 9\nprint(n)\n")
        for name, after in [("d.cpp", "if (n > 3) n = 9;"), ("e.py", "if n > 3:")]:
            report = json.loads(self.stress(f"fix {ECHO} --time 1h {name}", 1))
            self.assertEqual(report["fix"]["after"], after, report)

    def test_a_script_runs_many_cases_in_one_process(self) -> None:
        log = self.folder / "log"
        noting = f"import math\nprint(hash('a'), file=open({str(log)!r}, 'a'))\n"
        echo = "n = int(open(0).read()) + hasattr(math, 'seen')\nmath.seen = 1\n"
        self.write("d.spec", "n\nwhere 1 <= n <= 300")
        self.write("d_brute.py", "print(input())")
        self.write("d.py", f"{noting}{echo}print(n)")
        self.assertIn("every input", self.stress("d --time 5m", 0))
        self.assertLess(len(set(log.read_text().split())), 30)
        self.write("d.py", f"import math\n{echo}while n == 277: pass\nprint(n)")
        failure = self.failure("d --time 5m --time-limit 1s --json", "time-limit")
        self.assertEqual(failure["input"], "277\n")

    def test_self_checks_need_no_sanitizer(self) -> None:
        self.write("d.spec", "n\nwhere 1 <= n <= 9\n")
        faults = [
            ("a[n] = n; n = a[n];", "out-of-bounds", 9),
            ("std::vector<int> v(9); n += v[n] * 0;", "out-of-bounds", None),
            ("n *= 1000000000;", "overflow", 9),
        ]
        for code, kind, line in faults:
            self.write("d.cpp", cpp(code, "#include <vector>\nint a[9];"))
            cause = json.loads(self.stress("d --seed 1 --fresh --json", 1))["failures"][0]["cause"]
            self.assertEqual((cause["kind"], cause["line"]), (kind, line))

    def test_an_interactive_problem(self) -> None:
        self.stress("init guess --interactive", 0)
        self.stress("--problem guess --iters 3", 0)
        self.write("wrong.py", "print('! 0', flush=True)")
        failure = self.failure(
            "--problem guess wrong.py --iters 3 --time 5s --json", "wrong-answer"
        )
        self.assertIn("solution:   ! 0\n", failure["transcript"])

    def test_nothing_outlives_its_case_or_stress(self) -> None:
        beat = self.folder / "beat"
        self.write("p.spec", "n\nwhere 1 <= n <= 3\n")
        self.write(
            "heart.py",
            "import time\nwhile True:\n"
            f"    open({str(beat)!r}, 'a').write('.')\n    time.sleep(0.02)",
        )
        start = (
            "import os, subprocess, sys, time\n"
            f"subprocess.Popen([sys.executable, {str(self.folder / 'heart.py')!r}])\n"
        )
        self.write(
            "leaves.py", start + f"while not os.path.exists({str(beat)!r}): time.sleep(0.02)"
        )
        self.write("stays.py", start + "time.sleep(999)")
        search = "--problem p.spec --no-reference --iters 1 --time-limit 99s"
        self.stress(f"{search} leaves.py", 0)
        self.assert_has_stopped(beat)
        beat.unlink()
        with subprocess.Popen([STRESS, *search.split(), "stays.py"], cwd=self.folder) as running:
            while not beat.exists():
                self.assertIsNone(running.poll())
                time.sleep(0.05)
            running.kill()
        self.assert_has_stopped(beat)

    def assert_has_stopped(self, beat: Path) -> None:
        time.sleep(1)
        beats = beat.stat().st_size
        time.sleep(1)
        self.assertEqual(beat.stat().st_size, beats)


if __name__ == "__main__":
    unittest.main()
