"""A program and all that it starts, on Unix."""

import math
import os
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import IO

from puyodice.judge._process.command import Command

assert sys.platform != "win32"  # Type checkers skip the rest on other systems.

_LINUX = sys.platform == "linux"
_TAG = "PUYODICE_RUN"
_MAX_FILE_BYTES = 1 << 28
_FIRST_CENSUS, _LONGEST_BETWEEN_CENSUSES = 0.05, 0.1
_STARTING = Lock()


class ProcessTree:
    """The program leads a new session. On Linux, a tag also finds children that leave it."""

    def __init__(
        self,
        command: Command,
        streams: Sequence[IO[bytes]],
        *,
        seconds: float,
        pipes: Sequence[int] = (),
    ) -> None:
        self._tag = os.urandom(8).hex()
        self._older = _process_ids()
        with _stack_for_children(command.stack):
            self.process = subprocess.Popen(
                command.words,
                stdin=streams[0],
                stdout=streams[1],
                stderr=streams[2],
                cwd=command.folder,
                env={**os.environ, **command.environment, _TAG: self._tag},
                start_new_session=True,
                pass_fds=pipes,
            )
        self.peak = 0
        """The most resident bytes that any one of its processes was seen to have."""
        self._known = [self.process.pid]
        self._started = time.monotonic()
        self._next_census = self._started + _FIRST_CENSUS
        # Only Linux has it, and not in a Python built for an old C library, as some of conda's are.
        if hasattr(resource, "prlimit"):
            # Far above the real limits: these end a runaway even if the checker itself is killed.
            cpu_seconds = math.ceil(seconds * (os.cpu_count() or 1)) + 5
            for kind, most in (
                (resource.RLIMIT_CPU, cpu_seconds),
                (resource.RLIMIT_FSIZE, _MAX_FILE_BYTES),
                (resource.RLIMIT_CORE, 0),
            ):
                with suppress(OSError, ValueError):
                    resource.prlimit(self.process.pid, kind, (most, most))

    def holds_more_than(self, most: int) -> bool:
        """Whether the tree has more resident bytes. Only Linux says."""
        if (now := time.monotonic()) > self._next_census:
            self._known = self._members()
            self._next_census = now + min((now - self._started) / 2, _LONGEST_BETWEEN_CENSUSES)
        sizes = list(map(_resident_bytes, self._known))
        self.peak = max([self.peak, *sizes])
        if sum(sizes) <= most:
            return False
        # That quick sum counts a page once for each process that shares it, as forks do.
        members = self._members()
        return sum(map(_resident_bytes if len(members) == 1 else _share_of_bytes, members)) > most

    def stop(self) -> bool:
        """End every process of the tree. Returns whether any was still running."""
        found = self._sweep()
        grouped = _kill(-self.process.pid)
        self.process.kill()
        self.process.wait()
        return found if _LINUX else grouped

    def _sweep(self) -> bool:
        """A member may fork and exit during a look, so it takes two clean looks in a row."""
        found, clean_looks = False, 0
        deadline = time.monotonic() + 10
        while clean_looks < 2 and time.monotonic() < deadline:
            killed = [pid for pid in self._members() if _kill(pid)]
            found = found or bool(killed)
            clean_looks = 0 if killed else clean_looks + 1
        return found

    def _members(self) -> list[int]:
        return [pid for pid in _process_ids() - self._older if self._is_member(pid)]

    def _is_member(self, pid: int) -> bool:
        with suppress(OSError, IndexError):
            # The environment reads as empty for a moment while a process starts a new program.
            for _ in range(50):
                status = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
                state, session = status[0], int(status[3])
                if state in b"ZX" or session == 0 or session in self._older:
                    return False
                if session == self.process.pid:
                    return True
                if environment := Path(f"/proc/{pid}/environ").read_bytes():
                    return f"{_TAG}={self._tag}".encode() in environment
                time.sleep(0.001)
        return False


@contextmanager
def _stack_for_children(size: int | None) -> Iterator[None]:
    """A program's stack is laid out as it starts, by a limit that it can only inherit."""
    with _STARTING, ExitStack() as undo:
        if _LINUX and size:
            own, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
            if ceiling != resource.RLIM_INFINITY:
                size = min(size, ceiling)
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_STACK, (size, ceiling))
                undo.callback(resource.setrlimit, resource.RLIMIT_STACK, (own, ceiling))
        yield


def _resident_bytes(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/statm").read_bytes().split()[1]) * resource.getpagesize()
    except OSError:
        return 0


def _share_of_bytes(pid: int) -> int:
    with suppress(OSError):
        table = Path(f"/proc/{pid}/smaps_rollup").read_bytes()
        if found := re.search(rb"\nPss:\s*(\d+) kB", table):
            return int(found[1]) << 10
    return 0


def _process_ids() -> set[int]:
    if not _LINUX:
        return set()
    with os.scandir("/proc") as entries:
        return {int(entry.name) for entry in entries if entry.name.isdigit()}


def _kill(pid: int) -> bool:
    try:
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True
