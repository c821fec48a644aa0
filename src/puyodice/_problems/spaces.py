"""Whole spaces of cases, cut into numbered units that any process can run."""

import math
from typing import Any, Protocol

from puyodice._base.errors import InputError
from puyodice._base.seeds import CASE_LIMIT
from puyodice._problems.engines import Finding

Tally = dict[int, tuple[int, str]]
"""For each value, how many cases had it, and the first of them as text."""


class Space(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def parameters(self) -> dict[str, object]:
        """What a checkpoint must agree on."""

    @property
    def engines(self) -> list[str]: ...

    @property
    def units(self) -> int: ...

    @property
    def most_at_once(self) -> int:
        """The units that take a fraction of a second."""

    def visit(self, first: int, stop: int) -> tuple[Tally, Finding | None]: ...

    def read(self, witness: str) -> Any: ...


def refuse_if_too_large(size: int, noun: str) -> None:
    if size >= CASE_LIMIT:
        written = f"{size:,}" if size < 10**60 else f"about 10^{math.log10(size):.0f}"
        raise InputError(
            f"this space has {written} {noun}, and the limit is 2^63 - 1: "
            "sample it with fuzz instead"
        )
