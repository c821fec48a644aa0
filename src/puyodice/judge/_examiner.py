"""Runs a program on many cases at once, and judges each run."""

import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from threading import Event
from typing import NamedTuple, Self

from puyodice._base.errors import InputError
from puyodice._base.parallel import in_order, too_many_threads
from puyodice._base.text import printable
from puyodice._problems.judging import Case, Judging
from puyodice.judge._languages.build import Program
from puyodice.judge._report import Verdict
from puyodice.judge._run import process
from puyodice.judge._run.fresh import FreshRuns
from puyodice.judge._run.process import Command, Run
from puyodice.judge._run.warm import WarmRuns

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
        """Every run that was not merely cut short. Each failure is that of a fresh process."""
        self.left_children = False
        self.time_limit = time_limit
        self._judging, self._jobs = judging, jobs
        self._pool = ThreadPoolExecutor(jobs, "puyodice-check")
        self._cancelled = Event()
        self._fresh = FreshRuns(program.run, time_limit, self._cancelled)
        self._warm = WarmRuns(program.run, self._build, time_limit, self._cancelled)
        self._pending: list[Future[Trial]] = []
        self._slowest = 0.0
        self._has_timed_out = False

    def __enter__(self) -> Self:
        """Start every thread now, so that too many are refused before any program runs."""
        all_started = Event()
        try:
            for _ in range(self._jobs):
                self._pool.submit(all_started.wait)
        except RuntimeError as error:
            self._pool.shutdown(wait=False, cancel_futures=True)
            raise too_many_threads(error) from None
        finally:
            all_started.set()
        return self

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        try:
            self._pool.shutdown(cancel_futures=True)
        finally:
            self._warm.close()

    def beside(self, program: Program, judging: Judging | None = None) -> "Examiner":
        """A new examiner with the same limits, for another program or another problem."""
        self.settle()
        return Examiner(
            judging or self._judging, program, jobs=self._jobs, time_limit=self.time_limit
        )

    def build(self, command: Command) -> Run:
        """A compiler that does not work at all is an `InputError`, not the program's fault."""
        run = self._pool.submit(self._build, command).result()
        if run.status != 0 and command.probe:
            probe = self._pool.submit(self._build, command._replace(words=command.probe)).result()
            if probe.status != 0:
                said = (probe.stderr + probe.stdout).decode(errors="replace").split()
                raise InputError(
                    f"{command.probe[0]} does not work: {printable(' '.join(said)[:200])}"
                )
        return run

    def trials(
        self, cases: Iterable[Case], *, patient: bool = False, confirm: bool = True
    ) -> Generator[Trial]:
        """The trials of `cases`, in their order.

        Once the program has used up a whole time limit, further time-outs are taken at their
        word, unless `patient`. Without `confirm`, so are the failures of a warm start: that is
        quicker, and will do for a hint but not for a verdict.
        """

        def confirmed(future: Future[Trial]) -> Trial:
            trial = future.result()
            if trial.verdict is not Verdict.TLE:
                return trial
            if known := self.finished.get(trial.case):
                return known._replace(case=trial.case)
            return self.alone(trial.case) if patient or not self._has_timed_out else trial

        started = (self._start(partial(self._among_others, case, confirm)) for case in cases)
        return in_order(started, self._jobs, confirmed)

    def alone(self, case: Case) -> Trial:
        """A fresh run, with nothing beside it and the whole time limit."""
        self.settle()
        trial = self._start(partial(self._afresh, case, self._judging.answer(case))).result()
        self._has_timed_out = self._has_timed_out or trial.verdict is Verdict.TLE
        return trial

    def settle(self) -> None:
        """Wait for the runs that were started ahead of need."""
        wait(self._pending)

    def _build(self, command: Command) -> Run:
        return process.run(command, "", seconds=BUILD_SECONDS, cancelled=self._cancelled)

    def _start(self, work: Callable[[], Trial]) -> Future[Trial]:
        future = self._pool.submit(work)
        self._pending = [other for other in self._pending if not other.done()] + [future]
        return future

    def _among_others(self, case: Case, confirm: bool) -> Trial:
        if known := self.finished.get(case):
            return known._replace(case=case)
        expected = self._judging.answer(case)
        seconds = min(self.time_limit, max(_SHORTEST_WAIT, 5 * self._slowest))
        may_count = self._warm.are_proven
        warm = self._warm.run(f"{case}\n", seconds=seconds) if may_count or not confirm else None
        if warm:
            trial = Trial(case, expected, warm)
            if may_count and trial.verdict is Verdict.AC:
                self.finished[case] = trial
                return trial
            if not confirm:
                return trial
        return self._afresh(case, expected, seconds, warm)

    def _afresh(
        self, case: Case, expected: list[int], wait: float | None = None, warm: Run | None = None
    ) -> Trial:
        """With no `wait`, the run is alone."""
        run = self._fresh.run(f"{case}\n", wait=wait)
        trial = Trial(case, expected, run)
        if run.left_children:
            self.left_children = True
        if not run.exceeded:
            self._slowest = max(self._slowest, run.seconds)
        if wait is None or run.exceeded != "time":
            self._warm.ran_fresh(run, passed=trial.verdict is Verdict.AC, warm=warm)
            self.finished[case] = trial
        return trial


def until(deadline: float, cases: Iterable[Case]) -> Generator[Case]:
    """`cases` for as long as the clock is before `deadline`, and always the first."""
    for case in cases:
        yield case
        if time.monotonic() >= deadline:
            return
