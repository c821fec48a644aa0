"""Compiles one program, runs it on many cases at once, and remembers how each went."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, Self, TypeVar

from puyodice._base.errors import InputError
from puyodice._base.parallel import in_order, thread_count, too_many_threads
from puyodice._base.text import printable
from puyodice._problems.case import Case
from puyodice._problems.judging import PRETESTS, Block
from puyodice._problems.problem import Problem
from puyodice.judge._languages.build import Program
from puyodice.judge._process import process
from puyodice.judge._process.command import Command, Limit, Run
from puyodice.judge._process.fresh import FreshRuns
from puyodice.judge._process.warm import WarmRuns
from puyodice.judge._report import Verdict
from puyodice.judge._trial import Trial, as_text, failed, passes

T = TypeVar("T")

Trim = Callable[[Trial], list[bytes]]
"""The words of a run's output that are taken as its answer."""

BUILD_SECONDS = 120

_SHORTEST_WAIT = 0.25
_EXPERIMENT_SECONDS = 10
_SURVEY_CASES = 200
_ENOUGH_FAILURES = 12


class Build(NamedTuple):
    succeeded: bool
    output: str
    exceeded: Limit | None


class Doubt(NamedTuple):
    """A case that a server has had, and that a fresh process must judge."""

    case: Case
    warm: Run | None


class Screening(NamedTuple):
    block: Block
    runs: list[Run | None]
    """A server's, of the block's first cases. All but the last have passed."""


