"""A user's program as an engine: a filter, with a line in and a line out for each case."""

import contextlib
import hashlib
import math
import os
import shlex
import shutil
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from puyodice._base.errors import InputError, brief, counted
from puyodice._base.text import printable
from puyodice._process.command import Command, Run, RunLimits
from puyodice._process.process import Runs
from puyodice.fuzz._code_files import file_digest
from puyodice.fuzz._compare import TIME_OUT, BatchEngine, Difference, Expected, Halt
from puyodice.fuzz._fingerprint import Fingerprint
from puyodice.fuzz._guard import (
    GuardedEngine,
    Returned,
    Runner,
    StoppedError,
    seconds_to_load,
    simplest,
)
from puyodice.fuzz._targets.target import C, Reading, Target

_ANY_MEMORY = 1 << 62
_BYTES_FOR_A_LINE = 1024  # Beside a few for each byte of its case.
_SHOWN_CHARACTERS = 400


class _Filter(Runner):
    """It keeps its launchers for as long as any thread is using it."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._lock, self._users, self._is_timed = words, threading.Lock(), 0, False
        self._runs: Runs | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _Filter, (self._words,)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            words = [_program(self._words[0]), *self._words[1:]]
            self._runs, self._users = self._runs or Runs(Command(words), Halt(1)), self._users + 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._runs.close()

    def attempt(
        self, batches: Sequence[Expected[C]], seconds: float, returned: Returned, halt: Halt | None
    ) -> Difference | None:
        was_timed, run = self._is_timed, self._run(batches, seconds + self.load, halt)
        if run.exceeded == "time" and not was_timed:
            first = self._run([simplest(batches[0])], seconds_to_load(seconds), halt)
            self.load, self._is_timed = 0 if first.exceeded else 1.5 * first.seconds, True
            if self.load > seconds / 4 or len(batches[0]) == 1:
                return self.attempt(batches, seconds, returned, halt)
        _refuse_unfinished(run, batches, seconds)
        start = at = 0
        for batch in batches:
            reading = batch.target.read_lines(run.stdout, at, batch.batch, batch.output)
            returned.add(reading.on_every_line)
            if found := _difference(batch, reading, run.stdout):
                return found._replace(position=start + found.position)
            start, at = start + len(batch), reading.end
        return None

    def _run(self, batches: Sequence[Expected[C]], seconds: float, halt: Halt | None) -> Run:
        assert self._runs
        text = b"".join([batch.target.lines(batch.batch) for batch in batches])
        output = 8 * len(text) + _BYTES_FOR_A_LINE * min(sum(map(len, batches)), 8192)
        limits = RunLimits(math.inf, seconds, _ANY_MEMORY, output)
        return self._runs.run([text], limits, cancelled=halt)[0]


@dataclass(frozen=True)
class UserCommand:
    """It is pickled for other processes."""

    words: tuple[str, ...]
    time_limit: float
    _filter: _Filter = field(init=False, compare=False)

    name, batch = "your command", True
    # Its start takes long.
    bytes_at_once, seconds_for_a_range = 1 << 22, 1.0

    def __post_init__(self) -> None:
        vars(self)["_filter"] = _Filter(self.words)

    @classmethod
    def of(cls, words: Sequence[object], time_limit: float) -> "UserCommand":
        texts = [os.fspath(word) for word in words if isinstance(word, str | os.PathLike)]
        if not texts or len(texts) < len(words) or any("\0" in word for word in texts):
            raise InputError(f"a command is a list of one or more strings, not {brief(words)}")
        return cls(tuple(texts), time_limit)

    def in_use(self) -> contextlib.AbstractContextManager[None]:
        return self._filter.in_use()

    def engine(self, target: Target[C], returned: Returned) -> GuardedEngine[C]:
        return GuardedEngine(self.name, self._filter, self.time_limit, returned)

    def parameters(self) -> dict[str, object]:
        return {"engine": shlex.join(self.words)}

    def options(self) -> dict[str, object]:
        return {"engine": list(self.words)}

    def fingerprint(self) -> Fingerprint:
        named = [*self.words[1:], *(word.partition("=")[2] for word in self.words[1:])]
        files = {word: file_digest(word) for word in named if os.path.isfile(word)}  # noqa: PTH113
        files[self.words[0]] = file_digest(_program(self.words[0]))
        return Fingerprint(
            hashlib.sha256(repr((self.words, sorted(files))).encode()).hexdigest(), files
        )


def _program(word: str) -> str:
    if program := shutil.which(word):
        return str(Path(program).absolute())
    if not os.path.isfile(word):  # noqa: PTH113
        raise InputError(f"there is no program {printable(word)}")
    advice = f"write ./{word}" if os.access(word, os.X_OK) else "put its interpreter before it"
    raise InputError(f"{printable(word)} cannot be run as it is: {printable(advice)}")


def _refuse_unfinished(run: Run, batches: Sequence[Expected[C]], seconds: float) -> None:
    """A line that is missing or extra shifts the rest, so then no line can be trusted."""
    if run.exceeded == "time":
        raise StoppedError.late(seconds)
    if run.exceeded == "error output":
        raise StoppedError(TIME_OUT, "still flooding its standard error")
    text, cases = run.stdout, sum(map(len, batches))
    lines = text.count(b"\n") + (text[-1:] not in b"\n")
    if not run.exceeded and (run.status or lines < cases):
        said = _shown(run.stderr.rstrip()[-_SHOWN_CHARACTERS:])
        more = f" after {counted(lines, 'line')}" + f"; its standard error ends: {said}" * bool(
            said
        )
        raise StoppedError.ended(run.status, more)
    if run.exceeded or lines > cases:
        amount = "endless output" if run.exceeded else counted(lines, "line")
        how = f"{amount} for {counted(cases, 'case')}: {_shown(text)}"
        raise StoppedError(batches[0].target.outputs[0], how)


def _difference(batch: Expected[C], reading: Reading, text: bytes) -> Difference | None:
    engine = BatchEngine(UserCommand.name, lambda _: reading.answers, lenient=True)
    is_whole, main = reading.lines == len(batch), batch.target.outputs[0]
    found = engine.compare(batch if is_whole else batch[: reading.lines]) if reading.lines else None
    if found or is_whole:
        return found
    line = _shown(text[reading.end :].partition(b"\n")[0])
    how = f"a line that does not fit the format: {line}"
    return Difference(reading.lines, main, batch.entry(main, reading.lines), how)


def _shown(text: bytes) -> str:
    return text[:_SHOWN_CHARACTERS].decode(errors="replace")
