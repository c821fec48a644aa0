"""The stages of a check: compile, search, shrink, explain."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from puyodice._base.errors import InputError
from puyodice._base.language import Message
from puyodice._base.shrink import shrink
from puyodice._cases.shrink import smaller
from puyodice.judge._hints import errors, outputs
from puyodice.judge._hints.investigation import Finding, investigate
from puyodice.judge._problems.problem import Case, Coverage, as_lines
from puyodice.judge._report import GIVEN, Diagnosis, Hint, Report, Verdict, findings
from puyodice.judge._runner import BUILD_SECONDS, Runner, until
from puyodice.judge._search import Search
from puyodice.judge._trial import Trial, as_text, failed, first_difference

SHRINK_SECONDS = 60

_REPEATS = 3


class Unrunnable(InputError):
    """What is wrong lies with this one program, such as that its compiler is missing."""


@contextmanager
def about_the_program() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Unrunnable(str(error)) from None


class _OutOfTime(Exception):
    pass


class Stages:
    """`report` is true at every moment, so that an interruption loses nothing."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._problem = runner, runner.problem
        self._may_have_overflowed = False
        self.report = Report(
            problem=runner.problem.name, verdict=Verdict.AC, message="", seed=runner.seed
        )

    def warn(self, warning: str) -> None:
        self._update(warnings=(*self.report.warnings, warning))

    def add_warnings(self) -> None:
        """Of what may yet go wrong on the judge."""
        if self.report.verdict is Verdict.CE:
            return
        runner = self._runner
        for refusal in runner.program.refusals():
            self.warn(refusal)
        if self.report.ok and (trial := next(iter(runner.failed_warm.values()), None)):
            self.warn(
                Message(
                    "It failed once in a process that had run other cases ({cause}), but passed "
                    "that input each time in a new one. Look for uninitialised variables, indices "
                    "out of range, and a reliance on the order of a set. The input was:\n{input}",
                    cause=runner.cause(trial),
                    input=str(trial.case),
                )
            )
        if self._may_have_overflowed and runner.program.lacks_stack:
            self.warn(Message("It had a smaller stack here than the judge gives."))

    def compile(self) -> bool:
        with about_the_program():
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
        spaces = self._problem.spaces() if exhaust else ()
        search = Search(self._runner, most, time.monotonic() + seconds, spaces)
        with closing(search.trials()) as trials:
            for number, name, trial in trials:
                exhausted = search.exhausted(number - failed(trial))
                self._update(cases=number, exhausted=tuple(map(Coverage.as_reported, exhausted)))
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
        if next(islice(self._problem.fixed_cases(), min(passed, most or passed), None), None):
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
        if self._runner.is_erratic or not (failure.ran_away or self._repeats(failure)):
            self._update(minimal=False)
            self.warn(
                Message(
                    "The program is not deterministic: run again on this input, it did something "
                    "else. Look for uninitialised variables, indices out of range, and a reliance "
                    "on the order of a set."
                )
            )
            self._add(errors.of_crash(self._runner, failure))
            self._add(errors.of_instruments(self._runner, failure))
            return
        self._add(investigate(self._runner, failure, first.case if given else failure.case))
        if given and failure.case != first.case:
            text = Message(
                "A smaller input fails too ({cause}):\n{input}",
                cause=self._runner.cause(failure),
                input=str(failure.case),
            )
            self._add([Hint(name="smaller-input", text=text)])

    def _update(self, **fields: Any) -> None:
        self.report = replace(self.report, **fields)

    def _add(self, found: Iterable[Finding]) -> None:
        for finding in found:
            if isinstance(finding, Diagnosis):
                self._update(diagnosis=finding)
            else:
                self._update(hints=(*self.report.hints, finding))
            self._update(hints=tuple(f for f in findings(self.report) if isinstance(f, Hint)))

    def _shrunk(self, first: Trial) -> Trial:
        deadline = time.monotonic() + SHRINK_SECONDS
        if first.ran_away:
            # Mostly it loops, and a short wait tells. If it is merely slow, start again below.
            suspect = self._shrink(first, deadline, patient=False, found=lambda _: None)
            trial = first if suspect == first.case else self._runner.alone(suspect)
            if trial.ran_away:
                self._record(trial)
                return trial
        self._shrink(first, deadline, patient=first.ran_away, found=self._record)
        return self._smallest

    def _shrink(
        self, first: Trial, deadline: float, *, patient: bool, found: Callable[[Trial], None]
    ) -> Case:
        def first_failing(candidates: Iterator[Case]) -> Case | None:
            with closing(self._runner.trials(candidates, patient=patient)) as trials:
                for trial in trials:
                    if time.monotonic() > deadline:
                        raise _OutOfTime
                    if trial.ran_away if first.ran_away else trial.verdict is first.verdict:
                        found(trial)
                        return trial.case
            return None

        return shrink(first.case, smaller, first_failing)

    def _repeats(self, failure: Trial) -> bool:
        """Output beside the answer may vary, as the time taken does."""
        cases = until(time.monotonic() + 1, [failure.case] * _REPEATS)
        again = [self._runner.alone(case) for case in cases]
        if any(t.verdict is not failure.verdict for t in again):
            return False
        if failure.verdict is not Verdict.WA:
            return True
        varied = [trial for trial in again if trial.run.stdout != failure.run.stdout]
        if varied and (extra := outputs.extra([failure, *self._runner.pretests()])):
            return all(extra.trim(trial) == extra.trim(failure) for trial in varied)
        return not varied

    def _record(self, failure: Trial) -> None:
        self._smallest = failure
        if self.report.case == GIVEN:
            return  # The report stays about the input that was asked for.
        self._may_have_overflowed = failure.may_have_overflowed
        difference = first_difference(failure)
        self._update(
            verdict=failure.verdict,
            message=self._runner.cause(failure),
            input=f"{failure.case}\n",
            expected=as_lines(failure.expected),
            actual=as_text(failure.run.stdout),
            line=difference.line if difference else None,
            stderr=self._runner.error_output(failure),
        )
