"""What the checker needs to know about a problem."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from puyodice import dice, puyo
from puyodice._problems.mistake import Mistake

Case = puyo.Board | dice.Game

OPENING = 30
"""This many directed cases catch every mistake in the catalogue, and tell them apart."""

DEFAULT_CASES = 600


class Judging(NamedTuple):
    answer: Callable[[Any], list[int]]
    """By the reference, which is the specification."""
    directed: Callable[[], Iterator[tuple[str, Case]]]
    random: Callable[[int, int], Case]
    """From a seed and an index."""
    smaller: Callable[[Any], Iterator[Case]]
    mistakes: Sequence[Mistake]
    with_chains: Callable[[int, int], Iterator[tuple[str, Case]]] | None = None
    """Named cases with that many chains, from a seed, if the problem has chains."""

    def random_cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        return ((f"random-{seed}-{index}", self.random(seed, index)) for index in count())

    def cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        """Named cases without end: the directed ones, then random ones."""
        return chain(self.directed(), self.random_cases(seed))


def as_lines(numbers: Sequence[int]) -> str:
    return "".join(f"{number}\n" for number in numbers)
