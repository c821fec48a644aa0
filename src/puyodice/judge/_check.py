"""A check from start to end: build, search, shrink, diagnose."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice, tee
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory

from puyodice._base.errors import InputError, brief, counted, whole_number
from puyodice._base.parallel import thread_count
from puyodice._base.seeds import checked_seed
from puyodice._base.shrink import shrink
from puyodice._problems import problem_named
from puyodice._problems.judging import (
    DEFAULT_CASES,
    OPENING,
    Case,
    as_lines,
)
from puyodice._problems.problem import Problem
from puyodice.judge._describe import as_text, cause, first_difference
from puyodice.judge._diagnose import diagnose
from puyodice.judge._examiner import BUILD_SECONDS, Examiner, Trial, until
from puyodice.judge._languages.build import Program, Submission, prepare
from puyodice.judge._report import Interrupted, Report, Verdict

DEFAULT_TIME_LIMIT = 2.0
SHRINK_SECONDS = 60

_MOST_JOBS = 256
_MOST_SECONDS = 10**7


def check(
    problem: str | int,
    solution: Submission,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
    flags: Sequence[str] = (),
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Test a program on `"puyo"` (11559) or `"dice"` (14499). This is not a sandbox.

    `solution` is the path of a Python, C, C++ or Java source file, built with `flags`, or a
    command as a list of words. It is run on directed cases and then on random ones from `seed`,
    `jobs` at a time, for `time_limit` seconds each. The search ends at the first failure, after
    `cases` cases or after `seconds`; with neither, after 600 cases. `progress` is called with
    the number of cases judged. A failure is then shrunk and diagnosed.

    Ctrl-C after a failure raises `Interrupted`, a `KeyboardInterrupt` that holds the report.
    """
    named, seed = problem_named(problem), checked_seed(seed)
    cases = case_budget(cases, seconds)
    seconds = math.inf if seconds is None else _duration("seconds", seconds)
    time_limit = _duration("the time limit", time_limit)
    jobs = min(thread_count(None), 8) if jobs is None else whole_number("jobs", jobs, 1, _MOST_JOBS)

    with TemporaryDirectory(prefix="puyodice-", ignore_cleanup_errors=True) as folder:
        program = prepare(solution, flags, Path(folder).absolute())
        examiner = Examiner(named.judging(), program, jobs=jobs, time_limit=time_limit)
        inquiry = _Inquiry(named, program, examiner, seed)
        try:
            with examiner:
                if inquiry.builds() and (failure := inquiry.search(cases, seconds, progress)):
                    inquiry.explain(failure)
        except KeyboardInterrupt:
            if inquiry.report.verdict is Verdict.AC:
                raise
            inquiry.warn("The check was interrupted before it had shrunk and diagnosed this.")
            raise Interrupted(inquiry.report) from None
    if examiner.left_children:
        inquiry.warn("The program left processes running. They were stopped.")
    return inquiry.report


def case_budget(cases: int | None, seconds: float | None) -> int | None:
    """The most cases to run, or `None` when only the clock ends the search."""
    if cases is None:
        return DEFAULT_CASES if seconds is None else None
    return whole_number("cases", cases, 1, 10**9)


def _duration(name: str, seconds: float) -> float:
    if isinstance(seconds, Real) and 0 < float(seconds) <= _MOST_SECONDS:
        return float(seconds)
    raise InputError(f"{name} must be above 0 and at most {_MOST_SECONDS:,}, not {brief(seconds)}")


class _OutOfTime(Exception):
    pass


