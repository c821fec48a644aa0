"""What the checker needs to know about a problem."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple

from puyodice import dice, puyo
from puyodice._problems.mistake import Mistake

Case = puyo.Board | dice.Game

OPENING = 30
"""This many directed cases catch every mistake in the catalogue, and tell them apart."""

DEFAULT_CASES = 1800
PLAIN_CASES = 600
"""The default size of a pack of `plain_cases`."""

POOL_SEED = 11559_14499
"""The chosen cases are random cases of this seed."""


class Judging(NamedTuple):
    answer: Callable[[Any], list[int]]
    """By the core, since the reference takes longer than most solutions do."""
    directed: Callable[[], Iterator[tuple[str, Case]]]
    random: Callable[[int, int], Case]
    """From a seed and an index."""
    chosen: Sequence[int]
    """Indices of `POOL_SEED` whose answer the most small deviations change, strongest first."""
    smaller: Callable[[Any], Iterator[Case]]
    mistakes: Sequence[Mistake]
    traits: Callable[[Any], Iterator[str]]
    """What failing cases may have in common."""
    relatives: Callable[[Any], Iterator[Case]]
    """Cases much like one that fails."""
    refuse_beyond_limits: Callable[[Any], None] = lambda _: None
    """For a problem whose reader takes more than the judge gives."""
    with_chains: Callable[[int, int], Iterator[tuple[str, Case]]] | None = None
    """Named cases with that many chains, from a seed, if the problem has chains."""
    deep_cases: Callable[[int], Iterator[tuple[str, Case]]] | None = None
    """Named cases from a seed, of a sort that random ones almost never are."""

    def random_cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        return ((f"random-{seed}-{index}", self.random(seed, index)) for index in count())

    def plain_cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        """The directed cases, then random ones. Packs are made of these, so they never change."""
        return chain(self.directed(), self.random_cases(seed))

    def fixed_cases(self) -> Iterator[tuple[str, Case]]:
        """What every seed begins with: the opening, the chosen cases, the other directed ones."""
        directed = self.directed()
        chosen = ((f"chosen-{index}", self.random(POOL_SEED, index)) for index in self.chosen)
        return chain(islice(directed, OPENING), chosen, directed)

    def cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        """What a check runs, without end: the fixed cases, then the seed's kinds in turn."""
        kinds = [kind(seed) for kind in (self.deep_cases, self.random_cases) if kind]
        return chain(self.fixed_cases(), chain.from_iterable(zip(*kinds, strict=True)))


def as_lines(numbers: Sequence[int]) -> str:
    return "".join(f"{number}\n" for number in numbers)
