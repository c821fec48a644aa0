"""The cases of a check, in their order, for as long as it has time."""

import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from puyodice._problems.case import Case
from puyodice._problems.judging import PRETESTS, Blocks, growing_parts
from puyodice.judge._process.warm import sampled
from puyodice.judge._runner import Doubt, Runner, until
from puyodice.judge._trial import Trial

_REMEMBERED = 10 * PRETESTS
"""These run one by one, and are kept for hints. Memory does not grow after them."""


class Judged(NamedTuple):
    """Every case before it that had no trial has passed in a batch."""

    number: int
    """From 1."""
    name: str
    trial: Trial


class Search:
    def __init__(self, runner: Runner, most: int | None, deadline: float) -> None:
        self._runner, self._judging = runner, runner.judging
        self._most, self._deadline = most, deadline
        self._fixed = islice(self._judging.fixed_cases(), most)
        self._waiting = deque[tuple[int, str]]()
        """The number and the name of each case whose trial has been asked for."""

    def trials(self) -> Generator[Judged]:
        number = 0
        for judged in self._judge(self._first()):
            yield judged
            number = judged.number
        for judged in self._judge(self._later(number)):
            yield judged
            self._runner.forget(judged.trial.case)

    def _judge(self, cases: Generator[Case | Doubt]) -> Iterator[Judged]:
        with closing(cases), closing(self._runner.trials(cases)) as trials:
            for trial in trials:
                yield Judged(*self._waiting.popleft(), trial)

    def _first(self) -> Generator[Case]:
        named = until(self._deadline, islice(self._fixed, _REMEMBERED))
        for number, (name, case) in enumerate(named, 1):
            self._waiting.append((number, name))
            yield case

    def _later(self, before: int) -> Generator[Case | Doubt]:
        """The cases that need a trial. A batch's last does, so a search always ends with one."""
        if time.monotonic() >= self._deadline:
            return
        with closing(self._runner.screenings(self._blocks(before), self._deadline)) as screenings:
            for block, runs in screenings:
                numbers = range(before + 1, before + 1 + len(runs))
                for number in sorted({*sampled(numbers), *numbers[-1:]}):
                    name, case = block.named(number - numbers.start)
                    self._waiting.append((number, name))
                    yield Doubt(case, runs[number - numbers.start])
                for place in range(len(runs), len(block.inputs)):
                    if time.monotonic() >= self._deadline:
                        return
                    name, case = block.named(place)
                    self._waiting.append((numbers.start + place, name))
                    yield case
                before += len(block.inputs)

    def _blocks(self, before: int) -> Blocks:
        fixed, seed = list(self._fixed), self._runner.seed
        for part in growing_parts(0, len(fixed)):
            yield partial(self._judging.block_of, fixed[part.start : part.stop])
        seeded = None if self._most is None else self._most - before - len(fixed)
        yield from self._judging.seeded_blocks(seed, 0, seeded)
