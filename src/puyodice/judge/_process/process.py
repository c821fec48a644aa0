"""One run of a program, within limits, leaving nothing behind."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from puyodice.judge._process.command import Command, Limit, Run

if sys.platform == "win32":
    from puyodice.judge._process.windows import ProcessTree as ProcessTree
else:
    from puyodice.judge._process.posix import ProcessTree as ProcessTree

MAX_OUTPUT = 1 << 20
MAX_ERROR_OUTPUT = 64 << 20
MAX_MEMORY = 1 << 30

_KEPT_BYTES = 8 << 10
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.015


def run(command: Command, text: str, *, seconds: float, cancelled: Event) -> Run:
    """Call this off the main thread, where Ctrl-C cannot come between a start and its stop."""
    with closing(Streams()) as streams:
        streams.load(text.encode())
        tree = ProcessTree(command, streams.files, seconds=seconds)

        def ends_within(pause: float) -> bool:
            time.sleep(pause)
            return tree.process.poll() is not None

        try:
            exceeded, elapsed = watch(
                tree,
                streams,
                ends_within,
                seconds=seconds,
                memory=command.memory,
                cancelled=cancelled,
            )
        finally:
            survivors = tree.stop()
        outcome = streams.outcome(tree.process.returncode, exceeded, elapsed)
        return outcome._replace(left_children=survivors and not exceeded, peak_memory=tree.peak)


class Streams:
    """Files, not pipes: judges use them, so solutions stat and map them, and none can block.

    The program shares each file's position, so nothing is buffered here.
    """

    def __init__(self, *, in_memory: bool = False) -> None:
        with ExitStack() as stack:
            self.files = [stack.enter_context(_new_file(in_memory)) for _ in range(3)]
            self.close = stack.pop_all().close
        self._stdin, self._stdout, self._stderr = self.files

    def load(self, text: bytes) -> None:
        """Make `text` the input, and empty the outputs."""
        for file, content in zip(self.files, (text, b"", b""), strict=True):
            file.seek(0)
            written = 0
            while written < len(content):
                written += file.write(content[written:])
            if _size(file) > written:
                file.truncate(written)
        self._stdin.seek(0)

    def flooded(self) -> Limit | None:
        if _size(self._stdout) > MAX_OUTPUT:
            return "output"
        return "error output" if _size(self._stderr) > MAX_ERROR_OUTPUT else None

    def outcome(self, status: int, exceeded: Limit | None, seconds: float) -> Run:
        exceeded = exceeded or self.flooded()
        return Run(
            status=status,
            exceeded=exceeded,
            stdout=_read(self._stdout, _KEPT_BYTES if exceeded else MAX_OUTPUT),
            stderr=_read(self._stderr, _KEPT_BYTES),
            seconds=seconds,
            read_input=self._stdin.tell() > 0,
            left_children=False,
        )


def watch(
    tree: ProcessTree,
    streams: Streams,
    ends_within: Callable[[float], bool],
    *,
    seconds: float,
    memory: int | None = None,
    cancelled: Event,
) -> tuple[Limit | None, float]:
    """Wait for the end of a case or for a limit. Returns that limit, and the seconds taken."""
    started = time.monotonic()
    exceeded: Limit | None = None
    # Looking costs time that other runs could use, so a long run is looked at less often.
    while not exceeded and not ends_within(
        min(_SHORTEST_PAUSE + (time.monotonic() - started) / 8, _LONGEST_PAUSE)
    ):
        if cancelled.is_set():
            raise CancelledError
        if tree.holds_more_than(memory or MAX_MEMORY):
            exceeded = "memory"
        elif time.monotonic() - started > seconds and not ends_within(0):
            exceeded = "time"
        else:
            exceeded = streams.flooded()
    return exceeded, time.monotonic() - started


def _new_file(in_memory: bool) -> IO[bytes]:
    if in_memory and hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("stream"), "r+b", buffering=0)
    return TemporaryFile(buffering=0)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: IO[bytes], most: int) -> bytes:
    """All of it, or both ends: compilers put the cause first, and tracebacks put it last."""
    if not (size := _size(file)):
        return b""
    file.seek(0)
    if size <= most:
        return file.read(size)
    head = file.read(most // 2)
    file.seek(-(most // 2), os.SEEK_END)
    return head + b"\n[...]\n" + file.read(most // 2)
