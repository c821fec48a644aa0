"""Comparing an engine with the oracle of a problem's fuzz target."""

import contextlib
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyodice._base.errors import InputError, brief
from puyodice._problems.case import Case

Batch = tuple[NDArray[Any], ...]
Answers = dict[str, NDArray[Any]]
"""For each thing that is compared, an array with an entry for each case."""

Batches = Iterator[tuple[NDArray[np.uint64], Batch]]
"""Cases, with their numbers."""

Halt = bytearray
"""One byte, which the core can read too. It is set when other threads' work is no longer wanted."""

USER = "your function"
WIDEST_VECTOR = 32


def stop_if(halt: Halt | None) -> None:
    if halt and halt[0]:
        raise InterruptedError


class Labels(NamedTuple):
    """What a histogram counts, and by what."""

    cases: str
    bucket: str


class Target(ABC):
    """A problem, as the fuzzer sees it."""

    oracle: str
    labels: Labels
    output: str
    """Which of the answers the judge asks for, and a user's function returns."""
    chunk = 1 << 14
    """How many cases to take at once."""
    suits_threads = True
    """Whether one case is brief enough for Ctrl-C to wait for it."""
    is_default = True
    """Whether the user left the kind of case open."""
    flags: Sequence[str] | None = ()
    """What asks the command for these cases, if it can make them."""
    arguments: Sequence[str] = ()
    """What asks `fuzz.run` for these cases."""

    @abstractmethod
    def batches(self, seed: int, start: int, count: int) -> Batches:
        """The numbered cases."""

    @abstractmethod
    def answers(self, batch: Batch) -> Answers:
        """The oracle's answers."""

    @abstractmethod
    def case(self, batch: Batch, index: int) -> Case: ...

    @abstractmethod
    def batch_of(self, case: Case) -> Batch: ...

    @staticmethod
    @abstractmethod
    def smaller(case: Case, /) -> Iterator[Case]: ...

    @abstractmethod
    def engines(self, backends: Sequence[str]) -> "list[Engine]": ...

    def directed(self, cases: Iterable[Case]) -> Batches:
        """Those of the judge's cases that fit."""
        for number, case in enumerate(cases):
            yield np.array([number], np.uint64), self.batch_of(case)

    def extras(self, cases: int) -> "list[tuple[str, Target, int]]":
        """The rare kinds that follow so many numbered cases: a name, a source and a count."""
        return []

    def quick(self, backend: str) -> "Target":
        """One whose oracle is fast, and answers only what a user's function does."""
        return self

    def bucket(self, answers: Answers) -> NDArray[Any]:
        """Where each case is counted in the histogram."""
        return answers[self.output]

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        """One case's entry, as a function of one case would give it."""
        return value.tolist()

    def tidied(self, output: Any) -> object:
        """A user's output for one case, in the form of `plain`, or else a `TypeError`."""
        return int(operator.index(output))

    def masked(self, outputs: NDArray[Any], batch: Batch) -> NDArray[Any]:
        """A user's outputs for a batch, with right values in the entries that mean nothing."""
        return outputs


class Difference(NamedTuple):
    position: int
    what: str
    expected: object
    actual: object


@dataclass
class _Raised(Exception):
    """A user's function of a batch raised the cause of this."""

    what: str


def part_of(batch: Batch, answers: Answers, rows: slice | NDArray[Any]) -> tuple[Batch, Answers]:
    return tuple(array[rows] for array in batch), {what: a[rows] for what, a in answers.items()}


@dataclass(frozen=True)
class BatchEngine:
    name: str
    function: Callable[[Batch], Answers]
    sampled: bool = False

    def compare(
        self, target: Target, batch: Batch, answers: Answers, halt: Halt | None = None
    ) -> Difference | None:
        try:
            results = self.function(batch)
        except _Raised as raised:
            return self._find_culprit(target, batch, answers, raised)
        found = []
        for what, actual in results.items():
            expected = answers[what.partition(",")[0]]
            if actual.shape != expected.shape:
                raise InputError(f"{self.name} returned shape {actual.shape}, not {expected.shape}")
            if (unequal := actual != expected).any():
                i = int(unequal.reshape(len(expected), -1).any(axis=1).argmax())
                right, wrong = (target.plain(what, a[i], answers, i) for a in (expected, actual))
                found.append(Difference(i, what, right, wrong))
        return min(found, key=lambda difference: difference.position, default=None)

    def _find_culprit(
        self, target: Target, batch: Batch, answers: Answers, raised: "_Raised"
    ) -> Difference:
        """An exception does not say which case caused it, so the batch is halved."""
        middle = len(batch[0]) // 2
        for half in (slice(0, middle), slice(middle, None)) if middle else ():
            if difference := self.compare(target, *part_of(batch, answers, half)):
                return difference._replace(position=half.start + difference.position)
        expected = target.plain(raised.what, answers[raised.what][0], answers, 0)
        return Difference(0, raised.what, expected, raised.__cause__)


@dataclass(frozen=True)
class CaseEngine:
    name: str
    function: Callable[[Case], dict[str, object]]
    sampled: bool = False

    def compare(
        self, target: Target, batch: Batch, answers: Answers, halt: Halt | None = None
    ) -> Difference | None:
        for i in range(len(batch[0])):
            stop_if(halt)
            for what, actual in self.function(target.case(batch, i)).items():
                expected = target.plain(what, answers[what][i], answers, i)
                if type(actual) is not type(expected) or actual != expected:
                    return Difference(i, what, expected, actual)
        return None


Engine = BatchEngine | CaseEngine


def compare_alone(target: Target, engine: Engine, case: Case) -> Difference | None:
    # Copies fill a vector, since a single case would take another path.
    copies = WIDEST_VECTOR if isinstance(engine, BatchEngine) else 1
    batch = tuple(array.repeat(copies, axis=0) for array in target.batch_of(case))
    return engine.compare(target, batch, target.answers(batch))


def user_engine(target: Target, function: Callable[..., object], batch: bool) -> Engine:
    what = target.output

    def on_case(case: Case) -> dict[str, object]:
        """An exception is taken as its answer."""
        try:
            output = function(case)
        except Exception as error:
            return {what: error}
        with contextlib.suppress(TypeError):
            output = target.tidied(output)
        return {what: output}

    def on_batch(cases: Batch) -> Answers:
        """It gets copies, which it may change."""
        try:
            outputs = function(*(array.copy() for array in cases))
        except Exception as error:
            raise _Raised(what) from error
        with contextlib.suppress(ValueError):
            if (array := np.asarray(outputs)).dtype.kind in "iu":
                return {what: target.masked(array, cases)}
        raise InputError(f"{USER} must return an array of integers, not {brief(outputs)}")

    return BatchEngine(USER, on_batch) if batch else CaseEngine(USER, on_case)
