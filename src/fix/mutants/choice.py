"""Stands before a script, and runs it with one edit.

The arguments are the span that the edit replaces, its text in hexadecimal, and the milliseconds of
CPU time that the run may take. A span that starts at -1 prints each line that the script reaches.
The script itself follows only so that a warm server sees which names it uses.
"""


def stress_choose(script: str) -> None:
    import os
    import sys

    start, end, text, milliseconds = sys.argv[1:] or ("0", "0", "", "0")
    del sys.argv[1:]
    source, reached = bytes.fromhex(script), {0}
    if start != "-1":
        source = source[: int(start)] + bytes.fromhex(text) + source[int(end) :]

    def trace(frame: "Any", event: str, argument: object) -> "Any":
        if frame.f_code.co_filename != "<edited>":
            return None
        if frame.f_lineno and frame.f_lineno not in reached:
            reached.add(frame.f_lineno)
            os.write(1, b"\n@reached %d\n" % frame.f_lineno)
        return trace

    def stop(number: int, frame: "Any") -> None:
        """A library is loaded only once, and must not be left half loaded."""
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if not frame:
            sys.exit(1)

    # Importing it would end the reuse of the process. Windows has no such timer.
    signals: Any = sys.modules.get("_signal")
    has_timer, seconds = hasattr(signals, "setitimer"), int(milliseconds) / 1000
    try:
        code = compile(source.decode(), "<edited>", "exec", dont_inherit=True)
        if start == "-1":
            import threading

            threading.settrace(trace)
            sys.settrace(trace)
        elif has_timer:
            signals.signal(signals.SIGPROF, stop)
            signals.setitimer(signals.ITIMER_PROF, seconds, seconds)
        exec(code, globals())  # noqa: S102
    except Exception:  # noqa: BLE001
        sys.exit(1)
    finally:
        if has_timer:
            signals.setitimer(signals.ITIMER_PROF, 0)
    sys.exit()


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
