"""A check from start to end: compile, search, shrink, explain."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from puyodice._base.errors import InputError, brief, flag, optional_function, whole_number
from puyodice._base.language import Message
from puyodice._base.parallel import thread_count
from puyodice._base.seeds import checked_seed
from puyodice._base.shrink import shrink
from puyodice._base.text import Text
from puyodice._problems import problem_named
from puyodice._problems.case import Case, Reading
from puyodice._problems.judging import DEFAULT_CASES, InputSpace, as_lines
from puyodice._problems.problem import Problem
from puyodice.judge._hints import errors
from puyodice.judge._hints.investigation import Finding, investigate
from puyodice.judge._languages.build import Submission, prepare
from puyodice.judge._report import GIVEN, Diagnosis, Hint, Interrupted, Report, Verdict
from puyodice.judge._runner import BUILD_SECONDS, Runner
from puyodice.judge._search import Search
from puyodice.judge._trial import Trial, as_text, cause, failed, first_difference

DEFAULT_TIME_LIMIT = 2.0
EXHAUST_SECONDS = 60.0
SHRINK_SECONDS = 60

_MOST_JOBS = 256
_MOST_SECONDS = 10**7


class Unrunnable(InputError):
    """What is wrong lies with this one program, such as that its compiler is missing."""


def check(
    problem: str | int,
    solution: Submission,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    exhaust: bool = False,
    seed: int = 0,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
    flags: Sequence[str] = (),
    input: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Test a program on `"puyo"` (11559) or `"dice"` (14499). This is not a sandbox.

    `solution` is the path of a source file, built with `flags`, or a command as a list of words.
    It is run on directed cases and then on random ones from `seed`, `jobs` at a time, for
    `time_limit` seconds each. The search ends at the first failure, after `cases` cases or after
    `seconds`; with neither, after the default number of cases. `progress` is called with the
    number of cases judged. A failure is then shrunk and explained. With `input`, the text of one
    case, there is no search: the verdict is about that case alone.

    With `exhaust`, the usual cases end at `cases` or the default. The search then goes on through
    every input of ever larger sizes, until `seconds` (60 by default) have passed since its start.

    Ctrl-C after a failure raises `Interrupted`, a `KeyboardInterrupt` that holds the report.
    """
    named, seed = problem_named(problem), checked_seed(seed)
    exhaust = flag("exhaust", exhaust)
    if input is not None and (cases, seconds, exhaust) != (None, None, False):
        raise InputError("a given input is the only case: leave out cases, seconds and exhaust")
    if exhaust and not any(named.judging().spaces()):
        raise InputError(f"exhaust does not apply: {named.name} has no spaces of inputs")
    given = None if input is None else read_given(named, input).case
    cases = case_budget(cases, None if exhaust else seconds)
    progress = optional_function("progress", progress)
    if seconds is None:
        seconds = EXHAUST_SECONDS if exhaust else math.inf
    else:
        seconds = _duration("seconds", seconds)
    time_limit = _duration("the time limit", time_limit)
    jobs = min(thread_count(None), 8) if jobs is None else whole_number("jobs", jobs, 1, _MOST_JOBS)

    with TemporaryDirectory(prefix="puyodice-", ignore_cleanup_errors=True) as folder:
        with _about_the_program():
            program = prepare(solution, flags, Path(folder).absolute())
        runner = Runner(named, program, jobs=jobs, time_limit=time_limit, seed=seed)
        stages = _Stages(runner)
        try:
            with runner:
                if not stages.compile():
                    failure = None
                elif given is None:
                    failure = stages.search(cases, seconds, exhaust, progress)
                else:
                    failure = stages.try_given(given)
                if failure:
                    stages.explain(failure)
        except KeyboardInterrupt:
            if stages.report.ok:
                raise
            stages.warn(
                Message("The check was interrupted before it had shrunk and diagnosed this.")
            )
            raise Interrupted(stages.report) from None
    if runner.left_children:
        stages.warn(Message("The program left processes running. They were stopped."))
    return stages.report


def case_budget(cases: int | None, seconds: float | None) -> int | None:
    """The most cases to run, or `None` when only the clock ends the search."""
    if cases is None:
        return DEFAULT_CASES if seconds is None else None
    return whole_number("cases", cases, 1, 10**9)


@contextmanager
def _about_the_program() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Unrunnable(str(error)) from None


def read_given(problem: Problem, text: Text) -> Reading:
    """A program owes nothing to an input that the judge would never give."""
    return (problem.judging().read or problem.read)(text)


def _duration(name: str, seconds: float) -> float:
    if isinstance(seconds, Real) and 0 < float(seconds) <= _MOST_SECONDS:
        return float(seconds)
    raise InputError(f"{name} must be above 0 and at most {_MOST_SECONDS:,}, not {brief(seconds)}")


class _OutOfTime(Exception):
    pass


