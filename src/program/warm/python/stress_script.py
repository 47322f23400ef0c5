"""Does what the interpreter does from the start of a script to its own end."""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import sys

from stress_streams import Streams, close_quietly, flush, open_file, use_streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

IS_CPYTHON = sys.implementation.name == "cpython"
# The interpreter's exit code when it cannot flush.
UNFLUSHED = 120
WRITERS = (io.TextIOWrapper, io.BufferedWriter)


def exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return int(request.code or 0)
    print(request.code, file=sys.stderr)
    return 1


def hide_frames(count: int) -> None:
    """Keeps the server's own frames from counting against the script's recursion limit."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)

    def setrecursionlimit(limit: int) -> None:
        set_limit(limit + count if 0 < limit < 2**31 - count else limit)

    vars(sys).update(getrecursionlimit=lambda: get_limit() - count)
    vars(sys).update(setrecursionlimit=setrecursionlimit)


class Script:
    # These are main.py, serve, the loop, run_in_place or run_in_fork, and execute.
    FRAMES_BELOW = 5

    def __init__(self, path: str) -> None:
        with open(path, "rb") as source:
            self.code = compile(source.read(), path, "exec", dont_inherit=True)
        self.path = path
        self.folder = sys.path[0] = os.path.dirname(os.path.realpath(path))
        self.server = sys.modules["__main__"]
        self.opened: list[Any] = []
        self.young_collections = -1
        hide_frames(self.FRAMES_BELOW)

    def has_beside_it(self, module: str) -> bool:
        path = os.path.join(self.folder, module)
        return os.path.exists(path + ".py") or os.path.exists(os.path.join(path, "__init__.py"))

    def execute(self, arguments: list[str]) -> tuple[int, dict[str, Any]]:
        """Returns the exit code and the globals."""
        module = sys.modules["__main__"] = type(sys)("__main__")
        names = vars(module)
        names.update(__file__=self.path, __builtins__=builtins, __annotations__={}, __cached__=None)
        sys.argv = [self.path, *arguments]
        try:
            exec(self.code, names)  # noqa: S102
        except SystemExit as request:
            return exit_code(request), names
        except BaseException as error:  # noqa: BLE001
            trace = error.__traceback__ and error.__traceback__.tb_next
            sys.excepthook(type(error), error.with_traceback(trace), trace)
            return 1, names
        return 0, names

    def run_in_fork(self, arguments: list[str]) -> int:
        if "random" in sys.modules and not IS_CPYTHON:
            sys.modules["random"].seed()
        status, names = self.execute(arguments)
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        is_flushed = flush((sys.stdout, sys.stderr))
        # Files that the script opened flush when they are dropped, but PyPy would not get to it.
        flush(tuple(value for value in names.values() if type(value) in WRITERS))
        names.clear()
        flush((sys.stdout, sys.__stdout__, sys.__stderr__))
        return status & 0xFF if is_flushed else UNFLUSHED

    def prepare_for_reuse(self) -> None:
        atexit._clear()
        if IS_CPYTHON:
            return

        # PyPy would close a dropped file during a later case, and descriptor 0 or 1 with it.
        def open_until_the_end(*arguments: Any, **keywords: Any) -> Any:
            self.opened.append(open_file(*arguments, **keywords))
            return self.opened[-1]

        vars(builtins)["open"] = vars(io)["open"] = open_until_the_end

    def run_in_place(
        self, arguments: list[str], streams: Streams, refuse: Callable[[str], NoReturn]
    ) -> int:
        use_streams(streams.own)
        status, names = self.execute(arguments)
        if "threading" in sys.modules and not join_threads():
            refuse("leaves a thread running")
        atexit._run_exitfuncs()
        is_flushed = flush((sys.stdout, sys.stderr))
        use_streams(streams.own)
        names.clear()
        sys.modules["__main__"] = self.server
        flush(streams.own[1:])
        use_streams(streams.originals)
        return status if is_flushed else UNFLUSHED

    def drop_leftovers(self, streams: Streams) -> None:
        """A file that lived on would write to a later case's output, or close its input."""
        if IS_CPYTHON:
            self.collect_garbage()
        while self.opened:
            close_quietly(self.opened.pop())
        flush(streams.own[1:] + streams.originals[1:])

    def collect_garbage(self) -> None:
        """A full collection is slow, and needless unless the case has aged objects that far."""
        if gc.get_count()[2] != self.young_collections:
            gc.collect()
        gc.collect(1)
        self.young_collections = gc.get_count()[2]


def join_threads() -> bool:
    """False if a daemon is left, which only the end of the process would stop."""
    threading = sys.modules["threading"]
    while threading.active_count() > 1:
        others = [it for it in threading.enumerate() if it is not threading.current_thread()]
        if others and all(thread.daemon for thread in others):
            return False
        for thread in others:
            if not thread.daemon:
                thread.join()
    return True
