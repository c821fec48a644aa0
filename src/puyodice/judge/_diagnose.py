"""Naming a mistake, but only one that explains everything that the program did."""

import time
from collections.abc import Sequence
from contextlib import closing
from itertools import chain, islice

from puyodice._problems.judging import OPENING, Judging
from puyodice._problems.mistake import Mistake, Variant
from puyodice.judge._examiner import Examiner, Trial, until
from puyodice.judge._report import Diagnosis, Verdict

_FURTHER_CASES = 20
_FURTHER_SECONDS = 10


def diagnose(judging: Judging, examiner: Examiner, seed: int) -> Diagnosis | None:
    """Test the catalogue against the runs so far, and what survives against further cases."""
    suspects = _explaining(judging.mistakes, examiner)
    if not suspects:
        return None
    directed = [case for _, case in judging.directed()]
    further = chain(
        (case for _, case in islice(judging.random_cases(seed), _FURTHER_CASES)),
        directed[OPENING :: len(directed) // _FURTHER_CASES],
    )
    cases = chain(directed[:OPENING], until(time.monotonic() + _FURTHER_SECONDS, further))
    with closing(examiner.trials(cases)) as trials:
        if any(trial.run.exceeded for trial in trials):
            return None
    suspects = _explaining(suspects, examiner)
    if len(suspects) != 1:
        return None
    (mistake,) = suspects
    return Diagnosis(name=mistake.name, summary=mistake.summary, advice=mistake.advice)


def _explaining(mistakes: Sequence[Mistake], examiner: Examiner) -> list[Mistake]:
    examiner.settle()
    # Short failures rule out the most for the least work.
    trials = sorted(
        examiner.finished.values(),
        key=lambda trial: (len(trial.expected) // 20, trial.verdict is Verdict.AC),
    )

    def fits(variant: Variant) -> bool:
        for index, trial in enumerate(trials):
            if not _predicts(variant, trial):
                trials.insert(0, trials.pop(index))  # It is likely to rule out the next one too.
                return False
        return True

    return [mistake for mistake in mistakes if any(map(fits, mistake.variants))]


def _predicts(variant: Variant, trial: Trial) -> bool:
    if trial.run.exceeded:
        return False
    numbers = variant(trial.case)
    if trial.verdict is Verdict.RE:
        return numbers is None
    return numbers is not None and trial.printed(numbers)
