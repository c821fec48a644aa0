"""Whole spaces of cases, cut into numbered units that any process can run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from puyodice._base.errors import InputError, whole_number
from puyodice._base.seeds import CASE_LIMIT, checked_seed
from puyodice._problems.case import Case
from puyodice._problems.counterexample import Counterexample
from puyodice._problems.engines import Halt, Labels

Tally = dict[int, tuple[int, str]]
"""For each bucket, how many cases had it, and the first of them as text."""

Visited = tuple[Tally, Counterexample | None]


class Sample(NamedTuple):
    """So many cases, drawn uniformly, in place of them all."""

    cases: int
    seed: int

    @classmethod
    def of(cls, cases: int | None, seed: int) -> "Sample | None":
        if cases is not None:
            return cls(whole_number("sample", cases, 1, CASE_LIMIT - 1), checked_seed(seed))
        if checked_seed(seed):
            raise InputError("a seed applies only to a sample")
        return None


class Space(ABC):
    """It is pickled for other processes."""

    labels: Labels
    size: int
    """Of the whole space, even if it is only sampled."""
    sample: Sample | None
    engines: Sequence[str]

    @abstractmethod
    def parameters(self) -> dict[str, object]:
        """What a checkpoint must agree on, beside the sample."""

    @abstractmethod
    def units(self) -> tuple[int, int]:
        """How many there are, and how many of them take about a second."""

    @abstractmethod
    def visit(self, first: int, stop: int, halt: Halt) -> Visited: ...

    @abstractmethod
    def read(self, witness: str) -> Case: ...

    def write(self, case: Case) -> str:
        """The text that `read` takes."""
        return str(case)

    def visitor(self) -> Callable[[int, int, Halt], Visited]:
        """`visit`, with no more than another process needs."""
        return self.visit

    @property
    def cases(self) -> int:
        """How many are visited."""
        return self.sample.cases if self.sample else self.size

    def refuse_if_too_large(self) -> None:
        if self.cases >= CASE_LIMIT:
            raise InputError(
                f"this space has {in_words(self.size)} {self.labels.cases}, and the limit is "
                "2^63 - 1: survey it with --sample N, or test on it with fuzz"
            )


def in_words(size: int) -> str:
    return f"{size:,}" if size < 10**60 else f"about 10^{math.log10(size):.0f}"
