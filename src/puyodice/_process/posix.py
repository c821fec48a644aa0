"""The checker's end of a launcher, on Unix."""

import marshal
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from puyodice._process.command import Command, Flag, Run, RunLimits, Way
from puyodice._process.streams import Streams

assert sys.platform != "win32"  # Type checkers skip the rest on other systems.

_BARE_PYTHON = (sys.executable, "-I", "-S")
_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_TO_STOP = 15


class Launcher:
    def __init__(self, command: Command, cancelled: Flag) -> None:
        self._command, self.cancelled = command, cancelled
        self._start()

    def run(self, texts: Sequence[bytes], limits: RunLimits, way: Way) -> list[Run]:
        if (runs := self._ask(texts, limits, way)) is not None:
            return runs
        # The program has killed its launcher.
        self.close()
        self._start()
        if len(texts) > 1:
            return self.run(texts[:1], limits, way)
        exceeded = "time" if way == "server" else None
        return [Run(-signal.SIGKILL, exceeded, b"", b"", True, 0, 0, False)]  # type: ignore[arg-type]

    def close(self) -> None:
        self._resources.close()

    def _start(self) -> None:
        command, here = self._command, Path(__file__).parent
        with ExitStack() as ours:
            streams = [ours.enter_context(_new_stream()) for _ in range(3)]
            self._streams = Streams(*(stream.fileno() for stream in streams))
            with ExitStack() as theirs:
                requests, self._requests = _pipe(theirs, ours)
                self._replies, replies = _pipe(ours, theirs)
                words = [
                    *(*_BARE_PYTHON, here / "confine.py", command.stack),
                    command.folder if command.is_confined else "",
                    *(command.words[:-1] if command.forks else _BARE_PYTHON),
                    *(here / "launcher.py", requests, replies, *command.forks),
                ]
                launcher = subprocess.Popen(
                    list(map(str, words)),
                    stdin=streams[0],
                    stdout=streams[1],
                    stderr=streams[2],
                    cwd=command.folder,
                    env=command.environment,
                    start_new_session=True,
                    pass_fds=(requests, replies),
                )
                ours.callback(_stop, launcher)
            self._selector = ours.enter_context(selectors.DefaultSelector())
            self._selector.register(self._replies, selectors.EVENT_READ)
            if self._ask([], RunLimits(0, 0, 0), "new") is None:
                said = os.pread(streams[2].fileno(), 1 << 16, 0).decode(errors="replace")
                raise OSError(f"cannot start programs: {said.strip().rpartition(chr(10))[2]}")
            self._resources = ours.pop_all()

    def _ask(self, texts: Sequence[bytes], limits: RunLimits, way: Way) -> list[Run] | None:
        """None if the launcher has ended."""
        words, environment = list(self._command.words), dict(self._command.environment)
        inputs: list[bytes | None] = list(texts)
        # A lone input may be large, so it skips the pipe. But a launcher that forks may still be
        # starting anew after its last reply, and then the streams are its own.
        if way == "new" and len(texts) == 1 and not self._command.forks:
            self._streams.load(texts[0])
            inputs = [None]
        request = marshal.dumps((way, words, environment, tuple(limits), inputs))
        request = len(request).to_bytes(4) + request
        try:
            while request:
                request = request[os.write(self._requests, request) :]
            reply = marshal.loads(self._receive(int.from_bytes(self._receive(4))))
        except (BrokenPipeError, EOFError):
            return None
        if isinstance(reply, tuple):
            raise OSError(*reply)
        return list(map(Run._make, reply))

    def _receive(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            is_ready = self._selector.select(_SECONDS_BETWEEN_LOOKS)
            if self.cancelled.is_set():
                raise CancelledError
            if is_ready:
                data += (more := os.read(self._replies, min(size - len(data), 1 << 16)))
                if not more:
                    raise EOFError
        return data


def _stop(launcher: subprocess.Popen[bytes]) -> None:
    launcher.terminate()
    launcher.send_signal(signal.SIGCONT)
    try:
        launcher.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        launcher.kill()
        launcher.wait()


def _new_stream() -> IO[bytes]:
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("stream"), "r+b", buffering=0)
    return TemporaryFile(buffering=0)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Each end is closed with its stack."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends
