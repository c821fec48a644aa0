"""Running each case in a process of its own."""

from threading import Event

from puyodice.judge._process import process
from puyodice.judge._process.command import Command, Run

_QUICK_CRASH_SECONDS = 0.1
_SLOWEST_OVERFLOW_SECONDS = 1.5


class FreshRuns:
    """A recursion without end takes seconds to fill the judge's stack, and passes for a time-out.

    So the first slow failure is tried again on a small stack. If it crashes there far sooner, that
    crash is the cause, and runs among others use the small stack from then on.
    """

    def __init__(self, command: Command, time_limit: float, cancelled: Event) -> None:
        self._command, self._time_limit, self._cancelled = command, time_limit, cancelled
        self._overflows: bool | None = None

    def run(self, text: str, *, wait: float | None) -> Run:
        """With no `wait`, the run is alone and has the whole time limit."""
        shallow = self._command.shallow
        if shallow and wait and self._overflows:
            return self._run(shallow, text, wait)
        run = self._run(self._command, text, wait or self._time_limit)
        if not shallow or not _fails_slowly(run) or (wait and run.exceeded == "time"):
            return run
        if self._overflows is False:
            return run
        again = self._run(shallow, text, min(run.seconds / 2, _SLOWEST_OVERFLOW_SECONDS))
        crashed = again.status != 0 and not again.exceeded
        self._overflows = self._overflows or crashed
        return again if crashed else run

    def _run(self, command: Command, text: str, seconds: float) -> Run:
        return process.run(command, text, seconds=seconds, cancelled=self._cancelled)


def _fails_slowly(run: Run) -> bool:
    return run.exceeded in ("time", "memory") or (
        not run.exceeded and run.status != 0 and run.seconds > _QUICK_CRASH_SECONDS
    )