class _Inquiry:
    """`report` is true at every moment, so that an interruption loses nothing."""

    def __init__(self, problem: Problem, program: Program, examiner: Examiner, seed: int) -> None:
        self._judging, self._program, self._examiner = problem.judging(), program, examiner
        self.report = Report(problem=problem.name, verdict=Verdict.AC, message="", seed=seed)

    def warn(self, warning: str) -> None:
        self.report = replace(self.report, warnings=(*self.report.warnings, warning))

    def builds(self) -> bool:
        if self._program.build is None:
            return True
        run = self._examiner.build(self._program.build)
        if run.status == 0:
            return True
        message = f"{self._program.name} does not compile"
        if run.exceeded == "time":
            message += f" within {BUILD_SECONDS} s"
        words = self._program.as_written(as_text(run.stdout + run.stderr))
        self.report = replace(self.report, verdict=Verdict.CE, message=message, stderr=words)
        return False

    def search(
        self, most: int | None, seconds: float, progress: Callable[[int], object] | None
    ) -> Trial | None:
        """The first failure, in the order of the cases."""
        named, again = tee(islice(self._judging.cases(self.report.seed), most))
        cases = until(time.monotonic() + seconds, (case for _, case in again))
        with closing(self._examiner.trials(cases)) as trials:
            for number, (trial, (name, _)) in enumerate(zip(trials, named, strict=False), 1):
                self.report = replace(self.report, cases=number)
                if trial.verdict is not Verdict.AC:
                    self._record(trial)
                    self.report = replace(self.report, case=name)
                    return trial
                if number > 10 * OPENING:
                    # The opening alone now rules the catalogue out, so memory need not grow.
                    self._examiner.finished.pop(trial.case, None)
                if progress:
                    progress(number)
        passed = self.report.cases
        self.report = replace(self.report, message=f"it passed {counted(passed, 'case')}")
        if next(islice(self._judging.directed(), passed, None), None):
            self.warn("Not all of the directed cases were run. Allow more cases or seconds.")
        return None

    def explain(self, first: Trial) -> None:
        try:
            failure = self._shrunk(first)
        except _OutOfTime:
            self.warn(f"Shrinking was stopped after {SHRINK_SECONDS} s.")
            failure = self._smallest
        else:
            self.report = replace(self.report, minimal=True)
        if failure.verdict is not Verdict.TLE and not self._repeats(failure):
            self.report = replace(self.report, minimal=False)
            self.warn(
                "The program is not deterministic: run again on this input, it did something "
                "else. Look for uninitialised variables and indices out of range."
            )
        elif not failure.run.exceeded:
            diagnosis = diagnose(self._judging, self._examiner, self.report.seed)
            self.report = replace(self.report, diagnosis=diagnosis)
            if failure.verdict is Verdict.WA and self._ignores_input():
                self.warn("The output is the same for every input. Does it read standard input?")

    def _ignores_input(self) -> bool:
        self._examiner.settle()
        trials = self._examiner.finished.values()
        return (
            len({trial.run.stdout for trial in trials}) == 1
            and len({tuple(trial.expected) for trial in trials}) > 1
            and not any(trial.run.read_input for trial in trials)
        )

    def _shrunk(self, first: Trial) -> Trial:
        deadline = time.monotonic() + SHRINK_SECONDS
        timed_out = first.verdict is Verdict.TLE
        if timed_out:
            # Mostly it loops, and a short wait tells. If it is merely slow, start again below.
            suspect = self._shrink(first, deadline, patient=False, found=lambda _: None)
            trial = first if suspect == first.case else self._examiner.alone(suspect)
            if trial.verdict is Verdict.TLE:
                self._record(trial)
                return trial
        self._shrink(first, deadline, patient=timed_out, found=self._record)
        return self._smallest

    def _shrink(
        self, first: Trial, deadline: float, *, patient: bool, found: Callable[[Trial], None]
    ) -> Case:
        def first_failing(candidates: Iterator[Case]) -> Case | None:
            with closing(self._examiner.trials(candidates, patient=patient)) as trials:
                for trial in trials:
                    if time.monotonic() > deadline:
                        raise _OutOfTime
                    if trial.verdict is first.verdict:
                        found(trial)
                        return trial.case
            return None

        return shrink(first.case, self._judging.smaller, first_failing)

    def _repeats(self, failure: Trial) -> bool:
        again = self._examiner.alone(failure.case)
        return again.verdict is failure.verdict and (
            failure.verdict is not Verdict.WA or again.run.stdout == failure.run.stdout
        )

    def _record(self, failure: Trial) -> None:
        self._smallest = failure
        difference = first_difference(failure)
        self.report = replace(
            self.report,
            verdict=failure.verdict,
            message=cause(failure, self._examiner.time_limit),
            input=f"{failure.case}\n",
            expected=as_lines(failure.expected),
            actual=as_text(failure.run.stdout),
            line=difference[0] if difference else None,
            stderr=self._program.as_written(as_text(failure.run.stderr)),
        )
