"""An entry in the catalogue of usual mistakes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Variant = Callable[[Any], list[int] | None]
"""The numbers that a wrong solution prints for a case, or `None` if it crashes."""


class Mistake(NamedTuple):
    name: str
    summary: str
    advice: str
    variants: Sequence[Variant]
    """The ways to make it, such as one for each order of search."""
