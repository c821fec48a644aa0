"""Comparing an engine with a problem's oracle, and shrinking what differs."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from puyodice._base.errors import InputError, brief
from puyodice._base.shrink import shrink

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


class Words(NamedTuple):
    """What a histogram counts, and by what."""

    cases: str
    value: str


class Subject(Protocol):
    """A problem, as the fuzzer sees it."""

    @property
    def oracle(self) -> str: ...

    @property
    def piece(self) -> int:
        """How many cases to take at once."""

    @property
    def words(self) -> Words: ...

    @property
    def suits_threads(self) -> bool:
        """Whether one case is brief enough for Ctrl-C to wait for it."""

    @property
    def is_default(self) -> bool:
        """Whether the user left the kind of case open."""

    @property
    def flags(self) -> list[str] | None:
        """What asks the command for these cases, if it can make them."""

    @property
    def arguments(self) -> list[str]:
        """What asks `fuzz.run` for these cases."""

    def batches(self, seed: int, start: int, count: int) -> Batches:
        """The numbered cases."""

    def directed(self, cases: Iterable[Any]) -> Batches:
        """Those of the judge's cases that fit."""

    def extras(self, cases: int) -> "list[tuple[str, Subject, int]]":
        """The rare kinds that follow so many numbered cases: a name, a source and a count."""

    def quick(self, backend: str) -> "Subject":
        """One whose oracle is fast, and answers only what a user's function does."""

    def answers(self, batch: Batch) -> Answers:
        """The oracle's answers."""

    def spread(self, answers: Answers) -> NDArray[Any]:
        """What the histogram counts."""

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        """One case's entry, as a function of one case would give it."""

    def case(self, batch: Batch, index: int) -> Any: ...

    def batch_of(self, case: Any) -> Batch: ...

    def smaller(self, case: Any) -> Iterator[Any]: ...

    def engines(self, backends: Sequence[str]) -> "list[Engine]": ...

    def user_engine(self, function: Callable[..., Any], batch: bool) -> "Engine": ...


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
        self, subject: Subject, batch: Batch, answers: Answers, halt: Halt | None = None
    ) -> Difference | None:
        try:
            results = self.function(batch)
        except _Raised as raised:
            return self._find_culprit(subject, batch, answers, raised)
        found = []
        for what, actual in results.items():
            expected = answers[what.partition(",")[0]]
            if actual.shape != expected.shape:
                raise InputError(f"{self.name} returned shape {actual.shape}, not {expected.shape}")
            if (unequal := actual != expected).any():
                i = int(unequal.reshape(len(expected), -1).any(axis=1).argmax())
                right, wrong = (subject.plain(what, a[i], answers, i) for a in (expected, actual))
                found.append(Difference(i, what, right, wrong))
        return min(found, key=lambda difference: difference.position, default=None)

    def _find_culprit(
        self, subject: Subject, batch: Batch, answers: Answers, raised: "_Raised"
    ) -> Difference:
        """An exception does not say which case caused it, so the batch is halved."""
        middle = len(batch[0]) // 2
        for half in (slice(0, middle), slice(middle, None)) if middle else ():
            if difference := self.compare(subject, *part_of(batch, answers, half)):
                return difference._replace(position=half.start + difference.position)
        expected = subject.plain(raised.what, answers[raised.what][0], answers, 0)
        return Difference(0, raised.what, expected, raised.__cause__)

    def compare_alone(self, subject: Subject, case: Any) -> Difference | None:
        # Copies fill a vector, since a single case would take another path.
        batch = tuple(array.repeat(WIDEST_VECTOR, axis=0) for array in subject.batch_of(case))
        return self.compare(subject, batch, subject.answers(batch))


@dataclass(frozen=True)
class CaseEngine:
    name: str
    function: Callable[[Any], dict[str, object]]
    sampled: bool = False

    def compare(
        self, subject: Subject, batch: Batch, answers: Answers, halt: Halt | None = None
    ) -> Difference | None:
        for i in range(len(batch[0])):
            stop_if(halt)
            for what, actual in self.function(subject.case(batch, i)).items():
                expected = subject.plain(what, answers[what][i], answers, i)
                if type(actual) is not type(expected) or actual != expected:
                    return Difference(i, what, expected, actual)
        return None

    def compare_alone(self, subject: Subject, case: Any) -> Difference | None:
        batch = subject.batch_of(case)
        return self.compare(subject, batch, subject.answers(batch))


Engine = BatchEngine | CaseEngine


def guarded(
    function: Callable[[Any], object], tidy: Callable[[Any], object]
) -> Callable[[Any], object]:
    """A user's function of one case, with an exception taken as its answer."""

    def call(case: Any) -> object:
        try:
            answer = function(case)
        except Exception as error:
            return error
        with contextlib.suppress(TypeError):
            return tidy(answer)
        return answer

    return call


def ask_user(function: Callable[..., object], batch: Batch, what: str) -> NDArray[Any]:
    """A user's function of a batch gets copies, which it may change."""
    try:
        answer = function(*(array.copy() for array in batch))
    except Exception as error:
        raise _Raised(what) from error
    with contextlib.suppress(ValueError):
        if (array := np.asarray(answer)).dtype.kind in "iu":
            return array
    raise InputError(f"{USER} must return an array of integers, not {brief(answer)}")


class Finding(NamedTuple):
    """The fields of a `fuzz.Counterexample`."""

    case: Any
    engine: str
    oracle: str
    what: str
    expected: object
    actual: object
    replay: str
    shrunk: bool


def shrunk_finding(
    subject: Subject, engine: Engine, case: Any, seen: Difference, replay: Callable[[bool], str]
) -> Finding:
    """`replay` is told whether the case differs alone, or only among those that ran with it."""
    differences = {case: engine.compare_alone(subject, case)}

    def first_failing(candidates: Iterator[Any]) -> Any:
        for candidate in candidates:
            difference = engine.compare_alone(subject, candidate)
            # A wrong answer must not turn into a crash on the way, nor the other way round.
            if difference and isinstance(difference.actual, Exception) == isinstance(
                seen.actual, Exception
            ):
                differences[candidate] = difference
                return candidate
        return None

    alone = differences[case] is not None
    if alone:
        case = shrink(case, subject.smaller, first_failing)
    _, what, expected, actual = differences[case] or seen
    return Finding(case, engine.name, subject.oracle, what, expected, actual, replay(alone), alone)
