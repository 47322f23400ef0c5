"""The server's side of the messages in ../../process/wire.rs, and of the three streams."""

from __future__ import annotations

import sys

# These names keep the real functions, when those in os have become tripwires.
from os import SEEK_END, _exit, close, dup, dup2, ftruncate, lseek, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# A case that prints more than this ends its batch, so that the worker reads it from the stream.
LONGEST_RECORDED_OUTPUT = 1 << 16

if sys.platform == "win32":
    import _winapi
    import msvcrt

    def descriptors_of(numbers: list[int]) -> list[int]:
        """The last number is the process that has these handles."""
        owner = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, numbers[-1])
        own, same = _winapi.GetCurrentProcess(), _winapi.DUPLICATE_SAME_ACCESS
        handles = [_winapi.DuplicateHandle(owner, it, own, 0, False, same) for it in numbers[:-1]]
        return [msvcrt.open_osfhandle(handle, 0) for handle in handles]

    def wait_status(code: int) -> int:
        return code

    def peak_kilobytes() -> int:
        """The worker asks Windows itself."""
        return 0

else:
    from resource import RUSAGE_SELF, getrusage

    def descriptors_of(numbers: list[int]) -> list[int]:
        return numbers

    def wait_status(code: int) -> int:
        return (code & 0xFF) << 8

    def peak_kilobytes() -> int:
        return getrusage(RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1)


def receive(pipe: int, length: int) -> bytes:
    data = b""
    while len(data) < length:
        more = read(pipe, length - len(data))
        if not more:
            _exit(0)
        data += more
    return data


def take(file: int, length: int) -> bytes:
    """Reads a file of this length, and empties it."""
    lseek(file, 0, 0)
    data = read(file, length)
    lseek(file, 0, 0)
    ftruncate(file, 0)
    return data


class Wire:
    def __init__(self, descriptors: str) -> None:
        numbers = descriptors_of([int(number) for number in descriptors.split(",")])
        self.requests, self.replies, self.batch = numbers
        # A script may close its streams, as open(0).read() does.
        self.streams = [dup(0), dup(1), dup(2)]

    def close(self) -> None:
        for descriptor in [self.requests, self.replies, self.batch, *self.streams]:
            close(descriptor)

    def next_request(self) -> list[str]:
        length = int.from_bytes(receive(self.requests, 4), "little")
        # The C library of Windows remembers the end of the last input until its own next seek.
        lseek(0, 0, 0)
        encoding = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
        return [word.decode(*encoding) for word in receive(self.requests, length).split(b"\0")[:-1]]

    def further_inputs(self) -> list[bytes]:
        """Leaves the batch file at its end, where the records go."""
        length = lseek(self.batch, 0, SEEK_END)
        if length == 0:
            return []
        lseek(self.batch, 0, 0)
        data, inputs, end = receive(self.batch, length), [], 0
        while end < length:
            start = end + 4
            end = start + int.from_bytes(data[end:start], "little")
            inputs.append(data[start:end])
        return inputs

    def reopen_streams(self) -> None:
        stdin, stdout, stderr = self.streams
        dup2(stdin, 0)
        dup2(stdout, 1)
        dup2(stderr, 2)

    def move_on(self, seconds: float, next_input: bytes) -> bool:
        """Records the case that has ended, and lays out the next. False if it printed too much."""
        printed, logged = lseek(1, 0, SEEK_END), lseek(2, 0, SEEK_END)
        if printed + logged > LONGEST_RECORDED_OUTPUT:
            return False
        header = (int(seconds * 1e6) | printed << 32 | logged << 64).to_bytes(12, "little")
        write(self.batch, header + take(1, printed) + (take(2, logged) if logged else b""))
        lseek(0, 0, 0)
        write(0, next_input)
        ftruncate(0, len(next_input))
        lseek(0, 0, 0)
        return True

    def reply(self, status: int, seconds: float, kilobytes: int, has_trouble: bool) -> None:
        fields = status & 0xFFFFFFFF | int(seconds * 1e6) << 64 | kilobytes << 128
        write(self.replies, (fields | has_trouble << 192).to_bytes(32, "little"))

    def reply_for_self(self, exit_code: int, seconds: float) -> None:
        self.reply(wait_status(exit_code), seconds, peak_kilobytes(), False)

    def refuse(self, reason: str) -> NoReturn:
        """Gives up in the middle of a case, which the worker then runs in another way."""
        write(self.streams[2], f"\n{reason}\n".encode(errors="replace"))
        self.reply(0, 0, 0, True)
        _exit(0)
