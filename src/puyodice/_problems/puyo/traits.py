"""What the boards that a program gets wrong might have in common."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from puyodice._base.language import Message
from puyodice.puyo import Board
from puyodice.reference.internal import Cell

Group = frozenset[Cell]

_HEIGHT, _WIDTH, _COLORS = 12, 6, "RGBPY"
_UP, _DOWN, _LEFT, _RIGHT = _WAYS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def traits(board: Board) -> Iterator[str]:
    """What is true of the right run. Each ends the sentence "Every failure came ..."."""
    steps, rows = board.simulate().steps, str(board).split()
    if not steps:
        yield Message("when nothing pops")
    if rows[0].strip("."):
        yield Message("when the top row holds a puyo")
    for step in steps:
        groups = [frozenset(group) for group in step.groups]
        yield from _of_falling(rows, {cell for group in groups for cell in group})
        yield from _of_step(groups)
        for group in groups:
            yield from _of_known_group(group)
            row, column = min(group)
            yield Message("when a group of {color} pops", color=rows[row][column])
        rows = str(step.board).split()
    if len(steps) >= 2:
        yield Message("when a second chain follows the first")
    if len(steps) >= 10:
        yield Message("when there are ten chains or more")
    if rows[-1].strip("."):
        yield Message("when some puyos must never pop")


def _of_falling(rows: list[str], popped: set[Cell]) -> Iterator[str]:
    for column in {column for _, column in popped}:
        stack = "".join(
            "x" if (row, column) in popped else " "
            for row in range(_HEIGHT)
            if rows[row][column] != "."
        )
        gaps = stack.lstrip("x").split()
        if gaps:
            yield Message("when a puyo has to fall")
        if len("".join(gaps)) >= 2:
            yield Message("when a puyo has to fall two cells or more")
        if len(gaps) >= 2:
            yield Message("when a column has two gaps to close in one step")
        if gaps and column == 0:
            yield Message("when a puyo has to fall in the leftmost column")
        if gaps and column == _WIDTH - 1:
            yield Message("when a puyo has to fall in the rightmost column")


def _of_step(groups: list[Group]) -> Iterator[str]:
    for first, second in combinations(groups, 2):
        yield Message("when two groups pop in one step")
        if {column for _, column in first} & {column for _, column in second}:
            yield Message("when two groups pop in one step and share a column")
        if {row for row, _ in first} & {row for row, _ in second}:
            yield Message("when two groups pop in one step and share a row")
    if len(groups) >= 3:
        yield Message("when three groups pop in one step")


@functools.lru_cache(4096)
def _of_known_group(group: Group) -> list[str]:
    return list(_of_group(group))


def _of_group(group: Group) -> Iterator[str]:
    rows, columns = map(set, zip(*group, strict=True))
    joints = Counter(cell for cell in group for near in _beside(cell) if near in group)
    if len(group) > 4:
        yield Message("when a group of five or more pops")
    else:
        yield Message("when a group of exactly four pops")
    if len(rows) > 1 and len(columns) > 1:
        yield Message("when a group that is not a straight line pops")
    if max(joints.values()) > 2:
        yield Message("when a group that branches, like a T, pops")
    if joints.total() >= 2 * len(group):
        yield Message("when a group with a loop in it, like a square, pops")
    top_left, bottom_left = min(group), min(group, key=lambda cell: (-cell[0], cell[1]))
    if _needs(group, top_left, _UP):
        yield Message("when a search from the top of a group has to turn back up")
    if _needs(group, bottom_left, _DOWN):
        yield Message("when a search from the bottom of a group has to turn back down")
    if _needs(group, top_left, _LEFT):
        yield Message("when a search from the top of a group has to go left")
    if 0 in rows:
        yield Message("when a group pops in the top row")
    if 0 in columns:
        yield Message("when a group pops in the leftmost column")
    if _WIDTH - 1 in columns:
        yield Message("when a group pops in the rightmost column")


def _beside(cell: Cell, but: Cell | None = None) -> list[Cell]:
    return [(cell[0] + way[0], cell[1] + way[1]) for way in _WAYS if way != but]


def _needs(group: Group, start: Cell, way: Cell) -> bool:
    """Whether a search that never goes that way misses a cell."""
    reached = [start]
    for cell in reached:
        reached += [near for near in _beside(cell, way) if near in group and near not in reached]
    return len(reached) < len(group)


def relatives(board: Board) -> Iterator[Board]:
    """The same board elsewhere, or in other colours: these shed what it has by accident."""
    rows = [row for row in str(board).split() if row.strip(".")]
    changed = [[row[::-1] for row in rows], rows[:-1]]
    changed += ([row[shift:] + row[:shift] for row in rows] for shift in range(1, _WIDTH))
    for shift in range(1, len(_COLORS)):
        table = str.maketrans(_COLORS, _COLORS[shift:] + _COLORS[:shift])
        changed.append([row.translate(table) for row in rows])
        if len(rows) < _HEIGHT:
            changed.append([*rows, "RGBPYR".translate(table)])
    return (
        Board.parse("\n".join((["." * _WIDTH] * _HEIGHT + rows)[-_HEIGHT:])) for rows in changed
    )
