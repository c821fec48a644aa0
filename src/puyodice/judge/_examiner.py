"""Runs a program on many cases at once, and judges each run."""

import time
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import NamedTuple, Self

from puyodice._base.parallel import in_order
from puyodice._problems.judging import Case, Judging
from puyodice.judge._languages.build import Program
from puyodice.judge._report import Verdict
from puyodice.judge._run import process
from puyodice.judge._run.process import Command, Run

BUILD_SECONDS = 120

_SHORTEST_WAIT = 0.25
_VERDICT_OF_LIMIT = {
    "time": Verdict.TLE,
    "output": Verdict.OLE,
    "error output": Verdict.OLE,
    "memory": Verdict.RE,
}


class Trial(NamedTuple):
    case: Case
    expected: list[int]
    run: Run

    @property
    def verdict(self) -> Verdict:
        if self.run.exceeded:
            return _VERDICT_OF_LIMIT[self.run.exceeded]
        if self.run.status != 0:
            return Verdict.RE
        return Verdict.AC if self.printed(self.expected) else Verdict.WA

    def printed(self, numbers: list[int]) -> bool:
        return self.run.stdout.split() == [b"%d" % number for number in numbers]


class Examiner:
    """A run among others is only given a few times as long as the slowest so far.

    If it needs more, it is run again alone with the whole time limit. So a busy machine causes
    no false time-outs, and a program that loops is not waited for again and again.
    """

    def __init__(self, judging: Judging, program: Program, *, jobs: int, time_limit: float) -> None:
        self.finished: dict[Case, Trial] = {}
        """Every run that was not merely cut short."""
        self.left_children = False
        self.time_limit = time_limit
        self._judging, self._command, self._jobs = judging, program.run, jobs
        self._pool = ThreadPoolExecutor(jobs, "puyodice-check")
        self._cancelled = Event()
        self._pending: list[Future[Trial]] = []
        self._slowest = 0.0
        self._has_timed_out = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        self._pool.shutdown(cancel_futures=True)

    def build(self, command: Command) -> Run:
        return self._pool.submit(
            process.run, command, "", seconds=BUILD_SECONDS, cancelled=self._cancelled
        ).result()

    def trials(self, cases: Iterable[Case], *, patient: bool = False) -> Generator[Trial]:
        """The trials of `cases`, in their order.

        Once the program has used up a whole time limit, further time-outs are taken at their
        word, unless `patient`.
        """

        def confirmed(future: Future[Trial]) -> Trial:
            trial = future.result()
            if trial.verdict is not Verdict.TLE:
                return trial
            if known := self.finished.get(trial.case):
                return known._replace(case=trial.case)
            return self.alone(trial.case) if patient or not self._has_timed_out else trial

        return in_order((self._start(case, alone=False) for case in cases), self._jobs, confirmed)

    def alone(self, case: Case) -> Trial:
        """A fresh run, with nothing beside it and the whole time limit."""
        self.settle()
        trial = self._start(case, alone=True).result()
        self._has_timed_out = self._has_timed_out or trial.verdict is Verdict.TLE
        return trial

    def settle(self) -> None:
        """Wait for the runs that were started ahead of need."""
        wait(self._pending)

    def _start(self, case: Case, *, alone: bool) -> Future[Trial]:
        future = self._pool.submit(self._try, case, alone)
        self._pending = [other for other in self._pending if not other.done()] + [future]
        return future

    def _try(self, case: Case, alone: bool) -> Trial:
        if not alone and (known := self.finished.get(case)):
            return known._replace(case=case)
        seconds = self.time_limit
        if not alone:
            seconds = min(seconds, max(_SHORTEST_WAIT, 5 * self._slowest))
        run = process.run(self._command, f"{case}\n", seconds=seconds, cancelled=self._cancelled)
        trial = Trial(case, self._judging.answer(case), run)
        if run.left_children:
            self.left_children = True
        if not run.exceeded:
            self._slowest = max(self._slowest, run.seconds)
        if alone or run.exceeded != "time":
            self.finished[case] = trial
        return trial


def until(deadline: float, cases: Iterable[Case]) -> Generator[Case]:
    """`cases` for as long as the clock is before `deadline`, and always the first."""
    for case in cases:
        yield case
        if time.monotonic() >= deadline:
            return
