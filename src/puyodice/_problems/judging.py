"""What the checker needs to know about a problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from puyodice._base.text import Text
from puyodice._problems.case import Case, Reading
from puyodice.render.replay import AnyReplay

NamedCases = Iterator[tuple[str, Case]]

Variant = Callable[[Case], list[int] | None]
"""The numbers that a wrong solution prints for a case, or `None` if it crashes."""

PRETESTS = 30
"""This many directed cases catch every mistake in the catalogue, and tell them apart."""

DEFAULT_CASES = 1800
PLAIN_CASES = 600
"""The default size of a pack of `plain_cases`."""

POOL_SEED = 11559_14499
"""The chosen cases are random cases of this seed."""


class Mistake(NamedTuple):
    """An entry in the catalogue of usual mistakes."""

    name: str
    summary: str
    advice: str
    variants: Sequence[Variant]
    """The ways to make it, such as one for each order of search."""


class Judging(NamedTuple):
    answer: Callable[[Case], list[int]]
    """By the core, since the reference takes longer than most solutions do."""
    directed: Callable[[], NamedCases]
    random: Callable[[int, int], Case]
    """From a seed and an index."""
    smaller: Callable[[Case], Iterator[Case]]
    chosen: Sequence[int] = ()
    """Indices of `POOL_SEED` whose answer the most small deviations change, strongest first."""
    mistakes: Sequence[Mistake] = ()
    traits: Callable[[Case], Iterable[str]] = lambda _: ()
    """What failing cases may have in common."""
    relatives: Callable[[Case], Iterable[Case]] = lambda _: ()
    """Cases much like one that fails."""
    replay: Callable[[Case], AnyReplay] | None = None
    """The right run, if `render` can draw it."""
    read: Callable[[Text], Reading] | None = None
    """For a posted input, if the problem's own reader takes more than the judge gives."""
    with_chains: Callable[[int, int], NamedCases] | None = None
    """Cases with that many chains, from a seed, if the problem has chains."""
    deep_cases: Callable[[int], NamedCases] | None = None
    """Cases from a seed, of a sort that random ones almost never are."""

    def random_cases(self, seed: int) -> NamedCases:
        return ((f"random-{seed}-{index}", self.random(seed, index)) for index in count())

    def plain_cases(self, seed: int) -> NamedCases:
        """The directed cases, then random ones. Packs are made of these, so they never change."""
        return chain(self.directed(), self.random_cases(seed))

    def fixed_cases(self) -> NamedCases:
        """What every seed begins with: the pretests, the chosen cases, the other directed ones."""
        directed = self.directed()
        chosen = ((f"chosen-{index}", self.random(POOL_SEED, index)) for index in self.chosen)
        return chain(islice(directed, PRETESTS), chosen, directed)

    def cases(self, seed: int) -> NamedCases:
        """What a check runs, without end: the fixed cases, then the seed's kinds in turn."""
        kinds = [kind(seed) for kind in (self.deep_cases, self.random_cases) if kind]
        return chain(self.fixed_cases(), chain.from_iterable(zip(*kinds, strict=True)))


def as_lines(numbers: Sequence[int]) -> str:
    return "".join(f"{number}\n" for number in numbers)
