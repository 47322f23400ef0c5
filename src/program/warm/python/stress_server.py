"""Compiles a script once, and runs it for each request: in this process, or else in a fork."""

from __future__ import annotations

import gc
import os
import sys
from time import perf_counter, process_time

from stress_imports import KEPT_MODULES, Imports
from stress_script import UNFLUSHED, Script
from stress_state import State
from stress_streams import Streams
from stress_tripwires import Tripwires
from stress_wire import Wire

# A batch starts no further case after this many seconds, so that a slow case is always its last.
BATCH_TIME = 0.01
# These are left to each fork, since a fork would share their threads or their random state.
NOT_FOR_FORKS = frozenset(["numpy"])
# Windows counts CPU time in steps of this many seconds.
CLOCK_STEP = 0.016


class Stopwatch:
    def __init__(self) -> None:
        self.cpu, self.wall = process_time(), perf_counter()

    def lap(self) -> float:
        """The CPU time since the last lap. It can be no more than has passed on the wall."""
        cpu, wall = self.cpu, self.wall
        self.cpu, self.wall = process_time(), perf_counter()
        return min(self.cpu - cpu or CLOCK_STEP, self.wall - wall)


def serve(start: str, descriptors: str, path: str) -> None:
    wire = Wire(descriptors)
    for name in [name for name in sys.modules if name.startswith("stress_")]:
        del sys.modules[name]
    script = Script(path)
    if start == "reused":
        serve_in_place(wire, script)
    else:
        serve_by_forks(wire, script)


def serve_in_place(wire: Wire, script: Script) -> None:
    tripwires = Tripwires(wire.refuse)
    state = State(script.code, wire.refuse)
    imports = Imports(script, state, tripwires)
    streams = Streams()
    script.prepare_for_reuse()
    state.watch_interpreter()
    while True:
        arguments = wire.next_request()
        inputs, end = iter(wire.further_inputs()), perf_counter() + BATCH_TIME
        stopwatch = Stopwatch()
        while True:
            status = script.run_in_place(arguments, streams, wire.refuse)
            imports.forget_own_modules()
            state.put_back()
            script.drop_leftovers(streams)
            state.freeze_new_modules()
            wire.reopen_streams()
            streams.renew(state.names)
            spent = stopwatch.lap()
            next_input = next(inputs, None) if status == 0 and perf_counter() < end else None
            if next_input is None or not wire.move_on(spent, next_input):
                break
        wire.reply_for_self(status, spent)


def serve_by_forks(wire: Wire, script: Script) -> None:
    for name in (KEPT_MODULES - NOT_FOR_FORKS).intersection(script.code.co_names):
        try:
            if not script.has_beside_it(name):
                __import__(name)
        except ImportError:
            pass
    if hasattr(gc, "freeze"):
        gc.freeze()
    while True:
        arguments = wire.next_request()
        child = os.fork()
        if child == 0:
            status = UNFLUSHED
            try:
                wire.close()
                status = script.run_in_fork(arguments)
            finally:
                os._exit(status)
        _, status, usage = os.wait4(child, 0)
        wire.reply(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, has_children())


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True
