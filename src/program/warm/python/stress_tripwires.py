"""Ends the reuse of a process just before a script does what could not be undone."""

from __future__ import annotations

import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

# Every other built-in function of these modules changes the process, or tells how old it is.
HARMLESS = {
    os: "access close cpu_count device_encoding fspath fstat fsync get_terminal_size getcwd isatty"
    " listdir lseek lstat pread read readlink readv scandir stat strerror urandom write writev",
    time: "asctime ctime get_clock_info gmtime localtime mktime monotonic monotonic_ns perf_counter"
    " perf_counter_ns sleep strftime strptime time time_ns",
    gc: "collect disable enable get_count get_threshold is_tracked isenabled set_threshold",
}
# Of the functions of sys that change the interpreter, stress_state.py undoes these.
UNDONE = frozenset(["setrecursionlimit", "setswitchinterval", "set_int_max_str_digits"])


class Tripwires:
    def __init__(self, refuse: Callable[[str], NoReturn]) -> None:
        self.refuse = refuse
        # A library that stays loaded may do anything while it is imported.
        self.are_armed = True
        for module, harmless in HARMLESS.items():
            self.lay(module, set(vars(module)).difference(harmless.split()))
        self.lay(sys, {name for name in vars(sys) if name.startswith(("set", "add"))} - UNDONE)

    def lay(self, module: Any, names: set[str]) -> None:
        for name in names:
            function = getattr(module, name)
            if type(function) is type(len):
                setattr(module, name, self.before(function, f"calls {module.__name__}.{name}"))

    def before(self, function: Callable[..., Any], reason: str) -> Callable[..., Any]:
        def tripwire(*arguments: Any, **keywords: Any) -> Any:
            if self.are_armed:
                self.refuse(reason)
            return function(*arguments, **keywords)

        return tripwire
