"""One run of a program on one case: its verdict, and the cause in words."""

import re
from itertools import zip_longest
from typing import NamedTuple

from puyodice._base.errors import brief
from puyodice._base.language import Message
from puyodice._process.command import Run, RunLimits, status_name
from puyodice._process.streams import MAX_ERROR_OUTPUT, MAX_OUTPUT
from puyodice.judge._problems.problem import Case
from puyodice.judge._report import Verdict

_VERDICT_OF_LIMIT = {
    "time": Verdict.TLE,
    "output": Verdict.OLE,
    "error output": Verdict.OLE,
    "memory": Verdict.RE,
}
_OUT_OF_MEMORY = re.compile(rb"MemoryError|bad_alloc|heap out of memory")


class Trial(NamedTuple):
    case: Case
    expected: list[int]
    run: Run
    confirmed: bool = True
    """Whether a verdict may rest on it. Not on a server's failure, nor on a crowded time-out."""

    @property
    def verdict(self) -> Verdict:
        if self.run.exceeded:
            return _VERDICT_OF_LIMIT[self.run.exceeded]
        if self.run.status != 0:
            return Verdict.RE
        return Verdict.AC if self.printed(self.expected) else Verdict.WA

    @property
    def ran_away(self) -> bool:
        """Whether it used up its time or its memory. A loop without end may do either first."""
        if self.run.exceeded:
            return self.run.exceeded in ("time", "memory")
        return self.run.status != 0 and _OUT_OF_MEMORY.search(self.run.stderr) is not None

    @property
    def may_have_overflowed(self) -> bool:
        """Whether it crashed, or its runtime speaks of the stack."""
        run = self.run
        if run.exceeded or not run.status:
            return False
        return not 0 < run.status < 128 or b"stack" in run.stderr.lower()

    def printed(self, numbers: list[int]) -> bool:
        return self.run.stdout.split() == (b"%d " * len(numbers) % tuple(numbers)).split()


def failed(trial: Trial) -> bool:
    return trial.verdict is not Verdict.AC


class Difference(NamedTuple):
    line: int
    expected: str | None
    actual: str | None


def as_text(output: bytes) -> str:
    return output.decode(errors="backslashreplace").replace("\r\n", "\n")


def cause(trial: Trial, limits: RunLimits) -> str:
    run = trial.run
    if run.exceeded == "time" and run.cpu_seconds > limits.cpu_seconds < limits.seconds:
        return Message("it used more than {s:g} s of CPU time", s=limits.cpu_seconds)
    if run.exceeded:
        return {
            "time": Message("it was still running after {s:g} s", s=limits.seconds),
            "output": Message("it printed more than {size} MiB", size=MAX_OUTPUT >> 20),
            "error output": Message(
                "it printed more than {size} MiB of error output", size=MAX_ERROR_OUTPUT >> 20
            ),
            "memory": Message("it used more than {size:,} MB of memory", size=limits.memory >> 20),
        }[run.exceeded]
    if difference := first_difference(trial):
        values = difference._asdict()
        if difference.expected is None:
            return Message("line {line} should be absent, but is {actual}", **values)
        if difference.actual is None:
            return Message("line {line} should be {expected}, but is missing", **values)
        return Message("line {line} should be {expected}, but is {actual}", **values)
    if run.status < 0:
        return Message("it was ended by signal {name}", name=status_name(run.status))
    return Message("it exited with status {status}", status=status_name(run.status))


def first_difference(trial: Trial) -> Difference | None:
    if trial.verdict is Verdict.WA:
        pairs = zip_longest(map(str, trial.expected), map(as_text, trial.run.stdout.split()))
        for line, (expected, actual) in enumerate(pairs, 1):
            if expected != actual:
                return Difference(line, expected, actual and _quoted(actual))
    return None


def _quoted(token: str) -> str:
    return token if token.isascii() and token.isdigit() and len(token) < 20 else brief(token)
