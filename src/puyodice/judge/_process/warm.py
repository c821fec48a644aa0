"""Running many cases in an interpreter or a JVM that is started once.

A server has the program's three streams, and two pipes whose numbers are its last arguments. For
each byte on the first, it runs the program with fresh state. On the second it writes a byte when
it is ready, and one after each case: 0 if the program's status was 0.
"""

import os
import selectors
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from threading import Event, Lock

from puyodice.judge._process import process
from puyodice.judge._process.command import Command, Run, WarmStart
from puyodice.judge._process.process import ProcessTree, Streams

_FRESH_PASSES_FIRST = 5
_FRESH_EVERY = 100
_WASTE_ALLOWED = 10
_START_SECONDS = 30
_PAUSE = 0.015


class _Lost(Exception):
    """The server has ended, or its case went past a limit."""


class WarmRuns:
    """The servers of one program. A verdict may rest on a pass here, never on a failure.

    Every hundredth case is left to a fresh process. So are all, once the servers have shown that
    they disturb the program or save no time.
    """

    def __init__(
        self, command: Command, build: Callable[[Command], Run], time_limit: float, cancelled: Event
    ) -> None:
        self._prepare = command.warm if sys.platform != "win32" else None
        self._build, self._time_limit, self._cancelled = build, time_limit, cancelled
        self._lock = Lock()
        self._start: WarmStart | None = None
        self._idle: list[_Server] = []
        self._fresh_passes = self._asked = self._wasted = 0
        self._quickest_fresh = 0.0

    def ran_fresh(self, run: Run, *, passed: bool, warm: Run | None) -> None:
        """`warm` is what a server made of the same case."""
        with self._lock:
            self._fresh_passes += passed
            if not run.exceeded:
                self._quickest_fresh = min(self._quickest_fresh or run.seconds, run.seconds)
            if warm and (warm.status == 0, warm.stdout) != (run.status == 0, run.stdout):
                self._prepare = None

    @property
    def are_proven(self) -> bool:
        """Whether fresh processes have shown that the program can start, pass and end."""
        return self._fresh_passes >= _FRESH_PASSES_FIRST

    def run(self, text: str, *, seconds: float) -> Run | None:
        """`None` if the case is left to a fresh process."""
        # A fresh process also has to start, and then runs code that nothing has compiled yet.
        surely_in_time = (self._time_limit - 2 * self._quickest_fresh) / 4
        if surely_in_time <= 0 or not (start := self._admit()):
            return None
        server = run = None
        try:
            with self._lock:
                server = self._idle.pop() if self._idle else None
            with suppress(_Lost):
                server = server or _Server(start.server, self._cancelled)
                run = server.run(text, seconds)
        finally:
            if server and run and server.cases < start.cases:
                self._idle.append(server)
            elif server:
                server.close()
        if run and run.seconds <= surely_in_time:
            return run
        with self._lock:
            # A JVM's first case is slow, and says nothing about the rest.
            self._wasted += not (run and server and server.cases == 1)
            if self._wasted > _WASTE_ALLOWED + self._asked // 10:
                self._prepare = None
        return None

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _admit(self) -> WarmStart | None:
        with self._lock:
            if not self._prepare:
                return None
            self._start = self._start or self._prepare(self._build)
            if not self._start:
                self._prepare = None
            self._asked += 1
            return self._start if self._asked % _FRESH_EVERY else None


class _Server:
    def __init__(self, command: Command, cancelled: Event) -> None:
        self.cases = 0
        self._cancelled = cancelled
        with ExitStack() as ours:
            self._streams = ours.enter_context(closing(Streams()))
            with ExitStack() as theirs:
                requests, self._requests = _pipe(theirs, ours)
                self._replies, replies = _pipe(ours, theirs)
                command = command._replace(words=[*command.words, str(requests), str(replies)])
                self._tree = ProcessTree(
                    command, self._streams.files, seconds=_START_SECONDS, pipes=(requests, replies)
                )
                ours.callback(self._tree.stop)
            self._selector = ours.enter_context(selectors.DefaultSelector())
            self._selector.register(self._replies, selectors.EVENT_READ)
            self._reply(_START_SECONDS)
            self.close = ours.pop_all().close

    def run(self, text: str, seconds: float) -> Run:
        self.cases += 1
        self._streams.load(text)
        try:
            os.write(self._requests, b"\0")
        except BrokenPipeError:
            raise _Lost from None
        status, elapsed = self._reply(seconds)
        return self._streams.outcome(status, None, elapsed)

    def _reply(self, seconds: float) -> tuple[int, float]:
        exceeded, elapsed = process.watch(
            self._tree,
            self._streams,
            lambda pause: bool(self._selector.select(max(pause, _PAUSE))),
            seconds=seconds,
            cancelled=self._cancelled,
        )
        if exceeded or not (reply := os.read(self._replies, 1)):
            raise _Lost
        return reply[0], elapsed


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Each end is closed with its stack."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends
