"""Dice rolling: single games, single steps and batches."""

from typing import TYPE_CHECKING

from puyodice._base.lazy import on_first_use
from puyodice.dice._die import EAST, NORTH, SOUTH, WEST, Die
from puyodice.dice._game import Game, Outcome

if TYPE_CHECKING:
    from puyodice.dice._all_walks import all_walks
    from puyodice.dice._batch import Outcomes, run
    from puyodice.dice._expand import Children, expand, hashes
    from puyodice.dice._generate import random_game, random_games
    from puyodice.dice._orientations import ORIENTATIONS, ROLLS
    from puyodice.dice._solve import Goal, solve
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "_all_walks": ["all_walks"],
            "_batch": ["Outcomes", "run"],
            "_expand": ["Children", "expand", "hashes"],
            "_generate": ["random_game", "random_games"],
            "_orientations": ["ORIENTATIONS", "ROLLS"],
            "_solve": ["Goal", "solve"],
        },
    )

__all__ = [
    "EAST",
    "NORTH",
    "ORIENTATIONS",
    "ROLLS",
    "SOUTH",
    "WEST",
    "Children",
    "Die",
    "Game",
    "Goal",
    "Outcome",
    "Outcomes",
    "all_walks",
    "expand",
    "hashes",
    "random_game",
    "random_games",
    "run",
    "solve",
]
