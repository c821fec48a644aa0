"""A program's runs as evidence, and experiments that add to them."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from puyodice._problems.judging import OPENING, Case, Judging
from puyodice._problems.problem import Problem
from puyodice.judge._describe import as_text
from puyodice.judge._examiner import Examiner, Trial, until
from puyodice.judge._languages.build import Program
from puyodice.judge._report import Verdict
from puyodice.judge._run.process import Limit

Trim = Callable[[Trial], list[bytes]]
"""The words of a run's output that are taken as its answer."""

_EXPERIMENT_SECONDS = 10
_SURVEY_CASES = 200
_ENOUGH_FAILURES = 12


class Build(NamedTuple):
    succeeded: bool
    words: str
    """The compiler's."""
    exceeded: Limit | None


def failed(trial: Trial) -> bool:
    return trial.verdict is not Verdict.AC


@dataclass(frozen=True)
class Runs:
    problem: Problem
    program: Program
    examiner: Examiner
    seed: int
    trim: Trim | None = None
    _tried: dict[Case, Trial] = field(default_factory=dict)
    """In experiments, whose failures are not each confirmed in a fresh process."""

    @property
    def judging(self) -> Judging:
        return self.problem.judging()

    def so_far(self) -> list[Trial]:
        self.examiner.settle()
        return [self._trimmed(trial) for trial in (self._tried | self.examiner.finished).values()]

    def on(self, cases: Iterable[Case], *, failures: int | None = None) -> list[Trial]:
        """An experiment. It ends early at that many `failures`, or when it has taken too long."""
        done: list[Trial] = []
        deadline, count = time.monotonic() + _EXPERIMENT_SECONDS, 0
        with closing(self.examiner.trials(until(deadline, cases), confirm=False)) as trials:
            for trial in trials:
                if trial.verdict is not Verdict.TLE:
                    self._tried[trial.case] = trial
                done.append(self._trimmed(trial))
                count += failed(done[-1])
                if count == failures:
                    break
        return done

    def opening(self, *, failures: int | None = None) -> list[Trial]:
        cases = (case for _, case in self.judging.directed())
        return self.on(islice(cases, OPENING), failures=failures)

    def survey(self) -> list[Trial]:
        cases = (case for _, case in self.judging.cases(self.seed))
        return self.on(islice(cases, _SURVEY_CASES), failures=_ENOUGH_FAILURES)

    def error_output(self, trial: Trial) -> str:
        return self.program.as_written(as_text(trial.run.stderr))

    @contextmanager
    def of(self, program: Program, problem: Problem | None = None) -> Iterator["Runs"]:
        """The runs of another program, or on another problem, under the same limits."""
        problem = problem or self.problem
        with self.examiner.beside(program, problem.judging()) as examiner:
            yield Runs(problem, program, examiner, self.seed, self.trim)

    def build(self) -> Build:
        if self.program.build is None:
            return Build(True, "", None)
        run = self.examiner.build(self.program.build)
        words = self.program.as_written(as_text(run.stdout + run.stderr))
        return Build(run.status == 0, words, run.exceeded)

    def _trimmed(self, trial: Trial) -> Trial:
        if self.trim is None:
            return trial
        return trial._replace(run=trial.run._replace(stdout=b"\n".join(self.trim(trial))))
