"""The judge's limits, which are far below the library's."""

from puyodice._base.errors import InputError, whole_number
from puyodice.dice import Game

SIDE, COMMANDS, NUMBER = 20, 1000, 9


def refuse_beyond_limits(game: Game) -> None:
    grid, (row, column) = game.grid, game.position
    whole_number("N", len(grid), 1, SIDE)
    whole_number("M", len(grid[0]), 1, SIDE)
    whole_number("K", len(game.moves), 1, COMMANDS)
    whole_number("a number on the map", max(map(max, grid)), 0, NUMBER)
    if grid[row][column]:
        raise InputError(f"the cell where the die starts must be 0, not {grid[row][column]}")
