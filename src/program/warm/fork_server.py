"""Compiles a script once, then forks a child that runs it for each request.

The messages are described in ../process/wire.rs. Every import here slows every fork.
"""

import atexit
import gc
import io
import os
import sys
import types

# Modules that keep no state from their import which differs between runs; random is reseeded.
SAFE_TO_PRELOAD = frozenset(
    ["array", "bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "enum"]
    + ["fractions", "functools", "heapq", "io", "itertools", "math", "operator", "queue"]
    + ["random", "re", "statistics", "string", "threading", "typing"]
)


def receive(pipe: int, length: int) -> bytes:
    data = b""
    while len(data) < length:
        more = os.read(pipe, length - len(data))
        if not more:
            os._exit(0)
        data += more
    return data


def preload(code: types.CodeType, folder: str) -> None:
    for name in SAFE_TO_PRELOAD.intersection(code.co_names):
        beside = os.path.join(folder, name)
        if not os.path.exists(beside + ".py") and not os.path.exists(beside):
            __import__(name)


def exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    print(request.code, file=sys.stderr)
    return 1


def run(code: types.CodeType, script: types.ModuleType) -> int:
    """Does what the interpreter does from the start of a script to its own end."""
    if "random" in sys.modules and sys.implementation.name != "cpython":
        sys.modules["random"].seed()
    status = 0
    try:
        exec(code, script.__dict__)  # noqa: S102
    except SystemExit as request:
        status = exit_code(request)
    except BaseException as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # Files that the script opened flush when they are dropped, but PyPy would not get to it.
    for value in list(script.__dict__.values()):
        if type(value) in (io.TextIOWrapper, io.BufferedWriter) and not value.closed:
            value.flush()
    script.__dict__.clear()
    flush()
    return status


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve(descriptors: str, path: str) -> None:
    requests, replies = map(int, descriptors.split(","))
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    preload(code, sys.path[0])
    server = sys.modules["__main__"]
    script = types.ModuleType("__main__")
    script.__dict__.update(__file__=path, __builtins__=server.__builtins__)
    sys.modules["__main__"] = script
    sys.argv = [path]
    # The server's own frames must not count against the script.
    sys.setrecursionlimit(sys.getrecursionlimit() + 3)
    if hasattr(gc, "freeze"):
        gc.freeze()
    while True:
        length = int.from_bytes(receive(requests, 4), "little")
        if length:
            sys.argv[1:] = map(os.fsdecode, receive(requests, length).split(b"\0")[:-1])
        child = os.fork()
        if child == 0:
            status = 120
            try:
                os.close(requests)
                os.close(replies)
                status = run(code, script)
            finally:
                os._exit(status)
        _, status, usage = os.wait4(child, 0)
        microseconds = int((usage.ru_utime + usage.ru_stime) * 1e6)
        reply = status | microseconds << 64 | usage.ru_maxrss << 128 | has_children() << 192
        os.write(replies, reply.to_bytes(32, "little"))


serve(sys.argv[1], sys.argv[2])
