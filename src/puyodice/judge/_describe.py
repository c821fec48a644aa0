"""Putting a failed run into words."""

import signal
from itertools import zip_longest

from puyodice._base.errors import brief
from puyodice.judge._examiner import Trial
from puyodice.judge._report import Verdict
from puyodice.judge._run.process import MAX_ERROR_OUTPUT, MAX_MEMORY, MAX_OUTPUT


def as_text(output: bytes) -> str:
    return output.decode(errors="backslashreplace").replace("\r\n", "\n")


def cause(trial: Trial, time_limit: float) -> str:
    run = trial.run
    if run.exceeded:
        return {
            "time": f"it was still running after {time_limit:g} s",
            "output": f"it printed more than {MAX_OUTPUT >> 20} MiB",
            "error output": f"it printed more than {MAX_ERROR_OUTPUT >> 20} MiB of error output",
            "memory": f"it used more than {MAX_MEMORY >> 30} GiB of memory",
        }[run.exceeded]
    if difference := first_difference(trial):
        line, expected, actual = difference
        return f"line {line} should be {expected}, but is {actual}"
    if run.status < 0:
        names = {-number: number.name for number in signal.Signals}
        return f"it was ended by signal {names.get(run.status, -run.status)}"
    # Windows reports a crash as a status such as 0xC0000005.
    return f"it exited with status {run.status if run.status < 256 else hex(run.status)}"


def first_difference(trial: Trial) -> tuple[int, str, str] | None:
    """For a wrong answer, the line, what belongs there, and what was printed instead."""
    if trial.verdict is Verdict.WA:
        pairs = zip_longest(map(str, trial.expected), map(as_text, trial.run.stdout.split()))
        for line, (expected, actual) in enumerate(pairs, 1):
            if expected != actual:
                return line, expected or "absent", _quoted(actual) if actual else "missing"
    return None


def _quoted(token: str) -> str:
    return token if token.isascii() and token.isdigit() and len(token) < 20 else brief(token)
