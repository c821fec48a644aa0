"""What the games that a program gets wrong might have in common."""

from collections.abc import Iterator
from itertools import pairwise

from puyodice._base.language import Message
from puyodice._problems.dice.limits import COMMANDS, SIDE
from puyodice._problems.dice.shrink import path_of
from puyodice.dice import EAST, NORTH, SOUTH, WEST, Game

_ROLLS = {
    EAST: Message("after a roll to the east"),
    WEST: Message("after a roll to the west"),
    NORTH: Message("after a roll to the north"),
    SOUTH: Message("after a roll to the south"),
}
_WALLS = {
    EAST: Message("after a command that would leave the map to the east"),
    WEST: Message("after a command that would leave the map to the west"),
    NORTH: Message("after a command that would leave the map to the north"),
    SOUTH: Message("after a command that would leave the map to the south"),
}


def traits(game: Game) -> Iterator[str]:
    """What is true of the right run. Each ends the sentence "Every failure came ..."."""
    yield from _of_walk(game)
    height, width = len(game.grid), len(game.grid[0])
    if game.position != (0, 0):
        yield Message("when the die does not start at (0, 0)")
    if game.position[0] != game.position[1]:
        yield Message("when the start's row and column differ")
    if height != width:
        yield Message("when the map is not square")
    if height == SIDE:
        yield Message("when the map has 20 rows")
    if width == SIDE:
        yield Message("when the map has 20 columns")
    if len(game.moves) == COMMANDS:
        yield Message("when there are 1,000 commands")


def _of_walk(game: Game) -> Iterator[str]:
    grid = game.grid
    steps = list(zip(game.moves, pairwise(path_of(game)), strict=True))
    rolled = {move for move, (before, after) in steps if after != before}
    ignored = {move for move, (before, after) in steps if after == before}
    landings = [after for _, (before, after) in steps if after != before]
    if ignored:
        yield Message("after a command that would leave the map")
    yield from (_WALLS[move] for move in sorted(ignored))
    across, along = rolled & {EAST, WEST}, rolled & {NORTH, SOUTH}
    if across:
        yield Message("after a roll to the east or the west")
    if along:
        yield Message("after a roll to the north or the south")
    yield from (_ROLLS[move] for move in sorted(rolled))
    if across and along:
        yield Message("after rolls both along a row and along a column")
    numbers = [grid[row][column] for row, column in landings]
    if 9 in numbers:
        yield Message("after the die has taken a 9 from the map")
    if len(set(landings)) < len(numbers):
        yield Message("after the die lands on a cell for the second time")


def relatives(game: Game) -> Iterator[Game]:
    """The same game turned, widened or with a direction left out: these shed its accidents."""
    grid, (row, column), moves = game.grid, game.position, game.moves
    height, width = len(grid), len(grid[0])

    def swapping(*pairs: tuple[int, int]) -> list[int]:
        swaps = {old: new for pair in pairs for old, new in (pair, pair[::-1])}
        return [swaps.get(move, move) for move in moves]

    yield Game([line[::-1] for line in grid], (row, width - 1 - column), swapping((EAST, WEST)))
    yield Game(grid[::-1], (height - 1 - row, column), swapping((NORTH, SOUTH)))
    yield Game(zip(*grid, strict=True), (column, row), swapping((EAST, SOUTH), (WEST, NORTH)))
    yield Game(
        [[number and number % 8 + 1 for number in line] for line in grid], (row, column), moves
    )
    side, corner = max(height, width), max(row, column)
    for rows, columns, top, left in (
        (side, side, 0, 0),
        (height + 2, width + 2, 1, 1),
        (height + corner - row, width + corner - column, corner - row, corner - column),
    ):
        if max(rows, columns) <= SIDE:
            wider = [[0] * columns for _ in range(rows)]
            for index, line in enumerate(grid):
                wider[top + index][left : left + width] = line
            yield Game(wider, (top + row, left + column), moves)
    for unused in ({EAST}, {WEST}, {NORTH}, {SOUTH}, {EAST, WEST}, {NORTH, SOUTH}):
        if others := [move for move in moves if move not in unused]:
            yield Game(grid, (row, column), others)
