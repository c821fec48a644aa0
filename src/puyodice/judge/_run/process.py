"""One run of a program, within limits, leaving nothing behind."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Literal, NamedTuple

if sys.platform == "win32":
    from puyodice.judge._run.windows import ProcessTree
else:
    from puyodice.judge._run.posix import ProcessTree

MAX_OUTPUT = 1 << 20
MAX_ERROR_OUTPUT = 64 << 20
MAX_MEMORY = 1 << 30

_KEPT_BYTES = 8 << 10
_POLL_SECONDS = 0.003

Limit = Literal["time", "output", "error output", "memory"]


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path | None = None
    environment: Mapping[str, str] = {}
    """What to add to the checker's own."""


class Run(NamedTuple):
    status: int
    exceeded: Limit | None
    stdout: bytes
    stderr: bytes
    seconds: float
    read_input: bool
    left_children: bool


def run(command: Command, text: str, *, seconds: float, cancelled: Event) -> Run:
    """Call this off the main thread, where Ctrl-C cannot come between a start and its stop."""
    # Files, not pipes: judges use them, so solutions stat and map them, and none can block.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(text.encode())
        stdin.flush()
        os.lseek(stdin.fileno(), 0, os.SEEK_SET)

        def flooded() -> Limit | None:
            if _size(stdout) > MAX_OUTPUT:
                return "output"
            return "error output" if _size(stderr) > MAX_ERROR_OUTPUT else None

        tree = ProcessTree(
            command.words,
            (stdin, stdout, stderr),
            folder=command.folder,
            environment={**os.environ, **command.environment},
            seconds=seconds,
        )
        started = time.monotonic()
        exceeded: Limit | None = None
        try:
            while not exceeded and not _ends_soon(tree.process):
                if cancelled.is_set():
                    raise CancelledError
                if tree.memory() > MAX_MEMORY:
                    exceeded = "memory"
                elif time.monotonic() - started > seconds and tree.process.poll() is None:
                    exceeded = "time"
                else:
                    exceeded = flooded()
            elapsed = time.monotonic() - started
        finally:
            survivors = tree.stop()
        left_children = survivors and not exceeded
        exceeded = exceeded or flooded()
        return Run(
            status=tree.process.returncode,
            exceeded=exceeded,
            stdout=_read(stdout, _KEPT_BYTES if exceeded else MAX_OUTPUT),
            stderr=_read(stderr, _KEPT_BYTES),
            seconds=elapsed,
            read_input=os.lseek(stdin.fileno(), 0, os.SEEK_CUR) > 0,
            left_children=left_children,
        )


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_POLL_SECONDS)
    return process.returncode is not None


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: IO[bytes], most: int) -> bytes:
    """All of it, or both ends: compilers put the cause first, and tracebacks put it last."""
    file.seek(0)
    if _size(file) <= most:
        return file.read()
    head = file.read(most // 2)
    file.seek(-(most // 2), os.SEEK_END)
    return head + b"\n[...]\n" + file.read(most // 2)
