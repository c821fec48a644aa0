"""What every problem provides. Each part is imported on first use, to keep start-up short."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from puyodice._problems.engines import Subject
    from puyodice._problems.judging import Judging
    from puyodice._problems.spaces import Space
    from puyodice.dice import Game
    from puyodice.puyo import Board

    Case = Board | Game


class Reading(NamedTuple):
    case: Case
    notes: Sequence[str]
    """What was assumed or left out, for standard error."""


class Problem(ABC):
    name: str
    number: int
    """The judge's."""

    @abstractmethod
    def read(self, text: str | bytes | BinaryIO) -> Reading:
        """The judge's input, as people paste it."""

    @abstractmethod
    def output(self, case: Any) -> Iterator[bytes]:
        """The judge's output in pieces, by the core."""

    @abstractmethod
    def judging(self) -> Judging:
        """What checking a solution needs."""

    @abstractmethod
    def fuzzing(self, **options: Any) -> Subject:
        """What fuzzing needs. Options that are for another problem are refused."""

    @abstractmethod
    def space(self, **options: Any) -> Space:
        """What an exhaustive run visits. Options that are for another problem are refused."""
