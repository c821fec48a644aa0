"""What the checker needs to know about each of the two problems."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from puyodice import _problems, dice, puyo, reference
from puyodice.dice import _shrink as dice_shrink
from puyodice.judge import _dice_cases, _dice_mistakes, _puyo_cases, _puyo_mistakes
from puyodice.judge._mistake import Mistake
from puyodice.puyo import _shrink as puyo_shrink

Case = puyo.Board | dice.Game

OPENING = 30
"""This many directed cases catch every mistake in the catalogue, and tell them apart."""

DEFAULT_CASES = 600


class Problem(NamedTuple):
    name: str
    parse: Callable[[str], Case]
    answer: Callable[[Any], list[int]]
    """By the reference, which is the specification."""
    directed: Callable[[], Iterator[tuple[str, Case]]]
    random: Callable[[int, int], Case]
    """From a seed and an index."""
    smaller: Callable[[Any], Iterator[Case]]
    mistakes: Sequence[Mistake]

    def random_cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        return ((f"random-{seed}-{index}", self.random(seed, index)) for index in count())

    def cases(self, seed: int) -> Iterator[tuple[str, Case]]:
        """Named cases without end: the directed ones, then random ones."""
        return chain(self.directed(), self.random_cases(seed))


PUYO = Problem(
    name="puyo",
    parse=puyo.Board.parse,
    answer=lambda board: [reference.puyo_chains(str(board).split())],
    directed=_puyo_cases.directed,
    random=lambda seed, index: puyo.Board(puyo.random_boards(1, seed=seed, start=index)[0]),
    smaller=puyo_shrink.smaller,
    mistakes=_puyo_mistakes.MISTAKES,
)
DICE = Problem(
    name="dice",
    parse=dice.Game.parse,
    answer=lambda game: reference.dice_tops(game.grid, game.position, game.moves),
    directed=_dice_cases.directed,
    random=lambda seed, index: dice.random_game(seed=seed, index=index),
    smaller=dice_shrink.smaller,
    mistakes=_dice_mistakes.MISTAKES,
)


def problem_named(name: str | int) -> Problem:
    return PUYO if _problems.problem_named(name) == PUYO.name else DICE


def as_lines(numbers: Sequence[int]) -> str:
    return "".join(f"{number}\n" for number in numbers)
