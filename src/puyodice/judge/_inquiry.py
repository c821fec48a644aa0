"""The stages of a check: build, search, shrink, explain."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice, tee

from puyodice._base.language import Message
from puyodice._base.shrink import shrink
from puyodice._problems.judging import OPENING, Case, as_lines
from puyodice.judge._describe import as_text, cause, first_difference
from puyodice.judge._examiner import BUILD_SECONDS, Trial, until
from puyodice.judge._hints import errors
from puyodice.judge._hints.investigation import Finding, investigate
from puyodice.judge._report import GIVEN, Diagnosis, Hint, Report, Verdict
from puyodice.judge._runs import Runs

SHRINK_SECONDS = 60


class _OutOfTime(Exception):
    pass


class Inquiry:
    """`report` is true at every moment, so that an interruption loses nothing."""

    def __init__(self, runs: Runs) -> None:
        self._runs, self._judging = runs, runs.judging
        self._program, self._examiner = runs.program, runs.examiner
        self.report = Report(
            problem=runs.problem.name, verdict=Verdict.AC, message="", seed=runs.seed
        )

    def warn(self, warning: str) -> None:
        self.report = replace(self.report, warnings=(*self.report.warnings, warning))

    def builds(self) -> bool:
        build = self._runs.build()
        if build.succeeded:
            return True
        name = self._program.name
        message = Message("{name} does not compile", name=name)
        if build.exceeded == "time":
            message = Message("{name} does not compile within {s} s", name=name, s=BUILD_SECONDS)
        self.report = replace(self.report, verdict=Verdict.CE, message=message, stderr=build.words)
        if not build.exceeded:
            self._add(errors.of_build(self._runs, build.words))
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
        message = Message("it passed {count:,} case", "it passed {count:,} cases", count=passed)
        self.report = replace(self.report, message=message)
        if next(islice(self._judging.fixed_cases(), passed, None), None):
            self.warn(
                Message("Not all of the directed cases were run. Allow more cases or seconds.")
            )
        return None

    def try_given(self, case: Case) -> Trial | None:
        trial = self._examiner.alone(case)
        self.report = replace(self.report, cases=1, message=Message("it passed the given input"))
        if trial.verdict is Verdict.AC:
            return None
        self._record(trial)
        self.report = replace(self.report, case=GIVEN)
        return trial

    def explain(self, first: Trial) -> None:
        given = self.report.case == GIVEN
        try:
            failure = self._shrunk(first)
        except _OutOfTime:
            self.warn(Message("Shrinking was stopped after {s} s.", s=SHRINK_SECONDS))
            failure = self._smallest
        else:
            self.report = replace(self.report, minimal=not given or failure.case == first.case)
        if failure.verdict is not Verdict.TLE and not self._repeats(failure):
            self.report = replace(self.report, minimal=False)
            self.warn(
                Message(
                    "The program is not deterministic: run again on this input, it did something "
                    "else. Look for uninitialised variables and indices out of range."
                )
            )
            self._add(errors.of_crash(self._runs, failure))
            self._add(errors.of_instruments(self._runs, failure))
            return
        self._add(investigate(self._runs, failure))
        if given and failure.case != first.case:
            text = Message(
                "A smaller input fails too ({cause}):\n{input}",
                cause=cause(failure, self._examiner.time_limit),
                input=str(failure.case),
            )
            self._add([Hint(name="smaller-input", text=text)])
        if failure.verdict is Verdict.WA and self._ignores_input():
            self.warn(
                Message("The output is the same for every input. Does it read standard input?")
            )

    def _add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if isinstance(finding, Diagnosis):
                self.report = replace(self.report, diagnosis=finding)
            else:
                self.report = replace(self.report, hints=(*self.report.hints, finding))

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
        if self.report.case == GIVEN:
            return  # The report stays about the input that was asked for.
        difference = first_difference(failure)
        self.report = replace(
            self.report,
            verdict=failure.verdict,
            message=cause(failure, self._examiner.time_limit),
            input=f"{failure.case}\n",
            expected=as_lines(failure.expected),
            actual=as_text(failure.run.stdout),
            line=difference.line if difference else None,
            stderr=self._runs.error_output(failure),
        )
