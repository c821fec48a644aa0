"""The plain values that every renderer draws."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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
    scored: bool = True
    """Whether captions tell the score. The judge's problem has none."""


QueueStep = str | Sequence[int]
"""A pair, pivot first, or a count of garbage for each column."""


class PuyoMove(NamedTuple):
    """One step of a queue: where a pair was put, the cells that it filled, and its chain."""

    placement: tuple[int, int] | None
    landed: Sequence[Cell]
    chain: PuyoReplay


class GameReplay(NamedTuple):
    """A move for each of the first steps of the queue. A puyo left in `death_cell` ends it."""

    start: PuyoFrame
    queue: Sequence[QueueStep]
    moves: Sequence[PuyoMove]
    death_cell: Cell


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
"""The run of one case of any problem."""


class PuyoState(NamedTuple):
    rows: Sequence[str]
    marked: Sequence[Cell]


class DiceState(NamedTuple):
    """A die on its map, as far as it is known: a face may be `None`, and the map empty."""

    grid: Sequence[Sequence[int]]
    position: Cell | None
    faces: Sequence[int | None]


State = PuyoState | DiceState
"""One moment of any problem."""

Labelled = Sequence[tuple[str, State]]
"""States to be compared, each with its heading."""


def state_of(fields: Mapping[str, Any]) -> State:
    return PuyoState(**fields) if "rows" in fields else DiceState(**fields)
