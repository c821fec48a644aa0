"""Whole spaces of cases, cut into numbered units that any process can run."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from puyodice._base.errors import InputError, whole_number
from puyodice._base.seeds import CASE_LIMIT, checked_seed
from puyodice._problems.engines import Finding, Halt, Words

Tally = dict[int, tuple[int, str]]
"""For each value, how many cases had it, and the first of them as text."""

Visit = Callable[[int, int, Halt], tuple[Tally, Finding | None]]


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


class Space(Protocol):
    @property
    def words(self) -> Words: ...

    @property
    def size(self) -> int:
        """Of the whole space, even if it is only sampled."""

    @property
    def parameters(self) -> dict[str, object]:
        """What a checkpoint must agree on, beside the sample."""

    @property
    def engines(self) -> list[str]: ...

    @property
    def units(self) -> int: ...

    @property
    def most_at_once(self) -> int:
        """The units that take about a second."""

    @property
    def visit(self) -> Visit:
        """Runs the units from a first to a stop. It is pickled for other processes."""

    def read(self, witness: str) -> Any: ...

    def write(self, case: Any) -> str:
        """The text that `read` takes."""


def in_words(size: int) -> str:
    return f"{size:,}" if size < 10**60 else f"about 10^{math.log10(size):.0f}"


def refuse_if_too_large(space: Space) -> None:
    if space.size >= CASE_LIMIT:
        raise InputError(
            f"this space has {in_words(space.size)} {space.words.cases}, and the limit is "
            "2^63 - 1: survey it with --sample N, or test on it with fuzz"
        )
