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
from puyodice._base.parallel import in_order, start_thread, thread_count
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
from puyodice.judge._trial import Trial, as_text, cause, failed, passes

T = TypeVar("T")

Trim = Callable[[Trial], list[bytes]]
"""The words of a run's output that are taken as its answer."""

BUILD_SECONDS = 120

_SHORTEST_WAIT = 0.25
_EXPERIMENT_SECONDS = 10
_SURVEY_CASES = 200
_ENOUGH_FAILURES = 12
_RETRIES = 20
_RETRY_SECONDS = 10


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
        self.slowest_pass: Trial | None = None
        self.peak_memory = 0
        """Like `slowest_pass`, among the fresh runs that passed."""
        self.failed_warm: dict[Case, Trial] = {}
        """The warm failures that went to a fresh process, until it fails too."""
        self.is_erratic = False
        """Whether fresh processes have both passed and failed one case."""
        self.trim: Trim | None = None
        """How experiments read the output, once it is known to hold more than the answer."""
        self._cache: dict[Case, Trial] = {}
        """Every trial that was not merely cut short."""
        self._experiment_order: list[Case] = []
        self._pool = ThreadPoolExecutor(jobs, "puyodice-check")
        self._cancelled = Event()
        self._fresh = FreshRuns(program.run, time_limit, self._cancelled)
        # What may pass the judge's limits is measured in a fresh process.
        limits = program.limits
        seconds = min(time_limit, limits.seconds) if limits else time_limit
        memory = limits.megabytes << 20 if limits else None
        self._warm = WarmRuns(program.run, self._run_compiler, seconds, memory, self._cancelled)
        self._pending: list[Future[Any]] = []
        self._slowest = 0.0
        self._has_run_away = False

    def __enter__(self) -> Self:
        """Start every thread now, so that too many are refused before any program runs."""
        all_started = Event()
        try:
            for _ in range(self._jobs):
                start_thread(partial(self._pool.submit, all_started.wait))
        except OSError:
            self._pool.shutdown(wait=False, cancel_futures=True)
            raise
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
        other._slowest, other._has_run_away = self._slowest, self._has_run_away
        return other

    def compile(self) -> Build:
        """A compiler that does not work at all is an `InputError`, not the program's fault."""
        if (command := self.program.build) is None:
            return Build(True, "", None)
        run = self.run_tool(command)
        if run.status != 0 and (words := command.probe):
            probe = self.run_tool(command._replace(words=words))
            if probe.status != 0:
                said = " ".join((probe.stderr + probe.stdout).decode(errors="replace").split())
                raise InputError(f"{words[0]} does not work: {printable(said[:200])}")
        output = self.program.as_written(as_text(run.stdout + run.stderr))
        return Build(run.status == 0, output, run.exceeded)

    def trials(
        self, cases: Iterable[Case | Doubt], *, patient: bool = False, confirm: bool = True
    ) -> Generator[Trial]:
        """The trials of `cases`, in their order.

        Once the program has used up its time or memory, further time-outs are taken at their
        word, unless `patient`. Without `confirm`, so is whatever a warm start gives.
        """

        def result(future: Future[Trial]) -> Trial:
            trial = future.result()
            if trial.verdict is not Verdict.TLE:
                return trial
            if known := self._cached(trial.case, confirmed=True):
                return known
            return self.alone(trial.case) if patient or not self._has_run_away else trial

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
                batch = self._warm.run_batch(block.inputs[len(runs) :], seconds=self.short_wait)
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
        return self._start(partial(self._afresh, case, self.judging.answer(case))).result()

    def briefly(self, command: Command, case: Case, seconds: float) -> Run:
        """One run of any command, on which no verdict rests."""
        wait(self._pending)
        work = partial(
            process.run, command, f"{case}\n", seconds=seconds, cancelled=self._cancelled
        )
        return self._start(work).result()

    def run_tool(self, command: Command) -> Run:
        return self._start(partial(self._run_compiler, command)).result()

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

    def cause(self, trial: Trial) -> str:
        return cause(trial, self.time_limit, self.program.run.memory)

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
    def short_wait(self) -> float:
        """A run that takes longer probably never ends."""
        factor = 3 if self._has_run_away else 5
        return min(self.time_limit, max(_SHORTEST_WAIT, factor * self._slowest))

    def _among_others(self, case: Case | Doubt, confirm: bool) -> Trial:
        seconds = self.short_wait
        if isinstance(case, Doubt):
            return self._afresh(case.case, self.judging.answer(case.case), seconds, case.warm)
        if known := self._cached(case, confirmed=confirm):
            return known
        expected, text = self.judging.answer(case), f"{case}\n".encode()
        may_count = self._warm.are_proven
        # A case that does not end would cost a server, and then be waited for again.
        starts_warm = (may_count or not confirm) and not self._has_run_away
        warm = self._warm.run(text, seconds=seconds) if starts_warm else None
        if warm and not warm.exceeded:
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
        """With no `seconds`, the run is alone.

        A fault may depend on chance, such as the order of a set. So one fresh pass does not clear
        a case that has failed when warm.
        """
        if warm and failed(seen := Trial(case, expected, warm._replace(exceeded=None))):
            self.failed_warm[case] = seen
        trial = self._once(case, expected, seconds, warm)
        if case in self.failed_warm and not failed(trial):
            deadline = time.monotonic() + _RETRY_SECONDS
            for _ in until(deadline, [case] * _RETRIES):
                if failed(trial := self._once(case, expected, seconds, None)):
                    self.is_erratic = self.is_erratic or trial.confirmed
                    break
        if failed(trial) and trial.confirmed:
            self.failed_warm.pop(case, None)
        return trial

    def _once(
        self, case: Case, expected: list[int], seconds: float | None, warm: Run | None
    ) -> Trial:
        run = self._fresh.run(f"{case}\n", wait=seconds)
        trial = Trial(case, expected, run, confirmed=seconds is None or run.exceeded != "time")
        if run.left_children:
            self.left_children = True
        if not run.exceeded and not trial.ran_away:
            self._slowest = max(self._slowest, run.seconds)
        if not failed(trial):
            self.peak_memory = max(self.peak_memory, run.peak_memory)
            if not self.slowest_pass or run.seconds > self.slowest_pass.run.seconds:
                self.slowest_pass = trial
        if seconds is None and trial.ran_away:
            self._has_run_away = True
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