class _Stages:
    """`report` is true at every moment, so that an interruption loses nothing."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._judging = runner, runner.judging
        self.report = Report(
            problem=runner.problem.name, verdict=Verdict.AC, message="", seed=runner.seed
        )

    def warn(self, warning: str) -> None:
        self._update(warnings=(*self.report.warnings, warning))

    def compile(self) -> bool:
        with _about_the_program():
            build = self._runner.compile()
        if build.succeeded:
            return True
        name = self._runner.program.name
        message = Message("{name} does not compile", name=name)
        if build.exceeded == "time":
            message = Message("{name} does not compile within {s} s", name=name, s=BUILD_SECONDS)
        self._update(verdict=Verdict.CE, message=message, stderr=build.output)
        if not build.exceeded:
            self._add(errors.of_build(self._runner, build.output))
        return False

    def search(
        self,
        most: int | None,
        seconds: float,
        exhaust: bool,
        progress: Callable[[int], object] | None,
    ) -> Trial | None:
        """The first failure, in the order of the cases."""
        spaces = self._judging.spaces() if exhaust else ()
        search = Search(self._runner, most, time.monotonic() + seconds, spaces)
        with closing(search.trials()) as trials:
            for number, name, trial in trials:
                exhausted = search.exhausted(number - failed(trial))
                self._update(cases=number, exhausted=tuple(map(InputSpace.as_reported, exhausted)))
                if failed(trial):
                    self._record(trial)
                    self._update(case=name)
                    return trial
                if progress:
                    progress(number)
        passed = self.report.cases
        message = Message("it passed {count:,} case", "it passed {count:,} cases", count=passed)
        if exhausted:
            largest = exhausted[-1].description
            message = Message("{passed}, among them {space}", passed=message, space=largest)
        elif exhaust:
            self.warn(Message("No space of inputs was completed. Allow more seconds."))
        self._update(message=message)
        if next(islice(self._judging.fixed_cases(), min(passed, most or passed), None), None):
            self.warn(
                Message("Not all of the directed cases were run. Allow more cases or seconds.")
            )
        return None

    def try_given(self, case: Case) -> Trial | None:
        trial = self._runner.alone(case)
        self._update(cases=1, message=Message("it passed the given input"))
        if trial.verdict is Verdict.AC:
            return None
        self._record(trial)
        self._update(case=GIVEN)
        return trial

    def explain(self, first: Trial) -> None:
        given = self.report.case == GIVEN
        try:
            failure = self._shrunk(first)
        except _OutOfTime:
            self.warn(Message("Shrinking was stopped after {s} s.", s=SHRINK_SECONDS))
            failure = self._smallest
        else:
            self._update(minimal=not given or failure.case == first.case)
        if failure.verdict is not Verdict.TLE and not self._repeats(failure):
            self._update(minimal=False)
            self.warn(
                Message(
                    "The program is not deterministic: run again on this input, it did something "
                    "else. Look for uninitialised variables and indices out of range."
                )
            )
            self._add(errors.of_crash(self._runner, failure))
            self._add(errors.of_instruments(self._runner, failure))
            return
        self._add(investigate(self._runner, failure))
        if given and failure.case != first.case:
            text = Message(
                "A smaller input fails too ({cause}):\n{input}",
                cause=cause(failure, self._runner.time_limit),
                input=str(failure.case),
            )
            self._add([Hint(name="smaller-input", text=text)])
        if failure.verdict is Verdict.WA and self._ignores_input():
            self.warn(
                Message("The output is the same for every input. Does it read standard input?")
            )

    def _update(self, **fields: Any) -> None:
        self.report = replace(self.report, **fields)

    def _add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if isinstance(finding, Diagnosis):
                self._update(diagnosis=finding)
            else:
                self._update(hints=(*self.report.hints, finding))

    def _ignores_input(self) -> bool:
        trials = self._runner.confirmed()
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
            trial = first if suspect == first.case else self._runner.alone(suspect)
            if trial.verdict is Verdict.TLE:
                self._record(trial)
                return trial
        self._shrink(first, deadline, patient=timed_out, found=self._record)
        return self._smallest

    def _shrink(
        self, first: Trial, deadline: float, *, patient: bool, found: Callable[[Trial], None]
    ) -> Case:
        def first_failing(candidates: Iterator[Case]) -> Case | None:
            with closing(self._runner.trials(candidates, patient=patient)) as trials:
                for trial in trials:
                    if time.monotonic() > deadline:
                        raise _OutOfTime
                    if trial.verdict is first.verdict:
                        found(trial)
                        return trial.case
            return None

        return shrink(first.case, self._judging.smaller, first_failing)

    def _repeats(self, failure: Trial) -> bool:
        again = self._runner.alone(failure.case)
        return again.verdict is failure.verdict and (
            failure.verdict is not Verdict.WA or again.run.stdout == failure.run.stdout
        )

    def _record(self, failure: Trial) -> None:
        self._smallest = failure
        if self.report.case == GIVEN:
            return  # The report stays about the input that was asked for.
        difference = first_difference(failure)
        self._update(
            verdict=failure.verdict,
            message=cause(failure, self._runner.time_limit),
            input=f"{failure.case}\n",
            expected=as_lines(failure.expected),
            actual=as_text(failure.run.stdout),
            line=difference.line if difference else None,
            stderr=self._runner.error_output(failure),
        )
