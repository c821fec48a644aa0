"""Running many cases in one process, a server, which is started once.

A server has the program's three streams, and two pipes whose numbers are its last arguments. For
each byte on the first, it runs the program with fresh state. On the second it writes a byte when
it is ready, and one after each case: 0 if the program's status was 0.

Where that exchange would take longer than a case, a byte stands for a batch. Standard input then
holds the number of cases, a `_RECORD` for each, and their inputs. The server runs as many as it can
in a moment, and fills in each record at once, so that it is known which case ended a server.
"""

import os
import selectors
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from threading import Event, Lock

from puyodice.judge._process import process
from puyodice.judge._process.command import Command, Run, WarmStart
from puyodice.judge._process.process import ProcessTree, Streams

_FRESH_PASSES_FIRST = 5
_FRESH_EVERY = 100
_FRESH_EVERY_LATER = 2000
_WASTE_ALLOWED = 10
_START_SECONDS = 30
_PAUSE = 0.015
_BATCH_CASES = 1024
_BATCH_SECONDS = 0.05  # After that, a server starts no further case of a batch.
_COUNT = struct.Struct("I")
_RECORD = struct.Struct("5I")  # Its input's size; ended, failed, microseconds, its output's end.


class _Lost(Exception):
    """The server has ended, or its case went past a limit."""


def sampled(numbers: range) -> list[int]:
    """Which cases of a batch a fresh process runs too. One costs as much as a hundred of them."""
    hundredths = numbers[-numbers.start % _FRESH_EVERY :: _FRESH_EVERY]
    return [n for n in hundredths if n < _FRESH_EVERY_LATER or n % _FRESH_EVERY_LATER == 0]


class WarmRuns:
    """The servers of one program. A verdict may rest on a pass here, never on a failure.

    Every hundredth single case is left to a fresh process. So are all, once the servers have shown
    that they disturb the program or save no time.
    """

    def __init__(
        self,
        command: Command,
        build: Callable[[Command], Run],
        time_limit: float,
        memory: int | None,
        cancelled: Event,
    ) -> None:
        """A case that may need more than these limits is left to a fresh process."""
        self._memory = memory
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

    @property
    def fail_alike(self) -> bool:
        return bool(self._start and self._start.fails_alike)

    def run(self, text: bytes, *, seconds: float) -> Run | None:
        """`None` if the case is left to a fresh process."""
        with self._lock:
            self._asked += 1
            if self._asked % _FRESH_EVERY == 0:
                return None
        start = self._prepared()
        return self._run(start, [text], seconds)[0] if start else None

    def run_batch(self, texts: Sequence[bytes], *, seconds: float) -> list[Run | None]:
        """The runs of the first few, or of none if these servers take no batches.

        Sampling them by fresh processes is up to the caller.
        """
        if not self.are_proven or not (start := self._prepared()) or not start.in_batches:
            return []
        runs = self._run(start, texts[:_BATCH_CASES], seconds)
        with self._lock:
            self._asked += len(runs)
        return runs

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _prepared(self) -> WarmStart | None:
        with self._lock:
            if self._prepare and not self._start:
                self._start = self._prepare(self._build)
                self._prepare = self._prepare if self._start else None
            return self._start if self._prepare else None

    def _run(self, start: WarmStart, texts: Sequence[bytes], seconds: float) -> list[Run | None]:
        """There is at least one, and the last is `None` if it was lost.

        One that ended, but too slowly to count as a pass, is marked as past the time limit.
        """
        # A fresh process also has to start, and then runs code that nothing has compiled yet.
        surely_in_time = (self._time_limit - 2 * self._quickest_fresh) / 4
        if surely_in_time <= 0:
            return [None]
        runs: list[Run] = []
        server = None
        try:
            with self._lock:
                server = self._idle.pop() if self._idle else None
            with suppress(_Lost):
                server = server or _Server(start, self._memory, self._cancelled)
                runs = server.run(texts, seconds)
        finally:
            if server and runs and not server.is_lost and server.cases < start.cases:
                self._idle.append(server)
            elif server:
                server.close()
        timely = next((i for i, run in enumerate(runs) if run.seconds > surely_in_time), len(runs))
        if server and timely == len(runs) and (not server.is_lost or timely == len(texts)):
            return [*runs]
        with self._lock:
            # A JVM's first case is slow, and says nothing about the rest.
            self._wasted += not (runs and server and server.cases == 1)
            if not server or self._wasted > _WASTE_ALLOWED + self._asked // 10:
                self._prepare = None
        return [*runs[:timely], runs[timely]._replace(exceeded="time") if runs[timely:] else None]


class _Server:
    def __init__(self, start: WarmStart, memory: int | None, cancelled: Event) -> None:
        self.cases, self.is_lost, self._memory = 0, False, memory
        self._in_batches, self._cancelled, command = start.in_batches, cancelled, start.server
        with ExitStack() as ours:
            self._streams = ours.enter_context(closing(Streams(in_memory=start.in_batches)))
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

    def run(self, texts: Sequence[bytes], seconds: float) -> list[Run]:
        """The runs that ended, even if the server was then lost."""
        runs, self.is_lost = [], True
        if self._in_batches:
            runs = self._run_batch(texts, seconds)
        else:
            with suppress(_Lost):
                status, elapsed = self._request(texts[0], seconds)
                runs, self.is_lost = [self._streams.outcome(status, None, elapsed)], False
        self.cases += len(runs)
        return runs

    def _run_batch(self, texts: Sequence[bytes], seconds: float) -> list[Run]:
        """The error output, and whether the input was read, are of the batch as a whole."""
        if sys.platform == "win32":
            raise NotImplementedError
        blanks = b"".join([_RECORD.pack(len(text), 0, 0, 0, 0) for text in texts])
        with suppress(_Lost):
            request = b"".join([_COUNT.pack(len(texts)), blanks, *texts])
            self._request(request, seconds + _BATCH_SECONDS)
            self.is_lost = False
        # The records come first, since a lost server may still be running.
        records = os.pread(self._streams.files[0].fileno(), len(blanks), _COUNT.size)
        _, flooded, outputs, errors, _, read_input, *_ = self._streams.outcome(0, None, 0)
        if flooded:
            self.is_lost = True
            return []
        runs, start = list[Run](), 0
        for _, ended, failed, microseconds, end in _RECORD.iter_unpack(records):
            if not ended:
                break
            output, start = outputs[start:end], end
            runs.append(Run(failed, None, output, errors, microseconds / 1e6, read_input, False))
        return runs

    def _request(self, text: bytes, seconds: float) -> tuple[int, float]:
        self._streams.load(text)
        try:
            os.write(self._requests, b"\0")
        except BrokenPipeError:
            raise _Lost from None
        return self._reply(seconds)

    def _reply(self, seconds: float) -> tuple[int, float]:
        exceeded, elapsed = process.watch(
            self._tree,
            self._streams,
            lambda pause: bool(self._selector.select(max(pause, _PAUSE))),
            seconds=seconds,
            memory=self._memory,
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
