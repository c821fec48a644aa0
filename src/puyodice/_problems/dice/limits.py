"""The judge's limits, which are far below the library's."""

from puyodice._base.errors import InputError, whole_number
from puyodice._base.text import Text
from puyodice._problems.case import Reading
from puyodice.dice import Game
from puyodice.dice.internal import read_game

SIDE, COMMANDS, NUMBER = 20, 1000, 9


def read_within_limits(text: Text) -> Reading:
    game, notes = read_game(text)
    try:
        _refuse_beyond_limits(game)
    except InputError as error:
        raise InputError(f"the judge never gives this input: {error}") from None
    return Reading(game, notes)


def _refuse_beyond_limits(game: Game) -> None:
    grid, (row, column) = game.grid, game.position
    whole_number("N", len(grid), 1, SIDE)
    whole_number("M", len(grid[0]), 1, SIDE)
    whole_number("K", len(game.moves), 1, COMMANDS)
    whole_number("a number on the map", max(map(max, grid)), 0, NUMBER)
    if grid[row][column]:
        raise InputError(f"the cell where the die starts must be 0, not {grid[row][column]}")
