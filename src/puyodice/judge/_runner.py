"""Compiles one program, runs it on many cases at once, and remembers how each went."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, Self, TypeVar

from puyodice._base.errors import InputError
from puyodice._base.parallel import in_order, result_of, start_thread, wait_for
from puyodice._base.text import printable
from puyodice._process import process
from puyodice._process.command import Command, Limit, Run, RunLimits, Way
from puyodice.judge._languages.build import Program
from puyodice.judge._problems.problem import PRETESTS, Case, Problem, answer
from puyodice.judge._report import Verdict
from puyodice.judge._trial import Trial, as_text, cause, failed
from puyodice.judge._warm import WarmRuns

T = TypeVar("T")

Trim = Callable[[Trial], list[bytes]]
"""The words of a run's output that are taken as its answer."""

BUILD_SECONDS = 120
HINT_MEMORY = 1 << 30
"""For a run under a sanitizer or a watcher."""

_BUILD_LIMITS = RunLimits(math.inf, BUILD_SECONDS, 8 << 30)
_BATCH_SECONDS = 0.1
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


class Runner:
    """`trials` and `alone` give what a verdict may rest on, and experiments what a hint may.

    A time-out counts only if it comes again with nothing beside it, so a busy machine causes none.
    After the search, a run is first given just a few times as long as the slowest so far, so that
    a program that loops is not waited for again and again.
    """

    def __init__(
        self, problem: Problem, program: Program, *, jobs: int, limits: RunLimits, seed: int = 0
    ) -> None:
        self.problem, self.program = problem, program
        self.limits, self.seed, self._jobs = limits, seed, jobs
        self.left_children = False
        self.failed_warm: dict[Case, Trial] = {}
        """The server's failures that went to a fresh process, until it fails too."""
        self.is_erratic = False
        """Whether real runs have both passed and failed one case."""
        self.trim: Trim | None = None
        """How experiments read the output, once it is known to hold more than the answer."""
        self.input_end = "\n"
        """What follows the last line. Only a runner for hints has anything else."""
        self._cache: dict[Case, Trial] = {}
        """Every trial that was not merely cut short."""
        self._experiment_order: list[Case] = []
        self._pool = ThreadPoolExecutor(jobs, "puyodice-check")
        self._cancelled = Event()
        self._runs = process.Runs(program.run, self._cancelled)
        self._warm = WarmRuns(program.run, self._run_compiler, self._cancelled)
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
            self._runs.close()
            self._warm.close()

    def beside(
        self, program: Program, problem: Problem | None = None, limits: RunLimits | None = None
    ) -> "Runner":
        """A new runner with the same settings, for another program or another problem."""
        self._wait_until_idle()
        problem, limits = problem or self.problem, limits or self.limits
        other = Runner(problem, program, jobs=self._jobs, limits=limits, seed=self.seed)
        other.trim, other.input_end = self.trim, self.input_end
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
        self,
        cases: Iterable[Case],
        *,
        patient: bool = False,
        confirm: bool = True,
        in_batches: bool = False,
    ) -> Generator[Trial]:
        """The trials of `cases`, in their order.

        If `patient`, each has the whole time. Otherwise, once the program has used up its time or
        memory, further time-outs are taken at their word. Without `confirm`, so is a server.
        """
        waiting = iter(cases)

        def next_batch() -> list[Case]:
            """A thread's turn for each case would cost as much as a quick program does."""
            is_known = in_batches and self._slowest and not self.program.run.server
            return list(
                islice(waiting, math.ceil(_BATCH_SECONDS / self._slowest) if is_known else 1)
            )

        def run(batch: list[Case]) -> tuple[list[Trial], list[Case]]:
            if len(batch) == 1:
                return [self._among_others(batch[0], patient, confirm)], []
            done = self._up_to_a_failure(batch)
            return done, batch[len(done) :]

        started = (self._start(partial(run, batch)) for batch in iter(next_batch, []))
        with closing(in_order(started, self._jobs)) as batches:
            for done, rest in batches:
                yield from (self._unless_crowded(trial, patient) for trial in done)
                yield from self.trials(rest, patient=patient) if rest else ()

    def alone(self, case: Case) -> Trial:
        """A new process, with nothing beside it and the whole time."""
        self._wait_until_idle()
        return result_of(self._start(partial(self._for_real, case, answer(case))))

    def hint_limits(self, seconds: float) -> RunLimits:
        """The `seconds` are of CPU time, so that a busy machine changes no hint."""
        on_the_clock = max(seconds, self.limits.seconds)
        return RunLimits(seconds, on_the_clock, max(self.limits.memory, HINT_MEMORY))

    def briefly(self, command: Command, case: Case, seconds: float) -> Run:
        """One run of any command, on which no verdict rests."""
        self._wait_until_idle()
        text, limits = f"{case}{self.input_end}", self.hint_limits(seconds)
        return result_of(self._start(partial(process.run, command, text, limits, self._cancelled)))

    def run_tool(self, command: Command) -> Run:
        return result_of(self._start(partial(self._run_compiler, command)))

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
        named = islice(self.problem.directed(), PRETESTS)
        return self.experiment((case for _, case in named), failures=failures)

    def survey(self) -> list[Trial]:
        named = islice(self.problem.cases(self.seed), _SURVEY_CASES)
        return self.experiment((case for _, case in named), failures=_ENOUGH_FAILURES)

    def so_far(self) -> list[Trial]:
        """Those of experiments come first, since their order does not vary with the jobs."""
        self._wait_until_idle()
        cases = dict.fromkeys([*self._experiment_order, *self._cache])
        return [self._trimmed(self._cache[case]) for case in cases]

    def forget(self, case: Case) -> None:
        self._cache.pop(case, None)

    def cause(self, trial: Trial) -> str:
        return cause(trial, self.limits)

    def error_output(self, trial: Trial) -> str:
        return self.program.as_written(as_text(trial.run.stderr))

    def _run_compiler(self, command: Command) -> Run:
        return process.run(command, "", _BUILD_LIMITS, self._cancelled)

    def _start(self, work: Callable[[], T]) -> Future[T]:
        future = self._pool.submit(work)
        self._pending = [other for other in self._pending if not other.done()] + [future]
        return future

    def _wait_until_idle(self) -> None:
        for future in self._pending:
            wait_for(future)

    def _cached(self, case: Case, *, confirmed: bool) -> Trial | None:
        known = self._cache.get(case)
        # Shrinking knows its candidates by identity, so an equal case will not do.
        return known._replace(case=case) if known and (known.confirmed or not confirmed) else None

    @property
    def short_wait(self) -> float:
        """A run that takes longer probably never ends."""
        factor = 3 if self._has_run_away else 5
        return min(self.limits.seconds, max(_SHORTEST_WAIT, factor * self._slowest))

    def _unless_crowded(self, trial: Trial, patient: bool) -> Trial:
        """A time-out among others is run again alone."""
        if trial.confirmed or trial.verdict is not Verdict.TLE:
            return trial
        if not patient and (known := self._cached(trial.case, confirmed=True)):
            return known
        if self._has_run_away and not patient:
            return trial
        again, used = self.alone(trial.case), trial.run.cpu_seconds
        # No crowd makes a run use ten times the CPU, so that time-out was real.
        if not failed(again) and used > max(self.limits.cpu_seconds, 10 * again.run.seconds):
            self.is_erratic = True
            return trial._replace(confirmed=True)
        return again

    def _up_to_a_failure(self, cases: list[Case]) -> list[Trial]:
        texts, done = list(map(self._input, cases)), list[Trial]()
        while len(done) < len(cases) and not (done and failed(done[-1])):
            rest = cases[len(done) :]
            runs = self._run(texts[len(done) :], self.limits, "fork")
            for case, run in zip(rest, runs, strict=False):
                done.append(self._noted(Trial(case, answer(case), run), False))
        return done

    def _among_others(self, case: Case, patient: bool, confirm: bool) -> Trial:
        if known := self._cached(case, confirmed=confirm):
            return known
        expected, may_count, warm = answer(case), self._warm.are_proven, None
        # A case that does not end would cost a server, and then be waited for again.
        if (may_count or not confirm) and not self._has_run_away:
            warm = self._warm.run(self._input(case), self.limits.within(self.short_wait))
        if warm and not warm.exceeded:
            trial = Trial(case, expected, warm)
            if may_count and trial.verdict is Verdict.AC:
                self._cache[case] = trial
                return trial
            if not confirm:
                return trial._replace(confirmed=False)
        return self._for_real(case, expected, math.inf if patient else self.short_wait, warm)

    def _for_real(
        self, case: Case, expected: list[int], seconds: float | None = None, warm: Run | None = None
    ) -> Trial:
        """With no `seconds`, the run is alone.

        A fault may depend on chance, such as the order of a set. So one fresh pass does not clear
        a case that has failed in a server.
        """

        def once(warm: Run | None) -> Trial:
            limits = self.limits.within(seconds or math.inf)
            (run,) = self._run([self._input(case)], limits, "fork" if seconds else "new")
            return self._noted(Trial(case, expected, run), seconds is None, warm)

        if warm and failed(seen := Trial(case, expected, warm._replace(exceeded=None))):
            self.failed_warm[case] = seen
        trial = once(warm)
        if case in self.failed_warm and not failed(trial):
            for _ in until(time.monotonic() + _RETRY_SECONDS, [case] * _RETRIES):
                if failed(trial := once(None)):
                    self.is_erratic = self.is_erratic or trial.confirmed
                    break
        if failed(trial) and trial.confirmed:
            self.failed_warm.pop(case, None)
        return trial

    def _input(self, case: Case) -> bytes:
        return f"{case}{self.input_end}".encode()

    def _run(self, texts: Sequence[bytes], limits: RunLimits, way: Way) -> list[Run]:
        runs = self._runs.run(texts, limits, way)
        if any(run.left_children for run in runs):
            self.left_children = True
        return runs

    def _noted(self, trial: Trial, was_alone: bool, warm: Run | None = None) -> Trial:
        run = trial.run
        trial = trial._replace(confirmed=was_alone or run.exceeded != "time")
        if not run.exceeded and not trial.ran_away:
            self._slowest = max(self._slowest, run.seconds)
        if was_alone and trial.ran_away:
            self._has_run_away = True
        if trial.confirmed:
            self._warm.ran_fresh(run, passed=trial.verdict is Verdict.AC, warm=warm)
            self._cache[trial.case] = trial
        return trial

    def _trimmed(self, trial: Trial) -> Trial:
        if self.trim is None:
            return trial
        return trial._replace(run=trial.run._replace(stdout=b"\n".join(self.trim(trial))))


def until(deadline: float, cases: Iterable[T]) -> Iterator[T]:
    """`cases` for as long as the clock is before `deadline`, and always the first."""
    for case in cases:
        yield case
        if time.monotonic() >= deadline:
            return