class Runner:
    """`trials` and `alone` give what a verdict may rest on, and experiments what a hint may.

    A run among others is only given a few times as long as the slowest so far. If it needs more,
    it is run again alone with the whole time limit. So a busy machine causes no false time-outs,
    and a program that loops is not waited for again and again.
    """

    def __init__(
        self, problem: Problem, program: Program, *, jobs: int, time_limit: float, seed: int = 0
    ) -> None:
        self.problem, self.judging, self.program = problem, problem.judging(), program
        self.time_limit, self.seed, self._jobs = time_limit, seed, jobs
        self.left_children = False
        self.trim: Trim | None = None
        """How experiments read the output, once it is known to hold more than the answer."""
        self._cache: dict[Case, Trial] = {}
        """Every trial that was not merely cut short."""
        self._experiment_order: list[Case] = []
        self._pool = ThreadPoolExecutor(jobs, "puyodice-check")
        self._cancelled = Event()
        self._fresh = FreshRuns(program.run, time_limit, self._cancelled)
        self._warm = WarmRuns(program.run, self._run_compiler, time_limit, self._cancelled)
        self._pending: list[Future[Any]] = []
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

    def beside(self, program: Program, problem: Problem | None = None) -> "Runner":
        """A new runner with the same settings, for another program or another problem."""
        wait(self._pending)
        problem = problem or self.problem
        other = Runner(
            problem, program, jobs=self._jobs, time_limit=self.time_limit, seed=self.seed
        )
        other.trim = self.trim
        return other

    def compile(self) -> Build:
        """A compiler that does not work at all is an `InputError`, not the program's fault."""
        if (command := self.program.build) is None:
            return Build(True, "", None)
        run = self._pool.submit(self._run_compiler, command).result()
        if run.status != 0 and (words := command.probe):
            probe = self._pool.submit(self._run_compiler, command._replace(words=words)).result()
            if probe.status != 0:
                said = " ".join((probe.stderr + probe.stdout).decode(errors="replace").split())
                raise InputError(f"{words[0]} does not work: {printable(said[:200])}")
        output = self.program.as_written(as_text(run.stdout + run.stderr))
        return Build(run.status == 0, output, run.exceeded)

    def trials(
        self, cases: Iterable[Case | Doubt], *, patient: bool = False, confirm: bool = True
    ) -> Generator[Trial]:
        """The trials of `cases`, in their order.

        Once the program has used up a whole time limit, further time-outs are taken at their
        word, unless `patient`. Without `confirm`, so is whatever a warm start gives.
        """

        def result(future: Future[Trial]) -> Trial:
            trial = future.result()
            if trial.verdict is not Verdict.TLE:
                return trial
            if known := self._cached(trial.case, confirmed=True):
                return known
            return self.alone(trial.case) if patient or not self._has_timed_out else trial

        started = (self._start(partial(self._among_others, case, confirm)) for case in cases)
        return in_order(started, self._jobs, result)

    def screenings(
        self, blocks: Iterable[Callable[[], Block]], deadline: float
    ) -> Generator[Screening]:
        """Each block is made, and run in batches up to its first doubt, if the servers take those.

        That spares a case the thread's turn and the objects of a trial, which cost more than it.
        """
        halted = Event()

        def screen(make: Callable[[], Block]) -> Screening:
            block, runs = make(), list[Run | None]()
            while len(runs) < len(block.inputs) and time.monotonic() < deadline:
                if halted.is_set():
                    break
                batch = self._warm.run_batch(block.inputs[len(runs) :], seconds=self._short_wait)
                for run, answer in zip(batch, block.answers[len(runs) :], strict=False):
                    runs.append(run)
                    if not (run and passes(run, answer)):
                        return Screening(block, runs)
                if not batch:
                    break
            return Screening(block, runs)

        started = (self._start(partial(screen, make)) for make in blocks)
        try:
            yield from in_order(started, min(self._jobs, thread_count(None)))
        finally:
            halted.set()

    def alone(self, case: Case) -> Trial:
        """A fresh run, with nothing beside it and the whole time limit."""
        wait(self._pending)
        trial = self._start(partial(self._afresh, case, self.judging.answer(case))).result()
        self._has_timed_out = self._has_timed_out or trial.verdict is Verdict.TLE
        return trial

    def experiment(self, cases: Iterable[Case], *, failures: int | None = None) -> list[Trial]:
        """It ends early at that many `failures`, or when it has taken too long."""
        done: list[Trial] = []
        deadline, count = time.monotonic() + _EXPERIMENT_SECONDS, 0
        with closing(self.trials(until(deadline, cases), confirm=False)) as trials:
            for trial in trials:
                if trial.verdict is not Verdict.TLE:
                    self._cache.setdefault(trial.case, trial)
                    self._experiment_order.append(trial.case)
                done.append(self._trimmed(trial))
                count += failed(done[-1])
                if count == failures:
                    break
        return done

    def pretests(self, *, failures: int | None = None) -> list[Trial]:
        named = islice(self.judging.directed(), PRETESTS)
        return self.experiment((case for _, case in named), failures=failures)

    def survey(self) -> list[Trial]:
        named = islice(self.judging.cases(self.seed), _SURVEY_CASES)
        return self.experiment((case for _, case in named), failures=_ENOUGH_FAILURES)

    def so_far(self) -> list[Trial]:
        """Those of experiments come first, since their order does not vary with the jobs."""
        wait(self._pending)
        cases = dict.fromkeys([*self._experiment_order, *self._cache])
        return [self._trimmed(self._cache[case]) for case in cases]

    def confirmed(self) -> list[Trial]:
        wait(self._pending)
        return [trial for trial in self._cache.values() if trial.confirmed]

    def forget(self, case: Case) -> None:
        self._cache.pop(case, None)

    def error_output(self, trial: Trial) -> str:
        return self.program.as_written(as_text(trial.run.stderr))

    def _run_compiler(self, command: Command) -> Run:
        return process.run(command, "", seconds=BUILD_SECONDS, cancelled=self._cancelled)

    def _start(self, work: Callable[[], T]) -> Future[T]:
        future = self._pool.submit(work)
        self._pending = [other for other in self._pending if not other.done()] + [future]
        return future

    def _cached(self, case: Case, *, confirmed: bool) -> Trial | None:
        known = self._cache.get(case)
        # Shrinking knows its candidates by identity, so an equal case will not do.
        return known._replace(case=case) if known and (known.confirmed or not confirmed) else None

    @property
    def _short_wait(self) -> float:
        return min(self.time_limit, max(_SHORTEST_WAIT, 5 * self._slowest))

    def _among_others(self, case: Case | Doubt, confirm: bool) -> Trial:
        seconds = self._short_wait
        if isinstance(case, Doubt):
            return self._afresh(case.case, self.judging.answer(case.case), seconds, case.warm)
        if known := self._cached(case, confirmed=confirm):
            return known
        expected, text = self.judging.answer(case), f"{case}\n".encode()
        may_count = self._warm.are_proven
        warm = self._warm.run(text, seconds=seconds) if may_count or not confirm else None
        if warm:
            trial = Trial(case, expected, warm)
            if may_count and trial.verdict is Verdict.AC:
                self._cache[case] = trial
                return trial
            if not confirm and (trial.verdict is Verdict.AC or self._warm.fail_alike):
                return trial._replace(confirmed=False)
        return self._afresh(case, expected, seconds, warm)

    def _afresh(
        self, case: Case, expected: list[int], seconds: float | None = None, warm: Run | None = None
    ) -> Trial:
        """With no `seconds`, the run is alone."""
        run = self._fresh.run(f"{case}\n", wait=seconds)
        trial = Trial(case, expected, run, confirmed=seconds is None or run.exceeded != "time")
        if run.left_children:
            self.left_children = True
        if not run.exceeded:
            self._slowest = max(self._slowest, run.seconds)
        if trial.confirmed:
            self._warm.ran_fresh(run, passed=trial.verdict is Verdict.AC, warm=warm)
            self._cache[case] = trial
        return trial

    def _trimmed(self, trial: Trial) -> Trial:
        if self.trim is None:
            return trial
        return trial._replace(run=trial.run._replace(stdout=b"\n".join(self.trim(trial))))


def until(deadline: float, cases: Iterable[Case]) -> Iterator[Case]:
    """`cases` for as long as the clock is before `deadline`, and always the first."""
    for case in cases:
        yield case
        if time.monotonic() >= deadline:
            return
