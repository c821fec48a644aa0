"""The plain values that every renderer draws."""

from collections.abc import Sequence
from typing import NamedTuple

Cell = tuple[int, int]
"""(row, column), from the top left."""


class PuyoFrame(NamedTuple):
    """A board, and what is about to pop on it."""

    rows: Sequence[str]
    hidden: int = 0
    groups: Sequence[Sequence[Cell]] = ()
    garbage: Sequence[Cell] = ()
    score: int = 0


class PuyoReplay(NamedTuple):
    """One frame for each chain step, then one of the final board."""

    frames: Sequence[PuyoFrame]


class DiceFrame(NamedTuple):
    """The state after one command. Only the cell under the die can have changed."""

    move: int
    rolled: bool
    position: Cell
    faces: Sequence[int]
    cell: int


class DiceReplay(NamedTuple):
    """A game's first state, and one frame for each command.

    Faces are ordered top, bottom, north, south, east, west.
    """

    grid: Sequence[Sequence[int]]
    position: Cell
    faces: Sequence[int]
    frames: Sequence[DiceFrame] = ()


AnyReplay = PuyoReplay | DiceReplay
