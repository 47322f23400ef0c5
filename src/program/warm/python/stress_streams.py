"""Gives each case standard streams that are as good as new. Making new ones takes as long as a
small case, so the last case's are kept where nothing could tell."""

from __future__ import annotations

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NEWLINE = None if sys.platform == "win32" else "\n"
# A script that names one of these could change a stream for good, or see how it has been used.
TELLING = frozenset(["reconfigure", "seek", "tell", "setattr", "vars", "__dict__", "__setattr__"])
# This name keeps the real function, when PyPy's has been wrapped.
open_file = io.open


def flush(streams: tuple[Any, ...]) -> bool:
    is_flushed = True
    for stream in streams:
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:  # noqa: BLE001
            is_flushed = False
    return is_flushed


def close_quietly(file: Any) -> None:
    """The script may have detached the file, or closed its descriptor."""
    try:
        file.close()
    except (OSError, ValueError):
        pass


def use_streams(streams: tuple[Any, ...]) -> None:
    names = vars(sys)
    names["stdin"], names["stdout"], names["stderr"] = streams
    names["__stdin__"], names["__stdout__"], names["__stderr__"] = streams


class Streams:
    def __init__(self) -> None:
        self.originals: tuple[Any, ...] = sys.stdin, sys.stdout, sys.stderr
        self.own = tuple(self.new(descriptor) for descriptor in range(3))
        self.attributes = [attributes.copy() for attributes in self.live_attributes()]
        self.live = self.live_attributes()

    def new(self, descriptor: int) -> Any:
        like = self.originals[descriptor]
        mode, buffering = "rww"[descriptor], 1 if descriptor == 2 else -1
        text = like.encoding, like.errors, NEWLINE
        stream: Any = open_file(descriptor, mode, buffering, *text, closefd=False)
        stream.buffer.raw.name = like.name
        return stream

    def live_attributes(self) -> list[dict[str, Any]]:
        return [vars(layer) for it in self.own for layer in (it, it.buffer, it.buffer.raw)]

    def renew(self, names: set[str]) -> None:
        """It is called between two cases, while descriptor 0 still has the old input."""
        if not (TELLING.isdisjoint(names) and self.live == self.attributes and self.are_usable()):
            for stream in self.own:
                close_quietly(stream)
            self.own = tuple(self.new(descriptor) for descriptor in range(3))
            self.live = self.live_attributes()

    def are_usable(self) -> bool:
        """This also empties the buffers of stdin, and shows that nothing is left to write."""
        stdin, stdout, stderr = self.own
        try:
            stdin.read()
            stdout.flush()
            stderr.flush()
        except (OSError, ValueError):
            return False
        return True
